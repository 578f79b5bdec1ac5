"""From a fit to the fields of an assessment that state its guarantees."""

from dataclasses import asdict, replace
from fractions import Fraction
from typing import Any

import numpy as np

from vcdim.assessment import mapping, tally
from vcdim.assessment.dataset import Dataset, gap_columns
from vcdim.assessment.estimators import Learner
from vcdim.assessment.examples import Examples
from vcdim.assessment.fitting import Fit
from vcdim.assessment.preprocessing import Features, InfiniteDimension, NoBound
from vcdim.assessment.splitting import Split
from vcdim.assessment.terms import Terms
from vcdim.bounds.priors import prior
from vcdim.bounds.tallies import Standard
from vcdim.families.models import holdout_needed, rule_guarantee, training_guarantee


def of_fit(
    learner: Learner,
    fit: Fit,
    data: Dataset,
    examples: Examples,
    split: Split,
    epsilon: Fraction,
    terms: Terms,
    standard: Standard,
) -> dict[str, Any]:
    trained, delta = examples.take(split.training), standard.delta
    on_training, on_held_out = fit.predicted.split(len(trained))
    errors = tally.errors(trained, on_training)[0]
    fields: dict[str, Any] = {
        "training_rows": len(trained),
        "training_errors": errors,
        "holdout_rows": len(split.held_out),
        "holdout_errors": 0,
        "holdout_risk": None,
        "holdout_needed": holdout_needed(epsilon, delta),
        "model_class": None,
        "reason": _dependence(examples),
        **training_guarantee(None, len(trained), errors, epsilon, delta),
    }
    if not learner.is_short:
        fields |= _by_class(fit.model, data, trained, errors, epsilon, standard)
    else:
        short = fit.model[-1] if data.is_table else fit.model
        fields["rule"] = rule = short.describe(data.names)
        if not _dependence(examples):
            rows = np.flatnonzero(~short.design_rows(len(trained)))
            counted = examples.take(split.training[rows], split.unlabelled)
            errors = tally.errors(counted, on_training.take(rows))[0]
            fields |= rule_guarantee(rule, len(rows), errors, delta, standard.unique_share)
            fields["kind"] = "rule"
        if not len(split.held_out):
            # Only a bound that holds for all rules at once may use the rows that chose the rule.
            for_all = replace(standard, delta=delta * prior(rule))
            outcomes = tally.Outcomes(counted, on_training.take(rows))
            return fields | outcomes.fields(for_all, terms.limits(examples))

    held = examples.take(split.held_out, split.unlabelled)
    if not terms.independent:
        held = tally.in_blocks(held, [on_held_out], examples)
    fields |= tally.Outcomes(held, on_held_out).fields(standard, terms.limits(examples))
    if held.groups:
        fields["holdout_needed"] = None
        fields["blocks"] = None if examples.groups else len(held.groups.values)
    return fields | {
        "holdout_errors": fields["rates"][0].count,
        "holdout_risk": fields["guarantee"],
    }


def _dependence(examples: Examples) -> str | None:
    """Why there is no training guarantee, whatever the model."""
    if examples.groups:
        return "the rows of a group are not independent"
    return "the training rows are a series in time" if examples.times else None


def _by_class(
    model: Any, data: Dataset, trained: Examples, errors: int, epsilon: Fraction, standard: Standard
) -> dict[str, Any]:
    given = Features.of(data.features, gap_columns(data.cells), sparse=hasattr(data.X, "nnz"))
    try:
        found = mapping.class_of(model, given, len(trained.truth.values))
    except NoBound as why:
        return {"reason": str(why), "dimension_infinite": isinstance(why, InfiniteDimension)}
    rows = None if _dependence(trained) else len(trained)
    return {
        "model_class": asdict(found),
        **training_guarantee(found, rows, errors, epsilon, standard.delta, standard.unique_share),
    }
