"""The perceptron's own search, which uses its symmetries and never writes out its whole table."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from math import factorial

from vcdim import _core
from vcdim.core.errors import OutOfReach, option
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.ising import lower
from vcdim.ising.blocks import best_sum, patterns_of
from vcdim.ising.patterns import odd_inputs, without_threshold
from vcdim.ising.staircase import staircase
from vcdim.ising.upper import BELOW_INPUTS, is_below_inputs
from vcdim.search.frontier import Traversal
from vcdim.search.group import Group
from vcdim.search.runner import Runner
from vcdim.search.searcher import GrowthTraversal, Searcher

with lazy_imports():
    from vcdim.ising.block_search import exhaust
    from vcdim.ising.growth_search import raise_labelings
    from vcdim.ising.paper import branch_and_bound

MOST_SEARCHED_INPUTS = 19
MOST_GROWTH_INPUTS = 13

_PATIENCE = 6  # fruitless attempts that end a search from below, if no time limit does


class IsingSearcher(Searcher):
    """The searcher whose points are patterns of odd length. An even N gains a threshold input."""

    methods = ("search", "paper", *lower.METHODS)
    # Each refutation costs a small part of the next, and improves the interval of a stopped search.
    from_above = True

    def __init__(self, given_inputs: int) -> None:
        self._given_inputs = given_inputs
        self.inputs = odd_inputs(given_inputs)

    @property
    def fingerprint(self) -> str:
        return f"ising:{self._given_inputs}"

    @property
    def most_members(self) -> int:
        return 1 << self.inputs

    def first_bounds(self, method: str) -> ProvenBounds:
        bounds = super().first_bounds(method)
        if method == "blocks":  # it finds the stored blocks of this width again
            bounds.offer(patterns_of(best_sum(self.inputs, widest=self.inputs - 2)))
        elif method != "paper":  # whose counts of nodes start from nothing
            bounds.offer(staircase(self.inputs))
            bounds.offer(patterns_of(best_sum(self.inputs)))
        return bounds

    def prepare(self, runner: Runner, dimension: ProvenBounds) -> None:
        runner.settings.refuse_given_symmetry("the Ising perceptron supplies its own")
        if runner.settings.symmetry == "none":
            runner.reporter.figures |= Group().stats()
        elif self.inputs <= MOST_SEARCHED_INPUTS:
            order = factorial(self.inputs + 1) << self.inputs
            runner.reporter.figures |= Group((), order, "class").stats()

    def construct(self, runner: Runner, dimension: ProvenBounds) -> None:
        runner.reporter.doing = "trying constructions"
        if self.inputs > MOST_SEARCHED_INPUTS and is_below_inputs(self.inputs):
            dimension.at_most(self.inputs - 1)
        lower.construct(runner, self.inputs, dimension)

    def why_at_most(self, dimension: int) -> str:
        is_by_cells = self.inputs > MOST_SEARCHED_INPUTS and dimension < self.inputs
        return BELOW_INPUTS if is_by_cells else super().why_at_most(dimension)

    def shattering(self, runner: Runner, size: int) -> Traversal:
        self._require_within("an exhaustive search", MOST_SEARCHED_INPUTS)
        runner.call(lambda _: quad_types(self.inputs))  # once, before the threads each list them
        return partial(_shatter_patterns, self.inputs, size)

    def growing(self, runner: Runner) -> tuple[_core.SetSystem, GrowthTraversal]:
        self._require_within("a search for the most labelings", MOST_GROWTH_INPUTS)
        return runner.call(lambda _: _table(self.inputs)), partial(_grow_patterns, self.inputs)

    def guess_labelings(
        self, runner: Runner, points: int, labelings: ProvenBounds, dimension: ProvenBounds
    ) -> None:
        if self.inputs <= MOST_GROWTH_INPUTS:
            return super().guess_labelings(runner, points, labelings, dimension)
        runner.reporter.doing = "trying constructions"
        lower.offer_sylvester_rows(runner, self.inputs, dimension)
        return raise_labelings(runner, self.inputs, points, labelings, attempts=2)

    def raise_dimension(self, runner: Runner, dimension: ProvenBounds) -> None:
        if runner.settings.estimating or dimension.lower >= lower.MOST_SIZE:
            return
        if runner.settings.has_time_limit:
            lower.raise_lower(
                runner, self.inputs, dimension, lower.default_turns(self.inputs), None
            )
        else:
            runner.reporter.reason = f"{runner.reporter.reason}; {_how_to_look_longer()}"

    def raise_labelings(self, runner: Runner, points: int, labelings: ProvenBounds) -> None:
        if runner.settings.has_time_limit and self.inputs > MOST_SEARCHED_INPUTS:
            raise_labelings(runner, self.inputs, points, labelings, attempts=None)

    def run_method(self, method: str, runner: Runner, dimension: ProvenBounds) -> None:
        if method == "paper":
            branch_and_bound(runner, self.inputs, dimension)
            return
        if method == "blocks":
            exhaust(runner, self.inputs, dimension)
        patience = None if runner.settings.has_time_limit else _PATIENCE
        lower.raise_lower(
            runner, self.inputs, dimension, [lower.turn(method, self.inputs)], patience
        )
        if dimension.open:
            more = dimension.lower < lower.most_size(method, self.inputs)
            longer = f"; {_how_to_look_longer()}" if patience and more else ""
            runner.reporter.reason = f"the method {method} proves lower bounds only{longer}"

    def witness(self, found: list[int]) -> list[int]:
        return [without_threshold(pattern, self._given_inputs) for pattern in found]

    def _require_within(self, what: str, most_inputs: int) -> None:
        if self.inputs > most_inputs:
            raise OutOfReach(
                f"{what} needs a table of up to 2^{2 * self.inputs - 5} bytes in memory, "
                f"and runs only for N up to {most_inputs}"
            )


def _how_to_look_longer() -> str:
    return f"with {option('time_limit')} it looks that long for a larger set"


@cache
def quad_types(inputs: int) -> _core.QuadTypes:
    return _core.QuadTypes(inputs)


def _shatter_patterns(inputs: int, size: int, job: _core.Job, unit: _core.Unit) -> _core.Outcome:
    return _core.shatter_patterns(quad_types(inputs), size, job, unit)


@lru_cache(maxsize=1)
def _table(inputs: int) -> _core.SetSystem:
    return _core.ising_table(inputs)


def _grow_patterns(
    inputs: int, most: Sequence[int], floor: int, job: _core.Job, unit: _core.Unit
) -> _core.Outcome:
    table = _table(inputs)
    if len(most) <= 4:  # too few points to start from a quad
        return _core.grow_columns(
            table, _core.TableGroup(table.points, ()), False, most, floor, job, unit
        )
    return _core.grow_patterns(table, quad_types(inputs), most, floor, job, unit)
