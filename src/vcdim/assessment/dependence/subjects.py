"""Columns that repeat like the ID of a subject, or of a row that was used several times.

A category whose values have labels of their own looks the same, so a column is suspected by its
name, or else only if it has many values and little but its rows' identity can explain them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment import coded, variables
from vcdim.assessment.dependence.likeness import CONVINCING, Codes, Likeness
from vcdim.assessment.variables import Variable, ranks

_SUBJECTS = {
    *("subject", "subj", "patient", "participant", "person", "individual", "user", "customer"),
    *("client", "speaker", "author", "writer", "student", "donor", "animal", "mouse", "household"),
    *("account", "device", "session"),
}
_IDS = {"id", "ids", "uid", "uuid", "guid", "pid", "mrn", "idx", "index", "row", "key", "group"}
_NUMBERED = {"id", "no", "nr", "num", "number", "code", "name", "key"}
_RUN_TOGETHER = {subject + "id" for subject in (*_SUBJECTS, "row", "sub", "case")} | {"rowindex"}
_FEWEST_NAMED, _FEWEST_UNNAMED = 10, 20  # values
_STRONG = 0.8
_MOST_MEASURED = 16
_SUFFIX = re.compile(r"[-_./ ][^-_./ ]+(\.[A-Za-z]{2,4})?$")


@dataclass
class Candidate:
    column: Variable
    is_stem: bool = False
    """Whether the values are those of a column of names, less their last part."""

    def __post_init__(self) -> None:
        self.filled = self.column.filled()
        sizes = np.bincount(self.column.codes[self.filled])
        self.sizes = sizes[sizes > 0]

    @property
    def names_subjects(self) -> bool:
        """As patient or PatientID do, and patient_age does not."""
        words = [word for word in self.column.words if word not in _NUMBERED]
        return bool(words) and words[-1] in _SUBJECTS | _RUN_TOGETHER and not self.is_stem

    @property
    def is_named(self) -> bool:
        words = self.column.words
        if self.names_subjects:
            return len(self.sizes) > 2
        as_id = bool(words) and (words[-1] in _IDS or words[0] == "id")
        return as_id and len(self.sizes) >= _FEWEST_NAMED and not self.is_stem

    @property
    def is_even(self) -> bool:
        """Whether its values have far more equal numbers of rows than random draws give."""
        return bool(self.sizes.mean() >= 2 and 4 * self.sizes.var() <= self.sizes.mean())

    def may_be_id(self) -> bool:
        repeats = int(self.sizes[self.sizes > 1].sum())
        many = len(self.sizes) >= _FEWEST_UNNAMED and 2 * repeats >= len(self.filled)
        return repeats > 0 and (self.is_named or many)

    def goes_with(
        self, outcomes: Codes, rows: NDArray[np.intp], others: Sequence[Variable]
    ) -> bool:
        """Whether the `outcomes` of these `rows` are alike for one value, as a subject's are."""
        kept = self.filled[rows]
        outcomes, groups = outcomes[kept], self.column.codes[rows][kept]
        likeness = Likeness(outcomes, groups)
        if likeness.evidence() < CONVINCING:
            return False
        if self.is_named:
            return True
        strength = likeness.strength()
        if not (strength >= _STRONG or self.is_even or self.is_told_by(others, least=2)):
            return False
        # Of a quantity such as an age, the next values are alike too.
        nearby = Likeness(outcomes, groups // min(8, len(self.sizes) // 5))
        return bool(self.column.texts) or nearby.strength() < 0.6 * strength

    def is_told_by(self, others: Sequence[Variable], least: int) -> bool:
        """Whether most of the measurements vary less within a value than between values."""
        measured = [one for one in others if one is not self.column and one.is_fine]
        measured = [one for one in measured if not one.names_rows][:_MOST_MEASURED]
        told = sum(map(self._is_steady, measured))
        return told >= max(least, len(measured) / 2)

    def _is_steady(self, other: Variable) -> bool:
        kept = self.filled & other.filled()
        groups, values = ranks(self.column.codes[kept]), other.values[kept]
        sizes = np.bincount(groups)
        if (freedom := len(values) - len(sizes)) < 30:
            return False
        within = ((values - (np.bincount(groups, values) / sizes)[groups]) ** 2).sum() / freedom
        return bool(2 * within < values.var())


def candidates(columns: Sequence[Variable], by: str | None, labels: int) -> Iterator[Candidate]:
    """Unless its name says so, a column holds no subjects if it has the parts, which are expected
    to differ, or so few values that it may just spell the labels in another way."""
    for column in columns:
        if not column.is_discrete or column.is_date:
            continue
        if not column.names_rows:
            found = Candidate(column)
        elif column.texts and any(map(_SUFFIX.search, column.texts[:10])):
            stems = np.array([_SUFFIX.sub("", text) for text in column.texts], dtype=object)
            stem = coded.from_values(column.name, stems).take(column.values)
            found = Candidate(variables.of_coded(stem), is_stem=True)
        else:
            continue
        is_other = column.name == by or len(found.sizes) < 3 * labels
        if found.may_be_id() and (found.names_subjects or not is_other):
            yield found
