"""A dual VC dimension is the VC dimension of the transposed table."""

from dataclasses import replace

from vcdim.checking import classes
from vcdim.checking.checkers import dimension_vc
from vcdim.checking.claims import Given, Proof
from vcdim.checking.relatives import check_theorem, is_by_theorem
from vcdim.checking.saved import Refuted, Saved
from vcdim.families.base import FiniteClass


def check(saved: Saved, given: Given) -> Proof:
    if is_by_theorem(saved):
        return check_theorem(saved, given)
    if saved.get("class_kind", str) != "table":
        dual = f"dual({classes.built_in(saved, FiniteClass).name})"
        saved = replace(saved, keys={**saved.keys, "class": dual, "class_kind": "enumerated"})
    elif not saved.part("source").has("transposed"):
        raise Refuted("the result is not for the transposed table")
    proof = dimension_vc.check(saved, given)
    is_table = saved.keys["class_kind"] == "table"
    return proof._replace(finding="transposed, " * is_table + proof.finding)
