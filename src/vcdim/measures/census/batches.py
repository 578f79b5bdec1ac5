"""Classes in batches that the native kernel takes whole. It declines any that it cannot settle."""

import json
import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import chain, islice
from typing import Any

from vcdim import _core
from vcdim.core.bits import labeling_of
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, option, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families import registry
from vcdim.families.tabulated import TabulatedClass
from vcdim.readers.options import ReadOptions
from vcdim.readers.text import File, Path, display_name, opened

with lazy_imports():
    from vcdim.families.explicit import ExplicitClass
    from vcdim.readers.sources import read_class

Size = Callable[[], int]
"""A function that says about how many classes the next batch should have."""

WORD = 64
MOST_STEPS = 2**22  # some milliseconds, after which the general search is the quicker
_TOO_LARGE = 0, 2**31
_BYTES_OF_A_GRAPH = 8
_MOST_CELLS = 2**22  # in a batch from an array
_LONGEST_LINE = 2**26


class Batch(ABC):
    has_graphs = False

    @abstractmethod
    def measured(self, measures: Sequence[_core.Measure], job: _core.Job) -> _core.Census: ...

    @abstractmethod
    def source(self, place: int) -> tuple[object, ReadOptions] | None:
        """The class at this place, as `dimension` takes it. None for a blank line or a comment."""

    def example(self, place: int) -> str | None:
        return None


@dataclass
class Graphs(Batch):
    lines: bytes
    options: ReadOptions
    has_graphs = True

    def measured(self, measures: Sequence[_core.Measure], job: _core.Job) -> _core.Census:
        is_closed = self.options.neighborhoods != "open"
        return _core.Census.of_graphs(measures, MOST_STEPS, self.lines, is_closed, job)

    def source(self, place: int) -> tuple[object, ReadOptions] | None:
        if not (text := self.example(place)) or text[0] in "#%":
            return None
        options = replace(self.options, file_format="graph6", encoding=None)
        if not re.fullmatch(":?[?-~]+", text):
            raise InputError(f"{quoted(text)} is neither graph6 nor sparse6")
        try:
            graph = read_class(File("", text.encode(), options), None, options)
        except InputError as error:
            raise InputError(str(error).removeprefix(", line 1: ")) from None
        return ExplicitClass(graph), ReadOptions()

    def example(self, place: int) -> str:
        return re.sub("^>>(graph|sparse)6<<", "", _text(self._split[place]))

    @cached_property
    def _split(self) -> list[bytes]:
        return self.lines.split(b"\n")


@dataclass
class Tables(Batch):
    """A batch of Python objects. One that is no class is declined, to be reported in its turn."""

    items: Sequence[Any]
    options: ReadOptions
    words: Any = field(default_factory=lambda: array("Q"))

    def __post_init__(self) -> None:
        if self.options.kind == "sets":  # Among all small classes, some have a table's shape.
            self.options = replace(self.options, header=False, row_names=False, padding=False)
        for place in range(0 if len(self.words) else len(self.items)):
            found: Iterable[int] = _TOO_LARGE
            with suppress(InputError):
                found = _as_words(*source) if (source := self.source(place)) else found
            self.words.extend(found)

    def measured(self, measures: Sequence[_core.Measure], job: _core.Job) -> _core.Census:
        return _core.Census.of_tables(measures, MOST_STEPS, self.words, job)

    def source(self, place: int) -> tuple[object, ReadOptions] | None:
        return self.items[place], self.options


class JsonLines(Tables):
    def source(self, place: int) -> tuple[object, ReadOptions] | None:
        if not (text := self.example(place)):
            return None
        try:
            table = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"{quoted(text)} is not JSON") from None
        if not isinstance(table, list | dict):  # a text would be taken for a name or a path
            raise InputError(f"{quoted(text)} is no list of rows")
        return table, replace(self.options, encoding=None)

    def example(self, place: int) -> str:
        return _text(self.items[place])


def of_file(path: Path, options: ReadOptions, size: Size) -> Iterator[Batch]:
    """Cuts a file into batches. Unless it is stated, the first line with text sets the format."""
    stated, options = options.file_format, replace(options, file_format=None)
    for lines in _whole_lines(path, options.encoding, size):
        if b"\0" in lines and not stated:
            raise InputError(
                f"{display_name(path)} is not a text file, or needs {option('encoding')}"
            )
        first = _text(BytesIO(lines.lstrip()).readline())
        # graph6 starts with a bracket only for 28 or 60 vertices, and has no digit or comma.
        is_json = re.match(r"[\[{]", first) and not re.fullmatch("[?-~]{64,}", first)
        stated = stated or (first and ("jsonl" if is_json else "graph6"))
        if stated == "jsonl" or (first and options.kind in ("matrix", "sets")):
            yield JsonLines(lines.removesuffix(b"\n").split(b"\n"), options)
        else:
            yield Graphs(lines, options)


def of_objects(classes: Iterable[Any], options: ReadOptions, size: Size) -> Iterator[Batch]:
    if getattr(classes, "ndim", None) == 3 and not options.stated():
        yield from _of_array(classes, options, size)
        return
    waiting = iter(classes)
    while items := list(islice(waiting, min(size(), 1000))):
        yield Tables(items, options)


def _of_array(classes: Any, options: ReadOptions, size: Size) -> Iterator[Batch]:
    import numpy as np

    start, (count, members, points) = 0, classes.shape
    is_plain = type(classes) in (np.ndarray, np.memmap) and classes.dtype.kind in "biuf"
    width, most = -(-points // WORD), 1 + _MOST_CELLS // (1 + members * max(points, WORD))
    while start < count:
        some = classes[start : (start := start + min(size(), most))]
        if not (is_plain and _fits(members, points)):
            yield Tables(some, options)
            continue
        ones = some == 1
        is_valid = (ones | (some == 0)).all(axis=(1, 2))
        if not (is_valid.all() or (is_valid | (ones | (some == -1)).all(axis=(1, 2))).all()):
            yield Tables(some, options)
            continue
        padded = np.zeros((len(some), members, WORD * width), bool)
        padded[..., :points] = ones
        words = np.empty((len(some), 2 + members * width), np.uint64)
        words[:, :2] = members, points
        words[:, 2:] = np.packbits(padded, bitorder="little").view("<u8").reshape(len(some), -1)
        yield Tables(some, options, words.ravel())


def _fits(members: int, points: int) -> bool:
    """Whether one of the native kernel's sizes of table holds so many members and points."""
    return max(members, points) <= 4 * WORD or (members <= 16 * WORD and points <= WORD)


def _as_words(source: Any, options: ReadOptions) -> Iterable[int]:
    if type(source) is list and source and _fits(len(source), 0) and not options.stated():
        with suppress(TypeError):  # the commonest form needs no reader
            widths, cells = {len(row) for row in source if type(row) is list}, {*chain(*source)}
            is_plain = all(type(row) is list for row in source) and len(widths) == 1
            if is_plain and cells <= {0, 1} and max(widths) and _fits(len(source), *widths):
                return _table_in_words(list(map(labeling_of, source)), *widths)
    family = registry.resolve(source, None, options)
    if not (isinstance(family, TabulatedClass) and _fits(family.member_count, family.point_count)):
        return _TOO_LARGE
    rows = [row for _, row in family.definition.rows(range(family.point_count), Budget())]
    return _table_in_words(rows, family.point_count)


def _table_in_words(rows: list[int], points: int) -> Iterable[int]:
    shifts = range(0, points, WORD)
    words = rows if len(shifts) == 1 else [(row >> at) % 2**WORD for row in rows for at in shifts]
    return len(rows), points, *words


def _whole_lines(path: Path, encoding: str | None, size: Size) -> Iterator[bytes]:
    with opened(path, encoding) as read:
        rest = b""
        while chunk := read(_BYTES_OF_A_GRAPH * size()):
            if end := chunk.rfind(b"\n") + 1:
                yield rest + memoryview(chunk)[:end]  # one copy, not two
                rest = b""
            rest += chunk[end:]
            if len(rest) > _LONGEST_LINE:
                raise InputError(f"{display_name(path)} has a line of over {_LONGEST_LINE:,} bytes")
        yield from filter(None, [rest])


def _text(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").strip()
