"""What choosing a threshold costs: in time against labels, and in caution against MAPIE.

The part `pandas` times `certify` on text labels, with and without an unused column of scores.
The comparison with MAPIE needs `pip install mapie`.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import VCDIM, agree, heading, measure_in_turns, row

PANDAS = (
    "import sys, pandas; t = pandas.read_csv(sys.argv[1]); print(pandas.crosstab(t.truth, t.a))"
)
LIMITS = {"recall": 0.9}, {"precision": 0.9}, {"recall": 0.8, "precision": 0.75}

_BLOCK = 100_000
_ROWS, _TRIALS, _SEPARATION = 1000, 100, 2


def write_scores(path: Path, rows: int) -> None:
    """Writes labels, a tenth of them positive, and probabilities with six decimals."""
    import numpy as np

    draw = np.random.default_rng(0)
    with open(path, "w") as file:
        print("truth,model", file=file)
        for _ in range(rows // _BLOCK):
            truth = (draw.random(_BLOCK) < 0.1) * 1
            scores = 1 / (1 + np.exp(4 - 2 * (draw.normal(size=_BLOCK) + _SEPARATION * truth)))
            file.writelines(map("{},{:.6f}\n".format, truth.tolist(), scores.tolist()))


def write_labels(scores: Path, path: Path, threshold: float) -> None:
    with open(scores) as source, open(path, "w") as file:
        file.write(next(source))
        file.writelines(f"{line[:2]}{float(line[2:]) >= threshold:d}\n" for line in source)


def against_labels(rows: int, rounds: int) -> None:
    print(f"\n## {rows:,} scores\n\n| Job | Time | Memory | Ratio to labels |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        scores, labels = Path(scratch, "scores.csv"), Path(scratch, "labels.csv")
        write_scores(scores, rows)
        start = [VCDIM, "certify", "--truth", "truth", "--json"]
        limits = "--min-recall 1=90%", "--min-precision 1=80%", "--max-error 8%"
        chosen = [
            [*start, scores, "--score", "model", "--positive", "1", *one.split()] for one in limits
        ]
        first = measure_in_turns(chosen[:1], 1)[0].result
        write_labels(scores, labels, first["threshold"])
        plain = [*start, labels, "--prediction", "model", *limits[0].split()]
        runs = measure_in_turns([plain, *chosen], rounds)
    agree("the confusion matrix", first["confusion"], runs[0].result["confusion"])
    for job, run in zip(("labels", *(f"scores, `{one}`" for one in limits)), runs, strict=True):
        ratio = run.seconds / runs[0].seconds
        print(f"| {job} | {run.seconds:.3g} s | {run.megabytes:.0f} MB | {ratio:.2f} |")


def write_text_labels(path: Path, rows: int, with_scores: bool) -> None:
    import numpy as np

    draw, names = np.random.default_rng(0), np.array(["cat", "dog", "bird"])
    line = "{},{},{:.6f}\n" if with_scores else "{},{}\n"
    with open(path, "w") as file:
        print("truth,a" + ",score" * with_scores, file=file)
        for _ in range(rows // _BLOCK):
            truth, guess = names[draw.integers(3, size=(2, _BLOCK))]
            predicted = np.where(draw.random(_BLOCK) < 0.9, truth, guess)
            columns = truth.tolist(), predicted.tolist(), draw.random(_BLOCK).tolist()
            file.writelines(map(line.format, *columns))


def against_pandas(rows: int, rounds: int) -> None:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    heading(f"`certify` on {rows:,} rows beside `read_csv` and `crosstab`, on one thread")
    with tempfile.TemporaryDirectory() as scratch:
        for with_scores in False, True:
            write_text_labels(path := Path(scratch, "labels.csv"), rows, with_scores)
            certify = [VCDIM, "certify", path, "--truth", "truth", "--prediction", "a", "--json"]
            ours, theirs = measure_in_turns([certify, [sys.executable, "-c", PANDAS, path]], rounds)
            cells = sorted(int(word) for word in theirs.output.split() if word.isdecimal())
            agree("the matrix", sorted(one["rows"] for one in ours.result["confusion"]), cells)
            row("three text labels" + " and a column of scores" * with_scores, ours, theirs)


def against_mapie() -> None:
    """Compares the true rates at the thresholds that both choose on the same rows, at δ = 5%."""
    import numpy as np
    from mapie.risk_control import BinaryClassificationController
    from scipy.special import expit, logit
    from scipy.stats import norm

    import vcdim

    def true_rates(threshold: float) -> dict[str, float]:
        cut = logit(threshold) / _SEPARATION + _SEPARATION / 2
        recall, false = norm.sf(cut - _SEPARATION), norm.sf(cut)
        return {"threshold": threshold, "recall": recall, "precision": recall / (recall + false)}

    def ours(truth, scores, limits):
        keywords = {f"min_{name}": limit for name, limit in limits.items()}
        return vcdim.certify(truth, score=scores, positive=1, **keywords).threshold

    def theirs(truth, scores, limits):
        controller = BinaryClassificationController(
            lambda rows: np.column_stack([1 - rows, rows]),
            list(limits),
            list(limits.values()),
            confidence_level=0.95,
            best_predict_param_choice="precision" if "recall" in limits else "recall",
        )
        return controller.calibrate(scores, truth).best_predict_param

    print(f"\n## Thresholds, on {_TRIALS} tests of {_ROWS:,} rows\n")
    print("| Limits | Chosen by | Found | False | Threshold | True recall | True precision |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for limits in LIMITS:
        for name, choose in {"vcdim": ours, "MAPIE": theirs}.items():
            found = []
            for seed in range(_TRIALS):
                draw = np.random.default_rng(seed)
                truth = draw.integers(2, size=_ROWS)
                normal = draw.normal(size=len(truth)) + _SEPARATION * (truth - 0.5)
                if (threshold := choose(truth, expit(_SEPARATION * normal), limits)) is not None:
                    found.append(true_rates(threshold))
            false = sum(any(one[key] < limit for key, limit in limits.items()) for one in found)
            mean = {key: statistics.mean(one[key] for one in found) for key in found[0]}
            asked = " and ".join(f"{key} {limit:.0%}" for key, limit in limits.items())
            print(
                f"| {asked} | {name} | {len(found)} | {false} | {mean['threshold']:.3f} | "
                f"{mean['recall']:.1%} | {mean['precision']:.1%} |",
                flush=True,
            )


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("part", choices=("time", "pandas", "mapie"))
    options.add_argument("--rows", type=int, default=10**7)
    options.add_argument("--rounds", type=int, default=3)
    given = options.parse_args()
    timed = {"time": against_labels, "pandas": against_pandas}.get(given.part)
    timed(given.rows, given.rounds) if timed else against_mapie()
