"""`ising:N`, the Ising perceptron."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from vcdim.caching import cached_property
from vcdim.families.base import FiniteClass, HypothesisClass
from vcdim.families.spec import Spec
from vcdim.ising.patterns import (
    as_text,
    from_text,
    labeling_as_text,
    labeling_from_text,
    odd_inputs,
    signs,
)

if TYPE_CHECKING:
    from vcdim.ising.kernel import IsingKernel
    from vcdim.results.ising_count import IsingCount
    from vcdim.search.runner import Runner

MOST_INPUTS = 10_000  # a witness has N²/2 entries


class IsingPerceptron(FiniteClass):
    """Weights and patterns in {-1, +1}^N, as bits. With even N a last weight is the threshold."""

    example = "ising:13"
    meaning = "±1 weights on ±1 patterns; even N has a learned ±1 threshold"
    kind = "ising"
    count_options = ("missing", "weights_for")

    @classmethod
    def from_spec(cls, spec: Spec, *operands: HypothesisClass) -> "IsingPerceptron":
        return cls(spec.size("N", most=MOST_INPUTS))

    def __init__(self, inputs: int) -> None:
        self.name = f"ising:{inputs}"
        self.inputs, self.weights = inputs, odd_inputs(inputs)
        self.member_count, self.point_count = 1 << self.weights, 1 << inputs
        if inputs % 2 == 0:
            self.assumptions = (
                "N is even, so a threshold of +1 or -1 is learned with the weights",
            )

    def contains(self, member: int, point: int) -> bool:
        pattern = point if self.inputs % 2 else point << 1 | 1
        return 2 * (member ^ pattern).bit_count() < self.weights

    def member_name(self, member: int) -> str:
        return signs(member, self.weights)

    def point_name(self, point: int) -> str:
        return signs(point, self.inputs)

    def symmetries(self) -> Iterator[list[int]]:
        """Negate the last input; rotate the inputs; swap the last two."""
        self._require_enumerable(self.point_count, "points")
        points = range(self.point_count)
        yield [x ^ 1 for x in points]
        if self.inputs > 1:
            yield [x >> 1 | (x & 1) << self.inputs - 1 for x in points]
            yield [x ^ 3 * ((x ^ x >> 1) & 1) for x in points]

    @cached_property
    def kernel(self) -> "IsingKernel":
        from vcdim.ising.kernel import IsingKernel

        return IsingKernel(self.inputs)

    def count(self, source: object, runner: "Runner", **options: Any) -> "IsingCount":
        from vcdim.ising.counting import Enumeration
        from vcdim.readers.patterns import read_labeling, read_patterns
        from vcdim.results.ising_count import IsingCount

        texts, notes = given = read_patterns(source, self.inputs)
        size, asked = len(texts), options.get("weights_for")
        labeling = None if asked is None else read_labeling(asked, size)
        wanted = None if labeling is None else labeling_from_text(labeling)
        patterns = list(map(from_text, texts))
        found = Enumeration(runner, patterns, self.weights, bool(options.get("missing")), wanted)
        with runner.stoppable():
            found.run()
        weights, threshold = None, None
        if found.weights is not None:
            weights = as_text(found.weights, self.weights)[: self.inputs]
            threshold = None if self.inputs % 2 else 1 if found.weights & 1 else -1
        return IsingCount(
            points=size,
            lower=found.labelings.lower,
            upper=found.labelings.upper,
            method=found.method,
            patterns=tuple(texts),
            min_frequency=found.least_frequency,
            missing=None if found.missing is None else labeling_as_text(found.missing, size),
            labeling=labeling,
            reached=found.reached,
            weights=weights,
            threshold=threshold,
            **{**self.report(), "notes": tuple(notes), "read": given.read},
            **runner.reporter.ending(),
        )
