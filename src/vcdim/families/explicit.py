"""A finite class that is given member by member: a matrix, a list of sets or a graph."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from vcdim.caching import cached_property
from vcdim.families.base import FiniteClass
from vcdim.readers.incidence import Incidence
from vcdim.results.rows import EmbeddedRows

if TYPE_CHECKING:
    from vcdim.search.table_kernel import TableKernel

_MOST_SPELLED_OUT = 2**12  # rows that a result holds as a plain list


class ExplicitClass(FiniteClass):
    """A table in which a row is a classifier and a column is a point."""

    kind = "table"

    def __init__(self, table: Incidence) -> None:
        self._table = table
        self.name, self.assumptions, self.notes = table.name, table.assumptions, tuple(table.notes)
        self.read = table.read
        self.member_count, self.point_count = len(table.rows), len(table.columns)

    def table(self, check: Callable[[], None] = lambda: None) -> Incidence:
        return self._table

    def member_name(self, member: int) -> str:
        return self._table.rows[member]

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

    @cached_property
    def kernel(self) -> "TableKernel":
        from vcdim.search.table_kernel import TableKernel

        return TableKernel(self)

    @property
    def size(self) -> int:
        return self.kernel.built().native.rows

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
        return {**report, "evidence": {**self._origin(), "rows": rows}}

    def _embedded_rows(self, witness: list[int], names: tuple[str, ...]) -> Sequence[object]:
        if not witness:  # the search may have been stopped while it built its table
            return [{"name": self.member_name(0), "ones": []}] if self.member_count else []
        rows, starts, ones = self.kernel.built().native.labelings(witness)
        parts = array("I", rows), array("Q", starts), array("I", ones)
        embedded = EmbeddedRows(names, self._table.rows, *parts)
        return list(embedded) if len(embedded) <= _MOST_SPELLED_OUT else embedded

    def _labelings(self, points: list[int]) -> int:
        return self.kernel.built().native.count_labelings(points)

    def _origin(self) -> dict[str, Any]:
        return {"source": self._table.source}
