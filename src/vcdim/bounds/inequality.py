"""The interface of a generalisation inequality, and what it needs to know of a class."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import Protocol, TypeVar

from vcdim.bounds.interval_arithmetic import Ball, is_negative, log
from vcdim.core.caching import cached_property
from vcdim.core.errors import InputError

MOST_SAMPLE_DIGITS = 1000
MOST_SAMPLES = 10**MOST_SAMPLE_DIGITS

TWO_SIDED, ONE_SIDED, CONSISTENT = "two-sided gap", "one-sided risk", "zero training error"


class Needs(Enum):
    """What an inequality has to know of a class."""

    GROWTH = auto()
    SIZE = auto()
    NOTHING = auto()
    """The inequality is for one classifier, on samples that played no part in choosing it."""


class Capacity(Protocol):
    """A hypothesis class, as far as an inequality looks at it."""

    @property
    def shattered(self) -> int:
        """A lower bound on the dimension."""

    @property
    def why_unbounded(self) -> str | None:
        """The reason why the dimension is infinite or has no known bound, or else None."""

    def log_growth(self, points: int) -> Ball:
        """An upper bound on ln G(points) that does not fall as the points grow."""

    def log_size(self) -> Ball | None:
        """An upper bound on ln of the number of classifiers, if one is known."""


@dataclass(frozen=True)
class Goal:
    """A risk within `epsilon` of an observed error rate of at most `rate`."""

    epsilon: Fraction
    rate: Fraction = Fraction(0)

    @cached_property
    def accuracy(self) -> int:
        """The bits of precision that tell n from n + 1, whose exponents differ by about ε²."""
        return 40 + 2 * (self.epsilon.denominator // self.epsilon.numerator).bit_length()


class Inequality(ABC):
    """A relation between the number of samples, a gap ε and a failure probability δ.

    An inequality that needs nothing of a class is given None as its `capacity`.
    """

    name: str
    source: str
    question = TWO_SIDED
    needs = Needs.GROWTH
    ghost_size: int | None = None

    def points(self, samples: int) -> int:
        """The number of points at which the inequality reads the growth function, if it does."""
        return 2 * samples

    def log_capacity(self, capacity: Capacity | None, samples: int) -> Ball:
        """The logarithm of the number of classifiers that the union bound runs over."""
        if self.needs is Needs.NOTHING:
            return log(1)
        assert capacity
        if self.needs is Needs.GROWTH:
            return capacity.log_growth(self.points(samples))
        log_size = capacity.log_size()
        assert log_size is not None
        return log_size

    def unfit(self, capacity: Capacity | None, rate: Fraction) -> str | None:
        """The reason why no number of samples helps with this class and error rate, or None."""
        if self.question == CONSISTENT and rate:
            return f"{self.name} holds only for a classifier without training errors"
        if self.needs is Needs.NOTHING:
            return None
        assert capacity
        if self.needs is Needs.SIZE and capacity.log_size() is None:
            return f"{self.name} holds only for a class of known, finite size"
        return capacity.why_unbounded

    def with_ghost_size(self, size: int) -> "Inequality":
        raise InputError(f"only hypergeometric has a ghost size; {self.name} has none")

    def fewest(self, goal: Goal) -> int:
        """The least number of samples that meets the inequality's side conditions."""
        return 1

    @abstractmethod
    def gap(
        self, capacity: Capacity | None, samples: int, errors: int, delta: Fraction
    ) -> Fraction:
        """How far the risk can exceed the training error rate, rounded up."""

    @abstractmethod
    def _log_delta(self, capacity: Capacity | None, samples: int, goal: Goal) -> Ball: ...

    @abstractmethod
    def samples(self, capacity: Capacity | None, goal: Goal, delta: Fraction) -> int | None:
        """The smallest number of samples that suffices. None if none does up to MOST_SAMPLES."""

    def log_delta(self, capacity: Capacity | None, samples: int, goal: Goal) -> Ball:
        """The log of the failure probability, which is at least 0 if a side condition fails."""
        value = self._log_delta(capacity, samples, goal)
        return value if samples >= self.fewest(goal) else value.max(log(1))

    def suffices(
        self, capacity: Capacity | None, samples: int, goal: Goal, delta: Fraction
    ) -> bool | None:
        """Whether so many samples suffice. Either answer is certified; None if neither can be."""
        if samples < self.fewest(goal):
            return False
        return is_negative(
            lambda: self._log_delta(capacity, samples, goal) - log(delta), samples, goal.accuracy
        )


INEQUALITIES: dict[str, Inequality] = {}
"""The inequalities by name. Import this from `choosing`, which loads the modules that fill it."""

_Kind = TypeVar("_Kind", bound=type[Inequality])


def register(kind: _Kind) -> _Kind:
    """Offers an inequality to `--bound`, the figures and `verify`."""
    INEQUALITIES[kind.name] = kind()
    return kind
