"""The no-clash teaching dimension: greedy sets first, and then a SAT solver from both sides."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from itertools import combinations

from vcdim.core.bits import labeling_of, ones_of, transposed
from vcdim.core.errors import OutOfReach
from vcdim.core.proven import ProvenBounds
from vcdim.core.stopping import Budget, spend
from vcdim.measures.dimensions._table_search import SolverSearch, Witness
from vcdim.measures.dimensions.recursive_teaching import RecursiveTeaching
from vcdim.measures.positive_sets import PositiveSets
from vcdim.results.relatives import Relative
from vcdim.sat.refuter import solve

_MOST_MEMBERS = 2**13
_MOST_LITERALS = 30_000_000
_TOO_LARGE = f"its formula would have over {_MOST_LITERALS:,} literals, the limit"

Sets = list[int]
"""The points of each row, as the bits of an integer."""


class NoClashDimension(Relative):
    def _described(self, witness: Sequence[str]) -> tuple[str, Iterable[str]]:
        meaning = "points for each member, such that any two differ on those of one"
        return meaning, self._with_sets(witness)


class NoClash(SolverSearch):
    """A search on the class's own columns, since for the positive kind opposite ones differ."""

    kind = "no-clash"
    result_type = NoClashDimension
    is_positive = False
    sets: Sets | None = None
    named_sets: Mapping[str, tuple[str, ...]] | None = None
    """The sets for a sparse table that is too large for the solver."""

    def search(self) -> None:
        family, bounds = self.table.family, self.bounds
        if self.table.is_sparse and self.table.rows**2 * self.table.points > 2 * _MOST_LITERALS:
            self._bound_sparse()
            if bounds.open:
                raise OutOfReach(_TOO_LARGE)
            return
        if self.table.rows > _MOST_MEMBERS:
            raise OutOfReach(f"{family.name} has over {_MOST_MEMBERS:,} members, the limit")
        points = range(family.point_count)
        members = family.definition.members_by_labeling(points, Budget())
        # A member has a positive point that tells it from each later one.
        self._rows = sorted(members, key=int.bit_count, reverse=True)
        self._names = [family.definition.distinct_member_name(members[row]) for row in self._rows]
        columns = transposed(self._rows, len(points))
        self._columns = {
            point: one for one, point in dict(zip(columns, points, strict=True)).items()
        }
        self._allowed = sum(1 << point for point in self._columns)
        self._offer([self._greedy_set(place) for place in range(len(self._rows))])
        bounds.at_least(self._by_neighbors())
        self.settle()

    def _bound_sparse(self) -> None:
        bounds = self.bounds
        if self.is_positive:
            positive = PositiveSets(self.table)
            self.named_sets = positive.greedy()
        else:  # of two members, the earlier one's set tells them apart
            plan = RecursiveTeaching(self.table, ProvenBounds(0, bounds.upper), self.runner)
            plan.remove_greedily()
            self.named_sets = plan.witness()["teaching_sets"]
        bounds.at_most(max(map(len, self.named_sets.values())))
        bounds.at_least(1)
        if self.is_positive and bounds.open:
            bounds.at_least(positive.at_least())

    def found_size(self) -> int:
        return max(map(int.bit_count, self.sets or ()))

    def _offer(self, sets: Sets) -> None:
        if self.sets is None or max(map(int.bit_count, sets)) < self.found_size():
            self.sets = sets
            self.bounds.at_most(self.found_size())

    def _usable(self, row: int) -> int:
        return self._allowed & row if self.is_positive else self._allowed

    def _greedy_set(self, place: int) -> int:
        row, rivals, chosen = self._rows[place], (1 << len(self._rows)) - (2 << place), 0
        alike = {
            point: self._columns[point] if row >> point & 1 else ~self._columns[point]
            for point in ones_of(self._usable(row))
        }
        while rivals:
            spend(len(alike) * (10 + len(self._rows) // 100))
            point = min(alike, key=lambda point: (rivals & alike[point]).bit_count())
            rivals, chosen = rivals & alike[point], chosen | 1 << point
        return chosen

    def _by_neighbors(self) -> int:
        """A lower bound: of two members that differ at one point alone, one has it in its set."""
        rows = {row & self._allowed for row in self._rows}
        spend(len(rows) * len(self._columns))
        below = [sum(row ^ 1 << point in rows for point in ones_of(row)) for row in rows]
        return max(below) if self.is_positive else -(-sum(below) // len(rows))

    def attempt(self, size: int) -> Generator[None, None, bool]:
        from pysat.card import CardEnc
        from pysat.solvers import Solver

        rows, width = self._rows, self._allowed.bit_length()
        if len(rows) ** 2 * len(self._columns) > 2 * _MOST_LITERALS:
            raise OutOfReach(_TOO_LARGE)

        def literals(place: int, points: int) -> list[int]:
            return [1 + place * width + at for at in ones_of(points & self._usable(rows[place]))]

        top = len(rows) * width
        with Solver(name="cadical195") as solver:
            for one, other in combinations(range(len(rows)), 2):
                spend(50 + width)
                differences = rows[one] ^ rows[other]
                solver.add_clause([*literals(one, differences), *literals(other, differences)])
            for place in range(len(rows)):
                spend(50 * width)
                if len(own := literals(place, -1)) > size:
                    few = CardEnc.atmost(own, size, top_id=top)
                    solver.append_formula(few.clauses)
                    top = max(top, few.nv)
            if not (yield from solve(solver)):
                return False
            true = {literal for literal in solver.get_model() if literal > 0}
        sets = [
            labeling_of(1 + place * width + at in true for at in range(width)) & self._usable(row)
            for place, row in enumerate(rows)
        ]
        self._offer(sets)
        return True

    def witness(self) -> Witness:
        if self.named_sets is not None:
            return {"witness": tuple(self.named_sets), "teaching_sets": self.named_sets}
        if self.sets is None:
            return {}
        points = (
            tuple(map(self.table.family.definition.point_name, ones_of(one))) for one in self.sets
        )
        sets = dict(zip(self._names, points, strict=True))
        return {"witness": tuple(sets), "teaching_sets": sets}


measure = NoClash.measure
