"""Reads scores from a table, an array or a model, and turns them into labels at a threshold."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.data import coded, labels
from vcdim.assessment.data.coded import Coded
from vcdim.assessment.data.examples import Blame, Examples
from vcdim.assessment.data.predictions import Predictions
from vcdim.assessment.data.variables import bare_numbers
from vcdim.assessment.user_code import blamed_on
from vcdim.core.errors import InputError, option, quoted, unknown
from vcdim.readers import numerals
from vcdim.readers.table import Column, Table, listed

Floats = NDArray[np.float64]

_METHODS = "predict_proba", "decision_function"


@dataclass(frozen=True)
class Scores:
    """One model's scores. A score at or above a threshold means the label `positive`."""

    name: str
    positive: str
    truth: Coded
    labelled: Floats
    unlabelled: Floats

    @property
    def negative(self) -> str:
        return next(name for name in self.truth.names if name != self.positive)

    def at(self, threshold: float) -> Predictions:
        code = self.truth.names.index(self.positive)
        own, others = (
            ((one >= threshold) == bool(code)).astype(np.int32)
            for one in (self.labelled, self.unlabelled)
        )
        return Predictions(
            Coded(self.name, self.truth.values, own), others if len(others) else None
        )

    def typical_threshold(self) -> float:
        """A threshold that calls about as many rows positive as are."""
        some = self.labelled[:: 1 + len(self.labelled) // 10_000]
        negatives = self.truth.counts()[self.negative] / len(self.labelled)
        return float(np.quantile(some, negatives, method="higher"))


def positive_label(given: object, examples: Examples) -> str:
    """The name of the label that high scores stand for, which must be one of two."""
    names = examples.truth.names
    if len(names) != 2:
        found = f"{len(names):,} labels" if len(names) > 1 else "only one label"
        raise InputError(
            f"{examples.place} has {found} ({listed(list(map(quoted, names)))}), "
            "and a threshold on a score needs two"
        )
    if given is None:
        raise InputError(
            f"say with {option('positive')} which label a high score stands for: "
            + " or ".join(map(quoted, names))
        )
    if (name := labels.named(given, examples.truth)) is None:
        raise unknown(f"label in {option('positive')}", given, names)
    return name


def from_column(table: Table, column: Column, examples: Examples, positive: str) -> Scores:
    def blame(row: int, cause: str) -> InputError:
        return table.error(row, column, cause)

    if (values := _bare_numbers(table, column)) is None:
        if (cells := table.numbers(column)) is None:
            cells = column.cells()
            row = next((at for at, cell in enumerate(cells) if not numerals.is_numeral(cell)), 0)
            raise blame(row, _not_a_score(None if numerals.is_gap(cells[row]) else cells[row]))
        values = np.array([cell or "nan" for cell in cells], float)
    return _checked(table.key(column), values, examples, positive, blame)


def _bare_numbers(table: Table, column: Column) -> Floats | None:
    """Reads a column of plain numbers with a decimal point, as most scores are. Else gives None."""
    is_plain = table.decimal != "," and numerals.shows_decimal(column.blocks[:1], ".")
    if not is_plain or column.is_categorical:
        return None
    pieces = []
    for block in filter(None, column.blocks):
        if (numbers := bare_numbers(block)) is None:
            return None
        pieces.append(numbers)
    return np.concatenate(pieces)


def from_values(name: str, given: Any, examples: Examples, positive: str) -> Scores:
    def blame(row: int, cause: str) -> InputError:
        return InputError(f"{name}, row {row}: {cause}")

    if isinstance(given, Mapping):
        raise InputError(f"{option('score')} takes one model's scores; give each of N models δ/N")
    try:
        shape = np.shape(given)
    except ValueError:
        shape = ()
    if shape not in ((examples.source_size,), (examples.source_size, 1)):
        raise InputError(
            f"{name} must hold one number for each of the {examples.source_size:,} rows, not shape "
            f"{shape}" + "; give the positive label's column" * (len(shape) == 2)
        )
    array = coded.one_per_row(name, given)
    if array.dtype.kind not in "biuf":
        for row, value in enumerate(array):
            if array.dtype.kind != "O" or not _is_number(value):
                raise blame(row, _not_a_score(None if coded.is_gap(value) else str(value)))
    return _checked(name, array.astype(float, copy=False), examples, positive, blame)


def _is_number(value: object) -> bool:
    with suppress(TypeError, ValueError, OverflowError):
        return not isinstance(value, str | bytes) and float(value) is not None  # type: ignore[arg-type]
    return False


def of_model(model: Any, X: Any, method: object, examples: Examples, positive: str) -> Scores:
    """Scores from a fitted model's `method`, or else from the first usual one that it has."""
    name = type(model).__name__
    if isinstance(model, Mapping):
        raise InputError("a threshold is chosen for one model; give each of N models δ/N")
    if method is not None and not (isinstance(method, str) and method in _METHODS):
        raise InputError(f"with a model, {option('score')} is {' or '.join(map(repr, _METHODS))}")
    methods = _METHODS if method is None else (method,)
    found = next((one for one in methods if callable(getattr(model, one, None))), None)
    if found is None or isinstance(model, type):
        raise InputError(
            f"expected a fitted model with {' or '.join(methods)}, not {quoted(model)}"
        )
    with blamed_on(f"{name} failed in {found}"):
        values = np.asarray(getattr(model, found)(X))
    classes = [labels.named(one, examples.truth) for one in getattr(model, "classes_", ())]
    if len(classes) != 2 or set(classes) != set(examples.truth.names):
        raise InputError(
            f"the classes_ of {name} must be the two labels, to tell which one a high score stands "
            f"for; or give the scores themselves as {option('score')}"
        )
    place, name = classes.index(positive), f"{name}.{found}"
    if values.ndim == 2 and values.shape[1] == 2:
        return from_values(name, values[:, place], examples, positive)
    if place == 0:  # one score is that of the second class
        name, values = f"-{name}", -values
    return from_values(name, values, examples, positive)


def _not_a_score(cell: str | None) -> str:
    return "the score is missing" if cell is None else f"the score {quoted(cell)} is not a number"


def _checked(name: str, values: Floats, examples: Examples, positive: str, blame: Blame) -> Scores:
    """Picks the scores of the counted rows. Skipping a missing one would flatter the model."""
    others = examples.unlabelled.source_rows if examples.unlabelled else np.arange(0)
    own = values if len(values) == len(examples) else values[examples.source_rows]
    for rows, some in (examples.source_rows, own), (others, values[others]):
        if not (finite := np.isfinite(some)).all():
            row = int(rows[finite.argmin()])
            raise blame(
                row, _not_a_score(None) if np.isnan(values[row]) else "the score is infinite"
            )
    return Scores(name, positive, examples.truth, own, values[others])
