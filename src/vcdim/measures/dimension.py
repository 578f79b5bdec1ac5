"""Any kind of dimension of any class: by search, from a table of labels, or by theorem."""

from vcdim import plugins
from vcdim.families.base import HypothesisClass
from vcdim.lazy import lazy_imports
from vcdim.measures import dimensions
from vcdim.results.capacity import Dimension
from vcdim.search.runner import Runner

with lazy_imports():
    from vcdim.results.estimate import EstimatedDimension


def kinds() -> tuple[str, ...]:
    return plugins.names_in(dimensions)


def has_units(kind: str) -> bool:
    """Whether its search can keep a checkpoint, run on a cluster and be estimated."""
    return getattr(plugins.load(dimensions, kind), "HAS_UNITS", False)


def takes_labels(kind: str) -> bool:
    return hasattr(plugins.load(dimensions, kind), "measure_labels")


def measure(family: HypothesisClass, kind: str, runner: Runner) -> Dimension:
    module = plugins.load(dimensions, kind)
    if family.searchable or family.has_label_table:
        search = module.measure if family.searchable else module.measure_labels
        result: Dimension = search(family, runner)
        return result
    runner.settings.refuse_search_of(family.name)
    result = _by_theorem(family, kind, runner)
    is_estimated = runner.settings.estimating and kind == "vc"
    return EstimatedDimension(**vars(result), estimate=None) if is_estimated else result


def _by_theorem(family: HypothesisClass, kind: str, runner: Runner) -> Dimension:
    with runner.stoppable():
        return family.known_dimension() if kind == "vc" else family.known_relative(kind)
    ending = runner.reporter.ending()
    return Dimension(kind=kind, lower=0, upper=None, method="theorem", **family.report(), **ending)
