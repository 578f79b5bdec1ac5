"""What the predictions of a model that is already trained guarantee."""

import os
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from vcdim.api.figures import errors_and_guarantees
from vcdim.assessment.report import check_report_path, python_call, write_report
from vcdim.bounds.proportions import at_most
from vcdim.bounds.rates import MOST_LABELS_IN_PARTS, proportion
from vcdim.errors import InputError, quoted
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.results.certification import Certification, ModelRisk

if TYPE_CHECKING:
    from vcdim.assessment.coded import Coded
    from vcdim.assessment.examples import Examples

_Read = tuple["Examples", dict[str, "Coded"], dict[str, str]]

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
    delta: object = 0.05,
    max_error: object = None,
    html: str | os.PathLike[str] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Certification:
    """Bounds the error of a trained model, from rows that are new to it. Nothing is fitted.

    `truth` has the labels. `predictions` has a model's, or is a dict or DataFrame with those of
    several, which share `delta` so that the best may be picked. Or `model` is anything with
    `predict`, or a dict of such, and is applied to X. With a `table`, which is a file or a
    DataFrame, `truth` and `predictions` name its columns, and the keywords for reading are those of
    `finite_class`.

    `by` gives rates for each part of the rows. With `group`, only whole groups need be independent,
    and the guarantee is for a new group. Each names a column, or has a value for each row. The
    result has `passed` if its `guarantee` is within `max_error`. `html` is a file for a report.

    >>> result = certify([0, 1] * 85 + [0], [0, 1] * 82 + [1, 0] * 3 + [1])
    >>> result.models[0].errors, round(result.guarantee, 7)
    (7, 0.0755111)
    """
    arguments = dict(locals())
    from vcdim.assessment import cautions, tally, terms

    started = time.monotonic()
    asked = terms.Terms.checked(delta, max_error)
    check_report_path(html, table)
    if (predictions is None) == (model is None) or (model is None) != (X is None):
        raise InputError("give either the predictions, or a fitted model and its rows X")
    options = ReadOptions.checked(reading)
    options.refuse(["columns"], "certify, which takes the columns that it is told")
    if table is None:
        options.refuse_all_but((), "labels that are not read from a table")
        examples, predicted, sha256 = _from_arrays(truth, predictions, model, X, by, group)
    elif model is None:
        examples, predicted, sha256 = _from_table(table, truth, predictions, by, group, options)
    else:
        raise InputError("a table holds the predictions; give a model its rows as X")

    share, models = asked.delta / len(predicted), []
    for name, answers in predicted.items():
        errors, estimate, groups = tally.errors(examples, answers)
        risk = at_most(proportion(errors, len(examples), estimate, groups), share)
        models.append(ModelRisk(name, errors, risk, estimate))
    best = min(models, key=lambda one: one.risk)
    fields = asked.fields(examples)
    result = Certification(
        **fields,
        **tally.confusion_and_rates(examples, predicted[best.name], share),
        class_name=None,
        model_name=best.name,
        guarantee=best.risk,
        models=tuple(models),
        sha256=sha256,
        warnings=(
            *cautions.about_labels(fields["labels"]),
            *cautions.about_guarantees(fields["labels"], {"guarantee": best.risk}),
            *cautions.about_independence(examples),
        ),
        method="errors on new rows",
        assumptions=(
            *(_NEW_ROWS, terms.sampling(examples)),
            *(terms.EACH_ROW_ALONE, terms.for_rates(examples)),
        ),
        stats={"seconds": round(time.monotonic() - started, 3)},
    )
    if html is not None:
        write_report(result, html, python_call(certify, arguments))
    return result._drawn_by(errors_and_guarantees)


def _from_table(
    source: object, truth: object, wanted: Any, by: object, group: object, options: ReadOptions
) -> _Read:
    from vcdim.assessment import digest, examples, predictions
    from vcdim.readers.tables import read_table

    if not examples.is_name(truth):
        raise InputError("with a table, truth and predictions are the names of its columns")
    table = read_table(source, options)
    target, columns = table.find(truth, "column of true labels"), table.select(wanted)
    if target in columns:
        raise InputError(f"{quoted(target.name)} is the truth, so it cannot be a prediction too")
    known = _checked(examples.from_table(table, target, None, by, group))
    predicted = {table.key(one): predictions.from_column(table, one, known) for one in columns}
    return known, predicted, digest.of_table(source, table, known.given_apart(by, group))


def _from_arrays(
    truth: object, given: object, model: object, X: object, by: object, group: object
) -> _Read:
    from vcdim.assessment import digest, examples, frames, predictions

    if isinstance(truth, str | os.PathLike) or truth is None:
        raise InputError("truth must hold the labels; to name columns of a file, give it as table=")
    several = given if isinstance(given, Mapping) else {"predictions": given}
    frames.check_same_order({**several, "truth": truth, "X": X, "by": by, "group": group})
    known = _checked(examples.from_arrays(examples.given_labels("truth", truth), X, by, group))
    named = (
        predictions.of_models(model, X) if given is None else predictions.by_name(given, len(known))
    )
    predicted = {name: predictions.from_values(name, one, known) for name, one in named.items()}
    return (
        known,
        predicted,
        digest.of_cells([known.truth, known.parts, known.groups, *predicted.values()]),
    )


def _checked(examples: "Examples") -> "Examples":
    from vcdim.assessment import labels

    names = examples.truth.names
    if any(map(labels.is_fraction, names)) or len(names) > MOST_LABELS_IN_PARTS:
        labels.check_classes(examples.place, names, len(examples), "")
    if len(names) > MOST_LABELS_IN_PARTS:
        raise InputError(f"{examples.place} is past the limit of {MOST_LABELS_IN_PARTS:,} labels")
    return examples
