"""Looks for signs that the rows are not independent. See docs/dependence.md.

A sign can only get a table refused or widen a bound. So it never harms a guarantee for rows that
are independent, although it is found in the very rows whose errors are counted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.dependence import copies, near_copies, spells, subjects
from vcdim.assessment.dependence.likeness import CONVINCING, Codes
from vcdim.assessment.examples import Examples
from vcdim.assessment.variables import Variable
from vcdim.caching import cached_property
from vcdim.errors import InputError, option, quoted
from vcdim.results.evidence import Copies

_FEWEST_COPIES = 20  # of one label, to be judged by themselves
_MOST_NEAR_COPIES = 0.25
_FIRST_ROWS = 100_000


@dataclass
class Signs:
    examples: Examples
    variables: Sequence[Variable]
    """All columns but the labels, the predictions, and those of the groups and times."""
    independent: bool
    """Whether the user vouches for the rows."""

    def check_table(self, units: Codes | None, for_a_fit: bool) -> Copies | None:
        """Returns what a few exact copies cost. Those within one of the `units` do no harm.

        The signs come in the order in which they name the cause most plainly.
        """
        labels, rows = self.examples.truth.codes, np.arange(len(self.examples))
        self._check_subjects([one for one in self._subjects if one.is_named], for_a_fit)
        if for_a_fit:
            self._check_clocks("labels", labels, rows)
        # Without a fit, copies of a row have its time and its error, and so are a spell.
        skipped = self.independent or not self.variables or (self.examples.times and not for_a_fit)
        found = None if skipped else self._copies(units)
        # Without a fit, labels matter only where they show that rows were used again.
        others = [one for one in self._subjects if not one.is_named and (for_a_fit or one.is_even)]
        self._check_subjects(others, for_a_fit)
        if for_a_fit:
            self._check_order_of_labels()
        return found

    def check_errors(self, wrong: NDArray[np.bool_], rows: NDArray[np.intp]) -> None:
        """`wrong` is for these `rows`."""
        errors = wrong.astype(np.intp)
        for one in self._subjects:
            if one.goes_with(errors, rows, self.variables):
                raise self._subject_error(one, "errors")
        self._check_clocks("errors", errors, rows)

    def check_order_of_errors(self, predicted: Codes) -> None:
        """Within each part and label, since a file may be sorted by those, or by the prediction."""
        if self._is_settled:
            return
        truth, parts = self.examples.truth.codes[:_FIRST_ROWS], self.examples.parts
        strata = truth + (parts.codes[: len(truth)] * np.int64(truth.max() + 1) if parts else 0)
        order = np.argsort(strata, kind="stable")
        cells = (strata * np.int64(predicted.max() + 1) + predicted[: len(truth)])[order]
        errors = (predicted[: len(truth)] != truth)[order].astype(np.intp)
        is_sorted = np.count_nonzero(np.diff(cells)) < 2 * len(np.unique(cells))
        if not is_sorted and spells.change_often(errors, 0.25):
            self._check_order("errors", errors)

    def _check_subjects(self, suspects: list[subjects.Candidate], for_a_fit: bool) -> None:
        labels, rows = self.examples.truth.codes, np.arange(len(self.examples))
        for one in suspects:
            if one.goes_with(labels, rows, self.variables):
                raise self._subject_error(one, "labels")
            if for_a_fit and one.names_subjects and one.is_told_by(self.variables, least=1):
                raise self._subject_error(one, "features")

    def _check_order_of_labels(self) -> None:
        """Spells come also from sorting a file by a feature, or batch by batch by a rare label."""
        labels = self.examples.truth.codes[:_FIRST_ROWS]
        having = np.bincount(labels)
        if self._is_settled or np.count_nonzero(np.diff(labels)) < 2 * len(having):
            return
        balanced = 10 * having.max() <= 9 * len(labels)
        is_plain = not any(
            one.is_fine and one.is_sorted and one.is_feature for one in self.variables
        )
        if (balanced and spells.change_often(labels, 0.8)) or (is_plain and self._drifts(labels)):
            self._check_order("labels", labels)

    def _copies(self, units: Codes | None) -> Copies | None:
        if copies.are_all_cases(self.variables):
            return None
        truth = self.examples.truth
        matches, having = (
            copies.Matches.among(self.variables, len(self.examples)),
            np.bincount(truth.codes),
        )
        exact = matches.copied_shares(truth.codes, units)
        count, rows, which = self._worst(exact * having)
        if 2 * count > rows:
            raise self._copies_error(
                f"about {count / rows:.0%} of the rows{which} have exact copies"
            )
        near = near_copies.shares(self.variables, np.sort(matches.first), truth.codes, units)
        copied = (exact + near * (1 - exact)) * having
        count, rows, which = self._worst(copied)
        # Some near-copies always go unseen, so fewer of them are put up with.
        if 2 * count > rows or near.max() >= _MOST_NEAR_COPIES:
            raise self._copies_error(
                f"about {count / rows:.0%} of the rows{which} are near-copies of others"
            )
        return (
            Copies(int(copied.round().sum()), 1000 * (rows - count) // rows / 1000)
            if count
            else None
        )

    def _worst(self, copied: NDArray[np.float64]) -> tuple[int, int, str]:
        """The copies and the rows of the table or of a label, where their share is the largest."""
        counts, truth = copied.round().astype(int).tolist(), self.examples.truth
        scopes = [(sum(counts), len(self.examples), "")] + [
            (count, rows, f" labelled {quoted(name)}")
            for count, (name, rows) in zip(counts, truth.counts().items(), strict=True)
            if count >= _FEWEST_COPIES
        ]
        return max(scopes, key=lambda scope: Fraction(*scope[:2]))

    @property
    def _is_settled(self) -> bool:
        return self.independent or bool(self.examples.groups or self.examples.times)

    @cached_property
    def _clocks(self) -> list[spells.Clock]:
        return [] if self._is_settled else list(spells.clocks(self.variables))

    @cached_property
    def _subjects(self) -> list[subjects.Candidate]:
        by = self.examples.parts.title if self.examples.parts else None
        columns = [] if self._is_settled else self.variables
        found = subjects.candidates(columns, by, len(self.examples.truth.values))
        return sorted(found, key=lambda one: (not one.names_subjects, not one.is_named))

    def _drifts(self, labels: Codes) -> bool:
        """Whether a measurement follows the row before, by more than their labels explain."""
        for one in self.variables:
            if one.is_fine and one.is_feature:
                values = np.nan_to_num(one.values[: len(labels)], posinf=0, neginf=0)
                means = np.bincount(labels, values) / np.bincount(labels).clip(1)
                if spells.neighbour_correlation(values - means[labels]) >= 0.5:
                    return True
        return False

    def _check_clocks(self, what: str, outcomes: Codes, rows: NDArray[np.intp]) -> None:
        for clock in self._clocks:
            if clock.shows_spells(outcomes, rows):
                name = clock.column.name
                advice = f"if it tells the time, say {option('time', name)}"
                if clock.column.is_feature:
                    advice += f"; if it numbers sorted rows, leave it out with {option('columns')}"
                raise self._error(f"the {what} run in spells along {quoted(name)}", advice)

    def _check_order(self, what: str, series: Codes) -> None:
        if spells.evidence(series) >= CONVINCING:
            raise self._error(
                f"the {what} run in spells down the rows",
                f"give the rows' times in {option('time')} or their subjects in {option('group')}",
            )

    def _subject_error(self, found: subjects.Candidate, what: str) -> InputError:
        name, advice = quoted(found.column.name), f"say {option('group', found.column.name)}"
        if found.is_stem:
            name += ", less its last part,"
            advice = f"put that in a column and name it in {option('group')}"
        sizes = f"{len(found.sizes):,} values in {found.sizes.sum():,} rows"
        sign = f"{name} repeats like an ID ({sizes}), and the rows of a value have alike {what}"
        return self._error(sign, f"for a guarantee on new ones, {advice}")

    def _copies_error(self, sign: str) -> InputError:
        advice = (
            "give the rows as they were before any oversampling, "
            f"or name each row's original in {option('group')}"
        )
        return self._error(sign, advice)

    def _error(self, sign: str, advice: str) -> InputError:
        return InputError(
            f"{self.examples.name}: {sign}, so the rows do not seem independent; {advice}; "
            f"or if they are independent, say {option('independent', True)}"
        )
