"""Classes on points with coordinates, which count their labelings of a table's rows."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from vcdim.core.bits import labeling_of
from vcdim.core.errors import InputError, OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, most_held
from vcdim.families.base import CountsLabelings, DrawsMembers
from vcdim.families.sample import (
    Obstacle,
    Sample,
    counts_of_prefixes,
    fit_of_distinct,
    obstacle_in_prefixes,
)
from vcdim.families.theorem import BEYOND, TheoremClass
from vcdim.readers.options import ReadOptions
from vcdim.results.evidence import (
    Evidence,
)
from vcdim.shapes import Point
from vcdim.shapes.examples import Conflict, Examples, Fit
from vcdim.shapes.labelings import Runs, by_runs, count_runs

with lazy_imports():
    from vcdim.readers.points import exact_points
    from vcdim.readers.sources import read_table
    from vcdim.results.count import GeometricCount
    from vcdim.search.chambers.counting import Counted
    from vcdim.shapes import axis_members, regions

if TYPE_CHECKING:
    from vcdim.readers.points import Points
    from vcdim.readers.table import Table
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Regions, View

MOST_ENCODED = 64  # features, or sides of a polygon
_SECONDS_TO_COUNT_FIRST = 2
_MOST_EMBEDDED = 5000  # coordinates; with more, `verify` needs the file


class Arrangement(NamedTuple):
    """Hyperplanes through the origin."""

    normals: list[Point]
    chambers_per_labeling: int = 1


class KnownLabelings(NamedTuple):
    """The labelings that are known to occur, and those that are not ruled out."""

    found: Collection[int]
    possible: Collection[int] | None
    """None if none is ruled out."""


class GeometricClass(TheoremClass):
    """A class that lists and draws its labelings. A subclass gives `_labelings` and `_regions`, and
    a quicker count if it has one."""

    features: int
    can_count = True
    """Whether a way to count is known, which may depend on the size of the class."""
    needs_distances = False
    count_options: tuple[str, ...] = ()
    count_method = "listing"
    bounded = False
    """Whether every member is a bounded set, and so are its translates."""
    runs: Runs | None = None
    """The most runs of equal labels, for a class on the line that sees only the points' order."""

    @property
    def counter(self) -> CountsLabelings | None:
        return self if self.can_count else None

    @property
    def drawer(self) -> DrawsMembers | None:
        return self if self.can_count else None

    @abstractmethod
    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        """Lists the labelings of one or more points, which may repeat."""

    @abstractmethod
    def _regions(self, view: "View", budget: Budget) -> "Regions": ...

    def _obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        """Finds labels that no member gives, among one or more distinct points."""
        return obstacle_in_prefixes(self.labelings, points, budget)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        """Fits any number of distinct points. Without a method of its own, a class can only tell
        from its list that there is no member."""
        if labeling_of(examples.labels) in self.labelings(examples.points, budget):
            raise OutOfReach(f"{self.name} gives these labels, but cannot name its members")
        return Conflict(range(len(examples.points)))

    def count_plainly(self, points: Sequence[Point], budget: Budget) -> int:
        """Counts the labelings of one or more distinct points, without native code."""
        if self.runs:
            return count_runs(len(points), self.runs, BEYOND)
        return len(self._labelings(points, budget))

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        """Bounds the number of labelings of the points."""
        distinct = list(dict.fromkeys(points))
        most = 1 << len(distinct)
        with runner.stoppable():
            most = self._growth_at_most(len(distinct)) or most
        return Counted(counts_of_prefixes(self.count_plainly, distinct, most, runner))

    def labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        if points and self.runs:
            return by_runs(points, self.runs, budget)
        return self._labelings(points, budget) if points else {0}

    def known_labelings(self, points: Sequence[Point], budget: Budget) -> KnownLabelings:
        """Answers also for a class that cannot decide each labeling, where `labelings` refuses."""
        return KnownLabelings(*[self.labelings(points, budget)] * 2)

    def require_listable(self, points: Sequence[Point], runner: "Runner") -> None:
        """Counts first, which is quicker than listing and gives a lower bound even if stopped."""
        if (self._growth_at_most(len(points)) or BEYOND) > most_held(len(points)):
            part = runner.next_part(most_seconds=_SECONDS_TO_COUNT_FIRST)
            found = self._count(list(points), part).labelings
            if part.reporter.stopped == "interrupted":
                raise KeyboardInterrupt
            Budget().hold(found.lower, len(points))

    def obstacle(self, points: Sequence[Point], budget: Budget) -> Obstacle | None:
        """Finds labels that no member gives. A repeated point is the last resort, since it shows
        nothing of the class."""
        first: dict[Point, int] = {}
        repeats = [at for at, point in enumerate(points) if first.setdefault(point, at) != at]
        if first and (found := self._obstacle(list(first), budget)):
            places = list(first.values())
            return {places[at]: label for at, label in found.items()}
        return {first[points[repeats[0]]]: True, repeats[0]: False} if repeats else None

    def fit(self, examples: Examples, budget: Budget) -> Fit:
        def of_distinct(some: Examples, budget: Budget) -> Fit:
            too_many = axis_members.too_many_runs(some, self.runs) if self.runs else None
            return too_many or self._fit(some, budget)

        return fit_of_distinct(of_distinct, examples, budget)

    def regions(self, view: "View", budget: Budget) -> "Regions":
        runs = self.runs
        return (
            (lambda labels: regions.runs(view, runs, labels))
            if runs
            else self._regions(view, budget)
        )

    def cover_bound(self, points: int) -> int | None:
        """Returns the count for points in general position, if it is known and short enough."""
        return None

    def arrangement(self, points: Sequence[Point]) -> Arrangement | None:
        """Returns hyperplanes whose chambers are the labelings, for `verify` to count."""
        return None

    def coordinates(self, points: "Points") -> list[Point]:
        return points.true_to_scale() if self.needs_distances else points.rows

    def points_in(self, table: "Table", columns: "str | Iterable[object] | None") -> "Points":
        return exact_points(table, columns, self.features, self.name)

    def read_points(self, source: object, options: ReadOptions) -> Sample:
        table = read_table(source, options)
        points = self.points_in(table, options.columns)
        rows = self.coordinates(points)
        evidence: Evidence = {
            "source": {**options.saved(), "columns": points.choice, "file_format": table.format},
            "coordinates": rows if len(rows) * self.features <= _MOST_EMBEDDED else None,
        }
        to_draw = points.true_to_scale() if self.features <= 2 else None
        sample = Sample(
            rows,
            evidence,
            points.names,
            to_draw,
            columns=tuple(points.columns),
            read=table.read,
            notes=tuple(table.notes),
            assumptions=("each cell is an exact decimal",),
            units=points.units_of(self.needs_distances),
        )
        sample = self.in_own_units(sample)
        if fault := self.unlabelled(sample.points):
            raise InputError(
                f"{table.name}, {table.line_word} {points.lines[fault[0]]}: {fault[1]}"
            )
        return sample

    def in_own_units(self, sample: Sample) -> Sample:
        """Turns whole coordinates into those that the class takes."""
        return sample

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> "GeometricCount":
        rows, report = sample.points, sample.added_to(self.report())
        counted, polynomial = self._count(rows, runner), None
        labelings, rank = counted.labelings, counted.rank
        if options.get("polynomial") and not (polynomial := counted.polynomial()):
            report["notes"] += ("the polynomial needs an exact count, and a rank of at most 1,000",)
        ending = runner.reporter.ending()
        if labelings.upper >= BEYOND:
            ending["reason"] = "the upper bound has too many digits to write"
        elif not labelings.open:
            ending["reason"] = None
        return GeometricCount(
            method=self.count_method,
            lower=min(labelings.lower, BEYOND),
            upper=labelings.upper if labelings.upper < BEYOND else None,
            points=len(rows),
            distinct_points=len(set(rows)),
            cover_bound=self.cover_bound(len(rows)),
            rank=rank,
            characteristic_polynomial=polynomial,
            columns=sample.columns,
            evidence=sample.evidence,
            **report,
            **ending,
        )
