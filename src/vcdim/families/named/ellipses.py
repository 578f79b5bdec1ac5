"""`ellipses`, filled ellipses in the plane, at any angle.

An ellipse is where an affine function exceeds a positive definite quadratic form. Given the form,
some affine function fits a labeling unless an affine dependency among three or four of the points
forbids it. So each dependency that the labels follow is a linear condition on the form, and the
forms that are left are a cone in three dimensions. docs/count-method.md has the method.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import gcd
from operator import mul
from typing import TYPE_CHECKING

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball
from vcdim.core.bits import ones_of
from vcdim.core.combinatorics import sauer_sum
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families import forms
from vcdim.families.geometric import GeometricClass
from vcdim.families.spec import Spec
from vcdim.shapes import Point, convex
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.halfspaces import dot, positive_combination
from vcdim.shapes.labelings import with_repeats

with lazy_imports():
    import numpy as np

    from vcdim.shapes import linear_members, regions

if TYPE_CHECKING:
    from vcdim.shapes.regions import Region, Regions, View

QuadraticForm = tuple[int, ...]
"""The coefficients (a, b, c) of ax² + 2bxy + cy²."""
Cone = tuple[list[QuadraticForm], QuadraticForm]
"""The edges of a cone of forms, and a positive definite form inside it."""

_AROUND_THE_DEFINITE: list[QuadraticForm] = [(2, 1, 0), (0, 1, 2), (0, -1, 2), (2, -1, 0)]
_CIRCLE: QuadraticForm = (1, 0, 1)


class Ellipses(GeometricClass):
    name = example = "ellipses"
    meaning, usual_size = "filled ellipses at any angle, without their complements", ""
    features, form, bounded = 2, forms.ELLIPSE, True

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Ellipses":
        return cls()

    def _log_growth(self, points: int) -> Ball:
        return log_sauer(points, 5)

    def _dimension_at_least(self) -> int:
        return 5

    def _dimension_at_most(self) -> int:
        return 5

    def why_at_most(self, dimension: int) -> str:
        return "an ellipse has 5 free coefficients, once that of x² is scaled to 1 (rank)"

    def _growth_at_least(self, points: int, cap: int) -> int:
        return sauer_sum(points, 5, cap)  # in general position, close to a circle

    def shattered_points(self) -> list[Point]:
        return convex.on_a_circle(5)

    def other_dimensions(self) -> dict[str, tuple[int | None, str]]:
        why = "an ellipse can hold any one point alone"
        return super().other_dimensions() | {"star": (None, why)}

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        return with_repeats(partial(quadratic_forms, budget=budget), points, budget)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return linear_members.ellipse(examples, budget)

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        return regions.on_distinct_points(partial(_ellipse_regions, budget=budget), view)


def quadratic_forms(points: Sequence[Point], budget: Budget) -> dict[int, QuadraticForm]:
    """Maps each labeling of distinct points to the quadratic form of an ellipse that gives it."""
    cones = {0: (_AROUND_THE_DEFINITE, _CIRCLE)}
    for last in range(len(points)):
        conditions = _Conditions(points, last, budget)
        earlier, cones = cones, {}
        for start, cone in earlier.items():
            for label, part in _parts(cone, conditions.of_both_labels(start, budget)):
                cones[start | label << last] = part
        budget.hold(16 * len(cones), len(points))
    return {labeling: form for labeling, (_, form) in cones.items()}


def _parts(cone: Cone, normals: list[list[QuadraticForm] | None]) -> list[tuple[int, Cone]]:
    """Returns the labels that a further point can have, each with the forms that then fit.

    Every form allows one of the labels. So if one is impossible, the other keeps the whole cone.
    """
    (outside, inside), (all_edges, known) = normals, cone
    if outside is None or inside is None:
        return [(outside is None, cone)]
    a, b, c = known
    fits = [all(a * u + b * v + c * w > 0 for u, v, w in own) for own in (outside, inside)]
    parts = []
    for label in fits[0], not fits[0]:
        edges = _clipped(all_edges, inside if label else outside)
        if not (form := known if fits[label] else _definite_within(edges)):
            return [(not label, cone)]
        parts.append((int(label), (edges, form)))
    return parts


def conic(points: Sequence[Point], labeling: int, form: QuadraticForm, budget: Budget) -> Point:
    """Returns the coefficients of x², xy, y², x, y and 1 in a polynomial that is negative inside an
    ellipse with this labeling and form. `verify` evaluates it."""
    signs = [1 - 2 * (labeling >> at & 1) for at in range(len(points))]
    heights = [dot(form, _quadratic_terms(point)) for point in points]
    rows = [[*map(mul, heights, signs), 1]]  # the last column keeps the form's weight positive
    for term in *zip(*points, strict=True), [1] * len(points):
        rows += ([way * x for x in (*map(mul, term, signs), 0)] for way in (1, -1))
    is_solved, (weight, *rest) = positive_combination(rows, budget)
    assert is_solved
    affine = (plus - minus for plus, minus in zip(rest[::2], rest[1::2], strict=True))
    return weight * form[0], 2 * weight * form[1], weight * form[2], *affine


class _Conditions:
    """The linear conditions on the form that come from the dependencies that end at `last`. A set
    of conditions is an integer."""

    def __init__(self, points: Sequence[Point], last: int, budget: Budget) -> None:
        self._normals: list[QuadraticForm] = []
        # For each point and label, the conditions that need the other label there.
        self._waived = [[0, 0] for _ in range(last + 1)]
        self._impossible = 0
        terms = [_quadratic_terms(point) for point in points]
        for weights in _dependencies(points, last, budget):
            u = v = w = 0
            for at, weight in weights:
                xx, xy, yy = terms[at]
                u, v, w = u + weight * xx, v + weight * xy, w + weight * yy
            # A semidefinite normal has one sign on all the definite forms.
            is_semidefinite = 4 * u * w >= v * v
            for way in 1, -1:
                if is_semidefinite and way * (u + w) > 0:
                    continue
                condition = 1 << len(self._normals)
                self._normals.append((way * u, way * v, way * w))
                self._impossible |= condition * is_semidefinite
                for at, weight in weights:
                    self._waived[at][way * weight > 0] |= condition

    def of_both_labels(self, start: int, budget: Budget) -> list[list[QuadraticForm] | None]:
        """For each label of the last point after `start`, the normals, or None if no form fits."""
        *earlier, last = self._waived
        waived = 0
        for at, by_label in enumerate(earlier):
            waived |= by_label[start >> at & 1]
        applying = (1 << len(self._normals)) - 1 & ~waived
        budget.spend(20 + len(self._normals) // 16)
        outside, inside = applying & ~last[0], applying & ~last[1]
        if applying & self._impossible:
            return [None, []] if outside & self._impossible else [[], None]
        budget.spend(15 * applying.bit_count())
        return [[self._normals[at] for at in ones_of(own)] for own in (outside, inside)]


def _dependencies(
    points: Sequence[Point], last: int, budget: Budget
) -> Iterator[list[tuple[int, int]]]:
    """Yields the points and weights of each least affine dependency that ends at `last`."""
    x, y = points[last]
    moved = [(u - x, v - y) for u, v in points[:last]]
    areas = [[u * t - v * s for s, t in moved] for u, v in moved]
    for a, b in combinations(range(last), 2):
        budget.spend(30 * (last - b))
        if not areas[a][b]:
            p, q, r = (points[at][points[a][0] == points[b][0]] for at in (a, b, last))
            yield [(a, q - r), (b, r - p), (last, p - q)]
        for c in range(b + 1, last):
            weights = areas[b][c], areas[c][a], areas[a][b]
            if all(weights) and (total := sum(weights)):
                yield [*zip((a, b, c), weights, strict=True), (last, -total)]


def _clipped(edges: list[QuadraticForm], normals: list[QuadraticForm]) -> list[QuadraticForm]:
    """Returns the part of a cone on the positive side of the normals. Edges go round in order."""
    for u, v, w in normals:
        for a, b, c in edges:
            if a * u + b * v + c * w < 0:
                break
        else:
            continue
        heights = [a * u + b * v + c * w for a, b, c in edges]
        if max(heights) <= 0:
            return []
        kept, before, earlier = [], heights[-1], edges[-1]
        for edge, height in zip(edges, heights, strict=True):
            if height < 0 < before or before < 0 < height:
                kept.append(_weighted_sum(abs(height), earlier, abs(before), edge))
            if height >= 0:
                kept.append(edge)
            before, earlier = height, edge
        edges = kept
    return edges


def _definite_within(edges: list[QuadraticForm]) -> QuadraticForm | None:
    """Returns a positive definite form inside the cone, or None if it has none.

    A cone that meets the definite forms without holding them all does so on its boundary.
    """
    for one, other in zip(edges, edges[1:] + edges[:1], strict=True):
        first, second = _determinant(one), _determinant(other)
        mixed = one[0] * other[2] + one[2] * other[0] - 2 * one[1] * other[1]
        # The determinant of s·one + t·other is first·s² + mixed·st + second·t².
        if first > 0 or second > 0:
            form = one if first > 0 else other
        elif mixed > 0 and mixed * mixed > 4 * first * second:
            along, across = (-2 * second, mixed) if second else (mixed, 1 - first)
            form = _weighted_sum(along, one, across, other)
        else:
            continue
        middle = tuple(map(sum, zip(*edges, strict=True)))
        weight = 1
        while _determinant(inner := _weighted_sum(weight, form, 1, middle)) <= 0:
            weight *= 2
        return inner
    return None


def _weighted_sum(
    weight: int, one: QuadraticForm, other_weight: int, other: QuadraticForm
) -> QuadraticForm:
    a = weight * one[0] + other_weight * other[0]
    b = weight * one[1] + other_weight * other[1]
    c = weight * one[2] + other_weight * other[2]
    common = gcd(a, b, c)
    return a // common, b // common, c // common


def _determinant(form: QuadraticForm) -> int:
    return form[0] * form[2] - form[1] ** 2


def _quadratic_terms(point: Point) -> QuadraticForm:
    x, y = point
    return x * x, 2 * x * y, y * y


def _ellipse_regions(view: "View", budget: Budget) -> "Regions":
    forms, (u, v) = quadratic_forms(view.points, budget), regions.Frame(view).units

    def region(labeling: int) -> "Region":
        exact = [
            entry * by for entry, by in zip(forms[labeling], (u * u, u * v, v * v), strict=True)
        ]
        a, b, c = (float(entry / max(exact)) for entry in exact)
        return regions.separating(
            view,
            lambda x, y: [-(a * x * x + 2 * b * x * y + c * y * y), x, y, np.full_like(x, 30)],
            labeling,
            positive_first=True,
        )

    return lambda labeling: region(labeling) if labeling else regions.nothing
