"""`count --labels`: members and obstacles, held against each class's list of labelings."""

import json
import random
from fractions import Fraction
from math import inf

import numpy as np
import pytest

import vcdim
from vcdim.checking import reference_shapes
from vcdim.core.bits import as_signs, labeling_of
from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import Budget
from vcdim.families.registry import by_name
from vcdim.families.sample import Sample
from vcdim.measures import labelings
from vcdim.measures.members import Realizer, realize
from vcdim.shapes import branching, layer_members, separation
from vcdim.shapes.examples import Conflict

SHAPES = """rays intervals:2 boxes:1 balls:1 halfspaces:1,bias=false polynomial:1,degree=3
polynomial:2,degree=0 trees:1,leaves=3 network:1-2-1 network:1-3-1 network:1-4-1
hyperplanes:1,count=3 union(rays,intervals) intersection(rays,complement(intervals))
either(rays,boxes:1) intersection(balls:1,halfspaces:1,bias=false)
union(intervals,complement(intervals:2)) halfspaces:2 halfspaces:3,bias=false
polynomial:2,degree=2 discs balls:3 rectangles boxes:3 squares ellipses triangles polygons:1
polygons:2 convex-sets stumps:3 trees:2,leaves=1 trees:2,leaves=4 trees:2 hyperplanes:2,count=1
hyperplanes:2,count=2 hyperplanes:2,count=3 hyperplanes:2,count=2,rule=any network:2-1
network:2-1-1 network:2-2-1 network:2-2-1,activation=threshold union(discs,discs)
intersection(discs,rectangles) complement(triangles) either(squares,ellipses)
union(halfspaces:2,bias=false,squares) intersection(union(discs,squares),complement(discs))"""
FINITE = """monomials:4 parities:4 decision-lists:3 dnf:4,terms=2 ising:5 ising:4 residues:13
perceptron:4,weights=ternary perceptron:4,weights=bits,inputs=bits perceptron:4,weights=signs
committee:3x1 parity-machine:2x3 automata:2,length=3 network:3-2-1,weights=signs dual(monomials:2)
union(monomials:4,parities:4) intersection(monomials:4,parities:4) either(monomials:4,parities:4)
complement(ising:4)"""
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.fixture(autouse=True)
def short_counts(monkeypatch):
    """Counts beside the labels stop at once, unless a test restores their second."""
    monkeypatch.setattr(labelings, "_SECONDS_TO_COUNT_ASIDE", 0)


def asked(family, points, rng):
    """Yields labelings that occur and others, each with whether it does."""
    occurring = sorted(family.labelings(points, Budget()))
    drawn = [rng.getrandbits(len(points)) for _ in range(4)]
    for labeling in 0, (1 << len(points)) - 1, *drawn, *rng.choices(occurring, k=3):
        yield as_signs(labeling, len(points)), labeling in occurring


def assert_minimal(family, points, text, rows):
    def occurs(some):
        listed = family.labelings([points[row] for row in some], Budget()) if some else {0}
        return labeling_of(text[row] == "+" for row in some) in listed

    assert not occurs(rows)
    assert all(occurs([other for other in rows if other != row]) for row in rows)


@pytest.mark.parametrize("name", SHAPES.split())
def test_shapes_agree_with_their_lists(name, monkeypatch):
    family, rng = by_name(name), random.Random(name)
    for turn, (size, reach) in enumerate([(1, 3), (5, 1), (7, 2), (8, 1000), (8, 3), (7, 50)]):
        if turn == 4:  # the ways of large tables
            monkeypatch.setattr(branching, "_FIRST_EXAMPLES", 2)
            monkeypatch.setattr(separation, "_MOST_WITHOUT_FLOATS", 0)
            monkeypatch.setattr("vcdim.shapes.axis_members._MOST_FOR_FEWEST_LEAVES", 1)
            monkeypatch.setattr(layer_members, "_MOST_FOR_FEWEST_PLANES", 1)
            monkeypatch.setattr(layer_members, "_RESTARTS", 1)
        axes = range(family.features)
        points = [tuple(rng.randint(-reach, reach) for _ in axes) for _ in range(size)]
        points = [point for point in points if not family.unlabelled([point])] or [(1,) * len(axes)]
        units = [rng.choice([1, Fraction(1, 100), Fraction(3, 7), 500]) for _ in axes]
        units = [Fraction(units[0 if family.needs_distances else axis]) for axis in axes]
        for text, occurs in asked(family, points, rng):
            found = realize(family, Sample(points, {}, units=units), text, Budget())
            assert found["reached"] == occurs
            if occurs:
                stated = reference_shapes.Stated(found["member"], family.features)
                label_of = stated.classifier(family.name)
                labels = (label_of(list(map(Fraction.__mul__, units, x))) for x in points)
                assert as_signs(labeling_of(labels), len(points)) == text
            else:
                assert found["minimal"]
                assert_minimal(family, points, text, found["obstacle"])


@pytest.mark.parametrize("name", FINITE.split())
def test_finite_classes_agree_with_their_lists(name):
    family, rng = by_name(name), random.Random(name)
    for size in 1, 4, 7, 13:
        points = rng.choices(range(family.point_count), k=size)
        names = list(map(family.definition.point_name, points))
        for text, occurs in asked(family, points, rng):
            result = vcdim.count_labelings(name, names, labels=text, threads=1)
            assert (result.reached, result.member is not None) == (occurs, occurs)
            assert vcdim.verify(result)
            if not occurs:
                assert result.minimal
                assert_minimal(family, points, text, result.obstacle)


def test_verify_can_read_the_members_of_every_class_that_it_can_count():
    assert reference_shapes.definitions().keys() <= reference_shapes.readers().keys()


def test_a_table_gives_the_name_of_its_row(tmp_path):
    (path := tmp_path / "sets.json").write_text('{"ann": ["a", "b"], "bob": ["b", "c", "d"]}')
    result = vcdim.count_labelings(path, ["c", "a", "b"], labels="+-+")
    assert result.member == "bob"
    assert vcdim.verify(result, path)
    assert not vcdim.verify({**result.to_dict(), "member": "ann"}, path)
    assert not vcdim.verify({**result.to_dict(), "member": "ann", "member_number": "0x0"}, path)
    assert vcdim.count_labelings(path, ["c", "a", "b"], labels="+++").obstacle == (0, 1)


def test_parameters_are_in_the_units_of_the_file(cli, tmp_path):
    (path := tmp_path / "rooms.csv").write_text("price,size\n1000,0.01\n3000,0.02\n5000,0.04\n")
    saved = cli("count", "rectangles", path, "--labels", "-+-", "--json").json
    assert saved["member"] == {"lower": ["2000", "0.01"], "upper": ["4000", "0.03"]}
    assert vcdim.verify(saved, path)
    scaled = {"units": ["10000", "1/100"], "member": {"lower": ["2e4", "0"], "upper": ["4e4", "1"]}}
    assert vcdim.verify(saved | scaled)
    assert "units" in vcdim.verify(saved | scaled, path).finding


def test_ellipses_end_where_only_parabolas_or_parallel_lines_fit():
    family = by_name("ellipses")
    on_two_lines = [(7 * k + side, 3 * k + 5 * side) for k in range(4) for side in (0, 1)]
    on_a_parabola = [(3 * k + 2 * k * k, 5 * k * k - k) for k in range(-3, 4)]
    for points in on_two_lines, on_a_parabola:
        occurring = family.labelings(points, Budget())
        for labeling in range(0, 1 << len(points), 3):
            text = as_signs(labeling, len(points))
            found = realize(family, Sample(points, {}), text, Budget(10**6))
            assert found["reached"] == (labeling in occurring)


RNG = np.random.default_rng(0)
CLOUD = RNG.normal([100, 0], size=(1500, 2)).round(3)
X, Y = CLOUD[:, 0] - 100, CLOUD[:, 1]
BITS = RNG.integers(0, 2, (500, 41))
LARGE = {
    "halfspaces:2": (CLOUD, X + 0.37 * Y > 0.2001),
    "rectangles": (CLOUD, (abs(X) < 1) & (abs(Y) < 0.5)),
    "ellipses": (CLOUD, X * X + X * Y + 3 * Y * Y < 1),
    "triangles": (CLOUD, (X > -1) & (Y > -1) & (X + Y < 1.0001)),
    "trees:2,leaves=4": (CLOUD, (X > 0.1) ^ (Y > 0.2)),
    "union(discs,squares)": (
        CLOUD,
        ((X - 1) ** 2 + Y * Y < 1) | (np.maximum(abs(X), abs(Y)) < 0.7),
    ),
    "intervals:9": (X, np.sin(8 * X) > 0),
    "network:1-18-1": (X[:300], np.cos(8 * X[:300]) > 0),
    "parities:41": (BITS, BITS[:, :9].sum(1) % 2),
    "decision-lists:41": (BITS, BITS[:, 3] | BITS[:, 5] & BITS[:, 7]),
}


@pytest.mark.parametrize("name", LARGE)
def test_tables_that_are_too_large_to_count(name):
    points, labels = LARGE[name]
    result = vcdim.count_labelings(name, points, labels=labels, threads=1)
    assert (result.member is not None, result.stopped) == (True, None)
    assert vcdim.verify(result)
    noise = np.random.default_rng(1).integers(0, 2, len(points))
    result = vcdim.count_labelings(name, points, labels=noise, threads=1)
    assert (result.minimal, result.shattered) == (True, False)
    assert vcdim.verify(result)


def test_real_tables():
    from sklearn.datasets import load_breast_cancer

    points, labels = load_breast_cancer(return_X_y=True)
    assert vcdim.verify(
        result := vcdim.count_labelings("halfspaces:30", points, labels=labels), points
    )
    assert result.reached
    result = vcdim.count_labelings("halfspaces:20", points[:, :20], labels=labels)
    assert len(result.obstacle) == 22
    assert "own search" not in vcdim.verify(result, points[:, :20]).scope
    for change in {"obstacle": result.obstacle[1:]}, {"labeling": "+" * len(points)}:
        assert not vcdim.verify(result.to_dict() | change, points[:, :20])


def test_weights_are_found_past_the_limits_of_a_count():
    patterns = 2 * np.random.default_rng(0).integers(0, 2, (30, 101)) - 1
    result = vcdim.count_labelings("ising:101", patterns, labels="+-" * 15)
    weights = [1 if sign == "+" else -1 for sign in result.weights]
    assert list(patterns @ weights > 0) == [True, False] * 15
    assert "past the limit" in result.reason
    assert vcdim.verify(result)


def test_the_count_is_exact_where_it_is_quick(monkeypatch):
    monkeypatch.setattr(labelings, "_SECONDS_TO_COUNT_ASIDE", 60)
    assert vcdim.count_labelings("halfspaces:2", SQUARE, labels="+--+").value == 14


@pytest.mark.parametrize(
    "labels",
    [
        "-+++",
        "−+++",
        "0111",
        "0, 1, 1, 1",
        "[-1 +1 1 1]",
        [False, True, True, True],
        (-1, 1, 1, 1),
        ["-", "+", "+", "+"],
        np.array([0.0, 1, 1, 1]),
        list(np.array([False, True, True, True])),
    ],
    ids=str,
)
def test_spellings_of_labels(labels):
    assert vcdim.count_labelings("discs", SQUARE, labels=labels).labeling == "-+++"


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("+-+", "must be 4 signs .* but has 3"),
        ("", "but has 0"),
        ("+-x+", "row 2, counted from 0, is 'x'"),
        ([0, 1, 2, 1], "row 2, counted from 0, is 2"),
        ([0, 1, float("nan"), 1], "is nan"),
        ([0, 1, -1, 1], "both 0 and -"),
        (np.ones((4, 2)), "row 0"),
        (5, "must be text"),
        ({0, 1}, "must be text"),
    ],
    ids=str,
)
def test_bad_labels(labels, message):
    with pytest.raises(vcdim.InputError, match=message):
        vcdim.count_labelings("discs", SQUARE, labels=labels)


def test_a_row_that_was_left_out_explains_the_number_of_labels(cli, tmp_path):
    (path := tmp_path / "gap.csv").write_text("x,y\n0,0\n1,\n2,2\n")
    assert "left out for an empty cell" in cli.error("count", "discs", path, "--labels", "+-+")


@pytest.mark.parametrize("labels", ["--", "-+", "+-"])
def test_labels_that_look_like_options(cli, tmp_path, labels):
    (path := tmp_path / "two.csv").write_text("x\n1\n2\n")
    assert cli("count", "intervals", path, "--labels", labels, "--json").json["labeling"] == labels
    assert cli("count", "intervals", path, f"--labels={labels}", "--json").json["reached"]


BOX = {"lower": ["0.5", "-1"], "upper": ["2", "2"]}
LEAF, OTHER = {"label": "1"}, {"label": "-1"}
SPLIT = {"feature": "0", "threshold": "0.5", "below": OTHER, "above": LEAF}
PLANE = {"weights": ["1", "0"], "bias": "-0.5"}


@pytest.mark.parametrize(
    ("name", "member", "finding"),
    [
        ("rectangles", BOX | {"lower": ["0", "-1"]}, "row 0"),
        ("rectangles", BOX | {"upper": ["2"]}, "2 numbers"),
        ("rectangles", BOX | {"upper": [2, 2]}, "exact number"),
        ("rectangles", BOX | {"upper": ["2", "1e999999999"]}, "exact number"),
        ("rectangles", BOX | {"upper": ["2", "1/0"]}, "exact number"),
        ("rectangles", "a box", "an object"),
        ("discs", {"center": ["2", "0.5"], "radius": "-1.5"}, "at least 0"),
        ("stumps:2", SPLIT | {"above": SPLIT}, "at most 2 leaves"),
        ("stumps:2", SPLIT | {"feature": "2"}, "a feature"),
        ("polygons:1", {"halfplanes": [PLANE, PLANE]}, "at most 1"),
        ("ellipses", {"coefficients": {"1": "-0.5", "x0": "1"}}, "inside an ellipse"),
        ("polynomial:2,degree=1", {"coefficients": {"1": "-0.5", "x0^2": "1"}}, "degree"),
        ("convex-sets", {"vertices": [["1", "0"], ["1", "1"], ["2", "0"]]}, "counterclockwise"),
        ("either(rectangles,discs)", {"second": BOX}, "center"),
        ("complement(rectangles)", {"complement_of": BOX}, "row 0"),
    ],
)
def test_forged_members_fail(name, member, finding):
    saved = json.loads(vcdim.count_labelings(name, SQUARE, labels="--++").to_json())
    assert vcdim.verify(saved)
    verdict = vcdim.verify(saved | {"member": member})
    assert not verdict
    assert finding in verdict.finding


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"obstacle": [0, 1]}, "does give"),
        ({"obstacle": []}, "does give"),
        ({"obstacle": [0, 1, 2, 3]}, "not minimal"),
        ({"obstacle": [0, 1, 1, 3]}, "different rows"),
        ({"obstacle": [0, 1, 4]}, "different rows"),
        ({"labeling": "++++"}, "does give"),
        ({"reached": True}, "agree"),
        ({"obstacle": None}, "agree"),
    ],
)
def test_forged_obstacles_fail(change, finding):
    saved = vcdim.count_labelings("intervals", [1, 2, 3, 4], labels="+--+").to_dict()
    assert vcdim.verify(saved)
    verdict = vcdim.verify(saved | change | {"shattered": None})
    assert not verdict
    assert finding in verdict.finding


def test_a_class_that_cannot_tell_leaves_the_obstacle_open():
    def fit(examples, budget):
        if len(examples.points) < 3:
            raise OutOfReach("it cannot tell")
        return Conflict(range(len(examples.points)))

    (realizer := Realizer(fit, Sample(list(range(9)), {}), "+" * 9)).run(Budget(inf))
    assert (len(realizer.found["obstacle"]), realizer.found["minimal"]) == (3, False)
    (realizer := Realizer(fit, Sample([0], {}), "+")).run(Budget(inf))
    assert realizer.found == {"labeling": "+", "undecided": "it cannot tell"}


def test_the_time_limit_leaves_the_labels_undecided():
    labels = np.hypot(X, Y) < 1
    result = vcdim.count_labelings("hyperplanes:2,count=9", CLOUD, labels=labels, time_limit=0)
    assert (result.reached, result.stopped) == (None, "time-limit")
    assert "not known: the time limit" in str(result)
    assert vcdim.verify(result)
