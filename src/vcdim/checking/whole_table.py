"""All the different members of a finite class, for the checks that need them all."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from vcdim.checking import classes
from vcdim.checking.claims import VerifyOptions, refuse_file
from vcdim.checking.saved import Refuted
from vcdim.core.bits import from_signs, transposed
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, quoted
from vcdim.core.stopping import MOST_STEPS, Budget, spend
from vcdim.families.explicit import ExplicitClass, GivenClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.results.evidence import EmbeddedTable, SavedWithEvidence
from vcdim.results.schema import Saved

LABELS_FOR_A_ONE = 64  # a file with more is checked as sets of points

Ones = frozenset[int]
T = TypeVar("T")
Row = TypeVar("Row", int, Ones)


@dataclass
class Table(ABC, Generic[Row]):
    """A row is the points that it labels 1, as bits or as a set. Both know `&` and `^`."""

    name: str
    points: dict[str, int]
    members: dict[str, Row]
    """The labeling that each member gives to all points, by the member's name."""
    checked: tuple[str, ...]
    caveats: tuple[str, ...] = ()

    @cached_property
    def rows(self) -> list[Row]:
        return list(dict.fromkeys(self.members.values()))

    @abstractmethod
    def row_of(self, points: Iterable[int]) -> Row:
        """The row that labels just these different points 1."""

    @abstractmethod
    def cut(self, points: Iterable[int]) -> tuple[list[int], int]:
        """These columns, on rows that give them every labeling they get, and all of those rows."""

    def points_named(self, names: Iterable[str]) -> list[int]:
        return [self._named(self.points, "point", name) for name in names]

    def set_named(self, names: Iterable[str]) -> frozenset[int]:
        points = self.points_named(names)
        if len(different := frozenset(points)) < len(points):
            raise Refuted("a set of points names one of them twice")
        return different

    def member(self, name: str) -> Row:
        return self._named(self.members, "member", name)

    def _named(self, known: dict[str, T], what: str, name: str) -> T:
        if name not in known:
            raise Refuted(f"{self.name} has no {what} named {quoted(name)}")
        return known[name]


class WholeTable(Table[int]):
    def row_of(self, points: Iterable[int]) -> int:
        return sum(1 << point for point in points)

    def columns(self, rows: list[int]) -> list[int]:
        """For each point, those of these rows that label it 1."""
        return transposed(rows, len(self.points))

    def cut(self, points: Iterable[int]) -> tuple[list[int], int]:
        return [self._columns[point] for point in points], (1 << len(self.rows)) - 1

    @cached_property
    def _columns(self) -> list[int]:
        return self.columns(self.rows)


class SparseTable(Table[Ones]):
    def row_of(self, points: Iterable[int]) -> Ones:
        return frozenset(points)

    @cached_property
    def holders(self) -> dict[int, list[int]]:
        return holders_in(self.rows)

    def cut(self, points: Iterable[int]) -> tuple[list[int], int]:
        columns, count = as_bits([self.holders[point] for point in points])
        return columns, (1 << count + (count < len(self.rows))) - 1


def holders_in(rows: Sequence[Ones]) -> dict[int, list[int]]:
    """For each point, the places of the rows that label it 1."""
    holders = defaultdict(list)
    for place, row in enumerate(rows):
        spend(len(row))
        for point in row:
            holders[point].append(place)
    return holders


def as_bits(sets: Iterable[Iterable[int]]) -> tuple[list[int], int]:
    """The sets as bits, with their items numbered afresh, and the number of those."""
    places: dict[int, int] = {}
    bits = [sum([1 << places.setdefault(item, len(places)) for item in one]) for one in sets]
    return bits, len(places)


def named_table(saved: Saved, given: VerifyOptions) -> WholeTable:
    """Builds the table of the built-in class that the result names."""
    wrapper = classes.built_in(saved, TabulatedClass)
    refuse_file(saved, given)
    wrapper.require_table()
    family = wrapper.definition
    rows = family.members_by_labeling(range(family.point_count), Budget(steps=10 * MOST_STEPS))
    members = {family.member_name(member): row for row, member in rows.items()}
    return WholeTable(family.name, family.points_by_name, members, ("class", "class_kind"))


def whole_table(saved: SavedWithEvidence, given: VerifyOptions) -> WholeTable:
    """Gets the table from the class's name, from its file, or else from the result."""
    table = _table_or_class(saved, given)
    return table if isinstance(table, WholeTable) else _as_whole_table(saved, table)


def dense_or_sparse_table(saved: SavedWithEvidence, given: VerifyOptions) -> Table[Any]:
    """As `whole_table`, but a sparse file that the result does not hold stays sparse."""
    table = _table_or_class(saved, given)
    if isinstance(table, WholeTable):
        return table
    if isinstance(table, ExplicitClass) and not saved.evidence.get("table"):
        ones, definition = table.table(), table.definition
        if table.member_count * table.point_count > LABELS_FOR_A_ONE * len(ones.one_rows):
            rows: list[list[int]] = [[] for _ in range(table.member_count)]
            for row, point in zip(ones.one_rows, ones.one_columns, strict=True):
                rows[row].append(point)
            members = {
                definition.distinct_member_name(at): Ones(row) for at, row in enumerate(rows)
            }
            return SparseTable(
                definition.name, definition.points_by_name, members, ("class_kind", "table")
            )
    return _as_whole_table(saved, table)


def _table_or_class(saved: SavedWithEvidence, given: VerifyOptions) -> WholeTable | GivenClass:
    if classes.is_named(saved):
        return named_table(saved, given)
    classes.require_own_name(saved)
    if given.source is not None:
        return classes.given_table(saved, given)
    if stated := saved.evidence.get("table"):
        return _embedded(saved.class_name, stated)
    raise InputError(f"{saved.name} is too large to hold its table; give the class's file too")


def _as_whole_table(saved: SavedWithEvidence, family: GivenClass) -> WholeTable:
    stated, table = saved.evidence.get("table"), family.definition
    embedded = _embedded(saved.class_name, stated) if stated else None
    rows_in_turn = table.rows(range(table.point_count), Budget(steps=10 * MOST_STEPS))
    members = {table.distinct_member_name(member): row for member, row in rows_in_turn}
    if embedded and (embedded.points, embedded.members) != (table.points_by_name, members):
        raise Refuted(f"the result's table is not that of {table.name}")
    return WholeTable(table.name, table.points_by_name, members, ("class_kind", "table"))


def _embedded(name: str, table: EmbeddedTable) -> WholeTable:
    points, members, rows = table["points"], table["members"], table["rows"]
    if (
        len(set(points)) < len(points)
        or not len(set(members)) == len(members) == len(rows)
        or any(len(row) != len(points) or row.strip("+-") for row in rows)
    ):
        raise Refuted("the table does not have a row of + and - for each of its members")
    return WholeTable(
        name,
        {point: at for at, point in enumerate(points)},
        dict(zip(members, map(from_signs, rows), strict=True)),
        ("class_kind",),
        ("The embedded table was not compared with the class's file.",),
    )
