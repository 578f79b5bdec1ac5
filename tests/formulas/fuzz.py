"""Fuzzes the parser and the bounds: `python tests/formulas/fuzz.py -max_total_time=60`."""

import sys

import atheris

with atheris.instrument_imports(include=["vcdim.families.formula"]):
    from vcdim.core.errors import InputError
    from vcdim.families.formula import family  # noqa: F401
    from vcdim.families.registry import by_name

PIECES = [
    *"xyzab012.()+-*/^<>,=!{} ²π",
    *(" and ", " or ", " not ", "<=", ">=", "==", "x1", "1e9", "^9", "a*x", "(x-a)", ">0"),
    *(f"{name}(" for name in ("abs", "min", "max", "sin", "cos", "exp", "log", "sqrt")),
]


def check(data):
    pieces = "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
    text = "{" + (pieces if data[:1] < b"\xe0" else data[1:].decode(errors="replace")) + "}"
    try:
        result = by_name(text).known_dimension()
    except InputError as error:
        assert "\n" not in str(error), text  # noqa: PT017
    else:
        assert result.upper is None or result.lower <= result.upper, text


atheris.Setup(sys.argv, check)
atheris.Fuzz()
