"""Finds the nearest neighbours of a few probe rows, in time linear in the size of the table."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.data.coded import Places
from vcdim.assessment.data.variables import Variable, sampled_rows

Floats = NDArray[np.float64]

_MOST_PROBES, _FEWEST_PROBES, _MOST_PAIRS = 256, 64, 2**26
_MOST_COLUMNS = 64
_BATCH, _CACHED_ROWS = 16, 4096


def probe_count(rows: int) -> int:
    return int(np.clip(_MOST_PAIRS // rows, _FEWEST_PROBES, _MOST_PROBES))


def measurements(variables: Sequence[Variable]) -> list[Variable]:
    """The columns in which a distance means something, and two rows seldom agree by chance."""
    fine = [one for one in variables if one.is_fine_grained and not (one.names_rows or one.is_date)]
    return fine[:_MOST_COLUMNS]


def standardised(variables: Sequence[Variable], rows: Places) -> Floats:
    """The standardised values at these distinct, rising `rows`, with one row for each variable."""
    points = np.empty((len(variables), len(rows)))
    for variable, out in zip(variables, points, strict=True):
        some = np.clip(variable.sample, *np.quantile(variable.sample, [0.002, 0.998]))
        middle, largest = np.median(some), np.abs(some).max()
        out[:] = variable.values if len(rows) == len(variable.values) else variable.values[rows]
        out[~np.isfinite(out)] = middle
        with np.errstate(over="ignore"):
            out -= middle
            out /= largest * (some / largest).std()
        np.clip(out, -1e3, 1e3, out=out)
    return points


def nearest(points: Floats, probes: Places, count: int) -> Iterator[tuple[Places, Places]]:
    """Yields batches of probes with the `count` nearest other rows of each, the nearest first."""
    count = min(count, points.shape[1] - 1)
    # A row's score for a probe, which rises with the distance, is one product of these.
    lifted = np.concatenate([points, np.einsum("ij,ij->j", points, points)[None] / 2])
    # The nearest rows in a sample set a limit, which spares keeping and sorting the rest.
    step = max(1, int((points.shape[1] / count) ** 0.5))
    sample = np.ascontiguousarray(lifted[:, ::step])
    for some in np.array_split(probes, -(-len(probes) // _BATCH)):
        weights = np.concatenate([-points[:, some], np.ones((1, len(some)))]).T
        limits = np.partition(weights @ sample, count, axis=1)[:, count]
        limits += 1e-12 * (abs(limits) + 4 * lifted[-1, some])  # products may round differently
        found = _rows_within(weights, limits, lifted)
        yield (
            some,
            np.array([_least(*one, probe, count) for one, probe in zip(found, some, strict=True)]),
        )


def _rows_within(weights: Floats, limits: Floats, lifted: Floats) -> list[tuple[Places, Floats]]:
    """For each probe, the rows whose scores are within its limit, and those scores."""
    pieces, bounds = [], limits[:, None]
    for start in range(0, lifted.shape[1], _CACHED_ROWS):
        scores = weights @ lifted[:, start : start + _CACHED_ROWS]
        kept = np.flatnonzero(scores <= bounds)
        probe, row = np.divmod(kept, scores.shape[1])
        pieces.append((probe, start + row, scores.take(kept)))
    probe, rows, scores = map(np.concatenate, zip(*pieces, strict=True))
    return [(rows[own], scores[own]) for own in (probe == at for at in range(len(limits)))]


def _least(rows: Places, scores: Floats, probe: int, count: int) -> Places:
    """The other rows with the least scores, in order."""
    scores[rows == probe] = np.inf
    kept = np.argpartition(scores, count - 1)[:count]
    return np.asarray(rows[kept[np.argsort(scores[kept], kind="stable")]])


def some_of(rows: Places, most: int) -> Places:
    return rows[sampled_rows(len(rows), most)]
