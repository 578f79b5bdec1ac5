"""A finite class with what is known of its structure: its size, a shattered set, quicker rows.

It is mathematics only, and loads no native code. `tabulated.py` wraps it to be searched.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from vcdim.core.arguments import MOST_BITS, MOST_DIGITS
from vcdim.core.bits import labeling_of, ones_of, transposed
from vcdim.core.caching import cached_property, uncached
from vcdim.core.combinatorics import sauer_sum
from vcdim.core.errors import InputError, OutOfReach, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, spend
from vcdim.families.base import Named
from vcdim.families.finite_class import FiniteClass
from vcdim.families.sample import Sample
from vcdim.readers.options import ReadOptions
from vcdim.shapes.examples import Conflict, Examples

with lazy_imports():
    from vcdim.readers.points import points_by_names

MOST_ENUMERATED = 2**24  # labels worked out one by one, which take some seconds
MOST_TABULATED = 2**26  # labels of a class that works out whole rows at once
_MOST_QUICK = 2**21


class Construction(NamedTuple):
    """A shattered set that takes no search."""

    points: Sequence[int] = ()
    member: Callable[[int], int] = lambda labeling: 0
    """Gives a member that has this labeling of the points."""


class SmallerCase(NamedTuple):
    """A class that is quick to search, and that a larger one includes on its first points."""

    family: "StructuredClass"
    member: Callable[[int], int] = lambda member: member
    """Gives the larger class's number for a member."""

    def renumbered(self, outer: Callable[[int], int]) -> "SmallerCase":
        """Gives this case for a class that in turn includes the larger one."""
        return SmallerCase(self.family, lambda member: outer(self.member(member)))


class StructuredClass(FiniteClass, Named):
    """The base of the library's own finite classes. All that it adds has a default."""

    labels = 2
    assumptions: tuple[str, ...] = ()
    space: str | None = None
    """What its points are, in words. Only classes on one space combine, and None is any."""
    known_at_most: int | None = None
    """A theorem's upper bound on the dimension."""
    known_because: str | None = None
    """That theorem in words, if the result is to name it."""
    known_dual_at_most: int | None = None
    """A theorem's upper bound on the dual dimension."""
    is_own_dual = False
    """Whether member i labels point j as member j labels point i."""
    by_theorem = False
    """Whether the dimension never needs the table."""
    is_written_out = False
    """Whether it holds its table, so that `label` is quick at any size."""
    most_labels = MOST_ENUMERATED
    """The limit on the labels in its table. A class with a quick `rows` takes MOST_TABULATED."""

    @property
    def size(self) -> int:
        """An upper bound on the number of different classifiers, which costs nothing."""
        return self.member_count

    @property
    def dimension_at_most(self) -> int:
        """An upper bound that costs nothing: d points take 2^d members."""
        by_size = self.size.bit_length() - 1
        return by_size if self.known_at_most is None else min(by_size, self.known_at_most)

    def growth_at_most(self, points: int) -> int:
        """An upper bound on the labelings of any so many points, which costs nothing."""
        return sauer_sum(min(points, self.point_count), self.dimension_at_most, cap=self.size)

    def well_labelled(self, points: int) -> tuple[int, Sequence[int]]:
        """A count of labelings, and at most so many points that get it, found without the table."""
        return 0, ()

    @cached_property
    def construction(self) -> Construction:
        """A shattered set, which is all that is known from below once the table is too large."""
        return Construction()

    def constructions(self) -> Iterable[Construction]:
        """Every shattered set that takes no search, any of which a result may hold."""
        return [self.construction]

    def smaller_cases(self) -> Iterable[SmallerCase]:
        """Classes that it includes, so that it shatters whatever they do."""
        return ()

    def itself_or_smaller(self) -> Iterable[SmallerCase]:
        return [SmallerCase(self)] if self.is_quick_to_tabulate else self.smaller_cases()

    @property
    def has_table(self) -> bool:
        """Whether its table is worth building. It may still turn out too large."""
        return self.surely_fits

    @property
    def surely_fits(self) -> bool:
        return max(self.size, 4) * self.point_count <= self.most_labels

    @property
    def is_quick_to_tabulate(self) -> bool:
        return self.size * self.point_count <= _MOST_QUICK

    def distinct_member_name(self, member: int) -> str:
        """A name that no other member has, for a witness that lists members."""
        return self.member_name(member)

    def point_named(self, name: str) -> int | None:
        return self.points_by_name.get(name)

    @cached_property
    def points_by_name(self) -> dict[str, int]:
        self._require_enumerable(self.point_count, "points")
        return {self.point_name(point): point for point in range(self.point_count)}

    def read_points(self, source: object, options: ReadOptions) -> Sample:
        return self._sample(points_by_names(source, self.point_named, self.name, options))

    def label(self, points: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """For each member, gives those of the points that it labels 1, in the order given."""
        self._require_enumerable(self.member_count * max(1, len(points)), "labels to work out")
        for member in range(self.member_count):
            spend(4 * len(points))
            yield tuple(point for point in points if self.contains(member, point))

    def rows(self, points: Sequence[int], budget: Budget) -> Iterable[tuple[int, int]]:
        """Gives members with their labelings of the points: enough to have every labeling.

        Their order is part of the table's digest.
        """
        self._require_enumerable(self.member_count * max(1, len(points)), "labels to work out")
        for member in range(self.member_count):
            budget.spend(4 * len(points))
            yield member, labeling_of(self.contains(member, point) for point in points)

    def sparse_rows(self) -> list[list[int]] | None:
        """Each member's points in rising order, if those are known without a look at each label."""
        return None

    def members_by_labeling(self, points: Sequence[int], budget: Budget) -> dict[int, int]:
        """Gives the first member that has each labeling."""
        members: dict[int, int] = {}
        for member, labeling in self.rows(points, budget):
            members.setdefault(labeling, member)
            if not len(members) % 1024:
                budget.hold(members, len(points))
        return members

    def fit(self, examples: Examples, budget: Budget) -> "NumberedMember | Conflict":
        """Goes through the members. A conflict holds a point at which each of them errs."""
        if not examples.points:
            return NumberedMember(self, 0) if self.member_count else Conflict(())
        wanted, errors, chosen = labeling_of(examples.labels), [], 0
        for member, labeling in self.rows(examples.points, budget):
            if not (wrong := labeling ^ wanted):
                return NumberedMember(self, member)
            errors.append(wrong)
            chosen |= 0 if wrong & chosen else wrong & -wrong
        for place in ones_of(chosen):
            spend(len(errors))
            if all(map((fewer := chosen ^ 1 << place).__and__, errors)):
                chosen = fewer
        return Conflict(list(ones_of(chosen)), is_minimal=True)

    def count_by_formula(self, points: Sequence[int]) -> int | None:
        """The number of labelings of these distinct points, if that needs no list of them."""
        return None

    def _sample(self, points: list[int]) -> Sample:
        names = list(map(self.point_name, points))
        return Sample(points, {"names": names}, names)

    def _require_enumerable(self, count: int, what: str) -> None:
        if count > MOST_ENUMERATED:
            raise OutOfReach(f"{self.name} has more than {MOST_ENUMERATED:,} {what}, the limit")

    def __getstate__(self) -> dict[str, Any]:
        return uncached(self)


class NumberedMember(NamedTuple):
    """A member of a finite class, which a result gives by its name."""

    family: StructuredClass
    number: int

    def contains(self, point: int) -> bool:
        return self.family.contains(self.number, point)

    def parameters(self, examples: Examples) -> str:
        return self.family.distinct_member_name(self.number)


def numbers_of(members: Iterable[object]) -> list[int]:
    return [member.number for member in members if isinstance(member, NumberedMember)]


class Transposed(StructuredClass):
    """The dual of a class: its points and its members are exchanged."""

    def __init__(self, primal: StructuredClass) -> None:
        self.name = f"dual({primal.name})"
        self.primal, self.assumptions = primal, primal.assumptions
        self.member_count, self.point_count = primal.point_count, primal.member_count
        self.space = (
            primal.primal.space
            if isinstance(primal, Transposed)
            else f"the members of {primal.name}"
        )
        self.known_dual_at_most = primal.dimension_at_most
        self.known_at_most = (2 << max(primal.dimension_at_most, 0)) - 1  # Assouad
        self.by_theorem = primal.is_own_dual and primal.by_theorem
        dual = primal.known_at_most if primal.is_own_dual else primal.known_dual_at_most
        if dual is not None and dual < self.known_at_most:
            self.known_at_most = max(dual, 0)
            self.known_because = f"a theorem bounds the dual dimension of {primal.name}"
        require_writable(self.member_count.bit_length(), self.name)

    def contains(self, member: int, point: int) -> bool:
        return self.primal.contains(point, member)

    def rows(self, points: Sequence[int], budget: Budget) -> Iterable[tuple[int, int]]:
        """Turns the primal's rows round, if those are quick and it gives one for every member."""
        primal, labels = self.primal, self.member_count * self.point_count
        is_whole = points == range(self.point_count) and 0 < labels <= self.most_labels
        if is_whole and primal.most_labels == MOST_TABULATED:
            rows = dict(primal.rows(range(primal.point_count), budget))
            if len(rows) == primal.member_count:
                return enumerate(transposed([rows[at] for at in points], primal.point_count))
        return super().rows(points, budget)

    def sparse_rows(self) -> list[list[int]] | None:
        if (rows := self.primal.sparse_rows()) is None:
            return None
        columns: list[list[int]] = [[] for _ in range(self.member_count)]
        for row, ones in enumerate(rows):
            spend(1 + len(ones))
            for column in ones:
                columns[column].append(row)
        return columns

    def member_name(self, member: int) -> str:
        return self.primal.point_name(member)

    def point_name(self, point: int) -> str:
        return self.primal.member_name(point)

    def point_named(self, name: str) -> int | None:
        """The construction's points are found even where all are too many to list."""
        built = {self.point_name(at): at for one in self.constructions() for at in one.points}
        return built[name] if name in built else super().point_named(name)

    @cached_property
    def construction(self) -> Construction:
        return max(self.constructions(), key=lambda one: len(one.points))

    def constructions(self) -> Iterator[Construction]:
        if isinstance(self.primal, Transposed):
            yield from self.primal.primal.constructions()
        if self.primal.is_own_dual:
            yield self.primal.construction
        yield from map(self._by_assouad, self.primal.constructions())

    @staticmethod
    def _by_assouad(primal: Construction) -> Construction:
        """Member j is 1 on those of the primal's shattered points whose place has bit j."""
        bits = range(max(len(primal.points).bit_length() - 1, 0))
        places = range(len(primal.points))
        members = [primal.member(labeling_of(at >> bit & 1 for at in places)) for bit in bits]
        return Construction(members, primal.points.__getitem__) if members else Construction()


def require_writable(size_bits: float, name: str) -> None:
    """Refuses a class whose size is too long to write. Call it before working the size out."""
    if size_bits > MOST_BITS:
        raise InputError(
            f"the size of {quoted(name)} is past the limit of about {MOST_DIGITS:,} digits"
        )
