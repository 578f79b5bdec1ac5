"""Given points, and what any class that lists its labelings can say of them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.results.base import ClassReport
from vcdim.results.evidence import (
    Evidence,
)
from vcdim.shapes.examples import Conflict, Examples, Fit, Fitter

with lazy_imports():
    from vcdim.core.proven import ProvenBounds

if TYPE_CHECKING:
    from fractions import Fraction

    from vcdim.search.runner import Runner

Obstacle = dict[int, bool]
"""Labels that no member gives, by the points' places."""


class Sample(NamedTuple):
    """Points that were given to a class, with what a result says of them."""

    points: list[Any]
    """The points in the order given, repeats included, as numbers or as whole coordinates."""
    evidence: Evidence
    """What `verify` needs to get the points back."""
    names: Sequence[str] = ()
    """A name for each of the points."""
    true_to_scale: Sequence[tuple[int, ...]] | None = None
    """The coordinates in one unit, to draw."""
    columns: tuple[str, ...] = ()
    """The columns that held the coordinates."""
    read: str | None = None
    notes: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    units: "Sequence[Fraction]" = ()
    """What 1 is worth in each coordinate, in the user's own numbers. Without any, it is 1."""

    def added_to(self, report: ClassReport) -> ClassReport:
        """Adds to the report of a class how the points were read."""
        return {
            **report,
            "read": self.read or report["read"],
            "notes": report["notes"] + self.notes,
            "assumptions": self.assumptions + report["assumptions"],
        }


def prefix_sizes(points: int) -> Iterator[int]:
    """Yields rising sizes up to `points`. The work grows so fast that the smaller cost little."""
    size = 6
    while 4 * size < 3 * points:
        yield size
        size += size // 2
    yield points


def counts_of_prefixes(
    count: Callable[[Sequence[Any], Budget], int], points: list[Any], most: int, runner: "Runner"
) -> "ProvenBounds":
    """Bounds the labelings of all the points by counting those of ever more of the first ones.

    A further point loses no labeling, and at most doubles their number.
    """
    labelings = ProvenBounds(1, most)
    runner.reporter.watch(labelings)
    runner.reporter.doing = "counting"
    budget = Budget.unless(runner.settings.has_time_limit)
    with runner.stoppable():
        try:
            for size in prefix_sizes(len(points)):
                if labelings.open:
                    runner.check()
                    labelings.at_least(found := count(points[:size], budget))
                    labelings.at_most(found << len(points) - size)
        except OutOfReach as why:
            runner.reporter.reason = f"only some of the points were counted, since {why}"
    return labelings


def obstacle_in_prefixes(
    labelings: Callable[[Sequence[Any], Budget], Collection[int]],
    points: Sequence[Any],
    budget: Budget,
) -> Obstacle | None:
    """Finds an obstacle among the fewest first points that are not shattered."""
    for size in range(min(1, len(points)), len(points) + 1):
        found = labelings(points[:size], budget)
        if len(found) < 1 << size:
            absent = next(labeling for labeling in count() if labeling not in found)
            return {place: bool(absent >> place & 1) for place in range(size)}
    return None


def fit_of_distinct(fit: Fitter, examples: Examples, budget: Budget) -> Fit:
    """Fits examples that may repeat a point, given a function for distinct points."""
    budget.spend(10 + 2 * len(examples.points))
    first: dict[Any, int] = {}
    for at, point in enumerate(examples.points):
        if examples.labels[earlier := first.setdefault(point, at)] != examples.labels[at]:
            return Conflict((earlier, at))
    found = fit(examples.only(places := list(first.values())), budget)
    return found.among(places) if isinstance(found, Conflict) else found


def as_labeling(obstacle: Obstacle | None, points: int) -> str | None:
    """Writes an obstacle in + and -. Points that play no part in it are labelled -."""
    if obstacle is None:
        return None
    return "".join("+" if obstacle.get(place) else "-" for place in range(points))
