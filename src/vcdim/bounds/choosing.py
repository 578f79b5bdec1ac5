"""Looks up the inequalities by name, and chooses the default. No choice sees the error count."""

from fractions import Fraction

from vcdim.bounds import closed_forms, inversions  # noqa: F401  they register the inequalities
from vcdim.bounds.inequality import INEQUALITIES as INEQUALITIES
from vcdim.bounds.inequality import TWO_SIDED, Capacity, Goal, Inequality, Needs
from vcdim.bounds.interval_arithmetic import upper_end, working


def two_sided(capacity: Capacity) -> list[Inequality]:
    """The inequalities that bound this class's gap in both directions."""
    return [
        one for one in INEQUALITIES.values() if one.question == TWO_SIDED and _suits(one, capacity)
    ]


def for_errors(capacity: Capacity) -> list[Inequality]:
    """The inequalities that may bound the risk from a count of training errors."""
    candidates = INEQUALITIES["hypergeometric"], INEQUALITIES["finite"]
    return [one for one in candidates if _suits(one, capacity)]


def _suits(inequality: Inequality, capacity: Capacity) -> bool:
    return inequality.needs is Needs.GROWTH or (
        inequality.needs is Needs.SIZE and capacity.log_size() is not None
    )


def least_gap(
    candidates: list[Inequality], capacity: Capacity, samples: int, delta: Fraction
) -> Inequality:
    """The candidate that is tightest at zero errors."""
    if len(candidates) == 1 or capacity.why_unbounded:
        return candidates[0]
    return min(candidates, key=lambda inequality: inequality.gap(capacity, samples, 0, delta))


def least_delta(
    candidates: list[Inequality], capacity: Capacity, samples: int, epsilon: Fraction
) -> Inequality:
    """The candidate with the least failure probability at zero errors."""
    if len(candidates) == 1 or capacity.why_unbounded:
        return candidates[0]
    goal = Goal(epsilon)
    with working(samples):
        return min(candidates, key=lambda one: upper_end(one.log_delta(capacity, samples, goal)))
