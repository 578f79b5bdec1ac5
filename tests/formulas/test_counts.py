import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from random_formulas import any_term, formula, labeling, linear_term, tied_points

import vcdim
from vcdim.core.bits import as_signs
from vcdim.core.stopping import Budget

UNIT_DISC = "{(x-a)^2+(y-b)^2 <= 1}"
ELLIPSE = "{(a*(x-p)+b*(y-q))^2+(c*(x-p)+d*(y-q))^2 <= 1}"
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
GRID = [Fraction(k, 2) for k in (-9, -3, -2, -1, 0, 1, 2, 4, 7)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("{a*x+b*y > c}", "halfspaces:2"),
        ("{a*x+b*y+c >= 0}", "halfspaces:2"),
        ("{(x-a)^2+(y-b)^2 <= r}", "discs"),
        ("{a <= x <= b and c <= y <= d}", "rectangles"),
        ("{max(abs(x-a), abs(y-b)) <= r}", "squares"),
        ("{a*x+b*y > c and d*x+e*y > f and g*x+h*y > i}", "triangles"),
        ("{a*x^2+b*x*y+c*y^2+d*x+e*y+f > 0}", "polynomial:2,degree=2"),
        ("union({(x-a)^2+(y-b)^2 < r},rectangles)", "union(discs,rectangles)"),
        ("either(discs,complement({a*x+b*y > c}))", "discs"),
    ],
)
def test_a_linear_formula_has_the_named_class_s_labelings(text, name):
    for seed in range(6):
        points = [(x / 4, y / 4) for x, y in tied_points(Random(seed), 8)]
        result = vcdim.count_labelings(text, points, list=True, missing=True)
        assert result.labelings == vcdim.count_labelings(name, points, list=True).labelings
        assert result.value == len(result.labelings)
        assert result.missing not in result.labelings
        assert vcdim.verify(result).verified


def test_ellipses_lie_in_their_formula_s_interval():
    for seed in range(5):
        points = tied_points(Random(seed), 7)
        result = vcdim.count_labelings(ELLIPSE, points)
        named = vcdim.count_labelings("ellipses", points, list=True)
        assert 0.95 * named.value <= result.lower <= named.value <= result.upper
        assert result.evidence["members"].keys() <= set(named.labelings)
        assert vcdim.verify(result).verified


def test_the_counter_for_halfspaces_takes_many_points():
    rng = Random(0)
    points = [(rng.randrange(50), rng.randrange(50)) for _ in range(120)]
    result = vcdim.count_labelings("{(x-a)^2+(y-b)^2 <= r}", points)
    assert result.value == vcdim.count_labelings("discs", points).value


@pytest.mark.parametrize(
    ("text", "points", "count"),
    [
        ("{a*x > 0}", [-1, 1], 3),  # a = 0 gives the third
        ("{a*x+b*y >= 0}", [(1, 0), (-1, 0), (0, 1), (0, -1)], 9),
        ("{y == a*x+b}", [(0, 0), (1, 1), (2, 2), (0, 1)], 8),
        ("{x == a}", [0.1, 0.2, 0.3], 4),
        ("{x > 1 and y > a}", [(0, 0), (1, 5), (2, 1), (2, 2)], 3),
        ("{a*cos(x)+b > 0}", [-1, 1, 2], 4),
        ("{y > a*sin(x)+b}", [(-1, -1), (0, 0), (1, 1)], 6),  # the sine is odd, so they are in line
        ("{a*sin(x)+b > 0}", list(range(40)), 80),
        ("{a*sqrt(x) > 2}", [0, 2, 4], 3),
    ],
)
def test_ties_and_irrational_values(text, points, count):
    result = vcdim.count_labelings(text, points)
    assert result.value == count
    assert vcdim.verify(result).verified
    assert not vcdim.verify(result.to_dict() | {"lower": count - 1, "upper": count - 1}).verified


def test_a_hidden_identity_gives_no_false_count():
    result = vcdim.count_labelings("{a*(sin(x)^2+cos(x)^2)+b > 0}", [1, 2, 3])
    assert result.lower == 2
    assert vcdim.verify(result).verified


def test_a_case_that_does_not_apply_may_divide_by_0():
    result = vcdim.count_labelings("{b/max(a^2+1, x) > 1}", [0, 2, 3])
    assert result.lower == 4 <= result.upper
    assert vcdim.verify(result).verified


def test_a_repeated_point_is_an_obstacle_to_any_formula():
    result = vcdim.count_labelings("{sin(a*x) > 0}", [1, 2, 1], missing=True, list=True)
    assert (result.value, result.missing) == (4, "+--")
    assert vcdim.verify(result).verified


def test_the_scale_of_the_points_matters():
    near, far = ([(x * scale, y * scale) for x, y in SQUARE] for scale in (0.5, 10))
    assert vcdim.count_labelings(UNIT_DISC, near).value == 14
    result = vcdim.count_labelings(UNIT_DISC, far)
    assert (result.lower, result.upper) == (5, 14)
    assert "not linear in its parameters" in result.reason
    for forged in {"lower": 6}, {"upper": 13}, {"units": ["1", "1"]}:
        assert not vcdim.verify(result.to_dict() | forged).verified


def test_columns_go_by_the_coordinates_names(tmp_path):
    (path := tmp_path / "points.csv").write_text("label,Y,x\n7,1,5\n8,2,5\n9,3,5\n")
    result = vcdim.count_labelings("{y > a}", path)
    assert (result.value, result.columns) == (4, ("x", "Y"))
    assert vcdim.verify(result, path).verified
    assert vcdim.count_labelings("{y > a}", path, columns=["Y", "x"]).value == 2
    path.write_text("y,time\n1,5\n2,5\n")
    with pytest.raises(vcdim.InputError, match="'y' would be the formula's x"):
        vcdim.count_labelings("{y > a}", path)


def test_a_point_outside_the_domain_is_refused_with_its_line(tmp_path):
    (path := tmp_path / "points.csv").write_text("x,y\n0.5,1\n0,2\n")
    with pytest.raises(vcdim.InputError, match=r"line 3: log\(x\) is not defined"):
        vcdim.count_labelings("{y > a*log(x)}", path)


def test_a_restriction_is_exact_or_refused(tmp_path):
    (path := tmp_path / "points.csv").write_text("x,y\n0,0\n0,9\n9,0\n9,9\n")
    assert vcdim.growth(f"restriction({{c <= a*x+b*y <= d}},{path})", 4).value == 16
    with pytest.raises(vcdim.InputError, match="not linear in its parameters"):
        vcdim.growth(f"restriction({UNIT_DISC},{path})", 4)


@pytest.mark.parametrize("term", [linear_term, any_term])
def test_random_formulas_against_a_grid_of_parameters(term):
    for seed in range(25):
        rng = Random(seed)
        text = formula(rng, term, features := rng.choice([1, 2]))
        family, points = vcdim.finite_class(text), tied_points(rng, 5, features)
        found, possible = family.known_labelings(points, Budget())
        assert len(found) <= family.known_growth(5).upper, text
        members = family.found_with_cells(points, Budget())
        assert set(members) == set(found), text
        assert possible is None or set(found) <= set(possible), text
        assert term is any_term or found == possible
        if possible is not None and not re.search("sin|cos|exp|sqrt", text):
            names = family.formulas[0].formula.parameters
            grid = (dict(zip(names, one, strict=True)) for one in product(GRID, repeat=len(names)))
            seen = {labeling(text, member, points) for member in grid}
            assert seen <= {as_signs(one, 5) for one in possible}, text


@pytest.mark.parametrize(
    "text", ["{c <= a*x+b*y <= d}", "{y == a*x+b}", "{a*x+b*y > 0}", "{x < a or y < b}"]
)
def test_each_labeling_has_a_member_or_a_minimal_obstacle(text):
    points = [(0, 0), (0.1, 0.1), (0.2, 0.2), (0, 0.3), (-0.1, -0.1)]
    for signs in map("".join, product("+-", repeat=5)):
        result = vcdim.count_labelings(text, points, labels=signs)
        if result.reached:
            exact = [tuple(map(str, point)) for point in points]
            assert labeling(text, result.member, exact) == signs
        else:
            assert result.minimal
        assert vcdim.verify(result).verified


def test_labels_of_many_rows():
    rng = Random(0)
    points = [(rng.randrange(10**4), rng.randrange(10**4)) for _ in range(2000)]
    text = "{r <= (x-a)^2+(y-b)^2 <= s}"
    signs = labeling(text, {"a": 4000, "b": 6000, "r": 10**6, "s": 10**7}, points)
    family = vcdim.finite_class(text)
    examples = vcdim.shapes.examples.Examples(points, [sign == "+" for sign in signs])
    assert labeling(text, family.fit(examples, Budget()).parameters(examples), points) == signs
    assert family.fit(examples.negated(), Budget()).places


def test_a_formula_may_not_know():
    result = vcdim.count_labelings(UNIT_DISC, [(0, 0), (5, 0)], labels="++")
    assert (result.reached, result.member, result.obstacle) == (None, None, None)
    assert "found no member" in result.undecided
    assert vcdim.count_labelings(UNIT_DISC, SQUARE, labels="+--+").obstacle == (0, 1, 2, 3)
    assert "not found" in [text.get_text() for text in result.plot().legends[0].texts]
