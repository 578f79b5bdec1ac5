"""Reference definitions of the classes that are made of thresholds on single features."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from math import inf

from vcdim.checking.reference_shapes import Classifier, Definition, Reader, Shapes, Stated, with_any
from vcdim.core.bits import labeling_of
from vcdim.families.spec import Spec


def _cuts(shapes: Shapes, axis: int, sign: int) -> set[int]:
    values = [sign * point[axis] for point in shapes.points]
    return {0, *(labeling_of(x >= threshold for x in values) for threshold in values)}


def _boxes(shapes: Shapes, spec: Spec) -> int:
    sides = product(range(len(shapes.points[0])), (1, -1))
    return reduce(shapes.intersection, (shapes.set_of(_cuts(shapes, *side)) for side in sides))


def _squares(shapes: Shapes, spec: Spec) -> int:
    """Tries every square in half units, so that an edge can lie between two coordinates."""
    columns = [[2 * x for x in column] for column in zip(*shapes.points, strict=True)]
    found = {0}
    for side in {abs(x - other) for column in columns for x in column for other in column}:
        across, upward = (
            {
                labeling_of(start <= x <= start + side for x in column)
                for edge in column
                for start in (edge, edge + 1, edge - side, edge - side - 1)
            }
            for column in columns
        )
        found.update(one & other for one in across for other in upward)
    return shapes.set_of(found)


def _trees(shapes: Shapes, most_leaves: int) -> int:
    """The two sides of a cut share no point, so their labelings combine by multiplying."""
    cuts = {cut for axis in range(len(shapes.points[0])) for cut in _cuts(shapes, axis, 1)}

    @cache
    def on(some: int, leaves: int) -> int:
        found, every = 1 | 1 << some, with_any(1, some)
        for side, share in product({some & cut for cut in cuts} - {0, some}, range(1, leaves)):
            if found == every:
                break
            shapes.budget.spend(10 * shapes.cost)
            found |= on(side, share) * on(some ^ side, leaves - share)
        return found

    return shapes.all if most_leaves >= shapes.size else on(shapes.everything, most_leaves)


def _intervals(shapes: Shapes, spec: Spec) -> int:
    return reduce(shapes.union, [_boxes(shapes, spec)] * min(int(spec.first or 1), shapes.size))


DEFINITIONS: dict[str, Definition] = {
    "rays": lambda shapes, spec: shapes.set_of(_cuts(shapes, 0, 1)),
    "intervals": _intervals,
    "boxes": _boxes,
    "rectangles": _boxes,
    "squares": _squares,
    "stumps": lambda shapes, spec: _trees(shapes, 2),
    "trees": lambda shapes, spec: _trees(shapes, int(spec.options.get("leaves", shapes.size))),
}


def _ray(spec: Spec, member: Stated) -> Classifier:
    threshold = member.fields("threshold")[0].number()
    return lambda point: point[0] >= threshold


def _some_intervals(spec: Spec, member: Stated) -> Classifier:
    ends = [one.numbers(2) for one in member.fields("intervals")[0].items(int(spec.first or 1))]
    return lambda point: any(low <= point[0] <= high for low, high in ends)


def _box(spec: Spec, member: Stated) -> Classifier:
    lower, upper = (corner.numbers() for corner in member.fields("lower", "upper"))
    return lambda point: all(a <= x <= b for a, x, b in zip(lower, point, upper, strict=True))


def _square(spec: Spec, member: Stated) -> Classifier:
    stated = member.fields("center", "side")
    center, side = stated[0].numbers(), stated[1].number()
    return lambda point: all(2 * abs(x - c) <= side for x, c in zip(point, center, strict=True))


def _tree(member: Stated, most_leaves: float) -> Classifier:
    """Numbers the nodes in the order in which they are met, so that no depth is too much."""
    stated, splits, labels = [member], dict[int, tuple[int, Fraction, int]](), dict[int, bool]()
    for at, node in enumerate(stated):
        if node.has("label"):
            (label,) = node.fields("label")
            label.require(label.value in ("1", "-1"), "1 or -1")
            labels[at] = label.value == "1"
        else:
            feature, threshold, *sides = node.fields("feature", "threshold", "below", "above")
            axis = feature.number()
            feature.require(axis.denominator == 1 and 0 <= axis < member.features, "a feature")
            splits[at] = int(axis), threshold.number(), len(stated)
            stated += sides
    member.require(len(labels) <= most_leaves, f"a tree of at most {most_leaves:,} leaves")

    def label_of(point: Sequence[Fraction]) -> bool:
        at = 0
        while at in splits:
            axis, threshold, below = splits[at]
            at = below + (point[axis] > threshold)
        return labels[at]

    return label_of


MEMBERS: dict[str, Reader] = {
    "rays": _ray,
    "intervals": _some_intervals,
    "boxes": _box,
    "rectangles": _box,
    "squares": _square,
    "stumps": lambda spec, member: _tree(member, 2),
    "trees": lambda spec, member: _tree(member, int(spec.options.get("leaves", 0)) or inf),
}
