"""Rechecks a dimension or a growth function that no search gave."""

from collections.abc import Callable
from fractions import Fraction

from vcdim.bounds.balls import Ball, ball, is_negative
from vcdim.budget import Budget
from vcdim.checking import classes
from vcdim.checking.claims import Given, Proof, compare, refuse_file
from vcdim.checking.saved import Refuted, Saved
from vcdim.checking.shown import MOST_LISTED_POINTS
from vcdim.errors import OutOfReach
from vcdim.families.geometric import GeometricClass
from vcdim.families.theorem import TheoremClass
from vcdim.results.base import Result

_CLAIMS = "lower", "upper", "exact", "infinite", "log2_upper"
_ROUNDING = Fraction(1, 2**64)  # more than a recorded logarithm was rounded up by


def apply_again(
    saved: Saved, given: Given, what: str, ask: Callable[[TheoremClass], Result]
) -> Proof:
    family = classes.built_in(saved, TheoremClass)
    refuse_file(saved, given)
    recomputed = ask(family).to_dict()
    compare(saved, recomputed, _CLAIMS)
    finding = f"the theorems for {family.name} give these bounds on {what}"
    if saved.has("witness"):
        compare(saved, recomputed, ["witness"])
        if isinstance(family, GeometricClass) and _recounts_as_shattered(family):
            finding += f", and it shatters the {recomputed['lower']} points of the witness"
    return Proof(
        finding,
        ("class", "class_kind", "witness", *_CLAIMS, *{"points"}.intersection(recomputed)),
        ("The theorems were applied again, not proved again.",),
    )


def _recounts_as_shattered(family: GeometricClass) -> bool:
    """False if that is out of reach."""
    points = family.shattered_points()
    if family.count_options is None or not points:
        return False
    try:
        if len(points) <= MOST_LISTED_POINTS:
            is_shattered = len(family.labelings(points, Budget())) == 1 << len(points)
        else:
            is_shattered = family.obstacle(points, Budget()) is None
    except OutOfReach:
        return False
    if not is_shattered or len(points) < family.shattered:
        raise Refuted("the witness is not a shattered set of that size")
    return True


def follow_record(
    saved: Saved, given: Given, least: int, points: int, log_too_many: Callable[[], Ball] | None
) -> Proof:
    """A user's function must stay below `log_too_many` at `points`. It proves no lower bound, so
    that must be the `least` that any class has."""
    refuse_file(saved, given)
    family = classes.recorded_function(saved)
    compare(saved, {"lower": least}, ("lower", "infinite", "witness"))
    if log_too_many and is_negative(
        lambda: log_too_many() - family.log_growth(points) + ball(_ROUNDING), points
    ):
        raise Refuted("the upper bound does not follow from the recorded growth function")
    finding = "the bounds follow from the recorded growth function"
    return Proof(finding, ("class_kind", "lower", "witness"), (classes.OWN_FUNCTION,))
