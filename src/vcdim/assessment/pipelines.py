"""Puts before a model the steps that its data need."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

from vcdim.assessment.categories import CommonCategories
from vcdim.assessment.dataset import Dataset, gap_columns
from vcdim.assessment.estimators import BOOSTERS, Learner
from vcdim.assessment.table_columns import TableColumns

_UNSCALED = ("stump", "tree", "forest", "adaboost", *BOOSTERS)


class TablePipeline(Pipeline):  # type: ignore[misc]
    """A pipeline that also shows its model's attributes, such as `feature_importances_`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "steps" not in vars(self):
            raise AttributeError(name)
        return getattr(self.steps[-1][1], name)


class NumberedLabels(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gives a classifier the labels 0, 1, 2, ..., since XGBoost takes no others."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, numbers = np.unique(y, return_inverse=True)
        self.estimator_ = clone(self.estimator).fit(X, numbers)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        return np.asarray(self.classes_[self.estimator_.predict(X)])

    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)


def build(learner: Learner, data: Dataset, training: NDArray[np.intp]) -> Any:
    """A new model to fit. Which steps it has depends on the training rows alone."""
    model = deepcopy(learner.estimator)
    steps: list[tuple[str, Any]] = []
    if data.is_table:
        kinds = tuple(data.categorical), data.left_out, data.decimal_marks
        steps.append(("read", TableColumns(data.columns, *kinds)))
    if (data.is_table or learner.by_name) and not learner.is_short:
        filling = SimpleImputer(keep_empty_features=True)
        scaled = learner.by_name and learner.name not in _UNSCALED
        if data.categorical:
            numeric = [place for place in range(data.features) if place not in data.categorical]
            parts = [("numbers", filling, numeric), ("text", CommonCategories(), data.categorical)]
            steps.append(("columns", ColumnTransformer(parts)))
        elif steps or not get_tags(model).input_tags.allow_nan or gap_columns(data.X[training]):
            steps.append(("fill", filling))
        if scaled:
            steps.append(("scale", StandardScaler(with_mean=not hasattr(data.X, "nnz"))))
    if type(model).__module__.startswith("xgboost."):
        labels = np.unique(data.y[training]).tolist()
        model = model if labels == list(range(len(labels))) else NumberedLabels(model)
    return TablePipeline([*steps, ("model", model)]) if steps else model
