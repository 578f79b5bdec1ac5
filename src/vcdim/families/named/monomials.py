"""`monomials:N`, conjunctions of literals on N bits."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from vcdim.core.bits import digits, from_digits, labeling_of
from vcdim.core.caching import cached_property
from vcdim.core.stopping import Budget
from vcdim.families.cube import MOST_INPUTS, CubeClass
from vcdim.families.spec import Spec
from vcdim.families.structured import Construction, NumberedMember
from vcdim.shapes.examples import Conflict, Examples

ABSENT, NEGATED, PLAIN = range(3)


class Monomials(CubeClass):
    """A member has a ternary digit for each variable. The last member is the contradiction."""

    example = "monomials:4"
    meaning = "conjunctions of literals on 4 bits, the contradiction included"
    by_theorem = True

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Monomials":
        return cls(spec.size("the number of bits", most=MOST_INPUTS))

    def __init__(self, inputs: int) -> None:
        super().__init__(f"monomials:{inputs}", inputs, 3**inputs + 1)
        self.contradiction = self.member_count - 1
        self.known_at_most = max(inputs, 2)  # Natschläger and Schmitt, 1996

    def contains(self, member: int, point: int) -> bool:
        used, wanted = _literals(member, self.inputs)
        return member != self.contradiction and point & used == wanted

    def member_name(self, member: int) -> str:
        if member == self.contradiction:
            return "false"
        return "".join("*01"[digit] for digit in digits(member, 3, self.inputs))

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        members = {(1 << len(points)) - 1: 0}
        for column in self.columns(points):
            earlier, members = members, {}
            for labeling, member in earlier.items():
                budget.spend(10 + len(points) // 64)
                for digit, after in enumerate((labeling, labeling & ~column, labeling & column)):
                    members.setdefault(after, 3 * member + digit)
                budget.hold(members, len(points))
        members.setdefault(0, self.contradiction)
        return ((member, labeling) for labeling, member in members.items())

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        """Takes each literal that holds for all + points, if it rules out a further -."""
        if not (plus := examples.places(True)):
            return NumberedMember(self, self.contradiction)
        budget.spend(self.inputs * (10 + len(examples.points) // 8))
        inside, left = labeling_of(examples.labels), labeling_of(examples.negated().labels)
        own, against = [], {plus[0]}
        for column in self.columns(examples.points):
            unlike = ~column if column >> plus[0] & 1 else column
            if differing := unlike & inside:
                against.add((differing & -differing).bit_length() - 1)
            is_used = not differing and unlike & left
            own.append((PLAIN if column >> plus[0] & 1 else NEGATED) if is_used else ABSENT)
            left &= ~unlike if is_used else left
        if left:
            return Conflict(sorted({*against, left.bit_length() - 1}))
        return NumberedMember(self, from_digits(own, 3))

    def symmetries(self) -> Iterator[list[int]]:
        return self.cube_symmetries()

    @cached_property
    def construction(self) -> Construction:
        """Point i has its only 0 at variable i, so that variable rules it out and no other."""
        if self.inputs == 1:
            return Construction([0, 1], (self.contradiction, NEGATED, PLAIN, ABSENT).__getitem__)
        places = range(self.inputs)

        def member(labeling: int) -> int:
            return from_digits((ABSENT if labeling >> at & 1 else PLAIN for at in places[::-1]), 3)

        return Construction([self.point_count - 1 ^ 1 << at for at in places], member)


@lru_cache(maxsize=4096)
def _literals(member: int, inputs: int) -> tuple[int, int]:
    """Returns the variables that occur in a monomial, and the values that they need."""
    own = digits(member, 3, inputs)
    return from_digits((d != ABSENT for d in own), 2), from_digits((d == PLAIN for d in own), 2)
