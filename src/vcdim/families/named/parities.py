"""`parities:N`, sums modulo 2 of some of N bits."""

from collections.abc import Iterator, Sequence

from vcdim.core.bits import ones_of
from vcdim.core.caching import cached_property
from vcdim.core.stopping import Budget
from vcdim.families.cube import MOST_INPUTS, CubeClass
from vcdim.families.spec import Spec
from vcdim.families.structured import Construction, NumberedMember
from vcdim.shapes.examples import Conflict, Examples


class Parities(CubeClass):
    example = "parities:4"
    meaning = "sums modulo 2 of some of 4 bits"
    by_theorem = is_own_dual = True

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Parities":
        inputs = spec.size("the number of bits", most=MOST_INPUTS)
        return cls(f"parities:{inputs}", inputs, 1 << inputs)

    def contains(self, member: int, point: int) -> bool:
        return (member & point).bit_count() % 2 == 1

    def member_name(self, member: int) -> str:
        return self.point_name(member)

    def rows(self, points: Sequence[int], budget: Budget) -> list[tuple[int, int]]:
        rows, basis = [(0, 0)], self._basis(points)
        budget.hold(1 << len(basis), len(points))
        for own, added in basis:
            budget.spend(4 * len(rows))
            rows += [(member ^ own, labeling ^ added) for member, labeling in rows]
        return rows

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        """Eliminates. A sum of points that is 0, and whose labels' sum is not, is a conflict."""
        by_lead: dict[int, tuple[int, bool, int]] = {}
        for place, (point, label) in enumerate(zip(examples.points, examples.labels, strict=True)):
            budget.spend(5 + len(by_lead))
            places = 1 << place
            while other := by_lead.get(point.bit_length()):
                point, label, places = point ^ other[0], label ^ other[1], places ^ other[2]
            if point:
                by_lead[point.bit_length()] = point, label, places
            elif label:
                return Conflict(list(ones_of(places)), is_minimal=True)
        member = 0
        for lead, (point, label, _) in sorted(by_lead.items()):
            member |= (self.contains(member, point) != label) << lead - 1
        return NumberedMember(self, member)

    def symmetries(self) -> Iterator[list[int]]:
        """Yields generators for all invertible linear maps."""
        yield from self.permuting_inputs()
        if self.inputs > 1:
            yield [x ^ x >> 1 & 1 for x in range(self.point_count)]

    @cached_property
    def construction(self) -> Construction:
        return Construction([1 << at for at in range(self.inputs)], lambda labeling: labeling)

    def _basis(self, points: Sequence[int]) -> list[tuple[int, int]]:
        """Returns members with independent labelings, whose sums give all other labelings."""
        by_lead: dict[int, tuple[int, int]] = {}
        for place, labeling in enumerate(reversed(self.columns(points))):
            member = 1 << place
            while other := by_lead.get(labeling.bit_length()):
                member, labeling = member ^ other[0], labeling ^ other[1]
            if labeling:
                by_lead[labeling.bit_length()] = member, labeling
        return list(by_lead.values())

    def count_by_formula(self, points: Sequence[int]) -> int:
        return 1 << len(self._basis(points))
