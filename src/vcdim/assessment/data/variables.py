"""Holds any column of the data, feature or not, in the form that the dependence checks need.

Text columns of dates and times are parsed here too, so that rows can be put in order.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.data import coded
from vcdim.assessment.data.coded import Coded
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError
from vcdim.readers import numerals
from vcdim.readers.frames import as_frame
from vcdim.readers.table import Column

_SAMPLED_ROWS = 2000  # the rows in a sample, which settles most questions about a column
_FEWEST_FINE_VALUES = 20
_CACHED_ROWS = 2**15
_MOST_COLUMNS, _MOST_SPARSE_CELLS = 256, 20_000_000
_OF_BARE_NUMBERS = b"0123456789.eE+-\0"
_ODD = np.uint64(0x9E3779B97F4A7C15)

_MONTHS = "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"
_CLOCK = r"(?:(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?)"
_DATE = re.compile(
    rf"(\d{{4}}|\d\d?|[a-z]{{3,9}})[-/. ](\d\d?|[a-z]{{3,9}})(?:(?:[-/.]|,? )(\d{{4}}|\d\d?))?"
    rf"(?:(?:t|,? ){_CLOCK})?"
)
_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST = (0, 1, 2), (2, 1, 0), (2, 0, 1)


@dataclass(eq=False)
class Variable:
    """A column as an array of numbers, with cached facts about its values."""

    name: str
    values: NDArray[Any]
    """The numbers, with NaN for a gap; or for each row the index of its text in `texts`."""
    texts: list[str] | None = None
    is_feature: bool = False
    is_date: bool = False
    """Whether the column's dtype is a date or a duration."""

    @property
    def words(self) -> list[str]:
        return words_in(self.name)

    @cached_property
    def sample(self) -> NDArray[Any]:
        """A fixed sample of the values from all over the column, without gaps."""
        some = self.values[sampled_rows(len(self.values))]
        return np.asarray(some[np.isfinite(some)])

    @cached_property
    def is_discrete(self) -> bool:
        """Whether the column holds texts or whole numbers."""
        return bool((self.sample == np.floor(self.sample)).all())

    @cached_property
    def is_fine_grained(self) -> bool:
        """Whether the column holds numbers that two rows seldom share by chance."""
        sizes = np.unique(self.sample, return_counts=True)[1]
        many = len(sizes) >= _FEWEST_FINE_VALUES and 4 * sizes.max() <= len(self.sample)
        return self.texts is None and bool(many)

    @cached_property
    def is_sorted(self) -> bool:
        return all(map(is_monotone, (self.sample, self.values)))

    @cached_property
    def names_rows(self) -> bool:
        """Whether each row has a value of its own that is no measurement, as an ID or a time is."""
        if len(np.unique(self.sample)) < len(self.sample):
            return False
        return (self.is_discrete or self.is_date or self.is_sorted) and int(self.sizes.max()) == 1

    @property
    def may_sort_rows(self) -> bool:
        """Whether the column describes the rows, unlike a constant, a row number or a time."""
        counts_rows = self.names_rows and self.is_discrete
        return len(self.sizes) > 1 and not (counts_rows or self.is_date)

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """For each row, the rank of its value among the distinct ones."""
        return ranks(self.values)

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.codes)

    def filled(self) -> NDArray[np.bool_]:
        if self.texts is None:
            return np.asarray(np.isfinite(self.values))
        return np.asarray(~np.array(list(map(numerals.is_gap, self.texts)))[self.values])

    def dates(self) -> list[NDArray[Any]]:
        """The texts as timestamps, once for each possible date format.

        If some format puts the rows in order, only that one is returned.
        """
        texts = np.array(self.texts, dtype=object)
        first = [text for text in texts[self.sample[:20]] if not numerals.is_gap(text)]
        if not first or not date_readings(first):
            return []
        filled, found = self.filled(), []
        known = np.bincount(self.values[filled], minlength=len(texts)) > 0
        for reading in date_readings(texts[known].tolist()):
            moments = np.full(len(texts), math.nan)
            moments[known] = reading
            found.append(moments[self.values])
        return [one for one in found if is_monotone(one[filled])][:1] or found


def words_in(name: str) -> list[str]:
    """The words of a name such as patient_id or PatientID, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def sampled_rows(rows: int, most: int = _SAMPLED_ROWS) -> NDArray[np.intp] | slice:
    """A sorted sample of at most `most` row indices, which is the same on every call."""
    if rows <= most:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False, shuffle=False))


def is_monotone(values: NDArray[Any]) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def ranks(values: NDArray[Any]) -> NDArray[np.intp]:
    """The rank of each value among the distinct ones. Small whole numbers need no sorting."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, math.inf)
    if max(-low, high) < 2**53 and high - low <= 4 * len(values):
        places = (values - values.min()).astype(np.intp)
        if values.dtype.kind != "f" or (places + low == values).all():
            return np.asarray((np.cumsum(np.bincount(places) > 0) - 1)[places])
    return np.asarray(np.unique(values, return_inverse=True)[1])


def ranks_of_keys(keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Gives what `ranks` does, and sooner for hashes, whose high bits nearly settle their order.

    NumPy sorts numbers much faster than it sorts indices, so the low bits carry each row's index.
    """
    low = np.uint64(2 ** len(keys).bit_length() - 1)
    packed = keys & ~low
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= low
    ordered = keys.take(order := packed.view(np.int64))
    # Only keys with the same high bits can be out of order, so those runs are sorted again.
    if len(highs := np.unique(ordered[np.flatnonzero(ordered[1:] < ordered[:-1])] & ~low)):
        starts, ends = ordered.searchsorted(highs), ordered.searchsorted(highs | low, "right")
        places = np.concatenate(list(map(np.arange, starts, ends)))
        settled = places[np.argsort(ordered[places], kind="stable")]
        order[places], ordered[places] = order[settled], ordered[settled]
    in_order, found = np.zeros(len(keys), np.intp), np.empty(len(keys), np.intp)
    np.cumsum(ordered[1:] != ordered[:-1], out=in_order[1:])
    found[order] = in_order
    return found


def hashed(place: int, values: NDArray[Any]) -> NDArray[np.uint64]:
    """Hashes a column. A row's key is the sum of these, so one column can be taken out again."""
    bits = np.add(values, 0.0, dtype=float).view(np.uint64)  # so that -0 is 0
    for start in range(0, len(bits), _CACHED_ROWS):
        some = bits[start : start + _CACHED_ROWS]
        some += np.uint64(place + 1)
        for _ in range(2):
            some *= _ODD
            some ^= some >> np.uint64(32)
    return np.asarray(bits)


def row_keys(columns: Iterable[NDArray[Any]], rows: int) -> NDArray[np.uint64]:
    """A hash of each row, which is equal for equal rows and almost never otherwise."""
    keys = np.zeros(rows, np.uint64)
    for place, values in enumerate(columns):
        keys += hashed(place, values)
    return keys


def of_rows(X: Any, is_feature: bool) -> list[Variable]:
    """The columns of a DataFrame, or of a dense or sparse array."""
    if frame := as_frame(X):
        return [of_array(name, cells, is_feature) for name, cells in frame.flat()]
    cells = X if hasattr(X, "nnz") else np.asarray(X).reshape(X.shape[0], -1)
    if hasattr(cells, "nnz") or (cells.shape[1] > _MOST_COLUMNS and cells.dtype.kind in "biuf"):
        return list(_of_wide(cells, is_feature))
    return [of_array(f"x{place}", one, is_feature) for place, one in enumerate(cells.T)]


def of_column(column: Column, rows: NDArray[np.intp], is_feature: bool = False) -> Variable:
    """The variable for these `rows` of a table's column."""
    if 4 * len(set(top := column.top())) <= len(top):  # then each distinct cell is read once
        return of_coded(coded.from_column(column).take(rows), is_feature)
    try:
        numbers = np.concatenate(list(map(_numbers_in, column.blocks)))
    except ValueError:
        return of_coded(coded.from_column(column).take(rows), is_feature)
    return Variable(column.name, numbers[rows], None, is_feature)


def of_array(name: str, cells: NDArray[Any], is_feature: bool = False) -> Variable:
    if cells.dtype.kind in "mM":
        moments = np.where(np.isnat(cells), math.nan, cells.astype(np.int64))
        return Variable(name, moments, None, is_feature, is_date=True)
    if cells.dtype.kind in "biuf" or set(map(type, cells)) <= {float, int, bool}:
        return Variable(name, np.ascontiguousarray(cells, float), None, is_feature)
    try:
        column = coded.from_values(name, cells)
    except InputError:  # cells such as lists
        column = coded.from_values(name, np.array(list(map(str, cells)), dtype=object))
    return of_coded(column, is_feature)


def of_coded(column: Coded, is_feature: bool = False) -> Variable:
    texts = ["" if value is None else str(value) for value in column.values]
    for mark in ".,":
        try:
            numbers = np.array([_number(text, mark) for text in texts])
        except ValueError:
            continue
        return Variable(column.title, numbers[column.codes], None, is_feature)
    return Variable(column.title, column.codes, texts, is_feature)


def bare_numbers(block: str) -> NDArray[np.float64] | None:
    """Reads a block of cells that are all numbers as JSON writes them. Else it gives None."""
    import msgspec  # which parses numbers three times as fast as `float`, and rounds them alike

    cells = block[:-1].encode(errors="replace")
    if not cells or cells.translate(None, _OF_BARE_NUMBERS):
        return None
    try:
        numbers = msgspec.json.decode(b"[%b]" % cells.replace(b"\0", b","), type=list[float])
    except msgspec.DecodeError:
        return None
    return np.fromiter(numbers, float, len(numbers))


def _numbers_in(block: str) -> NDArray[np.float64]:
    if (numbers := bare_numbers(block)) is not None:
        return numbers
    return np.fromiter(map(_number, block.split("\0")[:-1]), float)


def _number(text: str, mark: str = ".") -> float:
    try:
        return float(text.replace(mark, ".").replace("_", "?"))  # 1_2 is a name
    except ValueError:
        return math.nan if numerals.is_gap(text) else float(numerals.plain(text, mark) or "")


def _of_wide(cells: Any, is_feature: bool) -> Iterator[Variable]:
    """Yields some columns of a wide array, and one random sum of the rest that tells rows apart."""
    (rows, width), is_sparse = cells.shape, hasattr(cells, "nnz")
    chosen = np.linspace(0, width - 1, _MOST_COLUMNS).round().astype(int)
    if is_sparse:
        most = max(1, min(_MOST_COLUMNS, _MOST_SPARSE_CELLS // rows))
        chosen = np.sort(
            np.argsort(-np.bincount(cells.indices, minlength=width), kind="stable")[:most]
        )
    some = cells[:, chosen].toarray() if is_sparse else cells[:, chosen]
    yield from (of_array(f"x{at}", one, is_feature) for at, one in zip(chosen, some.T, strict=True))
    if width > len(chosen):
        weights = np.random.default_rng(0).random(width)
        weights[chosen] = 0
        # A matrix product may round equal rows differently.
        sums = (
            cells @ weights if is_sparse else np.array([np.nansum(row * weights) for row in cells])
        )
        yield Variable("the other columns", sums, None, is_feature)


def date_readings(texts: Sequence[str]) -> list[NDArray[np.float64]]:
    """The texts as numbers that rise with time, once for each date format that fits them all.

    >>> [one.argsort().tolist() for one in date_readings(["1/2/2020", "2/1/2020"])]
    [[1, 0], [0, 1]]
    >>> [len(date_readings([text])) for text in ("13.2.2020 8:00", "2020-02", "a-b")]
    [1, 1, 0]
    """
    try:
        return [np.array(list(map(_iso_seconds, texts)))]
    except (ValueError, OverflowError):
        pass
    found = []
    for order in _YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST:
        try:
            found.append(np.array([_seconds(text.lower(), order) for text in texts]))
        except ValueError:
            continue
    return found


def _iso_seconds(text: str) -> float:
    moment = datetime.fromisoformat(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _seconds(text: str, order: tuple[int, int, int]) -> float:
    """The timestamp of a date whose year, month and day stand in this order, or ValueError."""
    if order == _YEAR_FIRST and (clock := re.fullmatch(_CLOCK, text)):
        return _since_midnight(*clock.groups())
    if not (parts := _DATE.fullmatch(text)):
        raise ValueError(text)
    year, month, day = (parts[place + 1] or "" for place in order)
    if len(year) == 2 and order != _YEAR_FIRST:
        year = ("20" if year < "69" else "19") + year  # as POSIX reads it
    if len(year) != 4:
        raise ValueError(text)
    number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
    midnight = datetime(int(year), number, int(day or 1), tzinfo=UTC).timestamp()
    return midnight + _since_midnight(*parts.groups()[3:])


def _since_midnight(
    hour: str | None, minute: str | None, second: str | None, half: str | None
) -> float:
    hours = int(hour or 0) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    return 3600 * hours + 60 * int(minute or 0) + float(second or 0)
