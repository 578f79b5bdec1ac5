"""Searches formulas on one thread, briefly and with a time limit, and verifies each answer."""

import argparse
import tempfile
from pathlib import Path

from harness import VCDIM, run_once


def squared(first: str, second: str) -> str:
    return f"(x-{first})^2+(y-{second})^2"


FORMULAS = {
    "circles and their outsides": "{a*(x^2+y^2)+b*x+c*y+d > 0}",
    "discs": f"{{{squared('a', 'b')} <= r}}",
    "unit discs": f"{{{squared('a', 'b')} <= 1}}",
    "a sine and a constant": "{a*sin(x)+b > 0}",
    "above a parabola": "{y >= a*x^2+b*x+c}",
    "strips": "{c <= a*x+b*y <= d}",
    "annuli": f"{{r <= {squared('a', 'b')} <= s}}",
    "squares at any angle": "{abs(c*(x-a)+s*(y-b)) <= 1 and abs(c*(y-b)-s*(x-a)) <= 1}",
    "rectangles at any angle": "{abs(c*(x-a)+s*(y-b)) <= w and abs(c*(y-b)-s*(x-a)) <= h}",
    "four nearest prototypes": (
        f"{{min({squared('a', 'b')},{squared('c', 'd')}) < "
        f"min({squared('e', 'f')},{squared('g', 'h')})}}"
    ),
    "two ReLU units": "{u*max(0,a*x+b*y+c)+v*max(0,d*x+e*y+f)+w > 0}",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time-limit", default="9.5", help="seconds for the longer search")
    seconds = parser.parse_args().time_limit
    print(f"\n## The dimension of a formula on one thread, with a time limit of {seconds} s\n")
    print("| Class | Without a limit | Seconds | With one | Seconds |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, formula in FORMULAS.items():
            cells = [name]
            for limit in [], ["--time-limit", seconds]:
                run = run_once([VCDIM, "dimension", formula, "--threads", 1, "--json", *limit])
                (saved := Path(folder, "result.json")).write_text(run.output)
                run_once([VCDIM, "verify", saved])
                ends = dict.fromkeys(str(run.result[end]) for end in ("lower", "upper"))
                cells += [" to ".join(ends), f"{run.seconds:.2f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
