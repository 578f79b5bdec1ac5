"""Classes with large groups, as plain tables whose rows and columns are shuffled."""

import random
from itertools import product
from math import prod
from operator import mul

SIGNS = -1, 1


def residues(prime: int) -> list[list[int]]:
    squares = {x * x % prime for x in range(prime)}
    return [[int((x - t) % prime in squares) for x in range(prime)] for t in range(prime)]


def perceptron(inputs: int, weights: tuple[int, ...] = SIGNS) -> list[list[int]]:
    patterns = list(product(SIGNS, repeat=inputs))
    return [
        [int(sum(map(mul, member, pattern)) > 0) for pattern in patterns]
        for member in product(weights, repeat=inputs)
    ]


def machine(units: int, inputs: int, output=prod) -> list[list[int]]:
    """A parity machine, or with `sum` a committee machine."""
    unit = [[2 * label - 1 for label in row] for row in perceptron(inputs)]
    return [
        [int(output(hidden) > 0) for hidden in product(*member)]
        for member in product(unit, repeat=units)
    ]


def shuffled(rows: list[list[int]]) -> list[list[int]]:
    rng, order = random.Random(1), list(range(len(rows[0])))
    rng.shuffle(order)
    return [[row[column] for column in order] for row in rng.sample(rows, len(rows))]
