"""The strategies of a search, and the state that they share.

`climb` raises the lower bound by moving points, and `refute` lowers the upper one by SAT.
Each strategy is a generator that does a little work and yields what it has found, or None. So one
process can take turns among several, and none needs a clock.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import combinations, count, pairwise
from math import cos, dist, exp, pi, sin
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from vcdim import _core
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.core.stopping import Budget
from vcdim.families.theorem import TheoremClass
from vcdim.measures.point_search.order_types import NativeClass
from vcdim.search import machine

with lazy_imports():
    from vcdim.measures.point_search.realization import spread
    from vcdim.sat.proofs import formula_for
    from vcdim.sat.refuter import decide, drup_proof

T = TypeVar("T")
Points = list[tuple[Any, ...]]
Finding = dict[str, Any]
"""A strategy's report, which travels between processes as JSON. It holds a `witness`; or a size
that is `refuted`, with its `labelings` and later its `drup` proof; or a `reason` to give up."""
Strategy = Iterator[Finding | None]

_MOVES_PER_POINT = 15  # without a new best, in the first climb; each later one gets more
_RADIUS = 1000
_SIMPLER_RADII = 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 100, 200
_EVENING_MOVES = 40  # for each point
_MOST_EVENED_POINTS = 10
_MOST_SPREAD_POINTS = 16
_SHAKE = 20
_APART = 30  # radii between two copies


class Refutation(NamedTuple):
    """Some labelings that no `size` points get together, and the DRUP proof once it is written."""

    size: int
    labelings: list[int]
    drup: str | None


class PointSearchState(ProvenBounds[Any, int | None]):
    """The bounds of a search, whose upper bound comes from refuting a size.

    The lower bound may be a theorem's, and then the witness can have fewer points.
    """

    def __init__(self, size_limit: int, lower: int = 0, witness: Iterable[Any] = ()) -> None:
        super().__init__(lower, None)
        self._size_limit = size_limit
        self.refutation: Refutation | None = None
        self.reasons: list[str] = []
        """The reasons for which strategies gave up."""
        self.offer(list(witness))

    @property
    def largest_size(self) -> int:
        """The largest number of points that is worth a try."""
        return self._size_limit if self.upper is None else self.upper

    def offer(self, shattered: list[Any]) -> None:
        """Keeps the largest shattered set, even if it does not reach the lower bound."""
        if len(shattered) > len(self.witness):
            self._best = max(self.lower, len(shattered)), shattered
            self.on_change()

    def learn(self, finding: Finding) -> None:
        self.offer(list(map(tuple, finding.get("witness", []))))  # a worker sends JSON
        if (size := finding.get("refuted")) is not None:
            held = self.refutation
            is_first_proof = held and held.size == size and held.drup is None and "drup" in finding
            if size <= self.largest_size or is_first_proof:
                # In this order, Ctrl-C cannot leave an upper bound without its refutation.
                self.refutation = Refutation(size, finding["labelings"], finding.get("drup"))
                self.at_most(size - 1)
        if (reason := finding.get("reason")) and reason not in self.reasons:
            self.reasons.append(reason)


class Space(Protocol):
    """A class that can count, with the sets of points to try."""

    def count(self, points: Points) -> int:
        """Counts the labelings. It only guides the climb, and so may be a guess."""

    def proven(self, points: Points, count: int) -> int:
        """Gives a number of labelings that the points are sure to get, after that `count`."""

    def structured(self, size: int, witnesses: dict[int, Points]) -> Iterable[Points]: ...

    def loosened(self, points: Points) -> Points: ...

    def drawn(self, size: int) -> Points: ...

    def moved(self, points: Points) -> Points: ...

    def simpler(self, points: Points) -> Iterable[Points]:
        """Gives sets much like the given one, the clearest first."""


class Grid:
    """A `Space` of points with small whole coordinates, for a class that counts exactly."""

    @property
    def can_afford_a_proof(self) -> bool:
        """Whether `proven` would now cost little beside the search."""
        return True

    def __init__(self, family: TheoremClass, rng: Random) -> None:
        assert family.features
        self._family, self._features, self._rng = family, family.features, rng
        native = NativeClass.of(family)
        self._member = native.member if native and native.is_exact else None
        self._geometry = native.geometry if native and native.is_exact else None
        self.job = _core.Job(machine.instruction_set(), 0, 0)
        """The job that can stop a long native count."""

    def count(self, points: Points) -> int:
        """Counts natively, unless the class has no such count or the points have a tie."""
        if self._member and (found := self._member.count(points, self.job)):
            return found
        if self._family.unlabelled(points):
            return 0
        counter = self._family.counter
        assert counter
        return len(counter.labelings(points, Budget()))

    def proven(self, points: Points, count: int) -> int:
        return count

    def loosened(self, points: Points) -> Points:
        """Shakes the ties out of points, for the native count. That loses no labeling."""
        if not self._member or self._member.count(points, self.job):
            return points
        rng, wide = self._rng, _scaled(points, _APART * _RADIUS)
        return [tuple(x + rng.randint(-_SHAKE, _SHAKE) for x in point) for point in wide]

    def structured(self, size: int, witnesses: dict[int, Points]) -> Iterator[Points]:
        """Yields regular polygons and moment curves: alone, around a smaller one, and far apart."""
        yield self._polygon(size)
        yield self._curve(size)
        for fewer in range(size // 2, 0, -1):
            more = size - fewer
            pairs = [(self._polygon(more), self._polygon(fewer))]
            if self._features > 2:
                pairs.append((self._curve(more), self._curve(fewer)))
            if more in witnesses and fewer in witnesses:
                pairs.append(
                    (_scaled(witnesses[more], _RADIUS), _scaled(witnesses[fewer], _RADIUS))
                )
            for one, other in pairs:
                yield [*one, *(tuple(x + _APART * _RADIUS for x in point) for point in other)]
            yield [*pairs[0][0], *(tuple(x // 3 for x in point) for point in pairs[0][1])]

    def drawn(self, size: int) -> Points:
        axes = range(self._features)
        return [tuple(self._rng.randint(-_RADIUS, _RADIUS) for _ in axes) for _ in range(size)]

    def moved(self, points: Points) -> Points:
        """Moves one point, along one axis or all, by a step of any scale."""
        rng = self._rng
        if (reach := max(max(map(max, points)), -min(map(min, points)))) < _RADIUS // 4:
            points, reach = _scaled(points, _RADIUS), _RADIUS
        elif reach > 4 * _APART * _RADIUS:
            points, reach = _scaled(points, _APART * _RADIUS), _APART * _RADIUS
        point, step = list(points[at := rng.randrange(len(points))]), reach / 50 ** rng.random()
        is_along_one = rng.random() < 1 - 1 / self._features
        for axis in [rng.randrange(self._features)] if is_along_one else range(self._features):
            if rng.random() < 0.3:  # beside another point
                point[axis] = rng.choice(points)[axis]
            point[axis] += round(rng.gauss(0, step))
        return [*points[:at], tuple(point), *points[at + 1 :]]

    def simpler(self, points: Points) -> Iterator[Points]:
        """Yields the points spread out, then on coarser grids, and their ranks, which are all that
        a cut sees."""
        if self._geometry != "orders" and self._features > 1 and 3 < len(points) == len({*points}):
            points = self._gathered(points)
            if self._member and len(points) <= _MOST_EVENED_POINTS:
                points = self._evened(points)
            if self._geometry and len(points) <= _MOST_SPREAD_POINTS:
                yield from filter(None, [spread(points, self._geometry)])
        for radius in _SIMPLER_RADII:
            if len(points) <= 2 * radius < len(points) + 4:
                columns = [sorted(set(column)) for column in zip(*points, strict=True)]
                yield [tuple(map(list.index, columns, point)) for point in points]
            if len(set(rounded := _scaled(points, radius))) == len(points):
                yield rounded
        yield points

    def _gathered(self, points: Points) -> Points:
        """Brings two far groups of points together, as far as that loses no labeling."""
        shifts = []
        for column in map(sorted, zip(*points, strict=True)):
            gap, low = max((high - low, low) for low, high in pairwise(column))
            shifts.append((low, gap, (column[-1] - column[0] - gap) // 2))
        if not any(0 < 4 * width < gap for _, gap, width in shifts):
            return points
        labelings = self.count(points)
        for widths in 0.25, 1, 3:
            closer = [
                tuple(
                    x - (x > low) * max(0, gap - 1 - round(widths * width))
                    for x, (low, gap, width) in zip(point, shifts, strict=True)
                )
                for point in points
            ]
            if self.count(closer) >= labelings:
                return closer
        return points

    def _evened(self, points: Points) -> Points:
        """Moves single points out of crowds, where the native count shows that nothing is lost."""
        assert self._member
        mover, labelings = Grid(self._family, Random(0)), self.count(points)
        even = mover.loosened(points)
        if (self._member.count(even, self.job) or 0) < labelings:
            return points
        least = _crowding(even)
        for _ in range(_EVENING_MOVES * len(points)):
            crowding = _crowding(moved := mover.moved(even))
            if crowding < least and (self._member.count(moved, self.job) or 0) >= labelings:
                even, least = moved, crowding
        return _centered(even)

    def _polygon(self, size: int) -> Points:
        """Returns a regular polygon, which past the plane is the trigonometric moment curve."""

        def coordinate(corner: int, axis: int) -> int:
            angle = 2 * pi * corner / size * (1 + axis // 2)
            return round(_RADIUS * (cos if axis % 2 else sin)(angle))

        if self._features == 1:
            return [(_RADIUS * (2 * at + 1) // size - _RADIUS,) for at in range(size)]
        return [tuple(coordinate(at, axis) for axis in range(self._features)) for at in range(size)]

    def _curve(self, size: int) -> Points:
        """Returns points on the moment curve, in Chebyshev's polynomials to keep them small."""
        angles = [pi * (at + 0.5) / size for at in range(size)]
        degrees = range(1, self._features + 1)
        return [tuple(round(_RADIUS * cos(k * angle)) for k in degrees) for angle in angles]


def _crowding(points: Points) -> float:
    """Returns a measure that is large if some points are close, compared with the farthest two."""
    distances = [dist(*pair) + 1e-9 for pair in combinations(points, 2)]
    return max(distances) ** 2 * sum(one**-2 for one in distances)


def _centered(points: Points) -> Points:
    middle = [(min(column) + max(column)) // 2 for column in zip(*points, strict=True)]
    return [tuple(x - by for x, by in zip(point, middle, strict=True)) for point in points]


def _scaled(points: Points, radius: int) -> Points:
    reach = max(abs(x) for point in points for x in point) or 1
    return [tuple(round(x * radius / reach) for x in point) for point in points]


def climb(space: Space, state: PointSearchState, rng: Random) -> Strategy:
    """Seeks shattered sets of one size after another, each starting from the smaller witnesses."""
    witnesses: dict[int, Points] = {}
    try:
        while (size := len(state.witness) + 1) <= state.largest_size:
            witnesses[size - 1] = state.witness
            if found := (yield from _shatter(space, size, witnesses, state, rng)):
                yield from _as_findings(simplest(space, found, 1 << size))
    except OutOfReach as why:
        yield {"reason": f"the labelings of {size} points could not be counted, since {why}"}


def simplest(space: Space, witness: Points, labelings: int) -> Iterator[Points | None]:
    """Yields None while it works, and at last the clearest points that keep the labelings."""
    for points in space.simpler(witness):
        yield None
        if space.count(points) >= labelings and space.proven(points, labelings) >= labelings:
            witness = points
            break
    yield witness


def _as_findings(steps: Iterator[Points | None]) -> Strategy:
    return (None if points is None else {"witness": points} for points in steps)


def _shatter(
    space: Space, size: int, witnesses: dict[int, Points], state: PointSearchState, rng: Random
) -> Generator[None, None, Points | None]:
    """Returns a shattered set, or None once another strategy has settled the size."""
    for score, points in anneal(space, size, witnesses, rng):
        if score >> size and space.proven(points, score) >> size:
            return points
        yield
        if not len(state.witness) < size <= state.largest_size:
            break
    return None


def anneal(
    space: Space, size: int, witnesses: dict[int, Points], rng: Random
) -> Iterator[tuple[int, Points]]:
    """Yields sets of points with their counts without end, by simulated annealing.

    Every third climb starts from the largest of the `witnesses`, which are good smaller sets.
    """
    starts = []
    for points in map(space.loosened, space.structured(size, witnesses)):
        starts.append((space.count(points), points))
        yield starts[-1]
    starts.sort(key=lambda start: start[0])

    smaller = witnesses[max(witnesses)]
    for attempt in count():
        if attempt % 3 == 0:
            points = space.loosened([*smaller, *space.drawn(size)[len(smaller) :]])
        else:
            points = starts.pop()[1] if attempt % 3 == 1 and starts else space.drawn(size)
        best = score = space.count(points)
        yield score, points
        fruitless = 0
        while fruitless < _MOVES_PER_POINT * size * (1 + attempt / 3):
            its_score = space.count(moved := space.moved(points))
            yield its_score, moved
            # A step down is judged against the labelings that are still missing, or else all.
            temperature = 0.3 + min(((1 << size) - best) / 50, best / 300)
            if its_score >= score or rng.random() < exp((its_score - score) / temperature):
                points, score = moved, its_score
            best, fruitless = max(best, score), 0 if score > best else fruitless + 1


def refute(
    family: TheoremClass, state: PointSearchState, rng: Random, ahead: int, wants_proof: bool
) -> Strategy:
    """Tries to refute the size that is `ahead` above the lower bound, since a larger size may be
    easier to refute."""
    encoding, grid, allowed = family.clauses, Grid(family, rng), 0
    assert encoding

    def aim() -> int:
        return min(max(state.lower + ahead, allowed + 1), state.largest_size)

    try:
        while (size := aim()) > max(state.lower + (ahead > 1), allowed):
            found = yield from _while(lambda: aim() == size, decide(encoding, size, rng))
            if isinstance(found, list):
                yield (refuted := {"refuted": size, "labelings": found})
                if wants_proof:
                    drup = yield from drup_proof(formula_for(encoding, size, found))
                    assert drup is not None
                    yield {**refuted, "drup": drup}
            elif found is not None:
                allowed, points = size, found.ranks()
                if points and family.counter and grid.count(points) >> size:
                    yield from _as_findings(simplest(grid, points, 1 << size))
    except OutOfReach as why:
        yield {"reason": f"{size} points could not be refuted, since {why}"}


def _while(
    is_wanted: Callable[[], bool], work: Generator[None, None, T]
) -> Generator[None, None, T | None]:
    """Runs `work` and returns its result, or None as soon as that is no longer wanted."""
    with closing(work):
        while is_wanted():
            try:
                next(work)
            except StopIteration as end:
                result: T = end.value
                return result
            yield
    return None
