"""What a checker is given and gives back, and the tests that all checkers share."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from math import inf, nan
from typing import TYPE_CHECKING, Any, NamedTuple

from vcdim.checking.saved import Refuted
from vcdim.core.arguments import whole_number
from vcdim.core.errors import InputError, quoted
from vcdim.readers.options import OF_SETS, ReadOptions
from vcdim.results.base import SavedInterval
from vcdim.results.evidence import SavedWithEvidence
from vcdim.results.schema import Saved, as_json

if TYPE_CHECKING:
    from vcdim.results.count import SavedCount

COUNTED = "lower", "upper", "exact", "points", "shattered"
LOOSER = "Today's bounds are tighter; ask again to get them."


class VerifyOptions(NamedTuple):
    """The arguments of `verify` besides the result."""

    source: object
    points: object
    reading: ReadOptions
    recheck: int
    seed: int | None
    progress: Callable[[float], None]

    def for_part(self, place: int, parts: int) -> "VerifyOptions":
        return self._replace(progress=lambda share: self.progress((place + share) / parts))

    def options(self, saved: SavedWithEvidence) -> ReadOptions:
        """How the result's source was read, but for what the user says of it now."""
        keys = saved.source
        if not isinstance(self.source, str | os.PathLike):
            of_objects = {"format", "directed", "neighborhoods", *OF_SETS}
            if keys.get("format") != "sets" or keys.get("file_format"):
                of_objects.remove("header")  # An array made from a file has lost its header.
            keys = {key: keys.get(key) for key in of_objects}
        return replace(ReadOptions.from_saved(keys), rechecking=True, **self.reading.stated())


class CheckReport(NamedTuple):
    """What a checker found, if it did not refute the result."""

    finding: str
    checked: tuple[str, ...]
    """The keys that were shown to hold. The scope names all others."""
    caveats: tuple[str, ...]
    stats: Mapping[str, int] | None = None


class Recount(NamedTuple):
    """How many labelings a witness gets, and how far that checks its class."""

    labelings: int
    """A lower bound, which is exact unless it reaches what was asked for."""
    subject: str
    """The class, as a finding should call it."""
    checked: tuple[str, ...] = ("class", "class_kind", "witness")
    caveats: tuple[str, ...] = ()


def interval(saved: SavedInterval) -> tuple[int, int | None]:
    """Returns `lower` and `upper`, once they agree with each other and with `exact`."""
    check_bounds(saved.lower, saved.upper, saved.exact)
    return saved.lower, saved.upper


def check_bounds(lower: int, upper: int | None, exact: bool | None) -> None:
    if upper is not None and upper < lower:
        raise Refuted(f"the upper bound {quoted(upper)} is below the lower bound {quoted(lower)}")
    if exact is not None and exact != (lower == upper):
        raise Refuted("'exact' does not agree with the two bounds")


def count_interval(saved: "SavedCount") -> tuple[int, int, int | None]:
    """Returns the number of points and the `interval`, once `shattered` agrees with them."""
    size, (lower, upper) = saved.points, interval(saved)
    follows = {
        True: lower.bit_length() > size,
        False: saved.missing is not None
        or saved.reached is False
        or (upper is not None and upper.bit_length() <= size),
    }
    if saved.shattered is not None and not follows[saved.shattered]:
        raise Refuted("'shattered' does not follow from the two bounds")
    return size, lower, upper


def compare(saved: Saved, recomputed: Mapping[str, Any], keys: Iterable[str]) -> None:
    """Raises Refuted at the first of these JSON keys that differs from its recomputed value."""
    for key in keys:
        compare_value(key, saved.keys.get(key), as_json(recomputed.get(key)))


def compare_value(key: str, claimed: object, found: object) -> None:
    """Compares one key. A float is an upper bound, so it may be a rounding error too high."""
    if isinstance(claimed, bool) != isinstance(found, bool):
        agrees = False
    elif isinstance(found, float) and isinstance(claimed, int | float):
        agrees = found <= claimed <= found + abs(found) * 1e-12
    else:
        agrees = claimed == found or (isinstance(claimed, int) and quoted(claimed) == found)
    if not agrees:
        raise Refuted(f"'{key}' is {quoted(claimed)}, but recomputing gives {quoted(found)}")


def compare_bounds(
    saved: Saved, today: Mapping[str, Any], lower: Iterable[str] = (), upper: Iterable[str] = ()
) -> bool:
    """Compares bounds that a later release may tighten, since a looser one is still true.

    Raises Refuted at a bound that is tighter than today's, and returns whether any is looser.
    """
    is_looser = False
    for keys, sign in (lower, -1), (upper, 1):
        for key in keys:
            try:
                compare(saved, today, [key])
            except Refuted:
                if not _reach(saved.keys.get(key), sign) >= _reach(today.get(key), sign):
                    raise
                is_looser = True
    return is_looser


def _reach(bound: object, sign: int) -> float:
    """Measures how loose a bound is. Null is infinitely loose, and what is no number is NaN."""
    if bound is None:
        return inf
    if isinstance(bound, str):  # an integer past 2^53
        return sign * whole_number(bound, "a bound")
    is_number = isinstance(bound, int | float) and not isinstance(bound, bool)
    return sign * bound if is_number else nan  # type: ignore[operator]


def refuse_file(saved: Saved, given: VerifyOptions) -> None:
    if given.source is not None:
        raise InputError(f"{saved.name}: this result is rechecked without a file")
