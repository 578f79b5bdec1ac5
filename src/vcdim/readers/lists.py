"""Doubts about a list of sets or edges, where any word could be a name."""

import re
from array import array

from vcdim.errors import InputError, quoted
from vcdim.readers.incidence import Incidence, numbering
from vcdim.readers.text import File, listed


def check_names(table: Incidence, notes: list[str]) -> None:
    """Makes one point of 2 and 2.0, as programs write a column with a gap, and of an accented
    name in its two encodings."""
    every = "".join(table.columns)
    if every.isdecimal():
        return
    if "(" in every or "[" in every or "]" in every:
        for name in table.columns:
            if name.count("[") != name.count("]") or (name[:1] == "(" and ")" not in name):
                raise InputError(f"{table.name}: a bracket is out of place in {quoted(name)}")
    places = {name: place for place, name in enumerate(table.columns)}
    wholes = (re.fullmatch(r"(-?\d+)[.,]0+", name) for name in places if name[-1:] == "0")
    twins = {found[0]: found[1] for found in wholes if found}
    if "+" in every:  # R writes 100000 as 1e+05, unless its column is of integers
        powers = filter(re.compile(r"\d([.,]\d{1,18})?[eE]\+0?\d").fullmatch, places)
        numbers = {name: float(name.replace(",", ".")) for name in powers}
        twins |= {name: str(int(one)) for name, one in numbers.items() if one.is_integer()}
    if not every.isascii():
        from unicodedata import normalize

        twins |= {name: one for name in places if (one := normalize("NFC", name)) != name}
    if not (twins := {name: twin for name, twin in twins.items() if twin in places}):
        return
    notes.append(f"{table.name}: read as one name: {listed([*map(' and '.join, twins.items())])}")
    kept = numbering()
    joined = [kept[twins.get(name, name)] for name in places].__getitem__
    table.columns, table.one_columns = list(kept), array("I", map(joined, table.one_columns))
    if table.kind == "graph":
        table.rows, table.one_rows = table.columns, array("I", map(joined, table.one_rows))


def doubt_first_line(file: File, table: Incidence, first: set[int], later: int, sure: bool) -> None:
    """The first line, with these points, may hold counts or a title. `later` lines follow it."""
    names = [table.columns[point] for point in sorted(first)]
    if later < 2 or not 0 < len(names) < 30:
        return
    counts = len(names) < 4 and str(later) in names and all(map(str.isdecimal, names))
    words = {name for name in names if not name.isdecimal()}
    if not (counts or max(map(len, words), default=0) > 2):
        return
    ones = table.one_columns + table.one_rows if table.kind == "graph" else table.one_columns
    alone = {table.columns[point] for point in first if ones.count(point) == 1}
    what = f"{file.name}: the first {'edge' if table.kind == 'graph' else 'set'}"
    what += f", {quoted(' '.join(names))},"
    if words and alone >= words and len(ones) > len(table.columns):
        file.notes.append(f"{what} shares no word with the rest; start a title or header with #")
    elif counts and all(name.isdecimal() and len(name) < 20 for name in table.columns):
        most = max((int(name) for name in table.columns if name not in alone), default=0)
        doubt = f"{what} could be a line of counts, since {later:,} more follow; if so, delete it"
        if later > most + 1 and later > 5 and max(map(int, names)) == later and not sure:
            plain = "edge-list" if table.kind == "graph" else "set-list"
            raise InputError(f"{doubt}, and if not, say --format {plain}")
        if len(names) == 1 or most <= max(int(name) for name in names if name != str(later)):
            file.notes.append(doubt)
