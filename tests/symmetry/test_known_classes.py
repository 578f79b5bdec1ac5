"""Classes with large groups, given as shuffled matrices."""

import pytest
from symmetric_tables import machine, perceptron, residues, shuffled

import vcdim

# The translates of the squares modulo p, from the data of arXiv:2210.03789.
PRIMES_BY_DIMENSION = {
    2: "5 7",
    3: "11 13 17 19",
    4: "23 29 31 41",
    5: "37 43 47 53 59 61 67 71 73 79 83 89 101",
    6: "97 103 107 109 113 127 131 137 139 149 157 163 167 173 179 181 193 197 199 223 229 233",
    7: "151 191 211 227 239 241 251 257 263 269 271 277 281 283 293",
}
CLASSES = {
    "ising 9": (lambda: perceptron(9), 7),
    "ising 11": (lambda: perceptron(11), 9),
    "parity 2 x 3": (lambda: machine(2, 3), 5),
    "parity 3 x 3": (lambda: machine(3, 3), 7),
    "parity 2 x 5": (lambda: machine(2, 5), 7),
    "committee 3 x 3": (lambda: machine(3, 3, sum), 9),
    "ternary 7": (lambda: perceptron(7, (-1, 0, 1)), 7),
    "ternary 8": (lambda: perceptron(8, (-1, 0, 1)), 8),
    "bits 6": (lambda: perceptron(6, (0, 1)), 4),
}


@pytest.mark.parametrize(
    ("prime", "dimension"),
    [(int(p), d) for d, primes in PRIMES_BY_DIMENSION.items() for p in primes.split()],
)
def test_squares_modulo_a_prime(prime, dimension):
    result = vcdim.dimension(shuffled(residues(prime)))
    assert result.value == dimension
    assert result.stats["group_order"] % (prime * (prime - 1) // 2) == 0


@pytest.mark.parametrize("name", CLASSES)
def test_perceptrons_and_machines(name):
    rows, dimension = CLASSES[name]
    result = vcdim.dimension(shuffled(rows()))
    assert result.value == dimension
    assert vcdim.verify(result)
