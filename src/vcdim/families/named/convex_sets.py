"""`convex-sets`, all convex sets in the plane."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from vcdim.bounds.interval_arithmetic import Ball, log
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families import forms
from vcdim.families.geometric import GeometricClass
from vcdim.families.sample import Obstacle
from vcdim.families.spec import Spec
from vcdim.shapes import Point, convex
from vcdim.shapes.examples import Examples, Fit

with lazy_imports():
    import numpy as np

    from vcdim.shapes import convex_members, regions

if TYPE_CHECKING:
    from vcdim.shapes.regions import Region, Regions, View


class ConvexSets(GeometricClass):
    name = example = "convex-sets"
    meaning, usual_size = "all convex sets in the plane", ""
    features, form, count_method = 2, forms.CONVEX, "convex hulls"
    infinite = "any points on a circle are shattered, by the hulls of their subsets"

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "ConvexSets":
        return cls()

    def _log_growth(self, points: int) -> Ball:
        return points * log(2)

    def shattered_points(self) -> list[Point]:
        return convex.on_a_circle(5)  # to draw

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        return convex.intersections(points, len(points), budget)

    def count_plainly(self, points: Sequence[Point], budget: Budget) -> int:
        return convex.count_convex(points, budget)

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        return convex.inside_the_hull(points)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return convex_members.convex_set(examples, budget)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return partial(_hull_region, view)


def _hull_region(view: "View", labeling: int) -> "Region":
    inside = np.unique(view.split(labeling)[0], axis=0)
    corners = inside[convex.hull(inside.tolist())]

    def distance(x: Any, y: Any) -> Any:
        nearest, within = np.inf, len(corners) > 2
        for (a, b), (u, v) in zip(corners, np.roll(corners, -1, 0) - corners, strict=True):
            along = np.clip(((x - a) * u + (y - b) * v) / (u * u + v * v or 1), 0, 1)
            nearest = np.minimum(nearest, np.hypot(x - a - along * u, y - b - along * v))
            within = within & (u * (y - b) >= v * (x - a))
        return np.where(within, -nearest, nearest)

    return regions.padded(view, labeling, distance)
