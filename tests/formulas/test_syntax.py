import re
from fractions import Fraction
from random import Random

import pytest
from random_formulas import any_term, formula, labeling, tied_points

import vcdim
from vcdim.families.formula.syntax import MOST_LENGTH, parse
from vcdim.families.registry import by_name


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("{a*x + > 0}", "> 0", "a term is missing"),
        ("{a*x > }", "", "a term is missing"),
        ("{}", "", "a term is missing"),
        ("{a*x > 0", "", "closing } is missing"),
        ("{a*x > 0} or", " or", "nothing may follow"),
        ("{(a*x > 0}", "(a*x", "not closed"),
        ("{a*x) > 0}", ") > 0", "closes nothing"),
        ("{tan(x) > a}", "tan(x)", "unknown function 'tan'"),
        ("{a(x) > 0}", "a(x)", "a product needs its *"),
        ("{2x > a}", "x > a", "a product needs its *"),
        ("{(x+1)(x-a) > 0}", "(x-a)", "a product needs its *"),
        ("{y > ax + b}", "ax + b", "write a*x"),
        ("{a*x + b*y + c*xy > 0}", "xy > 0", "write x*y"),
        ("{sin x > a}", "sin x", "in brackets"),
        ("{x > 0}", "{x > 0", "no parameter"),
        ("{X > a}", "{X > a", "no coordinate"),
        ("{x1 <= x <= x2}", "x <= x2", "x and x1 do not go together"),
        ("{a*x0 + b*x1 > 0}", "x0", "x0 and x1 do not go together"),
        ("{x99 > a}", "x99", "at most 32 coordinates"),
        ("{a/x > 1}", "x > 1", "'x' can be 0"),
        ("{x/(a-b) > 1}", "a-b)", "'a-b' can be 0"),
        ("{x^2/a^2 < 1}", "a^2", "'a^2' can be 0"),
        ("{x/0 > a}", "0 > a", "can be 0"),
        ("{x/(1+sin(a)) > 1}", "1+sin", "can be 0"),
        ("{x^-1 > a}", "x^-1", "can be 0"),
        ("{sqrt(x-a) > 1}", "sqrt", "at least 0 for all parameters"),
        ("{log(a^2) > x}", "log", "positive for all parameters"),
        ("{x^0.5 > a}", "0.5", "whole number"),
        ("{e^x > a}", "x > a", "whole number"),
        ("{x^65 > a}", "65", "limit of 64"),
        ("{(x^9)^9 > a}", "(x^9)^9", "limit of 64"),
        ("{x > a*1e999}", "1e999", "at most 300 digits"),
        ("{x > a*(9^64)^64}", "(9^64)^64", "at most 300 digits"),
        ("{x = a}", "= a", "write ==, <= or >="),
        ("{x > a && y > a}", "&&", "write and"),
        ("{|x| < a}", "|x|", "abs"),
        ("{x + a}", "x + a", "a condition is needed"),
        ("{(x > a) + 1 > 0}", "x > a", "a term is needed"),
        ("{x > 0,5*a}", "x > 0,5", "0.5 for a half"),
        ("{min(x) > a}", "min(x)", "two or more arguments"),
        ("{__import__('os').system('ls') > x}", "'os'", "has no meaning"),
        ("{x.real > a}", ".real", "has no meaning"),
        ("{" + "(" * 60 + "x" + ")" * 60 + " > a}", "(((", "nested"),
        ("{" + "-" * 1500 + "x > a}", "", "nested"),
        ("{" + "x+" * MOST_LENGTH + "1 > a}", "", "at most 2,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_with_its_place(text, place, cause, cli):
    ran = cli("dimension", text)
    assert ran.status == 2
    assert ran.err.count("\n") == 1
    assert cause in ran.err
    at = int(re.search(r"at character ([\d,]+)", ran.err)[1].replace(",", ""))
    assert text[at - 1 :].startswith(place)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("{ (x−a)² + (y−b)² ≤ r }", "{(x-a)^2+(y-b)^2<=r}"),
        ("{a·sin(x) + b ≥ 0}", "{a*sin(x)+b>=0}"),
        ("{a*x**2 > 0.50 AND\n x < b}", "{a*x^2>1/2 and x<b}"),
        ("{-x^2 > a*1e-2}", "{-(x^2) > a/100}"),
        ("{x > 007*a}", "{x > 7*a}"),
        ("{x > lambda}", "{x > λ}"),
    ],
)
def test_spellings_of_one_formula(written, plain):
    assert parse(written).condition == parse(plain).condition


@pytest.mark.parametrize(
    "divisor", ["2", "1+x^2", "exp(a*x)", "2+sin(x)", "-1-abs(a)", "sqrt(1+x*x)", "pi", "max(1,a)"]
)
def test_what_cannot_be_0_may_divide(divisor):
    assert parse(f"{{x/({divisor}) > a}}").parameters == ("a",)


def test_the_result_names_coordinates_and_parameters():
    read = vcdim.dimension("{(x-x0)^2 + (z-z0)^2 < pi*r}", method="theorem").read
    assert read == "a formula with the coordinates x, y, z, and the parameters r, x0, z0"
    counted = vcdim.count_labelings("{x2 > a}", [(0, 1)]).read
    assert counted.endswith("the coordinates x1, x2, and the parameter a")


def test_a_formula_without_braces_gets_a_hint(cli):
    assert "between { and }" in cli.error("dimension", "(x-a)^2 < 0.5")


def test_a_fault_inside_a_combinator_is_the_formula_s():
    with pytest.raises(vcdim.InputError, match=r"character 6 .* is not closed"):
        by_name("union(discs,{max((x,y > a})")


def test_the_tree_gives_python_s_labels():
    for seed in range(300):
        rng = Random(seed)
        text, points = formula(rng, any_term), tied_points(rng, 6)
        if not re.search("sin|cos|exp|sqrt", text):
            (single,) = by_name(text).formulas
            values = {name: Fraction(rng.randint(-4, 4), 2) for name in single.formula.parameters}
            labels = single.labels_by(tuple(values.values()), points)
            assert "".join("-+"[one] for one in labels) == labeling(text, values, points), text


def test_mangled_formulas_are_read_or_refused_in_one_line():
    rng, pieces = Random(0), [*"xya019.()+-*/^<>=!,{}[] \n\0²é٣", "and", "not", "log", "1e", "**"]
    read = 0
    for _ in range(3000):
        text = formula(rng, any_term)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(1, len(text) + 1)
            text = text[:at] + rng.choice([*pieces, ""]) + text[at + rng.randrange(3) :]
        try:
            read += bool(parse(text))
        except vcdim.InputError as error:
            assert re.fullmatch(r"the formula, at character [^\n]*", str(error)), text  # noqa: PT017
    assert 100 < read < 2900
