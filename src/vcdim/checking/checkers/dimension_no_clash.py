"""A no-clash teaching dimension: a set for each member bounds it from above."""

from itertools import combinations

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import WholeTable, whole_table
from vcdim.core.errors import quoted
from vcdim.core.stopping import spend
from vcdim.results.relatives import SavedRelative

_ONLY_ABOVE = "Sets can show only that so many points are enough."


def check(saved: SavedRelative, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _without_a_clash, read=whole_table)


def _without_a_clash(saved: SavedRelative, table: WholeTable) -> Shown:
    names, stated = saved.witness or (), saved.needs(saved.teaching_sets, "teaching_sets")
    rows = list(map(table.member, names))
    if sorted(rows) != sorted(table.rows) or stated.keys() != set(names):
        raise Refuted("not every member has one set")
    sets = [sum(1 << at for at in table.set_named(stated[name])) for name in names]
    for name, row, points in zip(names, rows, sets, strict=True):
        if points & ~row and saved.kind == "positive-no-clash":
            raise Refuted(f"the set of {quoted(name)} has a point that it labels 0")
    for one, other in combinations(range(len(rows)), 2):
        spend(5)
        if not (rows[one] ^ rows[other]) & (sets[one] | sets[other]):
            raise Refuted(
                f"{quoted(names[one])} and {quoted(names[other])} agree on both their sets"
            )
    largest = max(map(int.bit_count, sets), default=0)
    finding = f"with at most {largest:,} points each, no two members of {table.name} clash"
    return Shown(finding, ("witness",), upper=largest, doubt=_ONLY_ABOVE, sets=("teaching_sets",))
