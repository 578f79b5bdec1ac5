"""The widget, which carries the page's questions over the notebook's own channel."""

from fractions import Fraction
from importlib.resources import files
from threading import Thread
from typing import Any

import msgspec
from anywidget import AnyWidget
from msgspec.structs import replace
from traitlets import Dict

from vcdim.explorer.scene import Scene, first_scene
from vcdim.explorer.session import Session
from vcdim.families.theorem import witness_of
from vcdim.readers.options import NO_OPTIONS

_PAGE = files(__package__) / "page"


class Explorer(AnyWidget):  # type: ignore[misc]
    """The page of `vcdim explore` in a notebook."""

    _esm = (_PAGE / "explore.js").read_text("utf-8")
    _css = (_PAGE / "explore.css").read_text("utf-8")
    _scene = Dict().tag(sync=True)

    def __init__(self, scene: Scene) -> None:
        super().__init__(_scene=_as_json(scene))
        self._session = Session(scene)
        self.on_msg(self._asked)

    @property
    def hypothesis_class(self) -> str:
        return self._now().class_text

    @hypothesis_class.setter
    def hypothesis_class(self, text: str) -> None:
        self._show(replace(self._now(), class_text=str(text)))

    @property
    def points(self) -> list[Any]:
        """The points, which on the line are numbers. A float stands for the decimal that it prints
        as, as everywhere in vcdim, and a number that no float prints is a Fraction."""
        points: Any = [tuple(map(_plain, point)) for point in self._now().coordinates()]
        return list(witness_of(points))

    @points.setter
    def points(self, points: object) -> None:
        now = self._now()
        read, _ = first_scene(now.class_text, points, NO_OPTIONS)
        labels = now.labels if len(read.points) == len(now.points) else ""
        self._show(now.with_points(read.coordinates(), labels))

    @property
    def labels(self) -> str:
        return self._now().labels

    @labels.setter
    def labels(self, labels: str) -> None:
        self._show(replace(self._now(), labels=str(labels)))

    def _now(self) -> Scene:
        return msgspec.convert(self._scene, Scene)

    def _show(self, scene: Scene) -> None:
        self._scene = _as_json(scene.completed())

    def _asked(self, widget: object, message: dict[str, str], buffers: object) -> None:
        """Answers on a thread, so that the kernel is free to hand over a newer question."""
        Thread(target=self._answer, args=(message,), daemon=True).start()

    def _answer(self, message: dict[str, str]) -> None:
        answer = b'{"error": "vcdim failed on this question"}'
        try:
            answer = self._session.answer(message["question"].encode(errors="replace"))
        finally:
            self.send({"to": message["from"], "answer": answer.decode()})


def _as_json(scene: Scene) -> Any:
    return msgspec.json.decode(msgspec.json.encode(scene))


def _plain(number: Fraction) -> int | float | Fraction:
    if number.denominator == 1:
        return int(number)
    return float(number) if Fraction(repr(float(number))) == number else number
