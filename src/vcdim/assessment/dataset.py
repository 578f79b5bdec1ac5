"""Features and labels, from a table or from the user's own arrays."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.categories import MOST_CATEGORIES
from vcdim.errors import InputError, quoted
from vcdim.readers import numerals
from vcdim.readers.table import Column, Table, listed, named

Names = str | Iterable[object] | None

_ADVICE = "; correct it, leave the column out with --columns, or name it in --categorical"


@dataclass
class Dataset:
    name: str
    X: Any
    y: NDArray[Any]
    features: int
    gaps: int
    """The number of columns that have an empty cell."""
    target: str | None = None
    columns: tuple[str, ...] = ()
    categorical: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    read: str | None = None


def from_table(
    table: Table, target: object, y: object, columns: Names, categorical: Names
) -> Dataset:
    """The labels are the column `target`, or else `y`. A row without one is left out, and noted."""
    label_column = None if target is None else table.find(target, "target")
    chosen = table.data_columns() if columns is None else table.select(columns)
    if columns is not None and label_column in chosen:
        raise InputError(f"{quoted(target)} is the target, so it cannot be a feature too")
    chosen = [column for column in chosen if column is not label_column]
    as_text = [] if categorical is None else table.select(categorical)
    if label_column is None:
        labels, rows = _given_labels(y, len(table.lines)), np.arange(len(table.lines))
    else:
        labels, rows = _column_labels(table, label_column)
    place = table.name if label_column is None else f"{table.name}, column {named([label_column])}"
    _check_labels(place, labels, trusted=label_column in as_text)

    values: dict[Column, NDArray[Any]] = {}
    for column in chosen:
        numbers = None if column in as_text else table.numbers(column, _ADVICE)
        if numbers is None:
            values[column] = np.array(column.cells(), dtype=object)[rows]
        elif any(numbers):
            values[column] = _floats(table, column, numbers)[rows]
        else:
            table.notes.append(f"{table.name}: left out the empty column {named([column])}")
    if not values:
        raise InputError(f"{table.name} has no column to use as a feature")
    texts = [column for column, cells in values.items() if cells.dtype == object]
    gaps = {
        column: count
        for column, cells in values.items()
        if column not in texts and (count := int(np.isnan(cells).sum()))
    }
    _note_columns(table, {column: values[column] for column in texts}, gaps)
    return Dataset(
        table.name,
        np.column_stack(list(values.values())),
        labels,
        features=len(values),
        gaps=len(gaps),
        target=label_column.name if label_column else None,
        columns=tuple(column.name for column in values),
        categorical=[place for place, column in enumerate(values) if column in texts],
        notes=table.notes,
        read=table.read,
    )


def from_arrays(X: Any, y: object) -> Dataset:
    """X is left as it is, since the user's pipeline may pick its columns by name."""
    if hasattr(X, "tocsr"):
        X = X.tocsr()
    elif not hasattr(X, "shape"):
        X = _array(X)
    if len(X.shape) == 0 or 0 in X.shape:
        raise InputError("X must hold one row for each example")
    labels = _given_labels(y, X.shape[0])
    _check_labels("y", labels, trusted=False)
    columns = tuple(map(str, getattr(X, "columns", ())))
    return Dataset("the table", X, labels, int(np.prod(X.shape[1:])), _gaps(X), columns=columns)


def _array(X: Any) -> NDArray[Any]:
    try:
        array = np.asarray(X)
    except ValueError:
        raise InputError("the rows of X differ in length") from None
    return array if array.dtype.kind in "biuf" else np.asarray(X, dtype=object)


def _is_gap(value: object) -> bool:
    if isinstance(value, str):  # scikit-learn turns this text into a gap
        return value.strip().lstrip("+-").lower() == "nan"
    return value is None or str(value) in ("nan", "<NA>", "NaT")


def _gaps(X: Any) -> int:
    if hasattr(X, "tocsr"):
        return len(set(X.indices[np.isnan(X.data)].tolist()))
    cells = np.asarray(X).reshape(X.shape[0], -1)
    empty = np.frompyfunc(_is_gap, 1, 1)(cells) if cells.dtype.kind in "OU" else cells != cells
    return int(empty.astype(bool).any(axis=0).sum())


def _floats(table: Table, column: Column, numbers: list[str]) -> NDArray[np.float64]:
    floats = np.array([float(number or "nan") for number in numbers])
    if (huge := np.isinf(floats)).any():
        row = int(huge.argmax())
        raise table.error(row, column, f"{quoted(numbers[row])} is too large for a model")
    return floats


def _note_columns(table: Table, texts: dict[Column, NDArray[Any]], gaps: dict[Column, int]) -> None:
    def note(message: str, counts: dict[Column, int]) -> None:
        if items := [f"{named([one])} ({count:,})" for one, count in counts.items() if count]:
            table.notes.append(f"{table.name}: {message}: {listed(items)}")

    tallies = {column: Counter(cells) for column, cells in texts.items()}
    note("read as so many categories", {one: len(tally) for one, tally in tallies.items()})
    note("empty cells are a category", {one: tally[""] for one, tally in tallies.items()})
    note(
        "categories that occur only once become no feature",
        {one: list(tally.values()).count(1) for one, tally in tallies.items()},
    )
    note(
        f"only the {MOST_CATEGORIES} commonest categories become features, of",
        {one: len(tally) for one, tally in tallies.items() if len(tally) > MOST_CATEGORIES},
    )
    note("empty cells are filled with the training rows' mean", gaps)


def _column_labels(table: Table, column: Column) -> tuple[NDArray[Any], NDArray[np.int64]]:
    cells = column.cells()
    names = {cell: cell for cell in set(cells) if cell.lower() not in numerals.MISSING}
    numeric = not column.is_categorical and all(map(numerals.is_numeral, names))
    if names and numeric:  # 1, 1.0 and 1,0 are one label
        numbers = dict(zip(cells, table.numbers(column) or (), strict=True))
        names = {cell: _shortest(numbers[cell]) for cell in names}
    labelled = np.array([cell in names for cell in cells])
    if not labelled.all():
        places = table.places(np.flatnonzero(~labelled).tolist())
        table.notes.append(f"{table.name}: left out for having no label: {places}")
    labels = [names[cell] for cell in cells if cell in names]
    whole = all(name.removeprefix("-").isdecimal() and name.isascii() for name in names.values())
    longest = max(map(len, names.values()), default=0)
    kind: type = int if whole and longest < 19 else str if longest < 40 else object
    return np.array(labels, dtype=object).astype(kind), np.flatnonzero(labelled)


def _shortest(number: str) -> str:
    value = Decimal(number)
    if abs(value.adjusted()) > 100:
        return number
    return f"{value.normalize(Context(len(number))):f}" if value else "0"


def _given_labels(y: Any, rows: int) -> NDArray[Any]:
    if y is None:
        raise InputError("give the labels as y, or name their column as the target")
    try:
        labels = np.asarray(y)
    except ValueError:
        raise InputError("y must hold one label for each row") from None
    labels = labels.ravel() if labels.shape == (rows, 1) else labels
    if labels.shape != (rows,):
        raise InputError(
            f"X has {rows:,} rows, so y needs as many labels, not shape {labels.shape}"
        )
    empty = np.frompyfunc(_is_gap, 1, 1)(labels) if labels.dtype == object else labels != labels
    if empty.astype(bool).any():
        raise InputError(f"y, row {int(empty.astype(bool).argmax())}: the label is missing")
    return labels


def _check_labels(place: str, labels: NDArray[Any], trusted: bool) -> None:
    names = [str(label) for label in set(labels.tolist())]
    if len(names) < 2:
        found = f"only the label {quoted(names[0])}" if names else "no label"
        raise InputError(f"{place} has {found}; a classifier needs two or more")
    numeric = all(map(numerals.is_numeral, names))
    fractional = numeric and not all(n.removesuffix(".0").lstrip("-").isdecimal() for n in names)
    count, rows = len(names), len(labels)
    mostly_single = 2 * count > rows and count > (2 if fractional else 10)
    too_many = count > 10 if fractional else numeric and count > 50 and count**2 > rows
    if (mostly_single or too_many) and not trusted:
        looks = "continuous" if numeric else "like names or IDs"
        fix = "; if they are labels, name the column in --categorical" * (place != "y")
        raise InputError(
            f"{place} looks {looks}, with {count:,} values in {rows:,} rows, "
            f"and guarantees are for classes{fix}"
        )
