"""A teaching dimension: sets for all members bound it from above, and the hardest from below."""

from vcdim.checking.claims import Given, Proof
from vcdim.checking.plain_teaching import TOO_COSTLY, largest_teaching_set, none_is_taught
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted, Saved
from vcdim.checking.whole_table import WholeTable
from vcdim.errors import quoted


def check(saved: Saved, given: Given) -> Proof:
    return check_on_table(saved, given, _teach)


def _teach(saved: Saved, table: WholeTable) -> Shown:
    sets, name = saved.part("teaching_sets"), saved.get("member", str)
    largest = largest_teaching_set(saved, table, list(sets.keys), recursive=False)
    if saved.list_of("witness", str) != sets.keys.get(name):
        raise Refuted(f"the witness is not the teaching set of {quoted(name)}")
    finding = f"at most {largest:,} points teach each member of {table.name}"
    shown = Shown(finding, ("witness", "teaching_sets"), upper=largest)
    lower = min(saved.integer("lower", -1), largest + 1)
    if saved.has("narrowed_by"):  # the lower bound may be another measure's
        return shown
    if not none_is_taught([table.member(name)], table.rows, lower - 1):
        return shown._replace(doubt=TOO_COSTLY)
    finding += f", and {quoted(name)} needs at least {lower:,}"
    return Shown(finding, (*shown.checked, "member"), lower, largest)
