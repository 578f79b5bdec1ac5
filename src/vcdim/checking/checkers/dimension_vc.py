"""A VC dimension: a shattered set proves its lower bound, and a refutation its upper bound."""

from vcdim.checking.claims import Given, Proof, interval
from vcdim.checking.refutation import check_refutation
from vcdim.checking.saved import Refuted, Saved
from vcdim.checking.witness import read_witness, recount
from vcdim.errors import quoted
from vcdim.lazy import lazy_imports

with lazy_imports():
    from vcdim.bounds.balls import log
    from vcdim.checking.theorem import apply_again, follow_record

LOWER_ONLY = (
    "This proves the lower bound only. The upper bound rests on the search of the 'class' named."
)


def check(saved: Saved, given: Given) -> Proof:
    (lower, upper), witness = interval(saved, least=-1), read_witness(saved)
    if saved.get("class_kind", str) in ("theorem", "growth-function"):
        return _without_search(saved, given, upper)
    if saved.keys.get("infinite"):
        raise Refuted("a finite class has no infinite dimension")
    if (
        saved.has("source")
        and saved.part("source").has("transposed")
        and saved.keys.get("kind") != "dual"
    ):
        raise Refuted("the witness is for the transposed table")
    if len(witness) < lower:
        raise Refuted(
            f"the witness has {len(witness)} points, but the lower bound is {quoted(lower)}"
        )
    if witness and upper is not None and len(witness) > upper:
        raise Refuted(f"the witness has {len(witness)} points, but the upper bound is {upper}")

    needed = 2 ** len(witness) if witness or lower >= 0 else 0
    found = recount(saved, given, witness, needed, needed)
    if found.labelings < needed:
        raise Refuted(f"the witness gets {found.labelings:,} labelings, and needs {quoted(needed)}")
    if found.labelings and upper == -1:
        raise Refuted("the class has a member, so its dimension is not -1")
    finding = "the result claims no shattered set"
    if lower >= 0:
        shown = f"{found.subject} shatters the {len(witness)} points of the witness"
        finding = f"{shown}, so its VC dimension is at least {lower}"
    checked, caveats = ("lower", *found.checked), (LOWER_ONLY, *found.caveats)
    if not saved.has("refutation"):
        return Proof(finding, checked, caveats)

    covered, stats = check_refutation(saved, given)
    if stats["rechecked_units"] < stats["units"]:
        return Proof(finding, checked, (*caveats, covered), stats)
    counts = "The counts of nodes in 'refutation' are those of the first search."
    return Proof(finding, (*checked, "upper", "exact", "refutation"), (covered, counts), stats)


def _without_search(saved: Saved, given: Given, upper: int | None) -> Proof:
    if saved.get("class_kind", str) == "theorem":
        return apply_again(
            saved, given, "the VC dimension", lambda family: family.known_dimension()
        )
    if upper is None:
        return follow_record(saved, given, 0, 0, None)
    return follow_record(saved, given, 0, upper + 1, lambda: (upper + 1) * log(2))
