"""Times the questions that start from what is known, and those that find a best member directly.

Each is put beside `dimension` of a graph, on one thread, and should take at most 8 times as long.
"""

import argparse
import gzip
import random
import tempfile
from pathlib import Path

from harness import VCDIM, agree, measure_in_turns

GRAPH, TABLE = "p2p-Gnutella09.edgelist.gz", "banknote.csv.gz"


def write_points(path: Path, count: int, features: int) -> Path:
    draws = random.Random(count)
    rows = (",".join(f"{draws.random():.9f}" for _ in range(features)) for _ in range(count))
    path.write_text("".join(f"{row}\n" for row in rows))
    return path


def main(graphs: Path, tables: Path, folder: Path) -> None:
    lines = gzip.decompress((tables / TABLE).read_bytes()).decode().split()
    (notes := folder / "banknote.csv").write_text("\n".join(x.rpartition(",")[0] for x in lines))
    plane = write_points(folder / "plane.csv", 300, 2)
    line = write_points(folder / "line.csv", 20_000, 1)
    jobs = {
        "`dimension` of p2p-Gnutella09": (["dimension", graphs / GRAPH], 5),
        "`pseudo` of banknote's four columns": (["dimension", notes, "--kind", "pseudo"], 4),
        "`restriction(halfspaces:2,FILE)` on 300 points": (
            ["dimension", f"restriction(halfspaces:2,{plane})"],
            3,
        ),
        "`rademacher intervals` on 20,000 points": (["rademacher", "intervals", line], None),
        "`rademacher rectangles` on 300 points": (["rademacher", "rectangles", plane], None),
        "`rademacher` of p2p-Gnutella09": (["rademacher", graphs / GRAPH], None),
    }
    commands = [[VCDIM, *words, "--threads", 1, "--json"] for words, _ in jobs.values()]
    runs = measure_in_turns(commands, least_rounds=7)
    print("\n## Searches with a head start, on one thread\n")
    print("| Job | Answer | Time | Memory | Times the first |\n|---|--:|--:|--:|--:|")
    for (job, (_, value)), run in zip(jobs.items(), runs, strict=True):
        lower, upper, answer = run.result["lower"], run.result["upper"], str(value)
        if value is None:
            agree(f"{job} is within ±0.005", upper - lower <= 0.01, True)
            answer = f"{run.result['estimate']:.4f} ± {(upper - lower) / 2:.4f}"
        else:
            agree(job, (lower, upper), (value, value))
        figures = f"{run.seconds:.3g} s | {run.megabytes:.0f} MB"
        print(f"| {job} | {answer} | {figures} | {run.seconds / runs[0].seconds:.1f} |")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--graphs", type=Path, required=True, help=f"folder with {GRAPH}")
    options.add_argument("--tables", type=Path, required=True, help=f"folder with {TABLE}")
    with tempfile.TemporaryDirectory() as scratch:
        main(**vars(options.parse_args()), folder=Path(scratch))
