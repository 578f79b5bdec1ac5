"""Signs of linear combinations of independent functions, whose growth Cover counted exactly."""

from typing import TYPE_CHECKING

from vcdim.bounds.balls import Ball
from vcdim.bounds.growth import log_cover
from vcdim.combinatorics import cover_count
from vcdim.families.geometric import GeometricClass, Point
from vcdim.families.theorem import BEYOND

if TYPE_CHECKING:
    from vcdim.geometry.chambers import Counted
    from vcdim.search.runner import Runner


class LinearClass(GeometricClass):
    terms: int
    """The number of functions, which is the VC dimension."""
    degree = 1
    bias = True
    count_options = (*GeometricClass.count_options, "symmetry", "polynomial")
    count_method = "deletion and restriction"

    def _log_growth(self, points: int) -> Ball:
        return log_cover(points, self.terms - 1)

    def _dimension_at_least(self) -> int:
        return self.terms

    def _dimension_at_most(self) -> int:
        return self.terms

    def _growth_at_least(self, points: int, cap: int) -> int:
        return cover_count(points, self.terms - 1, cap)

    def cover_bound(self, points: int) -> int | None:
        count = cover_count(points, self.terms - 1, BEYOND)
        return count if count < BEYOND else None

    def unlabelled(self, points: list[Point]) -> tuple[int, str] | None:
        if self.bias or (origin := (0,) * self.features) not in points:
            return None
        return points.index(
            origin
        ), "the origin lies on every hyperplane without bias, so it has no label"

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        from vcdim.geometry import count

        if self.bias:
            return count.by_polynomials(points, self.degree, runner)
        return count.through_origin(points, runner)
