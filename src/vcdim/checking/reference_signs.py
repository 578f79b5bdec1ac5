"""The best member for random signs, for classes whose labelings are too many to list.

Each function takes a matrix with a row of ±1 for each draw. For each row it gives the *gain* of
the best member: the sum of the signs at the points that the member labels 1.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vcdim.core.stopping import spend
from vcdim.families import forms
from vcdim.families.geometric import GeometricClass
from vcdim.readers.incidence import Incidence
from vcdim.shapes import Point

_MOST_SUMS = 2**16  # in one draw for boxes: the slabs, times the levels on the last axis
_MOST_LISTED_IN_PLANE, _SLOPES = 200, 8
_SIGNS_AT_ONCE, _MOST_STEPS, _MOST_SIGNS = 2**18, 2**26, 2**22


class Gains(NamedTuple):
    of_signs: Callable[[Any], Any]
    steps: int
    """About what one draw costs."""
    tries_all: bool = True
    """False if only some members are tried, so that the best one may gain more."""


def of_shapes(family: GeometricClass, points: Sequence[Point]) -> Gains | None:
    """None unless the class is made of runs along an axis, half-planes, boxes or their outsides."""
    levels = [_levels(column) for column in zip(*points, strict=True)]
    if runs := family.runs:
        return Gains(partial(_by_runs, levels[0], runs), len(points) * min(sum(runs), len(points)))
    parts: list[Gains] = []
    for form in family.form.parts if family.form.kind == "either" else [family.form]:
        if form == forms.Form("tree", 2):
            parts += (Gains(partial(_by_runs, axis, (2, 2)), 4 * len(points)) for axis in levels)
        elif form == forms.BOX:
            parts.append(_of_boxes(levels))
        elif form == forms.complement(forms.BOX):
            boxes = _of_boxes(levels)
            parts.append(boxes._replace(of_signs=partial(_by_complements, boxes)))
        elif form == forms.HALFSPACE and len(levels) == 2 and len(points) > _MOST_LISTED_IN_PLANE:
            parts.append(_of_half_planes(points))
        else:
            return None
    return Gains(
        lambda signs: np.max([part.of_signs(signs) for part in parts], 0),
        sum(part.steps for part in parts),
        all(part.tries_all for part in parts),
    )


def of_table(table: Incidence, points: Sequence[int]) -> Gains:
    width, height = len(table.columns), len(table.rows)
    ones = np.unique(np.array(table.one_rows, np.int64) * width + np.array(table.one_columns))
    (rows, columns), chosen = np.divmod(ones, width), np.array(points)

    def gains(signs: Any) -> Any:
        weights = (np.bincount(chosen, one, width) for one in signs)
        return np.array([np.bincount(rows, one[columns], height).max() for one in weights])

    return Gains(gains, 2 * len(ones) + width + height + len(points) + 1000)


def mean_correlation(
    gains: Gains, points: int, progress: Callable[[float], None]
) -> tuple[float, int]:
    """The mean of the best correlations with fresh signs, and the number of draws."""
    draws, total = np.random.default_rng(), 0.0
    count = max(1, min(_MOST_SIGNS // points, _MOST_STEPS // gains.steps, 20_000))
    step = max(1, min(_SIGNS_AT_ONCE // points, 16 * _SIGNS_AT_ONCE // gains.steps))
    for done in range(0, count, step):
        progress(done / count)
        signs = 2 * draws.integers(2, size=(min(step, count - done), points)) - 1
        total += float(2 * gains.of_signs(signs).sum() - signs.sum())
    return total / (count * points), count


def _levels(column: Sequence[int]) -> Any:
    place = {value: at for at, value in enumerate(sorted(set(column)))}
    return np.array([place[value] for value in column])


def _sums(cells: Any, count: int, signs: Any) -> Any:
    """For each draw, the sum of the signs in each of so many cells."""
    keys = cells + count * np.arange(len(signs))[:, None]
    return np.bincount(keys.ravel(), signs.ravel(), count * len(signs)).reshape(-1, count)


def _by_runs(levels: Any, runs: tuple[int, int], signs: Any) -> Any:
    """After each run, `best[i]` is the most that the first i levels gain in that many runs."""
    sums = _sums(levels + 1, levels.max() + 2, signs).cumsum(1)
    gains = []
    for first, most in enumerate(runs):
        best = sums * first
        for run in range(1, min(most, sums.shape[1])):
            spend(sums.size // 10)
            gained = sums * ((first + run) % 2)
            best = gained + np.maximum.accumulate(best - gained, 1)
        gains.append(best[:, -1])
    return np.max(gains, 0)


def _by_complements(inner: Gains, signs: Any) -> Any:
    return signs.sum(1) + inner.of_signs(-signs)


def _of_half_planes(points: Sequence[Point]) -> Gains:
    """Tries the cuts across some directions, which are spread over the box around the points."""
    width, height = (max(column) - min(column) or 1 for column in zip(*points, strict=True))
    slopes = range(-_SLOPES, _SLOPES)
    directions = [*((_SLOPES, by) for by in slopes), *((-by, _SLOPES) for by in slopes)]
    orders = []
    for a, b in directions:
        spend(5 * len(points))
        orders.append(_levels([a * height * x + b * width * y for x, y in points]))
    return Gains(
        lambda signs: np.max([_by_runs(order, (2, 2), signs) for order in orders], 0),
        4 * len(points) * len(orders),
        tries_all=False,
    )


def _of_boxes(levels: list[Any]) -> Gains:
    """Tries the boxes whose faces lie on a grid, which is coarser than the points if it must be."""
    side = 1
    while (side + 1) * ((side + 2) * (side + 1) // 2) ** (len(levels) - 1) <= _MOST_SUMS:
        side += 1
    counts = [int(axis.max()) + 1 for axis in levels]
    shape = [min(count, side) for count in counts]
    cells = np.zeros_like(levels[0])
    for axis, count, width in zip(levels, counts, shape, strict=True):
        cells = cells * width + axis * width // count

    def gains(signs: Any) -> Any:
        sums = _sums(cells, int(np.prod(shape)), signs).reshape(len(signs), 1, -1)
        for width in shape[:-1]:
            sums = sums.reshape(len(signs), sums.shape[1], width, -1)
            below = np.concatenate([0 * sums[:, :, :1], sums.cumsum(2)], 2)
            low, high = np.triu_indices(width + 1, 1)
            sums = (below[:, :, high] - below[:, :, low]).reshape(len(signs), -1, sums.shape[3])
        below = sums.cumsum(2)
        least = np.minimum(np.minimum.accumulate(below, 2), 0)
        return (below - least).max((1, 2))

    slabs = int(np.prod([width * (width + 1) // 2 for width in shape[:-1]]))
    return Gains(gains, 2 * slabs * shape[-1] + len(cells), shape == counts)
