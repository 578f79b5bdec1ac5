"""The number of labelings of given points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NotRequired, TypedDict

from vcdim.results.base import Interval, SavedInterval
from vcdim.results.drawable import Drawable
from vcdim.results.evidence import Evidence
from vcdim.results.schema import (
    Integer,
    Natural,
    Saved,
    inlined,
    optional,
)

SAMPLE_ONLY = (
    "This count describes these points only. "
    "It is not the growth function, so it gives no guarantee."
)


class Realization(TypedDict):
    """The fields of a `Count` that say whether some member gives one labeling."""

    labeling: str
    reached: NotRequired[bool]
    member: NotRequired[Mapping[str, Any] | str]
    member_number: NotRequired[str]
    obstacle: NotRequired[tuple[int, ...]]
    minimal: NotRequired[bool]
    undecided: NotRequired[str]


class SavedCount(SavedInterval):
    points: Natural
    shattered: bool | None = None
    evidence: Evidence = inlined()
    missing: str | None = None
    labelings: Sequence[str] | None = None
    labeling: str | None = None
    reached: bool | None = None
    member: Mapping[str, Any] | str | None = None
    member_number: str | None = optional()
    obstacle: Sequence[Natural] | None = None
    minimal: bool | None = optional()
    undecided: str | None = optional()


@dataclass(frozen=True, kw_only=True, repr=False)
class Count(Interval, Drawable):
    """How many labelings a class gives to these very points. It is not the growth function.

    Examples:
        >>> import vcdim
        >>> result = vcdim.count_labelings("intervals", [1, 2, 3])
        >>> result.value, result.shattered
        (7, False)
    """

    quantity: ClassVar[str] = "count"
    _schema: ClassVar[type[Saved]] = SavedCount
    kind: str = "finite"

    points: int
    """How many points were given."""
    evidence: Evidence = field(default_factory=Evidence, compare=False)
    """Further JSON keys that `verify` reads."""
    missing: str | None = None
    """A labeling that no member gives, as + and - for the points in turn, if one was asked for."""
    labelings: tuple[str, ...] | None = None
    """All the labelings that occur, if they were asked for."""
    labeling: str | None = None
    """The labels that a member was asked for, as + and -."""
    reached: bool | None = None
    """Whether some member gives `labeling`. None if that was not asked, or is not known."""
    member: Mapping[str, Any] | str | None = field(default=None, hash=False)
    """A member that gives `labeling`: its exact parameters as text, or else its name."""
    member_number: str | None = None
    """For a finite class, the member's number in hexadecimal, by which `verify` finds it."""
    obstacle: tuple[int, ...] | None = None
    """Rows, counted from 0, to which no member gives their labels in `labeling`."""
    minimal: bool | None = None
    """Whether it was shown that no row of `obstacle` can be dropped."""
    undecided: str | None = None
    """Why `labeling` has neither a member nor an obstacle."""

    @property
    def shattered(self) -> bool | None:
        """Whether the points get every labeling. None if the interval leaves that open."""
        if self.lower.bit_length() > self.points:
            return True
        if self.missing or self.reached is False:
            return False
        return None if self.upper is None or self.upper.bit_length() > self.points else False

    def _lines(self) -> list[str]:
        verdict = {True: "are shattered", False: "are not shattered", None: "may be shattered"}
        points = "this point" if self.points == 1 else f"these {self.points:,} points"
        return [
            *self._labeling_lines(),
            *self._in_words(f"Labelings of {points} by {self.class_name}"),
            f"The points {verdict[self.shattered]}.",
            *self._details(),
            *([self._missing_line()] if self.missing else []),
            *(
                ["The labelings:", *(f"  {one}" for one in self.labelings)]
                if self.labelings
                else []
            ),
        ]

    def _labeling_lines(self) -> list[str]:
        if self.member is not None:
            return [f"A member of {self.class_name} gives these labels: {_in_words(self.member)}"]
        refused = [f"No member of {self.class_name} gives these labels."]
        return refused * (self.reached is False) + self._obstacle_lines()

    def _obstacle_lines(self) -> list[str]:
        if self.undecided:
            return [f"Whether a member gives these labels is not known: {self.undecided}."]
        if self.obstacle is None or self.labeling is None:
            return []
        rows = ", ".join(f"{row} ({self.labeling[row]})" for row in self.obstacle) or "none"
        size = "from which none can be dropped" if self.minimal else "which may not be minimal"
        return [f"An obstacle, {size}, is in these rows, counted from 0: {rows}"]

    def _details(self) -> list[str]:
        return []

    def _missing_line(self) -> str:
        return f"A labeling that no member gives: {self.missing}"


class SavedGeometricCount(SavedCount, before="lower"):
    distinct_points: Natural | None = None
    columns: Sequence[str] = ()
    cover_bound: Natural | None = None
    rank: Natural | None = None
    characteristic_polynomial: Sequence[Integer] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GeometricCount(Count):
    """A count for points with coordinates.

    Examples:
        >>> import vcdim
        >>> result = vcdim.count_labelings("halfspaces:2", [(0, 0), (1, 1), (2, 2)])
        >>> result.value, result.cover_bound
        (6, 8)
    """

    _schema: ClassVar[type[Saved]] = SavedGeometricCount

    kind: str = "geometric"
    distinct_points: int
    """How many of the points differ."""
    columns: tuple[str, ...]
    """The columns that hold the coordinates."""
    cover_bound: int | None
    """What as many points in general position would get. None unless the class is linear."""
    rank: int | None
    """The most of these points that the class shatters, where that was found."""
    characteristic_polynomial: tuple[int, ...] | None = None
    """The coefficients for the points' hyperplanes, from the power `rank` down, if asked for."""

    def _details(self) -> list[str]:
        lines = []
        if self.member is not None and len(self.columns) > 1:
            lines.append(f"The features, in order: {', '.join(self.columns)}")
        if self.distinct_points < self.points:
            lines.append(f"Only {self.distinct_points:,} of them differ.")
        if self.cover_bound is not None:
            lines.append(f"Cover's bound, which general position attains: {self.cover_bound:,}")
        if self.characteristic_polynomial:
            lines.append(f"Characteristic polynomial: {_in_t(self.characteristic_polynomial)}")
        return [*lines, SAMPLE_ONLY]


def _in_words(member: object, is_inner: bool = False) -> str:
    """Writes a member's parameters on one line.

    >>> _in_words({"first": {"center": ["1", "3/2"], "radius": "2"}})
    'first = {center = (1, 3/2), radius = 2}'
    """
    if isinstance(member, Mapping):
        text = ", ".join(f"{key} = {_in_words(value, True)}" for key, value in member.items())
        return f"{{{text}}}" if is_inner else text
    if isinstance(member, list | tuple):
        return f"({', '.join(_in_words(item, True) for item in member)})"
    return str(member)


def _in_t(coefficients: tuple[int, ...]) -> str:
    """Writes a polynomial in t, whose leading coefficient is 1.

    >>> _in_t((1, -4, 6, -3))
    't^3 - 4 t^2 + 6 t - 3'
    """
    powers = ["", " t", *(f" t^{power}" for power in range(2, len(coefficients)))][::-1]
    terms = zip(coefficients[1:], powers[1:], strict=True)
    return powers[0][1:] + "".join(f" {'+-'[c < 0]} {abs(c)}{power}" for c, power in terms)
