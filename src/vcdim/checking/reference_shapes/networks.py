"""Reference definitions of rules on several hyperplanes, and of networks with one hidden layer."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from operator import mul

from vcdim.checking.reference_shapes import Classifier, Definition, Reader, Shapes, Stated
from vcdim.checking.reference_shapes.linear import affine, halfspace, polynomials
from vcdim.core.bits import as_signs, labeling_of
from vcdim.core.lazy import lazy_imports
from vcdim.families.spec import Spec
from vcdim.shapes import Point

with lazy_imports():
    from vcdim.families.named.network import relu_networks


def _hyperplanes(shapes: Shapes, spec: Spec) -> int:
    rule = _any_rule if spec.options["rule"] == "any" else _threshold_rule
    return rule(shapes, int(spec.options["count"]))


def _network(shapes: Shapes, spec: Spec) -> int:
    layer = _relu if spec.options["activation"] == "relu" else _threshold_rule
    return layer(shapes, int(spec.first.split("-")[1]))


def _any_rule(shapes: Shapes, count: int) -> int:
    halves, found = [one for one in shapes.listed(polynomials(shapes, 1)) if one & 1], 0
    for chosen in combinations(halves, min(count, len(halves))):
        shapes.budget.spend(shapes.size * shapes.cost)
        cells, unions = {shapes.everything}, 1
        for half in chosen:
            cells = {part for cell in cells for part in (cell & half, cell & ~half) if part}
        for cell in cells:
            unions |= unions << cell
        if (found := found | unions) == shapes.all:
            break
    return found


def _threshold_rule(shapes: Shapes, count: int) -> int:
    """Tries whole weights up to the number of inputs, which give every rule on up to five.

    The points' totals from all but two hyperplanes are listed, and arrays try every last two.
    """
    import numpy as np

    halves = shapes.listed(single := polynomials(shapes, 1))
    found, one = np.zeros(1 << shapes.size, bool), np.array(halves)
    found[halves], other = True, one[:, None]
    tried = set[tuple[int, ...]]()
    for used in range(2, min(count, shapes.size) + 1):
        for a, b, *weights in combinations_with_replacement(range(1, used + 1), used):
            for chosen in product(halves, repeat=used - 2):
                shapes.budget.spend(10 * shapes.size * used)
                totals = [
                    sum(
                        weight
                        for weight, half in zip(weights, chosen, strict=True)
                        if half >> at & 1
                    )
                    for at in range(shapes.size)
                ]
                reach = {
                    level: labeling_of(total >= level for total in totals)
                    for level in range(-a - b, a + b + sum(weights) + 1)
                }
                for level in range(1, a + b + sum(weights) + 1):
                    enough = tuple(reach[level - added] for added in (0, a, b, a + b))
                    if enough not in tried:
                        tried.add(enough)
                        shapes.budget.spend(len(halves) ** 2 // 20)
                        anyway, with_one, with_other, with_both = enough
                        found[anyway | one & with_one | other & (with_other | one & with_both)] = (
                            True
                        )
                if found.all():
                    return shapes.all
    return single | shapes.set_of(np.flatnonzero(found).tolist())


def _relu(shapes: Shapes, units: int) -> int:
    """The class's own code proposes each network, and the definition gives its labels."""

    def labels(bias: int, hidden: list[tuple[int, Point]]) -> int:
        outputs = (
            bias + sum(sign * max(0, sum(map(mul, unit, (1, *x)))) for sign, unit in hidden)
            for x in shapes.points
        )
        return labeling_of(output > 0 for output in outputs)

    proposed = relu_networks(shapes.points, units, shapes.budget).values()
    return shapes.set_of(labels(bias, hidden[:units]) for bias, hidden in proposed)


DEFINITIONS: dict[str, Definition] = {"hyperplanes": _hyperplanes, "network": _network}


def _layer(member: Stated, key: str, most_units: int, is_relu: bool) -> Classifier:
    listed, stated_bias = member.fields(key, "bias")
    stated = [unit.fields("weights", "bias", "output") for unit in listed.items(most_units)]
    units = [(affine(weights, bias), output.number()) for weights, bias, output in stated]
    bias = stated_bias.number()
    if is_relu:
        return lambda point: bias + sum(x * max(unit(point), Fraction(0)) for unit, x in units) > 0
    return lambda point: bias + sum(x for unit, x in units if unit(point) > 0) > 0


def _rule_on_hyperplanes(spec: Spec, member: Stated) -> Classifier:
    count = int(spec.options["count"])
    if spec.options["rule"] != "any":
        return _layer(member, "hyperplanes", count, is_relu=False)
    listed, stated_cells = member.fields("hyperplanes", "cells")
    planes = list(map(halfspace, listed.items(count)))
    for cell in stated_cells.items():
        is_signs = isinstance(cell.value, str) and not cell.value.strip("+-")
        cell.require(is_signs and len(cell.value) == len(planes), "a sign for each hyperplane")
    cells = set(stated_cells.value)
    return lambda point: as_signs(labeling_of(one(point) for one in planes), len(planes)) in cells


def _one_network(spec: Spec, member: Stated) -> Classifier:
    _, *hidden, _ = map(int, spec.first.split("-"))
    if not hidden:
        return halfspace(member)
    return _layer(member, "units", hidden[0], spec.options["activation"] == "relu")


MEMBERS: dict[str, Reader] = {"hyperplanes": _rule_on_hyperplanes, "network": _one_network}
