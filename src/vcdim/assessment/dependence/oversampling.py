"""Detects what SMOTE, ADASYN, random oversampling and their like do to a table.

Each sign can be natural by itself, so it counts only if one label shows it and another does not.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.data.coded import Codes, Marks, Places
from vcdim.assessment.data.examples import Examples
from vcdim.assessment.data.variables import Variable, ranks, sampled_rows
from vcdim.assessment.dependence import neighbours
from vcdim.assessment.dependence.neighbours import Floats
from vcdim.core.caching import cached_property
from vcdim.core.errors import quoted

_FEWEST_ROWS, _MOST_LABELS = 20, 32  # a label with fewer rows is not looked at
_SAMPLED_ROWS = 50_000
_DEVIATIONS = 4
_BALANCED = 0.8  # ADASYN does not make the labels quite equal
_NEIGHBOURS, _FEWEST_PROBES = 24, 32
_MOST_SEARCHED_COLUMNS, _MOST_COMPARED_COLUMNS = 128, 32
_MUCH = 0.4
_SAME_ORDER = 0.98
_MOST_STEPS = 1e7  # over more, the rounding error of one step adds up to a whole one
_SURPRISE, _CERTAINTY = 3, 5  # thresholds on the natural logarithm of a chance
_FEWEST_ODD_ROWS, _LEAST_ODD_SHARE = 8, 0.01


@dataclass
class Oversampling:
    examples: Examples
    variables: Sequence[Variable]
    equal: Codes
    """For each row, a code that equal rows share."""

    def signs(self) -> Iterator[str]:
        """Yields a description of each sign of oversampling that the table shows."""
        if len(self._labels) < 2:
            return
        yield from self._copies_of_one_label()
        for label in self._largest:
            yield from self._values_between_values(label)
            yield from self._broken_categories(label)
        yield from self._rows_between_rows()

    @cached_property
    def _having(self) -> Places:
        return np.bincount(self.examples.truth.codes)

    @cached_property
    def _labels(self) -> list[int]:
        commonest = np.argsort(-self._having, kind="stable")[:_MOST_LABELS].tolist()
        return [label for label in commonest if self._having[label] >= _FEWEST_ROWS]

    @cached_property
    def _largest(self) -> list[int]:
        """The commonest labels, among which is the one that oversampling left as it was."""
        return [one for one in self._labels if self._having[one] >= _BALANCED * self._having.max()]

    @cached_property
    def _numbers(self) -> list[Variable]:
        plain = (one for one in self.variables if one.texts is None and not one.is_date)
        return [one for one in plain if len(one.sample) and not one.names_rows]

    @cached_property
    def _sample(self) -> Places:
        return neighbours.some_of(np.arange(len(self.examples)), _SAMPLED_ROWS)

    def _named(self, label: int) -> str:
        return f"the rows labelled {quoted(self.examples.truth.names[label])}"

    def _copies_of_one_label(self) -> Iterator[str]:
        """Reports a label with far more exact copies than an equally common label has.

        Such labels should have about equally many distinct rows, and rows that occur only once.
        """
        if len(self._largest) < 2 or self.equal.max() + 1 == len(self.equal):
            return
        labels, groups = self.examples.truth.codes, self.examples.groups
        equal = self.equal
        if groups:  # copies within a group do no harm
            cells = equal.astype(np.int64) * len(self._having) + labels
            cells = np.unique(cells * len(groups.values) + groups.codes) // len(groups.values)
            equal, labels = np.divmod(cells, len(self._having))
        counts = {one: np.bincount(equal.compress(labels == one)) for one in self._largest}
        families = {one: sizes.compress(sizes > 0) for one, sizes in counts.items()}
        for copied, plain in permutations(families, 2):
            own, other = families[copied], families[plain]
            deviations = 3 if self._having[copied] == self._having[plain] else 5
            new, own_new = (np.arange(one.sum()) < len(one) for one in (other, own))
            has_few = len(own) >= _FEWEST_ROWS and _is_more(new, own_new, 1.6, 6)
            if has_few or _is_more(other == 1, own == 1, 1.1, deviations):
                yield f"{self._named(copied)} have far more exact copies than the others"

    def _values_between_values(self, label: int) -> Iterator[str]:
        """Reports a column in which the other labels' values look interpolated.

        This label's values nearly all repeat, or come in equal steps such as cents, and other rows
        have new values that lie among them.
        """
        is_own = self.examples.truth.codes[self._sample] == label
        for column in self._numbers:
            cells = column.values[self._sample]
            known, uses = np.unique(cells[is_own & np.isfinite(cells)], return_counts=True)
            mostly_repeat = len(known) > 1 and 5 * (uses == 1).sum() < uses.sum()
            if not ((step := _common_step(known)) or mostly_repeat):
                continue
            values, times = np.unique(cells[~is_own], return_counts=True)
            new = values[(times == 1) & (values > known[0]) & (values < known[-1])]
            by_chance = times.sum() * ((uses == 1).sum() + 1) / uses.sum()  # Good and Turing
            unusual = np.count_nonzero(~np.isin(new, known)) - 5 * by_chance
            off_step = np.count_nonzero(~_are_whole((new - known[0]) / step)) if step else 0
            if _are_many(max(unusual * mostly_repeat, float(off_step)), is_own):
                yield (
                    f"{quoted(column.name)} has values between its usual ones, but not in "
                    f"{self._named(label)}"
                )

    def _broken_categories(self, label: int) -> Iterator[str]:
        """Reports one-hot columns in which interpolated rows mark two categories, or none.

        A gap marks none too, so that counts only where the labels are balanced.
        """
        is_own = self.examples.truth.codes[self._sample] == label
        for first, marks in _categories(self._numbers, self._sample, is_own):
            is_complete = marks[is_own].all() and len(self._largest) > 1
            broken = np.count_nonzero((marks != 1 if is_complete else marks > 1)[~is_own])
            others = np.count_nonzero(~is_own)
            if _are_many(int(broken), is_own) and 10 * broken < 9 * others:
                yield (
                    f"{quoted(first.name)} and the next columns mark one category for each of "
                    f"{self._named(label)}, but not for {broken / others:.0%} of the others"
                )

    def _rows_between_rows(self) -> Iterator[str]:
        columns = self._numbers[:_MOST_SEARCHED_COLUMNS]
        steps = np.array([_step(one.values[self._sample]) for one in columns])
        if sum(one.sample.max() > one.sample.min() for one in columns) < 2:
            return
        distinct = np.empty(self.equal.max() + 1, np.intp)
        distinct[self.equal] = np.arange(len(self.equal))
        labels = self.examples.truth.codes[distinct := np.sort(distinct)]
        probes = max(_FEWEST_PROBES, neighbours.probe_count(len(distinct)) // len(self._labels))
        found = {
            label: self._lie_between(columns, steps, rows, probes)
            for label in self._labels
            if len(rows := distinct[labels == label]) >= _FEWEST_ROWS
        }
        for label, own in found.items():
            for other in (found[one] for one in self._largest if one in found):
                is_more = _is_more(own.rounded, other.rounded, 3, _DEVIATIONS)
                if label in self._largest:  # tools cut the fractions off whole numbers
                    is_more = is_more or _is_more(own.cut, other.cut, 2, _DEVIATIONS)
                else:  # only a large part of the rows shows that a label was partly made up
                    is_more = is_more and own.rounded.mean() >= _MUCH
                if is_more or own.certain.mean() >= _MUCH / 2:
                    share = (own.cut | own.rounded).mean()
                    yield f"about {share:.0%} of {self._named(label)} lie between two others"

    def _lie_between(
        self, columns: list[Variable], steps: Floats, rows: Places, probes: int
    ) -> "_Between":
        """Tests which probes lie between two neighbours, found unscaled as SMOTE finds them."""
        points = np.empty((len(columns), len(rows)))
        for column, out in zip(columns, points, strict=True):
            np.subtract(column.values[rows], np.median(column.sample), out=out)
            np.nan_to_num(out.clip(-1e100, 1e100, out=out), copy=False)
        finest = _informative_columns(points[:, sampled_rows(len(rows))], steps)
        groups, found = self.examples.groups, []
        chosen = neighbours.some_of(np.arange(len(rows)), probes)
        for some, nearest in neighbours.nearest(points, chosen, _NEIGHBOURS):
            for probe, near in zip(some, nearest, strict=True):
                if groups:
                    near = near[groups.codes[rows[near]] != groups.codes[rows[probe]]]
                offsets = (points[:, near] - points[:, [probe]])[finest].T / steps[finest]
                found.append((*_on_a_segment(offsets, -0.99), _on_a_segment(offsets, -0.01)[0]))
        return _Between(*np.array(found).T)


class _Between(NamedTuple):
    """Marks for the probes that lie between two rows."""

    rounded: Marks
    certain: Marks
    """The probes that lie between two rows to many digits."""
    cut: Marks
    """The probes that lie between two rows if their values were rounded down."""


def _informative_columns(points: Floats, steps: Floats) -> list[int]:
    """The columns with the most steps, less any that follows another as grams follow ounces."""
    orders = np.array([ranks(one) for one in points], float)
    orders -= orders.mean(axis=1, keepdims=True)
    orders /= np.linalg.norm(orders, axis=1, keepdims=True).clip(1e-9)
    follows = abs(orders @ orders.T) >= _SAME_ORDER
    kept: list[int] = []
    for column in np.argsort(-points.std(axis=1) / steps).tolist():
        kept += [column] * (not follows[column, kept].any())
    return kept[:_MOST_COMPARED_COLUMNS]


def _on_a_segment(offsets: Floats, least: float) -> tuple[bool, bool]:
    """Whether the origin is likely, and whether it is certain, to lie between two of these rows.

    It must lie at one share of the way between them in every column, but that rounding has taken
    between `least` and 1 step off it. One column fixes that share, and each other column then
    agrees by a chance of that width over its span. Rows that all lie on one line are never certain.
    """
    first, second = np.triu_indices(len(offsets), 1)
    starts, spans = offsets[first], offsets[second] - offsets[first]
    spans[spans == 0] = 1e-9
    ends = (least - starts) / spans, (0.99 - starts) / spans
    low, high = np.minimum(*ends).max(axis=1, initial=0.02), np.maximum(*ends).min(1, initial=0.98)
    surprises = np.log(np.maximum(abs(spans[low <= high]) / (0.99 - least), 1))
    if not len(surprises):
        return False, False
    is_likely = (surprises.sum(axis=1) - surprises.max(axis=1)).max() >= _SURPRISE
    is_sharp = offsets.shape[1] > 2 and np.median(surprises, axis=1).max() >= _CERTAINTY
    return bool(is_likely), bool(is_sharp and 5 * len(surprises) < len(first))


def _step(values: Floats) -> float:
    """The least difference of two values, but no less than single precision can keep."""
    distinct = np.unique(values[np.isfinite(values)].clip(-1e100, 1e100))
    if len(distinct) < 2:
        return 1.0
    return max(float(np.diff(distinct).min()), 1e-6 * float(abs(distinct).max()), 1e-100)


def _common_step(distinct: Floats) -> float | None:
    """A step of which all the differences between these rising values are multiples."""
    if len(distinct) < _FEWEST_ROWS or max(-distinct[0], distinct[-1]) > 1e100:
        return None
    offsets, least = distinct - distinct[0], float(np.diff(distinct).min())
    if offsets[-1] > _MOST_STEPS * least:
        return None
    steps = (least / parts for parts in range(1, 11))
    return next((step for step in steps if _are_whole(offsets / step).all()), None)


def _are_whole(values: Floats) -> Marks:
    return np.asarray(abs(values - np.rint(values)) < 0.05)


def _categories(
    columns: list[Variable], rows: Places, is_own: Marks
) -> Iterator[tuple[Variable, NDArray[np.integer]]]:
    """Yields each run of two-valued columns that may encode one category, and each row's marks.

    None of the `is_own` rows has two marks in a run. Either each of them has one, or the columns'
    names begin alike, as when the first category has no column.
    """
    run: list[Variable] = []
    total = np.zeros(len(rows), np.int32)
    for column in (*columns, None):
        marks = None if column is None else _as_marks(column, rows)
        if marks is None or (marks & is_own & (total > 0)).any() or not _continues(run, column):
            is_named = len(run) > 1 and all(map(_stem, run))
            if total[is_own].any() and len(run) > 1 and (is_named or total[is_own].all()):
                yield run[0], total
            run, total = [], np.zeros(len(rows), np.int32)
        if column and marks is not None:
            run.append(column)
            total += marks


def _continues(run: list[Variable], column: Variable | None) -> bool:
    return all(_stem(one) == _stem(other) for one, other in pairwise([*run[-1:], column]))


def _stem(column: Variable | None) -> str:
    """The category's name in a column name such as colour_red, or else the empty text."""
    stem, mark, _ = column.name.partition("_") if column else ("", "", "")
    return stem if mark and len(stem) > 1 else ""


def _as_marks(column: Variable, rows: Places) -> Marks | None:
    if len(np.unique(column.sample)) > 2:
        return None
    cells = column.values[rows]
    is_low, is_high = cells == cells.min(), cells == cells.max()
    return np.asarray(~is_low) if (is_low | is_high).all() else None


def _are_many(odd_rows: float, is_own: Marks) -> bool:
    """Whether so many odd rows would hardly all miss the `is_own` rows by chance."""
    expected = odd_rows * is_own.sum() / max(1, (~is_own).sum())
    return bool(expected >= _FEWEST_ODD_ROWS and odd_rows >= _LEAST_ODD_SHARE * len(is_own))


def _is_more(marks: Marks, others: Marks, factor: float, deviations: float) -> bool:
    """Whether the share of `marks` is `factor` times that of `others`, and not by chance."""
    if not (len(marks) and len(others)) or marks.mean() <= factor * others.mean():
        return False
    both = np.append(marks, others).mean()
    spread = math.sqrt(both * (1 - both) * (1 / len(marks) + 1 / len(others)))
    return bool(marks.mean() - others.mean() >= deviations * spread)
