"""Checks what a search adds to a continuous class's theorems: a witness, and a refuted size."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from vcdim.checking import reference_shapes
from vcdim.checking.formula_members import Members, count_members
from vcdim.checking.listed_labelings import MOST_LISTED_POINTS
from vcdim.checking.saved import Refuted
from vcdim.checking.witness import distinct_points
from vcdim.core.errors import OutOfReach, quoted
from vcdim.core.stopping import MOST_STEPS, Budget
from vcdim.families.continuous import Narrowed
from vcdim.families.theorem import MOST_SHOWN, DimensionBounds, TheoremClass, point_from_text
from vcdim.results.evidence import Recorded
from vcdim.results.schema import Saved
from vcdim.shapes import Point

_TRUSTED = "The dimension bound in 'recorded' for this 'class' is taken on trust."


def shattered_witness(
    family: TheoremClass, witness: Sequence[str], members: Members = None
) -> list[Point] | None:
    """Returns the witness's points once they are shown to be shattered, or None if that is out of
    reach. Raises Refuted if they are not shattered."""
    if not witness or not family.counter or len(witness) > MOST_SHOWN:
        return None
    points = _points_of(family, witness)
    if family.has_formula:
        if (count := count_members(members, family, points)) < 1 << len(points):
            raise Refuted(f"the witness has {count:,} members, and needs {1 << len(points):,}")
        return points
    if family.unlabelled(points):
        return None
    try:
        if not _is_shattered(family, points):
            raise Refuted("the witness is not a shattered set")
    except OutOfReach:
        return None
    return points


def counted_witness(
    family: TheoremClass, witness: Sequence[str], members: Members = None
) -> tuple[int, list[Point]] | None:
    """Returns how many labelings a witness gets, with its points, unless that is out of reach."""
    points = _points_of(family, witness)
    if points and family.has_formula:
        return count_members(members, family, points), points
    if not points or not (counter := family.counter) or family.unlabelled(points):
        return None
    with suppress(OutOfReach):
        return _count_by_reference(family.name, tuple(points)), points
    with suppress(OutOfReach):
        return len(counter.labelings(points, Budget(10 * MOST_STEPS))), points
    return None


def _points_of(family: TheoremClass, witness: Sequence[str]) -> list[Point]:
    points = [point_from_text(text, has_decimals=family.has_formula) for text in witness]
    if any(len(point) != family.features for point in points):
        raise Refuted(f"the witness is not a list of points in {family.space}")
    return points


def with_recorded(
    saved: Saved, recorded: Recorded | None, family: TheoremClass
) -> tuple[TheoremClass, tuple[str, ...]]:
    """Returns the class narrowed by what its search had `recorded`, and any caveat on that."""
    if recorded is None:
        return family.known, ()
    upper, today = saved.needs(recorded.get("dimension"), "dimension"), family.known_dimension()
    points = shattered_witness(family, distinct_points(recorded.get("witness")))
    if upper < (lower := max(today.lower, len(points or ()))):
        raise Refuted(f"the recorded dimension, {quoted(upper)}, is below {quoted(lower)}")
    is_known = today.upper is not None and today.upper <= upper
    if not is_known and family.encoding is None:
        raise Refuted(f"no search bounds the dimension of {family.name}")
    facts = [DimensionBounds(len(points or ()), upper, points or ()), *family.facts()]
    return Narrowed([family, *family.alike()], facts), () if is_known else (_TRUSTED,)


def _is_shattered(family: TheoremClass, points: list[Point]) -> bool:
    """Uses the class's own test only for a set that is too large for the reference definition, or a
    class that has none."""
    with suppress(OutOfReach):
        return _count_by_reference(family.name, tuple(points)) == 1 << len(points)
    counter = family.counter
    assert counter
    if len(points) <= MOST_LISTED_POINTS:
        return len(counter.labelings(points, Budget())) == 1 << len(points)
    return counter.obstacle(points, Budget()) is None


@lru_cache(maxsize=2)  # the rows of a table of growth share their witnesses
def _count_by_reference(name: str, points: tuple[Point, ...]) -> int:
    return reference_shapes.count(name, points, Budget(steps=10 * MOST_STEPS))
