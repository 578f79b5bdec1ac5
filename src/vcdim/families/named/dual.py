"""`dual(A)`, a finite class with its points and members exchanged."""

from vcdim.bits import labeling_of
from vcdim.caching import cached_property
from vcdim.errors import InputError
from vcdim.families.base import Construction, FiniteClass, HypothesisClass
from vcdim.families.cube import require_writable
from vcdim.families.spec import Spec


class Dual(FiniteClass):
    example = "dual(ising:3)"
    meaning = "the transposed table of a finite class"
    operands = 1

    @classmethod
    def from_spec(cls, spec: Spec, *operands: HypothesisClass) -> "Dual":
        if not isinstance(operands[0], FiniteClass):
            raise InputError(f"dual needs a class with a table, and {operands[0].name} has none")
        return cls(operands[0])

    def __init__(self, primal: FiniteClass) -> None:
        self.name = f"dual({primal.name})"
        self.primal, self.assumptions = primal, primal.assumptions
        self.member_count, self.point_count = primal.point_count, primal.member_count
        self.space = (
            primal.primal.space if isinstance(primal, Dual) else f"the members of {primal.name}"
        )
        if not primal.is_written_out:
            self.known_at_most = (2 << max(primal.dimension_at_most, 0)) - 1  # Assouad
        require_writable(self.member_count.bit_length(), self.name)

    def contains(self, member: int, point: int) -> bool:
        return self.primal.contains(point, member)

    def member_name(self, member: int) -> str:
        return self.primal.point_name(member)

    def point_name(self, point: int) -> str:
        return self.primal.member_name(point)

    def point_named(self, name: str) -> int | None:
        """The construction's points are found even where all are too many to list."""
        built = {self.point_name(point): point for point in self.construction.points}
        return built[name] if name in built else super().point_named(name)

    @cached_property
    def construction(self) -> Construction:
        """Assouad's: member j is 1 on the shattered points whose place has bit j."""
        primal = self.primal.construction
        bits = range(max(len(primal.points).bit_length() - 1, 0))
        places = range(len(primal.points))
        members = [primal.member(labeling_of(at >> bit & 1 for at in places)) for bit in bits]
        return Construction(members, primal.points.__getitem__) if members else Construction()
