"""The exact value of a formula: in fractions, or in intervals where a function leaves them."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import isqrt
from typing import Any, NamedTuple

from flint import arb, fmpq

from vcdim.bounds.interval_arithmetic import EXTRA_BITS, working
from vcdim.families.formula.syntax import Node
from vcdim.shapes.decimals import Exact

Parameters = tuple[Fraction, ...]
"""A member, as the value of each of the formula's parameters in turn."""
Value = Any
"""A fraction of python-flint's, or a ball; for a condition True, False, or None if it is open."""

_RATIONAL_AT = {"sin": (0, 0), "cos": (0, 1), "exp": (0, 1), "log": (1, 0)}


class Step(NamedTuple):
    """One operation of a `Node`, on the results of one or two earlier steps."""

    kind: str
    first: int
    second: int
    value: Any


def steps_of(root: Node) -> list[Step]:
    """Lists the steps that work a tree out, with equal parts worked out once."""
    places: dict[Step, int] = {}

    def place_of(step: Step) -> int:
        return places.setdefault(step, len(places))

    def visit(node: Node) -> int:
        first, *rest = list(map(visit, node.parts)) or [0]
        if not rest:
            return place_of(Step(node.kind, first, first, node.value))
        return reduce(lambda one, other: place_of(Step(node.kind, one, other, None)), rest, first)

    visit(root)
    return list(places)


def rational(number: Exact) -> Value:
    return fmpq(number.numerator, number.denominator)


def applied(function: str, argument: Value) -> Value:
    """Gives a function's value as a fraction where it is one, and otherwise as a ball."""
    if isinstance(argument, fmpq):
        if function == "sqrt":
            root = fmpq(isqrt(abs(int(argument.p))), isqrt(int(argument.q)))
            if root * root == argument:
                return root
        elif argument == _RATIONAL_AT[function][0]:
            return fmpq(_RATIONAL_AT[function][1])
    return getattr(arb(argument), function)()


def _larger(one: Value, other: Value) -> Value:
    return one if one >= other else other if other >= one else arb(one).max(arb(other))


def _is_nonnegative(value: Value, _: object) -> bool | None:
    return True if value >= 0 else False if value < 0 else None


def _both(one: bool | None, other: bool | None) -> bool | None:
    return False if one is False or other is False else one and other


def _either(one: bool | None, other: bool | None) -> bool | None:
    return True if one or other else None if one is None else other


_OPERATIONS: dict[str, Callable[[Value, Value], Value]] = {
    "add": operator.add,
    "mul": operator.mul,
    "max": _larger,
    "min": lambda one, other: -_larger(-one, -other),
    "abs": lambda one, _: abs(one),
    # One case of a `max` can divide by 0 where it does not apply. A ball then has no value.
    "inverse": lambda one, _: 1 / (arb(0) if one == 0 else one),
    "nonnegative": _is_nonnegative,
    "and": _both,
    "or": _either,
    "not": lambda one, _: one if one is None else not one,
}


def _operation(step: Step) -> Callable[[Value, Value], Value]:
    if step.kind == "power":
        # A product, since FLINT's power of a ball around 0 has no value.
        return lambda one, _: reduce(operator.mul, [one] * step.value)
    return _OPERATIONS.get(step.kind) or (lambda one, _: applied(step.kind, one))


class Evaluator:
    """Works out one tree at many points. Call `values` within `working`."""

    def __init__(self, root: Node) -> None:
        self.steps = steps_of(root)
        self._leaves: list[tuple[int, Step]] = []
        self._once: list[tuple[int, Callable[[Value, Value], Value], int, int]] = []
        self._for_each_point = self._once.copy()
        self._coordinates: list[tuple[int, int]] = []
        varying: set[int] = set()
        for place, step in enumerate(self.steps):
            if step.kind == "coordinate":
                self._coordinates.append((place, step.value))
                varying.add(place)
            elif step.kind in ("number", "pi", "parameter"):
                self._leaves.append((place, step))
            elif varying.isdisjoint((step.first, step.second)):
                self._once.append((place, _operation(step), step.first, step.second))
            else:
                self._for_each_point.append((place, _operation(step), step.first, step.second))
                varying.add(place)

    def values(self, parameters: Sequence[Exact], points: Sequence[Sequence[Value]]) -> list[Value]:
        """Takes points whose coordinates are from `rational`."""
        known: list[Value] = [None] * len(self.steps)
        for place, (kind, _, _, value) in self._leaves:
            number = parameters[value] if kind == "parameter" else value
            known[place] = arb.pi() if kind == "pi" else rational(number)
        for place, operation, first, second in self._once:
            known[place] = operation(known[first], known[second])
        found = []
        for point in points:
            for place, axis in self._coordinates:
                known[place] = point[axis]
            for place, operation, first, second in self._for_each_point:
                known[place] = operation(known[first], known[second])
            found.append(known[-1])
        return found

    def labels(
        self, parameters: Sequence[Exact], points: Sequence[Sequence[Value]]
    ) -> list[bool | None]:
        """Decides a condition at each point. None is for a point too near the edge to tell."""
        for extra in EXTRA_BITS:
            with working(1 << extra):
                found = self.values(parameters, points)
            if None not in found:
                break
        return found


def rationals(points: Sequence[Sequence[Exact]]) -> list[tuple[Value, ...]]:
    return [tuple(map(rational, point)) for point in points]
