"""`sample-size` and `bound` as typed: bad and huge input, figures, and `verify`."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

import vcdim
from vcdim import risk_bound, sample_size, verify

GOAL = "--epsilon 0.1 --delta 0.05"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sample-size vc:3 --epsilon 0 --delta 0.05", "epsilon must be a number strictly between"),
        ("sample-size vc:3 --epsilon 5 --delta 0.05", "such as 0.05 or 5%, not '5'"),
        ("sample-size vc:3 --epsilon 0.1 --delta nan", "delta must be"),
        ("sample-size vc:3 --epsilon 0.1 --delta 1/0", "delta must be"),
        ("sample-size vc:3 --epsilon 1e-99999999999 --delta 0.1", "past the limit"),
        (f"sample-size {GOAL}", "only the bound holdout needs none"),
        (f"sample-size vc:3 {GOAL} --bound demello", "did you mean de-mello"),
        (f"sample-size vc:3 {GOAL} --as-published", "the paper covers hyperplanes"),
        (f"sample-size halfspaces:3 {GOAL} --as-published --bound vapnik", "is de-mello"),
        (f"sample-size vc:3 {GOAL} --bound vapnik --error-rate 0.9", "must be below 1"),
        (f"sample-size vc:3 {GOAL} --threads 0", "threads"),
        (f"sample-size vc:3 {GOAL} --plot out.gif", ".png, .svg or .pdf"),
        ("bound vc:3 --samples 5 --errors 6 --delta 0.1", "more errors (6) than samples (5)"),
        ("bound vc:3 --samples 0 --delta 0.1", "at least 1"),
        ("bound vc:3 --samples 1e1001 --delta 0.1", "past the limit"),
        ("bound vc:3 --samples 5", "give either --delta"),
        (f"bound vc:3 --samples 5 {GOAL}", "give either --delta"),
        ("bound vc:3 --samples 5 --delta 0.1 --bound vapnik --ghost-size 9", "vapnik has none"),
        ("dimension halfspace:3", "did you mean halfspaces"),
        ("dimension halfspaces:3,bias=maybe", "choose from true, false"),
        ("dimension hyperplanes:3", "needs the option count"),
        ("dimension hyperplanes:3,count=2,rule=xor", "choose from fixed, threshold, any"),
        ("dimension trees:3,depth=2", "choose from leaves, classes, missing"),
        ("dimension network:30", "as in network:30-100-1"),
        ("dimension network:30-0-1", "at least 1"),
        ("dimension network:3-3-1,activation=tanh", "choose from relu, threshold"),
        ("dimension finite:0", "at least 1"),
        ("growth vc:3 --points 1e100000", "past the limit of about 4,000 digits"),
        ("growth vc:3 --points 1e5000", "past the limit of about 4,000 digits"),
        pytest.param(f"growth vc:3 --points {'9' * 5000}", "past the limit", id="5,000 digits"),
        ("dimension ising:1e100000", "past the limit of 1,000,000,000"),
        ("bound vc:3 --samples 1e100000 --delta 0.1", "past the limit"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli.error(*line.split())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("vc:3 --epsilon 1e-600", "epsilon is so small"),
        ("--bound holdout --epsilon 1e-1200", "epsilon is so small"),
        ("vc:1e900 --epsilon 1e-100", "the class's growth"),
    ],
)
def test_a_sample_size_past_the_limit_names_it_and_its_cause(cli, line, cause):
    said = cli("sample-size", *line.split(), "--delta", 0.05).out
    assert cause in said
    assert "the limit of 10^1000 samples" in said


def test_a_class_without_members_is_refused():
    with pytest.raises(vcdim.InputError, match="no classifier"):
        sample_size(np.zeros((0, 3), bool), 0.1, 0.1)


@pytest.mark.parametrize(
    "line",
    [
        "dimension polynomial:1e9,degree=1e9",
        "dimension hyperplanes:1e6,count=1e6,rule=any",
        "dimension network:1e30-1e30-1e30",
        "growth vc:infinite --points 1e3900",
        "growth halfspaces:1e30 --points 2e30",
        "growth trees:1e30,leaves=1e30,classes=1e30 --points 1e40",
        "sample-size vc:1e20,growth=power --epsilon 1e-30 --delta 1e-3000",
        "sample-size vc:3 --epsilon 1e-3000 --delta 0.5",
        "sample-size ising:10000 --epsilon 0.999999 --delta 0.99999999999999999999",
        "bound vc:1e100 --samples 1e400 --errors 1e399 --delta 0.1",
        "bound vc:1e3000 --samples 1e1000 --delta 0.1 --bound devroye",
        "bound vc:1e3000 --samples 1e1000 --epsilon 0.1",
        "bound vc:3 --samples 1e1000 --epsilon 0.1",
        "bound --bound holdout --samples 1e400 --errors 1e399 --epsilon 1e-300",
        "bound hyperplanes:1e30,count=1e30 --samples 1e30 --epsilon 0.1 --as-published",
    ],
)
def test_astronomical_input(cli, line):
    words, saved = cli(*line.split()), cli(*line.split(), "--json")
    assert words.status == saved.status == 0
    assert not re.search(r"\b(inf|infinity|nan)\b", words.out + saved.out, re.IGNORECASE)
    assert verify(saved.json)


def test_a_count_too_long_to_write(cli):
    result = cli("growth", "vc:30000", "--points", 20000, "--json").json
    assert (result["upper"], result["log2_upper"], result["exact"]) == (None, 20000, False)
    assert "too many digits" in result["reason"]
    assert cli("growth", "vc:100", "--points", 60, "--json").json["upper"] == str(2**60)


WEAKENED = "samples", "risk", "gap", "delta", "log10_delta", "errors", "lower", "upper"


def cubic(points):
    return points**3 + 1


@pytest.mark.parametrize(
    "result",
    [
        lambda: sample_size("hyperplanes:3,count=16", 0.05, 0.01),
        lambda: sample_size("halfspaces:3", 1e-8, 0.01, as_published=True),
        lambda: sample_size("ising:8", 0.05, 0.01),
        lambda: sample_size(None, 0.05, 0.01, error_rate=0.1, bound="holdout"),
        lambda: sample_size(cubic, 0.05, 0.01),
        lambda: risk_bound("vc:10", 1000, 100, 0.05, ghost_size=2000),
        lambda: risk_bound(cubic, 1000, 100, 0.05),
        lambda: risk_bound([{1}, {2}, {1, 2}], 1000, delta=0.05),
        lambda: risk_bound("stumps:3", 10**4, epsilon=0.1),
        lambda: vcdim.dimension("trees:30,leaves=8"),
        lambda: vcdim.growth("halfspaces:3", 20),
    ],
)
def test_verify_rejects_a_changed_number_unless_it_claims_less(result):
    saved = json.loads(result().to_json())
    assert verify(saved)
    numbers = "samples published risk gap delta log10_delta epsilon errors lower upper log2_upper"
    for key in (*numbers.split(), "guaranteed", "vacuous", "exact", "one_fewer_fails"):
        value = saved.get(key)
        if isinstance(value, bool):
            changes = [not value]
        elif isinstance(value, float):
            changes = [value * (1 - 1e-9), value * (1 + 1e-9)]
        else:
            changes = [] if value is None else [int(value) - 1, int(value) + 1]
        for changed in changes:
            if verification := verify({**saved, key: changed}):
                is_question = saved["quantity"] == "bound" and key in ("samples", "errors")
                assert is_question or (changed > float(value)) == (key != "lower"), key
                assert key in WEAKENED
                assert "Today's bounds are tighter" in verification.scope
    for row in saved.get("alternatives", ()):
        assert not verify({**saved, "alternatives": [{**row, "samples": row["samples"] - 1}]})


def test_verify_says_what_it_takes_on_trust():
    assert "trust" not in verify(sample_size("ising:9", 0.1, 0.1)).scope
    assert "trust" in verify(sample_size("ising:9", 0.1, 0.1, time_limit=60)).scope
    assert "trust" in verify(sample_size([{1}, {2}], 0.1, 0.1)).scope
    assert "trust" in verify(sample_size(cubic, 0.1, 0.1)).scope
    smaller = sample_size("ising:7", 0.1, 0.1).to_dict()
    assert not verify({**smaller, "class": "ising:9"})
    published = sample_size("halfspaces:3", 0.1, 0.1, as_published=True).to_dict()
    assert not verify({**published, "as_published": False, "guaranteed": True})


@pytest.mark.parametrize(
    ("line", "absent"),
    [
        (f"sample-size hyperplanes:3,count=16 {GOAL}", "numpy rich matplotlib vcdim._core"),
        ("dimension {folder}/pairs.edgelist", "flint matplotlib"),
        ("verify {folder}/saved.json", "vcdim._core"),
    ],
)
def test_commands_load_little(tmp_path, line, absent):
    (tmp_path / "pairs.edgelist").write_text("a b\n")
    (tmp_path / "saved.json").write_text(sample_size("ising:9", 0.1, 0.1).to_json())
    script = "import sys, vcdim.cli; assert not vcdim.cli.run(sys.argv[1:]); print(*sys.modules)"
    arguments = [word.format(folder=tmp_path) for word in line.split()]
    ran = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    assert not set(absent.split()) & set(ran.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"sample-size halfspaces:3 {GOAL}", ["vacuous", "samples n", "de-mello", "as published"]),
        (f"sample-size trees:3 {GOAL}", ["No guarantee"]),
        ("bound vc:3 --samples 500 --errors 5 --delta 0.05", ["vacuous", "hypergeometric (used)"]),
        ("bound vc:3 --samples 1e400 --epsilon 0.1", ["vacuous", "failure probability"]),
        ("growth ising:5 --points 5", ["$2^m$", "G(5) = 22"]),
        ("growth vc:1000 --points 1e400", ["$2^m$", "points m"]),
        ("dimension stumps:30", ["VC dimension 7"]),
    ],
)
def test_figures(cli, tmp_path, line, words):
    assert cli(*line.split(), "--plot", tmp_path / "figure.svg").status == 0
    drawn = (tmp_path / "figure.svg").read_text()
    assert [word for word in words if word not in drawn] == []


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_a_figure_follows_its_suffix_and_takes_any_name(tmp_path, suffix, start):
    named = vcdim.growth_class(cubic, name="$\\nonsense$ 立方\n")
    sample_size(named, 0.1, 0.1, bound="vapnik", plot=tmp_path / f"figure.{suffix}")
    assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(start)
