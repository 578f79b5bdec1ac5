"""Teaching sets, checked and searched for in Python's own integers and sets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import and_
from typing import Any, Protocol

from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import Ones, Row, Table, as_bits, holders_in
from vcdim.core.bits import ones_of, transposed
from vcdim.core.caching import cached_property
from vcdim.core.errors import OutOfReach, quoted
from vcdim.core.stopping import Budget, spend

TOO_COSTLY = "The search for smaller teaching sets was too long to repeat."
_MOST_STEPS = 30_000_000


def largest_teaching_set(
    sets: Mapping[str, Sequence[str]], table: Table[Row], order: Sequence[str], recursive: bool
) -> int:
    """Checks that each member's set tells it from the others, or if `recursive` the later ones."""
    rows = list(map(table.member, order))
    if len(rows) != len(table.rows) or len(set(rows)) < len(rows) or sets.keys() != set(order):
        raise Refuted("not every member has one teaching set")
    search, largest = _search_in(rows), 0
    for place, name in enumerate(order):
        points = table.set_named(sets[name])
        if not search.teaches(points, place, first=place * recursive):
            raise Refuted(f"its points do not tell {quoted(name)} from the other members")
        largest = max(largest, len(points))
    return largest


def clashing(sets: Sequence[Ones], table: Table[Row], rows: list[Row]) -> tuple[int, int] | None:
    """The places of two rows that agree on both their sets, if there are any."""
    search, asked = _search_in(rows), list(map(table.row_of, sets))
    for one, row in enumerate(rows):
        for other in search.rivals(sets[one], one):
            spend(5)
            if row & asked[other] == rows[other] & asked[other]:
                return one, other
    return None


def are_fewest(sizes: Mapping[Row, int], rows: list[Row]) -> bool:
    """Whether a short search shows that each member needs as many points as `sizes` gives it."""
    search, budget = _search_in(rows), Budget(steps=_MOST_STEPS // 10)
    try:
        return not any(
            size and search.can_teach(one, size - 1, budget) for one, size in sizes.items()
        )
    except (OutOfReach, RecursionError):
        return False


def none_is_taught(members: Iterable[Row], rows: list[Row], most: int) -> bool:
    """Raises Refuted if `most` points tell a member from the rows. False if that is too costly."""
    search, budget = _search_in(rows), Budget(steps=_MOST_STEPS)
    try:
        if most >= 0 and any(search.can_teach(member, most, budget) for member in members):
            raise Refuted(f"{most} points teach a member that is said to need more")
    except (OutOfReach, RecursionError):
        return False
    return True


class _Search(Protocol):
    def teaches(self, points: Ones, place: int, first: int) -> bool:
        """Whether the points tell the row at that place from the others, from the `first` on."""

    def rivals(self, points: Ones, place: int) -> Iterable[int]:
        """The places of the other rows that agree with it on the points."""

    def can_teach(self, member: Any, most: int, budget: Budget) -> bool: ...


def _search_in(rows: list[Any]) -> _Search:
    return _InSets(rows) if rows and isinstance(rows[0], frozenset) else _InBits(rows)


class _InBits:
    def __init__(self, rows: list[int]) -> None:
        self._rows = rows

    @cached_property
    def _columns(self) -> dict[int, int]:
        width = max(self._rows).bit_length()
        return defaultdict(int, enumerate(transposed(self._rows, width)))

    def teaches(self, points: Ones, place: int, first: int) -> bool:
        return self._agreeing(points, place, first) == 1 << place

    def rivals(self, points: Ones, place: int) -> Iterable[int]:
        return ones_of(self._agreeing(points, place, 0) ^ 1 << place)

    def _agreeing(self, points: Ones, place: int, first: int) -> int:
        spend(50 + len(self._rows) // 16)
        row, agreeing = self._rows[place], (1 << len(self._rows)) - (1 << first)
        for point in points:
            agreeing &= self._columns[point] if row >> point & 1 else ~self._columns[point]
        return agreeing

    def can_teach(self, member: int, most: int, budget: Budget) -> bool:
        return _can_hit([row ^ member for row in self._rows if row != member], most, budget)


class _InSets:
    """A point that the member labels 1 leaves only the rows that do so too."""

    def __init__(self, rows: list[Ones]) -> None:
        self._rows, self._holders = rows, holders_in(rows)
        self._most_ones = [0, *accumulate(sorted(map(len, self._holders.values()), reverse=True))]

    def teaches(self, points: Ones, place: int, first: int) -> bool:
        return all(at < first for at in self.rivals(points, place))

    def rivals(self, points: Ones, place: int) -> Iterable[int]:
        own = self._rows[place] & points
        rivals = min(map(self._holders.__getitem__, own), key=len, default=range(len(self._rows)))
        spend(10 + 3 * len(rivals))
        return (at for at in rivals if at != place and self._rows[at] & points == own)

    def can_teach(self, member: Ones, most: int, budget: Budget) -> bool:
        budget.spend(len(member) + 1)
        columns = sorted(map(self._holders.__getitem__, member), key=len)
        rules_out = partial(self._can_rule_out, member, budget)
        if most > 1 and columns and not rules_out(columns[0], most):
            return False
        if most and any(rules_out(column, most - 1) for column in columns):
            return True
        needs_a_one = self._most_ones[min(most, len(self._most_ones) - 1)] + 1 < len(self._rows)
        return not needs_a_one and rules_out(range(len(self._rows)), most)

    def _can_rule_out(self, member: Ones, budget: Budget, places: Sequence[int], most: int) -> bool:
        """Whether so many points tell the member from these rows, of which it is one."""
        if len(places) <= most + 1 or not most:
            return len(places) <= most + 1
        rivals = sorted((self._rows[at] for at in places if self._rows[at] != member), key=len)
        budget.spend(len(rivals) + len(member) + len(rivals[0]))
        if most == 1:
            lacked, held = member, rivals[0] - member
            for row in rivals:
                budget.spend(1 + (len(lacked) + len(held)) // 4)
                if not (lacked := lacked - row) | (held := held & row):
                    return False
            return True
        ones = sum(map(len, rivals)) + len(rivals) * len(member)
        budget.spend(ones * (1 + ones // 2**13))  # the integers grow with the points
        return _can_hit(as_bits(row ^ member for row in rivals)[0], most, budget)


def _can_hit(sets: list[int], most: int, budget: Budget) -> bool:
    """Whether so many points meet all the sets. One of those in the smallest set is among them."""
    budget.spend(3 * len(sets) + 10)
    if not sets:
        return True
    if most == 1:
        return bool(reduce(and_, sets))
    sets.sort(key=int.bit_count)
    used = disjoint = 0
    for one in sets:
        if not one & used:
            used, disjoint = used | one, disjoint + 1
    if disjoint > most:
        return False
    allowed = -1
    for point in ones_of(sets[0]):
        budget.spend(len(sets))
        if _can_hit([one & allowed for one in sets if not one >> point & 1], most - 1, budget):
            return True
        allowed ^= 1 << point
    return False
