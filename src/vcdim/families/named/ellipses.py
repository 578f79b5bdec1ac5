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
        conditions = list(_conditions(points, last, budget))
        earlier, cones = cones, {}
        for start, (all_edges, known) in earlier.items():
            budget.spend(20 + len(conditions))
            for labeling in start, start | 1 << last:
                own = [normal for among, inside, normal in conditions if labeling & among == inside]
                budget.spend(30 * len(own))
                edges = all_edges
                for normal in own:
                    edges = _clipped(edges, normal)
                still_fits = all(dot(normal, known) > 0 for normal in own)
                if form := known if still_fits else _definite_within(edges):
                    cones[labeling] = edges, form
            budget.hold(16 * len(cones), len(points))
    return {labeling: form for labeling, (_, form) in cones.items()}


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


def _conditions(
    points: Sequence[Point], last: int, budget: Budget
) -> Iterator[tuple[int, int, QuadraticForm]]:
    """Yields, for each affine dependency that ends at `last`, its points, those of them that are
    inside, and the linear condition on the form."""

    def area(a: int, b: int, c: int) -> int:
        (x, y), (u, v), (s, t) = points[a], points[b], points[c]
        return (u - x) * (t - y) - (v - y) * (s - x)

    dependencies = []
    for a, b in combinations(range(last), 2):
        budget.spend(30 * (last - b))
        if not area(a, b, last):
            p, q, r = (points[at][points[a][0] == points[b][0]] for at in (a, b, last))
            dependencies.append({a: q - r, b: r - p, last: p - q})
        for c in range(b + 1, last):
            areas = area(b, c, last), -area(a, c, last), area(a, b, last), -area(a, b, c)
            if all(areas):
                dependencies.append(dict(zip((a, b, c, last), areas, strict=True)))
    for weights in dependencies:
        squares = zip(*(_quadratic_terms(points[at]) for at in weights), strict=True)
        normal = [dot(list(weights.values()), column) for column in squares]
        for way in 1, -1:
            inside = sum(1 << at for at, weight in weights.items() if way * weight < 0)
            yield sum(1 << at for at in weights), inside, tuple(way * x for x in normal)


def _clipped(edges: list[QuadraticForm], normal: QuadraticForm) -> list[QuadraticForm]:
    """Returns the part of a cone on the positive side of `normal`. Edges go round in order."""
    heights = [dot(normal, edge) for edge in edges]
    if max(heights, default=0) <= 0:
        return []
    kept = []
    for at, (edge, height) in enumerate(zip(edges, heights, strict=True)):
        if height * heights[at - 1] < 0:
            kept.append(_weighted_sum(abs(height), edges[at - 1], abs(heights[at - 1]), edge))
        if height >= 0:
            kept.append(edge)
    return kept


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
    total = [weight * a + other_weight * b for a, b in zip(one, other, strict=True)]
    return tuple(entry // gcd(*total) for entry in total)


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
