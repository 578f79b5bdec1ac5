"""Counts the labelings of given patterns. A labeling has bit p set if pattern p is labelled +."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from vcdim import _core
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.core.stopping import Budget
from vcdim.ising import sweep as sweeps
from vcdim.ising.staircase import places_in_staircase, staircase_weights
from vcdim.ising.sweep import Sweep, blocks_of_labelings
from vcdim.search import machine
from vcdim.search.runner import Runner

with lazy_imports():
    from vcdim.ising.block_weights import as_block_sum

if TYPE_CHECKING:
    from vcdim.ising.block_weights import BlockSum

T = TypeVar("T")

MOST_DIFFERENT_INPUTS = 41
MOST_LISTED_INPUTS, MOST_LISTED_PATTERNS = 21, 1024
_WEIGHTS_IN_A_STEP = 200


class Enumeration:
    """A pass over the weight vectors. If it is stopped, each field is still true, or None."""

    def __init__(
        self, runner: Runner, patterns: list[int], inputs: int, wants_missing: bool = False
    ) -> None:
        self.runner, self.patterns, self.inputs = runner, patterns, inputs
        self.wants_missing = wants_missing
        # Any weights and their negatives give two labelings.
        self.labelings = ProvenBounds(2, 1 << min(len(patterns), inputs))
        self.method = "enumeration"
        self.least_frequency: int | None = None
        self.missing: int | None = None

    def run(self) -> None:
        """Counts in the way that suits the sizes, or refuses at once if none does."""
        patterns, inputs, size = self.patterns, self.inputs, len(self.patterns)
        self.runner.reporter.watch(self.labelings)
        if self._formula():
            self.method = "explicit weights"
            self.labelings.at_least(self.labelings.upper)
        elif size > sweeps.MOST_PATTERNS:
            if inputs > MOST_LISTED_INPUTS or size > MOST_LISTED_PATTERNS:
                raise OutOfReach(
                    f"{size:,} patterns are past the limit: count takes {sweeps.MOST_PATTERNS}, or "
                    f"{MOST_LISTED_PATTERNS:,} for N up to {MOST_LISTED_INPUTS}"
                )
            self._by_listing()
        elif not self._can_sweep():
            raise OutOfReach(
                f"2^{inputs} weight vectors are past the limit: count takes N up to "
                f"{MOST_DIFFERENT_INPUTS}, or up to {sweeps.MOST_INPUTS} if enough columns repeat"
            )
        else:
            self._by_sweep(Sweep(patterns, inputs))

    def _formula(self) -> Callable[[int], int] | None:
        """The weights for each labeling, if the patterns are a construction too large to count."""
        patterns, inputs = self.patterns, self.inputs
        if inputs > MOST_DIFFERENT_INPUTS and (places := places_in_staircase(patterns, inputs)):
            return partial(_staircase_weights, places, inputs)
        blocks = _as_large_block_sum(patterns, inputs)
        return blocks.weights if blocks else None

    def _can_sweep(self) -> bool:
        return (
            len(self.patterns) <= sweeps.MOST_PATTERNS
            and self.inputs <= sweeps.MOST_INPUTS
            and sweeps.weight_classes(self.patterns, self.inputs) <= 2**MOST_DIFFERENT_INPUTS
        )

    def can_find(self) -> bool:
        return self._can_sweep() or self._formula() is not None

    def find(self, wanted: int, budget: Budget) -> int | None:
        """Finds weights for one labeling. A pass that has begun is ended, whatever its steps."""
        if formula := self._formula():
            return formula(wanted)
        budget.expect(1)
        sweep, weights, work = Sweep(self.patterns, self.inputs), None, 0
        share = sweep.work // len(list(sweep.stretches()))
        for weights in self._stretches(sweep, "looking for weights", partial(sweep.find, wanted)):
            work += share
            if weights is not None:
                break
        with suppress(OutOfReach):
            budget.spend(work // _WEIGHTS_IN_A_STEP)
        return weights

    def _by_listing(self) -> None:
        self.runner.reporter.doing = "listing labelings"
        self.least_frequency = 0  # there are more labelings than weight vectors
        everything, seen = (1 << len(self.patterns)) - 1, set[int]()
        for _, labelings in blocks_of_labelings(self.patterns, self.inputs):
            self.runner.check()
            seen.update(one ^ everything if one & 1 else one for one in labelings)
            self.labelings.at_least(2 * len(seen))
        self.labelings.close()
        if self.wants_missing:
            self.missing = next(at for at in range(0, everything, 2) if at not in seen)

    def _by_sweep(self, sweep: Sweep) -> None:
        self._count(sweep)
        if self.least_frequency is None:
            self._tally(sweep)

    def _stretches(
        self, sweep: Sweep, doing: str, task: Callable[[int, int, _core.Job], T]
    ) -> Iterator[T]:
        """Runs a task on every stretch of weights, on all threads."""
        stretches = list(sweep.stretches())
        self.runner.reporter.doing = doing
        tasks = (partial(task, *stretch) for stretch in stretches)
        with closing(self.runner.results(tasks)) as results:
            for done, result in enumerate(results, 1):
                yield result
                self.runner.reporter.doing = f"{doing}, {done / len(stretches):.0%} done"

    def _count(self, sweep: Sweep) -> None:
        table, marked = sweep.new_table(), 0
        for fresh in self._stretches(
            sweep, "counting", lambda first, end, job: sweep.native.mark(first, end, table, job)
        ):
            marked += fresh
            self.labelings.at_least(2 * marked)
            if marked == sweep.half:
                return
        self.labelings.close()
        self.least_frequency = 0
        if self.wants_missing and (gap := re.search(rb"[^\xff]", table.cast("B"))):
            lowest_clear_bit = (gap[0][0] ^ gap[0][0] + 1).bit_length() - 1
            self.missing = sweep.labeling_at(8 * gap.start() + lowest_clear_bit)

    def _tally(self, sweep: Sweep) -> None:
        """Finds the least frequency, in a second pass that only shattered patterns need."""
        import numpy as np

        half = sweep.half
        # The least frequency is at most the mean, so a counter may stop anywhere above that.
        mean = (1 << self.inputs) // (2 * half)
        counter = np.dtype(np.uint16 if mean < 2**16 else np.uint64)
        affordable = machine.memory_allowance() // (half * counter.itemsize)
        if not affordable:
            raise MemoryError
        tables = [
            np.zeros(half, counter) for _ in range(min(self.runner.settings.threads, affordable))
        ]
        free: SimpleQueue[Any] = SimpleQueue()
        for table in tables:
            free.put(table)

        def tally(first: int, end: int, job: _core.Job) -> None:
            table = free.get()
            try:
                sweep.native.tally(first, end, table, job)
            finally:
                free.put(table)

        for _ in self._stretches(sweep, "counting frequencies", tally):
            pass
        self.least_frequency = min(
            int(np.sum([table[at : at + 2**16] for table in tables], 0, np.uint64).min())
            for at in range(0, half, 2**16)
        )


def _staircase_weights(places: list[tuple[int, int]], inputs: int, wanted: int) -> int:
    labels = ((wanted >> bit & 1 ^ negated) << place for bit, (place, negated) in enumerate(places))
    return staircase_weights(inputs, sum(labels))


def _as_large_block_sum(patterns: list[int], inputs: int) -> "BlockSum | None":
    """The patterns as a sum of blocks, if they are one and are too large to count.

    A small sum is counted like any set, which gives its minimum frequency too.
    """
    if inputs <= MOST_DIFFERENT_INPUTS and sweeps.weight_classes(patterns, inputs) <= 2**31:
        return None
    found = as_block_sum(patterns, inputs)
    return found if found and found.pieces else None
