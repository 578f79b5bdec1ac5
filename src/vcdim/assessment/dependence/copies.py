"""Rows that are exact copies of others, IDs aside, and that chance does not explain.

Where rows match by chance, others just miss them, in one column. So only isolated rows are judged,
which no row just misses. They show how much was copied, since copying treats all rows alike.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.dependence.likeness import Codes
from vcdim.assessment.variables import Variable, glanced_rows, hashed, ranks, row_keys

_FEWEST_DISTINCT = 20  # a table with fewer distinct rows is a list of cases, each of which recurs
_FEWEST_MULTIPLIED = 100
_FEWEST_ISOLATED = 5  # families of a label
_NEGLIGIBLE = 0.01
_MOST_JUDGED = 20_000
_SIEVE = np.uint64(2**22 - 1)


def are_all_cases(variables: Sequence[Variable]) -> bool:
    """Whether the columns allow too few distinct rows for any to count as a copy."""
    is_likely = prod(len(np.unique(one.glance)) for one in variables) < _FEWEST_DISTINCT
    return is_likely and prod(len(one.sizes) for one in variables) < _FEWEST_DISTINCT


@dataclass(frozen=True)
class Matches:
    """The rows, in families of those that are equal."""

    columns: list[NDArray[Any]]
    keys: NDArray[np.uint64]
    families: NDArray[np.intp]
    first: NDArray[np.intp]
    """A row of each family."""

    @classmethod
    def among(cls, variables: Sequence[Variable], rows: int) -> "Matches":
        columns = list(_merged([one for one in variables if not one.names_rows]))
        families = ranks(keys := row_keys(columns, rows))
        first = np.empty(families.max() + 1, np.intp)
        first[families] = np.arange(rows)
        return cls(columns, keys, families, first)

    def copied_shares(self, labels: Codes, units: Codes | None) -> NDArray[np.float64]:
        """For each label, an estimate of the share of its rows that have a copy.

        Copies within one of the `units` do no harm.
        """
        sizes, having = np.bincount(self.families), np.bincount(labels)
        repeated = sizes > 1 if units is None else self._differ(units)
        most = np.bincount(labels, repeated[self.families]) / having
        if len(sizes) < _FEWEST_DISTINCT or most.max() < _NEGLIGIBLE:
            return np.zeros(len(having))
        judged = self._isolated(np.arange(len(sizes))[glanced_rows(len(sizes), _MOST_JUDGED)])
        conflicting = self._differ(labels)[judged]
        # A copy has the label of its original, and oversampling spreads its copies over many rows.
        is_chance = 5 * conflicting.sum() > repeated[judged].sum()
        label = labels[self.first[judged]]
        is_plain = ~conflicting & (4 * sizes[judged] <= having[label])
        families, rows, copied = (
            np.bincount(label, is_plain * weights, len(having))
            for weights in (1, sizes[judged], (sizes * repeated)[judged])
        )
        shares = copied / rows.clip(1) * (families >= _FEWEST_ISOLATED) * (not is_chance)
        return np.where(self._multiplied(labels), most, np.minimum(most, shares))

    def _multiplied(self, labels: Codes) -> NDArray[np.bool_]:
        """Marks each label whose many families all come in multiples of one number."""
        count = int(labels.max()) + 1
        if len(self.columns) < 3 or len(self.first) < _FEWEST_MULTIPLIED:
            return np.zeros(count, bool)  # a study may well give each site as many rows
        cells, sizes = np.unique(self.families * count + labels, return_counts=True)
        divisors = np.zeros(count, np.intp)
        np.gcd.at(divisors, cells % count, sizes)
        return np.asarray((divisors > 1) & (np.bincount(cells % count) >= _FEWEST_DISTINCT))

    def _differ(self, codes: Codes) -> NDArray[np.bool_]:
        """Marks the families whose rows have several codes."""
        return np.bincount(self.families, codes != codes[self.first][self.families]) > 0

    def _isolated(self, families: NDArray[np.intp]) -> NDArray[np.intp]:
        """Those from which no row differs in exactly one column."""
        first = np.sort(self.first)
        places = np.searchsorted(first, self.first[families])
        keys = self.keys[first]
        for place, values in enumerate(self.columns):
            without = keys - hashed(place, values[first])
            sieve = np.zeros(int(_SIEVE) + 1, bool)  # spares sorting all the keys
            sieve[without[places] & _SIEVE] = True
            found, times = np.unique(without[sieve[without & _SIEVE]], return_counts=True)
            alone = times[np.searchsorted(found, without[places])] == 1
            families, places = families[alone], places[alone]
        return families


def _merged(variables: Sequence[Variable]) -> Iterator[NDArray[Any]]:
    """Their values, but with one column for each run of 0/1 columns that exclude each other."""
    category: NDArray[Any] | None = None
    for place, one in enumerate(variables, 1):
        is_mark = all(((cells == 0) | (cells == 1)).all() for cells in (one.glance, one.values))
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
