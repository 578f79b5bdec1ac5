"""What the readers declare reaches `assess` and `certify`."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.tree import DecisionTreeClassifier

import vcdim

X = np.random.default_rng(0).normal(size=60)
Y = np.arange(60) % 2


def test_a_missing_time_is_no_label():
    days = pd.Series(pd.to_datetime(["2024-01-01", "2024-01-02"] * 29 + ["2024-01-01", None]))
    result = vcdim.assess("stump", pd.DataFrame({"x": X, "day": days}), target="day")
    assert (result.rows, len(result.labels)) == (59, 2)
    assert result.read == "table, 60 rows, 2 columns"
    assert vcdim.assess("stump", X[:, None], days).unlabelled == 1


def test_categories_may_be_numbers():
    frame = pd.DataFrame({"x": X, "code": pd.Categorical(np.arange(60) % 3)})
    assert "categories: 'code' (3)" in vcdim.assess("logistic", frame, Y).notes[0]
    assert vcdim.assess("logistic", frame, target="code").labels == dict.fromkeys("012", 20)


@pytest.mark.parametrize("fill", [0, np.nan])
def test_a_sparse_frame_is_the_dense_one(fill):
    frame = pd.DataFrame({"x": X, "z": X * Y})
    sparse = vcdim.assess("logistic", frame.astype(pd.SparseDtype(float, fill)), Y)
    assert sparse.risk == vcdim.assess("logistic", frame, Y).risk


@pytest.mark.parametrize("model", ["stump", DecisionTreeClassifier(max_depth=1)])
def test_the_text_nan_is_a_gap(model):
    frame = pd.DataFrame({"x": [*X[:-1], "nan"]})
    text, gap, full = (
        vcdim.assess(model, one, Y).model_class
        for one in (frame, frame.astype(float), frame.astype(float).fillna(0))
    )
    assert text == gap != full


def test_arff_has_nominal_labels(cli, saved):
    rows = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
    path = saved("@relation r\n@attribute x real\n@attribute y {0,1}\n@data\n" + rows)
    ran = cli("assess", path, "--target", "y", "--model", "stump", "--format", "arff", "--json")
    assert (ran.json["read"], ran.json["labels"]) == (
        "ARFF table, 60 rows, 2 columns",
        {"0": 30, "1": 30},
    )


def test_certify_reads_every_format_of_table(cli, saved):
    rows = "a,a\nb,b\n" * 20 + "a,b\n"
    path = saved("@relation r\n@attribute y {a,b}\n@attribute p {a,b}\n@data\n" + rows)
    ran = cli("certify", path, "--truth", "y", "--prediction", "p", "--format", "arff", "--json")
    assert (ran.json["read"], ran.json["models"][0]["errors"]) == (
        "ARFF table, 41 rows, 2 columns",
        1,
    )


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_every_library_gives_the_same_features(frame):
    columns = {"e": [[x, -x, 1.0] for x in X], "kind": ["a", "b", "c"] * 20, "who": list(range(60))}
    for result in (
        vcdim.assess("logistic", frame(columns), Y, group="who"),
        vcdim.assess("logistic", frame({**columns, "y": Y}), target="y", group="who"),
    ):
        assert result.columns == ("e[0]", "e[1]", "e[2]", "kind")
        assert len(result.model.predict(frame(columns))) == 60
    numbers = frame({"who": columns["who"], "x": X})
    assert vcdim.assess(DecisionTreeClassifier(), numbers, Y, group="who").columns == ("x",)
