"""`complement(A)`, with every label exchanged."""

from collections.abc import Iterable, Iterator, Sequence

from vcdim.core.caching import cached_property
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.combined import CombinedTable, Operand, name_of, require_combinable
from vcdim.families.spec import Spec
from vcdim.families.structured import Construction, NumberedMember, SmallerCase, StructuredClass
from vcdim.shapes.examples import Conflict, Examples

with lazy_imports():
    from vcdim.families.combined_shapes import complement_of_shapes


class Complement(CombinedTable):
    example, meaning = "complement(discs)", "the complements of a class's members"
    operands = 1

    @classmethod
    def from_spec(cls, spec: Spec, *operands: Operand) -> Operand:
        require_combinable(name := name_of("complement", operands), operands)
        return complement(name, *operands)

    def __init__(self, name: str, inner: StructuredClass) -> None:
        super().__init__(name, [inner], inner.member_count, inner.size)
        self.known_at_most, self.by_theorem = inner.known_at_most, inner.by_theorem
        self.known_because, self.known_dual_at_most = inner.known_because, inner.known_dual_at_most

    def growth_at_most(self, points: int) -> int:
        return self.first.growth_at_most(points)

    def contains(self, member: int, point: int) -> bool:
        return not self.first.contains(member, point)

    def member_name(self, member: int) -> str:
        return f"not({self.first.member_name(member)})"

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        everything = (1 << len(points)) - 1
        return ((member, row ^ everything) for member, row in self.first.rows(points, budget))

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        found = self.first.fit(examples.negated(), budget)
        return found if isinstance(found, Conflict) else found._replace(family=self)

    def smaller_cases(self) -> Iterator[SmallerCase]:
        for family, member in self.first.smaller_cases():
            yield SmallerCase(Complement(name_of("complement", [family]), family), member)

    def symmetries(self) -> Iterable[Sequence[int]]:
        return self.first.symmetries()

    @cached_property
    def construction(self) -> Construction:
        return _exchanged(self.first.construction)

    def constructions(self) -> Iterable[Construction]:
        return map(_exchanged, self.first.constructions())


def _exchanged(construction: Construction) -> Construction:
    points, member = construction
    return Construction(points, lambda labeling: member(labeling ^ (1 << len(points)) - 1))


def complement(name: str, inner: Operand) -> Operand:
    if isinstance(inner, StructuredClass):
        return Complement(name, inner)
    return complement_of_shapes(name, inner)
