"""`restriction(A,FILE)`, the labelings that a class gives to some points, as a finite class."""

from collections.abc import Callable, Collection, Sequence

from vcdim.core.bits import as_signs, ones_of
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, OutOfReach, quoted
from vcdim.core.stopping import Budget
from vcdim.families.base import HypothesisClass
from vcdim.families.combined import assumptions_of
from vcdim.families.explicit import MOST_EMBEDDED, ExplicitClass, GivenClass, read_together
from vcdim.families.restricted import CombinedRestrictions, Restricted
from vcdim.families.spec import Spec
from vcdim.families.tabulated import TabulatedClass, incidence_of
from vcdim.readers.incidence import Incidence, Named
from vcdim.readers.options import ReadOptions
from vcdim.results.evidence import EmbeddedRow, Evidence


class Restriction(ExplicitClass):
    """Its table is written out only once a question needs it."""

    example = "restriction(discs,FILE)"
    meaning = "the labelings that a class gives to the points in a file, as a finite class"
    operands, takes_points = 2, True
    starts_from_theorems = True
    definition: Restricted

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> HypothesisClass:
        raise InputError(f"{quoted(spec.text)} needs its file of points")

    def __init__(
        self, family: HypothesisClass, source: object, called: str, options: ReadOptions
    ) -> None:
        name = f"restriction({family.name},{called})"
        if not (counter := family.counter):
            raise InputError(f"{name} needs a class that `count` takes, which {family.name} is not")
        sample = counter.read_points(source, options)
        names: dict[object, str] = {}
        for point, its_name in zip(sample.points, sample.names, strict=True):
            names.setdefault(point, its_name)
        definition = Restricted(name, family, list(names), list(names.values()))
        definition.assumptions = sample.assumptions + family.assumptions
        GivenClass.__init__(self, definition, options.saved())
        self.read, self.notes, self.points_source = sample.read, sample.notes, called
        if repeats := len(sample.points) - len(names):
            self.notes += (f"{called}: left out {repeats:,} that repeat an earlier point",)

    def stand_for(
        self, name: str, combine: Callable[[], TabulatedClass], parts: "Sequence[Restriction]"
    ) -> None:
        """Becomes the combinator of these restrictions, whose classes combine to its own."""
        definition = CombinedRestrictions(name, self.definition, combine)
        definition.assumptions = assumptions_of(*(one.definition for one in parts))
        self.notes, self.read, source = read_together(parts)
        GivenClass.__init__(self, definition, source)

    @cached_property
    def size(self) -> int:
        """The number of labelings, or the class's bound on it if they cannot be listed."""
        try:
            return super().size
        except OutOfReach:
            return self.definition.size

    @cached_property
    def _table(self) -> Incidence:
        own = self.definition
        members = Named(range(own.member_count), own.member_name)
        table = incidence_of(self.name, members, own.names, own.labelings)
        table.notes, table.assumptions = list(self.notes), self.assumptions
        table.read, table.source = self.read, self.source
        return table

    def _embedded_rows(
        self, witness: list[int], names: tuple[str, ...]
    ) -> Sequence[EmbeddedRow] | None:
        """Without the table, a member has no number, so its labels of the witness name it."""
        if self.table_searcher.is_loaded:
            return super()._embedded_rows(witness, names)
        if self.definition.growth_at_most(len(witness)) * len(witness) > MOST_EMBEDDED:
            return None
        return [
            {"name": as_signs(one, len(names)), "ones": [names[at] for at in ones_of(one)]}
            for one in sorted(self.definition.labelings_of(witness, Budget()))
        ]

    def labelings(self, points: Sequence[int], budget: Budget) -> Collection[int]:
        if self.definition.is_listed or len(points) >= self.point_count:
            return super().labelings(points, budget)
        return self.definition.labelings_of(points, budget)

    def _count_at_once(self, points: list[int]) -> int | None:
        return super()._count_at_once(points) if self.definition.is_listed else None

    def _count_by_listing(self, points: Sequence[int], budget: Budget) -> int:
        return self.definition.count_of(points, budget)

    def whole(self) -> Evidence:
        if self.definition.size * self.point_count <= MOST_EMBEDDED:
            return super().whole()
        return {**self.origin(), "table": None}
