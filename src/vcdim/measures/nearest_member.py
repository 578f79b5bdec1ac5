"""Tells native code how a class finds the member that is nearest to some signs, without a list."""

from collections.abc import Sequence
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
    if family.features < 2 or not {*parts} <= {_STUMP, forms.BOX, _OUTSIDE_A_BOX}:
        return None
    levels = _levels(points)
    for part in parts:
        if part == _STUMP:
            for axis in levels:
                nearest.add_runs(axis, (2, 2))
        else:
            nearest.add_boxes(levels, part == _OUTSIDE_A_BOX)
    return nearest


def _levels(points: Sequence[Any]) -> list[list[int]]:
    """For each axis, how many different coordinates lie below that of each point."""
    levels = []
    for column in zip(*points, strict=True):
        spend(5 * len(column))
        below = {value: count for count, value in enumerate(sorted(set(column)))}
        levels.append(list(map(below.__getitem__, column)))
    return levels
