"""The one way in for tables of data, and the columns that a file's records give."""

import os
import re
from array import array
from collections.abc import Iterator
from decimal import Decimal

from vcdim.arguments import choice
from vcdim.errors import InputError
from vcdim.readers import formats
from vcdim.readers.layout import Layout, Shape, used
from vcdim.readers.numerals import is_gap, is_numeral, plain
from vcdim.readers.options import NO_OPTIONS, ReadOptions
from vcdim.readers.records import Record
from vcdim.readers.table import MOST_CELLS, Column, Table, check_cells
from vcdim.readers.text import File, read_text

_CELLS_TO_A_BLOCK = 20_000
_TOTAL = r"(?i)(grand )?(totals?|sum|summe|gesamt|average|mean):?"


def read_table(source: object, options: ReadOptions = NO_OPTIONS) -> Table:
    """A table from a path or a Python object. The options settle what a file leaves open."""
    if not isinstance(source, str | os.PathLike | File):
        from vcdim.readers.frames import from_object

        return from_object(source)
    header, decimal, sheet = options.header, options.decimal, options.sheet
    format = options.kind or options.file_format
    named = None if format is None else choice(format, "format", formats.names("table"))
    file = source if isinstance(source, File) else read_text(source)
    name = formats.choose(file, "table", named)
    if sheet is not None and name != "xlsx":
        raise InputError(f"{file.name} is not a workbook, so it has no sheets")
    if header is not None and name not in ("csv", "xlsx"):
        file.notes.append(f"{file.name}: its format says which line is a header, and no option")
    reading = formats.Reading("table", header=header, decimal=decimal, sheet=sheet)
    table = formats.load(name).read(file, reading)
    assert isinstance(table, Table)
    table.format, table.title, table.notes = name, formats.load(name).title, file.notes
    return table


def fill(
    table: Table, file: File, records: Iterator[Record], header: bool | None, padded: bool
) -> Table:
    """Fills an empty table. Records are `padded` if they leave out their empty last cells."""
    layout = Layout(file, records, Shape(prose=True, ragged=padded), header)
    if layout.names:
        names = used(layout.names)
        if names > layout.width or (len(layout.names) <= layout.occupied[-1] and not padded):
            message = f"the header has {names} names, but the rows have {layout.width} cells"
            raise file.error(layout.names_line, f"{message}; if it is a title, start it with #")
    if not padded:
        check_cells(file.name, layout.rows_past(MOST_CELLS // layout.width) * layout.width)
    last = _read_rows(table, layout)
    if not table.lines:
        raise InputError(f"{table.name} has a header but no rows")
    if len(table.lines) > 1 and _is_total(table, layout, last):
        layout.skip(table.lines[-1], last, "a row of totals")
        table.drop_last_row()
    _name_columns(table, layout)
    return table


def _read_rows(table: Table, layout: Layout) -> list[str]:
    """Returns the last of them."""
    width = layout.width
    table.columns = [Column(str(place)) for place in range(width)]
    table.lines = lines = array("I")
    block: list[list[str]] = []
    most_rows = max(64, _CELLS_TO_A_BLOCK // width)
    held: list[Record] = []  # footnotes, unless an ordinary row follows
    for line, cells in layout.rows():
        if len(cells) != width or not cells[-1]:
            if _is_footnote(layout, cells):
                held.append((line, cells))
                continue
            cells = _fitted(layout, line, cells)
        for held_line, held_cells in held:
            block.append(_fitted(layout, held_line, held_cells))
            lines.append(held_line)
        held.clear()
        if len(block) >= most_rows:
            table.extend(block)
            block.clear()
        block.append(cells)
        lines.append(line)
    table.extend(block)
    for line, cells in held:
        layout.skip(line, cells, "a footnote")
    return [cell.strip() for cell in block[-1]] if block else []


def _is_footnote(layout: Layout, cells: list[str]) -> bool:
    words = [cell for cell in map(str.strip, cells) if cell]
    return (
        2 * len(words) <= len(layout.occupied)
        and cells[layout.occupied[0] :][:1] == words[:1]
        and not any(map(is_numeral, words))
        and not layout.recurs(cells)
    )


def _fitted(layout: Layout, line: int, cells: list[str]) -> list[str]:
    padded, width = layout.shape.ragged, layout.width
    least = 0 if padded else max(layout.occupied[-1] + 1, used(layout.names or []))
    if len(cells) < least or used(cells) > width:
        count = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
        hint = "; put quotes round a cell that holds the separator" * (len(cells) > width)
        message = f"{count}, but the table has {width} columns"
        raise layout.file.error(line, message + ("" if padded else hint))
    return layout.widened(cells)


def _is_total(table: Table, layout: Layout, cells: list[str]) -> bool:
    """A word such as `average` may be a category, so the numbers beside it decide."""
    place = layout.occupied[0]
    word, rest = cells[place], cells[place + 1 :]
    if not re.fullmatch(_TOTAL, word) or layout.recurs(cells) or not any(rest):
        return False
    if not all(is_numeral(cell) or is_gap(cell) for cell in rest):
        return False
    if all(is_numeral(cell) or is_gap(cell) for cell in table.columns[place].cells()[:-1]):
        return True  # a column of numbers has no categories
    columns = [one for one, cell in zip(table.columns, cells, strict=True) if is_numeral(cell)]
    agreeing = sum(any(_sums_up(one.cells(), mark) for mark in ".,") for one in columns)
    if 2 * agreeing <= len(columns):
        reason = "its numbers are not the columns' sums or means"
        layout.file.note(table.lines[-1], f"kept {word!r} as a row, since {reason}")
    return 2 * agreeing > len(columns)


def _sums_up(cells: list[str], mark: str) -> bool:
    """Whether the last cell is the others' sum or mean, to as many places as it shows."""
    numbers = [plain(cell, mark) or "nan" for cell in cells if not is_gap(cell)]
    *above, last = map(float, numbers)
    if not above or not abs(last) < 1e300:
        return False
    places = min(max(int(Decimal(numbers[-1]).as_tuple().exponent), -300), 300)
    slack = 10.0**places / 2 + abs(last) * 1e-9
    return any(abs(last - sum(above) / count) <= slack for count in (1, len(above)))


def _name_columns(table: Table, layout: Layout) -> None:
    """Names the columns, and drops those with neither name nor content: a sheet's margins."""
    pairs = [
        (column, " ".join(name.split()))
        for column, name in zip(table.columns, layout.widened(layout.names or []), strict=True)
        if name or not column.is_empty
    ]
    table.columns = [column for column, _ in pairs]
    for place, (column, name) in enumerate(pairs):
        column.name = (name if place else name.removeprefix("# ")) or str(place)
    first, name = pairs[0]
    if layout.names and len(pairs) > 1 and name in ("", "Unnamed: 0"):
        cells = first.cells()
        if len(set(cells)) == len(cells):
            table.row_names, first.name = first, name
