"""JSON: a list of lists, an object that names them, a list of records, or a record to a line."""

import json
import re
from typing import Any

from vcdim.errors import InputError, quoted
from vcdim.readers.building import from_rows
from vcdim.readers.edges import ends_of
from vcdim.readers.formats import Format
from vcdim.readers.formats._nested import from_lists
from vcdim.readers.incidence import Incidence, from_ends
from vcdim.readers.options import OF_TABLES
from vcdim.readers.table import Table, check_cells
from vcdim.readers.text import File


def read(file: File) -> Incidence | Table:
    values = _values(file)
    whole = values[0][1]
    if len(values) > 1 or (isinstance(whole, dict) and list not in map(type, whole.values())):
        return _from_records(file, values)
    if isinstance(whole, list) and whole and isinstance(whole[0], dict):
        file.line_word = "record"
        return _from_records(file, list(enumerate(whole, 1)))
    if not isinstance(whole, dict):
        return _from_lists(file, whole, None)
    if file.options.kind == "table" or {"nodes"} < set(whole):
        raise InputError(f"{file.name} is a JSON object; save its rows or edges as a list")
    return _from_lists(file, list(whole.values()), list(whole))


def _from_lists(file: File, lists: Any, names: list[str] | None) -> Incidence | Table:
    for row in lists if isinstance(lists, list) else [lists]:
        if not isinstance(row, list) or {list, dict} & {*map(type, row)}:
            raise InputError(f"{file.name}: {quoted(row)} is not a list of names or numbers")
    return from_lists(file, [[_cell(file, one) for one in row] for row in lists], names)


def _values(file: File) -> list[tuple[int, Any]]:
    """Each value with its line. A number stays as it was written, since counts are exact."""

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise file.error(line, "two entries have the same name, so one would be lost")
        return found

    numbers = dict.fromkeys(("parse_float", "parse_int", "parse_constant"), str)
    decode = json.JSONDecoder(object_pairs_hook=distinct, **numbers).raw_decode  # type: ignore[arg-type]
    text, values, line, start, end = file.content, [], 1, 0, 0
    next_value = re.compile(r"\S").search
    while found := next_value(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decode(text, start)
        except json.JSONDecodeError as error:
            raise file.error(
                error.lineno, f"broken JSON at column {error.colno}: {error.msg}"
            ) from None
        except RecursionError:
            raise file.error(line, "the JSON is nested too deep") from None
        values.append((line, value))
    return values


def _from_records(file: File, records: list[tuple[int, Any]]) -> Incidence | Table:
    """A key that a record lacks is a gap."""
    for line, record in records:
        if not isinstance(record, dict) or file.options.kind == "sets":
            raise file.error(line, "expected a record in braces, for a row of a table or an edge")
    names = list({key: None for _, record in records for key in record})
    check_cells(file.name, len(names) * len(records))
    rows = ((line, [_cell(file, one.get(name)) for name in names]) for line, one in records)
    table = from_rows(file, names, rows)
    table.header_line = 1
    is_graph = file.options.kind == "graph"
    return from_ends(file.name, ends_of(table, file.options)) if is_graph else table


def _cell(file: File, value: object) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    if "\0" in text or (not text.isascii() and re.search("[\ud800-\udfff]", text)):
        raise InputError(f"{file.name}: {quoted(text)} holds a code that is no character")
    return text


def _signature(file: File) -> object:
    """The other formats with brackets have no double quotes."""
    return '"' in file.opening and re.match(
        r'\s*+(?:\[\s*+\[[^"]*+"|\{\s*+"[^"\n]*+"\s*+:\s*+[-\[{"\dtfnN]|\[\s*+\{\s*+")',
        file.opening,
    )


FORMAT = Format(
    "JSON",
    ("sets", "matrix", "graph", "table"),
    read,
    shared_suffixes=(".json", ".jsonl", ".ndjson"),
    signature=_signature,
    takes=OF_TABLES,
)
