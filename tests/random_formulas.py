"""Seeded formulas, each with a plain Python function that gives its labels."""

import math
from fractions import Fraction


def linear_term(rng, coordinates, parameters):
    """A sum of parameters, each times a polynomial in the coordinates."""

    def function():
        first, second = rng.choice(coordinates), rng.choice(coordinates)
        return rng.choice(
            ["1", "1", first, first, f"{first}*{second}", f"({first}-1)", f"abs({first})"]
        )

    terms = [f"{name}*{function()}" for name in rng.sample(parameters, rng.randint(1, 2))]
    terms += [function()] * rng.randint(0, 1)
    return "".join(rng.choice("+-") + term for term in terms)


def any_term(rng, coordinates, parameters, depth=2):
    if depth == 0:
        return rng.choice([*coordinates, *coordinates, *parameters, "1", "2"])
    one, two = (any_term(rng, coordinates, parameters, rng.randrange(depth)) for _ in "12")
    shapes = "({}+{})", "({}-{})", "({}-{})", "{}*{}", "{}*{}", "({}-{})^2", "abs({}-{})"
    shapes += "min({},{})", "max({},{})", "{}/(1+({})^2)", "sqrt(({})^2+({})^2)"
    shapes += "sin({}+{})", "exp({}-{})", "cos({})"
    return rng.choice(shapes).format(one, two)


def formula(rng, term, features=2, most_inequalities=3):
    """The text of a formula that has these coordinates, and some of the parameters a, b and c."""
    coordinates = list("xy"[:features])
    while True:
        text = ""
        for place in range(rng.randint(1, most_inequalities)):
            sign = rng.choice(["<", "<=", ">", ">="] * 3 + ["==", "!="])
            right = rng.choice(["0", "a", "1", coordinates[-1]])
            atom = (
                f"{'not ' * (rng.random() < 0.2)}{term(rng, coordinates, list('abc'))}{sign}{right}"
            )
            text = f"({text}) {rng.choice(['and', 'or'])} {atom}" if place else atom
        names = compile(text.replace("^", "**"), "", "eval").co_names
        if coordinates[-1] in names and {*"abc"} & {*names}:
            return "{" + text + "}"


def labeling(text, parameters, points):
    """Labels points by Python's own evaluation, which is exact unless it meets sin and the like."""
    code = compile(text[1:-1].replace("^", "**").strip(), "", "eval")
    names = {name: getattr(math, name) for name in ("sin", "cos", "exp", "log", "sqrt")}
    names |= {name: Fraction(value) for name, value in parameters.items()}
    at_points = (dict(zip("xyz", map(Fraction, point), strict=False)) for point in points)
    return "".join("+" if eval(code, names | at_point) else "-" for at_point in at_points)


def tied_points(rng, size, features=2, reach=2):
    return [tuple(rng.randint(-reach, reach) for _ in range(features)) for _ in range(size)]
