"""Runs every benchmark, and prints the page docs/benchmarks.md."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from vcdim.search.machine import instruction_set

INTRODUCTION = """\
# Benchmarks

`python benchmarks/page.py > docs/benchmarks.md` makes this page in a clone, after
`pip install ".[benchmarks]"`. Each part also runs alone, as `python benchmarks/NAME.py`. Some rows
need files that are not part of this project: public graphs (`--graphs FOLDER`), public tables
(`assess.py --tables FOLDER`) and the plain C++ programs (`--baselines FOLDER`). The two last
sections need such folders, and come from `sparse_tables.py` and `head_starts.py`.

Machine: {processor}, {cores} cores, {kernels} kernels, Python {python}.

A time is that of the whole command, Python's start included: the median of five runs, or one run
if it takes over 10 s. Memory is the peak resident size. Where a job names two things, the second
is what vcdim is compared with. The ratio is the second time divided by the first, so higher is
better. Times differ severalfold between machines; only a ratio from one run carries over.

To see a change of a few percent, run `python benchmarks/release.py --commit COMMIT`, which installs
the checkout and that commit afresh and runs their commands in turns, up to 60 times each."""


def processor() -> str:
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return named[1] if named else platform.machine()


if __name__ == "__main__":
    machine = {"processor": processor(), "cores": os.cpu_count(), "kernels": instruction_set()}
    print(INTRODUCTION.format(**machine, python=platform.python_version()), flush=True)
    # A process each: a child's peak memory starts from its parent's.
    for part in (
        "peers",
        "symmetry",
        "both_ends",
        "named_classes",
        "order_types",
        "formulas",
        "members",
        "explore",
        "neighbouring_jobs",
        "measures",
        "scaling",
        "long_searches",
        "bounds",
        "reading",
        "assess",
        "scores time",
        "scores pandas",
        "dependence",
        "real_tables",
        "modules",
    ):
        name, *more = part.split() + sys.argv[1:] * (part == "symmetry")
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *more], check=True)
