"""Members that are the sign of a linear function: halfspaces, polynomials, balls and ellipses."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, count, groupby
from math import ceil, comb, floor, gcd, inf, isqrt, lcm, prod
from typing import Any, NamedTuple

from vcdim.core.stopping import Budget, spend
from vcdim.shapes import Point
from vcdim.shapes.decimals import Exact, between, grids, power_of_ten, root_between, span, written
from vcdim.shapes.examples import Conflict, Examples, Fit, Parameters, Shape, with_a_plus
from vcdim.shapes.halfspaces import dot
from vcdim.shapes.separation import products, separate


class Halfspace(NamedTuple):
    """The points at which the weights have a positive product. The first is the bias, if any."""

    weights: Point
    has_bias: bool
    fitted_to: Examples

    def height(self, point: Point) -> int:
        return dot(self.weights, (1, *point) if self.has_bias else point)

    def contains(self, point: Point) -> bool:
        """Without a bias no point may lie on the hyperplane, so a tie is broken as by a tilt."""
        height = self.height(point)
        return height > 0 or not (height or self.has_bias or point < (0,) * len(point))

    def parameters(self, examples: Examples) -> dict[str, Any]:
        features, widest = len(self.weights) - self.has_bias, self
        if examples[:2] != self.fitted_to[:2]:
            found = halfspace(examples, Budget(inf), features, self.has_bias)
            assert isinstance(found, Halfspace)
            widest = found
        units = list(map(examples.unit, range(features)))
        *weights, bias = _rounded(examples._replace(units=units), widest)
        return {"weights": list(map(written, weights))} | (
            {"bias": written(bias)} if self.has_bias else {}
        )


def halfspace(
    examples: Examples, budget: Budget, features: int, has_bias: bool = True
) -> Halfspace | Conflict:
    budget.spend(features)
    if not examples.points or (has_bias and len(set(examples.labels)) == 1):
        return Halfspace(
            (1 if any(examples.labels) else -1, *[0] * (features - 1 + has_bias)),
            has_bias,
            examples,
        )
    vectors = [(1, *point) for point in examples.points] if has_bias else examples.points
    found = separate(vectors, examples.labels, has_bias, budget)
    return found if isinstance(found, Conflict) else Halfspace(found, has_bias, examples)


def _rounded(
    examples: Examples, exact: Halfspace, suits: Callable[[list[int]], bool] = lambda _: True
) -> list[Exact]:
    """Returns small whole weights in the user's units, and then a short bias.

    They keep at least half of the margin. `suits` can turn weights down.
    """
    slopes, units = exact.weights[exact.has_bias :], examples.units
    if not any(slopes) or not examples.points:
        return [*slopes, exact.weights[0]]
    spans = [span(examples, axis) for axis in range(len(slopes))]
    if not exact.has_bias:
        columns = zip(*examples.points, strict=True)
        spans = [max(map(abs, own)) * unit or 1 for own, unit in zip(columns, units, strict=True)]
    one = Fraction(1, lcm(*(unit.denominator for unit in units)))
    sizes = [int(unit / one) for unit in units]
    plus, minus = ([examples.points[at] for at in examples.places(x)] for x in (True, False))

    def gap(weights: list[int]) -> tuple[Exact, Exact, Exact]:
        """The highest product of a -, the lowest of a +, and the margin that they leave."""
        spend(len(examples.points) * len(weights))
        scaled = list(map(int.__mul__, weights, sizes))
        highs, lows = products(minus, scaled), products(plus, scaled)
        if not exact.has_bias:
            least = min([*lows, *(-high for high in highs)])
            highs, lows = [-least], [least]
        low, high = max(highs) * one, min(lows) * one
        return low, high, (high - low) / dot(list(map(abs, weights)), spans)  # type: ignore[arg-type]

    wanted = _whole([Fraction(slope) / unit for slope, unit in zip(slopes, units, strict=True)])
    enough = gap(wanted)[2] / 2
    for weights in _roundings(wanted, spans):
        low, high, margin = gap(weights)
        if margin >= enough and suits(weights):
            break
    return [*weights, -between(low, high)]


def _roundings(weights: list[int], spans: Sequence[Exact]) -> Iterator[list[int]]:
    """Yields ever closer multiples of the weights. Each gets digits by its effect on the sum."""
    steps = [1 / power_of_ten(own) for own in spans]
    shares = [weight / step for weight, step in zip(weights, steps, strict=True)]
    largest, finer = max(map(abs, shares)), (1 / grid for grid in grids(Fraction(1, 100)))
    for scales in (1, 2, 3, 4, 5), finer:
        for scale in scales:
            pairs = zip(shares, steps, strict=True)
            yield _whole([round(share * scale / largest) * step for share, step in pairs])


def _whole(numbers: Sequence[Exact]) -> list[int]:
    """The least whole numbers in the same proportion."""
    scale = lcm(*(number.denominator for number in numbers))
    whole = [int(number * scale) for number in numbers]
    common = gcd(*whole)
    return [number // common for number in whole]


def polynomial(examples: Examples, budget: Budget, features: int, most_degree: int) -> Fit:
    """Fits a polynomial of the lowest degree that gives the labels."""
    for degree in count():
        budget.spend(2 * len(examples.points) * comb(features + degree, degree) * degree)
        terms = _terms(features, degree)
        found = halfspace(_lifted(examples, terms), budget, len(terms))
        if isinstance(found, Halfspace):
            return Shape(
                lambda point: found.contains(_lift(point, terms)),  # noqa: B023
                lambda own: _coefficients(terms, found.parameters(_lifted(own, terms))),  # noqa: B023
            )
        if degree == most_degree:
            break
    return found


def _terms(features: int, degree: int) -> list[tuple[int, ...]]:
    """The monomials other than 1, each as the axes of its factors."""
    return [
        term
        for own in range(1, degree + 1)
        for term in combinations_with_replacement(range(features), own)
    ]


def _lift(point: Sequence[Any], terms: list[tuple[int, ...]]) -> tuple[Any, ...]:
    return tuple(prod(map(point.__getitem__, term)) for term in terms)


def _lifted(examples: Examples, terms: list[tuple[int, ...]]) -> Examples:
    units = _lift(examples.units, terms) if examples.units else [Fraction(1)] * len(terms)
    return Examples([_lift(point, terms) for point in examples.points], examples.labels, units)


def _coefficients(terms: list[tuple[int, ...]], linear: dict[str, Any]) -> Parameters:
    def name(term: tuple[int, ...]) -> str:
        powers = ((axis, len(list(copies))) for axis, copies in groupby(term))
        return "*".join(f"x{axis}" + f"^{power}" * (power > 1) for axis, power in powers)

    named = zip(map(name, terms), linear["weights"], strict=True)
    return {"coefficients": {"1": linear["bias"]} | {key: x for key, x in named if x != "0"}}


def ball(examples: Examples, budget: Budget, features: int) -> Fit:
    def parameters(own: Examples) -> Parameters:
        center = _center(own := with_a_plus(own, features), Budget(inf))
        assert not isinstance(center, Conflict)
        middle, radius = rounded_around(own, center, lambda offsets: dot(offsets, offsets))
        return {"center": middle, "radius": written(radius)}

    if not any(examples.labels):
        return Shape(lambda point: False, parameters)
    if isinstance(center := _center(examples, budget), Conflict):
        return center
    return Shape(around(examples, center, lambda offsets: dot(offsets, offsets)), parameters)


def _center(examples: Examples, budget: Budget) -> list[Fraction] | Conflict:
    """A ball is where c + b·x - a|x|² is positive, and the last vector asks for a > 0."""
    inside = [examples.points[at] for at in examples.places(True)]
    middle = [Fraction(min(own) + max(own), 2) for own in zip(*inside, strict=True)]
    if all(examples.labels) or len(inside) == 1:
        return middle
    moved = [
        [int(2 * m) - 2 * x for x, m in zip(one, middle, strict=True)] for one in examples.points
    ]
    vectors = [(1, *point, -dot(point, point)) for point in moved]
    found = separate([*vectors, (0, *[0] * len(middle), 1)], [*examples.labels, True], True, budget)
    if isinstance(found, Conflict):
        return Conflict([at for at in found.places if at < len(vectors)])
    return [m - Fraction(b, 4 * found[-1]) for m, b in zip(middle, found[1:], strict=False)]


SquaredNorm = Callable[[list[int]], int]


def _distances(center: Sequence[Exact], norm: SquaredNorm) -> tuple[Callable[[Point], int], int]:
    """Returns the squared distance from a center as a whole number, and what to divide it by."""
    scale = lcm(*(x.denominator for x in center))
    whole = [int(x * scale) for x in center]
    return lambda point: norm([x * scale - c for x, c in zip(point, whole, strict=True)]), scale**2


def _reaches(examples: Examples, distance: Callable[[Point], int]) -> tuple[int, int | None]:
    """The distance of the farthest +, and that of the nearest -."""
    spend(5 * len(examples.points) * len(examples.points[0]))
    plus, minus = (
        (distance(examples.points[at]) for at in examples.places(x)) for x in (True, False)
    )
    return max(plus), min(minus, default=None)


def around(
    examples: Examples, center: Sequence[Exact], norm: SquaredNorm
) -> Callable[[Point], bool]:
    """Returns the test for a ball of this norm that reaches from the farthest + halfway to a -."""
    distance, _ = _distances(center, norm)
    inner, outer = _reaches(examples, distance)
    return lambda point: 2 * distance(point) <= inner + (outer or inner)


def rounded_around(
    examples: Examples, center: Sequence[Exact], norm: SquaredNorm
) -> tuple[list[str], Fraction]:
    """Rounds a ball's center while it keeps about half of its margin, and finds a short radius."""
    unit, size = examples.unit(0), max(span(examples, axis) for axis in range(len(center)))

    def squares(middle: Sequence[Exact]) -> tuple[Exact, Exact]:
        distance, divisor = _distances(middle, norm)
        inner, outer = _reaches(examples, distance)
        low = Fraction(inner, divisor) * unit**2
        return low, 2 * low + Fraction(size) ** 2 / 4 if outer is None else Fraction(
            outer, divisor
        ) * unit**2

    inner, outer = squares(center)
    for grid in grids(size):
        near = [round(x * unit / grid) * grid for x in center]
        low, high = squares([x / unit for x in near])
        if 2 * (high - low) * outer >= (outer - inner) * high > 0 and low <= 2 * outer:
            break
    return list(map(written, near)), root_between(low, high)


_CONIC = _terms(2, 2)


def ellipse(examples: Examples, budget: Budget) -> Fit:
    def parameters(own: Examples) -> Parameters:
        own = with_a_plus(own, 2)
        if all(own.labels):  # a - far away gives the ellipse a size
            beyond = with_a_plus(own.negated(), 2)
            own = beyond.negated()
        lifted, conic = _lifted(own, _CONIC), _conic(own, Budget(inf))
        assert isinstance(conic, Halfspace)
        *weights, bias = _rounded(lifted, conic, lambda w: w[2] < 0 and 4 * w[2] * w[4] > w[3] ** 2)
        return _coefficients(_CONIC, {"weights": map(written, weights), "bias": written(bias)})

    if len(set(examples.labels)) < 2:
        return Shape(lambda point: any(examples.labels), parameters)
    if isinstance(conic := _conic(examples, budget), Conflict):
        return conic
    return Shape(lambda point: conic.contains(_lift(point, _CONIC)), parameters)


def _conic(examples: Examples, budget: Budget) -> Halfspace | Conflict:
    """Fits a conic whose quadratic part is negative in every direction.

    While it is not, directions in which it fails become side conditions. If only a parabola or a
    pair of lines fits, a single direction fails for all, and the simplest fractions reach it.
    """
    vectors = [(1, *_lift(point, _CONIC)) for point in examples.points]
    directions = [(1, 0), (0, 1)]
    while True:
        conditions = [(0, 0, 0, x * x, x * y, y * y) for x, y in directions]
        labels = [*examples.labels, *[False] * len(conditions)]
        found = separate([*vectors, *conditions], labels, True, budget)
        if isinstance(found, Conflict):
            return Conflict([at for at in found.places if at < len(vectors)])
        a, b, c = (-weight << 32 for weight in found[3:])
        if 4 * a * c > b * b:
            return Halfspace(found, True, examples)
        middle, reach = Fraction(-b, 2 * a), Fraction(isqrt(b * b - 4 * a * c), 2 * a)
        slopes = {_simplest(middle - own, middle + own) for own in (reach, reach / 4)}
        directions += (slope.as_integer_ratio() for slope in sorted(slopes))


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in a closed interval, by continued fractions."""
    wholes = []
    while ceil(low) > high:
        wholes.append(whole := floor(low))
        low, high = 1 / (high - whole), 1 / (low - whole)
    found = Fraction(min(max(0, ceil(low)), floor(high)))
    for whole in reversed(wholes):
        found = whole + 1 / found
    return found
