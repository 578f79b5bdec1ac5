"""Rechecks a certification's guarantees and rates from its counts of errors."""

from fractions import Fraction

from vcdim.bounds import differences
from vcdim.bounds.proportions import at_most
from vcdim.bounds.rates import proportion
from vcdim.checking import evaluations, verdicts
from vcdim.checking.claims import Given, Proof, compare, refuse_file
from vcdim.checking.evaluations import entries, size
from vcdim.checking.guarantees import exact_input
from vcdim.checking.saved import Refuted, Saved


def check(saved: Saved, given: Given) -> Proof:
    refuse_file(saved, given)
    models = {one.get("name", str): one for one in entries(saved, "models")}
    name, rows = saved.get("model_name", str), size(saved, "rows")
    if name not in models or len(models) < len(saved.keys["models"]):
        raise Refuted("the model is not among the 'models', or two of them share a name")
    groups = size(saved, "blocks") if saved.has("blocks") else None
    if saved.has("groups"):
        groups = size(saved, "groups", 2)
    share = exact_input(saved, "delta") / len(models)
    verdict = verdicts.check(saved, rows, groups, share)
    if sum(verdicts.counted_unlabelled(saved).values()) != verdicts.unlabelled(saved):
        raise Refuted("not all the rows without a label are counted")
    risks = {key: _check_model(saved, one, groups, share) for key, one in models.items()}
    if risks[name] > min(risks.values()):
        raise Refuted("another of the 'models' is better")
    best = models[name].integer("errors"), evaluations.mean(models[name]), risks[name]
    if best != (verdict.error.count, verdict.error.estimate, verdict.guarantee):
        raise Refuted("the model's errors are not those in 'confusion' and 'rates'")
    trusted = "'models'"
    if saved.has("difference"):
        _check_difference(saved, verdict.error.count, groups, share)
        trusted += " and 'difference'"
    return Proof(
        "the guarantees and rates follow from the saved counts of errors",
        (*verdict.checked, "models", "difference"),
        (
            f"The predictions were not read again, so the counts in {trusted} are taken on trust.",
            *evaluations.trusted_means(saved),
        ),
    )


def _check_model(saved: Saved, model: Saved, groups: int | None, delta: Fraction) -> float:
    """Returns its risk."""
    rows, errors, estimate = size(saved, "rows"), model.integer("errors"), evaluations.mean(model)
    if errors > rows or (groups is None and estimate != errors / rows):
        raise Refuted("a model's errors do not agree with the rows")
    if not verdicts.has_evidence(saved):
        risk = at_most(proportion(errors, rows, estimate, groups), delta)
    else:
        own, best = (
            [verdicts.read_evidence(one, groups) for one in entries(holder, "evidence")]
            for holder in (model, saved)
        )
        same_rows = [(one.label, one.rows) for one in own] == [
            (one.label, one.rows) for one in best
        ]
        if not same_rows or sum(one.count for one in own) != errors + len(
            own
        ) * verdicts.unlabelled(saved):
            raise Refuted("a model's evidence does not agree with its errors")
        risk = verdicts.standard(saved, delta).bound(own)[0]
    compare(model, {"risk": risk}, ["risk"])
    return risk


def _check_difference(saved: Saved, errors: int, groups: int | None, delta: Fraction) -> None:
    stated, rows, unlabelled = (
        saved.part("difference"),
        size(saved, "rows"),
        verdicts.unlabelled(saved),
    )
    keys = "worse", "better", "unlabelled"
    worse, better, unknown = found = [
        verdicts.read_evidence(stated.part(key), groups) for key in keys
    ]
    fits = worse.count <= errors and better.count <= rows - errors and unknown.count == unlabelled
    if not fits or {(one.rows, one.groups) for one in found} != {(rows + unlabelled, groups)}:
        raise Refuted("the counts in 'difference' do not agree with the model's errors")
    ends = differences.interval(worse, better, unknown, verdicts.standard(saved, delta))
    if ends != (evaluations.number(stated, "lower"), evaluations.number(stated, "upper")):
        raise Refuted("'difference' does not follow from its counts")
