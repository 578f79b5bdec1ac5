"""Reads the text of a formula into a tree. The text is parsed, and never run as code."""

import ast
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from math import inf, prod
from typing import Any, NamedTuple

from vcdim.core.errors import InputError, quoted

MOST_LENGTH = 2000  # characters
MOST_DEPTH = 50
MOST_DEGREE = 64
MOST_FEATURES = 32
MOST_PARAMETERS = 64
MOST_DIGITS = 300  # so that every number fits in a float

FUNCTIONS = "abs", "min", "max", "sin", "cos", "exp", "log", "sqrt"
_LARGEST: int = 10**MOST_DIGITS
_SMALLEST = Fraction(1, _LARGEST)
_WORDS = "and", "or", "not"
_PI = "pi", "π"
_SPELLINGS = {"^": "**", "²": "** n", "³": "** n", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-"}
_SPELLINGS |= dict.fromkeys("·×⋅", "*")
_HINTS = {"=": "==, <= or >=", "&": "and", "|": "or, or abs(…)", "!": "not", "[": "(", "{": "("}
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d²³][^\W²³]*)"
    r"|(?P<sign>[<>=!]=|\*\*|[-+*/^(),<>²³≤≥≠−·×⋅])"
    r"|(?P<stray>\S)"
)


class Node(NamedTuple):
    """A term or a condition.

    A term is a `number`, `pi`, a `coordinate` with its axis or a `parameter` with its place; an
    `add`, `mul`, `min` or `max` of its parts; a `power` with its whole exponent; an `inverse` with
    the sign of its part; or an `abs`, `sin`, `cos`, `exp`, `log` or `sqrt`. A condition is
    `nonnegative`, of a term, or an `and`, `or` or `not` of conditions.
    """

    kind: str
    parts: "tuple[Node, ...]" = ()
    value: Any = None

    def walk(self) -> "Iterator[Node]":
        yield self
        for part in self.parts:
            yield from part.walk()

    def has(self, kind: str) -> bool:
        return any(node.kind == kind for node in self.walk())


def number(value: Fraction | int) -> Node:
    return Node("number", value=Fraction(value))


def joined(kind: str, parts: Iterable[Node]) -> Node:
    """Returns one `add`, `mul`, `and` or `or` of all the parts, with its numbers worked out."""
    flat = [one for part in parts for one in (part.parts if part.kind == kind else [part])]
    if numbers := [part.value for part in flat if part.kind == "number"]:
        flat = [part for part in flat if part.kind != "number"]
        total = sum(numbers) if kind == "add" else prod(numbers)
        if total != (kind == "mul") or not flat:
            flat.insert(0, number(total))
    return Node(kind, tuple(flat)) if len(flat) > 1 else flat[0]


def negative(term: Node) -> Node:
    return joined("mul", [number(-1), term])


def at_least(larger: Node, smaller: Node) -> Node:
    return Node("nonnegative", (joined("add", [larger, negative(smaller)]),))


class Formula(NamedTuple):
    name: str
    condition: Node
    coordinates: tuple[str, ...]
    parameters: tuple[str, ...]
    limited: tuple[tuple[str, Node], ...]
    """The roots and logarithms that only some points have, each with its text."""


def parse(text: str) -> Formula:
    """
    >>> parse("{ y >= a*x^2 + b }")[2:4]
    (('x', 'y'), ('a', 'b'))
    """
    return _Parser(text).formula()


class _Range(NamedTuple):
    """Bounds on a term's values, for any point and any parameters."""

    low: Any = -inf
    high: Any = inf
    avoids_zero: bool = False

    @property
    def sign(self) -> int:
        """1 or -1 if the term always has that sign, and otherwise 0."""
        is_positive = self.low > 0 or (self.low == 0 and self.avoids_zero)
        is_negative = self.high < 0 or (self.high == 0 and self.avoids_zero)
        return int(is_positive) - int(is_negative)

    def plus(self, other: "_Range") -> "_Range":
        agree = min(self.low, other.low) >= 0 or max(self.high, other.high) <= 0
        avoids_zero = agree and bool(self.sign or other.sign)
        return _widened(self.low + other.low, self.high + other.high, avoids_zero)

    def times(self, other: "_Range") -> "_Range":
        ends = [one * two if one and two else 0 for one in self[:2] for two in other[:2]]
        return _widened(min(ends), max(ends), bool(self.sign and other.sign))

    def size(self) -> "_Range":
        return _Range(max(0, self.low, -self.high), max(self.high, -self.low), bool(self.sign))


def _widened(low: Any, high: Any, avoids_zero: bool) -> _Range:
    """Keeps the ends within what a float holds, since they are added to infinite ones."""

    def below(end: Any) -> Any:
        if 0 < abs(end) < _SMALLEST:
            return 0 if end > 0 else -_SMALLEST
        return -inf if end < -_LARGEST else min(end, _LARGEST)

    return _Range(below(low), -below(-high), avoids_zero)


class _Term(NamedTuple):
    node: Node
    values: _Range = _Range()
    degree: int = 1


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


class _Parser:
    """Python's parser gets a stand-in for each number and name, and so only finds the nesting."""

    def __init__(self, text: str) -> None:
        self.text, self.depth = text, 0
        self.limited: list[tuple[str, Node]] = []
        if len(text) > MOST_LENGTH:
            raise self.error(MOST_LENGTH, f"a formula has at most {MOST_LENGTH:,} characters")
        if not text.rstrip().endswith("}"):
            after = text.find("}") + 1
            what = "nothing may follow the }" if after else "the closing } is missing"
            raise self.error(after or len(text), what)
        self.end = text.rindex("}")
        found = _TOKEN.finditer(text, text.index("{") + 1, self.end)
        self.tokens = [_Token(str(one.lastgroup), one[0], one.start()) for one in found]
        self.source, self.token_at = "", list[_Token]()
        for before, token in zip([None, *self.tokens], self.tokens, strict=False):
            self.source += self._stand_in(before, token) + " "
            self.token_at += [token] * (len(self.source) - len(self.token_at))

    def error(self, place: "int | ast.expr", what: str) -> InputError:
        at = place if isinstance(place, int) else self.token(place).start
        rest = self.text[at:].rstrip()
        near = quoted(rest[:17] + "..." if len(rest) > 20 else rest) if rest else "its end"
        return InputError(f"the formula, at character {at + 1:,} ({near}): {what}")

    def token(self, tree: ast.expr) -> _Token:
        return self.token_at[tree.col_offset]

    def text_of(self, tree: ast.expr) -> str:
        last = self.token_at[(tree.end_col_offset or 1) - 1]
        return " ".join(self.text[self.token(tree).start : last.start + len(last.text)].split())

    def _stand_in(self, before: _Token | None, token: _Token) -> str:
        if token.kind == "stray":
            hint = f"; write {_HINTS[token.text]}" if token.text in _HINTS else ""
            raise self.error(token.start, f"{quoted(token.text)} has no meaning here{hint}")
        if token.text.lower() in _WORDS:
            return token.text.lower()
        ends_a_term = before and (before.text in ")²³" or before.kind != "sign")
        if before and ends_a_term and before.text.lower() not in _WORDS:
            is_call = before.kind == "name" and token.text == "("
            if before.text in FUNCTIONS and not is_call:
                raise self.error(before.start, f"{before.text} needs its argument in brackets")
            if not is_call and (token.kind != "sign" or token.text == "("):
                raise self.error(token.start, "an operator is missing; a product needs its *")
        return _SPELLINGS.get(token.text, token.text) if token.kind == "sign" else "n"

    def formula(self) -> Formula:
        self._match_brackets()
        try:
            tree = ast.parse(self.source, mode="eval").body
        except SyntaxError as error:
            place = (error.offset or 0) - 1
            at = self.token_at[place].start if 0 <= place < len(self.source) else self.end
            raise self.error(at, "a term is missing, or this does not belong here") from None
        except (RecursionError, MemoryError):
            raise self.error(0, "it is nested too deeply") from None
        self._sort_names(tree)
        condition = self.condition(tree)
        if not self.coordinates:
            raise self.error(0, "it has no coordinate; those are x, y and z, or x1, x2, …")
        if not self.parameters:
            raise self.error(0, "it has no parameter, and so is one set and no class; add a name")
        name = "{" + " ".join(self.text[self.tokens[0].start : self.end].split()) + "}"
        return Formula(name, condition, self.coordinates, self.parameters, tuple(self.limited))

    def _match_brackets(self) -> None:
        opened: list[int] = []
        for token in self.tokens:
            if token.text == "(":
                opened.append(token.start)
            elif token.text == ")" and not (opened and opened.pop()):
                raise self.error(token.start, "this bracket closes nothing")
            if len(opened) > MOST_DEPTH:
                raise self.error(token.start, f"it is nested more than {MOST_DEPTH} deep")
        if opened:
            raise self.error(opened[-1], "this bracket is not closed")

    def _sort_names(self, tree: ast.expr) -> None:
        """Tells the coordinates from the parameters, and refuses a name that could be either."""
        called = {one.func for one in ast.walk(tree) if isinstance(one, ast.Call)}
        used = (one for one in ast.walk(tree) if isinstance(one, ast.Name) and one not in called)
        places: dict[str, int] = {}
        for token in sorted(map(self.token, used), key=lambda token: token.start):
            if token.kind == "name" and token.text not in _PI:
                places.setdefault(token.text, token.start)
        lettered = [name for name in places if name in ("x", "y", "z")]
        numbered = [name for name in places if re.fullmatch("x[1-9][0-9]*", name)]
        if numbered and (others := lettered + ["x0"] * ("x0" in places)):
            what = f"{others[0]} and {numbered[0]} do not go together, since the coordinates are"
            raise self.error(places[others[0]], f"{what} either x, y and z, or x1, x2, …")
        self.coordinates = tuple("xyz"[: max(map("xyz".index, lettered), default=-1) + 1])
        if last := max(numbered, key=lambda name: int(name[1:]), default=None):
            if int(last[1:]) > MOST_FEATURES:
                raise self.error(places[last], f"a point has at most {MOST_FEATURES} coordinates")
            self.coordinates = tuple(f"x{axis + 1}" for axis in range(int(last[1:])))
        self.parameters = tuple(sorted(places.keys() - set(self.coordinates)))
        unused = set(self.coordinates or "xyz") - places.keys()
        for count, name in enumerate(filter(self.parameters.__contains__, places)):
            if name in FUNCTIONS:
                raise self.error(places[name], f"{name} needs its argument in brackets")
            if len(name) == 2 and (name[1] in unused or {*name} <= {*self.coordinates}):
                hint = f"write {name[0]}*{name[1]} for the product, or give it another name"
                raise self.error(places[name], f"{name} would be one parameter; {hint}")
            if count == MOST_PARAMETERS:
                raise self.error(places[name], f"it has more than {MOST_PARAMETERS} parameters")

    def _deeper(self, tree: ast.expr, read: Any) -> Any:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise self.error(tree, f"it is nested more than {MOST_DEPTH} deep")
        found = read(tree)
        self.depth -= 1
        return found

    def condition(self, tree: ast.expr) -> Node:
        match tree:
            case ast.BoolOp(rule, parts):
                kind = "and" if isinstance(rule, ast.And) else "or"
                return joined(kind, (self._deeper(part, self.condition) for part in parts))
            case ast.UnaryOp(ast.Not(), part):
                return Node("not", (self._deeper(part, self.condition),))
            case ast.Compare(first, signs, rest):
                terms = [self.term(part).node for part in (first, *rest)]
                return joined("and", map(_compared, terms, signs, terms[1:]))
        self.term(tree)
        raise self.error(tree, "a condition is needed here, such as … > 0")

    def term(self, tree: ast.expr) -> _Term:
        term: _Term = self._deeper(tree, self._term)
        if term.degree > MOST_DEGREE:
            raise self.error(tree, f"its degree is past the limit of {MOST_DEGREE}")
        for node in term.node, *term.node.parts:
            if node.kind == "number" and _is_long(node.value):
                raise self.error(tree, f"a number has at most {MOST_DIGITS} digits")
        return _constant(term.node.value) if term.node.kind == "number" else term

    def _term(self, tree: ast.expr) -> _Term:
        match tree:
            case ast.Name():
                return self._leaf(self.token(tree))
            case ast.UnaryOp(ast.UAdd(), part):
                return self.term(part)
            case ast.UnaryOp(ast.USub(), part):
                return _product([_constant(-1), self.term(part)])
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                terms = [
                    _product([_constant(-1 if is_taken_away else 1), self.term(part)])
                    for is_taken_away, part in _chain(tree, ast.Add, ast.Sub)
                ]
                values = reduce(_Range.plus, (term.values for term in terms))
                node = joined("add", (term.node for term in terms))
                return _Term(node, values, max(term.degree for term in terms))
            case ast.BinOp(_, ast.Mult() | ast.Div()):
                return _product(
                    [
                        self._inverse(part) if divides else self.term(part)
                        for divides, part in _chain(tree, ast.Mult, ast.Div)
                    ]
                )
            case ast.BinOp(base, ast.Pow(), exponent):
                return self._power(base, exponent)
            case ast.Call(ast.Name(), arguments, []):
                return self._call(tree, self.token(tree.func).text, arguments)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp():
                raise self.error(tree, "a term is needed here, and this is a condition")
            case ast.Tuple([_, _, *_]):
                raise self.error(tree, "a comma only parts arguments; write and, or 0.5 for a half")
        raise self.error(tree, "a term is missing, or this does not belong here")

    def _leaf(self, token: _Token) -> _Term:
        if token.kind == "number":
            if abs(int(token.text.lower().partition("e")[2] or 0)) > MOST_DIGITS:
                raise self.error(token.start, f"a number has at most {MOST_DIGITS} digits")
            return _constant(Fraction(token.text))
        if token.kind == "sign":
            return _constant(2 if token.text == "²" else 3)
        if token.text in _PI:
            return _Term(Node("pi"), _Range(Fraction(314, 100), Fraction(315, 100)))
        if token.text in self.coordinates:
            return _Term(Node("coordinate", value=self.coordinates.index(token.text)))
        return _Term(Node("parameter", value=self.parameters.index(token.text)))

    def _inverse(self, tree: ast.expr) -> _Term:
        node, values, degree = self.term(tree)
        if not values.sign:
            what = f"{quoted(self.text_of(tree))} can be 0 as far as its terms show"
            raise self.error(tree, f"{what}, so nothing is divided by it; multiply by it instead")
        if node.kind == "number":
            return _constant(1 / node.value)
        size = values.size()
        ends = (
            0 if size.high == inf else 1 / Fraction(size.high),
            size.low and 1 / Fraction(size.low),
        )
        inverse = _widened(ends[0], ends[1] or inf, True).times(_constant(values.sign).values)
        return _Term(Node("inverse", (node,), values.sign), inverse, degree)

    def _power(self, base: ast.expr, exponent: ast.expr) -> _Term:
        stated = self.term(exponent).node
        if stated.kind != "number" or stated.value.denominator > 1:
            raise self.error(exponent, "an exponent must be a whole number; write exp or sqrt")
        if (times := abs(int(stated.value))) > MOST_DEGREE:
            raise self.error(exponent, f"its degree is past the limit of {MOST_DEGREE}")
        node, values, degree = self._inverse(base) if stated.value < 0 else self.term(base)
        if node.kind == "number" or not times:
            return _constant(node.value**times if times else 1)
        factors = [values if times % 2 else values.size(), *[values.size()] * (times - 1)]
        power = Node("power", (node,), times) if times > 1 else node
        return _Term(power, reduce(_Range.times, factors), degree * times)

    def _call(self, tree: ast.expr, name: str, arguments: list[ast.expr]) -> _Term:
        if name not in FUNCTIONS:
            what = f"unknown function {quoted(name)}; the functions are {', '.join(FUNCTIONS)}"
            raise self.error(tree, f"{what}, and a product needs its *")
        terms, takes_many = list(map(self.term, arguments)), name in ("min", "max")
        if not terms or takes_many != (len(terms) > 1):
            needed = "two or more arguments" if takes_many else "one argument"
            raise self.error(tree, f"{name} takes {needed}")
        node, degree = Node(name, tuple(term.node for term in terms)), max(x.degree for x in terms)
        low, high, _ = values = terms[0].values
        if takes_many:
            pick = min if name == "min" else max
            lows, highs, _ = zip(*(term.values for term in terms), strict=True)
            signs = pick(term.values.sign for term in terms)
            is_signed = all(x.values.sign for x in terms) or signs == pick(1, -1)
            return _Term(node, _Range(pick(lows), pick(highs), is_signed), degree)
        if name in ("log", "sqrt") and not (values.sign > 0 or (name == "sqrt" and low == 0)):
            if node.has("parameter") or not node.has("coordinate"):
                needed = "positive" if name == "log" else "at least 0"
                what = f"{name} needs an argument that is {needed} for all parameters"
                raise self.error(tree, f"{what}, as a square or an exp is")
            self.limited.append((self.text_of(tree), node))
        known = {
            "abs": values.size(),
            "exp": _Range(int(low >= 0), 1 if high <= 0 else inf, True),
            "log": _Range(0 if low >= 1 else -inf, 0 if high <= 1 else inf, low > 1 or high < 1),
            "sqrt": _Range(min(max(low, 0), 1), max(high, 1), values.sign > 0),
        }
        return _Term(node, known.get(name, _Range(-1, 1)), degree)


def _is_long(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) > _LARGEST


def _constant(value: Fraction | int) -> _Term:
    return _Term(number(value), _widened(value, value, value != 0), 0)


def _product(terms: list[_Term]) -> _Term:
    values = reduce(_Range.times, (term.values for term in terms))
    if len(terms) == 2 and terms[0].node == terms[1].node:
        values = values.size()
    node = joined("mul", (term.node for term in terms))
    return _Term(node, values, sum(term.degree for term in terms))


def _chain(tree: ast.expr, plain: type, opposite: type) -> list[tuple[bool, ast.expr]]:
    """Lists the parts of a long sum or product, each with whether it has the opposite sign."""
    parts = []
    while isinstance(tree, ast.BinOp) and isinstance(tree.op, plain | opposite):
        parts.append((isinstance(tree.op, opposite), tree.right))
        tree = tree.left
    return [(False, tree), *reversed(parts)]


def _compared(left: Node, sign: ast.cmpop, right: Node) -> Node:
    above, below = at_least(left, right), at_least(right, left)
    match sign:
        case ast.GtE() | ast.Lt():
            closed = above
        case ast.LtE() | ast.Gt():
            closed = below
        case _:
            closed = joined("and", [above, below])
    return closed if isinstance(sign, ast.GtE | ast.LtE | ast.Eq) else Node("not", (closed,))
