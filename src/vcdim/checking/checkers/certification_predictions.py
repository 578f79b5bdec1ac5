"""Rechecks a certification's guarantees and rates from its counts of errors."""

from vcdim.bounds.proportions import at_most
from vcdim.bounds.rates import proportion
from vcdim.checking import evaluations
from vcdim.checking.claims import Given, Proof, compare, refuse_file
from vcdim.checking.evaluations import size
from vcdim.checking.guarantees import exact_input
from vcdim.checking.saved import Refuted, Saved


def check(saved: Saved, given: Given) -> Proof:
    refuse_file(saved, given)
    models = {one.get("name", str): one for one in evaluations.entries(saved, "models")}
    name, rows = saved.get("model_name", str), size(saved, "rows")
    if name not in models or len(models) < len(saved.keys["models"]):
        raise Refuted("the model is not among the 'models', or two of them share a name")
    groups = size(saved, "groups", 2) if saved.has("groups") else None
    share, risks = exact_input(saved, "delta") / len(models), {}
    for key, one in models.items():
        errors, estimate = one.integer("errors"), evaluations.mean(one)
        if errors > rows or (groups is None and estimate != errors / rows):
            raise Refuted("a model's errors do not agree with the rows")
        risks[key] = at_most(proportion(errors, rows, estimate, groups), share)
        compare(one, {"risk": risks[key]}, ["risk"])
    if risks[name] > min(risks.values()):
        raise Refuted("another of the 'models' is better")
    evaluations.check_gate(saved, risks[name])
    rate = evaluations.check_rates(saved, rows, groups, share)
    if (rate.count, rate.estimate) != (
        models[name].integer("errors"),
        evaluations.mean(models[name]),
    ):
        raise Refuted("the model's errors are not those in 'confusion' and 'rates'")
    trust = "The predictions were not read again, so the counts in 'models' are taken on trust."
    return Proof(
        "the guarantees and rates follow from the saved counts of errors",
        (*evaluations.CHECKED, "models"),
        (trust, *evaluations.trusted_means(saved)),
    )
