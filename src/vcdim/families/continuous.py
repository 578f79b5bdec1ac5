"""Classes on real features whose theorems may leave the dimension open, for a search to narrow."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from vcdim.caching import cached_property
from vcdim.families.facts import Fact, facts_by_inclusion
from vcdim.families.geometric import GeometricClass
from vcdim.families.narrowed import Narrowed
from vcdim.families.theorem import point_of
from vcdim.results.capacity import Dimension, Growth
from vcdim.shapes import Point

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded


class ContinuousClass(GeometricClass):
    """Its own methods state its theorems. Its answers add identities, inclusions and records."""

    def facts(self) -> list[Fact]:
        if not self.features or self.infinite:
            return []
        facts = facts_by_inclusion(self.features, self.inner_form, self.outer_form)
        return [fact._replace(points=fact.points and self._labelled(fact.points)) for fact in facts]

    def _labelled(self, points: list[Point]) -> list[Point]:
        """One operand may give the origin no label. Another's witness can be moved off it."""
        shift = 1 - min(point[0] for point in points) if self.unlabelled(points) else 0
        return [(x + shift, *rest) for x, *rest in points]

    @cached_property
    def known(self) -> Narrowed:
        return Narrowed([self, *self.alike()], self.facts())

    def known_dimension(self) -> Dimension:
        return self.known.known_dimension()

    def known_growth(self, points: int) -> Growth:
        return self.known.known_growth(points)

    def capacity(self, find_dimension: Callable[[], Dimension] | None = None) -> "Bounded":
        """Only a refutation helps a guarantee, so without an encoding nothing is searched."""
        return self.after_search(find_dimension) if find_dimension and self.encoding else self.known

    def after_search(self, find_dimension: Callable[[], Dimension]) -> Narrowed:
        if (search := find_dimension()).method != "search":
            return self.known
        points = list(map(point_of, search.witness or ()))
        ending = {key: getattr(search, key) for key in ("notes", "stats", "stopped")}
        return self.known.with_search(Fact(len(points), search.upper, points), **ending)
