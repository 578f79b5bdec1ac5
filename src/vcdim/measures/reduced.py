"""A finite class without repeated rows, and without constant, repeated or opposite columns.

Its rows and points are numbered afresh. docs/formats.md says how.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from vcdim import _core
from vcdim.core.caching import cached_property
from vcdim.core.errors import OutOfReach
from vcdim.families.tabulated import TabulatedClass
from vcdim.search.runner import Runner

MOST_LABELS = 2**28  # of a dense table
LABELS_FOR_A_ONE = 32  # a table with more is sparse, as its lists are smaller than its bits


def is_sparse(system: _core.SetSystem, times: int = 1) -> bool:
    """Whether the table is at least so many times as sparse as it takes to count as sparse."""
    ones = system.ones_of_first(system.points)
    return system.rows * system.points > times * LABELS_FOR_A_ONE * ones


def row_lengths(system: _core.SetSystem) -> list[int]:
    return _core.row_weights(system, range(system.points), [1] * system.points)


class ReducedTable:
    """The reduced table of a class with a member. A dense one past the limit raises OutOfReach."""

    def __init__(self, family: TabulatedClass, runner: Runner) -> None:
        runner.reporter.doing = "building the table"
        self.family = family
        self.system = system = family.tabulated(runner).native
        self.rows, self.points = system.rows, system.points
        self.is_sparse = is_sparse(system)
        if self.rows * self.points > MOST_LABELS and not self.is_sparse:
            raise OutOfReach(
                f"{family.name} has {self.rows:,} different members on {self.points:,} different "
                f"points, and the limit of their product is {MOST_LABELS:,} for a dense table"
            )
        self.group = family.group(runner)
        runner.use_group(self.group)
        self.point_images = [[image // 2 for image in one] for one in self.group.generators]

    def dense(self, runner: Runner) -> _core.DenseTable:
        return runner.call(partial(_core.DenseTable.of, self.system))

    def row_images(self, runner: Runner) -> list[list[int]]:
        images = partial(_core.row_images, self.system)
        return [runner.call(partial(images, one)) for one in self.group.generators]

    def point_names(self, points: Iterable[int]) -> tuple[str, ...]:
        return tuple(
            map(self.family.definition.point_name, sorted(self._columns[at] for at in points))
        )

    def member_name(self, row: int) -> str:
        return self.family.row_name(self._given_rows[row])

    @cached_property
    def _columns(self) -> list[int]:
        return self.system.columns()

    @cached_property
    def _given_rows(self) -> list[int]:
        return self.system.given_rows()


def orbits(count: int, images: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Yields the orbits of the numbers below `count`, each starting with its least number.

    >>> list(orbits(4, [[2, 1, 3, 0]]))
    [[0, 2, 3], [1]]
    """
    is_met = bytearray(count)
    for leader in range(count):
        if not is_met[leader]:
            is_met[leader], orbit = True, [leader]
            for one in orbit:
                for own in images:
                    if not is_met[image := own[one]]:
                        is_met[image] = True
                        orbit.append(image)
            yield orbit
