"""The Ising perceptron at an N too large to list a shattered set. See docs/ising-limit.md."""

from dataclasses import replace

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball, log, smaller
from vcdim.core.arguments import MOST_BITS
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import sauer_sum
from vcdim.families.theorem import TheoremClass
from vcdim.ising.patterns import odd_inputs
from vcdim.ising.results import ConstructedDimension
from vcdim.ising.unlisted import best_construction
from vcdim.ising.upper import BELOW_INPUTS, is_below_inputs
from vcdim.results.capacity import by_members
from vcdim.results.evidence import (
    BlockSum,
    CellLayout,
)


class LargeIsingPerceptron(TheoremClass):
    basis = "from the size and Sauer's lemma"

    def __init__(self, inputs: int, assumptions: tuple[str, ...]) -> None:
        self.name, self.assumptions = f"ising:{inputs}", assumptions
        self.inputs, self.weights = inputs, odd_inputs(inputs)
        self.dimension_at_most = self.weights - is_below_inputs(self.weights)

    @property
    def space(self) -> str:
        return f"{self.inputs} signs"

    def log_size(self) -> Ball:
        return self.weights * log(2)

    def known_dimension(self) -> ConstructedDimension:
        bounds = replace(super().known_dimension(), evidence={"construction": self._construction})
        return ConstructedDimension(**vars(bounds))

    @cached_property
    def _construction(self) -> BlockSum | CellLayout:
        return best_construction(self.weights)

    def _dimension_at_least(self) -> int:
        return self._construction["patterns"]

    def _dimension_at_most(self) -> int:
        return self.dimension_at_most

    def why_at_most(self, dimension: int) -> str:
        return by_members(dimension) if dimension == self.weights else BELOW_INPUTS

    def _log_growth(self, points: int) -> Ball:
        return smaller(self.log_size(), log_sauer(points, self.dimension_at_most))

    def _growth_at_most(self, points: int) -> int | None:
        bits = min(points, self.weights)
        if bits > MOST_BITS:
            return None
        return sauer_sum(points, self.dimension_at_most, cap=1 << bits)
