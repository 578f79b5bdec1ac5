"""`ising:N`, the Ising perceptron."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from vcdim.core.bits import as_signs, from_signs, labeling_of
from vcdim.core.caching import cached_property
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.base import HypothesisClass
from vcdim.families.cube import CubeClass
from vcdim.families.sample import Sample
from vcdim.families.spec import Spec
from vcdim.families.structured import Construction, NumberedMember
from vcdim.families.tabulated import TabulatedClass
from vcdim.ising.patterns import (
    as_text,
    from_text,
    odd_inputs,
    signs,
    without_threshold,
)
from vcdim.shapes.examples import Conflict, Examples, Fit

with lazy_imports():
    from vcdim.families.named._large_ising import LargeIsingPerceptron
    from vcdim.families.thresholds import fit_threshold_unit, ising_construction, threshold_rows
    from vcdim.ising.counting import Enumeration
    from vcdim.ising.results import IsingCount
    from vcdim.ising.searcher import IsingSearcher
    from vcdim.shapes.branching import on_growing_subset

if TYPE_CHECKING:
    from vcdim.search.runner import Runner

MOST_LISTED_INPUTS = 10_000  # a witness has N²/2 entries
_MOST_INPUTS_FOR_MANY_PASSES = 27


def _assumptions(inputs: int) -> tuple[str, ...]:
    learned = "N is even, so a threshold of +1 or -1 is learned with the weights"
    return () if inputs % 2 else (learned,)


class IsingPerceptron(CubeClass):
    """Weights and patterns in {-1, +1}^N are bits. With even N a last weight is the threshold."""

    example = "ising:13"
    meaning = "±1 weights on ±1 patterns; even N has a learned ±1 threshold"

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> HypothesisClass:
        if (inputs := spec.size("N")) > MOST_LISTED_INPUTS:
            return LargeIsingPerceptron(inputs, _assumptions(inputs))
        return IsingClass(cls(inputs))

    def __init__(self, inputs: int) -> None:
        self.weights = odd_inputs(inputs)
        super().__init__(f"ising:{inputs}", inputs, 1 << self.weights, signed=True)
        self.assumptions, self.is_own_dual = _assumptions(inputs), inputs % 2 == 1

    def contains(self, member: int, point: int) -> bool:
        pattern = point if self.inputs % 2 else point << 1 | 1
        return 2 * (member ^ pattern).bit_count() < self.weights

    def member_name(self, member: int) -> str:
        return signs(member, self.weights)

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        columns = [*self.columns(points), (1 << len(points)) - 1][: self.weights]
        return threshold_rows(columns, len(points), (-1, 1), -1, budget)

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        is_even = self.inputs % 2 == 0
        return fit_threshold_unit(self, examples, budget, (-1, 1), -1, self.weights, is_even)

    def symmetries(self) -> Iterator[list[int]]:
        return self.cube_symmetries()

    @cached_property
    def construction(self) -> Construction:
        odd = ising_construction(self.weights)
        if self.inputs % 2:
            return odd
        negated = labeling_of(not pattern & 1 for pattern in odd.points)
        points = [without_threshold(pattern, self.inputs) for pattern in odd.points]
        return Construction(points, lambda labeling: odd.member(labeling ^ negated))


class IsingClass(TabulatedClass):
    """The perceptron's wrapper, with a search and a count that need no table."""

    kind = "ising"
    starts_from_theorems = False  # its searcher has its own
    count_options = ("missing", "weights_for", "labels")

    def __init__(self, perceptron: IsingPerceptron) -> None:
        super().__init__(perceptron)
        self.inputs, self.weights = perceptron.inputs, perceptron.weights

    @cached_property
    def searcher(self) -> "IsingSearcher":
        return IsingSearcher(self.inputs)

    def fit_on(self, runner: "Runner", examples: Examples, budget: Budget) -> Fit:
        """Makes passes over the weights where it can, which is far quicker than the solver."""

        def search_of(some: Examples) -> "Enumeration | None":
            patterns = [from_text(self.definition.point_name(point)) for point in some.points]
            search = Enumeration(runner, patterns, self.weights)
            return search if patterns and search.can_find() else None

        def fit(some: Examples, budget: Budget) -> Fit:
            if not (search := search_of(some)):
                return self.fit(some, budget)
            if (weights := search.find(labeling_of(some.labels), budget)) is None:
                return Conflict(range(len(some.points)))
            return NumberedMember(self.definition, from_signs(as_text(weights, self.weights)[::-1]))

        if self.weights > _MOST_INPUTS_FOR_MANY_PASSES or search_of(examples):
            return fit(examples, budget)
        return on_growing_subset(fit, examples, budget)

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> "IsingCount":
        texts = list(map(self.definition.point_name, sample.points))
        size, patterns = len(texts), list(map(from_text, texts))
        found = Enumeration(runner, patterns, self.weights, bool(options.get("missing")))
        try:
            with runner.stoppable():
                found.run()
        except OutOfReach as why:
            if "labels" not in options:  # their answer is not to be lost
                raise
            runner.reporter.reason = str(why)
        return IsingCount(
            points=size,
            lower=found.labelings.lower,
            upper=found.labelings.upper,
            method=found.method,
            patterns=tuple(texts),
            min_frequency=found.least_frequency,
            missing=None if found.missing is None else as_signs(found.missing, size),
            **sample.added_to(self.report()),
            **runner.reporter.ending(),
        )
