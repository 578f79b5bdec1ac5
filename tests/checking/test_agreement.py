"""Parts that each verify alone must also agree with each other."""

import random
from itertools import product

import brute_force
import pytest

import vcdim

CUBE = [list(row) for row in product((0, 1), repeat=4)]
CUBE_3 = [[*row[:3], 0] for row in CUBE]


def with_part(profile, other, name):
    """The other's part, made to look like one of the profile's own."""
    part = other["measures"].get(name) or other[name]
    part = part | {key: profile[key] for key in ("class", "read") if key in profile}
    if name in profile["measures"]:
        return profile | {"measures": profile["measures"] | {name: part}}
    return profile | {name: part}


@pytest.mark.parametrize("seed", range(12))
def test_a_part_of_another_table_is_refused_unless_its_bounds_hold(seed):
    rng = random.Random(seed)
    own, other = (
        vcdim.profile([rng.choices((0, 1), k=5) for _ in range(size)], threads=1).to_dict()
        for size in rng.sample((3, 8, 14, 40), 2)
    )
    assert vcdim.verify(own)
    for name in (*own["measures"], "shattered", "rademacher"):
        forged = with_part(own, other, name)
        if vcdim.verify(forged):
            assert name in ("vc", "dual", "natarajan", "pseudo")  # the parts that embed no table
            assert forged["measures"][name]["lower"] <= own["measures"][name]["lower"]


def test_a_vc_dimension_of_4_cannot_stand_beside_a_littlestone_dimension_of_3():
    own, other = (vcdim.profile(rows).to_dict() for rows in (CUBE_3, CUBE))
    forged = with_part(own, other, "vc")
    assert vcdim.verify(forged["measures"]["vc"])
    assert "VC dimension is above the Littlestone" in vcdim.verify(forged).finding


@pytest.mark.parametrize("kind", ["littlestone", "star", "natarajan", "dual"])
def test_a_named_class_has_no_table_to_compare_but_keeps_the_inequalities(kind):
    saved = vcdim.profile("parities:4").to_dict()
    low = {"lower": 0, "upper": 0, "witness": None, "refutation": None}
    saved["measures"][kind] |= low
    assert vcdim.verify(saved["measures"][kind])
    assert not vcdim.verify(saved)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("parities:3", {"members": 9}),
        ("parities:3", {"members": 7}),
        ("parities:3", {"points": 9}),
        ("parities:3", {"maximum": True}),
        ("parities:3", {"ample": True}),
        (CUBE, {"maximum": False}),
        (CUBE, {"ample": False}),
    ],
)
def test_a_profile_agrees_with_its_own_counts(name, change):
    assert not vcdim.verify(vcdim.profile(name).to_dict() | change)


@pytest.mark.parametrize("seed", range(20))
def test_true_results_agree(seed):
    rows = brute_force.random_rows(seed, 20, 6)
    for limit in 0, None:
        assert vcdim.verify(vcdim.profile(rows, time_limit=limit, threads=1))
        assert vcdim.verify(vcdim.growth(rows, range(8), time_limit=limit, threads=1))


@pytest.mark.parametrize(
    ("small", "large", "points"),
    [
        (CUBE_3, [[0] * 4], [3, 4]),  # it would fall
        ([[0] * 4], CUBE, [1, 2]),  # it would more than double
        ([[0] * 4, [0, 0, 0, 1], [0, 0, 1, 1]], CUBE[:6], [2, 3]),  # past Sauer's lemma
    ],
)
def test_the_rows_of_a_growth_table_are_of_one_class(small, large, points):
    first, second = (vcdim.growth(rows, points).to_dict() for rows in (small, large))
    rows = [first["rows"][0], second["rows"][1] | {"read": first["read"]}]
    assert all(map(vcdim.verify, rows))
    assert "does not agree" in vcdim.verify(first | {"rows": rows}).finding


def test_a_shattered_set_belongs_to_the_table_beside_it():
    saved = vcdim.dimension(CUBE_3, kind="star").to_dict()
    saved |= {"lower": 4, "upper": 4, "narrowed_by": ["the VC dimension"]}
    other = vcdim.dimension(CUBE).to_dict() | {"read": saved["read"]}
    assert not vcdim.verify(saved | {"shattered_set": other})


def test_a_necessary_size_rests_on_no_more_than_the_recorded_dimension():
    small, large = (
        vcdim.sample_size(rows, 0.01, 0.01, time_limit=60).to_dict() for rows in (CUBE_3, CUBE)
    )
    assert vcdim.verify(small)
    assert not vcdim.verify(small | {"necessary": large["necessary"]})


def test_an_estimate_lies_within_its_bounds():
    saved = vcdim.rademacher("rays", range(40)).to_dict()
    assert vcdim.verify(saved)
    assert not vcdim.verify(saved | {"estimate": 0.9})
