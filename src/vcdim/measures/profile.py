"""All the measures of a class, under one time limit."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypedDict

from vcdim.core.combinatorics import sauer_sum
from vcdim.core.errors import OutOfReach
from vcdim.families.base import HypothesisClass
from vcdim.families.relatives import narrowed
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures import dimension, rademacher, shattered
from vcdim.measures.dimensions import vc
from vcdim.measures.reduced import ReducedTable
from vcdim.results.capacity import Dimension
from vcdim.results.profile import Profile
from vcdim.results.rademacher import Rademacher
from vcdim.search.runner import Runner

KINDS = "vc", "dual", "littlestone", "recursive-teaching", "teaching", "star"


class _Structure(TypedDict, total=False):
    members: int
    points: int
    maximum: bool | None
    ample: bool | None


def measure(family: HypothesisClass, runner: Runner) -> Profile:
    runner.settings.refuse_given_symmetry("the measures do not all move the same points")
    found: dict[str, Any] = {}
    kinds, finite = _kinds(family), family if isinstance(family, TabulatedClass) else None
    if finite:
        finite.list_members(runner)
    parts: dict[str, Callable[[Runner], Any]] = {
        kind: partial(dimension.measure, family, kind) for kind in kinds
    }
    if finite and finite.member_count and finite.point_count:
        star = parts.pop("star")  # last, since it is the likeliest to use up its time
        parts["ample"] = partial(_ample, finite)
        parts["shattered"] = lambda part: shattered.measure(
            finite, None, part, dimension=found["vc"]
        )
        parts |= {"rademacher": partial(_rademacher, finite), "star": star}
    stopped = _run_in_turn(parts, found, runner)

    measures = {kind: found[kind] for kind in kinds}
    if finite:
        for kind in 2 * kinds:  # twice, for chains of inequalities
            measures[kind] = narrowed(measures[kind], measures)
    if "vc" in measures:  # with two labels, these are the same
        for kind in "natarajan", "pseudo":
            measures[kind] = vc.as_kind(kind, measures["vc"])
    return Profile(
        measures=measures,
        shattered=found.get("shattered"),
        rademacher=found.get("rademacher"),
        method=measures[kinds[0]].method,
        stopped=stopped,
        stats={"seconds": round(runner.reporter.elapsed, 3)},
        **_structure(finite, measures, found.get("ample")),
        **family.report(),
    )


def _kinds(family: HypothesisClass) -> tuple[str, ...]:
    if table := family.label_table:
        return ("natarajan", "pseudo") if table.labels_are_numbers else ("natarajan",)
    return KINDS if family.labels == 2 else ("natarajan",)


def _run_in_turn(
    parts: dict[str, Callable[[Runner], Any]], found: dict[str, Any], runner: Runner
) -> str | None:
    """Runs each part with a share of the time left, and says why any was stopped.

    A part that ran out of time starts again if it can have more.
    """
    spent, stops = dict.fromkeys(parts, 0.0), dict[str, str | None]()
    for _ in range(2):
        waiting = [name for name in parts if stops.get(name, "time-limit") == "time-limit"]
        for place, name in enumerate(waiting):
            share, start = 1 / (len(waiting) - place), runner.reporter.elapsed
            if name in stops and (
                "interrupted" in stops.values()
                or share * (runner.settings.time_limit - start) < 1.5 * spent[name]
            ):
                continue
            found[name] = parts[name](part := runner.next_part(share))
            spent[name] = runner.reporter.elapsed - start
            stops[name] = getattr(found[name], "stopped", part.reporter.stopped)
            if stops[name] == "interrupted":
                runner.reporter.stopped = "interrupted"
    return next(
        (why for why in ("interrupted", "time-limit", "memory") if why in stops.values()), None
    )


def _ample(family: TabulatedClass, runner: Runner) -> bool | None:
    with runner.stoppable(), suppress(OutOfReach):
        return shattered.is_ample(ReducedTable(family, runner), runner)
    return None


def _rademacher(family: TabulatedClass, runner: Runner) -> Rademacher | None:
    with suppress(OutOfReach):
        return rademacher.measure(family, None, runner)
    return None


def _structure(
    family: TabulatedClass | None, measures: dict[str, Dimension], ample: bool | None
) -> _Structure:
    if not family or not family.table_searcher.is_loaded:
        return {}
    members, points, found = family.tabulated().native.rows, family.point_count, measures["vc"]
    allowed = sauer_sum(points, found.lower, cap=members + 1)
    maximum = allowed == members if found.exact else False if allowed > members else None
    if members == 0 or points == 0:
        maximum = ample = True
    if ample is False:
        maximum = False
    return {"members": members, "points": points, "maximum": maximum, "ample": maximum or ample}
