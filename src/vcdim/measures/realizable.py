"""A lower bound on the VC dimension of a class that a user's test describes."""

from collections.abc import Iterator
from math import inf
from random import Random

import numpy as np

from vcdim.core.bits import as_signs
from vcdim.core.errors import InputError, option
from vcdim.core.proven import ProvenBounds
from vcdim.core.stopping import Budget
from vcdim.families.base import HypothesisClass, TestsLabels
from vcdim.families.theorem import MOST_SEARCHED_POINTS
from vcdim.measures.point_search.strategies import Points, PointSearchState, climb
from vcdim.results.capacity import Dimension
from vcdim.search.runner import Runner

_SETS_OF_A_SIZE = 300  # without a time limit
_TESTS_PAST_A_WITNESS = 2**15  # without one too, so that a large witness is confirmed quickly


class _SamplerSpace:
    """A `Space` whose points all come from the sampler, since no others are known to be valid."""

    def __init__(self, tester: TestsLabels, runner: Runner) -> None:
        self._tester, self._rng = tester, np.random.default_rng(runner.seed)
        self._budget = Budget(inf)

    def count(self, points: Points) -> int:
        are_distinct = len(set(points)) == len(points)
        return len(self._tester.labelings(points, self._budget)) if are_distinct else 0

    def structured(self, size: int, witnesses: dict[int, Points]) -> Iterator[Points]:
        """Draws a few whole sets, since a sampler may place its points well together."""
        return (self.drawn(size) for _ in range(5))

    def proven(self, points: Points, count: int) -> int:
        return count

    def loosened(self, points: Points) -> Points:
        return points

    def drawn(self, size: int) -> Points:
        return self._tester.drawn(self._rng, size)

    def moved(self, points: Points) -> Points:
        at = int(self._rng.integers(len(points)))
        return [*points[:at], self.drawn(len(points))[at], *points[at + 1 :]]

    def simpler(self, points: Points) -> Iterator[Points]:
        return iter(())


def _shattered(tester: TestsLabels, witness: object) -> Points:
    """Reads the points that a user proposes, and refuses them unless the test shatters them."""
    points, budget = tester.read_points(witness).points, Budget(inf)
    if len(points) > MOST_SEARCHED_POINTS:
        raise InputError(
            f"the witness has {len(points):,} points; the limit is {MOST_SEARCHED_POINTS}"
        )
    if len(set(points)) < len(points):
        raise InputError("the witness repeats a point")
    for labeling in range(1 << len(points)):
        if not tester.accepts(points, labeling, budget):
            labels = as_signs(labeling, len(points))
            raise InputError(f"the witness is not shattered: the test says no to {labels}")
    return points


def measure(
    family: HypothesisClass, tester: TestsLabels, runner: Runner, witness: object = None
) -> Dimension:
    settings, state = runner.settings, PointSearchState(MOST_SEARCHED_POINTS)
    settings.refuse_long_search(family.name)
    settings.refuse_proof(family.name)
    runner.reporter.watch(shown := ProvenBounds(0, MOST_SEARCHED_POINTS))
    reason, tried = f"a search goes up to {MOST_SEARCHED_POINTS} points", 0
    most_sets = _SETS_OF_A_SIZE
    with runner.stoppable():
        if witness is not None:
            state.offer(_shattered(tester, witness))
            shown.at_least(state.lower)
            most_sets = max(1, min(most_sets, _TESTS_PAST_A_WITNESS >> state.lower + 1))
        try:
            for finding in climb(_SamplerSpace(tester, runner), state, Random(runner.seed)):
                runner.check()
                tried = 0 if finding else tried + 1
                state.offer(finding["witness"] if finding else [])
                shown.at_least(state.lower)
                if tried >= most_sets and not settings.has_time_limit:
                    reason = (
                        f"none of {tried} sets of {state.lower + 1} was shattered; "
                        f"with {option('time_limit')} more are tried"
                    )
                    break
        except InputError as error:
            if not state.witness:
                raise
            reason = str(error)
    ending = runner.reporter.ending()
    ending["reason"] = (
        "this rests on the test, which can give no upper bound; "
        f"{ending['reason'] if ending['stopped'] else reason}"
    )
    return Dimension(
        lower=state.lower,
        upper=None,
        witness=tuple(state.witness),
        evidence={"coordinates": list(state.witness)},
        method="search",
        **family.report(),
        **ending,
    )
