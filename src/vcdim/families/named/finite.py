"""`finite:N`, any class of N classifiers."""

import re

from vcdim.bounds.interval_arithmetic import Ball, log, upper_end, working
from vcdim.core.arguments import MOST_BITS, POWER, whole_number
from vcdim.core.errors import quoted
from vcdim.families.spec import MOST, Spec
from vcdim.families.theorem import TheoremClass
from vcdim.results.capacity import by_members


class OfSize(TheoremClass):
    """Any class of `base`^`exponent` classifiers, which may be too many to write out."""

    example = "finite:1000"
    meaning = "any class of that size; classes=3 for more labels"
    options = ("classes",)

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "OfSize":
        labels = spec.number("classes", default=2, least=2)
        if not (power := re.fullmatch(POWER, spec.first)):
            return cls(spec.size("the number of classifiers", most=None), labels=labels)
        where = f"in {quoted(spec.text)}"
        base = whole_number(power[1], f"the base {where}", 1)
        return cls(base, whole_number(power[2], f"the exponent {where}", 0, MOST**3), labels)

    def __init__(self, base: int, exponent: int = 1, labels: int = 2) -> None:
        self._base, self._exponent, self.labels = base, exponent, labels
        members = base**exponent if (base.bit_length() - 1) * exponent <= MOST_BITS else None
        self._members: int | None = (
            members if members and members.bit_length() <= MOST_BITS else None
        )
        is_short = self._members and (exponent == 1 or self._members <= MOST)
        self.name = f"finite:{self._members if is_short else f'{base}^{exponent}'}"
        self.name += f",classes={labels}" * (labels > 2)

    @property
    def size(self) -> int | None:
        return self._members

    def log_size(self) -> Ball:
        return log(self._members) if self._members else self._exponent * log(self._base)

    def _log_growth(self, points: int) -> Ball:
        return self.log_size()

    def _dimension_at_least(self) -> int:
        return int(self._members != 1)

    def _dimension_at_most(self) -> int:
        if self._members:
            return self._members.bit_length() - 1
        if self._base.bit_count() == 1:
            return (self._base.bit_length() - 1) * self._exponent
        with working(self._exponent):
            return int(upper_end(self.log_size() / log(2)))

    def why_at_most(self, dimension: int) -> str:
        return by_members(dimension)

    def _growth_at_least(self, points: int, cap: int) -> int:
        """Adds a labeling for each point, since some point parts two members that look alike."""
        return min(self._members or cap, points + 1)
