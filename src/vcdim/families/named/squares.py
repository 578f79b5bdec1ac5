"""`squares`, axis-parallel squares in the plane."""

from collections.abc import Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.combinatorics import sauer_sum
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families import forms
from vcdim.families.geometric import GeometricClass
from vcdim.families.spec import Spec
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.labelings import levels

with lazy_imports():
    import numpy as np

    from vcdim.families.named.boxes import Boxes
    from vcdim.shapes import axis_members, regions

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.shapes.regions import Region, Regions, View


class Squares(GeometricClass):
    name = example = "squares"
    meaning, usual_size = "axis-parallel squares of any size", ""
    features, form = 2, forms.SQUARE
    needs_distances = bounded = True

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Squares":
        return cls()

    @property
    def is_encoded_exactly(self) -> bool:
        return False

    @property
    def encoding(self) -> "Encoding | None":
        return Boxes("boxes:2", 2).encoding

    def _log_growth(self, points: int) -> Ball:
        return log_sauer(points, 3)

    def _dimension_at_least(self) -> int:
        return 3

    def _dimension_at_most(self) -> int:
        return 3

    def why_at_most(self, dimension: int) -> str:
        return (
            "of any 4 points, one lies in the box around the others, "
            "or no square holds just the two at the ends of their longer side"
        )

    def _growth_at_least(self, points: int, cap: int) -> int:
        return sauer_sum(points, 2, cap)  # the intervals of a diagonal

    def shattered_points(self) -> list[Point]:
        return [(-2, 0), (0, 3), (2, -1)]

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        return super().other_dimensions() | {
            "star": (None, "a square can hold any one point alone")
        }

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        """Lets the side grow, and meets each new window with those still open on the other axis."""
        windows = sorted(
            (shortest, too_long, axis, slab)
            for axis in (0, 1)
            for slab, shortest, too_long in _windows(points, axis, budget)
        )
        found, still_open = {0}, (set[int](), set[int]())
        closing: list[tuple[float, int, int]] = []
        for shortest, too_long, axis, slab in windows:
            while closing and closing[0][0] <= shortest:
                _, its_axis, closed = heappop(closing)
                still_open[its_axis].remove(closed)
            budget.spend(10 + len(still_open[1 - axis]))
            found.update(map(slab.__and__, still_open[1 - axis]))
            still_open[axis].add(slab)
            heappush(closing, (too_long, axis, slab))
            budget.hold(found, len(points))
        return found

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return axis_members.square(examples, budget)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return partial(_square_region, view)


def _windows(
    points: Sequence[Point], axis: int, budget: Budget
) -> Iterator[tuple[int, int, float]]:
    """Yields each set of points that an interval on the axis can hold, with the interval's least
    length and the length that is too much."""
    order, values = levels(points, axis), sorted({point[axis] for point in points})
    budget.hold(len(order) ** 2, len(points))
    for first in range(len(order)):
        budget.spend(3 * len(order))
        for last, slab in enumerate(accumulate(order[first:]), first):
            is_enclosed = first > 0 and last + 1 < len(order)
            too_long = values[last + 1] - values[first - 1] if is_enclosed else inf
            yield slab, values[last] - values[first], too_long


def _square_region(view: "View", labeling: int) -> "Region":
    """Picks, among many centers, the one with the clearest margin."""
    inside, others = view.split(labeling)
    if not len(inside):
        return regions.nothing
    low, high = inside.min(0), inside.max(0)
    slack = ((high - low).max() - (high - low)) / 2
    steps = np.linspace(-1, 1, 41)[:, None]
    centers = (low + high) / 2 + steps * slack
    reach = (high - low).max() / 2
    clear = np.abs(centers[:, None] - others).max(2).min(1, initial=np.inf)
    margin = np.minimum((clear - reach) / 2, regions.PAD)
    best = np.argmax(margin - 1e-6 * np.abs(steps[:, 0]))
    u, v = centers[best]
    return lambda x, y: reach + margin[best] - np.maximum(np.abs(x - u), np.abs(y - v))
