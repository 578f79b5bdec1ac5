"""Every registered class meets every question, by being registered."""

import json
import random
from fractions import Fraction
from pathlib import Path

import brute_force
import pytest

import vcdim
from vcdim.bounds import closed_forms, inequality
from vcdim.bounds.choosing import INEQUALITIES
from vcdim.families.relatives import AT_MOST
from vcdim.families.tabulated import TabulatedClass

pytestmark = pytest.mark.usefixtures("extensions")

INPUTS = Path(__file__).with_name("released") / "inputs"
FILES = {"matrix": "matrix.txt", "sets": "sets.txt", "graph": "graph.edgelist"}
# Listed examples that are too large for brute force, and classes from tests/extensions.
SMALLER = {
    "ising:13": "ising:5",
    "committee:3x3": "committee:3x1",
    "parity-machine:2x3": "parity-machine:1x3",
    "perceptron:5,weights=ternary": "perceptron:4,weights=ternary",
    "either(discs,rectangles)": "either(discs,halfspaces:2)",  # which ends before its time limit
    "polygons:4": "polygons:2",
    "restriction(discs,FILE)": f"restriction(discs,{INPUTS.parents[2] / 'examples/square.csv'})",
}
MORE = "ising:4", "dual(dual(ising:4))", "arcs:7", "both(arcs:8,dual(ising:3),negate=true)"
CLASSES = [
    *(
        [str(INPUTS / FILES[one.name]), "--format", one.name]
        if one.name in FILES
        else [SMALLER.get(one.example, one.example)]
        for one in vcdim.classes()
    ),
    *([name] for name in MORE),
]
QUESTIONS = (
    "dimension",
    "growth --points 5",
    "growth --points 0..3",
    "sample-size --epsilon 0.1 --delta 0.05 --time-limit 60",
    "bound --samples 500 --errors 5 --delta 0.05",
    "bound --samples 5000 --epsilon 0.1",
)

every_class = pytest.mark.parametrize("named", CLASSES, ids=lambda named: Path(named[0]).name)


def resolved(named):
    return vcdim.finite_class(named[0], format=named[-1] if named[1:] else None)


def saved_and_verified(cli, tmp_path, arguments, source=()):
    words, ran = cli(*arguments), cli(*arguments, "--json")
    assert (words.status, ran.status) == (0, 0), ran.err
    assert ran.json["class"] in (words.err if "--list" in arguments else words.out)
    assert ran.json["kind"]
    assert ran.json["class_kind"]
    (tmp_path / "saved.json").write_text(ran.out)
    verified = cli("verify", tmp_path / "saved.json", *source, "--recheck", 1000)
    assert verified.status == 0, verified
    return ran.json


@every_class
@pytest.mark.parametrize("question", QUESTIONS)
def test_it_answers_draws_and_verifies(cli, tmp_path, named, question):
    command, *options = question.split()
    source = named[:1] if named[1:] and command in ("dimension", "growth") else ()
    saved_and_verified(cli, tmp_path, [command, *named, *options], source)
    assert cli(command, *named, *options, "--plot", tmp_path / "figure.svg").status == 0
    assert "</svg>" in (tmp_path / "figure.svg").read_text()


@every_class
def test_it_counts_or_says_that_it_cannot(cli, tmp_path, named):
    family, path, rng = resolved(named), tmp_path / "points.txt", random.Random(0)
    if isinstance(family, TabulatedClass):
        points = rng.sample(range(family.point_count), 3)
        path.write_text("".join(f"{family.definition.point_name(point)}\n" for point in points))
    else:
        width = family.features or 1
        rows = (",".join(str(rng.randint(2, 9)) for _ in range(width)) for _ in range(5))
        path.write_text("\n".join(rows))
    if not family.counter:
        assert "count does not take" in cli.error("count", *named, path)
        return
    count = saved_and_verified(
        cli,
        tmp_path,
        ["count", *named, path, "--missing", "--list"],
        named[:1] if family.kind == "table" else (),
    )
    assert count["exact"]
    assert len(set(count["labelings"])) == count["lower"]
    assert count["shattered"] == (count["missing"] is None)
    assert count["missing"] not in count["labelings"]
    drawing = "count", *named, path, "--plot", tmp_path / "figure.svg"
    if (family.features or 1) > 2:
        assert "on a line or in the plane" in cli.error(*drawing)
    else:
        assert cli(*drawing).status == 0
        assert "</svg>" in (tmp_path / "figure.svg").read_text()
    assert count["lower"] <= vcdim.growth(family, count["points"]).upper
    if isinstance(family, TabulatedClass):
        assert count["lower"] == len(set(family.definition.label(points)))


@every_class
def test_its_name_reads_back_and_its_answers_agree(named):
    family = resolved(named)
    if not named[1:]:
        assert vcdim.finite_class(family.name).name == family.name
    dimension = vcdim.dimension(family)
    if dimension.infinite:
        assert vcdim.growth(family, 20).value == 2**20
        return
    assert vcdim.growth(family, dimension.lower).lower >= 2**dimension.lower
    assert vcdim.growth(family, dimension.upper + 1).log2_upper < dimension.upper + 1


@every_class
def test_a_checkpoint_keeps_the_answer(tmp_path, named):
    first = vcdim.dimension(resolved(named), checkpoint=tmp_path / "c")
    again = vcdim.dimension(resolved(named), checkpoint=tmp_path / "c", time_limit=0)
    assert (again.lower, again.upper) == (first.lower, first.upper)


@every_class
def test_a_finite_class_agrees_with_brute_force(named):
    family = resolved(named)
    if not isinstance(family, TabulatedClass):
        assert vcdim.dimension(family).method == ("search" if family.has_formula else "theorem")
        return
    points, definition = range(family.point_count), family.definition
    rows = [
        [int(definition.contains(member, x)) for x in points]
        for member in range(family.member_count)
    ]
    assert list(definition.label(points)) == [tuple(x for x in points if row[x]) for row in rows]
    table = family.table()
    tabulated = [[0] * len(points) for _ in table.rows]
    for row, x in zip(table.one_rows, table.one_columns, strict=True):
        tabulated[row][x] = 1
    by_name = {definition.member_name(member): row for member, row in enumerate(rows)}
    assert tabulated == [by_name[name] for name in table.rows]
    assert set(map(tuple, tabulated)) == set(map(tuple, rows))
    assert vcdim.dimension(family).value == brute_force.dimension(rows)
    assert vcdim.growth(family, 3).value == brute_force.growth(rows, 3)
    for moved in definition.symmetries():
        assert sorted(moved) == list(points)
        images = {tuple(row[x] for x in moved) for row in rows}
        differences = {tuple(a ^ b for a, b in zip(rows[0], row, strict=True)) for row in rows}
        assert any(
            {tuple(a ^ b for a, b in zip(first, row, strict=True)) for row in images} == differences
            for first in images
        )


def test_a_searched_class_is_one_short_file(cli):
    source = Path(__file__).with_name("extensions") / "named/arcs.py"
    assert len(source.read_text().splitlines()) < 40
    assert "arcs:7" in cli("classes").out
    assert (vcdim.dimension("arcs:7").value, vcdim.growth("arcs:7", 5).value) == (3, 22)


def test_a_class_too_large_for_a_table_gets_an_interval_and_the_reason():
    for result in vcdim.dimension("arcs:1000"), vcdim.growth("arcs:1000", 5):
        assert (result.exact, result.stopped) == (False, "memory")
        assert "the limit" in result.reason
        assert vcdim.verify(result)
    assert vcdim.dimension("arcs:250", time_limit=0.05).stopped == "time-limit"


def test_a_measure_is_one_file_and_its_checker(cli):
    result = cli("dimension", "arcs:7", "--kind", "halving", "--json").json
    assert (result["kind"], result["lower"]) == ("halving", 5)
    assert "Halving dimension of arcs:7: 5" in cli("dimension", "arcs:7", "--kind", "halving").out
    assert vcdim.verify(result)
    assert not vcdim.verify({**result, "lower": 6, "upper": 6})
    assert "'distinct_members'" not in vcdim.verify(result).scope
    assert not vcdim.verify({**result, "distinct_members": result["distinct_members"] + 1})
    with pytest.raises(vcdim.InputError, match="'distinct_members' must be a whole number"):
        vcdim.verify({**result, "distinct_members": "many"})


def test_an_inequality_that_needs_no_class_is_one_definition(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(INEQUALITIES, "hoeffding", None)

    @inequality.register
    class ForOneClassifier(closed_forms.Hoeffding):
        name, needs = "hoeffding", inequality.Needs.NOTHING

    asked = "sample-size", "--epsilon", Fraction(3, 100), "--delta", 0.05, "--bound", "hoeffding"
    result = json.loads(cli(*asked, "--json", "--plot", tmp_path / "figure.svg").out)
    assert (result["samples"], result["class"]) == (2050, None)
    assert vcdim.verify(result)
    assert "hoeffding" in cli("bound", "--help").out
    assert vcdim.sample_size("vc:3", 0.1, 0.1).bound != "hoeffding"


@every_class
def test_its_profile_verifies_and_keeps_the_inequalities(cli, tmp_path, named):
    saved = saved_and_verified(
        cli, tmp_path, ["profile", *named, "--time-limit", 2], named[:1] if named[1:] else ()
    )
    for smaller, larger in AT_MOST:
        upper = saved["measures"][larger]["upper"]
        assert upper is None or int(saved["measures"][smaller]["lower"]) <= int(upper)
