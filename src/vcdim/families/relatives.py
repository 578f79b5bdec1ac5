"""The relatives of the VC dimension: what they say of each other, and what theorems give.

docs/measures.md has the reasons.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from vcdim.core.arguments import MOST_BITS
from vcdim.core.errors import InputError
from vcdim.families.base import HypothesisClass
from vcdim.results.capacity import Dimension, measure_name
from vcdim.results.relatives import Relative

D = TypeVar("D", bound=Dimension)

AT_MOST = (
    ("vc", "littlestone"),
    ("vc", "star"),
    ("recursive-teaching", "littlestone"),
    ("recursive-teaching", "teaching"),
    ("teaching", "star"),
)
_AT_MOST_LOG_SIZE = (
    *("vc", "natarajan", "pseudo", "littlestone"),
    *("recursive-teaching", "best-teaching", "no-clash"),
)


def by_size(kind: str, members: int, points: int | None = None) -> int:
    """An upper bound from the number of members and of points. It is not for the dual."""
    most = members.bit_length() - 1 if kind in _AT_MOST_LOG_SIZE else members - 1
    return most if points is None else min(most, points)


def narrowed(result: D, others: Mapping[str, Dimension], at_least_vc: bool = False) -> D:
    """Tightens a dimension's bounds by its inequalities with the `others`.

    A shattered set stays the only proof of a VC dimension, so its lower bound is left alone.
    `at_least_vc` is for a kind that states this inequality in its own module.
    """
    lower, upper, used = result.lower, result.upper, list[str]()
    for kind, other in others.items():
        name = measure_name(kind)
        name = name if kind in ("vc", "littlestone") else name[0].lower() + name[1:]
        is_below = (kind, result.kind) in AT_MOST or (kind == "vc" and at_least_vc)
        if is_below and other.lower > lower:
            lower = other.lower
            used.append(f"it is at least the {name}, which is at least {lower:,}")
        if other.upper is None:
            continue
        if (result.kind, kind) in AT_MOST and (upper is None or other.upper < upper):
            upper = other.upper
            used.append(f"it is at most the {name}, which is at most {upper:,}")
        if {result.kind, kind} == {"vc", "dual"} and 0 <= other.upper < MOST_BITS:
            assouad = (2 << other.upper) - 1
            if upper is None or assouad < upper:
                upper = assouad
                used.append(f"it is below 2^(d+1), where d is the {name} (Assouad)")
    if not used:
        return result
    result = replace(
        result,
        lower=lower,
        upper=upper,
        narrowed_by=(*result.narrowed_by, *used),
        upper_reason=result.upper_reason if upper == result.upper else None,
        refutation=result.refutation if upper == result.upper else None,
    )
    return replace(result, reason=None, stopped=None) if lower == upper else result


def relative_by_theorem(
    family: HypothesisClass,
    vc: Dimension,
    kind: str,
    known: dict[str, tuple[int | None, str]],
    at_least_vc: bool,
) -> Relative:
    """Bounds a kind of dimension without a search, from the VC dimension and what is `known`.

    `known` has, by kind, a value that a theorem gives (None if it is infinite), and why.
    """
    if kind == "natarajan" or (kind == "pseudo" and family.labels == 2):
        return Relative(**vars(replace(vc, kind=kind, upper_reason=None)))
    if family.labels > 2:
        need = "numbers" if kind == "pseudo" else "two labels"
        raise InputError(
            f"the kind {kind} needs {need}, but {family.name} has {family.labels:,} labels"
        )
    blank = Relative(kind=kind, lower=0, upper=None, method="theorem", **family.report())
    if vc.infinite:
        same = None, "its VC dimension is infinite"
        known = dict.fromkeys(["dual", "littlestone", "star", *[kind] * at_least_vc], same) | known
    if kind in known:
        value, why = known[kind]
        if value is None:
            return replace(blank, infinite=True, reason=why)
        return replace(blank, lower=value, upper=value, theorem=why)
    lower = max(vc.lower.bit_length() - 1, 0) if kind == "dual" else 0  # Assouad
    upper = by_size(kind, family.size) if family.size and kind != "dual" else None
    reason = None if lower == upper else "its value for this class is not known here"
    unknown = replace(blank, lower=lower, upper=upper, reason=reason)
    return unknown if vc.infinite else narrowed(unknown, {"vc": vc}, at_least_vc)
