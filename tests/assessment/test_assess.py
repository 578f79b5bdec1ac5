import pickle
import sys
from fractions import Fraction
from itertools import product
from math import log
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from joblib import effective_n_jobs
from scipy import sparse
from sklearn import datasets, ensemble, linear_model, preprocessing, svm, tree
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info

from vcdim import InputError, assess, certify, risk_bound, sample_size, verify
from vcdim.assessment.capacity.model_class import ModelClass
from vcdim.assessment.data.splitting import split
from vcdim.assessment.learners import BOOSTERS, MODELS
from vcdim.bounds.interval_arithmetic import working

EXAMPLES = Path(__file__).parents[2] / "examples"
IRIS, CANCER = EXAMPLES / "iris.csv", EXAMPLES / "breast_cancer.csv"
QUICK = {"mlp": {"max_iter": 5}, "forest": {"n_estimators": 5}, "adaboost": {"n_estimators": 5}}
Logistic, Tree = linear_model.LogisticRegression, tree.DecisionTreeClassifier


def noise(rows=60, labels=2, seed=0):
    draw = np.random.default_rng(seed)
    return draw.normal(size=(rows, 3)), draw.integers(labels, size=rows)


@pytest.mark.parametrize("data", ["iris", "wine", "breast_cancer", "digits"])
@pytest.mark.parametrize("model", MODELS)
def test_every_model_on_every_data_set(model, data):
    X, y = getattr(datasets, f"load_{data}")(return_X_y=True)
    result = assess(model, X, y, params=QUICK.get(model, {}))
    bounded = model not in ("rbf-svm", "knn")
    assert (result.risk is not None, result.samples_needed is not None) == (bounded, bounded)
    assert result.vacuous == (not bounded or result.risk >= 1)
    assert (result.rows, result.features) == X.shape
    wrong = np.count_nonzero(result.model.predict(X) != y)
    assert result.training_errors + result.holdout_errors == wrong
    assert verify(result)


def test_breast_cancer_from_its_file(cli):
    ran = cli("assess", CANCER, "--target", "DIAGNOSIS", "--model", "linear-svm", "--json")
    result = ran.json
    assert (result["rows"], result["features"], result["dimension"]) == (569, 30, 31)
    assert (
        result["risk"]
        == risk_bound("halfspaces:30", 398, result["training_errors"], 0.05).risk
        < 0.5
    )
    held = risk_bound(None, 171, result["holdout_errors"], 0.05, bound="holdout")
    assert result["holdout_risk"] == held.risk < 0.15
    assert result["samples_needed"] == sample_size("halfspaces:30", 0.05, 0.05).samples
    for key, value in ("risk", 0.2), ("holdout_errors", 0), ("dimension", 5), ("rows", 600):
        assert not verify({**result, key: value})
    assert not verify({**result, "model_class": {**result["model_class"], "features": 31}})


def test_shuffled_labels_are_seldom_promised_anything():
    X, _ = noise(200)
    y, trials, delta = np.arange(200) % 2, 60, 0.2
    results = [
        assess("stump", X, np.random.default_rng([seed, 1]).permutation(y), seed=seed, delta=delta)
        for seed in range(trials)
    ]
    assert sum(result.risk < 0.5 for result in results) <= delta * trials
    assert sum(result.holdout_risk < 0.5 for result in results) <= delta * trials
    # The same check catches a guarantee that just repeats the training error.
    assert sum(result.training_errors < 70 for result in results) > delta * trials


def test_held_out_rows_play_no_part_in_the_fit():
    X, y = noise()
    X[::7, 0] = np.nan
    frame = pd.DataFrame(X).assign(kind=list("abc") * 20)
    first = assess("logistic", frame, y)
    _, held_out = split(60, Fraction(3, 10), 0)
    frame.iloc[held_out, :3], frame.iloc[held_out, 3], y[held_out] = 99.0, "z", 1
    assert (assess("logistic", frame, y).model[-1].coef_ == first.model[-1].coef_).all()


def test_delta_is_spent_over_sizes_that_were_learned():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    free = assess(Tree(), X, y)
    leaves = int(free.model.get_n_leaves())
    share = Fraction(1, 20 * leaves * (leaves + 1))
    assert free.risk == risk_bound(f"trees:30,leaves={leaves}", 398, 0, share).risk
    fixed = assess("tree", X, y, params=["max_leaf_nodes=8"])
    assert fixed.risk == risk_bound("trees:30,leaves=8", 398, fixed.training_errors, 0.05).risk
    shares = (
        ModelClass("tree", 3, 2, leaves=size, fitted_leaves=True, indicators=marks, sources=1).share
        for size, marks in product(range(1, 40), range(40))
    )
    assert 0.9 < sum(shares) < 1


Scaler, Squares = preprocessing.StandardScaler, preprocessing.PolynomialFeatures


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([Logistic(fit_intercept=False, class_weight="balanced")], "halfspaces:3"),
        ([Scaler(), PCA(2), svm.SVC(kernel="linear")], "halfspaces:3"),
        ([SelectKBest(k=1), Logistic()], "halfspaces:3"),
        ([Squares(2), Tree(max_depth=1)], "stumps:10"),
        ([Scaler(), Squares(2), svm.SVC(kernel="poly")], "polynomial:3,degree=6"),
        ([preprocessing.Normalizer(), Logistic()], "halfspaces:3"),
        ([preprocessing.PowerTransformer(), Tree(max_leaf_nodes=4)], "trees:3,leaves=4"),
        ([PCA(), MLPClassifier((4, 2), max_iter=2)], "network:3-4-2-1,activation=relu"),
        ([ensemble.AdaBoostClassifier(n_estimators=3)], "a vote of 3 from stumps:3"),
        (
            [ensemble.GradientBoostingClassifier(n_estimators=2, max_depth=1)],
            "forest:3,trees=2,leaves=2",
        ),
    ],
)
def test_pipelines_are_mapped_to_a_class_that_contains_them(steps, expected):
    assert assess(make_pipeline(*steps), *noise()).class_name == expected


class Memorizer(Logistic):
    def predict(self, X):
        return np.zeros(len(X), int)


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([PCA(), Tree()], "PCA is learned"),
        ([preprocessing.MinMaxScaler(clip=True), Logistic()], "MinMaxScaler is learned"),
        ([Scaler(), preprocessing.Normalizer(), Logistic()], "the step Normalizer"),
        ([Scaler(), Squares(), MLPClassifier(max_iter=2)], "PolynomialFeatures is learned"),
        ([KNNImputer(), Logistic()], "the step KNNImputer"),
        ([SimpleImputer(missing_values=0), Logistic()], "the step SimpleImputer"),
        ([preprocessing.FunctionTransformer(np.sin), Logistic()], "FunctionTransformer"),
        ([make_column_transformer((Scaler(), lambda X: [0])), Logistic()], "function of the data"),
        ([MLPClassifier(activation="tanh", max_iter=2)], "not for tanh"),
        ([GridSearchCV(Tree(), {"max_depth": [1]}, cv=2)], "this GridSearchCV"),
        ([Memorizer()], "this Memorizer"),
    ],
)
def test_what_cannot_be_bounded_gets_only_the_held_out_guarantee(steps, reason):
    result = assess(make_pipeline(*steps), *noise())
    assert (result.risk, result.dimension, result.vacuous) == (None, None, True)
    assert reason in result.reason
    assert reason in str(result)


def test_several_labels():
    X, y = noise(labels=3)
    assert "for each of 3 labels" in assess(Logistic(), X, y).class_name
    assert "for each pair of 3" in assess(svm.SVC(kernel="linear"), X, y).class_name
    assert "break_ties" in assess(svm.SVC(kernel="linear", break_ties=True), X, y).reason
    # A label that only the held-out rows have still counts.
    y = y % 2
    y[split(60, Fraction(3, 10), 0)[1][0]] = 2
    result = assess("stump", X, y)
    assert result.class_name == "trees:3,leaves=2,classes=3"
    assert any("only once" in warning for warning in result.warnings)


def test_gaps_and_categories_enlarge_the_class():
    X, y = noise()
    X[0, 0] = np.nan
    assert assess(Tree(max_depth=1), X, y).class_name == "stumps:4"
    assert assess("logistic", X, y).class_name == "halfspaces:4"
    frame = pd.DataFrame({"x": X[:, 0], "kind": list("abc") * 20, "id": list(map(hex, range(60)))})
    parts = (SimpleImputer(), ["x"]), (preprocessing.OneHotEncoder(), ["kind"])
    pipeline = make_pipeline(make_column_transformer(*parts), Logistic())
    for model in pipeline, "logistic":
        result = assess(model, frame.assign(y=y), target="Y")
        assert result.class_name == "halfspaces:5 (learned categories: 3)"
        assert result.samples_needed > sample_size("halfspaces:5", 0.05, 0.05).samples
        assert verify(result)


def log_growth(model, points):
    with working(points):
        return float(model.family().log_growth(points).upper())


def test_the_bounds_cover_what_fitted_models_really_predict():
    """Fits to every labeling of a few points, and counts the predictions."""
    column = np.array([[np.nan], [0], [1], [2], [3], [4]])
    predictions = {
        tuple(Tree(max_depth=1).fit(column, y).predict(column)) for y in product((0, 1), repeat=6)
    }
    without, with_gap = (log_growth(ModelClass("tree", features, 2), 6) for features in (1, 2))
    assert without < log(len(predictions)) <= with_gap

    # One learned category among 12, and a weight and a bias for it.
    labelings = {
        tuple(weight * (point == category) + bias > 0 for point in range(12))
        for category, weight, bias in product(range(13), (-2, 2), (-1, 1))
    }
    learned = ModelClass("argmax", 1, 2, indicators=1, sources=1)
    assert (
        log_growth(ModelClass("argmax", 1, 2), 12) < log(len(labelings)) <= log_growth(learned, 12)
    )


def test_fitted_estimators_are_refitted_or_refused():
    X, y = noise()
    fitted = Tree().fit(X, y)
    result = assess(fitted, X, y)
    assert result.holdout_errors > 0
    assert fitted.score(X, y) == 1
    assert "already fitted" in result.warnings[0]

    class Frozen(BaseEstimator):
        def __sklearn_clone__(self):
            self.seen_ = True
            return self

        fit = predict = None

    leak = preprocessing.FunctionTransformer(PCA().fit(X).transform)
    for model in Frozen(), make_pipeline(Scaler(), Frozen()), make_pipeline(leak, Tree()):
        with pytest.raises(InputError, match="cannot be reset"):
            assess(model, X, y)


def test_arrays_lists_and_sparse_matrices_agree():
    X, y = noise()
    results = [
        assess("stump", form, y) for form in (X, X.tolist(), sparse.coo_array(X), pd.DataFrame(X))
    ]
    assert len({(result.risk, result.holdout_risk, result.warnings) for result in results}) == 1


def test_warnings_and_notes(cli, tmp_path):
    rows = [f"{n},{'uv'[n % 2]},{n % 3 // 2}" for n in range(20)]
    rows += ["0,u,0.0", "1,v,1", ",,0", "5,u,"]
    (path := tmp_path / "table.csv").write_text("\n".join(["x,kind,y", *rows]))
    ran = cli("assess", path, "--target", "y", "--model", "logistic", "--json")
    assert (ran.json["rows"], list(ran.json["labels"])) == (23, ["0", "1"])
    for words in "duplicate rows: 1", "conflicting labels: 1 ", "commonest label", "independent":
        assert words in " ".join(ran.json["warnings"])
    for words in "no label: line 25", "categories: 'kind' (3)", "mean: 'x' (1)":
        assert words in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "specis"], "unknown target 'specis' (did you mean 'species'?)"),
        (["--target", "sepal_length"], "looks continuous"),
        (["--model", "logistc"], "did you mean logistic?"),
        (["--param", "CC=1"], "unknown parameter of logistic 'CC'"),
        (["--param", "C"], "KEY=VALUE"),
        (["--param", "C=-1"], "'C' parameter"),
        (["--columns", "species"], "cannot be a feature"),
        (["--delta", "1"], "delta must be"),
        (["--holdout", "0.999"], "fewer than two labels"),
        (["--html", IRIS], "the table itself"),
        (["--html", IRIS / "report.html"], "folder does not exist"),
    ],
)
def test_bad_options(cli, arguments, message):
    assert message in cli.error(
        "assess", IRIS, "--target", "species", "--model", "logistic", *arguments
    )


def test_bad_data(cli, tmp_path, monkeypatch):
    command = "assess", (path := tmp_path / "t.csv"), "--target", "y", "--model", "tree"
    path.write_text("x,y\n1,a\n2,a\n")
    assert "only the label 'a'" in cli.error(*command)
    path.write_text("x,y\n1,a\n2,b\nlots,a\n4,b\n5,a\n6,b\n")
    assert "line 4, column 'x': 'lots' is text among numbers" in cli.error(*command)
    X, y = noise()
    for arguments, message in [
        ((linear_model.Ridge(), X, y), "not a classifier"),
        ((Logistic, X, y), r"pass LogisticRegression\(\)"),
        ((svm.SVC(kernel="precomputed"), X @ X.T, y), "precomputed"),
        (("tree", X, y[1:]), "as many labels"),
        (("tree", X, X[:, 0]), "continuous"),
        (("tree", X, [None] * 60), "y has no label"),
        (("tree", X), "give the labels"),
    ]:
        with pytest.raises(InputError, match=message):
            assess(*arguments)
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert "pip install '.[sklearn]'" in cli.error(*command)


def test_whole_groups_are_held_out():
    class Spy(Tree):
        def fit(self, X, y):
            self.rows_ = X.index
            return super().fit(X, y)

    X, y = noise(90)
    frame = pd.DataFrame(X).add_prefix("x").assign(who=np.arange(90) // 4.5, y=y)
    result = assess(Spy(), frame, target="y", group="who")
    assert frame.who[result.model.rows_].nunique() == 14
    assert frame.who.isin(frame.who[result.model.rows_]).sum() == result.training_rows
    named = assess("logistic", frame, target="y", group="who")
    assert named.columns == result.columns == ("x0", "x1", "x2")
    assert (named.groups, named.rates[0].groups, named.holdout_rows) == (20, 6, result.holdout_rows)
    assert (named.risk, named.class_name, named.guarantee) == (
        None,
        "halfspaces:3",
        named.holdout_risk,
    )
    assert verify(named)
    with pytest.raises(InputError, match="only one group"):
        assess("logistic", X, y, group=[1] * 90)


def test_assess_gives_the_rates_that_certify_gives_its_held_out_rows():
    X, y = noise(200, labels=3)
    parts, held_out = X[:, 0] > 0, split(200, Fraction(3, 10), 0)[1]
    result = assess("tree", X, y, by=parts)
    same = certify(y[held_out], model=result.model, X=X[held_out], by=parts[held_out])
    assert (result.guarantee, result.rates) == (same.guarantee, same.rates)


def test_a_prediction_that_is_no_label_is_an_error():
    class Quoting(Tree):
        def predict(self, X):
            return super().predict(X).astype(str)

    result = assess(Quoting(), *noise())
    assert (result.holdout_errors, result.guarantee) == (18, 1)
    assert verify(result)


def test_the_learning_curve_is_an_estimate_that_changes_no_guarantee(cli):
    command = "assess", CANCER, "--target", "diagnosis", "--model", "logistic"
    plain, result = (cli(*command, "--json", *more).json for more in ([], ["--learning-curve"]))
    curve = result["learning_curve"]
    assert [point["rows"] for point in curve] == [25, 50, 100, 199, 398]
    assert {point["status"] for point in curve} == {"estimate"}
    assert curve[0]["error"] > curve[-1]["error"] == result["holdout_errors"] / 171
    assert curve[-1]["training_error"] == result["training_errors"] / 398
    assert (plain["learning_curve"], plain["guarantee"]) == (None, result["guarantee"])
    short = assess("ising", *noise(), holdout=0, learning_curve=True)
    assert "Learning curve (an estimate, not a guarantee)" in str(short)


@pytest.mark.parametrize("model", BOOSTERS)
def test_boosters_take_text_labels(model):
    if model != "hist-boosting":
        pytest.importorskip(model)
    params = ["max_iter=10"] if model == "hist-boosting" else ["n_estimators=10", "n_jobs=1"]
    result = assess(model, IRIS, target="species", params=params)
    frame = pd.read_csv(IRIS)
    wrong = np.count_nonzero(result.model.predict(frame) != frame.species)
    assert wrong == result.training_errors + result.holdout_errors < 15
    assert "Class: forest:4,trees=30," in str(result)
    assert not any("fit warned" in warning for warning in result.warnings)


def test_a_booster_that_is_not_installed(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    command = "assess", IRIS, "--target", "species", "--model", "xgboost"
    assert "pip install xgboost" in cli.error(*command)


def test_only_a_model_that_fits_any_labels_is_called_infinite():
    assert "Class: its dimension is infinite." in str(assess("knn", *noise()))
    assert "infinite" not in str(assess(make_pipeline(KNNImputer(), Logistic()), *noise()))


def test_the_model_picks_columns_by_name(tmp_path):
    X, y = noise(120)
    frame = pd.DataFrame(X, columns=list("abc")).assign(
        flag=y > 0,
        zone=np.where(X[:, 0] > 0, 7, np.nan),
        kind=["u", None, "v"] * 40,
        y=y ^ (X[:, 0] > 1),
    )
    frame.to_csv(path := tmp_path / "t.csv", index=False, na_rep="NA")
    for result in (
        assess("tree", path, target="y", categorical="zone"),
        assess("logistic", frame, target="y", categorical="zone"),
        assess("logistic", frame[list("abc")], frame.y),
        assess(Tree(), path, target="y", columns="c,a"),
    ):
        wrong = np.count_nonzero(result.model.predict(frame.iloc[:, ::-1]) != frame.y)
        assert wrong == result.training_errors + result.holdout_errors
        with pytest.raises(InputError, match="one column of each of these names: 'a'"):
            result.model.predict(frame.rename(columns={"a": "z"}))
    model = pickle.loads(pickle.dumps(result.model))
    assert (model.predict(X[:, [2, 0]]) == model.predict(frame)).all()
    assert model.get_n_leaves() == model[-1].get_n_leaves()


class ThreadCounter(BaseEstimator):
    def fit(self, X, y):
        self.threads_ = {effective_n_jobs(None), *(one["num_threads"] for one in threadpool_info())}
        return self

    def predict(self, X):
        return np.zeros(len(X), int)


def test_threads_reach_the_fit_and_change_no_result(cli):
    X, y = datasets.load_breast_cancer(return_X_y=True)
    before = threadpool_info()
    for threads in 1, 2:
        assert assess(ThreadCounter(), X, y, threads=threads).model.threads_ == {threads}
    assert threadpool_info() == before
    forest = "assess", CANCER, "--target", "diagnosis", "--model", "forest", "--json"
    one, two = (cli(*forest, "--param", "n_estimators=5", "--threads", n).json for n in (1, 2))
    assert one["confusion"] == two["confusion"]
    with pytest.raises(InputError, match="number of threads"):
        assess("tree", X, y, threads=0)
