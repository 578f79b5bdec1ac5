"""One set per line, as its members' names: `a b c`, `a, b, c`, `{a, b, c}` or `name: a b c`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vcdim.errors import InputError, quoted
from vcdim.readers.formats import Format, Reading
from vcdim.readers.incidence import MOST_LINES, Incidence, check_size, from_members
from vcdim.readers.lists import check_names, doubt_first_line
from vcdim.readers.text import File, listed

if TYPE_CHECKING:
    from vcdim.readers.layout import Layout

_HEADING = r"(?i)(sets?|members?|items?|elements?)([ _]?\d+)?"
_NAMED = r'\s*+([^\s:={},;|"]++)\s*+(?::(?:\s|$|(?=[{\[]))|=\s*(?=[{\[]))(.*)'
_BRACKETED = r'[\s"]*+(?:\{(.*)\}|\[(.*)\]|∅|(?:set)?\(\)|\(([^()]*,[^()]*)\))[\s",;|]*'
_EMPTY = "{}"


def read(file: File, reading: Reading) -> Incidence:
    from vcdim.readers.layout import Layout, Shape, trimmed
    from vcdim.readers.records import SPACES, drop_remarks, records, separator_of

    drop_remarks(file)
    braced = file.opening.lstrip()[:1] in ("{", "[")
    names = _strip_names_and_brackets(file)
    separator = separator_of(file, ragged=True)
    shape = Shape(is_heading=_is_heading, ragged=True)
    header = False if names or braced else None
    layout = Layout(file, trimmed(records(file, separator)), shape, header)
    check_size(file.name, layout.rows_past(MOST_LINES), 0)
    if layout.names:
        file.note(layout.names_line, "skipped as a header")
    elif not reading.named:
        _refuse_matrix(file, [cells for _, cells in layout.head])
    table = from_members(file.name, _sets(layout))
    if separator != SPACES:
        _check_spaces(file, table, separator)
    check_names(table, file.notes)
    first = set(table.one_columns[: table.one_rows[:100].count(0)])
    if not (names or braced):
        doubt_first_line(file, table, first, len(table.rows) - 1, reading.named)
    table.rows = names if len(names) == len(table.rows) else table.rows
    return table


def _is_heading(cells: list[str]) -> bool:
    return all(re.fullmatch(_HEADING, cell) for cell in cells)


def _sets(layout: "Layout") -> Iterator[list[str]]:
    file, has_empty, first = layout.file, False, 0
    for line, cells in layout.rows():
        members = [cell for cell in cells if cell and cell != _EMPTY]
        has_empty, first = has_empty or not members, first or line
        yield members
    blanks = {line for line in layout.blanks if line > first or first == 2}
    if has_empty or not blanks:
        return
    # Under a header, a row of empty cells is how a program writes the empty set.
    padded = (line for line, text in file.lines() if line in blanks and text.strip())
    if layout.names and (line := next(padded, 0)):
        file.note(line, "this row of empty cells was read as the empty set")
        yield []
    else:
        lines = listed([str(line) for line in sorted(blanks)])
        file.notes.append(
            f"{file.name}: skipped the blank lines {lines}; the empty set is {_EMPTY}"
        )


def _strip_names_and_brackets(file: File) -> list[str]:
    """Leaves the members alone on each line, and returns the sets' names if they have any."""
    from vcdim.readers.records import is_data

    if not any(mark in file.content for mark in ":{}[∅("):
        return []
    lines = file.content.split("\n")
    data = [place for place, line in enumerate(lines) if is_data(line)]
    marked = (place for place in data if ":" in lines[place] or "=" in lines[place])
    named = {place: match for place in marked if (match := re.match(_NAMED, lines[place]))}
    if len(named) > 1 and list(named) == data[-len(named) :] and len(data) <= len(named) + 2:
        for place in data[: -len(named)]:
            file.note(place + 1, f"skipped {quoted(lines[place])} as a title")
            lines[place] = "#"
        data = list(named)
    if len(named) < len(data) < 2 * len(named):
        place = next(place for place in data if place not in named)
        raise file.error(place + 1, "most sets have a name such as `s1:`, but this one has none")
    if len(named) < len(data):
        named = {}
    elif named:
        file.note(data[0] + 1, "the word that starts each line was read as the set's name")
    for place in data:
        line = named[place][2] if named else lines[place]
        if match := re.fullmatch(_BRACKETED, line):
            line = re.sub(r"(?<![^\s,])'([^']*)'(?![^\s,])", r'"\1"', "".join(match.groups("")))
        if re.search("[{}]", re.sub('"[^"]*"', "", line)):
            raise file.error(place + 1, "a brace is out of place; write one set per line")
        # A line that starts with # is a comment, but not within brackets or after a name.
        line = re.sub(r"^\s*([#%][^\s,;|]*)", r'"\1"', line)
        lines[place] = line if is_data(line) else _EMPTY
    file.content = "\n".join(lines)
    return [match[1] for match in named.values()]


def _refuse_matrix(file: File, rows: list[list[str]]) -> None:
    """Rows of 0 and 1 would all be the same few sets."""
    rows = rows[len(rows) // 2 :]
    labels = {cell for row in rows for cell in row[1:]}
    wide = len(rows[0]) > 2 and all(len(row) == len(rows[0]) for row in rows)
    repeats = any(len(set(row)) < len(row) for row in rows)
    if wide and repeats and (labels <= {"0", "1"} or labels <= {"-1", "1", "+1"}):
        raise InputError(
            f"{file.name} looks like a matrix of labels and not like sets; say --format matrix "
            "if it is one, or --format set-list if those are members"
        )


def _check_spaces(file: File, table: Incidence, separator: str) -> None:
    """Names may hold spaces, but `a b` beside members `a` and `b` could be either."""
    names = set(table.columns)
    spaced = [name for name in table.columns if " " in name]
    words = [word for name in spaced for word in name.split()]
    # A separator in the first set alone may belong to a title, above sets with spaces.
    titled = len(table.one_rows) - table.one_rows.count(0) == len(table.rows) - 1 > 1
    titled &= len(set(words)) < len(words) and table.one_columns.count(0) == 1
    in_quotes = set(re.findall('"([^"\n]*)"', file.content))
    for name in spaced:
        doubtful = (
            titled
            or (separator == "," and re.fullmatch(r"[\d ]+", name))
            or names.issuperset(name.split())
        )
        if doubtful and name not in in_quotes:
            raise file.error(
                file.line_at(max(0, file.content.find(name))),
                f"{quoted(name)} could be one member or several, since {quoted(separator)} "
                "separates others; use one separator, put a name with spaces in double quotes, "
                "start a title with #, and write decimals with a point",
            )


FORMAT = Format("", ("sets",), read)
