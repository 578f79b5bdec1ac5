"""Signs of linear combinations of independent functions, whose growth Cover counted exactly."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations_with_replacement
from math import prod
from typing import TYPE_CHECKING, Any

from vcdim.bounds.growth import log_cover
from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.combinatorics import cover_count
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.forms import HALFSPACE, Form
from vcdim.families.geometric import Arrangement, GeometricClass
from vcdim.families.sample import Obstacle
from vcdim.families.theorem import BEYOND, MOST_SHOWN
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit

with lazy_imports():
    from vcdim.sat import encodings
    from vcdim.search.chambers.by_class import by_polynomials, through_origin
    from vcdim.search.chambers.listing import chamber_signs
    from vcdim.search.chambers.normals import centered, monomials
    from vcdim.shapes import linear_members, regions
    from vcdim.shapes.halfspaces import dependency, sign_patterns

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.search.chambers.counting import Counted
    from vcdim.search.runner import Runner
    from vcdim.shapes.labelings import Runs
    from vcdim.shapes.regions import Regions, View

_MOST_RECOUNTED_TERMS = 200


class LinearClass(GeometricClass):
    terms: int
    """The number of functions, which is the VC dimension."""
    degree = 1
    bias = True
    count_options = (*GeometricClass.count_options, "symmetry", "polynomial")
    count_method = "deletion and restriction"

    @property
    def form(self) -> Form:
        return HALFSPACE if self.bias and self.degree == 1 else super().form

    @property
    def encoding(self) -> "Encoding | None":
        is_described = self.features in (2, 3) and self.degree <= 1
        return encodings.Halfspace(self.features) if is_described else None

    @property
    def is_encoded_exactly(self) -> bool:
        return self.form == HALFSPACE

    def _log_growth(self, points: int) -> Ball:
        return log_cover(points, self.terms - 1)

    def _dimension_at_least(self) -> int:
        return self.terms

    def _dimension_at_most(self) -> int:
        return self.terms

    def why_at_most(self, dimension: int) -> str:
        return (
            f"the terms of any {dimension + 1:,} points have a linear dependency, "
            "and no member gives its signs (Radon)"
        )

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

    @property
    def runs(self) -> "Runs | None":  # type: ignore[override]
        return (self.terms, self.terms) if self.features == 1 and self.bias else None

    def shattered_points(self) -> list[Point] | None:
        """Returns the exponents of the monomials, at which a polynomial can take any values."""
        if self.features > MOST_SHOWN:  # only of degree 0
            return None
        axes = range(self.features)
        chosen = combinations_with_replacement(range(-self.bias, self.features), self.degree)
        return [tuple(map(factors.count, axes)) for factors in chosen]

    def arrangement(self, points: Sequence[Point]) -> Arrangement:
        """Avoids `_forms`, so that `verify` shares no code with the count."""
        if self.degree > 1 and self.terms > _MOST_RECOUNTED_TERMS:
            raise OutOfReach(
                f"verify cannot recount {self.name}; the limit is {_MOST_RECOUNTED_TERMS} monomials"
            )
        if not self.bias:
            return Arrangement(list(points))
        terms = (combinations_with_replacement((1, *point), self.degree) for point in points)
        return Arrangement([tuple(map(prod, factors)) for factors in terms])

    def _forms(self, points: Sequence[Point], budget: Budget) -> list[Point]:
        budget.spend(10 * len(points) * self.terms)
        return [monomials(point, self.degree) if self.bias else point for point in points]

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        return sign_patterns(self._forms(points, budget), budget)

    def listed(self, points: Sequence[Point], runner: "Runner") -> list[str]:
        moved = centered(list(points)) if self.bias else points
        return chamber_signs(self._forms(moved, Budget()), runner)

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        first = points[: self.terms + 1]
        budget.spend(len(first) ** 2 * self.terms)
        return dependency(self._forms(first, budget))

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return linear_members.halfspace(examples, budget, self.features, self.bias)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        def lift(x: Any, y: Any) -> list[Any]:
            if not self.bias:
                return [x - view.origin[0], y - view.origin[1]][: self.features]
            return [x**i * y**j for i in range(self.degree + 1) for j in range(self.degree + 1 - i)]

        if self.bias and self.degree == 1:
            return partial(regions.half_plane, view)
        return partial(regions.separating, view, lift)

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        if self.bias:
            return by_polynomials(points, self.degree, runner)
        return through_origin(points, runner)
