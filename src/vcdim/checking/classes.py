"""Gets the class of a result back: by its name if it is built in, and otherwise from the result."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from vcdim.checking import earlier_releases
from vcdim.checking.claims import VerifyOptions
from vcdim.checking.saved import Refuted
from vcdim.core.arguments import MOST_BITS
from vcdim.core.errors import InputError, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.families import registry
from vcdim.families.base import HypothesisClass
from vcdim.families.explicit import ExplicitClass, GivenClass
from vcdim.families.finite_class import FiniteClass
from vcdim.families.structured import StructuredClass
from vcdim.results.evidence import Recorded, SavedWithEvidence
from vcdim.results.schema import Saved

with lazy_imports():
    from vcdim.bounds.interval_arithmetic import Ball, ball
    from vcdim.families.custom import GrowthClass
    from vcdim.families.named.restriction import Restriction


C = TypeVar("C", bound=HypothesisClass)

_USERS_KINDS = "table", "own", "growth-function", "realizable"
_UNSEARCHED_KINDS = "theorem", "growth-function"

OWN_FUNCTION = (
    "The class is its user's own, whatever its name, and the values of its growth function in "
    "'recorded' are taken on trust."
)


def name_of(saved: Saved) -> str:
    return saved.needs(saved.class_name, "class")


def is_named(saved: Saved) -> bool:
    """Whether the class is built in, so that its name gives it back. Otherwise it is the user's."""
    return saved.needs(saved.class_kind, "class_kind") not in _USERS_KINDS


def is_searched(saved: Saved) -> bool:
    """Whether the class has members and points. Otherwise a bound on its growth is all it has."""
    return saved.needs(saved.class_kind, "class_kind") not in _UNSEARCHED_KINDS


def built_in(saved: Saved, expected: type[C]) -> C:
    """The class that the result names, which must be of the kind that it states."""
    name, kind = name_of(saved), saved.needs(saved.class_kind, "class_kind")
    try:
        family = registry.named_as(name, kind, expected)
    except InputError as error:
        raise InputError(f"{saved.name}: {error}") from None
    if family is None:
        raise Refuted(f"{quoted(name)} gives no such result as a class of the kind {quoted(kind)}")
    return family


def points_named(family: StructuredClass, names: Sequence[str]) -> list[int]:
    points = []
    for name in names:
        if (point := family.point_named(name)) is None:
            raise Refuted(f"{family.name} has no point named {quoted(name)}")
        points.append(point)
    return points


def require_own_name(saved: Saved) -> None:
    """Refutes a table that passes for a built-in class. A file of such a name is ./NAME."""
    name = name_of(saved)
    if not is_searched(saved):
        raise Refuted("a growth function gives no result of this kind")
    if saved.class_kind != "own" and registry.is_name(name):
        raise Refuted(f"the result is for a table, but bears the name of the class {quoted(name)}")


def own_class(given: VerifyOptions) -> GivenClass | None:
    """The user's `FiniteClass`, if `verify` was given one, bare or from `finite_class`."""
    if given.points is not None:
        return None
    if isinstance(given.source, FiniteClass):
        return registry.own_class(given.source)
    return given.source if isinstance(given.source, GivenClass) else None


def is_transposed(saved: SavedWithEvidence) -> bool:
    return saved.source.get("transposed") is not None


def given_table(saved: SavedWithEvidence, given: VerifyOptions) -> GivenClass:
    """The table or class that was passed to `verify`, read as it was for the result."""
    saved.needs(saved.evidence.get("source"), "source")
    if own := own_class(given):
        return own.transposed() if is_transposed(saved) else own
    table = registry.by_content(given.source, given.points, given.options(saved))
    if is_transposed(saved):
        return table.transposed()
    if isinstance(table, Restriction):  # its table may be too large to write out
        names = table.definition.names
        if earlier_releases.point_names(saved, names) is names:
            return table
    incidence = table.table()
    columns = earlier_releases.point_names(saved, incidence.columns)
    return ExplicitClass(replace(incidence, columns=columns))


def recorded_function(saved: Saved, recorded: Recorded | None) -> "GrowthClass":
    """A user's growth function, known only at the points that the result used."""
    if recorded is None:
        raise InputError(f"{saved.name} holds no value of its user's growth function to recheck")
    if (labels := saved.needs(recorded.get("labels"), "labels")) < 2:
        raise InputError(f"{saved.name}, in 'recorded': 'labels' must be at least 2, not {labels}")
    values = {}
    for row in saved.needs(recorded.get("log_growth"), "log_growth"):
        if row["places"] > MOST_BITS:
            raise InputError(f"{saved.name}, in 'recorded': 'places' is past the limit")
        values[row["points"]] = Fraction(row["numerator"], 1 << row["places"])

    def log_bound(points: int) -> "Ball":
        if points not in values:
            raise Refuted(f"the growth function is not recorded at {quoted(points)} points")
        return ball(values[points])

    return GrowthClass(name_of(saved), log_bound, labels=labels)
