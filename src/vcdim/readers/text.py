"""From a path to text, however it was compressed, encoded or broken into lines."""

import io
import json
import math
import os
import re
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import IO

from vcdim.caching import cached_property
from vcdim.errors import InputError

MOST_BYTES = 2**30
LISTED = 12

Path = str | os.PathLike[str]

_PACKERS = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY": "bz2", rb"\xfd7zXZ\0": "lzma"}
_GUESSED = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}
_BLOCK = 2**16


class File:
    """A file's bytes, its text if it has any, and the notes on how it was read."""

    line_word = "line"

    def __init__(self, name: str, data: bytes, suffix: str = "") -> None:
        self.name, self.data, self.suffix = name, data, suffix
        self.notes: list[str] = []

    @cached_property
    def content(self) -> str:
        """The text, with every line ending in a plain newline. The bytes are let go."""
        from charset_normalizer import from_bytes

        # In order of trust, since the library ranks for prose and takes ∅ for Windows-1252.
        encodings = [json.detect_encoding(self.data).replace("-", "_"), "utf_8", *_GUESSED]
        readings = from_bytes(
            self.data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
        )
        reading = min(readings, key=lambda one: encodings.index(one.encoding))
        content = str(reading)
        if "\0" in content:
            raise InputError(f"{self.name} is not a text file, or is UTF-16 that lacks its mark")
        if guess := _GUESSED.get(reading.encoding):
            self.notes.append(f"{self.name} is not UTF-8, so it was read as {guess}")
        # Joined files have byte-order marks in the middle, and DOS ends a file with Ctrl-Z.
        content = content.removeprefix("ï»¿").replace("\ufeff", "").rstrip("\x1a")
        if "\r" in content:
            content = content.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if not content or content.isspace():
            raise InputError(f"{self.name} is empty")
        self.data = b""
        return content

    @cached_property
    def opening(self) -> str:
        """The comments at the top and the next lines, where a format has its signature."""
        comments = re.match(r"(?:[ \t]*+(?:[#%].*+|c\b.*+)?\n)*+", self.content)
        return self.content[: (comments.end() if comments else 0) + 2000]

    def blocks(self, start: int = 0) -> Iterator[str]:
        """Runs of whole lines, so that a long file is never split all at once."""
        while start < len(self.content):
            end = self.content.find("\n", start + _BLOCK) + 1 or len(self.content)
            yield self.content[start:end]
            start = end

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, from 1."""
        blocks = (block.removesuffix("\n").split("\n") for block in self.blocks())
        return enumerate((line for block in blocks for line in block), 1)

    def line_at(self, offset: int) -> int:
        return self.content.count("\n", 0, offset) + 1

    def error(self, line: int, message: str, column: int | None = None) -> InputError:
        place = "" if column is None else f", column {column}"
        return InputError(f"{self.name}, {self.line_word} {line}{place}: {message}")

    def note(self, line: int, message: str) -> None:
        self.notes.append(str(self.error(line, message)))


def listed(items: Sequence[str], total: int | None = None) -> str:
    """The first few items, and how many more there are."""
    shown = items[:LISTED]
    more = (total or len(items)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def display_name(path: Path) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_text(path: Path) -> File:
    """A file or standard input, unpacked if it is compressed."""
    name = display_name(path)
    try:
        if path == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed")
            data = _read_within_limit(name, sys.stdin.buffer)
        elif os.path.isdir(path):
            raise InputError(f"{name} is a folder, not a file")
        elif not os.path.exists(path):
            raise InputError(f"{name or repr('')}: no such file")
        else:
            _check_length(name, os.path.getsize(path))
            with open(path, "rb") as file:
                data = _read_within_limit(name, file)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    if packer := next((one for magic, one in _PACKERS.items() if re.match(magic, data)), None):
        try:
            data = _read_within_limit(name, import_module(packer).open(io.BytesIO(data)))
        except (InputError, MemoryError):
            raise
        except Exception:  # each packer has errors of its own
            raise InputError(f"{name}: the {packer} data is damaged or cut short") from None
    return File(name, data, os.path.splitext(re.sub(r"\.(gz|bz2|xz)$", "", name.lower()))[1])


def _read_within_limit(name: str, file: IO[bytes] | io.BufferedIOBase) -> bytes:
    chunks, length = [], 0
    while chunk := file.read(2**22):
        length += len(chunk)
        _check_length(name, length)
        chunks.append(chunk)
    return b"".join(chunks)


def _check_length(name: str, length: int) -> None:
    if length > MOST_BYTES:
        raise InputError(f"{name} is past the limit of {MOST_BYTES:,} bytes")
