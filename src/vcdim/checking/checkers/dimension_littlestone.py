"""A Littlestone dimension: some member must follow every path of the tree."""

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import Row, Table
from vcdim.results.capacity import SavedDimension


def check(saved: SavedDimension, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _follow_tree)


def _follow_tree(saved: SavedDimension, table: Table[Row]) -> Shown:
    tree = table.points_named(saved.witness or ())
    if len(tree) & len(tree) + 1:
        raise Refuted(f"{len(tree):,} points are no complete tree")
    leaves, asked = set(), [table.row_of([point]) for point in tree]
    for row in table.rows:
        at = 0
        while at < len(tree):
            at = 2 * at + 1 + bool(row & asked[at])
        leaves.add(at)
    if len(leaves) <= len(tree):
        raise Refuted(f"members follow only {len(leaves):,} of the tree's {len(tree) + 1:,} paths")
    depth = len(tree).bit_length()
    finding = f"members of {table.name} follow every path of the tree of depth {depth}"
    return Shown(finding, ("witness",), depth, len(table.rows).bit_length() - 1)
