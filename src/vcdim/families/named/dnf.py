"""`dnf:N,terms=K`, disjunctions of at most K monomials on N bits."""

from collections.abc import Iterator, Sequence
from functools import partial

from vcdim.core.arguments import MOST_BITS
from vcdim.core.bits import digits, from_digits
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import power, sauer_sum
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.cube import MOST_INPUTS, CubeClass
from vcdim.families.named.monomials import NEGATED, PLAIN, Monomials
from vcdim.families.spec import Spec
from vcdim.families.structured import (
    Construction,
    NumberedMember,
    SmallerCase,
    numbers_of,
    require_writable,
)
from vcdim.shapes.examples import Conflict, Examples

with lazy_imports():
    from vcdim.shapes import branching

_MOST_QUICK_TERMS, _MOST_QUICK_BITS = 8, 6


class Dnf(CubeClass):
    """A member is a number with one digit for each of its monomials."""

    example = "dnf:3,terms=2"
    meaning = "disjunctions of at most 2 monomials on 3 bits"
    options = ("terms",)

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Dnf":
        return cls(spec.size("the number of bits", most=MOST_INPUTS), spec.number("terms"))

    def __init__(self, inputs: int, terms: int) -> None:
        name, self.term = f"dnf:{inputs},terms={terms}", Monomials(inputs)
        self.terms = min(terms, 1 << inputs - 1)  # a term for each pair of points gives any labels
        cap = 2 << MOST_BITS
        self._size = min(sauer_sum(3**inputs, self.terms, cap), power(2, 1 << inputs, cap))
        require_writable(self._size.bit_length(), name)
        super().__init__(name, inputs, self.term.member_count**self.terms)
        if self.terms == 1:
            self.known_at_most = self.term.known_at_most

    @property
    def size(self) -> int:
        return self._size

    def contains(self, member: int, point: int) -> bool:
        return any(self.term.contains(term, point) for term in self._terms(member))

    def member_name(self, member: int) -> str:
        return "|".join(map(self.term.member_name, dict.fromkeys(self._terms(member))))

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        single = self.term.members_by_labeling(points, budget)
        newest: dict[int, tuple[int, ...]] = {
            labeling: (term,) for labeling, term in single.items()
        }
        found = dict(newest)
        for _ in range(self.terms - 1):
            earlier, newest = newest, {}
            for labeling, terms in earlier.items():
                budget.spend(2 * len(single))
                for other, term in single.items():
                    if (joined := labeling | other) not in found and joined not in newest:
                        newest[joined] = (*terms, term)
                budget.hold(len(found) + len(newest), len(points))
            found |= newest
        return ((self._member(terms), labeling) for labeling, terms in found.items())

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        def fit(some: Examples, budget: Budget) -> NumberedMember | Conflict:
            parts = [self.term.fit] * max(1, min(self.terms, sum(some.labels)))
            if isinstance(terms := branching.cover(parts, some, budget), Conflict):
                return terms
            used = [term for term in numbers_of(terms) if term != self.term.contradiction]
            return NumberedMember(self, self._member(used or [self.term.contradiction]))

        return branching.on_growing_subset(fit, examples, budget)

    def smaller_cases(self) -> Iterator[SmallerCase]:
        """Yields, for a few numbers of terms, the class on the most bits that is quick to tabulate.

        The smaller class's members ignore the other bits.
        """
        for terms in range(min(self.terms, _MOST_QUICK_TERMS), 1, -1):
            cases = (Dnf(bits, terms) for bits in range(min(self.inputs, _MOST_QUICK_BITS), 0, -1))
            case = next(one for one in cases if one.is_quick_to_tabulate)
            yield SmallerCase(case, partial(self._on_last_bits, case))

    def _on_last_bits(self, case: "Dnf", member: int) -> int:
        false = {case.term.contradiction: self.term.contradiction}
        return self._member([false.get(term, term) for term in case._terms(member)])

    def symmetries(self) -> Iterator[list[int]]:
        return self.cube_symmetries()

    @cached_property
    def construction(self) -> Construction:
        """The first bits choose a term, which shatters points of its own with the other bits."""
        choosers = self.terms.bit_length() - 1
        rest = Monomials(self.inputs - choosers)
        own, groups = rest.construction, range(1 << choosers)

        def term(group: int, labeling: int) -> int:
            tail = own.member(labeling >> group * len(own.points) & (1 << len(own.points)) - 1)
            head = from_digits((PLAIN if bit else NEGATED for bit in digits(group, 2, choosers)), 3)
            is_false = tail == rest.contradiction
            return self.term.contradiction if is_false else head * rest.contradiction + tail

        return Construction(
            [group << rest.inputs | point for group in groups for point in own.points],
            lambda labeling: self._member([term(group, labeling) for group in groups]),
        )

    def _terms(self, member: int) -> tuple[int, ...]:
        return digits(member, self.term.member_count, self.terms)

    def _member(self, terms: Sequence[int]) -> int:
        repeats = [terms[-1]] * (self.terms - len(terms))
        return from_digits([*terms, *repeats], self.term.member_count)
