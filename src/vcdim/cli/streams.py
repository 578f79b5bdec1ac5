"""Makes the standard streams safe, so that no trouble with a note can lose a result."""

import io
import os
import sys
from contextlib import suppress
from typing import Any


class _Forgiving(io.FileIO):
    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def prepare_streams() -> None:
    # A closed descriptor would be reused for the next file opened, such as a checkpoint.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    # A Windows console takes no bytes, so there Python's own stream stays.
    if not (sys.platform == "win32" and sys.stderr and sys.stderr.isatty()):
        encoding = sys.stderr.encoding if sys.stderr else None
        errors = io.BufferedWriter(_Forgiving(2, "w", closefd=False))
        sys.stderr = io.TextIOWrapper(errors, encoding, "backslashreplace", line_buffering=True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
