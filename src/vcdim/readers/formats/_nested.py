"""What a list of lists stands for, once its brackets are gone."""

from collections import Counter
from operator import eq
from typing import TYPE_CHECKING

from vcdim.errors import InputError, quoted
from vcdim.readers.formats import Reading
from vcdim.readers.incidence import Incidence, from_ends, from_members
from vcdim.readers.lists import check_names
from vcdim.readers.matrices import from_rows, is_label
from vcdim.readers.text import File

if TYPE_CHECKING:
    from vcdim.readers.table import Table


def from_lists(
    file: File, lists: list[list[str]], reading: Reading, names: list[str] | None = None
) -> "Incidence | Table":
    file.line_word = "list"
    width = len(lists[0]) if lists else 0
    even = all(len(row) == width for row in lists)
    labels = even and width > 0 and all(map(is_label, {cell for row in lists for cell in row}))
    repeats = any(len(set(row)) < len(row) for row in lists)
    kind = reading.kind or ("matrix" if labels else "sets")
    if not reading.kind and even and width > 1 and not labels:
        raise InputError(
            f"{file.name} has lists of one length, which could be sets or the edges or rows of a "
            "graph; say which with --format sets or graph"
        )
    if kind == "table":
        return _table(file, lists)
    if kind == "matrix" or (kind == "graph" and width != 2 and even and (labels or not names)):
        if not (lists and all(lists)):
            raise InputError(f"{file.name} has an empty list, which is no row of a matrix")
        header = None if labels or not all(map(str.isidentifier, lists[0])) else (1, lists[0])
        table = from_rows(file, header, list(enumerate(lists, 1))[bool(header) :], kind == "graph")
        if (
            kind == "graph"
            and width == 3
            and not labels
            and any(map(eq, table.one_rows, table.one_columns))
        ):
            raise InputError(
                f"{file.name} could be a matrix or edges with weights; list bare edges"
            )
    else:
        if labels and repeats and width > 2:
            raise InputError(f"{file.name} looks like a matrix of labels and not like sets")
        if empty := next((place for place, row in enumerate(lists, 1) if "" in row), None):
            raise file.error(empty, "a name is empty")
        table = from_members(file.name, lists) if kind == "sets" else _graph(file, lists, names)
        check_names(table, file.notes)
    if names and table.kind != "graph":
        table.rows = names
    return table


def _graph(file: File, lists: list[list[str]], names: list[str] | None) -> Incidence:
    if names:
        ends = (end for x, row in zip(names, lists, strict=True) for y in row for end in (x, y))
        return from_ends(file.name, ends, names)
    for place, row in enumerate(lists, 1):
        if len(row) != 2:
            raise file.error(place, f"{quoted(row)} is not a pair of vertices")
    if len(lists) == 2:
        file.notes.append(f"{file.name} was read as two edges, and not as an adjacency matrix")
    return from_ends(file.name, (end for row in lists for end in row))


def _table(file: File, lists: list[list[str]]) -> "Table":
    from vcdim.readers.frames import from_text_rows
    from vcdim.readers.numerals import is_numeral

    width = Counter(map(len, lists)).most_common(1)[0][0] if lists else 0
    for place, row in enumerate(lists, 1):
        if len(row) != width:
            raise file.error(place, f"{len(row)} cells, but the table has {width} columns")
    named = (
        len(lists) > 1 and any(map(is_numeral, lists[1])) and all(map(str.isidentifier, lists[0]))
    )
    names = lists[0] if named else list(map(str, range(width)))
    return from_text_rows(file, names, list(enumerate(lists, 1))[named:])
