"""The search tree of a finite class, for the second search."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vcdim.checking.plain_group import PlainGroup
from vcdim.checking.plain_search import Labels, Names, Node, Path, halving
from vcdim.readers.incidence import Incidence


@dataclass(frozen=True)
class _Stabilizer:
    point_names: Sequence[str]
    root: int
    group: PlainGroup
    chosen: tuple[int, ...] = (0,)

    def orbits(self, names: Names) -> Names:
        return self.root - self.group.highest[self.root - names]

    def after(self, name: int) -> "_Stabilizer":
        group = self.group.stabilizer(self.root - name)
        return _Stabilizer(self.point_names, self.root, group, (*self.chosen, name))

    def allowed(self, names: Names) -> Labels:
        return np.ones(len(names), bool)

    def describe(self) -> list[str]:
        return [self.point_names[self.root - below] for below in self.chosen]


class TableTree:
    """A path is a set's highest point, and then how far below that each other point lies."""

    def __init__(
        self, table: Incidence, size: int, generators: Sequence[Sequence[int]] = ()
    ) -> None:
        self._size = size
        members: list[set[int]] = [set() for _ in range(len(table.rows))]
        for row, column in zip(table.one_rows, table.one_columns, strict=True):
            members[row].add(column)
        distinct = list(dict.fromkeys(map(frozenset, members)))
        self._row_count = len(distinct)
        rows_of: list[set[int]] = [set() for _ in range(len(table.columns))]
        for row, columns in enumerate(distinct):
            for column in columns:
                rows_of[column].add(row)

        # Points are the columns, each as its rarer label, without repeats, most ones first.
        first_column: dict[frozenset[int], int] = {}
        for column, rows in enumerate(rows_of):
            if 2 * len(rows) + (0 in rows) > len(distinct):
                rows = set(range(len(distinct))) - rows
            first_column.setdefault(frozenset(rows), column)
        points = sorted(filter(None, first_column), key=len, reverse=True)
        roots = [rows for rows in points if len(rows) >= 2 ** min(size - 1, 64)]
        self._rows_of = [np.fromiter(rows, np.int64, len(rows)) for rows in roots]
        self._names = [table.columns[first_column[rows]] for rows in roots]
        self._points_of: list[list[int]] = [[] for _ in distinct]
        for point, ones in enumerate(points):
            for row in ones:
                self._points_of[row].append(point)
        reduced = set(map(frozenset, self._points_of))
        self._group = PlainGroup.checked(generators, reduced, len(points))

    def roots(self, within: Callable[[Path], bool]) -> Iterator[tuple[Path, Node]]:
        for root in range(len(self._rows_of)):
            highest = self._group.highest
            if highest[root] > root or not within((root,)):
                continue
            rules = _Stabilizer(self._names, root, self._group.stabilizer(root))
            if self._size == 1:
                yield (root,), Node(rules, np.zeros(0, np.int64), [], 0)
                continue
            shared = Counter(y for row in self._rows_of[root] for y in self._points_of[row])
            need = 2 ** (self._size - 2)
            often = [y for y in shared if shared[y] >= need and y != root and highest[y] <= root]
            points = [root, *sorted(often, reverse=True)]
            labels = np.zeros((self._row_count, len(points)), bool)
            for place, point in enumerate(points):
                labels[self._rows_of[point], place] = True
            packed = np.packbits(labels, axis=1)
            labels = labels[np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]]
            cells = [labels[labels[:, 0]], labels[~labels[:, 0]]]
            kept = halving(cells, self._size - 1)
            names = root - np.array(points)[kept]
            yield (root,), Node(rules, names, [cell[:, kept] for cell in cells], self._size - 1)
