"""The state of a page, which is all in its link: a class, points, their labels, and a window."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, log10
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from vcdim.core.arguments import exact_text, probability
from vcdim.core.errors import InputError, counted, quoted
from vcdim.explorer.menu import Explored, explored
from vcdim.readers.options import ReadOptions

MOST_POINTS = 12
_LONGEST_NUMBER = 100  # characters
_FARTHEST = 10**15
_FINEST = 1e-9  # the least width of a window, as a share of its distance from 0 or of 1
_USUAL_RANGE = -5.0, 5.0
_MOST_SKEW = 5  # points that are spread more unevenly get a scale for each axis
_USUAL_POINTS = {
    1: (("-2.8",), ("0.5",), ("3.7",)),
    2: (("-0.5", "3"), ("3", "0.5"), ("0.5", "-3"), ("-3", "-0.5")),
}
_POSITIVE_POINTS = {
    1: (("1",), ("4",), ("8",)),
    2: (("4", "8"), ("8", "5"), ("5", "1"), ("1", "4")),
}

Coordinates = Sequence[Sequence[Fraction]]
Window = tuple[tuple[float, float], ...]
"""For each axis, the range in which points can be placed."""


class Scene(Struct, frozen=True, forbid_unknown_fields=True):
    class_text: Annotated[str, Meta(max_length=2000)] = field(default="rectangles", name="class")
    points: tuple[tuple[str, ...], ...] = ()
    """Exact coordinates, as decimals or fractions."""
    labels: str = ""
    window: Window = ()
    view: Literal["shattering", "growth"] = "shattering"
    epsilon: str = "0.1"
    delta: str = "0.05"

    def coordinates(self) -> list[tuple[Fraction, ...]]:
        return [tuple(map(_number, point)) for point in self.points]

    def with_points(self, points: Coordinates, labels: str = "") -> "Scene":
        """The scene with other points, in a window that is fitted to them."""
        if any(abs(x) > _FARTHEST for point in points for x in point):
            raise InputError("the page draws no coordinate beyond ±10^15")
        texts = tuple(tuple(map(exact_text, point)) for point in points)
        return replace(self, points=texts, labels=labels, window=()).completed()

    def in_domain(self) -> "Scene":
        """The scene, or one with positive points if the class gives its own no label."""
        shapes = explored(self.class_text).shapes
        points: Any = self.coordinates()
        if not shapes.unlabelled(points):
            return self
        positive = replace(self, points=_POSITIVE_POINTS[shapes.features], labels="", window=())
        return positive.completed()

    def completed(self) -> "Scene":
        """Checks the scene, and fills in what it lacks. Points of another dimension are dropped."""
        chosen = explored(self.class_text)
        scene = replace(
            self,
            epsilon=exact_text(probability(self.epsilon, "epsilon")),
            delta=exact_text(probability(self.delta, "delta")),
        )
        if len(set(map(len, self.points))) > 1:
            raise InputError("the points differ in their number of coordinates")
        if self.points and len(self.points[0]) != chosen.shapes.features:
            scene = replace(scene, points=(), labels="", window=())
        scene = replace(scene, points=scene.points or _USUAL_POINTS[chosen.shapes.features])
        _check_size(size := len(scene.points))
        labels = scene.labels or ("++-" * size)[:size]
        if len(labels) != size or labels.strip("+-"):
            raise InputError(
                f"expected a + or - for each of {counted(size, 'point')}, not {quoted(labels)}"
            )
        columns = [list(map(float, column)) for column in zip(*scene.coordinates(), strict=True)]
        window = scene.window if _holds(scene.window, columns) else _fitted(columns, chosen)
        return replace(scene, class_text=chosen.text, labels=labels, window=window)


def first_scene(
    hypothesis_class: str | None, points: object, options: ReadOptions
) -> tuple[Scene, tuple[str, ...]]:
    """The scene for a class and a file or list of points, and notes on how those were read."""
    scene = Scene() if hypothesis_class is None else Scene(hypothesis_class)
    chosen = explored(scene.class_text)
    if points is None:
        options.refuse_all_but((), "a page without a file of points")
        return scene.completed().in_domain(), ()
    sample = chosen.shapes.read_points(points, options)
    _check_size(len(sample.points))
    units = sample.units or [Fraction(1)] * chosen.shapes.features
    rows = [[x * unit for x, unit in zip(row, units, strict=True)] for row in sample.points]
    return scene.with_points(rows), sample.notes


def _check_size(points: int) -> None:
    if not 0 < points <= MOST_POINTS:
        raise InputError(f"the page takes 1 to {MOST_POINTS} points, not {points:,}")


@lru_cache(maxsize=256)
def _number(text: str) -> Fraction:
    pattern = r"-?[0-9]+(/0*[1-9][0-9]*|(\.[0-9]+)?(e[-+]?[0-9]{1,2})?)"
    if len(text) > _LONGEST_NUMBER or not re.fullmatch(pattern, text):
        raise InputError(
            f"the coordinate {quoted(text)} is not a decimal or a fraction "
            f"of at most {_LONGEST_NUMBER} characters"
        )
    if abs(number := Fraction(text)) > _FARTHEST:
        raise InputError("the page draws no coordinate beyond ±10^15")
    return number


def _holds(window: Window, columns: list[list[float]]) -> bool:
    """Whether the window holds the points, and floats can tell its positions apart."""
    return len(window) == len(columns) and all(
        -10 * _FARTHEST < low <= min(column) <= max(column) <= high < 10 * _FARTHEST
        and high - low >= _FINEST * max(1, abs(low))
        for (low, high), column in zip(window, columns, strict=True)
    )


def _fitted(columns: list[list[float]], chosen: Explored) -> Window:
    """The usual window if it shows the points well, and otherwise one with round ends."""
    origin = (0,) * len(columns)
    if chosen.shapes.unlabelled([origin]):  # the class turns about it or ends there
        columns = [[*column, 0] for column in columns]
    spans = [max(column) - min(column) for column in columns]
    usual = (_USUAL_RANGE,) * len(columns)
    if _holds(usual, columns) and not 0 < max(spans) < 5:
        return usual
    if chosen.shapes.needs_distances or not 0 < _MOST_SKEW * min(spans) < max(spans):
        least = 2 * _FINEST * max(1, *(abs(column[0]) for column in columns))
        spans = [max(*spans, least) if max(spans) else max(5, least)] * len(spans)
    return tuple(map(_around, columns, spans))


def _around(column: list[float], span: float) -> tuple[float, float]:
    span = max(span, 2 * _FINEST * max(1, abs(column[0])))
    step = Fraction(10) ** floor(log10(span / 6))
    half = step * ceil(Fraction(0.62 * span) / step)
    middle = step * round(Fraction(min(column) + max(column)) / 2 / step)
    return float(middle - half), float(middle + half)
