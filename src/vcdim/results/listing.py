"""The list of classes."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from vcdim.results.base import Result


class Listing(NamedTuple):
    """One way to name a class.

    Examples:
        >>> import vcdim
        >>> {one.name: one for one in vcdim.classes()}["rays"].example
        'rays'
    """

    name: str
    """The keyword."""
    example: str
    """A whole name that uses it."""
    meaning: str
    """What that class is."""


FILES = (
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


@dataclass(frozen=True, kw_only=True, repr=False)
class Catalog(Result):
    quantity: ClassVar[str] = "classes"

    classes: tuple[Listing, ...]

    def _answer(self) -> dict[str, Any]:
        return {"classes": [listing._asdict() for listing in self.classes]}

    def _lines(self) -> list[str]:
        width = max(len(listing.example) for listing in self.classes)
        return [f"{listing.example:{width}}  {listing.meaning}" for listing in self.classes]
