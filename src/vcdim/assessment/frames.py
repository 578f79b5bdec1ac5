"""The columns of a DataFrame, whichever library made it."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.errors import InputError
from vcdim.readers.table import Column, Table
from vcdim.readers.tables import read_table

NAME = "the table"


def is_frame(X: object) -> bool:
    return hasattr(X, "columns") and hasattr(X, "shape")


def names_of(frame: Any) -> list[str]:
    return list(map(str, getattr(frame, "column_names", frame.columns)))


def place_of(frame: Any, wanted: object, what: str) -> int:
    """By the same rules as in a file."""
    table = Table(NAME, list(map(Column, names_of(frame))), ())
    return table.columns.index(table.find(wanted, what))


def column_at(frame: Any, place: int) -> NDArray[Any]:
    column = frame.iloc[:, place] if hasattr(frame, "iloc") else frame[names_of(frame)[place]]
    return np.asarray(column)


def without(frame: Any, places: list[int]) -> Any:
    kept = [place for place in range(frame.shape[1]) if place not in places]
    if hasattr(frame, "iloc"):
        return frame.iloc[:, kept]
    names = names_of(frame)
    kept_names = [names[place] for place in kept]
    return frame.select(kept_names) if hasattr(frame, "column_names") else frame[kept_names]


def take_rows(X: Any, rows: NDArray[np.intp]) -> Any:
    return X.take(rows) if hasattr(X, "column_names") else getattr(X, "iloc", X)[rows]


def check_same_order(given: Mapping[str, Any]) -> None:
    """Rows are paired by their places. pandas would pair these by their index instead."""
    indexes = [(name, one.index) for name, one in given.items() if hasattr(one, "iloc")]
    for (first, index), (second, other) in combinations(indexes, 2):
        if len(index) == len(other) and not index.equals(other) and index.isin(other).all():
            raise InputError(
                f"{second} has the index of {first} in another order; align them, or pass "
                ".to_numpy() to pair the rows as they stand"
            )


def flat_columns(frame: Any) -> list[tuple[str, NDArray[Any]]]:
    """A column of arrays, such as embeddings, gives a column for each of their entries."""
    columns = []
    for place, name in enumerate(names_of(frame)):
        values = _stacked(column_at(frame, place))
        if values.ndim == 1:
            columns.append((name, values))
        else:
            entries = enumerate(values.reshape(len(values), -1).T)
            columns += ((f"{name}[{at}]", entry) for at, entry in entries)
    return columns


def side_by_side(columns: list[NDArray[Any]]) -> NDArray[Any]:
    if all(column.dtype.kind in "biuf" for column in columns):
        return np.column_stack(columns)
    return np.column_stack([column.astype(object) for column in columns])


def holds_only_numbers(frame: Any) -> bool:
    declared = any(str(kind) == "category" for kind in getattr(frame, "dtypes", ()))
    return not declared and all(values.dtype.kind in "biuf" for _, values in flat_columns(frame))


def as_table(source: Any, **reading: Any) -> Table:
    """`read_table`, after columns of arrays have been spread out."""
    if not is_frame(source) or 0 in source.shape:
        return read_table(source, **reading)
    names, columns = zip(*flat_columns(source), strict=True)
    if list(names) == names_of(source):
        return read_table(source, **reading)
    table = read_table(np.column_stack([column.astype(object) for column in columns]))
    for column, name in zip(table.columns, names, strict=True):
        column.name = name
    return table


def _stacked(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype != object or not len(values) or values.ndim > 1:
        return values
    if not all(isinstance(cell, list | tuple | np.ndarray) for cell in values):
        return values
    try:
        stacked = np.array(values.tolist())
    except ValueError:  # of different lengths
        return values
    return stacked if stacked.dtype.kind in "biuf" and stacked.size else values
