"""`balls:H`, closed balls in R^H, without their complements."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.combinatorics import sauer_sum
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families import forms
from vcdim.families.geometric import Arrangement, GeometricClass
from vcdim.families.line import LineClass
from vcdim.families.sample import Obstacle
from vcdim.families.spec import Spec
from vcdim.families.theorem import BEYOND
from vcdim.shapes import Point, convex
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.halfspaces import dependency, sign_patterns

with lazy_imports():
    import numpy as np

    from vcdim.core.proven import ProvenBounds
    from vcdim.sat import encodings
    from vcdim.search.chambers.by_class import through_origin
    from vcdim.search.chambers.counting import Counted
    from vcdim.search.chambers.listing import chamber_signs
    from vcdim.shapes import linear_members, regions

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Region, Regions, View


class Balls(GeometricClass):
    """A ball is where b·x + c - a|x|² is positive, for a > 0. So it is a halfspace on lifted
    points, one of which is at infinity and always labelled the same."""

    example, meaning = "balls:3", "closed balls in R³, without their complements"
    count_method = "deletion and restriction"
    needs_distances = bounded = True
    form = forms.BALL

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> GeometricClass:
        name = f"balls:{(features := spec.size('the number of features'))}"
        balls = cls(name, features)
        return balls if features > 1 else LineClass(name, (3, 2), balls.fit)

    def __init__(self, name: str, features: int) -> None:
        self.name, self.features = name, features

    @property
    def encoding(self) -> "Encoding | None":
        return encodings.Disc() if self.features == 2 else None

    def _log_growth(self, points: int) -> Ball:
        return log_sauer(points, self.features + 1)

    def _dimension_at_least(self) -> int:
        return self.features + 1

    def _dimension_at_most(self) -> int:
        return self.features + 1

    def why_at_most(self, dimension: int) -> str:
        return (
            f"any {dimension + 1:,} points split into two parts whose hulls meet, and one part "
            "has no ball to itself (Radon)"
        )

    def _growth_at_least(self, points: int, cap: int) -> int:
        return sauer_sum(points, self.features + 1, cap)  # half of Cover's count for one more point

    def shattered_points(self) -> list[Point]:
        axes = range(self.features)
        simplex = [tuple(int(k == axis) for k in axes) for axis in (-1, *axes)]
        return convex.on_a_circle(3) if self.features == 2 else simplex

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        return super().other_dimensions() | {"star": (None, "a ball can hold any one point alone")}

    def lifted(self, points: Sequence[Point]) -> list[Point]:
        """Returns linear forms in a ball's (a, b, c): first a itself, then one for each point."""
        lifted = [(-sum(x * x for x in point), *point, 1) for point in points]
        return [(1, *[0] * (self.features + 1)), *lifted]

    def arrangement(self, points: Sequence[Point]) -> Arrangement:
        return Arrangement(self.lifted(points), chambers_per_labeling=2)

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        return {one >> 1 for one in sign_patterns(self.lifted(points), budget) if one & 1}

    def listed(self, points: Sequence[Point], runner: "Runner") -> list[str]:
        return [one[1:] for one in chamber_signs(self.lifted(points), runner) if one[0] == "+"]

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        budget.spend(min(len(points), self.features) ** 2 * self.features)
        if (labels := dependency(self.lifted(points[: self.features + 2]))) is None:
            return None
        kept = labels.pop(0, True)
        return {at - 1: label == kept for at, label in labels.items()}

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return linear_members.ball(examples, budget, self.features)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return partial(_disc_region, view)

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        least = list(map(min, zip(*points, strict=True)))
        moved = [tuple(x - low for x, low in zip(point, least, strict=True)) for point in points]
        chambers = through_origin(self.lifted(moved), runner).labelings
        upper = chambers.upper if chambers.upper >= BEYOND else chambers.upper // 2
        return Counted(ProvenBounds(chambers.lower // 2, upper))


def _disc_region(view: "View", labeling: int) -> "Region":
    """Picks, among many centers, one with a clear margin and a small radius."""
    inside, others = view.split(labeling)
    if not len(inside):
        return regions.nothing
    steps = np.sinh(np.linspace(-3, 3, 121)) / 2
    centers = np.vstack([inside.mean(0), np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)])
    u, v = centers.T.copy()  # NumPy is quick only where the long axis is the last
    near, far = ((u - spots[:, :1]) ** 2 + (v - spots[:, 1:]) ** 2 for spots in (inside, others))
    reach, clear = np.sqrt(near.max(0)), np.sqrt(far.min(0, initial=np.inf))
    margin = np.minimum((clear - reach) / 2, regions.PAD)
    best = np.argmax(np.where(margin > 0, margin / (1 + reach), -1))
    if margin[best] > 0:
        return lambda x, y: (
            (reach + margin)[best] - np.hypot(x - centers[best, 0], y - centers[best, 1])
        )
    # The margin is too thin for those centers. The last row keeps + on the inside.
    signs = np.array([2 * (labeling >> at & 1) - 1 for at in range(len(view.points))])
    lifted = np.column_stack([-(view.spots**2).sum(1), view.spots, np.ones(len(signs))])
    a, b, c, d = regions.widest_margin(np.vstack([lifted * signs[:, None], [100, 0, 0, 0]]))
    return lambda x, y: b * x + c * y + d - a * (x * x + y * y)
