"""Classes with large groups, and hard ones without any, beside an earlier commit."""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

from exact_search import random_rows, write_matrix
from harness import Run, agree, heading, measure, row, run_once
from release import commit_and_graphs, in_turns, install_both
from symmetric_tables import machine, perceptron, residues, shuffled

LARGE_GRAPHS = "BioGrid-All.txt.gz", "ingredients.txt.gz"
SYMMETRIC = "squares modulo 233", "2 × 5 parity machine", "Ising N = 9"
_LONGEST_RUN = 300  # seconds


def write_tables(folder: Path) -> dict[str, Path]:
    tables = {
        **dict(
            zip(
                SYMMETRIC, map(shuffled, (residues(233), machine(2, 5), perceptron(9))), strict=True
            )
        ),
        "7-cube": list(product((0, 1), repeat=7)),
        "random": random_rows(180, 300),
    }
    return {
        name: write_matrix(rows, folder).rename(folder / f"{place}.txt")
        for place, (name, rows) in enumerate(tables.items())
    }


def compare_or_estimate(job: str, programs: list[Path], arguments: list[object]) -> None:
    new, old = ([program, *arguments, "--json"] for program in programs)
    ours = measure(new)
    sampled = run_once([*old, "--estimate-size", ours.result["upper"] + 1])
    seconds = 3600 * sampled.result["estimate"]["core_hours"]
    if seconds > _LONGEST_RUN:
        row(
            f"{job}, and its own estimate for the refutation",
            ours,
            Run(seconds, sampled.megabytes, ""),
        )
    else:
        theirs = measure(old)
        agree(job, ours.result["upper"], theirs.result["upper"])
        row(job, ours, theirs)


def main(commit: str, graphs: Path | None) -> None:
    heading(f"Symmetry and hard tables, on one thread, beside commit {commit}")
    with tempfile.TemporaryDirectory() as scratch:
        programs, one = install_both(commit, Path(scratch)), ["--threads", 1]
        with ProcessPoolExecutor(1) as apart:  # a command's peak memory starts from ours
            tables = apart.submit(write_tables, Path(scratch)).result()
        for name in SYMMETRIC:
            arguments = ["dimension", tables[name], "--format", "matrix", *one]
            compare_or_estimate(f"{name}, as a shuffled matrix", programs, arguments)
        jobs = {
            "`count`, the 7-cube": (["count", "halfspaces:7", tables["7-cube"]], 1),
            "random 180 × 300 matrix": (["dimension", tables["random"], "--format", "matrix"], 5),
        }
        for name in LARGE_GRAPHS if graphs else ():
            jobs[name.split(".")[0]] = ["dimension", graphs / name, "--format", "graph"], 3
        for job, (arguments, rounds) in jobs.items():
            ours, theirs = in_turns(programs, [*arguments, *one], rounds)
            agree(job, ours.result["upper"], theirs.result["upper"])
            row(job, ours, theirs)


if __name__ == "__main__":
    main(*commit_and_graphs(__doc__, LARGE_GRAPHS))
