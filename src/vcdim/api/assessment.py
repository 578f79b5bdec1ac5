"""What a model and a table guarantee."""

import os
import time
from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from vcdim.api.figures import errors_and_guarantees
from vcdim.arguments import probability, whole_number
from vcdim.assessment.report import check_report_path, python_call, write_report
from vcdim.bounds.answers import nearest_float
from vcdim.errors import InputError
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.results.assessment import Assessment

if TYPE_CHECKING:
    from vcdim.assessment.estimators import Learner
    from vcdim.assessment.examples import Examples

_CHOSEN_BLIND = (
    "the model, its settings, the columns and the seed were chosen without looking at these rows"
)
_FOR_A_CLASS = (
    "for the training guarantee, new rows have the same labels and kinds of column as these, "
    "and empty cells only in the same columns",
    "for the training guarantee, rounding in the model's arithmetic changes no prediction",
)
_FOR_A_RULE = ("for the training guarantee, new rows have one of these two labels",)
_REFITTED = "the estimator was already fitted; the guarantees are for a fresh copy, `.model`"
_CURVE_HOLDOUT = Fraction(3, 10)  # where the model itself holds nothing out


def assess(
    estimator: object,
    X: object,
    y: object = None,
    *,
    target: str | int | None = None,
    params: Mapping[str, object] | Iterable[str] = (),
    epsilon: object = 0.05,
    delta: object = 0.05,
    holdout: object = 0.3,
    seed: int = 0,
    by: object = None,
    group: object = None,
    max_error: object = None,
    learning_curve: bool = False,
    html: str | os.PathLike[str] | None = None,
    categorical: str | Iterable[str | int] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Assessment:
    """Fits a copy of a classifier to a random part of the rows, and bounds its error on new ones.

    `estimator` is a scikit-learn classifier or pipeline, or a name such as "logistic"; `params`
    changes its settings. X and y are as for `fit`; or X is a file or DataFrame, and `target` names
    its column of labels. `holdout` is the share of the rows that is held out; for "ising",
    "integer" and "short-tree" it may be 0. `learning_curve` also estimates the error at smaller
    sizes. `by`, `group`, `max_error` and `html` are as for `certify`. For a table, `columns`
    chooses the features, `categorical` names columns that hold categories even if they look like
    numbers, and the rest is as for `finite_class`.

    The result's `holdout_risk` and `risk` each hold except with probability `delta`, for the fitted
    copy in its `model`. Its `guarantee` is the first, or the second if no row is held out.

    >>> from sklearn.datasets import load_breast_cancer
    >>> result = assess("linear-svm", *load_breast_cancer(return_X_y=True))
    >>> result.dimension, result.holdout_risk < 0.15, result.risk < 0.5
    (31, True, True)
    """
    arguments = dict(locals())
    from vcdim.assessment import cautions, terms

    started = time.monotonic()
    gap, asked = probability(epsilon, "epsilon"), terms.Terms.checked(delta, max_error)
    share = probability(holdout, "the held-out share", zero=True)
    seed = whole_number(seed, "the seed", 0, 2**64 - 1)
    check_report_path(html, X)
    if find_spec("sklearn") is None:
        raise InputError(
            "assess needs scikit-learn; in vcdim's folder run: pip install '.[sklearn]'"
        )
    from vcdim.assessment import estimators, fitting, guarantees, leaks, sources
    from vcdim.assessment.learning_curve import measure

    learner = estimators.learner(estimator, params, seed)
    if not share:
        _check_without_holdout(learner, group)
    request = sources.Request(X, y, target, by, group, categorical, ReadOptions.checked(reading))
    source = sources.source_for(request, learner)
    split = fitting.split_examples(source.examples, share, seed)
    training = shaping = split[0]
    if learner.is_short:
        _check_two_labels(learner, source.examples)
        learner.estimator.delta = asked.delta
        shaping = training[learner.estimator.design_rows(len(training))]
    data = source.dataset(training, shaping)
    examples = source.examples

    fit = fitting.fit(learner, data, examples, *split)
    fields = asked.fields(examples, epsilon=gap, holdout=share)
    fields |= guarantees.of_fit(learner, fit, data, examples, split, gap, asked.delta)
    if learning_curve:
        curve_split = split if share else fitting.split_examples(examples, _CURVE_HOLDOUT, seed)
        fields["learning_curve"] = tuple(measure(learner, data, examples, *curve_split))
    risks = {"held-out guarantee": fields["holdout_risk"], "training guarantee": fields["risk"]}
    for_training = _FOR_A_RULE if learner.is_short else _FOR_A_CLASS
    result = Assessment(
        **fields,
        model_name=learner.name,
        model=fit.model,
        columns=data.columns,
        features=data.features,
        epsilon=nearest_float(gap),
        seed=seed,
        refitted=learner.came_fitted,
        sha256=source.sha256,
        warnings=(
            *[_REFITTED] * learner.came_fitted,
            *leaks.about_columns(data, examples),
            *cautions.about_rows(data.cells, examples),
            *cautions.about_labels(fields["labels"]),
            *cautions.about_guarantees(fields["labels"], risks),
            *(f"the fit warned, which voids no guarantee: {text}" for text in fit.complaints),
            *cautions.about_independence(examples),
        ),
        method="random split" if share else "a prior over short rules",
        assumptions=(
            *(terms.sampling(examples), _CHOSEN_BLIND, terms.EACH_ROW_ALONE),
            *for_training * (fields["risk"] is not None),
            terms.for_rates(examples),
        ),
        stats={"seconds": round(time.monotonic() - started, 3)},
    )
    if html is not None:
        write_report(result, html, python_call(assess, arguments))
    return result._drawn_by(errors_and_guarantees)


def _check_without_holdout(learner: "Learner", group: object) -> None:
    if not learner.is_short:
        raise InputError(
            "the held-out share can be 0 only for ising, integer and short-tree, which certify "
            f"themselves; {learner.name} needs rows to be held out"
        )
    if group is not None:
        raise InputError(
            "a guarantee for a new group needs groups to be held out, so not a share of 0"
        )


def _check_two_labels(learner: "Learner", examples: "Examples") -> None:
    if (count := len(examples.truth.values)) > 2:
        raise InputError(f"{learner.name} is for two labels, but {examples.place} has {count:,}")
