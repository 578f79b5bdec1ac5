"""One module for each quantity and kind, named QUANTITY_KIND.

Its `check(saved, given)` returns a Proof or raises Refuted. It first tests that the result agrees
with itself, and only then recomputes. A dimension's checker gets only a class that was searched.
"""

import sys

from vcdim import plugins
from vcdim.checking import classes
from vcdim.checking.claims import Given, Proof
from vcdim.checking.saved import Saved
from vcdim.errors import InputError, quoted
from vcdim.lazy import lazy_imports

with lazy_imports():
    from vcdim.checking import theorem
    from vcdim.checking.ising_constructions import check_construction


def prove(saved: Saved, given: Given) -> Proof:
    """Passes a result to the checker for its quantity and kind."""
    quantity, kind, package = saved.get("quantity", str), saved.keys["kind"], sys.modules[__name__]
    if (name := f"{quantity}-{kind}") not in plugins.names_in(package):
        of_kind = "" if kind is None else f" of the kind {quoted(kind)}"
        raise InputError(
            f"{saved.name}: verify cannot check the quantity {quoted(quantity)}{of_kind}"
        )
    if quantity == "dimension" and saved.has("construction"):
        return check_construction(saved, given)
    if quantity == "dimension" and not classes.is_searched(saved):
        return theorem.check_dimension(saved, given)
    proof: Proof = plugins.load(package, name).check(saved, given)
    return proof
