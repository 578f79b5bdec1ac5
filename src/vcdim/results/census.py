"""How many classes have each value of some dimensions."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from vcdim.results.base import Result
from vcdim.results.grids import Grid

Values = tuple[int, ...]

_LONGEST_EXAMPLE = 60  # as printed


class Bin(NamedTuple):
    values: Values
    """One for each kind."""
    count: int  # type: ignore[assignment]
    first: int
    """The first class with these values: its line in a file, or else its place from 0."""
    example: str | None
    """That line."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Census(Result):
    """Every value is exact. If it was `stopped`, it is for a beginning of the source."""

    quantity: ClassVar[str] = "census"
    kind: str = "histogram"

    source: str
    kinds: tuple[str, ...]
    classes: int
    histogram: tuple[Bin, ...]
    reason: str | None = None

    def _answer(self) -> dict[str, Any]:
        keys = "source", "kinds", "classes", "reason"
        histogram = [one._asdict() for one in self.histogram]
        return {**{key: getattr(self, key) for key in keys}, "histogram": histogram}

    def _lines(self) -> list[str]:
        some = f"{'the first ' * bool(self.stopped)}{self.classes:,}"
        title = f"Census of {some} class{'es' * (self.classes != 1)} in {self.source} (exact)"
        rows = [
            (*map(str, values), f"{count:,}", f"{first:,}", _shortened(example or ""))
            for values, count, first, example in self.histogram
        ]
        lines = list(Grid(title, (*self.kinds, "classes", "first", "example"), rows).lines())
        return [*lines, *[f"Not all: {self.reason}."] * bool(self.reason)]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[: _LONGEST_EXAMPLE - 3]}..."
