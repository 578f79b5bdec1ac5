"""`stumps:L`, one axis-parallel split on L features (Leboeuf et al., NeurIPS 2020)."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from math import comb
from typing import TYPE_CHECKING

from vcdim.bounds.interval_arithmetic import Ball, log
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.forms import Form
from vcdim.families.geometric import MOST_ENCODED, GeometricClass
from vcdim.families.spec import Spec
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.labelings import by_runs

with lazy_imports():
    import numpy as np

    from vcdim.sat import encodings
    from vcdim.search.chambers.by_class import by_stumps
    from vcdim.shapes import axis_members, regions

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.search.chambers.counting import Counted
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Region, Regions, View

_MOST_HELD_BITS = 2**33


def stump_dimension(features: int) -> int:
    """Returns the largest d with 2·features ≥ C(d, ⌊d/2⌋)."""
    size = 1
    while comb(size + 1, (size + 1) // 2) <= 2 * features:
        size += 1
    return size


def stump_labelings_at_least(points: int, features: int) -> int:
    """Up to m/2 zigzag orders of m points on a circle share no split."""
    return 2 + 2 * min(features, points // 2) * (points - 1)


class Stumps(GeometricClass):
    example = "stumps:30"
    meaning = "one axis-parallel split on 30 features"
    count_method, form = "sorting", Form("tree", 2)

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Stumps":
        return cls(spec.size("the number of features"))

    def __init__(self, features: int) -> None:
        self.name = f"stumps:{features}"
        self.features = features
        self.runs = (2, 2) if features == 1 else None

    @property
    def encoding(self) -> "Encoding | None":
        return stump_encoding(self.features) if self.features <= MOST_ENCODED else None

    def _log_growth(self, points: int) -> Ball:
        # Each feature gives two sets of each size, but the sizes near 0 and m have fewer sets.
        most = 2 * self.features
        total, size = 2 + most * (points - 1), 1
        while 2 * size <= points and (sets := comb(points, size)) < most:
            total -= (most - sets) * (1 if 2 * size == points else 2)
            size += 1
        return log(total)

    def _dimension_at_least(self) -> int:
        return stump_dimension(self.features)

    def _dimension_at_most(self) -> int:
        return stump_dimension(self.features)

    def why_at_most(self, dimension: int) -> str:
        half = (dimension + 1) // 2
        return (
            f"a feature cuts {half} of {dimension + 1} points off in only two ways, too few in all"
        )

    def _growth_at_least(self, points: int, cap: int) -> int:
        return stump_labelings_at_least(points, self.features)

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        found: set[int] = set()
        for axis in range(len(points[0])):
            found |= by_runs([(point[axis],) for point in points], (2, 2), budget)
            budget.hold(found, len(points))
        return found

    def count_plainly(self, points: Sequence[Point], budget: Budget) -> int:
        """Holds one side of each split, where a list of the labelings would hold both."""
        if self.features * len(points) ** 2 > _MOST_HELD_BITS:
            raise OutOfReach(f"{self.name} cannot be recounted on {len(points):,} points")
        everything, sides = (1 << len(points)) - 1, {0}
        for column in zip(*points, strict=True):
            budget.spend(len(points))
            members: dict[int, int] = {}
            for row, value in enumerate(column):
                members[value] = members.get(value, 0) | 1 << row
            side = 0
            for value in sorted(members):
                side |= members[value]
                sides.add(min(side, everything ^ side))
        return 2 * len(sides)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return axis_members.tree(examples, budget, 2)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return partial(_stump_region, view)

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        return by_stumps(points, runner)


def stump_encoding(features: int) -> "Encoding":
    return encodings.Cut(frozenset(product(range(features), (False, True))))


def _stump_region(view: "View", labeling: int) -> "Region":
    inside, others = view.split(labeling)
    if not len(inside) or not len(others):
        return regions.half_plane(view, labeling)
    normals = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    low, high = (others @ normals.T).max(0), (inside @ normals.T).min(0)
    best = np.argmax(high - low)
    return lambda x, y: normals[best, 0] * x + normals[best, 1] * y - (low + high)[best] / 2
