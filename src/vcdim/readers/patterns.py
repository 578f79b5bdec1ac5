"""Reads patterns of bits or signs: lines of + and -, a 0/1 or ±1 table, or a result's witness."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from numbers import Number

from vcdim.core.errors import InputError, counted, quoted
from vcdim.readers.building import from_words
from vcdim.readers.incidence import Incidence
from vcdim.readers.labels import as_matrix
from vcdim.readers.numerals import MINUSES
from vcdim.readers.options import NO_OPTIONS, ReadOptions
from vcdim.readers.sources import read_class
from vcdim.readers.text import File, read_text, sizes

_SIGN_OF_NUMBER: dict[object, str] = {1: "+", 0: "0", -1: "-"}
_SIGN_OF_WORD = {"+": "+", "1": "+", "+1": "+", "0": "0", "-": "-", "-1": "-"}


@dataclass(frozen=True)
class Patterns:
    signs: list[str]
    notes: list[str]
    read: str


def read_patterns(
    source: object, inputs: int, options: ReadOptions = NO_OPTIONS, class_name: str = "the class"
) -> Patterns:
    """Patterns of `inputs` entries from a path, an array, a list of rows or a list of strings."""
    options = replace(options, kind="matrix")
    if isinstance(source, str | os.PathLike):
        file = read_text(source, options)
        # In any of the encodings, a saved result starts with a brace and has no second one next.
        if re.match(rb"[\0\s\xbb\xbf\xef\xfe\xff]*\{(?![\0\s]*\{)", file.data):
            return _from_table(_from_saved_result(file), inputs, class_name)
        source = file
    elif not hasattr(source, "shape") or getattr(source, "ndim", 2) == 1:
        if not isinstance(source, Iterable) or isinstance(source, bytes):
            raise InputError(f"{quoted(source)} is not a path, an array or a list of patterns")
        source = list(source)
    return _from_table(read_class(source, None, options), inputs, class_name)


def read_labeling(labels: object, size: int, notes: Iterable[str] = ()) -> str:
    """A labeling as + and -. It is given as those signs, as 1 and 0 or -1, or as booleans.

    The `notes` on how the points were read may explain their number.
    """
    if isinstance(labels, str):
        text = labels.translate(MINUSES).strip()
        words = re.sub(r"[\s,;()\[\]]", " ", text).split()
        is_listed = all(word in _SIGN_OF_WORD for word in words)
        items: object = list(words if is_listed else "".join(words))
    elif isinstance(labels, Iterable) and not isinstance(labels, bytes | Mapping | Set):
        items = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    else:
        items = None
    if not isinstance(items, list):
        raise InputError(f"the labels must be text such as +-+, or a list, not {quoted(labels)}")
    signs = list(map(_sign_of, items))
    if None in signs:
        at = signs.index(None)
        raise InputError(
            f"the label of row {at}, counted from 0, is {quoted(items[at])}; "
            "a label is + or -, 1 or 0, 1 or -1, or True or False"
        )
    if {"0", "-"} <= set(signs):
        raise InputError("the labels have both 0 and - or -1; write every negative label alike")
    if len(signs) != size:
        raise InputError(
            f"the labeling must be {counted(size, 'sign')} + and -, one for each point, "
            f"but has {len(signs):,}{''.join(f'; {note}' for note in notes)}"
        )
    return "".join("+" if sign == "+" else "-" for sign in signs)


def _sign_of(label: object) -> str | None:
    """Returns + for a positive label, and for another its spelling."""
    if isinstance(label, str):
        return _SIGN_OF_WORD.get(label.translate(MINUSES).strip())
    number = label.item() if getattr(label, "shape", None) == () else label  # type: ignore[attr-defined]
    return _SIGN_OF_NUMBER.get(number) if isinstance(number, Number) else None


def _from_saved_result(file: File) -> Incidence:
    text = file.content
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{file.name} starts like JSON, but is not valid JSON") from None
    patterns = saved.get("witness", saved.get("patterns"))
    if not isinstance(patterns, list) or not all(isinstance(one, str) for one in patterns):
        raise InputError(f"{file.name} is JSON without a list 'witness' or 'patterns'")
    return as_matrix(from_words(file.name, patterns), NO_OPTIONS)


def _from_table(table: Incidence, inputs: int, class_name: str) -> Patterns:
    if not table.rows:
        raise InputError(f"{table.name} has no patterns")
    if len(table.columns) != inputs:
        raise InputError(
            f"{table.name}: each row has {len(table.columns):,} entries, "
            f"but {class_name} takes patterns of {inputs}"
        )
    rows = [bytearray(b"-" * inputs) for _ in range(len(table.rows))]
    for row, column in zip(table.one_rows, table.one_columns, strict=True):
        rows[row][column] = ord("+")
    read = sizes((table.read or "matrix").partition(",")[0], row=len(rows), column=inputs)
    return Patterns([row.decode() for row in rows], table.notes, read)
