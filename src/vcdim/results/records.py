"""The best bounds that have been found for the Ising perceptron."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from vcdim.errors import json_option
from vcdim.results.base import Result


@dataclass(frozen=True)
class Record:
    """Proven bounds on the VC dimension of `ising:n`."""

    n: int
    lower: int
    upper: int
    witness: tuple[str, ...]
    command: str
    """It finds the witness again."""
    seed: int
    upper_proof: str
    """The command that refuted `upper` + 1, or why none is needed."""

    @property
    def exact(self) -> bool:
        return self.lower == self.upper


@dataclass(frozen=True, kw_only=True, repr=False)
class Records(Result):
    """Stored results of earlier searches. Nothing in them was computed by this run."""

    quantity: ClassVar[str] = "records"
    kind: str = "ising"

    records: tuple[Record, ...]

    def _answer(self) -> dict[str, Any]:
        return {"records": [{**asdict(record), "exact": record.exact} for record in self.records]}

    def _lines(self) -> list[str]:
        return [
            f"Stored bounds on the VC dimension of ising:N ({json_option()} adds the witnesses)",
            f" N  {'proven':10}  lower bound found by",
            *(f"{record.n:2}  {_bounds(record):10}  {record.command}" for record in self.records),
        ]


def _bounds(record: Record) -> str:
    return f"{record.lower:2} (exact)" if record.exact else f"{record.lower:2} to {record.upper}"
