"""Tells native code how a class finds the member that is nearest to some signs, without a list."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from vcdim import _core
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import spend
from vcdim.families import forms
from vcdim.families.base import HypothesisClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.search.runner import Runner

with lazy_imports():
    from vcdim.families.geometric import GeometricClass
    from vcdim.families.restricted import Restricted

MOST_TURNED = 2**13  # points for half-planes, each pair of which takes 8 bytes
_STUMP, _OUTSIDE_A_BOX = forms.Form("tree", 2), forms.complement(forms.BOX)


def without_list(
    family: HypothesisClass, points: Sequence[Any], runner: Runner
) -> _core.NearestMember | None:
    """None if the class has no better way than to scan a list of its labelings."""
    nearest = _core.NearestMember(len(points))
    if isinstance(family, TabulatedClass):
        if isinstance(own := family.definition, Restricted):
            given = [own.points[at] for at in points]
            return None if own.is_listed else without_list(own.family, given, runner)
        if not own.is_written_out:
            return None
        nearest.add_table(family.tabulated(runner).native, points)
        return nearest
    if not isinstance(family, GeometricClass):
        return None
    if family.runs:
        most = len(points)
        nearest.add_runs(_levels(points)[0], (min(family.runs[0], most), min(family.runs[1], most)))
        return nearest
    parts = family.form.parts if family.form.kind == "either" else [family.form]
    swept = {_STUMP, forms.BOX, _OUTSIDE_A_BOX}
    if family.features == 2 and forms.HALFSPACE in parts and (moved := _in_range(points)):
        swept.add(forms.HALFSPACE)
    if family.features < 2 or not {*parts} <= swept:
        return None
    levels = _levels(points)
    for part in parts:
        if part == _STUMP:
            for axis in levels:
                nearest.add_runs(axis, (2, 2))
        elif part == forms.HALFSPACE:
            runner.reporter.doing = "sorting the pairs of points"
            runner.call(partial(nearest.add_half_planes, moved or []))
        else:
            nearest.add_boxes(levels, part == _OUTSIDE_A_BOX)
    return nearest


def _in_range(points: Sequence[Any]) -> list[tuple[int, int]] | None:
    """Moves points of the plane so that they start at 0. None if they are past the limits."""
    left, bottom = map(min, zip(*points, strict=True))
    moved = [(x - left, y - bottom) for x, y in points]
    fits = len(set(moved)) <= MOST_TURNED and max(map(max, moved)) < 2**62
    return moved if fits else None


def _levels(points: Sequence[Any]) -> list[list[int]]:
    """For each axis, how many different coordinates lie below that of each point."""
    levels = []
    for column in zip(*points, strict=True):
        spend(5 * len(column))
        below = {value: count for count, value in enumerate(sorted(set(column)))}
        levels.append(list(map(below.__getitem__, column)))
    return levels
