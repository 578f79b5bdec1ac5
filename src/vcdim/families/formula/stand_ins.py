"""Classes that stand in for a formula inside a combinator, beside named classes on whole points."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from vcdim.core.bits import labeling_of, transposed
from vcdim.core.caching import cached_property
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.formula.arrangement import Points
from vcdim.families.formula.evaluation import Parameters
from vcdim.families.formula.single import SingleFormula
from vcdim.families.geometric import GeometricClass
from vcdim.shapes import Point
from vcdim.shapes.examples import Conflict, Examples, Fit, Shape

with lazy_imports():
    import numpy as np

    from vcdim.families.formula.search import floats
    from vcdim.shapes import regions
    from vcdim.shapes.decimals import written

if TYPE_CHECKING:
    from vcdim.shapes.regions import Region, Regions, View

_DRAWN_MARGINS = 0.004, 0.012, 0.03, 0.06, 0.11, 0.18  # where the points reach 1
_EFFORT_FOR_A_MARGIN = 400


class WholePoints(NamedTuple):
    """Points as the named classes take them: in whole multiples of one unit."""

    points: list[Point]
    unit: Fraction

    @classmethod
    def of(cls, points: Points) -> "WholePoints":
        scale = lcm(*(x.denominator for point in points for x in point))
        whole = [tuple(x.numerator * (scale // x.denominator) for x in one) for one in points]
        return cls(whole, Fraction(1, scale))

    def examples(self, labels: Sequence[bool]) -> Examples:
        return Examples(self.points, labels, [self.unit] * len(self.points[0] if labels else ()))


class Listed(GeometricClass):
    """Stands in for a formula on whole points, with some labelings of them and perhaps members."""

    needs_distances = True

    def __init__(
        self,
        single: SingleFormula,
        unit: Fraction | int,
        points: Sequence[Point] = (),
        labelings: Collection[int] = (),
    ) -> None:
        self.name, self.features, self._single = single.name, single.features, single
        self._unit, self._points, self._listed = unit, points, labelings

    def _log_growth(self, points: int) -> NoReturn:
        raise AssertionError("a stand-in is asked only about its points")

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        if points == self._points:
            return self._listed
        places = list(map(self._points.index, points))
        return {labeling_of(one >> at & 1 for at in places) for one in self._listed}

    def _values(self, points: Sequence[Point]) -> Points:
        return [tuple(simplest(x * self._unit) for x in point) for point in points]

    @cached_property
    def _members(self) -> list[Parameters]:
        assert isinstance(self._listed, Mapping)
        return list(self._listed.values())

    @cached_property
    def _holding(self) -> dict[Point, int]:
        """For each point, the bit set of the members that hold it."""
        columns = transposed(list(self._listed), len(self._points))
        return dict(zip(self._points, columns, strict=True))

    def _fitting(self, examples: Examples) -> int | None:
        fitting = (1 << len(self._members)) - 1
        for point, label in zip(examples.points, examples.labels, strict=True):
            fitting &= self._holding[point] if label else ~self._holding[point]
        return (fitting & -fitting).bit_length() - 1 if fitting else None

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        if (place := self._fitting(examples)) is None:
            return Conflict(range(len(examples.points)))

        def contains(point: Point) -> bool:
            holding = self._holding.get(point)
            return member.contains(point) if holding is None else bool(holding >> place & 1)

        member = self._member(self._members[place])
        return Shape(contains, member.parameters)

    def _member(self, values: Parameters) -> Shape:
        single = self._single
        return Shape(
            lambda point: single.labels_by(values, self._values([point]))[0],
            lambda _: dict(zip(single.formula.parameters, map(written, values), strict=True)),
        )

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return partial(self._region, view)

    def _region(self, view: "View", labeling: int) -> "Region":
        """Widens a member's margins, by fitting it to rings around the points."""
        labels = [bool(labeling >> at & 1) for at in range(len(view.points))]
        if (place := self._fitting(Examples(view.points, labels))) is None:
            return regions.nothing
        search, axes = self._single.search, self.features
        values, spots = np.array(floats(self._values(view.points))), view.spots[:, :axes]
        scale = (np.ptp(values, axis=0).max() or 1) / (np.ptp(spots, axis=0).max() or 1)
        turns = np.arange(8 if axes > 1 else 2) * np.pi / (4 if axes > 1 else 1)
        ring = np.column_stack([np.cos(turns), np.sin(turns)])[:, :axes]
        vector: Sequence[Any] = self._members[place]
        for margin in _DRAWN_MARGINS:
            around = np.vstack([values, *(values + margin * scale * step for step in ring)])
            wanted = labels * (1 + len(ring))
            wider = search.vector_for(around.tolist(), wanted, _EFFORT_FOR_A_MARGIN, vector)
            if not wider:
                break
            vector = wider
        return lambda x, y: search.margins(
            vector, values[0] + (np.stack([x, y], -1)[..., :axes] - spots[0]) * scale
        )


class Searched(Listed):
    """Stands in for a formula on any whole points, and searches for each member."""

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        found = self._single.fit(self._values(examples.points), examples.labels, budget)
        return found if isinstance(found, Conflict) else self._member(found)


def simplest(number: Fraction | int) -> Any:
    return number.numerator if number.denominator == 1 else number
