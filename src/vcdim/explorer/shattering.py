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
from vcdim.families.geometric import GeometricClass
from vcdim.families.theorem import point_of
from vcdim.measures.members import realize
from vcdim.readers.options import NO_OPTIONS
from vcdim.results.capacity import Dimension
from vcdim.shapes import Point
from vcdim.shapes.convex import on_a_circle

_SECONDS_FOR_OUTLINES = 0.15  # the page shows these, and then asks for more
_SECONDS_TO_SEARCH = 4
_LIKELY_OF_INFINITELY_MANY: dict[int, list[Point]] = {
    1: [(1,), (2,), (4,), (8,)],
    2: on_a_circle(7),
}


class Board:
    """A class on some points. It serves every labeling of them."""

    def __init__(self, scene: Scene) -> None:
        self._chosen, self._scene, self._size = explored(scene.class_text), scene, len(scene.points)
        try:
            self._sample = self._chosen.shapes.read_points(scene.coordinates(), NO_OPTIONS)
        except InputError as error:
            named = re.sub(r"^the table, row (\d+)", _as_letter, str(error))
            raise InputError(named) from None
        found, possible = self._chosen.shapes.known_labelings(self._sample.points, Budget())
        self._found = set(found)
        self._possible = set(range(1 << self._size) if possible is None else possible)

    def answer(self, labels: str) -> dict[str, Any]:
        """Marks each labeling, and explains the given one."""
        labeling, found, chosen = from_signs(labels), self._found, self._chosen
        obstacle = None if labeling in found else self._settle(labels)
        lower, upper = growth_bounds(chosen.text, self._size)
        possible = found if len(found) == upper else self._possible
        name = chosen.text if chosen.shapes is chosen.family else chosen.shapes.name
        every = range(1 << self._size)
        answer: dict[str, Any] = {
            "marks": "".join("+" if x in found else "?" if x in possible else "x" for x in every),
            "count": (len(found), min(len(possible), upper)),
            "growth": (max(lower, len(found)), upper),
            "obstacle": obstacle,
            "command": f"vcdim count {shlex.quote(name)} points.csv --labels={labels}",
        }
        if labeling in found:
            return answer | {"outline": self._outliner().path(labeling, LARGE)}
        if not found:
            return answer
        # A member that takes in a - shows better what goes wrong than one that leaves out a +.
        nearest = min(found, key=lambda one: ((one ^ labeling).bit_count(), -one.bit_count(), one))
        outline = self._outliner().path(nearest, LARGE)
        return answer | {"nearest": {"outline": outline, "wrong": [*ones_of(nearest ^ labeling)]}}

    def _settle(self, labels: str) -> tuple[int, ...] | None:
        """Gives the obstacle of a labeling. For a formula, this closer look may decide one that
        the list left open, and an obstacle then rules out all labelings that hold it."""
        labeling = from_signs(labels)
        realized = realize(self._chosen.shapes, self._sample, labels, Budget())
        if realized.get("reached"):
            self._found.add(labeling)
        elif (obstacle := realized.get("obstacle")) is not None:
            mask = sum(1 << at for at in obstacle)
            self._possible = {one for one in self._possible if (one ^ labeling) & mask}
        return realized.get("obstacle")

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
    """Bounds on G(points) that take only a moment. A formula's search would take longer."""
    family = explored(class_text).family
    is_formula = isinstance(family, GeometricClass) and family.has_formula
    result = growth(family, points, method="theorem" if is_formula else None)
    fewer = growth_bounds(class_text, points - 1)[0] if points > 1 else 0  # G never falls
    return max(result.lower, fewer), result.upper or 1 << points


def largest_set(scene: Scene, progress: Callable[[object], None]) -> dict[str, Any]:
    """A scene with a largest shattered set that is known, or with as much of one as fits."""
    chosen = explored(scene.class_text)
    result = dimension(chosen.family, progress=progress)
    check()  # a search that was stopped returns as usual
    points = _shattered_points(scene, result, progress)[:MOST_POINTS]
    if not points:
        raise InputError(f"no shattered set of {chosen.family.name} was found")
    rows = [list(map(Fraction, point_of(one))) for one in points]
    labels = ("+-" * len(rows))[: len(rows)]
    return {"scene": scene.with_points(rows, labels), "dimension": dimension_bounds(result)}


def _shattered_points(scene: Scene, known: Dimension, progress: Callable[[object], None]) -> Any:
    chosen = explored(scene.class_text)
    if known.witness or not known.lower:
        return known.witness or ()
    if known.infinite:
        likely = _LIKELY_OF_INFINITELY_MANY[chosen.shapes.features]
    else:
        size = min(known.lower, MOST_POINTS)
        likely = on_a_circle(size) if chosen.shapes.features == 2 else [(x,) for x in range(size)]
    if len(chosen.shapes.known_labelings(likely, Budget()).found) == 1 << len(likely):
        return likely
    searched = dimension(
        chosen.family, method="scratch", time_limit=_SECONDS_TO_SEARCH, threads=1, progress=progress
    )
    return searched.witness or ()


def dimension_bounds(result: Dimension) -> dict[str, Any]:
    """The bounds as text, since JavaScript would round a large number."""
    upper = None if result.upper is None else f"{result.upper:,}"
    return {"lower": f"{result.lower:,}", "upper": upper, "infinite": result.infinite}
