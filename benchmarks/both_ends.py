"""Millions of small classes, one very large symmetric one, and three jobs that were slow."""

import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from assess import write_predictions
from harness import agree, build, heading, measure, measure_in_turns, parser, row, run_once
from release import install_both

SMALL_CALLS = """
import timeit, numpy, vcdim
tables = list(numpy.random.default_rng(0).integers(2, size=(200, 10, 8)))
print(min(timeit.repeat(lambda: list(map(vcdim.vc_dimension, tables)), number=1)) / len(tables))
"""
PANDAS = (
    "import sys, pandas; t = pandas.read_csv(sys.argv[1]); print(pandas.crosstab(t.truth, t.a))"
)
ONE = "--threads", 1


def write_inputs(folder: Path) -> None:
    import numpy as np

    draw = np.random.default_rng(0)
    weights, patterns = (draw.permutation(2**13).astype(np.uint16) for _ in range(2))
    np.save(folder / "ising.npy", np.bitwise_count(weights[:, None] ^ patterns) <= 6)
    np.save(folder / "rays.npy", draw.permutation(900)[:, None] <= draw.permutation(900))
    np.savetxt(folder / "points.csv", draw.integers(10_000, size=(36, 2)), "%d", ",")
    write_predictions(folder / "predictions.csv", 10**7)


def census(vcdim: Path, baseline: Path | None, folder: Path) -> None:
    graphs = folder / "graphs.g6"
    subprocess.run(["nauty-geng", "-q", "10", graphs], check=True)
    command = vcdim, "census", graphs, "--json"
    one, two = measure_in_turns([[*command, *ONE], [*command, "--threads", 2]])
    if baseline:
        plain = measure([baseline], graphs, 3)
        counts = [one["count"] for one in one.result["histogram"]]
        agree("the census", counts, list(map(int, plain.output.split()[1::2])))
        row("`census` of all graphs on 10 vertices, and a plain loop in C++", one, plain)
    row("the same on two threads, and on one", two, one)


def main(commit: str, baselines: Path | None, folder: Path) -> None:
    new, old = install_both(commit, folder)
    with ProcessPoolExecutor(1) as apart:  # a command's peak memory starts from ours
        apart.submit(write_inputs, folder).result()
    heading("Small classes and large ones, on one thread")
    census(new, build(baselines, "census", folder), folder)
    matrix = [new, "dimension", folder / "ising.npy", *ONE]
    named = measure([new, "dimension", "ising:13", *ONE])
    row("`ising:13` as a shuffled 8,192 × 8,192 matrix, and by name", measure(matrix), named)
    star = new, "dimension", folder / "rays.npy", "--kind", "star", *ONE
    row("`star` of 900 shuffled rays", measure(list(star)))
    triangles = "count", "triangles", folder / "points.csv", "--time-limit", 600, "--json", *ONE
    ours, theirs = (measure([one, *triangles]) for one in (new, old))
    agree("triangles", ours.result["upper"], theirs.result["upper"])
    row(f"`count triangles` on 36 points, and commit {commit}", ours, theirs)
    table = folder / "predictions.csv"
    certify = [new, "certify", table, "--truth", "truth", "--prediction", "a"]
    runs = measure_in_turns([certify, [sys.executable, "-c", PANDAS, table]], 3)
    row("`certify` on ten million rows, and `read_csv` with `crosstab`", *runs)
    loops = [[one.with_name("python"), "-c", SMALL_CALLS] for one in (new, old)]
    turns = [[float(run_once(loop).output) for loop in loops] for _ in range(7)]
    now, then = map(median, zip(*turns, strict=True))
    print(f"\nIn a loop, `vc_dimension` of a 10 × 8 array takes {1e6 * now:.0f} µs.")
    print(f"Commit {commit} takes {then / now:.0f} times as long.")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--commit", default="32a3ecb")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(given.commit, given.baselines, Path(scratch))
