"""From a name, a file or a Python object to a class."""

import os
import re
from typing import TYPE_CHECKING, Any

from vcdim import plugins
from vcdim.errors import InputError, quoted, unknown
from vcdim.families import named
from vcdim.families.base import HypothesisClass
from vcdim.families.spec import Spec, keyword_of, split_operands

if TYPE_CHECKING:
    from vcdim.families.explicit import ExplicitClass

MOST_DEPTH = 20
# The order of the first release. Other classes follow by name, and need no entry.
_LISTED_FIRST = "ising halfspaces hyperplanes polynomial stumps trees network vc finite".split()  # noqa: SIM905


def named_classes() -> dict[str, type[HypothesisClass]]:
    """Every class that has a name. It imports them all."""
    keywords = dict.fromkeys([*_LISTED_FIRST, *plugins.names_in(named)])
    return {keyword: _class_of(keyword) for keyword in keywords}


def resolve(
    source: object,
    *,
    points: object = None,
    format: str | None = None,
    neighborhoods: str | None = None,
    directed: bool = False,
    graph: int | None = None,
) -> HypothesisClass:
    """The class that a name, a path or a Python object stands for."""
    reading = directed or any(one is not None for one in (points, format, neighborhoods, graph))
    if isinstance(source, str) and _is_meant_as_name(source, reading):
        source = by_name(source)
    if callable(source):
        from vcdim.families.custom import from_function

        source = from_function(source)
    if not isinstance(source, HypothesisClass):
        return by_content(source, points, format, neighborhoods, directed=directed, graph=graph)
    if reading:
        raise InputError(
            f"{source.name} is not read from a file or list, "
            "so it takes no format, neighborhoods, directions, graph or list of points"
        )
    return source


def by_name(text: str, depth: int = 0) -> HypothesisClass:
    """The class of this name. It opens no file and loads no native code."""
    keyword, keywords = keyword_of(text), plugins.names_in(named)
    if keyword not in keywords:
        raise unknown("class", keyword, keywords)
    kind = _class_of(keyword)
    if not kind.operands:
        return kind.from_spec(Spec.parse(text, kind.example, kind.options))
    if depth >= MOST_DEPTH:
        raise InputError(f"classes are nested more than {MOST_DEPTH} deep, the limit")
    spec, operands = split_operands(text, kind.example, kind.options)
    if len(operands) != kind.operands:
        wanted = "one class" if kind.operands == 1 else f"{kind.operands} classes"
        raise InputError(f"{quoted(text)} needs {wanted} in its brackets, as in {kind.example}")
    return kind.from_spec(spec, *(by_name(operand, depth + 1) for operand in operands))


def by_content(
    source: object, points: object, format: str | None, neighborhoods: str | None, **reading: Any
) -> "ExplicitClass":
    """The class in a file or a Python object."""
    from vcdim.families.explicit import ExplicitClass
    from vcdim.readers import read_class

    if isinstance(source, str | os.PathLike) and is_name(os.fspath(source)):
        source = os.path.join(os.curdir, source)  # no result may pass for the named class's
    return ExplicitClass(read_class(source, points, format, neighborhoods, **reading))


def is_name(text: str) -> bool:
    if keyword_of(text) not in plugins.names_in(named):
        return False
    try:
        by_name(text)
    except InputError:
        return False
    return True


def _is_meant_as_name(text: str, reading: bool) -> bool:
    """A file of that name wins, except that `ising:3` is a file only with options to read it."""
    is_known = keyword_of(text) in plugins.names_in(named)
    if os.path.exists(text):
        has_size = ":" in text and "(" not in text
        return is_known and not reading and (has_size or not os.path.isfile(text))
    return is_known or bool(re.fullmatch(r"[A-Za-z][\w -]+(:[^/\\]*|\([^/\\]*\))", text))


def _class_of(keyword: str) -> type[HypothesisClass]:
    module = plugins.load(named, keyword)
    return next(
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and "example" in vars(value)
    )
