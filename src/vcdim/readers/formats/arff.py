"""Weka's ARFF, dense or sparse, through liac-arff."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vcdim.errors import InputError, quoted
from vcdim.readers.formats import Format, Reading, opens_with
from vcdim.readers.text import File

if TYPE_CHECKING:
    from vcdim.readers.table import Table

_ATTRIBUTE = r"""(?i)\s*+@attribute\s++('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s{]++)\s*+(.*)"""


def read(file: File, reading: Reading) -> "Table":
    import arff

    from vcdim.readers.frames import from_text_rows

    names: list[str] = []
    numeric: list[bool] = []
    line = 0

    def lines() -> Iterator[str]:
        """Numbers are declared as strings, which the library would otherwise round to floats."""
        nonlocal line
        for line, text in file.lines():  # noqa: B007
            if "@" in text and (declared := re.match(_ATTRIBUTE, text)):
                kind = declared[2].strip()
                names.append(declared[1].strip("'\""))
                numeric.append(re.match(r"(?i)(numeric|real|integer)\b", kind) is not None)
                kind = "string" if numeric[-1] or re.match(r"(?i)(date|string)\b", kind) else kind
                yield f"@attribute a{len(names)} " + re.sub(r"}[^}]*$", "}", kind)
            else:
                yield "@relation r" if text.lstrip().lower().startswith("@relation") else text

    def rows() -> Iterator[tuple[int, list[str]]]:
        for values in data:
            yield line, ["" if value is None else str(value) for value in values]

    try:
        data = arff.load(lines(), return_type=arff.DENSE_GEN)["data"]
        table = from_text_rows(file, names, rows(), fractions=False)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # it lets several kinds through
        cause = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__).lower()
        shown = quoted(file.content.split("\n", line)[line - 1].strip())
        raise file.error(line, f"broken ARFF ({cause}): {shown}") from None
    for column, is_number in zip(table.columns, numeric, strict=True):
        column.is_categorical = not is_number
        column.declared = frozenset(() if is_number else column.cells())
        if is_number and table.numbers(column) is None:
            raise InputError(f"{file.name}: {quoted(column.name)} is numeric, but holds text")
    return table


FORMAT = Format(
    "ARFF",
    ("table", "matrix"),
    read,
    shared_suffixes=(".arff",),
    signature=opens_with("@relation", r"@relation\s"),
)
