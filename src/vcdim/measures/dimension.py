"""Any kind of dimension of any class: by search, from a table of labels, or by theorem."""

from dataclasses import replace
from functools import cache

from vcdim.core import plugins
from vcdim.core.errors import InputError, option
from vcdim.core.lazy import lazy_imports
from vcdim.families.base import HypothesisClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures import dimensions
from vcdim.results.capacity import Dimension
from vcdim.search.runner import Runner

with lazy_imports():
    from vcdim.families.theorem import TheoremClass
    from vcdim.measures import continuous, realizable
    from vcdim.results.estimate import EstimatedDimension


def kinds() -> tuple[str, ...]:
    return plugins.names_in(dimensions)


def has_units(kind: str) -> bool:
    """Whether its search can keep a checkpoint, run on a cluster and be estimated."""
    return getattr(plugins.load(dimensions, kind), "HAS_UNITS", False)


@cache
def takes_labels(kind: str) -> bool:
    return hasattr(plugins.load(dimensions, kind), "measure_labels")


def measure(
    family: HypothesisClass, kind: str, runner: Runner, witness: object = None
) -> Dimension:
    module, settings = plugins.load(dimensions, kind), runner.settings
    if witness is not None and not family.tester:
        raise InputError(
            f"{option('witness')} is for a realizable_class; count_labelings says whether "
            f"{family.name} shatters given points"
        )
    if kind != "vc":
        settings.refuse_proof(f"the kind {kind}")
    finite = family if isinstance(family, TabulatedClass) else None
    if finite or family.label_table:
        settings.refuse_proof(f"the finite class {family.name}")
        if finite and not getattr(module, "STARTS_UNLISTED", False):
            finite.list_members(runner)
        search = module.measure_labels if family.label_table else module.measure
        result: Dimension = search(family, runner)
        return result
    settings.refuse_search_of(family.name)
    if tester := family.tester:
        return (
            realizable.measure(family, tester, runner, witness) if kind == "vc" else tester.refuse()
        )
    assert isinstance(family, TheoremClass), "every other class is known by theorems"
    return _by_theorem_or_search(family, kind, runner)


def _by_theorem_or_search(family: "TheoremClass", kind: str, runner: Runner) -> Dimension:
    settings = runner.settings
    if not settings.searches_points:
        settings.refuse_proof("an estimate" if settings.estimating else "its theorems")
    result = _by_theorem(family, kind, runner)
    is_long = settings.estimating or settings.is_spread
    if kind == "vc" and is_long and not result.stopped and continuous.has_types(family, runner):
        return continuous.measure(family, result, runner)
    if kind == "vc" and settings.estimating:
        return EstimatedDimension(**vars(result), estimate=None)
    if kind != "vc" or result.stopped:
        return result
    if settings.searches_points or (family.has_formula and settings.method != "theorem"):
        return continuous.measure(family, result, runner)
    if result.exact or family.why_not_searched(result):
        return result
    hint = f"a search with {option('time_limit')} may narrow it"
    return replace(result, reason=f"{result.reason}; {hint}")


def _by_theorem(family: "TheoremClass", kind: str, runner: Runner) -> Dimension:
    with runner.stoppable():
        if kind == "vc":
            return family.known_dimension()
        is_searched = family.has_formula and runner.settings.method != "theorem"
        vc = measure(family, "vc", runner.next_part()) if is_searched else family.known_dimension()
        at_least_vc = getattr(plugins.load(dimensions, kind), "AT_LEAST_VC", False)
        result = family.known_relative(kind, vc, at_least_vc)
        if vc.members and result.lower and not result.witness:
            return replace(result, evidence={"shattered_set": vc.to_dict()}, stopped=vc.stopped)
        return result
    ending = runner.reporter.ending()
    return Dimension(kind=kind, lower=0, upper=None, method="theorem", **family.report(), **ending)
