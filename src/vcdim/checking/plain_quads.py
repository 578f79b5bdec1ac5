"""The search tree of a finite class from the tightest quad of each set, for the second search."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from vcdim.checking.plain_group import PlainGroup
from vcdim.checking.plain_search import Labels, Names, Node, Path, halving
from vcdim.checking.plain_table import TableTree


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
    """A path is a tightest quad of the set, ascending, and then its other points, ascending."""

    def roots(self, within: Callable[[Path], bool]) -> Iterator[tuple[Path, Node]]:
        labels = np.zeros((self._row_count, len(self._rows_of)), bool)
        for point, rows in enumerate(self._rows_of):
            labels[rows, point] = True
        points = np.arange(len(self._rows_of))

        def extend(quad: Path, group: PlainGroup) -> Iterator[tuple[Path, Node]]:
            cells = _cells(labels, quad, points)
            kept = halving(cells, self._size - len(quad))
            if len(quad) == 4:
                rules = _NoTighterQuad(self._names, labels, min(map(len, cells)), group, quad)
                kept[kept] = rules.allowed_by(list(combinations(quad, 3)), points[kept])
                remaining = self._size - 4
                yield quad, Node(rules, points[kept], [cell[:, kept] for cell in cells], remaining)
                return
            kept &= (group.lowest[points] == points) & (points > max(quad, default=-1))
            for point in points[kept].tolist():
                if within((*quad, point)):
                    yield from extend((*quad, point), group.stabilizer(point))

        return extend((), self._group)
