"""Complements, unions and `either` of classes that theorems describe.

docs/textbook-classes.md derives the bounds.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product
from typing import TYPE_CHECKING, Any

from vcdim.bounds.growth import log_multisets
from vcdim.bounds.interval_arithmetic import Ball, log_sum
from vcdim.core.arguments import MOST_BITS
from vcdim.core.caching import cached_property
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, spend
from vcdim.families import forms
from vcdim.families.combined import Operand, assumptions_of
from vcdim.families.continuous import ContinuousClass
from vcdim.families.forms import Form
from vcdim.families.geometric import GeometricClass
from vcdim.families.line import LineClass
from vcdim.families.records import off_the_origin
from vcdim.families.sample import Obstacle
from vcdim.families.spec import keyword_of
from vcdim.families.theorem import TheoremClass
from vcdim.shapes import Point
from vcdim.shapes.convex import on_a_circle
from vcdim.shapes.examples import Conflict, Examples, Fit, complement_of, under
from vcdim.shapes.labelings import Runs, complements, unions

with lazy_imports():
    from vcdim.sat import encodings
    from vcdim.shapes import axis_members, branching, regions

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Region, Regions, View

_MOST_TRIED = 9  # points that are tested for being shattered, to raise a lower bound
_TRIAL_STEPS = 300_000


def complement_of_shapes(name: str, inner: Operand) -> TheoremClass:
    if runs := _runs(inner):
        return LineClass(name, (runs[1], runs[0]), _Complement(name, inner).fit)
    return _Complement(name, inner)


def either_of_shapes(name: str, first: Operand, second: Operand) -> TheoremClass:
    if (one := _runs(first)) and (other := _runs(second)):
        runs = max(one[0], other[0]), max(one[1], other[1])
        return LineClass(name, runs, _Either(name, first, second).fit)
    return _Either(name, first, second)


def union_of_shapes(name: str, first: Operand, second: Operand) -> TheoremClass:
    if not (one := _runs(first)) or not (other := _runs(second)):
        return _Union(name, first, second)
    most = [1, 1]
    for (a, b, inner), (c, d, more) in product(
        _rays_and_intervals(one), _rays_and_intervals(other)
    ):
        left, right = a | c, b | d  # two rays to one side make one
        most[left] = max(most[left], 2 * (inner + more) + 1 + left + right)
    # Leaving out the first run gives one fewer, from the other label.
    runs = max(most[0], most[1] - 1), max(most[1], most[0] - 1)
    return LineClass(name, runs, _Union(name, first, second).fit)


def _runs(family: Operand) -> Runs | None:
    return family.runs if isinstance(family, GeometricClass) else None


def _spelled(family: TheoremClass) -> object:
    """Tells classes apart, which their names do not for the complements in an intersection."""
    parts = family.parts if isinstance(family, _Combined) else ()
    return family.name, _runs(family), family.form, *map(_spelled, parts)


def _rays_and_intervals(runs: Runs) -> list[tuple[int, int, int]]:
    """Describes each longest labeling, other than all +, by three counts: its rays to the left, its
    rays to the right, and its intervals."""
    return [
        (left, right, (most - 1 - left - right) // 2)
        for left, most in enumerate(runs)
        for right in [(left + most + 1) % 2]
        if most > left
    ]


class _Combined(ContinuousClass):
    """A combination of classes that theorems describe, which can count only if they all can."""

    def __init__(self, name: str, *operands: Operand) -> None:
        self.name, self.assumptions = name, assumptions_of(*operands)
        self.parts = [one for one in operands if isinstance(one, TheoremClass)]
        assert len(self.parts) == len(operands), "`require_combinable` lets no finite class mix in"
        self.first, self.second = self.parts[0], self.parts[-1]
        self.features = self.first.features or self.second.features  # type: ignore[assignment]
        self.shapes = [x for x in self.parts if isinstance(x, GeometricClass) and x.can_count]
        self.can_count = len(self.shapes) == len(operands)
        self.needs_distances = any(one.needs_distances for one in self.shapes)

    @abstractmethod
    def _form_of(self, *parts: Form) -> Form: ...

    @cached_property
    def form(self) -> Form:
        return self._form_of(*(part.form for part in self.parts))

    @cached_property
    def inner_form(self) -> Form:
        return self._form_of(*(part.inner_form for part in self.parts))

    @cached_property
    def outer_form(self) -> Form:
        return self._form_of(*(part.outer_form for part in self.parts))

    def alike(self) -> list[TheoremClass]:
        """Returns an operand, at any depth, that equals the whole or its complement."""
        if not self.can_count:  # one name may then stand for two classes, as vc:3 does
            return []
        both = self.form, forms.complement(self.form)
        simplest = (one for one in self._basic_classes() if one.form in both)
        return [same for one in islice(simplest, 1) for same in (one, *one.alike())]

    def _basic_classes(self) -> Iterator[TheoremClass]:
        for part in self.parts:
            yield from part._basic_classes() if isinstance(part, _Combined) else [part]

    @cached_property
    def _encodings(self) -> "list[Encoding]":
        """The encodings of all the operands, or an empty list if one has none."""
        found = [encoding for part in self.parts if (encoding := part.encoding)]
        return found if len(found) == len(self.parts) else []

    @property
    def is_encoded_exactly(self) -> bool:
        return all(part.is_encoded_exactly for part in self.parts)

    @cached_property
    def _included_operands(self) -> list[TheoremClass]:
        """The operands whose labelings the combination has, or whose opposites it has."""
        return list(self.parts)

    @cached_property
    def infinite(self) -> str | None:
        return next((one.infinite for one in self._included_operands if one.infinite), None)

    @property
    def why_unbounded(self) -> str | None:
        of_formulas = (one.why_unbounded for one in self.parts if not one.infinite)
        return self.infinite or next(filter(None, of_formulas), None)

    @cached_property
    def has_thresholds(self) -> bool:
        return any(one.features and one.has_thresholds for one in self._included_operands)

    @cached_property
    def _best_shattered(self) -> tuple[int, list[Point] | None]:
        """The size of the largest known shattered set, and its points if they are known.

        The set is an operand's, or a small trial set that proves to be shattered.
        """
        best = max(
            (one.known for one in self._included_operands),
            key=lambda one: one.shattered,
            default=None,
        )
        size = best.shattered if best else 0
        points = best.shown_points() if best else None
        points = points and off_the_origin(self, points)
        if self.can_count and len(self.parts) > 1:
            budget = Budget(steps=_TRIAL_STEPS)
            with suppress(OutOfReach):
                for tried in self._trial_sets():
                    is_new = size < len(tried) <= _MOST_TRIED and not self.unlabelled(tried)
                    if is_new and len(self.labelings(tried, budget)) >> len(tried):
                        size, points = len(tried), tried
        return size, points

    def log_growth(self, points: int) -> Ball:
        spend(200)
        return super().log_growth(points)

    def _trial_sets(self) -> list[list[Point]]:
        return [on_a_circle(size) for size in range(1, _MOST_TRIED + 1) if self.features == 2]

    def _dimension_at_least(self) -> int:
        return self._best_shattered[0]

    def shattered_points(self) -> list[Point] | None:
        size, points = self._best_shattered
        return points if size == self.shattered or self.infinite else None

    def _growth_at_least(self, points: int, cap: int) -> int:
        return max(
            (one.known.growth_at_least(points, cap) for one in self._included_operands), default=1
        )

    def require_listable(self, points: Sequence[Point], runner: "Runner") -> None:
        """Checks each operand, since the operands' labelings are listed first."""
        for one in self.shapes:
            one.require_listable(points, runner)

    def unlabelled(self, points: list[Point]) -> tuple[int, str] | None:
        return next(filter(None, (one.unlabelled(points) for one in self.parts)), None)


class _Complement(_Combined):
    def __init__(self, name: str, inner: Operand) -> None:
        super().__init__(name, inner)
        self.constants = self.first.has_constant(True), self.first.has_constant(False)

    def _form_of(self, *parts: Form) -> Form:
        return forms.complement(*parts)

    @property
    def encoding(self) -> "Encoding | None":
        return self._encodings[0].complement() if self._encodings else None

    def alike(self) -> list[TheoremClass]:
        return self.first.alike()

    @cached_property
    def size(self) -> int | None:
        return self.first.size

    def _log_growth(self, points: int) -> Ball:
        return self.first.log_growth(points)

    def _dimension_at_most(self) -> int | None:
        return self.first._dimension_at_most()

    def why_at_most(self, dimension: int) -> str:
        before = "before the complement, " * (keyword_of(self.name) == "complement")
        return before + self.first.why_at_most(dimension)

    def _growth_at_most(self, points: int) -> int | None:
        return self.first._growth_at_most(points)

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        known = self.first.other_dimensions().items()
        return {kind: (value, f"before the complement, {why}") for kind, (value, why) in known}

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        return complements(self.shapes[0].labelings(points, budget), len(points))

    def count_plainly(self, points: Sequence[Point], budget: Budget) -> int:
        return self.shapes[0].count_plainly(points, budget)

    def _count(self, points: list[Point], runner: "Runner") -> Any:
        return self.shapes[0]._count(points, runner)._replace(rank=None)

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        found = self.shapes[0].obstacle(points, budget)
        return found and {at: not label for at, label in found.items()}

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        """An intersection is made of complements that bear its name, and that no member shows."""
        found = complement_of(self.shapes[0].fit(examples.negated(), budget))
        return under("complement_of", found) if keyword_of(self.name) == "complement" else found

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        inner, everything = self.shapes[0].regions(view, budget), (1 << len(view.points)) - 1
        return lambda labeling: regions.outside(inner(labeling ^ everything))


class _Either(_Combined):
    def __init__(self, name: str, *operands: Operand) -> None:
        super().__init__(name, *operands)
        minus, plus = (
            any(one.has_constant(label) for one in self.parts) for label in (False, True)
        )
        self.constants = minus, plus
        self.bounded = self.can_count and all(one.bounded for one in self.shapes)

    def _form_of(self, *parts: Form) -> Form:
        return forms.combined("either", parts)

    @property
    def encoding(self) -> "Encoding | None":
        return encodings.Either(tuple(self._encodings)) if self._encodings else None

    @cached_property
    def size(self) -> int | None:
        return self.first.size and self.second.size and self.first.size + self.second.size

    def _log_growth(self, points: int) -> Ball:
        return log_sum(self.first.known.log_growth(points), self.second.known.log_growth(points))

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        budget.spend(50)
        return {
            *self.shapes[0].labelings(points, budget),
            *self.shapes[1].labelings(points, budget),
        }

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        which, found = branching.either(self.shapes[0].fit, self.shapes[1].fit, examples, budget)
        return under(("first", "second")[which], found)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        operands = [
            (one.labelings(view.points, budget), one.regions(view, budget)) for one in self.shapes
        ]
        return lambda labeling: regions.clearest(
            view,
            (region(labeling) for own, region in operands if labeling in own),
            lambda region: abs(regions.clearances(view, region)).min(),
        )


class _Union(_Combined):
    def __init__(self, name: str, *operands: Operand) -> None:
        super().__init__(name, *operands)
        minus = all(one.has_constant(False) for one in self.parts)
        self.constants = minus, any(one.has_constant(True) for one in self.parts)
        self.bounded = self.can_count and all(one.bounded for one in self.shapes)

    def _form_of(self, *parts: Form) -> Form:
        return forms.combined("union", parts)

    @property
    def encoding(self) -> "Encoding | None":
        return encodings.union(*self._encodings) if self._encodings else None

    @cached_property
    def size(self) -> int | None:
        size = self.first.size and self.second.size and self.first.size * self.second.size
        return size if size and size.bit_length() <= MOST_BITS else None

    @cached_property
    def _included_operands(self) -> list[TheoremClass]:
        pairs = zip(self.parts, self.parts[::-1], strict=True)
        return [one for one, other in pairs if other.has_constant(False)]

    def _log_growth(self, points: int) -> Ball:
        first = self.first.known.log_growth(points)
        if self.can_count and self.first.form == self.second.form:
            return log_multisets(first, 2)
        return first + self.second.known.log_growth(points)

    def _dimension_at_least(self) -> int:
        """Adds the dimensions of bounded shapes, whose shattered sets can lie far apart."""
        return max(
            self._best_shattered[0], self.bounded * sum(one.known.shattered for one in self.parts)
        )

    def _trial_sets(self) -> list[list[Point]]:
        if not self.bounded or self.first.shattered + self.second.shattered > _MOST_TRIED:
            return super()._trial_sets()
        one, other = (part.known.shown_points() or [] for part in self.parts)
        reach = max((abs(x) for point in (*one, *other) for x in point), default=1)
        shifts = 3 * reach, 9 * reach
        return [
            [*one, *((x + by, *rest) for x, *rest in other)] for by in shifts
        ] + super()._trial_sets()

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        first = self.shapes[0].labelings(points, budget)
        is_twice = self.first.form == self.second.form
        second = first if is_twice else self.shapes[1].labelings(points, budget)
        return unions(first, second, len(points), budget)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        first, second = (one.fit for one in self.shapes)
        if (one := _runs(self.first)) and _runs(self.second):
            for shares in axis_members.shared_runs(examples, one):
                members = first(shares[0], budget), second(shares[1], budget)
                if not isinstance(members[0], Conflict) and not isinstance(members[1], Conflict):
                    return branching.union_of(members[0], members[1])
        is_twice = _spelled(self.first) == _spelled(self.second)
        return branching.union(first, first if is_twice else second, examples, budget)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        listed = [sorted(one.labelings(view.points, budget)) for one in self.shapes]
        first, second = (cache(one.regions(view, budget)) for one in self.shapes)

        @cache
        def clearances(operand: int, labeling: int) -> Any:
            return regions.clearances(view, (first, second)[operand](labeling))

        def region(labeling: int) -> "Region":
            inside = ([one for one in own if not one & ~labeling] for own in listed)
            pairs = (pair for pair in product(*inside) if pair[0] | pair[1] == labeling)
            one, other = regions.clearest(
                view,
                pairs,
                lambda pair: abs(clearances(0, pair[0]).clip(clearances(1, pair[1]))).min(),
            )
            return regions.joined(first(one), second(other))

        return region
