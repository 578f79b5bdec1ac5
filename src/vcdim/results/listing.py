"""The list of classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from vcdim.results.base import Result
from vcdim.results.schema import (
    Saved,
)


class Listing(NamedTuple):
    """One way to name a class.

    Examples:
        >>> import vcdim
        >>> {one.name: one for one in vcdim.classes()}["rays"].example
        'rays'
    """

    name: str
    """The keyword with which the name starts."""
    example: str
    """A whole name that uses the keyword."""
    meaning: str
    """What the class of that name is."""


WITHOUT_KEYWORD = (
    Listing(
        "formula",
        "{(x-a)^2+(y-b)^2 <= r}",
        "a condition on the coordinates x, y, z or x1, x2, …; other names are parameters",
    ),
    Listing(
        "matrix",
        "FILE --format matrix",
        "a 0/1, ±1 or true/false table; a row is a classifier, a column a point",
    ),
    Listing("sets", "FILE --format sets", "one set per line, as its members' names"),
    Listing(
        "graph",
        "FILE --format graph",
        "the vertices' neighborhoods; --neighborhoods closed (default) or open",
    ),
)


class SavedCatalog(Saved):
    classes: Sequence[Listing]


@dataclass(frozen=True, kw_only=True, repr=False)
class Catalog(Result):
    quantity: ClassVar[str] = "classes"
    _schema: ClassVar[type[Saved]] = SavedCatalog

    classes: tuple[Listing, ...]

    def _lines(self) -> list[str]:
        width = max(len(listing.example) for listing in self.classes)
        return [f"{listing.example:{width}}  {listing.meaning}" for listing in self.classes]
