"""What the measures say of each other. docs/measures.md gives the reasons."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from vcdim.arguments import MOST_BITS
from vcdim.results.capacity import Dimension, measure_name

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


def narrowed(result: D, others: Mapping[str, Dimension]) -> D:
    """A shattered set stays the only proof of a VC dimension, so its lower bound is left alone."""
    lower, upper, used = result.lower, result.upper, list[str]()
    for kind, other in others.items():
        name = measure_name(kind)
        name = name if kind in ("vc", "littlestone") else name[0].lower() + name[1:]
        if (kind, result.kind) in AT_MOST and other.lower > lower:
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
    ending = {"reason": None, "stopped": None} if lower == upper else {}
    refutation = result.refutation if upper == result.upper else None
    return replace(
        result,
        lower=lower,
        upper=upper,
        narrowed_by=(*result.narrowed_by, *used),
        refutation=refutation,
        **ending,  # type: ignore[arg-type]
    )
