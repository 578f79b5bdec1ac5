"""Counts the labelings of a witness, in the way that suits the kind of its class."""

from random import getrandbits

from vcdim.bits import as_signs
from vcdim.budget import MOST_STEPS, Budget, spend
from vcdim.checking import classes
from vcdim.checking.claims import Given, Recount, refuse_file
from vcdim.checking.classes import points_named
from vcdim.checking.saved import Refuted, Saved
from vcdim.errors import quoted
from vcdim.families.base import FiniteClass
from vcdim.lazy import lazy_imports

with lazy_imports():
    from vcdim.checking import ising
    from vcdim.checking.rows import recount_rows
    from vcdim.families.named.ising import IsingPerceptron

_MOST_LABELS = 2**20
_MOST_POINTS_FOR_EVERY_LABELING = 14
_MOST_TRIED_LABELS = 2**19


def read_witness(saved: Saved) -> list[str]:
    witness = saved.list_of("witness", str) if saved.has("witness") else []
    if len(set(witness)) < len(witness):
        raise Refuted("the witness repeats a point")
    return witness


def recount(saved: Saved, given: Given, witness: list[str], needed: int, too_many: int) -> Recount:
    """Counts as far as `needed`, and where that is affordable as far as `too_many`."""
    way = {"table": _of_table, "ising": _of_perceptron}.get(saved.get("class_kind", str), _of_named)
    return way(saved, given, witness, needed, too_many)


def _of_table(
    saved: Saved, given: Given, witness: list[str], needed: int, too_many: int
) -> Recount:
    return recount_rows(saved, given, witness)


def _of_perceptron(
    saved: Saved, given: Given, witness: list[str], needed: int, too_many: int
) -> Recount:
    perceptron = classes.built_in(saved, IsingPerceptron)
    refuse_file(saved, given)
    possible = too_many <= min(1 << len(witness), perceptron.size)
    aim = too_many if possible else needed
    count = ising.count_labelings(witness, perceptron.inputs, needed, given.progress, aim)
    return Recount(count, perceptron.name)


def _of_named(
    saved: Saved, given: Given, witness: list[str], needed: int, too_many: int
) -> Recount:
    family = classes.built_in(saved, FiniteClass)
    refuse_file(saved, given)
    points = points_named(family, witness)
    if not is_quick_to_label(family, points) and set(points) <= set(family.construction.points):
        return _by_construction(family, points)
    return Recount(count_labelings(family, points), family.name)


def is_quick_to_label(family: FiniteClass, points: list[int]) -> bool:
    return family.is_written_out or family.member_count * max(len(points), 1) <= _MOST_LABELS


def count_labelings(family: FiniteClass, points: list[int]) -> int:
    """From the definition where that is affordable, and otherwise by the class's own shortcuts."""
    if is_quick_to_label(family, points):
        return len(set(family.label(points)))
    return len(family.labelings(points, Budget(steps=10 * MOST_STEPS)))


def _by_construction(family: FiniteClass, points: list[int]) -> Recount:
    """The class names a member for each labeling, and that is held to the definition."""
    places = {point: place for place, point in enumerate(family.construction.points)}
    size, drawn = len(points), max(16, _MOST_TRIED_LABELS // max(len(points), 1) ** 2)
    every = size <= _MOST_POINTS_FOR_EVERY_LABELING
    for labeling in range(1 << size) if every else (getrandbits(size) for _ in range(drawn)):
        spend(20 * size)
        labels = {point: bool(labeling >> at & 1) for at, point in enumerate(points)}
        member = family.construction.member(sum(on << places[x] for x, on in labels.items()))
        if not 0 <= member < family.member_count or any(
            family.contains(member, point) != label for point, label in labels.items()
        ):
            raise Refuted(f"no member was found for {quoted(as_signs(labeling, size))}")
    caveat = (
        f"Only {drawn:,} labelings of the witness were tried, at random, "
        "so 'lower' and 'witness' rest on the construction for this 'class'."
    )
    return Recount(1 << size, family.name, caveats=() if every else (caveat,))
