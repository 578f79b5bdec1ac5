"""The star number: a good star by local search, and then a search around each member."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial

from vcdim import _core
from vcdim.core.errors import OutOfReach
from vcdim.measures.dimensions._table_search import TableSearch, Witness
from vcdim.measures.reduced import orbits
from vcdim.results.relatives import Relative

MOST_SEARCHED = 2**24  # labels of a sparse table, for the exhaustive search
_CENTERS_AT_ONCE = 32
_MOST_VISITED = 2**28  # ones, for all the centers together, unless there is a time limit


class StarNumber(Relative):
    def _described(self, witness: Sequence[str]) -> tuple[str, Iterable[str]]:
        return f"the points of a star around the member {self.member}", witness


class Star(TableSearch):
    kind = "star"
    result_type = StarNumber
    best: tuple[int, Sequence[int]] = 0, ()
    """The center and the points of the largest star so far."""

    def search(self) -> None:
        table, bounds, runner = self.table, self.bounds, self.runner
        if not bounds.open:
            return
        centers = [orbit[0] for orbit in orbits(table.rows, table.row_images(runner))]
        if table.is_sparse or table.system.ones(0) < bounds.upper:
            self._reduce(centers)
        if bounds.open and table.is_sparse and table.rows * table.points > MOST_SEARCHED:
            raise OutOfReach(
                f"the rules for a sparse table do not settle {table.family.name}, and all "
                f"its stars are searched only up to {MOST_SEARCHED:,} labels, the limit"
            )
        if bounds.open:
            self._exhaust(centers)

    def _offer(self, center: int, points: Sequence[int]) -> None:
        if len(points) > len(self.best[1]):
            self.best = center, points
            self.bounds.at_least(len(points))

    def _reduce(self, centers: list[int]) -> None:
        """Bounds the stars by rules that take a sparse table apart: for any center, then each."""
        system, bounds, runner = self.table.system, self.bounds, self.runner
        runner.reporter.doing = "pairing points with members"
        with_a_one = system.ones(0)  # bounds the stars at one of whose points the center has a 1
        found = runner.call(partial(_core.bound_stars, system, ()))
        self._offer(found.center, found.points)
        bounds.at_most(max(found.upper, with_a_one))
        if not bounds.open or found.without_center < bounds.upper:
            return
        runner.reporter.doing = "looking for the best center"
        count = len(centers)
        if (
            count * system.ones_of_first(system.points) > _MOST_VISITED
            and not runner.settings.has_time_limit
        ):
            count = min(count, _CENTERS_AT_ONCE)
        starts, upper = range(0, count, _CENTERS_AT_ONCE), with_a_one
        tasks = (
            partial(_core.bound_stars, system, centers[at : at + _CENTERS_AT_ONCE]) for at in starts
        )
        with closing(runner.results(tasks)) as results:
            for found in results:
                self._offer(found.center, found.points)
                upper = max(upper, found.upper)
                if not bounds.open:
                    return
        if count == len(centers):
            bounds.at_most(upper)

    def _exhaust(self, centers: list[int]) -> None:
        bounds, runner = self.bounds, self.runner
        stars = runner.call(partial(_core.Stars.of, self.table.dense(runner), centers, runner.seed))
        stars.offer(*self.best)
        for doing, step in (
            ("building stars greedily", stars.guess),
            ("searching around each member", stars.search),
        ):
            runner.reporter.doing = doing
            try:
                if bounds.open:
                    runner.call_together(step)
            finally:
                self._offer(stars.best_center, stars.best_points)
                bounds.at_most(stars.at_most())

    def witness(self) -> Witness:
        center, points = self.best
        return {"witness": self.table.point_names(points), "member": self.table.member_name(center)}


measure = Star.measure
