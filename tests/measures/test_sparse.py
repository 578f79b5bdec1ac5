"""The searches of sparse tables, against brute force and against those of dense tables."""

import json
import random
import shutil
from itertools import combinations
from pathlib import Path

import brute_force
import pytest

import vcdim
from vcdim.checking import whole_table
from vcdim.families import explicit
from vcdim.measures import growth, reduced
from vcdim.measures.dimensions import littlestone, no_clash, star
from vcdim.search import frontier

SAMPLE = Path(__file__).parents[1] / "samples/checkpoint-format2-connected.json"
TEACHING = "teaching", "recursive-teaching", "best-teaching"


@pytest.fixture
def treat_as(monkeypatch):
    """Makes every table with a point count as sparse, or as dense."""

    def treat(sparse):
        monkeypatch.setattr(reduced, "LABELS_FOR_A_ONE", 0 if sparse else 2**20)
        monkeypatch.setattr(littlestone, "LABELS_FOR_A_ONE", 3 if sparse else 2**20)
        monkeypatch.setattr(whole_table, "LABELS_FOR_A_ONE", 0 if sparse else 2**20)
        monkeypatch.setattr(explicit, "MOST_EMBEDDED", 0)

    return treat


def small_table(seed):
    """Some have an empty row, some are two copies side by side, and some are translates."""
    rng = random.Random(seed)
    width, density = rng.randint(3, 9), rng.choice([0.15, 0.3, 0.5])
    rows = [[int(rng.random() < density) for _ in range(width)] for _ in range(rng.randint(2, 20))]
    if seed % 4 == 1:
        halves = [row[:4] for row in rows[:7]]
        rows = [row + [0] * len(row) for row in halves] + [[0] * len(row) + row for row in halves]
    if seed % 4 == 2:
        rows = [row[shift:] + row[:shift] for row in rows[:2] for shift in range(width)]
    return sorted(set(map(tuple, rows + [[0] * len(rows[0])] * (seed % 3 == 0))))


def neighborhoods(seed, vertices):
    """A graph of cliques around some hubs. Every other one has open neighborhoods."""
    rng = random.Random(seed)
    near = [{vertex} for vertex in range(vertices)]
    for _ in range(vertices):
        clique = {
            int(vertices * rng.random() ** rng.choice([1, 3])) for _ in range(rng.randint(2, 4))
        }
        for vertex in clique:
            near[vertex] |= clique
    return [one - {vertex} if seed % 2 and len(one) > 1 else one for vertex, one in enumerate(near)]


def most_labelings(rows, size):
    every = combinations(range(len(rows[0])), min(size, len(rows[0])))
    return max(len({tuple(row[x] for x in some) for row in rows}) for some in every)


@pytest.mark.parametrize("kind", [*TEACHING, "littlestone", "star"])
def test_dimensions_against_brute_force(kind, treat_as):
    treat_as(sparse=True)
    for seed in range(48):
        rows = small_table(seed)
        fewest = [brute_force.fewest_to_teach(row, rows) for row in rows]
        if kind == "best-teaching":
            expected = min(fewest)
        else:
            expected = getattr(brute_force, kind.replace("-", "_"))(rows)
        for symmetry, threads in ("auto", 3), ("none", 1):
            result = vcdim.dimension(rows, kind=kind, symmetry=symmetry, threads=threads)
            assert result.value == expected, seed
            assert (checked := vcdim.verify(result, rows)), seed
            assert kind not in TEACHING or "proves both" in checked.scope, seed
            if kind == "teaching":
                assert [len(result.teaching_sets[str(at)]) for at in range(len(rows))] == fewest


def test_the_rules_for_stars_alone_give_a_true_interval(treat_as, monkeypatch):
    treat_as(sparse=True)
    monkeypatch.setattr(star, "MOST_SEARCHED", 0)
    settled = 0
    for seed in range(120):
        rows = small_table(seed)
        result = vcdim.dimension(rows, kind="star", threads=1)
        assert result.lower <= brute_force.star(rows) <= result.upper, seed
        assert vcdim.verify(result, rows), seed
        settled += result.exact
    assert 20 < settled < 120


@pytest.mark.parametrize("kind", ["no-clash", "positive-no-clash"])
def test_no_clash_without_the_solver_gives_a_true_interval(kind, treat_as, monkeypatch):
    treat_as(sparse=True)
    tables = [small_table(seed)[:12] for seed in range(30)]
    values = [vcdim.dimension(rows, kind=kind).value for rows in tables]
    monkeypatch.setattr(no_clash, "_MOST_LITERALS", 0)
    for rows, value in zip(tables, values, strict=True):
        result = vcdim.dimension(rows, kind=kind)
        assert result.lower <= value <= result.upper <= value + 2
        assert vcdim.verify(result, rows)
    emptied = dict.fromkeys(result.teaching_sets, ())
    assert "agree on both" in str(
        vcdim.verify({**result.to_dict(), "teaching_sets": emptied}, rows)
    )


def test_large_teaching_sets_by_branch_and_reduce(treat_as):
    """The empty member's set must meet every edge of a graph, which takes 5 or more vertices."""
    treat_as(sparse=True)
    for seed in range(12):
        rng = random.Random(seed)
        edges = {frozenset(rng.sample(range(14), rng.choice([2, 2, 3]))) for _ in range(45)}
        covers = (one for size in range(15) for one in combinations(range(14), size))
        fewest = len(next(one for one in covers if not any(x.isdisjoint(one) for x in edges)))
        result = vcdim.dimension([set(), *map(set, sorted(edges, key=sorted))], kind="teaching")
        assert len(result.teaching_sets["0"]) == fewest >= 5, seed


def test_shattered_sets_against_brute_force(treat_as):
    treat_as(sparse=True)
    for seed in range(24):
        rows = small_table(seed) if seed % 2 else brute_force.random_rows(seed, 60, 8)
        rows = [(*row, 1 - row[0]) for row in rows] if seed % 5 == 0 else rows
        for size in range(1, 5):
            expected = sorted(tuple(map(str, x)) for x in brute_force.shattered_sets(rows, size))
            listed = vcdim.shattered_sets(rows, size, list=True, threads=3)
            assert (listed.value, sorted(listed.sets)) == (len(expected), expected), seed
            by_orbit = vcdim.shattered_sets(rows, size, orbits=True)
            assert sum(by_orbit.orbit_sizes or ()) == len(expected), seed
            assert f"exactly {len(expected)} sets" in vcdim.verify(listed, rows).finding, seed


@pytest.mark.parametrize("has_guesses", [True, False])
def test_growth_against_brute_force(has_guesses, treat_as, monkeypatch):
    """Without guesses the search must find the best set itself, and it pauses at every branch."""
    treat_as(sparse=True)
    if not has_guesses:
        monkeypatch.setattr(growth._GrowthSearch, "_guess", lambda *_: None)
        monkeypatch.setattr(growth._GrowthSearch, "_swap", lambda *_: None)
        monkeypatch.setattr(growth._GrowthSearch, "_suits_connected_sets", lambda _: True)
        monkeypatch.setattr(frontier, "FIRST_BUDGET", 1)
        monkeypatch.setattr(frontier, "FULL_BUDGET", 1)
    for seed in range(24):
        rows = small_table(seed)
        for size in 3, 4, 5, 10:
            assert vcdim.growth(rows, size, threads=2).value == most_labelings(rows, size), seed


@pytest.mark.parametrize("seed", range(4))
def test_graphs_as_sparse_and_as_dense_tables(seed, treat_as):
    sets, small = neighborhoods(seed, 200 if seed % 2 else 500), neighborhoods(seed, 45)
    answers = []
    for sparse in True, False:
        treat_as(sparse)
        found = [vcdim.dimension(sets, kind=kind, threads=2) for kind in (*TEACHING, "littlestone")]
        sizes = {name: len(points) for name, points in found[0].teaching_sets.items()}
        found += [vcdim.shattered_sets(sets, size) for size in (2, 3, 4)]
        found.append(vcdim.growth(small, 6))
        answers.append(([one.value for one in found], sizes))
    assert answers[0] == answers[1]


def test_false_claims_about_a_sparse_table_fail(treat_as):
    treat_as(sparse=True)
    sets = neighborhoods(0, 120)
    taught = vcdim.dimension(sets, kind="teaching").to_dict()
    easy = next(name for name, points in taught["teaching_sets"].items() if len(points) == 2)
    fewer = {**taught["teaching_sets"], easy: taught["teaching_sets"][easy][:1]}
    plan = vcdim.dimension(sets, kind="recursive-teaching").to_dict()
    tree = vcdim.dimension(sets, kind="littlestone").to_dict()
    stars = vcdim.dimension(sets, kind="star", time_limit=0.3).to_dict()
    outside = next(str(point) for point in range(120) if str(point) not in stars["witness"])
    count = vcdim.shattered_sets(sets, 3).to_dict()
    for forged, why in (
        ({**taught, "teaching_sets": fewer}, "do not tell"),
        ({**taught, "member": easy, "witness": taught["teaching_sets"][easy]}, "said to need more"),
        ({**plan, "witness": plan["witness"][::-1]}, "do not tell"),
        ({**plan, "hardest": plan["hardest"][:2]}, "said to need more"),
        ({**tree, "witness": tree["witness"][::-1]}, "follow only"),
        ({**stars, "witness": [*stars["witness"], outside]}, "alone"),
        ({**count, "lower": count["lower"] + 1, "upper": count["upper"] + 1}, "shatters"),
    ):
        assert not (checked := vcdim.verify(forged, sets))
        assert why in str(checked)


def test_a_path_far_past_the_dense_limit():
    size = 20_000
    path = [set(range(max(0, at - 1), min(size, at + 2))) for at in range(size)]
    results = [vcdim.dimension(path, kind=kind) for kind in (*TEACHING, "littlestone")]
    results += vcdim.shattered_sets(path, 2), vcdim.growth(path, 4)
    assert [one.value for one in results] == [2, 2, 2, 2, 2 * size - 5, 8]
    assert vcdim.verify(results[1], path)


def stopped_growth(path, calls):
    """The growth function at 5 points, with a Ctrl-C after so many calls for progress."""
    left = iter(range(calls))

    def interrupt(_):
        if next(left, None) is None:
            raise KeyboardInterrupt

    rows = [[int(point in near) for point in range(60)] for near in neighborhoods(2, 60)]
    return vcdim.growth(rows, 5, checkpoint=path, progress=interrupt, threads=1)


@pytest.mark.parametrize("starts_sparse", [True, False])
def test_a_resumed_growth_keeps_its_order(starts_sparse, treat_as, monkeypatch, tmp_path):
    monkeypatch.setattr(frontier, "FIRST_BUDGET", 2**10)
    monkeypatch.setattr(frontier, "FULL_BUDGET", 2**12)
    treat_as(sparse=False)
    expected = stopped_growth(None, 10**9).value
    treat_as(starts_sparse)
    path, orders, calls = tmp_path / "run", [], 10
    while not (result := stopped_growth(path, calls := calls + 5)).exact:
        assert result.lower <= expected <= result.upper
        ledger = json.loads(path.read_text())["body"]["ledger"]
        if ledger and "labelings" in ledger["question"]:
            orders.append(ledger["question"])
            treat_as(sparse=True)
    assert result.value == expected
    assert len(orders) > 1
    assert {"connected" in order for order in orders} == {starts_sparse}


def test_a_stored_search_of_connected_sets_goes_on(treat_as, tmp_path):
    treat_as(sparse=False)
    assert "connected" in SAMPLE.read_text()
    resumed = stopped_growth(shutil.copy(SAMPLE, tmp_path), 10**9)
    assert resumed.value == stopped_growth(None, 10**9).value
