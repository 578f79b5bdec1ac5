"""A graph's adjacency matrix as text. Any weight but 0 is an edge."""

from itertools import islice
from operator import eq

from vcdim.errors import InputError
from vcdim.readers.formats import Format, Reading, attempt
from vcdim.readers.incidence import Incidence
from vcdim.readers.text import File

_WIDEST_EDGE_LIST = 4  # ends, weight and time


def read(file: File, reading: Reading, weights: bool = True) -> Incidence:
    from vcdim.readers.matrices import read_matrix

    table = read_matrix(file, weights)
    if weights and len(table.rows) == len(table.columns) + 1:  # perhaps a header of numbers
        table = attempt(lambda: read_matrix(file), file) or table
    if len(table.rows) != len(table.columns):
        shape = f"{len(table.rows)} rows and {len(table.columns)} columns"
        raise InputError(f"{file.name} has {shape}; a graph's matrix is square")
    return table


def resembles(file: File, kind: str | None) -> bool:
    """A square that no edge list would be: wide, 0 on the diagonal, named alike, or all labels."""
    if kind != "graph":
        return False
    lines = (line for _, line in file.lines() if line.strip() and line.lstrip()[0] not in "#%")
    lengths = list(map(len, islice(lines, 10)))
    longest = max(lengths, default=0)
    if len(lengths) < 3 or next(islice(lines, longest, None), None):  # too many for a square
        return False
    table = attempt(lambda: read(file, Reading(kind)), file)
    if not table or len(table.rows) < 3:
        return False
    return bool(
        len(table.rows) > _WIDEST_EDGE_LIST
        or not any(map(eq, table.one_rows, table.one_columns))
        or (isinstance(table.columns, list) and set(table.rows) == set(table.columns))
        or attempt(lambda: read(file, Reading(kind), weights=False), file)
    )


FORMAT = Format("adjacency matrix of a", ("graph",), read, resembles=resembles, presumed=True)
