"""The one adapter for DataFrames, and tables from arrays and lists of rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from math import lcm
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcdim.errors import InputError
from vcdim.readers import numerals
from vcdim.readers.table import Column, Table, check_cells
from vcdim.readers.text import File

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


def aligned_rows(name: str, source: Iterable[Any]) -> tuple[list[list[Any]], list[str] | None]:
    """Rows as lists. Those with labels, as a dict or a Series has, are matched by label."""
    rows = list(source)
    if not rows or not all(hasattr(row, "keys") for row in rows):
        is_row = [isinstance(row, Iterable) and not isinstance(row, str) for row in rows]
        return [list(row) if one else [row] for row, one in zip(rows, is_row, strict=True)], None
    keys = list(rows[0].keys())
    for place, row in enumerate(rows):
        if set(row.keys()) != set(keys) or len(row) > len(set(keys)):
            raise InputError(f"{name}: row {place} has other labels than row 0, or one twice")
    return [[row[key] for key in keys] for row in rows], list(map(str, keys))


def as_text(value: object) -> str:
    """A value as a cell. A float stands for its shortest decimal, so 0.1 is one tenth."""
    if value is None:
        return ""
    if isinstance(value, Real) and not isinstance(value, Rational):
        return numerals.from_float(value)
    return str(value).replace("\0", "")


def from_object(source: Any, name: str = NAME) -> Table:
    """Rows are counted from 0. A column with fractions is scaled to whole numbers, with a note."""
    if len(shape := getattr(source, "shape", (0,))) not in (1, 2):
        raise InputError(f"{name} has shape {shape}; expected rows and columns")
    check_cells(name, shape[0] * shape[-1] if len(shape) == 2 else 0)
    if frame := as_frame(source):
        pairs = [one for place in range(len(frame.names)) for one in _split(frame, place)]
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        rows, names = aligned_rows(name, source.toarray() if hasattr(source, "toarray") else source)
        for place, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise InputError(
                    f"{name}, row {place}: {len(row)} cells, but row 0 has {len(rows[0])}"
                )
        columns = enumerate(zip(*rows, strict=True))
        pairs = [(Column(names[at] if names else str(at)), values) for at, values in columns]
    else:
        raise InputError(
            f"expected a file, an array or a list of rows, not {type(source).__name__}"
        )
    if not pairs or not len(pairs[0][1]):
        raise InputError(f"{name} is empty")
    table = Table(name, [column for column, _ in pairs], range(len(pairs[0][1])), line_word="row")
    for column, values in pairs:
        kinds = set(map(type, values))
        if any(issubclass(kind, Rational) and not issubclass(kind, Integral) for kind in kinds):
            values = _without_fractions(table, column, values, table.notes)
        column.extend(map(_as_cell, values))
    return table


def from_text_rows(
    file: File, names: list[str], rows: Iterable[tuple[int, list[str]]], fractions: bool = True
) -> Table:
    """A table whose format leaves no doubt about its header or its decimal mark."""
    lines: list[int] = []
    table = Table(file.name, list(map(Column, names)), lines, line_word=file.line_word, decimal=".")
    rows = iter(rows)
    while block := list(islice(rows, 1000)):
        lines += (line for line, _ in block)
        table.extend([[cell.replace("\0", "") for cell in cells] for _, cells in block])
    if not (lines and names):
        raise InputError(f"{file.name} has no rows")
    for column in table.columns:
        if fractions and any("/" in block for block in column.blocks):
            values, column.blocks = column.cells(), []
            column.extend(map(_as_cell, _without_fractions(table, column, values, file.notes)))
    return table


def _split(frame: Frame, place: int) -> list[tuple[Column, Any]]:
    """A column's values, with None for a gap. One of equally long lists becomes several."""
    name, series = frame.names[place], frame.columns[place]
    if series.dtype.is_float():  # as Python's floats, short ones would gain digits
        return [(Column(name), series.to_numpy())]
    if entries := frame.entries(place):
        return [(Column(entry), values) for entry, values in entries]
    pairs = zip(series.to_list(), series.is_null().to_list(), strict=True)
    values = [None if gap else value for value, gap in pairs]
    is_categorical = frame.is_categorical(place)
    declared = frozenset(map(_as_cell, set(values)) if is_categorical else ())
    return [(Column(name, is_categorical=is_categorical, declared=declared), values)]


def _as_cell(value: Any) -> str:
    is_truth = type(value).__name__ == "bool"  # Python's or NumPy's
    if isinstance(value, int) and value.bit_length() > 13_000:
        raise InputError(f"{NAME} holds a number of {value.bit_length():,} bits, which is too long")
    return str(int(value)) if is_truth else as_text(value)


def _without_fractions(
    table: Table, column: Column, values: Sequence[Any], notes: list[str]
) -> Sequence[Any]:
    from fractions import Fraction

    if any(re.search(r"[eE][-+]?\d{4}", str(value)) for value in values):
        return values  # too large to work out, and so refused when the column is used
    try:
        fractions = [Fraction(str(value)) for value in values]
    except (ValueError, ZeroDivisionError):
        return values  # the cell that is no number is reported when the column is used
    scale = lcm(*(fraction.denominator for fraction in fractions))
    notes.append(f"{table.name}: column {column.name} was scaled to clear its fractions")
    return [int(fraction * scale) for fraction in fractions]
