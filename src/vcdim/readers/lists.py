"""Doubts about a list of sets or edges, where any word could be a name."""

import re
from array import array
from collections.abc import Iterator
from itertools import filterfalse
from unicodedata import normalize

from vcdim.errors import InputError, quoted
from vcdim.readers.incidence import Incidence, numbering
from vcdim.readers.numerals import LOST_CELL, SPREADSHEET_ERROR
from vcdim.readers.text import File, either, listed


def check_names(table: Incidence, notes: list[str]) -> None:
    """Makes one point of names that are two spellings of one."""
    every = "\n".join(table.columns)
    if every.replace("\n", "").isdecimal():
        return
    if lost := re.search(SPREADSHEET_ERROR, every):
        raise InputError(f"{table.name}: {LOST_CELL.format(lost[0])}")
    for name in re.findall(r"(?m)^(?:\([^)\n]*|.*[\[\]].*)$", every) if {*"([]"} & {*every} else ():
        if name.count("[") != name.count("]") or (name[0] == "(" and ")" not in name):
            raise InputError(f"{table.name}: a bracket is out of place in {quoted(name)}")
    names = set(table.columns)
    if twins := {name: twin for name, twin in _respelled(every) if twin in names}:
        notes.append(
            f"{table.name}: read as one name: {listed([*map(' and '.join, twins.items())])}"
        )
        kept = numbering()
        joined = [kept[twins.get(name, name)] for name in table.columns].__getitem__
        table.columns, table.one_columns = list(kept), array("I", map(joined, table.one_columns))
        if table.kind == "graph":
            table.rows, table.one_rows = table.columns, array("I", map(joined, table.one_rows))


def _respelled(names: str) -> Iterator[tuple[str, str]]:
    """Programs write 2.0 in a column with a gap, R writes 1e+05, and accents have two forms."""
    yield from re.findall(r"(?m)^((-?\d+)[.,]0+)$", names)
    for name in re.findall(r"(?m)^\d(?:[.,]\d{1,18})?[eE]\+0?\d$", names):
        yield name, str(float(name.replace(",", "."))).removesuffix(".0")
    pairs = zip(names.split("\n"), normalize("NFC", names).split("\n"), strict=True)
    yield from ((name, usual) for name, usual in pairs if name != usual)


def doubt_first_line(file: File, table: Incidence, first: set[int], later: int) -> None:
    """The first line, with these points, may hold counts or names. `later` lines follow it."""
    names = [table.columns[point] for point in sorted(first)]
    counts = len(names) < 4 and str(later) in names and all(map(str.isdecimal, names))
    words = set(filterfalse(str.isdecimal, names))
    stated = (file.options.header, file.options.skip_rows) != (None, None)
    if (
        stated
        or later < 2
        or len(names) > 30
        or not (counts or max(map(len, words), default=0) > 2)
    ):
        return
    ones = table.one_columns + table.one_rows if table.kind == "graph" else table.one_columns
    alone = {table.columns[point] for point in first if ones.count(point) == 1}
    what = f"{file.name}: the first line, {quoted(' '.join(names))},"
    if counts:
        _doubt_counts(file, table, f"{what} could be a line of counts", names, alone, later)
    elif alone >= words and len(ones) > len(table.columns):
        _doubt_names(file, table, f"{what} shares no word with the rest", alone)


def _doubt_names(file: File, table: Incidence, doubt: str, alone: set[str]) -> None:
    """A word on one line alone is ordinary among sets, and among leaves or numbered names."""
    doubt += f", so it could be a header; {either('header')}"
    if table.kind == "graph" and sum(not name[-1].isdecimal() for name in alone) == 2:
        raise InputError(doubt)
    file.notes.append(doubt)


def _doubt_counts(
    file: File, table: Incidence, doubt: str, names: list[str], alone: set[str], later: int
) -> None:
    if all(name.isdecimal() and len(name) < 20 for name in table.columns):
        most = max(map(int, {*table.columns} - alone), default=0)
        doubt += f", since {later:,} more follow; {either('header')}"
        if max(map(int, names)) == later > max(most + 1, 5) and not file.options.file_format:
            raise InputError(doubt)
        if most <= max(map(int, {*names} - {str(later)}), default=most):
            file.notes.append(doubt)
