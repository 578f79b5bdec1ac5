"""Classes on real features whose theorems may leave the dimension open.

Facts from other classes, from stored records and from a search then narrow it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball, smaller
from vcdim.core.arguments import MOST_BITS
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import sauer_sum
from vcdim.families import forms
from vcdim.families.forms import Form
from vcdim.families.geometric import GeometricClass
from vcdim.families.records import ReferenceClass, by_inclusion, stored_dimensions
from vcdim.families.theorem import MOST_SHOWN, DimensionBounds, TheoremClass, point_of, point_text
from vcdim.results.base import ClassReport, after_search
from vcdim.results.capacity import Dimension, Growth
from vcdim.results.evidence import (
    Recorded,
)
from vcdim.shapes import Point
from vcdim.shapes.convex import on_a_circle

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded


class Narrowed(TheoremClass):
    """A class whose theorems are narrowed by further `facts` about its dimension.

    `alike` holds the class itself, and then others with the same growth function. `found` is the
    fact that came from a search, if one did.
    """

    def __init__(
        self,
        alike: Sequence[TheoremClass],
        facts: Sequence[DimensionBounds],
        found: DimensionBounds | None = None,
    ) -> None:
        self._alike, self._facts, self._found = alike, facts, found
        self._family = family = alike[0]
        self.name, self.labels, self.infinite = family.name, family.labels, family.infinite
        self.features, self.assumptions = family.features, family.assumptions
        self._search: Dimension | None = None

    def with_search(self, found: DimensionBounds, search: Dimension) -> "Narrowed":
        """Adds the bounds that were `found` by a search, which gave the result `search`."""
        narrowed = Narrowed(self._alike, [found, *self._facts], found)
        narrowed._search = search
        return narrowed

    @cached_property
    def _best_lower(self) -> DimensionBounds:
        """The first fact with the highest lower bound, where one with a witness wins a tie."""
        own = (
            DimensionBounds(one.shattered, None, one.shown_points() or ()) for one in self._alike
        )
        with_points = (fact for fact in self._facts if fact.witness)
        facts = *with_points, *own, *self._facts
        return max(facts, key=lambda fact: (fact.lower, bool(fact.witness)))

    @cached_property
    def _upper_from_facts(self) -> DimensionBounds | None:
        bounding = (fact for fact in self._facts if fact.upper is not None)
        return min(bounding, key=lambda fact: fact.upper or 0, default=None)

    @cached_property
    def _best_upper(self) -> DimensionBounds:
        own = (DimensionBounds(0, one._dimension_at_most()) for one in self._alike)
        facts = *filter(None, [self._upper_from_facts]), *own
        return min(facts, key=lambda fact: (fact.upper is None, fact.upper or 0))

    @property
    def size(self) -> int | None:
        return self._family.size

    def log_size(self) -> Ball | None:
        return self._family.log_size()

    def _log_growth(self, points: int) -> Ball:
        bound = self._family.log_growth(points)
        for one in self._alike[1:]:
            bound = smaller(bound, one.log_growth(points))
        fact = self._upper_from_facts
        return smaller(bound, log_sauer(points, fact.upper or 0)) if fact else bound

    def _dimension_at_least(self) -> int:
        return max(*(one.shattered for one in self._alike), *(x.lower for x in self._facts), 0)

    def _dimension_at_most(self) -> int | None:
        return self._best_upper.upper

    def why_at_most(self, dimension: int) -> str:
        if source := self._best_upper.source:
            return f"that is known from {source}"
        tightest = (one for one in self._alike[::-1] if one._dimension_at_most() == dimension)
        return next(tightest).why_at_most(dimension)

    @property
    def why_unbounded(self) -> str | None:
        return self._family.why_unbounded

    def _growth_at_least(self, points: int, cap: int) -> int:
        return max(one.growth_at_least(points, cap) for one in self._alike)

    def _growth_at_most(self, points: int) -> int | None:
        bounds = [one._growth_at_most(points) for one in self._alike]
        if self._upper_from_facts:
            exact = sauer_sum(points, self._upper_from_facts.upper or 0, cap=1 << MOST_BITS)
            bounds.append(None if exact >> MOST_BITS else exact)
        return min(filter(None, bounds), default=None)

    def shattered_points(self) -> list[Point] | None:
        return self._best_lower.witness or None

    def report(self) -> ClassReport:
        report = self._family.report()
        return after_search(report, self._search) if self._search else report

    def known_dimension(self) -> Dimension:
        result = super().known_dimension()
        if result.upper is None:
            return result
        ends: dict[str, list[str]] = {}
        for end, fact in ("lower", self._best_lower), ("upper", self._best_upper):
            if fact.source:
                ends.setdefault(fact.source, []).append(end)
        narrowed_by = tuple(
            f"{'both bounds are' if both[1:] else f'the {both[0]} bound is'} from {source}"
            for source, both in ends.items()
        )
        uses_record = self._best_lower.is_record or self._best_upper.is_record
        return replace(
            result, narrowed_by=narrowed_by, method="record" if uses_record else "theorem"
        )

    def known_growth(self, points: int) -> Growth:
        result = super().known_growth(points)
        if recorded := self.record([points]):
            return replace(result, method="search", evidence={"recorded": recorded})
        return result

    def record(self, points: list[int]) -> Recorded | None:
        if self._found is None or self._found.upper is None:
            return None
        witness = [point_text(point) for point in self._found.witness]
        return {"dimension": self._found.upper, "witness": witness}


class ContinuousClass(GeometricClass):
    """A class whose methods state its theorems, and whose answers also draw on identities,
    inclusions and stored records."""

    def facts(self) -> list[DimensionBounds]:
        if not self.features or self.infinite:
            return []
        polygons = _polygons(self.inner_form, self.outer_form)
        return list(by_inclusion(self, (*polygons, *stored_dimensions())))

    @cached_property
    def known(self) -> Narrowed:
        return Narrowed([self, *self.alike()], self.facts())

    def known_dimension(self) -> Dimension:
        return self.known.known_dimension()

    def known_growth(self, points: int) -> Growth:
        return self.known.known_growth(points)

    def capacity(self, find_dimension: Callable[[], Dimension] | None = None) -> "Bounded":
        """Searches only with an encoding, since only a refutation can tighten a guarantee."""
        return self.after_search(find_dimension) if find_dimension and self.encoding else self.known

    def after_search(self, find_dimension: Callable[[], Dimension]) -> Narrowed:
        if (search := find_dimension()).method != "search":
            return self.known
        points = list(map(point_of, search.witness or ()))
        return self.known.with_search(DimensionBounds(len(points), search.upper, points), search)


def from_blocks(form: Form, features: int, own: dict[int, int], shared: int = 0) -> DimensionBounds:
    """Returns the lower bound that copies of smaller witnesses give when they are put together.

    `own` has the dimension that theorems give to each size of block, from size 1 on.

    Each copy but the first loses its `shared` points. docs/model-bounds.md has the constructions.
    """
    gains = {size: points - shared for size, points in own.items()}
    for _, its_features, block, fact in stored_dimensions():
        is_alike = block.kind == form.kind or (block.kind, form.kind) == ("threshold", "any")
        if is_alike and its_features <= features:
            gains[block.size] = max(gains.get(block.size, 0), fact.lower - shared)
    best = max(gains, key=lambda size: Fraction(gains[size], size))
    # Among that many other blocks, some together have a multiple of the best one's size.
    copies = max(0, form.size // best - max(gains))
    most = [0]
    for left in range(1, form.size - copies * best + 1):
        most.append(max(gain + most[left - size] for size, gain in gains.items() if size <= left))
    return DimensionBounds(
        shared + copies * gains[best] + most[-1], None, source="copies of smaller witnesses"
    )


def _polygons(*shapes: Form) -> Iterator[ReferenceClass]:
    for sides in dict.fromkeys(map(forms.most_sides, shapes)):
        if 1 < sides <= forms.MOST_PARTS:
            name, size = f"polygons:{sides}", 2 * sides + 1
            witness = on_a_circle(size) if size <= MOST_SHOWN else []
            dimension = DimensionBounds(size, size, witness, f"the theorem for {name}")
            yield ReferenceClass(name, 2, forms.polygon(sides), dimension)
