"""Rechecks a dimension or a growth function that no search gave."""

from collections.abc import Callable
from fractions import Fraction
from math import isfinite

from vcdim.bounds.balls import Ball, ball, is_negative, log
from vcdim.budget import Budget
from vcdim.checking import classes
from vcdim.checking.claims import (
    LOOSER,
    Given,
    Proof,
    compare,
    compare_bounds,
    interval,
    refuse_file,
)
from vcdim.checking.saved import Refuted, Saved
from vcdim.checking.shown import MOST_LISTED_POINTS
from vcdim.checking.witness import read_witness
from vcdim.errors import OutOfReach
from vcdim.families.theorem import MOST_SHOWN, TheoremClass, point_from_text
from vcdim.results.base import Result
from vcdim.results.capacity import measure_name

_CLAIMS = "lower", "upper", "exact", "infinite", "log2_upper"
_ROUNDING = Fraction(1, 2**64)  # more than a recorded logarithm was rounded up by


def check_dimension(saved: Saved, given: Given) -> Proof:
    """Of any kind."""
    (_, upper), kind = interval(saved, least=-1), saved.get("kind", str)
    read_witness(saved)
    if classes.is_named(saved):
        if kind == "vc":
            return _apply_again(saved, given, "the VC dimension", lambda one: one.known_dimension())
        what = f"the {measure_name(kind).lower()}"
        return _apply_again(saved, given, what, lambda one: one.known_relative(kind))
    if upper is None or kind not in ("vc", "natarajan", "pseudo"):
        return _follow_record(saved, given, 0, 0, None)
    return _follow_record(saved, given, 0, upper + 1, lambda: (upper + 1) * log(2))


def check_growth(saved: Saved, given: Given, points: int, upper: int | None) -> Proof:
    if classes.is_named(saved):
        what = "the growth function"
        return _apply_again(saved, given, what, lambda family: family.known_growth(points))
    if upper is not None:
        return _follow_record(saved, given, 1, points, lambda: log(upper + 1))
    if not saved.has("log2_upper"):
        return _follow_record(saved, given, 1, points, None)
    if not isfinite(bits := saved.get("log2_upper", float)):
        raise Refuted("'log2_upper' is not a number")
    return _follow_record(saved, given, 1, points, lambda: ball(Fraction(bits)) * log(2))


def _apply_again(
    saved: Saved, given: Given, what: str, ask: Callable[[TheoremClass], Result]
) -> Proof:
    family = classes.built_in(saved, TheoremClass)
    refuse_file(saved, given)
    today = ask(family).to_dict()
    is_unbounded = today.get("infinite") and not saved.keys.get("infinite")  # any lower bound holds
    if not is_unbounded:
        compare(saved, today, ["infinite"])
    lower = () if is_unbounded else ("lower",)
    is_looser = compare_bounds(saved, today, lower, ("upper", "log2_upper")) or is_unbounded
    finding = f"the theorems for {family.name} give these bounds on {what}"
    checked = ["class", "class_kind", *_CLAIMS, *{"points"}.intersection(today)]
    witness = read_witness(saved)
    if witness and today.get("witness") and _recounts_as_shattered(family, witness):
        if len(witness) < saved.integer("lower") and not today.get("infinite"):
            raise Refuted(f"the witness has only {len(witness)} points")
        finding += f", and it shatters the {len(witness)} points of the witness"
        checked.append("witness")
    elif not witness or witness == today.get("witness"):
        checked.append("witness")
    caveats = "The theorems were applied again, not proved again.", *[LOOSER] * bool(is_looser)
    return Proof(finding, tuple(checked), caveats)


def _recounts_as_shattered(family: TheoremClass, witness: list[str]) -> bool:
    """False if that is out of reach, or if an operand of a combinator gives a point no label."""
    if family.count_options is None or len(witness) > MOST_SHOWN:
        return False
    points = list(map(point_from_text, witness))
    if any(len(point) != family.features for point in points):
        raise Refuted(f"the witness is not a list of points in {family.space}")
    if family.unlabelled(points):
        return False
    try:
        if len(points) <= MOST_LISTED_POINTS:
            is_shattered = len(family.labelings(points, Budget())) == 1 << len(points)
        else:
            is_shattered = family.obstacle(points, Budget()) is None
    except OutOfReach:
        return False
    if not is_shattered:
        raise Refuted("the witness is not a shattered set")
    return True


def _follow_record(
    saved: Saved, given: Given, least: int, points: int, log_too_many: Callable[[], Ball] | None
) -> Proof:
    """A user's function must stay below `log_too_many` at `points`. It proves no lower bound, so
    that must be the `least` that any class has."""
    refuse_file(saved, given)
    compare(saved, {"lower": least}, ("lower", "infinite", "witness"))
    checked, trust = ("class_kind", "lower", "witness"), (classes.OWN_FUNCTION,)
    if log_too_many is None:
        return Proof("the result claims no lower bound", checked, trust)
    family = classes.recorded_function(saved)
    if is_negative(lambda: log_too_many() - family.log_growth(points) + ball(_ROUNDING), points):
        raise Refuted("the upper bound does not follow from the recorded growth function")
    return Proof("the bounds follow from the recorded growth function", checked, trust)
