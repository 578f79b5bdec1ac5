"""Finite classes that a user gives: a matrix, a list of sets, a graph, or a `FiniteClass`.

No name gives such a class back, so its results hold the rows that `verify` needs.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from vcdim.core.arguments import whole_number
from vcdim.core.bits import as_signs
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, OutOfReach, quoted
from vcdim.core.stopping import Budget, spend
from vcdim.families.finite_class import FiniteClass
from vcdim.families.structured import NumberedMember, StructuredClass, Transposed
from vcdim.families.tabulated import TabulatedClass, WitnessReport
from vcdim.readers.incidence import Incidence, Numbered
from vcdim.results.evidence import (
    EmbeddedRow,
    EmbeddedTable,
    Evidence,
)
from vcdim.results.rows import EmbeddedRows
from vcdim.shapes.examples import Conflict, Examples

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded
    from vcdim.results.capacity import Dimension

_MOST_SPELLED_OUT = 2**12  # rows that a result holds as a plain list
MOST_EMBEDDED = 2**20  # labels of a whole table that a result holds
_MOST_DENSE = 2**30
_MOST_COMPARED_NAMES = 2**16


class GivenClass(TabulatedClass):
    """The wrapper of any class that a user gives. `source` says how it was read."""

    kind = "own"
    runs_user_code = True

    def __init__(self, definition: StructuredClass, source: dict[str, Any]) -> None:
        super().__init__(definition)
        self.source = source

    def transposed(self) -> "GivenClass":
        dual = GivenClass(Transposed(self.definition), {**self.source, "transposed": True})
        dual.name = self.name
        return dual

    def report_witness(self, witness: list[int]) -> WitnessReport:
        report = super().report_witness(witness)
        if not self.has_members:
            empty = "a class with no member shatters no set, so its dimension is -1"
            report["assumptions"] += (empty,)
        try:
            rows = self._embedded_rows(witness, report["witness"])
        except MemoryError:
            rows = None
            report["notes"] += (
                "the witness's rows do not fit in memory, so verify needs the file",
            )
        return {**report, "evidence": {**self.origin(), "rows": rows}}

    def _embedded_rows(
        self, witness: list[int], names: tuple[str, ...]
    ) -> Sequence[EmbeddedRow] | None:
        if not witness:  # the search may have been stopped while it built its table
            first = map(self.definition.member_name, range(min(1, self.member_count)))
            return [{"name": name, "ones": []} for name in first]
        rows, starts, ones = self.tabulated().native.labelings(witness)
        parts = array("I", rows), array("Q", starts), array("I", ones)
        embedded = EmbeddedRows(names, self.table_searcher.names.rows, *parts)
        return list(embedded) if len(embedded) <= _MOST_SPELLED_OUT else embedded

    def whole(self) -> Evidence:
        if self.member_count * self.point_count > MOST_EMBEDDED:
            return {**self.origin(), "table": None}
        definition, points = self.definition, range(self.point_count)
        table: EmbeddedTable = {
            "points": list(map(definition.point_name, points)),
            "members": list(map(definition.distinct_member_name, range(self.member_count))),
            "rows": [as_signs(row, len(points)) for _, row in definition.rows(points, Budget())],
        }
        return {**self.origin(), "table": table}

    def origin(self) -> Evidence:
        return {"source": self.source}


class ExplicitClass(GivenClass):
    """The wrapper of a table that is written out."""

    kind = "table"
    starts_from_theorems = runs_user_code = False

    def __init__(self, table: Incidence, known: StructuredClass | None = None) -> None:
        """`known` is the class that the table was written out from, whose bounds it keeps."""
        super().__init__(WrittenOut(table, known), table.source)
        self._table, self.notes, self.read = table, tuple(table.notes), table.read

    @classmethod
    def combining(cls, family: TabulatedClass, files: "list[ExplicitClass]") -> "ExplicitClass":
        """Writes out a combinator of files."""
        table = family.table()
        notes, table.read, table.source = read_together(files)
        table.notes, table.assumptions = list(notes), family.assumptions
        return cls(table, family.definition)

    @property
    def size(self) -> int:
        return self.tabulated().native.rows

    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        sized = super().capacity(find_dimension)
        report = sized.report()
        report["assumptions"] += ("the samples, and the points met later, are points of the table",)
        sized.table_points = self.point_count
        return sized

    def table(self) -> Incidence:
        return self._table

    def row_name(self, row: int) -> str:
        return self.definition.distinct_member_name(row)

    def transposed(self) -> "ExplicitClass":
        table = self.table()
        return ExplicitClass(
            replace(
                table,
                rows=table.columns,
                columns=_distinct(table.rows),
                one_rows=table.one_columns,
                one_columns=table.one_rows,
                source={**table.source, "transposed": True},
            ),
            Transposed(self.definition),
        )

    def _count_at_once(self, points: list[int]) -> int | None:
        return self.tabulated().native.count_labelings(points)


def read_together(files: Sequence[ExplicitClass]) -> tuple[tuple[str, ...], str, dict[str, Any]]:
    """The `notes`, `read` and `source` of a combinator of these files."""
    first, *others = (file.source for file in files)
    return (
        tuple(note for file in files for note in file.notes),
        "; ".join(str(file.read) for file in files),
        {key: own for key, own in first.items() if all(one.get(key) == own for one in others)},
    )


class WrittenOut(StructuredClass):
    """A table in which a row is a classifier and a column is a point."""

    is_written_out = has_table = True

    def __init__(self, table: Incidence, known: StructuredClass | None = None) -> None:
        self._table, self.name, self.assumptions = table, table.name, table.assumptions
        self.member_count, self.point_count = len(table.rows), len(table.columns)
        if known and known.dimension_at_most < self.dimension_at_most:
            self.known_at_most, self.known_because = known.dimension_at_most, known.known_because
        self.known_dual_at_most = known.known_dual_at_most if known else None

    def member_name(self, member: int) -> str:
        return self._table.rows[member]

    def distinct_member_name(self, member: int) -> str:
        return self._distinct_names[member]

    @cached_property
    def _distinct_names(self) -> Sequence[str]:
        return _distinct(self._table.rows)

    def point_name(self, point: int) -> str:
        return self._table.columns[point]

    @cached_property
    def points_by_name(self) -> dict[str, int]:
        return {name: point for point, name in enumerate(self._table.columns)}

    @cached_property
    def _ones(self) -> set[tuple[int, int]]:
        return set(zip(self._table.one_rows, self._table.one_columns, strict=True))

    def contains(self, member: int, point: int) -> bool:
        return (member, point) in self._ones

    def sparse_rows(self) -> list[list[int]]:
        rows: list[list[int]] = [[] for _ in range(self.member_count)]
        spend(len(self._table.one_rows))
        for row, column in zip(self._table.one_rows, self._table.one_columns, strict=True):
            rows[row].append(column)
        return [sorted(set(ones)) for ones in rows]

    def label(self, points: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """Makes one pass over the ones, since the table is often sparse."""
        rows_of: dict[int, set[int]] = {point: set() for point in points}
        for row, column in zip(self._table.one_rows, self._table.one_columns, strict=True):
            if column in rows_of:
                rows_of[column].add(row)
        ones: dict[int, list[int]] = {}
        for point in points:
            for row in rows_of[point]:
                ones.setdefault(row, []).append(point)
        return (tuple(ones.get(row, ())) for row in range(self.member_count))

    def fit(self, examples: Examples, budget: Budget) -> NumberedMember | Conflict:
        if self.member_count * len(examples.points) <= _MOST_DENSE:
            return super().fit(examples, budget)
        budget.spend(len(self._table.one_rows) + self.member_count)
        wanted = tuple(examples.points[at] for at in examples.places(True))
        fitting = (row for row, ones in enumerate(self.label(examples.points)) if ones == wanted)
        member = next(fitting, None)
        return (
            Conflict(range(len(examples.points)))
            if member is None
            else NumberedMember(self, member)
        )

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        if self.member_count * len(points) > _MOST_DENSE:
            raise OutOfReach(f"{self.name} has more than {_MOST_DENSE:,} labels to hold, the limit")
        places: dict[int, int] = {}
        for place, point in enumerate(points):
            places[point] = places.get(point, 0) | 1 << place
        rows = [0] * self.member_count
        ones = zip(self._table.one_rows, self._table.one_columns, strict=True)
        while batch := list(islice(ones, 2**16)):
            budget.spend(len(batch))
            for row, column in batch:
                if column in places:
                    rows[row] |= places[column]
        return enumerate(rows)


class OwnClass(StructuredClass):
    """A user's `FiniteClass`, of which it reads only the names in that contract."""

    def __init__(self, own: FiniteClass) -> None:
        title = type(own).__name__
        if lacking := [
            key for key in ("name", "member_count", "point_count") if not hasattr(own, key)
        ]:
            raise InputError(f"{title} has no {lacking[0]}, which a FiniteClass needs")
        self._own, self.name = own, str(own.name)
        self.member_count = whole_number(own.member_count, f"the member_count of {title}")
        self.point_count = whole_number(own.point_count, f"the point_count of {title}")
        self.contains = own.contains  # type: ignore[method-assign]  # a call less for each label
        if self.point_count <= _MOST_COMPARED_NAMES:
            self._require_distinct_points()

    def contains(self, member: int, point: int) -> bool:
        return self._own.contains(member, point)

    def member_name(self, member: int) -> str:
        if self.member_count > _MOST_COMPARED_NAMES:
            return str(self._own.member_name(member))
        return self._member_names[member]

    @cached_property
    def _member_names(self) -> Sequence[str]:
        return _distinct([str(self._own.member_name(one)) for one in range(self.member_count)])

    def point_name(self, point: int) -> str:
        return str(self._own.point_name(point))

    def symmetries(self) -> Iterable[Sequence[int]]:
        return self._own.symmetries()

    def _require_distinct_points(self) -> None:
        if len(last := self.points_by_name) < self.point_count:
            names = map(self.point_name, range(self.point_count))
            twice = next(name for point, name in enumerate(names) if last[name] != point)
            raise InputError(f"{self.name} gives two points the name {quoted(twice)}")


def _distinct(names: Sequence[str]) -> Sequence[str]:
    """Makes the names distinct: if any of them repeat, each gets its place as well."""
    if isinstance(names, Numbered) or len(set(names)) == len(names):
        return names
    return [f"{name} #{row}" for row, name in enumerate(names)]
