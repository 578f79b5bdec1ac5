from itertools import combinations
from math import comb

import numpy as np
import pytest

import vcdim
from vcdim.ising import upper


def product_of_labels(patterns, inputs):
    weights = np.arange(2**inputs, dtype=np.uint32)
    minuses = sum(2 * np.bitwise_count(weights ^ pattern) > inputs for pattern in patterns)
    return int((1 - 2 * (minuses % 2)).sum())


@pytest.mark.parametrize("inputs", range(1, 16, 2))
def test_the_pair_sum_matches_brute_force_and_falls(inputs):
    sums = [upper.pair_sum(inputs, distance) for distance in range(inputs + 1)]
    assert sums == [product_of_labels([0, 2**d - 1], inputs) for d in range(inputs + 1)]
    assert sums == sorted(sums, reverse=True) == [-one for one in reversed(sums)]


def test_the_pair_sum_beside_the_middle_has_a_closed_form():
    for half in range(1, 200):
        expected = 0 if half % 2 else 2 * comb(half, half // 2) ** 2
        assert upper.pair_sum(2 * half + 1, half) == expected


@pytest.mark.parametrize("inputs", [7, 11, 15, 19])
def test_the_quad_sum_matches_brute_force_for_every_such_quad(inputs):
    half, met = (inputs + 1) // 2, set()
    words = np.arange(2**inputs, dtype=np.uint32)
    quad = [0]
    for _ in range(2):  # three such patterns are all alike
        words = words[np.bitwise_count(words ^ quad[-1]) == half]
        quad.append(int(words[0]))
    for last in words[np.bitwise_count(words ^ quad[-1]) == half].tolist():
        if (shared := (quad[1] & quad[2] & last).bit_count()) not in met:
            met.add(shared)
            assert all((a ^ b).bit_count() == half for a, b in combinations([*quad, last], 2))
            assert (quad[1] ^ quad[2] ^ last).bit_count() == 4 * shared
            assert (
                upper.quad_sum(inputs, shared)
                == product_of_labels([*quad, last], inputs) % upper._PRIME
            )
    assert met == set(range((inputs + 1) // 4))


def test_it_agrees_with_the_exact_values():
    exact = {1: 1, 3: 3, 5: 4, 7: 7, 9: 7, 11: 9, 13: 10, 15: 13}
    assert {n: upper.is_below_inputs(n) for n in exact} == {n: d < n for n, d in exact.items()}


@pytest.mark.parametrize(
    ("inputs", "most"), [(53, 52), (55, 54), (58, 58), (1001, 1000), (1003, 1003)]
)
def test_dimension_uses_it_past_the_tables(inputs, most):
    assert vcdim.dimension(f"ising:{inputs}").upper == most


def test_the_stored_upper_bounds_past_the_tables_are_computed():
    for record in vcdim.records().records[10:]:
        assert record.upper == record.n - upper.is_below_inputs(record.n) == record.n - 1
