"""Answers the questions of pages, one at a time and each within a time limit."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from vcdim.core.errors import InputError
from vcdim.core.stopping import Stop, Watcher, check
from vcdim.explorer import guarantee
from vcdim.explorer.menu import MENU, entry_for, explored
from vcdim.explorer.outlines import MARGIN, SIZE
from vcdim.explorer.scene import MOST_POINTS, Scene
from vcdim.explorer.shattering import Board, largest_set

MOST_BYTES = 16_384
MOST_SECONDS = 10.0
_OTHER_POINTS = "The class gives no label to one of your points, so these are other points."
_POLL_SECONDS = 0.05
# One thread works for all sessions. Interval arithmetic has one precision for the whole process,
# and a formula's search starts from what it found last on the same thread.
_WORKER = ThreadPoolExecutor(1)


class Question(Struct, forbid_unknown_fields=True):
    page: Annotated[str, Meta(max_length=40)]
    """Tells apart the pages that are open at once."""
    serial: int
    """Rises with each question of a page."""
    ask: Literal["open", "board", "outlines", "largest", "guarantee"]
    scene: Scene | None = None
    wanted: Annotated[list[int], Meta(max_length=256)] = []
    """The labelings to outline."""


class Session:
    """Any thread may ask. A page's newer question stops the work on its older one."""

    def __init__(self, first: Scene) -> None:
        self.first = first
        """The scene of a page that brings none."""
        self._newest: dict[str, Question] = {}
        self._registering = threading.Lock()

    def answer(self, request: bytes) -> bytes:
        """Answers in JSON. Bad input gets an `error`, and a stale question `replaced`."""
        try:
            if len(request) > MOST_BYTES:
                raise InputError(f"the request is past the limit of {MOST_BYTES:,} bytes")
            answer = self._in_turn(msgspec.json.decode(request, type=Question))
        except (InputError, msgspec.DecodeError, UnicodeDecodeError) as error:
            answer = {"error": str(error)}
        except Stop as stop:
            answer = {"replaced": True} if stop.stopped == "replaced" else {"error": stop.reason}
        return msgspec.json.encode(answer)

    def _in_turn(self, question: Question) -> dict[str, Any]:
        due = time.monotonic() + MOST_SECONDS

        def stop_if_due(progress: object = None) -> None:
            if self._newest.get(question.page) is not question:
                raise Stop("replaced", "a newer question came")
            if time.monotonic() > due:
                raise Stop("time-limit", f"that takes more than {MOST_SECONDS:g} s, the limit")

        with self._registering:
            if self._newest.get(question.page, question).serial <= question.serial:
                self._newest[question.page] = question
        try:
            work = _WORKER.submit(self._worked_out, question, stop_if_due)
            while not wait([work], _POLL_SECONDS).done:
                stop_if_due()
            return work.result()
        finally:
            with self._registering:
                if self._newest.get(question.page) is question:
                    del self._newest[question.page]

    def _worked_out(self, question: Question, stop_if_due: Callable[..., None]) -> dict[str, Any]:
        with Watcher().calling(stop_if_due):
            check()
            scene = (question.scene or self.first).completed()
            match question.ask:
                case "open":
                    return _opened(scene)
                case "board":
                    return _board_for(scene).answer(scene.labels)
                case "outlines":
                    return {"outlines": _board_for(scene).outlines(question.wanted)}
                case "largest":
                    return largest_set(scene, stop_if_due)
                case "guarantee":
                    return guarantee.answer(scene)

    def stop(self) -> None:
        """Stops the work on every question."""
        with self._registering:
            self._newest.clear()


def _opened(scene: Scene) -> dict[str, Any]:
    key, noun = entry_for(explored(scene.class_text))
    shown = scene.in_domain()
    return {
        "scene": shown,
        "warning": None if shown is scene else _OTHER_POINTS,
        "key": key,
        "noun": noun,
        "menu": MENU,
        "mostPoints": MOST_POINTS,
        "picture": {"size": SIZE, "margin": MARGIN},
    }


def _board_for(scene: Scene) -> Board:
    """A flipped label or a further outline needs no new count."""
    return _board(Scene(scene.class_text, scene.points, window=scene.window))


_board = lru_cache(maxsize=4)(Board)
