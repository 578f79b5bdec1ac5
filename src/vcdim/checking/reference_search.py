"""A second search for shattered sets, written for checking: NumPy, and no code of the first.

It shares with the first only the meaning of a path, which docs/formats.md sets out.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Path = tuple[int, ...]
Labels = NDArray[np.bool_]
Names = NDArray[np.int64]
Rows = NDArray[np.integer]
Labeler = Callable[[Names, Rows], Labels]
"""Gives a table of the candidates named, by the classifiers."""

# Leaving a test out only lets more candidates through, so these two numbers affect speed alone.
PATIENCE = 4
"""A node tests no more cells once this many in a row have discarded little."""
WIDEST_PAIRS = 24
"""With more candidates than this for each branch, a node leaves the tests to its children."""


class Rules(Protocol):
    """What a class adds to the search at one node."""

    def orbits(self, names: Names) -> Names:
        """For each candidate, the least name that a symmetry of the node maps it to."""

    def after(self, name: int) -> "Rules":
        """The rules once this candidate is chosen."""

    def allowed(self, names: Names) -> Labels:
        """Which candidates no other branch covers, given the last point chosen."""

    def describe(self) -> list[str]:
        """The points chosen, as a witness."""


class Cell:
    """The classifiers with one labeling of the points chosen. Most cells are never looked at."""

    def __init__(self, find_rows: Callable[[], Rows], size: float) -> None:
        self._find_rows = find_rows
        self.size = size
        """A guess, which only decides the order of the tests."""

    @classmethod
    def of(cls, rows: Rows) -> "Cell":
        return cls(lambda: rows, len(rows))

    @cached_property
    def rows(self) -> Rows:
        return self._find_rows()

    def halves(self, labels: Labeler, point: Names, ones: float) -> tuple["Cell", "Cell"]:
        return (
            Cell(lambda: self.rows.compress(labels(point, self.rows)[0]), ones),
            Cell(lambda: self.rows.compress(~labels(point, self.rows)[0]), self.size - ones),
        )


@dataclass
class Node:
    rules: Rules
    names: Names
    """The candidates, ascending."""
    labels: Labeler
    cells: list[Cell]
    remaining: int
    halved: bool = False
    """Whether the parent has tested the candidates on the cells."""


class Tree(Protocol):
    def roots(self, within: Callable[[Path], bool]) -> Iterator[tuple[Path, Node]]:
        """The first nodes, with their paths, that are `within` the unit and could hold a set."""


def find_shattered(
    tree: Tree, start: Path, end: Path, tick: Callable[[], None]
) -> list[str] | None:
    """A shattered set that is reached along the paths from `start` up to `end`, or None."""

    def within(path: Path) -> bool:
        return path >= start[: len(path)] and (not end or path < end)

    def search(node: Node, path: Path) -> list[str] | None:
        tick()
        if node.remaining == 0:
            return node.rules.describe()
        node.cells.sort(key=lambda cell: cell.size)
        orbits = node.rules.orbits(node.names)
        # The last point is tested on every cell, so a set that is returned is shattered.
        if not node.halved or node.remaining == 1:
            # A symmetry permutes the cells, so an orbit passes or fails as a whole.
            _, first, orbit = np.unique(orbits, return_index=True, return_inverse=True)
            kept = np.isin(node.names[first], _halving(node, node.names[first]))[orbit]
            node.names, orbits = node.names[kept], orbits[kept]
        if len(node.names) < node.remaining:
            return None
        if node.remaining == 1:
            return node.rules.after(int(node.names[0])).describe()
        leaders = np.flatnonzero(orbits == node.names).tolist()
        branches = [x for x in leaders if within((*path, int(node.names[x])))]
        for name, child in _children(node, orbits, branches):
            if found := search(child, (*path, name)):
                return found
        return None

    for path, root in tree.roots(within):
        if found := search(root, path):
            return found
    return None


def _useful_cells(node: Node, survivors: Callable[[], int]) -> Iterator[Cell]:
    """The cells, smallest first, until nothing survives or the tests stop paying."""
    idle = 0
    for cell in node.cells:
        before = survivors()
        if not before or (idle >= PATIENCE and node.remaining > 2):
            return
        yield cell
        idle = idle + 1 if survivors() > 0.97 * before else 0


def _bits(node: Node, names: Names, cell: Cell) -> NDArray[np.uint64]:
    """For each candidate named, its labels in the cell, 64 to a word."""
    rows = cell.rows
    packed = np.zeros((len(names), -(-len(rows) // 64) * 8), np.uint8)
    step = 2**17 // (len(rows) + 1) + 1
    for at in range(0, len(names), step):
        labels = node.labels(names[at : at + step], rows)
        packed[at : at + step, : -(-len(rows) // 8)] = np.packbits(labels, axis=1)
    return packed.view(np.uint64)


def _ones(bits: NDArray[np.uint64]) -> NDArray[np.int32]:
    return np.asarray(np.einsum("ij->i", np.bitwise_count(bits), dtype=np.int32))


def _halving(node: Node, names: Names) -> Names:
    """Those of the names that leave room on both sides of the cells for the other points."""
    need = 2 ** (node.remaining - 1)

    def survivors() -> int:
        return len(names)

    for cell in _useful_cells(node, survivors):
        ones = _ones(_bits(node, names, cell))
        names = names[(ones >= need) & (len(cell.rows) - ones >= need)]
    return names


def _children(node: Node, orbits: Names, branches: list[int]) -> Iterator[tuple[int, Node]]:
    by_pairs = len(node.names) <= WIDEST_PAIRS * len(branches)
    step = 2**21 // len(node.names) + 1
    for at in range(0, len(branches), step):
        batch = np.array(branches[at : at + step])
        # The sets that hold a point of an earlier orbit are covered by that orbit's branch.
        later = (orbits >= node.names[batch, None]) & (node.names != node.names[batch, None])
        first, second = later.nonzero()
        first, ones = batch[first], list[Names]()
        if by_pairs:
            first, second, ones = _quartering(node, first, second)
        xs, starts, counts = np.unique(first, return_index=True, return_counts=True)
        for x, start, count in zip(xs.tolist(), starts.tolist(), counts.tolist(), strict=True):
            if count < node.remaining - 1:
                continue
            name, names = int(node.names[x]), node.names[second[start : start + count]]
            rules = node.rules.after(name)
            names = names[rules.allowed(names)]
            if len(names) < node.remaining - 1:
                continue
            point, cells = node.names[x : x + 1], list[Cell]()
            for place, cell in enumerate(node.cells):
                known = int(ones[place][x]) if place < len(ones) else cell.size / 2
                cells += cell.halves(node.labels, point, known)
            yield name, Node(rules, names, node.labels, cells, node.remaining - 1, by_pairs)


def _quartering(node: Node, first: Names, second: Names) -> tuple[Names, Names, list[Names]]:
    """The pairs that cut the cells into four large enough parts, and each tested cell's ones."""
    need, count, ones_by_cell = 2 ** (node.remaining - 2), len(node.names), []

    def survivors() -> int:
        return len(first)

    for cell in _useful_cells(node, survivors):
        used = np.zeros(count, bool)
        used[first] = used[second] = True
        bits, place = _bits(node, node.names[used], cell), np.cumsum(used) - 1
        ones = np.zeros(count, np.int64)
        ones[used] = _ones(bits)
        ones_by_cell.append(ones)
        both, step = np.empty(len(first), np.int64), 2**15 // (bits.shape[1] + 1) + 1
        for at in range(0, len(first), step):
            common = bits.take(place[first[at : at + step]], axis=0)
            common &= bits.take(place[second[at : at + step]], axis=0)
            both[at : at + step] = _ones(common)
        only_first, only_second = ones[first] - both, ones[second] - both
        neither = len(cell.rows) - both - only_first - only_second
        passing = np.minimum(np.minimum(both, neither), np.minimum(only_first, only_second)) >= need
        passing &= np.bincount(first[passing], minlength=count)[first] >= node.remaining - 1
        first, second = first[passing], second[passing]
    return first, second, ones_by_cell
