"""The reference definition of a formula's members: its tree, worked out in Python's fractions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import isqrt, prod
from typing import Any

from flint import arb

from vcdim.bounds.interval_arithmetic import EXTRA_BITS, ball, working
from vcdim.checking.reference_shapes import Classifier, Reader, Stated
from vcdim.checking.saved import Refuted
from vcdim.families.formula.syntax import Node, parse
from vcdim.families.spec import FORMULA, Spec

_parsed = lru_cache(maxsize=16)(parse)
_WHOLE_VALUES = {("sin", 0): 0, ("cos", 0): 1, ("exp", 0): 1, ("log", 1): 0}


def _member(spec: Spec, member: Stated) -> Classifier:
    formula = _parsed(spec.text)
    parameters = [one.number() for one in member.fields(*formula.parameters)]

    def label(point: Sequence[Fraction]) -> bool:
        for extra in EXTRA_BITS:
            with working(1 << extra):
                if (holds := _holds(formula.condition, point, parameters)) is not None:
                    return holds
        raise Refuted("a point is too near the edge of a member to tell its side")

    return label


def _holds(node: Node, point: Sequence[Fraction], parameters: list[Fraction]) -> bool | None:
    """Decides a condition, or gives None if a ball that matters holds both signs."""
    if node.kind == "nonnegative":
        value = _value(node.parts[0], point, parameters)
        return True if value >= 0 else False if value < 0 else None
    parts = [_holds(part, point, parameters) for part in node.parts]
    if node.kind == "not":
        return None if parts[0] is None else not parts[0]
    deciding = node.kind == "or"
    return deciding if deciding in parts else None if None in parts else not deciding


def _value(node: Node, point: Sequence[Fraction], parameters: list[Fraction]) -> Any:
    kind, parts = node.kind, [_value(part, point, parameters) for part in node.parts]
    if not parts:
        named = {"coordinate": point, "parameter": parameters}.get(kind)
        return Fraction(named[node.value]) if named else arb.pi() if kind == "pi" else node.value
    if is_rough := any(isinstance(part, arb) for part in parts):
        parts = [part if isinstance(part, arb) else ball(part) for part in parts]
    first = parts[0]
    match kind:
        case "add":
            return sum(parts)
        case "mul" | "power":
            return prod(parts * (node.value or 1))
        case "inverse":
            return 1 / first
        case "abs":
            return abs(first)
        case "min" | "max":
            for part in parts[1:]:
                first = (
                    getattr(first, kind)(part)
                    if is_rough
                    else (min, max)[kind == "max"](first, part)
                )
            return first
    if not is_rough and kind == "sqrt":
        if (root := Fraction(isqrt(abs(first.numerator)), isqrt(first.denominator))) ** 2 == first:
            return root
    elif not is_rough and (kind, first) in _WHOLE_VALUES:
        return Fraction(_WHOLE_VALUES[kind, first])
    return getattr(first if is_rough else ball(first), kind)()


MEMBERS: dict[str, Reader] = {FORMULA: _member}
