"""Adapts the DataFrames of any library, and makes tables from them, arrays and lists."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcdim.core.errors import InputError
from vcdim.core.lazy import lazy_imports
from vcdim.readers import numerals
from vcdim.readers.options import NO_OPTIONS, OF_CLASSES, OF_TABLES, ReadOptions
from vcdim.readers.table import Column, Table, check_cells
from vcdim.readers.text import File

with lazy_imports():
    from vcdim.readers.keyed import from_mapping

NAME = "the table"


class Frame(NamedTuple):
    """A pandas, Polars or Arrow table. Each column is a narwhals Series."""

    names: list[str]
    columns: list[Any]
    row_labels: Iterable[object] | None

    def array(self, place: int) -> NDArray[Any]:
        return np.asarray(self.columns[place].to_native())

    def entries(self, place: int) -> list[tuple[str, NDArray[Any]]] | None:
        """A column of arrays, such as embeddings, as a named column for each of their entries."""
        kind = self.columns[place].dtype
        if not kind.is_nested() and str(kind) not in ("Object", "Unknown"):
            return None
        values = self.array(place)
        if values.ndim == 1 and all(isinstance(one, list | tuple | np.ndarray) for one in values):
            with suppress(ValueError):  # of different lengths
                values = _stacked(values.tolist())
        if values.ndim == 1 or not values.size:
            return None
        entries = enumerate(values.reshape(len(values), -1).T)
        return [(f"{self.names[place]}[{at}]", entry) for at, entry in entries]

    def flat(self) -> list[tuple[str, NDArray[Any]]]:
        return [
            column
            for place, name in enumerate(self.names)
            for column in self.entries(place) or [(name, self.array(place))]
        ]

    def is_categorical(self, place: int) -> bool:
        import narwhals

        return self.columns[place].dtype in (narwhals.Categorical, narwhals.Enum)


def _stacked(rows: list[Any]) -> NDArray[Any]:
    numbers = np.array(rows)
    is_exact = numbers.dtype.kind in "biuf" and not (abs(numbers * 1.0) >= 2**53).any()
    return numbers if is_exact else np.array(rows, dtype=object)


def as_frame(source: Any) -> Frame | None:
    if not hasattr(type(source), "columns"):
        return None
    import narwhals

    names, index = None, None
    if hasattr(source, "set_axis"):  # pandas' names may repeat, and be any objects
        names, index = list(map(str, source.columns)), source.index
        source = source.set_axis(list(map(str, range(len(names)))), axis=1)
    try:
        frame = narwhals.from_native(source, pass_through=True)
        if isinstance(frame, narwhals.LazyFrame):
            frame = frame.collect()
        elif not isinstance(frame, narwhals.DataFrame):
            frame = narwhals.from_arrow(source, backend="pyarrow")
    except (TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"this {type(source).__name__} cannot be read as a table: {cause}"
        ) from None
    return Frame(names or frame.columns, list(frame.iter_columns()), index)


def from_object(source: Any, options: ReadOptions = NO_OPTIONS, name: str = NAME) -> Table:
    """A table from a DataFrame, array, dict or list of rows. Rows are numbered from 0."""
    if len(shape := getattr(source, "shape", (0,))) not in (1, 2):
        raise InputError(f"{name} has shape {shape}; expected rows and columns")
    check_cells(name, shape[0] * shape[-1] if len(shape) == 2 else 0)
    options.refuse_all_but((*OF_CLASSES, *OF_TABLES, "by_column"), "a Python object")
    if isinstance(source, Mapping):
        found = from_mapping(File(name, b"", replace(options, kind="table")), source, as_cell)
        if not isinstance(found, Table):
            raise InputError(f"{name} is a dict, but not of equally long columns or rows")
        return found
    if frame := as_frame(source):
        pairs = [one for place in range(len(frame.names)) for one in _split(frame, place)]
        size = len(frame.columns[0]) if pairs else 0
    else:
        rows, names = _aligned_rows(name, source, options)
        columns, size = enumerate(zip(*rows, strict=True)), len(rows)
        pairs = [(Column(str(names[at] if names else at)), values) for at, values in columns]
    for column, values in pairs:
        if isinstance(values, np.ndarray) and values.dtype == np.float64:
            column.extend(numerals.floats_as_text(values.tolist()))
            continue
        types = set(map(type, values))
        column.has_fractions = Fraction in types
        if types in ({str}, {int}):  # such a column mostly repeats a few values
            column.extend(map(cache(as_cell), values))
        else:
            column.extend(map(as_cell, values))
    table = Table(name, [column for column, _ in pairs], range(size), line_word="row")
    table.usual_decimal, table.has_row_names = options.decimal or ".", options.row_names
    return table


def _aligned_rows(
    name: str, source: Any, options: ReadOptions
) -> tuple[list[list[Any]], list[Any]]:
    """The rows as lists, and any column names. Rows such as dicts are matched by their keys."""
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(
            f"expected a file, an array or a list of rows, not {type(source).__name__}"
        )
    rows = list(source.toarray() if hasattr(source, "toarray") else source)
    keys = list(rows[0].keys()) if rows and all(hasattr(row, "keys") for row in rows) else []
    for place, row in enumerate(rows):
        if keys and (set(row.keys()) != set(keys) or len(row) > len(set(keys))):
            raise InputError(f"{name}: row {place} has other labels than row 0, or one twice")
        rows[place] = cells = list(map(row.__getitem__, keys)) if keys else _as_row(row)
        if len(cells) != len(rows[0]):
            raise InputError(
                f"{name}, row {place}: {len(cells)} cells, but row 0 has {len(rows[0])}"
            )
    if options.by_column:
        rows, keys = list(map(list, zip(*rows, strict=True))), []
    return (rows[1:], next(iter(rows), [])) if options.header and not keys else (rows, keys)


def _as_row(row: Any) -> list[Any]:
    if isinstance(row, str) and row[:1] + row[-1:] == "()" and ", " in row:
        return row[1:-1].split(", ")  # A saved witness spells its points so.
    return list(row) if isinstance(row, Iterable) and not isinstance(row, str) else [row]


def _split(frame: Frame, place: int) -> list[tuple[Column, Any]]:
    """A column's values, with None for a gap. A column of equally long lists becomes several."""
    name, series = frame.names[place], frame.columns[place]
    if series.dtype.is_float():  # as Python's floats, short ones would gain digits
        return [(Column(name), series.to_numpy())]
    if entries := frame.entries(place):
        return [(Column(entry), values) for entry, values in entries]
    pairs = zip(series.to_list(), series.is_null().to_list(), strict=True)
    values = [None if gap else value for value, gap in pairs]
    is_categorical = frame.is_categorical(place)
    declared = frozenset(map(as_cell, set(values)) if is_categorical else ())
    return [(Column(name, is_categorical=is_categorical, declared=declared), values)]


def as_cell(value: Any) -> str:
    if not isinstance(value, int | np.bool_):
        return numerals.as_text(value)
    if (bits := int(value).bit_length()) > 13_000:
        raise InputError(f"{NAME} holds a number of {bits:,} bits, which is too long")
    return str(int(value))
