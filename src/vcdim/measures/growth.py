"""The growth function: a good guess from below, Sauer's lemma from above, then branch and bound."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial

from vcdim import _core
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import sauer_sum
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.families.base import HypothesisClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures import dimension as any_dimension
from vcdim.measures.dimensions import vc
from vcdim.measures.reduced import is_sparse, row_lengths
from vcdim.results.capacity import Growth
from vcdim.search.frontier import Frontier
from vcdim.search.runner import Runner
from vcdim.search.searcher import GrowthTraversal
from vcdim.search.units import walk

with lazy_imports():
    from vcdim.families.theorem import TheoremClass
    from vcdim.measures.point_search import growth as continuous_growth

_ALL_SETS, _CONNECTED_SETS = "the most labelings", "the most labelings, by connected sets"


def measure(family: HypothesisClass, points: int, runner: Runner) -> Growth:
    return next(measure_each(family, [points], runner))


def measure_each(family: HypothesisClass, sizes: list[int], runner: Runner) -> Iterator[Growth]:
    """Yields the growth function at sizes that rise, under one time limit."""
    if isinstance(family, TabulatedClass):
        return _searched(family, sizes, runner)
    runner.settings.refuse_search_of(family.name)
    if tester := family.tester:
        tester.refuse()
    assert isinstance(family, TheoremClass), "every other class is known by theorems"
    find_dimension = partial(any_dimension.measure, family, "vc")
    return continuous_growth.measure_each(family, find_dimension, sizes, runner)


def _searched(family: TabulatedClass, sizes: list[int], runner: Runner) -> Iterator[Growth]:
    """Searches each size, starting from the dimension and the witness that the last reached."""
    runner.settings.method_among(("search",))
    dimension, labelings = vc.first_bounds(family), ProvenBounds(0, 0)
    smaller = [ProvenBounds(1, 1)]
    with runner.stoppable():
        vc.offer_construction(family, dimension)
    for points in sizes:
        if family.has_members:
            search = _GrowthSearch(family, points, dimension, smaller, runner)
            search.labelings.at_least(labelings.lower, labelings.witness)
            labelings = search.run()
        yield _result(family, points, labelings, runner)
        runner = runner.next_part()


def _result(family: TabulatedClass, points: int, labelings: ProvenBounds, runner: Runner) -> Growth:
    return Growth(
        points=points,
        available_points=family.point_count if family.point_count < points else None,
        lower=labelings.lower,
        upper=labelings.upper,
        method="search",
        **family.report_witness(family.searcher.witness(labelings.witness)),
        **runner.reporter.ending(),
    )


class _GrowthSearch:
    def __init__(
        self,
        family: TabulatedClass,
        points: int,
        dimension: ProvenBounds,
        smaller: list[ProvenBounds],
        runner: Runner,
    ) -> None:
        self.smaller = smaller
        """The exact values at 0, 1, ... points, as far as a search of connected sets found them."""
        self.family, self.searcher = family, family.searcher
        self.points, self.dimension, self.runner = points, dimension, runner
        self.labelings = ProvenBounds(1, self.searcher.most_members)
        self.dimension.on_change = self._follow_dimension
        self._follow_dimension()

    def run(self) -> ProvenBounds:
        self.runner.state.track(self.dimension, self.labelings)
        self.runner.reporter.watch(self.labelings)
        with self.runner.stoppable():
            try:
                steps = self._sample, self._prepare, self._guess, self._narrow_dimension
                for step in *steps, self._exhaust:
                    if self.labelings.open:
                        step()
            except OutOfReach as why:
                self.runner.reporter.give_up("memory", str(why))
                self.searcher.raise_labelings(self.runner, self.points, self.labelings)
        return self.labelings

    def _sauer(self, points: int) -> int:
        most = min(self.searcher.most_members, self.family.definition.growth_at_most(points))
        return sauer_sum(points, self.dimension.upper, cap=most)

    def _follow_dimension(self) -> None:
        shattered = self.dimension.witness[: self.points]
        self.labelings.at_least(2 ** len(shattered), shattered)
        self.labelings.at_most(self._sauer(self.points))

    def _sample(self) -> None:
        self.labelings.at_least(*self.family.definition.well_labelled(self.points))

    def _prepare(self) -> None:
        self.family.prepare(self.runner, self.dimension)
        self._follow_dimension()  # there may be fewer different classifiers than was known

    def _guess(self) -> None:
        self.searcher.guess_labelings(self.runner, self.points, self.labelings, self.dimension)
        if self._is_sparse:
            self._swap(min(self.points, self._system.points), self.labelings, ())
            self._bound_by_ones(self.points, self.labelings)

    def _narrow_dimension(self) -> None:
        with suppress(OutOfReach):  # the next step says what that means for the labelings
            vc.narrow(self.searcher, self.runner, self.dimension, asked=self.labelings)

    def _exhaust(self) -> None:
        begun = self.runner.state.frontier
        order = begun.question if begun else None  # a search that is resumed keeps its order
        if order == _CONNECTED_SETS or (order != _ALL_SETS and self._suits_connected_sets()):
            return self._exhaust_connected()
        system, traversal = self.searcher.growing(self.runner)
        most = [self._sauer(size) for size in range(min(self.points, system.points) + 1)]
        self.runner.reporter.doing = "searching all sets of points"
        return self._walk(traversal, self.runner.frontier_for(_ALL_SETS), most, self.labelings)

    def _walk(
        self, traversal: GrowthTraversal, frontier: Frontier, most: list[int], best: ProvenBounds
    ) -> None:
        finds = walk(self.runner, frontier, lambda: partial(traversal, most, best.lower))
        with closing(finds):
            for better in finds:
                best.at_least(better.labelings, better.points)
                if not best.open:
                    return
        best.close()

    # Sparse tables

    @property
    def _is_sparse(self) -> bool:
        return self.searcher.needs_table and is_sparse(self._system)

    @property
    def _system(self) -> _core.SetSystem:
        return self.family.tabulated().native

    def _suits_connected_sets(self) -> bool:
        """Where most pairs of points share a row, the full use of a large group saves more."""
        if not self._is_sparse:
            return False
        points, group = self._system.points, self.runner.state.group
        if not group or group.order < points:
            return True
        return sum(length * length for length in row_lengths(self._system)) < points * points

    def _exhaust_connected(self) -> None:
        """Finds the values at fewer points first, since they bound what further points can add."""
        runner, smaller = self.runner, self.smaller
        _, traversal = self.family.table_searcher.growing(runner, is_connected=True)
        points = min(self.points, self._system.points)
        self._swap(points, self.labelings, self.dimension.witness)
        while self.labelings.open:
            size = min(len(smaller), points)
            runner.reporter.doing = f"searching connected sets of {size}"
            best = self.labelings if size == points else ProvenBounds(1, self._sauer(size))
            best.at_least(2 ** len(shattered := self.dimension.witness[:size]), shattered)
            self._swap(size, best, smaller[size - 1].witness)
            self._bound_by_ones(size, best)
            if best.open:
                most = [*(one.upper for one in smaller[:size]), best.upper]
                asked = runner.frontier_for if size == points else Frontier
                self._walk(traversal, asked(_CONNECTED_SETS), most, best)
            if size == len(smaller):
                smaller.append(best)
            self._bound_by_ones(points, self.labelings)
            if size.bit_count() == 1 or size > self.dimension.lower >= size - 4:
                self._swap(points, self.labelings, best.witness)

    def _swap(self, size: int, best: ProvenBounds, columns: Sequence[int]) -> None:
        if best.open:
            points = map(self._point_of.__getitem__, columns[:size])
            start = [point for point in points if point < self._system.points]
            found = self.runner.call(partial(_core.grow_by_swaps, self._system, start, size))
            best.at_least(found.labelings, found.points)

    @cached_property
    def _point_of(self) -> list[int]:
        return self.runner.call(self._system.points_of_columns)

    def _bound_by_ones(self, size: int, best: ProvenBounds) -> None:
        """A set's k-th heaviest point adds at most the k-th most ones, and at most doubles."""
        system, known = self._system, min(size, len(self.smaller) - 1)
        most, dimension = self.smaller[known].upper, self.dimension.upper
        for point in range(known, min(size, system.points)):
            added = min(most, system.ones(point))
            if point >= dimension:  # by the density of the one-inclusion graph
                added = min(added, most * dimension // (point + 1 - dimension))
            most += added
        best.at_most(most)
