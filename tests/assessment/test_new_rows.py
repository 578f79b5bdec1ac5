"""A fitted model reads new rows as its training rows were read, whatever else is in the batch."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vcdim import InputError, assess, certify, estimators

CASES = Path(__file__).with_name("cases")
DRAW = np.random.default_rng(0)
AMOUNTS = DRAW.integers(1000, 9000, size=300)


def fitted(tmp_path, cells, labels, **options):
    (path := tmp_path / "t.csv").write_text(
        "x;y\n" + "".join(f"{cell};{label:d}\n" for cell, label in zip(cells, labels, strict=True))
    )
    return assess("stump", path, "y", **options).model


@pytest.mark.parametrize(("decimal", "thousands"), [",.", ".,"])
def test_the_decimal_mark_is_that_of_training(tmp_path, decimal, thousands):
    cells = [f"{amount // 1000}{decimal}{amount % 1000:03}".rstrip("0") for amount in AMOUNTS]
    model = fitted(tmp_path, cells, (AMOUNTS > 5000).tolist())
    batch = [f"1{decimal}250", f"8{decimal}125", f"1{thousands}250", 1.25, " 2 ", 8]
    expected = [0, 1, 1, 0, 0, 1]
    assert model.predict(pd.DataFrame({"x": batch})).tolist() == expected
    assert [model.predict([[cell]])[0] for cell in batch] == expected
    with pytest.raises(InputError, match=r"'x' holds the text '1.5'.* as in training"):
        model.predict([[f"1{thousands}5"]])


def test_a_stated_mark_holds_for_a_column_of_whole_numbers(tmp_path):
    model = fitted(tmp_path, AMOUNTS, (AMOUNTS > 5000).tolist(), decimal="comma")
    assert model.predict([["8.125"], ["8,125"]]).tolist() == [1, 0]


@pytest.mark.parametrize("name", estimators.__all__)
def test_a_list_that_mixes_text_and_numbers_is_read_like_an_array(name):
    rows = [[int(amount), "uv"[amount % 2]] for amount in AMOUNTS]
    array, y = np.array(rows, dtype=object), AMOUNTS > 5000
    from_list, from_array = (getattr(estimators, name)().fit(X, y) for X in (rows, array))
    assert from_list.rule_ == from_array.rule_
    assert (from_array.predict(rows) == from_array.predict(array)).all()
    assert np.mean(from_array.predict(rows) != y) < 0.1


def test_a_declared_label_is_no_gap():
    result = certify("truth", "predicted", table=CASES / "declared-label.arff")
    assert (result.rows, result.labels["NA"], result.models[0].errors) == (300, 100, 100)
    frame = pd.DataFrame({"x": AMOUNTS, "y": pd.Categorical(np.where(AMOUNTS > 5000, "null", "a"))})
    assert set(assess("stump", frame, "y").labels) == {"a", "null"}
