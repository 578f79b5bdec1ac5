"""A class on given points. It keeps the class's upper bounds, and lists its labelings last.

A set of the points that reaches such a bound settles a question without the list. So a few sets
are drawn at random first, and the class itself counts their labelings.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from vcdim.core.bits import labeling_of, ones_of
from vcdim.core.caching import cached_property
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, Stop, spend
from vcdim.families.base import HypothesisClass
from vcdim.families.structured import Construction, StructuredClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.readers.incidence import MOST_ONES

with lazy_imports():
    from vcdim.families.geometric import GeometricClass
    from vcdim.families.growth_facts import GrowthFacts
    from vcdim.families.linear import LinearClass
    from vcdim.shapes.halfspaces import independent_columns

MOST_LISTED_AT_ONCE = 2**17  # labels; such a table takes less time than drawing sets does
_MOST_STEPS_OF_DRAWS = 5_000_000
_STEPS_FOR_A_LABELING = 20  # about what it costs to list one
_MOST_SAMPLES = 20
_MOST_STEPS_FOR_THE_RANK = 2 * 10**7


class Restricted(StructuredClass):
    """Its members are the labelings of some distinct `points` by a `family`, in rising order."""

    is_written_out = has_table = True

    def __init__(
        self, name: str, family: HypothesisClass, points: list[Any], names: list[str]
    ) -> None:
        assert family.counter
        self.name, self.family, self._counter = name, family, family.counter
        self.points, self.names, self.point_count = points, names, len(points)
        self.known_because = f"it is at most the VC dimension of {family.name}"
        self._shapes = None
        if isinstance(family, TabulatedClass):
            self.known_at_most = family.definition.dimension_at_most
        elif isinstance(family, GeometricClass):
            self._shapes, self.known_at_most = family, family.most_shattered()
        self._most_members = self.growth_at_most(len(points))
        if self.is_quick_to_tabulate:
            self.labelings  # noqa: B018
        elif (basis := self._basis) is not None and len(basis) != self.known_at_most:
            self.known_at_most = len(basis)
            self.known_because = "it is at most the rank of the points' hyperplanes"

    @cached_property
    def labelings(self) -> list[int]:
        return self._list()

    def _list(self) -> list[int]:
        try:
            labelings = sorted(self._counter.labelings(self.points, Budget()))
        except OutOfReach as why:
            raise OutOfReach(f"{self.name} cannot be written out, since {why}") from None
        if sum(map(int.bit_count, labelings)) > MOST_ONES:
            raise OutOfReach(f"{self.name} is past the limit of {MOST_ONES:,} ones in a table")
        return labelings

    @property
    def is_listed(self) -> bool:
        return "labelings" in vars(self)

    @property
    def is_of_named_shapes(self) -> bool:
        return self._shapes is not None and not self._shapes.has_formula

    @property
    def member_count(self) -> int:  # type: ignore[override]
        return len(self.labelings)

    @property
    def size(self) -> int:
        return self.member_count if self.is_listed else self._most_members

    @property
    def is_quick_to_tabulate(self) -> bool:
        return self._most_members * self.point_count <= MOST_LISTED_AT_ONCE

    def growth_at_most(self, points: int) -> int:
        points, family = min(points, self.point_count), self.family
        if isinstance(family, TabulatedClass):
            return family.definition.growth_at_most(points)
        most = self._growth_facts.growth(points).upper if self._shapes and points else None
        return most or 1 << points

    @cached_property
    def _growth_facts(self) -> "GrowthFacts":
        assert self._shapes
        return GrowthFacts(self._shapes, self._shapes.known, self.is_of_named_shapes)

    @cached_property
    def known_dual_at_most(self) -> int | None:
        if isinstance(self.family, TabulatedClass):
            return self.family.definition.known_dual_at_most
        known = self._shapes.other_dimensions() if self._shapes else {}
        return known["dual"][0] if "dual" in known else None

    def contains(self, member: int, point: int) -> bool:
        return bool(self.labelings[member] >> point & 1)

    def point_name(self, point: int) -> str:
        return self.names[point]

    def sparse_rows(self) -> list[list[int]]:
        rows = self.rows(range(self.point_count), Budget())
        return [list(ones_of(row)) for _, row in rows]

    def label(self, points: Sequence[int]) -> Iterator[tuple[int, ...]]:
        return (tuple(at for at in points if row >> at & 1) for row in self.labelings)

    def rows(self, points: Sequence[int], budget: Budget) -> Iterator[tuple[int, int]]:
        is_whole = list(points) == list(range(self.point_count))
        for member, row in enumerate(self.labelings):
            spend(4 if is_whole else 4 * len(points))
            yield member, row if is_whole else labeling_of(row >> at & 1 for at in points)

    def labelings_of(self, points: Sequence[int], budget: Budget) -> Collection[int]:
        """The labelings of some of the points, without the list for all of them."""
        return self._counter.labelings([self.points[at] for at in points], budget)

    def count_of(self, points: Sequence[int], budget: Budget) -> int:
        """How many labelings some distinct points get, without the list for all of them."""
        if not (self._shapes and points):
            return len(self.labelings_of(points, budget))
        if len(points) <= self.dimension_at_most and self._shatters(points, budget):
            return 1 << len(points)
        return self._shapes.count_plainly([self.points[at] for at in points], budget)

    @cached_property
    def construction(self) -> Construction:
        if self.is_quick_to_tabulate or not self._shapes:
            return Construction()
        points = self._basis or self._shattered_by_swaps()
        return Construction(
            points, lambda labeling: self.members_by_labeling(points, Budget())[labeling]
        )

    def well_labelled(self, points: int) -> tuple[int, Sequence[int]]:
        best: tuple[int, Sequence[int]] = 0, ()
        if self.is_quick_to_tabulate or not self._shapes:
            return best
        draws, budget, most = Random(0), self._budget_for_draws(), self.growth_at_most(points)
        with suppress(OutOfReach):
            for _ in range(_MOST_SAMPLES if points < self.point_count else 1):
                drawn = draws.sample(range(self.point_count), min(points, self.point_count))
                if (best := max(best, (self.count_of(drawn, budget), drawn)))[0] == most:
                    break
        return best

    def _budget_for_draws(self) -> Budget:
        return Budget(min(_MOST_STEPS_OF_DRAWS, _STEPS_FOR_A_LABELING * self._most_members))

    def _shatters(self, points: Sequence[int], budget: Budget) -> bool:
        budget.spend(100 + 10 * len(points) * (self.family.features or 1))
        return self._counter.obstacle([self.points[at] for at in points], budget) is None

    def _shattered_by_swaps(self) -> list[int]:
        """Adds points at random. One that does not fit takes the place of another if it can."""
        draws, budget = Random(0), self._budget_for_draws()
        chosen: list[int] = []
        with suppress(OutOfReach, Stop):  # the next check stops the search, which keeps this set
            while len(chosen) < self.dimension_at_most and len(chosen) < self.point_count:
                if (point := draws.randrange(self.point_count)) in chosen:
                    continue
                if self._shatters([*chosen, point], budget):
                    chosen.append(point)
                elif chosen:
                    swapped = [*draws.sample(chosen, len(chosen) - 1), point]
                    chosen = swapped if self._shatters(swapped, budget) else chosen
        return chosen

    @cached_property
    def _basis(self) -> list[int] | None:
        """A largest shattered set of a linear class, which shatters exactly those sets of points
        whose hyperplanes are independent. None for any other class, or if that takes too long."""
        if not isinstance(family := self._shapes, LinearClass):
            return None
        with suppress(OutOfReach):
            for size in min(2 * family.terms, self.point_count), self.point_count:
                Budget(_MOST_STEPS_FOR_THE_RANK).spend(
                    size * family.terms * min(size, family.terms)
                )
                normals = family.arrangement(self.points[:size]).normals
                basis = independent_columns(list(zip(*normals, strict=True)))
                if len(basis) == family.terms or size == self.point_count:
                    return basis
        return None


class CombinedRestrictions(Restricted):
    """A combinator of restrictions to the same points, which is a restriction of that combinator.

    It has the bounds of the second. Its members are those of the first, which `combine` builds.
    """

    def __init__(self, name: str, whole: Restricted, combine: Callable[[], TabulatedClass]) -> None:
        self._combine = combine
        super().__init__(name, whole.family, whole.points, whole.names)

    @cached_property
    def _listed(self) -> tuple[Sequence[str], list[int]]:
        return self._combine().named_rows()

    def _list(self) -> list[int]:
        return self._listed[1]

    def member_name(self, member: int) -> str:
        return self._listed[0][member]
