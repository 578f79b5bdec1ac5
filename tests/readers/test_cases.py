"""Files in the shape of public ones, each with its right value."""

import csv
from pathlib import Path

import pytest

CASES = Path(__file__).with_name("cases")
REFUSED = {
    ("or-library.txt", "dimension FILE --format sets"): "the shape of or-library",
    ("huge-and-empty.mtx", "dimension FILE --format graph"): "isolated vertices",
    ("proteins.sif", "dimension FILE --format graph"): "looks like SIF",
    ("drawing.tgf", "dimension FILE --format graph"): "looks like TGF",
    ("layout.lgl", "dimension FILE --format graph"): "looks like LGL",
    ("stray-quotes.tsv", "certify FILE --truth truth --prediction predicted"): "--no-quotes",
}


@pytest.mark.parametrize(
    "case",
    list(csv.DictReader((CASES / "cases.tsv").read_text().splitlines(), delimiter="\t")),
    ids=lambda case: case["file"],
)
def test_case(cli, case):
    arguments = [CASES / case["file"] if w == "FILE" else w for w in case["arguments"].split()]
    if cause := REFUSED.get((case["file"], case["arguments"])):
        assert case["also_fine"] == "refusal"
        assert cause in cli.error(*arguments)
        return
    result = cli(*arguments, "--json").json
    keys = ("lower", "upper") if case["key"] == "value" else (case["key"],)
    assert {result[key] for key in keys} == {int(case["right"])}
    assert result["read"]
    if case["also_fine"].startswith("note:"):
        assert result["notes"]


def test_libsvm_has_its_label_in_column_0(cli):
    arguments = "assess", CASES / "sparse.libsvm", "--target", 0, "--model", "logistic", "--json"
    result = cli(*arguments).json
    assert (result["rows"], result["features"], len(result["labels"])) == (60, 3, 2)
