"""A table of the growth function: each row is a result of its own."""

from dataclasses import replace

from vcdim.checking.checkers import growth_labelings
from vcdim.checking.claims import Given, Proof, compare
from vcdim.checking.saved import Refuted, Saved
from vcdim.errors import quoted

_SHARED = "format", "quantity", "kind", "class", "class_kind"


def check(saved: Saved, given: Given) -> Proof:
    caveats: list[str] = []
    unchecked: list[str] = []
    rows = saved.list_of("rows", dict)
    if not rows:
        raise Refuted("the table has no row")
    for place, keys in enumerate(rows, 1):
        row = replace(saved, name=f"{saved.name}, row {place}", keys=keys)
        try:
            shared = {**saved.keys, "kind": "labelings"}
            compare(row, shared, _SHARED)
            proof = growth_labelings.check(row, given)
        except Refuted as fault:
            raise Refuted(f"in row {place}, {fault}") from None
        caveats += proof.caveats
        unchecked += (key for key in keys if key not in (*proof.checked, *_SHARED))
    named = ", ".join(map(quoted, dict.fromkeys(unchecked)))
    return Proof(
        f"each of the {len(rows):,} rows holds; in the last, {proof.finding}",
        ("rows", *{"class", "class_kind"}.intersection(proof.checked)),
        (*dict.fromkeys(caveats), f"Not checked in the 'rows': {named}."),
    )
