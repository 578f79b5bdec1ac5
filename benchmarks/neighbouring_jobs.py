"""Times jobs beside their nearest neighbours, which should not be much quicker, on one thread."""

import argparse
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import VCDIM, agree, heading, measure_in_turns, row
from reading import contents

ONE = "--threads", 1
CENSUS = """
import sys, numpy, vcdim
shape = int(sys.argv[1]), int(sys.argv[2]), 10
print(vcdim.census(numpy.random.default_rng(0).integers(2, size=shape, dtype="u1"), threads=1))
"""


def points(folder: Path, count: int, features: int) -> Path:
    rng, path = random.Random(count), folder / f"{count}x{features}.csv"
    rows = (",".join(f"{rng.random():.4f}" for _ in range(features)) for _ in range(count))
    path.write_text("\n".join(rows))
    return path


def write_graphs(folder: Path, size: int) -> None:
    texts = contents(size)
    for name in "gml", "edge-list":
        (folder / name).write_text(texts[name])


def main(folder: Path, scale: float, rounds: int) -> None:
    heading("Jobs beside their nearest neighbours, on one thread")
    for name, count in ("ellipses", 15), ("network:2-2-1", 10), ("network:2-3-1", 10):
        commands = [[VCDIM, "count", name, points(folder, n, 2), *ONE] for n in (count, 4)]
        row(f"`count {name}` on {count} points, and on 4", *measure_in_turns(commands, rounds))
    with ProcessPoolExecutor(1) as apart:  # a command's peak memory starts from ours
        apart.submit(write_graphs, folder, size := int(100_000 * scale)).result()
    read = VCDIM, "sample-size", "--epsilon=0.1", "--delta=0.1", "--json"
    commands = [[*read, folder / name, "--format", name] for name in ("gml", "edge-list")]
    gml, edges = measure_in_turns(commands, rounds)
    agree("the graph", gml.result["samples"], edges.result["samples"])
    row(f"A graph of {size:,} vertices from GML, and from an edge list", gml, edges)
    tables = int(100_000 * scale)
    commands = [[sys.executable, "-c", CENSUS, tables, members] for members in (65, 64)]
    row(
        f"`census` of {tables:,} tables of 65 × 10, and 64 × 10",
        *measure_in_turns(commands, rounds),
    )
    for count, features in (300, 2), (100, 3), (18, 9):
        plain = [VCDIM, "count", f"halfspaces:{features}", points(folder, count, features), *ONE]
        listed, counted = measure_in_turns([[*plain, "--list"], [*plain, "--json"]], rounds)
        agree("the list", len(set(listed.output.split())), counted.result["lower"])
        row(f"`count halfspaces:{features} --list` on {count} points, and no list", listed, counted)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--scale", type=float, default=1, help="of the graph and the census")
    options.add_argument("--rounds", type=int, default=3)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), **vars(options.parse_args()))
