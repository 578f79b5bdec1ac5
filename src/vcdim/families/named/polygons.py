"""`polygons:K`, intersections of K half-planes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball, log_binomial, smaller
from vcdim.core.bits import labeling_of
from vcdim.core.combinatorics import cover_count
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families import forms
from vcdim.families.geometric import MOST_ENCODED, GeometricClass
from vcdim.families.sample import Obstacle
from vcdim.families.spec import Spec
from vcdim.shapes import Point, convex
from vcdim.shapes.examples import Conflict, Examples, Fit

with lazy_imports():
    import numpy as np

    from vcdim.families.named.halfspaces import Halfspaces
    from vcdim.sat import encodings
    from vcdim.shapes import convex_members, regions

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Region, Regions, View


class Polygons(GeometricClass):
    example, meaning = "polygons:4", "intersections of 4 half-planes"
    features = 2

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Polygons":
        sides = spec.size("the number of sides")
        return cls(f"polygons:{sides}", sides)

    def __init__(self, name: str, sides: int) -> None:
        self.name, self.sides = name, sides

    @property
    def form(self) -> forms.Form:
        return forms.polygon(self.sides) if self.sides <= forms.MOST_PARTS else super().form

    @property
    def encoding(self) -> "Encoding | None":
        if self.sides > MOST_ENCODED:
            return None
        return encodings.intersection(*[encodings.Halfspace(2)] * self.sides)

    def _log_growth(self, points: int) -> Ball:
        half_planes = cover_count(points, 2)
        unordered = log_binomial(half_planes + self.sides - 1, self.sides)
        return smaller(unordered, log_sauer(points, self.shattered))

    def _dimension_at_least(self) -> int:
        return 2 * self.sides + 1

    def _dimension_at_most(self) -> int:
        return 2 * self.sides + 1

    def why_at_most(self, dimension: int) -> str:
        return (
            f"of any {dimension + 1:,} points, one lies in the hull of the others, "
            f"or labels that alternate around them take {self.sides + 1:,} sides"
        )

    def _growth_at_least(self, points: int, cap: int) -> int:
        return cover_count(points, 2 * self.sides, cap)  # on a circle, each side cuts off one arc

    def shattered_points(self) -> list[Point]:
        return convex.on_a_circle(self.shattered)

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        why = "a half-plane can cut any one corner off a convex polygon"
        return super().other_dimensions() | {"star": (None, why)}

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        return convex.intersections(points, self.sides, budget)

    def require_listable(self, points: Sequence[Point], runner: "Runner") -> None:
        """Checks only the half-planes, which count quickly. Counting polygons would list them."""
        Halfspaces(2).require_listable(points, runner)

    def count_plainly(self, points: Sequence[Point], budget: Budget) -> int:
        if self.sides >= len(points) - 1 > 0:  # each - can have a side of its own
            return convex.count_convex(points, budget)
        return len(convex.outside_sets(points, self.sides, budget))

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        if (found := convex.inside_the_hull(points)) or len(points) <= self.shattered:
            return found
        around = convex.hull(points)[: self.shattered + 1]
        return {place: at % 2 == 0 for at, place in enumerate(around)}

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return convex_members.polygon(examples, budget, self.sides)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        def region(labeling: int) -> "Region":
            labels = [bool(labeling >> at & 1) for at in range(len(view.points))]
            sides = convex_members.fewest_sides(Examples(view.points, labels), budget, self.sides)
            assert not isinstance(sides, Conflict)
            halves = [labeling_of(map(side.contains, view.points)) for side in sides]
            return _polygon_region(view, self.sides, [] if all(labels) else halves, labeling)

        return region


def _polygon_region(
    view: "View", sides: int, half_planes: Sequence[int], labeling: int
) -> "Region":
    """Starts from half-planes that give the labeling, and closes the shape with spare sides."""
    angles = []
    for one in half_planes:
        inward = regions.half_plane(view, one)
        at = inward(np.array([0.0, 1.0, 0.0]), np.array([0.0, 0.0, 1.0]))
        angles.append(float(np.arctan2(at[0] - at[2], at[0] - at[1]) % (2 * np.pi)))
    angles = sorted(angles) or [3 * np.pi / 2]
    gaps = np.diff([*angles, angles[0] + 2 * np.pi])
    parts = np.ones(len(gaps), int)
    for _ in range(min(sides, 12) - len(angles)):
        parts[np.argmax(gaps / parts)] += 1
    spread = zip(angles, gaps, parts, strict=True)
    normals = np.array([a + gap * k / n for a, gap, n in spread for k in range(n)])
    if labeling and len(normals) > 2:
        normals = _compact(*view.split(labeling), normals)
    return regions.enclosing_polygon(view, normals, labeling)


def _compact(inside: Any, others: Any, angles: Any) -> Any:
    """Turns the sides at random, towards a small closed polygon that keeps clear of the others."""
    rng = np.random.default_rng(0)
    for spread in 2, 1, 0.5, 0.3, 0.2, 0.1, 0.05:
        turned = np.vstack([angles, angles + rng.normal(0, spread, (400, len(angles)))])
        # Each try is a column, since NumPy is quick only where the long axis is the last.
        tries = np.sort(turned % (2 * np.pi), axis=1).T.copy()
        normals = np.stack([np.cos(tries), np.sin(tries)], axis=1)
        offsets = (inside @ normals).max(1)
        clear = (others @ normals - offsets[:, None]).max(0).min(0, initial=np.inf)
        pad = np.minimum(clear / 2, regions.PAD)
        own = offsets + pad
        gaps, following = (np.roll(tries, -1, 0) - tries) % (2 * np.pi), np.roll(own, -1, 0)
        corners = np.hypot(own, (following - own * np.cos(gaps)) / np.sin(gaps).clip(1e-3))
        cost = 2 * corners.max(0).clip(1.5) + corners.mean(0) - 4 * np.log(pad.clip(1e-9))
        best = np.argmin(np.where(pad > 0, cost + 1e4 * (gaps.max(0) >= np.pi), np.inf))
        angles = tries[:, best]
    return angles
