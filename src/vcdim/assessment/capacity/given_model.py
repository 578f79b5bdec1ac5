"""The hypothesis class that stands for a model which a user handed in."""

from fractions import Fraction

from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.errors import InputError
from vcdim.families import registry
from vcdim.families.custom import GrowthClass
from vcdim.families.theorem import TheoremClass
from vcdim.results.capacity import Dimension
from vcdim.results.evidence import Recorded
from vcdim.shapes import Point


def without_class(model: object, why: object) -> InputError:
    return InputError(
        f"no class is known for this {type(model).__name__}: {why}; "
        "`certify` bounds the error of any classifier, from rows that are new to it"
    )


class GivenModel(GrowthClass):
    """A model, with the upper bounds of a class that contains it.

    The class's lower bounds apply only if the model `reaches` every member.
    """

    is_a_model = True

    def __init__(
        self,
        family: TheoremClass,
        read: str,
        assumptions: tuple[str, ...],
        reaches: bool = False,
        share: Fraction | int = 1,
    ) -> None:
        self._known, self._is_named = family.known, registry.is_name(family.name)
        super().__init__(family.name, self._known.log_growth, family.labels, assumptions)
        self.read, self.share, self._reaches = read, share, reaches and self._is_named
        self.infinite = family.infinite
        if self._is_named:
            self.kind = family.kind

    def log_size(self) -> Ball | None:
        return self._known.log_size() if self._is_named else None

    def _dimension_at_least(self) -> int:
        return self._known.shattered if self._reaches else 0

    def _dimension_at_most(self) -> int | None:
        return self._known.most_shattered()

    def why_at_most(self, dimension: int) -> str:
        return self._known.why_at_most(dimension)

    def _growth_at_least(self, points: int, cap: int) -> int:
        return self._known.growth_at_least(points, cap) if self._reaches else 1

    def _growth_at_most(self, points: int) -> int | None:
        return self._known._growth_at_most(points)

    def shattered_points(self) -> list[Point] | None:
        return self._known.shattered_points()

    def why_not_searched(self, known: Dimension) -> str:
        return "it stands for a model; give the class's name to search that"

    def _why_open(self) -> str:
        if self._reaches:
            return super()._why_open()
        return "the model may reach only a part of this class, so it has no lower bound"

    def record(self, points: list[int]) -> Recorded | None:  # type: ignore[override]
        return None if self._is_named else super().record(points)
