"""What the checkers of the VC dimension's relatives share: to say which side a witness proves."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from vcdim.checking.agreement import check_one_table
from vcdim.checking.claims import CheckReport, VerifyOptions, compare, interval
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import Table, dense_or_sparse_table
from vcdim.checking.witness import check_shattered_set
from vcdim.core.errors import quoted
from vcdim.families.relatives import AT_MOST
from vcdim.results.capacity import SavedDimension

S = TypeVar("S", bound=SavedDimension)


class Shown(NamedTuple):
    """The bounds that a witness proves, and the keys that were checked on the way."""

    finding: str
    checked: tuple[str, ...]
    lower: int = 0
    upper: int | None = None
    doubt: str | None = None
    """Why the lower bound was not followed further, if that was for want of time."""
    sets: tuple[str, ...] = ()
    """The keys whose sets give `upper`. They hold only if that is within the saved upper bound."""


def check_on_table(
    saved: S,
    given: VerifyOptions,
    show: Callable[[S, Any], Shown],
    at_least_vc: bool = False,
    read: Callable[[S, VerifyOptions], Table[Any]] = dense_or_sparse_table,
) -> CheckReport:
    """Compares the bounds that `show` finds in the witness with those that the result states.

    `show` gets the table that `read` gives.
    """
    (lower, upper), kind = interval(saved), saved.kind
    if saved.infinite:
        raise Refuted("a finite class has no infinite dimension")
    shown, checked = Shown("the result has no witness", ("witness",), min(lower, 0)), ["infinite"]
    caveats: list[str] = []
    if saved.witness is not None:
        table = read(saved, given)
        shown = show(saved, table)
        if not table.members:
            raise Refuted(f"{table.name} has no member")
        checked, caveats = [*checked, *table.checked], list(table.caveats)
    at_least_vc = at_least_vc or ("vc", kind) in AT_MOST
    if (keys := saved.evidence.get("shattered_set")) is not None and at_least_vc:
        shown, more = _with_shattered_set(saved, keys, given, shown)
        caveats += more
    if upper is not None and shown.lower > upper:
        raise Refuted(f"the witness shows at least {shown.lower}, above the upper bound")
    if shown.upper is not None and shown.upper < lower:
        raise Refuted(f"the witness shows at most {shown.upper}, below the lower bound")
    if shown.lower < lower and not (shown.doubt or saved.narrowed_by):
        raise Refuted(f"the witness shows at least {shown.lower}, not {quoted(lower)}")

    proves = {
        "lower": shown.lower >= lower and ("class_kind" in checked or shown.lower > 0),
        "upper": upper is not None and shown.upper is not None and shown.upper <= upper,
    }
    checked += shown.sets * proves["upper"]
    sides = [side for side, is_proven in proves.items() if is_proven]
    scope = "This proves both bounds." if len(sides) == 2 else _one_side(sides)
    return CheckReport(
        shown.finding,
        (*checked, *shown.checked, *sides, *["exact"] * (len(sides) == 2)),
        (scope, *filter(None, [shown.doubt]), *dict.fromkeys(caveats)),
    )


def _one_side(sides: list[str]) -> str:
    proven = f"the {sides[0]} bound only" if sides else "neither bound"
    return f"This proves {proven}. The rest is from the search of the 'class' named."


def _with_shattered_set(
    saved: SavedDimension, keys: Mapping[str, Any], given: VerifyOptions, shown: Shown
) -> tuple[Shown, list[str]]:
    part = SavedDimension(f"{saved.name}, in 'shattered_set'", {**keys, "refutation": None})
    compare(part, saved.keys, ("class", "class_kind"))
    compare(part, {"kind": "vc"}, ["kind"])
    proof = check_shattered_set(part, given)
    check_one_table(saved, [saved, part], given)
    size = part.lower
    finding = f"{proof.finding}, and so is this measure" if size > shown.lower else shown.finding
    return shown._replace(finding=finding, lower=max(size, shown.lower)), list(proof.caveats[1:])
