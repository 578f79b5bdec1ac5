"""The perceptron past the N at which a witness is listed."""

import json
from dataclasses import replace
from itertools import pairwise
from math import isqrt, log, sqrt

import pytest

import vcdim
from vcdim.ising import cells, unlisted

BILLION = 10**9 + 1
SIZES = [10_001, 10_002, 10_007, 10**7 + 3, 10**8, BILLION, 10**12 + 1, 10**30 - 1, 10**30]
CELL_KEYS = "groups", "cells_per_group", "code_columns", "rounding_columns", "padding_columns"


def saved(inputs):
    return json.loads(vcdim.dimension(f"ising:{inputs}").to_json())


def balanced(result, **changes):
    """With other parameters, and whatever N and counts go with those."""
    built = result["construction"] | changes
    copies = int(built["groups"]) * int(built["cells_per_group"])
    inputs = copies * (len(built["cell"][0]) + 1) + sum(int(built[key]) for key in CELL_KEYS[2:])
    size = copies * len(built["cell"])
    keys = {"class": f"ising:{inputs}", "lower": size, "upper": inputs | 1}
    return result | keys | {"construction": built | {"patterns": size}}


def fault(result):
    verdict = vcdim.verify(result)
    assert not verdict
    return verdict.finding


@pytest.mark.parametrize(
    ("inputs", "thousandths"), [(10_001, 750), (BILLION, 802), (10**12 + 1, 855), (10**30, 874)]
)
def test_the_share_of_the_inputs_that_is_proven(inputs, thousandths):
    assert 1000 * vcdim.dimension(f"ising:{inputs}").lower // inputs == thousandths


@pytest.mark.parametrize("inputs", SIZES)
def test_a_result_holds_a_construction_that_verifies(cli, tmp_path, inputs):
    ran = cli("dimension", f"ising:{inputs}", "--json")
    result = ran.json
    assert (result["witness"], result["lower"]) == (None, result["construction"]["patterns"])
    assert int(result["upper"]) == (inputs | 1) - ((inputs | 1) % 4 == 1)
    assert bool(result["assumptions"]) == (inputs % 2 == 0)
    (tmp_path / "saved.json").write_text(ran.out)
    assert "patterns of the construction" in cli("verify", tmp_path / "saved.json").out
    assert "too large to list" in cli("dimension", f"ising:{inputs}").out


def test_the_lower_bound_never_falls():
    crossing = range(64_000_000, 66_000_000, 50_000)
    spread = {int(1.7**step) + more for step in range(18, 130, 2) for more in (0, 2)}
    sizes = sorted({10_000, *range(10_001, 10_020), *crossing, *spread})
    found = [vcdim.dimension(f"ising:{inputs}") for inputs in sizes]
    assert all(fewer.lower <= more.lower for fewer, more in pairwise(found))
    assert all(one.lower >= 3 * (n - 1) // 4 for n, one in zip(sizes, found, strict=True))
    names = {one.construction["name"] for n, one in zip(sizes, found, strict=True) if n in crossing}
    assert names == {"blocks", "cells"}


def test_the_cell_is_the_best_of_the_records(monkeypatch):
    before = vcdim.dimension("ising:1e30")
    records = [one for one in vcdim.records().records if one.n != 7]
    monkeypatch.setattr(cells, "stored_records", lambda: records)
    monkeypatch.setattr(unlisted, "stored_cells", cells.stored_cells.__wrapped__)
    result = vcdim.dimension("ising:1e30")
    assert len(result.construction["cell"]) == 13
    assert 0.8124e30 < result.lower < 13 * 10**30 // 16
    assert vcdim.verify(result)
    assert vcdim.verify(before)  # by its own cell

    # A record of 18 at N = 19 would be used at once, and verify would recount it.
    witness = (*records[8].witness, "+" * 19, "+-" * 9 + "+", "++--" * 4 + "+++")
    records[8] = replace(records[8], witness=witness)
    result = vcdim.dimension("ising:1e30")
    assert 0.8999e30 < result.lower < 9 * 10**29
    assert fault(result) == "the cell is not shattered"


@pytest.mark.parametrize("inputs", SIZES)
def test_nothing_can_be_raised(inputs):
    result = saved(inputs)
    built = result["construction"]
    assert "lower bound" in fault(result | {"lower": int(result["lower"]) + 1})
    assert "proven" in fault(result | {"upper": int(result["upper"]) - 1})
    fault(result | {"class": f"ising:{inputs - 2}"})
    for key in built.keys() & {"patterns", *CELL_KEYS}:
        for more in 1, 2, int(built[key]) + 4:
            fault(result | {"construction": built | {key: int(built[key]) + more}})
    fault(result | {"construction": None, "lower": int(result["lower"]) + 1})


@pytest.mark.parametrize("inputs", [10_001, BILLION])
def test_looser_bounds_are_true(inputs):
    result = saved(inputs)
    assert vcdim.verify(result | {"lower": result["lower"] - 1, "upper": inputs})


def test_each_condition_on_cells_is_checked():
    result = saved(BILLION)
    built = result["construction"]
    groups, code, rounding = built["groups"], built["code_columns"], built["rounding_columns"]
    assert vcdim.verify(balanced(result, cells_per_group=1000))
    assert "whole copies" in fault(balanced(result, code_columns=code + 4**11))
    assert "too small" in fault(balanced(result, code_columns=code - 4**12))
    assert "too small" in fault(balanced(result, code_columns=0))
    assert "share" in fault(balanced(result, rounding_columns=rounding - 4 * 7 * groups))
    assert "share" in fault(balanced(result, rounding_columns=rounding + 4))
    assert "columns" in fault(balanced(result, padding_columns=0))

    cell = built["cell"]
    assert "not shattered" in fault(balanced(result, cell=["++++++-", *cell[1:]]))
    assert "not shattered" in fault(balanced(result, cell=["++++++-", *cell]))
    assert "all-plus" in fault(balanced(result, cell=cell[::-1]))
    assert "all-plus" in fault(balanced(result, cell=[f"{text}+" for text in cell]))
    # Still shattered, but no longer orthogonal.
    negated = cell[0].translate(str.maketrans("+-", "-+"))
    assert "too small" in fault(balanced(result, cell=[negated, *cell[1:]]))


def test_the_inequality_for_the_code_is_exact():
    """Floats cannot tell these apart."""
    result = saved(10**30)
    groups, code = (int(result["construction"][key]) for key in ("groups", "code_columns"))
    scale = 10**60
    per_cell, fixed = (isqrt(one * groups * scale**2) for one in (3 * 8 * 8, 27 * 7 * 8 * 8))
    most = (code * scale - fixed) // per_cell
    assert float(most) == float(most + 1)
    for cells_per_group, holds in (most, True), (most + 1, False):
        built = result["construction"] | {"cells_per_group": cells_per_group}
        verdict = vcdim.verify(result | {"construction": built})
        assert ("too small" not in verdict.finding) == holds


@pytest.mark.parametrize(
    "rows",
    [
        ["1"],
        ["011"],
        ["01", "10"],
        ["01", "001"],
        ["0x1"],
        [],
        ["00000111", "00011001", "01100001", "10101011", "10110101", "11001101", "00000001"],
    ],
)
def test_a_block_is_recounted(rows):
    result, width = saved(10_001), len(rows[0]) if rows else 0
    built = {
        "name": "blocks",
        "patterns": 1 + 1000 * len(rows),
        "blocks": [{"rows": rows, "copies": 1000}],
        "padding_columns": 10_001 - 1000 * width,
    }
    forged = result | {"lower": built["patterns"], "construction": built}
    assert "do not make a block" in fault(forged)


def test_a_construction_is_for_this_perceptrons_vc_dimension_only():
    result = saved(BILLION)
    fault(result | {"class": f"halfspaces:{BILLION}"})
    fault(result | {"class": "ising:9", "class_kind": "ising"})
    fault(result | {"infinite": True})
    fault(result | {"kind": "littlestone"})
    assert vcdim.verify(vcdim.profile(f"ising:{BILLION}"))
    with pytest.raises(vcdim.InputError, match="knows no construction 'other'"):
        vcdim.verify(result | {"construction": {"name": "other"}})


def test_growth():
    for inputs in 10_001, 10**30:
        assert vcdim.growth(f"ising:{inputs}", 7000).value == 2**7000
    between = vcdim.growth("ising:10001", 10_001)
    assert (between.lower, between.upper) == (2**7501, 2**10_001 - 1)
    assert vcdim.growth("ising:10001", 10**100).upper == 2**10_001
    huge = vcdim.growth(f"ising:{BILLION}", 10**12)
    assert huge.upper is None
    assert BILLION <= huge.log2_upper < BILLION + 1
    assert vcdim.verify(between)
    assert vcdim.verify(huge)


@pytest.mark.parametrize("inputs", [9_999, 10_001, BILLION, 10**30 - 1])
def test_guarantees_come_from_the_number_of_weight_vectors(inputs):
    needed = vcdim.sample_size(f"ising:{inputs}", 0.01, 0.01)
    by_hoeffding = ((inputs + 1) * log(2) + log(100)) / (2 * 0.01**2)
    assert needed.samples == pytest.approx(by_hoeffding, rel=1e-7)
    assert needed.necessary.samples >= 3 * (inputs - 1) // 4 / (320 * 0.01**2)
    gap = vcdim.risk_bound(f"ising:{inputs}", 100 * inputs, delta=0.01)
    assert gap.gap == pytest.approx(sqrt(log(2) / 200), rel=1e-3)
    assert vcdim.verify(needed)
    assert vcdim.verify(gap)
