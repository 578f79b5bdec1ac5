"""The growth function: a good guess from below, Sauer's lemma from above, then branch and bound."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial

from vcdim.core.combinatorics import sauer_sum
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.families.base import HypothesisClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures import dimension as any_dimension
from vcdim.measures.dimensions import vc
from vcdim.results.capacity import Growth
from vcdim.search.runner import Runner
from vcdim.search.units import walk

with lazy_imports():
    from vcdim.families.theorem import TheoremClass
    from vcdim.measures.point_search import growth as continuous_growth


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
    with runner.stoppable():
        vc.offer_construction(family, dimension)
    for points in sizes:
        if family.has_members:
            search = _GrowthSearch(family, points, dimension, runner)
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
        self, family: TabulatedClass, points: int, dimension: ProvenBounds, runner: Runner
    ) -> None:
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

    def _narrow_dimension(self) -> None:
        with suppress(OutOfReach):  # the next step says what that means for the labelings
            vc.narrow(self.searcher, self.runner, self.dimension, asked=self.labelings)

    def _exhaust(self) -> None:
        system, traversal = self.searcher.growing(self.runner)
        most = [self._sauer(size) for size in range(min(self.points, system.points) + 1)]
        self.runner.reporter.doing = "searching all sets of points"
        frontier = self.runner.frontier_for("the most labelings")
        finds = walk(self.runner, frontier, lambda: partial(traversal, most, self.labelings.lower))
        with closing(finds):
            for better in finds:
                self.labelings.at_least(better.labelings, better.points)
                if not self.labelings.open:
                    return
        self.labelings.close()
