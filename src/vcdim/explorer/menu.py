"""The classes that the page offers, and how it finds the class that a user has typed."""

import re
from functools import lru_cache
from typing import NamedTuple

from vcdim.core.errors import InputError, quoted
from vcdim.families import registry
from vcdim.families.base import HypothesisClass
from vcdim.families.geometric import GeometricClass

# Each class has a title, and a noun for one of its members.
MENU = {
    "In the plane": {
        "halfspaces:2": ("Half-planes", "half-plane"),
        "rectangles": ("Rectangles", "rectangle"),
        "squares": ("Squares", "square"),
        "discs": ("Discs", "disc"),
        "ellipses": ("Ellipses", "ellipse"),
        "triangles": ("Triangles", "triangle"),
        "polygons:4": ("Four-sided polygons", "polygon"),
        "convex-sets": ("Convex sets", "convex set"),
        "union(discs,discs)": ("Two discs", "pair of discs"),
        "hyperplanes:2,count=2": ("Two lines", "pair of lines"),
        "polynomial:2,degree=2": ("Conics", "conic"),
        "stumps:2": ("Decision stumps", "stump"),
        "trees:2,leaves=3": ("Trees with three leaves", "tree"),
        "network:2-2-1,activation=relu": ("Two ReLU units", "network"),
    },
    "On the line": {
        "rays": ("Rays", "ray"),
        "intervals": ("Intervals", "interval"),
        "intervals:2": ("Two intervals", "pair of intervals"),
        "polynomial:1,degree=2": ("Signs of quadratics", "quadratic"),
        "sine": ("Sine waves", "wave"),
    },
    "From a formula": {
        "{c <= a*x+b*y <= d}": ("Strips", "strip"),
        "{r <= (x-a)^2+(y-b)^2 <= s}": ("Rings", "ring"),
        "{(x-a)^2+(y-b)^2 <= 9}": ("Discs of radius 3", "disc"),
        "{y >= a*x^2+b*x+c}": ("Above a parabola", "parabola"),
    },
}
_AS_FORMULA = {"sine": "{sin(t*x) > 0}"}  # theorems describe these, and only a search finds members


class Explored(NamedTuple):
    """A class on the line or in the plane that lists and draws its labelings."""

    text: str
    """Its name as the user wrote it, which a command takes."""
    family: HypothesisClass
    shapes: GeometricClass
    """The class that lists and draws the members: the same one, or its formula."""


@lru_cache(maxsize=16)
def explored(text: str) -> Explored:
    """Finds a class by its name or formula. The text is never taken for the name of a file."""
    if not (text := text.strip()):
        raise InputError("type the name of a class, such as discs, or a formula")
    if is_bare := "{" not in text and re.search("[<>≤≥]", text):
        text = f"{{{text}}}"
    try:
        family = registry.by_name(text)
    except InputError as error:
        message = str(error).replace("; no file has that name either, and", ";")
        # The place of a fault counts the brace that was added.
        raise InputError(f"{quoted(text)}: {message}" if is_bare else message) from None
    if family.features not in (1, 2):
        raise InputError(
            f"{family.name} is not a class on the line or in the plane, such as intervals, "
            "discs or halfspaces:2"
        )
    shapes = registry.by_name(_AS_FORMULA[family.name]) if family.name in _AS_FORMULA else family
    if not (isinstance(shapes, GeometricClass) and shapes.drawer):
        raise InputError(f"{family.name} cannot be drawn, since its labelings cannot be listed")
    return Explored(text, family, shapes)


def entry_for(chosen: Explored) -> tuple[str, str]:
    """Returns the class's key in the menu, which is empty if it has none, and a member's noun."""
    entries = (entry for group in MENU.values() for entry in group.items())
    found = ((key, noun) for key, (_, noun) in entries if _full_name(key) == chosen.family.name)
    return next(found, ("", "member"))


@lru_cache
def _full_name(key: str) -> str:
    return registry.by_name(key).name
