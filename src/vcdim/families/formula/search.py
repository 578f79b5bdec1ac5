"""Looks for members of a formula's class. Floats propose them, and exact arithmetic decides."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from vcdim import _core
from vcdim.core.bits import labeling_of
from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import spend
from vcdim.families.formula.arrangement import Points
from vcdim.families.formula.evaluation import Evaluator, Parameters, rationals
from vcdim.families.formula.syntax import Formula

with lazy_imports():
    import numpy as np

Floats = Sequence[Sequence[float]]

_DIGITS = 1, 2, 3, 4, 6, 9, 12, 15, 17  # tried in turn, so that a member is short
_MOST_RECENT = 8
_MOST_WORK_AT_ONCE = 100_000_000  # so that one native call takes a fraction of a second
_WORK_OF_A_CHECK = 400  # of an exact operation, where one in floats is 1
_WORK_OF_A_CALL = 60_000


def floats(points: Points) -> list[tuple[float, ...]]:
    try:
        return [tuple(map(float, point)) for point in points]
    except OverflowError:
        raise OutOfReach("a coordinate is too large for the search, which uses floats") from None


class MemberSearch:
    """One thread's search. It starts from the members that it found for similar points."""

    def __init__(self, formula: Formula, evaluator: Evaluator, seed: object) -> None:
        self._evaluator, self._width = evaluator, len(formula.parameters)
        steps = [(*step[:3], float(step.value or 0)) for step in evaluator.steps]
        self._native = _core.FloatFormula(steps, len(formula.coordinates), self._width)
        self._rng = Random(str(seed))
        self._recent: dict[frozenset[Sequence[float]], _core.Vectors] = {}
        self.work = 0
        """About the nanoseconds spent so far, but the same on every machine."""

    def proposals(self, points: Floats, patience: int, most: int) -> "_core.Vectors":
        """Finds vectors with different labelings, until so many evaluations bring no new one."""
        own, cost = frozenset(points), self._cost(len(points))
        found, evaluations = self._native.members(
            points,
            self._starts(own),
            min(most, 1 << len(own)),
            patience,
            _MOST_WORK_AT_ONCE // cost,
            self._rng.getrandbits(64),
        )
        self.spend(evaluations * cost)
        self._keep(own, found)
        return found

    def labelings(self, vectors: "_core.Vectors", points: Floats) -> list[int]:
        """The labelings as floats have them."""
        return [int(digits, 2) for digits in self._native.labelings(vectors, points)]

    def labeling(self, vector: list[float], points: Floats) -> int:
        return self.labelings(self._vectors([vector]), points)[0]

    def start_from(self, points: Floats, members: Iterable[Parameters]) -> None:
        """Forgets all vectors but these."""
        self._recent = {frozenset(points): self._vectors(members)}

    def exact_members(
        self, vectors: "_core.Vectors", points: Points, is_wanted: Callable[[int], bool]
    ) -> Iterator[tuple[int, Parameters]]:
        """Rounds each vector to as few digits as keep its labeling, and checks that exactly."""
        near, exact, values = floats(points), rationals(points), vectors.values
        left = {
            labeling: values[at * self._width : (at + 1) * self._width]
            for at, labeling in enumerate(self.labelings(vectors, near))
            if is_wanted(labeling)
        }
        for digits in _DIGITS:
            texts = [[f"{value:.{digits}g}" for value in vector] for vector in left.values()]
            rounded = self.labelings(self._vectors(texts), near)
            for labeling, seen, text in zip(list(left), rounded, texts, strict=True):
                if seen == labeling:
                    self.spend(_WORK_OF_A_CHECK * len(points) * len(self._evaluator.steps))
                    labels = self._evaluator.labels(member := tuple(map(Fraction, text)), exact)
                    if None not in labels and labeling_of(map(bool, labels)) == labeling:
                        del left[labeling]
                        yield labeling, member

    def vector_for(
        self, points: Floats, labels: Sequence[bool], effort: int, start: Sequence[Any] = ()
    ) -> list[float] | None:
        """Looks for a vector that gives these labels in floats, with so many evaluations."""
        cost = 3 * self._cost(len(points))
        effort = min(effort, _MOST_WORK_AT_ONCE // cost)
        starts = [self._vectors([start])] if start else self._starts(frozenset(points))
        vector, wrong = self._native.member(
            points, labels, starts, effort, self._rng.getrandbits(64)
        )
        self.spend(effort * cost // (1 if wrong else 4))
        return None if wrong else vector

    def exact_member(self, vector: list[float], points: Points, labeling: int) -> Parameters | None:
        vectors = self._vectors([vector])
        return dict(self.exact_members(vectors, points, labeling.__eq__)).get(labeling)

    def margins(self, vector: Sequence[Any], points: Any) -> Any:
        """Gives an array that is positive where the member holds, for an array of points."""
        rows = np.ascontiguousarray(points, float)
        found = np.empty(rows.shape[:-1])
        self._native.margins(list(map(float, vector)), rows.reshape(-1), found.reshape(-1))
        return np.nan_to_num(found, nan=-1, posinf=1e300, neginf=-1e300)

    def _cost(self, points: int) -> int:
        return 60 + len(self._evaluator.steps) * (5 + points // 2)

    def spend(self, work: int) -> None:
        self.work += work + _WORK_OF_A_CALL
        spend(work // 50)

    def _vectors(self, members: Iterable[Sequence[Any]]) -> "_core.Vectors":
        return _core.Vectors(list(floats([[x for one in members for x in one]])[0]), self._width)

    def _starts(self, points: frozenset[Sequence[float]]) -> "list[_core.Vectors]":
        """Gives the vectors of the two latest among the sets that share the most points."""
        nearest = sorted(self._recent, key=lambda key: len(key & points))[-2:]
        for key in nearest:
            self._recent[key] = self._recent.pop(key)
        return [self._recent[key] for key in nearest]

    def _keep(self, points: frozenset[Sequence[float]], vectors: "_core.Vectors") -> None:
        self._recent.pop(points, None)
        self._recent[points] = vectors
        if len(self._recent) > _MOST_RECENT:
            del self._recent[next(iter(self._recent))]
