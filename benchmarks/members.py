"""Times `count --labels` on tables that are too large to count. A second of that is the count's."""

import tempfile
from pathlib import Path

import numpy as np
from harness import VCDIM, agree, measure
from sklearn.datasets import load_breast_cancer

CLOUD = np.random.default_rng(0).normal(size=(10_000, 2)).round(4)
X, Y = CLOUD.T
JOBS = {
    "halfspaces:30": load_breast_cancer(return_X_y=True),
    "halfspaces:2": (CLOUD, X + 0.37 * Y > 0.20001),
    "rectangles": (CLOUD, (abs(X) < 1) & (abs(Y) < 0.5)),
    "ellipses": (CLOUD, X * X + X * Y + 3 * Y * Y < 1),
    "triangles": (CLOUD, (X > -1) & (Y > -1) & (X + Y < 1.00001)),
    "union(discs,rectangles)": (CLOUD, (np.hypot(X - 1, Y) < 1) | (np.maximum(X, Y) < -0.3)),
}

if __name__ == "__main__":
    print("\n## A member for given labels, and an obstacle to random ones\n")
    print("| Job | Time |\n|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (points, labels) in JOBS.items():
            np.savetxt(path := Path(folder, "points.csv"), points, "%.10g", ",")
            noise = np.random.default_rng(1).integers(0, 2, len(points))
            for key, asked in ("member", labels), ("obstacle", noise):
                text = "".join("-+"[int(label)] for label in asked)
                command = [VCDIM, "count", name, path, "--labels", text, "--threads", 1, "--json"]
                ours = measure(command, repeats=3)
                agree(name, ours.result[key] is not None, True)
                print(f"| `{name}`, {len(points):,} rows: {key} | {ours.seconds:.2f} s |")
