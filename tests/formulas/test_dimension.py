import json
import pickle
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from random_formulas import any_term, formula, labeling

import vcdim
from vcdim.checking.reference_shapes import Stated

SAMPLES = Path(__file__).parents[1] / "samples"
DISC = "{(x-a)^2+(y-b)^2 <= r}"
UNIT_DISC = "{(x-a)^2+(y-b)^2 <= 1}"
ANNULUS = "{r <= (x-a)^2+(y-b)^2 <= s}"


def points_of(result):
    return [point if isinstance(point, tuple) else (point,) for point in result.witness]


@pytest.mark.parametrize(
    ("text", "lower", "upper", "why"),
    [
        ("{a*(x^2+y^2)+b*x+c*y+d > 0}", 4, 4, "rank"),
        (DISC, 3, 3, "rank"),
        (UNIT_DISC, 3, 3, "rank"),
        ("{(x-a)^2+(y-b)^2 <= 0.000001}", 3, 3, "rank"),
        ("{sqrt((x-a)^2+(y-b)^2) <= r}", 3, 3, "rank"),
        ("{a*sin(x)+b > 0}", 2, 2, "rank"),
        ("{a*sin(x+b)+c > 0}", 3, 3, "rank"),
        ("{y >= a*x^2+b*x+c}", 3, 3, "rank"),
        ("{y > a*log(x)+b}", 2, 2, "rank"),
        ("{y == a*x+b}", 2, 2, "equation"),
        ("{1/(1+exp(-(a*x+b*y+c))) > 0.5}", 3, 3, "rank"),
        ("{(a*(x-p)+b*(y-q))^2+(c*(x-p)+d*(y-q))^2 <= 1}", 5, 5, "keeps its sign"),
        ("{a*x+b*y > c}", 3, 3, "rank"),
        ("{x <= a and y <= b}", 2, 2, "thresholds"),
        ("{a <= x <= b and c <= y <= d}", 4, 4, "thresholds"),
        ("{a <= x <= b or c <= x <= d}", 4, 4, "union(boxes:1,boxes:1)"),
        ("{max(abs(x-a), abs(y-b)) <= r}", 3, 3, "squares"),
        ("{a*x+b*y > c and d*x+e*y > f and g*x+h*y > i}", 7, 7, "polygons:3"),
        ("{c <= a*x+b*y <= d}", 5, 5, "inclusion"),
        (ANNULUS, 7, 8, "intersection(halfspaces:3,halfspaces:3)"),
        ("{abs(c*(x-a)+s*(y-b)) <= 1 and abs(c*(y-b)-s*(x-a)) <= 1}", 6, 9, "polygons:4"),
        ("{abs(c*(x-a)+s*(y-b)) <= w and abs(c*(y-b)-s*(x-a)) <= h}", 7, 9, "polygons:4"),
        ("{1000 <= x <= 1001 and 5000 < y < 5000.1 and y > a*x+b}", 2, 2, "product"),
        ("{a > 0 and b*x > 1}", 1, 2, "rank"),
    ],
)
def test_known_dimensions(text, lower, upper, why):
    result = vcdim.dimension(text, threads=1)
    assert lower <= result.lower <= result.upper <= upper
    assert why in result.upper_reason
    assert len(result.members) == 2 ** len(result.witness) == 2**result.lower
    assert all(
        labeling(text, member, points_of(result)) == signs
        for signs, member in result.members.items()
    )
    assert vcdim.verify(result).verified


def test_annuli_shatter_eight_points():
    result = vcdim.dimension(ANNULUS, time_limit=120)
    assert result.value == 8
    assert len({labeling(ANNULUS, one, result.witness) for one in result.members.values()}) == 256


def test_squares_at_any_angle_shatter_seven_points():
    saved = json.loads((SAMPLES / "format1-dimension-turned-squares.json").read_text())
    points = [text.strip("()").split(", ") for text in saved["witness"]]
    assert len({labeling(saved["class"], one, points) for one in saved["members"].values()}) == 128


def test_half_open_squares_are_not_taken_for_squares():
    text = "{a < x < a+w and b <= y <= b+w}"
    assert vcdim.dimension(text, method="theorem").upper == 4


def test_warren_bounds_a_formula_of_few_parameters_and_a_high_rank():
    result = vcdim.dimension("{(x-a)^20 + (y-a)^20 + (z-a)^19*x <= 1}", method="theorem")
    assert "Warren" in result.upper_reason
    assert result.upper < 20


@pytest.mark.parametrize("text", ["{sin(a*x) > 0}", "union({cos(a*x+y) > b},discs)"])
def test_a_parameter_inside_a_sine_has_no_upper_bound(text):
    result = vcdim.dimension(text)
    assert result.upper is None
    assert result.lower >= 5
    assert "meet inside" in result.reason
    assert vcdim.verify(result).verified
    assert not vcdim.verify(result.to_dict() | {"upper": 40}).verified
    assert "meet inside" in vcdim.sample_size(text, epsilon=0.1, delta=0.1).reason


def test_a_large_polynomial_is_exact_without_a_search():
    text = "{" + "+".join(f"a{k}*x^{k}" for k in range(30)) + " > 0}"
    assert vcdim.dimension(text).value == 30
    assert vcdim.growth(text, 100).value == vcdim.growth("polynomial:1,degree=29", 100).value


def test_a_formula_that_expands_too_far_gets_no_upper_bound():
    result = vcdim.dimension("{(a*x+b*y+c*z+d+x*y)^30 > 1}", method="theorem")
    assert result.upper is None
    assert "terms" in result.reason


def test_the_same_seed_gives_the_same_answer():
    first, second = (vcdim.dimension(UNIT_DISC, seed=3) for _ in range(2))
    assert (first.witness, first.members) == (second.witness, second.members)


@pytest.mark.parametrize(
    ("name", "lower", "upper"),
    [
        (f"complement({UNIT_DISC})", 3, 3),
        (f"union({DISC},discs)", 6, 8),
        ("intersection({a*x+b*y > c},{a*x+b*y > c})", 5, 5),
        ("either({x > a},{x < a})", 2, 3),
        ("intersection({y > a*x^2},halfspaces:2)", 3, 9),
    ],
)
def test_formulas_inside_combinators(name, lower, upper):
    result = vcdim.dimension(name)
    assert lower <= result.lower <= result.upper <= upper
    assert len(result.members) == 2**result.lower
    assert vcdim.verify(result).verified


@pytest.mark.parametrize(
    "forge",
    [
        lambda saved: saved["members"]["+-+"].update(a="1000"),
        lambda saved: saved["members"]["+-+"].pop("a"),
        lambda saved: saved["members"]["+-+"].update(a="__import__('os')"),
        lambda saved: saved["members"].pop("+-+"),
        lambda saved: saved["members"].update({"+-": saved["members"].pop("+-+")}),
        lambda saved: saved.pop("members"),
        lambda saved: saved["witness"].__setitem__(0, "(1000, 0.5)"),
        lambda saved: saved.update(upper=2, lower=2),
        lambda saved: saved.update(upper=4, lower=4),
        lambda saved: saved.update({"class": "{(x-a)^2+(y-b)^2 <= 100}"}),
    ],
)
def test_verify_fails_a_forged_witness(forge):
    saved = vcdim.dimension(UNIT_DISC).to_dict()
    assert vcdim.verify(saved).verified
    forge(saved)
    assert not vcdim.verify(saved).verified


def test_verify_fails_just_the_changes_that_flip_a_label():
    text = "{a*sin(x)+b > 0}"
    result, flips = vcdim.dimension(text), []
    for signs, member in result.members.items():
        for change in ("-3", "-1/100", "1/100", "3"):
            saved = result.to_dict()
            changed = saved["members"][signs] = dict(member)
            changed["b"] = str(Fraction(member["b"]) + Fraction(change))
            flips.append(labeling(text, changed, points_of(result)) != signs)
            assert vcdim.verify(saved).verified != flips[-1]
    assert any(flips)
    assert not all(flips)


@pytest.mark.parametrize("term", ["min(a+x, exp(b))", "a+x+(b-1)*sin(x)", "-max(-a-x, -pi)"])
def test_verify_sees_a_tie_beside_an_irrational_value(term):
    label = Stated({"a": "0.1", "b": "1"}, 1).classifier(f"{{{term} + 0*b >= 0.3}}")
    assert [label([Fraction(x, 10)]) for x in (1, 2)] == [False, True]


def test_growth_and_sample_size_follow_the_named_class():
    for size in (3, 7, 1000):
        assert vcdim.growth(DISC, size).value == vcdim.growth("discs", size).value
    goal = {"epsilon": 0.1, "delta": 0.05}
    assert vcdim.sample_size(DISC, **goal).samples == vcdim.sample_size("discs", **goal).samples


def test_growth_has_members_for_its_lower_bound():
    table = vcdim.growth(UNIT_DISC, [2, 5, 50])
    assert [row.lower for row in table][:2] == [4, 22]  # m² - m + 2, for m circles of one size
    assert all(len(row.members) == row.lower for row in table)
    assert vcdim.verify(table).verified
    assert not vcdim.verify(table.rows[1].to_dict() | {"lower": 23}).verified


def test_other_kinds_start_from_the_shattered_set():
    result = vcdim.dimension(UNIT_DISC, kind="littlestone")
    assert result.lower == 3
    assert vcdim.verify(result).verified
    assert not vcdim.verify(result.to_dict() | {"lower": 4}).verified


def test_a_pickled_result_still_draws_its_members(tmp_path):
    result = pickle.loads(pickle.dumps(vcdim.dimension(UNIT_DISC)))
    figure = result.plot(tmp_path / "discs.png")
    assert "all 8 labelings" in figure.get_suptitle()
    assert len(figure.axes[0].collections) > 8


def test_no_random_formula_shatters_more_than_its_upper_bound():
    """The search stops at the upper bound, so the sets that follow it are tried here."""
    for seed in range(40):
        rng = Random(seed)
        family = vcdim.finite_class(formula(rng, any_term, rng.choice([1, 2]), 2))
        if (upper := family.known_dimension().upper) is not None and upper < 7:
            for _ in range(10):
                axes = range(family.features)
                points = [tuple(Fraction(rng.randint(-40, 40), 10) for _ in axes) for _ in range(8)]
                for size in (upper + 1, 8):
                    found = family.found(points[:size], vcdim.core.stopping.Budget(), patience=1000)
                    assert len(found) <= family.known_growth(size).upper, family.name
