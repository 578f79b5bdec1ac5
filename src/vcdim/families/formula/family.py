"""A formula as a class, alone or inside combinators.

Its labelings are known from two sides: those that a member was found for, and those that its cells
leave possible. A combinator keeps that order, so it is applied to each side in turn, with a list
standing in for each formula.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import inf
from typing import TYPE_CHECKING, Any

from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.bits import as_signs
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, OutOfReach, option, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import MOST_STEPS, Budget
from vcdim.families import geometric
from vcdim.families.base import HypothesisClass
from vcdim.families.continuous import ContinuousClass
from vcdim.families.formula.arrangement import Arrangement, Chambers, Points
from vcdim.families.formula.single import (
    MOST_MEMBERS,
    PATIENCE,
    STEPS_TO_RULE_OUT,
    WORK_OF_A_STEP,
    SingleFormula,
)
from vcdim.families.formula.stand_ins import Listed, Searched, WholePoints, simplest
from vcdim.families.formula.syntax import parse
from vcdim.families.geometric import GeometricClass, KnownLabelings
from vcdim.families.sample import (
    Obstacle,
    Sample,
    obstacle_in_prefixes,
)
from vcdim.families.theorem import BEYOND, DimensionBounds, TheoremClass, point_of
from vcdim.results.evidence import Evidence
from vcdim.shapes import Point
from vcdim.shapes.examples import Conflict, Examples, Fit, Shape
from vcdim.shapes.halfspaces import sign_patterns
from vcdim.shapes.labelings import with_repeats

with lazy_imports():
    from vcdim.families.formula.counting import count_labelings, searched_rows
    from vcdim.families.formula.search import floats
    from vcdim.search.chambers.counting import Counted

if TYPE_CHECKING:
    from vcdim.readers.points import Points as ExactPoints
    from vcdim.readers.table import Table
    from vcdim.results.count import GeometricCount
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Regions, View

Combine = Callable[[Callable[[str], TheoremClass]], HypothesisClass]
"""Builds the named class, given what to put for the text of each formula in it."""

_MORE_WITH_TIME = 16
_MOST_COMPLETED = 2000  # labelings
_STEPS_TO_COMPLETE = MOST_STEPS // 30
_STEPS_TO_COMBINE = 5000


def with_formulas(combine: Combine) -> HypothesisClass:
    """Builds a class whose name may hold formulas."""
    formulas: dict[str, SingleFormula] = {}

    def single(text: str) -> SingleFormula:
        return formulas.get(text) or formulas.setdefault(text, SingleFormula(parse(text)))

    theorems = combine(single)
    if formulas and isinstance(theorems, TheoremClass):
        family = FormulaClass(theorems, formulas, combine)
        return family if family.stand_in(lambda one: Listed(one, 1)).counter else theorems
    return theorems


class FormulaClass(ContinuousClass):
    """Its points are the user's own numbers, since a formula need not allow any change of scale."""

    needs_distances = True
    has_formula = True
    count_method = "cells of hyperplanes"

    def __init__(
        self, theorems: TheoremClass, formulas: dict[str, SingleFormula], combine: Combine
    ) -> None:
        assert theorems.features
        self._theorems, self._formulas, self._combine = theorems, formulas, combine
        self.name, self.features = theorems.name, theorems.features
        self.assumptions, self.formulas = theorems.assumptions, list(formulas.values())
        # What an operand shatters may lie where a formula is not defined.
        self._is_total = not any(one.formula.limited for one in self.formulas)
        self.infinite = theorems.infinite if self._is_total else None
        self.has_thresholds = theorems.has_thresholds and self._is_total
        self.read = "; ".join(
            f"{'a formula' if one is theorems else one.name} with "
            f"{_named('coordinate', one.formula.coordinates)}, and "
            f"{_named('parameter', one.formula.parameters)}"
            for one in self.formulas
        )

    def stand_in(self, put: Callable[[SingleFormula], TheoremClass]) -> GeometricClass:
        family = self._combine(lambda text: put(self._formulas[text]))
        assert isinstance(family, GeometricClass)
        return family

    @cached_property
    def is_linear(self) -> bool:
        return all(one.is_linear for one in self.formulas)

    @cached_property
    def needs_ties(self) -> bool:
        """Whether it has equations, which floats seldom meet, and its cells can solve them."""
        return any(sign in self.name for sign in ("==", "!=", "≠")) and self.is_linear

    def _log_growth(self, points: int) -> Ball:
        return self._theorems.log_growth(points)

    def _dimension_at_least(self) -> int:
        return self._theorems.shattered if self._is_total else 0

    def _dimension_at_most(self) -> int | None:
        return self._theorems._dimension_at_most()

    def _growth_at_least(self, points: int, cap: int) -> int:
        return self._theorems.growth_at_least(points, cap) if self._is_total else 1

    def facts(self) -> list[DimensionBounds]:
        upper = (fact for fact in self._theorems.facts() if fact.upper is not None)
        return [DimensionBounds(0, x.upper, (), x.source, x.is_record) for x in upper]

    def why_at_most(self, dimension: int) -> str:
        return self._theorems.why_at_most(dimension)

    def relaxed(self) -> "FormulaClass":
        """The class whose labelings are all the `possible` ones, for `verify` to count."""
        cells = copy(self)
        cells.is_linear = True
        return cells

    @property
    def why_unbounded(self) -> str | None:
        own = (one.why_unbounded for one in self.formulas)
        return self.infinite or next(filter(None, own), None)

    def unlabelled(self, points: list[Point]) -> tuple[int, str] | None:
        return self._theorems.unlabelled(points)

    def points_in(self, table: "Table", columns: str | Iterable[object] | None) -> "ExactPoints":
        """Takes the columns that bear the coordinates' names, and otherwise takes them in order."""
        if columns is not None:
            return super().points_in(table, columns)
        axes = self.formulas[0].formula.coordinates
        named = [[one for one in table.columns if one.name.lower() == axis] for axis in axes]
        if all(len(found) == 1 for found in named):
            return super().points_in(table, [table.key(found[0]) for found in named])
        points = super().points_in(table, None)
        for axis, name in zip(axes, points.columns, strict=True):
            if name.lower() in axes and name.lower() != axis:
                raise InputError(
                    f"{table.name}: the column {quoted(name)} would be the formula's {axis}; "
                    f"give the columns for {', '.join(axes)} in turn with {option('columns')}"
                )
        return points

    def in_own_units(self, sample: Sample) -> Sample:
        points = [
            tuple(map(simplest, map(Fraction.__mul__, sample.units, x))) for x in sample.points
        ]
        return sample._replace(
            points=points,
            evidence=sample.evidence | {"units": list(map(str, sample.units))},
            true_to_scale=sample.true_to_scale and points,
            read="; ".join(filter(None, [sample.read, self.read])),
            units=(),
        )

    def _combined(
        self, points: Points, budget: Budget, own: Callable[[SingleFormula], Collection[int]]
    ) -> Collection[int]:
        if isinstance(self._theorems, SingleFormula):
            return own(self._theorems)
        whole = WholePoints.of(points)
        listed = self.stand_in(lambda one: Listed(one, whole.unit, whole.points, own(one)))
        return listed.labelings(whole.points, budget)

    def possible(
        self, points: Points, budget: Budget, chambers: Chambers = sign_patterns
    ) -> Collection[int]:
        """Lists labelings of one or more points among which are all that occur."""
        return self._combined(points, budget, lambda one: one.possible(points, budget, chambers))

    def proposed(self, points: Points, patience: int) -> int:
        """Counts the labelings that a brief search in floats sees. That proves nothing."""
        near = floats(points)

        def vectors(one: SingleFormula) -> Any:
            return one.search.proposals(near, patience, MOST_MEMBERS * _MORE_WITH_TIME)

        if isinstance(self._theorems, SingleFormula):
            return len(vectors(self._theorems))
        budget = Budget()
        seen = self._combined(points, budget, lambda x: x.search.labelings(vectors(x), near))
        self.formulas[0].search.work += (budget.spent + _STEPS_TO_COMBINE) * WORK_OF_A_STEP
        return len(seen)

    def found(
        self, points: Points, budget: Budget, most: int = MOST_MEMBERS, patience: int = PATIENCE
    ) -> Collection[int]:
        """Searches on, and lists up to `most` labelings for which a member has been checked."""
        found = self._combined(points, budget, lambda one: one.found(points, most, patience))
        return found if len(found) <= most else sorted(found)[:most]

    def found_with_cells(
        self, points: Points, budget: Budget, most: int = MOST_MEMBERS, patience: int = PATIENCE
    ) -> Collection[int]:
        """Like `found`, but also tries each of a few labelings that only the cells suggest."""
        for one in self.formulas:
            found = one.found(points, most, patience)
            if len(found) < min(most, _MOST_COMPLETED, 1 << len(points)):
                steps = Budget(_STEPS_TO_COMPLETE)
                with suppress(OutOfReach):
                    one.complete(points, one.possible(points, steps), steps)
                one.search.work += steps.spent * WORK_OF_A_STEP
        return self.found(points, budget, most, patience=0)

    def members(self, points: Points, most: int) -> dict[str, Any]:
        """Writes a member for each of the first labelings that `found` has listed."""
        whole, budget = WholePoints.of(points), Budget(inf)
        listed, members = self._with_members(points), {}
        for labeling in islice(sorted(listed.labelings(whole.points, budget)), most):
            examples = whole.examples([bool(labeling >> at & 1) for at in range(len(points))])
            member = listed.fit(examples, budget)
            assert not isinstance(member, Conflict)
            members[as_signs(labeling, len(points))] = member.parameters(examples)
        return members

    def largest_shattered(self) -> list[Any]:
        """The most points that a search of a lone formula has shown to be shattered so far."""
        members = self._theorems.members if isinstance(self._theorems, SingleFormula) else {}
        shattered = [list(points) for points in members if len(members[points]) >> len(points)]
        return max(shattered, key=len, default=[])

    def evidence_for(self, witness: Sequence[Any] | None, labelings: int) -> Evidence:
        if not witness:
            return {}
        members = self.members(list(map(point_of, witness)), labelings)
        assert len(members) == labelings, "the climb keeps the members of its witnesses"
        return {"members": members}

    def _with_members(self, points: Points) -> GeometricClass:
        whole = WholePoints.of(points)
        return self.stand_in(
            lambda one: Listed(one, whole.unit, whole.points, one.members.get(tuple(points), {}))
        )

    def known_labelings(self, points: Sequence[Point], budget: Budget) -> KnownLabelings:
        if not points:
            return KnownLabelings({0}, {0})
        possible = None
        if len(self.found(points, budget, patience=0)) >> len(points):  # a witness
            return KnownLabelings(range(1 << len(points)), range(1 << len(points)))
        with suppress(OutOfReach):
            possible = self.possible(points, Budget(STEPS_TO_RULE_OUT))
        if self.is_linear and possible is not None:
            return KnownLabelings(possible, possible)
        return KnownLabelings(self.found_with_cells(points, budget), possible)

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        if self.is_linear:
            return with_repeats(lambda some: self.possible(some, budget), points, budget)
        found = self.found_with_cells(points, budget)
        if len(found) == self._growth_at_most(len(set(points))):
            return found
        if len(found) < len(possible := self.possible(points, budget)):
            raise OutOfReach(
                f"the formula is not linear in its parameters, and only {len(found):,} of the "
                f"{len(possible):,} labelings that may occur were found"
            )
        return possible

    def require_listable(self, points: Sequence[Point], runner: "Runner") -> None:
        if self.is_linear:
            super().require_listable(points, runner)

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        obstacle = obstacle_in_prefixes(self.possible, points, budget)
        if obstacle is None:
            self.labelings(points, budget)  # which raises unless all of them are found
        return obstacle

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        points = [
            tuple(x * examples.unit(axis) for axis, x in enumerate(one)) for one in examples.points
        ]
        whole = WholePoints.of(points)
        own = whole.examples(examples.labels)
        fit = self._with_members(points).fit(own, budget)
        if isinstance(fit, Conflict):
            fit = self.stand_in(lambda one: Searched(one, whole.unit)).fit(own, budget)
        if isinstance(member := fit, Conflict):
            return member

        def contains(point: Any) -> bool:
            scaled = (x * examples.unit(axis) / whole.unit for axis, x in enumerate(point))
            return member.contains(tuple(scaled))

        return Shape(contains, lambda _: member.parameters(own))

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        self.found_with_cells(view.points, budget)
        whole = WholePoints.of(view.points)
        return self._with_members(view.points).regions(view._replace(points=whole.points), budget)

    def hyperplanes(self, points: Points, budget: Budget) -> tuple[list[Point], int] | None:
        """For one inequality, gives hyperplanes and how many chambers make one of its cells."""
        cells = self._theorems.cells if isinstance(self._theorems, SingleFormula) else None
        with suppress(OutOfReach):
            return cells.hyperplanes(points, budget) if isinstance(cells, Arrangement) else None
        return None

    def arrangement(self, points: Sequence[Point]) -> geometric.Arrangement | None:
        planes = self.hyperplanes(points, Budget(10 * MOST_STEPS)) if self.is_linear else None
        return planes and geometric.Arrangement(*planes)

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> "GeometricCount":
        result = super().count(sample, runner, **options)
        rows = searched_rows(sample.points, runner)
        is_searched = all(tuple(rows) in one.members for one in self.formulas)
        found = len(self.found(rows, Budget(inf), result.lower, patience=0)) if is_searched else 0
        if self.is_linear and found < result.lower:  # the cells gave the lower bound
            return result
        evidence = result.evidence | {"members": self.members(rows, result.lower)}
        return replace(result, kind="formula", method="search", evidence=evidence)

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        most = self._growth_at_most(len(set(points))) or BEYOND
        return Counted(count_labelings(self, points, most, runner))


def _named(noun: str, names: Sequence[str]) -> str:
    return f"the {noun}{'s' * (len(names) > 1)} {', '.join(names)}"
