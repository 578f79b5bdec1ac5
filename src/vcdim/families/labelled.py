"""A finite class whose table holds any labels, or numbers."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.families.base import HasManyLabels, HypothesisClass
from vcdim.families.explicit import ExplicitClass
from vcdim.families.tabulated import WitnessReport
from vcdim.readers.labels import Label, LabelTable
from vcdim.results.evidence import (
    EmbeddedRow,
)

with lazy_imports():
    from vcdim.readers.arrays import from_dense

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded
    from vcdim.results.capacity import Dimension

MOST_THRESHOLD_LABELS = 2**27


class LabelledClass(HypothesisClass):
    """A table of any labels, or of numbers.

    A label's *rank* is its place among those of its point: numbers in order, and then words.
    """

    kind = "table"

    def __init__(self, table: LabelTable) -> None:
        self.table, self.name = table, table.name
        self.notes, self.read = tuple(table.notes), table.read
        self.labels_are_numbers = not table.first_text
        self.ranked: list[list[Label]] = [
            sorted(set(column), key=lambda label: (isinstance(label, str), label))
            for column in table.columns
        ]
        self.labels = max(2, *map(len, self.ranked))
        ranks = ({label: rank for rank, label in enumerate(own)} for own in self.ranked)
        columns = (map(own.__getitem__, one) for own, one in zip(ranks, table.columns, strict=True))
        self.rows: dict[tuple[int, ...], int] = {}
        """The different rows of ranks, each with the first member that has it."""
        for member, row in enumerate(zip(*columns, strict=True)):
            self.rows.setdefault(row, member)

    @property
    def label_table(self) -> HasManyLabels:
        return self

    @property
    def fingerprint(self) -> str:
        return self.by_thresholds.fingerprint

    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        raise InputError(f"{self.name} has no guarantee but that of finite:{len(self.rows)}")

    @cached_property
    def thresholds(self) -> list[tuple[int, int]]:
        """The thresholds worth trying: each point, paired with each of its ranks but the lowest."""
        return [(at, rank) for at, own in enumerate(self.ranked) for rank in range(1, len(own))]

    @property
    def threshold_labels(self) -> int:
        """The size of the table `by_thresholds`."""
        return len(self.rows) * len(self.thresholds)

    @cached_property
    def orders(self) -> int:
        """In how many ways the points order the members, if opposite orders count as one.

        A point with one label orders nothing.
        """
        columns = zip(zip(*self.rows, strict=True), self.ranked, strict=True)
        return len(
            {
                min(ranks, tuple(map((len(own) - 1).__sub__, ranks)))
                for ranks, own in columns
                if len(own) > 1
            }
        )

    @cached_property
    def by_thresholds(self) -> ExplicitClass:
        """The class of two labels that says whether a member reaches each of the `thresholds`."""
        import numpy as np

        if self.threshold_labels > MOST_THRESHOLD_LABELS:
            raise OutOfReach(
                f"{self.name} has {len(self.rows):,} rows and {len(self.thresholds):,} thresholds, "
                f"and the limit of their product is {MOST_THRESHOLD_LABELS:,}; round its numbers"
            )
        ranks = np.array(list(self.rows), np.int32)
        reached = [ranks[:, [at]] >= np.arange(1, len(own)) for at, own in enumerate(self.ranked)]
        return ExplicitClass(from_dense(self.name, np.hstack(reached)))

    def report_sides(
        self, points: Sequence[int], sides: Sequence[Sequence[range]]
    ) -> WitnessReport:
        """Reports a witness, with a member for each choice of one of two sides at each point."""
        members: dict[tuple[bool, ...], int] = {}
        for row, member in self.rows.items():
            pairs = [
                (row[at] in low, row[at] in high)
                for at, (low, high) in zip(points, sides, strict=True)
            ]
            if all(map(any, pairs)):
                members.setdefault(tuple(is_high for _, is_high in pairs), member)
        table = self.table
        rows: list[EmbeddedRow] = [
            {"name": table.members[one], "labels": [str(table.columns[at][one]) for at in points]}
            for one in members.values()
        ]
        return {
            **self.report(),
            "witness": tuple(table.points[at] for at in points),
            "evidence": {"source": table.source, "rows": rows},
        }
