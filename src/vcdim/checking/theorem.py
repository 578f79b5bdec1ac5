"""Rechecks a dimension or a growth function that no search gave."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from math import isfinite
from typing import Any

from vcdim.bounds.interval_arithmetic import Ball, ball, is_negative, log
from vcdim.checking import classes, continuous
from vcdim.checking.claims import (
    LOOSER,
    CheckReport,
    VerifyOptions,
    compare,
    compare_bounds,
    interval,
    refuse_file,
)
from vcdim.checking.saved import Refuted
from vcdim.checking.witness import distinct_points
from vcdim.core.errors import quoted
from vcdim.core.lazy import lazy_imports
from vcdim.families.theorem import TheoremClass
from vcdim.results.capacity import SavedDimension, SavedGrowth, SavedWitnessed, measure_name

with lazy_imports():
    from vcdim.checking import reference_types, sat_proof
    from vcdim.checking.refutation import check_refutation, is_proved
    from vcdim.families.growth_facts import GrowthFacts

_CLAIMS = "lower", "upper", "exact", "infinite", "log2_upper"
_UPPER = "upper", "exact", "log2_upper"
_LIKE_VC = "vc", "natarajan", "pseudo"
_ENCODED = "The formula was built again from the class. The manual proves its clauses sound."
_SEARCHED = (
    "This proves the lower bound only. The upper bound rests on the search of the 'class' named; "
    "with the folder that --proof writes, it is checked too."
)
_STORED = "The stored upper bound was not refuted again; `dimension --method scratch` does that."
_BY_TYPES = (
    "This proves the lower bound only. "
    "The upper bound rests on the search of the order types of the 'class' named."
)
_STORED_GROWTH = "A stored upper bound was not searched again; `growth --method scratch` does that."
_ROUNDING = Fraction(1, 2**64)  # more than a recorded logarithm was rounded up by


def check_dimension(saved: SavedDimension, given: VerifyOptions, at_least_vc: bool) -> CheckReport:
    """Checks any kind of dimension of a class that is known by theorems or a growth function."""
    (_, upper), kind = interval(saved), saved.kind
    distinct_points(saved.witness)
    if classes.is_named(saved):
        return _check_named_dimension(saved, given, kind, at_least_vc)
    if upper is None or kind not in _LIKE_VC:
        return _follow_record(saved, given, 0, 0, None)
    return _follow_record(saved, given, 0, upper + 1, lambda: (upper + 1) * log(2))


def check_growth(
    saved: SavedGrowth, given: VerifyOptions, points: int, upper: int | None
) -> CheckReport:
    if classes.is_named(saved):
        return _check_named_growth(saved, given, points)
    if upper is not None:
        return _follow_record(saved, given, 1, points, lambda: log(upper + 1))
    if saved.log2_upper is None:
        return _follow_record(saved, given, 1, points, None)
    if not isfinite(bits := saved.log2_upper):
        raise Refuted("'log2_upper' is not a number")
    return _follow_record(saved, given, 1, points, lambda: ball(Fraction(bits)) * log(2))


def _check_named_growth(saved: SavedGrowth, given: VerifyOptions, points: int) -> CheckReport:
    refuse_file(saved, given)
    by_name = classes.built_in(saved, TheoremClass)
    family, trust = continuous.with_recorded(saved, saved.evidence.get("recorded"), by_name)
    facts, witness = GrowthFacts(by_name, family, uses_records=True), distinct_points(saved.witness)
    if len(witness) > points:
        raise Refuted(f"the witness has {len(witness)} points, but the result is for {points}")
    if counted := continuous.counted_witness(by_name, witness, saved.evidence.get("members")):
        if counted[0] < saved.lower:
            raise Refuted(
                f"the witness gets {counted[0]:,} labelings, and needs {quoted(saved.lower)}"
            )
        if saved.upper is not None and counted[0] > saved.upper:
            raise Refuted(
                f"the witness gets more labelings than the upper bound, {quoted(saved.upper)}"
            )
        facts.add(len(witness), counted[0], None, counted[1])
    proven = facts.growth(points)
    searched = saved.evidence.get("searched") or ()
    for size, upper in searched:
        if size not in reference_types.geometry_of(by_name)[1] or upper < facts.growth(size).lower:
            raise Refuted(
                f"no search shows that {quoted(size)} points get at most {quoted(upper)} labelings"
            )
        facts.add(size, 0, upper)
    today = facts.growth(points).to_dict()
    finding, checked, caveats, _ = _apply_again(saved, family, "the growth function", today)
    checked += ("witness",) * bool(counted or not witness)
    checked += ("members",) * bool(counted and by_name.has_formula)
    scope, stats = "", None
    if saved.refutation:
        scope, stats = check_refutation(saved, saved.refutation, given)
    gives = f"{family.name} gives {points:,} points at least {saved.lower:,} labelings"
    if is_proved(stats):
        checked += ("refutation",)
        finding, caveats, trust = f"{gives}, and at most {saved.upper:,}", (), ()
    elif searched and not _has_upper_bounds_of(saved, proven.to_dict()):
        checked = tuple(key for key in checked if key not in _UPPER)
        finding, caveats = gives, (_BY_TYPES,)
    elif proven.method == "record":
        finding = finding.replace("the theorems", "the theorems and stored records", 1)
        caveats += (_STORED_GROWTH,)
    if counted:
        finding += (
            f", and the witness gets {'at least ' * by_name.has_formula}{counted[0]:,} labelings"
        )
    return CheckReport(finding, checked, (*caveats, *filter(None, [scope]), *trust), stats)


def _has_upper_bounds_of(saved: SavedGrowth, proven: Mapping[str, Any]) -> bool:
    """Whether the result's upper bound, as a number or else a logarithm, follows from `proven`."""
    try:
        compare_bounds(saved, proven, upper=["log2_upper" if saved.upper is None else "upper"])
    except Refuted:
        return False
    return True


def _check_named_dimension(
    saved: SavedDimension, given: VerifyOptions, kind: str, at_least_vc: bool
) -> CheckReport:
    family = classes.built_in(saved, TheoremClass)
    known = family.known_dimension()
    if (keys := saved.evidence.get("shattered_set")) is not None:
        part = SavedDimension(f"{saved.name}, in 'shattered_set'", dict(keys))
        members, points = part.evidence.get("members"), distinct_points(part.witness)
        shown = continuous.shattered_witness(family, points, members) or ()
        known = replace(known, lower=max(known.lower, len(shown)))
    today = (known if kind == "vc" else family.known_relative(kind, known, at_least_vc)).to_dict()
    witness, (lower, upper) = distinct_points(saved.witness), interval(saved)
    is_recounted = kind in _LIKE_VC and bool(
        continuous.shattered_witness(family, witness, saved.evidence.get("members"))
    )
    proven = dict(today)
    if is_recounted and not today.get("infinite"):
        if len(witness) < lower:
            raise Refuted(f"the witness has only {len(witness)} points")
        proven["lower"] = max(len(witness), int(today["lower"]))
    if (proof := saved.evidence.get("proof")) and kind in _LIKE_VC:
        size = sat_proof.refuted_size(saved, proof, family)
        if size <= int(proven["lower"]):
            raise Refuted(f"{size} points cannot be refuted, since so many are shattered")
        proven["upper"] = min(size - 1, int(today["upper"]))
    else:
        refuse_file(saved, given)
    scope, stats, needs_units = "", None, False
    if saved.refutation and kind in _LIKE_VC:
        if (most := saved.refutation["size"] - 1) < int(proven["lower"]):
            raise Refuted(f"{most + 1} points cannot be refuted, since so many are shattered")
        scope, stats = check_refutation(saved, saved.refutation, given)
        if needs_units := proven["upper"] is None or most < int(proven["upper"]):
            proven["upper"] = most
    what = "the VC dimension" if kind == "vc" else f"the {measure_name(kind).lower()}"
    finding, checked, caveats, _ = _apply_again(saved, family, what, proven)

    shattered = f"it shatters the {len(witness)} points of the witness"
    if is_recounted or not witness or witness == today.get("witness"):
        checked += ("witness", *["members"] * (is_recounted and family.has_formula))
    if proof and given.source is not None:
        checked += ("proof",)
        steps = sat_proof.check_files(proof, given, family)
        refuted = (
            f"a DRUP proof of {steps:,} steps shows that {family.name} shatters no {size} points"
        )
        if upper is not None and upper >= size - 1 and is_recounted:
            finding, caveats = f"{refuted}, and {shattered}", ()
        else:
            finding = f"{finding}, and {refuted}"
        if not needs_units:
            return CheckReport(
                finding, checked, (*caveats, _ENCODED, *filter(None, [scope])), stats
            )
    if is_proved(stats):
        checked += ("refutation",)
        finding, caveats = f"the dimension of {family.name} is at least {lower}", ()
        finding += f" and at most {upper}"
    elif upper is not None and (today["upper"] is None or upper < int(today["upper"])):
        checked = tuple(key for key in checked if key not in _UPPER)
        finding = f"the dimension of {family.name} is at least {lower}"
        caveats = (_BY_TYPES if scope else _SEARCHED,)
    else:
        if lower > int(today["lower"]) and not today.get("infinite"):
            which = "no" if upper is None else "the"
            finding = f"the theorems for {family.name} give {which} upper bound"
        if today["method"] == "record":
            finding = finding.replace("the theorems", "the theorems and stored records", 1)
            if any(fact.is_record and fact.upper == today["upper"] for fact in family.facts()):
                caveats += (_STORED,)
    finding = f"{finding}, and {shattered}" if is_recounted else finding
    return CheckReport(finding, checked, (*caveats, *filter(None, [scope])), stats)


def _apply_again(
    saved: SavedWitnessed, family: TheoremClass, what: str, today: Mapping[str, Any]
) -> CheckReport:
    is_unbounded = today.get("infinite") and not saved.keys.get("infinite")  # any lower bound holds
    if not is_unbounded:
        compare(saved, today, ["infinite"])
    lower = () if is_unbounded else ("lower",)
    upper = "upper" if saved.upper is not None else "log2_upper"  # which otherwise follows from it
    is_looser = compare_bounds(saved, today, lower, {"upper", upper}) or is_unbounded
    finding = f"the theorems for {family.name} give these bounds on {what}"
    checked = "class", "class_kind", *_CLAIMS, *{"points"}.intersection(today)
    caveats = "The theorems were applied again, not proved again.", *[LOOSER] * bool(is_looser)
    return CheckReport(finding, checked, caveats)


def _follow_record(
    saved: SavedWitnessed,
    given: VerifyOptions,
    least: int,
    points: int,
    log_too_many: Callable[[], Ball] | None,
) -> CheckReport:
    """Checks that a user's growth function stays below `log_too_many` at `points`.

    Such a function proves no lower bound, so that must be the `least` that any class has.
    """
    refuse_file(saved, given)
    compare(saved, {"lower": least}, ("lower", "infinite", "witness"))
    checked, trust = ("class_kind", "lower", "witness"), (classes.OWN_FUNCTION,)
    if log_too_many is None:
        return CheckReport("the result claims no lower bound", checked, trust)
    family = classes.recorded_function(saved, saved.evidence.get("recorded"))
    if is_negative(lambda: log_too_many() - family.log_growth(points) + ball(_ROUNDING), points):
        raise Refuted("the upper bound does not follow from the recorded growth function")
    return CheckReport("the bounds follow from the recorded growth function", checked, trust)
