"""What is known of each row besides its features: its label, its part and its group."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment import coded, frames, labels
from vcdim.assessment.coded import Coded, Rows
from vcdim.bounds.rates import MOST_LABELS_IN_PARTS
from vcdim.errors import InputError, quoted
from vcdim.readers.frames import NAME
from vcdim.readers.table import Column, Table, listed, named

MOST_PARTS = 1000


@dataclass(frozen=True)
class Examples:
    name: str
    truth: Coded
    parts: Coded | None
    groups: Coded | None
    target: str | None = None
    notes: list[str] = field(default_factory=list)
    source_rows: NDArray[np.intp] | None = None
    """Where the rows stand in a table, some of whose rows may have no label."""
    spellings: dict[str, str] | None = None
    """The label that each of a table's cells names."""
    read: str | None = None

    def __len__(self) -> int:
        return len(self.truth.codes)

    @property
    def place(self) -> str:
        """The labels, as a message points to them."""
        return (
            self.truth.title
            if self.target is None
            else f"{self.name}, column {quoted(self.target)}"
        )

    def given_apart(self, by: object, group: object) -> list[Coded]:
        """Those of the labels, parts and groups that are no column of the table."""
        pairs = (self.truth, self.target), (self.parts, by), (self.groups, group)
        return [column for column, given in pairs if column and not is_name(given)]

    def take(self, rows: Rows) -> "Examples":
        """Some of the rows, which keep the labels and parts of all."""
        parts, groups = (one and one.take(rows) for one in (self.parts, self.groups))
        return replace(self, truth=self.truth.take(rows), parts=parts, groups=groups)


def is_name(given: object) -> bool:
    """Whether it names a column, rather than holding a value for each row."""
    return isinstance(given, str | int | np.integer)


def from_table(
    table: Table, target: Column | None, y: object, by: object, group: object, as_text: bool = False
) -> Examples:
    """The labels are the column `target`, or else `y`. A row without one is left out, and noted."""
    size = len(table.lines)
    if target is None:
        truth, rows, spellings = given_labels("y", y, size), np.arange(size), None
    else:
        truth, rows, spellings = _column_labels(table, target, as_text or target.is_categorical)

    def side(given: object, what: str) -> Coded | None:
        if not is_name(given):
            return (
                None
                if given is None
                else _as_names(coded.from_values(what, given, size).take(rows))
            )
        column = table.find(given, f"column for {what}")
        if column is target and what == "group":
            raise InputError(
                f"{quoted(column.name)} holds the labels, so it cannot hold the groups"
            )
        found = _as_names(coded.from_column(column).take(rows))
        if what == "group" and "" in found.values:
            raise table.error(int(rows[found.first_row("")]), column, "the group is missing")
        return found

    sides = side(by, "by"), side(group, "group")
    name = target.name if target else None
    return _checked(
        Examples(table.name, truth, *sides, name, table.notes, rows, spellings, table.read)
    )


def from_arrays(truth: Coded, X: Any, by: object, group: object) -> Examples:
    """`by` and `group` have a value for each row, or name a column of the DataFrame X."""

    def side(given: object, what: str) -> Coded | None:
        if is_name(given):
            _, what, given = frames.column_of(X, given, what)
        if given is None:
            return None
        return _as_names(coded.from_values(what, given, len(truth.codes), truth.title))

    return _checked(Examples(NAME, truth, side(by, "by"), side(group, "group")))


def given_labels(title: str, y: object, rows: int | None = None) -> Coded:
    if y is None:
        raise InputError("give the labels as y, or name their column as the target")
    truth = coded.from_values(title, y, rows)
    if None in truth.values:
        raise InputError(f"{title}, row {truth.first_row(None)}: the label is missing")
    if len(set(names := truth.names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"{title} has the label {twice} both as text and as a number")
    return truth


def _column_labels(
    table: Table, column: Column, as_text: bool
) -> tuple[Coded, NDArray[np.intp], dict[str, str]]:
    cells = coded.from_column(column)
    filled = [cell for cell in cells.values if not column.is_missing(cell)]
    if not filled:
        raise InputError(f"{table.name}, column {named([column])} has no label")
    names = dict(zip(filled, labels.label_names(filled, as_text), strict=True))
    if merged := [quoted(cell) for cell in filled if cell != names[cell] and names[cell] in names]:
        table.notes.append(f"{table.name}: read as the same labels without a 0: {listed(merged)}")
    labelled = np.array([cell in names for cell in cells.values])[cells.codes]
    if not labelled.all():
        places = table.places(np.flatnonzero(~labelled).tolist())
        table.notes.append(f"{table.name}: left out for having no label: {places}")
    truth = cells.take(labelled).renamed([names.get(cell) for cell in cells.values])
    return truth, np.flatnonzero(labelled), names


def _as_names(column: Coded) -> Coded:
    names = ["" if value is None else str(value).strip() for value in column.values]
    return column.renamed(labels.without_point_zero(names))


def _checked(examples: Examples) -> Examples:
    if groups := examples.groups:
        if "" in groups.values:
            raise InputError(f"{groups.title}, row {groups.first_row('')}: the group is missing")
        if len(groups.values) == 1:
            raise InputError(
                f"{examples.name}: {quoted(groups.title)} has only one group, "
                f"{quoted(groups.values[0])}, and a guarantee for a new group needs several"
            )
    most = min(MOST_PARTS, MOST_LABELS_IN_PARTS // len(examples.truth.values))
    if (parts := examples.parts) and len(parts.values) > most > 0:
        raise InputError(
            f"{examples.name}: {quoted(parts.title)} has {len(parts.values):,} values, past the "
            f"limit of {most:,} parts; put them into ranges first"
        )
    return examples
