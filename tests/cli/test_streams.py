import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.posix

VCDIM = f"{sys.executable} -m vcdim"


def shell(line, folder):
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "2</dev/null", "2>&- <&-"])
def test_trouble_with_standard_error_loses_nothing(tmp_path, redirection):
    (tmp_path / "m.csv").write_text("A title\nname,a,b\nf,0,1\ng,1,1\n")  # it gets a note
    asked = f"{VCDIM} dimension m.csv --format matrix --json --checkpoint c"
    ran = shell(f"{asked} {redirection}", tmp_path)
    assert (ran.returncode, json.loads(ran.stdout)["lower"]) == (0, 1)
    assert "note:" in shell(asked, tmp_path).stderr
    assert shell(f"{VCDIM} dimension ising:0 {redirection}", tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dimension - --format sets <&-", "standard input is closed"),
        ("verify - <&-", "standard input is closed"),
        ("count halfspaces:2 - <&-", "standard input is closed"),
        ("dimension - --format sets 0>/dev/null", "standard input: Bad file descriptor"),
        ("dimension ising:3 >&-", "cannot write the result: standard output is closed"),
        ("dimension ising:3 >/dev/full", "cannot write the result: No space left on device"),
    ],
)
def test_trouble_with_the_other_streams_gets_one_line(tmp_path, line, cause):
    ran = shell(f"{VCDIM} {line}", tmp_path)
    assert (ran.returncode, ran.stderr) == (2, f"vcdim: {cause}\n")


@pytest.mark.parametrize(
    "line",
    [
        "dimension m.csv --format matrix",
        "growth m.csv --format matrix --points 2",
        "dimension ising:9",
    ],
)
def test_a_clean_run_writes_nothing_to_standard_error(tmp_path, line):
    (tmp_path / "m.csv").write_text("0,1\n1,1\n1,0\n")
    ran = shell(f"{VCDIM} {line}", tmp_path)
    assert (ran.returncode, ran.stderr) == (0, "")
