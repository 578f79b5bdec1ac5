"""A star number: for each point of the star, some member differs from its center there alone."""

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import Row, Table
from vcdim.checking.witness import distinct_points
from vcdim.core.errors import quoted
from vcdim.results.relatives import SavedRelative


def check(saved: SavedRelative, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _find_neighbors)


def _find_neighbors(saved: SavedRelative, table: Table[Row]) -> Shown:
    names, member = distinct_points(saved.witness), saved.needs(saved.member, "member")
    points, center = table.points_named(names), table.member(member)
    star = table.row_of(points)
    own = center & star
    differences = {(row & star) ^ own for row in table.rows}
    for name, point in zip(names, points, strict=True):
        if table.row_of([point]) not in differences:
            raise Refuted(f"no member differs from {quoted(member)} at {quoted(name)} alone")
    finding = f"{table.name} has a star of {len(points):,} points around {quoted(member)}"
    most = min(len(table.rows) - 1, len(table.points))
    return Shown(finding, ("witness", "member"), len(points), most)
