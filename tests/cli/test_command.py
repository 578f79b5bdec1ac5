import dataclasses
import subprocess
import sys

import pytest

import vcdim
from vcdim.cli import COMMANDS

SHARED_KEYS = {"format", "quantity", "class", "method", "assumptions", "stats"}


def test_json_has_the_promised_keys(cli):
    dimension = cli("dimension", "ising:7", "--json").json
    assert dimension.keys() >= SHARED_KEYS | {"lower", "upper", "exact", "witness"}
    growth = cli("growth", "ising:7", "--points", 3, "--json").json
    assert growth.keys() >= SHARED_KEYS | {"lower", "upper", "exact"}
    assert (growth["format"], growth["log2_upper"]) == (1, 3)
    assert cli("classes", "--json").json.keys() >= SHARED_KEYS


def test_large_integers_are_written_as_text(cli):
    assert cli("growth", "ising:201", "--points", 60, "--json").json["upper"] == str(2**60)


def test_every_listed_example_names_a_class(cli):
    listed = cli("classes").out
    for listing in vcdim.classes():
        assert listing.example in listed
        if "FILE" not in listing.example:
            assert vcdim.vc_dimension(listing.example, time_limit=0).lower >= 0


@pytest.mark.parametrize("command", COMMANDS)
def test_help(cli, command):
    assert command in cli("--help").out
    assert cli(command, "--help").out.startswith(f"Usage: vcdim {command}")


def test_every_public_name_imports():
    assert all(callable(getattr(vcdim, name)) for name in set(vcdim.__all__) - {"__version__"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dimension isng:5", "did you mean ising?"),
        ("dimension ising", "needs a size"),
        ("dimension ising:x", "whole number, not 'x'"),
        ("dimension ising:0", "at least 1"),
        ("dimension ising:1e31", "past the limit"),
        ("dimension ising:5,bias=1", "takes no options"),
        ("dimension ising:5 --method magic", "unknown method"),
        ("dimension ising:99 --method paper", "limited to N"),
        ("dimension ising:5 --threads 0", "at least 1"),
        ("dimension ising:5 --time-limit nan", "number of seconds"),
        ("dimension ising:5 --format sets", "--format does not apply to ising:5"),
        ("dimension ising:5 --colour", "--colour"),
        ("dimension missing.csv", "missing.csv: no such file"),
        ("dimension . --format sets", "is a folder"),
        ("dimension", "Missing argument"),
        ("growth ising:5 --points -1", "at least 0"),
        ("dimnsion ising:5", "did you mean dimension?"),
    ],
)
def test_bad_arguments_get_one_line(cli, arguments, cause):
    assert cause in cli.error(*arguments.split())


def test_unknown_kernels_are_refused(cli, monkeypatch):
    monkeypatch.setenv("VCDIM_SIMD", "neon9")
    assert "portable" in cli.error("dimension", "ising:5")


def test_names_stay_text_in_a_notebook_and_a_terminal():
    result = vcdim.vc_dimension([{"<script>\x1b[2J"}, set()])
    assert "<script>" not in result._repr_html_()
    assert "\x1b" not in str(result)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.lower = 5


def test_a_search_imports_nothing_heavy(tmp_path):
    (tmp_path / "g.edgelist").write_text("1 2\n2 3\n")
    script = (
        "import sys; from vcdim.cli import run; run(['dimension', sys.argv[1]])\n"
        "sys.exit(', '.join({'numpy', 'rich', 'flint', 'matplotlib'} & sys.modules.keys()) or 0)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "g.edgelist"], capture_output=True
    )
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_a_list_is_alone_on_standard_output(cli, tmp_path):
    (points := tmp_path / "points.txt").write_text("1\n2\n")
    ran = cli("count", "rays", points, "--list", "--missing")
    assert sorted(ran.out.splitlines()) == ["++", "-+", "--"]
    assert "3 (exact)" in ran.err
    assert "no member gives: +-" in ran.err
    ran = cli("shattered", "parities:2", "--list")
    assert sorted(ran.out.splitlines()) == ["{01, 10}", "{01, 11}", "{10, 11}"]
    assert "3 (exact)" in ran.err


@pytest.mark.parametrize(
    ("line", "flag", "call", "keyword"),
    [
        (
            "dimension ising:21 --method paper",
            "--method paper",
            lambda: vcdim.dimension("ising:21", method="paper"),
            "method='paper'",
        ),
        (
            "sample-size rays --epsilon 0.1 --delta 0.1 --power 0.9",
            "--bound holdout",
            lambda: vcdim.sample_size("rays", 0.1, 0.1, power=0.9),
            "bound='holdout'",
        ),
        ("bound rays --samples 9", "--delta", lambda: vcdim.risk_bound("rays", 9), "delta="),
    ],
)
def test_a_refusal_names_an_option_as_its_user_would_type_it(cli, line, flag, call, keyword):
    assert flag in cli.error(*line.split())
    with pytest.raises(vcdim.InputError, match=keyword) as refusal:
        call()
    assert "--" not in str(refusal.value)
