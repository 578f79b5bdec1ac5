"""Intervals for all the rates of a confusion matrix, which hold together.

docs/guarantee-proofs.md says why.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from vcdim.bounds.proportions import Averaged, Counted, Proportion, between, successes_between
from vcdim.results.rates import ERROR, OF_A_LABEL, Cell, Rate

Key = tuple[str, str | None, str | None]  # name, label and part
GroupMeans = Mapping[Key, tuple[float | None, int]]  # the mean, and the number of groups in it

MOST_LABELS_IN_PARTS = 50_000


def proportion(count: int, rows: int, mean: float | None, groups: int | None) -> Proportion:
    """The rows of a group may depend on each other, so then only the groups' mean is evidence."""
    return Counted(count, rows) if groups is None else Averaged.around(mean or 0.0, groups)


def proportion_of(rate: Rate) -> Proportion:
    return proportion(rate.count, rate.rows, rate.estimate, rate.groups)


def rates(
    confusion: Sequence[Cell],
    labels: Sequence[str],
    parts: Sequence[str],
    delta: Fraction,
    means: GroupMeans | None = None,
    unique_share: Fraction = Fraction(1),
) -> tuple[Rate, ...]:
    """The error rate of all the rows comes first. The shares of δ depend on no count."""
    cells: dict[str | None, list[Cell]] = defaultdict(list)
    for cell in confusion:
        for scope in {None, cell.part}:
            cells[scope].append(cell)
    overall = delta / (2 if parts else 1) / (1 + len(OF_A_LABEL) * len(labels))
    found = []
    for part in (None, *parts):
        share = overall if part is None else overall / len(parts)
        for name, label, count, rows in _counts(cells[part], labels):
            seen = count / rows if rows else None
            estimate, groups = (seen, None) if means is None else means[name, label, part]
            interval = successes_between if name in ("recall", "precision") else between
            lower, upper = interval(proportion(count, rows, estimate, groups), share, unique_share)
            found.append(Rate(name, label, part, lower, upper, estimate, count, rows, groups))
    return tuple(found)


def _counts(cells: list[Cell], labels: Sequence[str]) -> Iterator[tuple[str, str | None, int, int]]:
    having, given, right = Counter[str](), Counter[str](), Counter[str]()
    for cell in cells:
        having[cell.truth] += cell.rows
        given[cell.predicted] += cell.rows
        right[cell.truth] += cell.rows * (cell.truth == cell.predicted)
    rows = having.total()
    yield ERROR, None, rows - right.total(), rows
    for label in labels:
        hits = right[label]
        fractions = (hits, having[label]), (hits, given[label])
        false_positives = given[label] - hits, rows - having[label]
        for name, fraction in zip(OF_A_LABEL, (*fractions, false_positives), strict=True):
            yield name, label, *fraction
