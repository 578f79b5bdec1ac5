"""Times the other questions on large graphs, in units of `dimension` on p2p-Gnutella09.

python sparse_tables.py FOLDER          the rows with a target, all on one thread
python sparse_tables.py FOLDER --all 5  each question on each graph, for up to 5 s each
"""

import argparse
from pathlib import Path

from harness import VCDIM, Run, agree, measure, measure_in_turns

UNIT = "p2p-Gnutella09"
QUESTIONS = {
    **{
        kind: ["dimension", "--kind", kind]
        for kind in ("teaching", "recursive-teaching", "best-teaching", "littlestone", "star")
    },
    **{f"shattered sets of {size}": ["shattered", "--size", size] for size in (3, 4)},
    **{f"growth at {size}": ["growth", "--points", size] for size in (4, 5)},
}
TARGETS = [  # a graph, a question, its answer, and the most units that it may take
    (UNIT, "teaching", 3, 4),
    (UNIT, "recursive-teaching", 2, 4),
    (UNIT, "best-teaching", 1, 4),
    ("z-alue7065", "teaching", 2, 8),
    ("gnutella31-d", "teaching", 3, 8),
    ("z-alue7065", "shattered sets of 3", 63644, 8),
    ("gnutella31-d", "shattered sets of 4", 5, 8),
    ("euroroad", "growth at 5", 14, 8),
    ("z-alue7065", "growth at 4", 11, 8),
]


def command(graph: Path, question: list) -> list:
    return [VCDIM, *question, graph, "--format", "graph", "--threads", 1, "--json"]


def show(graph: str, question: str, run: Run, unit: Run, target: object = "") -> None:
    lower, upper = int(run.result["lower"]), int(run.result["upper"])
    answer = f"{lower:,}" if lower == upper else f"{lower:,} to {upper:,}"
    figures = f"{run.seconds:.2f} s | {run.seconds / unit.seconds:.1f} | {target}"
    print(f"| {graph} | {question} | {answer} | {figures} | {run.megabytes:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="folder with the graphs, as gzipped edge lists")
    parser.add_argument("--all", type=float, metavar="SECONDS", help="try every graph")
    options = parser.parse_args()
    graphs = {path.name.rsplit(".", 2)[0]: path for path in sorted(options.folder.glob("*.gz"))}
    of_unit = command(graphs[UNIT], ["dimension"])
    print("\n## Sparse tables on one thread, in units of the first row\n")
    print("| Graph | Question | Answer | Time | Units | Target | Memory |\n|---|---|" + "--:|" * 5)
    unit = measure(of_unit)
    show(UNIT, "vc", unit, unit)
    if options.all:
        for name, path in graphs.items():
            for question, words in QUESTIONS.items():
                limited = [*command(path, words), "--time-limit", options.all]
                show(name, question, measure(limited, repeats=1), unit)
        return
    for name, question, answer, target in TARGETS:
        run, unit = measure_in_turns([command(graphs[name], QUESTIONS[question]), of_unit], 5)
        agree(f"{question} of {name}", (run.result["lower"], run.result["upper"]), (answer, answer))
        show(name, question, run, unit, target)


if __name__ == "__main__":
    main()
