"""The interface through which the measures search a finite class.

A point is a number of the searcher's choosing. Checkpoints store those numbers, so their meaning
and the order of each traversal are part of the stored formats.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from vcdim import _core
from vcdim.core.proven import ProvenBounds
from vcdim.results.capacity import by_members, by_search
from vcdim.search.frontier import Traversal
from vcdim.search.runner import Runner

GrowthTraversal = Callable[[Sequence[int], int, _core.Job, _core.Unit], _core.Outcome]
"""A search for the most labelings. It takes bounds for 0, 1, ... points, and a count to beat."""


class Searcher(ABC):
    """The searches of one class. Where it is too large for one, they raise OutOfReach."""

    methods: tuple[str, ...] = ("search",)
    """The methods of finding the dimension. `run_method` runs all but the first."""
    from_above = False
    """Whether to refute from the upper bound down, rather than find from the lower bound up."""
    needs_table = False
    """Whether the class must write out its table, and find its symmetries, before a search."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """The text by which a checkpoint recognises the class."""

    @property
    @abstractmethod
    def most_members(self) -> int:
        """An upper bound on the number of different classifiers, which `prepare` may lower."""

    def first_bounds(self, method: str) -> ProvenBounds:
        """Bounds on the dimension that cost nothing: shattering d points takes 2^d classifiers."""
        return ProvenBounds(0, self.most_members.bit_length() - 1)

    def why_at_most(self, dimension: int) -> str:
        """Says why no larger set is shattered, once the search has come down to this bound."""
        return (by_search if self.most_members >> dimension + 1 else by_members)(dimension)

    def prepare(self, runner: Runner, dimension: ProvenBounds) -> None:  # noqa: B027
        """Builds what every later step needs."""

    def construct(self, runner: Runner, dimension: ProvenBounds) -> None:  # noqa: B027
        """Offers shattered sets that take little or no search."""

    @abstractmethod
    def shattering(self, runner: Runner, size: int) -> Traversal:
        """The search for a shattered set of this size. It must pickle."""

    def shattering_from_quads(self, runner: Runner, size: int) -> Traversal | None:
        """A search for a shattered set in the order that suits a very large group, or None."""
        return None

    @abstractmethod
    def growing(self, runner: Runner) -> tuple[_core.SetSystem, GrowthTraversal]:
        """The class written out, and the search for the most labelings, which must pickle."""

    def guess_labelings(
        self, runner: Runner, points: int, labelings: ProvenBounds, dimension: ProvenBounds
    ) -> None:
        """Offers a good set of points, quickly."""
        system, _ = self.growing(runner)
        runner.reporter.doing = "choosing points greedily"
        greedy = runner.call(partial(_core.grow_greedily, system, min(points, system.points)))
        labelings.at_least(greedy.labelings, greedy.points)

    def raise_dimension(self, runner: Runner, dimension: ProvenBounds) -> None:  # noqa: B027
        """Looks for larger shattered sets by heuristics, once the exact search is out of reach."""

    def raise_labelings(self, runner: Runner, points: int, labelings: ProvenBounds) -> None:  # noqa: B027
        """Looks for points with more labelings, once the exact search is out of reach."""

    def run_method(self, method: str, runner: Runner, dimension: ProvenBounds) -> None:
        raise NotImplementedError

    def witness(self, found: list[int]) -> list[int]:
        """The class's own numbers for these points, in the order to show them."""
        return sorted(found)
