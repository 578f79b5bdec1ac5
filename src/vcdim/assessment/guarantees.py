"""From a fit to the fields of an assessment that state its guarantees."""

from dataclasses import asdict
from fractions import Fraction
from typing import Any

import numpy as np

from vcdim.assessment import mapping, tally
from vcdim.assessment.dataset import Dataset, gap_columns
from vcdim.assessment.estimators import Learner
from vcdim.assessment.examples import Examples
from vcdim.assessment.fitting import Fit, Places
from vcdim.assessment.preprocessing import Features, InfiniteDimension, NoBound
from vcdim.bounds.priors import prior
from vcdim.bounds.rates import proportion_of
from vcdim.families.models import holdout_guarantee, rule_guarantee, training_guarantee

_DEPENDENT = "the rows of a group are not independent"


def of_fit(
    learner: Learner,
    fit: Fit,
    data: Dataset,
    examples: Examples,
    split: tuple[Places, Places],
    epsilon: Fraction,
    delta: Fraction,
) -> dict[str, Any]:
    trained, held = map(examples.take, split)
    on_training, on_held_out = fit.predicted.split(len(trained))
    errors = tally.errors(trained, on_training)[0]
    fields: dict[str, Any] = {
        "training_rows": len(trained),
        "training_errors": errors,
        "holdout_rows": len(held),
        "holdout_errors": 0,
        "model_class": None,
        "reason": _DEPENDENT if examples.groups else None,
        **training_guarantee(None, len(trained), errors, epsilon, delta),
    }
    if learner.is_short:
        short = fit.model[-1] if data.is_table else fit.model
        fields["rule"] = rule = short.describe(data.names)
        if not examples.groups:
            counted = np.flatnonzero(~short.design_rows(len(trained)))
            trained, on_training = trained.take(counted), on_training.take(counted)
            errors = tally.errors(trained, on_training)[0]
            fields |= rule_guarantee(rule, len(trained), errors, delta) | {"kind": "rule"}
    else:
        fields |= _by_class(fit.model, data, trained, errors, epsilon, delta)

    if not len(held):
        # Only a bound that holds for all rules at once may use the rows that chose the rule.
        rates = tally.confusion_and_rates(trained, on_training, delta * prior(fields["rule"]))
        return (
            fields | rates | holdout_guarantee(None, epsilon, delta) | {"guarantee": fields["risk"]}
        )
    rates = tally.confusion_and_rates(held, on_held_out, delta)
    fields |= rates | holdout_guarantee(proportion_of(rates["rates"][0]), epsilon, delta)
    return fields | {"holdout_errors": rates["rates"][0].count, "guarantee": fields["holdout_risk"]}


def _by_class(
    model: Any, data: Dataset, trained: Examples, errors: int, epsilon: Fraction, delta: Fraction
) -> dict[str, Any]:
    given = Features.of(data.features, gap_columns(data.cells), sparse=hasattr(data.X, "nnz"))
    try:
        found = mapping.class_of(model, given, len(trained.truth.values))
    except NoBound as why:
        return {"reason": str(why), "dimension_infinite": isinstance(why, InfiniteDimension)}
    rows = None if trained.groups else len(trained)
    return {"model_class": asdict(found), **training_guarantee(found, rows, errors, epsilon, delta)}
