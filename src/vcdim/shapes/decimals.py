"""Short exact numbers for a member's parameters."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor, isqrt, log10

from vcdim.core.arguments import MOST_BITS, MOST_DIGITS
from vcdim.core.errors import OutOfReach
from vcdim.shapes.examples import Examples

Exact = Fraction | int


def written(number: Exact) -> str:
    """Writes a number as a decimal if it is one, and otherwise as a fraction.

    >>> written(Fraction(-1, 40)), written(Fraction(2, 3)), written(7)
    ('-0.025', '2/3', '7')
    """
    numerator, denominator = number.numerator, number.denominator
    places = denominator.bit_length()
    if numerator.bit_length() + 4 * places > MOST_BITS:
        raise OutOfReach(f"the member that was found has over {MOST_DIGITS:,} digits, the limit")
    if denominator == 1 or 10**places % denominator:
        return str(number)
    whole, rest = divmod(abs(numerator) * 10**places // denominator, 10**places)
    return f"{'-' * (numerator < 0)}{whole}.{rest:0{places}}".rstrip("0")


def power_of_ten(size: Exact) -> Fraction:
    """Returns about the largest power of ten that is at most a positive number."""
    return Fraction(10) ** floor(log10(size.numerator) - log10(size.denominator))


def grids(size: Exact) -> Iterator[Fraction]:
    """Yields ever finer powers of ten, from one above this size, at last in growing strides."""
    grid, digits = 10 * power_of_ten(size), 0
    while True:
        yield grid
        digits += (stride := 1 + digits // 8)
        grid /= 10**stride


def between(low: Exact, high: Exact) -> Fraction:
    """Returns a short decimal in the middle half of a gap.

    >>> [written(between(*gap)) for gap in [(1, 2), (-3, 8), (Fraction(19, 10), 3)]]
    ['1.5', '0', '2.5']
    """
    middle, room = Fraction(low + high, 2), Fraction(high - low, 4)
    steps = (step for grid in grids(4 * room) for step in (grid, grid / 2))
    return next(x for step in steps if abs((x := round(middle / step) * step) - middle) <= room)


def root_between(low: Exact, high: Exact) -> Fraction:
    """Returns a short decimal whose square lies well inside a gap between numbers ≥ 0."""
    scale = ceil(16 * (1 + high) / (high - low))  # the roots are then 8 or more steps apart
    lower, upper = (isqrt(floor(square * scale**2)) for square in (low, high))
    return between(Fraction(lower + 1, scale), Fraction(upper, scale))


def span(examples: Examples, axis: int) -> Exact:
    """The range of a coordinate in the user's units, or 1 if it has none."""
    values = [point[axis] for point in examples.points] or [0]
    return (max(values) - min(values)) * examples.unit(axis) or 1


def cut(examples: Examples, axis: int, below: int | None, above: int | None) -> str:
    """Writes a threshold between two coordinates. Where one is None, it stays near the other."""
    unit = examples.unit(axis)
    if below is not None and above is not None:
        return written(between(below * unit, above * unit))
    edge, room = (below or above or 0) * unit, Fraction(span(examples, axis), 2)
    return written(between(edge - room, edge) if below is None else between(edge, edge + room))
