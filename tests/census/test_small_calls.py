"""A small table is answered without the general search, and gives the same result."""

import copy
import pickle

import brute_force
import pytest

from vcdim import dimension, verify
from vcdim.measures import small


@pytest.mark.parametrize("seed", range(60))
def test_against_the_general_search(seed, monkeypatch):
    rows = brute_force.random_rows(seed, most_rows=60)[:64]
    monkeypatch.setattr("vcdim.search.runner.Threads", None)
    quick = dimension(rows)
    monkeypatch.undo()
    monkeypatch.setattr(small, "MOST_STEPS", 0)
    general = dimension(rows)
    assert quick.value == general.value == brute_force.dimension(rows)
    assert quick.stats["group_order"] == general.stats.get("group_order", 1)
    assert quick.to_dict().keys() - {"refutation"} == general.to_dict().keys() - {"refutation"}
    assert verify(quick, rows, recheck=1)
    assert pickle.loads(pickle.dumps(quick)).to_dict() == copy.deepcopy(quick).to_dict()


def test_a_search_that_runs_long_is_handed_on(monkeypatch):
    monkeypatch.setattr(small, "MOST_STEPS", 3)
    rows = brute_force.random_rows(1, most_rows=64)
    assert dimension(rows).value == brute_force.dimension(rows)
