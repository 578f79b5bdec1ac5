"""Classes that theorems describe, so that nothing is searched."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from vcdim.bounds.interval_arithmetic import (
    Ball,
    float_above,
    is_negative,
    log,
    smaller,
    upper_end,
    whole_below,
    working,
)
from vcdim.bounds.monotone_search import gallop
from vcdim.core.arguments import MOST_BITS, MOST_DIGITS
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import power
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.families.base import HypothesisClass
from vcdim.families.forms import Form
from vcdim.results.base import rounded_up
from vcdim.results.capacity import Dimension, Growth, as_text
from vcdim.results.evidence import (
    Recorded,
)
from vcdim.shapes import Point

with lazy_imports():
    from vcdim.families.relatives import relative_by_theorem

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded
    from vcdim.sat.encodings import Encoding

BEYOND = 1 << MOST_BITS  # more than any number of points, so a count may stop there
MOST_SHOWN = 32  # points of a shattered set
MOST_SEARCHED_POINTS = 18  # the search, and `verify`, each hold a table of all labelings
_MOST_SEARCHED_FEATURES = 1000
_SHORT = 10**100  # the lower bound shown for a number that is too long to write
_MOST_SEARCHED = 10**1000
_DECIMAL = r"-?[0-9]{1,300}(?:/[1-9][0-9]{0,300}|(?:\.[0-9]{1,300})?(?:e-[0-9]{1,3})?)"

DimensionBounds = ProvenBounds[Point, int | None]
"""Bounds on the dimension of a class on real features. The upper bound may be unknown."""


def witness_of(points: Sequence[Point]) -> tuple[Point | int, ...]:
    """Returns the points as a result holds them, where a point on a line is a number."""
    return tuple(point if len(point) > 1 else point[0] for point in points)


def point_of(shown: Any) -> Point:
    """Returns a point of a result's witness as a tuple, which undoes `witness_of`."""
    return shown if isinstance(shown, tuple) else (shown,)


def point_text(point: Point) -> str:
    """
    >>> point_text((3,)), point_text((3, -1))
    ('3', '(3, -1)')
    """
    return as_text(point if len(point) > 1 else point[0])


def point_from_text(text: str, has_decimals: bool = False) -> Point:
    """Reads what `point_text` writes. Any other text is a point with no coordinates.

    >>> point_from_text("(3, -1)"), point_from_text("3 or 1"), point_from_text("0.5", True)
    ((3, -1), (), (Fraction(1, 2),))
    """
    pattern = _DECIMAL if has_decimals else "-?[0-9]{1,1000}"
    point: Any = tuple(map(Fraction if has_decimals else int, re.findall(pattern, text)))
    return point if point and point_text(point) == text else ()


class TheoremClass(HypothesisClass):
    """A class that is known by bounds on its growth function. A subclass gives `_log_growth`, and
    whatever lower bounds and exact values are known."""

    kind = "theorem"
    basis = "by theorem"
    infinite: str | None = None
    """The reason why the dimension is infinite, if it is."""
    proven = True
    has_formula = False
    """Whether it is a formula or holds one, so that only a search gives its lower bounds."""
    constants = True, True
    """Whether any points can be labelled all -, and all +, for a class with `features`."""
    has_thresholds = True
    """Whether the class has every threshold on some line. Only a class with `features` needs it."""

    @property
    def space(self) -> str | None:
        """The space of the points, in words. Only classes on one space combine, and None is any."""
        return None if self.features is None else f"R^{self.features}"

    @property
    def encoding(self) -> "Encoding | None":
        """The description of a member of this class or of one that includes it, if there is one.

        The encoded class must stay the same when an axis is reversed or two are exchanged, since a
        refutation takes the points up to those symmetries.
        """
        return None

    @property
    def is_encoded_exactly(self) -> bool:
        """Whether the `encoding` is of this very class, rather than of a larger one."""
        return True

    @property
    def clauses(self) -> "Encoding | None":
        """The `encoding`, if a SAT solver can refute sizes with it."""
        return encoding if (encoding := self.encoding) and encoding.has_clauses else None

    def unlabelled(self, points: list[Point]) -> tuple[int, str] | None:
        """Returns the index of a point to which the class gives no label, and the reason."""
        return None

    def after_search(self, find_dimension: Callable[[], Dimension]) -> "TheoremClass":
        return self

    @property
    def form(self) -> Form:
        return Form(self.name)

    @property
    def inner_form(self) -> Form:
        """The normal form of a class that this one includes, where `form` says less."""
        return self.form

    @property
    def outer_form(self) -> Form:
        """The normal form of a class that includes this one."""
        return self.form

    def alike(self) -> "list[TheoremClass]":
        """Returns simpler classes with the same growth function."""
        return []

    def facts(self) -> list[DimensionBounds]:
        """Returns the bounds on the dimension that other classes and stored records give."""
        return []

    @property
    def known(self) -> "TheoremClass":
        """The class with all that is known of it besides its own theorems."""
        return self

    def shattered_points(self) -> list[Point] | None:
        """Returns a shattered set as large as the lower bound, if one is known with coordinates."""
        return None

    def shown_points(self) -> list[Point] | None:
        return self.shattered_points() if 0 < self.shattered <= MOST_SHOWN else None

    def has_constant(self, label: bool) -> bool:
        return self.features is not None and self.constants[label]

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        """Maps other kinds of dimension to a value, or None if that is infinite, and the reason."""
        if self.features is None or not self.has_thresholds:
            return {}
        return {
            "littlestone": (None, "it has every threshold on a line, which can be bisected forever")
        }

    @abstractmethod
    def _log_growth(self, points: int) -> Ball:
        """Bounds ln G from above, for one or more points. The bound must not fall as they grow."""

    def _dimension_at_least(self) -> int:
        return 0

    def _dimension_at_most(self) -> int | None:
        """Finds an m with G(m) < 2^m, so that no set of m or more points is shattered."""

        def too_many(points: int) -> bool | None:
            return is_negative(lambda: self.log_growth(points) - points * log(2), points)

        first = gallop(too_many, self.shattered, _MOST_SEARCHED)
        return None if first is None else first - 1

    def _growth_at_least(self, points: int, cap: int) -> int:
        """Bounds G from below, for one or more points. The bound need not count past `cap`."""
        return 1

    def _growth_at_most(self, points: int) -> int | None:
        return whole_below(lambda: self.log_growth(points), MOST_BITS, points)

    @cached_property
    def shattered(self) -> int:
        return BEYOND if self.infinite else self._dimension_at_least()

    def log_growth(self, points: int) -> Ball:
        """Bounds ln G(points) from above, with G at most labels^points. Call it in `working`."""
        everything = points * log(self.labels)
        if self.infinite or points == 0 or (self.labels == 2 and points <= self.shattered):
            return everything
        return smaller(self._log_growth(points), everything)

    def log_size(self) -> Ball | None:
        """Returns ln of the size. A class whose `size` is too long to hold overrides this."""
        return log(self.size) if self.size else None

    def known_dimension(self) -> Dimension:
        report = self.report()
        if self.labels > 2:
            natarajan = "with more than two labels, this is the Natarajan dimension"
            report["assumptions"] += (natarajan,)
        lower, upper, reason = self.shattered, None, None
        if lower < BEYOND and not self.why_unbounded:
            upper = self._dimension_at_most()
        if upper is None:
            lower = min(lower, _SHORT)
            reason = self.why_unbounded or "the growth bound stays at 2^m as far as it was followed"
            if self.shattered >= BEYOND and not self.infinite:
                reason = f"it has more than about {MOST_DIGITS:,} digits, too many to write"
        elif lower < upper:
            reason = self._why_open()
        return Dimension(
            witness=witness_of(self.shown_points() or ()) or None,
            lower=lower,
            upper=upper,
            infinite=bool(self.infinite),
            reason=reason,
            upper_reason=None if upper is None else self.why_at_most(upper),
            method="theorem",
            **report,
        )

    def why_at_most(self, dimension: int) -> str:
        """Says why no larger set is shattered, for the value of `_dimension_at_most`."""
        return f"by the bound on its growth, no {dimension + 1:,} points get all their labelings"

    @property
    def why_unbounded(self) -> str | None:
        """The reason why there is no bound on its growth but 2^m, if there is none."""
        return self.infinite

    def _why_open(self) -> str:
        return "the theorems known here leave this much open"

    def why_not_searched(self, known: Dimension) -> str | None:
        """Returns why no search is possible, or None if points can be sought or a size refuted."""
        if known.infinite:
            return "its dimension is infinite"
        if known.lower >= MOST_SEARCHED_POINTS or (known.upper is None and not self.has_formula):
            return f"a search goes up to {MOST_SEARCHED_POINTS} points"
        if not self.features or not (self.counter or self.encoding):
            return "it can neither count its labelings nor be encoded"
        if self.features > _MOST_SEARCHED_FEATURES:
            return f"a search takes up to {_MOST_SEARCHED_FEATURES:,} features"
        return None

    def known_relative(self, kind: str, vc: Dimension, at_least_vc: bool) -> Dimension:
        return relative_by_theorem(self, vc, kind, self.other_dimensions(), at_least_vc)

    def growth_at_least(self, points: int, cap: int) -> int:
        lower = power(self.labels if self.infinite else 2, min(points, self.shattered), cap)
        if points and lower < cap:
            lower = max(lower, min(cap, self._growth_at_least(points, cap)))
        return lower

    def known_growth(self, points: int) -> Growth:
        upper = self._growth_at_most(points)
        lower = self.growth_at_least(points, upper or _SHORT)
        reason = None if lower == upper else self._why_open()
        log2_bound = None
        if upper is None:
            with working(points):
                bits = upper_end(self.log_growth(points) / log(2))
            log2_bound = float_above(min(bits, Fraction(points * (self.labels - 1).bit_length())))
            size = f", 2^{rounded_up(log2_bound, 12)}," if log2_bound else ""
            reason = f"the upper bound{size} has too many digits to write"
        return Growth(
            points=points,
            lower=lower,
            upper=upper,
            log2_bound=log2_bound,
            reason=reason,
            method="theorem",
            **self.report(),
        )

    def most_shattered(self) -> int | None:
        return self.known_dimension().upper

    def capacity(self, find_dimension: Callable[[], Dimension] | None = None) -> "Bounded":
        return self

    def record(self, points: list[int]) -> Recorded | None:
        """Returns what `verify` needs, besides the name, to bound the growth at these points."""
        return None
