"""The claims of Mertens' paper, recomputed."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from vcdim.results.base import Result


class Claim(NamedTuple):
    claim: str
    found: str
    holds: bool


class Row(NamedTuple):
    """What this run found at one N, and the stored record. None where it was not computed."""

    n: int
    stored_lower: int
    stored_upper: int
    exact: int | None = None
    random: int | None = None
    quasi_orthogonal: int | None = None
    hadamard: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class MertensReproduction(Result):
    quantity: ClassVar[str] = "reproduction"

    claims: tuple[Claim, ...]
    rows: tuple[Row, ...]
    plot: str
    reason: str | None = None
    """Why the run is incomplete."""

    def _answer(self) -> dict[str, Any]:
        return {
            "paper": "mertens",
            "claims": [claim._asdict() for claim in self.claims],
            "rows": [row._asdict() for row in self.rows],
            "plot": self.plot,
            "reason": self.reason,
        }

    def _lines(self) -> list[str]:
        held = sum(claim.holds for claim in self.claims)
        return [
            f"Mertens, recomputed: {held} of the {len(self.claims)} claims checked hold.",
            *([f"Incomplete: {self.reason}."] if self.reason else []),
            *(
                f"{'yes' if holds else 'NO':3}  {claim}: {found}"
                for claim, found, holds in self.claims
            ),
            "",
            "           lower bounds from this run",
            " N  exact  random  quasi-orthogonal  Hadamard  stored record",
            *map(_line, self.rows),
            f"Figure 1: {self.plot}",
        ]


def _line(row: Row) -> str:
    sizes = zip(
        (row.exact, row.random, row.quasi_orthogonal, row.hadamard), (5, 6, 16, 8), strict=True
    )
    cells = "  ".join(f"{'-' if size is None else size:>{width}}" for size, width in sizes)
    upper = "" if row.stored_lower == row.stored_upper else f" to {row.stored_upper}"
    return f"{row.n:2}  {cells}  {row.stored_lower:2}{upper}"
