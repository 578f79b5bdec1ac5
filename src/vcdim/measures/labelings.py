"""The labelings of given points: how many, one that is missing, and all that occur."""

from dataclasses import replace
from typing import Any

from vcdim.core.bits import as_signs
from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import MOST_STEPS, Budget
from vcdim.families.base import CountsLabelings
from vcdim.families.sample import Sample, as_labeling
from vcdim.measures.members import Realizer
from vcdim.results.count import Count
from vcdim.search.runner import Runner

MOST_LISTED = 10**6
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
    """Answers for one labeling first, and then counts."""
    realizer = Realizer(counter, sample, labeling)
    with runner.stoppable():
        realizer.run(Budget.unless(runner.settings.has_time_limit))
    result = measure(counter, sample, runner.next_part(), missing, listed, options)
    return replace(result, **realizer.found)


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
            every = counter.labelings(sample.points, Budget(_MOST_STEPS_TO_LIST))
            labelings = tuple(sorted(as_signs(one, result.points) for one in every))
    if listed and labelings is None:
        notes.append("the labelings are not listed, since not all were found")
    return replace(
        result,
        missing=result.missing or found,
        labelings=labelings,
        notes=(*result.notes, *notes),
        stopped=result.stopped or (runner.reporter.stopped if notes else None),
    )
