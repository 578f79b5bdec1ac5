"""The search trees of a finite class for the second search, with the symmetries that they use.

It trusts no generator: each is checked against the table.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from random import Random

import numpy as np

from vcdim.checking.reference_search import Cell, Labels, Names, Node, Path, Rows, Rules
from vcdim.checking.saved import Refuted
from vcdim.readers.incidence import Incidence

_ELEMENTS = 10


class PlainGroup:
    """A group of permutations. Any subgroup will do, so a stabilizer is a few random elements."""

    def __init__(self, degree: int, elements: Sequence[Names]) -> None:
        self._degree = degree
        self._elements = [one for one in elements if (one != np.arange(degree)).any()]

    @classmethod
    def checked(
        cls, generators: Sequence[Sequence[int]], rows: Collection[frozenset[int]], points: int
    ) -> "PlainGroup":
        """Checks that the generators are symmetries of the rows, each of which lists its ones.

        An image is twice a point, plus 1 if its labels are exchanged.
        """
        for place, signed in enumerate(generators, 1):
            images = [image // 2 for image in signed]
            if sorted(images) != list(range(points)):
                raise Refuted(f"generator {place} is no permutation of the table's points")
            exchanged = frozenset(image // 2 for image in signed if image % 2)
            if any(exchanged ^ {images[point] for point in row} not in rows for row in rows):
                raise Refuted(f"generator {place} is no symmetry of the table")
        return cls(points, [np.array(signed) // 2 for signed in generators])

    @cached_property
    def highest(self) -> Names:
        """For each point, the highest of its orbit."""
        highest, before = np.arange(self._degree), np.zeros(0, np.int64)
        while self._elements and not np.array_equal(highest, before):
            before = highest
            for element in self._elements:
                highest = np.maximum(highest, highest[element])
                highest[element] = np.maximum(highest[element], highest)
            highest = highest[highest]
        return highest

    @cached_property
    def lowest(self) -> Names:
        lowest = np.arange(self._degree)
        np.minimum.at(lowest, self.highest, np.arange(self._degree))
        return lowest[self.highest]

    def stabilizer(self, fixed: int) -> "PlainGroup":
        if not self._elements:
            return self
        random, product, mixed = Random(fixed), np.arange(self._degree), []
        for _ in range(_ELEMENTS):
            for element in random.choices(
                self._elements, k=2 * len(self._elements) + random.getrandbits(1)
            ):
                product = element[product]
            mixed.append(product)
        inverses = [(step, np.argsort(step)) for step in self._elements]
        way_back, orbit = dict[int, Names](), [fixed]
        for point in orbit:
            for step, inverse in inverses:
                if (further := int(inverse[point])) != fixed and further not in way_back:
                    way_back[further] = step
                    orbit.append(further)
        for place, element in enumerate(mixed):
            while element[fixed] != fixed:
                mixed[place] = element = way_back[element[fixed]][element]
        return PlainGroup(self._degree, mixed)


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
    """The search in which a path is a set's highest point, and how far below it the others lie."""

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
                yield (root,), _node(rules, np.zeros(0, np.int64), [np.zeros((1, 0), bool)], 0)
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
            cells = [labels[labels[:, 0], 1:], labels[~labels[:, 0], 1:]]
            yield (root,), _node(rules, root - np.array(points)[1:], cells, self._size - 1)


def _node(rules: Rules, names: Names, cells: list[Labels], remaining: int) -> Node:
    """Each of the cells is a table of its classifiers by the candidates."""
    table = np.ascontiguousarray(np.concatenate(cells).T)

    def labels(wanted: Names, rows: Rows) -> Labels:
        return np.asarray(table[np.searchsorted(names, wanted)].take(rows, axis=1))

    rows = np.split(np.arange(table.shape[1]), np.cumsum([len(cell) for cell in cells[:-1]]))
    return Node(rules, names, labels, list(map(Cell.of, rows)), remaining)


def _halving(cells: list[Labels], remaining: int) -> Labels:
    """The candidates that leave room on both sides of every cell for the other points."""
    need = 2 ** (remaining - 1)
    ones = np.array([cell.sum(axis=0) for cell in cells])
    sizes = np.array([[len(cell)] for cell in cells])
    return np.asarray(((ones >= need) & (sizes - ones >= need)).all(axis=0))


def _cells(labels: Labels, points: Sequence[int], names: Names) -> list[Labels]:
    """For each labeling of the points, its rows on the candidates."""
    codes, table = labels[:, list(points)] @ (1 << np.arange(len(points))), labels[:, names]
    return [table[codes == code] for code in range(1 << len(points))]


@dataclass(frozen=True)
class _NoTighterQuad:
    point_names: Sequence[str]
    labels: Labels
    tightness: int
    group: PlainGroup
    chosen: Path

    def orbits(self, names: Names) -> Names:
        return self.group.lowest[names]

    def after(self, name: int) -> "_NoTighterQuad":
        return replace(self, group=self.group.stabilizer(name), chosen=(*self.chosen, name))

    def allowed(self, names: Names) -> Labels:
        *earlier, last = self.chosen
        return self.allowed_by([(*pair, last) for pair in combinations(earlier, 2)], names)

    def allowed_by(self, triples: Sequence[Path], names: Names) -> Labels:
        passing = np.ones(len(names), bool)
        for triple in triples:
            for cell in _cells(self.labels, triple, names):
                ones = cell.sum(axis=0)
                passing &= np.minimum(ones, len(cell) - ones) >= self.tightness
        return passing

    def describe(self) -> list[str]:
        return [self.point_names[point] for point in self.chosen]


class QuadTree(TableTree):
    """The search in which a path is a set's tightest quad and then its other points, ascending."""

    def roots(self, within: Callable[[Path], bool]) -> Iterator[tuple[Path, Node]]:
        labels = np.zeros((self._row_count, len(self._rows_of)), bool)
        for point, rows in enumerate(self._rows_of):
            labels[rows, point] = True
        points = np.arange(len(self._rows_of))

        def extend(quad: Path, group: PlainGroup) -> Iterator[tuple[Path, Node]]:
            cells = _cells(labels, quad, points)
            kept = _halving(cells, self._size - len(quad))
            if len(quad) == 4:
                rules = _NoTighterQuad(self._names, labels, min(map(len, cells)), group, quad)
                kept[kept] = rules.allowed_by(list(combinations(quad, 3)), points[kept])
                remaining = self._size - 4
                yield quad, _node(rules, points[kept], [cell[:, kept] for cell in cells], remaining)
                return
            kept &= (group.lowest[points] == points) & (points > max(quad, default=-1))
            for point in points[kept].tolist():
                if within((*quad, point)):
                    yield from extend((*quad, point), group.stabilizer(point))

        return extend((), self._group)
