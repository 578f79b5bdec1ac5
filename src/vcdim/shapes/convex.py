"""Convex hulls in the plane, and the labelings that intersections of half-planes give."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import cos, pi, sin
from typing import Any

from vcdim.core.stopping import Budget
from vcdim.shapes import Point
from vcdim.shapes.halfspaces import by_halfspaces
from vcdim.shapes.labelings import complements

_AT_ONCE = 2**22  # labelings that wait to be sorted


def on_a_circle(count: int) -> list[Point]:
    """Returns nearly a regular polygon, large enough to stay strictly convex once rounded."""
    radius = 10 if count < 9 else 100 if count < 20 else 1000
    angles = (2 * pi * at / count for at in range(count))
    return [(round(radius * sin(angle)), round(radius * cos(angle))) for angle in angles]


def intersections(points: Sequence[Point], most: int, budget: Budget) -> set[int]:
    """Lists the labelings by intersections of at most `most` half-planes."""
    budget.hold(outside := outside_sets(points, most, budget), len(points))
    return complements(outside.tolist(), len(points))


def outside_sets(points: Sequence[Point], most: int, budget: Budget) -> Any:
    """Returns a sorted array of the labelings by unions of at most `most` half-planes.

    Each half-plane can be taken as large as the union allows. So one is added only to sets that
    lack every point by which it could grow.
    """
    import numpy as np

    size, single = len(points), by_halfspaces(points, budget)
    kind, per_step = (np.uint64, 40) if size <= 64 else (object, 1)
    budget.expect((most > 1) * len(single) ** 2 // per_step)
    budget.spend(size * len(single))
    grows_by = {
        one: sum(1 << at for at in range(size) if one | 1 << at in single) & ~one for one in single
    }
    found = newest = np.array(sorted(single), kind)
    for _ in range(min(most, size) - 1):
        budget.expect(len(newest) * len(single) // per_step)
        earlier, waiting = found, [found]
        for turn, (one, beyond) in enumerate(grows_by.items(), 1):
            budget.spend(100 + len(newest) // per_step)
            waiting.append(newest[newest & beyond == 0] | one)
            if turn == len(single) or sum(map(len, waiting[1:])) > max(len(found), _AT_ONCE):
                waiting = [found := _distinct(np.concatenate(waiting))]
                budget.hold(len(found) // per_step, size)
        newest = np.delete(found, np.searchsorted(found, earlier))
    return found


def _distinct(numbers: Any) -> Any:
    """Returns the distinct numbers, ascending. Sorting is several times as fast as the hash table
    of `numpy.unique`."""
    import numpy as np

    numbers.sort()
    return numbers[np.append(True, numbers[1:] != numbers[:-1])]


def count_convex(points: Sequence[Point], budget: Budget) -> int:
    """Counts the labelings of distinct points by convex sets.

    A labeling has one hull, which is a closed walk whose directions rise strictly. Each walk is
    counted from the corner where the directions start.
    """
    budget.expect(5 * len(points) ** 3)
    budget.spend(30 * len(points) ** 2)
    edges: dict[tuple[bool, bool, Fraction], list[tuple[int, int]]] = {}
    for one, other in permutations(range(len(points)), 2):
        x, y = (b - a for a, b in zip(points[one], points[other], strict=True))
        direction = (x, y) < (0, 0), x == 0, Fraction(y, x) if x else Fraction(0)
        edges.setdefault(direction, []).append((one, other))
    parallels = [edges[direction] for direction in sorted(edges)]
    count = 1
    for start in range(len(points)):
        budget.spend(5 * len(points) ** 2)
        walks = [int(at == start) for at in range(len(points))]
        for parallel in parallels:
            for to, added in [(to, walks[at]) for at, to in parallel]:
                walks[to] += added
        count += walks[start]
    return count


def hull(points: Sequence[Sequence[float]]) -> list[int]:
    """Returns the indices of the convex hull's corners, counterclockwise, for distinct points."""
    order = sorted(range(len(points)), key=lambda at: tuple(points[at]))

    def chain(places: list[int]) -> list[int]:
        kept: list[int] = []
        for at in places:
            while (
                len(kept) > 1 and orientation(points[kept[-2]], points[kept[-1]], points[at]) <= 0
            ):
                kept.pop()
            kept.append(at)
        return kept[:-1]

    return chain(order) + chain(order[::-1]) or order


def inside_the_hull(points: Sequence[Point]) -> dict[int, bool] | None:
    """Returns labels that no convex set gives, or None if every point is a corner of the hull."""
    corners = set(hull(points))
    inner = next((at for at in range(len(points)) if at not in corners), None)
    return None if inner is None else {at: at != inner for at in range(len(points))}


def orientation(a: Sequence[float], b: Sequence[float], c: Sequence[float]) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
