"""Builds a table from a file's records, without the totals and footnotes below the rows.

A row of labels that is packed into one word, such as 0110 or +--+, is split into cells first.
"""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from math import isclose

from vcdim.core.errors import InputError, counted, option, quoted
from vcdim.readers.headers import Header, doubt_first_row, find_header
from vcdim.readers.layout import HEAD, Layout
from vcdim.readers.numerals import (
    LOST_CELL,
    MINUSES,
    SPREADSHEET_ERROR,
    is_gap,
    is_number,
    is_numeral,
    plain,
)
from vcdim.readers.options import ReadOptions
from vcdim.readers.records import ONE_COLUMN, Marked, Record, Run, records, used
from vcdim.readers.table import MOST_CELLS, Column, Table, check_cells
from vcdim.readers.text import File, listed

_CELLS_TO_A_BLOCK = 20_000
_TOTAL = r"(?i)(grand )?(totals?|sum|summe|gesamt|average|mean):?"


def from_rows(file: File, names: list[str], rows: Iterable[Record]) -> Table:
    """Builds a table as it stands, for a format that settles its header and decimal mark."""
    lines: range | array[int] = range(0)
    columns = list(map(Column, names))
    for is_run, some in groupby(rows, lambda row: type(row[1]) is Run):
        size = 1 if is_run else max(64, _CELLS_TO_A_BLOCK // max(1, len(names)))
        while block := list(islice(some, size)):
            numbers, cells = zip(*block, strict=True)
            lines = _extended(
                lines, range(numbers[0], numbers[0] + cells[0].size) if is_run else numbers
            )
            check_cells(file.name, len(lines) * len(names))
            for column, own in zip(columns, zip(*cells, strict=True), strict=True):
                (column.blocks.extend if is_run else column.extend)(own)
    table = Table(file.name, columns, lines, file.notes, file.line_word, decimal=".", format="")
    table.has_row_names = file.options.row_names
    return table


def _extended(lines: "range | array[int]", more: Sequence[int]) -> "range | array[int]":
    """Adds line numbers, which stay a range for as long as they follow each other."""
    if isinstance(lines, range):
        following = range(start := lines.stop if lines else more[0], start + len(more))
        if more == (following if isinstance(more, range) else tuple(following)):
            return range(lines.start if lines else start, following.stop)
        lines = array("I", lines)
    lines.extend(more)
    return lines


def from_records(
    file: File, records: Iterator[Record], separator: str = "", of_names: bool = False
) -> Table:
    """Builds a table from records, among which it finds the titles, header and footnotes.

    Without a `separator` the records are a sheet's rows, which leave out their empty last cells.
    """
    layout = Layout(file, records, separator, not separator, of_names)
    header, width = find_header(layout), layout.width
    if used(header.names) > width or (separator and 0 < len(header.names) < width - layout.margin):
        message = f"the header has {used(header.names)} names, but the rows have {width} cells"
        advice = f"if it is a title, say {option('skip_rows', header.line)}"
        raise file.error(header.line, f"{message}; {advice}")
    check_cells(file.name, layout.rows_past(MOST_CELLS // width) * width if separator else 0)
    table = from_rows(file, layout.widened(header.names), _rows(layout, header))
    if not table.lines and (len(layout.head) > 1 or layout.comments):
        advice = f"; if # starts its rows, say {option('comments', False)}" * bool(layout.comments)
        raise InputError(f"{file.name} has a header but no rows{advice}")
    # Semicolons are the mark of the places where 1.234 is a thousand and more.
    table.decimal, table.usual_decimal = file.options.decimal, None if separator == ";" else "."
    table.header_line = header.line
    _name_columns(table)
    if len(table.lines) > 1:
        if inside := [str(at) for at in layout.blanks if table.lines[0] < at < table.lines[-1]]:
            file.notes.append(f"{file.name}: skipped the blank {file.line_word}s {listed(inside)}")
        _drop_totals(table, layout)
        if file.options.header is None and _may_lack_a_header(layout, header):
            doubt_first_row(file, table, of_names, bool(separator.strip(ONE_COLUMN)))
    return table


def _may_lack_a_header(layout: Layout, header: Header) -> bool:
    """Whether no header was found, or the one found may be a title or a comment's remark."""
    is_remark = any(line == header.line for line, _ in layout.comments) and any(
        " " in name for name in header.names
    )
    return not header.line or header.line + 1 in layout.blanks or is_remark


def _name_columns(table: Table) -> None:
    """Names the unnamed columns by number, and drops the empty ones in a sheet's margin.

    Only a header's corner stays blank.
    """
    table.columns = [one for one in table.columns if one.name or not one.is_empty]
    for place, column in enumerate(table.columns):
        is_corner = place == 0 and table.header_line and len(table.columns) > 1
        column.name = " ".join(column.name.split()) or ("" if is_corner else str(place))


def _rows(layout: Layout, header: Header) -> Iterator[Record]:
    names = [] if all(map(is_number, filter(None, header.names))) else header.names
    held: list[Record] = []  # footnotes, unless an ordinary row follows

    def opened(records: Iterator[Record]) -> Iterator[Record]:
        """Splits each run into its records, unless all its lines are ordinary rows."""
        for line, cells in records:
            if type(cells) is Run and (held or len(cells) != layout.width or repeats(cells)):
                yield from cells.records(line)
            else:
                yield line, cells

    def repeats(run: Run) -> bool:
        return bool(names) and f"\0{names[0]}\0" in f"\0{run[0]}"

    for line, cells in opened(layout.rows(header.start)):
        if names and cells[0] == names[0] and list(map(str.strip, cells)) == names:
            layout.skip(line, cells, "a repeat of the header")
        elif len(cells) == layout.width and cells[-1] and not held:
            yield line, cells
        elif _is_footnote(layout, cells, bool(held) or line - 1 in layout.blanks[-1:]):
            held.append((line, cells))
        else:
            yield from (_fitted(layout, header, *one) for one in (*held, (line, cells)))
            held.clear()
    for line, cells in held:
        layout.skip(line, cells, "a footnote")


def _is_footnote(layout: Layout, cells: list[str], set_off: bool) -> bool:
    """Whether a record is a few words of prose at the left. One word could be a row cut short."""
    words = list(filter(None, map(str.strip, cells)))
    if 2 * len(words) > len(layout.occupied) or layout.of_names or any(map(is_number, words)):
        return False
    is_prose = set_off or " " in words[0] or words[0][-1] == ":"
    return is_prose and cells[layout.occupied[0] :][:1] == words[:1] and not layout.recurs(cells)


def _fitted(layout: Layout, header: Header, line: int, cells: list[str]) -> Record:
    least = 0 if layout.ragged else max(layout.width - layout.margin, used(header.names))
    if len(cells) < least or used(cells) > layout.width:
        message = f"{counted(len(cells), 'cell')}, but the table has {layout.width} columns"
        hint = f"; quote a cell that holds the separator, or say {option('separator')}"
        hint *= len(cells) > layout.width
        if line == layout.head[0][0] and all(map(str.isdecimal, cells)):
            hint += f"; if it is a line of counts, say {option('skip_rows', line)}"
        if layout.of_names:
            lists = option("format", "adjacency-list")
            hint += f"; if a line holds a vertex and its neighbors, say {lists}"
        raise layout.file.error(line, message + hint)
    return line, layout.widened(cells)


def _drop_totals(table: Table, layout: Layout) -> None:
    """Drops a last row of sums or means.

    A word such as `average` may be a category or a name, so the numbers beside it decide.
    """
    word, *rest = last = [one.blocks[-1][:-1].rpartition("\0")[2] for one in table.columns]
    if layout.of_names or not re.fullmatch(_TOTAL, word) or {*rest} <= {"", "0", "1", "-1"}:
        return
    above = table.columns[0].cells()[:-1]
    if word in above or not _are_numbers(rest):
        return
    sums = [
        _sums_up(one.cells()) for one, x in zip(table.columns, last, strict=True) if is_number(x)
    ]
    if 2 * sum(sums) > len(sums) or _are_numbers(above):
        layout.skip(table.lines[-1], last, "a row of totals")
        table.lines = table.lines[:-1]
        for column in table.columns:
            column.blocks[-1] = column.blocks[-1][: column.blocks[-1].rfind("\0", 0, -1) + 1]
    else:
        layout.file.note(table.lines[-1], f"kept {word!r} as a row: it holds no sums or means")


def _are_numbers(cells: list[str]) -> bool:
    return all(is_number(cell) or is_gap(cell) for cell in cells)


def _sums_up(cells: list[str]) -> bool:
    """Whether the last cell is the others' sum or mean, to as many places as it shows."""
    for mark in ".,":
        *above, last = (plain(cell, mark) or "nan" for cell in cells if not is_gap(cell))
        total, slack = sum(map(float, above)), 0.5001 * 10.0 ** -len(last.partition(".")[2])
        if any(isclose(float(last), total / n, abs_tol=slack) for n in (1, len(above) or 1)):
            return True
    return False


def unpacked_records(file: File, separator: str) -> Iterator[Record]:
    """The file's records, with a cell for each character if its rows are packed."""
    rows = (one for one in records(file, separator) if used(one[1]) and type(one[1]) is not Marked)
    head = [_word(cells) for _, cells in islice(rows, HEAD)]
    words = list(filter(re.compile("[0-9]{2,}|[+-]{2,}").fullmatch, head))
    even, binary = len({*map(len, words)}) == 1, not "".join(words[-1:]).strip("01+-")
    most = 2 * len(words) > len(head) - (len(head) == 2)
    if file.options.separator or not (most and (binary or even)):
        return records(file, separator)
    if even and "".join(words).strip("01+-") and min(words)[0] != "0":
        raise InputError(
            f"{file.name}: {quoted(words[-1])} could be one number or a row of digits; "
            f"put commas in rows, or for numbers say {option('separator', ',')}"
        )
    return (_unpacked(file, one) for one in records(file, separator))


def from_words(name: str, words: Iterable[object]) -> Table:
    file = File(name, b"", ReadOptions(skip_rows=0, header=False))
    file.line_word, file.content = "row", ""
    rows = [list(str(word).strip()) for word in words]
    if not (rows and all(rows)):
        raise InputError(f"{name}: each item must be a row such as 0110 or +--+")
    table = from_records(file, enumerate(rows, 1), ONE_COLUMN)
    table.has_row_names = False
    return table


def _word(cells: list[str]) -> str:
    """The last cell, if at most a name stands before it. ' is a spreadsheet's mark of text."""
    *names, last = [cell.strip() for cell in cells[: used(cells)]] or [""]
    alone = len(names) < 2 and not any(map(is_numeral, names))
    return last.translate(MINUSES).removeprefix("'") if alone else ""


def _unpacked(file: File, record: Record) -> Record:
    """Splits a packed row into cells, even with a slip in it, so it cannot pass for a title."""
    line, cells = record
    if re.match(SPREADSHEET_ERROR, word := _word(cells)):
        raise file.error(line, LOST_CELL.format(word))
    labels = len(word) if word.isdecimal() else sum(map(word.count, "01+-"))
    if type(cells) is Marked or " " in word or 2 * labels <= len(word):
        return record
    return line, [*cells[: used(cells) - 1], *word]
