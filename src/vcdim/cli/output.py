"""Results go to standard output; notes and progress go to standard error."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from vcdim.core.lazy import lazy_imports
from vcdim.results.base import Result, printable

with lazy_imports():
    from vcdim.core.figures import check_plot_path

if TYPE_CHECKING:
    from rich.status import Status

    from vcdim.results.drawable import Drawable
    from vcdim.results.growth_table import GrowthTable

_QUIET_SECONDS = 0.3  # a quick answer needs no progress, and is spared the import of rich
_LOG_SECONDS = 10.0


def answer_and_draw(
    question: "Callable[..., Drawable]",
    arguments: dict[str, Any],
    plot: str | None,
    show: Callable[[Any], int],
) -> int:
    """Prints the answer before drawing it, so that a full disk cannot lose a long search."""
    if plot is not None:
        check_plot_path(plot)
    with progress_line() as progress:
        result = question(**arguments, progress=progress)
    status = show(result)
    if plot is not None:
        result.plot(plot)
    return status


def show(result: Result, as_json: bool) -> int:
    """Prints a result and returns the exit status."""
    show_notes(result.notes)
    if as_json:
        for part in result._json_parts():
            click.echo(part, nl=False, color=True)  # JSON has no escape codes to look for
        click.echo()
    else:
        click.echo(str(result))
        _show_lines(f"  {line}" for line in result._listing())
    return _status(result)


def show_list(result: Result, items: Iterable[str]) -> int:
    """Prints the items alone to standard output, one to a line, so that a pipe can take them."""
    show_notes(result.notes)
    click.echo(str(result), err=True)
    _show_lines(items)
    return _status(result)


def show_csv(table: "GrowthTable") -> int:
    show_notes(table.notes)
    click.echo(table.to_csv(), nl=False)
    return _status(table)


def _show_lines(lines: Iterable[str]) -> None:
    waiting = map(printable, lines)
    while batch := list(islice(waiting, 1000)):
        click.echo("\n".join(batch))


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"note: {printable(note)}", err=True)


def _status(result: Result) -> int:
    return 130 if result.stopped == "interrupted" else 0


@contextmanager
def progress_line() -> Iterator[Callable[[object], None]]:
    """A function that shows `str` of its argument: live in a terminal, now and then in a log."""
    in_terminal = sys.stderr.isatty()
    due = time.monotonic() + (_QUIET_SECONDS if in_terminal else _LOG_SECONDS)
    status: Status | None = None

    def update(state: object) -> None:
        nonlocal due, status
        if time.monotonic() < due:
            return
        due = time.monotonic() + (0.1 if in_terminal else _LOG_SECONDS)
        text = str(state)
        if not in_terminal:
            click.echo(text, err=True)
            return
        from rich.console import Console
        from rich.text import Text

        if status is None:
            status = stack.enter_context(Console(stderr=True).status(Text(text)))
        status.update(Text(text))

    with ExitStack() as stack:
        yield update
