"""A class whose table holds any labels, or numbers. A row is a classifier and a column a point."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import Any

from vcdim.errors import InputError, quoted
from vcdim.readers import formats, numerals
from vcdim.readers.classes import read_class, read_file
from vcdim.readers.formats.npy import array_in
from vcdim.readers.frames import from_object
from vcdim.readers.incidence import Incidence, Numbered, check_distinct
from vcdim.readers.matrices import MINUSES, NAME_HEADINGS
from vcdim.readers.objects import CLASSIFIERS, predictions
from vcdim.readers.options import ReadOptions
from vcdim.readers.table import Column, Table
from vcdim.readers.tables import read_table
from vcdim.readers.text import counted, read_text

Label = Decimal | str

_NAME_HEADINGS = NAME_HEADINGS | {"member", "model"}
_SPREADSHEET_ERROR = "#[A-Z/0]+[!?]"
_TRUTHS = {"true": 1, "false": 0, "+": 1, "-": -1}


@dataclass
class LabelTable:
    name: str
    members: Sequence[str]
    points: Sequence[str]
    columns: list[list[Label]]
    first_text: InputError | None
    """What to say where numbers are needed."""
    notes: list[str]
    read: str
    source: dict[str, Any]
    """The options that read this table again."""


def read_labels(source: Any, points: object, options: ReadOptions) -> LabelTable | Incidence:
    """Sets and graphs give their table of two labels."""
    kind, named = options.kind, options.file_format
    if options.directed or options.neighborhoods or options.graph:
        return read_class(source, points, options)
    members: Sequence[str] | None = None
    if isinstance(source, str | os.PathLike):
        if points is not None:
            raise InputError("a list of points goes with a list of classifiers, not with a file")
        file, name = read_text(source), named or "csv"
        with suppress(InputError):  # a plain file is a table here
            name = formats.choose(file, kind, named)
        gives = formats.load(name).gives
        if (kind or gives[0]) in ("sets", "graph") or ("table" not in gives and name != "npy"):
            return read_file(file, options)
        if name == "npy":
            table = from_object(array_in(file), file.name)
        else:
            file.notes.clear()
            table = read_table(file, replace(options, kind=None))
        table = _unpacked(table)
    elif points is not None:
        rows, names, notes = predictions(source, points)
        table = from_object(rows, CLASSIFIERS)
        table.notes += notes
        if len(table.columns) != len(names):
            raise InputError(f"{CLASSIFIERS} does not give one label for each point")
        for column, name in zip(table.columns, names, strict=True):
            column.name = name
    else:
        if isinstance(source, Mapping):
            members = list(map(str, source))
        source = list(source) if isinstance(source, Iterator) else source
        rows = _rows_of(source)
        if kind not in (None, "matrix") or named or rows is None:
            return read_class(source, None, options)
        table = from_object(rows, "the table")
    return _as_labels(table, members, {"labelled": True, **options.saved()})


def _rows_of(source: Any) -> Any:
    """None for sets, graphs, packed rows and whatever has no entry."""
    if hasattr(source, "shape") or hasattr(type(source), "columns"):
        return None if 0 in getattr(source, "shape", ()) else source
    if not isinstance(source, Iterable) or hasattr(source, "edges"):
        return None
    rows = list(source.values() if isinstance(source, Mapping) else source)
    are_rows = all(isinstance(row, Sized) and not isinstance(row, str | Set) for row in rows)
    return rows if rows and are_rows and len(rows[0]) else None


def _unpacked(table: Table) -> Table:
    """Rows such as 0120 or +--+ are one cell each, after a name if they have one."""
    *names, last = table.columns
    cells = [cell.translate(MINUSES) for cell in last.cells()]
    if len(names) > 1 or any(numerals.is_numeral(cell) for one in names for cell in one.cells()):
        return table
    if len({*map(len, cells)}) > 1 or not all(re.fullmatch("[0-9]{2,}|[+-]{2,}", x) for x in cells):
        return table
    if set("".join(cells)) - set("01+-") and not any(cell[0] == "0" for cell in cells):
        message = f"{quoted(cells[0])} could be one number or a row of digits; put commas in rows"
        raise table.error(0, last, message)
    table.columns = [*names, *(Column(str(place)) for place in range(len(cells[0])))]
    for column, labels in zip(table.columns[len(names) :], zip(*cells, strict=True), strict=True):
        column.extend(labels)
    table.row_names = names[0] if names else None
    table.notes.append(f"{table.name}: each character was read as a label")
    return table


def _as_labels(table: Table, members: Sequence[str] | None, source: dict[str, Any]) -> LabelTable:
    headed = (one for one in table.columns if one.name and one.name.lower() in _NAME_HEADINGS)
    first = table.row_names or next(filter(_is_distinct, headed), table.columns[0])
    others = [column for column in table.columns if column is not first]
    columns = [_labels(table, column) for column in others]
    if others and (table.row_names or _holds_names(first, columns)):
        members, points = first.cells(), others
        which = "first column" if first is table.columns[0] else f"column {quoted(first.name)}"
        table.notes.append(f"{table.name}: the {which} was read as the rows' names")
    else:
        points = table.columns
        columns.insert(0, _labels(table, first))
    counting = [list(map(Decimal, range(at, at + len(table.lines)))) for at in (0, 1)]
    for column, labels in zip(points, columns, strict=True):
        if column.name.lower() in _NAME_HEADINGS or (len(labels) > 3 and labels in counting):
            table.notes.append(
                f"{table.name}: the column {quoted(column.name)} was read as a point; "
                "names of rows stand in one column, headed `id`, and do not repeat"
            )
    names = [column.name for column in points]
    check_distinct(table.name, names)
    texts = (
        table.error(row, column, f"{quoted(label)} is no number, and a threshold needs numbers")
        for column, labels in zip(points, columns, strict=True)
        for row, label in enumerate(labels)
        if isinstance(label, str)
    )
    sizes = counted(len(table.lines), "classifier"), counted(len(names), "point")
    read = ", ".join([f"{table.title} table of labels".strip(), *sizes])
    members = members or Numbered(len(table.lines))
    return LabelTable(
        table.name, members, names, columns, next(texts, None), table.notes, read, source
    )


def _is_distinct(column: Column) -> bool:
    cells = column.cells()
    return len(set(cells)) == len(cells)


def _holds_names(first: Column, others: list[list[Label]]) -> bool:
    """Names do not repeat. They have a usual heading, or are words unlike the labels."""
    if not _is_distinct(first):
        return False
    if first.name.lower() in _NAME_HEADINGS:
        return True
    cells = first.cells()
    if any(numerals.is_numeral(cell) or cell.lower() in _TRUTHS for cell in cells):
        return False
    words = {label for labels in others for label in labels if isinstance(label, str)}
    return words.isdisjoint(cells) and len(words) < len(cells)


def _labels(table: Table, column: Column) -> list[Label]:
    """Equal numbers are one label, however they are written."""
    cells, numbers = column.cells(), None
    spelled = dict.fromkeys(cells)
    has_numbers = any(map(numerals.is_numeral, spelled))
    for cell in spelled:
        is_gap = numerals.is_gap(cell) if has_numbers else cell.lower() in numerals.MISSING
        if is_gap or re.fullmatch(_SPREADSHEET_ERROR, cell):
            what = quoted(cell) if cell else "an empty cell"
            message = f"{what} is no label; a classifier labels every point"
            raise table.error(cells.index(cell), column, message)
    if all(numerals.plain(cell, ".") or numerals.plain(cell, ",") for cell in spelled):
        numbers = table.numbers(column)
    if numbers is None and {cell.lower().translate(MINUSES) for cell in spelled} <= _TRUTHS.keys():
        return [Decimal(_TRUTHS[cell.lower().translate(MINUSES)]) for cell in cells]
    labels: dict[str, Label] = {}
    for row, cell in enumerate(cells):
        if cell not in labels:
            number = numbers[row] if numbers else numerals.plain(cell, table.decimal or ".")
            try:
                labels[cell] = Decimal(number) if number else cell
            except InvalidOperation:
                raise table.error(row, column, f"{quoted(cell)} is too large a number") from None
    return [labels[cell] for cell in cells]
