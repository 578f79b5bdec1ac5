"""A finite class in the form that searches take, here or on another machine."""

from array import array
from typing import Any

from vcdim import _core
from vcdim.caching import cached_property
from vcdim.lazy import lazy_imports

with lazy_imports():
    from hashlib import sha256


class PortableSetSystem:
    """The positions of a table's ones, and the native structure built from them."""

    def __init__(
        self, rows: int, columns: int, one_rows: "array[int]", one_columns: "array[int]"
    ) -> None:
        self._parts = rows, columns, one_rows, one_columns
        self.native = _core.SetSystem.from_ones(*self._parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return PortableSetSystem, self._parts

    @cached_property
    def digest(self) -> str:
        digest = sha256(b"%d %d " % self._parts[:2])
        for indices in self._parts[2:]:
            digest.update(indices)
        return digest.hexdigest()[:32]
