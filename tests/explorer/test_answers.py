"""What the library tells the page, held against the commands and against plain geometry."""

import json
import random
import re
import shlex
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from math import log10
from threading import Event

import pytest

import vcdim
from vcdim.core.bits import as_signs
from vcdim.core.stopping import check
from vcdim.explorer import session
from vcdim.explorer.menu import MENU, explored
from vcdim.explorer.outlines import MARGIN, SIZE
from vcdim.explorer.scene import Scene, first_scene
from vcdim.explorer.session import Session
from vcdim.readers.options import NO_OPTIONS

OFFERED = [name for group in MENU.values() for name in group]
NAMED = [name for name in OFFERED if not explored(name).shapes.has_formula]
OTHERS = ["complement(discs)", "either(discs,rectangles)", "halfspaces:2,bias=false"]


def ask(what, name, asked=None, serial=0, page="one", wanted=(), **scene):
    question = {"page": page, "serial": serial, "ask": what, "wanted": list(wanted)}
    question["scene"] = {"class": name, **scene}
    return json.loads((asked or Session(Scene())).answer(json.dumps(question).encode()))


def labels_by_outline(outline, scene):
    """Reads the labels off a path, by the number of edges that a ray from each point crosses."""
    rings = [list(map(float, ring.split())) for ring in re.findall("M(.*?)Z", outline)]
    rings = [list(zip(ring[::2], ring[1::2], strict=True)) for ring in rings]
    edges = [(ring[at - 1], corner) for ring in rings for at, corner in enumerate(ring)]
    labels = ""
    for point in scene["points"]:
        x, y, *_ = [
            SIZE * ((float(Fraction(text)) - low) / (high - low) + MARGIN) / (1 + 2 * MARGIN)
            for text, (low, high) in zip(point, scene["window"], strict=True)
        ] + [SIZE / 2]
        y = SIZE - y
        crossed = sum(
            (b > y) != (d > y) and x < a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in edges
        )
        labels += "-+"[crossed % 2]
    return labels


def seeded_scene(name, seed, size=5):
    """Points on a coarse grid, so that some tie, in several units and far from the origin."""
    rng = random.Random(f"{name} {seed}")
    unit, shift = [(1, 0), (Fraction(1, 30), 0), (1000, 10**6)][seed]
    shift *= "bias=false" not in name
    features = explored(name).shapes.features
    points = [
        [str(rng.choice([-4, -2, -1, 1, 3]) * unit + shift) for _ in range(features)]
        for _ in range(size)
    ]
    scene = ask("open", name, points=points)["scene"]
    return {"points": scene["points"], "window": scene["window"]}


@pytest.mark.parametrize("name", NAMED + OTHERS)
@pytest.mark.parametrize("seed", range(3))
def test_the_marks_are_the_count_and_each_outline_gives_its_labels(name, seed):
    scene = seeded_scene(name, seed)
    points = [list(map(Fraction, point)) for point in scene["points"]]
    occurring = vcdim.count_labelings(name, points, list=True).labelings
    answer = ask("board", name, **scene)
    marked = [one for one, mark in enumerate(answer["marks"]) if mark == "+"]
    assert sorted(as_signs(one, 5) for one in marked) == list(occurring)
    assert answer["count"] == [len(marked)] * 2
    assert len(marked) <= answer["growth"][0] <= answer["growth"][1] <= 32
    for labeling in random.Random(seed).sample(marked, 3):
        labels = as_signs(labeling, 5)
        small = ask("outlines", name, wanted=[labeling], **scene)["outlines"][str(labeling)]
        for outline in small, ask("board", name, labels=labels, **scene)["outline"]:
            assert labels_by_outline(outline, scene) == labels


@pytest.mark.parametrize("name", ["halfspaces:2", "rectangles", "discs", "intervals", "stumps:2"])
def test_an_impossible_labeling_gets_a_minimal_obstacle_and_the_nearest_member(name):
    scene = seeded_scene(name, 0, size=6)
    marks = ask("board", name, **scene)["marks"]
    for labeling in [one for one, mark in enumerate(marks) if mark == "x"][::7]:
        answer = ask("board", name, labels=(labels := as_signs(labeling, 6)), **scene)
        mask = sum(1 << at for at in answer["obstacle"])
        misses = {(one ^ labeling) & mask for one, mark in enumerate(marks) if mark == "+"}
        assert 0 not in misses
        assert misses >= {1 << at for at in answer["obstacle"]}
        drawn = labels_by_outline(answer["nearest"]["outline"], scene)
        assert [at for at in range(6) if drawn[at] != labels[at]] == answer["nearest"]["wrong"]


def test_ties_are_decided_on_the_decimals_and_not_on_floats():
    points = [["0.1", "0.1"], ["0.2", "0.4"], ["0.3", "0.7"]]
    assert ask("board", "halfspaces:2", points=points, labels="+-+")["obstacle"] == [0, 1, 2]
    points[1][1] = "0.4000000000000000000001"
    answer = ask("board", "halfspaces:2", points=points, labels="+-+")
    assert (answer["count"], answer["outline"]) == ([8, 8], None)


@pytest.mark.parametrize("name", [*NAMED, *OTHERS, "polygons:6", "{c <= a*x+b*y <= d}"])
def test_the_largest_set_is_shattered(name):
    scene, known = ask("largest", name)["scene"], vcdim.dimension(name)
    assert len(scene["points"]) == (7 if known.infinite else min(known.lower, 12))
    assert set(ask("board", name, points=scene["points"])["marks"]) == {"+"}


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("a*x+b*y > c", "halfspaces:2"),
        ("{(x-a)^2+(y-b)^2 <= r}", "discs"),
        ("a<=x<=b", "intervals"),
    ],
)
def test_a_formula_for_a_named_class_gets_its_marks(formula, name):
    scene = seeded_scene(name, 0)
    assert ask("board", formula, **scene)["marks"] == ask("board", name, **scene)["marks"]


@pytest.mark.parametrize("name", [*MENU["From a formula"], "y > a*log(x)+b", "sin(x+a) > 0"])
def test_the_members_of_a_formula_are_drawn_truly(name):
    scene = ask("open", name)["scene"]
    place = {"points": scene["points"], "window": scene["window"]}
    marks = ask("board", name, **place)["marks"]
    for labeling in [one for one, mark in enumerate(marks) if mark == "+"][1::3]:
        outline = ask("outlines", name, wanted=[labeling], **place)["outlines"][str(labeling)]
        assert labels_by_outline(outline, scene) == as_signs(labeling, len(scene["points"]))


@pytest.mark.parametrize("points", [[["1", "2"]], [["1", "2"], ["1", "-2"]]])
def test_a_formula_is_drawn_at_its_own_scale(points):
    labels = "+-"[: len(points)]
    scene = {"points": points, "labels": labels, "window": [[-5, 5], [-5, 5]]}
    outline = ask("board", "{(x-a)^2+(y-b)^2 <= 1}", **scene)["outline"]
    across = list(map(float, outline[1:-1].split()))[::2]
    assert max(across) - min(across) == pytest.approx(SIZE * 2 / 10 / (1 + 2 * MARGIN), abs=1)


def test_the_sine_shatters_powers_of_two_and_a_pattern_finer_than_the_grid_is_not_drawn():
    scene = ask("largest", "sine")["scene"]
    assert scene["points"] == [["1"], ["2"], ["4"], ["8"]]
    assert ask("board", "sine", points=scene["points"])["count"] == [16, 16]
    answer = ask("board", "{sin(500*x+a) > 0}", points=[["1"]], labels="+")
    assert (answer["marks"], answer["outline"]) == ("++", None)


def test_points_outside_the_domain_are_not_replaced_in_silence():
    assert "other points" in ask("open", "y > a*sqrt(x)", points=[["-1", "1"]])["warning"]
    assert ask("open", "y > a*sqrt(x)", points=[["1", "1"]])["warning"] is None


def test_what_a_search_misses_is_not_called_impossible():
    # The sine is odd, so no member holds both points. No theorem here knows that.
    answer = ask("board", "sine", points=[["-1"], ["1"]], labels="++")
    assert (answer["marks"], answer["count"], answer["obstacle"]) == ("+++?", [3, 4], None)
    assert "'{sin(t*x) > 0}'" in answer["command"]
    assert ask("guarantee", "sine")["dimension"]["infinite"]
    unbounded = ask("guarantee", "{y > sin(a*x)+b}")
    assert (unbounded["sizes"], unbounded["dimension"]["infinite"]) == ({}, False)


def test_the_commands_give_the_same_answers(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points.csv").write_text("x,y\n0,0\n1/3,2\n1,1e-05\n2,2\n0.5,1\n")
    name = "union(halfspaces:2,stumps:2)"
    scene, _ = first_scene(name, "points.csv", NO_OPTIONS)
    assert scene.points[1:3] == (("1/3", "2"), ("1", "1e-05"))
    board = ask("board", name, points=scene.points, labels="----+")
    counted = cli(*shlex.split(board["command"])[1:], "--json").json
    assert (counted["lower"], counted["obstacle"]) == (board["count"][0], board["obstacle"])
    guarantee = ask("guarantee", name, epsilon="7%", delta="1/300")
    samples = cli(*shlex.split(guarantee["command"])[1:], "--json").json["samples"]
    assert guarantee["sizes"]["best"]["samples"] == f"{samples:,}"


def test_the_second_view_has_the_paper_beside_the_proven_values():
    answer = ask("guarantee", "hyperplanes:2,count=2")
    rows = [row for row in answer["rows"] if 6 <= row["m"] <= 9]
    assert [row["texts"]["upper"] for row in rows] == ["64", "124", "232", "406"]
    assert [round(10 ** row["published"]) for row in rows] == [252, 524, 982, 1698]
    assert list(answer["sizes"]) == ["best", "paper", "published"]
    for size in answer["sizes"].values():
        assert all((height <= log10(0.05)) == (n >= size["at"]) for n, height in size["curve"])
    assert min(height for _, height in answer["unbounded"]) > 0
    assert list(ask("guarantee", "discs")["sizes"]) == ["best", "paper"]
    endless = ask("guarantee", "convex-sets")
    assert (endless["sizes"], endless["dimension"]["infinite"]) == ({}, True)


@pytest.mark.parametrize(
    ("name", "scene", "cause"),
    [
        ("disks", {}, "did you mean discs"),
        ("y > a*", {}, "'{y > a*}': the formula, at character 8"),
        (" ", {}, "type the name of a class"),
        ("halfspaces:3", {}, "not a class on the line or in the plane"),
        ("ising:5", {}, "not a class on the line or in the plane"),
        ("hyperplanes:2,count=2,rule=fixed", {}, "cannot be listed"),
        ("discs", {"points": [["1", "nan"]]}, "'nan' is not a decimal"),
        ("discs", {"points": [["1", "1/0"]]}, "'1/0' is not a decimal"),
        ("discs", {"points": [["1", "1e999999999"]]}, "is not a decimal"),
        ("discs", {"points": [["1", "1e99"]]}, "no coordinate beyond"),
        ("discs", {"points": [["1", "2"], ["1"]]}, "differ in their number of coordinates"),
        ("discs", {"points": [["1", "2"]] * 13}, "1 to 12 points, not 13"),
        ("discs", {"labels": "+-"}, "for each of 4 points"),
        ("discs", {"labels": "+x-+"}, "for each of 4 points"),
        ("discs", {"epsilon": "2"}, "epsilon must be"),
        ("discs", {"colour": "red"}, "unknown field `colour`"),
        ("halfspaces:2,bias=false", {"points": [["1", "1"], ["0", "0"]]}, "point B: the origin"),
    ],
)
def test_bad_input_gets_one_line(name, scene, cause):
    assert cause in ask("board", name, **scene)["error"]


@pytest.mark.parametrize("name", ["{}", "restriction(discs,{})", "dual({})", "union({0},{0})"])
def test_a_request_cannot_name_a_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("0,1\n1,0\n")
    monkeypatch.setattr("vcdim.readers.sources.read_text", lambda *_: pytest.fail("it was read"))
    assert ask("open", name.format("table.csv"))["error"]


@pytest.mark.parametrize("window", [[], [[0, 0], [0, 0]], [[5, -5], [-1e300, 1e300]], [[0, 1]]])
@pytest.mark.parametrize(
    "points",
    [[["7", "7"]], [["1e15", "0"]], [["0", "0"], ["1e-30", "0"]], [["1", "9"], ["2", "1e6"]]],
)
def test_a_window_always_holds_the_points(points, window):
    for name in "discs", "rectangles":
        scene = ask("open", name, points=points, window=window)["scene"]
        assert ask("open", name, points=points, window=scene["window"])["scene"] == scene
        for column, (low, high) in zip(zip(*points, strict=True), scene["window"], strict=True):
            assert all(low < float(text) < high for text in column)
        assert "marks" in ask("board", name, points=points)


@pytest.fixture
def endless(monkeypatch):
    """Makes the second view's work go on until it is stopped, and tells when it has begun."""
    begun = Event()

    def work(scene):
        begun.set()
        while True:
            time.sleep(0.005)
            check()

    monkeypatch.setattr("vcdim.explorer.guarantee.answer", work)
    return begun


def test_a_newer_question_replaces_an_older_one_of_its_own_page(endless):
    asked = Session(Scene())
    with ThreadPoolExecutor(2) as pool:
        older = pool.submit(ask, "guarantee", "discs", asked, serial=2)
        assert endless.wait(60)
        assert ask("board", "discs", asked, serial=1) == {"replaced": True}
        other = pool.submit(ask, "board", "rays", asked, serial=9, page="another")
        with pytest.raises(TimeoutError):
            older.result(0.2)
        assert ask("board", "discs", asked, serial=3)["count"] == [14, 14]
        assert (older.result(), other.result()["count"]) == ({"replaced": True}, [4, 4])


def test_a_question_is_stopped_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(session, "MOST_SECONDS", 0.05)
    points = [[str(at), str(at * at % 13)] for at in range(12)]
    answer = ask("board", "network:2-3-1,activation=relu", points=points)
    assert answer == {"error": "that takes more than 0.05 s, the limit"}
