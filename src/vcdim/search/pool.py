"""An executor as a pool of workers that keep the tables they are sent.

Pickles here travel only between this program and workers that the user chose to run it on.
"""

import io
import os
import pickle
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any

from vcdim import _core
from vcdim.errors import InputError
from vcdim.search import machine
from vcdim.search.set_system import PortableSetSystem
from vcdim.version import __version__

# A worker keeps the last tables it was sent, so that a large one travels once, not with each unit.
_TABLES_KEPT = 2
_tables: dict[str, PortableSetSystem] = {}
_tables_lock = threading.Lock()


def _after_fork() -> None:
    global _tables_lock
    _tables_lock = threading.Lock()


if hasattr(os, "fork"):
    os.register_at_fork(after_in_child=_after_fork)


class NeedsTable(Exception):
    """This worker has not seen the task's table yet. The argument is its address, if it has one."""


def run_on_worker(
    sender_version: str, pickled_task: bytes, pickled_tables: dict[str, bytes]
) -> Any:
    """Keep this function's name and first argument, so that versions can tell each other apart."""
    if sender_version != __version__:
        raise InputError(
            f"a worker runs vcdim {__version__}, but this is {sender_version}; "
            "install the same on both"
        )

    for digest, pickled in pickled_tables.items():
        keep_table(digest, pickled)

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, digest: str) -> PortableSetSystem:
            if (table := _tables.get(digest)) is None:
                raise NeedsTable
            return table

    try:
        task = Unpickler(io.BytesIO(pickled_task)).load()
    except NeedsTable:
        return NeedsTable(_own_address())  # raised, it would be logged on the worker as a failure
    job = _core.Job(machine.instruction_set(), 0, machine.memory_allowance() // machine.cores())
    try:
        return task(job)
    except _core.TooLarge:
        raise MemoryError from None


def keep_table(digest: str, pickled: bytes) -> None:
    with _tables_lock:
        if digest not in _tables:
            _tables[digest] = pickle.loads(pickled)
            if len(_tables) > _TABLES_KEPT:
                del _tables[next(iter(_tables))]


def _own_address() -> str | None:
    with suppress(KeyError, ValueError):  # this is no Dask worker
        return str(sys.modules["distributed"].get_worker().address)
    return None


class Pool:
    """Any executor. It cannot address one worker, so a table may reach the same one again."""

    def __init__(self, executor: Executor, slots: int) -> None:
        self._executor, self._slots = executor, slots

    def slots(self) -> int:
        """How many tasks can run at once. Raises WorkersLost if none ever will."""
        return self._slots

    def submit(self, task: bytes) -> Future[Any]:
        return self._executor.submit(run_on_worker, __version__, task, {})

    def submit_with(
        self, task: bytes, tables: Sequence[PortableSetSystem], worker: str | None, since: float
    ) -> Future[Any]:
        """Runs the task again, for a worker that lacked its tables. It was last sent at `since`."""
        attached = {table.digest: pickle.dumps(table) for table in tables}
        return self._executor.submit(run_on_worker, __version__, task, attached)
