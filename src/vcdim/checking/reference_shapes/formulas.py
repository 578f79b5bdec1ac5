"""The reference definition of a formula's members: its tree, worked out in Python's fractions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import isqrt, prod
from typing import Any

from flint import arb

from vcdim.bounds.interval_arithmetic import EXTRA_BITS, ball, working
from vcdim.checking.reference_shapes import Classifier, Reader, Stated
from vcdim.checking.saved import Refuted
from vcdim.families.formula.syntax import Node, parse
from vcdim.families.spec import FORMULA, Spec

_parsed = lru_cache(maxsize=16)(parse)
_WHOLE_VALUES: dict[tuple[str, object], int] = {
    ("sin", 0): 0,
    ("cos", 0): 1,
    ("exp", 0): 1,
    ("log", 1): 0,
}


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
    """Stays in fractions as far as it can, since only they can show a tie."""
    kind, parts = node.kind, [_value(part, point, parameters) for part in node.parts]
    if not parts:
        named = {"coordinate": point, "parameter": parameters}.get(kind)
        return Fraction(named[node.value]) if named else arb.pi() if kind == "pi" else node.value
    parts *= node.value if kind == "power" else 1
    balls = [part for part in parts if isinstance(part, arb)]
    exact = [part for part in parts if not isinstance(part, arb)]
    match kind:
        case "add":
            return sum(balls, ball(sum(exact))) if balls else sum(exact)
        case "mul" | "power":
            return prod(balls, start=ball(prod(exact))) if balls and all(exact) else prod(exact)
        case "inverse":
            return 1 / parts[0]
        case "abs":
            return abs(parts[0])
        case "max":
            return _largest(exact, balls)
        case "min":
            return -_largest([-part for part in exact], [-part for part in balls])
    return getattr(balls[0], kind)() if balls else _function_of(kind, exact[0])


def _largest(exact: list[Fraction], balls: list[Any]) -> Any:
    if exact and all(part < ball(max(exact)) for part in balls):
        return max(exact)
    return reduce(arb.max, [*balls, *map(ball, exact)])


def _function_of(function: str, argument: Fraction) -> Any:
    root = Fraction(isqrt(abs(argument.numerator)), isqrt(argument.denominator))
    if function == "sqrt" and root**2 == argument:
        return root
    if (function, argument) in _WHOLE_VALUES:
        return Fraction(_WHOLE_VALUES[function, argument])
    return getattr(ball(argument), function)()


MEMBERS: dict[str, Reader] = {FORMULA: _member}
