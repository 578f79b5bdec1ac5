"""Shattered sets, counted again where that is affordable. Those that are listed are tried."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from vcdim.checking.claims import CheckReport, VerifyOptions, interval
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import SparseTable, Table, dense_or_sparse_table
from vcdim.core.errors import OutOfReach, quoted
from vcdim.core.stopping import Budget, spend
from vcdim.results.shattered import SavedShatteredSets

_MOST_STEPS = 30_000_000


def check(saved: SavedShatteredSets, given: VerifyOptions) -> CheckReport:
    (lower, upper), size = interval(saved), saved.size
    if lower != upper and lower <= 1 and saved.sets is None:
        return CheckReport(
            "the search was stopped before it had counted", (), ("This proves neither bound.",)
        )
    table = dense_or_sparse_table(saved, given)
    checked = list(table.checked)
    if saved.sets is not None:
        _check_list(saved, table, size, lower)
    if saved.orbit_sizes is None:
        checked += ["sets", "orbit_sizes"]
    try:
        count = _recount(table, size) if len(table.rows) >> min(size, 64) else 0
    except OutOfReach:
        listed = len(saved.sets or ())
        checked += ["lower"] * (listed >= lower)
        finding = f"{table.name} shatters the {listed:,} sets that are listed"
        return CheckReport(finding, tuple(checked), ("A recount is too long.", *table.caveats))
    if count < lower or (upper is not None and count > upper):
        raise Refuted(f"{table.name} shatters {count:,} sets of {quoted(size)} points")
    finding = f"{table.name} shatters exactly {count:,} sets of {size} points"
    return CheckReport(finding, (*checked, "lower", "upper", "exact", "size"), table.caveats)


def _check_list(saved: SavedShatteredSets, table: Table[Any], size: int, lower: int) -> None:
    sets = list(map(table.set_named, saved.sets or ()))
    sizes = [1] * len(sets) if saved.orbit_sizes is None else saved.orbit_sizes
    if not len(set(sets)) == len(sets) == len(sizes) or sum(sizes) != lower:
        raise Refuted("the list does not account for each set once")
    for points in sets:
        spend(20 << min(size, 20))
        fits = len(points) == size <= len(table.rows).bit_length()
        columns, everything = table.cut(points if fits else ())
        cells = [everything]
        for column in columns:
            cells = _halves(cells, column)
        if len(cells) >> min(size, 64) == 0 or len(points) != size or not everything:
            raise Refuted(f"a listed set is no shattered set of {quoted(size)} points")


def _halves(cells: list[int], column: int) -> list[int]:
    return [half for cell in cells for half in (cell & column, cell & ~column) if half]


def _recount(table: Table[Any], size: int) -> int:
    budget = Budget(steps=_MOST_STEPS)
    if not (isinstance(table, SparseTable) and size):
        columns, everything = table.cut(range(len(table.points)))
        return _count([everything], columns, size, budget)
    if size == 1:
        return sum(0 < len(rows) < len(table.rows) for rows in table.holders.values())
    # Each set is counted at its first point, with the later points that share enough rows with it.
    holders, need, total = table.holders, 1 << size >> 2, 0
    order = sorted(
        (x for x in holders if len(holders[x]) >= 2 * need), key=lambda x: len(holders[x])
    )
    later = set(order)
    for point in order:
        later.remove(point)
        shares = [table.rows[at] & later for at in holders[point]]
        budget.spend(sum(len(table.rows[at]) for at in holders[point]) // 2)
        met = Counter(chain.from_iterable(shares))
        partners = [other for other, rows in met.items() if need <= rows <= len(shares) - need]
        if len(partners) + 1 >= size:
            budget.spend(sum(len(holders[other]) for other in partners))
            (first, *columns), everything = table.cut([point, *partners])
            if len(cells := _halves([everything], first)) == 2:
                total += _count(cells, columns, size - 1, budget)
    return total


def _count(cells: list[int], columns: Sequence[int], left: int, budget: Budget) -> int:
    if not left:
        return 1
    budget.spend(len(columns) * (3 + len(cells)))
    splitting = [one for one in columns if all(0 != cell & one != cell for cell in cells)]
    if left == 1:
        return len(splitting)
    return sum(
        _count(_halves(cells, one), splitting[at + 1 :], left - 1, budget)
        for at, one in enumerate(splitting[: max(0, len(splitting) - left + 1)])
    )
