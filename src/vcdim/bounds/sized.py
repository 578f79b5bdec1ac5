"""A finite class as the inequalities see it: its size, and a bound on its dimension."""

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball, log, smaller
from vcdim.results.base import ClassReport
from vcdim.results.evidence import (
    Recorded,
)


class SizeAndDimension:
    """The bounds that hold for any class of this `size` and at most this `dimension`."""

    proven = True
    why_unbounded = None
    table_points: int | None = None

    def __init__(
        self,
        name: str,
        size: int,
        dimension: int | None = None,
        shattered: int = 0,
        report: ClassReport | None = None,
    ) -> None:
        self.name = name
        self.size = size
        self.shattered = max(shattered, 0)
        self.basis = "from the size" + (" and Sauer's lemma" if dimension else "")
        by_size = size.bit_length() - 1
        self._dimension = by_size if dimension is None else min(dimension, by_size)
        self._report = report or bare_report(name)

    def log_growth(self, points: int) -> Ball:
        return smaller(self.log_size(), log_sauer(points, self._dimension))

    def log_size(self) -> Ball:
        return log(self.size)

    def most_shattered(self) -> int:
        return self._dimension

    def report(self) -> ClassReport:
        return self._report

    def record(self, points: list[int]) -> Recorded:
        return {"size": self.size, "dimension": self._dimension}


def bare_report(name: str | None, kind: str | None = None) -> ClassReport:
    """The report of a class that has nothing to say but its name and kind."""
    return {"class_name": name, "class_kind": kind, "assumptions": (), "notes": (), "read": None}
