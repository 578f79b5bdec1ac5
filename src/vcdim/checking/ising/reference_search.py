"""The search tree of the Ising perceptron, for the second search.

A pattern is an integer. Up to symmetry, some patterns are the multiset of their columns, read
after negating the columns in which the first pattern has a 1. One more column
holds the parities, and is as good as any other: docs/pruning.md says why.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations, permutations, product

import numpy as np

from vcdim.checking.reference_search import Cell, Labels, Names, Node, Path, Rows

MOST_INPUTS = 19
Patterns = tuple[int, ...]


def _arrangements(quad: Sequence[int], inputs: int) -> Iterator[Patterns]:
    for first, *others in permutations(quad):
        for signs in product((0, 2**inputs - 1), repeat=3):
            yield first, *(pattern ^ sign for pattern, sign in zip(others, signs, strict=True))


def _columns(patterns: Patterns, inputs: int) -> list[int]:
    """Writes each column as a number, whose bit k is 1 if pattern k + 1 differs from the first."""
    differences = (np.array(patterns[1:]) ^ patterns[0])[:, None] >> np.arange(inputs) & 1
    return list((2 ** np.arange(len(differences)) @ differences).tolist())


def _with_parity(patterns: Names, inputs: int) -> Names:
    return np.asarray(patterns | np.bitwise_count(patterns).astype(np.int64) % 2 << inputs)


def _labels(inputs: int, patterns: Names, weights: Rows) -> Labels:
    differences = patterns.astype(np.uint32)[:, None] ^ weights
    return np.asarray(np.bitwise_count(differences) <= inputs // 2)


class _Types:
    """The types of quad up to symmetry. A quad's code counts each of the 8 kinds of column."""

    def __init__(self, inputs: int) -> None:
        self.inputs = inputs
        bars = np.fromiter(chain.from_iterable(combinations(range(inputs + 7), 7)), np.int64)
        counts = np.diff(bars.reshape(-1, 7), prepend=-1, append=inputs + 7) - 1
        self._place_values = 32 ** np.arange(7, -1, -1)
        self._codes = counts @ self._place_values  # ascending
        # This quad has each column once, so it shows how an arrangement renames them.
        renamings = np.array([_columns(one, 8) for one in _arrangements((0, 0xAA, 0xCC, 0xF0), 8)])
        least = self._codes
        for renaming in renamings:
            least = np.minimum(least, counts @ self._place_values[renaming])
        leaders, type_of_code = np.unique(least, return_inverse=True)

        quads = [self._quad(row) for row in counts[np.searchsorted(self._codes, leaders)]]
        sizes = [int(np.bincount(self.cell_of_weights(quad), minlength=16).min()) for quad in quads]
        order = sorted(range(len(quads)), key=lambda kind: (sizes[kind], quads[kind]))
        self.quads = [quads[kind] for kind in order]
        self.smallest_cells = [sizes[kind] for kind in order]
        # Types that differ only in the column left out all rank as the lowest of them.
        widened = _with_parity(np.array(self.quads), inputs)
        columns = ((widened[:, 1:, None] >> np.arange(inputs + 1) & 1) << [[0], [1], [2]]).sum(1)
        wide_counts = (columns[:, :, None] == np.arange(8)).sum(axis=1)
        wide_codes = (wide_counts @ self._place_values[renamings].T).min(axis=1)
        _, lowest, joined = np.unique(wide_codes, return_index=True, return_inverse=True)
        self.lowest_like = lowest[joined]
        self._ranks = self.lowest_like[np.argsort(order)[type_of_code]]

    @staticmethod
    def _quad(counts: Names) -> Patterns:
        columns = np.repeat(np.arange(8), counts).tolist()
        return 0, *(sum((c >> k & 1) << i for i, c in enumerate(columns)) for k in range(3))

    def cell_of_weights(self, quad: Patterns) -> Names:
        """For each weight vector, its labeling of the quad as a number."""
        weights = np.arange(2**self.inputs, dtype=np.uint32)
        cells = np.zeros(len(weights), np.uint8)
        for pattern in quad:
            cells += cells + (np.bitwise_count(weights ^ pattern) <= self.inputs // 2)
        return cells.astype(np.int64)

    def least_rank(self, triples: list[Patterns], names: Names) -> Names:
        """For each named pattern, the lowest type that it forms with one of the triples."""
        a, b, c = np.array(triples).T[:, :, None]
        codes = np.zeros((len(triples), len(names)), np.int64)
        for column, place_value in enumerate(self._place_values):
            where = 2**self.inputs - 1
            for k, difference in enumerate((a ^ b, a ^ c, a ^ names)):
                where = where & (difference if column >> k & 1 else ~difference)
            codes += place_value * np.bitwise_count(where)
        return np.asarray(self._ranks[np.searchsorted(self._codes, codes)].min(axis=0))


@dataclass(frozen=True)
class _Symmetries:
    types: _Types
    rank: int
    threshold: bool
    images: list[Patterns]
    """The patterns chosen with their parities, and each arrangement with the same columns."""

    def orbits(self, names: Names) -> Names:
        inputs, widened = self.types.inputs + 1, _with_parity(names, self.types.inputs)
        least = np.full(len(names), 2**inputs)
        for image in self.images:
            # Reordering equal columns changes nothing, so only the ones in each group count.
            columns = np.array(_columns(image, inputs))
            _, group, sizes = np.unique(columns, return_inverse=True, return_counts=True)
            place_values = (np.cumprod(sizes + 1) // (sizes + 1))[group]
            ones = ((widened ^ image[0])[:, None] >> np.arange(inputs) & 1) @ place_values
            least = np.minimum(least, np.minimum(ones, place_values.sum() - ones))
        _, first, orbit = np.unique(least, return_index=True, return_inverse=True)
        return np.asarray(names[first][orbit])

    def after(self, name: int) -> "_Symmetries":
        inputs = self.types.inputs + 1
        name |= name.bit_count() % 2 << self.types.inputs
        longer = [(*image, x) for image in self.images for x in (name, name ^ 2**inputs - 1)]
        return _Symmetries(self.types, self.rank, self.threshold, _like_first(longer, inputs))

    def allowed(self, names: Names) -> Labels:
        *earlier, last = self.images[0]
        triples = [(a, b, last) for a, b in combinations(earlier, 2)]
        return self.types.least_rank(list(triples), names) >= self.rank

    def describe(self) -> list[str]:
        inputs, texts = self.types.inputs, []
        for pattern in self.images[0]:
            # A threshold is the weight of a last entry that is always +.
            plus = pattern & 1 if self.threshold else 1
            signs = ["+" if pattern >> i & 1 == plus else "-" for i in reversed(range(inputs))]
            texts.append("".join(signs[: inputs - self.threshold]))
        return texts


def _like_first(images: list[Patterns], inputs: int) -> list[Patterns]:
    wanted = sorted(_columns(images[0], inputs))
    return [image for image in images if sorted(_columns(image, inputs)) == wanted]


class IsingTree:
    """The search in which a path is a set's lowest type of quad, and then its other patterns."""

    def __init__(self, inputs: int, size: int, threshold: bool) -> None:
        self._types = _Types(inputs)
        self._remaining = size - 4
        self._threshold = threshold

    def roots(self, within: Callable[[Path], bool]) -> Iterator[tuple[Path, Node]]:
        types = self._types
        for rank in (rank for rank in range(len(types.quads)) if within((rank,))):
            if types.smallest_cells[rank] >= 2**self._remaining and types.lowest_like[rank] == rank:
                yield (rank,), self._root(rank)

    def _root(self, rank: int) -> Node:
        types, inputs, quad = self._types, self._types.inputs, self._types.quads[rank]
        widened = _with_parity(np.array(quad), inputs).tolist()
        images = _like_first(list(_arrangements(widened, inputs + 1)), inputs + 1)
        rules = _Symmetries(types, rank, self._threshold, images)
        # Negating the weights mirrors each cell, so the cells with one first label are enough.
        cell_of = types.cell_of_weights(quad)
        cells = [Cell.of(np.flatnonzero(cell_of == cell).astype(np.uint32)) for cell in range(8)]
        names = np.arange(2 ** (inputs - 1))
        names = names[types.least_rank(list(combinations(quad, 3)), names) >= rank]
        return Node(rules, names, partial(_labels, inputs), cells, self._remaining)
