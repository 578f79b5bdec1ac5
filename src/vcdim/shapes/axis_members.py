"""Members that are made of thresholds on single features: intervals, boxes, squares and trees."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, count, groupby, product
from typing import Any, NamedTuple

from vcdim.core.bits import labeling_of, ones_of
from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import Budget
from vcdim.shapes import Point
from vcdim.shapes.branching import on_growing_subset
from vcdim.shapes.decimals import cut, span, written
from vcdim.shapes.examples import Conflict, Examples, Fit, Parameters, Shape, with_a_plus
from vcdim.shapes.labelings import Runs, levels
from vcdim.shapes.linear_members import around, rounded_around

_MOST_FOR_FEWEST_LEAVES = 10  # points
_MOST_GREEDY_DEPTH = 60  # below it splits are even, so that JSON readers can take the tree
_MOST_SEARCHED_LEAVES = 100


def runs_of(examples: Examples) -> list[list[int]]:
    """Lists the places in each run of equal labels along the line."""
    order = sorted(range(len(examples.points)), key=examples.points.__getitem__)
    return [list(run) for _, run in groupby(order, examples.labels.__getitem__)]


def too_many_runs(examples: Examples, most: Runs) -> Conflict | None:
    """Finds the fewest alternating labels that are too many."""
    starts = [run[0] for run in runs_of(examples)]
    found = (
        rest[: most[examples.labels[rest[0]]] + 1]
        for rest in (starts, starts[1:])
        if rest and len(rest) > most[examples.labels[rest[0]]]
    )
    places = min(found, key=len, default=None)
    return None if places is None else Conflict(places, True)


def shared_runs(examples: Examples, most: Runs) -> Iterator[list[Examples]]:
    """Yields ways to share the runs of + between two classes on the line. The first takes some of
    those at the ends, and as many of the others as `most` allows."""
    runs, minus = runs_of(examples), examples.places(False)
    plus = [at for at, run in enumerate(runs) if examples.labels[run[0]]]
    inner = [at for at in plus if 0 < at < len(runs) - 1]
    for left, right in product((True, False), repeat=2):
        left, right = left and 0 in plus, right and len(runs) - 1 in plus
        room = max(0, most[left] - 1 - left - right) // 2
        first = {*[0] * left, *[len(runs) - 1] * right, *inner[:room]}
        shares = ([at for k in own for at in runs[k]] for own in (first, set(plus) - first))
        yield [examples.only([*share, *minus]) for share in shares]


def intervals(examples: Examples, is_a_ray: bool) -> Fit:
    """Puts an interval around each run of +. A ray has no upper end."""

    def gaps(own: Examples) -> list[tuple[int | None, int | None]]:
        """The coordinates on both sides of each end of an interval."""
        runs = runs_of(own)
        ends = [None, *(own.points[run[at]][0] for run in runs for at in (0, -1)), None]
        plus = (at for at, run in enumerate(runs) if own.labels[run[0]])
        return [(ends[at], ends[at + 1]) for run in plus for at in (2 * run, 2 * run + 2)]

    def parameters(own: Examples) -> Parameters:
        ends = [cut(own, 0, *gap) for gap in gaps(with_a_plus(own, 1) if is_a_ray else own)]
        pairs = [ends[at : at + 2] for at in range(0, len(ends), 2)]
        return {"threshold": ends[0]} if is_a_ray else {"intervals": pairs}

    doubled = [
        2 * below + 1 if above is None else 2 * above - 1 if below is None else below + above  # type: ignore[operator]
        for below, above in gaps(examples)
    ][: 1 if is_a_ray else None]
    return Shape(lambda point: bisect_left(doubled, 2 * point[0]) % 2 == 1, parameters)


def _extremes(examples: Examples, features: int) -> list[tuple[int, int]]:
    """The places of the lowest and of the highest + on each axis."""
    plus, points = examples.places(True), examples.points
    columns = ([(points[at][axis], at) for at in plus] for axis in range(features))
    return [(min(column)[1], max(column)[1]) for column in columns]


def _bounds(examples: Examples, extremes: list[tuple[int, int]]) -> list[tuple[int, int]]:
    points = examples.points
    return [(points[low][axis], points[high][axis]) for axis, (low, high) in enumerate(extremes)]


def box(examples: Examples, budget: Budget, features: int) -> Fit:
    """The smallest box around the + points fits if any does."""
    budget.spend(3 * (1 + len(examples.points)) * features)
    parameters = partial(_box_parameters, features=features)
    if not any(examples.labels):
        return Shape(lambda point: False, parameters)
    bounds = _bounds(examples, extremes := _extremes(examples, features))

    def contains(point: Point) -> bool:
        return all(low <= x <= high for x, (low, high) in zip(point, bounds, strict=True))

    inner = next((at for at in examples.places(False) if contains(examples.points[at])), None)
    if inner is None:
        return Shape(contains, parameters)
    return Conflict(sorted({inner, *(at for pair in extremes for at in pair)}))


def _box_parameters(examples: Examples, features: int) -> Parameters:
    """Each - is kept out by the face from which it is farthest."""
    examples = with_a_plus(examples, features)
    bounds = _bounds(examples, _extremes(examples, features))
    spans = [span(examples, axis) / Fraction(examples.unit(axis)) for axis in range(features)]
    worth = [int(max(spans) * 1024 / own) for own in spans]
    nearest: dict[tuple[int, int], int] = {}
    for point in (examples.points[at] for at in examples.places(False)):
        _, axis = max(
            (max(low - x, x - high) * own, axis)
            for axis, (x, (low, high), own) in enumerate(zip(point, bounds, worth, strict=True))
        )
        x, is_above = point[axis], point[axis] > bounds[axis][1]
        nearest[axis, is_above] = (min if is_above else max)(nearest.get((axis, is_above), x), x)
    return {
        "lower": [cut(examples, k, nearest.get((k, 0)), low) for k, (low, _) in enumerate(bounds)],
        "upper": [
            cut(examples, k, high, nearest.get((k, 1))) for k, (_, high) in enumerate(bounds)
        ],
    }


def square(examples: Examples, budget: Budget) -> Fit:
    def norm(offsets: list[int]) -> int:
        return max(map(abs, offsets)) ** 2

    def parameters(own: Examples) -> Parameters:
        center = _square_center(own := with_a_plus(own, 2))
        assert not isinstance(center, Conflict)
        middle, reach = rounded_around(own, center, norm)
        return {"center": middle, "side": written(2 * reach)}

    budget.spend(20 * len(examples.points))
    if not any(examples.labels):
        return Shape(lambda point: False, parameters)
    center = _square_center(examples)
    return (
        center
        if isinstance(center, Conflict)
        else Shape(around(examples, center, norm), parameters)
    )


def _square_center(examples: Examples) -> list[Fraction] | Conflict:
    """A smallest square around the + points fits if any does, and it can slide along one axis."""
    bounds, points = _bounds(examples, extremes := _extremes(examples, 2)), examples.points
    side, long = max((high - low, axis) for axis, (low, high) in enumerate(bounds))
    (left, right), (low, high) = bounds[long], bounds[1 - long]
    in_line = [
        (points[at][1 - long], at)
        for at in examples.places(False)
        if left <= points[at][long] <= right
    ]
    corners = {at for pair in extremes for at in pair}
    if inner := [at for x, at in in_line if low <= x <= high]:
        return Conflict(sorted({*corners, inner[0]}))
    below = max((one for one in in_line if one[0] < low), default=None)
    above = min((one for one in in_line if one[0] > high), default=None)
    if below and above and above[0] - below[0] <= side:
        return Conflict(sorted({*corners, below[1], above[1]}))
    first = max(high - side, below[0]) if below else high - side
    last = min(low, above[0] - side) if above else low
    center = [Fraction(left + right, 2), Fraction(first + last + side, 2)]
    return center[::-1] if long else center


class Split(NamedTuple):
    """A tree whose root sends a point `above` if twice its coordinate is above `doubled`."""

    axis: int
    doubled: int
    below: "Split | bool"
    above: "Split | bool"


def tree(examples: Examples, budget: Budget, most_leaves: int | None) -> Fit:
    """Grows a tree greedily, and searches for the fewest leaves if that has too many."""
    if len(examples.points) > _MOST_FOR_FEWEST_LEAVES and most_leaves != 2:
        grown = _greedy_tree(examples, budget, most_leaves or len(examples.points))
        if grown is not None:
            return _as_member(grown)
    return on_growing_subset(partial(_smallest_tree, most_leaves=most_leaves), examples, budget)


def _as_member(root: Split | bool) -> Shape:
    def contains(point: Point) -> bool:
        node = root
        while isinstance(node, Split):
            node = node.above if 2 * point[node.axis] > node.doubled else node.below
        return node

    return Shape(contains, lambda examples: _node(root, examples, examples.points))


def _node(node: Split | bool, examples: Examples, points: Sequence[Point]) -> dict[str, Any]:
    if not isinstance(node, Split):
        return {"label": "1" if node else "-1"}
    axis = node.axis
    below = [point for point in points if 2 * point[axis] <= node.doubled]
    above = [point for point in points if 2 * point[axis] > node.doubled]
    if not (below and above):
        return _node(node.below if below else node.above, examples, points)
    return {
        "feature": str(axis),
        "threshold": cut(examples, axis, max(x[axis] for x in below), min(x[axis] for x in above)),
        "below": _node(node.below, examples, below),
        "above": _node(node.above, examples, above),
    }


def _greedy_tree(examples: Examples, budget: Budget, most_leaves: int) -> Split | bool | None:
    """Splits where Gini's impurity falls most, as CART does. None if the leaves run out."""
    import numpy as np

    budget.spend(3 * len(examples.points) * len(examples.points[0]))
    columns, leaves = list(zip(*examples.points, strict=True)), count(2)
    numbering = [dict(zip(sorted(set(column)), count())) for column in columns]
    ranks = np.array([list(map(own.get, x)) for own, x in zip(numbering, columns, strict=True)])
    labels = np.array(examples.labels)

    def grown(places: Any, depth: int) -> Split | bool | None:
        size, pluses = len(places), int(labels[places].sum())
        if pluses in (0, size):
            return pluses > 0
        if next(leaves) > most_leaves:
            return None
        budget.spend(500 + size * len(columns))
        order = places[np.argsort(ranks[:, places], axis=1)]
        sizes, below = np.arange(1, size), labels[order].cumsum(1)[:, :-1]
        purity = below**2 / sizes + (pluses - below) ** 2 / (size - sizes)
        if depth > _MOST_GREEDY_DEPTH:  # the most even split that does not part a run
            is_end = np.diff(labels[order], axis=1)
            purity = size * is_end - abs(2 * sizes - size)
        is_tied = np.diff(np.take_along_axis(ranks, order, 1), axis=1) == 0
        axis, at = divmod(int(np.where(is_tied, -np.inf, purity).argmax()), size - 1)
        sides = [grown(side, depth + 1) for side in np.split(order[axis], [at + 1])]
        doubled = columns[axis][order[axis, at]] + columns[axis][order[axis, at + 1]]
        return None if sides[0] is None or sides[1] is None else Split(axis, doubled, *sides)  # type: ignore[arg-type]

    return grown(np.arange(len(labels)), 0)


def _smallest_tree(examples: Examples, budget: Budget, most_leaves: int | None) -> Fit:
    search, size = _TreeSearch(examples, budget), len(examples.points)
    for leaves in range(1, min(most_leaves or size, size) + 1):
        if leaves > _MOST_SEARCHED_LEAVES:
            raise OutOfReach(f"a search for a tree goes up to {_MOST_SEARCHED_LEAVES} leaves")
        if (found := search.of((1 << size) - 1, leaves)) is not None:
            return _as_member(found)
    return Conflict(range(size)) if size else _as_member(False)


class _TreeSearch:
    """Trees for subsets of some distinct points. A subset is a bit set."""

    def __init__(self, examples: Examples, budget: Budget) -> None:
        self._points, self._plus = examples.points, labeling_of(examples.labels)
        self._budget, features = budget, len(self._points[0]) if self._points else 0
        budget.spend(5 * len(self._points) * features)
        self._ends = [
            (axis, is_below, list(accumulate(own if is_below else reversed(own))))
            for axis in range(features)
            for own in [levels(self._points, axis)]
            for is_below in (True, False)
        ]
        self._known: dict[tuple[int, int], Split | bool | None] = {}

    def of(self, some: int, leaves: int) -> Split | bool | None:
        """Finds a tree with at most so many leaves that gives the subset its labels."""
        if some & self._plus in (0, some):
            return bool(some & self._plus)
        if leaves > 1 and (some, leaves) not in self._known:
            self._budget.hold(len(self._known), len(self._points))
            self._known[some, leaves] = next(self._splits(some, leaves), None)
        return self._known.get((some, leaves))

    def _splits(self, some: int, leaves: int) -> Iterator[Split]:
        """The side with the fewer leaves can take as many points as they allow, since a subset
        never needs more leaves. So that side is found by bisection."""
        for share in range(1, leaves // 2 + 1):
            for axis, is_below, ends in self._ends:
                if 2 * share == leaves and not is_below:
                    continue
                self._budget.spend(10 + 5 * len(ends).bit_length())
                taken = bisect_left(ends, True, key=lambda end: self.of(some & end, share) is None)
                side = some & ends[taken - 1] if taken else 0
                if side == some:
                    yield self.of(some, share)  # type: ignore[misc]
                elif side and (rest := self.of(some ^ side, leaves - share)) is not None:
                    sides = [(side, self.of(side, share)), (some ^ side, rest)]
                    (low, below), (high, above) = sides if is_below else sides[::-1]
                    doubled = max(self._points[at][axis] for at in ones_of(low)) + min(
                        self._points[at][axis] for at in ones_of(high)
                    )
                    yield Split(axis, doubled, below, above)  # type: ignore[arg-type]
