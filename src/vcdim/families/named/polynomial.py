"""`polynomial:H,degree=Q`, the sign of a polynomial in H features."""

from vcdim.core.combinatorics import binomial
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.linear import LinearClass
from vcdim.families.spec import Spec
from vcdim.families.theorem import BEYOND
from vcdim.shapes.examples import Examples, Fit

with lazy_imports():
    from vcdim.shapes import linear_members


class Polynomial(LinearClass):
    example = "polynomial:2,degree=2"
    meaning = "the sign of a polynomial in 2 features"
    options = ("degree",)

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "Polynomial":
        return cls(spec.size("the number of features"), spec.number("degree", least=0))

    def __init__(self, features: int, degree: int) -> None:
        self.name = f"polynomial:{features},degree={degree}"
        self.features = features
        self.degree, self.has_thresholds = degree, degree > 0
        self.terms = binomial(features + degree, degree, cap=BEYOND)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        return linear_members.polynomial(examples, budget, self.features, self.degree)
