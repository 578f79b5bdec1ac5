"""An assessment or a certification as one HTML file that needs no network and runs no script."""

import os
from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

from vcdim.assessment.report.page import page
from vcdim.errors import InputError
from vcdim.files import write_atomically
from vcdim.results.evaluation import Evaluation

Path = str | os.PathLike[str]

_LONGEST_ARGUMENT = 400


def check_report_path(path: Path | None, source: object) -> None:
    """Call it before fitting, so that a bad path loses nothing."""
    if path is None:
        return
    name = os.fspath(path)
    if not name or os.path.isdir(name):
        raise InputError(f"cannot write the report to {name or repr('')}: give a file's name")
    if not os.path.isdir(os.path.dirname(name) or "."):
        raise InputError(f"cannot write the report to {name}: its folder does not exist")
    both_exist = isinstance(source, str | os.PathLike) and all(map(os.path.exists, (name, source)))
    if both_exist and os.path.samefile(name, source):  # type: ignore[arg-type]
        raise InputError(f"cannot write the report to {name}: that is the table itself")


def write_report(result: Evaluation, path: Path, command: str) -> None:
    write_atomically(path, page(result, command).encode())


def python_call(function: Callable[..., object], arguments: Mapping[str, Any]) -> str:
    """The call as a report shows it: without defaults, and with data by their type alone."""

    def shown(name: str, value: Any) -> str:
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        is_data = name in ("X", "y", "truth", "predictions", "table", "by", "group")
        if is_data and not isinstance(value, str | int | None):
            return f"<{type(value).__name__}>"
        text = repr(value) if isinstance(value, str) else " ".join(repr(value).split())
        return text if len(text) <= _LONGEST_ARGUMENT else text[:_LONGEST_ARGUMENT] + "..."

    given: list[str] = []
    for name, parameter in signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            given += (f"{key}={shown(key, value)}" for key, value in arguments[name].items())
        elif (text := shown(name, arguments[name])) != repr(parameter.default):
            given.append(f"{name}={text}")
    return f"vcdim.{function.__name__}({', '.join(given)})"
