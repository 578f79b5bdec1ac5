"""Every way in which the rules and their Kronecker products reach an order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from vcdim.hadamard_matrices import rules
from vcdim.hadamard_matrices.rules import Matrix

_RULES: dict[str, Callable[[int], Matrix]] = {
    "sylvester": rules.sylvester,
    "paley1": rules.paley_first,
    "paley2": rules.paley_second,
}


class Factor(NamedTuple):
    order: int
    rule: str


@dataclass(frozen=True)
class Construction:
    """A Kronecker product of one or more matrices that a rule gives."""

    factors: tuple[Factor, ...]

    @property
    def name(self) -> str:
        return " x ".join(f"{rule}-{order}" for order, rule in self.factors)

    def matrix(self) -> Matrix:
        """Normalized: its first row and first column are all 1."""
        matrix = reduce(rules.kronecker, (_RULES[rule](order) for order, rule in self.factors))
        matrix = matrix * matrix[:1]
        return matrix * matrix[:, :1]


def constructions(order: int) -> list[Construction]:
    """Single rules first. Products that only reorder or regroup their factors are listed once.

    >>> [construction.name for construction in constructions(24)]
    ['paley1-24', 'sylvester-2 x paley1-12', 'sylvester-2 x paley2-12']
    """
    found: list[tuple[Factor, ...]] = [(factor,) for factor in _single_rules(order)]
    doubling = 1
    while order % doubling == 0 and doubling < order:
        start = (Factor(doubling, "sylvester"),) if doubling > 1 else ()
        # Up to order 8 Paley's matrices are Sylvester's, with rows and columns moved and negated.
        products = _paley_products(order // doubling, Factor(12, ""))
        found += [start + factors for factors in products if len(start + factors) > 1]
        doubling *= 2
    return list(map(Construction, found))


def _single_rules(order: int) -> Iterator[Factor]:
    if order & order - 1 == 0:
        yield Factor(order, "sylvester")
    if order % 4 == 0 and rules.prime_power(order - 1):
        yield Factor(order, "paley1")
    if order % 8 == 4 and rules.prime_power(order // 2 - 1):
        yield Factor(order, "paley2")


def _paley_products(order: int, least: Factor) -> Iterator[tuple[Factor, ...]]:
    if order == 1:
        yield ()
    for divisor in range(least.order, order + 1, 4):
        for factor in _single_rules(divisor) if order % divisor == 0 else ():
            if factor >= least and factor.rule != "sylvester":
                yield from ((factor, *rest) for rest in _paley_products(order // divisor, factor))
