"""Members that are convex sets in the plane: hulls, and intersections of few half-planes."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple

from vcdim.core.stopping import Budget
from vcdim.shapes import Point
from vcdim.shapes.convex import hull, orientation
from vcdim.shapes.decimals import written
from vcdim.shapes.examples import Conflict, Examples, Fit, Parameters, Shape
from vcdim.shapes.halfspaces import dot
from vcdim.shapes.linear_members import Halfspace, halfspace


def _corners(examples: Examples) -> list[int]:
    """The places of the corners of the + points' hull, counterclockwise."""
    plus = list({examples.points[at]: at for at in examples.places(True)}.values())
    return [plus[at] for at in hull([examples.points[at] for at in plus])]


def _holding(corners: Sequence[Point], point: Point) -> Sequence[int] | None:
    """Finds up to three corners whose hull holds the point, if the whole hull does."""
    if len(corners) < 3:
        is_between = corners and min(corners) <= point <= max(corners)
        is_inside = is_between and not orientation(corners[0], corners[-1], point)
        return range(len(corners)) if is_inside else None
    apex, fan = corners[0], range(2, len(corners) - 1)
    at = 2 + bisect_left(fan, True, key=lambda k: orientation(apex, corners[k], point) < 0)
    a, b = corners[at - 1], corners[at]
    turns = orientation(apex, a, point), orientation(a, b, point), orientation(b, apex, point)
    return (0, at - 1, at) if min(turns) >= 0 else None


def convex_set(examples: Examples, budget: Budget) -> Fit:
    """The hull of the + points fits if any convex set does."""
    budget.spend(50 * len(examples.points))
    places = _corners(examples)
    corners = [examples.points[at] for at in places]
    for at in examples.places(False):
        if around := _holding(corners, examples.points[at]):
            return Conflict([at, *(places[corner] for corner in around)])

    def parameters(own: Examples) -> Parameters:
        vertices = (own.points[at] for at in _corners(own))
        return {"vertices": [[written(one[k] * own.unit(k)) for k in (0, 1)] for one in vertices]}

    return Shape(lambda point: _holding(corners, point) is not None, parameters)


class _Arc(NamedTuple):
    """The open range of directions in which a - lies beyond every +. Angles count quarter turns."""

    end: Fraction
    start: Fraction
    place: int


def polygon(examples: Examples, budget: Budget, most_sides: int) -> Fit:
    sides = fewest_sides(examples, budget, most_sides)
    return sides if isinstance(sides, Conflict) else _intersection(sides)


def fewest_sides(examples: Examples, budget: Budget, most: int) -> list[Halfspace] | Conflict:
    """Fits the fewest half-planes. Each can touch the hull of the + points, so it is known by its
    direction, and the directions must pierce the arc of every -."""
    if isinstance(found := convex_set(examples, budget), Conflict):
        return found
    places = _corners(examples)
    groups = [examples.places(False)]
    if places and groups[0]:
        corners = [examples.points[at] for at in places]
        budget.spend(len(groups[0]) * (300 + 10 * len(corners)))
        arcs = sorted(_arc(corners, examples.points[at], at) for at in groups[0])
        ends = _fewest_piercing(least := _without_wider(arcs), budget)
        if len(ends) > most:
            return Conflict([*places, *(arc.place for arc in least)])
        groups = [[] for _ in ends]
        for arc in arcs:
            at = bisect_left(ends, True, key=lambda end: end > arc.start % 4)
            groups[at % len(ends)].append(arc.place)
    sides = [halfspace(examples.only([*places, *group]), budget, 2) for group in groups]
    return [side for side in sides if isinstance(side, Halfspace)]


def _intersection(sides: list[Halfspace]) -> Shape:
    def parameters(examples: Examples) -> Parameters:
        """Each - is kept out by the side from which it is farthest."""
        squares = [dot(side.weights[1:], side.weights[1:]) or 1 for side in sides]
        corners = _corners(examples)
        groups = [list(corners) for _ in sides]
        for at in examples.places(False):
            heights = (side.height(examples.points[at]) for side in sides)
            depths = [Fraction(x * abs(x), own) for x, own in zip(heights, squares, strict=True)]
            groups[depths.index(min(depths))].append(at)
        pairs = zip(sides, groups, strict=True)
        return {"halfplanes": [side.parameters(examples.only(group)) for side, group in pairs]}

    return Shape(lambda point: all(side.contains(point) for side in sides), parameters)


def _arc(corners: Sequence[Point], point: Point, place: int) -> _Arc:
    right = left = corners[0]
    for corner in corners:
        if orientation(point, right, corner) < 0:
            right = corner
        if orientation(point, left, corner) > 0:
            left = corner
    start, end = _angle(point, left) + 1, _angle(point, right) + 3
    return _Arc(end % 4, end % 4 - (end - start) % 4, place)


def _angle(origin: Point, point: Point) -> Fraction:
    """A number that rises with the angle, by exactly 1 for each quarter turn."""
    x, y, turns = point[0] - origin[0], point[1] - origin[1], 0
    while x <= 0 or y < 0:
        x, y, turns = y, -x, turns + 1
    return turns + Fraction(y, x + y)


def _without_wider(arcs: list[_Arc]) -> list[_Arc]:
    """Drops each arc that holds another, since it is pierced with that one. They come sorted."""
    kept, latest = list[_Arc](), max(arc.start for arc in arcs) - 4
    for arc in arcs:
        if arc.start > latest:
            if kept and kept[-1].end == arc.end:
                kept.pop()
            kept.append(arc)
            latest = arc.start
    return kept


def _fewest_piercing(arcs: list[_Arc], budget: Budget) -> list[Fraction]:
    """Returns the ends of some arcs, just before which directions pierce all the arcs.

    Once the first is chosen, it is best to go on to the end of the first arc that is missed.
    """
    starts = [arc.start + turn for turn in (0, 4) for arc in arcs]
    strides = [bisect_left(starts, arc.end) - at for at, arc in enumerate(arcs)]
    best, fewest = list[int](), inf
    for first in range(len(arcs)):
        chosen = [first]
        while (at := chosen[-1] + strides[chosen[-1] % len(arcs)]) < first + len(arcs):
            chosen.append(at)
        budget.spend(3 * len(chosen))
        if len(chosen) < fewest:
            best, fewest = chosen, len(chosen)
    return sorted(arcs[at % len(arcs)].end for at in best)
