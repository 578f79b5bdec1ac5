"""The clauses that say that some member of a class meets a demand.

A demand names points that must be inside the member, and points that must be outside. Every
encoding keeps one promise: if some member meets the demand, its new variables can be given values
that satisfy its clauses. So a formula without a solution leaves no member.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

from vcdim.sat.formula import FALSE, Formula, constant
from vcdim.sat.point_types import PointType


class Demand(NamedTuple):
    """Two literals for each point. Where both are false, the member is free."""

    inside: Sequence[int]
    outside: Sequence[int]

    @classmethod
    def of_labeling(cls, labeling: int, size: int) -> "Demand":
        return cls.of_labels([constant(labeling >> point & 1) for point in range(size)])

    @classmethod
    def of_labels(cls, labels: Sequence[int]) -> "Demand":
        return cls(labels, [-label for label in labels])


@dataclass(frozen=True)
class Encoding(ABC):
    @property
    def parts(self) -> "tuple[Encoding, ...]":
        return ()

    @property
    def axes(self) -> int:
        """How many features' orders it reads."""
        return max((part.axes for part in self.parts), default=0)

    @property
    def has_lines(self) -> bool:
        return any(part.has_lines for part in self.parts)

    @abstractmethod
    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None: ...

    def complement(self) -> "Encoding":
        return Complement(self)


class _OwnComplement(Encoding):
    def complement(self) -> Encoding:
        return self


@dataclass(frozen=True)
class Constant(_OwnComplement):
    """Everything, or nothing."""

    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        for is_ruled_out, literals in zip(formula.one_of(2), demand, strict=True):
            for literal in literals:
                formula.add(-is_ruled_out, -literal)


@dataclass(frozen=True)
class Cut(Encoding):
    """The points above a threshold on an axis, or below it, for one of the `directions`."""

    directions: frozenset[tuple[int, bool]]

    @property
    def axes(self) -> int:
        return 1 + max(axis for axis, _ in self.directions)

    def complement(self) -> Encoding:
        return Cut(frozenset((axis, not above) for axis, above in self.directions))

    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        choices = formula.one_of(len(self.directions))
        for (axis, above), chosen in zip(sorted(self.directions), choices, strict=True):
            before = points.orders[axis]
            high, low = demand if above else demand[::-1]
            for (p, is_low), (q, is_high) in product(_possible(low), _possible(high)):
                formula.add(-chosen, -is_low, -is_high, before[p][q])


@dataclass(frozen=True)
class HalfPlane(_OwnComplement):
    @property
    def has_lines(self) -> bool:
        return True

    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        for is_inside, is_outside in zip(*demand, strict=True):
            if is_inside != -is_outside:
                formula.add(-is_inside, -is_outside)
        for inside, outside in demand, demand[::-1]:
            for holds, side, other_side in points.partitions:
                formula.add(-holds, *[-inside[p] for p in side], *[-outside[p] for p in other_side])


@dataclass(frozen=True)
class Complement(Encoding):
    inner: Encoding

    @property
    def parts(self) -> tuple[Encoding, ...]:
        return (self.inner,)

    def complement(self) -> Encoding:
        return self.inner

    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        self.inner.add_member(formula, points, Demand(demand.outside, demand.inside))


@dataclass(frozen=True)
class _Combination(Encoding):
    operands: tuple[Encoding, ...]

    @property
    def parts(self) -> tuple[Encoding, ...]:
        return self.operands


class Union(_Combination):
    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        shares = _shared_out(formula, demand.inside, len(self.parts))
        latest: dict[Encoding, list[int]] = {}
        for part, share in zip(self.parts, shares, strict=True):
            part.add_member(formula, points, Demand(share, demand.outside))
            if part in latest:  # equal parts come in the order of their first points
                for point, literal in enumerate(share):
                    formula.add(-literal, *latest[part][:point])
            latest[part] = share


class Either(_Combination):
    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        for part, chosen in zip(self.parts, formula.one_of(len(self.parts)), strict=True):
            own = ([_if_both(formula, chosen, one) for one in literals] for literals in demand)
            part.add_member(formula, points, Demand(*own))


class Branch(_Combination):
    """The first part sends each point to the second, or else to the third."""

    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        test, *children = self.parts
        inside, outside = (_shared_out(formula, literals, 2) for literals in demand)
        reached = []
        for child, own in zip(children, map(Demand, inside, outside), strict=True):
            child.add_member(formula, points, own)
            reached.append([_if_any(formula, pair) for pair in zip(*own, strict=True)])
        test.add_member(formula, points, Demand(*reached))


@dataclass(frozen=True)
class _Rule(_OwnComplement):
    """A truth table on `count` half-planes. Bit j of a cell says that it lies in half-plane j."""

    count: int

    @property
    def parts(self) -> tuple[Encoding, ...]:
        return (HalfPlane(),) * self.count


class AnyRule(_Rule):
    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        table = [formula.variable() for _ in range(1 << self.count)]
        sides = [[FALSE, *(formula.variable() for _ in demand.inside[1:])] for _ in self.parts]
        for part, labels in zip(self.parts, sides, strict=True):
            part.add_member(formula, points, Demand.of_labels(labels))
        for first, second in pairwise(sides):
            formula.add_at_most(first[1:], second[1:])
        for (cell, value), point in product(enumerate(table), range(len(demand.inside))):
            elsewhere = [(-1) ** (cell >> j & 1) * own[point] for j, own in enumerate(sides)]
            formula.add(*elsewhere, -demand.inside[point], value)
            formula.add(*elsewhere, -demand.outside[point], -value)


class ThresholdRule(_Rule):
    """The weights are taken to be positive and to rise, which orders the table's entries."""

    def add_member(self, formula: Formula, points: PointType, demand: Demand) -> None:
        table = [formula.variable() for _ in range(1 << self.count)]
        for (cell, value), j in product(enumerate(table), range(self.count)):
            if not cell >> j & 1:
                formula.add(-value, table[cell | 1 << j])
                if j and cell >> j - 1 & 1:
                    formula.add(-value, table[cell ^ 3 << j - 1])
        own = [Demand(*(_fresh(formula, literals) for literals in demand)) for _ in self.parts]
        for part, its_demand in zip(self.parts, own, strict=True):
            part.add_member(formula, points, its_demand)
        for (cell, value), point in product(enumerate(table), range(len(demand.inside))):
            more = (one.inside[point] for j, one in enumerate(own) if not cell >> j & 1)
            fewer = (one.outside[point] for j, one in enumerate(own) if cell >> j & 1)
            formula.add(-demand.inside[point], value, *more)
            formula.add(-demand.outside[point], -value, *fewer)


def union(*parts: Encoding) -> Encoding:
    flat = (one for part in parts for one in (part.parts if isinstance(part, Union) else [part]))
    return Union(tuple(flat)) if len(parts) > 1 else parts[0]


def intersection(*parts: Encoding) -> Encoding:
    return union(*(part.complement() for part in parts)).complement()


def stump(features: int) -> Encoding:
    return Cut(frozenset(product(range(features), (False, True))))


def box(features: int) -> Encoding:
    sides = product(range(features), (False, True))
    return intersection(*(Cut(frozenset([side])) for side in sides))


def tree(features: int, leaves: int) -> Encoding:
    """A cut can face either way, so its first child need never be the larger."""
    if leaves <= 2:
        return stump(features) if leaves == 2 else Constant()
    shapes = tuple(
        Branch((stump(features), tree(features, fewer), tree(features, leaves - fewer)))
        for fewer in range(1, leaves // 2 + 1)
    )
    return Either(shapes) if len(shapes) > 1 else shapes[0]


def _possible(literals: Sequence[int]) -> list[tuple[int, int]]:
    return [(point, literal) for point, literal in enumerate(literals) if literal != FALSE]


def _fresh(formula: Formula, literals: Sequence[int]) -> list[int]:
    return [FALSE if literal == FALSE else formula.variable() for literal in literals]


def _shared_out(formula: Formula, literals: Sequence[int], count: int) -> list[list[int]]:
    """Rows of new literals. Where the given one holds, so does that of some row."""
    shares = [_fresh(formula, literals) for _ in range(count)]
    for literal, *owners in zip(literals, *shares, strict=True):
        formula.add(-literal, *owners)
    return shares


def _if_both(formula: Formula, chosen: int, literal: int) -> int:
    if abs(literal) == 1:
        return FALSE if literal == FALSE else chosen
    formula.add(-chosen, -literal, implied := formula.variable())
    return implied


def _if_any(formula: Formula, literals: Sequence[int]) -> int:
    possible = [literal for literal in literals if literal != FALSE]
    if len(possible) <= 1:
        return possible[0] if possible else FALSE
    implied = formula.variable()
    for literal in possible:
        formula.add(-literal, implied)
    return implied
