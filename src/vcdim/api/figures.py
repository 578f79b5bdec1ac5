"""Which figure a result has. Nothing is imported until it is drawn."""

from functools import partial
from typing import TYPE_CHECKING, TypeVar

from vcdim.families.base import FiniteClass, HypothesisClass
from vcdim.lazy import lazy_imports
from vcdim.results.capacity import Dimension, Growth

with lazy_imports():
    from vcdim.api.capacity import vc_dimension
    from vcdim.bounds.sized import SizeAndDimension
    from vcdim.families.geometric import GeometricClass
    from vcdim.plots import assessment
    from vcdim.plots.growth import draw_growth
    from vcdim.plots.labelings import draw_shattered

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from vcdim.results.evaluation import Evaluation
    from vcdim.results.growth_table import GrowthTable

R = TypeVar("R", Dimension, Growth, "GrowthTable")

_MOST_IN_PANELS = 10  # points of a shattered set
_SECONDS_FOR_DIMENSION = 10


def with_figure(result: R, family: HypothesisClass) -> R:
    if isinstance(result, Dimension) and result.kind != "vc":
        return result
    if isinstance(result, Dimension) and isinstance(family, FiniteClass):
        # Two numbers do, so that a list of results does not keep all their tables alive.
        return result._drawn_by(partial(_of_size, family.kernel.most_members, family.point_count))
    return result._drawn_by(partial(_of_class, family))


def errors_and_guarantees(result: "Evaluation") -> "Figure":
    return assessment.errors_and_guarantees(result)


def _of_size(
    size: int, points: int, result: "Dimension | Growth | GrowthTable", dimension: int | None = None
) -> "Figure":
    dimension = result.upper if isinstance(result, Dimension) else dimension
    return draw_growth(SizeAndDimension("", max(size, 1), max(dimension or 0, 0)), result, points)


def _of_class(family: HypothesisClass, result: "Dimension | Growth | GrowthTable") -> "Figure":
    if isinstance(family, FiniteClass):
        # The size alone would let the curve follow 2^m past the dimension.
        dimension = vc_dimension(family, time_limit=_SECONDS_FOR_DIMENSION).upper
        return _of_size(family.kernel.most_members, family.point_count, result, dimension)
    if (
        isinstance(result, Dimension)
        and isinstance(family, GeometricClass)
        and family.count_options is not None
        and family.features <= 2
        and 0 < len(result.witness or ()) <= _MOST_IN_PANELS
    ):
        return draw_shattered(family, result)
    return draw_growth(family.capacity(), result)
