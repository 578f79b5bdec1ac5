"""An interval for the difference of two models' error rates on the same rows."""

import math
from fractions import Fraction

from vcdim.bounds.proportions import Counted, Proportion, at_most, rounded_up
from vcdim.bounds.tallies import Standard, proportion
from vcdim.results.evidence import GROUPS, Evidence


def interval(
    worse: Evidence, better: Evidence, unlabelled: Evidence, standard: Standard
) -> tuple[float, float]:
    """From the rows that only the first gets wrong, and those that only the second does.

    A row without a label may be either, so each end takes it for what widens the interval.
    """
    above = _most(_joined(worse, unlabelled), better, standard)
    below = _most(_joined(better, unlabelled), worse, standard)
    return 0.0 - rounded_up(below), rounded_up(above)


def _joined(one: Evidence, other: Evidence) -> Evidence:
    """Of two events that exclude each other, among the same rows."""
    mean = one.mean
    if other.mean:
        mean = min(1.0, rounded_up(Fraction(mean or 0) + Fraction(other.mean) + Fraction(1, 2**52)))
    return Evidence(None, one.count + other.count, one.rows, mean, one.groups)


def _most(first: Evidence, second: Evidence, standard: Standard) -> Fraction:
    """An upper bound at δ/2 on the first rate less the second.

    Where the two models differ, on a share d of the rows, the first event has a chance θ, and the
    difference is d(2θ − 1). Both counts are binomial. The true sign of 2θ − 1 settles which end of
    d's interval can matter, so only that end is paid for.
    """
    delta, unique = standard.delta, standard.unique_share
    differing = first.count + math.floor(second.count * unique)
    lead = 2 * _upper(Counted(first.count, differing), delta * Fraction(2, 5)) - 1
    share = Counted(differing, first.rows).discounted(unique)
    most = lead * (_upper(share, delta / 10) if lead > 0 else _lower(share, delta / 10))
    if first.groups is None:
        return most
    high = _upper(proportion(first, GROUPS).discounted(unique), delta / 4)
    return max(most, high - _lower(proportion(second, GROUPS), delta / 4))


def _upper(seen: Proportion, delta: Fraction) -> Fraction:
    return Fraction(at_most(seen, delta))


def _lower(seen: Proportion, delta: Fraction) -> Fraction:
    return 1 - _upper(seen.complement(), delta)
