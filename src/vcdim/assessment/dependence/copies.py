"""Finds rows that are exact copies of others, IDs aside, or copies with a little noise added.

Exact copies count only if chance does not explain them. Where rows match by chance, other rows
differ from them in just one column. So only isolated rows are judged, which have no such neighbour.
If many of those repeat, the other rows were copied too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.data.coded import Codes, Marks, Places
from vcdim.assessment.data.examples import Examples
from vcdim.assessment.data.variables import (
    Variable,
    hashed,
    ranks,
    ranks_of_keys,
    row_keys,
    sampled_rows,
)
from vcdim.assessment.dependence import neighbours, units
from vcdim.assessment.dependence.neighbours import Floats
from vcdim.core.caching import cached_property

_FEWEST_DISTINCT = 10  # a table with fewer distinct rows is a list of cases, each of which recurs
_FEWEST_MULTIPLIED, _FEWEST_OF_A_LABEL = 100, 20
_FEWEST_ISOLATED = 5  # families of a label
_WIDESPREAD = 0.1
_FEWEST_MEASUREMENTS = 3
_MOST_JUDGED = 20_000
_SIEVE = np.uint64(2**22 - 1)

_FEWEST_ROWS = 40
_NEIGHBOURS = 256
_MOST_STRATA = 4
_FEWEST_HITS, _BY_CHANCE = 10, 0.08
_SURPRISE = 6.5  # independent rows leave such a gap around about one row in a hundred


def are_all_cases(variables: Sequence[Variable]) -> bool:
    """Whether the columns allow too few distinct rows for any to count as a copy."""
    is_likely = prod(len(np.unique(one.sample)) for one in variables) < _FEWEST_DISTINCT
    return is_likely and prod(len(one.sizes) for one in variables) < _FEWEST_DISTINCT


@dataclass(frozen=True)
class Matches:
    """The rows of a table, sorted into families of equal rows."""

    columns: list[NDArray[Any]]
    keys: NDArray[np.uint64]
    families: NDArray[np.intp]
    first: NDArray[np.intp]
    """The index of one row of each family."""
    are_measured: bool
    """Whether the features have so many values that different things are seldom equal in all."""

    @classmethod
    def among(cls, variables: Sequence[Variable], rows: int) -> "Matches":
        compared = [one for one in variables if not one.names_rows]
        columns = list(_merged(compared))
        families = ranks_of_keys(keys := row_keys(columns, rows))
        first = np.empty(families.max() + 1, np.intp)
        first[families] = np.arange(rows)
        fine = sum(
            one.is_feature and not one.is_discrete and one.is_fine_grained for one in compared
        )
        return cls(columns, keys, families, first, fine >= _FEWEST_MEASUREMENTS)

    def copies(self, labels: Codes) -> NDArray[np.intp] | None:
        """A code for each row that only its copies share. None if no row is a copy."""
        if not (copied := self._copied(labels)).any():
            return None
        rows = np.arange(len(labels))
        return ranks(np.where(copied[self.families], self.first[self.families], rows))

    def _copied(self, labels: Codes) -> Marks:
        """Marks the families that chance does not explain."""
        sizes, having = np.bincount(self.families), np.bincount(labels)
        repeated, none = sizes > 1, np.zeros(len(sizes), bool)
        if len(sizes) < _FEWEST_DISTINCT or not repeated.any():
            return none
        if self._are_multiplied(labels):
            return repeated
        sampled, isolated = none.copy(), none.copy()
        sampled[sampled_rows(len(sizes), _MOST_JUDGED)] = True
        isolated[self._isolated(np.flatnonzero(sampled | repeated))] = True
        # A copy has the label of its original, and copying spreads its copies over many rows.
        conflicting = self._differ(labels) & (not self.are_measured)
        if 5 * (isolated & conflicting).sum() > (isolated & repeated).sum():
            return none
        label = labels[self.first]
        is_plain = isolated & ~conflicting & (4 * sizes <= having[label])
        families, copied = (
            np.bincount(label, is_plain & sampled & marks, len(having))
            for marks in (True, repeated)
        )
        is_widespread = (copied >= _FEWEST_ISOLATED) & (copied >= _WIDESPREAD * families)
        return np.asarray(repeated & (is_widespread.any() | is_plain))

    def _are_multiplied(self, labels: Codes) -> bool:
        """Whether the many families of some label all come in multiples of one number."""
        count = int(labels.max()) + 1
        if len(self.columns) < 3 or len(self.first) < _FEWEST_MULTIPLIED:
            return False  # a study may well give each site as many rows
        cells, sizes = np.unique(self.families * count + labels, return_counts=True)
        divisors = np.zeros(count, np.intp)
        np.gcd.at(divisors, cells % count, sizes)
        return bool(((divisors > 1) & (np.bincount(cells % count) >= _FEWEST_OF_A_LABEL)).any())

    def _differ(self, codes: Codes) -> Marks:
        """Marks the families whose rows have several codes."""
        return np.bincount(self.families, codes != codes[self.first][self.families]) > 0

    def _isolated(self, families: NDArray[np.intp]) -> NDArray[np.intp]:
        """The families from which no row differs in exactly one column, precise columns aside."""
        first = np.sort(self.first)
        sample = first[sampled_rows(len(first))]
        coarse = [at for at, values in enumerate(self.columns) if not _is_precise(values[sample])]
        if not coarse or len(self.columns) == 1:  # any two families differ in a lone column
            return families[:0] if coarse else families
        places, keys = np.searchsorted(first, self.first[families]), self.keys[first]
        for place in coarse:
            if not len(families):
                break
            without = keys - hashed(place, self.columns[place][first])
            sieve = np.zeros(int(_SIEVE) + 1, bool)  # spares sorting all the keys
            sieve[without[places] & _SIEVE] = True
            found, times = np.unique(without[sieve[without & _SIEVE]], return_counts=True)
            alone = times[np.searchsorted(found, without[places])] == 1
            families, places = families[alone], places[alone]
        return families


def _is_precise(values: NDArray[Any]) -> bool:
    """Whether nearly all values differ, with so many digits that most possible ones are unused."""
    distinct = np.unique(values[np.isfinite(values)] / 2)
    if 10 * len(distinct) < 9 * len(values) or len(distinct) < _FEWEST_DISTINCT:
        return False
    steps = np.diff(distinct)
    return bool(np.median(steps) / 10 > steps.min())


def _merged(variables: Sequence[Variable]) -> Iterator[NDArray[Any]]:
    """Yields the variables' values, with each run of one-hot columns merged into one."""
    category: NDArray[Any] | None = None
    for place, one in enumerate(variables, 1):
        is_mark = all(((cells == 0) | (cells == 1)).all() for cells in (one.sample, one.values))
        if category is not None and is_mark and not category[one.values == 1].any():
            category += place * one.values
            continue
        if category is not None:
            yield category
        category = place * one.values.astype(float) if is_mark else None
        if not is_mark:
            yield one.values
    if category is not None:
        yield category


@dataclass
class NearCopies:
    """The search for near-copies among `rows`, of which none is an exact copy of another."""

    examples: Examples
    variables: Sequence[Variable]
    rows: Places

    def shares(self) -> Floats:
        """For each label, an estimate of the share of its rows that have near-copies."""
        count = len(self.examples.truth.values)
        if len(self.rows) < _FEWEST_ROWS or not self.columns:
            return np.zeros(count)
        stratum = np.arange(count) * (count <= _MOST_STRATA)  # a rare label gets its own probes
        strata, kinds = stratum[self._labels], np.unique(stratum)
        each = neighbours.probe_count(len(strata)) // len(kinds)
        probes = np.concatenate(
            [neighbours.some_of(np.flatnonzero(strata == one), each) for one in kinds]
        )
        found = np.unique(np.concatenate([probe for probe, _ in self._pairs(probes)]))
        hits, tried = (np.bincount(strata[one], minlength=count) for one in (found, probes))
        are_many = (hits >= _FEWEST_HITS) & (hits > _BY_CHANCE * tried)
        return np.asarray((hits / tried.clip(1) * are_many)[stratum])

    def families(self) -> Codes:
        """A code for each row of the table that its near-copies share.

        Every row is compared with every other, so this is for small tables only.
        """
        pairs = np.concatenate(list(self._pairs(np.arange(len(self.rows)))), axis=1)
        return units.linked(len(self.examples), *self.rows[pairs])

    @cached_property
    def columns(self) -> list[Variable]:
        return neighbours.measurements(self.variables)

    @cached_property
    def _points(self) -> Floats:
        return neighbours.standardised(self.columns, self.rows)

    @cached_property
    def _labels(self) -> Codes:
        return self.examples.truth.codes[self.rows]

    def _pairs(self, probes: Places) -> Iterator[tuple[Places, Places]]:
        """Yields batches of index pairs, each a probe and one of its near-copies.

        Rows of one group, and rows that follow each other in time, are expected to be near.
        """
        points, labels, examples = self._points, self._labels, self.examples
        having, blur = np.bincount(labels), float(np.linalg.norm(list(map(_step, points))))
        moments = ranks(examples.times.codes[self.rows]) if examples.times else None
        for some, near in neighbours.nearest(points, probes, _NEIGHBOURS):
            offsets = points[:, near] - points[:, some, None]
            distances = np.hypot(np.linalg.norm(offsets, axis=0), 2 * blur)
            alike = np.logical_and.accumulate(labels[near] == labels[some, None], axis=1)
            # A cluster that holds much of its label is no family of copies.
            most = np.minimum(alike.sum(axis=1), having[labels[some]] // 5)
            sizes = _before_a_gap(np.sort(distances), most, len(points))[:, None]
            copied = np.arange(near.shape[1]) < sizes
            if examples.groups:
                groups = examples.groups.codes
                copied &= groups[self.rows[near]] != groups[self.rows[some, None]]
            if moments is not None:
                copied &= abs(moments[near] - moments[some, None]) > 2 * sizes
            yield some[np.nonzero(copied)[0]], near[copied]


def _step(values: Floats) -> float:
    """The usual step between the values, below which rounding hides a distance."""
    steps = np.diff(np.unique(values[sampled_rows(len(values), 20_000)]))
    return float(np.quantile(steps, 0.25)) if len(steps) else 0.0


def _before_a_gap(distances: Floats, most: Places, columns: int) -> Places:
    """For each probe, how many of its nearest rows, at `most`, stand far apart from the rest.

    Among independent points that fill m dimensions, m·j·ln(d[j+1]/d[j]) is exponential with mean 1,
    where d[j] is the distance to the j-th nearest. The rows beyond the gap show m.
    """
    count = distances.shape[1]
    sizes, logs = np.arange(1, count // 2 + 1), np.log(distances + np.finfo(float).tiny)
    gaps, beyond = logs[:, sizes] - logs[:, sizes - 1], logs[:, -1:] - logs[:, sizes]
    dimensions = np.minimum(columns, np.log(count / (sizes + 1)) / (beyond + 1e-9))
    found = (gaps >= np.log(2)) & (dimensions * sizes * gaps >= _SURPRISE)
    return np.asarray((sizes * (found & (sizes <= most[:, None]))).max(axis=1, initial=0))
