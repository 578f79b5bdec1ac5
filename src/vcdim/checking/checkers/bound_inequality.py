"""A risk, gap or failure probability, from its inequality evaluated again."""

from vcdim.bounds import answers
from vcdim.checking.claims import Given, Proof, compare
from vcdim.checking.guarantees import (
    describe,
    exact_input,
    read_inequality,
    read_subject,
    sample_count,
)
from vcdim.checking.saved import Refuted, Saved


def check(saved: Saved, given: Given) -> Proof:
    inequality, exact = read_inequality(saved), saved.part("given")
    if exact.has("ghost_size"):
        inequality = inequality.with_ghost_size(sample_count(exact, "ghost_size"))
    subject, proof = read_subject(saved, given, inequality)
    samples = sample_count(saved, "samples")
    errors = saved.integer("errors") if saved.has("errors") else None
    if errors is not None and errors > samples:
        raise Refuted("there are more errors than samples")
    if exact.has("epsilon"):
        what, epsilon = "failure probability", exact_input(saved, "epsilon")
        result = answers.failure_probability(subject, samples, errors, epsilon, inequality)
    else:
        what, delta = "gap" if errors is None else "risk", exact_input(saved, "delta")
        result = answers.risk_bound(subject, samples, errors, delta, inequality)
    numbers = "risk", "gap", "epsilon", "delta", "log10_delta", "errors", "vacuous"
    compare(saved, result.to_dict(), (*numbers, "guaranteed", "question", "as_published"))
    proof = proof._replace(checked=(*proof.checked, *numbers))
    if result.reason:
        return proof._replace(finding="the result claims no guarantee, and there is none")
    return proof._replace(finding=f"{describe(inequality, subject)} gives this {what}")
