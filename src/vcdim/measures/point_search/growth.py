"""The growth function of a continuous class: searched where that is quick, or time is given."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf
from random import Random
from typing import Any

from vcdim.core.errors import OutOfReach, option
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.families.growth_facts import GrowthFacts
from vcdim.families.theorem import MOST_SEARCHED_POINTS, TheoremClass, point_of
from vcdim.measures.point_search.narrowing import BRIEF_WORK, Narrowing
from vcdim.measures.point_search.order_types import NativeClass, Question
from vcdim.measures.point_search.strategies import Finding, Grid, Points, Strategy, anneal, simplest
from vcdim.results.capacity import Dimension, Growth
from vcdim.results.evidence import Evidence
from vcdim.search.runner import Runner
from vcdim.shapes import Point

with lazy_imports():
    from vcdim.families.formula.family import FormulaClass

MOST_CLIMBED_POINTS = 100
_MOST_FORMULA_POINTS = 12, 24  # without a time limit and with one
_MOST_QUICK_POINTS = 16
_MOST_QUICK_MOVES = 1000
_CLIMBING_SECONDS = 3  # for a size that only the climb can narrow, or a tenth of a long time limit


class _GrowthSearch(Narrowing):
    """The lower bound here is only what points have been seen to get."""

    def __init__(self, family: TheoremClass, known: Growth, points: Points, runner: Runner) -> None:
        super().__init__(family, runner)
        assert known.upper
        self.size, self._start = known.points, points
        self.labelings = ProvenBounds[Point, int](0, known.upper)
        if known.witness:
            self.labelings.at_least(known.lower, points)
        if not family.has_formula:  # a checkpoint holds no members
            runner.state.track(ProvenBounds(0, 0), self.labelings)
        runner.reporter.watch(self.labelings)
        begun = Question.of(runner.state.frontier)
        self._abstract = begun.labelings - 1 if begun and begun.size == self.size else 0
        """The most labelings that a type is known to have, with or without coordinates."""

    def is_open(self) -> bool:
        return self.labelings.open

    def question(self) -> Question | None:
        best = max(self.labelings.lower, self._abstract)
        return Question(self.size, best + 1) if best < self.labelings.upper else None

    def strategy(self, grid: Grid, rng: Random) -> Strategy:
        try:
            best: tuple[int, Points] = 0, []
            for tried in anneal(grid, self.size, {len(self._start): self._start}, rng):
                best = tried if tried[0] > best[0] else best
                if best[0] > self.labelings.lower and grid.can_afford_a_proof:
                    (score, points), best = best, (0, [])
                    yield {"labelings": grid.proven(points, score), "witness": points}
                else:
                    yield None
        except OutOfReach as why:
            self.reason = f"the labelings of {self.size} points could not be counted, since {why}"

    def learn(self, finding: Finding) -> None:
        self.labelings.at_least(finding["labelings"], finding["witness"])

    def found(self, question: Question, labelings: int, best: tuple[int, Points] | None) -> None:
        self._abstract = max(self._abstract, labelings)
        if best:
            self.labelings.at_least(*best)

    def refuted(self, question: Question) -> None:
        self.labelings.at_most(question.labelings - 1)

    def run_quickly(self) -> None:
        """Does a fixed amount of work, so that the answer is the same on any machine."""
        native = self.native
        assert native
        if native.is_exact and self.family.counter:
            moves = min(native.quick_counts(self.size), _MOST_QUICK_MOVES)
            self.on_a_grid(partial(self._climb_briefly, moves))
        while native.is_quick(self.size) and (question := self.question()) and not self.reason:
            self.search(question)

    def _climb_briefly(self, moves: int, grid: Grid) -> None:
        for finding in filter(None, islice(self.strategy(grid, Random(self.runner.seed)), moves)):
            self.learn(finding)
            if not self.is_open():
                return

    def simplify(self, grid: Grid) -> None:
        labelings = self.labelings
        if labelings.witness and labelings.witness != self._start:
            with suppress(OutOfReach):
                *_, points = simplest(grid, labelings.witness, labelings.lower)
                labelings.replace_witness(points or ())


def measure_each(
    family: TheoremClass,
    find_dimension: Callable[[Runner], Dimension],
    sizes: list[int],
    runner: Runner,
) -> Iterator[Growth]:
    """Yields the growth function at sizes that rise. Given time, the dimension comes first."""
    settings, theorems = runner.settings, family.known
    if family.has_formula and settings.method != "theorem":
        yield from _of_formula(family, find_dimension, sizes, runner)
        return
    if settings.searches_points and not settings.is_spread:
        # The rest of the time is for the sizes that can be searched, and for the bounds themselves.
        search = runner.next_part(share=0.3 if sizes[0] <= MOST_SEARCHED_POINTS else 0.9)
        theorems = family.after_search(partial(find_dimension, search))
        runner.is_interrupted |= search.reporter.stopped == "interrupted"
    facts = GrowthFacts(family, theorems, uses_records=settings.method != "scratch")
    native = NativeClass.of(family) if settings.method != "theorem" else None
    is_long = settings.searches_points or (settings.is_spread and native is not None)
    smaller = range(facts.largest_size + 1, sizes[-1]) if sizes[0] <= _MOST_QUICK_POINTS else ()
    quick = [size for size in smaller if size not in sizes and native and native.is_quick(size)]
    for size in sorted({*quick[-1:], *sizes}):  # a smaller size's value also bounds the larger ones
        left = sum(size <= one <= MOST_CLIMBED_POINTS for one in sizes)
        # No row of a table may take all the time that the later ones need.
        part = runner.next_part(0.5 if is_long else 1) if size != sizes[-1] else runner
        if is_long and left and size in sizes:
            patience = settings.time_limit / 10 if settings.has_time_limit else 0
            seconds = min(part.seconds_left / left, max(_CLIMBING_SECONDS, patience))
            row = _narrowed(family, facts, size, part, seconds, sizes == [size])
        elif native and size <= _MOST_QUICK_POINTS:
            row = _narrowed(family, facts, size, part, None, sizes == [size])
        else:
            row = _known(family, facts, size, part)
        runner.is_interrupted |= row.stopped == "interrupted"
        if size in sizes:
            yield row


def _of_formula(
    family: TheoremClass,
    find_dimension: Callable[[Runner], Dimension],
    sizes: list[int],
    runner: Runner,
) -> Iterator[Growth]:
    """Climbs at each small size. A larger one gets the labelings of the largest that is climbed."""
    assert isinstance(family, FormulaClass)
    facts, has_time = GrowthFacts(family, family.known, False), runner.settings.has_time_limit
    longest = {min(size, _MOST_FORMULA_POINTS[has_time]) for size in sizes}
    climbed = sorted({*longest, min(sizes[-1], _MOST_FORMULA_POINTS[False])} - {0})
    evidence: dict[tuple[Any, ...] | None, Evidence] = {}
    if not all(_known(family, facts, size, runner).exact for size in climbed):
        dimension = find_dimension(runner.next_part(0.3))
        runner.is_interrupted |= dimension.stopped == "interrupted"
        witness, members = dimension.witness or (), dimension.members or {}
        for size in {min(size, len(witness)) for size in sizes} - {0}:
            facts.add(size, 1 << size, None, map(point_of, witness[:size]))
            evidence[witness[:size]] = {"members": {x[:size]: one for x, one in members.items()}}
    for size in sorted({*sizes, *climbed}):
        left = sum(size <= one for one in climbed)
        part = runner.next_part(0.8 / left) if left else runner.next_part()
        row = _known(family, facts, size, part)
        if size in climbed and not row.exact and not row.stopped:
            search = _GrowthSearch(family, row, facts.best_points(size), part)
            with part.stoppable():
                search.climb_briefly(BRIEF_WORK / (1 + len(climbed)))
                if has_time and size in longest:
                    search.run(inf)
            found = search.labelings
            if found.lower > row.lower:
                facts.add(size, found.lower, None, found.witness)
                row = facts.growth(size)
                evidence[row.witness] = family.evidence_for(row.witness, found.lower)
            runner.is_interrupted |= part.reporter.stopped == "interrupted"
        if size in sizes:
            ending = part.reporter.ending(not row.exact)
            ending["reason"] = "; ".join(filter(None, [row.reason, ending["reason"]])) or None
            proof = evidence.get(row.witness, Evidence())
            yield replace(row, method="search" if proof else row.method, evidence=proof, **ending)


def _known(family: TheoremClass, facts: GrowthFacts, size: int, runner: Runner) -> Growth:
    with runner.stoppable():
        return facts.growth(size)
    ending = runner.reporter.ending()
    return Growth(points=size, lower=1, upper=None, method="theorem", **family.report(), **ending)


def _narrowed(
    family: TheoremClass,
    facts: GrowthFacts,
    size: int,
    runner: Runner,
    seconds: float | None,
    is_shown: bool,
) -> Growth:
    """Searches one size: quickly, or else with so many `seconds` for the climb alone.

    A witness that `is_shown` is also made small and well spread.
    """
    known = _known(family, facts, size, runner)
    is_settled = known.exact and (known.witness or seconds is not None)
    if is_settled or not known.upper or not size or not family.features:
        return known
    search = _GrowthSearch(family, known, facts.best_points(size), runner)
    with runner.stoppable():
        if search.native and not runner.settings.is_spread and size <= _MOST_QUICK_POINTS:
            search.run_quickly()
        if seconds is not None:
            search.run(seconds)
        if is_shown:
            search.on_a_grid(search.simplify)
    found = search.labelings
    facts.add(size, found.lower, found.upper if found.upper < known.upper else None, found.witness)
    result = facts.growth(size)
    if known.exact:
        return replace(result, stopped=runner.reporter.stopped or result.stopped)
    ending = runner.reporter.ending(not result.exact)
    if not result.exact:
        reasons = [*filter(None, [ending["reason"], search.reason])]
        if seconds is None and not reasons:
            reasons = [f"{result.reason}; a search with {option('time_limit')} may narrow it"]
        ending["reason"] = "; ".join(reasons) or "no points were found for the best order type"
    refutation = search.refutation(Question(size, (result.upper or 0) + 1))
    return replace(result, method="search", refutation=refutation, **ending)
