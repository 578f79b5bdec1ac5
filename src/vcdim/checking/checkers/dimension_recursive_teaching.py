"""A recursive teaching dimension: an order bounds it from above, and a hard subclass from below."""

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.reference_teaching import TOO_COSTLY, largest_teaching_set, none_is_taught
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.whole_table import Row, Table
from vcdim.results.relatives import SavedRelative


def check(saved: SavedRelative, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _teach_in_order)


def _teach_in_order(saved: SavedRelative, table: Table[Row]) -> Shown:
    sets = saved.needs(saved.teaching_sets, "teaching_sets")
    largest = largest_teaching_set(sets, table, saved.witness or (), recursive=True)
    finding = f"in the order given, at most {largest:,} points teach each member of {table.name}"
    shown = Shown(finding, (), upper=largest, sets=("witness", "teaching_sets"))
    hardest = list(set(map(table.member, saved.needs(saved.hardest, "hardest"))))
    lower = min(saved.lower, largest + 1)
    if not hardest:
        return shown
    if not none_is_taught(hardest, hardest, lower - 1):
        return shown._replace(doubt=TOO_COSTLY)
    finding += f", and among {len(hardest):,} of them each needs at least {lower:,}"
    return shown._replace(finding=finding, checked=("hardest",), lower=lower)
