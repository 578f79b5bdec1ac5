"""Searches for a member that is made of parts, each of which can be fitted alone.

Each part is fitted to the labels that it has been told to give. While the whole mislabels some
point, the search tries each way in which a part could be told to mend that.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import or_
from random import Random
from typing import TypeVar

from vcdim.core.bits import labeling_of
from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import Budget
from vcdim.shapes.examples import Conflict, Examples, Fit, Fitter, Member, Shape

_FIRST_EXAMPLES = 10
_MOST_DEPTH = 400

M = TypeVar("M", bound=Member)
Order = tuple[int, int, bool]
"""A part, a place, and the label that the part is to give to the point there."""
Mends = Callable[[list[int], int], list[list[Order]]]
"""Given the parts' labelings and a place, it lists the ways to mend that point's label, one of
which every member follows. The list is empty if the label is right."""


def on_growing_subset(
    fit: Callable[[Examples, Budget], M | Conflict], examples: Examples, budget: Budget
) -> M | Conflict:
    """Fits a few of the examples, and adds one that the member mislabels until there is none.

    A random one is added, so that their number grows only with the logarithm of the table's.
    """
    if len(examples.points) <= _FIRST_EXAMPLES:
        return fit(examples, budget)
    order = list(range(len(examples.points)))
    Random(0).shuffle(order)
    chosen, start = order[:_FIRST_EXAMPLES], 0
    while not isinstance(found := fit(examples.only(chosen), budget), Conflict):
        for start in chain(range(start, len(order)), range(start)):  # noqa: B020
            budget.spend(20)
            if found.contains(examples.points[at := order[start]]) != examples.labels[at]:
                chosen.insert(0, at)
                break
        else:
            return found
    return found.among(chosen)


class PartSearch:
    """Backtracks over the orders given to the parts. Equal fitters stand for equal classes."""

    def __init__(
        self, parts: Sequence[Fitter], mends: Mends, examples: Examples, budget: Budget
    ) -> None:
        self._parts, self._mends, self._examples, self._budget = parts, mends, examples, budget
        self._places = list(range(len(examples.points)))
        self._involved = set[int]()
        self._doubt: OutOfReach | None = None
        self._first: dict[int, bool] = {}

    def run(self, labels_of_all: dict[int, bool]) -> list[Member] | Conflict:
        """Finds a member of each part. All of them must give the labels in `labels_of_all`."""
        self._first, fitted = labels_of_all, dict[Fitter, tuple[Member, int]]()
        for at, part in enumerate(self._parts):
            if part not in fitted:
                if isinstance(found := self._fit(at, labels_of_all), Conflict):
                    return found
                fitted[part] = found
        told = [labels_of_all] * len(self._parts)
        if isinstance(members := self._search(told, [fitted[x] for x in self._parts], 0), list):
            return members
        if self._doubt:
            raise self._doubt
        return Conflict(sorted(self._involved))

    def _fit(self, part: int, told: dict[int, bool]) -> tuple[Member, int] | Conflict:
        points, places = self._examples.points, list(told)
        self._budget.spend(200 + 20 * len(points))
        own = Examples([points[at] for at in places], list(told.values()), self._examples.units)
        found = self._parts[part](own, self._budget)
        if isinstance(found, Conflict):
            return found.among(places)._replace(is_minimal=False)
        return found, labeling_of(map(found.contains, points))

    def _search(
        self, told: list[dict[int, bool]], fitted: list[tuple[Member, int]], depth: int
    ) -> list[Member] | set[Order]:
        """Returns the members, or else orders given so far that no members can follow together."""
        labelings = [labeling for _, labeling in fitted]
        faults = ((at, ways) for at in self._places if (ways := self._mends(labelings, at)))
        if (fault := next(faults, None)) is None:
            return [member for member, _ in fitted]
        if depth > _MOST_DEPTH:
            raise OutOfReach(f"the search goes more than {_MOST_DEPTH} choices deep, the limit")
        blamed = set[Order]()
        for way in self._unlike(fault[1], told):
            outcome = self._follow(way, told, fitted, depth)
            if isinstance(outcome, list):
                return outcome
            new = {order for order in way if order[1] not in told[order[0]]}
            if outcome.isdisjoint(new) and not self._is_barred(way, told):
                return outcome  # this choice played no part, so the others would fail as well
            blamed |= outcome - new
        self._involved.update(place for way in fault[1] for _, place, _ in way)
        self._places.remove(fault[0])  # a point that has failed is likely to fail again
        self._places.insert(0, fault[0])
        return blamed

    @staticmethod
    def _is_barred(way: list[Order], told: list[dict[int, bool]]) -> set[Order]:
        return {(part, at, not x) for part, at, x in way if told[part].get(at, x) != x}

    def _follow(
        self,
        way: list[Order],
        told: list[dict[int, bool]],
        fitted: list[tuple[Member, int]],
        depth: int,
    ) -> list[Member] | set[Order]:
        if barred := self._is_barred(way, told):
            return barred
        part, told, fitted = way[0][0], list(told), list(fitted)
        told[part] = own = told[part] | {at: label for _, at, label in way}
        try:
            found = self._fit(part, own)
        except OutOfReach as why:
            self._budget.expect(1)
            found, self._doubt = Conflict(list(own)), why  # another way may still give a member
        if isinstance(found, Conflict):
            self._involved.update(found.places)
            return {(part, at, own[at]) for at in found.places}
        fitted[part] = found
        return self._search(told, fitted, depth + 1)

    def _unlike(
        self, ways: list[list[Order]], told: list[dict[int, bool]]
    ) -> Iterator[list[Order]]:
        """Of equal parts that have had no order yet, only the first needs to be tried."""
        first: dict[Fitter, int] = {}
        for way in ways:
            part = way[0][0]
            if told[part] is not self._first or first.setdefault(self._parts[part], part) == part:
                yield way


def cover(parts: Sequence[Fitter], examples: Examples, budget: Budget) -> list[Member] | Conflict:
    """Finds a member of each part, whose union gives the labels."""

    def mends(labelings: list[int], at: int) -> list[list[Order]]:
        is_right = not examples.labels[at] or reduce(or_, labelings) >> at & 1
        return [] if is_right else [[(part, at, True)] for part in range(len(parts))]

    search = PartSearch(parts, mends, examples, budget)
    return search.run(dict.fromkeys(examples.places(False), False))


def shares_of(members: Sequence[Member], examples: Examples) -> list[Examples]:
    """Gives each member of a union the examples that it answers for: all -, and the + that it is
    the first to hold."""
    left, shares = examples.places(True), []
    for member in members:
        held = {at for at in left if member.contains(examples.points[at])}
        left = [at for at in left if at not in held]
        shares.append(examples.only([*sorted(held), *examples.places(False)]))
    return shares


def union_of(first: Member, second: Member) -> Member:
    def parameters(examples: Examples) -> dict[str, object]:
        one, other = shares_of([first, second], examples)
        return {"first": first.parameters(one), "second": second.parameters(other)}

    return Shape(lambda point: first.contains(point) or second.contains(point), parameters)


def union(first: Fitter, second: Fitter, examples: Examples, budget: Budget) -> Fit:
    def fit(some: Examples, budget: Budget) -> Fit:
        found = cover([first, second], some, budget)
        return found if isinstance(found, Conflict) else union_of(*found)

    return on_growing_subset(fit, examples, budget)


def either(
    first: Callable[[Examples, Budget], M | Conflict],
    second: Callable[[Examples, Budget], M | Conflict],
    examples: Examples,
    budget: Budget,
) -> tuple[int, M | Conflict]:
    """Fits the first class or else the second, and says which of the two it was."""
    places, doubt = set[int](), None
    for at, fit in enumerate((first, second)):
        try:
            if not isinstance(found := fit(examples, budget), Conflict):
                return at, found
            places.update(found.places)
        except OutOfReach as why:
            doubt = why
    if doubt:
        raise doubt
    return 0, Conflict(sorted(places))
