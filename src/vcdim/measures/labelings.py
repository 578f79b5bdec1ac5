"""The labelings of given points: how many, one that is missing, and all that occur."""

from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from vcdim.core.bits import as_signs
from vcdim.core.errors import OutOfReach, option
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import MOST_STEPS, Budget
from vcdim.families.base import CountsLabelings, FitsOnThreads, ListsNatively
from vcdim.families.sample import Sample, as_labeling
from vcdim.results.count import Count
from vcdim.search.runner import Runner

with lazy_imports():
    from vcdim.measures.members import Realizer

MOST_LISTED = 10**6
_SECONDS_TO_COUNT_ASIDE = 1
_MOST_LISTED_PLAINLY = 200  # a native call waits for a thread, which takes as long
_MOST_STEPS_TO_LIST = 10 * MOST_STEPS


def with_labels(
    counter: CountsLabelings,
    sample: Sample,
    runner: Runner,
    labeling: str,
    missing: bool,
    listed: bool,
    options: dict[str, Any],
) -> Count:
    """Answers for one labeling first. The count then gets only a moment, unless an option is about
    the count."""
    fit = partial(counter.fit_on, runner) if isinstance(counter, FitsOnThreads) else counter.fit
    realizer, runner.reporter.doing = Realizer(fit, sample, labeling), "looking for a member"
    with runner.stoppable():
        realizer.run(Budget.unless(runner.settings.has_time_limit))
    found, stopped = realizer.found, runner.reporter.stopped
    if stopped and "undecided" in found:
        found["undecided"] = runner.reporter.reason or found["undecided"]
    elif found.get("undecided", "").endswith("steps, the limit"):
        found["undecided"] += f" without {option('time_limit')}"
    if "coordinates" in sample.evidence and sample.units:
        sample = sample._replace(evidence=sample.evidence | {"units": list(map(str, sample.units))})
    is_aside = not (missing or listed or options)
    if "labels" in counter.count_options:
        options = options | {"labels": labeling}
    part = runner.next_part(most_seconds=_SECONDS_TO_COUNT_ASIDE if is_aside else inf)
    result = measure(counter, sample, part, missing, listed, options)
    if result.stopped == "time-limit" and runner.seconds_left > 0:
        reason = f"with {option('labels')}, the count gets only {_SECONDS_TO_COUNT_ASIDE} s"
        result = replace(result, stopped=None, reason=result.reason and reason)
    return replace(result, stopped=stopped or result.stopped, **found)


def measure(
    counter: CountsLabelings,
    sample: Sample,
    runner: Runner,
    missing: bool,
    listed: bool,
    options: dict[str, Any],
) -> Count:
    found, notes = None, []
    budget = Budget.unless(runner.settings.has_time_limit)
    if "missing" in counter.count_options:
        options = options | {"missing": missing}
    elif missing:  # first, since it is quick and the count may use up the time
        notes = ["the search for a missing labeling was stopped"]
        with runner.stoppable():
            try:
                obstacle = counter.obstacle(sample.points, budget)
                found, notes = as_labeling(obstacle, len(sample.points)), []
            except OutOfReach as why:
                notes = [f"no missing labeling was found, since {why}"]
    if runner.reporter.stopped:
        runner = runner.next_part()
    result = counter.count(sample, runner, **options)
    if listed and result.lower > MOST_LISTED:
        raise OutOfReach(
            f"there are {'' if result.exact else 'at least '}{result.lower:,} labelings, "
            f"and the limit of a list is {MOST_LISTED:,}"
        )
    labelings = None
    if listed and result.exact:
        with runner.stoppable():
            labelings = tuple(sorted(_as_texts(counter, sample.points, result.lower, runner)))
    if listed and labelings is None:
        notes.append("the labelings are not listed, since not all were found")
    return replace(
        result,
        missing=result.missing or found,
        labelings=labelings,
        notes=(*result.notes, *notes),
        stopped=result.stopped or (runner.reporter.stopped if notes else None),
    )


def _as_texts(counter: CountsLabelings, points: list[Any], count: int, runner: Runner) -> list[str]:
    budget = Budget(_MOST_STEPS_TO_LIST)
    if isinstance(counter, ListsNatively) and count > _MOST_LISTED_PLAINLY:
        budget.hold(count, len(points))
        return counter.listed(points, runner)
    return [as_signs(one, len(points)) for one in counter.labelings(points, budget)]
