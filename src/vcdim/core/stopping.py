"""How work is stopped: by a time limit, by Ctrl-C, or at a limit on its steps.

Whoever starts long work sets a `Watcher`. The work calls `spend` or `check` as it goes, and needs
no argument for that, which matters because much of it happens in cached properties. The watcher's
function then shows progress, or raises `Stop` to unwind the work. Its bounds stay in a
`ProvenBounds`, so the caller still has a true interval.
"""

import time
from collections.abc import Callable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from math import inf

from vcdim.core.errors import InputError, OutOfReach, option

MOST_STEPS = 100_000_000  # a step is about one operation on a set, so these take some seconds
MOST_HELD = 2**22
FREE_STEPS = 1_000_000  # no time limit cuts these short, so that a quick answer stays exact
_MOST_HELD_BITS = 2**32
_BETWEEN_CHECKS = 100_000


class Stop(Exception):
    """Unwinds a search to `Runner.stoppable`. Its two fields become those of the result."""

    def __init__(self, stopped: str, reason: str) -> None:
        super().__init__(stopped, reason)
        self.stopped, self.reason = stopped, reason


class Watcher:
    """Calls a function many times a second while work goes on, after the first `free` steps."""

    def __init__(self, free: int = 0) -> None:
        self.steps_until_check = free
        self.check: Callable[[], None] = lambda: None

    @contextmanager
    def calling(self, function: Callable[[], None]) -> Iterator[None]:
        """Within the block, `spend` and `check` on this thread call the function."""
        outer, token = self.check, _watcher.set(self)
        try:
            self.check = function
            yield
        finally:
            _watcher.reset(token)
            self.check = outer


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def check() -> None:
    """Lets the watcher stop the work now. It suits loops whose turns are long."""
    if watcher := _watcher.get():
        watcher.check()


def spend(steps: int) -> None:
    """Counts steps of work, and lets the watcher stop the work once enough have passed."""
    if watcher := _watcher.get():
        watcher.steps_until_check -= steps
        if watcher.steps_until_check <= 0:
            watcher.check()
            watcher.steps_until_check = _BETWEEN_CHECKS


def building(time_limit: float, started: float) -> AbstractContextManager[None]:
    """Watches work that has no interval to give yet, and so is refused at the time limit."""

    def refuse_if_late() -> None:
        if time.monotonic() - started >= time_limit:
            raise InputError(
                f"the time limit of {time_limit:g} s ran out while the class was being built; "
                f"raise {option('time_limit')}"
            )

    return Watcher(FREE_STEPS).calling(refuse_if_late)


def most_held(points: int) -> int:
    """How many labelings of so many points may be listed in memory."""
    return min(MOST_HELD, _MOST_HELD_BITS // max(points, 1))


class Budget:
    """A limit on the steps of one task. Past it, the task is refused with `OutOfReach`."""

    def __init__(self, steps: float = MOST_STEPS) -> None:
        self._steps = self._left = steps

    @classmethod
    def unless(cls, has_time_limit: bool, steps: float = MOST_STEPS) -> "Budget":
        """A budget of these steps, or an endless one where a time limit ends the work instead."""
        return cls(inf if has_time_limit else steps)

    @property
    def spent(self) -> int:
        """The steps taken so far, of a budget that has an end."""
        return int(self._steps - self._left)

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise self._too_long()
        spend(steps)

    def expect(self, steps: int) -> None:
        """Refuses at once what it would refuse after spending so many more steps."""
        if steps > self._left:
            raise self._too_long()

    def hold(self, labelings: Sized | int, points: int) -> None:
        """Refuses a list of labelings that is too long for memory."""
        most = most_held(points)
        if (labelings if isinstance(labelings, int) else len(labelings)) > most:
            raise OutOfReach(f"that takes a list of more than {most:,} labelings, the limit")

    def _too_long(self) -> OutOfReach:
        return OutOfReach(f"that takes more than {self._steps:,} steps, the limit")
