"""JSON: a list of lists, or an object that names them. Each is a set, a row or an edge."""

import re
from typing import TYPE_CHECKING, Any

from vcdim.errors import InputError, quoted
from vcdim.readers.formats import Format, Reading
from vcdim.readers.text import File

if TYPE_CHECKING:
    from vcdim.readers.incidence import Incidence
    from vcdim.readers.table import Table


def read(file: File, reading: Reading) -> "Incidence | Table":
    import json

    from vcdim.readers.formats._nested import from_lists

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise InputError(f"{file.name}: two lists have the same name, so one would be lost")
        return found

    try:
        # A number stays as it was written, since counts are exact.
        lists = json.loads(file.content, parse_float=str, object_pairs_hook=distinct)
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"broken JSON: {error.msg}", error.colno) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{file.name}: a number is too long, or the nesting too deep") from None
    names = list(lists) if isinstance(lists, dict) else None
    if names is not None and (reading.kind == "table" or {"nodes"} < set(names)):
        raise InputError(f"{file.name} is a JSON object; save its rows or edges as a list of lists")
    lists = list(lists.values()) if isinstance(lists, dict) else lists
    for row in lists if isinstance(lists, list) else [lists]:
        if not isinstance(row, list) or any(isinstance(cell, list | dict) for cell in row):
            raise InputError(f"{file.name}: {quoted(row)} is not a list of names or numbers")
    cells = [["" if cell is None else str(cell) for cell in row] for row in lists]
    return from_lists(file, cells, reading, names)


def _signature(file: File) -> object:
    """The other formats with brackets have no double quotes."""
    return '"' in file.opening and re.match(
        r'\s*+(?:\[\s*+\[[^"]*+"|\{\s*+"[^"\n]*+"\s*+:\s*+[\[{"\dtf]|\[\s*+\{\s*+")', file.opening
    )


FORMAT = Format(
    "JSON",
    ("sets", "matrix", "graph", "table"),
    read,
    shared_suffixes=(".json",),
    signature=_signature,
)
