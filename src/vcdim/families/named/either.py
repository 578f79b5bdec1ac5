"""`either(A,B)`, the members of both classes."""

from collections.abc import Iterator, Sequence

from vcdim.core.caching import cached_property
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.combined import CombinedTable, Operand, name_of, require_combinable
from vcdim.families.spec import Spec
from vcdim.families.structured import Construction, NumberedMember, SmallerCase, StructuredClass
from vcdim.shapes.examples import Conflict, Examples

with lazy_imports():
    from vcdim.families.combined_shapes import either_of_shapes
    from vcdim.shapes import branching


class Either(CombinedTable):
    example, meaning = "either(discs,rectangles)", "the members of both classes"
    operands = 2

    @classmethod
    def from_spec(cls, spec: Spec, *operands: Operand) -> Operand:
        require_combinable(name := name_of("either", operands), operands)
        first, second = operands
        if isinstance(first, StructuredClass) and isinstance(second, StructuredClass):
            return cls(name, first, second)
        return either_of_shapes(name, first, second)

    def __init__(self, name: str, first: StructuredClass, second: StructuredClass) -> None:
        members, size = (
            first.member_count + second.member_count,
            first.size + second.size,
        )
        super().__init__(name, [first, second], members, size)
        self.known_at_most = max(first.dimension_at_most + second.dimension_at_most + 1, 0)

    def contains(self, member: int, point: int) -> bool:
        if member < self.first.member_count:
            return self.first.contains(member, point)
        return self.second.contains(member - self.first.member_count, self.in_second(point))

    def member_name(self, member: int) -> str:
        if member < self.first.member_count:
            return f"first({self.first.member_name(member)})"
        return f"second({self.second.member_name(member - self.first.member_count)})"

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        yield from self.first.rows(points, budget)
        for member, row in self.second.rows(self.all_in_second(points), budget):
            yield self.first.member_count + member, row

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        if not self._is_aligned:
            return super().fit(examples, budget)
        which, found = branching.either(self.first.fit, self.second.fit, examples, budget)
        if isinstance(found, Conflict):
            return found
        return NumberedMember(self, which * self.first.member_count + found.number)

    def sparse_rows(self) -> list[list[int]] | None:
        if (own := self.first.sparse_rows()) is None or (more := self.second.sparse_rows()) is None:
            return None
        in_first = {self.in_second(point): point for point in range(self.point_count)}
        return own + [sorted(map(in_first.__getitem__, ones)) for ones in more]

    def smaller_cases(self) -> Iterator[SmallerCase]:
        yield from self.first.itself_or_smaller()
        for case in self.second.itself_or_smaller() if self._is_aligned else ():
            yield case.renumbered(self.first.member_count.__add__)

    @cached_property
    def construction(self) -> Construction:
        return max(self.constructions(), key=lambda one: len(one.points), default=Construction())

    def constructions(self) -> Iterator[Construction]:
        yield from self.first.constructions()
        yield from map(self._of_second, self.second.constructions() if self._is_aligned else ())

    def _of_second(self, construction: Construction) -> Construction:
        points, member = construction
        return Construction(points, lambda labeling: self.first.member_count + member(labeling))
