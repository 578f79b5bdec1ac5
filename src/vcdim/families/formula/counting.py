"""Counts a formula's labelings of given points: by its cells, and from below by a search."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from math import inf
from typing import Protocol

from vcdim.core.bits import from_signs
from vcdim.core.combinatorics import cover_count
from vcdim.core.errors import OutOfReach, option
from vcdim.core.proven import ProvenBounds
from vcdim.core.stopping import Budget, most_held
from vcdim.families.formula.arrangement import Chambers, Points
from vcdim.families.formula.single import MOST_MEMBERS, PATIENCE, STEPS_TO_RULE_OUT
from vcdim.families.sample import counts_of_prefixes, prefix_sizes
from vcdim.families.theorem import BEYOND
from vcdim.search.chambers.by_class import through_origin
from vcdim.search.chambers.listing import chamber_signs
from vcdim.search.runner import Runner
from vcdim.shapes import Point
from vcdim.shapes.halfspaces import sign_patterns

_MOST_SEARCHED_ROWS = 32  # or twice as many with a time limit
_MOST_ROUNDS = 5  # of a search with a time limit, each four times as patient as the last
_MOST_CHAMBERS_TO_RULE_OUT = 10**8
_MOST_LISTED_PLAINLY = 2000  # chambers


class TwoSided(Protocol):
    """What a count needs of a `FormulaClass`."""

    @property
    def is_linear(self) -> bool: ...

    def hyperplanes(self, points: Points, budget: Budget) -> tuple[list[Point], int] | None: ...

    def possible(self, points: Points, budget: Budget, chambers: Chambers) -> Collection[int]: ...

    def found(
        self, points: Points, budget: Budget, most: int, patience: int
    ) -> Collection[int]: ...

    def found_with_cells(
        self, points: Points, budget: Budget, most: int, patience: int
    ) -> Collection[int]: ...


def searched_rows(points: list[Point], runner: Runner) -> list[Point]:
    """The first points, whose labelings the search counts. Further ones would lose none."""
    return points[: _MOST_SEARCHED_ROWS << runner.settings.has_time_limit]


def count_labelings(
    family: TwoSided, points: list[Point], most: int, runner: Runner
) -> ProvenBounds:
    distinct, reporter = list(dict.fromkeys(points)), runner.reporter
    labelings = (
        _cells(family, distinct, most, runner) if family.is_linear else ProvenBounds(1, most)
    )
    if not labelings.open or labelings.lower >= MOST_MEMBERS or reporter.stopped:
        return labelings
    reporter.watch(labelings)
    reporter.doing, has_time = "looking for members", runner.settings.has_time_limit
    rows = searched_rows(points, runner)
    with runner.stoppable(), suppress(OutOfReach):
        for turn in range(_MOST_ROUNDS if has_time else 1):
            wanted = min(MOST_MEMBERS << turn, labelings.upper)
            found = family.found_with_cells(rows, Budget(), wanted, PATIENCE << 2 * turn)
            labelings.at_least(len(found))
            if labelings.open and not turn and not family.is_linear:
                labelings.at_most(_most_cells(family, distinct, most, runner))
            if not labelings.open:
                break
    if reporter.stopped:  # the members that were checked until then still count
        with suppress(OutOfReach):
            labelings.at_least(len(family.found(rows, Budget(), MOST_MEMBERS, patience=0)))
    elif not family.is_linear:
        reporter.reason = (
            "the formula is not linear in its parameters, so the lower bound is only what a "
            "search found" + f"; with {option('time_limit')} it tries harder" * (not has_time)
        )
    return labelings


def _cells(family: TwoSided, points: list[Point], most: int, runner: Runner) -> ProvenBounds:
    planes = None
    with runner.stoppable():
        planes = family.hyperplanes(points, Budget.unless(runner.settings.has_time_limit))
    if not planes:
        return counts_of_prefixes(partial(_listed_cells, family, runner), points, most, runner)
    chambers, each = through_origin(planes[0], runner).labelings, planes[1]
    upper = chambers.upper if chambers.upper >= BEYOND else chambers.upper // each
    return ProvenBounds(chambers.lower // each, upper)


def _listed_cells(family: TwoSided, runner: Runner, points: Points, budget: Budget) -> int:
    def chambers(forms: list[Point], budget: Budget) -> Collection[int]:
        most = cover_count(len(set(forms)), len(forms[0]) - 1)
        if not _MOST_LISTED_PLAINLY < most <= most_held(len(forms)):
            return sign_patterns(forms, budget)
        budget.spend(10 * most)
        return list(map(from_signs, chamber_signs(forms, runner)))

    return len(family.possible(points, budget, chambers))


def _most_cells(family: TwoSided, points: list[Point], most: int, runner: Runner) -> int:
    """Lowers an upper bound by the cells, where counting them is quick."""
    budget = Budget(STEPS_TO_RULE_OUT)
    if most <= _MOST_CHAMBERS_TO_RULE_OUT and family.hyperplanes(points, budget):
        part = runner.aside(0.5, inf)  # which shows no progress, since its lower bound is not ours
        most = _cells(family, points, most, part).upper
        runner.is_interrupted |= part.reporter.stopped == "interrupted"
        runner.check()
    elif len(points) <= _MOST_SEARCHED_ROWS:
        with suppress(OutOfReach):
            for size in prefix_sizes(len(points)):
                listed = _listed_cells(family, runner, points[:size], budget)
                most = min(most, listed << len(points) - size)
    return most
