"""Finds the class that a name, a file or a Python object stands for."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from vcdim.core import plugins
from vcdim.core.errors import InputError, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.families import named
from vcdim.families.base import HypothesisClass, Named
from vcdim.families.finite_class import FiniteClass
from vcdim.families.spec import FORMULA, Spec, keyword_of, split_operands
from vcdim.families.structured import StructuredClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.readers.options import NO_OPTIONS, ReadOptions

with lazy_imports():
    from difflib import get_close_matches

    from vcdim.families.custom import from_function
    from vcdim.families.explicit import ExplicitClass, GivenClass, OwnClass
    from vcdim.families.formula.family import with_formulas
    from vcdim.families.labelled import LabelledClass
    from vcdim.families.named.restriction import Restriction
    from vcdim.readers.incidence import Incidence
    from vcdim.readers.labels import LabelTable
    from vcdim.readers.sources import read_class, read_labels


C = TypeVar("C", bound=HypothesisClass)

MOST_DEPTH = 20
# These only prompt a hint, since a word such as "circles" can mean more than one class.
_OTHER_WORDS = {
    "circles": "discs",
    "spheres": "balls",
    "linear": "halfspaces",
    "thresholds": "rays",
    "conjunctions": "monomials",
}


def named_classes() -> dict[str, type[Named]]:
    """Every class that has a name. It imports them all."""
    return {keyword: _class_of(keyword) for keyword in plugins.names_in(named)}


def resolve(
    source: object, points: object = None, options: ReadOptions = NO_OPTIONS
) -> HypothesisClass:
    """The class that a name, a path or a Python object stands for."""
    reading = points is not None or bool(options.stated())
    if isinstance(source, str) and _is_meant_as_name(source, reading) and not _has_files(source):
        source = by_name(source)
    elif isinstance(source, FiniteClass):
        source = own_class(source)
    elif callable(source):
        source = from_function(source)
    if not isinstance(source, HypothesisClass) or points is not None:
        return by_content(source, points, options)
    options.refuse_all_but((), f"{source.name}, which is not read from a file or list")
    return source


def own_class(source: FiniteClass) -> "GivenClass":
    return GivenClass(OwnClass(source), {})


def resolve_labelled(source: object, points: object, options: ReadOptions) -> HypothesisClass:
    """Finds the class as `resolve` does, but lets a table hold any labels."""
    reading = points is not None or bool(options.stated())
    is_name = isinstance(source, str) and _is_meant_as_name(source, reading)
    if is_name or isinstance(source, HypothesisClass | FiniteClass) or callable(source):
        return resolve(source, points, options)
    table = read_labels(_unlike_a_name(source), points, options)
    return LabelledClass(table) if isinstance(table, LabelTable) else ExplicitClass(table)


def needs_no_reading(source: object) -> bool:
    """Whether the source is a class already, or the name of one."""
    if not isinstance(source, str):
        return isinstance(source, HypothesisClass | FiniteClass) or callable(source)
    return (
        not os.path.isfile(source) and _is_meant_as_name(source, False) and not _has_files(source)
    )


def by_name(
    text: str, depth: int = 0, read: Callable[[str], HypothesisClass] | None = None
) -> HypothesisClass:
    """The class of this name. It loads no native code, and opens files only through `read`."""
    if "{" in text:
        return with_formulas(partial(_built, text, depth, read))
    return _built(text, depth, read, None)


def _built(
    text: str,
    depth: int,
    read: Callable[[str], HypothesisClass] | None,
    formula: Callable[[str], HypothesisClass] | None,
) -> HypothesisClass:
    keyword = keyword_of(text)
    if read and depth and not _is_meant_as_name(text, reading=False):
        return read(text)
    if formula and keyword == FORMULA:
        return formula(text)
    if keyword not in plugins.names_in(named):
        raise _unknown_class(keyword)
    kind = _class_of(keyword)
    if not kind.operands:
        return _wrapped(
            kind.from_spec(Spec.parse(text, kind.example, kind.options, kind.usual_size))
        )
    spec, operands = _operands(text, depth)
    if kind.takes_points:
        return read(text) if read else _wrapped(kind.from_spec(spec))
    inner = (_built(operand, depth + 1, read, formula) for operand in operands)
    bare = (one.definition if isinstance(one, TabulatedClass) else one for one in inner)
    return _wrapped(kind.from_spec(spec, *bare))


def _wrapped(family: HypothesisClass | FiniteClass) -> HypothesisClass:
    if isinstance(family, HypothesisClass):
        return family
    assert isinstance(family, StructuredClass), "a finite class with a name extends that"
    return TabulatedClass(family)


def named_as(name: str, kind: str, expected: type[C]) -> C | None:
    """The class that a stored result names, unless it is not of the kind and type expected."""
    family = by_name(name)
    return family if family.kind == kind and isinstance(family, expected) else None


def _operands(text: str, depth: int) -> tuple[Spec, list[str]]:
    kind = _class_of(keyword_of(text))
    if depth >= MOST_DEPTH:
        raise InputError(f"classes are nested more than {MOST_DEPTH} deep, the limit")
    spec, operands = split_operands(text, kind.example, kind.options)
    if len(operands) != kind.operands:
        wanted = "one class" if kind.operands == 1 else f"{kind.operands} classes"
        wanted = "a class and a file" if kind.takes_points else wanted
        raise InputError(f"{quoted(text)} needs {wanted} in its brackets, as in {kind.example}")
    return spec, operands


def _has_files(name: str, depth: int = 0) -> bool:
    """Whether the name is that of a combinator with a file in its brackets."""
    keyword = keyword_of(name)
    if keyword not in plugins.names_in(named) or not _class_of(keyword).operands:
        return False
    return _class_of(keyword).takes_points or any(
        not _is_meant_as_name(operand, reading=False) or _has_files(operand, depth + 1)
        for operand in _operands(name, depth)[1]
    )


def by_content(source: object, points: object, options: ReadOptions) -> "ExplicitClass":
    """The class in a file, in a Python object, or in a combinator of files or of `points`."""
    if points is not None and needs_no_reading(source) and not _is_function(source):
        called = os.fspath(points) if isinstance(points, str | os.PathLike) else "the points"
        return Restriction(resolve(source), points, called, options)
    if isinstance(source, str) and not os.path.exists(source) and _has_files(source):
        if _class_of(keyword_of(source)).takes_points:
            inner, path = _operands(source, 0)[1]
            if needs_no_reading(inner):
                return Restriction(resolve(inner), path, path, options)
            # The options are then for the class's file, as in `count`.
            restricted = Restriction(resolve(inner, points, options), path, path, NO_OPTIONS)
            restricted.source = options.saved()
            return restricted
        files = [by_content(path, points, options) for path in _files_in(source)]
        return _of_restrictions(source, files, options) or ExplicitClass.combining(
            _combined(source, files), files
        )
    source = _unlike_a_name(source)
    return ExplicitClass(read_class(source, points, options))


def _files_in(name: str, depth: int = 0) -> list[str]:
    """The operands that `by_name` would read, in its order."""
    keyword = keyword_of(name)
    kind = _class_of(keyword) if keyword in plugins.names_in(named) else None
    if (depth and not _is_meant_as_name(name, reading=False)) or (kind and kind.takes_points):
        return [name]
    operands = _operands(name, depth)[1] if kind and kind.operands else []
    return [path for operand in operands for path in _files_in(operand, depth + 1)]


def _with_operands(name: str, operands: Sequence[HypothesisClass]) -> HypothesisClass:
    in_turn = iter(operands)
    return by_name(name, read=lambda _: next(in_turn))


def _combined(name: str, files: "Sequence[ExplicitClass]") -> TabulatedClass:
    combined = _with_operands(name, files)
    assert isinstance(combined, TabulatedClass)
    return combined


def _of_restrictions(
    name: str, files: "Sequence[ExplicitClass]", options: ReadOptions
) -> "Restriction | None":
    """A combination of restrictions of shapes to one file is a restriction of that combination."""
    parts = [one for one in files if isinstance(one, Restriction)]
    if len(parts) < len(files) or len({one.points_source for one in parts}) != 1:
        return None
    if not all(one.definition.is_of_named_shapes for one in parts):
        return None
    try:
        whole = _with_operands(name, [one.definition.family for one in parts])
    except InputError:  # the classes themselves do not combine
        return None
    if not whole.counter:
        return None
    # The combinator's name is taken from one of empty tables, since the real one lists its members.
    empty = [ExplicitClass(Incidence(one.name, (), ())) for one in parts]
    restricted = Restriction(whole, path := parts[0].points_source, path, options)
    restricted.stand_for(_combined(name, empty).name, partial(_combined, name, parts), parts)
    return restricted


def _is_function(source: object) -> bool:
    return callable(source) and not isinstance(source, FiniteClass)


def _unlike_a_name(source: object) -> object:
    """Writes a file that bears a class's name as ./NAME, so that no result passes for the class."""
    if isinstance(source, (str, os.PathLike)) and is_name(os.fspath(source)):
        return os.path.join(os.curdir, source)
    return source


def _has_a_keyword(text: str) -> bool:
    return keyword_of(text) in (*plugins.names_in(named), FORMULA)


def is_name(text: str) -> bool:
    if not _has_a_keyword(text):
        return False
    try:
        by_name(text)
    except InputError:
        return False
    return True


def _is_meant_as_name(text: str, reading: bool) -> bool:
    """Whether the text names a class. A file of that name wins, unless it is like `ising:3`.

    Such a name with a size is taken for a file only if there are options for reading it.
    """
    is_known = _has_a_keyword(text)
    if os.path.exists(text):
        has_size = ":" in text and "(" not in text and is_name(text)
        return is_known and not reading and (has_size or not os.path.isfile(text))
    if not is_known and re.search("[<>≤≥]", text) and not os.path.splitext(text)[1][1:].isalpha():
        raise InputError(f"no file is named {quoted(text)}; a formula goes between {{ and }}")
    return is_known or bool(re.fullmatch(r"[A-Za-z][\w -]+(:[^/\\]*|\([^/\\]*\)?)?", text))


def _nearest(keyword: str) -> list[str]:
    near = get_close_matches(keyword, [*plugins.names_in(named), *_OTHER_WORDS])
    return list(dict.fromkeys(_OTHER_WORDS.get(word, word) for word in near))


def _unknown_class(keyword: str) -> InputError:
    hint = f" (did you mean {' or '.join(near)}?)" if (near := _nearest(keyword)) else ""
    return InputError(
        f"unknown class {quoted(keyword)}{hint}; no file has that name either, "
        "and `vcdim classes` lists the choices"
    )


def _class_of(keyword: str) -> type[Named]:
    module = plugins.load(named, keyword)
    return next(
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and "example" in vars(value)
    )
