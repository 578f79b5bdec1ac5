"""VC dimensions and values of the growth function."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar

from vcdim.core.arguments import exact_text
from vcdim.core.errors import counted
from vcdim.results.base import Interval, SavedInterval, log2_rounded_up
from vcdim.results.drawable import Drawable
from vcdim.results.evidence import Evidence, Refutation
from vcdim.results.schema import (
    FromMinusOne,
    Natural,
    Saved,
    inlined,
    optional,
)

NO_MORE_POINTS = "it has no more points"
_NAMES = {
    "vc": "VC dimension",
    "dual": "Dual VC dimension",
    "star": "Star number",
    "pseudo": "Pseudo-dimension",
}


def as_text(point: Any) -> str:
    if isinstance(point, tuple):
        return f"({', '.join(map(as_text, point))})"
    return exact_text(point) if type(point).__name__ == "Fraction" else str(point)


@lru_cache(maxsize=64)
def by_members(dimension: int) -> str:
    """The `upper_reason` of a class that has too few members."""
    return f"it has fewer than the 2^{dimension + 1} members that {dimension + 1:,} points need"


@lru_cache(maxsize=64)
def by_search(dimension: int) -> str:
    return f"a search ruled out every set of {counted(dimension + 1, 'point')}"


def measure_name(kind: str) -> str:
    return _NAMES.get(kind) or f"{kind.replace('-', ' ').capitalize()} dimension"


class SavedWitnessed(SavedInterval):
    witness: Sequence[str] | None = None
    evidence: Evidence = inlined()
    refutation: Refutation | None = optional()


@dataclass(frozen=True, kw_only=True, repr=False)
class _Witnessed(Interval, Drawable):
    witness: tuple[Any, ...] | None = None
    """Points that prove `lower`: Ising patterns, a file's column or vertex names, or coordinates.
    Those are a tuple of numbers, or on a line one number. JSON has each point as text."""
    evidence: Evidence = field(default_factory=Evidence, compare=False)
    """Further JSON keys that `verify` reads."""
    refutation: Refutation | None = field(default=None, compare=False)
    """The units of the search that proved `upper`."""

    @property
    def members(self) -> Mapping[str, Any] | None:
        """For a formula, the exact parameters as text for each labeling of the witness."""
        return self.evidence.get("members")

    def _json_values(self) -> dict[str, Any]:
        witness = self.witness and tuple(map(as_text, self.witness))
        return {**super()._json_values(), "witness": witness}

    def _witness_lines(self, meaning: str) -> list[str]:
        if not self.witness:
            return []
        return [f"Witness, {meaning}:", *(f"  {as_text(point)}" for point in self.witness)]


class SavedDimension(SavedWitnessed):
    kind: str
    lower: FromMinusOne
    upper: FromMinusOne | None = None
    infinite: bool | None = optional(False)
    narrowed_by: Sequence[str] | None = optional(())
    upper_reason: str | None = optional()


@dataclass(frozen=True, kw_only=True, repr=False)
class Dimension(_Witnessed):
    """The size of the largest set that a class shatters. It is -1 for a class with no member.

    Examples:
        >>> import vcdim
        >>> result = vcdim.dimension("ising:5")
        >>> result.lower, result.upper, len(result.witness)
        (4, 4, 4)
    """

    quantity: ClassVar[str] = "dimension"
    _schema: ClassVar[type[Saved]] = SavedDimension
    kind: str = "vc"

    infinite: bool = False
    """Whether the dimension is known to be infinite."""
    narrowed_by: tuple[str, ...] = ()
    """The inequalities with other measures that tightened the bounds."""
    upper_reason: str | None = field(default=None, compare=False)
    """For a VC dimension, why `upper` holds."""

    @property
    def _measure(self) -> str:
        return measure_name(self.kind)

    def _proof_lines(self) -> list[str]:
        return self._witness_lines("a shattered set")

    def _upper_lines(self) -> list[str]:
        is_said = any(not line.startswith("the lower") for line in self.narrowed_by)
        if self.upper_reason is None or is_said or self.kind != "vc":
            return []
        return [f"Why at most {self.upper:,}: {self.upper_reason}."]

    def _lines(self) -> list[str]:
        if self.infinite:
            return [f"{self._measure} of {self.class_name}: infinite", f"Reason: {self.reason}."]
        return [
            *self._in_words(f"{self._measure} of {self.class_name}"),
            *(f"Narrowed: {inequality}." for inequality in self.narrowed_by),
            *self._upper_lines(),
            *self._proof_lines(),
        ]


class SavedGrowth(SavedWitnessed, before="lower"):
    points: Natural
    available_points: Natural | None = optional()
    log2_upper: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Growth(_Witnessed):
    """The most labelings that a class gives to any `points` points.

    Examples:
        >>> import vcdim
        >>> result = vcdim.growth("intervals", 10)
        >>> result.points, result.value
        (10, 56)
    """

    quantity: ClassVar[str] = "growth"
    _schema: ClassVar[type[Saved]] = SavedGrowth
    kind: str = "labelings"

    points: int
    """How many points were asked about."""
    log2_bound: float | None = None
    """An upper bound on log2 of the value, in place of an `upper` that is too long to write."""
    available_points: int | None = None
    """How many points the class has, if that is fewer than `points`."""

    @property
    def log2_upper(self) -> float | None:
        """An upper bound on log2 of the growth function. None if it is not a finite float."""
        return log2_rounded_up(self.upper) if self.upper else self.log2_bound

    def _fewer_points(self) -> list[str]:
        if (count := self.available_points) is None:
            return []
        points = f"{count:,} point{'s' * (count != 1)}"
        return [f"The class has only {points}, so more can only repeat those, and add no labeling."]

    def _lines(self) -> list[str]:
        noun = "point" if self.points == 1 else "points"
        return [
            *self._in_words(f"Most labelings of {self.points:,} {noun} by {self.class_name}"),
            *self._fewer_points(),
            *self._witness_lines(f"with {self.lower:,} labelings"),
        ]
