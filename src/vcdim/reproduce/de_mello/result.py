"""The numbers of de Mello, Ponti and Ferreira, recomputed."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from vcdim.results.base import Result, rounded_up


class Row(NamedTuple):
    what: str
    published: int | float | None
    """By the paper's formulas to the letter. None where the paper has no such number."""
    corrected: int | float | None


@dataclass(frozen=True, kw_only=True, repr=False)
class DeMelloReproduction(Result):
    quantity: ClassVar[str] = "reproduction"

    rows: tuple[Row, ...]
    plot: str

    def _answer(self) -> dict[str, Any]:
        rows = [row._asdict() for row in self.rows]
        return {"paper": "de-mello", "rows": rows, "plot": self.plot}

    def _lines(self) -> list[str]:
        table = [("", "as published", "corrected")]
        table += [(row.what, _cell(row.published), _cell(row.corrected)) for row in self.rows]
        width = max(len(what) for what, _, _ in table)
        return [
            "de Mello, Ponti and Ferreira, recomputed. The published δ, ε and n guarantee nothing.",
            *(f"{what:{width}}  {first:>12}  {second:>12}" for what, first, second in table),
            f"Figures 1 and 2: {self.plot}",
        ]


def _cell(number: int | float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,}" if isinstance(number, int) else rounded_up(number)
