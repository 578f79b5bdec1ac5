"""The search that any finite class gets from its table."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from vcdim import _core
from vcdim.readers.incidence import Incidence
from vcdim.search.frontier import Traversal
from vcdim.search.kernel import GrowthTraversal, Kernel
from vcdim.search.proven import ProvenBounds
from vcdim.search.runner import Runner
from vcdim.search.set_system import PortableSetSystem
from vcdim.search.table_group import Named, group_for, native_group
from vcdim.symmetry.group import Permutation


class Tabulated(Named, Protocol):
    @property
    def most_members(self) -> int: ...
    @property
    def has_table(self) -> bool: ...
    def table(self, check: Callable[[], None] | None) -> Incidence: ...


class TableKernel(Kernel):
    """A point is a column. The table is built when it is first needed."""

    def __init__(self, family: Tabulated) -> None:
        self._family = family
        self._built: PortableSetSystem | None = None
        self.row_names: Sequence[str] = ()

    def built(self, check: Callable[[], None] | None = None) -> PortableSetSystem:
        if self._built is None:
            table = self._family.table(check)
            shape, self.row_names = (len(table.rows), len(table.columns)), table.rows
            self._built = PortableSetSystem(*shape, table.one_rows, table.one_columns)
        return self._built

    @property
    def if_built(self) -> _core.SetSystem | None:
        return self._built.native if self._built else None

    @property
    def fingerprint(self) -> str:
        return f"table {self.built().digest}" if self._family.has_table else self._family.name

    @property
    def most_members(self) -> int:
        return self._built.native.rows if self._built else self._family.most_members

    def prepare(self, runner: Runner, dimension: ProvenBounds) -> None:
        """A shattered set of d points takes 2^d rows, and each point is 1 in half of them."""
        runner.reporter.doing = "building the table"
        system, size = self.built(runner.check).native, 0
        while size < system.points and system.ones(size) >= 2**size:
            size += 1
        dimension.at_most(size)
        runner.use_group(group_for(self._family, self.row_names, system, runner))

    def shattering(self, runner: Runner, size: int) -> Traversal:
        return partial(_shatter_columns, self.built(), runner.state.generators, size)

    def growing(self, runner: Runner) -> tuple[_core.SetSystem, GrowthTraversal]:
        return self.built().native, partial(_grow_columns, self.built(), runner.state.generators)


def _shatter_columns(
    system: PortableSetSystem,
    generators: tuple[Permutation, ...],
    size: int,
    job: _core.Job,
    unit: _core.Unit,
) -> _core.Outcome:
    group = native_group(system.native.points, generators)
    return _core.shatter_columns(system.native, group, size, job, unit)


def _grow_columns(
    system: PortableSetSystem,
    generators: tuple[Permutation, ...],
    most: Sequence[int],
    floor: int,
    job: _core.Job,
    unit: _core.Unit,
) -> _core.Outcome:
    group = native_group(system.native.points, generators)
    return _core.grow_columns(system.native, group, most, floor, job, unit)
