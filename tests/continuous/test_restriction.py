"""A class on given points, and a class that only its user's test describes."""

import json
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

import vcdim
from vcdim import InputError, dimension, finite_class, realizable_class, verify


@pytest.mark.parametrize(
    ("side", "labelings"), [(2, 14), (3, 58), (4, 174), (5, 402), (10, 6214), (20, 97870)]
)
def test_lines_on_a_grid(side, labelings):
    """OEIS A114146. The largest table takes long to write out, so it is only counted."""
    grid = list(product(range(side), repeat=2))
    assert vcdim.count_labelings("halfspaces:2", grid).value == labelings
    if side < 20:
        assert finite_class("halfspaces:2", points=grid).size == labelings


@pytest.mark.parametrize(("points", "value"), [(13, 6), (19, 7), (27, 8), (39, 9)])
def test_the_littlestone_dimension_of_intervals(cli, tmp_path, points, value):
    (path := tmp_path / "line.txt").write_text("".join(f"{x}\n" for x in range(points)))
    name = f"restriction(intervals,{path})"
    result = cli("dimension", name, "--kind", "littlestone", "--json").json
    assert (result["lower"], result["upper"]) == (value, value)
    assert verify(result)
    assert verify(result, name)


def test_points_keep_their_names_and_repeats_go(cli, tmp_path):
    (path := tmp_path / "p.csv").write_text(
        "name;x;y\na;0;0\nb;0,5;0\nc;1;0\nd;0,5;0\ne;;1\nf;0;1\n"
    )
    ran = cli("dimension", f"restriction(hyperplanes:2,count=2,{path})", "--json")
    assert sorted(ran.json["witness"]) == list("abcf")
    assert all(words in ran.err for words in ("1 that repeat", "line 6"))
    assert cli("dimension", f"dual(restriction(discs,{path}))").status == 0
    assert not verify(ran.json, f"restriction(halfspaces:2,{path})")


def test_finite_classes_are_restricted_too(tmp_path):
    assert dimension("monomials:4", ["0111", "1011", "1111"]).value == 2
    (matrix := tmp_path / "m.csv").write_text("a,b,c\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n")
    (names := tmp_path / "names.txt").write_text("b\nc\n")
    assert dimension(f"restriction({matrix},{names})", format="matrix").value == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("restriction(sine,{})", "needs a class that `count` takes"),
        ("restriction(discs)", "needs a class and a file"),
        ("restriction(discs,{})", "needs 2 columns"),
        ("restriction(intervals:9,{})", "cannot be written out"),
    ],
)
def test_bad_restrictions(cli, tmp_path, name, message):
    (path := tmp_path / "line.txt").write_text("".join(f"{x}\n" for x in range(60)))
    assert message in cli.error("dimension", name.format(path), "--kind", "star")


def in_a_box(points, labels):
    inside = points[labels]
    if not len(inside):
        return True
    return not ((inside.min(0) <= points) & (points <= inside.max(0))).all(1)[~labels].any()


def separable(points, labels):
    rows = np.c_[points, np.ones(len(points))] * np.where(labels, -1, 1)[:, None]
    return linprog([0, 0, 0], rows, -np.ones(len(rows)), bounds=(None, None)).success


def plane(rng, size):
    return rng.normal(size=(size, 2))


def test_a_test_gives_a_lower_bound():
    boxes = realizable_class(in_a_box, plane)
    result = dimension(boxes)
    assert (result.lower, result.upper, result.exact) == (4, None, False)
    assert "rests on the test" in str(result)
    assert vcdim.count_labelings("rectangles", np.array(result.witness)).shattered
    saved = json.loads(result.to_json())
    assert verify(saved, boxes)
    assert not verify(saved, realizable_class(separable, plane))
    assert not verify({**saved, "lower": 5}, boxes)
    with pytest.raises(InputError, match="give verify that class"):
        verify(saved)
    for question, options in (vcdim.growth, {"points": 3}), (dimension, {"kind": "star"}):
        with pytest.raises(InputError, match="only a lower bound"):
            question(boxes, **options)


def test_the_time_limit_stops_a_test():
    result = dimension(realizable_class(separable, plane), time_limit=1)
    assert (result.lower <= 3, result.stopped) == (True, "time-limit")


def test_a_test_that_raises_later_keeps_what_was_found():
    result = dimension(realizable_class(lambda points, _: 1 / (3 - len(points)) > 0, plane))
    assert (result.lower, "the test raised ZeroDivisionError" in result.reason) == (2, True)


@pytest.mark.parametrize(
    ("test", "sample", "message"),
    [
        (lambda points, labels: {}[0], plane, "the test raised KeyError"),
        (lambda points, labels: None, plane, "must give True or False"),
        (
            in_a_box,
            lambda rng, size: rng.random((3, 3)),
            r"for 1 it gave float64 of shape \(3, 3\)",
        ),
        (in_a_box, lambda rng: 0, "the sampler raised TypeError"),
    ],
)
def test_bad_tests(test, sample, message):
    with pytest.raises(InputError, match=message):
        dimension(realizable_class(test, sample))


def test_a_test_counts_with_far_fewer_calls_than_labelings():
    calls, points = [], plane(np.random.default_rng(0), 18).round(2)
    points[17] = points[3]
    boxes = realizable_class(lambda *asked: calls.append(0) or in_a_box(*asked), name="boxes")
    result = vcdim.count_labelings(boxes, points, missing=True, list=True)
    assert result.labelings == vcdim.count_labelings("rectangles", points, list=True).labelings
    assert result.missing not in result.labelings
    assert len(calls) < 10 * result.value < 2**17 // 10
    assert "the test says yes to just those labels" in str(result)
    saved = json.loads(result.to_json())
    assert verify(saved, boxes)
    assert not verify({**saved, "missing": saved["labelings"][5]}, boxes)
    assert not verify({**saved, "lower": 99, "upper": 99, "labelings": None}, boxes)
    with pytest.raises(InputError, match="give verify that class"):
        verify(saved)


def test_a_test_answers_for_labels():
    boxes, points = realizable_class(in_a_box), [(0, 0), (5, 0), (1, 1), (2, 2)]
    found, refused = (vcdim.count_labelings(boxes, points, labels=x) for x in ("-+++", "+--+"))
    assert (found.reached, refused.obstacle) == (True, (0, 2, 3))
    assert verify(found, boxes)
    assert verify(refused, boxes)
    assert not verify({**found.to_dict(), "labeling": "+--+"}, boxes)
    assert not verify({**refused.to_dict(), "obstacle": [0, 1, 3]}, boxes)


def test_a_test_is_restricted_to_a_file(tmp_path):
    (path := tmp_path / "points.csv").write_text("name,x,y\na,0,0.5\nb,1,1.5\nc,2,2.5\n")
    for sampler in plane, None:
        result = dimension(finite_class(realizable_class(in_a_box, sampler), points=path))
        assert (result.value, set(result.witness) < set("abc")) == (2, True)
        assert "the test says" in str(result)


def test_a_proposed_witness_is_tested():
    diamond = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    result = dimension(boxes := realizable_class(in_a_box), witness=diamond)
    assert (result.lower, result.witness) == (4, tuple(diamond))
    assert verify(result, boxes)
    assert dimension(realizable_class(in_a_box, plane), witness=diamond[:2]).lower == 4
    for family, witness, message in [
        (boxes, [(0, 0), (1, 1), (2, 2)], r"not shattered: the test says no to \+-\+"),
        (boxes, [(0, 0), (0, 0)], "repeats a point"),
        (boxes, [(0, 0), (1,)], "array of finite numbers"),
        (boxes, None, "without a sampler"),
        ("rectangles", diamond, "is for a realizable_class"),
    ]:
        with pytest.raises(InputError, match=message):
            dimension(family, witness=witness)
