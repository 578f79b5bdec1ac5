"""Classes on points with coordinates, which count their labelings of a table's rows."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any

from vcdim.errors import InputError
from vcdim.families.theorem import BEYOND, TheoremClass

if TYPE_CHECKING:
    from vcdim.geometry.chambers import Counted
    from vcdim.results.count import GeometricCount
    from vcdim.search.runner import Runner

Point = tuple[int, ...]

_MOST_EMBEDDED = 5000  # coordinates; with more, `verify` needs the file


class GeometricClass(TheoremClass):
    features: int
    count_options: tuple[str, ...] = ("columns", "header", "decimal", "sheet", "format")
    count_method: str

    @abstractmethod
    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        """Bounds on the labelings of the points."""

    def cover_bound(self, points: int) -> int | None:
        """What so many points in general position get, if that is known and short enough."""
        return None

    def unlabelled(self, points: list[Point]) -> tuple[int, str] | None:
        """The place of a point to which the class gives no label, and why."""
        return None

    def count(self, source: object, runner: "Runner", **options: Any) -> "GeometricCount":
        from vcdim.readers.points import exact_points
        from vcdim.readers.tables import read_table
        from vcdim.results.count import GeometricCount

        reading = {key: options.get(key) for key in ("header", "decimal", "sheet")}
        table = read_table(source, **reading, format=options.get("format"))
        points = exact_points(table, options.get("columns"), self.features, self.name)
        rows = points.rows
        if fault := self.unlabelled(rows):
            raise InputError(
                f"{table.name}, {table.line_word} {points.lines[fault[0]]}: {fault[1]}"
            )
        counted, notes, polynomial = self._count(rows, runner), list(table.notes), None
        labelings, rank = counted.labelings, counted.rank
        if options.get("polynomial") and not (polynomial := counted.polynomial()):
            notes.append("the polynomial needs an exact count, and a rank of at most 1,000")
        ending = runner.reporter.ending()
        if labelings.upper >= BEYOND:
            ending["reason"] = "the upper bound has too many digits to write"
        elif not labelings.open:
            ending["reason"] = None
        embedded = rows if len(rows) * self.features <= _MOST_EMBEDDED else None
        return GeometricCount(
            class_name=self.name,
            class_kind=self.kind,
            method=self.count_method,
            lower=labelings.lower,
            upper=labelings.upper if labelings.upper < BEYOND else None,
            points=len(rows),
            distinct_points=len(set(rows)),
            columns=tuple(points.columns),
            cover_bound=self.cover_bound(len(rows)),
            rank=rank,
            characteristic_polynomial=polynomial,
            evidence={
                "source": {**reading, "columns": points.choice, "file_format": table.format},
                "coordinates": embedded,
            },
            read=table.read,
            assumptions=("each cell is an exact decimal", *self.assumptions),
            notes=tuple(notes),
            **ending,
        )
