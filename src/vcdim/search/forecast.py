"""How far a running search has come. The sampler loads late, as most searches end before it."""

import time

from vcdim.lazy import lazy_imports
from vcdim.search.frontier import Frontier, Report, Traversal
from vcdim.search.runner import Runner

with lazy_imports():
    from random import Random

    from vcdim.search.estimate import sample

_FIRST_FORECAST_SECONDS = 3.0
_FORECAST_POPULATION = 12
_FORECAST_SHARE = 0.02  # of the time, once the first forecast is paid for


class Forecast:
    """Keeps the share done and the time left of a running search on its progress line."""

    def __init__(self, runner: Runner, frontier: Frontier) -> None:
        self._runner = runner
        self._frontier = frontier
        self._started = time.monotonic()
        self._due = self._started + _FIRST_FORECAST_SECONDS
        self._work_before = self._work = sum(done.work for done in frontier.done)
        self._total: float | None = None

    def advance(self, report: Report) -> None:
        self._work += report.work

    def refresh(self, traversal: Traversal) -> None:
        if not self._runner.reporter.shows_progress:
            return
        if (now := time.monotonic()) >= self._due and (pending := self._frontier.pending):
            rng = Random(self._work)
            left = sample(self._runner, traversal, pending, _FORECAST_POPULATION, rng).work
            # Later samples have less of the tree to guess at, so they count for more.
            total = self._work + left
            self._total = total if self._total is None else (self._total + total) / 2
            cost = time.monotonic() - now
            self._due = now + max(_FIRST_FORECAST_SECONDS, cost / _FORECAST_SHARE)
        if self._total and self._work > self._work_before:
            total = max(self._total, self._work / 0.95)  # the search has outrun the sample
            pace = (now - self._started) / (self._work - self._work_before)
            self._runner.reporter.forecast = self._work / total, (total - self._work) * pace

    def close(self) -> None:
        self._runner.reporter.forecast = None
