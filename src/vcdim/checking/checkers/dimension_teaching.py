"""A teaching dimension: sets for all members bound it from above, and the hardest from below."""

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.reference_teaching import (
    TOO_COSTLY,
    are_fewest,
    largest_teaching_set,
    none_is_taught,
)
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import Row, Table
from vcdim.core.errors import quoted
from vcdim.results.relatives import SavedRelative


def check(saved: SavedRelative, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _teach)


def _teach(saved: SavedRelative, table: Table[Row]) -> Shown:
    sets = saved.needs(saved.teaching_sets, "teaching_sets")
    name = saved.needs(saved.member, "member")
    largest = largest_teaching_set(sets, table, list(sets), recursive=False)
    if saved.witness != sets.get(name):
        raise Refuted(f"the witness is not the teaching set of {quoted(name)}")
    finding = f"at most {largest:,} points teach each member of {table.name}"
    # A stopped search and release 0.2 saved sets that are not smallest, so those refute nothing.
    sizes = {table.member(one): len(points) for one, points in sets.items()}
    smallest: tuple[str, ...] = ("teaching_sets",) * are_fewest(sizes, table.rows)
    shown = Shown(finding, (), upper=largest, sets=("witness", *smallest))
    lower = min(saved.lower, largest + 1)
    if saved.narrowed_by:  # the lower bound may be another measure's
        return shown
    if not none_is_taught([table.member(name)], table.rows, lower - 1):
        return shown._replace(doubt=TOO_COSTLY)
    finding += f", and {quoted(name)} needs at least {lower:,}"
    return shown._replace(finding=finding, checked=("member",), lower=lower)
