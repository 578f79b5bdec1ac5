"""The Rademacher complexity of classes that find their best member without a list."""

import json
import random
from math import pi, sqrt

import numpy as np
import pytest
from scipy import sparse

import vcdim
from vcdim.checking import reference_signs
from vcdim.core.stopping import Budget
from vcdim.families import registry
from vcdim.measures import rademacher
from vcdim.measures.nearest_member import without_list
from vcdim.search.runner import Runner
from vcdim.search.settings import Settings

SWEPT = [
    *("rays", "intervals", "intervals:3", "complement(rays)", "union(rays,intervals)"),
    *("halfspaces:1", "stumps:1", "stumps:3", "trees:2,leaves=2", "rectangles", "boxes:3"),
    *("complement(rectangles)", "either(stumps:2,complement(rectangles))"),
    *("either(rectangles,complement(rectangles))", "intersection(rectangles,squares)"),
    *("halfspaces:2", "either(halfspaces:2,rectangles)"),
]


def compare_with_list(family, points, draws, reference):
    runner = Runner(Settings.checked(threads=1))
    runner.is_tiny = True
    nearest, size = without_list(family, points, runner), len(points)
    labelings = family.counter.labelings(points, Budget())
    for _ in range(12):
        signs = draws.getrandbits(size)
        words = [signs >> at & 2**64 - 1 for at in range(0, size, 64)]
        least = min((signs ^ one).bit_count() for one in labelings)
        assert runner.call(lambda job, words=words: nearest.distance(words, job)) == least
        row = np.array([[2 * (signs >> at & 1) - 1 for at in range(size)]])
        gain = reference.of_signs(row)[0]
        assert gain == signs.bit_count() - least or not reference.tries_all
        assert gain <= signs.bit_count() - least


@pytest.mark.parametrize("name", SWEPT)
def test_a_sweep_finds_the_nearest_labeling(monkeypatch, name):
    """Few values make ties, lines and repeated points."""
    monkeypatch.setattr(reference_signs, "_MOST_LISTED_IN_PLANE", 0)
    family, draws = registry.resolve(name), random.Random(name)
    most = 70 if name in ("rays", "intervals", "stumps:3", "halfspaces:2") else 20
    for size in 1, 2, 3, 7, 12, most:
        for values in 1, 2, 4, 1000, 2**62:
            points = [
                tuple(draws.randrange(values) for _ in range(family.features)) for _ in range(size)
            ]
            compare_with_list(family, points, draws, reference_signs.of_shapes(family, points))


@pytest.mark.parametrize("density", [0.002, 0.01, 0.5, 0.99])
def test_a_table_gives_its_nearest_row(density):
    draws = random.Random(0)
    family = vcdim.finite_class(np.random.default_rng(0).random((60, 300)) < density)
    for points in range(300), draws.choices(range(300), k=400), [5]:
        compare_with_list(family, points, draws, reference_signs.of_table(family.table(), points))


def test_long_lines_agree_with_the_random_walk(cli, tmp_path):
    """The greatest value of a walk of n steps is near √(2n/π) - 1/2 on average."""
    (path := tmp_path / "line.txt").write_text("".join(f"{x}\n" for x in range(20_000)))
    result = cli("rademacher", "rays", path, "--json").json
    assert result["lower"] < 2 * (sqrt(2 * 20_000 / pi) - 0.5) / 20_000 < result["upper"]
    assert result["upper"] - result["lower"] < 0.002
    assert vcdim.verify(result, path)
    assert not vcdim.verify({**result, "lower": 0.03, "estimate": 0.03, "upper": 0.031}, path)


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(rademacher, "_AIMS", ((0.01, 2**40),))


def test_rectangles_past_any_list(brief):
    points = np.random.default_rng(0).integers(10**6, size=(400, 2))
    result = vcdim.rademacher("rectangles", points)
    assert vcdim.rademacher("stumps:2", points).upper < result.lower
    assert vcdim.rademacher("rectangles", points, threads=1).estimate == result.estimate
    assert "at least" in vcdim.verify(result).finding
    saved = json.loads(result.to_json())
    assert not vcdim.verify({**saved, "lower": 0.04, "estimate": 0.04, "upper": 0.041})


def test_a_sparse_table_has_no_dense_limit(brief):
    """Some member is a singleton of a plus sign, which gains 1."""
    table = vcdim.finite_class(sparse.eye(60_000, format="csr"))
    result = vcdim.rademacher(table)
    assert result.lower <= 2 / 60_000 <= result.upper < 0.03
    assert vcdim.verify(result, table)


def test_a_restriction_keeps_the_sweep_of_its_class(brief):
    family = vcdim.finite_class("intervals", range(5000))
    result = vcdim.rademacher(family)
    assert result.estimate == vcdim.rademacher("intervals", range(5000)).estimate
    assert vcdim.verify(result, family)


def test_few_points_with_too_many_labelings_are_sampled(brief):
    result = vcdim.rademacher("intervals:20", range(30))
    assert (result.estimate, result.exact) == (1, False)


def test_one_labeling_is_exact_on_any_points():
    assert vcdim.rademacher([[1, 0] * 50] * 2).value == 0


def test_a_draw_that_is_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(rademacher, "_MOST_STEPS_OF_A_DRAW", 10**5)
    points = np.random.default_rng(0).integers(1000, size=(300, 4))
    with pytest.raises(vcdim.InputError, match="the limit without time_limit"):
        vcdim.rademacher("boxes:4", points)
    assert vcdim.rademacher("boxes:4", points, time_limit=0.2).stopped == "time-limit"
