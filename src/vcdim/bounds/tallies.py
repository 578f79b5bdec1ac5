"""Bounds on an error rate from a confusion matrix, groups and all.

docs/guarantee-proofs.md says why.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from vcdim.bounds.proportions import Averaged, Counted, Proportion, at_most, rounded_up
from vcdim.results.evidence import GROUPS, ROWS, Evidence
from vcdim.results.rates import Cell


class Event(NamedTuple):
    """Among the rows of a `part` that have one of the `truths`, those that got `predicted`.

    None stands for any part, for any truth, and for any wrong label.
    """

    part: str | None = None
    truths: tuple[str, ...] | None = None
    predicted: str | None = None
    unlabelled: bool = True
    """Whether the part's rows without a label are added, as if the event had happened to each."""


Mean = tuple[float | None, int]  # of the groups' own rates, and the number of groups


@dataclass
class Tally:
    """What one model made of the counted rows."""

    confusion: Sequence[Cell]
    unlabelled: Mapping[str | None, int]
    """The rows without a label in each part, or in the part None if there are no parts."""
    mean_of: Callable[[Event], Mean] | None
    """None if the rows are in no groups."""
    means: dict[Event, Mean] = field(default_factory=dict)
    """Those that were asked for, which a result saves since they do not follow from the counts."""

    def __post_init__(self) -> None:
        self._rows: dict[str | None, dict[str, Counter[str]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        for cell in self.confusion:
            for part in {None, cell.part}:
                self._rows[part][cell.truth][cell.predicted] += cell.rows

    def evidence(self, event: Event, label: str | None = None) -> Evidence:
        in_part, count = self._rows[event.part], 0
        if event.unlabelled:
            every = sum(self.unlabelled.values())
            count = every if event.part is None else self.unlabelled.get(event.part, 0)
        rows = count
        for truth in list(in_part) if event.truths is None else event.truths:
            got = in_part[truth]
            rows += got.total()
            count += got.total() - got[truth] if event.predicted is None else got[event.predicted]
        if self.mean_of is None:
            return Evidence(label, count, rows, None, None)
        if event not in self.means:
            self.means[event] = self.mean_of(event)
        return Evidence(label, count, rows, *self.means[event])


@dataclass(frozen=True)
class Standard:
    """How evidence becomes a bound."""

    delta: Fraction
    unique_share: Fraction = Fraction(1)
    prevalence: Mapping[str, Fraction] = field(default_factory=dict)

    def strata(self, labels: Sequence[str]) -> dict[str | None, tuple[str, ...] | None]:
        """Each label that has a share, and under None all the others."""
        if not self.prevalence:
            return {None: None}
        rest = tuple(label for label in labels if label not in self.prevalence)
        return {label: (label,) for label in self.prevalence} | ({None: rest} if rest else {})

    def share(self, label: str | None) -> Fraction:
        return Fraction(
            1 - sum(self.prevalence.values()) if label is None else self.prevalence[label]
        )

    def errors(
        self, tally: Tally, labels: Sequence[str], part: str | None = None, unlabelled: bool = True
    ) -> tuple[Evidence, ...]:
        return tuple(
            tally.evidence(Event(part, truths, None, unlabelled), label)
            for label, truths in self.strata(labels).items()
        )

    def bound(self, evidence: Sequence[Evidence]) -> tuple[float, str]:
        """An upper bound on the rate, and whether it is the one over rows or over groups.

        The larger holds if either does. A bound for a new group alone could stand far below what
        the rows show, since a few large groups may have most of them.
        """
        delta, bounds = self.delta / len(evidence), []
        for over in (ROWS, GROUPS)[: 1 + (evidence[0].groups is not None)]:
            each = [
                at_most(proportion(one, over).discounted(self.unique_share), delta)
                for one in evidence
            ]
            total = sum(
                self.share(one.label) * Fraction(at) for one, at in zip(evidence, each, strict=True)
            )
            bounds.append((each[0] if len(each) == 1 else rounded_up(Fraction(total)), over))
        return max(reversed(bounds), key=lambda pair: pair[0])

    def seen(self, evidence: Sequence[Evidence], over: str) -> float:
        """The rate that the bound over rows, or over groups, is to be compared with."""
        return sum(float(self.share(one.label)) * (rate(one, over) or 0.0) for one in evidence)


def proportion(evidence: Evidence, over: str) -> Proportion:
    if over == ROWS or evidence.groups is None:
        return Counted(evidence.count, evidence.rows)
    return Averaged.around(evidence.mean or 0.0, evidence.groups)


def rate(evidence: Evidence, over: str) -> float | None:
    if over == GROUPS and evidence.groups is not None:
        return evidence.mean
    return evidence.count / evidence.rows if evidence.rows else None
