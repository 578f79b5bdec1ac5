"""Reference definitions of halfspaces, and of the classes made by lifting or intersecting them."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, pairwise
from math import prod
from operator import mul

from vcdim.checking.reference_shapes import Classifier, Definition, Reader, Shapes, Stated, with_any
from vcdim.checking.saved import Refuted
from vcdim.families.spec import Spec
from vcdim.shapes import Point


def _by_signs(shapes: Shapes, vectors: Sequence[Point]) -> int:
    """Lists the signs of linear functions: any but those of a linear dependency (Gordan)."""
    from flint import fmpz_mat

    everything, impossible = (1 << len(vectors)) - 1, 0
    for some in combinations(range(len(vectors)), fmpz_mat(list(map(list, vectors))).rank() + 1):
        shapes.budget.spend(len(vectors) * shapes.cost + 10 * len(vectors[0]) * len(some))
        basis, nullity = fmpz_mat([list(vectors[at]) for at in some]).transpose().nullspace()
        if nullity == 1:
            plus, minus = (
                sum(1 << at for row, at in enumerate(some) if sign * basis[row, 0] > 0)
                for sign in (1, -1)
            )
            impossible |= with_any(1 << plus | 1 << minus, everything ^ plus ^ minus)
    return impossible ^ (1 << everything + 1) - 1


def polynomials(shapes: Shapes, degree: int) -> int:
    if degree >= shapes.size - 1:
        return shapes.all
    shapes.budget.spend(shapes.size * min(len(shapes.points[0]) + 1, 1000) ** degree // 100)
    terms = (combinations_with_replacement((1, *point), degree) for point in shapes.points)
    return _by_signs(shapes, [tuple(map(prod, factors)) for factors in terms])


def _halfspaces(shapes: Shapes, spec: Spec) -> int:
    """The name has the option `bias` only where it is false."""
    return _by_signs(shapes, shapes.points) if "bias" in spec.options else polynomials(shapes, 1)


def _balls(shapes: Shapes, spec: Spec) -> int:
    """A ball is a halfspace on lifted points that also holds one more vector, the last."""
    lifted = [(-sum(x * x for x in point), 1, *point) for point in shapes.points]
    return _by_signs(shapes, [*lifted, (1, *[0] * (len(lifted[0]) - 1))]) >> (1 << shapes.size)


def _polygons(shapes: Shapes, sides: int) -> int:
    return reduce(shapes.intersection, [polynomials(shapes, 1)] * min(sides, shapes.size))


DEFINITIONS: dict[str, Definition] = {
    "halfspaces": _halfspaces,
    "polynomial": lambda shapes, spec: polynomials(shapes, int(spec.options["degree"])),
    "balls": _balls,
    "discs": _balls,
    "polygons": lambda shapes, spec: _polygons(shapes, int(spec.first)),
    "triangles": lambda shapes, spec: _polygons(shapes, 3),
    "convex-sets": lambda shapes, spec: _polygons(shapes, shapes.size),
}


Function = Callable[[Sequence[Fraction]], Fraction]


def affine(weights: Stated, bias: Stated | None) -> Function:
    slopes, constant = weights.numbers(), bias.number() if bias else Fraction(0)
    return lambda point: sum(map(mul, slopes, point), constant)


def halfspace(member: Stated) -> Classifier:
    height = affine(*member.fields("weights", "bias"))
    return lambda point: height(point) > 0


def _through_origin(member: Stated) -> Classifier:
    height = affine(member.fields("weights")[0], None)

    def label_of(point: Sequence[Fraction]) -> bool:
        if not (own := height(point)):
            raise Refuted("a point lies on the member's hyperplane, and so has no label")
        return own > 0

    return label_of


def coefficients(member: Stated, degree: int) -> dict[tuple[int, ...], Fraction]:
    """Maps each monomial, as the features of its factors, to its coefficient."""
    (stated,) = member.fields("coefficients")
    stated.require(isinstance(stated.value, Mapping), "an object")
    found: dict[tuple[int, ...], Fraction] = {}
    for key, number in zip(stated.value, stated.fields(*stated.value), strict=True):
        name, factors = stated._replace(value=key, place="a key of 'coefficients'"), list[int]()
        for factor in key.split("*") if key != "1" else ():
            read = re.fullmatch(r"x([0-9]{1,9})(?:\^([0-9]{1,5}))?", factor)
            name.require(bool(read and int(read[1]) < member.features), "a monomial")
            assert read
            factors += [int(read[1])] * int(read[2] or 1)
            name.require(len(factors) <= degree, f"of a degree up to {degree:,}")
        term = tuple(sorted(factors))
        found[term] = found.get(term, 0) + number.number()
    return found


def sign_of(terms: dict[tuple[int, ...], Fraction]) -> Classifier:
    return lambda point: sum(x * prod(point[k] for k in term) for term, x in terms.items()) > 0


def _ball(spec: Spec, member: Stated) -> Classifier:
    stated = member.fields("center", "radius")
    center, radius = stated[0].numbers(), stated[1].number()
    stated[1].require(radius >= 0, "at least 0")
    return lambda point: sum((x - c) ** 2 for x, c in zip(point, center, strict=True)) <= radius**2


def _polygon(member: Stated, most_sides: int) -> Classifier:
    sides = list(map(halfspace, member.fields("halfplanes")[0].items(most_sides)))
    return lambda point: all(side(point) for side in sides)


def _hull(spec: Spec, member: Stated) -> Classifier:
    """An intersection of half-planes is convex, whatever the vertices are. The box around them
    gives a segment its ends."""
    vertices = [one.numbers() for one in member.fields("vertices")[0].items()]
    edges = list(pairwise(vertices + vertices[:1]))

    def is_left_of_all(point: Sequence[Fraction]) -> bool:
        x, y = point
        return all((c - a) * (y - b) >= (d - b) * (x - a) for (a, b), (c, d) in edges)

    member.require(all(map(is_left_of_all, vertices)), "convex, and counterclockwise")
    box = [(min(column), max(column)) for column in zip(*vertices, strict=True)]
    return lambda point: (
        bool(box)
        and all(low <= x <= high for x, (low, high) in zip(point, box, strict=True))
        and is_left_of_all(point)
    )


MEMBERS: dict[str, Reader] = {
    "halfspaces": lambda spec, member: (_through_origin if "bias" in spec.options else halfspace)(
        member
    ),
    "polynomial": lambda spec, member: sign_of(coefficients(member, int(spec.options["degree"]))),
    "balls": _ball,
    "discs": _ball,
    "polygons": lambda spec, member: _polygon(member, int(spec.first)),
    "triangles": lambda spec, member: _polygon(member, 3),
    "convex-sets": _hull,
}
