"""A no-clash teaching dimension: a set for each member bounds it from above."""

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.reference_teaching import clashing
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import Row, Table
from vcdim.core.errors import quoted
from vcdim.results.relatives import SavedRelative

_ONLY_ABOVE = "Sets can show only that so many points are enough."


def check(saved: SavedRelative, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _without_a_clash)


def _without_a_clash(saved: SavedRelative, table: Table[Row]) -> Shown:
    names, stated = saved.witness or (), saved.needs(saved.teaching_sets, "teaching_sets")
    rows = list(map(table.member, names))
    if len(rows) != len(table.rows) or len(set(rows)) < len(rows) or stated.keys() != set(names):
        raise Refuted("not every member has one set")
    sets = [table.set_named(stated[name]) for name in names]
    for name, row, points in zip(names, rows, map(table.row_of, sets), strict=True):
        if points & row != points and saved.kind == "positive-no-clash":
            raise Refuted(f"the set of {quoted(name)} has a point that it labels 0")
    if pair := clashing(sets, table, rows):
        one, other = (quoted(names[place]) for place in pair)
        raise Refuted(f"{one} and {other} agree on both their sets")
    largest = max(map(len, sets), default=0)
    finding = f"with at most {largest:,} points each, no two members of {table.name} clash"
    return Shown(finding, ("witness",), upper=largest, doubt=_ONLY_ABOVE, sets=("teaching_sets",))
