import hashlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from vcdim import InputError, assess, certify, verify

PREDICTIONS = Path(__file__).parents[2] / "examples/predictions.csv"
TRUTH = np.arange(171) % 2


def wrong_on(count):
    return np.where(np.arange(171) < count, 1 - TRUTH, TRUTH)


def rates_of(result):
    return {(rate.name, rate.label, rate.part): rate for rate in result.rates}


@pytest.fixture
def table(tmp_path):
    def write(text):
        (path := tmp_path / "t.csv").write_text(text.replace(" ", "\n"))
        return path

    return write


def test_models_share_delta_and_the_best_is_picked():
    assert certify(TRUTH, wrong_on(7)).guarantee == pytest.approx(0.0755111, abs=1e-7)
    both = {"old": wrong_on(20), "new": wrong_on(7)}
    frame = pd.DataFrame(both)
    for result in (
        certify(TRUTH, both),
        certify(list(TRUTH), frame),
        certify("y", "old,new", table=frame.assign(y=TRUTH)),
        certify(TRUTH, list(both.values())),
    ):
        assert result.guarantee == pytest.approx(0.0825218, abs=1e-7)
        assert [one.errors for one in result.models] == [20, 7]
        assert result.model_name == result.models[1].name
        assert "new to the model" in str(result).splitlines()[0]
        assert verify(result)


def test_a_file_and_the_gate(cli):
    command = "certify", PREDICTIONS, "--truth", "diagnosis", "--prediction", "tree,logistic"
    result = cli(*command, "--json").json
    assert result.keys() >= {"rows", "guarantee", "models", "rates", "warnings"}
    assert (result["rows"], result["model_name"], result["passed"]) == (171, "logistic", None)
    assert result["sha256"]["digest"] == hashlib.sha256(PREDICTIONS.read_bytes()).hexdigest()
    assert cli(*command, "--max-error", result["guarantee"]).status == 0
    ran = cli(*command, "--max-error", np.nextafter(result["guarantee"], 0), "--json")
    assert (ran.status, ran.json["passed"], ran.json["rates"]) == (1, False, result["rates"])
    assert verify(ran.json)
    assert not verify({**ran.json, "passed": True})


def test_assess_is_a_gate_too(cli):
    command = "assess", PREDICTIONS, "--target", "diagnosis", "--model", "stump", "--max-error"
    assert cli(*command, "50%").status == 0
    ran = cli(*command, "1%")
    assert (ran.status, "Gate: FAILED" in ran.out, "Confusion" in ran.out) == (1, True, True)


def test_a_fitted_model_is_only_asked_to_predict():
    X = pd.DataFrame({"x": wrong_on(7), "half": np.arange(171) > 85})
    fitted = LogisticRegression().fit(X, TRUTH)
    weights = fitted.coef_.copy()
    result = certify(TRUTH, model={"a": fitted}, X=X, by="half")
    assert (result.models[0].errors, result.parts) == (7, ("False", "True"))
    assert (fitted.coef_ == weights).all()
    with pytest.raises(InputError, match=r"failed to predict: .* not fitted"):
        certify(TRUTH, model=LogisticRegression(), X=X)


def test_it_needs_no_scikit_learn(tmp_path):
    script = (
        "import sys; sys.modules.update(sklearn=None, scipy=None, pandas=None)\n"
        "import vcdim\n"
        "class Parity:\n"
        "    def predict(self, X): return [x % 2 for x in X]\n"
        "result = vcdim.certify([0, 1] * 50, model=Parity(), X=range(100), html=sys.argv[2])\n"
        "assert vcdim.verify(result)\n"
        "assert vcdim.certify('diagnosis', 'tree', table=sys.argv[1]).rows == 171\n"
        "print(round(result.guarantee, 7))"
    )
    command = [sys.executable, "-c", script, PREDICTIONS, tmp_path / "report.html"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == b"0.029513\n"


def test_rates_agree_with_scikit_learn_and_scipy():
    draw = np.random.default_rng(0)
    truth, part = draw.choice(list("abc"), 400), draw.choice(["u", "v"], 400)
    predicted = np.where(draw.random(400) < 0.7, truth, "a")
    result = certify(truth, {"model": predicted, "other": truth[::-1]}, by=part)
    found = rates_of(result)
    assert len(found) == 30
    for scope in None, "u", "v":
        rows = slice(None) if scope is None else part == scope
        share = 0.05 / 2 / 10 / (2 if scope is None else 4)
        matrices = metrics.multilabel_confusion_matrix(truth[rows], predicted[rows])
        for label, ((tn, fp), (fn, tp)) in zip("abc", matrices, strict=True):
            counts = {"recall": (tp, fn), "precision": (tp, fp), "false-positive-rate": (fp, tn)}
            for name, (count, rest) in counts.items():
                exact = stats.binomtest(count, count + rest).proportion_ci(1 - share, "exact")
                rate = found[name, label, scope]
                assert (rate.lower, rate.upper) == pytest.approx(tuple(exact), abs=1e-7)


def test_groups_count_once_each():
    truth = ["a"] * 8 + ["a", "b"] + ["b", "b"]
    predicted = ["a"] * 8 + ["b", "b"] + ["a", "a"]
    result = certify(truth, predicted, group=[1] * 8 + [2, "2"] + [3, 3.0], by=list("uv") * 6)
    found = {key: (rate.estimate, rate.groups) for key, rate in rates_of(result).items()}
    assert found["error", None, None] == (0.5, 3)
    assert found["recall", "a", None] == (0.5, 2)
    assert found["precision", "b", None] == (0.5, 1)
    assert found["false-positive-rate", "a", None] == (0.5, 2)
    assert found["error", None, "u"] == (2 / 3, 3)
    assert found["precision", "b", "v"] == (1, 1)
    assert result.guarantee == pytest.approx((1 + (1 - 0.05 ** (2 / 3)) ** 0.5) / 2)
    assert "a new group" in str(result)
    assert verify(result)


def test_the_verdict_names_a_label_that_is_mostly_missed():
    truth = np.where(np.arange(1000) < 21, "ill", "well")
    result = certify(truth, np.where(np.arange(1000) < 7, "ill", "well"))
    assert "misses most rows of a label: among the rows given, 14 of 21 labelled 'ill'" in repr(
        result
    )
    assert "misses" not in repr(certify(truth, np.where(np.arange(1000) < 11, "ill", "well")))
    assert "misses most rows of a label" in repr(assess("stump", np.zeros((1000, 1)), truth))


@pytest.mark.parametrize(
    ("rows", "labels", "errors"),
    [
        ("1,1.0 0,0.0 1,0.0", ["0", "1"], 1),
        ("+1,1 -1,-1.000e+00 +1,-1", ["-1", "1"], 1),
        ("1.1,1.10 1.10,1.10 2.3,2.3 1.1,1.1 1.1,1.1 2.3,2.3", ["1.1", "1.10", "2.3"], 1),
        ("01,1 1,1 01,01", ["01", "1"], 1),
        ("a,A A,A a,a", ["A", "a"], 1),
        ("a,a NA,b b,a ,zebra", ["a", "b"], 1),
    ],
)
def test_how_labels_are_matched(table, rows, labels, errors):
    result = certify("y", "p", table=table(f"y,p {rows}"), header=True)
    assert (list(result.labels), result.models[0].errors) == (labels, errors)


def test_python_values_match_when_they_are_equal():
    assert certify([0, 1, 1], np.array([[0.0], [1.0], [0.0]])).models[0].errors == 1
    assert certify(pd.Series([0, 1, 1], index=[5, 6, 7]), [False, True, True]).models[0].errors == 0


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("0,0.13,u 1,0.92,v", "", "line 2, column 'p': '0.13' looks like a probability"),
        ("a,a,u b,c,v", "", "line 3, column 'p': only the predictions have the label 'c'"),
        ("a,a,u b,,v a,a,v", "", "line 3, column 'p': the prediction is missing"),
        ("a,a,u b,b,u", "--group g", "'g' has only one group, 'u'"),
        ("a,a,u b,b, a,a,v", "--group g", "line 3, column 'g': the group is missing"),
        ("a,a,u b,b,v", "--group y", "cannot hold the groups"),
        ("a,a,u b,b,v", "--prediction y", "cannot be a prediction too"),
        ("a,a,u b,b,v", "--prediction p", "chosen twice"),
        ("a,a,u b,b,v", "--by h", "unknown column for by 'h'"),
        ("a,a,u b,b,v", "--max-error 5", "the error limit must be"),
        ("0.1,0,u 0.7,1,v 0.3,0,v", "", "column 'y' looks continuous"),
        (" ".join(f"a,a,{n}" for n in range(1001)), "--by g", "past the limit of 1,000 parts"),
    ],
    ids=range(12),
)
def test_a_bad_file_gets_one_line(cli, table, rows, options, message):
    command = "certify", table(f"y,p,g {rows}"), "--header", "--truth", "y", "--prediction", "p"
    assert message in cli.error(*command, *options.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predictions": [0, 1]}, "truth has 3 rows, so predictions needs as many labels, not 2"),
        ({"predictions": [0, 1, 1], "group": [1, 2]}, "truth has 3 rows, so group needs"),
        ({"predictions": np.eye(2)[[0, 1, 1]]}, "2 columns, as probabilities do"),
        ({"predictions": [[0.9, 0.1]] * 3}, "2 columns, as probabilities do"),
        ({"predictions": [0.2, 0.9, 1]}, "row 0: 0.2 looks like a probability"),
        ({"predictions": ["0", "1", "1"]}, "only the predictions have the label '0'"),
        ({"predictions": [0, np.nan, 1]}, "row 1: the prediction is missing"),
        ({"predictions": np.ma.masked_equal([0, 1, 1], 0)}, "row 0: the prediction is missing"),
        ({"predictions": [0, 1, 1], "group": "g"}, "no column 'g' without a DataFrame"),
        ({"predictions": [0, 1, 1], "group": [1, None, 2]}, "row 1: the group is missing"),
        ({"predictions": {}}, "one or more models"),
        (
            {"predictions": pd.Series([0, 1, 1], [2, 1, 0]), "truth": pd.Series([0, 1, 1])},
            "another order",
        ),
        ({"model": len, "X": [1, 2, 3]}, "a fitted model with predict"),
        ({"model": len}, "a fitted model and its rows X"),
        ({"truth": [0, "0", 1], "predictions": [0, 1, 1]}, "both as text and as a number"),
        ({"truth": [], "predictions": []}, "one label for each row"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        certify(**{"truth": [0, 1, 1], **arguments})


def test_warnings_about_groups():
    def warnings(groups):
        return " ".join(certify([0, 1, 0, 1], [0, 1, 0, 0], group=groups).warnings)

    assert "has one row" in warnings(list("abcd"))
    assert "look alike, but count as independent: 'P1', 'p1'" in warnings(["p1", "P1", "b", "b"])
    assert "'NA' counts as a group" in warnings(["NA", "NA", "b", "b"])
