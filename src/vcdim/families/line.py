"""Classes on the line that see only the order of the points.

Such a class is known by the most runs of equal labels that a labeling can have, so all its answers
are exact, and so are those of its unions and complements.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vcdim.bounds.growth import log_cover, log_sauer
from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.forms import Form
from vcdim.families.geometric import GeometricClass
from vcdim.families.sample import Obstacle
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit, Fitter
from vcdim.shapes.labelings import Runs, by_runs, count_runs

with lazy_imports():
    from vcdim.shapes import axis_members

if TYPE_CHECKING:
    from vcdim.shapes.regions import Regions, View


class LineClass(GeometricClass):
    features = 1
    count_method = "sorting"
    runs: Runs

    def __init__(self, name: str, runs: Runs, members: Fitter | None = None) -> None:
        """`members` fits labels that have few enough runs. By default a member is intervals."""
        self.name, self.runs, self._members = name, runs, members
        self.has_thresholds = max(runs) > 1

    @property
    def form(self) -> Form:
        return Form(f"runs {self.runs}")

    def _log_growth(self, points: int) -> Ball:
        fewer, more = sorted(self.runs)  # they differ by one at most
        return log_cover(points, fewer - 1) if fewer == more else log_sauer(points, fewer)

    def _dimension_at_least(self) -> int:
        return min(self.runs)

    def _dimension_at_most(self) -> int:
        return min(self.runs)

    def why_at_most(self, dimension: int) -> str:
        return f"of {dimension + 1:,} points in a row, one alternating labeling has no member"

    def _growth_at_least(self, points: int, cap: int) -> int:
        return count_runs(points, self.runs, cap)

    def shattered_points(self) -> list[Point]:
        return [(at + 1,) for at in range(self.shattered)]

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        known = super().other_dimensions()
        if self.has_thresholds:
            known["teaching"] = None, "no finite set tells a threshold from all those near it"
        if max(self.runs) > 2:
            known["star"] = None, "any one point can be labelled unlike all the others"
        elif self.has_thresholds:
            known["star"] = 2, "only the points beside a threshold can change alone"
        if sorted(self.runs) == [1, 2]:
            known["dual"] = 1, "its members are nested"
        return known

    def _labelings(self, points: Sequence[Point], budget: Budget) -> set[int]:
        return by_runs(points, self.runs, budget)

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        order = sorted(range(len(points)), key=points.__getitem__)[: self.shattered + 1]
        first = self.runs[1] <= self.runs[0]
        alternating = {place: first == (at % 2 == 0) for at, place in enumerate(order)}
        return alternating if len(order) > self.shattered else None

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        if self._members:
            return self._members(examples, budget)
        return axis_members.intervals(examples, is_a_ray=self.runs == (2, 1))

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return self.regions(view, budget)
