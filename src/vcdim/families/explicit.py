"""A finite class that is given member by member: a matrix, a list of sets or a graph."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from vcdim.bits import as_signs
from vcdim.budget import Budget
from vcdim.caching import cached_property
from vcdim.errors import OutOfReach
from vcdim.families.base import FiniteClass, HypothesisClass
from vcdim.lazy import lazy_imports
from vcdim.readers.incidence import Incidence, Numbered
from vcdim.results.rows import EmbeddedRows

with lazy_imports():
    from vcdim.search.proven import ProvenBounds

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded
    from vcdim.results.capacity import Dimension
    from vcdim.search.runner import Runner

_MOST_SPELLED_OUT = 2**12  # rows that a result holds as a plain list
_MOST_EMBEDDED = 2**20  # labels of a whole table that a result holds
_MOST_DENSE = 2**30


class ExplicitClass(FiniteClass):
    """A table in which a row is a classifier and a column is a point."""

    kind = "table"
    is_written_out = True
    starts_from_theorems = False

    def __init__(self, table: Incidence) -> None:
        self._table = table
        self.name, self.assumptions, self.notes = table.name, table.assumptions, tuple(table.notes)
        self.read = table.read
        self.member_count, self.point_count = len(table.rows), len(table.columns)

    @classmethod
    def combining(cls, family: HypothesisClass, files: "list[ExplicitClass]") -> "ExplicitClass":
        """A combinator of files, written out."""
        assert isinstance(family, FiniteClass)
        table = family.table()
        table.notes = [note for file in files for note in file.notes]
        table.assumptions = family.assumptions
        table.read = "; ".join(str(file.read) for file in files)
        first, *others = (file.table().source for file in files)
        table.source = {
            key: value
            for key, value in first.items()
            if all(one.get(key) == value for one in others)
        }
        return cls(table)

    @property
    def has_table(self) -> bool:
        return True

    @property
    def most_members(self) -> int:
        return self.member_count

    def table(self, check: Callable[[], None] | None = None) -> Incidence:
        return self._table

    def member_name(self, member: int) -> str:
        return self._table.rows[member]

    def row_name(self, row: int) -> str:
        return self.distinct_member_names[row]

    def distinct_member_name(self, member: int) -> str:
        return self.distinct_member_names[member]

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

    def label(self, points: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """One pass over the ones, since the table is often sparse."""
        rows_of: dict[int, set[int]] = {point: set() for point in points}
        for row, column in zip(self._table.one_rows, self._table.one_columns, strict=True):
            if column in rows_of:
                rows_of[column].add(row)
        ones: dict[int, list[int]] = {}
        for point in points:
            for row in rows_of[point]:
                ones.setdefault(row, []).append(point)
        return (tuple(ones.get(row, ())) for row in range(self.member_count))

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

    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        sized = super().capacity(find_dimension)
        report = sized.report()
        report["assumptions"] += ("the samples, and the points met later, are points of the table",)
        report["table_points"] = self.point_count
        return sized

    @property
    def size(self) -> int:
        return self.tabulated().native.rows

    def report_witness(self, witness: list[int]) -> dict[str, Any]:
        report = super().report_witness(witness)
        if not self.member_count:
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

    def _embedded_rows(self, witness: list[int], names: tuple[str, ...]) -> Sequence[object]:
        if not witness:  # the search may have been stopped while it built its table
            return [{"name": self.member_name(0), "ones": []}] if self.member_count else []
        rows, starts, ones = self.tabulated().native.labelings(witness)
        parts = array("I", rows), array("Q", starts), array("I", ones)
        embedded = EmbeddedRows(names, self._table.rows, *parts)
        return list(embedded) if len(embedded) <= _MOST_SPELLED_OUT else embedded

    def _count(self, points: list[int], runner: "Runner") -> "tuple[ProvenBounds, dict[str, Any]]":
        labelings = self.tabulated().native.count_labelings(points)
        return ProvenBounds(labelings, labelings), {}

    @cached_property
    def distinct_member_names(self) -> Sequence[str]:
        """For a witness that lists members. If names repeat, each gets its row's number."""
        names = self._table.rows
        if isinstance(names, Numbered) or len(set(names)) == len(names):
            return names
        return [f"{name} #{row}" for row, name in enumerate(names)]

    def transposed(self) -> "ExplicitClass":
        table = self._table
        return ExplicitClass(
            replace(
                table,
                rows=table.columns,
                columns=self.distinct_member_names,
                one_rows=table.one_columns,
                one_columns=table.one_rows,
                source={**table.source, "transposed": True},
            )
        )

    def whole(self) -> dict[str, Any]:
        if self.member_count * self.point_count > _MOST_EMBEDDED:
            return {**self.origin(), "table": None}
        rows = self.rows(range(self.point_count), Budget())
        table = {
            "points": list(self._table.columns),
            "members": list(self.distinct_member_names),
            "rows": [as_signs(row, self.point_count) for _, row in rows],
        }
        return {**self.origin(), "table": table}

    def origin(self) -> dict[str, Any]:
        return {"source": self._table.source}
