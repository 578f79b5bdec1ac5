"""What a list of lists stands for, once its brackets are gone."""

from dataclasses import replace
from itertools import chain
from operator import eq

from vcdim.errors import InputError, option, quoted
from vcdim.readers.building import from_records
from vcdim.readers.incidence import Incidence, from_ends, from_members
from vcdim.readers.labels import is_binary
from vcdim.readers.lists import check_names
from vcdim.readers.matrices import as_matrix
from vcdim.readers.options import OF_TABLES
from vcdim.readers.records import ONE_COLUMN
from vcdim.readers.table import Column, Table
from vcdim.readers.text import File


def from_lists(file: File, lists: list[list[str]], names: list[str] | None) -> Incidence | Table:
    file.line_word, widths = "list", set(map(len, lists))
    width = widths.pop() if len(widths) == 1 else 0
    labels = width > 0 and all(map(is_binary, {*chain.from_iterable(lists)}))
    kind = file.options.kind or _plain_kind(file, width, labels)
    if kind in ("table", "matrix"):
        return _table(file, lists, names)
    if kind == "graph" and width not in (0, 2) and (labels or not names):
        graph = as_matrix(_table(file, lists, names), file.options)
        if width == 3 and not labels and any(map(eq, graph.one_rows, graph.one_columns)):
            raise InputError(
                f"{file.name} could be a matrix or edges with weights; list bare edges"
            )
        return graph
    if labels and width > 2:  # so each list repeats a member
        raise InputError(f"{file.name} looks like a matrix of labels and not like sets")
    return _names(file, lists, names)


def _plain_kind(file: File, width: int, labels: bool) -> str:
    if labels or (width and file.options.labelled):
        return "matrix"
    if width > 1:
        raise InputError(
            f"{file.name} has lists of one length, which could be sets or the edges or rows of a "
            f"graph; say which with {option('format', 'sets')} or graph"
        )
    return "sets"


def _table(file: File, lists: list[list[str]], names: list[str] | None) -> Table:
    """Lists have no titles, and their header has words."""
    if not (lists and all(map(any, lists))):
        raise InputError(f"{file.name} has an empty list, which is no row of a table")
    header = file.options.header
    header = header if header is not None or any(map(str.isidentifier, lists[0])) else False
    file.options = replace(file.options, skip_rows=0, header=False if names else header)
    table = from_records(file, enumerate(lists, 1), ONE_COLUMN)
    table.decimal = "."
    for column in table.columns:
        column.has_fractions = True
    if names:
        table.row_names = Column("")
        table.row_names.extend(names)
    return table


def _names(file: File, lists: list[list[str]], names: list[str] | None) -> Incidence:
    """Sets, a graph's edges, or each named vertex with its neighbors."""
    file.options.refuse(OF_TABLES, "lists of members")
    is_graph = file.options.kind == "graph"
    for place, row in enumerate(lists, 1):
        if "" in row or (is_graph and not names and len(row) != 2):
            raise file.error(place, "a name is empty" if "" in row else f"{quoted(row)} is no edge")
    if not is_graph:
        table = from_members(file.name, lists)
        table.rows = names or table.rows
    elif names:
        ends = (end for x, row in zip(names, lists, strict=True) for y in row for end in (x, y))
        table = from_ends(file.name, ends, names)
    else:
        table = from_ends(file.name, chain.from_iterable(lists))
        if len(lists) == 2:
            file.notes.append(f"{file.name} was read as two edges, and not as an adjacency matrix")
    check_names(table, file.notes)
    return table
