"""`hyperplanes:H,count=P`, a Boolean rule applied to P hyperplanes in R^H.

Some hyperplanes cut the points into cells, and bit j of a cell's number is its side of hyperplane
j. A rule is a truth table: an integer with a bit for each cell.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import (
    chain,
    combinations,
    combinations_with_replacement,
    islice,
    pairwise,
    product,
    starmap,
)
from math import comb
from typing import TYPE_CHECKING, Any

from vcdim.bounds.growth import log_cover, log_multisets
from vcdim.bounds.interval_arithmetic import Ball, log
from vcdim.bounds.published import Published
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import cover_count, sauer_sum
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.continuous import ContinuousClass, from_blocks
from vcdim.families.forms import HALFSPACE, Form
from vcdim.families.line import LineClass
from vcdim.families.named.halfspaces import Halfspaces
from vcdim.families.spec import Spec
from vcdim.families.theorem import BEYOND, DimensionBounds, TheoremClass
from vcdim.sat.encodings import Demand, Encoding, Halfspace, OwnComplement, Program, fresh_literals
from vcdim.sat.formula import FALSE, Formula
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.halfspaces import by_halfspaces, sign_patterns
from vcdim.shapes.labelings import MOST_TABULATED_POINTS, complements, unions, with_repeats

with lazy_imports():
    import numpy as np

    from vcdim.shapes import layer_members, regions

if TYPE_CHECKING:
    from vcdim.sat.point_types import PointType
    from vcdim.search.chambers.counting import Counted
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Region, Regions, View

_MOST_ENCODED_LINES = 6  # a rule has a variable for each of 2^count cells
_MOST_NATIVE_LINES = 4
_AT_ONCE = 2**19  # labelings in an array
_EXACT_IN_FLOATS = 52  # points
_MOST_SPARE_CHOICES = 1000  # of more lines than a labeling needs, tried for a wider margin
_known_threshold_tables: dict[int, list[int]] = {}

RULES = {
    "fixed": "one Boolean rule, not constant and fixed beforehand, combines the hyperplanes",
    "threshold": "a learned threshold unit combines the hyperplanes",
    "any": "any learned Boolean rule combines the hyperplanes",
}


def by_gluing(features: int, form: Form) -> DimensionBounds:
    """Bounds the dimension by shattered sets that lie far apart and share one point."""
    return from_blocks(form, features, {1: features + 1}, shared=1)


class Hyperplanes(ContinuousClass):
    example = "hyperplanes:3,count=16"
    meaning = "16 hyperplanes in R³, combined by rule=threshold (default), fixed or any"
    options = ("count", "rule")

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Hyperplanes":
        features = spec.size("the number of features")
        return cls(features, spec.number("count"), spec.one_of("rule", RULES, "threshold"))

    def __init__(self, features: int, count: int, rule: str = "threshold") -> None:
        self.name = f"hyperplanes:{features},count={count},rule={rule}"
        self.features = features
        self.planes = count
        self.rule = rule
        self.assumptions = (RULES[rule],)
        if rule == "fixed" and count > 1:  # the name does not say which rule
            self.can_count = False
        elif features == 1:
            self.runs = count + 1, count + 1

    @property
    def form(self) -> Form:
        if self.planes == 1:
            return HALFSPACE
        return super().form if self.rule == "fixed" else Form(self.rule, self.planes)

    @property
    def outer_form(self) -> Form:
        return self.form if self.can_count else Form("any", self.planes)

    def facts(self) -> list[DimensionBounds]:
        if self.rule == "fixed":
            return super().facts()
        return [*super().facts(), by_gluing(self.features, Form(self.rule, self.planes))]

    def alike(self) -> list[TheoremClass]:
        if self.planes == 1:
            return [Halfspaces(self.features)]
        return [LineClass(self.name, self.runs)] if self.runs else []

    @property
    def encoding(self) -> Encoding | None:
        if self.features not in (2, 3) or self.planes > _MOST_ENCODED_LINES:
            return None
        rule = _ThresholdRule if self.rule == "threshold" else _AnyRule
        return rule(self.features, self.planes)

    @property
    def is_encoded_exactly(self) -> bool:
        return self.can_count

    @cached_property
    def cells(self) -> int:
        """The most pieces into which the hyperplanes cut the space."""
        return sauer_sum(self.planes, self.features, cap=BEYOND)

    def _log_growth(self, points: int) -> Ball:
        each = log_cover(points, self.features)
        if self.rule == "fixed":
            return self.planes * each
        # A learned rule can exchange two hyperplanes, or the sides of one.
        splits, cells = log_multisets(each - log(2), self.planes), min(points, self.cells)
        return splits + (cells * log(2) if self.rule == "any" else log_cover(cells, self.planes))

    def _dimension_at_least(self) -> int:
        if self.rule == "fixed":
            return self.features + 1
        return max(self.features * self.planes + 1, self.cells * (self.rule == "any"))

    def _dimension_at_most(self) -> int | None:
        return self.features + 1 if self.planes == 1 else super()._dimension_at_most()

    def _growth_at_least(self, points: int, cap: int) -> int:
        return cover_count(points, self.features, cap)

    def _growth_at_most(self, points: int) -> int | None:
        if self.planes == 1:
            return Halfspaces(self.features).known_growth(points).upper
        return super()._growth_at_most(points)

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        of_distinct = partial(
            _by_rules, count=self.planes, any_rule=self.rule == "any", budget=budget
        )
        return with_repeats(of_distinct, points, budget)

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        if self.planes > 1:
            return super()._count(points, runner)
        return Halfspaces(self.features)._count(points, runner)._replace(rank=None)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return layer_members.rule_on_hyperplanes(
            examples, budget, self.features, self.planes, self.rule == "any", "hyperplanes"
        )

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        of_distinct = partial(
            _rule_regions, count=self.planes, any_rule=self.rule == "any", budget=budget
        )
        return regions.on_distinct_points(of_distinct, view)

    def as_published(self) -> Published:
        return Published(self.name, self.features, self.planes)


def _by_rules(points: Sequence[Point], count: int, any_rule: bool, budget: Budget) -> set[int]:
    """Lists the labelings of distinct points, adding one hyperplane at a time.

    The rule is a threshold unit, unless `any_rule` is set.
    """
    size, single = len(points), by_halfspaces(points, budget)
    splits, found = _splits(single), set(single)
    for used in range(2, min(count, len(splits)) + 1):
        if len(found) >> size:
            break
        found = unions(found, single, size, budget)  # the new hyperplane overrules the others
        if not len(found) >> size and (any_rule or used > 2):
            tables = None if any_rule else _tables_without_veto(used, budget)
            for some in _by_tables(splits, used, tables, size, budget):
                found.update(some)
                budget.hold(found, size)
                if len(found) >> size:
                    break
        found |= complements(found, size)
    return found


def _members_for(
    labeling: int, single: set[int], size: int, count: int, any_rule: bool, budget: Budget
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yields members that give the labeling, each as the splits of the points and the rule. Those
    with the fewest hyperplanes come first."""
    splits, is_found = _splits(single), False
    for used in range(min(count, len(splits)) + 1):
        if is_found and (used > 3 or comb(len(splits), used) > _MOST_SPARE_CHOICES):
            return
        for chosen in combinations(splits, used):
            budget.spend(1 << used)
            cells = [(1 << size) - 1]
            for split in chosen:
                cells = [cell & ~split for cell in cells] + [cell & split for cell in cells]
            if any(cell & labeling not in (0, cell) for cell in cells):
                continue
            plus, minus = (
                sum(1 << at for at, cell in enumerate(cells) if cell & side)
                for side in (labeling, ~labeling)
            )
            tables = [plus] if any_rule else _threshold_tables(used, budget)
            if fitting := [table for table in tables if table & (plus | minus) == plus]:
                is_found = True
                yield chosen, min(fitting, key=int.bit_count)


def _threshold_tables(inputs: int, budget: Budget) -> list[int]:
    if inputs not in _known_threshold_tables:
        budget.hold(1 << inputs * (inputs - 1) // 2 + 8, 1)  # from 6 inputs on there are more
        cube = [(1, *(cell >> j & 1 for j in range(inputs))) for cell in range(1 << inputs)]
        _known_threshold_tables[inputs] = sorted(sign_patterns(cube, budget))
    return _known_threshold_tables[inputs]


def _splits(single: set[int]) -> list[int]:
    """Keeps one side of each hyperplane that parts the points. A rule can exchange sides."""
    return sorted(one for one in single if one and not one & 1)


def _tables_without_veto(inputs: int, budget: Budget) -> list[int]:
    """Lists the threshold rules, up to complements, in which each input matters and none decides
    the output alone."""
    tables = [table for table in _threshold_tables(inputs, budget) if not table & 1]
    for j in range(inputs):
        off = sum(1 << cell for cell in range(1 << inputs) if not cell >> j & 1)
        halves = ((table, table & off, table >> (1 << j) & off) for table in tables)
        tables = [table for table, low, high in halves if len({low, high, 0, off}) == 4]
    return tables


def _by_tables(
    splits: list[int], used: int, tables: list[int] | None, size: int, budget: Budget
) -> Iterator[list[int]]:
    """Yields, in batches, the labelings that the rules give for each choice of `used` splits.

    Cells are disjoint, so their union is their sum.
    """
    budget.hold(1 << used, size)
    are_small = size <= _EXACT_IN_FLOATS
    sides, numbers = (
        np.array(splits, np.int64 if are_small else object),
        float if are_small else int,
    )
    seen = np.zeros(1 << size, bool) if size <= MOST_TABULATED_POINTS else None
    most_cells = min(size, 1 << used)
    at_once = max(1, _AT_ONCE >> most_cells - 1 if tables is None else _AT_ONCE // len(tables))
    choices = combinations(range(len(splits)), used)
    for _ in range(0, comb(len(splits), used), at_once := min(at_once, 2**14)):
        chosen = np.fromiter(chain.from_iterable(islice(choices, at_once)), int).reshape(-1, used)
        cells: Any = np.full((1, len(chosen)), (1 << size) - 1, sides.dtype)
        for side in sides[chosen.T]:
            cells = np.vstack([cells & ~side, cells & side])
        if tables is None:  # every union of the cells that hold a point, but for one of them
            cells = np.sort(cells, axis=0)[:-1]
            cells = cells[cells.any(axis=1).astype(bool)]
            budget.hold(1 << len(cells), size)
        rules = np.arange(1 << len(cells)) if tables is None else np.array(tables)
        budget.spend(len(chosen) * (used + len(rules) // (20 if seen is not None else 1)))
        in_rule = (rules[:, None] >> np.arange(len(cells)) & 1).astype(numbers)
        labelings = (in_rule @ (cells.astype(float) if are_small else cells)).astype(sides.dtype)
        if seen is None:
            yield labelings.ravel().tolist()
        else:
            before = seen.copy()
            seen[labelings.ravel()] = True
            yield np.flatnonzero(seen > before).tolist()


def _rule_regions(view: "View", count: int, any_rule: bool, budget: Budget) -> "Regions":
    single, widest = by_halfspaces(view.points, budget), regions.Lines(view)
    size, everything = len(view.points), (1 << len(view.points)) - 1

    def fitted(splits: tuple[int, ...], table: int) -> "Region":
        """Fits each line in turn to just those points whose label it decides."""
        lines = [widest.between(split, everything ^ split) for split in splits]
        sides = np.array([[split >> at & 1 for at in range(size)] for split in splits])
        for j in [*range(len(lines))] * 2:
            plus_and_minus = [0, 0]
            for at, cell in enumerate(((1 << np.arange(len(lines))) @ sides).tolist()):
                if (table >> cell ^ table >> (cell ^ 1 << j)) & 1:
                    plus_and_minus[~cell >> j & 1] |= 1 << at
            if all(plus_and_minus):
                lines[j] = widest.between(*plus_and_minus)
                sides[j] = view.spots @ lines[j][1:] + lines[j][0] > 0
        return regions.rule_on(lines, table)

    def region(labeling: int) -> "Region":
        if labeling in (0, everything):
            return regions.half_plane(view, labeling)
        members = starmap(fitted, _members_for(labeling, single, size, count, any_rule, budget))
        signs = np.array([2 * (labeling >> at & 1) - 1 for at in range(size)])
        return regions.clearest(view, members, lambda one: (signs * one(*view.spots.T)).min())

    return region


class _Rule(OwnComplement):
    """A truth table on `count` halfspaces. Bit j of a cell says that it lies in halfspace j."""

    def __init__(self, features: int, count: int) -> None:
        self.features, self.count = features, count

    def add_steps(self, program: Program) -> int:
        """Most labelings come quickly from one halfspace that overrules a rule on the others."""
        single = program.place_of(self.parts[0])
        if self.count == 1:
            return single
        if self.count > _MOST_NATIVE_LINES:
            raise OutOfReach(f"a rule is counted on up to {_MOST_NATIVE_LINES} hyperplanes")
        fewer = program.place_of(type(self)(self.features, self.count - 1))
        overruled = program.with_complements(program.add("UNION", fewer, single))
        return self._add_other_rules(program, overruled, fewer, single)

    @abstractmethod
    def _add_other_rules(
        self, program: Program, overruled: int, fewer: int, single: int
    ) -> int: ...

    @property
    def parts(self) -> tuple[Encoding, ...]:
        return (Halfspace(self.features),) * self.count


class _AnyRule(_Rule):
    def _add_other_rules(self, program: Program, overruled: int, fewer: int, single: int) -> int:
        quick = program.add("EITHER", overruled, program.add("DIFFERENCE", fewer, single))
        return program.add("ANY_RULE", quick, self.count) if self.count > 2 else quick

    def add_member(self, formula: Formula, points: "PointType", demand: Demand) -> None:
        table = [formula.variable() for _ in range(1 << self.count)]
        sides = [[FALSE, *(formula.variable() for _ in demand.inside[1:])] for _ in self.parts]
        for part, labels in zip(self.parts, sides, strict=True):
            part.add_member(formula, points, Demand.of_labels(labels))
        for first, second in pairwise(sides):
            formula.add_at_most(first[1:], second[1:])
        for (cell, value), point in product(enumerate(table), range(len(demand.inside))):
            elsewhere = [(-1) ** (cell >> j & 1) * own[point] for j, own in enumerate(sides)]
            formula.add(*elsewhere, -demand.inside[point], value)
            formula.add(*elsewhere, -demand.outside[point], -value)


class _ThresholdRule(_Rule):
    """A threshold unit, whose weights are taken to be positive and rising to order its table."""

    def _add_other_rules(self, program: Program, overruled: int, fewer: int, single: int) -> int:
        """In these rules no input decides alone. On four inputs, weights up to 3 give them all."""
        tables = {
            sum(
                (sum(weight for j, weight in enumerate(weights) if cell >> j & 1) >= threshold)
                << cell
                for cell in range(1 << self.count)
            )
            for weights in combinations_with_replacement((1, 2, 3), self.count)
            for threshold in range(max(weights) + 1, sum(weights) - max(weights) + 1)
        }
        return program.add("RULE", overruled, self.count, sorted(tables)) if tables else overruled

    def add_member(self, formula: Formula, points: "PointType", demand: Demand) -> None:
        table = [formula.variable() for _ in range(1 << self.count)]
        for (cell, value), j in product(enumerate(table), range(self.count)):
            if not cell >> j & 1:
                formula.add(-value, table[cell | 1 << j])
                if j and cell >> j - 1 & 1:
                    formula.add(-value, table[cell ^ 3 << j - 1])
        own = [
            Demand(*(fresh_literals(formula, literals) for literals in demand)) for _ in self.parts
        ]
        for part, its_demand in zip(self.parts, own, strict=True):
            part.add_member(formula, points, its_demand)
        for (cell, value), point in product(enumerate(table), range(len(demand.inside))):
            more = (one.inside[point] for j, one in enumerate(own) if not cell >> j & 1)
            fewer = (one.outside[point] for j, one in enumerate(own) if cell >> j & 1)
            formula.add(-demand.inside[point], value, *more)
            formula.add(-demand.outside[point], -value, *fewer)
