"""What the predictions of a model that is already trained guarantee."""

import os
from dataclasses import replace
from time import monotonic
from typing import Unpack

import numpy as np

from vcdim.api.figures import errors_and_guarantees
from vcdim.assessment import cautions, tally, tested
from vcdim.assessment.dependence import Signs
from vcdim.assessment.examples import Roles
from vcdim.assessment.terms import Terms
from vcdim.errors import InputError, option
from vcdim.files import check_output_path
from vcdim.lazy import lazy_imports
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.results.certification import Certification, ModelRisk

with lazy_imports():  # it needs matplotlib
    from vcdim.assessment.report import python_call, write_report

_NEW_ROWS = (
    "the rows are new to the model: they played no part in training it, in tuning it, or in "
    "choosing the models to compare"
)


def certify(
    truth: object,
    predictions: object = None,
    *,
    model: object = None,
    X: object = None,
    table: object = None,
    by: object = None,
    group: object = None,
    time: object = None,
    independent: bool = False,
    unlabelled: str = "count",
    prevalence: object = None,
    baseline: object = None,
    delta: object = 0.05,
    max_error: object = None,
    min_recall: object = None,
    html: str | os.PathLike[str] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Certification:
    """Bounds the error of a trained model, from rows that are new to it. Nothing is fitted.

    Args:
        truth: The true labels, or their column in `table`.
        predictions: A model's labels, or their column. A dict, a DataFrame or several columns hold
            those of several models, which share `delta` so that the best may be picked.
        model: Instead of predictions, anything with `predict`, or a dict of such.
        X: The rows to apply `model` to.
        table: A file or a DataFrame.
        by: Rates are also given for each of its values. Like `group` and `time`, it names a column,
            or has a value for each row.
        group: Only whole groups need be independent, and the guarantee is for a new group.
        time: The rows are a series, in which errors may come in runs.
        independent: Vouches that the rows are independent. Without this, `group` or `time`, rows
            that show copies, subjects or a trend in time are refused.
        unlabelled: A row without a true label counts as an error, unless this is "skip".
        prevalence: The labels' shares in use, such as {"ill": 0.01}.
        baseline: A column, predictions or a model to give the `difference` from.
        delta: The probability with which the guarantee may fail.
        max_error: A gate: the result has `passed` only if its `guarantee`, and that of each part,
            is within this.
        min_recall: A gate on each recall: one number, or a dict by label.
        html: A file to write a report to.
        **reading: How to read a file or table; `finite_class` lists these keywords.

    Examples:
        >>> result = certify([0, 1] * 85 + [0], [0, 1] * 82 + [1, 0] * 3 + [1])
        >>> result.models[0].errors, round(result.guarantee, 7)
        (7, 0.0755111)
    """
    arguments = dict(locals())
    started, asked, roles = monotonic(), Terms.checked(arguments), Roles(by, group, time)
    check_output_path("the report", html, table)
    if (predictions is None) == (model is None) or (model is None) != (X is None):
        raise InputError("give either the predictions, or a fitted model and its rows X")
    if group is not None and time is not None:
        raise InputError(
            f"{option('group')} takes the groups as independent, so {option('time')} would have "
            "no effect; give one of the two"
        )
    options = ReadOptions.checked(reading)
    options.refuse(["columns"], "certify, which takes the columns that it is told")
    request = tested.Request(truth, predictions, baseline, roles, asked.skips_unlabelled)
    if table is None:
        options.refuse_all_but((), "labels that are not read from a table")
        test = tested.from_arrays(request, model, X)
    elif model is None:
        test = tested.from_table(request, table, options)
    else:
        raise InputError("a table holds the predictions; give a model its rows as X")
    examples, answers = test.examples, test.answers()
    fields = asked.fields(examples)

    signs = Signs(examples, test.variables, asked.independent)
    copies = signs.check_table(examples.groups.codes if examples.groups else None, for_a_fit=False)
    for one in answers:
        signs.check_errors(one.codes != examples.truth.codes, np.arange(len(examples)))
        signs.check_order_of_errors(one.codes)

    counted = examples if asked.independent else tally.in_blocks(examples, answers, examples)
    standard = replace(asked.standard(examples, copies), delta=asked.delta / len(test.predicted))
    outcomes = {name: tally.Outcomes(counted, one) for name, one in test.predicted.items()}
    models = []
    for name, outcome in outcomes.items():
        errors, estimate = tally.errors(counted, outcome.predicted)
        evidence = standard.errors(outcome.tally, examples.truth.names)
        models.append(ModelRisk(name, errors, standard.bound(evidence)[0], estimate, evidence))
    best = min(models, key=lambda one: one.risk).name
    fields |= outcomes[best].fields(standard, asked.limits(examples))
    commonest, guessing = tally.guessing(examples, standard, fields["basis"])
    result = Certification(
        **fields,
        class_name=None,
        model_name=best,
        models=tuple(models),
        difference=outcomes[best].difference(test.baseline, standard) if test.baseline else None,
        copies=copies,
        blocks=len(counted.groups.values) if examples.times and counted.groups else None,
        guessing_error=guessing,
        sha256=test.sha256,
        warnings=(
            *cautions.about_labels(fields["labels"]),
            *cautions.about_guarantees(commonest, guessing, {"guarantee": fields["guarantee"]}),
            *cautions.about_independence(examples, asked.independent),
        ),
        method="errors on new rows",
        assumptions=(_NEW_ROWS, *asked.assumptions(examples)),
        stats={"seconds": round(monotonic() - started, 3)},
    )
    if html is not None:
        write_report(result, html, python_call(certify, arguments))
    return result._drawn_by(errors_and_guarantees)
