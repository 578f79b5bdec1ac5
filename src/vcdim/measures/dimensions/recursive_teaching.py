"""The recursive teaching dimension.

Removing a member makes no other harder to teach. So the members that k points teach can go in any
order, and if that gets stuck, those left prove that k is too few.
"""

from collections.abc import Iterable, Sequence

from vcdim._core import TeachingMode
from vcdim.measures.dimensions._table_search import TableSearch, Witness
from vcdim.measures.teacher import Sets, Teacher
from vcdim.results.relatives import Relative

_CHEAPEST_FIRST = TeachingMode.GREEDY, TeachingMode.EXACT


class RecursiveTeachingDimension(Relative):
    def _described(self, witness: Sequence[str]) -> tuple[str, Iterable[str]]:
        meaning = "the members in order, with the points that tell each from the later ones"
        return meaning, self._with_sets(witness)


class RecursiveTeaching(TableSearch):
    kind = "recursive-teaching"
    result_type = RecursiveTeachingDimension
    plan: Sets | None = None
    hardest: Sequence[int] = ()

    def search(self) -> None:
        bounds, runner = self.bounds, self.runner
        self.remove_greedily()
        assert self.plan is not None
        exact: Sets = {}
        while bounds.open or max(map(len, self.plan.values())) > bounds.upper:
            runner.reporter.doing = f"removing the members that {bounds.lower} points teach"
            if left := self._stuck_with(exact, bounds.lower, *_CHEAPEST_FIRST):
                self.hardest = left
                bounds.at_least(bounds.lower + 1)
            else:
                self.plan = exact
                bounds.close()

    def remove_greedily(self) -> None:
        self.teacher = Teacher(self.table, self.runner)
        self.runner.reporter.doing = "removing members greedily"
        greedy: Sets = {}
        most = 0
        while self._stuck_with(greedy, most, TeachingMode.GREEDY):
            most += 1
        self.plan = greedy
        self.bounds.at_most(most)

    def _stuck_with(self, plan: Sets, most: int, *modes: TeachingMode) -> list[int]:
        """Adds to the plan whole orbits that `most` points teach, and returns the rows left."""
        orbits = self.teacher.orbits
        while leaders := [row for row in orbits if row not in plan]:
            for mode in modes:
                if found := self.teacher.remove_taught(leaders, most, mode):
                    plan |= found
                    break
            else:
                return [row for leader in leaders for row in orbits[leader]]
        return []

    def witness(self) -> Witness:
        if self.plan is None:
            return {}
        sets, hardest = self.teacher.named(self.plan), map(self.table.member_name, self.hardest)
        return {"witness": tuple(sets), "teaching_sets": sets, "hardest": tuple(hardest)}


measure = RecursiveTeaching.measure
