"""The table of formats. Each module here has a `FORMAT`, and its name is the one `--format` takes.

A file is read in the format whose signature it has. Failing that the name given decides, then the
suffix, and then the plain format for the kind of data that was asked for.
"""

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from vcdim import plugins
from vcdim.arguments import choice
from vcdim.errors import InputError
from vcdim.readers.text import File

if TYPE_CHECKING:
    from vcdim.readers.incidence import Incidence
    from vcdim.readers.table import Table

KINDS = ("matrix", "sets", "graph")
_PLAIN = {"matrix": "csv", "sets": "set-list", "graph": "edge-list", "table": "csv"}
_FEW_LINES = 4  # so short a list has another format's shape by chance


class Reading(NamedTuple):
    """What was asked for."""

    kind: str | None
    directed: bool = False
    graph: int | None = None
    named: bool = False
    """The format was chosen by its own name."""
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None


class Format(NamedTuple):
    title: str
    gives: tuple[str, ...]
    """Some of `KINDS` and "table", the usual one first."""
    read: "Callable[[File, Reading], Incidence | Table]"
    suffixes: tuple[str, ...] = ()
    shared_suffixes: tuple[str, ...] = ()
    """Plain lists have these too, so they yield to --format."""
    magic: bytes | None = None
    signature: Callable[[File], object] | None = None
    resembles: Callable[[File, str | None], object] | None = None
    """For a format without a signature: whether a file asked for as this kind has its shape."""
    presumed: bool = False
    """That shape is evidence enough. Otherwise the file is refused, with the format's name."""
    several: bool = False


def load(name: str) -> Format:
    found: Format = plugins.load(sys.modules[__name__], name).FORMAT
    return found


def names(kind: str | None = None) -> tuple[str, ...]:
    every = plugins.names_in(sys.modules[__name__])
    return every if kind is None else tuple(name for name in every if kind in load(name).gives)


def opens_with(word: str, pattern: str) -> Callable[[File], object]:
    """A signature: a line near the top. `word` is in it, and spares most files the pattern."""
    return lambda file: (
        word in file.opening.lower() and re.search(rf'(?im)^[ \t"]*(?:{pattern})', file.opening)
    )


def choose(file: File, kind: str | None, named: str | None = None) -> str:
    """The name of the format to read in. It refuses a file that is not what it was said to be."""
    every = {name: load(name) for name in names()}
    named = named and choice(named, "format", every)

    def first(test: Callable[[Format], object]) -> str | None:
        return next((name for name, one in every.items() if test(one)), None)

    shown = first(lambda one: one.magic and re.match(one.magic, file.data))
    by_suffix = first(lambda one: file.suffix in one.suffixes)
    if not (shown or ((named or by_suffix) and every[named or by_suffix or ""].magic)):
        shown = first(lambda one: one.signature and one.signature(file))
    if named and shown not in (None, named):
        raise InputError(f"{file.name} looks like {shown}, not {named}")
    if by_suffix and kind == "table" and not every[by_suffix].magic:
        by_suffix = by_suffix if kind in every[by_suffix].gives else None
    name = shown or named or by_suffix
    if name is None:
        hinted = first(lambda one: file.suffix in one.shared_suffixes)
        asked = kind or (hinted and every[hinted].gives[0])
        alike = [key for key, one in every.items() if one.resembles and one.resembles(file, asked)]
        name = next((name for name in alike if name == hinted or every[name].presumed), None)
        name = name or (_PLAIN[kind] if kind else hinted)
        if alike and name not in alike:
            doubt = f"{file.name} has the shape of {' and of '.join(alike)}, with a line of counts"
            if name and file.content.strip().count("\n") < _FEW_LINES:
                file.notes.append(f"{doubt}, but was read as {name}")
            else:
                plain = f", or --format {name} if that line is data" if name else ""
                raise InputError(f"{doubt}; name the one that it is with --format{plain}")
    if name is None:
        raise InputError(
            f"{file.name} could be a matrix, a list of sets or an edge list; "
            "say which with --format matrix, sets or graph"
        )
    gives = every[name].gives
    if kind not in gives and (kind or gives == ("table",)):
        raise InputError(
            f"{file.name} looks like {name}, which is read as {' or '.join(gives)}, "
            f"and not as {kind or 'a class'}"
        )
    return name


def attempt(read: "Callable[[], Incidence]", file: File) -> "Incidence | None":
    """What a reader makes of a file, if it can. It leaves no note."""
    notes = len(file.notes)
    try:
        return read()
    except InputError:
        return None
    finally:
        del file.notes[notes:]
