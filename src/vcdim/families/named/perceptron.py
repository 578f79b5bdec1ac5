"""`perceptron:N,weights=W[,inputs=I]`, which labels 1 where w·x > 0."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from vcdim.core.bits import digits, from_digits
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, quoted
from vcdim.core.stopping import Budget
from vcdim.families.cube import MOST_INPUTS, CubeClass
from vcdim.families.spec import Spec
from vcdim.families.structured import Construction, NumberedMember
from vcdim.families.thresholds import fit_threshold_unit, ising_construction, threshold_rows
from vcdim.shapes.examples import Conflict, Examples

WEIGHTS = {"signs": (-1, 1), "bits": (0, 1), "ternary": (-1, 0, 1)}


class Perceptron(CubeClass):
    """A perceptron with two or three weights. docs/textbook-classes.md proves the constructions."""

    example = "perceptron:5,weights=ternary"
    meaning = "1 where w·x > 0; weights=signs, bits or ternary; inputs=signs (default) or bits"
    options = ("weights", "inputs")

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Perceptron":
        inputs = spec.size("the number of inputs", most=MOST_INPUTS)
        if "weights" not in spec.options:
            raise InputError(f"{quoted(spec.text)} needs weights=signs, bits or ternary")
        signed = spec.one_of("inputs", ("signs", "bits"), "signs") == "signs"
        return cls(inputs, spec.one_of("weights", WEIGHTS, ""), signed)

    def __init__(self, inputs: int, weights: str, signed: bool) -> None:
        name = f"perceptron:{inputs},weights={weights}" + ",inputs=bits" * (not signed)
        self.values, self.low = WEIGHTS[weights], -signed
        super().__init__(name, inputs, len(self.values) ** inputs, signed)
        self.known_at_most = inputs  # as for any halfspaces through the origin
        if weights != "signs" or not signed or inputs % 2 == 0:
            self.assumptions = ("a point with w·x = 0 is labelled 0",)

    def contains(self, member: int, point: int) -> bool:
        plus, minus = _supports(member, self.values, self.inputs)
        on_ones = (plus & point).bit_count() - (minus & point).bit_count()
        return on_ones + self.low * (plus.bit_count() - minus.bit_count() - on_ones) > 0

    def member_name(self, member: int) -> str:
        own = digits(member, len(self.values), self.inputs)
        return "".join("-0+"[self.values[digit] + 1] for digit in own)

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        return threshold_rows(self.columns(points), len(points), self.values, self.low, budget)

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        return fit_threshold_unit(self, examples, budget, self.values, self.low, self.inputs)

    def symmetries(self) -> Iterator[list[int]]:
        return self.cube_symmetries() if self.low and -1 in self.values else self.permuting_inputs()

    @cached_property
    def construction(self) -> Construction:
        if not self.low:
            return self._unit_vectors()
        if len(self.values) == 3:
            return self._single_minuses()
        if self.values == (-1, 1) and self.inputs % 2:
            return ising_construction(self.inputs)
        return self._balanced()

    def _member(self, last_first: Sequence[int]) -> int:
        return from_digits(map(self.values.index, reversed(last_first)), len(self.values))

    def _own_weights(self, labeling: int, count: int) -> list[int]:
        return [1 if labeling >> at & 1 else self.values[0] for at in range(count)]

    def _unit_vectors(self) -> Construction:
        points = [1 << at for at in range(self.inputs)]
        return Construction(
            points, lambda labels: self._member(self._own_weights(labels, len(points)))
        )

    def _single_minuses(self) -> Construction:
        """With S the sum of the weights, point i is labelled 1 where 2wᵢ < S."""
        size = self.inputs
        if size == 2:
            return Construction(
                [2, 3], lambda labels: self._member([(0, 0), (-1, 0), (1, 0), (0, 1)][labels])
            )

        def member(labeling: int) -> int:
            pluses = labeling.bit_count()
            if pluses == size:
                return self._member([1 if size > 1 else -1] * size)
            # The rarer label's weights are all ±1, and enough of the other's bring S to 0 or 1.
            fewer = min(pluses, size - pluses)
            left = {1: fewer - (fewer < pluses), 0: fewer}
            weights = []
            for at in range(size):
                label = labeling >> at & 1
                weights.append((1 - 2 * label) * (left[label] > 0))
                left[label] -= 1
            return self._member(weights)

        return Construction([self.point_count - 1 ^ 1 << at for at in range(size)], member)

    def _balanced(self) -> Construction:
        """Point i has a single + among the last inputs. The others are +, to cancel them."""
        size = (self.inputs + 1) // 2
        spare = self.inputs - size

        def member(labeling: int) -> int:
            weights = self._own_weights(labeling, size) + self._own_weights(
                (1 << min(labeling.bit_count(), spare)) - 1, spare
            )
            return self._member(weights)

        return Construction([(1 << spare) - 1 << size | 1 << at for at in range(size)], member)


@lru_cache(maxsize=64)
def _supports(member: int, values: tuple[int, ...], inputs: int) -> tuple[int, int]:
    """Returns the bit sets of the inputs with weight 1, and with weight -1."""
    weights = [values[digit] for digit in digits(member, len(values), inputs)]
    return from_digits((w > 0 for w in weights), 2), from_digits((w < 0 for w in weights), 2)
