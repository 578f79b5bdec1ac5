"""What a user can state about a source, so that nothing about it has to be guessed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypedDict

from vcdim.arguments import choice, truth, whole_number
from vcdim.errors import InputError, option, quoted

KINDS = ("matrix", "sets", "graph")
_DECIMALS = {"point": ".", "comma": ","}
_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " ", r"\s+": " "}


class ReadKeywords(TypedDict, total=False):
    """The keywords of every function that reads a source. docs/files.md explains each."""

    format: str | None
    encoding: str | None
    skip_rows: int | None
    separator: str | None
    header: bool | None
    row_names: bool | None
    columns: str | Iterable[str | int] | None
    decimal: str | None
    sheet: str | None
    graph: int | None
    directed: bool
    neighborhoods: str | None


@dataclass(frozen=True)
class ReadOptions:
    """The keywords once they are checked. None leaves a question to the source."""

    kind: str | None = None
    """One of `KINDS`. The keyword `format` gives this or `file_format`."""
    file_format: str | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    """Lines at the top that are no part of the data."""
    separator: str | None = None
    """One character. A space stands for any run of blanks."""
    header: bool | None = None
    row_names: bool | None = None
    columns: str | tuple[object, ...] | None = None
    """The features, the points, or the two ends of an edge."""
    decimal: str | None = None
    """The mark itself: a point or a comma."""
    sheet: str | None = None
    graph: int | None = None
    """Which of a file's graphs, counting from 1."""
    directed: bool | None = None
    neighborhoods: str | None = None

    @classmethod
    def checked(cls, keywords: Mapping[str, Any]) -> "ReadOptions":
        """From `ReadKeywords`, as a caller or the command line gives them."""
        if unknown := keywords.keys() - ReadKeywords.__annotations__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        return cls.from_saved(keywords)

    @classmethod
    def from_saved(cls, saved: Mapping[str, Any]) -> "ReadOptions":
        """From what `saved` gave. Other keys are ignored."""
        given = {key: value for key, value in saved.items() if value is not None}
        options = {key: check(given[key]) for key, check in _CHECKS.items() if key in given}
        if "format" in given:
            name = _word(given["format"])
            options["kind" if name in KINDS else "file_format"] = name
        return cls(**options)

    def stated(self) -> dict[str, Any]:
        values = ((one.name, getattr(self, one.name)) for one in fields(self))
        return {name: value for name, value in values if value is not None}

    def saved(self) -> dict[str, Any]:
        """As a result holds them under `source`, for `verify` to read the source alike."""
        stated = {"format" if key == "kind" else key: one for key, one in self.stated().items()}
        if isinstance(self.columns, tuple):
            stated["columns"] = list(map(str, self.columns))
        return stated

    def refuse(self, names: Iterable[str], what: str) -> None:
        """An option that would have no effect is a mistake, and is not passed over."""
        for name in names:
            if (value := getattr(self, name)) is not None:
                keyword = "format" if name in ("kind", "file_format") else name
                shown = option(keyword, value if isinstance(value, bool) else None)
                raise InputError(f"{shown} does not apply to {what}")

    def refuse_all_but(self, names: Iterable[str], what: str) -> None:
        self.refuse(sorted(self.stated().keys() - names), what)


NO_OPTIONS = ReadOptions()


def _word(value: object) -> str:
    return str(value).strip().lower()


def _encoding(name: object) -> str:
    try:
        b"vcdim".decode(str(name), "ignore")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {quoted(name)}; try utf-8 or cp1251") from None
    return str(name)


def _separator(text: object) -> str:
    separator = _SEPARATORS.get(_word(text), str(text))
    if len(separator) != 1 or separator in '"\r\n\0' or separator.isalnum():
        raise InputError(f"a separator is one mark such as ;, or tab or space, not {quoted(text)}")
    return separator


def _decimal(mark: Any) -> str:
    return mark if mark in (".", ",") else _DECIMALS[choice(mark, "decimal mark", _DECIMALS)]


def _columns(names: object) -> object:
    if isinstance(names, str):
        return names
    return tuple(names) if isinstance(names, Iterable) else (names,)


_CHECKS: dict[str, Any] = {
    "file_format": _word,
    "encoding": _encoding,
    "skip_rows": lambda count: whole_number(count, "the number of rows to skip", 0, 2**31),
    "separator": _separator,
    "header": lambda value: truth(value, "value for header"),
    "row_names": lambda value: truth(value, "value for row_names"),
    "columns": _columns,
    "decimal": _decimal,
    "sheet": str,
    "graph": lambda place: whole_number(place, "the graph's number", 1),
    "directed": lambda value: truth(value, "value for directed") or None,
    "neighborhoods": lambda kind: choice(kind, "kind of neighborhood", ("closed", "open")),
}
