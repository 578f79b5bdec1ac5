"""Runs search trees unit by unit. Threads, checkpoints and clusters all go through `walk`."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import closing
from functools import partial

from vcdim.lazy import lazy_imports
from vcdim.search.forecast import Forecast
from vcdim.search.frontier import Frontier, Report, Traversal, Unit, run_unit
from vcdim.search.runner import Runner
from vcdim.search.searcher import Searcher

with lazy_imports():
    from vcdim.search.estimate import estimate_or_finish


def walk(
    runner: Runner, frontier: Frontier, traversal: Callable[[], Traversal], local: bool = False
) -> Generator[Report, None, None]:
    """Runs the frontier's pending units, and yields each report that found something.

    A unit is booked only after its finding has been taken, so a stop cannot lose one. The
    generator ends only when every unit is accounted for. Closing it early stops the workers.
    """
    waiting = deque(frontier.pending)
    running: dict[Future[Report], Unit] = {}
    forecast = Forecast(runner, frontier)
    with runner.workers(local) as workers, closing(forecast):
        while waiting or running:
            # Twice the slots, so that no worker waits for this loop.
            while waiting and len(running) < 2 * workers.slots:
                unit = waiting.popleft()
                running[workers.submit(partial(run_unit, traversal(), unit))] = unit
            for future in runner.finished(running, workers):
                report = future.result()
                runner.state.nodes += report.nodes
                if report.found:
                    yield report
                waiting.extend(frontier.enter(running.pop(future), report))
                forecast.advance(report)
            forecast.refresh(traversal())
    if frontier.pending or not frontier.is_whole():
        raise AssertionError(f"units of '{frontier.question}' are unaccounted for")


def _first_found(reports: Generator[Report, None, None]) -> list[int] | None:
    with closing(reports):
        return next((report.points for report in reports), None)


def find(runner: Runner, traversal: Traversal) -> list[int] | None:
    """Points that a short search finds, on this machine and without a checkpoint, or None."""
    return _first_found(walk(runner, Frontier("a side search"), lambda: traversal, local=True))


def decide(runner: Runner, searcher: Searcher, size: int) -> list[int] | None:
    """A shattered set of this size, or None once that is refuted."""
    question, begun = f"a shattered set of {size}", runner.state.frontier
    is_begun = begun is not None and begun.question == question  # then it keeps its order
    from_quads = None if is_begun else searcher.shattering_from_quads(runner, size)
    traversal = from_quads or searcher.shattering(runner, size)
    frontier = runner.frontier_for(
        f"{question}, from its tightest quad" if from_quads else question
    )
    found = None
    if runner.settings.estimating:
        found = estimate_or_finish(runner, frontier, traversal, size)
    if found is None:
        found = _first_found(walk(runner, frontier, lambda: traversal))
    if found is None:
        runner.state.refutation = size, sorted(frontier.done)
        runner.state.refuted_from_quads = from_quads is not None
    return found
