"""The dual VC dimension, which is the VC dimension of the transposed table."""

from vcdim.families.base import FiniteClass
from vcdim.families.named.dual import Dual
from vcdim.measures.dimensions import vc
from vcdim.results.capacity import Dimension
from vcdim.search.runner import Runner

HAS_UNITS = True


def measure(family: FiniteClass, runner: Runner) -> Dimension:
    runner.settings.refuse_given_symmetry("the dual's points are the class's members")
    transposed = family.transposed() or Dual(family)
    return vc.as_kind("dual", vc.measure(transposed, runner), **family.report())
