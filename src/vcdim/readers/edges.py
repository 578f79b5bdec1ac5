"""A table as a list of edges: which two columns are the ends."""

import re
from collections.abc import Iterator
from itertools import chain, filterfalse

from vcdim.errors import InputError, option
from vcdim.readers.headers import END_HEADING
from vcdim.readers.numerals import is_gap, is_number
from vcdim.readers.options import ReadOptions
from vcdim.readers.table import Column, Table, are_names, named

_NO_END = (
    r"(?i)(edge[ _]?)?(weight|rating|score|value|count|length|distance|cost|strength|sign|type"
    r"|label|time|timestamp|date|year)s?"
)


def ends_of(table: Table, options: ReadOptions) -> Iterator[str]:
    """The two vertices of each edge in turn."""
    pair = _guessed(table) if options.columns is None else table.select(options.columns)
    if len(pair) != 2:
        advice = f"{option('columns')} names the two, and a title starts with #"
        raise InputError(f"{table.name}: an edge needs two vertices; {advice}")
    if options.columns is None and options.directed:
        pair = pair[::-1] if re.match("(?i)target|to|dst|dest|end|head", pair[0].name) else pair
    if len(table.columns) > 2:
        table.notes.append(f"{table.name}: the columns {named(pair)} are the ends of the edges")
    ends = [column.cells() for column in pair]
    for column, cells in zip(pair, ends, strict=True):
        if "" in cells:
            raise table.error(cells.index(""), column, "an edge needs two vertices")
    return chain.from_iterable(zip(*ends, strict=True))


def _guessed(table: Table) -> list[Column]:
    """Two columns with the usual headings, or the only two, or the first two beyond doubt."""
    columns = table.columns[bool(table.has_row_names) :]
    usual = [one for one in columns if re.fullmatch(f"(?i)(?!id$){END_HEADING}", one.name)]
    if len(columns) <= 2 or len(usual) == 2:
        return usual if len(usual) == 2 else columns
    columns = [one for one in columns if not re.fullmatch(_NO_END, one.name)]
    if len(columns) > 2 and table.header_line and table.row_names in columns:
        columns.remove(table.row_names)
    if len(columns) != 2 and not _first_two_are_ends(table, columns):
        raise InputError(
            f"{table.name}: which of the columns {named(table.columns)} are the two ends of an "
            f"edge? Say so with {option('columns')}, such as {option('columns', '0,1')}"
        )
    return columns[:2]


def _first_two_are_ends(table: Table, columns: list[Column]) -> bool:
    """The ends share vertices, unless the graph has two sides. Times and IDs share few."""
    values = [set(column.cells()) for column in columns]
    words = filterfalse(is_gap, filterfalse(is_number, chain(*values[2:])))
    if len(values) < 2 or (not table.header_line and any(words)):
        return False
    first, second, third = values[:3]
    own, rivals = _shared(first, second), [*map(_shared, values[1:], values[2:])]
    is_id = len(first) == len(table.lines) > 3
    if max(_shared(first, third), *rivals) > max(2 * own, 0.2) or (is_id and rivals[0] > 0.2):
        return False
    # Weights and ratings have decimals or a single digit, and vertices seldom do.
    are_weights = max(map(len, third), default=0) < 2 or not are_names(sorted(third))
    is_time = not any(map(str.isalpha, min(first, default="")))
    return are_weights or not is_time or (own > 0 and not (is_id and len(second) < len(first) - 1))


def _shared(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(1, len(one | other))
