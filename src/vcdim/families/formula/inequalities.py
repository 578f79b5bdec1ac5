"""Rewrites a condition as an equivalent rule of `and` and `or` on polynomial inequalities.

The polynomials' variables are the coordinates, the parameters, and whatever terms are no
polynomials, such as sin(x). Those are treated as if they were independent, which loses no member.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import spend
from vcdim.families.formula.evaluation import applied, rational
from vcdim.families.formula.syntax import Formula, Node, at_least, joined, negative, number

MOST_CASES = 512
MOST_TERMS = 5000  # of all the inequalities together
MOST_VARIABLES = 160

Polynomial: TypeAlias = Any
Monomial = tuple[tuple[int, int], ...]
"""Pairs of a variable's number and its exponent. The monomial 1 has none."""
Function = dict[Monomial, Any]
"""A polynomial as its coefficients, which are not 0."""

ONE: Function = {(): fmpq(1)}
POLYNOMIALS = fmpq_mpoly_ctx.get(("v", MOST_VARIABLES), "lex")


class Rule(NamedTuple):
    """An `and` or `or` of parts, or that an inequality `holds` or `fails`.

    An `and` of nothing is always true, and an `or` of nothing never.
    """

    kind: str
    parts: "tuple[Rule, ...]" = ()
    inequality: int = -1

    @property
    def is_literal(self) -> bool:
        return self.inequality >= 0

    def literals(self) -> "list[Rule]":
        return [self] if self.is_literal else [x for part in self.parts for x in part.literals()]

    def inequalities(self) -> list[int]:
        return list(dict.fromkeys(literal.inequality for literal in self.literals()))

    def negated(self) -> "Rule":
        opposite = {"and": "or", "or": "and", "holds": "fails", "fails": "holds"}[self.kind]
        return Rule(opposite, tuple(part.negated() for part in self.parts), self.inequality)


def junction(kind: str, parts: Iterable[Rule]) -> Rule:
    flat = dict.fromkeys(x for part in parts for x in (part.parts if part.kind == kind else [part]))
    if (settled := Rule(kind).negated()) in flat:
        return settled
    return next(iter(flat)) if len(flat) == 1 else Rule(kind, tuple(flat))


class Inequality(NamedTuple):
    """That fixed(x) + Σ monomial(parameters) · varying[monomial](x) is at least 0."""

    fixed: Function
    varying: dict[Monomial, Function]
    obstruction: Node | None
    """A term in which parameters and coordinates cannot be parted, as in sin(a*x)."""

    @property
    def terms(self) -> dict[Monomial, Function]:
        return {(): self.fixed, **self.varying}

    @property
    def functions(self) -> list[Function]:
        return list(self.terms.values())


class Inequalities:
    """A condition as a `rule` on the inequalities in `each`. Too many raise OutOfReach."""

    def __init__(self, formula: Formula) -> None:
        self.features = len(formula.coordinates)
        self.variables: list[Node] = []
        self.each: list[Inequality] = []
        self._numbers: dict[str, int] = {}
        self._cases = self._terms = 0
        self.rule = self._of_condition(formula.condition)

    def parameters_of(self, rule: Rule) -> set[int]:
        monomials = (one for at in rule.inequalities() for one in self.each[at].varying)
        nodes = (self.variables[at] for at in {at for one in monomials for at, _ in one})
        return {one.value for node in nodes for one in node.walk() if one.kind == "parameter"}

    def _of_condition(self, condition: Node) -> Rule:
        if condition.kind == "nonnegative":
            return self._by_cases(condition.parts[0])
        parts = list(map(self._of_condition, condition.parts))
        return parts[0].negated() if condition.kind == "not" else junction(condition.kind, parts)

    def _by_cases(self, term: Node) -> Rule:
        """Splits an `abs`, `min` or `max` of parameters and coordinates into its cases."""
        self._count_a_case()
        choices = (x for x in term.walk() if x.kind in ("abs", "min", "max") and _is_mixed(x))
        if not (choice := next(choices, None)):
            return self._nonnegative(self._expanded(term))
        options = [*choice.parts, *[negative(choice.parts[0])] * (choice.kind == "abs")]
        cases = [self._by_cases(_replaced(term, choice, option)) for option in options]
        if (slopes := _slopes(term, choice)) in ({1}, {-1}):
            return junction("and" if (slopes == {1}) == (choice.kind == "min") else "or", cases)

        def is_chosen(option: Node) -> list[Rule]:
            pairs = ((x, option) if choice.kind == "min" else (option, x) for x in options)
            return [self._of_condition(at_least(*pair)) for pair in pairs if pair[0] != pair[1]]

        guarded = zip(options, cases, strict=True)
        return junction("or", [junction("and", [*is_chosen(x), case]) for x, case in guarded])

    def _count_a_case(self) -> None:
        spend(1000)
        self._cases += 1
        if self._cases > MOST_CASES:
            raise OutOfReach(f"it splits into more than {MOST_CASES} cases")

    def _expanded(self, term: Node) -> Polynomial:
        kind, parts, value = term
        if kind == "number":
            return POLYNOMIALS.constant(rational(value))
        if kind == "add":
            return sum(map(self._expanded, parts))
        if kind == "mul":
            return reduce(_product, map(self._expanded, parts))
        if kind == "power":
            return _power(self._expanded(parts[0]), value)
        if kind in ("sin", "cos", "exp") and _is_mixed(term) and (apart := _by_addition(term)):
            return self._expanded(apart)
        is_function = kind in ("sin", "cos", "exp", "log", "sqrt") and parts[0].kind == "number"
        if is_function and isinstance(found := applied(kind, rational(parts[0].value)), fmpq):
            return POLYNOMIALS.constant(found)
        if term not in self.variables:
            if len(self.variables) == MOST_VARIABLES:
                raise OutOfReach(f"it has more than {MOST_VARIABLES} different names and functions")
            self.variables.append(term)
        return POLYNOMIALS.gen(self.variables.index(term))

    def _nonnegative(self, polynomial: Polynomial) -> Rule:
        """Takes the quotients, roots and exponentials of parameters and coordinates out."""
        if polynomial.is_constant():
            return Rule("or" if polynomial and polynomial.leading_coefficient() < 0 else "and")
        used = zip(self.variables, polynomial.degrees(), strict=False)
        mixed = [(at, node) for at, (node, degree) in enumerate(used) if degree and _is_mixed(node)]
        for at, node in mixed:
            self._count_a_case()
            factors = _by_powers(polynomial, at)
            if node.kind == "inverse":
                return self._without_inverse(factors, node)
            if node.kind == "sqrt":
                return self._without_root(factors, self._expanded(node.parts[0]))
            if node.kind == "exp" and len(factors) == 2 and factors[1].is_constant():
                level = self._as_term(factors[0] / -factors[1].leading_coefficient())
                if not level.has("coordinate"):
                    return self._without_exp(node.parts[0], level, factors[1].leading_coefficient())
        polynomial /= abs(polynomial.leading_coefficient())
        if (key := str(polynomial)) not in self._numbers:
            self._terms += len(polynomial)
            _require_few(self._terms)
            self._numbers[key] = len(self.each)
            self.each.append(self._parted(polynomial, mixed[0][1] if mixed else None))
        return Rule("holds", inequality=self._numbers[key])

    def _without_inverse(self, factors: list[Polynomial], inverse: Node) -> Rule:
        divisor = self._expanded(inverse.parts[0])
        cleared = reduce(lambda total, factor: _product(total, divisor) + factor, factors)
        return self._nonnegative(cleared * inverse.value ** (len(factors) - 1))

    def _without_root(self, factors: list[Polynomial], square: Polynomial) -> Rule:
        """Decides plain + rooted·√square ≥ 0 by the two signs, and by which square is larger."""
        plain, rooted = (
            sum(_product(x, _power(square, k)) for k, x in enumerate(factors[odd::2]))
            for odd in (0, 1)
        )
        gap = _power(plain, 2) - _product(_power(rooted, 2), square)
        first, second = self._nonnegative(plain), self._nonnegative(rooted)
        by_plain = junction("and", [first, junction("or", [second, self._nonnegative(gap)])])
        return junction("or", [by_plain, junction("and", [second, self._nonnegative(-gap)])])

    def _without_exp(self, exponent: Node, level: Node, sign: Any) -> Rule:
        """Compares exp(exponent) with a level of the parameters, by that level's logarithm."""
        is_below_all = self._of_condition(at_least(number(0), level))
        if is_below_all == Rule("and"):
            return Rule("and" if sign > 0 else "or")
        sides = exponent, Node("log", (level,))
        if sign > 0:
            return junction("or", [is_below_all, self._of_condition(at_least(*sides))])
        return junction("and", [is_below_all.negated(), self._of_condition(at_least(*sides[::-1]))])

    def _as_term(self, polynomial: Polynomial) -> Node:
        products = (
            [number(as_fraction(factor)), *(self.variables[at] for at, k in one for _ in range(k))]
            for one, factor in _terms_of(polynomial).items()
        )
        return joined("add", [number(0), *(joined("mul", one) for one in products)])

    def _parted(self, polynomial: Polynomial, obstruction: Node | None) -> Inequality:
        varies = [node.has("parameter") for node in self.variables]
        functions: dict[Monomial, Function] = {}
        for monomial, factor in _terms_of(polynomial).items():
            own, of_points = (
                tuple(pair for pair in monomial if varies[pair[0]] == side) for side in (1, 0)
            )
            functions.setdefault(own, {})[of_points] = factor
        return Inequality(functions.pop((), {}), functions, obstruction)


def as_fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def basis(functions: Sequence[dict[Any, Any]]) -> list[dict[Any, Any]]:
    """Gives the reduced echelon basis of the functions' span. Each one's first key is its pivot."""
    keys = sorted({key for function in functions for key in function})
    if not keys:
        return []
    spend(len(functions) * len(keys))
    reduced, rank = fmpq_mat([[one.get(key, 0) for key in keys] for one in functions]).rref()
    rows = reduced.tolist()[:rank]
    return [{key: x for key, x in zip(keys, row, strict=True) if x} for row in rows]


def spans(functions: Sequence[Function], other: Function) -> bool:
    return len(basis([*functions, other])) == len(basis(functions))


def coefficients(inequalities: Sequence[Inequality]) -> list[Function]:
    """Gives a basis of the polynomials in the parameters that multiply the points' monomials.

    Each inequality is the sum of these, each times the function that `terms` has for its pivot. If
    their span holds the constants, then the first one is 1.
    """
    columns: dict[tuple[int, Monomial], Function] = {}
    for place, inequality in enumerate(inequalities):
        for own, function in inequality.terms.items():
            for monomial, factor in function.items():
                columns.setdefault((place, monomial), {})[own] = factor
    return basis(list(columns.values()))


def value_of(function: Function, variables: Any) -> Any:
    """Works a polynomial out, for any kind of numbers that `variables` gives by their places."""
    return sum(
        prod((variables[at] for at, power in monomial for _ in range(power)), start=factor)
        for monomial, factor in function.items()
    )


def _is_mixed(term: Node) -> bool:
    return term.has("parameter") and term.has("coordinate")


def _replaced(term: Node, old: Node, new: Node) -> Node:
    if term == old:
        return new
    return term._replace(parts=tuple(_replaced(part, old, new) for part in term.parts))


def _slopes(term: Node, inner: Node) -> set[int]:
    """For each `inner` in the term: 1 if the term rises with it, -1 if it falls, else 0."""
    if term == inner:
        return {1}
    found = {slope for part in term.parts for slope in _slopes(part, inner)}
    if term.kind == "mul" and len(term.parts) == 2 and term.parts[0].kind == "number":
        return {slope if term.parts[0].value > 0 else -slope for slope in found}
    return found if term.kind in ("add", "min", "max", "exp") or not found else {0}


def _by_addition(term: Node) -> Node | None:
    """Parts a function of f(x) + g(parameters) by its addition theorem."""
    (argument,) = term.parts
    summands = argument.parts if argument.kind == "add" else [argument]
    if any(map(_is_mixed, summands)):
        return None
    one, other = (
        (joined("add", [x for x in summands if x.has("parameter") == side]),) for side in (0, 1)
    )

    def both(first: str, second: str) -> Node:
        return joined("mul", [Node(first, one), Node(second, other)])

    if term.kind == "sin":
        return joined("add", [both("sin", "cos"), both("cos", "sin")])
    if term.kind == "cos":
        return joined("add", [both("cos", "cos"), negative(both("sin", "sin"))])
    return both("exp", "exp")


def _require_few(terms: int) -> None:
    if terms > MOST_TERMS:
        raise OutOfReach(f"it expands to more than {MOST_TERMS:,} terms")


def _product(one: Polynomial, other: Polynomial) -> Polynomial:
    _require_few(len(one) * len(other) // 40)  # before the work, which many equal terms may shorten
    spend(len(one) * len(other))
    _require_few(len(product := one * other))
    return product


def _power(base: Polynomial, exponent: int) -> Polynomial:
    return reduce(_product, [base] * exponent, POLYNOMIALS.constant(1))


def _by_powers(polynomial: Polynomial, variable: int) -> list[Polynomial]:
    """Lists what multiplies each power of the variable, from the 0th up."""
    factors = []
    while polynomial:
        polynomial, rest = divmod(polynomial, POLYNOMIALS.gen(variable))
        factors.append(rest)
    return factors


def _terms_of(polynomial: Polynomial) -> Function:
    return {
        tuple((at, int(power)) for at, power in enumerate(powers) if power): factor
        for powers, factor in polynomial.terms()
    }
