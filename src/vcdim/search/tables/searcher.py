"""The search that any finite class gets from its table."""

from collections.abc import Sequence
from functools import partial

from vcdim import _core
from vcdim.core.errors import OutOfReach
from vcdim.core.proven import ProvenBounds
from vcdim.readers.incidence import Incidence
from vcdim.search.frontier import Traversal
from vcdim.search.group import Permutation
from vcdim.search.runner import Runner
from vcdim.search.searcher import GrowthTraversal, Searcher
from vcdim.search.set_system import PortableSetSystem
from vcdim.search.tables.symmetries import TableNames, native_group

# Starting from quads pays where there are many, and they fall into few orbits.
LEAST_SIZE_FOR_QUADS, LEAST_POINTS_FOR_QUADS = 7, 1000
MOST_TRIPLES = 4096  # ordered triples of points for each element of the group


class TableSearcher(Searcher):
    """Searches a table whose columns are the points. The class loads the table first."""

    needs_table = True

    def __init__(self, name: str, most_members: int) -> None:
        self._name, self._most_members = name, most_members
        self._system: PortableSetSystem | None = None
        self.names = TableNames(name, (), ())

    def load(self, table: Incidence) -> None:
        self.names = TableNames(self._name, table.rows, table.columns)
        shape = len(table.rows), len(table.columns)
        self._system = PortableSetSystem(*shape, table.one_rows, table.one_columns)

    def load_packed(self, rows: Sequence[str], columns: Sequence[str], bits: bytearray) -> None:
        self.names = TableNames(self._name, rows, columns)
        try:
            self._system = PortableSetSystem(len(rows), len(columns), bits)
        except MemoryError:
            raise OutOfReach(
                f"the table of {self._name} takes more than half the memory even without its "
                "repeats, and that is the limit"
            ) from None

    @property
    def is_loaded(self) -> bool:
        return self._system is not None

    @property
    def system(self) -> PortableSetSystem:
        assert self._system, "the class has not handed over its table"
        return self._system

    @property
    def fingerprint(self) -> str:
        return f"table {self.system.digest}"

    @property
    def most_members(self) -> int:
        return self.system.native.rows if self.is_loaded else self._most_members

    def prepare(self, runner: Runner, dimension: ProvenBounds) -> None:
        """Lowers the upper bound: each of d shattered points is 1 in at least 2^(d-1) rows."""
        system, size = self.system.native, 0
        while size < system.points and system.ones(size) >= 2**size:
            size += 1
        dimension.at_most(size)

    def shattering(self, runner: Runner, size: int) -> Traversal:
        return partial(_shatter_columns, self.system, runner.state.generators, size)

    def shattering_from_quads(self, runner: Runner, size: int) -> Traversal | None:
        system, group = self.system, runner.state.group
        points = system.native.points
        if size < LEAST_SIZE_FOR_QUADS or points < LEAST_POINTS_FOR_QUADS or not group:
            return None
        if points**3 > MOST_TRIPLES * group.order:
            return None
        try:
            runner.call(partial(system.quads, group.generators))
        except MemoryError:
            return None
        return partial(_shatter_from_quads, system, group.generators, size)

    def growing(
        self, runner: Runner, is_connected: bool = False
    ) -> tuple[_core.SetSystem, GrowthTraversal]:
        asked = self.system, runner.state.generators, is_connected
        return self.system.native, partial(_grow_columns, *asked)


def _shatter_columns(
    system: PortableSetSystem,
    generators: tuple[Permutation, ...],
    size: int,
    job: _core.Job,
    unit: _core.Unit,
) -> _core.Outcome:
    group = native_group(system.native.points, generators)
    return _core.shatter_columns(system.native, group, size, job, unit)


def _shatter_from_quads(
    system: PortableSetSystem,
    generators: tuple[Permutation, ...],
    size: int,
    job: _core.Job,
    unit: _core.Unit,
) -> _core.Outcome:
    return system.quads(generators, job).shatter(size, job, unit)


def _grow_columns(
    system: PortableSetSystem,
    generators: tuple[Permutation, ...],
    is_connected: bool,
    most: Sequence[int],
    floor: int,
    job: _core.Job,
    unit: _core.Unit,
) -> _core.Outcome:
    group = native_group(system.native.points, generators)
    return _core.grow_columns(system.native, group, is_connected, most, floor, job, unit)
