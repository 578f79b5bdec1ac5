"""Rows that were made from others: with a little noise, or on the line between two, as by SMOTE.

A few rows are compared with all the others, so the time grows only in proportion to the table.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.dependence.likeness import Codes
from vcdim.assessment.variables import Variable, glanced_rows

Floats = NDArray[np.float64]

_FEWEST_ROWS = 40
_PROBES, _FEWEST_PROBES, _MOST_PAIRS = 256, 64, 2**26
_NEIGHBOURS, _ON_LINES = 256, 32
_MOST_COLUMNS, _MOST_STRATA = 64, 4
_FEWEST_HITS, _BY_CHANCE = 10, 0.08
_SURPRISE = 6.5  # independent rows leave such a gap around about one row in a hundred


def shares(
    variables: Sequence[Variable], rows: NDArray[np.intp], labels: Codes, units: Codes | None
) -> Floats:
    """For each label, an estimate of the share of these distinct `rows` that are near-copies.

    Those within one of the `units` do no harm.
    """
    count = int(labels.max()) + 1
    fine = [one for one in variables if one.is_fine and not (one.names_rows or one.is_date)]
    if not (fine := fine[:_MOST_COLUMNS]) or len(rows) < _FEWEST_ROWS:
        return np.zeros(count)
    points, steps = np.empty((len(fine), len(rows))), np.empty(len(fine))
    for place, one in enumerate(fine):
        steps[place] = _standardise(one, rows, points[place])
    blur = float(np.linalg.norm(steps))
    labels, units = labels[rows], rows if units is None else units[rows]
    having, found = np.bincount(labels), []
    strata = np.arange(count) * (count <= _MOST_STRATA)  # a rare label gets its own probes
    probes = _probes(strata[labels])
    for probe, near in _neighbours(points, probes):
        offsets = points[:, near].T - points[:, probe]
        distances = np.hypot(np.linalg.norm(offsets, axis=1), 2 * blur)
        order = np.argsort(distances, kind="stable")
        near, offsets, distances = near[order], offsets[order], distances[order]
        alike, apart = labels[near] == labels[probe], units[near] != units[probe]
        # A cluster that holds much of its label is no family of copies.
        most = min(int(np.argmin(np.append(alike, False))), having[labels[probe]] // 5)
        family = _before_a_gap(distances, most, len(fine))
        on_line = _lies_between(offsets[alike & apart & (distances > 30 * blur)][:_ON_LINES])
        found.append(apart[:family].any() or on_line)
    hits, tried = (np.bincount(strata[labels[probes]], one, count) for one in (found, None))
    return np.asarray(
        (hits / tried.clip(1) * (hits >= _FEWEST_HITS) * (hits > _BY_CHANCE * tried))[strata]
    )


def _probes(strata: Codes) -> NDArray[np.intp]:
    most = int(np.clip(_MOST_PAIRS // len(strata), _FEWEST_PROBES, _PROBES))
    each = [np.flatnonzero(strata == one) for one in range(strata.max() + 1)]
    return np.concatenate([rows[glanced_rows(len(rows), most // len(each))] for rows in each])


def _standardise(variable: Variable, rows: NDArray[np.intp], out: Floats) -> float:
    """Fills `out`, and returns the step between its values, below which rounding hides distance."""
    some = np.clip(variable.glance, *np.quantile(variable.glance, [0.002, 0.998]))
    middle, largest = np.median(some), np.abs(some).max()
    out[:] = variable.values if len(rows) == len(variable.values) else variable.values[rows]
    out[~np.isfinite(out)] = middle
    with np.errstate(over="ignore"):
        out -= middle
        out /= largest * (some / largest).std()
    np.clip(out, -1e3, 1e3, out=out)
    steps = np.diff(np.unique(out[glanced_rows(len(out), 20_000)]))
    return float(np.quantile(steps, 0.25)) if len(steps) else 0.0


def _neighbours(points: Floats, probes: NDArray[np.intp]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each probe with the rows that are nearest to it. `points` has a row for each column."""
    count = min(_NEIGHBOURS, points.shape[1] - 1)
    halves = np.einsum("ij,ij->j", points, points) / 2
    for some in np.array_split(probes, -(-len(probes) // 16)):
        for probe, scores in zip(some.tolist(), points[:, some].T @ points, strict=True):
            np.subtract(halves, scores, out=scores)  # rises with the distance
            scores[probe] = np.inf
            yield probe, np.argpartition(scores, count - 1)[:count]


def _before_a_gap(distances: Floats, most: int, columns: int) -> int:
    """How many of the nearest rows, at `most` so many, stand far apart from the rest; or 0.

    Among independent points that fill m dimensions, m·j·ln(d[j+1]/d[j]) is exponential with mean 1,
    where d[j] is the distance to the j-th nearest. The rows beyond the gap show m.
    """
    sizes = np.arange(1, min(most, len(distances) // 2) + 1)
    if not len(sizes) or not distances[0]:
        return 0
    gaps = np.log(distances[sizes] / distances[sizes - 1])
    beyond = np.log(distances[-1] / distances[sizes])
    dimensions = np.minimum(columns, np.log(len(distances) / (sizes + 1)) / (beyond + 1e-9))
    found = (gaps >= np.log(2)) & (dimensions * sizes * gaps >= _SURPRISE)
    return int(sizes[found].max(initial=0))


def _lies_between(offsets: Floats) -> bool:
    """Whether two of these point in exactly opposite directions, while few others nearly do."""
    if offsets.shape[1] < 3 or len(offsets) < _ON_LINES // 2:
        return False
    directions = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
    bends = 1 + directions @ directions.T
    exact, loose = np.count_nonzero(bends < 1e-5), np.count_nonzero(bends < 1e-2)
    return bool(exact and 2 * exact >= loose and 5 * loose < bends.size)
