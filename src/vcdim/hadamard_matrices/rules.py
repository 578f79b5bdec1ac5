"""The rules of Sylvester and Paley that Mertens lists."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.int8]

_PAIR: Matrix = np.array([[1, 1], [1, -1]], np.int8)


def prime_power(number: int) -> tuple[int, int] | None:
    """The prime and the exponent, if the number is a power of a prime.

    >>> prime_power(27), prime_power(12), prime_power(1)
    ((3, 3), None, None)
    """
    if number < 2:
        return None
    prime = next(divisor for divisor in range(2, number + 1) if number % divisor == 0)
    exponent = 0
    while number % prime == 0:
        number, exponent = number // prime, exponent + 1
    return (prime, exponent) if number == 1 else None


def kronecker(left: Matrix, right: Matrix) -> Matrix:
    return np.kron(left, right).astype(np.int8)


def sylvester(order: int) -> Matrix:
    """For a power of two: a Kronecker power of the matrix of order 2."""
    return np.ones((1, 1), np.int8) if order == 1 else kronecker(_PAIR, sylvester(order // 2))


def paley_first(order: int) -> Matrix:
    """For order q + 1, with a prime power q = 3 mod 4."""
    return _conference(order - 1) + np.eye(order, dtype=np.int8)


def paley_second(order: int) -> Matrix:
    """For order 2(q + 1), with a prime power q = 1 mod 4. Mertens misprints this as 3 mod 4."""
    diagonal = kronecker(np.eye(order // 2, dtype=np.int8), np.array([[1, -1], [-1, -1]], np.int8))
    return kronecker(_conference(order // 2 - 1), _PAIR) + diagonal


def _conference(size: int) -> Matrix:
    """The quadratic character of a - b over GF(size), bordered so that its rows are orthogonal."""
    prime, degree = prime_power(size) or (0, 0)
    # An element's number has its coefficients as digits in base `prime`.
    units = prime ** np.arange(degree, dtype=np.int16)
    digits = np.arange(size, dtype=np.int16)[:, None] // units % prime
    character = np.full(size, -1, np.int8)
    character[_squares(prime, digits.tolist())] = 1
    character[0] = 0
    matrix = np.ones((size + 1, size + 1), np.int8)
    matrix[1:, 1:] = character[(digits[:, None] - digits) % prime @ units]
    matrix[:, 0] = character[prime - 1]  # that of -1
    matrix[0, 0] = 0
    return matrix


def _squares(prime: int, elements: list[list[int]]) -> list[int]:
    if len(elements) == prime:
        return [number * number % prime for number in range(prime)]
    from flint import fq_default_ctx

    field = fq_default_ctx(prime, len(elements[0]))
    return [number for number, digits in enumerate(elements) if field(digits).is_square()]
