import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import vcdim
from vcdim.search import checkpoint, frontier

# Saves after every unit, and keeps units small, so that kills land all over a short search.
EAGER = """
import sys
from vcdim.cli import main
from vcdim.search import checkpoint, frontier
checkpoint.SECONDS_BETWEEN_SAVES, frontier.FULL_BUDGET = 0, 2**20
main()
"""


def start(*arguments):
    return subprocess.Popen(
        [sys.executable, "-c", EAGER, *map(str, arguments), "--json"], stdout=subprocess.PIPE
    )


def nodes_saved(path):
    return json.loads(path.read_text())["body"]["counts"]["nodes"] if path.exists() else -1


def wait_for_nodes(path, nodes, process):
    while nodes_saved(path) <= nodes and process.poll() is None:
        time.sleep(0.002)


def stop_after(calls):
    """A progress function that presses Ctrl-C."""
    left = iter(range(calls, -1, -1))

    def progress(_):
        if next(left) == 0:
            raise KeyboardInterrupt

    return progress


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(3)
    return [[rng.getrandbits(1) for _ in range(70)] for _ in range(170)]


@pytest.mark.posix
def test_twenty_kills_change_neither_the_value_nor_the_units(tmp_path):
    with start("dimension", "ising:13") as process:
        unbroken = json.load(process.stdout)
    path, rng = tmp_path / "run.checkpoint", random.Random(0)
    for nodes in sorted(rng.sample(range(unbroken["stats"]["nodes"] // 2), 20)):
        with start(
            "dimension", "ising:13", "--checkpoint", path, "--threads", rng.randint(1, 3)
        ) as process:
            wait_for_nodes(path, nodes, process)
            time.sleep(rng.random() / 500)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    with start("dimension", "ising:13", "--checkpoint", path) as process:
        resumed = json.load(process.stdout)
    assert (resumed["lower"], resumed["upper"]) == (10, 10)
    assert resumed["refutation"] == unbroken["refutation"]
    assert len(resumed["refutation"]["units"]) > 50
    assert os.listdir(tmp_path) == ["run.checkpoint"]


@pytest.mark.posix
def test_sigterm_saves_and_a_second_run_is_refused_meanwhile(cli, tmp_path):
    path = tmp_path / "run.checkpoint"
    with start("dimension", "ising:17", "--checkpoint", path, "--threads", 1) as process:
        wait_for_nodes(path, 0, process)
        assert "in use by another run" in cli.error("dimension", "ising:17", "--checkpoint", path)
        process.terminate()
        stopped = json.load(process.stdout)
    assert (process.returncode, stopped["stopped"]) == (130, "interrupted")
    assert nodes_saved(path) == stopped["stats"]["nodes"]
    again = cli("dimension", "ising:17", "--checkpoint", path, "--time-limit", 0, "--json").json
    assert (again["witness"], again["upper"]) == (stopped["witness"], stopped["upper"])


@pytest.mark.parametrize("question", ["dimension", "growth"])
def test_many_interrupts_add_up_to_the_answer(tmp_path, monkeypatch, rows, question):
    monkeypatch.setattr(frontier, "FIRST_BUDGET", 2**12)
    monkeypatch.setattr(frontier, "FULL_BUDGET", 2**14)

    def ask(**settings):
        if question == "growth":
            return vcdim.growth([row[:16] for row in rows], 7, **settings)
        return vcdim.vc_dimension(rows, **settings)

    runs = 1
    while not (result := ask(checkpoint=tmp_path / "c", progress=stop_after(12))).exact:
        runs += 1
    assert runs > 2
    assert result.value == ask().value
    assert ask(checkpoint=tmp_path / "c", time_limit=0).value == result.value


def test_a_damaged_or_foreign_file_is_refused_and_left_alone(cli, tmp_path):
    path = tmp_path / "run.checkpoint"
    vcdim.vc_dimension("ising:9", checkpoint=path)
    good = path.read_bytes()
    for content, cause in [
        (good[:-20], "damaged"),
        (good.replace(b'"upper":7', b'"upper":6'), "damaged"),
        (good.replace(b'checkpoint":2', b'checkpoint":3'), "format 3"),
        (b"", "not a vcdim checkpoint"),
        (b"my thesis", "not a vcdim checkpoint"),
    ]:
        path.write_bytes(content)
        assert cause in cli.error("dimension", "ising:9", "--checkpoint", path)
        assert path.read_bytes() == content
    path.write_bytes(good)
    assert "another job" in cli.error("dimension", "ising:11", "--checkpoint", path)
    assert "another job" in cli.error("growth", "ising:9", "--points", 3, "--checkpoint", path)
    assert (path.read_bytes(), os.listdir(tmp_path)) == (good, [path.name])
    missing = tmp_path / "no/such"
    refusal = cli.error("dimension", "ising:9", "--checkpoint", missing)
    assert f"checkpoint {missing}: " in refusal
    assert os.name != "posix" or "No such file" in refusal  # Windows has words of its own
    assert "regular file" in cli.error("dimension", "ising:9", "--checkpoint", tmp_path)


def test_a_changed_table_is_another_job(tmp_path):
    vcdim.vc_dimension([[0, 1], [1, 1]], checkpoint=tmp_path / "c")
    with pytest.raises(vcdim.InputError, match="another job"):
        vcdim.vc_dimension([[0, 1], [1, 0]], checkpoint=tmp_path / "c")


def test_a_full_disk_loses_nothing_and_the_search_goes_on(tmp_path, monkeypatch, rows):
    path = tmp_path / "run.checkpoint"
    vcdim.vc_dimension(rows, checkpoint=path, progress=stop_after(6))
    saved = path.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    result = vcdim.vc_dimension(rows, checkpoint=path)
    assert result.exact
    assert "No space left" in result.notes[-1]
    assert (path.read_bytes(), os.listdir(tmp_path)) == (saved, [path.name])


def test_a_checkpoint_of_format_1_resumes(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "samples/checkpoint-format1.json", tmp_path)
    before = json.loads(Path(path).read_text())["body"]["ledger"]
    assert before["pending"]
    result = vcdim.vc_dimension("ising:15", checkpoint=path)
    assert result.value == 13
    units = result.to_dict()["refutation"]["units"]
    assert before["done"]
    assert all({"start": a, "end": b, "nodes": n} in units for a, b, n, _ in before["done"])
    assert vcdim.verify(result)
