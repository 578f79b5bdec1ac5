"""The VC dimension of a table that fits in machine words, without threads or symmetry.

Setting those up takes far longer than such a search. So does spelling out the witness's rows.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, cast

from vcdim import _core
from vcdim.core.bits import ones_of
from vcdim.core.caching import cached_property
from vcdim.families.tabulated import TabulatedClass
from vcdim.results.capacity import NO_MORE_POINTS, Dimension, by_members, by_search
from vcdim.results.evidence import (
    Evidence,
    Refutation,
    RefutedUnit,
)
from vcdim.search.runner import Runner

MOST_STEPS = 100_000  # about as long as setting up the general search
_WORD = 64


class _Deferred(Mapping[str, Any]):
    """A mapping that is worked out when it is first read."""

    def __init__(self, work_out: Callable[[], Mapping[str, Any]]) -> None:
        self._work_out = work_out

    @cached_property
    def _items(self) -> Mapping[str, Any]:
        return self._work_out()

    def __getitem__(self, key: str) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._items,)


def measure(family: TabulatedClass, runner: Runner) -> Dimension | None:
    """Searches a small table. None if it is larger, or the settings need the general search."""
    members, points, settings = family.definition.size, family.point_count, runner.settings
    if not (
        family.definition.is_written_out
        and 0 < members <= _WORD
        and 0 < points <= _WORD
        and MOST_STEPS
    ):
        return None
    if not settings.is_plain:
        return None
    table = family.table()
    found = _core.largest_shattered(members, points, table.one_rows, table.one_columns, MOST_STEPS)
    if found is None:
        return None
    shattered, nodes, distinct = found
    witness, seconds = list(ones_of(shattered)), runner.reporter.elapsed
    unit: RefutedUnit = {"start": (), "end": (), "nodes": nodes}
    refutation: Refutation = {
        "format": 2,
        "size": len(witness) + 1,
        "units": [unit],
        "generators": (),
    }
    return Dimension(
        lower=len(witness),
        upper=len(witness),
        witness=tuple(map(family.definition.point_name, witness)),
        upper_reason=(by_search if distinct >> len(witness) + 1 else by_members)(len(witness))
        if points > len(witness)
        else NO_MORE_POINTS,
        method="search",
        refutation=refutation if distinct >> len(witness) + 1 and points > len(witness) else None,
        evidence=cast(Evidence, _Deferred(lambda: family.report_witness(witness)["evidence"])),
        stats=_Deferred(partial(_stats, family, runner, nodes, seconds)),
        **family.report(),
    )


def _stats(family: TabulatedClass, runner: Runner, nodes: int, seconds: float) -> dict[str, Any]:
    """The statistics of the search, with the table's group as the general search reports it."""
    group = family.group(Runner(runner.settings._replace(time_limit=float("inf"))))
    known = {"nodes": nodes, "seconds": round(seconds, 3)}
    return {**runner.reporter.ending()["stats"], **known, **group.stats()}
