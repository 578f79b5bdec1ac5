"""The teaching dimension: greedy sets for all members, and then smaller ones for the worst."""

from collections.abc import Iterable, Sequence

from vcdim._core import TeachingMode
from vcdim.measures.dimensions._table_search import TableSearch, Witness
from vcdim.measures.reduced import row_lengths
from vcdim.measures.teacher import Sets, Teacher, sets_found
from vcdim.results.relatives import Relative

_CUT_SHORT = "the search was stopped, so some members may have smaller teaching sets"
_MOST_UNREDUCED = 4  # points, up to which an exact search is as quick


class TeachingDimension(Relative):
    def _described(self, witness: Sequence[str]) -> tuple[str, Iterable[str]]:
        return f"a teaching set of the member {self.member}", witness


class Teaching(TableSearch):
    kind = "teaching"
    result_type = TeachingDimension
    hardest: int | None = None
    are_smallest = False

    def search(self) -> None:
        table, bounds, runner = self.table, self.bounds, self.runner
        if table.is_sparse and all(row_lengths(table.system)):
            bounds.at_most(table.system.ones(0))  # a positive point, and one for each rival left
        self.teacher, rows = Teacher(table, runner), range(table.rows)
        leaders = list(self.teacher.orbits)
        runner.reporter.doing = "choosing teaching sets greedily"
        greedy = self.teacher.round(rows, leaders, table.points, TeachingMode.GREEDY)
        runner.call_together(greedy.work)
        self.sets: Sets = sets_found(leaders, greedy)
        self.needed = dict(zip(leaders, greedy.needed, strict=True))
        """A lower bound on the size of each leader's set."""
        self._update_bounds()
        if table.is_sparse and bounds.upper > _MOST_UNREDUCED and bounds.open:
            self._reduce()
        while bounds.open:
            most = bounds.lower
            runner.reporter.doing = f"looking for teaching sets of {most}"
            members = [row for row in leaders if len(self.sets[row]) > most]
            members.sort(key=lambda row: -len(self.sets[row]))
            exact = self.teacher.round(rows, members, most, TeachingMode.UNTIL_REFUTED)
            try:
                runner.call_together(exact.work)
            finally:
                self.sets |= sets_found(members, exact)
                bounds.at_most(max(map(len, self.sets.values())))
            if exact.refuted is not None:
                self.hardest = members[exact.refuted]
                bounds.at_least(most + 1)
        self._shrink()

    def _update_bounds(self) -> None:
        self.hardest = max(self.needed, key=self.needed.__getitem__)
        self.bounds.at_least(self.needed[self.hardest])
        self.bounds.at_most(max(map(len, self.sets.values())))

    def _reduce(self) -> None:
        """Improves the large sets, which decide the bounds, before any exact search can stall."""
        self.runner.reporter.doing = "reducing the largest teaching sets"
        sets, least = self.sets, max(self.bounds.lower, _MOST_UNREDUCED)
        members = sorted(
            (row for row in sets if len(sets[row]) > least), key=lambda row: -len(sets[row])
        )
        asked = self.teacher.round(range(self.table.rows), members, 0, TeachingMode.REDUCING)
        try:
            self.runner.call_together(asked.work)
        finally:
            for row, points, needed in zip(members, asked.sets, asked.needed, strict=True):
                self.needed[row] = max(self.needed[row], needed)
                sets[row] = min(sets[row], points or sets[row], key=len)
            self._update_bounds()

    def _shrink(self) -> None:
        """Shrinks every set until it is a smallest one, as the hardest member's already is."""
        self.runner.reporter.doing = "looking for each member's smallest set"
        needed = self.needed
        doubtful = [
            row for row in needed if needed[row] < len(self.sets[row]) and row != self.hardest
        ]
        for size in range(self.bounds.upper, 0, -1):
            if members := [row for row in doubtful if needed[row] < len(self.sets[row]) == size]:
                fewer = self.teacher.round(
                    range(self.table.rows), members, size - 1, TeachingMode.EXACT
                )
                self.runner.call_together(fewer.work)
                self.sets |= sets_found(members, fewer)
        self.are_smallest = True

    def witness(self) -> Witness:
        if self.hardest is None:
            return {}
        member, sets = self.table.member_name(self.hardest), self.teacher.named(self.sets)
        return {"witness": sets[member], "member": member, "teaching_sets": sets}

    def notes(self) -> tuple[str, ...]:
        return () if self.hardest is None or self.are_smallest else (_CUT_SHORT,)


measure = Teaching.measure
