"""`union(A,B)`, the sets a ∪ b for a in A and b in B."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product

from vcdim.core.bits import ones_of
from vcdim.core.caching import cached_property
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, spend
from vcdim.families.combined import CombinedTable, Operand, name_of, require_combinable
from vcdim.families.spec import Spec
from vcdim.families.structured import (
    Construction,
    NumberedMember,
    SmallerCase,
    StructuredClass,
    numbers_of,
)
from vcdim.shapes.examples import Conflict, Examples

with lazy_imports():
    from vcdim.families.combined_shapes import union_of_shapes
    from vcdim.shapes import branching

Pair = Callable[[int, int], int]  # the union's member, from a held one and a free one


class Union(CombinedTable):
    example, meaning = (
        "union(rays,intervals)",
        "a ∪ b, for a in the first class and b in the second",
    )
    operands = 2

    @classmethod
    def from_spec(cls, spec: Spec, *operands: Operand) -> Operand:
        require_combinable(name := name_of("union", operands), operands)
        return union(name, *operands)

    def __init__(self, name: str, first: StructuredClass, second: StructuredClass) -> None:
        members, size = (
            first.member_count * second.member_count,
            first.size * second.size,
        )
        super().__init__(name, [first, second], members, size)

    def contains(self, member: int, point: int) -> bool:
        one, other = divmod(member, self.second.member_count)
        return self.first.contains(one, point) or self.second.contains(other, self.in_second(point))

    def member_name(self, member: int) -> str:
        one, other = divmod(member, self.second.member_count)
        return f"or({self.first.member_name(one)},{self.second.member_name(other)})"

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        others, seen = self.second.members_by_labeling(self.all_in_second(points), budget), set()
        own = self.first.members_by_labeling(points, budget)
        budget.expect(2 * len(own) * len(others))
        for row, one in own.items():
            budget.spend(2 * len(others))
            for other_row, other in others.items():
                if (joined := row | other_row) not in seen:
                    seen.add(joined)
                    yield one * self.second.member_count + other, joined

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        def fit(some: Examples, budget: Budget) -> NumberedMember | Conflict:
            found = branching.cover([self.first.fit, self.second.fit], some, budget)
            if isinstance(found, Conflict):
                return found
            one, other = numbers_of(found)
            return NumberedMember(self, one * self.second.member_count + other)

        if not self._is_aligned:
            return super().fit(examples, budget)
        return branching.on_growing_subset(fit, examples, budget)

    def smaller_cases(self) -> Iterator[SmallerCase]:
        """Yields each operand's smaller cases, beside a member of the other that misses them."""
        for free, held, pair in self._sides():
            for case in free.itself_or_smaller():
                points = range(case.family.point_count)
                for other in _likely_empty(held):
                    spend(20 * len(points))
                    if not any(held.contains(other, point) for point in points):
                        yield case.renumbered(partial(pair, other))
                        break

    @cached_property
    def construction(self) -> Construction:
        return max(self.constructions(), key=lambda one: len(one.points), default=Construction())

    def constructions(self) -> Iterable[Construction]:
        return self._by_points.values()

    @cached_property
    def _by_points(self) -> dict[tuple[int, ...], Construction]:
        """One construction for each set of points, or nested unions would multiply them."""
        found: dict[tuple[int, ...], Construction] = {}
        for free, held, pair in self._sides():
            for construction, other in product(free.constructions(), _likely_empty(held)):
                beside = _beside(construction, held, other, pair)
                found.setdefault(tuple(beside.points), beside)
        return found

    def _sides(self) -> Iterator[tuple[StructuredClass, StructuredClass, Pair]]:
        count = self.second.member_count
        if self._is_aligned:
            yield self.first, self.second, lambda held, free: free * count + held
            yield self.second, self.first, lambda held, free: held * count + free


def union(name: str, first: Operand, second: Operand) -> Operand:
    if isinstance(first, StructuredClass) and isinstance(second, StructuredClass):
        return Union(name, first, second)
    return union_of_shapes(name, first, second)


def _likely_empty(family: StructuredClass) -> Iterable[int]:
    built = (one.member(0) for one in family.constructions())
    return dict.fromkeys([0, family.member_count - 1, *built])


def _beside(free: Construction, held: StructuredClass, other: int, pair: Pair) -> Construction:
    """With one member of `held`, the shattered points that it leaves out stay shattered."""
    points, member = free
    spend(50 * len(points))
    places = [at for at, point in enumerate(points) if not held.contains(other, point)]
    return Construction(
        [points[at] for at in places],
        lambda labeling: pair(other, member(sum(1 << places[at] for at in ones_of(labeling)))),
    )
