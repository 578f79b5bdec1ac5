"""Mertens' Figure 1: the VC dimension of the Ising perceptron against N."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from vcdim.figures import new_figure, save_figure
from vcdim.ising.blocks import most_rows
from vcdim.ising.cells import best_layout, stored_cells
from vcdim.ising.unlisted import block_construction
from vcdim.reproduce.mertens.result import Row
from vcdim.results.records import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LAST_RATIO = 1001
_LAST_DIGITS = 30


def draw_dimensions(records: Sequence[Record], rows: Sequence[Row], path: str) -> None:
    """Circles are exact, triangles are bounds, and what is stored is drawn hollow."""
    figure = new_figure(12, 7.5)
    panels = figure.subplot_mosaic("DR;DL", width_ratios=(6, 5))
    axes = panels["D"]
    _draw_ratios(panels["R"], records)
    _draw_limit(panels["L"])
    last = records[-1].n
    axes.plot([1, last], [1, last], color="0.4", linewidth=1, label="d = N, an upper bound")
    axes.plot(
        [3, last], [3, (last + 3) / 2], "--", color="0.4", linewidth=1, label="d = (N+3)/2, set (4)"
    )

    def mark(label: str, points: list[tuple[float, int | None]], marker: str, **style: Any) -> None:
        if known := [(x, y) for x, y in points if y is not None]:
            axes.plot(*zip(*known, strict=True), marker, label=label, **style)

    mark("this run: exact", [(row.n, row.exact) for row in rows], "o", color="black", ms=5)
    # The three methods often tie, so they stand side by side.
    for name, field, shift, color in (
        ("Hadamard rows", "hadamard", -0.55, "#0072b2"),
        ("quasi-orthogonal", "quasi_orthogonal", 0.55, "#009e73"),
        ("random", "random", 0, "#e69f00"),
    ):
        points = [(row.n + shift, getattr(row, field)) for row in rows]
        mark(f"this run: lower bound, {name}", points, "^", color=color, ms=4.5)
    hollow = {"markerfacecolor": "none", "color": "#b2182b", "ms": 9}
    mark("stored: exact", [(r.n, r.lower) for r in records if r.exact], "o", **hollow)
    mark("stored: lower bound", [(r.n, r.lower) for r in records if not r.exact], "^", **hollow)
    refuted = [(float(r.n), r.upper) for r in records if r.lower < r.upper < r.n]
    mark("stored: upper bound", [*refuted], "v", **hollow)

    axes.set(xlabel="inputs N", ylabel="VC dimension d", title="The Ising perceptron")
    axes.set(xticks=range(1, last + 1, 2), yticks=range(0, last + 2, 2), ylim=(0, last + 1))
    axes.grid(color="0.92")
    axes.legend(loc="upper left", fontsize=9)
    save_figure(figure, path)


def _draw_ratios(axes: "Axes", records: Sequence[Record]) -> None:
    sizes, rows = range(3, _LAST_RATIO + 1, 2), most_rows(_LAST_RATIO)
    blocks = [(rows[n] + 1) / n for n in sizes]
    axes.plot(sizes, blocks, color="#0072b2", linewidth=1, label="lower bound: sums of blocks")
    axes.plot(
        sizes,
        [(n + 3) / 2 / n for n in sizes],
        "--",
        color="0.4",
        linewidth=1,
        label="lower bound: set (4)",
    )
    for exact, marker, label in (True, "o", "stored: exact"), (False, "^", "stored: lower bound"):
        points = [(r.n, r.lower / r.n) for r in records if r.exact == exact and r.n > 1]
        if points:
            axes.plot(*zip(*points, strict=True), marker, color="#b2182b", mfc="none", label=label)
    for height, name in (1 / 2, "1/2"), (3 / 4, "3/4"):
        _mark_level(axes, height, name)
    axes.set(xscale="log", xlabel="inputs N", ylabel="d / N", ylim=(0.44, 1.03), title="Small N")
    axes.set_xticks(ticks := [3, 10, 30, 100, 300, 1000], map(str, ticks))
    axes.legend(loc="upper right", fontsize=9)


def _draw_limit(axes: "Axes") -> None:
    """What `dimension` proves from N = 1,001 on, and what each construction proves alone."""
    sizes = [int(10 ** (step / 4)) | 1 for step in range(4 * 3, 4 * _LAST_DIGITS + 1)]
    cells = stored_cells()
    by_blocks = [block_construction(n)["patterns"] / n for n in sizes]
    by_cells = [layout.size / n if (layout := best_layout(n, cells)) else 0 for n in sizes]
    places = list(map(float, sizes))
    best = list(map(max, by_blocks, by_cells))
    axes.plot(places, best, color="0.82", linewidth=6, label="proven: the better of the two")
    axes.plot(places, by_cells, color="#d55e00", linewidth=1.3, label="lower bound: cells")
    axes.plot(
        places, by_blocks, color="#0072b2", linewidth=1.3, label="lower bound: sums of blocks"
    )
    for level in {Fraction(1, 2), Fraction(3, 4), Fraction(7, 8), cells[0].ratio}:
        _mark_level(axes, float(level), str(level))
    axes.set(xscale="log", xlabel="inputs N", ylabel="d / N", ylim=(0.44, 1.03), title="Large N")
    axes.set_xticks([10.0**digits for digits in range(3, _LAST_DIGITS + 1, 3)])
    axes.legend(loc="lower center", bbox_to_anchor=(0.6, 0.14), fontsize=9)


def _mark_level(axes: "Axes", ratio: float, name: str) -> None:
    axes.axhline(ratio, color="black", linestyle=":", linewidth=1)
    axes.text(1.01, ratio, name, transform=axes.get_yaxis_transform(), va="center")
