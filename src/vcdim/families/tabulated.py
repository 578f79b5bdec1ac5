"""The wrapper of every finite class. It holds the table, the search, the group and the report."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from math import inf
from typing import TYPE_CHECKING, Any

from vcdim.core.bits import ones_of
from vcdim.core.caching import cached_property
from vcdim.core.errors import OutOfReach, option
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, spend
from vcdim.families.base import CountsLabelings, HypothesisClass
from vcdim.families.sample import Obstacle, Sample, counts_of_prefixes, obstacle_in_prefixes
from vcdim.families.structured import MOST_TABULATED, StructuredClass, Transposed
from vcdim.readers.options import ReadOptions
from vcdim.results.base import ClassReport, after_search
from vcdim.results.evidence import (
    Evidence,
)
from vcdim.shapes.examples import Examples, Fit

with lazy_imports():
    from vcdim.bounds.sized import SizeAndDimension
    from vcdim.core.proven import ProvenBounds
    from vcdim.readers.incidence import Incidence, Named
    from vcdim.results.count import Count
    from vcdim.search import machine
    from vcdim.search.tables.searcher import TableSearcher
    from vcdim.search.tables.symmetries import group_for

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded
    from vcdim.results.capacity import Dimension
    from vcdim.search.group import Group
    from vcdim.search.runner import Runner
    from vcdim.search.searcher import Searcher
    from vcdim.search.set_system import PortableSetSystem

_SHARE_FOR_BITS = 32  # of the memory: the lists of a table's ones take up to 32 times its bits
_MOST_LABELS_WITHOUT_NUMPY = 2**21  # these take about as long as its import
_LABELS_AT_ONCE = 2**18
_MOST_PACKED_LINES = 2**20  # members, and points, of a table with more labels than that


class WitnessReport(ClassReport):
    """A `ClassReport` with the points that prove a lower bound, and what `verify` needs for it."""

    witness: tuple[str, ...]
    evidence: Evidence


def incidence_of(
    name: str, rows: Sequence[str], columns: Sequence[str], labelings: Sequence[int]
) -> "Incidence":
    """Lists the ones of a table of labelings, row after row."""
    table, width = Incidence(name, rows, columns), len(columns)
    if len(labelings) * width <= _MOST_LABELS_WITHOUT_NUMPY:
        for row, labeling in enumerate(labelings):
            spend(50 + width)
            table.add_row(row, ones_of(labeling))
        return table
    import numpy as np

    row_bytes, step = -(-width // 8), max(1, _LABELS_AT_ONCE // width)
    for first in range(0, len(labelings), step):
        batch = labelings[first : first + step]
        spend(len(batch) * (50 + width))
        packed = b"".join([one.to_bytes(row_bytes, "little") for one in batch])
        places = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").view(bool)
        ones = places.nonzero()[0].astype(np.uint32)
        in_rows = ones // np.uint32(8 * row_bytes)
        table.one_columns.frombytes((ones - in_rows * np.uint32(8 * row_bytes)).tobytes())
        table.one_rows.frombytes((in_rows + np.uint32(first)).tobytes())
    return table


class TabulatedClass(HypothesisClass):
    """A finite class as the questions take it. Its `definition` says what the members are."""

    kind = "enumerated"
    count_options: tuple[str, ...] = ()
    starts_from_theorems = True
    """Whether the definition's bound and construction give the search its first bounds."""

    def __init__(self, definition: StructuredClass) -> None:
        self.definition = definition
        self.name, self.assumptions = definition.name, definition.assumptions
        self.point_count = definition.point_count

    @property
    def member_count(self) -> int:
        """Reading it may list the members. `has_members` never does."""
        return self.definition.member_count

    @property
    def has_members(self) -> bool:
        return self.definition.size > 0

    def list_members(self, runner: "Runner") -> None:
        """Lists the members under the time limit, for a question that cannot begin without them."""
        with runner.building():
            self.member_count  # noqa: B018

    @property
    def size(self) -> int:
        return self.definition.size

    @property
    def known_members(self) -> int:
        """An upper bound on the different members, which falls once a search drops the repeats."""
        return self.searcher.most_members if "searcher" in vars(self) else self.definition.size

    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        size, report = max(self.size, 1), self.report()
        if find_dimension is None:
            most, shattered = (
                self.definition.known_at_most,
                len(self.definition.construction.points),
            )
        else:
            found = find_dimension()
            most, shattered, report = (
                max(found.upper or 0, 0),
                found.lower,
                after_search(report, found),
            )
        return SizeAndDimension(self.name, size, most, shattered, report)

    # The search

    @cached_property
    def searcher(self) -> "Searcher":
        """The search for this class. A subclass overrides it only to do better than the table."""
        return self.table_searcher

    @cached_property
    def table_searcher(self) -> "TableSearcher":
        return TableSearcher(self.name, self.definition.size)

    @property
    def fingerprint(self) -> str:
        if self.searcher.needs_table:
            if not self._fits:
                return self.name
            self.tabulated()
        return self.searcher.fingerprint

    def prepare(self, runner: "Runner", dimension: "ProvenBounds") -> None:
        """Hands its searcher all that a search needs, so that no search calls back."""
        if self.searcher.needs_table:
            runner.reporter.doing = "building the table"
            self.tabulated(runner)
        self.searcher.prepare(runner, dimension)
        if self.searcher.needs_table:
            runner.use_group(self.group(runner))

    def group(self, runner: "Runner") -> "Group":
        """The symmetries of the table that the search is to use."""
        system = self.tabulated(runner).native
        runner.reporter.doing = "looking for symmetries"
        own = self.definition.symmetries() if runner.settings.symmetry == "auto" else ()
        return group_for(self.table_searcher.names, system, list(map(list, own)), runner)

    def transposed(self) -> "TabulatedClass":
        return TabulatedClass(Transposed(self.definition))

    # The table

    def tabulated(self, runner: "Runner | None" = None) -> "PortableSetSystem":
        """The table as the native searches take it. It is built once."""
        if not (searcher := self.table_searcher).is_loaded:
            if self._fits:
                searcher.load(self.table())
            else:
                has_time_limit = bool(runner and runner.settings.has_time_limit)
                searcher.load_packed(*self._packed_table(has_time_limit))
        return searcher.system

    def row_name(self, row: int) -> str:
        """Names the member in a row of the table, once that is built. No two rows share a name."""
        return self.table_searcher.names.rows[row]

    def require_table(self) -> None:
        if not self.definition.has_table:
            raise self._too_large(self.definition.most_labels)

    def table(self) -> "Incidence":
        """Works the table out anew."""
        if (sparse := self.definition.sparse_rows()) is not None:
            table = Incidence(self.name, *self._names(list(range(len(sparse)))))
            for row, ones in enumerate(sparse):
                spend(20 + len(ones))
                table.add_row(row, ones)
            return table
        members, labelings = self.named_rows()
        return incidence_of(self.name, members, self._names([])[1], labelings)

    def named_rows(self) -> tuple[Sequence[str], list[int]]:
        """The names of members that have every labeling of all points, and those labelings."""
        self.require_table()
        members, labelings = list[int](), list[int]()
        (budget := Budget(inf)).spend(self.point_count)
        for member, labeling in self._rows_within(self.definition.most_labels, budget):
            budget.spend(10)
            members.append(member)
            labelings.append(labeling)
        return Named(members, self.definition.member_name), labelings

    def _packed_table(self, has_time_limit: bool) -> tuple[Sequence[str], Sequence[str], bytearray]:
        """The names of the members and points, and the rows as bits, for a table with many ones.

        Only a time limit lifts the limit on labels, since the search may then take weeks.
        """
        own_limit, size = self.definition.most_labels, self.definition.size
        most_labels = 8 * machine.memory_allowance() // _SHARE_FOR_BITS
        if not self.definition.has_table:
            if own_limit < MOST_TABULATED or max(size, self.point_count) > _MOST_PACKED_LINES:
                raise self._too_large(own_limit)
            if size * self.point_count > most_labels:
                raise self._too_large(most_labels, " for this machine's memory")
        members, bits, budget = list[int](), bytearray(), Budget(inf)
        row_bytes = (self.point_count + 63) // 64 * 8
        most_labels, why = min(most_labels, _MOST_PACKED_LINES * self.point_count), ""
        if not has_time_limit and own_limit < most_labels:
            most_labels, why = own_limit, f" without {option('time_limit')}"
        for member, labeling in self._rows_within(most_labels, budget, why):
            budget.spend(20 + row_bytes // 8)
            members.append(member)
            bits += labeling.to_bytes(row_bytes, "little")
        return *self._names(members), bits

    @property
    def _fits(self) -> bool:
        return self.definition.is_written_out or self.definition.surely_fits

    def _names(self, members: list[int]) -> tuple[Sequence[str], Sequence[str]]:
        definition, points = self.definition, range(self.point_count)
        return Named(members, definition.member_name), Named(points, definition.point_name)

    def _rows_within(
        self, most_labels: int, budget: Budget, why: str = ""
    ) -> Iterable[tuple[int, int]]:
        """Gives all rows. If they may be too many, that is found out before any is written."""
        rows = self.definition.rows(range(self.point_count), budget)
        if self.definition.size * self.point_count <= most_labels:
            return rows
        most = most_labels // self.point_count
        if len(listed := list(islice(rows, most + 1))) > most:
            raise self._too_large(most_labels, why)
        return listed

    def _too_large(self, most: int, why: str = "") -> OutOfReach:
        return OutOfReach(f"{self.name} has more than {most:,} labels in its table, the limit{why}")

    # The labelings of given points

    @property
    def counter(self) -> CountsLabelings:
        return self

    def read_points(self, source: object, options: ReadOptions) -> Sample:
        sample = self.definition.read_points(source, options)
        return sample._replace(evidence=self.origin() | sample.evidence)

    def labelings(self, points: Sequence[int], budget: Budget) -> Collection[int]:
        return self.definition.members_by_labeling(points, budget).keys()

    def require_listable(self, points: Sequence[int], runner: "Runner") -> None:
        return

    def obstacle(self, points: Sequence[int], budget: Budget) -> Obstacle | None:
        return obstacle_in_prefixes(self.labelings, points, budget)

    def fit(self, examples: Examples, budget: Budget) -> Fit:
        return self.definition.fit(examples, budget)

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> "Count":
        points = list(dict.fromkeys(sample.points))
        if (count := self._count_at_once(points)) is None:
            most = self.definition.growth_at_most(len(points))
            labelings = counts_of_prefixes(self._count_by_listing, points, most, runner)
        else:
            labelings = ProvenBounds(count, count)
        result = Count(
            method="enumeration",
            lower=labelings.lower,
            upper=labelings.upper,
            points=len(sample.points),
            evidence=sample.evidence,
            **sample.added_to(self.report()),
        )
        return replace(result, **runner.reporter.ending()) if labelings.open else result

    def _count_at_once(self, points: list[int]) -> int | None:
        return self.definition.count_by_formula(points)

    def _count_by_listing(self, points: Sequence[int], budget: Budget) -> int:
        return len(self.labelings(points, budget))

    # The report

    def report_witness(self, witness: list[int]) -> WitnessReport:
        """The fields of a result that describe the class and a witness of these points."""
        known, name = self._names_shown, self.definition.point_name
        known |= {point: name(point) for point in witness if point not in known}
        return {**self.report(), "witness": tuple(map(known.__getitem__, witness)), "evidence": {}}

    @cached_property
    def _names_shown(self) -> dict[int, str]:
        """The names of the points shown so far, which the rows of a table of results share."""
        return {}

    def origin(self) -> Evidence:
        """The keys of a result that say how to get the class back, if its name does not."""
        return {}

    def whole(self) -> Evidence:
        """The keys of a result whose check needs the whole class, if its name is not enough."""
        return {}
