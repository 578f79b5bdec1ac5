import random

import brute_force
import pytest
from searching import runner_with

import vcdim
from vcdim import _core
from vcdim.measures import growth
from vcdim.measures.dimensions import vc
from vcdim.search import frontier

RULES = {"all rules": 0, **{rule.name: int(rule) for rule in _core.Rule}, "no rules": 2**16 - 1}
FOR_TABLES = [
    "all rules",
    "CELL_SIZES",
    "PAIR_GRAPH",
    "MERGE_ROWS",
    "LARGE_CELLS_LAST",
    "CLIQUES",
    "OUTSIDE_CELL",
    "no rules",
]

# arXiv:2210.03789
QUADRATIC_RESIDUES = {
    2: [5, 7],
    3: [11, 13, 17, 19],
    4: [23, 29, 31, 41],
    5: [37, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 101],
    6: [97, 103, 107, 109, 113, 127, 131, 137, 139, 149],
}


def check_dimension(rows, **settings):
    result = vc.measure(vcdim.finite_class(rows), runner_with(**settings))
    assert result.value == brute_force.dimension(rows)
    assert brute_force.labelings(rows, [int(name) for name in result.witness]) == 2**result.value
    return result


def test_dimension_matches_brute_force(simd):
    for seed in range(120):
        assert check_dimension(brute_force.random_rows(seed)).stats["simd"] == simd


def test_cells_of_many_words_match_brute_force(simd):
    for seed in range(6):
        rng = random.Random(seed)
        check_dimension([[int(rng.random() < 0.2) for _ in range(16)] for _ in range(900)])


@pytest.mark.parametrize("size", [63, 64, 65, 129, 2047, 2048, 4200])
def test_counts_are_exact_across_word_boundaries(simd, size):
    """One row decides whether a pair is shattered, wherever in a long cell it lies."""
    for place in 0, size // 2, size - 1:
        for decisive in True, False:
            ones = [{0, 1, 2}] * size + [{0}, {0, 1}, {1, 2}, {1}, {2}, set()] + [set()] * size
            ones[place] = {0, 2} if decisive else {0, 1, 2}
            # A private point keeps each row distinct, and is in no shattered pair.
            sets = [{*members, f"own{row}"} for row, members in enumerate(ones)]
            search = runner_with(rules_off=RULES["MERGE_ROWS"], threads=1)
            assert vc.measure(vcdim.finite_class(sets), search).value == 2 + decisive


@pytest.mark.parametrize("rule", FOR_TABLES)
def test_no_rule_changes_a_dimension(rule):
    for seed in range(200, 260):
        check_dimension(brute_force.random_rows(seed), rules_off=RULES[rule])


@pytest.mark.parametrize("rule", FOR_TABLES[1:-1])
def test_each_switch_really_turns_its_rule_off(rule):
    rng = random.Random(1)
    rows = [[int(rng.random() < 0.2) for _ in range(24)] for _ in range(150)]
    system = vcdim.finite_class(rows).tabulated().native
    size = brute_force.dimension(rows)
    if rule == "CLIQUES":  # which shows only in a refutation
        rows = [[rng.getrandbits(1) for _ in range(40)] for _ in range(80)]
        system, size = vcdim.finite_class(rows).tabulated().native, 6
    with_rule, without = (
        _core.shatter_columns(
            system,
            _core.TableGroup(system.points, []),
            size,
            _core.Job("portable", off, 2**30),
            _core.Unit([], [], 2**60),
        )
        for off in (0, RULES[rule])
    )
    assert (with_rule.nodes, with_rule.work) != (without.nodes, without.work)


def uneven_rows(seed):
    """Sparse columns in a few clusters, so that some cells are far larger than others."""
    rng = random.Random(seed)
    width, clusters = rng.randint(9, 14), rng.randint(2, 6)
    chances = [
        rng.choices([0.01, 0.03, 0.2, 0.5, 0.9], [6, 3, 2, 3, 1], k=width) for _ in range(clusters)
    ]
    # Private columns keep rows apart that are equal on the others.
    return [
        {x for x, chance in enumerate(rng.choice(chances)) if rng.random() < chance} | {f"own{row}"}
        for row in range(rng.randint(300, 1500))
    ], width


@pytest.mark.parametrize("budget", [2**8, 2**60])
def test_waiting_cells_lose_no_set_and_invent_none(budget):
    """Unit by unit, as a node that is entered again starts without its large cells."""
    job = _core.Job("portable", 0, 2**30)
    for seed in range(40):
        sets, width = uneven_rows(seed)
        rows = [[int(x in members) for x in range(width)] for members in sets]
        family, dimension = vcdim.finite_class(sets), brute_force.dimension(rows)
        system = family.tabulated().native
        group = _core.TableGroup(system.points, [])
        for size in dimension, dimension + 1:
            outcome = _core.shatter_columns(system, group, size, job, _core.Unit([], [], budget))
            while outcome.resume:
                unit = _core.Unit(outcome.resume, [], budget)
                outcome = _core.shatter_columns(system, group, size, job, unit)
            assert outcome.found == (size == dimension)
            assert not outcome.found or system.count_labelings(outcome.points) == 2**size


def test_more_candidates_than_a_graph_holds(simd):
    rng = random.Random(2)
    # 1,500 random columns on 40 rows shatter 5 points; 6 would take 64 rows.
    rows = [[rng.getrandbits(1) for _ in range(1500)] for _ in range(40)]
    result = vcdim.vc_dimension(rows)
    assert result.value == 5
    assert brute_force.labelings(rows, [int(name) for name in result.witness]) == 32


@pytest.mark.parametrize("rule", ["all rules", "GROWTH_BOUND"])
def test_growth_matches_brute_force(simd, rule):
    for seed in range(25):
        rows = brute_force.random_rows(seed, 60, 8)
        family = vcdim.finite_class(rows)
        for points in range(len(rows[0]) + 2):
            result = growth.measure(family, points, runner_with(rules_off=RULES[rule]))
            assert result.value == brute_force.growth(rows, points)
            assert len(result.witness) <= points
            assert (
                brute_force.labelings(rows, [int(name) for name in result.witness]) == result.value
            )


@pytest.mark.parametrize("threads", [1, 3])
def test_pausing_at_every_branch_changes_no_answer(monkeypatch, threads):
    monkeypatch.setattr(frontier, "FIRST_BUDGET", 1)
    monkeypatch.setattr(frontier, "FULL_BUDGET", 1)
    for seed in range(300, 330):
        rows = brute_force.random_rows(seed, 100, 10)
        check_dimension(rows, threads=threads)
        assert vcdim.growth(rows, 6, threads=threads).value == brute_force.growth(rows, 6)


@pytest.mark.parametrize(
    ("prime", "expected"), [(p, d) for d, primes in QUADRATIC_RESIDUES.items() for p in primes]
)
def test_translates_of_the_squares(prime, expected):
    squares = {x * x % prime for x in range(prime)}
    translates = [{(x + shift) % prime for x in squares} for shift in range(prime)]
    assert vcdim.vc_dimension(translates).value == expected


def test_empty_class_and_single_classifier():
    assert (vcdim.vc_dimension([]).value, vcdim.growth([], 3).value) == (-1, 0)
    assert (vcdim.vc_dimension([[0, 1]]).value, vcdim.growth([[0, 1]], 3).value) == (0, 1)
    assert vcdim.vc_dimension([set()]).value == 0
    assert vcdim.growth([], 3).to_dict()["log2_upper"] is None


def test_growth_at_a_huge_number_of_points_is_the_number_of_classifiers():
    assert vcdim.growth([{1}, {2}, {3}, {1}], "1e30").value == 3
