"""What the classes share to draw a member for a labeling that is known to occur.

Regions are computed in floats, and serve only for drawing.

A region is a function of x and y that is positive inside. The points lie in [-1, 1]².
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import islice, pairwise
from math import inf
from typing import Any, NamedTuple, TypeVar

import numpy as np

from vcdim.core.bits import ones_of
from vcdim.core.caching import cached_property
from vcdim.core.stopping import Budget
from vcdim.shapes import Point
from vcdim.shapes.labelings import Runs
from vcdim.shapes.separation import widest_direction

T = TypeVar("T")
Region = Callable[[Any, Any], Any]
Regions = Callable[[int], Region]

PAD = 0.22
_PROBED_RADII = PAD * 0.8 ** np.arange(15)[::-1]
_PROBES = np.outer(_PROBED_RADII, np.exp(2j * np.pi * np.arange(16) / 16))
_WORTH_MORE = 1.1  # how much wider a margin must be for a later, less simple member to be drawn


class View(NamedTuple):
    points: Sequence[Point]
    spots: Any
    """An array of the positions at which the points are drawn."""
    origin: Any

    def split(self, labeling: int) -> tuple[Any, Any]:
        """Returns the spots that are labelled +, and the others."""
        inside = np.zeros(len(self.points), bool)
        inside[list(ones_of(labeling))] = True
        return self.spots[inside], self.spots[~inside]


def clearances(view: View, region: Region) -> Any:
    """Estimates each point's distance from the region's edge, up to `PAD`; negative outside."""
    x, y = view.spots.T
    is_inside = region(x, y) > 0
    around = (x + 1j * y)[:, None, None] + _PROBES
    probed = region(around.real, around.imag * (len(view.points[0]) > 1)) > 0
    clear = (probed == is_inside[:, None, None]).all(2).cumprod(1)
    return np.where(is_inside, 1, -1) * (clear * _PROBED_RADII).max(1).clip(1e-9)


def clearest(view: View, members: Iterable[T], margin: Callable[[T], float]) -> T:
    """Picks the member with the widest margin among the first few. The simplest come first."""
    best, widest = None, -np.inf
    for member in islice(members, 3 + 10_000 // len(view.points) ** 2):
        if (its := min(margin(member), PAD)) > widest * _WORTH_MORE:
            best, widest = member, its
            if widest * _WORTH_MORE >= PAD:
                break
    assert best is not None
    return best


class Lines:
    """The lines that part some of the points from others by the widest margin."""

    def __init__(self, view: View) -> None:
        # The normal of such a line runs along or across the segment between two points.
        spots = view.spots @ [1, 1j]
        along = np.append((spots[:, None] - spots).ravel(), 1)
        along = along[along != 0] / abs(along[along != 0])
        normals = np.concatenate([along, 1j * along])
        self._normals = np.column_stack([normals.real, normals.imag])
        self._heights = view.spots @ self._normals.T
        self._known: dict[tuple[int, int], Any] = {}

    def between(self, plus: int, minus: int) -> Any:
        """Returns the constant and two slopes of the signed distance. Neither set may be empty."""
        if (plus, minus) not in self._known:
            low = self._heights[list(ones_of(plus))].min(0)
            high = self._heights[list(ones_of(minus))].max(0)
            best = np.argmax(low - high)
            self._known[plus, minus] = np.append(-(low + high)[best] / 2, self._normals[best])
        return self._known[plus, minus]


def rule_on(lines: Sequence[Any], table: int) -> Region:
    """Returns the union of the cells in a truth table. Bit j of a cell is its side of line j."""

    def height(x: Any, y: Any) -> Any:
        away = [np.zeros_like(x)]  # how far a position is from each cell, across the farthest line
        for constant, u, v in lines:
            past = constant + u * x + v * y
            away = [np.maximum(one, side) for side in (past, -past) for one in away]
        to_minus, to_plus = (
            np.min([one for cell, one in enumerate(away) if table >> cell & 1 == label], axis=0)
            for label in (0, 1)
        )
        return to_minus - to_plus

    return height


def nothing(x: Any, y: Any) -> Any:
    return -np.ones_like(x)


def outside(region: Region) -> Region:
    return lambda x, y: -region(x, y)


def joined(first: Region, second: Region) -> Region:
    return lambda x, y: np.maximum(first(x, y), second(x, y))


def runs(view: View, most: Runs, labeling: int) -> Region:
    """Draws a labeling on the line. A run of + gets an end where the class has room for one."""
    labels = sorted({(x, labeling >> at & 1) for at, x in enumerate(view.spots[:, 0])})
    cuts = [(a + b) / 2 for (a, left), (b, right) in pairwise(labels) if left != right]
    first = labels[0][1]
    if first and len(cuts) + 2 <= most[0]:
        cuts, first = [labels[0][0] - PAD, *cuts], 0
    if labels[-1][1] and len(cuts) + 2 <= most[first]:
        cuts.append(labels[-1][0] + PAD)
    return lambda x, y: np.prod(
        [np.full_like(x, 2 * first - 1), *(cut - x for cut in cuts)], axis=0
    )


def separating(
    view: View, lift: Callable[[Any, Any], list[Any]], labeling: int, positive_first: bool = False
) -> Region:
    """Separates the lifted points by the widest margin, with a positive first weight if asked."""
    signs = np.array([2 * (labeling >> at & 1) - 1 for at in range(len(view.points))])
    rows = np.column_stack(lift(*view.spots.T)) * signs[:, None]
    weights = widest_margin(np.vstack([rows, *np.eye(rows.shape[1])[: int(positive_first)]]))
    return lambda x, y: sum(w * term for w, term in zip(weights, lift(x, y), strict=True))


def half_plane(view: View, labeling: int) -> Region:
    inside, others = view.split(labeling)
    if not len(inside) or not len(others):
        edge, sign = view.spots[:, 0].max() + PAD, 1 if len(others) else -1
        return lambda x, y: sign * (x - edge)
    return separating(view, lambda x, y: [np.full_like(x, 30), x, y], labeling)


def enclosing_polygon(view: View, angles: Any, labeling: int) -> Region:
    """Returns the tightest polygon around the + points whose sides face these angles, padded."""
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    offsets = (view.split(labeling)[0] @ normals.T).max(0, initial=-np.inf)
    sides = list(zip(normals, offsets, strict=True))
    return padded(
        view, labeling, lambda x, y: np.max([u * x + v * y - at for (u, v), at in sides], axis=0)
    )


def padded(view: View, labeling: int, distance: Region) -> Region:
    """Returns a shape with a margin around it, narrow enough to leave out every - point."""
    if not labeling:
        return nothing
    pad = min(PAD, np.min(distance(*view.split(labeling)[1].T), initial=np.inf) / 2)
    return lambda x, y: pad - distance(x, y)


def widest_margin(rows: Any) -> Any:
    """Finds the weights that leave the rows the widest margin. The largest of them is ±1."""
    whole = (rows * (2**50 / abs(rows).max())).astype(np.int64).tolist()
    direction = widest_direction(whole, Budget(inf))
    largest = max(map(abs, direction)) or 1
    return np.array([entry / largest for entry in direction])


def on_distinct_points(regions: Callable[[View], Regions], view: View) -> Regions:
    """Gives the regions for points that may repeat, from a function for distinct points."""
    places = list({point: at for at, point in enumerate(view.points)}.values())
    region = regions(View([view.points[at] for at in places], view.spots[places], view.origin))
    return lambda labeling: region(sum((labeling >> at & 1) << k for k, at in enumerate(places)))


class Frame:
    """The affine map from the position at which a point is drawn back to its coordinates."""

    def __init__(self, view: View) -> None:
        self._view, self._axes = view, range(len(view.points[0]))

    @cached_property
    def units(self) -> list[Fraction]:
        columns = zip(*self._view.points, strict=True)
        spans = (Fraction(float(np.ptp(self._view.spots[:, axis])) or 1) for axis in self._axes)
        return [(max(x) - min(x) or 1) / span for x, span in zip(columns, spans, strict=True)]

    def affine(self, weights: Point) -> list[Fraction]:
        """Rewrites an affine function of the coordinates as one of the drawn position: a constant,
        and two slopes."""
        constant, *slopes = map(Fraction, weights)
        for axis in self._axes:
            constant += slopes[axis] * self._view.points[0][axis]
            slopes[axis] *= self.units[axis]
            constant -= slopes[axis] * Fraction(float(self._view.spots[0, axis]))
        return [constant, *slopes, Fraction(0)][:3]
