"""What a model and a table guarantee."""

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib.util import find_spec
from time import monotonic
from typing import TYPE_CHECKING, Unpack

import numpy as np

from vcdim.assessment import cautions, tallying
from vcdim.assessment.data.examples import Examples, Roles
from vcdim.assessment.data.splitting import Split, split_examples
from vcdim.assessment.dependence.checks import DependenceChecks
from vcdim.assessment.options import EvaluationOptions
from vcdim.assessment.report import ErrorBars
from vcdim.assessment.results.assessment import Assessment
from vcdim.assessment.saving import check_model_path, save_model
from vcdim.bounds.answers import nearest_float
from vcdim.core.arguments import probability, whole_number
from vcdim.core.errors import InputError
from vcdim.core.files import check_output_path
from vcdim.core.lazy import lazy_imports
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.search.settings import MOST_THREADS

with lazy_imports():  # they need scikit-learn or matplotlib
    from vcdim.assessment import assess_inputs, fitting, guarantees, learners
    from vcdim.assessment.dependence import leaks
    from vcdim.assessment.fitting import measure
    from vcdim.assessment.report.page import python_call, write_report

if TYPE_CHECKING:
    from vcdim.assessment.data.dataset import Dataset
    from vcdim.assessment.learners import Learner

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
    time: object = None,
    independent: bool = False,
    unlabelled: str = "count",
    prevalence: object = None,
    max_error: object = None,
    min_recall: object = None,
    learning_curve: bool = False,
    html: str | os.PathLike[str] | None = None,
    save: str | os.PathLike[str] | None = None,
    categorical: str | Iterable[str | int] | None = None,
    exclude: str | Iterable[str | int] | None = None,
    threads: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> Assessment:
    """Fits a copy of a classifier to a random part of the rows, and bounds its error on new ones.

    The result's `holdout_risk` and `risk` each hold except with probability `delta`, for the fitted
    copy in its `model`. Its `guarantee` is the first, or the second if no row is held out.

    Args:
        estimator: A scikit-learn classifier or pipeline, or a name such as "logistic".
        X: The rows, as for `fit`; or a file or DataFrame that has the `target` too.
        y: The labels.
        target: Instead of `y`, the column of X that holds them.
        params: Changes to the estimator's settings.
        epsilon: The accuracy for which the result gives sample sizes.
        delta: The probability with which a guarantee may fail.
        holdout: The share of the rows that is held out. For "ising", "integer" and "short-tree" it
            may be 0.
        seed: For the split, and for any `random_state` that is not set.
        by: Rates are also given for each of its values. Like `group` and `time`, it names a column,
            or has a value for each row.
        group: Rows with one value belong together, and whole groups are held out.
        time: The rows are a series, and the latest are held out.
        independent: Vouches that the rows are independent. Without this, copies count once, and
            rows that show oversampling, subjects or spells in time are refused.
        unlabelled: A row without a true label counts as an error, unless this is "skip".
        prevalence: The labels' shares in use, such as {"ill": 0.01}.
        max_error: A gate: the result has `passed` only if its `guarantee`, and that of each part,
            is within this.
        min_recall: A gate on each recall: one number, or a dict by label.
        learning_curve: Whether to estimate the error at smaller sizes too.
        html: A file to write a report to.
        save: A file for the fitted model, which `skops.io.load` reads.
        categorical: Columns that hold categories even if they look like numbers.
        exclude: Columns that are not to be features. They are still checked for subjects and times.
        threads: How many the fit and the checks use. By default each library decides. An `n_jobs`
            that the estimator states is kept.
        **reading: The keywords of `finite_class`; `columns` chooses the features.

    Examples:
        >>> from sklearn.datasets import load_breast_cancer
        >>> result = assess("linear-svm", *load_breast_cancer(return_X_y=True))
        >>> result.dimension, result.holdout_risk < 0.15, result.risk < 0.5
        (31, True, True)
    """
    arguments = dict(locals())
    started, roles = monotonic(), Roles(by, group, time)
    gap, asked = probability(epsilon, "epsilon"), EvaluationOptions.checked(arguments)
    share = probability(holdout, "the held-out share", zero=True)
    seed = whole_number(seed, "the seed", 0, 2**64 - 1)
    if threads is not None:
        threads = whole_number(threads, "the number of threads", 1, MOST_THREADS)
    check_output_path("the report", html, X)
    check_model_path(save, X, html)
    if find_spec("sklearn") is None:
        raise InputError(
            "assess needs scikit-learn; in vcdim's folder run: pip install '.[sklearn]'"
        )
    learner = learners.learner(estimator, params, seed)
    if not share:
        _check_without_holdout(learner, roles)
    options = ReadOptions.checked(reading)
    request = assess_inputs.Request(
        X, y, target, roles, asked.skips_unlabelled, categorical, exclude, options
    )
    source = assess_inputs.source_for(request, learner)
    if learner.is_short:
        _check_two_labels(learner, source.examples)
        learner.estimator.set_params(delta=asked.delta, independent=True)  # checked below
    notes = len(source.examples.notes)
    split, data = _split_and_read(source, learner, share, seed)
    with learners.on_threads(learner.estimator, threads):
        checks = DependenceChecks(source.examples, source.variables(data), asked.independent)
        if not source.are_columns_chosen:
            leaks.check_label_again(checks.variables, source.examples)
        copies = checks.join_rows()
        if checks.examples is not source.examples:
            # The checks needed the columns, and reading those needed a split, which cut the units.
            source.examples.notes[notes:] = checks.notes
            source.examples = checks.examples
            split, data = _split_and_read(source, learner, share, seed)
        source.forget()
        examples = source.examples
        of_data, standard = (
            asked.fields(examples, epsilon=gap, holdout=share),
            asked.standard(examples),
        )

        fit = fitting.fit(learner, data, examples, split.training, split.held_out)
        rows, wrong = np.concatenate(split[:2]), np.empty(len(examples), np.int8)
        wrong[rows] = fit.predicted.codes != examples.truth.codes[rows]
        fields = guarantees.of_fit(learner, fit, data, examples, split, gap, asked, standard)
        bound = fields["labelled_risk"] or fields["guarantee"]
        checks.check_fit(wrong, split.held_out if share else split.training, bound)
        curve = None
        if learning_curve:
            sides = split if share else split_examples(examples, _CURVE_HOLDOUT, seed)
            curve = tuple(measure(learner, data, examples, *sides[:2]))
    risks = {"held-out guarantee": fields["holdout_risk"], "training guarantee": fields["risk"]}
    commonest, guessing = tallying.guessing(examples, standard, fields["basis"])
    for_training = _FOR_A_RULE if learner.is_short else _FOR_A_CLASS
    result = Assessment(
        **of_data,
        **fields,
        learning_curve=curve,
        copies=copies,
        guessing_error=guessing,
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
            *cautions.about_rows(checks.variables, examples),
            *cautions.about_labels(of_data["labels"]),
            *cautions.about_guarantees(commonest, guessing, risks),
            *(f"the fit warned, which voids no guarantee: {text}" for text in fit.complaints),
            *cautions.about_independence(examples, asked.independent),
        ),
        method=_method(examples, share),
        assumptions=(
            _CHOSEN_BLIND,
            *asked.assumptions(examples),
            *for_training * (fields["risk"] is not None),
        ),
        stats={"seconds": round(monotonic() - started, 3)},
        _figure_data=ErrorBars(),
    )
    if save is not None:
        save_model(result.model, save)
    if html is not None:
        write_report(result, html, python_call(assess, arguments))
    return result


def _split_and_read(
    source: "assess_inputs.TableSource | assess_inputs.ArraySource",
    learner: "Learner",
    share: Fraction,
    seed: int,
) -> tuple[Split, "Dataset"]:
    split = split_examples(source.examples, share, seed)
    shaping = fitting.rows_to_fit(learner, source.examples, split.training)
    if learner.is_short:
        shaping = shaping[learner.estimator.design_rows(len(shaping))]
    return split, source.dataset(split.training, shaping)


def _method(examples: Examples, share: Fraction) -> str:
    if not share:
        return "a prior over short rules"
    return "split in time" if examples.times else "random split"


def _check_without_holdout(learner: "Learner", roles: Roles) -> None:
    if not learner.is_short:
        raise InputError(
            "the held-out share can be 0 only for ising, integer and short-tree, which certify "
            f"themselves; {learner.name} needs rows to be held out"
        )
    if roles.group is not None:
        raise InputError(
            "a guarantee for a new group needs groups to be held out, so not a share of 0"
        )
    if roles.time is not None:
        raise InputError(
            "a guarantee for later rows needs some to be held out, so not a share of 0"
        )


def _check_two_labels(learner: "Learner", examples: Examples) -> None:
    if (count := len(examples.truth.values)) > 2:
        raise InputError(f"{learner.name} is for two labels, but {examples.place} has {count:,}")
