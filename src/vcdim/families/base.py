"""What every hypothesis class can say of itself, and what a finite one adds.

A question asks a class what it can do, and never what type it is.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from vcdim.bits import labeling_of, ones_of
from vcdim.budget import Budget, spend
from vcdim.caching import cached_property, uncached
from vcdim.errors import OutOfReach, option
from vcdim.families.sample import Obstacle, Sample, counts_of_prefixes, obstacle_in_prefixes
from vcdim.families.spec import Spec
from vcdim.lazy import lazy_imports
from vcdim.readers.options import ReadOptions

with lazy_imports():
    from vcdim.bounds.sized import SizeAndDimension
    from vcdim.combinatorics import sauer_sum
    from vcdim.readers.incidence import Incidence, Named
    from vcdim.readers.points import points_by_names
    from vcdim.results.count import Count
    from vcdim.search import machine
    from vcdim.search.table_group import group_for
    from vcdim.search.table_searcher import TableSearcher

if TYPE_CHECKING:
    from fractions import Fraction

    from vcdim.bounds.answers import Bounded, Subject
    from vcdim.results.capacity import Dimension, Growth
    from vcdim.sat.encodings import Encoding
    from vcdim.search.proven import ProvenBounds
    from vcdim.search.runner import Runner
    from vcdim.search.searcher import Searcher
    from vcdim.search.set_system import PortableSetSystem
    from vcdim.shapes import Point
    from vcdim.shapes.regions import Regions, View
    from vcdim.symmetry.group import Group

MOST_ENUMERATED = 2**24  # labels worked out one by one, which take some seconds
MOST_TABULATED = 2**26  # labels of a class that works out whole rows at once
_MOST_QUICK = 2**21
_SHARE_FOR_BITS = 32  # of the memory: the lists of a table's ones take up to 32 times its bits
_MOST_PACKED_LINES = 2**20  # members, and points, of a table with more labels than that


class Construction(NamedTuple):
    """A shattered set that takes no search."""

    points: Sequence[int] = ()
    member: Callable[[int], int] = lambda labeling: 0
    """One that gives the points this labeling."""


class SmallerCase(NamedTuple):
    """A class that is quick to search, and that a larger one includes on its first points."""

    family: "FiniteClass"
    member: Callable[[int], int] = lambda member: member
    """The larger class's number for a member."""

    def renumbered(self, outer: Callable[[int], int]) -> "SmallerCase":
        """For a class that in turn includes the larger one."""
        return SmallerCase(self.family, lambda member: outer(self.member(member)))


class HypothesisClass(ABC):
    """A family of classifiers."""

    name: str
    kind: str
    """Tells `verify` how to get the class back. docs/formats.md lists the kinds."""
    labels = 2
    assumptions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    read: str | None = None
    share: "Fraction | int" = 1
    """Of δ. It is less than 1 if the class is one of many sizes, and the data chose it."""
    is_a_model = False
    """Whether it stands for a model that a user handed in."""
    space: str | None = None
    """What its points are, in words. Only classes on one space combine, and None is any."""

    # For a class in `named`:
    example: ClassVar[str]
    meaning: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()
    usual_size: ClassVar[str | None] = None
    """What follows the colon if the name is bare. Empty for a name that takes no size."""
    operands: ClassVar[int] = 0
    """How many classes it takes in brackets."""
    takes_points: ClassVar[bool] = False
    """Whether the last of those is a file of points instead."""

    count_options: tuple[str, ...] | None = None
    """The keywords that `count` takes. None if the class cannot count."""
    has_own_test = False
    """Whether a user's test of labels is all that is known of it."""
    has_label_table = False
    """Whether it is a table of any labels, which a dimension's `measure_labels` searches."""
    labels_are_numbers = False
    """Whether those labels can be held against a threshold."""
    features: int | None = None
    """The coordinates of a point, if it has any."""
    needs_distances = False
    """Whether stretching one axis can change its labelings."""

    @classmethod
    def from_spec(cls, spec: Spec, *operands: "HypothesisClass") -> "HypothesisClass":
        raise NotImplementedError

    @property
    def searchable(self) -> "FiniteClass | None":
        """Itself, if it has members and points to search through."""
        return None

    @property
    def encoding(self) -> "Encoding | None":
        """The clauses for a member of it, or of a class that includes it, if there are any."""
        return None

    @property
    def size(self) -> int | None:
        """An upper bound on the number of different classifiers, if that is finite."""
        return None

    @property
    def fingerprint(self) -> str:
        """What a checkpoint knows the class by."""
        return self.name

    def known_dimension(self) -> "Dimension":
        """By theorem, for a class that is not searched."""
        raise NotImplementedError

    def known_relative(self, kind: str) -> "Dimension":
        """The same for another kind of dimension."""
        raise NotImplementedError

    def known_growth(self, points: int) -> "Growth":
        raise NotImplementedError

    def after_search(self, find_dimension: "Callable[[], Dimension]") -> "HypothesisClass":
        """For `known_growth` to use what a search of its dimension finds, if that can help."""
        return self

    @abstractmethod
    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        """The class as the inequalities see it. One that gains by a search may call for it."""

    def as_published(self) -> "Subject | None":
        """The formulas that de Mello et al. print for the class, if their paper covers it."""
        return None

    def read_points(self, source: object, options: ReadOptions) -> Sample:
        """The points in a file or a list. See `vcdim.count_labelings`."""
        raise NotImplementedError

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> "Count":
        raise NotImplementedError

    def labelings(self, points: Sequence[Any], budget: Budget) -> Collection[int]:
        """Each labeling of these points once. It uses no native code."""
        raise NotImplementedError

    def require_listable(self, points: Sequence[Any], runner: "Runner") -> None:
        """Raises OutOfReach if it can tell sooner than `labelings` that there are too many."""
        return

    def obstacle(self, points: Sequence[Any], budget: Budget) -> Obstacle | None:
        """Labels for some of the points that no member gives. None if they are shattered."""
        return obstacle_in_prefixes(self.labelings, points, budget)

    def missing_labeling(self, points: Sequence[Any], budget: Budget) -> str | None:
        """In + and -. Points that play no part in making it impossible are labelled -."""
        if (obstacle := self.obstacle(points, budget)) is None:
            return None
        return "".join("+" if obstacle.get(place) else "-" for place in range(len(points)))

    def unlabelled(self, points: "list[Point]") -> tuple[int, str] | None:
        """The place of a point to which the class gives no label, and why."""
        return None

    def regions(self, view: "View", budget: Budget) -> "Regions | None":
        """For each labeling that occurs, a member that gives it, if members have a shape."""
        return None

    def whole(self) -> dict[str, Any]:
        """The keys of a result whose check needs the whole class, if its name is not enough."""
        return {}

    def report(self) -> dict[str, Any]:
        """The fields of a result that describe the class."""
        return {
            "class_name": self.name,
            "class_kind": self.kind,
            "assumptions": self.assumptions,
            "notes": self.notes,
            "read": self.read,
        }

    def __getstate__(self) -> dict[str, Any]:
        """Without what it has cached, which may be native code's and is worked out again."""
        return uncached(self)

    def __repr__(self) -> str:
        return f"<hypothesis class {self.name}>"


class FiniteClass(HypothesisClass):
    """A base for your own finite class, whose members and points are numbered from 0.

    A subclass needs a `name`, the two counts, and `contains`.

    Examples:
        >>> import vcdim
        >>> class Rays(vcdim.FiniteClass):
        ...     name, member_count, point_count = "rays on 5 points", 6, 5
        ...
        ...     def contains(self, member, point):
        ...         return point >= member
        >>> vcdim.dimension(Rays()).value
        1
    """

    kind = "enumerated"
    count_options: tuple[str, ...] | None = ()

    member_count: int
    """How many classifiers there are."""
    point_count: int
    """How many points there are."""
    known_at_most: int | None = None
    """A theorem's upper bound on the dimension."""
    by_theorem = False
    """Whether the dimension never needs the table."""
    is_written_out = False
    """Whether it holds its table, so that `label` is quick at any size."""
    starts_from_theorems = True
    """Whether `known_at_most` and `construction` give the search its first bounds."""
    most_labels = MOST_ENUMERATED
    """In its table. A class with a quick `rows` takes MOST_TABULATED."""

    @abstractmethod
    def contains(self, member: int, point: int) -> bool:
        """Whether the member labels the point 1. `verify` trusts it, so keep it plain."""

    def member_name(self, member: int) -> str:
        """What results call the member; by default its number."""
        return str(member)

    def distinct_member_name(self, member: int) -> str:
        """For a witness that lists members. No two share one."""
        return self.member_name(member)

    def row_name(self, row: int) -> str:
        """The member in a row of the table, once that is built. No two rows share a name."""
        return self.table_searcher.names.rows[row]

    def point_name(self, point: int) -> str:
        """What results call the point; by default its number."""
        return str(point)

    def point_named(self, name: str) -> int | None:
        return self.points_by_name.get(name)

    @cached_property
    def construction(self) -> Construction:
        """It is all that is known from below once the table is too large."""
        return Construction()

    def smaller_cases(self) -> Iterable[SmallerCase]:
        """What they shatter, this class does too."""
        return ()

    def itself_or_smaller(self) -> Iterable[SmallerCase]:
        return [SmallerCase(self)] if self.is_quick_to_tabulate else self.smaller_cases()

    def symmetries(self) -> Iterable[Sequence[int]]:
        """Generators of a group: each permutes the points, and keeps the table the same but for
        the order of its rows and the complements of some columns."""
        return ()

    @cached_property
    def searcher(self) -> "Searcher":
        """The search. Override it only to do better than the table allows."""
        return self.table_searcher

    @cached_property
    def table_searcher(self) -> "TableSearcher":
        return TableSearcher(self.name, self.most_members)

    def tabulated(self, runner: "Runner | None" = None) -> "PortableSetSystem":
        """The table as the native searches take it. It is built once."""
        if not (searcher := self.table_searcher).is_loaded:
            check = runner.check if runner else None
            if self._surely_fits or self.is_written_out:
                searcher.load(self.table(check))
            else:
                has_time_limit = bool(runner and runner.settings.has_time_limit)
                searcher.load_packed(*self._packed_table(check, has_time_limit))
        return searcher.system

    def group(self, runner: "Runner") -> "Group":
        """The symmetries of the table that the search is to use."""
        system = self.tabulated(runner).native
        runner.reporter.doing = "looking for symmetries"
        own = list(map(list, self.symmetries())) if runner.settings.symmetry == "auto" else []
        return group_for(self.table_searcher.names, system, own, runner)

    def prepare(self, runner: "Runner", dimension: "ProvenBounds") -> None:
        """Hands its searcher all that a search needs, so that no search calls back."""
        if self.searcher.needs_table:
            runner.reporter.doing = "building the table"
            self.tabulated(runner)
        self.searcher.prepare(runner, dimension)
        if self.searcher.needs_table:
            runner.use_group(self.group(runner))

    def transposed(self) -> "FiniteClass | None":
        """Its dual, if it has a quicker way to that than `dual(A)` has."""
        return None

    @property
    def searchable(self) -> "FiniteClass":
        return self

    @property
    def size(self) -> int:
        return self.member_count

    @property
    def most_members(self) -> int:
        """`size`, or a larger number that costs nothing."""
        return self.size

    @property
    def known_members(self) -> int:
        """The same, but fewer once a search has dropped the repeats."""
        return self.searcher.most_members if "searcher" in vars(self) else self.most_members

    @property
    def dimension_at_most(self) -> int:
        """At no cost: d points take 2^d members."""
        by_size = self.most_members.bit_length() - 1
        return by_size if self.known_at_most is None else min(by_size, self.known_at_most)

    @property
    def has_table(self) -> bool:
        """Whether its table is worth building. It may still turn out too large."""
        return self._surely_fits

    @property
    def _surely_fits(self) -> bool:
        return max(self.most_members, 4) * self.point_count <= self.most_labels

    @property
    def is_quick_to_tabulate(self) -> bool:
        return self.most_members * self.point_count <= _MOST_QUICK

    @property
    def fingerprint(self) -> str:
        if self.searcher.needs_table:
            if not (self._surely_fits or self.is_written_out):
                return self.name
            self.tabulated()
        return self.searcher.fingerprint

    @cached_property
    def points_by_name(self) -> dict[str, int]:
        self._require_enumerable(self.point_count, "points")
        return {self.point_name(point): point for point in range(self.point_count)}

    def label(self, points: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """For each member, those of the points that it labels 1, in the order given."""
        self._require_enumerable(self.member_count * max(1, len(points)), "labels to work out")
        for member in range(self.member_count):
            spend(4 * len(points))
            yield tuple(point for point in points if self.contains(member, point))

    def rows(self, points: Sequence[int], budget: Budget) -> Iterable[tuple[int, int]]:
        """Members with their labelings of the points: enough to have every labeling.

        Their order is part of the table's digest.
        """
        self._require_enumerable(self.member_count * max(1, len(points)), "labels to work out")
        for member in range(self.member_count):
            budget.spend(4 * len(points))
            yield member, labeling_of(self.contains(member, point) for point in points)

    def members_by_labeling(self, points: Sequence[int], budget: Budget) -> dict[int, int]:
        """The first member that gives each labeling."""
        members: dict[int, int] = {}
        for member, labeling in self.rows(points, budget):
            members.setdefault(labeling, member)
            if not len(members) % 1024:
                budget.hold(members, len(points))
        return members

    def labelings(self, points: Sequence[int], budget: Budget) -> Collection[int]:
        return self.members_by_labeling(points, budget).keys()

    def require_table(self) -> None:
        if not self.has_table:
            raise self._too_large(self.most_labels)

    def _too_large(self, most: int, why: str = "") -> OutOfReach:
        return OutOfReach(f"{self.name} has more than {most:,} labels in its table, the limit{why}")

    def table(self, check: Callable[[], None] | None = None) -> "Incidence":
        """Worked out anew, with frequent calls to `check`."""
        self.require_table()
        points, members = range(self.point_count), list[int]()
        table = Incidence(
            self.name, Named(members, self.member_name), Named(points, self.point_name)
        )
        (budget := Budget(check, inf)).spend(self.point_count)
        for row, (member, labeling) in enumerate(self._rows_within(self.most_labels, budget)):
            budget.spend(50 + self.point_count)
            members.append(member)
            table.add_row(row, ones_of(labeling))
        return table

    def _packed_table(
        self, check: Callable[[], None] | None, has_time_limit: bool
    ) -> tuple[Sequence[str], Sequence[str], bytearray]:
        """The names of the members and points, and the rows as bits, for a table with many ones.

        Only a time limit lifts the limit on labels, since the search may then take weeks.
        """
        most_labels = 8 * machine.memory_allowance() // _SHARE_FOR_BITS
        if not self.has_table:
            if self.most_labels < MOST_TABULATED or self._longest_side > _MOST_PACKED_LINES:
                raise self._too_large(self.most_labels)
            if self.most_members * self.point_count > most_labels:
                raise self._too_large(most_labels, " for this machine's memory")
        members, bits, budget = list[int](), bytearray(), Budget(check, inf)
        row_bytes = (self.point_count + 63) // 64 * 8
        most_labels, why = min(most_labels, _MOST_PACKED_LINES * self.point_count), ""
        if not has_time_limit and self.most_labels < most_labels:
            most_labels, why = self.most_labels, f" without {option('time_limit')}"
        for member, labeling in self._rows_within(most_labels, budget, why):
            budget.spend(20 + row_bytes // 8)
            members.append(member)
            bits += labeling.to_bytes(row_bytes, "little")
        points = Named(range(self.point_count), self.point_name)
        return Named(members, self.member_name), points, bits

    @property
    def _longest_side(self) -> int:
        return max(self.most_members, self.point_count)

    def _rows_within(
        self, most_labels: int, budget: Budget, why: str = ""
    ) -> Iterable[tuple[int, int]]:
        """All rows. If they may be too many, that is found out before any is written."""
        rows = self.rows(range(self.point_count), budget)
        if self.most_members * self.point_count <= most_labels:
            return rows
        most = most_labels // self.point_count
        if len(listed := list(islice(rows, most + 1))) > most:
            raise self._too_large(most_labels, why)
        return listed

    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        size, fields = max(self.size, 1), self.report()
        if find_dimension is None:
            shattered = len(self.construction.points)
            return SizeAndDimension(self.name, size, self.known_at_most, shattered, **fields)
        found = find_dimension()
        fields |= {key: getattr(found, key) for key in ("notes", "stats", "stopped")}
        return SizeAndDimension(self.name, size, max(found.upper or 0, 0), found.lower, **fields)

    def read_points(self, source: object, options: ReadOptions) -> Sample:
        return self._sample(points_by_names(source, self.point_named, self.name, options))

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> "Count":
        labelings, ending = self._count(list(dict.fromkeys(sample.points)), runner)
        return Count(
            method="enumeration",
            lower=labelings.lower,
            upper=labelings.upper,
            points=len(sample.points),
            **{**self.report(), **sample.fields, **ending},
        )

    def report_witness(self, witness: list[int]) -> dict[str, Any]:
        """`report`, with the points that prove a lower bound and what `verify` needs for them."""
        known = self._names_shown  # a name can be long, and a table of results repeats it
        known |= {point: self.point_name(point) for point in witness if point not in known}
        return {**self.report(), "witness": tuple(map(known.__getitem__, witness))}

    @cached_property
    def _names_shown(self) -> dict[int, str]:
        return {}

    def origin(self) -> dict[str, Any]:
        """The keys of a result that say how to get the class back, if its name does not."""
        return {}

    def whole(self) -> dict[str, Any]:
        return self.origin()

    def _sample(self, points: list[int], **fields: Any) -> Sample:
        names = list(map(self.point_name, points))
        return Sample(points, {"evidence": {**self.origin(), "names": names}, **fields}, names)

    def _count(self, points: list[int], runner: "Runner") -> "tuple[ProvenBounds, dict[str, Any]]":
        def count(some: Sequence[int], budget: Budget) -> int:
            return len(self.labelings(some, budget))

        most = sauer_sum(len(points), self.dimension_at_most, cap=self.size)
        labelings = counts_of_prefixes(count, points, most, runner)
        return labelings, runner.reporter.ending() if labelings.open else {}

    def _require_enumerable(self, count: int, what: str) -> None:
        if count > MOST_ENUMERATED:
            raise OutOfReach(f"{self.name} has more than {MOST_ENUMERATED:,} {what}, the limit")
