"""Members that combine several hyperplanes: by any rule, by a threshold, or as ReLU units."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement, pairwise
from math import inf, lcm
from typing import Any

from vcdim.core.bits import as_signs, labeling_of, ones_of
from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import MOST_STEPS, Budget
from vcdim.shapes import Point
from vcdim.shapes.axis_members import runs_of
from vcdim.shapes.branching import Mends, Order, PartSearch, on_growing_subset
from vcdim.shapes.decimals import Exact, between, grids, power_of_ten, span, written
from vcdim.shapes.examples import Conflict, Examples, Fit, Fitter, Parameters, Shape, labelled_by
from vcdim.shapes.halfspaces import dot
from vcdim.shapes.linear_members import Halfspace, halfspace

_MOST_WEIGHTED_PLANES = 5  # up to here, whole weights up to their number give every threshold rule
_MOST_FOR_FEWEST_PLANES = 10  # points
_STEPS_OF_A_GUESS = MOST_STEPS // 4
_RESTARTS, _TRAINING_STEPS = 20, 30

Planes = list[Point]
"""Affine functions, each as its bias and then its weights."""


def _layer(planes: Planes, examples: Examples, activation: Callable[[int], int]) -> Examples:
    """The examples as the output unit sees them."""
    outputs = [_outputs(planes, point, activation) for point in examples.points]
    return Examples(outputs, examples.labels)


def _outputs(planes: Planes, point: Point, activation: Callable[[int], int]) -> Point:
    return tuple(activation(dot(plane, (1, *point))) for plane in planes)


def _step(height: int) -> int:
    return int(height > 0)


def _relu(height: int) -> int:
    return max(height, 0)


def _decision_list(examples: Examples, features: int, most: int) -> Planes | None:
    """Cuts off points of one label at a time, until those left have one label.

    Each cut then overrules the later ones, given a large enough weight. This is only a guess: None
    says that it took more than `most` hyperplanes, or too long.
    """
    planes, budget = Planes(), Budget(_STEPS_OF_A_GUESS)
    with suppress(OutOfReach):
        while len(set(examples.labels)) > 1 and len(planes) < most:
            if isinstance(last := halfspace(examples, budget, features), Halfspace):
                return [*planes, last.weights]
            if len(planes) + 1 == most:
                return None
            order = sorted(range(len(examples.points)), key=examples.points.__getitem__)
            cuts = (_pure_cut(examples, features, order[end], budget) for end in (0, -1))
            cut, left = min(cuts, key=lambda found: len(found[1]))
            planes.append(cut.weights)
            examples = examples.only(left)
    return None if len(set(examples.labels)) > 1 else planes


def _pure_cut(
    examples: Examples, features: int, corner: int, budget: Budget
) -> tuple[Halfspace, list[int]]:
    """Cuts off a corner with many points of its label. Returns the cut and the places left."""
    label, points = examples.labels[corner], examples.points
    own = examples if label else examples.negated()
    others, waiting = own.places(False), own.places(True)

    def cutting(places: list[int]) -> Halfspace | Conflict:
        return halfspace(own.only([*places, *others]), budget, features)

    best, taken, stride, failures = cutting([corner]), [corner], 1, 0
    assert isinstance(best, Halfspace), "a corner of the hull can be cut off"
    while failures < 2 + features:
        budget.spend(10 * len(points))
        heights = {at: best.height(points[at]) for at in waiting}
        taken += (at for at in waiting if heights[at] > 0)
        waiting = sorted((at for at in waiting if heights[at] <= 0), key=heights.__getitem__)
        if not waiting:
            break
        if isinstance(found := cutting(taken + waiting[-stride:]), Halfspace):
            best, stride = found, 4 * stride
        elif stride > 1:
            stride //= 4
        else:
            waiting.pop()
            failures += 1
    return best, [at for at, point in enumerate(points) if not best.contains(point)]


def rule_on_hyperplanes(
    examples: Examples, budget: Budget, features: int, count: int, any_rule: bool, key: str
) -> Fit:
    """Fits at most `count` hyperplanes, which a member lists under `key`."""
    planes: Planes | None = None
    if isinstance(single := halfspace(examples, budget, features), Halfspace):
        planes = [single.weights]
    elif count == 1:
        return single
    elif features == 1:
        planes = [(-sum(gap), 2) for gap in _gaps(examples)]
    elif len(examples.points) > _MOST_FOR_FEWEST_PLANES:
        planes = _decision_list(examples, features, count)
    as_member = partial(_any_rule if any_rule else partial(_threshold_rule, key=key), budget=budget)
    if planes is not None:
        return as_member(planes, examples)
    rules = _rules(partial(halfspace, features=features), count, any_rule)
    rule = next(rules, None)

    def fit(some: Examples, budget: Budget) -> Fit:
        """A rule that fails on some points fails on more of them, so it is not tried again."""
        nonlocal rule
        while rule:
            found = PartSearch(rule[0], rule[1](some), some, budget).run({})
            if not isinstance(found, Conflict):
                return as_member([one.weights for one in found if isinstance(one, Halfspace)], some)
            rule = next(rules, None)
        return Conflict(range(len(some.points)))

    return on_growing_subset(fit, examples, budget)


def _gaps(examples: Examples) -> list[tuple[int, int]]:
    """The coordinates on both sides of each change of label along the line."""
    points = examples.points
    return [(points[one[-1]][0], points[other[0]][0]) for one, other in pairwise(runs_of(examples))]


def _rules(
    plane: Fitter, count: int, any_rule: bool
) -> Iterator[tuple[list[Fitter], Callable[[Examples], Mends]]]:
    """Yields the rules to try, from two hyperplanes on. Equal fitters play equal parts in one."""
    for used in range(2, count + 1):
        if any_rule:
            yield [plane] * used, _parting_pairs
            continue
        if used > _MOST_WEIGHTED_PLANES:
            raise OutOfReach(
                f"no {_MOST_WEIGHTED_PLANES} hyperplanes are enough, and the search for a "
                "threshold rule goes no further"
            )
        for table, weights in _rising_rules(used).items():
            kinds = {weight: partial(plane) for weight in weights}
            yield [kinds[weight] for weight in weights], partial(_following, table)


@cache
def _rising_rules(inputs: int) -> dict[int, tuple[int, ...]]:
    """Maps the table of each threshold rule in which every input matters to positive weights.

    That loses none, since hyperplanes can be exchanged and turned round.
    """
    found: dict[int, tuple[int, ...]] = {}
    cells = range(1 << inputs)
    for weights in sorted(combinations_with_replacement(range(1, inputs + 1), inputs), key=sum):
        totals = [sum(weights[j] for j in ones_of(cell)) for cell in cells]
        for level in range(1, sum(weights) + 1):
            if any(totals[cell] < level <= totals[cell | 1] for cell in cells):
                found.setdefault(labeling_of(total >= level for total in totals), weights)
    return found


def _cell(labelings: list[int], at: int) -> int:
    return sum((labeling >> at & 1) << j for j, labeling in enumerate(labelings))


def _following(table: int, examples: Examples) -> Mends:
    def mends(labelings: list[int], at: int) -> list[list[Order]]:
        cell, label = _cell(labelings, at), examples.labels[at]
        if table >> cell & 1 == label:
            return []
        return [[(j, at, label)] for j in range(len(labelings)) if cell >> j & 1 != label]

    return mends


def _parting_pairs(examples: Examples) -> Mends:
    """Some hyperplane must part a point from each one of the other label."""
    opposite = labeling_of(examples.labels), labeling_of(examples.negated().labels)

    def mends(labelings: list[int], at: int) -> list[list[Order]]:
        mates = opposite[examples.labels[at]]
        for labeling in labelings:
            mates &= labeling if labeling >> at & 1 else ~labeling
        other = (mates & -mates).bit_length() - 1
        return [
            [(j, at, side), (j, other, not side)]
            for j, labeling in enumerate(labelings if mates else ())
            for side in (True, False)[: 1 + bool(labeling)]  # a new one can be turned round
        ]

    return mends


def _written_planes(planes: Planes, examples: Examples) -> list[dict[str, Any]]:
    """Each hyperplane leaves every point on its side."""
    halves = [Halfspace(plane, True, Examples((), ())) for plane in planes]
    return [half.parameters(labelled_by(half, examples)) for half in halves]


def _any_rule(planes: Planes, examples: Examples, budget: Budget) -> Fit:
    def cells_of(own: Examples) -> set[Point]:
        return {_outputs(planes, own.points[at], _step) for at in own.places(True)}

    def parameters(own: Examples) -> Parameters:
        plus = sorted(as_signs(labeling_of(cell), len(planes)) for cell in cells_of(own))
        return {"hyperplanes": _written_planes(planes, own), "cells": plus}

    cells = cells_of(examples)
    return Shape(lambda point: _outputs(planes, point, _step) in cells, parameters)


def _threshold_rule(planes: Planes, examples: Examples, budget: Budget, key: str) -> Fit:
    output = halfspace(_layer(planes, examples, _step), budget, len(planes))
    assert isinstance(output, Halfspace)

    def parameters(own: Examples) -> Parameters:
        last = output.parameters(_layer(planes, own, _step))
        return _network(key, _written_planes(planes, own), last)

    return Shape(lambda point: output.contains(_outputs(planes, point, _step)), parameters)


def _network(key: str, hidden: list[dict[str, Any]], last: dict[str, Any]) -> Parameters:
    pairs = zip(hidden, last["weights"], strict=True)
    return {key: [unit | {"output": x} for unit, x in pairs if x != "0"], "bias": last["bias"]}


def relu_network(
    examples: Examples,
    budget: Budget,
    features: int,
    units: int,
    search: Callable[[Examples, Budget], Planes | None],
) -> Fit:
    """Tries quick guesses at the hidden units, and then the `search`, which misses no network."""

    def fit(some: Examples, budget: Budget) -> Fit:
        planes = search(some, budget)
        found = None if planes is None else _with_output(planes, some, budget)
        return found or Conflict(range(len(some.points)))

    if isinstance(single := halfspace(examples, budget, features), Halfspace):
        return _with_output([single.weights], examples, budget) or single
    if units == 1:
        return single
    for planes in _guesses(examples, features, units):
        if planes and (found := _with_output(planes, examples, budget)):
            return found
    return on_growing_subset(fit, examples, budget)


def _guesses(examples: Examples, features: int, units: int) -> Iterator[Planes | None]:
    if features == 1:
        yield _zigzag(_gaps(examples), units)
    if len(examples.points) > _MOST_FOR_FEWEST_PLANES:
        with suppress(OutOfReach):
            yield from _trained(examples, units, Budget(_STEPS_OF_A_GUESS))
    yield _decision_list(examples, features, units)


def _zigzag(gaps: list[tuple[int, int]], units: int) -> Planes:
    """The bends of a line that crosses 0 in each gap, with the slopes 2, -1, 1, -1 and so on.

    The third unit faces left, which gives the first slope. With fewer gaps, each has a unit.
    """
    zeros = list(map(sum, gaps))  # doubled
    if len(zeros) <= units:
        return [(-zero, 2) for zero in zeros]
    bends = [(-2 * zeros[0] - zeros[1], 6), *((-a - b, 4) for a, b in pairwise(zeros[1:]))]
    return [(-c, -w) if at == 2 else (c, w) for at, (c, w) in enumerate(bends)]


def _trained(examples: Examples, units: int, budget: Budget) -> Iterator[Planes]:
    """Yields the hidden units of networks that fit in floats, by damped Gauss-Newton steps."""
    import numpy as np

    columns = list(zip(*examples.points, strict=True))
    ends = [(min(own) + max(own), max(own) - min(own) or 1) for own in columns]
    scaled = [
        [(2 * x - mid) / size for x in own] for own, (mid, size) in zip(columns, ends, strict=True)
    ]
    inputs = np.column_stack([np.ones(len(examples.points)), *scaled])
    signs, rng = 2.0 * np.array(examples.labels) - 1, np.random.default_rng(0)
    size = units * (inputs.shape[1] + 1) + 1
    budget.expect(10 * (cost := 500 + len(inputs) * units // 5 + size**3 // 2000))

    def parts(weights: Any) -> tuple[Any, Any, float]:
        return weights[units:-1].reshape(units, -1), weights[:units], weights[-1]

    def descended(weights: Any, softness: float) -> Any:
        """Lessens the squared shortfall from a margin of 1, with the units' bends rounded off."""
        tried, damping, least = weights, 1.0, inf
        for _ in range(_TRAINING_STEPS):
            budget.spend(cost)
            hidden, outputs, bias = parts(tried)
            heights = inputs @ hidden.T
            soft = (heights + (root := np.sqrt(heights**2 + softness**2))) / 2
            short = (1 - signs * (soft @ outputs + bias)).clip(0)
            if short.max() < 0.5:
                return tried
            if (loss := short @ short) < least:
                weights, least, damping, rows = tried, loss, damping / 5, short > 0
                by_hidden = ((soft / root)[rows] * outputs)[:, :, None] * inputs[rows, None]
                slopes = np.hstack([soft[rows], *by_hidden.swapaxes(0, 1), inputs[rows, :1]])
                budget.spend(slopes.size * (50 + size) // 2000)
                normal, pull = slopes.T @ slopes, (short * signs)[rows] @ slopes
            else:
                damping *= 4
            ridge = (damping + 1e-12 * normal.trace()) * np.eye(size)
            tried = weights + np.linalg.solve(normal + ridge, pull)
        return weights

    for _ in range(_RESTARTS):
        hidden = rng.normal(0, 2, (units, inputs.shape[1]))
        hidden[:, 0] -= (hidden * inputs[rng.integers(len(inputs), size=units)]).sum(1)
        weights = np.concatenate([np.zeros(units), hidden.ravel(), [0]])
        for softness in 0.5, 0.1, 0.02, 0.002, 0.0001:
            hidden, outputs, bias = parts(weights := descended(weights, softness))
            if (signs * ((inputs @ hidden.T).clip(0) @ outputs + bias)).min() > 0:
                yield [_unscaled(unit, ends) for unit in hidden]
                break


def _unscaled(unit: Sequence[float], ends: list[tuple[int, int]]) -> Point:
    """Turns weights for coordinates between -1 and 1 into whole weights for the points."""
    scale = Fraction(max(size for _, size in ends) << 40) / Fraction(max(map(abs, unit)))
    slopes = [
        round(Fraction(x) * scale / size) for x, (_, size) in zip(unit[1:], ends, strict=True)
    ]
    bias = round(Fraction(unit[0]) * scale) - dot(slopes, [middle for middle, _ in ends])
    return bias, *(2 * slope for slope in slopes)


def _with_output(planes: Planes, examples: Examples, budget: Budget) -> Shape | None:
    """Completes a network from its hidden units, if some output unit gives the labels."""
    output = halfspace(_layer(planes, examples, _relu), budget, len(planes))
    if isinstance(output, Conflict):
        return None
    return Shape(
        lambda point: output.contains(_outputs(planes, point, _relu)),
        partial(_relu_parameters, planes),
    )


def _relu_parameters(planes: Planes, examples: Examples) -> Parameters:
    """Rounds the hidden units to ever more digits, until an output unit fits again."""
    axes = range(len(planes[0]) - 1) if planes else ()
    steps = [1 / power_of_ten(span(examples, axis)) for axis in axes]
    units, origin = list(map(examples.unit, axes)), [*examples.points, [0] * len(axes)][0]

    def rounded(plane: Point, grid: Fraction) -> list[Exact]:
        shares = [x / (unit * step) for x, unit, step in zip(plane[1:], units, steps, strict=True)]
        scale = max(map(abs, shares)) or abs(plane[0]) or 1
        slopes = [round(x / scale / grid) * step for x, step in zip(shares, steps, strict=True)]
        # The unit is turned about one of the points, since the origin may be far away.
        bias = dot(plane, (1, *origin)) / Fraction(scale) / grid
        bias -= sum(x * unit * at for x, unit, at in zip(slopes, units, origin, strict=True))
        return [between(bias - Fraction(1, 5), bias + Fraction(1, 5)), *slopes]

    for grid in grids(Fraction(1, 10)):
        hidden = [rounded(plane, grid) for plane in planes]
        on_points = [[x * unit for x, unit in zip(one, (1, *units), strict=True)] for one in hidden]
        scale = lcm(*(x.denominator for unit in on_points for x in unit))
        seen = _layer([tuple(int(x * scale) for x in one) for one in on_points], examples, _relu)
        seen = seen._replace(units=[Fraction(1, scale)] * len(planes))
        if isinstance(output := halfspace(seen, Budget(inf), len(planes)), Halfspace):
            break
    assert isinstance(output, Halfspace)
    texts = [{"weights": list(map(written, rest)), "bias": written(bias)} for bias, *rest in hidden]
    return _network("units", texts, output.parameters(seen))
