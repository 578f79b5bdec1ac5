"""The reference definition of ellipses."""

from vcdim.checking.reference_shapes import Classifier, Definition, Reader, Shapes, Stated
from vcdim.checking.reference_shapes.linear import coefficients, sign_of
from vcdim.core.bits import labeling_of
from vcdim.core.lazy import lazy_imports
from vcdim.families.spec import Spec

with lazy_imports():
    from vcdim.families.named import ellipses


def _ellipses(shapes: Shapes, spec: Spec) -> int:
    """The class's own code proposes each conic, which is tested and evaluated here."""
    found = []
    for labeling, form in ellipses.quadratic_forms(shapes.points, shapes.budget).items():
        a, b, c, d, e, f = ellipses.conic(shapes.points, labeling, form, shapes.budget)
        if a > 0 and 4 * a * c > b * b:
            values = (
                a * x * x + b * x * y + c * y * y + d * x + e * y + f for x, y in shapes.points
            )
            found.append(labeling_of(value < 0 for value in values))
    return shapes.set_of(found)


DEFINITIONS: dict[str, Definition] = {"ellipses": _ellipses}


def _ellipse(spec: Spec, member: Stated) -> Classifier:
    terms = coefficients(member, 2)
    a, b, c = (terms.get(term, 0) for term in [(0, 0), (0, 1), (1, 1)])
    member.require(a < 0 and 4 * a * c > b * b, "positive only inside an ellipse")
    return sign_of(terms)


MEMBERS: dict[str, Reader] = {"ellipses": _ellipse}
