"""Integer codes for columns of labels, parts and groups."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.core.errors import InputError
from vcdim.core.lazy import lazy_imports
from vcdim.readers.table import Column

with lazy_imports():
    from vcdim import _core

Codes = NDArray[np.integer[Any]]
Marks = NDArray[np.bool_]
Places = NDArray[np.intp]
Rows = Codes | Marks | slice

_BLOCK = 1 << 16

UNKNOWN = -1
"""The code of a missing label, and of a prediction that is not known to be one of the labels."""


@dataclass(frozen=True)
class Coded:
    """A categorical column, as its distinct values and an index into them for each row."""

    title: str
    values: list[Any]
    """The distinct values."""
    codes: NDArray[np.int32]
    """For each row, the index of its value in `values`."""

    @property
    def names(self) -> list[str]:
        return list(map(str, self.values))

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.codes, minlength=len(self.values))
        return dict(zip(self.names, counts.tolist(), strict=True))

    def take(self, rows: Rows) -> "Coded":
        return replace(self, codes=self.codes[rows])

    def split(self, rows: int) -> tuple["Coded", "Coded"]:
        return replace(self, codes=self.codes[:rows]), replace(self, codes=self.codes[rows:])

    def first_row(self, value: object) -> int:
        return int(np.argmax(self.codes == self.values.index(value)))

    def renamed(self, values: Sequence[Any]) -> "Coded":
        """A copy with `values` in place of its own. Equal ones merge, and unused ones go."""
        present = np.bincount(self.codes, minlength=len(values)) > 0
        distinct = sorted(dict.fromkeys(np.fromiter(values, object)[present]), key=str)
        places = {value: place for place, value in enumerate(distinct)}
        new_codes = np.array([places.get(value, 0) for value in values], np.int32)
        return Coded(self.title, distinct, new_codes[self.codes])


def from_column(column: Column) -> Coded:
    coder, parts = _core.CellCodes(), [np.empty(0, np.int32)]
    room = np.empty(max(map(len, column.blocks), default=0), np.int32)
    for block in column.blocks:
        parts.append(room[: coder.add(block.encode(errors="surrogatepass"), room)].copy())
    codes = np.concatenate(parts)
    return Coded(column.name, coder.distinct.decode(errors="surrogatepass").split("\0")[:-1], codes)


def from_values(title: str, values: Any, rows: int | None = None, other: str = "X") -> Coded:
    """Codes anything that has a value for each of the `rows` of `other`. A gap becomes None."""
    array = one_per_row(title, values, rows, other)

    def blocks() -> Iterable[list[Any]]:
        for start in range(0, len(array), _BLOCK):
            block = array[start : start + _BLOCK]
            if block.dtype.kind == "f" and (gaps := np.isnan(block)).any():
                block = np.where(gaps, np.array(None), block.astype(object))
            yield list(block) if block.dtype.kind in "mM" else block.tolist()

    try:
        coded = _coded(title, blocks())
    except TypeError:
        raise InputError(f"{title} must hold one value for each row, not lists") from None
    return coded.renamed([None if is_gap(value) else value for value in coded.values])


def one_per_row(title: str, values: Any, rows: int | None = None, other: str = "X") -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{title} must hold one label for each row") from None
    if array.dtype.kind == "U" and not hasattr(values, "dtype"):
        array = np.asarray(values, dtype=object)  # or 1 and a gap would become "1" and "nan"
    if np.ma.is_masked(values):
        array = np.where(np.ma.getmask(values), np.array(None), array.astype(object))
    array = array.ravel() if array.shape[1:] == (1,) else array
    if rows is None and (array.ndim != 1 or not len(array)):
        raise InputError(f"{title} must hold one label for each row, not shape {array.shape}")
    if rows is not None and array.shape != (rows,):
        found = f"{len(array):,}" if array.ndim == 1 else f"shape {array.shape}"
        raise InputError(f"{other} has {rows:,} rows, so {title} needs as many labels, not {found}")
    return array


def is_gap(value: object) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT"))


def _coded(title: str, blocks: Iterable[Sequence[Any]]) -> Coded:
    """Codes the values block by block, so that no Python object is kept for each row."""
    places: dict[Any, int] = defaultdict(count().__next__)
    codes = [np.fromiter(map(places.__getitem__, block), np.int32, len(block)) for block in blocks]
    return Coded(title, list(places), np.concatenate(codes))
