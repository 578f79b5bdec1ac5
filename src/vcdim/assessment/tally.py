"""Counts what a model got right and wrong: by label, by part and by group."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.coded import Coded
from vcdim.assessment.examples import Examples
from vcdim.bounds import rates
from vcdim.results.rates import ERROR, OF_A_LABEL, Cell

Marks = NDArray[np.bool_]
Codes = NDArray[np.integer[Any]]

_BLOCK = 1 << 20


def errors(examples: Examples, predicted: Coded) -> tuple[int, float, int | None]:
    """The errors, their rate, and the number of groups over which that is averaged, if any.

    `predicted` numbers the labels as `examples` does, and any others after them.
    """
    wrong = predicted.codes != examples.truth.codes
    count = int(np.count_nonzero(wrong))
    if examples.groups is None:
        return count, count / len(wrong), None
    mean, groups = _group_mean(examples.groups.codes, wrong)
    return count, mean or 0.0, groups


def confusion_and_rates(examples: Examples, predicted: Coded, delta: Fraction) -> dict[str, Any]:
    """Those two fields of a result."""
    parts = examples.parts.names if examples.parts else []
    confusion = tuple(_confusion(examples, predicted))
    means = dict(_group_means(examples, predicted)) if examples.groups else None
    return {
        "confusion": confusion,
        "rates": rates.rates(confusion, examples.truth.names, parts, delta, means),
    }


def _confusion(examples: Examples, predicted: Coded) -> Iterator[Cell]:
    parts, names = examples.parts, predicted.names
    found: dict[int, int] = {}
    for start in range(0, len(examples), _BLOCK):
        block = slice(start, start + _BLOCK)
        part = parts.codes[block].astype(np.int64) if parts else np.int64(0)
        cells = (part * len(names) + examples.truth.codes[block]) * len(names)
        distinct, counts = np.unique(cells + predicted.codes[block], return_counts=True)
        for cell, rows in zip(distinct.tolist(), counts.tolist(), strict=True):
            found[cell] = found.get(cell, 0) + rows
    for cell, rows in sorted(found.items()):
        place, pair = divmod(cell, len(names) ** 2)
        truth, prediction = divmod(pair, len(names))
        yield Cell(parts.values[place] if parts else None, names[truth], names[prediction], rows)


def _group_means(
    examples: Examples, predicted: Coded
) -> Iterator[tuple[rates.Key, tuple[float | None, int]]]:
    assert examples.groups
    scopes: dict[str | None, Any] = {None: slice(None)}
    if parts := examples.parts:
        ends = np.cumsum(list(parts.counts().values()))[:-1]
        scopes |= zip(parts.names, np.split(np.argsort(parts.codes), ends), strict=True)
    for part, rows in scopes.items():
        groups, truth = examples.groups.codes[rows], examples.truth.codes[rows]
        given = predicted.codes[rows]
        if part is not None:
            groups = np.unique(groups, return_inverse=True)[1]
        yield (ERROR, None, part), _group_mean(groups, given != truth)
        for code, label in enumerate(examples.truth.names):
            has, got = truth == code, given == code
            for name, among, event in zip(
                OF_A_LABEL, (has, got, ~has), (got, has, got), strict=True
            ):
                yield (name, label, part), _group_mean(groups[among], event[among])


def _group_mean(groups: Codes, event: Marks) -> tuple[float | None, int]:
    """The float nearest to the mean of the groups' own rates, and the number of groups."""
    sizes = np.bincount(groups)
    if not (present := int(np.count_nonzero(sizes))):
        return None, 0
    by_size = np.bincount(sizes, np.bincount(groups[event], minlength=len(sizes)))
    total = sum(Fraction(int(by_size[size]), size) for size in np.flatnonzero(by_size).tolist())
    return float(Fraction(total) / present), present
