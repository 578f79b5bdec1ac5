"""`boxes:H`, axis-parallel boxes in R^H, the empty one included."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, product
from math import inf, pi
from typing import TYPE_CHECKING

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball, log, log_sum, smaller
from vcdim.core.combinatorics import power
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, most_held
from vcdim.families import forms
from vcdim.families.geometric import MOST_ENCODED, GeometricClass
from vcdim.families.line import LineClass
from vcdim.families.sample import Obstacle
from vcdim.families.spec import Spec
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.labelings import levels

with lazy_imports():
    from vcdim.sat import encodings
    from vcdim.shapes import axis_members
    from vcdim.shapes.regions import enclosing_polygon

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Regions, View


class Boxes(GeometricClass):
    example, meaning = "boxes:3", "axis-parallel boxes in R³, the empty one included"
    count_method = "smallest boxes"
    bounded, form = True, forms.BOX

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> GeometricClass:
        features = spec.size("the number of features")
        name = f"{cls.example.partition(':')[0]}:{features}"
        boxes = cls(name, features)
        return boxes if features > 1 else LineClass(name, (3, 2), boxes.fit)

    def __init__(self, name: str, features: int) -> None:
        self.name, self.features = name, features

    @property
    def encoding(self) -> "Encoding | None":
        if self.features > MOST_ENCODED:
            return None
        sides = product(range(self.features), (False, True))
        return encodings.intersection(*(encodings.Cut(frozenset([side])) for side in sides))

    def _log_growth(self, points: int) -> Ball:
        by_sides = log_sum(self.features * log(points * (points + 1) // 2), log(1))
        return smaller(by_sides, log_sauer(points, self.shattered))

    def _dimension_at_least(self) -> int:
        return 2 * self.features

    def _dimension_at_most(self) -> int:
        return 2 * self.features

    def why_at_most(self, dimension: int) -> str:
        return f"of any {dimension + 1:,} points, one lies in the smallest box around the others"

    def _growth_at_least(self, points: int, cap: int) -> int:
        """Spreads the points over the half-axes, each of which a box can cut anywhere."""
        each, more = divmod(points, 2 * self.features)
        return power(each + 2, more, cap) * power(each + 1, 2 * self.features - more, cap)

    def shattered_points(self) -> list[Point]:
        axes = range(self.features)
        return [tuple(sign * (k == axis) for k in axes) for sign in (1, -1) for axis in axes]

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        return super().other_dimensions() | {"star": (None, "a box can hold any one point alone")}

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        found = {0}
        for last, touched in _slabs(points, budget):
            for first in range(len(last)):
                budget.spend(4 * len(last))
                inside = accumulate(last[first:])
                found.update(box for box in inside if all(box & face for face in touched))
            budget.hold(found, len(points))
        return found

    def count_plainly(self, points: Sequence[Point], budget: Budget) -> int:
        return _count_boxes(points, budget)

    def require_listable(self, points: Sequence[Point], runner: "Runner") -> None:
        """Counts first, which is quicker than listing and can stop once there are too many."""
        most, distinct, count = most_held(len(points)), list(dict.fromkeys(points)), 0
        if (self._growth_at_most(len(distinct)) or inf) > most:
            with suppress(OutOfReach):
                count = _count_boxes(distinct, Budget(), most)
        Budget().hold(count, len(points))

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        """A point that is nowhere alone at the extreme lies in every box around the others."""
        extreme = {
            ends[at]
            for axis in range(len(points[0]))
            for ends in [levels(points, axis)]
            for at in (0, -1)
        }
        inner = next((at for at in range(len(points)) if 1 << at not in extreme), None)
        return None if inner is None else {at: at != inner for at in range(len(points))}

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return axis_members.box(examples, budget, self.features)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return partial(enclosing_polygon, view, [turn * pi / 2 for turn in range(4)])


def _count_boxes(points: Sequence[Point], budget: Budget, enough: float = inf) -> int:
    """Counts the labelings by boxes, and stops once the count is past `enough`."""
    if len(points[0]) == 2:
        return _count_rectangles(points, budget, enough)
    count = 1
    for last, touched in _slabs(points, budget):
        budget.spend(3 * len(last) * len(touched))
        latest = [0] * len(touched)  # how many levels a box may start at and still touch each face
        for starts, level in enumerate(last, 1):
            for at, face in enumerate(touched):
                if level & face:
                    latest[at] = starts
            count += min(latest)
        if count > enough:
            break
    return count


def _count_rectangles(points: Sequence[Point], budget: Budget, enough: float) -> int:
    """Counts as for boxes, but a slab's heights are the bits of one number.

    The choice of bottoms then changes only at the heights on the two faces, and no other is read.
    """
    bit = {y: 1 << at for at, y in enumerate(sorted({y for _, y in points}))}
    columns: dict[int, int] = {}
    for x, y in sorted(points):
        columns[x] = columns.get(x, 0) | bit[y]
    count, faces = 1, list(columns.values())
    for first, left in enumerate(faces):
        slab, steps = 0, 0
        for right in faces[first:]:
            slab |= right
            heights, ahead = slab.bit_count(), left | right
            to_left = to_right = bottoms = 0
            while ahead:
                ahead ^= (height := ahead & -ahead)
                reached = (slab & height - 1).bit_count() + 1
                to_left = reached if height & left else to_left
                to_right = reached if height & right else to_right
                more = (to_left if to_left < to_right else to_right) - bottoms
                count += more * (heights - reached + 1)
                bottoms, steps = bottoms + more, steps + 5
        budget.spend(steps * (1 + len(bit) // 2048))
        if count > enough:
            break
    return count


def _slabs(points: Sequence[Point], budget: Budget) -> Iterator[tuple[list[int], tuple[int, ...]]]:
    """Yields, for each choice of faces on all axes but the last, the levels that are left on the
    last axis and the points on each face.

    A labeling has one smallest box, which has a point on each face.
    """
    *axes, final = (levels(points, axis) for axis in range(len(points[0])))

    def narrowed(
        axis: int, inside: int, touched: tuple[int, ...]
    ) -> Iterator[tuple[int, int, tuple[int, ...]]]:
        left = [level & inside for level in axes[axis] if level & inside]
        for first, low in enumerate(left):
            slab = 0
            for high in left[first:]:
                budget.spend(10 + 2 * len(touched))
                slab |= high
                if all(slab & face for face in touched):
                    yield axis + 1, slab, tuple({low, high, *(slab & face for face in touched)})

    stack = [narrowed(0, (1 << len(points)) - 1, ())]
    while stack:
        if (step := next(stack[-1], None)) is None:
            stack.pop()
        elif step[0] < len(axes):
            stack.append(narrowed(*step))
        else:
            budget.spend(len(final))
            yield [level & step[1] for level in final if level & step[1]], step[2]
