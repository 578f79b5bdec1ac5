"""What a model and a table guarantee."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from vcdim.arguments import exact_text, probability, whole_number
from vcdim.bounds.answers import nearest_float
from vcdim.errors import InputError
from vcdim.families.models import holdout_guarantee, training_guarantee
from vcdim.readers.tables import read_table
from vcdim.results.assessment import Assessment

if TYPE_CHECKING:
    from vcdim.assessment.dataset import Dataset

_ALWAYS = (
    "the rows are independent, and drawn like the rows met later",
    "the model, its settings, the columns and the seed were chosen without looking at these rows",
    "the model labels each row by itself",
)
_FOR_TRAINING = (
    "for the training guarantee, new rows have the same labels and kinds of column as these, "
    "and empty cells only in the same columns",
    "for the training guarantee, rounding in the model's arithmetic changes no prediction",
)
_REFITTED = "the estimator was already fitted; the guarantees are for a fresh copy, `.model`"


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
    html: str | os.PathLike[str] | None = None,
    columns: str | Iterable[str | int] | None = None,
    categorical: str | Iterable[str | int] | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    format: str | None = None,
) -> Assessment:
    """Fits a copy of a classifier to a random part of the rows, and bounds its error on new ones.

    `estimator` is a scikit-learn classifier or pipeline, or a name such as "logistic"; `params`
    changes its settings. X and y are as for `fit`; or X is a file or DataFrame, and `target` names
    its column of labels. `holdout` is the share of the rows that is held out. `html` is a file to
    write a report to. For a table, `columns` chooses the features, `categorical` names columns that
    hold categories even if they look like numbers, and the rest is as for `count_labelings`.

    The result's `holdout_risk` and `risk` each hold except with probability `delta`, for the fitted
    copy in its `model`.

    >>> from sklearn.datasets import load_breast_cancer
    >>> result = assess("linear-svm", *load_breast_cancer(return_X_y=True))
    >>> result.dimension, result.holdout_risk < 0.15, result.risk < 0.5
    (31, True, True)
    """
    started = time.monotonic()
    gap, failure = probability(epsilon, "epsilon"), probability(delta, "delta")
    share = probability(holdout, "the held-out share")
    seed = whole_number(seed, "the seed", 0, 2**64 - 1)
    if html is not None:
        from vcdim.report import check_report_path

        check_report_path(html, X)
    if find_spec("sklearn") is None:
        raise InputError(
            "assess needs scikit-learn; in vcdim's folder run: pip install '.[sklearn]'"
        )
    from vcdim.assessment import cautions, estimators, fitting, mapping
    from vcdim.assessment.preprocessing import NoBound

    name, model = estimators.unfitted(estimator, params, seed)
    by_name = isinstance(estimator, str)
    reading = {"header": header, "decimal": decimal, "sheet": sheet, "format": format}
    data, is_table = _dataset(X, y, target, columns, categorical, reading, by_name)
    if by_name or is_table:
        model = estimators.with_preprocessing(name if by_name else None, model, data)
    fit = fitting.fit(name, model, data, share, seed)
    labels = dict(sorted(Counter(map(str, data.y.tolist())).items()))
    try:
        model_class, reason = mapping.class_of(model, data.features, data.gaps, len(labels)), None
    except NoBound as why:
        model_class, reason = None, str(why)
    training = training_guarantee(model_class, len(fit.training), fit.training_errors, gap, failure)
    held_out = holdout_guarantee(len(fit.held_out), fit.holdout_errors, gap, failure)
    risks = {"held-out": held_out["holdout_risk"], "training": training["risk"]}
    result = Assessment(
        model_name=name,
        model=model,
        model_class=asdict(model_class) if model_class else None,
        data=data.name,
        target=data.target,
        columns=data.columns,
        labels=labels,
        rows=len(data.y),
        features=data.features,
        training_rows=len(fit.training),
        training_errors=fit.training_errors,
        holdout_rows=len(fit.held_out),
        holdout_errors=fit.holdout_errors,
        **training,
        **held_out,
        reason=reason,
        epsilon=nearest_float(gap),
        delta=nearest_float(failure),
        seed=seed,
        given={
            "epsilon": exact_text(gap),
            "delta": exact_text(failure),
            "holdout": exact_text(share),
        },
        warnings=(
            *[_REFITTED] * estimators.is_fitted(estimator),
            *cautions.about_rows(data),
            *cautions.about_labels(labels),
            *cautions.about_guarantees(labels, risks),
            *(f"the fit warned, which voids no guarantee: {text}" for text in fit.complaints),
            cautions.INDEPENDENCE,
        ),
        method="random split",
        assumptions=_ALWAYS + _FOR_TRAINING * (model_class is not None),
        notes=tuple(data.notes),
        read=data.read,
        stats={"seconds": round(time.monotonic() - started, 3)},
    )
    if html is not None:
        from vcdim.report import write_report

        write_report(result, html)
    return result


def _dataset(
    X: Any,
    y: object,
    target: object,
    columns: Any,
    categorical: Any,
    reading: dict[str, Any],
    by_name: bool,
) -> tuple["Dataset", bool]:
    """The data, and whether they were read as a table rather than left to the user's pipeline."""
    import numpy as np

    from vcdim.assessment import dataset

    if isinstance(y, str) and target is None:
        y, target = None, y
    if y is not None and target is not None:
        raise InputError("give either the labels y or a target column, not both")
    if not isinstance(X, str | os.PathLike) and columns is None and categorical is None:
        if target is not None and not by_name and hasattr(X, "iloc"):
            place = (names := read_table(X.iloc[:1])).columns.index(names.find(target, "target"))
            X, y, target = X.iloc[:, np.arange(X.shape[1]) != place], X.iloc[:, place], None
        if target is None:
            data = dataset.from_arrays(X, y)
            typed = any(str(one).startswith(("cat", "Sparse")) for one in getattr(X, "dtypes", ()))
            plain = by_name and not typed and np.asarray(data.X).dtype.kind in "biuf"
            if not by_name or hasattr(X, "nnz") or plain:
                return data, False
    return dataset.from_table(read_table(X, **reading), target, y, columns, categorical), True
