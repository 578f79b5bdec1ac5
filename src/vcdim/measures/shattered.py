"""The shattered sets of one size: how many there are, and which."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, product
from math import ceil, inf, prod
from typing import NamedTuple

from vcdim import _core
from vcdim.core.arguments import MOST_BITS
from vcdim.core.combinatorics import binomial
from vcdim.core.errors import OutOfReach
from vcdim.core.proven import ProvenBounds
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures.dimensions import vc
from vcdim.measures.reduced import ReducedTable, is_sparse, orbits
from vcdim.results.capacity import Dimension
from vcdim.results.shattered import FoundAgain, Names, ShatteredSets
from vcdim.search.runner import Runner

MOST_LISTED = 10**7
MOST_IN_ORBITS = 2**21  # sets of different points
_EVERY = 2**64 - 1
_BATCH = 2**14
_BEYOND = 1 << MOST_BITS


class _Listing(NamedTuple):
    sets: Sequence[Names] | None
    orbit_sizes: tuple[int, ...] | None = None


def measure(
    family: TabulatedClass,
    size: int | None,
    runner: Runner,
    listed: bool = False,
    by_orbit: bool = False,
    dimension: Dimension | None = None,
) -> ShatteredSets:
    """Counts the shattered sets of a size: by default the VC `dimension`, searched if need be."""
    notes = family.notes
    if size is None:
        dimension = dimension or vc.measure(family, runner)
        size, runner = max(dimension.lower, 0), runner.next_part()
        if not dimension.exact:
            notes += (f"{size} is the largest size found, and the VC dimension may be larger",)
    fits = family.has_members and size <= family.definition.dimension_at_most
    count = ProvenBounds(0, binomial(family.point_count, size, _BEYOND) if fits else 0)
    count.at_least(int(bool(fits) and size <= (dimension.lower if dimension else 0)))
    runner.reporter.watch(count)
    listing = _Listing(() if (listed or by_orbit) and not fits else None)
    is_refused = False
    with runner.stoppable():
        try:
            if fits:
                sets = _Sets(ReducedTable(family, runner), size, runner)
                is_refused = True
                sets.count(count, MOST_IN_ORBITS if by_orbit else MOST_LISTED if listed else _EVERY)
                if by_orbit:
                    listing = sets.by_orbit()
                elif listed:
                    listing = _Listing(sets.listed(count))
        except OutOfReach as why:
            if is_refused:
                raise
            runner.reporter.give_up("memory", str(why))
    if (listed or by_orbit) and listing.sets is None:
        notes += ("the sets are not listed, since not all were found",)
    report = family.report()
    report["notes"] = notes
    return ShatteredSets(
        size=size,
        lower=count.lower,
        upper=count.upper if count.upper < _BEYOND else None,
        method="search",
        evidence=family.whole(),
        sets=listing.sets,
        orbit_sizes=listing.orbit_sizes,
        **report,
        **runner.reporter.ending(count.open),
    )


def is_ample(table: ReducedTable, runner: Runner) -> bool:
    """Whether the class shatters only as many sets as it has members, the fewest by Pajor."""
    left = table.rows
    for size in range(table.rows.bit_length()):
        count = ProvenBounds(0, _BEYOND)
        _Sets(table, size, runner).count(count, left)
        left -= count.lower
        if left < 0 or count.open or not count.lower:
            return left == 0 and not count.open
    return left == 0


class _Sets:
    """Counts and lists the shattered sets of one size.

    An *item* is a point of the reduced table, which stands for its *twins*: the given columns that
    equal or complement it.
    """

    def __init__(self, table: ReducedTable, size: int, runner: Runner) -> None:
        self._table, self._size, self._runner = table, size, runner
        twins: list[list[int]] = [[] for _ in range(table.points)]
        for column, point in enumerate(runner.call(table.system.points_of_columns)):
            if point < table.points:
                twins[point].append(column)
        self._is_even = all(
            len(twins[point]) == len(twins[image])
            for images in table.point_images
            for point, image in enumerate(images)
        )
        every = orbits(table.points, table.point_images)
        usable = [one for one in every if table.system.ones(one[0]) >> max(size - 1, 0)]
        if table.is_sparse:  # a set is then found from its point with the fewest ones
            usable.reverse()
        self._points = list(chain.from_iterable(usable))
        self._twins = [twins[point] for point in self._points]
        ends = list(accumulate(map(len, usable)))
        self._orbits = list(zip([0, *ends], ends, strict=False))

    def count(self, count: ProvenBounds, enough: int) -> None:
        """Narrows the count, which may stay open past `enough` sets of items."""
        weights = list(map(len, self._twins))
        count.at_most(binomial(sum(weights), self._size, _BEYOND))
        if self._size < 2:
            count.at_least(count.upper)
            return
        if self._table.is_sparse:
            rows = Counter(_core.row_weights(self._table.system, self._points, weights))
            count.at_most(sum(binomial(ones, self._size, _BEYOND) * rows[ones] for ones in rows))
        if prod(sorted(weights)[-self._size :]) * len(weights) >> 70:
            raise OutOfReach(f"{self._table.family.name} repeats its points too often to count")
        self._runner.reporter.doing = f"counting the shattered sets of {self._size}"
        sets = self._native(self._runner, by_orbit=self._is_even)
        try:
            has_enough = any(self._runner.call_together(partial(sets.count, enough)))
        finally:
            shares = enumerate((high << 64 | low for high, low in sets.totals[1:]), 1)
            count.at_least(ceil(sum(Fraction(total, alike) for alike, total in shares)))
        if not has_enough:
            count.close()

    def listed(self, count: ProvenBounds) -> FoundAgain:
        if count.open or count.lower > MOST_LISTED:
            raise OutOfReach(
                f"there are {'at least ' * count.open}{count.lower:,} such sets, "
                f"and the limit of a list is {MOST_LISTED:,}"
            )
        return FoundAgain(count.lower, self._every_set)

    def by_orbit(self) -> _Listing:
        """Lists one set from each orbit, where twins count as alike."""
        self._runner.reporter.doing = "sorting the sets into orbits"
        place = {point: item for item, point in enumerate(self._points)}
        moves = [[place[own[point]] for point in self._points] for own in self._table.point_images]
        weights, met, sizes = list(map(len, self._twins)), set[tuple[int, ...]](), {}
        for first in self._of_items(self._runner, by_orbit=True):
            if first in met:
                continue
            met.add(first)
            orbit = [first]
            for at, items in enumerate(orbit):
                if not at % 1024:
                    self._runner.check()
                if len(met) > MOST_IN_ORBITS:
                    raise OutOfReach(
                        f"orbits are listed for up to {MOST_IN_ORBITS:,} sets, the limit"
                    )
                for move in moves:
                    if (image := tuple(sorted(map(move.__getitem__, items)))) not in met:
                        met.add(image)
                        orbit.append(image)
            names = self._names(tuple(self._twins[item][0] for item in first))
            sizes[names] = sum(prod(map(weights.__getitem__, items)) for items in orbit)
        return _Listing(tuple(sizes), tuple(sizes.values()))

    def _every_set(self) -> Iterator[Names]:
        runner = Runner(self._runner.settings._replace(time_limit=inf))
        for items in self._of_items(runner, by_orbit=False):
            yield from map(self._names, product(*(self._twins[item] for item in items)))

    def _names(self, columns: tuple[int, ...]) -> Names:
        return tuple(map(self._table.family.definition.point_name, sorted(columns)))

    def _of_items(self, runner: Runner, by_orbit: bool) -> Iterator[tuple[int, ...]]:
        """Yields all the sets of items, or at least one from each orbit."""
        size, last = self._size, list[int]()
        if size < 2:
            yield from product(range(len(self._points)), repeat=size)
            return
        sets = self._native(runner, by_orbit)
        while items := runner.call(partial(sets.listed, last, _BATCH)):
            yield from zip(*[iter(items)] * size, strict=True)
            last = items[-size:]

    def _native(self, runner: Runner, by_orbit: bool) -> _core.ShatteredSets:
        roots = self._orbits if by_orbit else [(at, at + 1) for at in range(len(self._points))]
        is_cut = is_sparse(self._table.system, times=4)  # or else cuts cost more than they save
        asked = self._points, list(map(len, self._twins)), roots, self._size, is_cut
        return runner.call(partial(_core.ShatteredSets.of_points, self._table.system, *asked))
