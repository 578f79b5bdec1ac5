"""The VC dimension: ask for a shattered set of one size after another, until the bounds meet."""

from dataclasses import replace
from math import inf
from typing import Any

from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures import small
from vcdim.results.capacity import NO_MORE_POINTS, Dimension
from vcdim.results.evidence import (
    Refutation,
)
from vcdim.search.runner import Runner
from vcdim.search.searcher import Searcher
from vcdim.search.units import decide

with lazy_imports():
    from vcdim.results.estimate import EstimatedDimension
    from vcdim.results.relatives import Relative

HAS_UNITS = STARTS_UNLISTED = True
_SECONDS_FOR_A_SMALLER_CASE = 1


def measure(family: TabulatedClass, runner: Runner, known: ProvenBounds | None = None) -> Dimension:
    """Searches from what the class knows of itself, and from any bounds `known` besides."""
    if at_once := small.measure(family, runner):
        return at_once
    result = _with_refutation(_search(family, runner, known), runner)
    if runner.settings.estimating:
        return EstimatedDimension(**vars(result), estimate=runner.reporter.estimate)
    return result


def as_kind(
    kind: str, result: Dimension, as_type: "type[Relative] | None" = None, **changes: Any
) -> Dimension:
    """Turns the VC dimension of some table into the result for a measure that equals it."""
    fields = {**vars(result), "kind": kind, "upper_reason": None, **changes}
    if "estimate" not in fields:
        return (as_type or Relative)(**fields)
    extra = {key: fields.pop(key) for key in changes.keys() - vars(result).keys()}
    fields["evidence"] = {**fields["evidence"], **extra}
    return type(result)(**fields)


def first_bounds(family: TabulatedClass, method: str = "search") -> ProvenBounds:
    """The bounds on the dimension that are known at no cost."""
    bounds = family.searcher.first_bounds(method)
    if _takes_known_bound(family):
        bounds.at_most(family.definition.dimension_at_most)
    return bounds


def offer_construction(family: TabulatedClass, dimension: ProvenBounds) -> None:
    """Offers the class's own shattered set. Call it where it can be stopped, as it may be slow."""
    if family.starts_from_theorems and family.has_members:
        dimension.offer(list(family.definition.construction.points))


def narrow(
    searcher: Searcher, runner: Runner, dimension: ProvenBounds, asked: ProvenBounds | None = None
) -> None:
    """Closes the bounds, or stops as soon as those that were `asked` for close."""
    searcher.construct(runner, dimension)
    while dimension.open and (asked or dimension).open:
        size = runner.settings.estimate_size
        if not dimension.lower < size <= dimension.upper:
            size = dimension.upper if searcher.from_above else dimension.lower + 1
        runner.reporter.doing = f"looking for a shattered set of {size}"
        found = decide(runner, searcher, size)
        if found is None:
            dimension.at_most(size - 1)
        else:
            dimension.offer(found)


def _search(family: TabulatedClass, runner: Runner, known: ProvenBounds | None) -> Dimension:
    searcher = family.searcher
    method = runner.settings.method_among(searcher.methods)
    dimension = first_bounds(family, method) if family.has_members else ProvenBounds(-1, -1)
    if known:
        dimension.offer(known.witness)
        dimension.at_most(known.upper)
    with runner.stoppable():
        offer_construction(family, dimension)
    by_theorem = family.starts_from_theorems and not dimension.open
    runner.state.track(dimension)
    runner.reporter.watch(dimension)
    if not runner.reporter.stopped:
        with runner.stoppable():
            try:
                if method != searcher.methods[0]:
                    searcher.run_method(method, runner, dimension)
                elif dimension.open or (by_theorem and _is_checked_anyway(family)):
                    if not family.definition.is_quick_to_tabulate:
                        _offer_smaller_cases(family, runner, dimension)
                    family.prepare(runner, dimension)
                    narrow(searcher, runner, dimension)
            except OutOfReach as why:
                runner.reporter.give_up("memory", str(why))
                searcher.raise_dimension(runner, dimension)
    return Dimension(
        lower=dimension.lower,
        upper=dimension.upper,
        upper_reason=_why_at_most(family, dimension.upper),
        method="theorem" if by_theorem else method,
        **family.report_witness(searcher.witness(dimension.witness)),
        **runner.reporter.ending(),
    )


def _why_at_most(family: TabulatedClass, dimension: int) -> str | None:
    if dimension < 0:
        return None
    if dimension == family.point_count:
        return NO_MORE_POINTS
    if _takes_known_bound(family) and dimension == family.definition.known_at_most:
        return family.definition.known_because or "a theorem for this class says so"
    return family.searcher.why_at_most(dimension)


def _takes_known_bound(family: TabulatedClass) -> bool:
    return family.starts_from_theorems or family.definition.is_written_out


def _is_checked_anyway(family: TabulatedClass) -> bool:
    """Whether the symmetries are checked and reported although a theorem gave the dimension."""
    return not family.definition.by_theorem and family.definition.is_quick_to_tabulate


def _offer_smaller_cases(family: TabulatedClass, runner: Runner, dimension: ProvenBounds) -> None:
    """Searches the smaller cases first, since the time may run out while the table is built."""
    runner.reporter.doing = "searching its smaller cases"
    cases = {case.family.name: case.family for case in family.definition.smaller_cases()}
    seconds = inf if runner.settings.has_time_limit else _SECONDS_FOR_A_SMALLER_CASE
    for case in sorted(cases.values(), key=lambda one: one.member_count):
        if case.dimension_at_most <= dimension.lower:
            continue
        found, smaller = ProvenBounds(dimension.lower, case.dimension_at_most), TabulatedClass(case)
        part = runner.aside(share=0.3, most_seconds=seconds)
        with part.stoppable():
            smaller.prepare(part, found)
            narrow(smaller.searcher, part, found)
        dimension.offer(found.witness)
        if part.reporter.stopped == "interrupted":
            raise KeyboardInterrupt


def _with_refutation(result: Dimension, runner: Runner) -> Dimension:
    state = runner.state
    size, done = state.refutation or (0, [])
    if not done or result.upper != size - 1:
        return result
    units = [one.as_refuted() for one in done]
    found: Refutation = {"size": size, "units": units, "generators": state.generators}
    if state.refuted_from_quads:
        return replace(result, refutation={"format": 3, "from_quads": True, **found})
    return replace(result, refutation={"format": 2, **found})
