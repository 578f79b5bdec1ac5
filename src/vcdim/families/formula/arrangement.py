"""The labelings of a formula as the cells of hyperplanes, in the space of its coefficients.

Each inequality at each point is a hyperplane there. If the parameters can give the coefficients any
values, the cells have just the formula's labelings. Otherwise they have those and perhaps more.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import comb, factorial, gcd, lcm
from operator import and_, or_
from typing import Any, NamedTuple, Protocol

from flint import arb, arb_mat, fmpq

from vcdim.bounds.interval_arithmetic import working
from vcdim.core.caching import cached_property
from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import Budget
from vcdim.families.formula.evaluation import Evaluator, Value, rational, rationals
from vcdim.families.formula.inequalities import (
    ONE,
    POLYNOMIALS,
    Inequalities,
    Polynomial,
    Rule,
    as_fraction,
    coefficients,
    junction,
    value_of,
)
from vcdim.families.formula.syntax import Node
from vcdim.shapes import Point
from vcdim.shapes.decimals import Exact
from vcdim.shapes.examples import Conflict
from vcdim.shapes.halfspaces import dot, independent_columns, sign_patterns
from vcdim.shapes.labelings import complements, unions
from vcdim.shapes.separation import separate

Points = Sequence[Sequence[Exact]]
Assignment = dict[int, Fraction]
"""Values for some parameters, by their places."""
Chambers = Callable[[list[Point], Budget], Collection[int]]
"""A way to list the sign patterns of nonzero forms in the open cells, as `sign_patterns` is."""

_MOST_EXPONENT = 4000  # of 2, in a function's value that is rounded to a fraction
_MOST_EXPANDED_MINOR = 7


class Cells(Protocol):
    @property
    def is_exact(self) -> bool:
        """Whether some member has each of the `labelings`."""

    def labelings(self, points: Points, budget: Budget, chambers: Chambers) -> Collection[int]: ...

    def solve(self, points: Points, labeling: int, budget: Budget) -> Assignment | None:
        """Finds parameters for the labeling, which mean nothing unless the cells are exact.

        None means that no cell has the labeling, and so no member.
        """


def cells_of(inequalities: Inequalities, rule: Rule) -> Cells:
    """Splits a rule where its parts share no parameter, since their labelings then just combine."""
    linked, others = list(rule.parts[:1]), list(rule.parts[1:])
    for part in linked:
        own = inequalities.parameters_of(part)
        linked += (sharing := [one for one in others if own & inequalities.parameters_of(one)])
        others = [one for one in others if one not in sharing]
    if not others:
        return Arrangement(inequalities, rule)
    first, second = (cells_of(inequalities, junction(rule.kind, x)) for x in (linked, others))
    return _Independent(rule.kind == "and", first, second)


class _Independent(NamedTuple):
    """An `and`, or else an `or`, of two rules without a common parameter."""

    needs_both: bool
    first: Cells
    second: Cells

    @property
    def is_exact(self) -> bool:
        return self.first.is_exact and self.second.is_exact

    def _deciding(self, labelings: Collection[int], size: int) -> Collection[int]:
        """Turns labelings into the sets of points whose label one part settles alone, and back."""
        return complements(labelings, size) if self.needs_both else labelings

    def _sides(self, points: Points, budget: Budget, chambers: Chambers) -> list[Collection[int]]:
        parts = self.first, self.second
        return [
            self._deciding(part.labelings(points, budget, chambers), len(points)) for part in parts
        ]

    def labelings(self, points: Points, budget: Budget, chambers: Chambers) -> Collection[int]:
        first, second = self._sides(points, budget, chambers)
        return self._deciding(unions(first, second, len(points), budget), len(points))

    def solve(self, points: Points, labeling: int, budget: Budget) -> Assignment | None:
        flip = ((1 << len(points)) - 1) * self.needs_both
        wanted = labeling ^ flip
        first, second = (
            [x for x in side if not x & ~wanted]
            for side in self._sides(points, budget, sign_patterns)
        )
        for one in first:
            budget.spend(len(second))
            if (other := next((x for x in second if x | one == wanted), None)) is not None:
                own = self.first.solve(points, one ^ flip, budget) or {}
                return own | (self.second.solve(points, other ^ flip, budget) or {})
        return None


class Arrangement:
    """The cells of a rule whose inequalities are linked by their parameters.

    Bit j·m + i of a pattern says that inequality j holds at the i-th of m points.
    """

    def __init__(self, inequalities: Inequalities, rule: Rule) -> None:
        self._variables, self._rule, self._used = inequalities.variables, rule, rule.inequalities()
        each = [inequalities.each[at] for at in self._used]
        self._coefficients = coefficients(each) or [ONE]
        self._has_unit = self._coefficients[0] == ONE
        """Whether the first coefficient is 1, so that only cells where it is positive count."""
        pivots = [next(iter(one)) for one in self._coefficients]
        self._functions = [[one.terms.get(pivot, {}) for pivot in pivots] for one in each]
        read = {at for row in self._functions for one in row for key in one for at, _ in key}
        self._evaluators = {at: Evaluator(self._variables[at]) for at in read}

    @cached_property
    def is_exact(self) -> bool:
        return self._parameters_for([fmpq(1)] * len(self._coefficients)) is not None

    def labelings(self, points: Points, budget: Budget, chambers: Chambers) -> Collection[int]:
        patterns = self._patterns(self._forms(points, budget), budget, chambers)
        budget.spend(3 * len(patterns) * len(self._used))
        return set(self._by_rule(self._rule, patterns, len(points)))

    def hyperplanes(self, points: Points, budget: Budget) -> tuple[list[Point], int] | None:
        """For one inequality, gives hyperplanes and how many of their chambers make a labeling."""
        if not self._rule.is_literal:
            return None
        forms = list(filter(any, self._forms(points, budget)))
        if not forms or not self._loses_nothing_without_ties(forms, budget):
            return None
        return forms + self._unit, 1 + self._has_unit

    def solve(self, points: Points, labeling: int, budget: Budget) -> Assignment | None:
        forms, size = self._forms(points, budget), len(points)
        if self._rule.is_literal:
            (pattern,) = self._by_rule(self._rule, [labeling], size)
        else:
            patterns = sorted(self._patterns(forms, budget, sign_patterns))
            if labeling not in (labelings := list(self._by_rule(self._rule, patterns, size))):
                return None
            pattern = patterns[labelings.index(labeling)]
        signed = [(form, bool(pattern >> at & 1)) for at, form in enumerate(forms)]
        closed = [form for form, holds in signed if holds]
        strict = [tuple(-x for x in form) for form, holds in signed if not holds] + self._unit
        if (vector := _inside(closed, strict, len(self._coefficients), budget)) is None:
            return None
        values = [fmpq(x, vector[0] if self._has_unit else gcd(*vector) or 1) for x in vector]
        return self._parameters_for(values) or {}

    @property
    def _unit(self) -> list[Point]:
        return [(1, *[0] * (len(self._coefficients) - 1))] * self._has_unit

    def _by_rule(self, rule: Rule, patterns: Collection[int], size: int) -> Iterable[int]:
        """Gives each pattern's labeling."""
        everything = (1 << size) - 1
        if rule.is_literal:
            first = self._used.index(rule.inequality) * size
            flip = everything * (rule.kind == "fails")
            return [one >> first & everything ^ flip for one in patterns]
        start, join = (everything, and_) if rule.kind == "and" else (0, or_)
        found: Iterable[int] = [start] * len(patterns)
        for part in rule.parts:
            found = map(join, found, self._by_rule(part, patterns, size))
        return found

    def _loses_nothing_without_ties(self, forms: list[Point], budget: Budget) -> bool:
        """Whether one direction raises every form that can change. A small step along it then takes
        any vector off all the hyperplanes, and keeps its pattern."""
        if not (free := list(filter(any, (form[self._has_unit :] for form in forms)))):
            return True
        if any(min(column) > 0 or max(column) < 0 for column in zip(*free, strict=True)):
            return True
        return _inside([], free, len(free[0]), budget) is not None

    def _patterns(self, forms: list[Point], budget: Budget, chambers: Chambers) -> set[int]:
        """Lists the patterns of the chambers and, where ties matter, of those within each flat."""
        with_ties = not self._loses_nothing_without_ties(forms, budget)
        unit, every = self._has_unit << len(forms), forms + self._unit
        found, flats, seen = set[int](), [every], set[int]()
        while flats:
            flat = flats.pop()
            budget.spend(10 * len(flat))
            zeros = sum(1 << at for at, form in enumerate(flat) if not any(form))
            live = next(filter(any, flat), None)
            signs = chambers([x if any(x) else live for x in flat], budget) if live else {0}
            found.update((one | zeros) ^ unit for one in signs if one & unit == unit)
            budget.hold(found, len(flat))
            for normal, on_it in _by_hyperplane(flat).items() if with_ties else ():
                if not on_it & unit and zeros | on_it not in seen:
                    seen.add(zeros | on_it)
                    budget.spend(5 * len(flat) * len(normal))
                    flats.append(_within(normal, flat))
        return found

    def _parameters_for(self, values: list[Value]) -> Assignment | None:
        """Solves for the parameters, if some one of them always occurs only to the first power."""
        gens = POLYNOMIALS.gens()
        pairs = list(zip(self._coefficients, values, strict=True))[self._has_unit :]
        equations = [value_of(one, gens) - value for one, value in pairs]
        names = sorted({at for one, _ in pairs for key in one for at, _ in key})
        if any(self._variables[at].kind != "parameter" for at in names):
            return None
        solved: list[tuple[int, Polynomial]] = []
        while equations:
            for at in names:
                slopes = [one.derivative(at) for one in equations]
                if any(slopes) and all(slope.is_constant() for slope in slopes):
                    break
            else:
                return None
            place = next(place for place, slope in enumerate(slopes) if slope)
            pivot = equations.pop(place) / slopes.pop(place).leading_coefficient()
            equations = [one - slope * pivot for one, slope in zip(equations, slopes, strict=True)]
            solved.append((at, pivot))
        known = [fmpq(0)] * len(gens)
        for at, equation in reversed(solved):
            known[at] = -equation(*known)
        return {self._variables[at].value: as_fraction(known[at]) for at in names}

    def _forms(self, points: Points, budget: Budget) -> list[Point]:
        """Gives each inequality at each point as a linear form in whole numbers.

        Irrational values are rounded, and the rounding is shown to keep the arrangement.
        """
        terms = sum(len(one) for row in self._functions for one in row)
        budget.spend(len(points) * (30 + 10 * terms))
        exact = rationals(points)
        with working():
            columns = {at: one.values((), exact) for at, one in self._evaluators.items()}
            at_points = [
                {at: x[place] for at, x in columns.items()} for place in range(len(points))
            ]
            if not any(isinstance(x, arb) for column in columns.values() for x in column):
                return list(map(_whole, self._rows(at_points)))
            rounding = _Rounding(self._variables, exact, at_points)
            forms = list(map(_whole, self._rows(rounding.values(lambda ball, _: _middle(ball)))))
            balls = self._rows(rounding.values(lambda ball, _: ball)) + list(map(list, self._unit))
            for rows, chosen in _deciding_minors(forms + self._unit, budget):
                determinant = arb_mat([[balls[at][k] for k in chosen] for at in rows]).det()
                if not (determinant > 0 or determinant < 0):
                    self._require_zero(rounding, rows, chosen, budget)
        return forms

    def _rows(self, at_points: list[dict[int, Any]]) -> list[list[Any]]:
        return [[value_of(one, at) for one in row] for row in self._functions for at in at_points]

    def _require_zero(
        self, rounding: "_Rounding", rows: Sequence[int], columns: list[int], budget: Budget
    ) -> None:
        """Refuses a minor unless it is 0 whatever its irrational numbers are."""
        size, names = len(rounding.symbols), dict[object, int]()

        def as_variable(_: Value, name: object) -> Polynomial:
            return POLYNOMIALS.gen(names.setdefault(name, len(names)))

        def row(at: int) -> list[Any]:
            if at == size * len(self._functions):
                return list(self._unit[0])
            values = rounding.values_at(at % size, as_variable)
            return [value_of(one, values) for one in self._functions[at // size]]

        is_small = len(rows) * len(self._evaluators) <= POLYNOMIALS.nvars()
        if is_small and len(rows) <= _MOST_EXPANDED_MINOR:
            budget.spend(100 * factorial(len(rows)))
            if _determinant([[one[k] for k in columns] for one in map(row, rows)]) == 0:
                return
        raise OutOfReach("its irrational values at these points are too near a tie to be ordered")


class _Rounding:
    """Names the irrational values at some points, so that equal ones are rounded alike."""

    def __init__(
        self, variables: list[Node], points: list[Any], at_points: list[dict[int, Value]]
    ) -> None:
        self._balls: dict[object, Value] = {}
        self.symbols = [
            {at: self._symbol(variables[at], point, value) for at, value in values.items()}
            for point, values in zip(points, at_points, strict=True)
        ]
        """For each point and variable, a factor, and the name of a ball or else None."""

    def _symbol(self, node: Node, point: Any, value: Value) -> tuple[Value, object]:
        if not isinstance(value, arb):
            return value, None
        read = [point[one.value] for one in node.walk() if one.kind == "coordinate"]
        name, sign = (node, *read), 1
        if node.kind in ("sin", "cos"):
            (argument,) = Evaluator(node.parts[0]).values((), [point])
            if not isinstance(argument, arb):  # the sine is odd, and the cosine even
                name, sign = (
                    (node.kind, abs(argument)),
                    -1 if argument < 0 and node.kind == "sin" else 1,
                )
        self._balls.setdefault(name, sign * value)
        return sign, name

    def values_at(self, place: int, stand_in: Any) -> dict[int, Any]:
        return {
            at: factor * stand_in(self._balls[name], name) if name else factor
            for at, (factor, name) in self.symbols[place].items()
        }

    def values(self, stand_in: Any) -> list[dict[int, Any]]:
        return [self.values_at(place, stand_in) for place in range(len(self.symbols))]


def _middle(ball: Value) -> Value:
    mantissa, exponent = ball.mid().man_exp() if ball.is_finite() else (0, _MOST_EXPONENT)
    if abs(exponent) >= _MOST_EXPONENT:
        raise OutOfReach("one of its functions is too large or too small at these points")
    return mantissa * rational(Fraction(2) ** int(exponent))


def _deciding_minors(forms: list[Point], budget: Budget) -> Iterator[tuple[Any, list[int]]]:
    """Yields the rows and columns of minors whose signs fix the rank and the arrangement."""
    spanning = independent_columns(forms)
    others = ([*spanning, k] for k in range(len(forms[0])) if k not in spanning)
    for columns in filter(None, [spanning, *others]):
        steps = 20 * len(columns) ** 2
        budget.expect(steps * comb(len(forms), len(columns)))
        for rows in combinations(range(len(forms)), len(columns)):
            budget.spend(steps)
            yield rows, columns


def _determinant(rows: list[list[Any]]) -> Any:
    if len(rows) == 1:
        return rows[0][0]
    first, *rest = rows
    return sum(
        (-1) ** k * entry * _determinant([row[:k] + row[k + 1 :] for row in rest])
        for k, entry in enumerate(first)
        if entry != 0
    )


def _whole(row: list[Value]) -> Point:
    ratios = [(int(x.p), int(x.q)) for x in map(fmpq, row)]
    scale = lcm(*(denominator for _, denominator in ratios))
    return tuple(numerator * (scale // denominator) for numerator, denominator in ratios)


def _by_hyperplane(forms: list[Point]) -> dict[Point, int]:
    """Maps each normal, with its first entry positive, to the bit set of the forms along it."""
    along: dict[Point, int] = {}
    for at, form in enumerate(forms):
        if common := gcd(*form) * (1 if form > (0,) * len(form) else -1):
            normal = tuple(x // common for x in form)
            along[normal] = along.get(normal, 0) | 1 << at
    return along


def _within(normal: Point, forms: list[Point]) -> list[Point]:
    """Rewrites the forms in one coordinate fewer, for the vectors on which `normal` is 0."""
    lead = next(k for k, value in enumerate(normal) if value)
    rest = [k for k in range(len(normal)) if k != lead]
    return [tuple(form[k] * normal[lead] - form[lead] * normal[k] for k in rest) for form in forms]


def _inside(closed: list[Point], strict: list[Point], size: int, budget: Budget) -> Point | None:
    """Finds a vector at which the closed forms are at least 0, and the strict ones positive.

    Forms with a positive combination that is 0 can only all be 0, so the search goes on there.
    """
    axes = [tuple(int(k == axis) for k in range(size)) for axis in range(size)]
    while all(map(any, strict)):
        if not (forms := strict + list(filter(any, closed))):
            return (0,) * size
        found = separate(forms, [True] * len(forms), False, budget)
        if not isinstance(found, Conflict):
            return tuple(dot(axis, found) for axis in axes)
        if min(found.places) < len(strict):
            break
        normal = forms[found.places[0]]
        closed, strict, axes = (_within(normal, some) for some in (closed, strict, axes))
    return None
