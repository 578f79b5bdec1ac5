"""Makes unfitted estimators, by name or as fresh copies of the user's own."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from joblib import parallel_config
from sklearn.base import clone
from sklearn.ensemble import (
    AdaBoostClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from vcdim.assessment.capacity.introspection import fitted_part, parts_of
from vcdim.assessment.short import classifiers as short
from vcdim.assessment.user_code import blamed_on, one_line
from vcdim.core.arguments import choice
from vcdim.core.errors import InputError, quoted, unknown


def _installed(package: str, estimator: str, **settings: object) -> Any:
    try:
        return getattr(import_module(package), estimator)(**settings)
    except (ImportError, OSError) as error:
        cause = f"cannot load {package} ({one_line(error)})"
        raise InputError(f"{cause}; install it with: pip install {package}") from None


MODELS: dict[str, Callable[[], Any]] = {
    "linear-svm": LinearSVC,
    "logistic": LogisticRegression,
    "perceptron": Perceptron,
    "poly-svm": lambda: SVC(kernel="poly"),
    "rbf-svm": SVC,
    "stump": lambda: DecisionTreeClassifier(max_depth=1),
    "tree": DecisionTreeClassifier,
    "forest": RandomForestClassifier,
    "adaboost": lambda: AdaBoostClassifier(DecisionTreeClassifier(max_depth=1)),
    "mlp": MLPClassifier,
    "knn": KNeighborsClassifier,
}
BOOSTERS: dict[str, Callable[[], Any]] = {
    "hist-boosting": HistGradientBoostingClassifier,
    "xgboost": partial(_installed, "xgboost", "XGBClassifier"),
    "lightgbm": partial(_installed, "lightgbm", "LGBMClassifier", verbose=-1),
}
SHORT: dict[str, Callable[[], Any]] = {
    one.kind: one
    for one in (short.IsingClassifier, short.IntegerClassifier, short.ShortTreeClassifier)
}
_NAMED = MODELS | BOOSTERS | SHORT
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_USE_CERTIFY = "and may have seen these rows; for a fitted model, use certify on rows new to it"

Params = Mapping[str, object] | Iterable[str]


@dataclass(frozen=True)
class Learner:
    name: str
    estimator: Any
    """An unfitted, seeded estimator that shares nothing with the caller's objects."""
    by_name: bool
    came_fitted: bool

    @property
    def is_short(self) -> bool:
        return type(self.estimator) in SHORT.values()


def learner(estimator: object, params: Params, seed: int) -> Learner:
    settings = dict(params) if isinstance(params, Mapping) else _parse(params)
    if isinstance(estimator, str):
        name = choice(estimator, "model", _NAMED)
        model = _NAMED[name]()
    else:
        _check_estimator(estimator)
        model = _fresh_copy(estimator)
        steps = [step for _, step in model.steps] if type(model) is Pipeline else [model]
        name = " + ".join(type(step).__name__ for step in steps if hasattr(step, "fit"))
    for key in settings:
        if key not in (known := _settings(model)):
            raise unknown(f"parameter of {name}", key, known)
    _apply(name, model, {key: _fresh_copy(value) for key, value in settings.items()})
    unset = (
        key for key, value in _settings(model).items() if value is None and key not in settings
    )
    _apply(name, model, {key: seed % 2**32 for key in unset if key.endswith("random_state")})
    last = model.steps[-1][1] if isinstance(model, Pipeline) else model
    if any(kind.__name__ in ("RegressorMixin", "ClusterMixin") for kind in type(last).__mro__):
        raise InputError(f"{type(last).__name__} is not a classifier")
    if any(
        isinstance(value, str) and value == "precomputed" for value in _settings(model).values()
    ):
        raise InputError(
            "a precomputed kernel or metric cannot be split by rows; pass the features"
        )
    came_fitted = fitted_part([estimator, settings]) is not None
    return Learner(name, model, isinstance(estimator, str), came_fitted)


@contextmanager
def on_threads(model: Any, threads: int | None) -> Iterator[None]:
    """Within the block, the model and the numerical libraries use so many threads, if stated."""
    if threads is None:
        yield
        return
    for part in parts_of(model):  # LightGBM counts the cores itself
        if type(part).__module__.startswith("lightgbm.") and getattr(part, "n_jobs", 0) is None:
            part.set_params(n_jobs=threads)
    with threadpool_limits(threads), parallel_config("threading", n_jobs=threads):
        yield


def check_blank(estimator: object, X: Any) -> None:
    """Refuses an estimator with a part that tells training rows apart before it is fitted.

    A part without `get_params` is copied whole, with whatever it has learned, and its attributes
    follow no convention. So its behaviour is the only test.
    """
    for part in parts_of(estimator):
        kind = type(part)
        if hasattr(kind, "fit") and hasattr(kind, "predict") and not hasattr(kind, "get_params"):
            try:
                with blamed_on(kind.__name__):
                    answers = set(map(str, deepcopy(part).predict(X)))
            except InputError:
                continue
            if len(answers) > 1:
                raise InputError(f"{kind.__name__} predicts before it is fitted, {_USE_CERTIFY}")


def _settings(model: Any) -> dict[str, Any]:
    return dict(model.get_params()) if hasattr(model, "get_params") else {}


def _apply(name: str, model: Any, settings: dict[str, Any]) -> None:
    if settings:
        with blamed_on(f"{name} does not take these parameters"):
            model.set_params(**settings)


def _check_estimator(estimator: object) -> None:
    if isinstance(estimator, type):
        raise InputError(f"{estimator.__name__} is a class; pass {estimator.__name__}()")
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(
            f"expected a model's name or an estimator with fit and predict, not {quoted(estimator)}"
        )


def _fresh_copy(original: Any) -> Any:
    with blamed_on(f"cannot copy {type(original).__name__}"):
        copy = clone(original, safe=False)
        stuck = copy if copy is original and hasattr(type(copy), "fit") else fitted_part(copy)
        if stuck is None:
            return deepcopy(copy)  # a part may answer `clone` with itself
    raise InputError(
        f"the estimator has a fitted part, {type(stuck).__name__}, that cannot be reset, "
        + _USE_CERTIFY
    )


def _parse(pairs: Iterable[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for pair in [pairs] if isinstance(pairs, str) else pairs:
        key, _, text = (part.strip() for part in pair.partition("="))
        if not key or not text:
            raise InputError(f"a parameter is written KEY=VALUE, not {quoted(pair)}")
        if key in settings:
            raise InputError(f"the parameter {quoted(key)} is given twice")
        try:
            settings[key] = (
                _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
            )
        except (ValueError, TypeError, SyntaxError, RecursionError):
            settings[key] = text
    return settings
