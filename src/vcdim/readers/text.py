"""Reads a path as text, however it was compressed, encoded or broken into lines."""

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from importlib import import_module
from typing import Any, TypeVar

from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError, counted, option
from vcdim.readers.options import NO_OPTIONS, ReadOptions

MOST_BYTES = 2**30
LISTED = 12

Path = str | os.PathLike[str]
T = TypeVar("T")

_PACKERS = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY": "bz2", rb"\xfd7zXZ\0": "lzma"}
_WESTERN = ["windows-1252", "latin-1"]
_BLOCK = 2**16


class File:
    """A file's bytes, its text if it has any, and the notes on how it was read."""

    line_word = "line"

    def __init__(self, name: str, data: bytes, options: ReadOptions = NO_OPTIONS) -> None:
        self.name, self.data, self.options = name, data, options
        self.suffix = os.path.splitext(re.sub(r"\.(gz|bz2|xz)$", "", name.lower()))[1]
        self.notes: list[str] = []

    @cached_property
    def content(self) -> str:
        """The text, with every line ending in a plain newline. The bytes are then freed."""
        content = self._decoded() if self.data.strip(b"\xef\xbb\xbf\xfe\xff\0") else ""
        if "\0" in content:
            raise InputError(f"{self.name} is not a text file, or needs {option('encoding')}")
        # Joined files have byte-order marks in the middle, and DOS ends a file with Ctrl-Z.
        content = content.replace("\ufeff", "").rstrip("\x1a")
        if "\r" in content:
            content = content.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if skipped := self.options.skip_rows:  # they stay as blank lines, which keeps the numbers
            lines = content.split("\n", skipped)
            content = "".join("\n" * skipped + rest for rest in lines[skipped:])
        if not content or content.isspace():
            raise InputError(f"{self.name} is empty{' past the skipped rows' * bool(skipped)}")
        self.data = b""
        return content

    def _decoded(self) -> str:
        if stated := self.options.encoding:
            try:
                return self.data.decode(stated)
            except UnicodeError as error:
                raise InputError(f"{self.name} is not {stated}: {error}") from None
        from bs4.dammit import EncodingDetector, UnicodeDammit

        # A saved result names the encoding that XML declared, if it was read by it.
        declared = EncodingDetector.find_declared_encoding(self.data[:200])
        named = [declared] if declared and not self.options.rechecking else []
        text = UnicodeDammit(self.data, user_encodings=["utf-8", *named, *_WESTERN])
        if text.original_encoding in {*named} - {"utf-8"}:
            self.options = replace(self.options, encoding=text.original_encoding)
        elif text.original_encoding in _WESTERN:
            self.notes.append(
                f"{self.name} is not UTF-8, so it was read as {text.original_encoding.title()}; "
                f"{option('encoding')} names another"
            )
        return text.unicode_markup or ""

    @cached_property
    def opening(self) -> str:
        """The comments at the top and the next lines, where a format has its signature."""
        comments = re.match(r"(?:[ \t]*+(?:[#%].*+|c\b.*+)?\n)*", self.content)
        return self.content[: (comments.end() if comments else 0) + 2000]

    def blocks(self, start: int = 0) -> Iterator[str]:
        """Yields runs of whole lines, so that a long file is never split all at once."""
        while start < len(self.content):
            end = self.content.find("\n", start + _BLOCK) + 1 or len(self.content)
            yield self.content[start:end]
            start = end

    def lines(self, start: int = 0) -> Iterator[tuple[int, str]]:
        """Yields each line from this offset on with its number, which counts from 1."""
        blocks = (block.removesuffix("\n").split("\n") for block in self.blocks(start))
        return enumerate((line for block in blocks for line in block), self.line_at(start))

    def line_at(self, offset: int) -> int:
        return self.content.count("\n", 0, offset) + 1

    def line_of(self, text: str) -> int:
        """The first line that holds this text, other than within a longer word."""
        found = re.search(rf"(?<![\w.-]){re.escape(text)}(?![\w.-])", self.content)
        return self.line_at(found.start() if found else 0)

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.name}, {self.line_word} {line}: {message}")

    def note(self, line: int, message: str) -> None:
        self.notes.append(str(self.error(line, message)))


def listed(items: Sequence[str], total: int | None = None) -> str:
    """The first few items, and how many more there are."""
    shown = items[:LISTED]
    more = (total or len(items)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def check_limit(name: str, size: int, most: int, what: str) -> None:
    """Refuses a size past its limit. Call this before allocating."""
    if size > most:
        raise InputError(f"{name} has {size:,} {what}, past the limit of {most:,}")


@lru_cache(maxsize=64)  # a loop over small arrays would spend a twentieth of its time here
def sizes(what: str, **counts: int) -> str:
    """Describes a source for a result, such as "matrix, 4 rows, 1 column"."""
    return ", ".join([what.strip(), *map(counted, counts.values(), counts)])


def either(keyword: str) -> str:
    """The advice that ends a refusal: to set this keyword to true or to false."""
    return f"say {option(keyword, True)} or {option(keyword, False)}"


def display_name(path: Path) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_text(path: Path, options: ReadOptions = NO_OPTIONS) -> File:
    name, chunks, length = display_name(path), [], 0
    size = os.path.getsize(path) if path != "-" and os.path.isfile(path) else 0
    check_limit(name, size, MOST_BYTES, "bytes")
    with opened(path) as read:
        while chunk := read(max(size - length, 2**22)):  # a plain file then needs no copy
            chunks.append(chunk)
            check_limit(name, length := length + len(chunk), MOST_BYTES, "bytes or more")
    return File(name, b"".join(chunks), options)


@contextmanager
def opened(path: Path, encoding: str | None = None) -> Iterator[Callable[[int], bytes]]:
    """Reads a file or standard input, unpacked if need be, and as UTF-8 from `encoding`."""
    name, packer = display_name(path), None

    def guarded(step: Callable[..., T], *arguments: object) -> T:
        try:
            return step(*arguments)
        except UnicodeError as error:
            raise InputError(f"{name} is not {encoding}: {error}") from None
        except MemoryError:
            raise
        except Exception as error:  # each packer has errors of its own
            damaged = f"the {packer} data is damaged or cut short"
            raise InputError(f"{name}: {getattr(error, 'strerror', None) or damaged}") from None

    if path == "-" and sys.stdin is None:
        raise InputError("standard input is closed")
    if path != "-" and (os.path.isdir(path) or not os.path.exists(path)):
        fault = " is a folder, not a file" if os.path.isdir(path) else ": no such file"
        raise InputError(f"{name or repr('')}{fault}")
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if path == "-" else guarded(open, path, "rb")
        if path != "-":
            stack.enter_context(stream)
        elif not hasattr(stream, "peek"):
            stream = io.BufferedReader(stream)
        start = guarded(stream.peek, 8)
        if packer := next((one for magic, one in _PACKERS.items() if re.match(magic, start)), None):
            stream = import_module(packer).open(stream)
        read = codecs.EncodedFile(stream, "utf-8", encoding).read if encoding else stream.read1
        yield partial(guarded, read)
