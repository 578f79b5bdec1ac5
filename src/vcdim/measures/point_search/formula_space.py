"""The sets of points that the climb tries for a formula.

A formula may have a scale and a place of its own, as unit discs and sin(x) do. So its points are
short decimals, and sets are tried at several scales, where a named class needs only a grid.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import floor, log10
from random import Random

from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import Budget
from vcdim.families.formula.family import FormulaClass
from vcdim.families.formula.single import MOST_MEMBERS, PATIENCE
from vcdim.families.theorem import TheoremClass
from vcdim.measures.point_search.strategies import Grid, Points

_RADII = 10, 3, 1, 0.3, 100, 0.01
_FINEST = 1000  # steps across a set of points
_COARSER = 3, 6, 12, 25, 50, 100, 200  # the same, for a witness
_LEAST_PATIENCE = 300  # evaluations without a new labeling, after each move
_PATIENCE_PER_LABELING = 2
_MOST_TRIES_FOR_A_DOMAIN = 20
_MOST_FRAMES_OF_NUMBERS = 200


class FormulaSpace(Grid):
    """A `Space` whose counts are guesses in floats, until `proven` checks the members."""

    def __init__(self, family: TheoremClass, rng: Random) -> None:
        assert isinstance(family, FormulaClass)
        super().__init__(family, rng)
        self._formulas = family
        self._searches = [one.new_search(rng.random()) for one in family.formulas]
        steps = (step for one in family.formulas for step in one.evaluator.steps)
        stated = {abs(float(step.value)) for step in steps if step.kind == "number"} - {1}
        self._numbers = sorted(sign * x for x in stated for sign in (1, -1) if 1e-50 < x < 1e50)
        self._next_proof = 0
        self._best: tuple[int, int, Points] = 0, 0, []
        """The size and the count of the best set so far, and that set, whose scale suits."""

    @property
    def work(self) -> int:
        """About the nanoseconds spent so far, but the same on every machine."""
        return sum(search.work for search in self._searches)

    def count(self, points: Points) -> int:
        family, size = self._formulas, len(points)
        for one, search in zip(family.formulas, self._searches, strict=True):
            one.use_search(search)  # a space may move from one thread to another
        if len(set(points)) < size or family.unlabelled(points):
            self._searches[0].spend(0)
            return 0
        if family.needs_ties and size <= MOST_MEMBERS.bit_length():
            count = len(family.found_with_cells(points, Budget(), 1 << size, _LEAST_PATIENCE))
        else:
            count = family.proposed(
                points, _LEAST_PATIENCE + _PATIENCE_PER_LABELING * min(1 << size, MOST_MEMBERS)
            )
        self._best = max(self._best, (size, count, points), key=lambda one: one[:2])
        return count

    @property
    def can_afford_a_proof(self) -> bool:
        return self.work >= self._next_proof

    def proven(self, points: Points, count: int) -> int:
        before = self.work
        for one in self._formulas.formulas:
            one.witnesses.add(tuple(points))
        found = len(self._formulas.found(points, Budget(), count, PATIENCE))
        self._next_proof = 2 * self.work - before
        return found

    def structured(self, size: int, witnesses: dict[int, Points]) -> Iterator[Points]:
        """Yields the grid's polygons and curves, at the last witness's scale and the usual ones."""
        whole = {at: _as_whole(points) for at, points in witnesses.items()}
        for points in super().structured(size, whole):
            yield self._placed(points, *self._frame())
        for radius in _RADII:
            for middle in 0, 2 * radius:
                yield self._placed(self._polygon(size), radius, [middle] * self._features)
        for _ in range(_MOST_FRAMES_OF_NUMBERS if self._numbers else 0):
            if self._best[:2] > (2, 2):  # two points are where members tell them apart
                break
            yield self._placed(self._polygon(size), *self._frame_of_numbers())
        yield [(2**at, *[0] * (self._features - 1)) for at in range(size)]

    def drawn(self, size: int) -> Points:
        rng = self._rng
        for _ in range(_MOST_TRIES_FOR_A_DOMAIN):
            radius, middle = self._frame()
            if not self._best[1] or rng.random() < 0.3:
                radius = rng.choice(_RADII)
                middle = [radius * rng.choice([0, 0, rng.gauss(0, 3)]) for _ in middle]
                if self._numbers and rng.random() < 0.5:
                    radius, middle = self._frame_of_numbers()
            if not self._formulas.unlabelled(
                points := self._placed(super().drawn(size), radius, middle)
            ):
                break
        return points

    def moved(self, points: Points) -> Points:
        """Moves one point by a step of any scale, or now and then all of them together."""
        rng, (radius, middle) = self._rng, _frame_of(points)
        step, unit = radius / 50 ** rng.random(), _unit(radius, _FINEST)
        if rng.random() < 0.05:
            factor, shift = (
                1 + rng.gauss(0, 0.3 * step / radius),
                [rng.gauss(0, step) for _ in middle],
            )
            return [
                tuple(
                    _rounded(m + (x - m) * factor + by, unit)
                    for x, m, by in zip(one, middle, shift, strict=True)
                )
                for one in points
            ]
        point = list(points[at := rng.randrange(len(points))])
        axes = range(self._features)
        for axis in [rng.choice(axes)] if rng.random() < 0.4 else axes:
            start = rng.choice(points) if rng.random() < 0.1 else point
            point[axis] = _rounded(start[axis] + rng.gauss(0, step), unit)
        return [*points[:at], tuple(point), *points[at + 1 :]]

    def simpler(self, points: Points) -> Iterator[Points]:
        radius, _ = _frame_of(points)
        for unit in dict.fromkeys(_unit(radius, steps) for steps in _COARSER):
            yield [tuple(_rounded(x, unit) for x in point) for point in points]

    def _frame(self) -> tuple[float, list[float]]:
        size, count, points = self._best
        return _frame_of(points) if count and size > 1 else (_RADII[0], [0.0] * self._features)

    def _frame_of_numbers(self) -> tuple[float, list[float]]:
        """Guesses where the formula's members are from its own numbers, as in 1000 < x < 1001."""
        ends = self._rng.choices(list(pairwise(self._numbers)), k=self._features)
        radius = min(high - low for low, high in ends) / 2
        return radius * self._rng.random() or 1, [sum(pair) / 2 for pair in ends]

    def _placed(self, points: Points, radius: float, middle: list[float]) -> Points:
        own_radius, own_middle = _frame_of(points)
        unit, factor = _unit(radius, _FINEST), radius / own_radius
        return [
            tuple(
                _rounded(m + (x - own) * factor, unit)
                for x, own, m in zip(point, own_middle, middle, strict=True)
            )
            for point in points
        ]


def _frame_of(points: Points) -> tuple[float, list[float]]:
    """Gives the half width and the middle of a square around the points."""
    ends = [
        (min(column), max(column))
        for column in (list(map(float, x)) for x in zip(*points, strict=True))
    ]
    radius = max(high - low for low, high in ends) / 2 or max(abs(low) for low, _ in ends) or 1
    if not 1e-100 < radius < 1e100:
        raise OutOfReach("the points have left the range of floats")
    return radius, [(low + high) / 2 for low, high in ends]


def _unit(radius: float, steps: int) -> Fraction:
    """The largest of 1, 2 and 5 times a power of ten that cuts a diameter into so many steps."""
    power = Fraction(10) ** floor(log10(most := 2 * radius / steps))
    return power * (5 if most >= 5 * power else 2 if most >= 2 * power else 1)


def _rounded(value: float | Fraction, unit: Fraction) -> Fraction | int:
    rounded = round(float(value) / float(unit)) * unit
    return rounded.numerator if rounded.denominator == 1 else rounded


def _as_whole(points: Points) -> Points:
    if not points:
        return points
    radius, middle = _frame_of(points)
    return [
        tuple(round((x - m) / radius * _FINEST) for x, m in zip(one, middle, strict=True))
        for one in points
    ]
