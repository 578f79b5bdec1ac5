"""Interval arithmetic, in which a ball holds the true value and is rounded the safe way.

Counts and probabilities are kept as logarithms, so no number grows past a few thousand digits:
python-flint ends the process when one does not fit in memory.
"""

import math
import os
import sys
import threading
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, ctx

Ball: TypeAlias = Any

ACCURACY = 96
EXTRA_BITS = (0, 400, 1600)  # tried in turn, until a comparison is settled
_MOST_TERMS = 30_000
_TINIEST = -100_000

_lock = threading.RLock()  # python-flint's precision belongs to the whole process
_accuracy = ACCURACY
_outer: list[tuple[int, int]] = []  # the precision and accuracy outside each open block


class working:
    """A block in which logarithms up to `magnitude` are good to about `accuracy` binary places."""

    def __init__(self, magnitude: int = 0, accuracy: int = ACCURACY) -> None:
        self._wanted = accuracy + magnitude.bit_length(), accuracy

    def __enter__(self) -> None:
        global _accuracy
        _lock.acquire()
        _outer.append((ctx.prec, _accuracy))
        ctx.prec, _accuracy = self._wanted

    def __exit__(self, *error: object) -> None:
        global _accuracy
        ctx.prec, _accuracy = _outer[-1]
        _outer.pop()
        _lock.release()


def _after_fork() -> None:
    """Resets the lock and precision in a child, where other threads' blocks would never end."""
    global _accuracy, _lock
    if _lock.acquire(blocking=False):
        _lock.release()
        return
    _lock = threading.RLock()
    if _outer:
        ctx.prec, _accuracy = _outer[0]
        _outer.clear()


if hasattr(os, "fork"):
    os.register_at_fork(after_in_child=_after_fork)


def ball(number: int | Fraction) -> Ball:
    return arb(number) if isinstance(number, int) else arb(number.numerator) / number.denominator


def log(number: int | Fraction) -> Ball:
    return arb.const_log2() if number == 2 else ball(number).log()


def smaller(first: Ball, second: Ball) -> Ball:
    """The minimum of two balls, which is no wider than the smaller one if they do not overlap."""
    if first < second:
        return first
    return second if second < first else first.min(second)


def is_negative(
    value: Callable[[], Ball], magnitude: int = 0, accuracy: int = ACCURACY
) -> bool | None:
    """Whether a value is negative, tried at rising precision. None if it is too close to zero."""
    for extra in EXTRA_BITS:
        with working(magnitude, accuracy + extra):
            enclosure = value()
            if enclosure < 0:
                return True
            if enclosure >= 0 and not enclosure.is_zero():
                return False
    return None


def upper_end(value: Ball) -> Fraction:
    mantissa, exponent = map(int, value.upper().man_exp())
    if exponent + mantissa.bit_length() < _TINIEST:
        mantissa, exponent = int(mantissa > 0), _TINIEST
    return Fraction(mantissa << max(exponent, 0), 1 << max(-exponent, 0))


def ceiling_below(value: Ball) -> int:
    """The least whole number that is not below the ball's lower end."""
    mantissa, exponent = map(int, value.lower().man_exp())
    return mantissa << exponent if exponent >= 0 else -(-mantissa >> -exponent)


def float_above(number: Fraction) -> float | None:
    """A float that is no smaller, in binary and as printed. None if there is none."""
    if number >= sys.float_info.max:
        return None
    rounded = float(max(number, Fraction(-sys.float_info.max)))
    while rounded < number or Fraction(repr(rounded)) < number:
        rounded = math.nextafter(rounded, math.inf)
    return rounded + 0.0  # never -0.0


def exp_above(logarithm: Ball) -> float | None:
    """A float no smaller than exp(logarithm), and never zero. None if there is none."""
    if logarithm < -750:
        return math.ulp(0.0)
    return float_above(upper_end(logarithm.upper().exp())) if logarithm < 710 else None


def whole_below(logarithm: Callable[[], Ball], most_bits: int, magnitude: int = 0) -> int | None:
    """The largest count that a bound on its logarithm allows. None past `most_bits`."""
    with working(magnitude):
        bits = math.ceil(upper_end(logarithm() / log(2)))
    if bits > most_bits:
        return None
    with working(magnitude, bits + 2 * ACCURACY):
        return math.floor(upper_end(logarithm().exp()))


def log_binomial(total: int, chosen: int) -> Ball:
    chosen = min(chosen, total - chosen)
    if chosen <= 8:
        return log(math.comb(total, chosen))
    with working(total << 8, ctx.prec):  # the two terms nearly cancel
        falling = _log_factorial(total) - _log_factorial(total - chosen)
    return falling - _remembered_log_factorial(chosen, ctx.prec | 63)


@lru_cache(maxsize=64)
def _remembered_log_factorial(number: int, precision: int) -> Ball:
    """The logarithm of a factorial, cached since a solver asks for the same one at each step."""
    with working(0, precision):
        return _log_factorial(number)


def _log_factorial(number: int) -> Ball:
    # Given an exact argument, FLINT computes the factorial itself, which is slower.
    return arb(number + 1, (1, -ctx.prec)).lgamma()


def log_falling_sum(ratio: Callable[[int], Ball], top: int, bottom: int = 0) -> Ball:
    """The logarithm of (t[top] + ... + t[bottom]) / t[top], where ratio(j) = t[j-1] / t[j].

    The ratios must be at most 1 and shrink as j falls, as they do below the peak of any log-concave
    sequence. A geometric series then bounds the terms that are left out.
    """
    if top == bottom:
        return arb(0)
    most_terms = min(16 * _accuracy, _MOST_TERMS)
    with working(0, _accuracy):
        negligible = arb(2) ** -_accuracy
        if not (1 - ratio(top)) * most_terms > 1 and top - bottom > most_terms:
            most_terms = 0  # they fall too slowly to be worth adding
        total = term = arb(1)
        last = max(bottom, top - most_terms)
        while top > last and not term < negligible:
            term *= ratio(top)
            total += term
            top -= 1
        return _log_with_the_rest(total, term, top - bottom, ratio(top) if top > bottom else arb(0))


def log_falling_fractions(ratio: Callable[[int], tuple[int, int]], top: int, bottom: int) -> Ball:
    """Like `log_falling_sum`, for ratios given as numerator and denominator. Whole numbers add the
    terms several times as fast as balls do, so more are added."""
    if top == bottom:
        return arb(0)
    most_terms, (below, here) = min(256 * _accuracy, _MOST_TERMS), ratio(top)
    if (here - below) * most_terms <= here and top - bottom > most_terms:
        most_terms = 0  # they fall too slowly to be worth adding
    negligible, first, last = _MOST_TERMS**2, top, max(bottom, top - most_terms)
    total = term = unit = negligible << _accuracy
    while top > last and term > negligible:
        below, here = ratio(top)
        term = term * below // here
        total += term
        top -= 1
    # Each division loses less than 1, and a ratio of at most 1 does not enlarge an earlier loss.
    lost, (below, here) = first - top, ratio(top) if top > bottom else (0, 1)
    with working(0, _accuracy):
        whole = arb(total).union(arb(total + lost**2)) / unit
        return _log_with_the_rest(whole, arb(term + lost) / unit, top - bottom, arb(below) / here)


def _log_with_the_rest(total: Ball, term: Ball, left: int, ratio: Ball) -> Ball:
    """The logarithm of `total` and the terms left after `term`, which fall by `ratio` or faster."""
    if not left:
        return total.log()
    most, step = arb(left), ratio.upper()
    if step < 1:
        most = most.min(step / (1 - step)).upper()
    return total.log().union((total + term * most).log())


def log_sum(first: Ball, second: Ball) -> Ball:
    """Computes ln(x + y) from ln x and ln y, end by end since the balls may be wide."""

    def at(one: Ball, other: Ball) -> Ball:
        high, low = (one, other) if one > other else (other, one)
        return high + (low - high).exp().log1p()

    return at(first.lower(), second.lower()).union(at(first.upper(), second.upper()))


def log_one_minus(logarithm: Ball) -> Ball | None:
    """Computes ln(1 - x) from ln x. None if x may reach 1."""
    if logarithm < -ctx.prec:
        return arb(0).union(-(arb(2) ** -ctx.prec))
    share = logarithm.exp()
    rest = (-share).log1p()
    return rest if share < 1 and rest.is_finite() else None
