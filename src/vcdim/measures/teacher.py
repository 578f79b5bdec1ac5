"""Finds teaching sets for one row of each orbit, and carries them over to the others."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from vcdim import _core
from vcdim.measures.reduced import ReducedTable, orbits
from vcdim.search.runner import Runner

Sets = dict[int, list[int]]
"""The points of a teaching set, by the row that they teach."""

_SLICES_PER_THREAD = 8


class Teacher:
    def __init__(self, table: ReducedTable, runner: Runner) -> None:
        self._table, self._runner = table, runner
        self._dense = None if table.is_sparse else table.dense(runner)
        self._row_images = table.row_images(runner)
        self.orbits = {orbit[0]: orbit for orbit in orbits(table.rows, self._row_images)}

    def round(
        self, rows: Iterable[int], members: Sequence[int], most: int, mode: _core.TeachingMode
    ) -> _core.TeachingRound:
        """Sets up a search for `most` points that tell each member from the other rows."""
        if self._dense is None:
            return self._sparse_round(sorted(rows), members, most, mode, ())
        threads = self._runner.settings.threads
        is_cut = mode != _core.TeachingMode.GREEDY and threads > 1 and most > 3
        slices = max(1, is_cut * _SLICES_PER_THREAD * threads // len(members))
        asked = sorted(rows), members, most, mode, slices
        return self._runner.call(partial(_core.TeachingRound.of, self._dense, *asked))

    def remove_taught(self, leaders: Sequence[int], most: int, mode: _core.TeachingMode) -> Sets:
        """Teaches orbits one after another, each among those left. It may leave some that could go.

        In a sparse table an orbit goes at once, or else a path would take a round for each row.
        """
        place_of = {row: at for at, leader in enumerate(leaders) for row in self.orbits[leader]}
        if self._dense is not None:
            asked = self.round(place_of, leaders, most, mode)
        else:
            rows = sorted(place_of)
            asked = self._sparse_round(
                rows, leaders, most, mode, list(map(place_of.__getitem__, rows))
            )
        if self._dense is None and mode == _core.TeachingMode.GREEDY:
            self._runner.call(asked.work)  # on one thread, so that each run finds the same order
        else:
            self._runner.call_together(asked.work)
        sets = sets_found(leaders, asked)
        if self._dense is not None:
            return sets
        return {leaders[at]: sets[leaders[at]] for at in asked.taught}

    def _sparse_round(
        self,
        rows: Sequence[int],
        members: Sequence[int],
        most: int,
        mode: _core.TeachingMode,
        leaders: Sequence[int],
    ) -> _core.TeachingRound:
        asked = self._table.system, rows, members, most, mode, leaders
        return self._runner.call(partial(_core.TeachingRound.of_sparse, *asked))

    def named(self, sets: Mapping[int, list[int]]) -> dict[str, tuple[str, ...]]:
        """Carries the leaders' sets over to their orbits, and names the members and the points."""
        found, moves = (
            dict(sets),
            list(zip(self._row_images, self._table.point_images, strict=True)),
        )
        order = [row for leader in sets for row in self.orbits[leader]]
        for row in order:
            for row_images, point_images in moves:
                if row_images[row] not in found:
                    found[row_images[row]] = [point_images[point] for point in found[row]]
        return {self._table.member_name(row): self._table.point_names(found[row]) for row in order}


def sets_found(members: Sequence[int], done: _core.TeachingRound) -> Sets:
    return {
        row: points for row, points in zip(members, done.sets, strict=True) if points is not None
    }
