"""The symmetries of a table: found, supplied by its class, or given. Each is checked."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Protocol

from vcdim import _core
from vcdim.errors import InputError, quoted
from vcdim.lazy import lazy_imports
from vcdim.search.runner import Runner
from vcdim.symmetry.group import Group, Permutation

with lazy_imports():
    from vcdim.symmetry.given import Given, read_permutations

if TYPE_CHECKING:
    from collections.abc import Iterable


class Named(Protocol):
    """What a finite class says of its table."""

    name: str
    point_count: int

    def point_name(self, point: int) -> str: ...
    def symmetries(self) -> "Iterable[Sequence[int]]": ...


def group_for(family: Named, rows: Sequence[str], system: _core.SetSystem, runner: Runner) -> Group:
    """A checkpoint's group is kept, so that its units do not depend on how groups are found."""
    asked, stored = runner.settings.symmetry, runner.state.group
    runner.reporter.doing = "looking for symmetries"
    if asked == "none":
        return Group()
    if asked != "auto":
        names = list(map(family.point_name, range(family.point_count)))
        return runner.call(
            partial(_checked, family, rows, system, read_permutations(asked, names), "given")
        )
    if stored and stored.generators:
        if not runner.call(partial(_are_symmetries, system, stored.generators)):
            raise InputError(f"the checkpoint's generators are no symmetries of {family.name}")
        return stored
    if own := [list(images) for images in family.symmetries()]:
        given = [Given(f"symmetry {at} of {family.name}", one) for at, one in enumerate(own)]
        return runner.call(partial(_checked, family, rows, system, given, "class"))
    return runner.call(partial(_found, system))


@lru_cache(maxsize=4)
def native_group(points: int, generators: tuple[Permutation, ...] = ()) -> _core.TableGroup:
    return _core.TableGroup(points, generators)


def _found(system: _core.SetSystem, job: _core.Job) -> Group:
    with suppress(MemoryError):
        group = Group.found(_core.find_symmetries(system, job))
        if _are_symmetries(system, group.generators, job):
            return group
    return Group()


def _are_symmetries(
    system: _core.SetSystem, generators: Sequence[Permutation], job: _core.Job
) -> bool:
    try:
        return all(_core.row_without_image(system, one, job) is None for one in generators)
    except (TypeError, ValueError):  # not even a permutation
        return False


def _checked(
    family: Named,
    rows: Sequence[str],
    system: _core.SetSystem,
    given: "list[Given]",
    origin: str,
    job: _core.Job,
) -> Group:
    generators = []
    for place, columns in given:
        signed, column = _core.induce(system, columns, job)
        if column is not None:
            point, image = (quoted(family.point_name(one)) for one in (column, columns[column]))
            raise InputError(
                f"{place} is no symmetry: it takes the point {point} to {image}, but only one of "
                "them is constant, or repeats a point that goes with the other"
            )
        if (row := _core.row_without_image(system, signed, job)) is not None:
            raise InputError(
                f"{place} is no symmetry: it turns the classifier "
                f"{quoted(rows[row])} into one that {family.name} lacks"
            )
        generators.append(signed)
    return Group.generated(generators, origin, job)
