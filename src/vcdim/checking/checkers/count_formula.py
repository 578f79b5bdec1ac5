"""A formula's count that a search gave: members from below, and cells or theorems from above."""

from contextlib import suppress

from vcdim.checking import classes, reference_count
from vcdim.checking.checkers.count_geometric import NO_FILE, labels_report, saved_points
from vcdim.checking.claims import COUNTED, CheckReport, VerifyOptions, compare, count_interval
from vcdim.checking.formula_members import count_members
from vcdim.checking.listed_labelings import check_list, check_missing
from vcdim.checking.saved import Refuted
from vcdim.core.errors import OutOfReach, quoted
from vcdim.families.formula.family import FormulaClass
from vcdim.results.count import SavedGeometricCount
from vcdim.shapes import Point

_MOST_RECOUNTED = 1_000_000  # cells
_CELLS = "The upper bound rests on a count of the cells of the 'class' named."
_MINIMAL = "For 'minimal', only the formula's cells were tested, since no members are stored."


def check(saved: SavedGeometricCount, given: VerifyOptions) -> CheckReport:
    size, lower, upper = count_interval(saved)
    family = classes.built_in(saved, FormulaClass)
    rows, members = saved_points(saved, given, family, size), saved.evidence.get("members")
    compare(saved, {"distinct_points": len(set(rows))}, ["distinct_points"])
    # A further point loses no labeling, so the members may be for the first rows only.
    searched = rows[: len(next(iter(members)))] if members else []
    if (found := count_members(members, family, searched) if members else 1) < lower:
        raise Refuted(f"the members give {found:,} labelings, not {quoted(lower)}")
    if upper is not None and found > upper:
        raise Refuted(f"the points get more than {upper:,} labelings")
    cells = family.relaxed()
    is_bounded = upper is None or _is_an_upper_bound(upper, family, cells, rows)
    labels = labels_report(saved, given, cells, rows)
    check_missing(saved, cells, rows)
    if saved.labelings is None or sorted(saved.labelings) != sorted(members or ()):
        check_list(saved, cells, rows)
    elif len(searched) < size or len(saved.labelings) != upper:
        raise Refuted("the list is not one of all labelings")

    checked = ["class", "class_kind", "members", "distinct_points", "missing", "labelings"]
    checked += COUNTED if is_bounded else ("lower", "points")
    checked += ["coordinates", "units"] * (given.source is not None)
    caveats = ["The count describes these points only.", *[_CELLS] * (not is_bounded)]
    caveats += [_MINIMAL] * bool(saved.minimal) + [NO_FILE] * (given.source is None)
    amount = f"{'exactly' if lower == upper and is_bounded else 'at least'} {lower:,}"
    finding = f"{family.name} gives the {size:,} points {amount} labelings"
    return labels.added_to(CheckReport(finding, tuple(checked), tuple(caveats)))


def _is_an_upper_bound(
    upper: int, family: FormulaClass, cells: FormulaClass, rows: list[Point]
) -> bool:
    """Finds the bound again. False means that it is too much work, and a wrong one is refuted."""
    distinct = len(set(rows))
    if min(family.known_growth(distinct).upper or upper + 1, 1 << distinct) <= upper:
        return True
    if family.why_unbounded:
        raise Refuted(f"nothing shows that the points get at most {upper:,} labelings")
    with suppress(OutOfReach):
        if upper <= _MOST_RECOUNTED:
            for counted in reference_count.totals(cells, rows, upper):
                if counted > upper:
                    raise Refuted(f"the formula's cells allow more than {upper:,} labelings")
            return True
    return False
