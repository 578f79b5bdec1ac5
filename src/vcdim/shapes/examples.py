"""Labelled points, and the two things that a class can say of them: a member, or a conflict."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from vcdim.core.stopping import Budget

if TYPE_CHECKING:
    from fractions import Fraction

Parameters: TypeAlias = Mapping[str, Any] | str
"""A member as a result writes it: an object of exact numbers as text, or else a name."""


class Examples(NamedTuple):
    """Points, each with the label that it is to get. True stands for +."""

    points: Sequence[Any]
    labels: Sequence[bool]
    units: "Sequence[Fraction | int]" = ()
    """What 1 is worth in each coordinate, in the user's own numbers. Without any, it is 1."""

    def only(self, places: Iterable[int]) -> "Examples":
        chosen = list(places)
        points, labels = ([column[at] for at in chosen] for column in (self.points, self.labels))
        return Examples(points, labels, self.units)

    def places(self, label: bool) -> list[int]:
        return [at for at, own in enumerate(self.labels) if own == label]

    def negated(self) -> "Examples":
        return self._replace(labels=[not label for label in self.labels])

    def unit(self, axis: int) -> "Fraction | int":
        return self.units[axis] if self.units else 1


class Member(Protocol):
    """One classifier of a class."""

    def contains(self, point: Any) -> bool:
        """Whether it labels the point +. The point need not be one that it was fitted to."""

    def parameters(self, examples: Examples) -> Parameters:
        """Writes, in the user's units, this member or a simpler one that labels the examples as
        this one does. A search asks only once, at its end, so this may take some work."""


class Conflict(NamedTuple):
    """Some of the examples, to which no member gives their labels."""

    places: Sequence[int]
    is_minimal: bool = False
    """Whether it is known that none of them can be dropped."""

    def among(self, places: Sequence[int]) -> "Conflict":
        """Renumbers a conflict that was found in `examples.only(places)`."""
        return Conflict([places[at] for at in self.places], self.is_minimal)


class Shape(NamedTuple):
    """A `Member` that is made of two functions."""

    contains: Callable[[Any], bool]
    parameters: Callable[[Examples], Parameters]


Fit: TypeAlias = Member | Conflict
Fitter: TypeAlias = Callable[[Examples, Budget], Fit]


def labelled_by(member: Member, examples: Examples) -> Examples:
    """The same points, with the labels that the member gives them."""
    return examples._replace(labels=list(map(member.contains, examples.points)))


def complement_of(fit: Fit) -> Fit:
    """Turns a fit of the opposite labels into one of these. The parameters stay the same."""
    if isinstance(fit, Conflict):
        return fit
    return Shape(lambda point: not fit.contains(point), lambda own: fit.parameters(own.negated()))


def under(key: str, fit: Fit) -> Fit:
    """Puts a member's parameters into an object of their own."""
    if isinstance(fit, Conflict):
        return fit
    return Shape(fit.contains, lambda examples: {key: fit.parameters(examples)})


def with_a_plus(examples: Examples, features: int) -> Examples:
    """Adds a + beyond all the points if there is none, to place a shape that is never empty."""
    if any(examples.labels):
        return examples
    columns = list(zip(*examples.points, strict=True)) or [(0,)] * features
    beyond = tuple(max(own) + (max(own) - min(own) or abs(own[0])) // 2 + 1 for own in columns)
    return Examples([*examples.points, beyond], [*examples.labels, True], examples.units)
