"""The upper bounds that a formula's inequalities give. docs/formulas.md proves each of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from vcdim.bounds.growth import log_cover, log_sauer, log_sign_patterns
from vcdim.bounds.interval_arithmetic import Ball, log, log_sum, smaller
from vcdim.core.caching import cached_property
from vcdim.core.errors import counted
from vcdim.families import forms
from vcdim.families.combined import Operand
from vcdim.families.formula.inequalities import (
    ONE,
    Function,
    Inequalities,
    Inequality,
    Monomial,
    Rule,
    basis,
    coefficients,
    junction,
    spans,
)
from vcdim.families.named.boxes import Boxes
from vcdim.families.named.complement import Complement
from vcdim.families.named.halfspaces import Halfspaces
from vcdim.families.named.hyperplanes import Hyperplanes
from vcdim.families.named.intersection import Intersection
from vcdim.families.named.polygons import Polygons
from vcdim.families.named.squares import Squares
from vcdim.families.named.union import Union
from vcdim.families.spec import Spec
from vcdim.families.theorem import TheoremClass

_MOST_INCLUDED = 16  # literals of a rule for which an including class is put together
_MOST_SETTLED_FEATURES = 3  # past that, a class of halfspaces has no better bound than the product


class UpperBound(TheoremClass):
    """A class that includes the formula's, and is known only by a bound on its growth."""

    def __init__(
        self,
        why: str,
        log_growth: Callable[[int], Ball],
        dimension: int | None = None,
        has_constants: bool = False,
    ) -> None:
        self.name, self.why, self._log_bound = "", why, log_growth
        self._dimension, self.has_constants = dimension, has_constants
        """Whether the class that is counted has the labelings all + and all -."""

    def _log_growth(self, points: int) -> Ball:
        return self._log_bound(points)

    @cached_property
    def dimension(self) -> int:
        found = self._dimension_at_most() if self._dimension is None else self._dimension
        assert found is not None, "each bound here is a polynomial"
        return found

    def with_constants(self) -> "UpperBound":
        if self.has_constants:
            return self
        return UpperBound(self.why, lambda m: log_sum(self.log_growth(m), log(2)), None, True)


def least_bound(inequalities: Inequalities) -> UpperBound:
    """Takes the least of all bounds, for inequalities of which none has an obstruction."""
    rule, own = inequalities.rule, _Bounds(inequalities.each)
    if not rule.literals():
        return _by_dimension("all its members are the same set", 0)
    return _least([*own.of(rule), *own.of_all_at_once(rule)])


def _least(bounds: Sequence[UpperBound]) -> UpperBound:
    best = min(bounds, key=lambda one: one.dimension)

    def log_growth(points: int) -> Ball:
        own = (one.log_growth(points) for one in bounds)
        return reduce(smaller, own, log_sauer(points, best.dimension))

    return UpperBound(best.why, log_growth, best.dimension, all(x.has_constants for x in bounds))


def _by_dimension(why: str, dimension: int, has_constants: bool = False) -> UpperBound:
    return UpperBound(why, lambda m: log_sauer(m, dimension), dimension, has_constants)


class _Bounds:
    def __init__(self, each: Sequence[Inequality]) -> None:
        self._each = each

    def of(self, rule: Rule) -> list[UpperBound]:
        """The bounds that let each inequality have parameters of its own."""
        if rule.is_literal:
            return list(_by_rank(self._each[rule.inequality]))
        if not any(_sees_points(self._each[at]) for at in rule.inequalities()):
            return [UpperBound("it labels all points alike", lambda _: log(2), 1, True)]
        kept = [x for x in rule.parts if not x.is_literal or _sees_points(self._each[x.inequality])]
        if len(kept) < len(rule.parts):
            return [one.with_constants() for one in self.of(junction(rule.kind, kept))]
        return [*self._by_thresholds(rule), *self._by_inclusion(rule), self._by_product(rule)]

    def of_all_at_once(self, rule: Rule) -> Iterator[UpperBound]:
        """The bounds that gain from parameters which the inequalities share."""
        used = [self._each[at] for at in rule.inequalities()]
        count, monomials = len(used), [one for each in used for one in each.varying]
        stated = counted(count, "inequality", "inequalities")
        if len(rule.parts) == 2 and all(part.is_literal for part in rule.parts) and count == 2:
            yield from _by_equation(rule, *used)
        yield from self._by_squares(rule)
        if count > 1:
            rank = sum(one != ONE for one in coefficients(used))
            why = f"its {stated} are linear in {counted(rank, 'coefficient')} (rank)"
            yield UpperBound(why, lambda m: log_sauer(count * m, rank))
        if (degree := max((sum(k for _, k in one) for one in monomials), default=0)) > 1:
            size = len({at for one in monomials for at, _ in one})
            why = f"it has {stated} of degree {degree} in {counted(size, 'parameter')} (Warren)"
            yield UpperBound(why, lambda m: log_sign_patterns(count * m, degree, size))

    def _by_product(self, rule: Rule) -> UpperBound:
        used, parts = rule.inequalities(), rule.parts
        if not (are_apart := sum(len(part.inequalities()) for part in parts) == len(used)):
            parts = tuple(Rule("holds", inequality=at) for at in used)
        factors = [_least(self.of(part)) for part in parts]
        sizes = ", ".join(str(one.dimension) for one in factors[:8]) + ", …" * bool(factors[8:])
        return UpperBound(
            f"its growth is at most that of its parts, of dimensions {sizes}, multiplied (product)",
            lambda m: sum(one.log_growth(m) for one in factors),
            has_constants=are_apart and all(one.has_constants for one in factors),
        )

    def _threshold(self, rule: Rule) -> tuple[Function, bool] | None:
        """For a literal that cuts one fixed function anywhere, that function and the side."""
        if not rule.is_literal:
            return None
        inequality = self._each[rule.inequality]
        if any(monomial for one in inequality.varying.values() for monomial in one):
            return None
        if not (function := {key: x for key, x in inequality.fixed.items() if key}):
            return None
        return basis([function])[0], (function[min(function)] > 0) == (rule.kind == "holds")

    def _by_thresholds(self, rule: Rule) -> Iterator[UpperBound]:
        sides = list(map(self._threshold, rule.parts))
        if all(sides):
            count = sum(side not in sides[:at] for at, side in enumerate(sides))
            why = f"it combines {counted(count, 'threshold')}, and each can set one point apart"
            yield _by_dimension(f"{why} (thresholds)", count, True)

    def _by_squares(self, rule: Rule) -> Iterator[UpperBound]:
        """Finds a box on two functions whose width and height are in a fixed ratio."""
        sides = [self._threshold(x if rule.kind == "and" else x.negated()) for x in rule.parts]
        if len(sides) != 4 or not all(sides):
            return
        pairs: dict[str, dict[bool, tuple[Any, Inequality]]] = {}
        for part, (axis, is_above) in zip(rule.parts, filter(None, sides), strict=True):
            inequality = self._each[part.inequality]
            factor = (1 if is_above else -1) / inequality.fixed[next(iter(axis))]
            pairs.setdefault(str(axis), {})[is_above] = factor, inequality
        if [len(pair) for pair in pairs.values()] == [2, 2]:
            width, height = (_sum(pair.values()) for pair in pairs.values())
            if width and height and len(basis([width, height])) == 1:
                key = next(iter(width))
                if width[key] * height[key] > 0 and len({part.kind for part in rule.parts}) == 1:
                    yield _within(Squares())

    def _by_inclusion(self, rule: Rule) -> Iterator[UpperBound]:
        if len(literals := rule.literals()) > _MOST_INCLUDED:
            return
        used = rule.inequalities()
        span = [one for at in used for one in self._each[at].functions]
        features = len(basis([ONE, *span])) - 1
        cut = [side[0] for side in map(self._threshold, literals) if side]
        if axes := [one for at, one in enumerate(cut) if one not in cut[:at]]:
            dependent = len(axes) + 1 - len(basis([ONE, *axes]))
            yield _within(self._including(rule, features + dependent, with_boxes=True))
        if features <= _MOST_SETTLED_FEATURES:
            yield _within(self._including(rule, features, with_boxes=False))
            if len(literals) > len(used):
                yield _within(Hyperplanes(features, len(used), "any"))

    def _including(self, rule: Rule, features: int, with_boxes: bool) -> Operand:
        """Puts a halfspace for each literal, or else one box for all the thresholds of a rule."""
        size = Spec("", str(features), {})
        rest = [part for part in rule.parts if not (with_boxes and self._threshold(part))]
        shapes: list[Operand] = [Boxes.from_spec(size)] * (len(rest) < len(rule.parts))
        if (sides := sum(part.is_literal for part in rest)) > 2 and features == 2:
            shapes, sides = [*shapes, Polygons(f"polygons:{sides}", sides)], 0
        if rule.kind == "or":
            shapes = [Complement.from_spec(size, one) for one in shapes]
        shapes += [Halfspaces(features)] * sides
        shapes += (self._including(x, features, with_boxes) for x in rest if not x.is_literal)
        return reduce(
            partial((Union if rule.kind == "or" else Intersection).from_spec, size), shapes
        )


def including_form(inequalities: Inequalities, rule: Rule) -> forms.Form | None:
    """Gives a rule on halfspaces and balls in the coordinates themselves, if the formula is one."""
    if not rule.is_literal:
        parts = list(filter(None, (including_form(inequalities, part) for part in rule.parts)))
        kind = "union" if rule.kind == "or" else "intersection"
        return forms.combined(kind, parts) if 0 < len(parts) == len(rule.parts) else None
    axes = [at for at, node in enumerate(inequalities.variables) if node.kind == "coordinate"]
    affine: list[Function] = [{((at, 1),): 1} for at in axes]
    affine.append(ONE)
    functions = inequalities.each[rule.inequality].functions
    if len(basis([*affine, *functions])) == len(affine):
        return forms.HALFSPACE
    is_round = len(basis([*affine, {((at, 2),): 1 for at in axes}, *functions])) == len(affine) + 1
    if is_round and len(axes) == inequalities.features:
        return forms.combined("either", [forms.BALL, forms.complement(forms.BALL)])
    return None


def _sees_points(inequality: Inequality) -> bool:
    return any(monomial for function in inequality.functions for monomial in function)


def _by_rank(inequality: Inequality) -> Iterator[UpperBound]:
    varying, whole = basis([*inequality.varying.values()]), basis(inequality.functions)
    rank, has_constants = len(varying), spans(varying, ONE)
    fixed = " and a fixed one" * (len(whole) > rank)
    why = f"its inequality is a combination of {counted(rank, 'function')} of a point{fixed}"
    if has_constants and not fixed:
        yield UpperBound(f"{why} (rank)", lambda m: log_cover(m, rank - 1), rank, True)
    else:
        yield _by_dimension(f"{why} (rank)", rank, has_constants)
    if not fixed and has_constants and _has_a_signed_coefficient(inequality):
        yield _by_dimension(f"{why}, one of which keeps its sign (rank)", rank - 1, True)


def _by_equation(rule: Rule, first: Inequality, second: Inequality) -> Iterator[UpperBound]:
    kinds = {rule.kind, *(part.kind for part in rule.parts)}
    if kinds in ({"and", "holds"}, {"or", "fails"}) and not _sum([(1, first), (1, second)]):
        rank = len(basis([*first.varying.values()]))
        why = f"its equation is a combination of {counted(rank, 'function')} of a point (rank)"
        yield _by_dimension(why, rank)


def _sum(parts: Iterable[tuple[Any, Inequality]]) -> dict[tuple[Monomial, Monomial], Any]:
    """Adds multiples of inequalities, and gives the terms that do not cancel."""
    total: dict[tuple[Monomial, Monomial], Any] = {}
    for factor, inequality in parts:
        for own, function in inequality.terms.items():
            for monomial, value in function.items():
                total[own, monomial] = total.get((own, monomial), 0) + factor * value
    return {key: value for key, value in total.items() if value}


def _has_a_signed_coefficient(inequality: Inequality) -> bool:
    """Whether a monomial of the points, other than 1, is multiplied by a sum of squares."""
    signs: dict[object, set[int]] = {}
    for own, function in inequality.terms.items():
        is_square = not any(power % 2 for _, power in own)
        for monomial, factor in function.items():
            signs.setdefault(monomial, set()).update([factor > 0] if is_square else [0, 1])
    return any(monomial and len(seen) == 1 for monomial, seen in signs.items())


def _within(family: Operand) -> UpperBound:
    assert isinstance(family, TheoremClass)
    known, functions = family.known, counted(family.features or 0, "function")
    why = f"on {functions} of a point, it lies within {family.name} (inclusion)"
    return UpperBound(why, known.log_growth, known.most_shattered(), True)
