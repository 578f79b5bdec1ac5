"""Runs a model's own code, which may raise anything, and may swallow Ctrl-C."""

import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from vcdim.errors import InputError


def one_line(error: object) -> str:
    text = " ".join(str(error).strip().partition("\n")[0].split()) or type(error).__name__
    return text if len(text) <= 300 else text[:297] + "..."


@contextmanager
def blamed_on(culprit: str) -> Iterator[list[str]]:
    """Turns errors into one line, and gives a list that fills with the distinct warnings."""
    complaints: list[str] = []
    outer = sys.exception()

    def record(message: object, *details: object, **more: object) -> None:
        if isinstance(handled := sys.exception(), KeyboardInterrupt) and handled is not outer:
            raise KeyboardInterrupt  # scikit-learn's MLP only warns, and keeps its half-made fit
        if (text := one_line(message).rstrip(".:")) not in complaints:
            complaints.append(text)

    try:
        with warnings.catch_warnings(), _interrupts_kept():
            warnings.simplefilter("always")
            warnings.showwarning = record
            yield complaints
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{culprit}: {one_line(error)}") from error


@contextmanager
def _interrupts_kept() -> Iterator[None]:
    """An interrupt that the block catches is raised again at its end."""
    interrupted = False

    def watched(handler: Callable[[int, Any], object], number: int, frame: Any) -> None:
        nonlocal interrupted
        try:
            handler(number, frame)
        except KeyboardInterrupt:
            interrupted = True
            raise

    in_main_thread = threading.current_thread() is threading.main_thread()
    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM) * in_main_thread:
            if callable(handler := signal.getsignal(number)):
                stack.callback(signal.signal, number, handler)
                signal.signal(number, partial(watched, handler))
        try:
            yield
        finally:
            if interrupted:
                raise KeyboardInterrupt
