"""One formula: what theorems say of it, and what can be shown of it on given points."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import islice
from threading import local
from typing import TYPE_CHECKING, Any, cast

from vcdim.bounds.interval_arithmetic import Ball, log
from vcdim.core.bits import labeling_of, ones_of
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import cover_count, sauer_sum
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import MOST_STEPS, Budget
from vcdim.families.forms import Form
from vcdim.families.formula.arrangement import Cells, Chambers, Points, cells_of
from vcdim.families.formula.evaluation import Evaluator, Parameters, rationals
from vcdim.families.formula.inequalities import Inequalities, basis
from vcdim.families.formula.syntax import Formula, Node, at_least, number
from vcdim.families.formula.upper_bounds import UpperBound, including_form, least_bound
from vcdim.families.theorem import TheoremClass
from vcdim.shapes.examples import Conflict
from vcdim.shapes.halfspaces import sign_patterns
from vcdim.shapes.labelings import with_repeats

with lazy_imports():
    from vcdim.families.formula.search import MemberSearch, floats

if TYPE_CHECKING:
    from vcdim.shapes import Point

MOST_MEMBERS = 2**12  # in a result, without a time limit
STEPS_TO_RULE_OUT = MOST_STEPS // 10  # for cells that only give an upper bound
PATIENCE = 20_000  # evaluations without a new labeling, when the points are given
WORK_OF_A_STEP = 100  # of a `Budget`, in the units of a search's `work`

_MOST_REMEMBERED = 16  # sets of points
_MOST_SOLVED = 256  # labelings that the search missed, and that are then sought one by one
_MOST_WITHOUT_CELLS = 12  # points whose labelings are then all listed as possible
_FIRST_ROWS = 12
_EFFORT = 30_000  # evaluations for one labeling
_BRIEF_EFFORT = 3000


class SingleFormula(TheoremClass):
    """A formula as an operand. Its points are exact numbers, which need not be whole."""

    features: int
    constants, has_thresholds = (False, False), False

    def __init__(self, formula: Formula) -> None:
        self.formula, self.name, self.features = formula, formula.name, len(formula.coordinates)
        self.assumptions = tuple(
            f"every point is one at which {text} is defined" for text, _ in formula.limited
        )
        self.members: dict[tuple[Any, ...], dict[int, Parameters]] = {}
        """For the latest sets of points, the members that were checked, by their labelings."""
        self.witnesses: set[tuple[Any, ...]] = set()
        """The sets of points whose members a result may need, and which are therefore kept."""

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.formula.condition)

    @cached_property
    def _inequalities(self) -> Inequalities | str:
        """The formula's inequalities, or else why no bound follows from them."""
        try:
            found = Inequalities(self.formula)
        except OutOfReach as why:
            return str(why)
        for at in found.rule.inequalities():
            if term := found.each[at].obstruction:
                return f"a parameter and a coordinate meet inside {term.kind}"
        return found

    @cached_property
    def bound(self) -> UpperBound | None:
        return None if isinstance(self._inequalities, str) else least_bound(self._inequalities)

    @property
    def why_unbounded(self) -> str | None:
        found = self._inequalities
        return f"no theorem here bounds it, since {found}" if isinstance(found, str) else None

    @cached_property
    def cells(self) -> Cells | None:
        found = self._inequalities
        return None if isinstance(found, str) else cells_of(found, found.rule)

    @property
    def is_linear(self) -> bool:
        """Whether it is linear in its parameters, or in terms that they can give any values."""
        return self.cells is not None and self.cells.is_exact

    @cached_property
    def outer_form(self) -> Form:
        found = self._inequalities
        return (not isinstance(found, str) and including_form(found, found.rule)) or self.form

    def _log_growth(self, points: int) -> Ball:
        return self.bound.log_growth(points) if self.bound else points * log(2)

    def _dimension_at_most(self) -> int | None:
        return self.bound.dimension if self.bound else None

    def why_at_most(self, dimension: int) -> str:
        assert self.bound
        return self.bound.why

    @cached_property
    def _polynomials(self) -> tuple[int, bool] | None:
        """For one inequality that is any combination of polynomials, their rank, and whether it has
        a further one that is fixed. Such a class attains its bounds at generic points."""
        found = self._inequalities
        if isinstance(found, str) or not found.rule.is_literal or self.formula.limited:
            return None
        inequality = found.each[found.rule.inequality]
        read = {at for one in inequality.functions for key in one for at, _ in key}
        if any(found.variables[at].kind != "coordinate" for at in read) or not self.is_linear:
            return None
        rank = len(basis([*inequality.varying.values()]))
        return rank, len(basis(inequality.functions)) > rank

    def _dimension_at_least(self) -> int:
        return self._polynomials[0] if self._polynomials else 0

    def _growth_at_least(self, points: int, cap: int) -> int:
        if not self.shattered or not self._polynomials:
            return 1
        rank, has_fixed = self._polynomials
        return sauer_sum(points, rank, cap) if has_fixed else cover_count(points, rank - 1, cap)

    @cached_property
    def _domain(self) -> list[tuple[str, Evaluator]]:
        def is_defined(term: Node) -> Node:
            if term.kind == "sqrt":
                return at_least(term.parts[0], number(0))
            return Node("not", (at_least(number(0), term.parts[0]),))

        return [(text, Evaluator(is_defined(term))) for text, term in self.formula.limited]

    def unlabelled(self, points: "list[Point]") -> tuple[int, str] | None:
        for text, evaluator in self._domain:  # inner terms come first
            for at, is_defined in enumerate(evaluator.labels((), rationals(points))):
                if not is_defined:
                    return at, f"{text} is not defined at this point"
        return None

    def labels_by(self, member: Parameters, points: Points) -> list[bool]:
        found = self.evaluator.labels(member, rationals(points))
        if None in found:
            raise OutOfReach("a point is too near the edge of a member to tell its side")
        return list(map(bool, found))

    @cached_property
    def _thread(self) -> local:
        return local()

    def new_search(self, seed: object) -> "MemberSearch":
        return MemberSearch(self.formula, self.evaluator, seed)

    def use_search(self, search: "MemberSearch") -> "MemberSearch":
        """Sets the search for this thread."""
        self._thread.search = search
        return search

    @property
    def search(self) -> "MemberSearch":
        return getattr(self._thread, "search", None) or self.use_search(self.new_search(0))

    def possible(
        self, points: Points, budget: Budget, chambers: Chambers = sign_patterns
    ) -> Collection[int]:
        """Lists labelings among which are all that occur, and no others if it `is_linear`."""
        if self.cells:
            return self.cells.labelings(points, budget, chambers)
        if len(set(points)) > _MOST_WITHOUT_CELLS:
            raise OutOfReach(f"{self._inequalities}, which rules no labeling out")
        return with_repeats(lambda some: range(1 << len(some)), cast(Any, points), budget)

    def found(self, points: Points, most: int, patience: int) -> dict[int, Parameters]:
        """Searches on, and gives every member that has been checked on these points so far."""
        key = tuple(points)
        known = self.members[key] = self.members.pop(key, {})
        for old in [one for one in list(self.members) if one not in self.witnesses][
            :-_MOST_REMEMBERED
        ]:
            self.members.pop(old, None)
        if patience and len(known) < min(most, 1 << len(set(key))):
            vectors = self.search.proposals(floats(points), patience, most)
            known.update(self.search.exact_members(vectors, points, lambda one: one not in known))
            if len(known) < len(vectors):  # false proposals would otherwise block true ones
                self.search.start_from(floats(points), known.values())
        return known

    def complete(self, points: Points, possible: Collection[int], budget: Budget) -> None:
        """Seeks one by one the few labelings that are possible, and that the search has missed."""
        known = self.found(points, 0, 0)
        if len(possible) <= len(known) + _MOST_SOLVED:
            for labeling in sorted(one for one in possible if one not in known):
                labels = [bool(labeling >> at & 1) for at in range(len(points))]
                if member := self._member(points, labels, _BRIEF_EFFORT, budget):
                    known[labeling] = member

    def _member(
        self, points: Points, labels: Sequence[bool], effort: int, budget: Budget
    ) -> Parameters | None:
        """Looks for a member by search, whose numbers are short, and then in the cells."""
        labeling = labeling_of(labels)
        vector = self.search.vector_for(floats(points), labels, effort)
        if member := vector and self.search.exact_member(vector, points, labeling):
            return member
        if not (self.cells and self.is_linear):
            return None
        if (values := self.cells.solve(points, labeling, budget)) is None:
            return None
        member = tuple(values.get(at, Fraction(0)) for at in range(len(self.formula.parameters)))
        return member if self.labels_by(member, points) == list(labels) else None

    def fit(self, points: Points, labels: Sequence[bool], budget: Budget) -> Parameters | Conflict:
        """Fits ever more of the rows, each time with some that the last member got wrong."""
        if member := self.members.get(tuple(points), {}).get(labeling := labeling_of(labels)):
            return member
        near, rows = floats(points), list(range(min(len(points), _FIRST_ROWS)))
        last: Sequence[Any] = ()
        while True:
            budget.spend(100 * len(rows) + 5 * len(points))
            some, wanted = [points[at] for at in rows], [labels[at] for at in rows]
            if vector := self.search.vector_for(floats(some), wanted, _BRIEF_EFFORT, last):
                last, wrong = vector, self.search.labeling(vector, near) ^ labeling
                if not wrong and (member := self.search.exact_member(vector, points, labeling)):
                    return member
            if not vector or not wrong:
                if conflict := self._conflict(some, wanted, budget):
                    return conflict.among(rows)
                if not (member := self._member(some, wanted, _EFFORT, budget)):
                    raise OutOfReach("the search found no member, and could not rule one out")
                budget.spend(20 * len(points))
                if not (wrong := labeling_of(self.labels_by(member, points)) ^ labeling):
                    return member
                last = member
            rows += islice(ones_of(wrong), 0, None, 1 + wrong.bit_count() // 3)

    def _conflict(self, points: Points, labels: Sequence[bool], budget: Budget) -> Conflict | None:
        """Asks the cells about a few rows that the search cannot fit, and then about all."""
        if self.cells is None:
            return None
        near, few = floats(points), list(range(len(points)))
        for dropped in range(len(points)) if len(points) > 6 else ():
            rest = [at for at in few if at != dropped]
            some, wanted = [near[at] for at in rest], [labels[at] for at in rest]
            if self.search.vector_for(some, wanted, _BRIEF_EFFORT) is None:
                few = rest
        for rows in dict.fromkeys([tuple(few), tuple(range(len(points)))]):
            labeling = labeling_of(labels[at] for at in rows)
            if self.cells.solve([points[at] for at in rows], labeling, budget) is None:
                return Conflict(rows)
        return None
