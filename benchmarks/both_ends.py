"""Times a census of millions of small classes, a few very large jobs, and calls on tiny tables."""

import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from harness import VCDIM, agree, build, heading, measure, measure_in_turns, parser, row, run_once

SMALL_CALLS = """
import timeit, numpy, vcdim
tables = list(numpy.random.default_rng(0).integers(2, size=(200, 10, 8)))
print(min(timeit.repeat(lambda: list(map(vcdim.vc_dimension, tables)), number=1)) / len(tables))
"""
ONE = "--threads", 1


def write_inputs(folder: Path) -> None:
    import numpy as np

    draw = np.random.default_rng(0)
    weights, patterns = (draw.permutation(2**13).astype(np.uint16) for _ in range(2))
    np.save(folder / "ising.npy", np.bitwise_count(weights[:, None] ^ patterns) <= 6)
    np.save(folder / "rays.npy", draw.permutation(900)[:, None] <= draw.permutation(900))
    np.savetxt(folder / "points.csv", draw.integers(10_000, size=(36, 2)), "%d", ",")


def census(baseline: Path | None, folder: Path) -> None:
    graphs = folder / "graphs.g6"
    subprocess.run(["nauty-geng", "-q", "10", graphs], check=True)
    command = VCDIM, "census", graphs, "--json"
    one, two = measure_in_turns([[*command, *ONE], [*command, "--threads", 2]])
    if baseline:
        plain = measure([baseline], graphs, 3)
        counts = [one["count"] for one in one.result["histogram"]]
        agree("the census", counts, list(map(int, plain.output.split()[1::2])))
        row("`census` of all graphs on 10 vertices, and a plain loop in C++", one, plain)
    row("`census` of those graphs on two threads, and on one", two, one)


def main(baselines: Path | None, folder: Path) -> None:
    with ProcessPoolExecutor(1) as apart:  # a command's peak memory starts from ours
        apart.submit(write_inputs, folder).result()
    heading("Small classes and large ones, on one thread")
    census(build(baselines, "census", folder), folder)
    matrix = [VCDIM, "dimension", folder / "ising.npy", *ONE]
    named = measure([VCDIM, "dimension", "ising:13", *ONE])
    row("`ising:13` as a shuffled 8,192 × 8,192 matrix, and by name", measure(matrix), named)
    star = VCDIM, "dimension", folder / "rays.npy", "--kind", "star", *ONE
    row("`star` of 900 shuffled rays", measure(list(star)))
    triangles = "count", "triangles", folder / "points.csv", "--time-limit", 600, "--json", *ONE
    row("`count triangles` on 36 points", measure([VCDIM, *triangles]))
    call = median(float(run_once([sys.executable, "-c", SMALL_CALLS]).output) for _ in range(7))
    print(f"\nIn a loop, `vc_dimension` of a 10 × 8 array takes {1e6 * call:.0f} µs.")


if __name__ == "__main__":
    given = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(given.baselines, Path(scratch))
