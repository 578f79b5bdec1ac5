"""The empirical Rademacher complexity, from the distance between signs and the nearest labeling."""

from array import array
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from fractions import Fraction
from functools import partial
from math import ceil, inf, log, nextafter, sqrt
from typing import Any, NamedTuple

from vcdim import _core
from vcdim.core.errors import InputError, OutOfReach, option
from vcdim.core.stopping import MOST_STEPS, Budget
from vcdim.families.base import HypothesisClass
from vcdim.families.sample import Sample
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures.nearest_member import without_list
from vcdim.results.evidence import (
    Evidence,
)
from vcdim.results.rademacher import Rademacher
from vcdim.search.runner import Runner

MOST_EXACT = 34  # points
FAILURE = 1e-6
_BLOCK = 17  # a block of 2^17 sign vectors fits the first cache twice
_BLOCKS_TO_A_TASK = 64
_SPREAD = 2 * log(2 / FAILURE)  # the squared radius of the interval, times the signs drawn

# Sampling ends at a radius, or after so many steps, whichever pair lets it go furthest.
_AIMS = (0.0004, 2**28), (0.0049, 2**33), (0.03, 2**35)
_STEPS_TO_A_TASK, _MOST_STEPS_OF_A_DRAW, _ENDLESS = 2**24, 2**32, 2**64 - 1


class _Found(NamedTuple):
    """What is known of the complexity so far, as the fields of the result that hold it."""

    lower: float
    upper: float
    fraction: str | None = None
    estimate: float | None = None
    samples: int | None = None


def measure(family: HypothesisClass, sample: Sample | None, runner: Runner) -> Rademacher:
    """Measures the complexity on a sample, or without one on all the points of a finite class."""
    finite, points = family if isinstance(family, TabulatedClass) else None, _points(family, sample)
    if not len(points) or (finite and not finite.has_members):
        raise InputError(f"the Rademacher complexity needs a point, and a member of {family.name}")
    found = _Found(0.0, 1.0)

    def keep(better: _Found) -> None:
        nonlocal found
        found = better

    with runner.stoppable():
        _find(family, points, runner, keep, is_whole_table=sample is None)
    report = sample.added_to(family.report()) if sample else family.report()
    evidence: Evidence = sample.evidence if sample else {}
    ending = runner.reporter.ending(is_open=found.fraction is None)
    if found.samples:
        why = f"past {MOST_EXACT} points" if len(points) > MOST_EXACT else "for so many labelings"
        ending["reason"] = f"{why}, the sign vectors are sampled"
    return Rademacher(
        points=len(points),
        lower=found.lower,
        upper=found.upper,
        fraction=found.fraction,
        estimate=found.estimate,
        samples=found.samples,
        confidence=1 - FAILURE if found.samples else None,
        method="sampling" if found.samples else "enumeration",
        evidence=evidence | finite.whole() if finite else evidence,
        **report,
        **ending,
    )


def _find(
    family: HypothesisClass,
    points: Sequence[Any],
    runner: Runner,
    keep: Callable[[_Found], None],
    is_whole_table: bool,
) -> None:
    size, nearest = len(points), without_list(family, points, runner)
    if nearest and size > MOST_EXACT and not _has_one_labeling(family, points):
        return _sample(nearest, size, runner, keep)
    try:
        labelings = _listed(family, points, runner, is_whole_table)
    except OutOfReach:
        if not nearest:
            raise
        return _sample(nearest, size, runner, keep)
    if len(labelings) == 1:
        return keep(_between(Fraction(0), Fraction(0)))
    if size <= MOST_EXACT:
        return _enumerate(labelings, size, runner, keep)
    return _sample(_scanning(labelings, size), size, runner, keep)


def _has_one_labeling(family: HypothesisClass, points: Sequence[Any]) -> bool:
    """Whether the value is exactly 0. Only a table can be so, of the classes that need no list."""
    if not isinstance(family, TabulatedClass) or not family.table_searcher.is_loaded:
        return False
    return family.tabulated().native.count_labelings(points) == 1


def _points(family: HypothesisClass, sample: Sample | None) -> Sequence[Any]:
    if sample is not None:
        return sample.points
    if not isinstance(family, TabulatedClass):
        raise InputError(f"{family.name} has no points of its own; give a file of them")
    family.require_table()
    return range(family.point_count)


def _listed(
    family: HypothesisClass, points: Sequence[Any], runner: Runner, is_whole_table: bool
) -> Collection[int]:
    runner.reporter.doing = "listing the labelings"
    budget = Budget.unless(is_whole_table or runner.settings.has_time_limit, 10 * MOST_STEPS)
    counter = family.counter
    assert counter
    try:
        counter.require_listable(points, runner)
        return counter.labelings(points, budget)
    except OutOfReach as why:
        raise OutOfReach(
            f"the Rademacher complexity needs every labeling of these {len(points):,} points by "
            f"{family.name}, and {why}"
        ) from None


def _enumerate(
    labelings: Collection[int], points: int, runner: Runner, keep: Callable[[_Found], None]
) -> None:
    """Tries every vector of signs. The bounds so far let those left lie at any distance."""
    words, low = array("Q", labelings), min(points, _BLOCK)
    blocks, step = 1 << points - low, min(_BLOCKS_TO_A_TASK, 1 << points - low)
    tasks = (
        partial(_core.sum_of_distances, words, low, at, at + step) for at in range(0, blocks, step)
    )
    total, left = 0, 1 << points
    with closing(runner.results(tasks)) as sums:
        for distances in sums:
            total, left = total + distances, left - (step << low)
            upper = 1 - Fraction(2 * total, points << points)
            keep(_between(max(Fraction(0), upper - Fraction(2 * left, 1 << points)), upper))


def _scanning(labelings: Collection[int], points: int) -> _core.NearestMember:
    width, words = -(-points // 64), array("Q")
    for labeling in labelings:
        words.frombytes(labeling.to_bytes(8 * width, "little"))
    (nearest := _core.NearestMember(points)).add_labelings(words)
    return nearest


def _sample(
    nearest: _core.NearestMember, points: int, runner: Runner, keep: Callable[[_Found], None]
) -> None:
    """Estimates the complexity from vectors of signs that are drawn at random.

    One sign moves the mean of n samples by at most 2/(n·points), so McDiarmid's bound holds.
    """
    runner.reporter.doing = "drawing signs"
    cost = _steps_of_a_draw(nearest, points, runner)
    wanted = max(
        min(ceil(_SPREAD / (radius**2 * points)), steps // cost) for radius, steps in _AIMS
    )
    tasks = ceil(max(wanted, 1) / max(1, _STEPS_TO_A_TASK // cost))
    step = ceil(max(wanted, 1) / tasks)
    draw = partial(nearest.sum_of_draws, step, _ENDLESS, runner.seed)
    total = samples = 0
    with closing(runner.results(partial(draw, 1 + at) for at in range(tasks))) as sums:
        for distances, _ in sums:
            total, samples = total + distances, samples + step
            mean = 1 - 2 * total / (samples * points)
            radius = sqrt(_SPREAD / (samples * points)) + 1e-12
            lower, upper = max(0.0, mean - radius), min(1.0, max(0.0, mean + radius))
            keep(_Found(lower, upper, estimate=max(0.0, mean), samples=samples))


def _steps_of_a_draw(nearest: _core.NearestMember, points: int, runner: Runner) -> int:
    """Makes a trial draw. It is left out of the estimate, since it decides the number of others."""
    most = _ENDLESS if runner.settings.has_time_limit else _MOST_STEPS_OF_A_DRAW
    try:
        return runner.call(partial(nearest.sum_of_draws, 1, most, runner.seed, 0))[1]
    except MemoryError:  # as native code says that the steps ran out
        raise OutOfReach(
            f"the best member for one vector of {points:,} signs takes more than {most:,} steps, "
            f"the limit without {option('time_limit')}"
        ) from None


def _between(lower: Fraction, upper: Fraction) -> _Found:
    """Rounds two proven bounds outward."""
    below, above = float(lower), float(upper)
    return _Found(
        below if below <= lower else nextafter(below, -inf),
        above if above >= upper else nextafter(above, inf),
        f"{lower.numerator}/{lower.denominator}" if lower == upper else None,
    )
