"""A local search for thresholds that a table of numbers shatters. It needs no table of thresholds.

A move takes one threshold away. The others cut the members into cells, and one count of the
members by cell and label then scores every threshold of every free point at once.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vcdim.core.stopping import spend
from vcdim.families.labelled import LabelledClass

Threshold = tuple[int, int]
"""A point, and the least rank that reaches the threshold there."""

_BINS = 32  # the labels of a point are put in so many bins, which are drawn anew for each attempt
_MOST_MOVES, _MOST_STEPS = 600, 2**26  # for each size
_MOST_COUNTS = 2**20  # in one move, which then tries only some of the points


def larger_sets(family: LabelledClass, most: int, seed: int) -> Iterator[list[Threshold]]:
    """Yields shattered sets of 1, 2, ... thresholds, until it has the `most` or finds no more."""
    search = _Search(np.array(list(family.rows), np.int32).T.copy(), np.random.default_rng(seed))
    chosen: list[Threshold] | None = []
    while chosen is not None and len(chosen) < most:
        if chosen := search.one_larger(chosen):
            yield chosen


class _Search:
    def __init__(self, ranks: Any, draws: np.random.Generator) -> None:
        self.ranks, self.draws = ranks, draws
        self.varies, self.steps = ranks.any(1), 0
        self._draw_bins()

    def _draw_bins(self) -> None:
        """Spreads the cuts over each point's ranks. The lowest label is often the commonest."""
        points, highest = len(self.ranks), self.ranks.max(1, keepdims=True)
        shares = (np.arange(_BINS - 1) + self.draws.random((points, 1))) / (_BINS - 1)
        self.cuts = 1 + (shares * highest).astype(np.int32)
        self.cuts[:, 0] = 1
        self.bins = np.array(
            [
                np.searchsorted(cuts, np.arange(top + 1), "right").astype(np.uint8)[ranks]
                for cuts, ranks, top in zip(self.cuts, self.ranks, highest[:, 0], strict=True)
            ]
        )
        self._spend(self.ranks.size)

    def _spend(self, steps: int) -> None:
        self.steps += steps
        spend(steps // 10 + 1000)

    def one_larger(self, shattered: list[Threshold]) -> list[Threshold] | None:
        size, self.steps = len(shattered) + 1, 0
        kept, best, stalled = shattered, -np.inf, 0
        for _ in range(_MOST_MOVES):
            added, score, is_shattered = self._best_addition(kept)
            chosen = [*kept, added]
            if is_shattered:
                return chosen
            if self.steps > _MOST_STEPS:
                break
            best, stalled = (score, 0) if score > best else (best, stalled + 1)
            kept = chosen[1:]
            if stalled >= size:  # each threshold is at its best, so some start afresh
                self._draw_bins()
                kept, best = self._shaken(chosen), -np.inf
        return None

    def _shaken(self, chosen: list[Threshold]) -> list[Threshold]:
        """Keeps some thresholds, and puts others at the median of any point. One is left open."""
        size = len(chosen)
        kept = [chosen[at] for at in self.draws.permutation(size)[: self.draws.integers(size)]]
        for point in self._free_points(kept)[: size - 1 - len(kept)]:
            kept.append((int(point), max(1, int(np.median(self.ranks[point])))))
        return kept

    def _free_points(self, chosen: list[Threshold]) -> Any:
        is_free = self.varies.copy()
        is_free[[point for point, _ in chosen]] = False
        return self.draws.permutation(np.flatnonzero(is_free))

    def _best_addition(self, chosen: list[Threshold]) -> tuple[Threshold, float, bool]:
        """The threshold that leaves the fewest cells empty or small, and whether none is empty."""
        members, cells = self.ranks.shape[1], 1 << len(chosen)
        cell = np.zeros(members, np.int64)
        for point, rank in chosen:
            cell = 2 * cell + (self.ranks[point] >= rank)
        free = self._free_points(chosen)[: max(1, _MOST_COUNTS // max(cells * _BINS, members))]
        self._spend(len(free) * (members + 3 * cells * _BINS))
        keys = (self.bins[free] + _BINS * np.arange(len(free))[:, None]) * cells + cell
        counts = np.bincount(keys.ravel(), minlength=len(free) * _BINS * cells)
        below = counts.reshape(len(free), _BINS, cells).cumsum(1, np.int32)
        below, above = below[:, :-1], below[:, -1:] - below[:, :-1]
        is_shattered = (np.minimum(below, above) > 0).all(2)
        scores = -(1 / (below + 0.5) + 1 / (above + 0.5)).sum(2)
        if is_shattered.any():
            scores[~is_shattered] = -np.inf
        at, cut = np.unravel_index(scores.argmax(), scores.shape)
        added = int(free[at]), int(self.cuts[free[at], cut])
        return added, float(scores[at, cut]), bool(is_shattered[at, cut])
