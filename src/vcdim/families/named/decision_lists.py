"""`decision-lists:N`: the first literal that holds gives the label, or else a default does."""

from collections.abc import Iterator, Sequence
from math import perm

from vcdim.core.bits import digits, from_digits, labeling_of
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import power
from vcdim.core.stopping import Budget
from vcdim.families.cube import MOST_INPUTS, CubeClass
from vcdim.families.spec import Spec
from vcdim.families.structured import Construction, NumberedMember
from vcdim.shapes.examples import Conflict, Examples


class DecisionLists(CubeClass):
    """A member is N rules and a default. A rule is 4 × a variable + 2 × its value + a label."""

    example = "decision-lists:3"
    meaning = "lists of rules on 3 bits, each testing one literal"
    by_theorem = True

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "DecisionLists":
        return cls(spec.size("the number of bits", most=MOST_INPUTS))

    def __init__(self, inputs: int) -> None:
        super().__init__(f"decision-lists:{inputs}", inputs, 2 * (4 * inputs) ** inputs)
        self.known_at_most = inputs + 1  # a list is a halfspace, with weights that halve

    @cached_property
    def size(self) -> int:
        """A bound on the number of classifiers. No variable needs two rules, and the last rule's
        label is not the default."""
        count = self.inputs
        lists = 2 + sum(perm(count, k) << 2 * k for k in range(1, count + 1))
        return power(2, 1 << count, cap=lists)

    def contains(self, member: int, point: int) -> bool:
        for rule in self._rules(member):
            if point >> self.inputs - 1 - rule // 4 & 1 == rule >> 1 & 1:
                return bool(rule & 1)
        return bool(member & 1)

    def member_name(self, member: int) -> str:
        rules = (f"x{rule // 4 + 1}={rule >> 1 & 1}?{rule & 1}:" for rule in self._rules(member))
        return "".join(rules) + str(member & 1)

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        tests = [side for column in self.columns(points) for side in (~column, column)]
        states = [((1 << len(points)) - 1, 0)]  # the points left, and those labelled 1
        rules_for, seen = {states[0]: tuple[int, ...]()}, set()
        for left, ones in states:
            budget.spend(8 * len(tests))
            rules = rules_for[left, ones]
            for default, labeling in enumerate((ones, ones | left)):
                if labeling not in seen:
                    seen.add(labeling)
                    yield self._member(rules, default), labeling
            for test, holds in enumerate(tests):
                if (taken := left & holds) and taken != left:
                    for label, state in enumerate(
                        [(left ^ taken, ones), (left ^ taken, ones | taken)]
                    ):
                        if state not in rules_for:
                            rules_for[state] = (*rules, 2 * test + label)
                            states.append(state)
            budget.hold(states, 2 * len(points))

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        """Adds any rule that is right about all the points it takes, as Rivest did. If there is
        none, the points that are left are a conflict."""
        tests = [side for column in self.columns(examples.points) for side in (~column, column)]
        plus, left, rules = labeling_of(examples.labels), (1 << len(examples.points)) - 1, []
        while left & plus not in (0, left):
            budget.spend(len(tests) * (5 + len(examples.points) // 64))
            pure = (
                (taken.bit_count(), at, taken)
                for at, holds in enumerate(tests)
                if (taken := left & holds) and taken & plus in (0, taken)
            )
            if not (best := max(pure, default=None)):
                sides = (left & holds & side for holds in (-1, *tests) for side in (plus, ~plus))
                return Conflict(sorted({side.bit_length() - 1 for side in sides if side}))
            rules.append(2 * best[1] + bool(best[2] & plus))
            left ^= best[2]
        return NumberedMember(self, self._member(rules, int(bool(left & plus))))

    def symmetries(self) -> Iterator[list[int]]:
        return self.cube_symmetries()

    @cached_property
    def construction(self) -> Construction:
        """Each unit vector has a rule of its own, and zero gets the default."""
        places = range(self.inputs)

        def member(labeling: int) -> int:
            rules = [4 * at + 2 + (labeling >> at + 1 & 1) for at in places]
            return self._member(rules, labeling & 1)

        return Construction([0, *(1 << at for at in reversed(places))], member)

    def _rules(self, member: int) -> tuple[int, ...]:
        return digits(member >> 1, 4 * self.inputs, self.inputs)

    def _member(self, rules: Sequence[int], default: int) -> int:
        idle = [default] * (self.inputs - len(rules))
        return from_digits([*rules, *idle], 4 * self.inputs) << 1 | default
