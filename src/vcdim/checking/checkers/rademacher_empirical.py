"""A Rademacher complexity: worked out again for few points, and otherwise sampled afresh."""

import random
from collections.abc import Collection
from fractions import Fraction
from math import log, sqrt

from vcdim.checking import classes
from vcdim.checking.checkers.count_geometric import saved_points
from vcdim.checking.claims import CheckReport, VerifyOptions, refuse_file
from vcdim.checking.classes import points_named
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import whole_table
from vcdim.core.bits import labeling_of
from vcdim.core.errors import quoted
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import MOST_STEPS, Budget, spend
from vcdim.families.geometric import GeometricClass
from vcdim.families.restricted import Restricted
from vcdim.families.tabulated import TabulatedClass
from vcdim.results.rademacher import SavedRademacher

with lazy_imports():
    from vcdim.checking import reference_signs
    from vcdim.checking.reference_signs import Gains

_MOST_EXACT = 24  # points
_COMPARISONS, _FAILURE = 2**23, 1e-12


def check(saved: SavedRademacher, given: VerifyOptions) -> CheckReport:
    lower, upper = saved.lower, saved.upper
    if saved.exact != (saved.fraction is not None) or not 0 <= lower <= upper <= 1:
        raise Refuted("the bounds, 'exact' and 'fraction' do not agree")
    if saved.estimate is not None and not lower <= saved.estimate <= upper:
        raise Refuted("the estimate lies outside the bounds")
    if (lower, upper, saved.fraction) == (0, 1, None):
        return CheckReport(
            "the result claims no more than holds of any class", ("lower", "upper"), ()
        )
    points = saved.points
    if saved.samples and (gains := _unlisted(saved, given)):
        mean, samples = reference_signs.mean_correlation(gains, points, given.progress)
        return _agreement(saved, mean, samples, (), gains.tries_all)
    labelings, proof = _labelings(saved, given, points)
    if not labelings:
        raise Refuted("the class has no member")
    if points > _MOST_EXACT:
        samples = max(100, min(20_000, _COMPARISONS // len(labelings)))
        return _agreement(
            saved, _sampled(labelings, points, samples, given), samples, proof.caveats
        )
    value = _exact(labelings, points)
    text = f"{value.numerator}/{value.denominator}"
    if not lower <= value <= upper or saved.fraction not in (None, text):
        raise Refuted(f"the Rademacher complexity is {text}")
    checked = (*proof.checked, "lower", "upper", "exact", "fraction", "points")
    return CheckReport(f"on these {points} points it is exactly {text}", checked, proof.caveats)


def _agreement(
    saved: SavedRademacher,
    mean: float,
    samples: int,
    caveats: tuple[str, ...],
    tries_all: bool = True,
) -> CheckReport:
    radius = sqrt(2 * log(2 / _FAILURE) / (samples * saved.points))
    found = f"{samples:,} fresh sign vectors give {'at least ' * (not tries_all)}{mean:.4f}"
    if mean > saved.upper + radius or (tries_all and mean < saved.lower - radius):
        raise Refuted(f"{found} ± {radius:.4f}")
    if not tries_all:
        caveats += ("Only the members on a grid were tried, so too high a value would pass.",)
    finding = f"{found} ± {radius:.4f}, which agrees"
    return CheckReport(finding, (), ("That is an estimate, and no proof.", *caveats))


def _unlisted(saved: SavedRademacher, given: VerifyOptions) -> "Gains | None":
    """A way to the best member that needs no list, for shapes and for a table that is large."""
    if not classes.is_searched(saved):
        shapes = classes.built_in(saved, GeometricClass)
        return reference_signs.of_shapes(shapes, saved_points(saved, given, shapes, saved.points))
    if classes.is_named(saved) or saved.evidence.get("table") or given.source is None:
        return None
    classes.require_own_name(saved)
    family, names = classes.given_table(saved, given), saved.evidence.get("names")
    table = family.definition
    points = range(table.point_count) if names is None else points_named(table, names)
    _require_size(saved.points, len(points))
    if isinstance(table, Restricted) and isinstance(table.family, GeometricClass):
        return reference_signs.of_shapes(table.family, [table.points[at] for at in points])
    is_a_table = table.is_written_out and family.has_members
    return reference_signs.of_table(family.table(), points) if is_a_table else None


def _require_size(stated: int, actual: int) -> None:
    if stated != actual:
        raise Refuted(f"the result is for {quoted(stated)} points, but there are {actual:,}")


def _labelings(
    saved: SavedRademacher, given: VerifyOptions, size: int
) -> tuple[Collection[int], CheckReport]:
    """Lists the labelings of the points, with a report of how far the class was checked."""
    budget, named = Budget(steps=10 * MOST_STEPS), CheckReport("", ("class", "class_kind"), ())
    if not classes.is_searched(saved):
        shapes = classes.built_in(saved, GeometricClass)
        coordinates = saved_points(saved, given, shapes, size)
        return shapes.labelings(coordinates, budget), named
    names = saved.evidence.get("names")
    if names is not None and classes.is_named(saved):
        family = classes.built_in(saved, TabulatedClass)
        refuse_file(saved, given)
        points = points_named(family.definition, names)
        labelings = family.labelings(points, budget)
    else:
        table = whole_table(saved, given)
        named = CheckReport("", table.checked, table.caveats)
        points = list(range(len(table.points))) if names is None else table.points_named(names)
        labelings = table.rows
        if names is not None:
            labelings = {labeling_of(row >> at & 1 for at in points) for row in labelings}
    _require_size(size, len(points))
    return labelings, named


def _exact(labelings: Collection[int], points: int) -> Fraction:
    """Works the complexity out, by growing the set of signs within some distance of a labeling.

    That set is one integer, whose bit s stands for the signs s.
    """
    vectors, bits = 1 << points, bytearray((1 << points) // 8 + 1)
    for labeling in labelings:
        bits[labeling // 8] |= 1 << labeling % 8
    reached, distances = int.from_bytes(bits, "little"), 0
    halves = [int(("0" * 2**at + "1" * 2**at) * (vectors >> at + 1), 2) for at in range(points)]
    while left := vectors - reached.bit_count():
        distances, before = distances + left, reached
        for at, half in enumerate(halves):
            spend(vectors // 256)
            reached |= (before & half) << 2**at | before >> 2**at & half
    return 1 - Fraction(2 * distances, points * vectors)


def _sampled(labelings: Collection[int], points: int, samples: int, given: VerifyOptions) -> float:
    distances = 0
    for done in range(samples):
        given.progress(done / samples)
        distances += min(map(int.bit_count, map(random.getrandbits(points).__xor__, labelings)))
    return 1 - 2 * distances / (samples * points)
