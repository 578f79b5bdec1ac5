"""Finds linear weights that part labelled vectors by a wide margin, or a minimal conflict.

With each vector negated if its label is -, the widest margin points to the nearest point of their
convex hull. Wolfe's method finds it, as a positive combination of a few vectors: the corral. If it
is the origin, the corral is a conflict, and a minimal one since it is affinely independent.

On a large table the method first runs in floats. Their answer is only a guess, which is then
confirmed or carried on in whole numbers.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import gcd
from typing import Any

from vcdim.core.stopping import Budget
from vcdim.shapes import Point
from vcdim.shapes.examples import Conflict

_MOST_WITHOUT_FLOATS = 150  # entries
_FLOAT_BITS = 50
_ROUNDING = 1e-13


def separate(
    vectors: Sequence[Point], labels: Sequence[bool], has_constant: bool, budget: Budget
) -> Point | Conflict:
    """Finds weights whose product is positive with each + vector, and negative with each other.

    There must be a vector. With `has_constant`, the first entry is 1, or 0 in a side condition.

    >>> separate([(1, 0), (1, 1), (1, 2)], [True, False, True], True, Budget())
    Conflict(places=[0, 1, 2], is_minimal=True)
    """
    budget.spend(100 + 4 * len(vectors) * len(vectors[0]))
    scaled = _Scaled(vectors, labels, has_constant)
    corral: list[int] = []
    if len(vectors) * len(vectors[0]) > _MOST_WITHOUT_FLOATS:
        floats = _Floats(scaled.rows, budget)
        corral = _nearest(floats, corral)
        if min(products(scaled.rows, guess := floats.whole_direction())) > 0:
            return scaled.undone(guess)
    exact = _Exact(scaled.rows, budget)
    corral = _nearest(exact, corral)
    return (
        scaled.undone(exact.direction) if any(exact.direction) else Conflict(sorted(corral), True)
    )


def widest_direction(rows: list[list[int]], budget: Budget) -> list[int]:
    """Returns the direction whose least product with the rows is largest; 0 if none is positive."""
    _nearest(exact := _Exact(rows, budget), [])
    return exact.direction


def products(vectors: Sequence[Sequence[int]], weights: Sequence[int]) -> list[int]:
    return [sum(map(int.__mul__, vector, weights)) for vector in vectors]


class _Scaled:
    """The signed vectors, with the columns centered and of like size, and the rows too."""

    def __init__(self, vectors: Sequence[Point], labels: Sequence[bool], has_constant: bool):
        columns: list[Sequence[int]] = list(zip(*vectors, strict=True))
        self._middles = [0] * len(columns)
        for at in range(1, len(columns)) if has_constant else ():
            own = [x for x, one in zip(columns[at], columns[0], strict=True) if one] or [0]
            self._middles[at] = middle = (min(own) + max(own)) // 2
            columns[at] = [x - middle * one for x, one in zip(columns[at], columns[0], strict=True)]
        sizes = [max(map(abs, column)).bit_length() for column in columns]
        most = max(sizes) + 2
        # A large constant makes the bias cheap, so that the margin is nearly the geometric one.
        self._shifts = [
            most - size - 2 * (at > 0 or not has_constant) for at, size in enumerate(sizes)
        ]
        self.rows: list[list[int]] = []
        for row, label in zip(zip(*columns, strict=True), labels, strict=True):
            shifted = list(map(int.__lshift__, row, self._shifts))
            spare = 0 if has_constant and row[0] else most - max(map(abs, shifted)).bit_length()
            factor = (1 if label else -1) << spare
            self.rows.append(shifted if factor == 1 else [x * factor for x in shifted])

    def undone(self, direction: Sequence[int]) -> Point:
        """Turns weights for the rows into weights for the vectors as they were given."""
        weights = list(map(int.__lshift__, direction, self._shifts))
        weights[0] -= products([weights], self._middles)[0]
        common = gcd(*weights)
        return tuple(weight // common for weight in weights)


def _nearest(space: "_Exact | _Floats", start: list[int]) -> list[int]:
    """Returns the last corral. The `start` may be any guess at it."""
    corral, shares = list(start), [1] * len(start)
    while True:
        while corral:
            if (best := space.shares(corral)) is None:
                if isinstance(space, _Floats):
                    return corral[:-1]
                corral, shares = [], []  # the guess was not affinely independent
            elif min(best) > 0:
                shares = best
                break
            else:
                moves = list(zip(shares, best, strict=True))
                way, leaving = min(
                    (old and old / (old - new), at)
                    for at, (old, new) in enumerate(moves)
                    if new <= 0
                )
                shares = [old + way * (new - old) for old, new in moves]
                del corral[leaving], shares[leaving]
        if (entering := space.most_short(corral, shares)) is None:
            return corral
        corral, shares = [*corral, entering], [*shares, 0]


class _Exact:
    """The two steps of the method, in whole numbers."""

    def __init__(self, rows: list[list[int]], budget: Budget) -> None:
        from flint import fmpq_mat, fmpz_mat

        self._rows, self._budget, self._whole, self._rational = rows, budget, fmpz_mat, fmpq_mat
        self._matrix = fmpz_mat(rows)
        self._cost = 1 + max(map(abs, rows[0])).bit_length() // 32
        self.direction: list[int] = []

    def shares(self, corral: list[int]) -> list[Any] | None:
        """The combination of the corral, each with a further 1, that is nearest to (0, ..., 1)."""
        self._budget.spend(100 + self._cost * len(corral) ** 2 * (len(corral) + len(self._rows[0])))
        chosen = self._whole([[*self._rows[at], 1] for at in corral])
        with suppress(ZeroDivisionError):
            ones = self._whole([[1]] * len(corral))
            return list((chosen * chosen.transpose()).solve(ones).entries())
        return None

    def most_short(self, corral: list[int], shares: list[Any]) -> int | None:
        """The row that falls shortest of the corral's margin, if any falls short."""
        if not corral:
            return 0
        self._budget.spend(len(self._rows) * (2 + self._cost * len(self._rows[0]) // 4))
        whole, _ = self._rational([shares]).numer_denom()
        direction = whole * self._whole([self._rows[at] for at in corral])
        self.direction = list(map(int, direction.entries()))
        margins = (self._matrix * direction.transpose()).entries()
        least = min(margins)
        return None if least >= margins[corral[0]] else int(margins.index(least))


class _Floats:
    """The same two steps in floats, which give up where rounding takes over."""

    def __init__(self, rows: list[list[int]], budget: Budget) -> None:
        import numpy as np

        bits = max(map(abs, rows[0])).bit_length()
        if bits > _FLOAT_BITS:
            rows = [[x >> bits - _FLOAT_BITS for x in row] for row in rows]
        self._rows = np.array(rows, float) / 2.0 ** min(bits, _FLOAT_BITS)
        self._budget, self._linalg, self._direction = budget, np.linalg, self._rows[0]
        self._seen = set[frozenset[int]]()

    def shares(self, corral: list[int]) -> list[Any] | None:
        self._budget.spend(200 + len(corral) ** 2 * self._rows.shape[1] // 1000)
        chosen = self._rows[corral]
        with suppress(self._linalg.LinAlgError):
            return list(self._linalg.solve(chosen @ chosen.T + 1, [1.0] * len(corral)).tolist())
        return None

    def most_short(self, corral: list[int], shares: list[Any]) -> int | None:
        if frozenset(corral) in self._seen:
            return None
        self._seen.add(frozenset(corral))
        if not corral:
            return 0
        self._budget.spend(self._rows.size // 100)
        self._direction = shares @ self._rows[corral]
        margins = self._rows @ self._direction
        entering, aim = int(margins.argmin()), margins[corral].min()
        is_done = margins[entering] >= 0.9 * aim or abs(self._direction).max() < _ROUNDING
        return None if is_done or len(corral) > len(self._direction) else entering

    def whole_direction(self) -> list[int]:
        scale = 2**_FLOAT_BITS / (abs(self._direction).max() or 1)
        return [int(x * scale) for x in self._direction]
