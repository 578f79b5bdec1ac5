"""Times every command and public function on a small input and on one ten times as large.

The inputs are drawn anew for each run unless a seed is given, so that nothing is tuned to them. A
time is processor time, and a run is ended at the cap. A command's time includes Python's start. A
function is given arrays or frames where it takes them, and its time leaves all imports out.
"""

import argparse
import os
import pkgutil
import random
import re
import resource
import shlex
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from math import inf, isqrt
from pathlib import Path
from typing import Any, NamedTuple

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd
from harness import VCDIM
from scipy import sparse

import vcdim
from vcdim.cli import COMMANDS

REFUSED = 2  # the exit status for bad input, and for a task past a limit


class Input:
    """Inputs of one size `n`. Each is an object, and its name in a command stands for its file."""

    def __init__(self, n: int, seed: int, folder: Path) -> None:
        self.n, self.folder, self.draws = n, folder, np.random.default_rng([seed, n])

    def _points(self, features: int) -> Any:
        return pd.DataFrame(self.draws.normal(size=(self.n, features)).round(5)).add_prefix("x")

    def _matrix(self, columns: int, density: float) -> Any:
        return (self.draws.random((self.n, columns)) < density).astype(int)

    line = cached_property(lambda self: self._points(1))
    plane = cached_property(lambda self: self._points(2))
    space = cached_property(lambda self: self._points(3))
    wide = cached_property(lambda self: self._points(8))
    narrow = cached_property(lambda self: self._matrix(16, 0.3))
    matrix = cached_property(lambda self: self._matrix(40, 0.3))
    broad = cached_property(lambda self: self._matrix(200, 0.05))
    grades = cached_property(
        lambda self: pd.DataFrame(self.draws.integers(4, size=(self.n, 10))).add_prefix("x")
    )

    @cached_property
    def graph(self) -> Any:
        """A graph with four edges for each vertex, and a few vertices of high degree."""
        ends = (self.n * self.draws.random((2, 4 * self.n)) ** 2).astype(int)
        edges = sparse.coo_array((np.ones(4 * self.n), ends), (self.n, self.n))
        return (edges + edges.T + sparse.eye_array(self.n)) > 0

    @cached_property
    def table(self) -> Any:
        frame = self._points(8)
        noisy = frame.x0 - frame.x1 * frame.x2 + self.draws.normal(size=self.n)
        return frame.assign(
            town=self.draws.choice(list("abcde"), self.n), label=np.where(noisy > 0, "yes", "no")
        )

    @cached_property
    def predictions(self) -> Any:
        truth = self.draws.random(self.n) < 0.3
        score = (truth + self.draws.normal(size=self.n) / 2).round(4)
        return pd.DataFrame(
            {
                "truth": np.where(truth, "yes", "no"),
                "guess": np.where(score > 0.5, "yes", "no"),
                "score": score,
                "site": self.draws.integers(isqrt(self.n), size=self.n),
            }
        )

    @cached_property
    def tables(self) -> list[Any]:
        return self.draws.integers(2, size=(self.n, 12, 7)).tolist()

    def file(self, name: str) -> Path:
        value = getattr(self, name)
        suffix = {"graph": "edgelist", "tables": "jsonl"}.get(name, "csv")
        suffix = "npy" if isinstance(value, np.ndarray) else suffix
        if not (path := self.folder / f"{name}-{self.n}.{suffix}").exists():
            if name == "graph":
                np.savetxt(path, np.transpose(sparse.triu(value, 1).nonzero()), "%d")
            elif name == "tables":
                path.write_text("".join(f"{one}\n" for one in value))
            elif suffix == "npy":
                np.save(path, value)
            else:
                value.to_csv(path, index=False)
        return path


class Row(NamedTuple):
    """In a command, {plane} is that input's file and {n} its size. A call has them as names."""

    small: int
    command: str | None
    call: str | None
    verified: bool = False
    """Whether what is timed is `verify`, on the result."""


def dimension(small: int, source: str, kind: str) -> Row:
    return Row(
        small, f"dimension {{{source}}} --kind {kind}", f"dimension({source}, kind='{kind}')"
    )


def on_points(small: int, command: str, name: str, source: str) -> Row:
    function = {"count": "count_labelings"}.get(command, command)
    return Row(small, f"{command} {name} {{{source}}}", f"{function}('{name}', {source})")


def restricted(small: int, name: str, source: str, kind: str = "vc") -> Row:
    command = f"dimension restriction({name},{{{source}}}) --kind {kind}"
    return Row(small, command, f"dimension('{name}', {source}, kind='{kind}')")


def sample_size(small: int, name: str) -> Row:
    call = f"sample_size(f'{name}', epsilon=0.05, delta=0.05)"
    return Row(small, f"sample-size {name} --epsilon 0.05 --delta 0.05", call)


def assess(small: int, model: str) -> Row:
    command = f"assess {{table}} --target label --model {model}"
    return Row(small, command, f"assess('{model}', table, target='label')")


def certify(small: int, options: str, keywords: str) -> Row:
    call = f"certify('truth', table=predictions, {keywords})"
    return Row(small, f"certify {{predictions}} --truth truth {options}", call)


def verified(row: Row) -> Row:
    return row._replace(verified=True)


ROWS = [
    dimension(100, "matrix", "vc"),
    dimension(500, "broad", "vc"),
    dimension(3000, "graph", "vc"),
    dimension(100, "matrix", "dual"),
    dimension(100, "matrix", "littlestone"),
    dimension(30, "narrow", "star"),
    dimension(100, "matrix", "teaching"),
    dimension(1000, "graph", "teaching"),
    dimension(100, "matrix", "recursive-teaching"),
    dimension(100, "matrix", "best-teaching"),
    dimension(10, "narrow", "no-clash"),
    dimension(10, "narrow", "positive-no-clash"),
    dimension(300, "grades", "natarajan"),
    dimension(1000, "space", "pseudo"),
    restricted(100, "discs", "plane"),
    restricted(20, "halfspaces:2", "plane", "dual"),
    restricted(10, "intervals", "line", "littlestone"),
    restricted(10, "intervals", "line", "teaching"),
    Row(20, "dimension union({narrow},{narrow})", None),
    Row(1000, "dimension complement({graph})", None),
    Row(3000, "dimension dual({graph})", None),
    Row(3000, "dimension either({graph},{graph})", None),
    Row(30, "dimension trees:{n},leaves={n}", "dimension(f'trees:{n},leaves={n}')"),
    Row(100, "dimension network:{n}-{n}-1", "dimension(f'network:{n}-{n}-1')"),
    Row(101, "dimension ising:{n}", "dimension(f'ising:{n}')"),
    Row(30, "growth {narrow} --points 6", "growth(narrow, 6)"),
    Row(1000, "growth {graph} --points 4", "growth(graph, 4)"),
    Row(100, "growth halfspaces:9 --points 1..{n}", "growth('halfspaces:9', range(1, n + 1))"),
    Row(100, "shattered {matrix}", "shattered_sets(matrix)"),
    Row(1000, "shattered {graph}", "shattered_sets(graph)"),
    Row(30, "profile {narrow}", "profile(narrow)"),
    on_points(10_000, "count", "intervals:3", "line"),
    on_points(3000, "count", "stumps:8", "wide"),
    on_points(200, "count", "halfspaces:2", "plane"),
    on_points(30, "count", "halfspaces:3", "space"),
    on_points(40, "count", "rectangles", "plane"),
    on_points(20, "count", "discs", "plane"),
    on_points(20, "count", "squares", "plane"),
    on_points(10, "count", "convex-sets", "plane"),
    on_points(10, "count", "trees:2,leaves=3", "plane"),
    Row(30, "count {{a*x*x+b*y+c>0}} {plane}", "count_labelings('{a*x*x+b*y+c>0}', plane)"),
    on_points(10_000, "rademacher", "intervals", "line"),
    on_points(3000, "rademacher", "stumps:8", "wide"),
    on_points(100, "rademacher", "rectangles", "plane"),
    on_points(100, "rademacher", "halfspaces:2", "plane"),
    Row(3000, "rademacher {graph}", "rademacher(graph)"),
    Row(3000, "rademacher {broad}", "rademacher(broad)"),
    Row(3000, "census {tables} --kind vc,littlestone", "census(tables, kind='vc,littlestone')"),
    sample_size(100, "halfspaces:{n}"),
    sample_size(100, "trees:{n},leaves={n}"),
    Row(
        10**5,
        "bound halfspaces:20 --samples {n} --errors 900 --delta 0.05",
        "risk_bound('halfspaces:20', samples=n, errors=900, delta=0.05)",
    ),
    Row(
        500,
        "bound {broad} --samples 5000 --delta 0.05",
        "risk_bound(broad, samples=5000, delta=0.05)",
    ),
    assess(3000, "logistic"),
    assess(3000, "tree"),
    certify(30_000, "--prediction guess", "predictions='guess'"),
    certify(30_000, "--prediction guess --group site", "predictions='guess', group='site'"),
    certify(
        30_000,
        "--score score --positive yes --min-recall 0.8",
        "score='score', positive='yes', min_recall=0.8",
    ),
    Row(100, "hadamard {n}", "hadamard(n)"),
    Row(100, None, "hadamard_constructions(n)"),
    Row(3000, None, "finite_class(broad).size"),
    Row(100, None, "finite_class([lambda x, t=t: x >= t for t in range(n)], range(n)).size"),
    Row(
        100, None, "sample_size(growth_class(lambda m, d=n: (m + 1) ** d), epsilon=0.1, delta=0.1)"
    ),
    Row(
        0,
        None,
        "vc_dimension(realizable_class(lambda x, y: y.sum() <= 4, lambda rng, m: rng.random(m)))",
    ),
    verified(dimension(3000, "graph", "vc")),
    verified(dimension(100, "matrix", "teaching")),
    verified(on_points(30, "count", "halfspaces:2", "plane")),
    verified(on_points(1000, "rademacher", "intervals", "line")),
    verified(certify(30_000, "--prediction guess", "predictions='guess'")),
    Row(0, None, "explore('discs', [(0, 0), (2, 1), (1, 3), (4, 4)])"),
    Row(0, "records", "records()"),
    Row(0, "classes", "classes()"),
    Row(0, "reproduce de-mello --plot figure.png", None),
]


class Names(dict[str, Any]):
    """Gives a command or a call its inputs, which are drawn when they are first named."""

    def __init__(self, value_of: Callable[[str], Any]) -> None:
        self.value_of = value_of

    def __missing__(self, name: str) -> Any:
        return self.value_of(name)


class Timing(NamedTuple):
    seconds: float
    fault: str = ""

    def __str__(self) -> str:
        return self.fault or f"{self.seconds:.2f} s"


def timed(work: Callable[[], object], cap: int, output: str = os.devnull) -> Timing:
    """Does the work in a process of its own, which may become a command."""
    sys.stdout.flush()
    if not (child := os.fork()):
        status = 3
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (cap, cap))
            os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
            work()
            status = 0
        except vcdim.InputError:
            status = REFUSED
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(status)
    _, status, usage = os.wait4(child, 0)
    code, seconds = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    if code in (-signal.SIGKILL, -signal.SIGXCPU):
        return Timing(inf, f"over {cap} s")
    return Timing(seconds) if code == 0 else Timing(inf, "refused" if code == REFUSED else "failed")


def as_command(words: list[str]) -> Callable[[], None]:
    def become() -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.execv(VCDIM, [VCDIM, *words])

    return become


def time_row(row: Row, given: Input, cap: int) -> tuple[Timing | None, Timing | None]:
    """The times of the command and of the call."""
    files = Names(lambda name: given.n if name == "n" else given.file(name).name)
    words = shlex.split(row.command.format_map(files)) if row.command else None
    call = row.call
    if words and row.verified:
        if (made := timed(as_command([*words, "--json"]), cap, "result.json")).fault:
            return made, made
        files_read = [word for word in words if os.path.isfile(word) and words[0] != "certify"]
        words = ["verify", "result.json", *files_read]
        call = f"verify(*{words[1:]})"
    by_command = timed(as_command(words), cap) if words else None
    if not call:
        return by_command, None
    code = compile(call, "<sweep>", "eval")
    inputs = {name: getattr(given, name) for name in code.co_names if name in ("n", *vars(Input))}
    functions = {name: getattr(vcdim, name) for name in vcdim.__all__}
    return by_command, timed(lambda: eval(code, functions | inputs), cap)


def import_everything() -> None:
    for module in pkgutil.walk_packages(vcdim.__path__, "vcdim."):
        if not module.name.endswith("__main__") and "module" not in module.name:
            with suppress(ImportError):
                import_module(module.name)
    for name in "scipy.stats", "sklearn.ensemble", "sklearn.linear_model", "sklearn.svm":
        with suppress(ImportError):
            import_module(name)


def not_timed() -> Iterator[str]:
    """`explore` is left out as a command, since it serves until it is stopped."""
    commands = {"verify", "explore", *(row.command.split()[0] for row in ROWS if row.command)}
    calls = " ".join(["verify(", *(row.call for row in ROWS if row.call)])
    yield from (f"`vcdim {name}`" for name in COMMANDS if name not in commands)
    for name in vcdim.__all__:
        if name.islower() and callable(getattr(vcdim, name)) and f"{name}(" not in calls:
            yield f"`{name}()`"


def main(seed: int, cap: int, only: str) -> None:
    import_everything()
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for row in ROWS:
            title = f"{'verify: ' * row.verified}{row.command or row.call}"
            if not re.search(only, title):
                continue
            print(title, file=sys.stderr)
            sizes = [row.small, 10 * row.small] if row.small else [0]
            pairs = [time_row(row, Input(n, seed, Path(scratch)), cap) for n in sizes]
            times = [pair[side] for side in (0, 1) for pair in [(None, None), *pairs][-2:]]
            cells = f"`{title}`", f"{row.small or '':}", *(str(one or "") for one in times)
            lines.append((max(one.seconds for one in times if one), f"| {' | '.join(cells)} |"))
    print(f"\n## Every command and function, the worst first (seed {seed})\n")
    print("| Job | n | Command at n | at 10n | Function at n | at 10n |\n|---|--:|--:|--:|--:|--:|")
    print(*(line for _, line in sorted(lines, reverse=True)), sep="\n")
    if left := list(not_timed()):
        print(f"\nNot timed: {', '.join(left)}.")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seed", type=int, default=random.randrange(10**6))
    options.add_argument("--cap", type=int, default=4, help="seconds for each run")
    options.add_argument("--only", default="", help="a regular expression for the jobs to time")
    main(**vars(options.parse_args()))
