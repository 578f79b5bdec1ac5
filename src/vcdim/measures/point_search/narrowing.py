"""Narrows a quantity of a continuous class from both sides, on the runner's own workers.

A climb on coordinates raises the lower bound. The search over order types lowers the upper one, and
raises the lower one too where it finds a type that points can be given. The two take turns.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from math import inf
from random import Random

from vcdim import _core
from vcdim.core.errors import OutOfReach, option
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Watcher
from vcdim.families.theorem import TheoremClass
from vcdim.measures.point_search.order_types import NativeClass, Question, why_no_types
from vcdim.measures.point_search.strategies import Finding, Grid, Points, Strategy, simplest
from vcdim.results.evidence import Refutation
from vcdim.search.frontier import Frontier, Traversal
from vcdim.search.runner import Runner
from vcdim.search.units import walk
from vcdim.search.workers import T

with lazy_imports():
    from vcdim.measures.point_search.formula_space import FormulaSpace
    from vcdim.results.estimate import rough
    from vcdim.search.estimate import estimate_or_finish, sample

REFUTATION_FORMAT = 4
BRIEF_WORK = 600_000_000  # for a formula without a time limit, in about nanoseconds
_FIRST_SECONDS = 0.1
_SECONDS_BEFORE_JUDGING = 1.5
_JUDGING_POPULATION = 8
_HORIZON = 86_400  # seconds; a longer search is run only with a checkpoint or on a cluster
_TYPES_TRIED = 32  # of those that one unit finds


class Narrowing(ABC):
    """The search for one quantity. A subclass keeps the bounds."""

    def __init__(self, family: TheoremClass, runner: Runner) -> None:
        self.family, self.runner, self.native = family, runner, NativeClass.of(family)
        self.reason: str | None = None
        """Why the types were not searched to the end, other than a stop."""
        self._hopeless_size: int | None = None
        self._judged_size: int | None = None
        self._climbers: dict[int, tuple[Grid, Strategy]] = {}
        self._can_climb = family.counter is not None

    @abstractmethod
    def is_open(self) -> bool: ...

    @abstractmethod
    def question(self) -> Question | None:
        """The weakest claim about types that could still be refuted."""

    @abstractmethod
    def strategy(self, grid: Grid, rng: Random) -> Strategy: ...

    @abstractmethod
    def learn(self, finding: Finding) -> None:
        """Takes a strategy's finding. It may be called from any thread."""

    @abstractmethod
    def found(self, question: Question, labelings: int, best: tuple[int, Points] | None) -> None:
        """Takes note of a type with so many labelings, and of any real points with enough."""

    @abstractmethod
    def refuted(self, question: Question) -> None: ...

    def run(self, climbing_seconds: float) -> None:
        """Goes on until the bounds meet, or only the climb is left and it has had its seconds."""
        seconds = _FIRST_SECONDS
        while self.is_open():
            question = self.question()
            if question and self._is_searchable(question):
                self._climb(seconds / (10 if self._judged_size == question.size else 2))
                if self.is_open() and self.question() == question:
                    self.search(question, seconds)
            elif self._can_climb and (climbing_seconds > 0 or self._is_too_small(question)):
                started = self.runner.reporter.elapsed
                self._climb(min(seconds, max(climbing_seconds, _FIRST_SECONDS)))
                climbing_seconds -= self.runner.reporter.elapsed - started
            else:
                return
            seconds = 2 * seconds if self.question() == question else _FIRST_SECONDS

    def search(self, question: Question, seconds: float = inf) -> None:
        """Searches the types for about so long, from where the last such call ended."""
        runner, native = self.runner, self.native
        assert native
        traversal, frontier = (
            native.traversal(question, _TYPES_TRIED),
            runner.frontier_for(str(question)),
        )
        runner.reporter.doing = f"searching the order types of {question.size} points"
        try:
            if runner.settings.estimating and (
                numbers := estimate_or_finish(runner, frontier, traversal, question.size)
            ):
                return self._try(question, question.labelings, numbers)
            pause_at = runner.reporter.elapsed + seconds
            with closing(walk(runner, frontier, lambda: traversal, pause_at=pause_at)) as finds:
                find = next(finds, None)
            if find:
                self._try(question, find.labelings, find.points)
            elif not frontier.pending:
                runner.state.refutation = question.size, sorted(frontier.done)
                self.refuted(question)
            elif seconds >= _SECONDS_BEFORE_JUDGING and self._judged_size != question.size:
                self._judge(question.size, frontier, traversal)
        except MemoryError:
            self._hopeless_size = question.size
            self.reason = f"the order types of {question.size} points do not fit in memory"

    def refutation(self, question: Question) -> Refutation | None:
        """The units that refuted the question, if it was the last to be refuted."""
        size, done = self.runner.state.refutation or (0, [])
        if size != question.size or Question.of(self.runner.state.frontier) != question:
            return None
        return {
            "format": REFUTATION_FORMAT,
            "size": size,
            "labelings": question.labelings,
            "units": [one.as_refuted() for one in done],
        }

    def grid(self, rng: Random) -> Grid:
        return (FormulaSpace if self.family.has_formula else Grid)(self.family, rng)

    def climb_briefly(self, work: float) -> None:
        """Climbs on a formula for a fixed amount of work, so that any machine gives one answer."""

        def climb(grid: Grid) -> None:
            assert isinstance(grid, FormulaSpace)
            for finding in self.strategy(grid, Random(self.runner.seed)):
                grid.job.check()
                if finding:
                    self.learn(finding)
                if grid.work > work or not self.is_open():
                    return

        self.runner.reporter.doing = "moving points"
        self.on_a_grid(climb)

    def on_a_grid(self, work: Callable[[Grid], T]) -> T:
        """Runs work that counts on coordinates, where the time limit and Ctrl-C can stop it."""

        def task(job: _core.Job) -> T:
            grid = self.grid(Random(self.runner.seed))
            grid.job = job
            with Watcher().calling(job.check):
                return work(grid)

        return self.runner.call(task)

    def _is_too_small(self, question: Question | None) -> bool:
        """Whether the size has a single type, which the climb is sure to find."""
        return bool(question and self.native and question.size < self.native.sizes.start)

    def _is_searchable(self, question: Question) -> bool:
        sizes = self.native.sizes if self.native else range(0)
        if not sizes:
            self.reason = f"it has no order types to search, since {why_no_types(self.family)}"
        elif question.size > sizes[-1]:
            self.reason = f"its order types are searched on up to {sizes[-1]} points"
        return question.size in sizes and question.size < (self._hopeless_size or inf)

    def _try(self, question: Question, labelings: int, numbers: list[int]) -> None:
        """A type alone proves nothing from below, so points are sought for it and counted."""
        native, best = self.native, None
        assert native

        def realized(grid: Grid) -> tuple[int, Points] | None:
            def is_wanted(points: Points) -> bool:
                return grid.count(points) >= question.labelings

            sets = native.coordinates(numbers, question.size, self.runner.seed, is_wanted)
            if not sets:
                return None
            count, points = max((grid.count(one), one) for one in sets)
            *_, simple = simplest(grid, points, count)
            return count, simple or points

        if self.family.counter:
            with suppress(OutOfReach):
                best = self.on_a_grid(realized)
        self.found(question, labelings, best)

    def _judge(self, size: int, frontier: Frontier, traversal: Traversal) -> None:
        """Gives the types up if a sample shows that they would take far longer than is allowed."""
        runner, settings = self.runner, self.runner.settings
        self._judged_size = size
        if settings.checkpoint is not None or settings.is_remote:
            return
        rng = Random(runner.seed)
        seconds = sample(runner, traversal, frontier.pending, _JUDGING_POPULATION, rng).seconds
        if seconds / settings.threads > min(2 * runner.seconds_left, _HORIZON):
            self._hopeless_size = size
            self.reason = (
                f"by one sample, the order types of {size} points would take about "
                f"{rough(seconds / 3600)} core-hours; {option('estimate', True)} tells more, and "
                f"{option('checkpoint')} searches them anyway"
            )

    def _climb(self, seconds: float) -> None:
        """Climbs on every thread, until the time is over or the question changes."""
        runner, question, places = self.runner, self.question(), count()
        ends = runner.reporter.elapsed + seconds

        def climb(job: _core.Job) -> None:
            if (place := next(places)) not in self._climbers:
                grid = self.grid(rng := Random(f"{runner.seed} {place}"))
                self._climbers[place] = grid, self.strategy(grid, rng)
            grid, strategy = self._climbers[place]
            grid.job = job
            with Watcher().calling(job.check):
                for finding in strategy:
                    job.check()
                    if finding:
                        self.learn(finding)
                    is_over = runner.reporter.elapsed > ends or self.question() != question
                    if is_over or not self.is_open():
                        return
            self._can_climb = False

        if self._can_climb and not runner.settings.estimating:
            runner.reporter.doing = "moving points"
            runner.call_together(climb)
