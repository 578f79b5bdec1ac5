"""LIBSVM and SVMlight, through scikit-learn: `LABEL INDEX:VALUE ...`. The label is column 0."""

import io
import re
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from vcdim.errors import InputError, quoted
from vcdim.readers.formats import Format, Reading
from vcdim.readers.text import File

if TYPE_CHECKING:
    from vcdim.readers.table import Table

_MOST_FEATURES = 1_000_000
_PAIR = r"(?:qid|0|[1-9]\d*+):[-+\w.]++(?:,\d++(?!:))?+"
_ROW = rf"[ \t]*+[-+]?[\d.]++(?:[ \t,;]++{_PAIR})*+[ \t]*+(?:#.*+)?"


def read(file: File, reading: Reading) -> "Table":
    from vcdim.readers.frames import as_text
    from vcdim.readers.table import Column, Table, check_cells

    if find_spec("sklearn") is None:
        raise InputError(f"{file.name} needs scikit-learn; run: pip install '.[sklearn]'")
    lines = [(line, text) for line, text in file.lines() if text.partition("#")[0].strip()]
    if not lines:
        raise InputError(f"{file.name} is empty but for comments")
    if not (loaded := _load(file.content)):
        line, text = _first_broken(lines)
        expected = "a label and INDEX:VALUE pairs, with rising indices and decimal points"
        raise file.error(line, f"{quoted(text)} is not {expected}")
    features, labels = loaded
    used = features.indices.size > 0
    from_zero = used and features.indices.min() == 0
    width = (features.shape[1] - (not from_zero)) * used
    check_cells(file.name, len(lines) * (width + 1))
    if width > _MOST_FEATURES:
        raise InputError(
            f"{file.name} has {width:,} features, past the limit of {_MOST_FEATURES:,}"
        )
    if from_zero:
        file.notes.append(f"{file.name} counts features from 0, so feature k is column k + 1")
    columns = [Column(str(place)) for place in range(width + 1)]
    columns[0].extend(as_text(label).removesuffix(".0") for label in labels.tolist())
    by_column = features.tocsc()
    for place, column in enumerate(columns[1:], not from_zero):
        cells, span = ["0"] * len(lines), slice(*by_column.indptr[place : place + 2])
        for row, value in zip(by_column.indices[span], by_column.data[span].tolist(), strict=True):
            cells[row] = as_text(value)
        column.extend(cells)
    return Table(file.name, columns, [line for line, _ in lines], decimal=".")


def _load(text: str) -> Any:
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
    except (ValueError, OverflowError):
        return None


def _first_broken(lines: list[tuple[int, str]]) -> tuple[int, str]:
    """The library names no line, so it is found by halving."""
    while len(lines) > 1:
        half = lines[: len(lines) // 2]
        lines = lines[len(half) :] if _load("\n".join(text for _, text in half)) else half
    return lines[0]


def resembles(file: File, kind: str | None) -> object:
    """Times of day have colons too, but seldom after 1, and always before two digits."""
    if ":" not in file.opening:
        return False
    lines = [line for line in file.opening.split("\n") if line.strip()[:1] not in ("", "#")]
    lines = lines[:-1] or [line.rpartition(" ")[0] or line for line in lines]
    lines = lines[len(lines) > 2 :]  # the first could be a title
    pairs = re.findall(r"[\s,;](\d+):([^\s,;]+)", "\n".join(lines))
    times = all(index != "1" and re.fullmatch(r"[0-5]\d", value) for index, value in pairs)
    return not times and all(re.fullmatch(_ROW, line) for line in lines)


FORMAT = Format(
    "LIBSVM",
    ("table",),
    read,
    suffixes=(".libsvm", ".svm", ".svmlight"),
    resembles=resembles,
    presumed=True,
)
