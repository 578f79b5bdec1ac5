"""Searches that start from the bounds that are known, against those that do not."""

import json
import random
from itertools import product

import numpy as np
import pytest

import vcdim
from vcdim import dimension, finite_class, verify
from vcdim.core.stopping import Budget
from vcdim.families import restricted, tabulated
from vcdim.families.explicit import WrittenOut
from vcdim.families.structured import StructuredClass
from vcdim.measures.dimensions import pseudo


def scattered(count, features=2, values=10**6, seed=0):
    draws = random.Random(seed)
    return [tuple(draws.randrange(values) for _ in range(features)) for _ in range(count)]


def written(path, points):
    path.write_text("".join(",".join(map(str, point)) + "\n" for point in points))
    return path


def plain(family):
    """The same table, with nothing known of it."""
    rows, points = family.definition.labelings, range(family.point_count)
    return finite_class(np.array([[row >> at & 1 for at in points] for row in rows]))


@pytest.mark.parametrize(
    ("name", "features", "value"),
    [
        *[("halfspaces:2", 2, 3), ("discs", 2, 3), ("rectangles", 2, 4), ("triangles", 2, 7)],
        *[("boxes:3", 3, 6), ("intervals:9", 1, 18), ("halfspaces:30", 30, 31)],
    ],
)
def test_a_restriction_that_reaches_its_bound_needs_no_table(name, features, value):
    family = finite_class(name, scattered(300, features))
    result = dimension(family)
    assert (result.value, family.definition.is_listed) == (value, False)
    assert name in result.upper_reason
    assert verify(result, family)
    assert not family.definition.is_listed


def test_a_false_witness_is_refuted_without_the_table(cli, tmp_path):
    points = [(0, 0), (1, 1), (2, 2), *scattered(300)]
    name = f"restriction(halfspaces:2,{written(tmp_path / 'p.csv', points)})"
    saved = cli("dimension", name, "--json").json
    assert verify(saved)
    assert verify(saved, name)
    renamed = dict(zip(saved["witness"], "012", strict=True))
    rows = [{**row, "ones": [renamed[x] for x in row["ones"]]} for row in saved["rows"]]
    assert not verify({**saved, "witness": list("012"), "rows": rows}, name)
    assert not verify({**saved, "witness": list("012"), "rows": None}, name)


def test_flat_points_have_the_dimension_of_their_rank():
    flat = [(x, y, x + y, 2 * x - y, 7) for x, y in scattered(400)]
    result = dimension("halfspaces:5", flat)
    assert (result.value, "rank" in result.upper_reason) == (3, True)


def test_a_table_past_the_limit_leaves_an_interval():
    result = dimension("boxes:3", [(x, x, x) for x in range(3000)], time_limit=0.5)
    assert (result.lower, result.upper) == (2, 6)


@pytest.mark.parametrize(
    "name",
    [
        *("halfspaces:2", "discs", "rectangles", "stumps:2", "polynomial:2,degree=2"),
        *("complement(squares)", "union(stumps:2,stumps:2)"),
    ],
)
@pytest.mark.parametrize("values", [2, 3, 1000])
def test_restrictions_agree_with_their_tables(monkeypatch, name, values):
    monkeypatch.setattr(restricted, "MOST_LISTED_AT_ONCE", 0)
    points = scattered(8, values=values, seed=values)
    table = plain(finite_class(name, points))
    for ask in dimension, lambda one: dimension(one, kind="dual"), lambda one: vcdim.growth(one, 5):
        family = finite_class(name, points)
        assert (result := ask(family)).value == ask(table).value
        assert verify(result, finite_class(name, points))


def test_growth_stops_at_that_of_the_class():
    family = finite_class("halfspaces:2", scattered(2000))
    rows = vcdim.growth(family, [2, 5, 40])
    assert [row.value for row in rows] == [m * m - m + 2 for m in (2, 5, 40)]
    assert verify(rows, family)
    assert not family.definition.is_listed


@pytest.mark.parametrize(
    ("form", "kind", "value"),
    [
        ("{0}", "dual", 2),
        ("dual({0})", "vc", 2),
        ("dual({0})", "dual", 3),
        ("complement({0})", "vc", 3),
        ("intersection({0},{0})", "vc", 5),
    ],
)
def test_combinators_keep_the_bounds(tmp_path, form, kind, value):
    points = scattered(14 if value == 5 else 60)
    name = form.format(f"restriction(halfspaces:2,{written(tmp_path / 'p.csv', points)})")
    result = dimension(name, kind=kind)
    assert (result.value, result.refutation) == (value, None)
    assert verify(result, name)


@pytest.mark.parametrize(
    ("form", "value"),
    [("complement({0})", 3), ("intersection({0},{0})", 5), ("either({0},complement({0}))", 3)],
)
def test_combinators_of_restrictions_need_no_table(monkeypatch, tmp_path, form, value):
    def named(points):
        return form.format(f"restriction(halfspaces:2,{written(tmp_path / 'p.csv', points)})")

    result = dimension(name := named(scattered(5000)))
    assert (result.value, result.class_name) == (value, name)
    assert verify(result, name)
    at_once = finite_class(name := named(scattered(7)))
    monkeypatch.setattr(restricted, "MOST_LISTED_AT_ONCE", 0)
    assert not (late := finite_class(name)).definition.is_listed
    assert (late.fingerprint, late.report()) == (at_once.fingerprint, at_once.report())
    assert late.whole() == at_once.whole()
    assert verify(dimension(at_once), name)


def test_a_restriction_past_any_list_has_a_guarantee_and_no_larger_sets():
    family = finite_class("intervals", range(5000))
    assert vcdim.shattered_sets(family, 3).value == 0
    assert family.size == 5000 * 5001 // 2 + 1
    assert verify(vcdim.sample_size(family, epsilon=0.1, delta=0.1))


def test_a_count_on_a_restriction_needs_no_table():
    family = finite_class("halfspaces:2", scattered(5000))
    result = vcdim.count_labelings(family, range(20))
    assert verify(result, family)
    assert (result.value, family.definition.is_listed) == (382, False)


@pytest.mark.parametrize("name", ["parities:4", "ising:5", "ising:4", "monomials:3", "residues:11"])
def test_a_dual_has_the_rows_of_its_definition(name):
    dual = finite_class(f"dual({name})").definition
    for points in range(dual.point_count), [3, 1]:
        plainly = StructuredClass.rows(dual, points, Budget())
        assert list(dual.rows(points, Budget())) == list(plainly)
    if dual.primal.is_own_dual:
        assert list(dual.rows(points, Budget())) == list(
            StructuredClass.rows(dual.primal, points, Budget())
        )


def test_a_class_that_is_its_own_dual_keeps_its_shattered_set():
    for name, lower in ("parities:12", 12), ("parities:40", 40), ("ising:31", 20):
        result = dimension(name, kind="dual")
        assert result.lower >= lower
        assert verify(result)


def test_restrictions_to_other_points_share_no_bound(tmp_path):
    """Rays in two orders shatter a pair, which the union of two rays on one line does not."""
    up, down = (
        written(tmp_path / f"{by}.csv", [(by * x + 0.5,) for x in range(9)]) for by in (1, -1)
    )
    assert dimension(f"union(restriction(rays,{up}),restriction(rays,{up}))").value == 1
    assert dimension(f"union(restriction(rays,{up}),restriction(rays,{down}))").value == 2


def test_a_large_table_has_its_ones_in_the_same_order(monkeypatch):
    """A checkpoint's digest depends on that order."""
    digest = finite_class("discs", scattered(13)).fingerprint
    monkeypatch.setattr(tabulated, "_MOST_LABELS_WITHOUT_NUMPY", 0)
    monkeypatch.setattr(tabulated, "_LABELS_AT_ONCE", 100)
    assert finite_class("discs", scattered(13)).fingerprint == digest


@pytest.mark.parametrize("form", ["dual({0})", "either({0},{1})", "dual(either({1},{0}))"])
def test_combinators_of_sparse_tables_stay_sparse(monkeypatch, tmp_path, form):
    def named(vertices):
        ring = [(at, (at + 1) % vertices) for at in range(vertices)]
        files = tmp_path / "ring.edgelist", tmp_path / "turned.edgelist"
        return form.format(written(files[0], ring), written(files[1], [*ring[::-1], (0, 5)]))

    assert dimension(named(20_000)).value == 2
    digest = finite_class(named(12)).fingerprint
    monkeypatch.setattr(WrittenOut, "sparse_rows", lambda _: None)
    assert finite_class(named(12)).fingerprint == digest


def test_the_pseudo_dimension_is_at_most_the_orders_of_the_members():
    """This table has too many thresholds to write out, and its last three columns add nothing."""
    numbers = np.random.default_rng(0).integers(10**6, size=(7000, 4))
    table = np.c_[numbers, 2 * numbers[:, 0] + 1, -numbers[:, 1], np.full(7000, 5)]
    result = dimension(table, kind="pseudo")
    assert result.value == 4
    assert verify(json.loads(result.to_json()), table)


def test_too_many_thresholds_leave_an_interval():
    line = np.arange(9000)
    result = dimension(np.c_[line, line // 2, line // 3], kind="pseudo")
    assert (result.lower, result.upper, result.stopped) == (1, 3, "memory")
    assert verify(result)


@pytest.mark.parametrize(("seed", "values"), list(product(range(4), (3, 50))))
def test_moving_thresholds_changes_no_answer(monkeypatch, seed, values):
    table = np.random.default_rng(seed).integers(values, size=(10 + 8 * seed, 5))
    expected = dimension(table, kind="pseudo").value
    monkeypatch.setattr(pseudo, "MOST_LABELS_WITHOUT_GUESS", 0)
    assert (result := dimension(table, kind="pseudo")).value == expected
    assert verify(result, table)
