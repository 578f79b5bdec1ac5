"""A Dask cluster as a pool of workers."""

import logging
import pickle
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from math import inf
from typing import Any

from vcdim.errors import InputError, option, quoted
from vcdim.search.pool import Pool, keep_table
from vcdim.search.set_system import PortableSetSystem
from vcdim.search.workers import WorkersLost

CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 2.0


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{option('scheduler')} needs Dask; in vcdim's folder run: pip install '.[cluster]'"
        ) from None
    # Without an address, Client would start a cluster that listens on every interface.
    if not isinstance(address, str) or not address.strip():
        raise InputError("the scheduler's address must be text such as tcp://127.0.0.1:8786")
    with _quiet_logs():
        try:
            with warnings.catch_warnings(action="ignore"):  # of other packages' versions
                client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # bad addresses raise ValueError, OSError, TypeError and more
            cause = " ".join(str(error).split())[:120]
            raise InputError(
                f"cannot reach a Dask scheduler at {quoted(address)}: {cause}"
            ) from None
        try:
            yield client
        finally:
            with suppress(Exception):
                client.close(timeout=0.5)


def client_of(executor: Executor) -> Any:
    """The client behind an executor that is Dask's, and otherwise None."""
    is_dasks = type(executor).__module__.startswith("distributed.")
    return getattr(executor, "_client", None) if is_dasks else None


class DaskPool(Pool):
    """A table is uploaded once. Each worker that lacks it then fetches it from one that has it."""

    def __init__(self, client: Any, executor: Executor) -> None:
        super().__init__(executor, slots=1)  # with no worker yet, tasks wait at the scheduler
        self._client = client
        self._recount_due = 0.0
        self._uploads: dict[str, Any] = {}
        self._delivered_at: dict[tuple[str | None, str], float] = {}
        self._delivering = threading.Lock()

    def slots(self) -> int:
        client = self._client
        # Dask's executor never finishes the futures of a client that has lost its scheduler.
        if client.status in ("closing", "closed"):
            raise WorkersLost("the scheduler stopped answering")
        if time.monotonic() >= self._recount_due and client.status == "running":
            self._recount_due = time.monotonic() + _RECOUNT_SECONDS
            with suppress(Exception):
                counts = client.sync(client.scheduler.ncores, callback_timeout=0.5)
                self._slots = max(1, sum(counts.values()))
        return self._slots

    def submit_with(
        self, task: bytes, tables: Sequence[PortableSetSystem], worker: str | None, since: float
    ) -> Future[Any]:
        # Several tasks miss a table at once. One delivery serves them all.
        with self._delivering:
            for table in tables:
                if self._delivered_at.get((worker, table.digest), -inf) < since:
                    self._deliver(table, worker)
                    self._delivered_at[worker, table.digest] = time.monotonic()
        return self.submit(task)

    def _deliver(self, table: PortableSetSystem, worker: str | None) -> None:
        client, upload = self._client, self._uploads.get(table.digest)
        if upload is None or upload.status != "finished":  # lost with the workers that held it
            upload = client.scatter(pickle.dumps(table), workers=[worker], hash=False)
            self._uploads[table.digest] = upload
        # Left to itself, the scheduler would pick a worker that has the table already.
        there = {"workers": [worker], "allow_other_workers": True, "pure": False}
        client.submit(keep_table, table.digest, upload, **there).result()


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Dask logs a traceback for each lost connection, which the search reports in one line."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
