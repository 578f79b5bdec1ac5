"""`trees:L,leaves=N`, decision trees with axis-parallel splits on L features."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from vcdim.bounds.growth import log_trees
from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.bits import ones_of
from vcdim.core.combinatorics import cover_count, power
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.continuous import ContinuousClass, from_blocks
from vcdim.families.forms import Form
from vcdim.families.geometric import MOST_ENCODED
from vcdim.families.line import LineClass
from vcdim.families.named.stumps import (
    Stumps,
    stump_dimension,
    stump_encoding,
    stump_labelings_at_least,
)
from vcdim.families.spec import Spec
from vcdim.families.theorem import DimensionBounds, TheoremClass
from vcdim.sat.encodings import (
    Combination,
    Cut,
    Demand,
    Either,
    Encoding,
    OwnComplement,
    Program,
    shared_out,
)
from vcdim.sat.formula import FALSE, Formula
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.labelings import levels, with_repeats

with lazy_imports():
    import numpy as np

    from vcdim.shapes import axis_members, regions

if TYPE_CHECKING:
    from vcdim.sat.point_types import PointType
    from vcdim.shapes.regions import Region, Regions, View

_MOST_ENCODED_LEAVES = 8  # the formula grows with the number of shapes


class Trees(ContinuousClass):
    """Trees of at most `leaves` leaves. With `missing`, each split also routes missing values."""

    example = "trees:30,leaves=8"
    meaning = "axis-parallel trees; classes=3 for more labels, missing=true to route missing values"
    options = ("leaves", "classes", "missing")

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Trees":
        return cls(
            spec.size("the number of features"),
            spec.number("leaves") if "leaves" in spec.options else None,
            spec.number("classes", default=2, least=2),
            spec.flag("missing", False),
        )

    def __init__(
        self, features: int, leaves: int | None, labels: int = 2, missing: bool = False
    ) -> None:
        self.name = (
            f"trees:{features}"
            + (f",leaves={leaves}" if leaves else "")
            + (f",classes={labels}" if labels > 2 else "")
            + (",missing=true" if missing else "")
        )
        self.features = features
        self.leaves = leaves or 0
        self.labels = labels
        self.has_thresholds = leaves != 1
        self.orders = features * (1 + missing)  # missing values come first, or last
        self._is_plain = labels == 2 and not missing
        if not self._is_plain:
            self.can_count = False
        elif leaves and features == 1:
            self.runs = leaves, leaves
        if leaves is None:
            self.infinite = (
                "trees without a limit on their leaves fit any labels, so their dimension is "
                "infinite; set a limit, as in trees:30,leaves=8"
            )

    @property
    def form(self) -> Form:
        return self.inner_form if self._is_plain else super().form

    @property
    def inner_form(self) -> Form:
        return Form("tree", self.leaves) if self.leaves else super().form

    def facts(self) -> list[DimensionBounds]:
        if not self.leaves:
            return []
        by_theorem = {1: 1, 2: stump_dimension(self.features)}
        return [*super().facts(), from_blocks(self.inner_form, self.features, by_theorem)]

    def alike(self) -> list[TheoremClass]:
        if self.runs:
            return [LineClass(self.name, self.runs)]
        return [Stumps(self.features)] if self._is_plain and self.leaves == 2 else []

    @property
    def encoding(self) -> Encoding | None:
        is_small = self.features <= MOST_ENCODED and 0 < self.leaves <= _MOST_ENCODED_LEAVES
        return _tree_encoding(self.features, self.leaves) if self._is_plain and is_small else None

    def _log_growth(self, points: int) -> Ball:
        return log_trees(points, self.orders, self.leaves, self.labels)

    def _dimension_at_least(self) -> int:
        # Split along one feature into groups, and give each a stump.
        return self.leaves // 2 * stump_dimension(self.features) + self.leaves % 2

    def _dimension_at_most(self) -> int | None:
        if self._is_plain and (self.leaves <= 2 or self.features == 1):
            return self._dimension_at_least()  # a stump, or intervals on a line
        return super()._dimension_at_most()

    def _growth_at_least(self, points: int, cap: int) -> int:
        return max(
            power(self.labels, min(points, self.leaves), cap),
            cover_count(points, self.leaves - 1, cap),  # at most leaves - 1 changes along a line
            stump_labelings_at_least(points, self.features) if self.leaves > 1 else 1,
        )

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        def of_distinct(distinct: list[Point]) -> set[int]:
            size = len(distinct)
            return _TreeLabelings(distinct, budget).of((1 << size) - 1, self.leaves or size)

        return with_repeats(of_distinct, points, budget)

    def count_plainly(self, points: Sequence[Point], budget: Budget) -> int:
        if self.infinite or self.leaves >= len(points):
            return 1 << len(points)
        return super().count_plainly(points, budget)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return axis_members.tree(examples, budget, self.leaves or None)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return regions.on_distinct_points(partial(_tree_regions, budget=budget), view)


class _TreeLabelings:
    """The labelings of subsets of some distinct points. A subset is a bit set."""

    def __init__(self, points: Sequence[Point], budget: Budget) -> None:
        self._size, self._budget = len(points), budget
        budget.spend(len(points) * len(points[0]))
        budget.hold(len(points) * len(points[0]), len(points))
        self._axis_of = {
            below: axis
            for axis in range(len(points[0]))
            for below in accumulate(levels(points, axis)[:-1])
        }
        self._known: dict[tuple[int, int], set[int]] = {}
        self._held = 0

    def of(self, some: int, leaves: int) -> set[int]:
        """Lists the labelings of the subset by trees with at most so many leaves."""
        if leaves == 1:
            return {0, some}
        leaves = min(leaves, some.bit_count())
        if (some, leaves) not in self._known:
            self._known[some, leaves] = found = self._enumerate(some, leaves)
            self._held += len(found)
            self._budget.hold(self._held // 4, self._size)
        return self._known[some, leaves]

    def first_splits(self, some: int, labeling: int) -> Iterator[tuple[int, int, int]]:
        """Yields the root splits of the trees with the fewest leaves that give the subset this
        labeling, which is not constant."""
        for leaves in range(2, some.bit_count() + 1):
            splits = (
                (below, above, axis)
                for below, above, axis in self._splits(some)
                if any(
                    labeling & below in self.of(below, share)
                    and labeling & above in self.of(above, leaves - share)
                    for share in range(1, leaves)
                )
            )
            if first := next(splits, None):
                yield first
                yield from splits
                return

    def _splits(self, some: int) -> Iterator[tuple[int, int, int]]:
        self._budget.spend(2 * len(self._axis_of))
        seen = {0, some}
        for below, axis in self._axis_of.items():
            if (below := below & some) not in seen:
                seen.update((below, some ^ below))
                yield below, some ^ below, axis

    def _enumerate(self, some: int, leaves: int) -> set[int]:
        self._budget.hold(1 << leaves, self._size)  # any `leaves` points are shattered
        if leaves == some.bit_count():
            self._budget.spend(1 << leaves)
            subsets = [0]
            for point in ones_of(some):
                subsets += [one | 1 << point for one in subsets]
            return set(subsets)
        found = {0, some}
        if leaves == 2:
            self._budget.spend(3 * len(self._axis_of))
            found.update(map(some.__and__, self._axis_of))
            return found | set(map(some.__xor__, found))
        for below, above, _ in self._splits(some):
            for share in range(max(1, leaves - above.bit_count()), leaves):
                sides = self.of(below, share), self.of(above, leaves - share)
                fewer, more = sorted(sides, key=len)
                for labeling in fewer:
                    self._budget.spend(5 + len(more))
                    found.update(map(labeling.__or__, more))
                    self._budget.hold(found, self._size)
                if len(found) >> some.bit_count():
                    return found
        return found


def _tree_regions(view: "View", budget: Budget) -> "Regions":
    labelings = _TreeLabelings(view.points, budget)

    @cache
    def widest(some: int, labeling: int) -> tuple[float, "Region"]:
        """Returns the least margin of a tree's cuts, and its region."""
        if labeling in (0, some):
            return regions.PAD, lambda x, y: np.full_like(x, 9 if labeling else -9)
        trees = (branch(labeling, *split) for split in labelings.first_splits(some, labeling))
        return regions.clearest(view, trees, lambda tree: tree[0])

    def branch(labeling: int, below: int, above: int, axis: int) -> tuple[float, "Region"]:
        low, high = view.split(below)[0][:, axis].max(), view.split(above)[0][:, axis].min()
        (one, lower), (other, upper) = (widest(side, labeling & side) for side in (below, above))

        def height(x: Any, y: Any) -> Any:
            past = (x, y)[axis] - (low + high) / 2
            return np.clip(np.where(past > 0, upper(x, y), lower(x, y)), -abs(past), abs(past))

        return min((high - low) / 2, one, other), height

    return lambda labeling: widest((1 << len(view.points)) - 1, labeling)[1]


def _tree_encoding(features: int, leaves: int) -> Encoding:
    """Encodes each shape of tree. A cut can face either way, so its first child is never larger."""
    if leaves <= 2:
        return stump_encoding(features) if leaves == 2 else _Leaf()
    shapes = tuple(
        _Branch(
            (
                stump_encoding(features),
                _tree_encoding(features, fewer),
                _tree_encoding(features, leaves - fewer),
            )
        )
        for fewer in range(1, leaves // 2 + 1)
    )
    return Either(shapes) if len(shapes) > 1 else shapes[0]


class _Leaf(OwnComplement):
    """A leaf, which labels every point + or every point -."""

    def add_steps(self, program: Program) -> int:
        return program.add("CONSTANT")

    def add_member(self, formula: Formula, points: "PointType", demand: Demand) -> None:
        for is_ruled_out, literals in zip(formula.one_of(2), demand, strict=True):
            for literal in literals:
                formula.add(-is_ruled_out, -literal)


class _Branch(Combination):
    """A node, whose first part sends each point to the second part or else to the third."""

    def add_steps(self, program: Program) -> int:
        test, first, second = self.parts
        assert isinstance(test, Cut)
        directions = test.numbered_directions()
        if first == second:  # a reversed cut then adds nothing
            directions = [one for one in directions if one % 2 or one + 1 not in directions]
        return program.add("BRANCH", program.place_of(first), program.place_of(second), directions)

    def add_member(self, formula: Formula, points: "PointType", demand: Demand) -> None:
        test, *children = self.parts
        inside, outside = (shared_out(formula, literals, 2) for literals in demand)
        reached = []
        for child, own in zip(children, map(Demand, inside, outside), strict=True):
            child.add_member(formula, points, own)
            reached.append([_if_any(formula, pair) for pair in zip(*own, strict=True)])
        test.add_member(formula, points, Demand(*reached))


def _if_any(formula: Formula, literals: Sequence[int]) -> int:
    """Returns a literal that holds if any of the given ones does."""
    possible = [literal for literal in literals if literal != FALSE]
    if len(possible) <= 1:
        return possible[0] if possible else FALSE
    implied = formula.variable()
    for literal in possible:
        formula.add(-literal, implied)
    return implied
