"""A user's own class, known only by a test of whether some member gives some labels."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from vcdim.core.arguments import MOST_BITS
from vcdim.core.bits import as_signs, labeling_of
from vcdim.core.errors import InputError, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, check
from vcdim.families.base import CountsLabelings, HypothesisClass, TestsLabels
from vcdim.families.sample import (
    Obstacle,
    Sample,
    counts_of_prefixes,
    fit_of_distinct,
    obstacle_in_prefixes,
)
from vcdim.readers.options import NO_OPTIONS, ReadOptions
from vcdim.results.count import Count
from vcdim.shapes.examples import Conflict, Examples, Fit, Shape
from vcdim.shapes.labelings import with_repeats

with lazy_imports():
    from vcdim.readers.points import exact_points
    from vcdim.readers.sources import read_table

if TYPE_CHECKING:
    from vcdim.search.runner import Runner

Test = Callable[[Any, Any], object]
Sampler = Callable[[np.random.Generator, int], Any]

ACCEPTED = "one that the test vouches for"
_STEPS_OF_A_TEST = 100  # so that without a time limit, a million are made
_TEST_IS_EXACT = "the test says yes to just those labels that some member gives"


class RealizableClass(HypothesisClass):
    """A class given by a test and a sampler. A point is a tuple of numbers, or one number if the
    points' array has one dimension."""

    kind = "realizable"

    def __init__(self, test: Test, sample: Sampler | None, name: str | None = None) -> None:
        if not (callable(test) and (sample is None or callable(sample))):
            raise InputError("realizable_class takes two functions, a test and a sampler")
        own_name = getattr(test, "__name__", "")
        self.name = name or f"the class of {own_name if own_name.isidentifier() else 'the test'}"
        self._test, self._sample = test, sample
        self.assumptions = ("the test says yes only to labels that some member gives",)

    @property
    def tester(self) -> TestsLabels:
        return self

    @property
    def counter(self) -> CountsLabelings:
        return _CounterByTest(self)

    def drawn(self, rng: np.random.Generator, size: int) -> list[Any]:
        if self._sample is None:
            raise InputError("without a sampler, realizable_class cannot search for points")
        try:
            points = np.asarray(self._sample(rng, size))
        except Exception as error:
            raise InputError(f"the sampler raised {_error_text(error)}") from error
        if (listed := _as_points(points)) is None or len(listed) != size:
            raise InputError(
                f"the sampler must give an array of finite numbers with a row for each point, but "
                f"for {size} it gave {points.dtype} of shape {points.shape}"
            )
        return listed

    def read_points(self, source: object, options: ReadOptions = NO_OPTIONS) -> Sample:
        """An array or a list reaches the test as it is. A table's cells become floats."""
        if isinstance(source, str | os.PathLike) or options.stated() or hasattr(source, "columns"):
            return self._from_table(source, options)
        try:
            points = _as_points(np.asarray(list(source) if isinstance(source, range) else source))
        except (TypeError, ValueError):
            points = None
        if not points:
            raise InputError(
                f"the points must be an array of finite numbers with a row for each, "
                f"not {quoted(source)}"
            )
        names = list(map(str, range(len(points))))
        return Sample(points, {"coordinates": points}, names, assumptions=(_TEST_IS_EXACT,))

    def _from_table(self, source: object, options: ReadOptions) -> Sample:
        """The sampler says how many columns a point has, and whether one alone is a row."""
        table = read_table(source, options)
        like = self.drawn(np.random.default_rng(0), 1)[0] if self._sample else None
        features = None if like is None else len(like) if isinstance(like, tuple) else 1
        exact = exact_points(table, options.columns, features, self.name)
        units = exact.units_of(is_true_to_scale=False)
        kind = int if all(unit.denominator == 1 for unit in units) and _is_whole(like) else float
        try:
            rows = [
                [kind(x * unit) for x, unit in zip(row, units, strict=True)] for row in exact.rows
            ]
        except OverflowError:
            raise InputError(f"{table.name} has a number that is too large for a float") from None
        is_flat = len(units) == 1 and not isinstance(like, tuple)
        sample = self.read_points([row[0] for row in rows] if is_flat else rows)
        return sample._replace(names=exact.names, read=table.read, notes=tuple(table.notes))

    def accepts(self, points: Sequence[Any], labeling: int, budget: Budget) -> bool:
        budget.spend(_STEPS_OF_A_TEST)
        check()  # a test may take any time
        signs = as_signs(labeling, len(points))
        try:  # new arrays each time, since the test may change them
            answer = self._test(
                np.array(points), np.frombuffer(signs.encode(), np.uint8) == ord("+")
            )
        except Exception as error:
            shown = signs if len(signs) <= 50 else f"labels of {len(signs):,} points"
            raise InputError(f"the test raised {_error_text(error)} for {shown}") from error
        if not isinstance(answer, bool | np.bool_):
            raise InputError(f"the test must give True or False, not {quoted(answer)}")
        return bool(answer)

    def labelings(self, points: Sequence[Any], budget: Budget) -> list[int]:
        """Tests every labeling, which suits points that are nearly shattered."""
        every = range(1 << len(points))
        return [one for one in every if not points or self.accepts(points, one, budget)]

    def capacity(self, find_dimension: object = None) -> NoReturn:
        self.refuse()

    def refuse(self) -> NoReturn:
        raise InputError(
            f"a test gives only a lower bound on the VC dimension of {self.name}, and its "
            "labelings of given points; for anything else, give a bound on its growth to "
            "growth_class"
        )


class _CounterByTest:
    """Adds one point at a time, and tests only the labelings that extend one of the points before.

    It keeps its last list, since a count asks about ever more of the same points.
    """

    count_options: tuple[str, ...] = ()

    def __init__(self, family: RealizableClass) -> None:
        self._family = family
        self._last: tuple[list[Any], list[int]] = [], [0]

    def read_points(self, source: object, options: ReadOptions) -> Sample:
        return self._family.read_points(source, options)

    def labelings(self, points: Sequence[Any], budget: Budget) -> Collection[int]:
        return with_repeats(partial(self._of_distinct, budget=budget), points, budget)

    def _of_distinct(self, points: list[Any], budget: Budget) -> set[int]:
        if points[: len(self._last[0])] != self._last[0]:
            self._last = [], [0]
        for last in range(len(self._last[0]), len(points)):
            first = points[: last + 1]
            longer = (one | label << last for one in self._last[1] for label in (0, 1))
            self._last = first, [one for one in longer if self._family.accepts(first, one, budget)]
            budget.hold(self._last[1], len(first))
        return set(self._last[1])

    def require_listable(self, points: Sequence[Any], runner: "Runner") -> None:
        return

    def obstacle(self, points: Sequence[Any], budget: Budget) -> Obstacle | None:
        return obstacle_in_prefixes(self.labelings, points, budget)

    def fit(self, examples: Examples, budget: Budget) -> Fit:
        def of_distinct(some: Examples, budget: Budget) -> Fit:
            labeling = labeling_of(some.labels)
            if some.points and not self._family.accepts(some.points, labeling, budget):
                return Conflict(range(len(some.points)))
            return Shape(dict(zip(*some[:2], strict=True)).__getitem__, lambda _: ACCEPTED)

        return fit_of_distinct(of_distinct, examples, budget)

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> Count:
        def counted(points: Sequence[Any], budget: Budget) -> int:
            if not (found := self.labelings(points, budget)):
                raise InputError("the test accepts no labels at all for some of the points")
            return len(found)

        points = list(dict.fromkeys(sample.points))
        labelings = counts_of_prefixes(counted, points, 1 << len(points), runner)
        result = Count(
            kind="realizable",
            method="test",
            lower=labelings.lower,
            upper=labelings.upper if labelings.upper.bit_length() <= MOST_BITS else None,
            points=len(sample.points),
            evidence=sample.evidence,
            **sample.added_to({**self._family.report(), "assumptions": ()}),
        )
        return replace(result, **runner.reporter.ending()) if labelings.open else result


def _as_points(array: Any) -> list[Any] | None:
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        return None
    return [tuple(point) if array.ndim == 2 else point for point in array.tolist()]


def _is_whole(point: object) -> bool:
    return all(isinstance(x, int) for x in (point if isinstance(point, tuple) else [point]))


def _error_text(error: Exception) -> str:
    return f"{type(error).__name__} ({' '.join(str(error).split())[:200]})"
