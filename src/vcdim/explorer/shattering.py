"""The first view: which labelings the points get, with a member or an obstacle for each."""

import re
import shlex
import time
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from vcdim.api.capacity import dimension, growth
from vcdim.core.bits import from_signs, ones_of
from vcdim.core.errors import InputError
from vcdim.core.stopping import Budget, check
from vcdim.explorer.menu import explored
from vcdim.explorer.outlines import LARGE, SMALL, Outliner
from vcdim.explorer.scene import MOST_POINTS, Scene
from vcdim.families.theorem import point_of
from vcdim.measures.members import realize
from vcdim.readers.options import NO_OPTIONS
from vcdim.results.capacity import Dimension
from vcdim.shapes.convex import on_a_circle

_SECONDS_FOR_OUTLINES = 0.15  # the page shows these, and then asks for more
_SECONDS_TO_SEARCH = 4
_SHOWN_OF_INFINITELY_MANY = 7


class Board:
    """A class on some points. It serves every labeling of them."""

    def __init__(self, scene: Scene) -> None:
        self._chosen, self._scene, self._size = explored(scene.class_text), scene, len(scene.points)
        try:
            self._sample = self._chosen.counter.read_points(scene.coordinates(), NO_OPTIONS)
        except InputError as error:
            named = re.sub(r"^the table, row (\d+)", _as_letter, str(error))
            raise InputError(named) from None
        self._found = self._chosen.counter.labelings(self._sample.points, Budget())

    def answer(self, labels: str) -> dict[str, Any]:
        """Marks each labeling, and explains the given one."""
        labeling, found, total = from_signs(labels), self._found, 1 << self._size
        lower, upper = growth_bounds(self._chosen.text, self._size)
        name = shlex.quote(self._chosen.text)
        answer: dict[str, Any] = {
            "marks": "".join("+" if one in found else "x" for one in range(total)),
            "count": (len(found), len(found)),
            "growth": (max(lower, len(found)), upper),
            "command": f"vcdim count {name} points.csv --labels={labels}",
        }
        if labeling in found:
            return answer | {"outline": self._outliner().path(labeling, LARGE)}
        realized = realize(self._chosen.counter, self._sample, labels, Budget())
        answer["obstacle"] = realized.get("obstacle")
        # A member that takes in a - shows better what goes wrong than one that leaves out a +.
        nearest = min(found, key=lambda one: ((one ^ labeling).bit_count(), -one.bit_count(), one))
        outline = self._outliner().path(nearest, LARGE)
        return answer | {"nearest": {"outline": outline, "wrong": [*ones_of(nearest ^ labeling)]}}

    def outlines(self, wanted: Iterable[int]) -> dict[str, str | None]:
        """Outlines for the small pictures: the first of those wanted, as many as are quick."""
        outliner, due = self._outliner(), time.monotonic() + _SECONDS_FOR_OUTLINES
        paths = {}
        for labeling in wanted:
            check()
            occurs = labeling in self._found
            paths[str(labeling)] = outliner.path(labeling, SMALL) if occurs else None
            if time.monotonic() > due:
                break
        return paths

    def _outliner(self) -> Outliner:
        return Outliner(self._chosen, self._scene, self._sample, Budget())


def _as_letter(row: re.Match[str]) -> str:
    return f"point {chr(ord('A') + int(row[1]))}"


@lru_cache(maxsize=512)
def growth_bounds(class_text: str, points: int) -> tuple[int, int]:
    """Bounds on G(points) that need no search."""
    result = growth(explored(class_text).family, points)
    fewer = growth_bounds(class_text, points - 1)[0] if points > 1 else 0  # G never falls
    return max(result.lower, fewer), result.upper or 1 << points


def largest_set(scene: Scene, progress: Callable[[object], None]) -> dict[str, Any]:
    """A scene with a largest shattered set that is known, or with as much of one as fits."""
    chosen = explored(scene.class_text)
    result = dimension(chosen.family, progress=progress)
    points = _shattered_points(scene, result, progress)[:MOST_POINTS]
    if not points:
        raise InputError(f"no shattered set of {chosen.family.name} was found")
    rows = [list(map(Fraction, point_of(one))) for one in points]
    labels = ("+-" * len(rows))[: len(rows)]
    return {"scene": scene.with_points(rows, labels), "dimension": dimension_bounds(result)}


def _shattered_points(scene: Scene, known: Dimension, progress: Callable[[object], None]) -> Any:
    chosen = explored(scene.class_text)
    if known.witness:
        return known.witness
    size = min(known.lower, _SHOWN_OF_INFINITELY_MANY if known.infinite else MOST_POINTS)
    evenly = on_a_circle(size) if chosen.features == 2 else [(at + 1,) for at in range(size)]
    if len(chosen.counter.labelings(evenly, Budget())) == 1 << size:
        return evenly
    searched = dimension(
        chosen.family, method="scratch", time_limit=_SECONDS_TO_SEARCH, threads=1, progress=progress
    )
    return searched.witness or ()


def dimension_bounds(result: Dimension) -> dict[str, Any]:
    """The bounds as text, since JavaScript would round a large number."""
    upper = None if result.upper is None else f"{result.upper:,}"
    return {"lower": f"{result.lower:,}", "upper": upper, "infinite": result.infinite}
