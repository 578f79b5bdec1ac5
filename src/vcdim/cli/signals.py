"""Ctrl-C and SIGTERM, which both end a command with the answer so far."""

import signal
import time
from math import inf

# `timeout` sends its signal twice, and the second would cut short the saving of the answer.
_REPEAT_SECONDS = 1.0


def prepare_signals() -> None:
    last = -inf

    def interrupt(number: int, frame: object) -> None:
        nonlocal last
        if (now := time.monotonic()) - last >= _REPEAT_SECONDS:
            last = now
            raise KeyboardInterrupt

    # A job scheduler ends a run with SIGTERM, and is owed the same interval and checkpoint.
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job has none
        signal.signal(signal.SIGINT, interrupt)
