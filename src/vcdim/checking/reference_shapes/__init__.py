"""The labelings of a few points, worked out from a class's name by other methods than its own.

Each module here has a table `DEFINITIONS`, from a class's keyword to a function of `Shapes` and
the class's `Spec`. To add a definition is to add a module, or a row to the table of a related one.

Its table `MEMBERS` says in the same way which label a member's stated parameters give to a point.

A set of labelings is one integer here, with bit L set if the labeling L occurs.
"""

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from vcdim.checking.saved import Refuted
from vcdim.core import plugins
from vcdim.core.arguments import MOST_DIGITS
from vcdim.core.errors import OutOfReach, quoted
from vcdim.core.stopping import Budget
from vcdim.families.spec import Spec, keyword_of, split_operands
from vcdim.families.theorem import MOST_SEARCHED_POINTS
from vcdim.shapes import Point

Definition = Callable[["Shapes", Spec], int]
"""A function that gives the set of labelings of the class with that name."""


Classifier = Callable[[Sequence[Fraction]], bool]
Reader = Callable[[Spec, "Stated"], Classifier]
"""A function that gives the classifier with these parameters, or else refutes them."""

_NUMBER = re.compile(r"-?[0-9]+(/0*[1-9][0-9]*|(\.[0-9]+)?(e[-+]?[0-9]{1,3})?)")


def definitions() -> dict[str, Definition]:
    return _collected("DEFINITIONS")


def readers() -> dict[str, Reader]:
    return _collected("MEMBERS")


def _collected(table: str) -> dict[str, Any]:
    """Collects the table of this name from every module in this folder."""
    package, found = sys.modules[__name__], dict[str, Any]()
    for name in plugins.names_in(package):
        own = getattr(plugins.load(package, name), table, {})
        assert found.keys().isdisjoint(own), f"{name} defines a class that another module defines"
        found |= own
    return found


def count(name: str, points: Sequence[Point], budget: Budget) -> int:
    """Counts the labelings of the points by the reference definition of the named class.

    Raises OutOfReach for too many points, or for a class that has no definition here.
    """
    if len(points) > MOST_SEARCHED_POINTS:
        raise OutOfReach(f"it has more than {MOST_SEARCHED_POINTS} points")
    return Shapes(list(dict.fromkeys(points)), budget).labelings(name).bit_count()


def _spec_of(name: str) -> Spec:
    first, *pairs = ("" if "(" in name else name.partition(":")[2]).split(",")
    return Spec(name, first, dict(pair.split("=", 1) for pair in pairs if "=" in pair))


class Stated(NamedTuple):
    """A part of a result's `member`, which is refuted if it is not what its class asks for."""

    value: Any
    features: int
    place: str = "'member'"

    def classifier(self, name: str) -> Classifier:
        """Reads it as a member of the class with this name."""
        if not (reader := readers().get(keyword := keyword_of(name))):
            raise OutOfReach(f"verify has no definition of its own for the members of {keyword}")
        return reader(_spec_of(name), self)

    def has(self, key: str) -> bool:
        return isinstance(self.value, Mapping) and key in self.value

    def fields(self, *keys: str) -> list["Stated"]:
        """Returns the values of an object that has just these keys."""
        is_object = isinstance(self.value, Mapping) and self.value.keys() == set(keys)
        self.require(is_object, f"an object with the keys {', '.join(keys)}")
        return [
            Stated(self.value[key], self.features, f"{quoted(key)} in 'member'") for key in keys
        ]

    def items(self, most: float = inf) -> list["Stated"]:
        self.require(isinstance(self.value, list | tuple), "a list")
        self.require(len(self.value) <= most, f"a list of at most {most:,}")
        return [self._replace(value=item) for item in self.value]

    def number(self) -> Fraction:
        is_short = isinstance(self.value, str) and len(self.value) <= MOST_DIGITS + 200
        self.require(is_short and bool(_NUMBER.fullmatch(self.value)), "an exact number as text")
        return Fraction(self.value)

    def numbers(self, count: int | None = None) -> list[Fraction]:
        """Returns so many numbers; by default one for each feature."""
        count = self.features if count is None else count
        self.require(len(items := self.items()) == count, f"a list of {count:,} numbers")
        return [item.number() for item in items]

    def require(self, holds: bool, what: str) -> None:
        if not holds:
            raise Refuted(f"{self.place} must be {what}, not {quoted(self.value)}")


class Shapes:
    """Some distinct points, with the operations on sets of their labelings."""

    def __init__(self, points: Sequence[Point], budget: Budget) -> None:
        self.points, self.size, self.budget = points, len(points), budget
        self.everything = (1 << self.size) - 1
        self.all = (1 << (1 << self.size)) - 1
        self.cost = 3 + (1 << self.size >> 10)  # of one operation on a set of labelings

    def labelings(self, name: str) -> int:
        """Returns the set of labelings of a class, given its name as a result writes it."""
        keyword = keyword_of(name)
        if not (definition := definitions().get(keyword)):
            raise OutOfReach(f"verify has no definition of its own for {keyword}")
        return definition(self, _spec_of(name))

    def operands(self, spec: Spec) -> list[int]:
        """Returns the set of labelings of each class in a combinator's brackets."""
        return list(map(self.labelings, split_operands(spec.text, "", ())[1]))

    def set_of(self, labelings: Iterable[int]) -> int:
        digits = bytearray(b"0" * (1 << self.size))
        for labeling in labelings:
            digits[~labeling] = ord("1")
        return int(digits, 2)

    def listed(self, labelings: int) -> list[int]:
        return [one for one, digit in enumerate(f"{labelings:b}"[::-1]) if digit == "1"]

    def complement(self, labelings: int) -> int:
        return int(f"{labelings:0{1 << self.size}b}"[::-1], 2)

    def union(self, first: int, second: int) -> int:
        """Returns the set of all a | b. One of the two sets is split by the label of its last
        point, and so on down."""
        first, second = sorted((first, second), key=int.bit_count)
        without = [with_any(1, self.everything ^ 1 << point) for point in range(self.size)]

        def joined(some: int, size: int) -> int:
            if not some or not size:
                return second if some else 0
            self.budget.spend(self.cost)
            point, minus, plus = (
                size - 1,
                some & (1 << (1 << size - 1)) - 1,
                some >> (1 << size - 1),
            )
            lacking = (raised := joined(plus, point)) & without[point]
            kept = raised if minus == plus else joined(minus, point)
            return kept | raised ^ lacking | lacking << (1 << point)

        return joined(first, self.size)

    def intersection(self, first: int, second: int) -> int:
        return self.complement(self.union(self.complement(first), self.complement(second)))


def with_any(labelings: int, free: int) -> int:
    """Returns the labelings with any of the `free` points added. No labeling may hold one yet."""
    for point in range(free.bit_length()):
        if free >> point & 1:
            labelings |= labelings << (1 << point)
    return labelings
