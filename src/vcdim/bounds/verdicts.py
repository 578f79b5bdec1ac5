"""All the figures of an evaluation that follow from its counts, for the result and for `verify`."""

from collections.abc import Sequence
from typing import Any

from vcdim.bounds.gates import Limits, gates
from vcdim.bounds.prevalence import rates_in_use
from vcdim.bounds.tallies import Standard, Tally


def figures(
    tally: Tally, standard: Standard, limits: Limits, labels: Sequence[str], parts: Sequence[str]
) -> dict[str, Any]:
    evidence = standard.errors(tally, labels)
    guarantee, basis = standard.bound(evidence)
    labelled = None
    if any(tally.unlabelled.values()):
        labelled = standard.bound(standard.errors(tally, labels, unlabelled=False))[0]
    in_use = tuple(rates_in_use(tally, standard, labels)) if standard.prevalence else ()
    return {
        "guarantee": guarantee,
        "basis": basis,
        "error_seen": standard.seen(evidence, basis),
        "evidence": evidence,
        "labelled_risk": labelled,
        "rates_in_use": in_use,
        **gates(tally, standard, limits, labels, parts),
    }
