"""The two figures of de Mello, Ponti and Ferreira."""

import math
from itertools import combinations
from typing import TYPE_CHECKING

from vcdim.bounds import de_mello
from vcdim.figures import new_figure, save_figure
from vcdim.plots.scales import spread

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DIMENSIONS, COUNTS, DELTA = (2, 3, 10), (1, 4, 16), 0.01

Point = tuple[float, float]

# Four points in general position, and below them their projections onto a line and onto a point.
_PLANE = [(-1.5, -0.5), (-0.5, 1.2), (0.5, -1.2), (1.5, 0.5)]
_SPACES = [(0.0, 0.0)] * 4, [(x, 0.0) for x, _ in _PLANE], _PLANE


def draw_figures(path: str) -> None:
    figure = new_figure(11, 8)
    grid = figure.add_gridspec(2, 1)
    upper, lower = (figure.add_subfigure(grid[row]) for row in range(2))
    upper.suptitle("Figure 1: each dimension adds labelings of 4 points; a line gives two")
    seen: set[frozenset[int]] = set()
    for dimension, axes in enumerate(upper.subplots(1, 3, sharey=True)):
        _construction(axes, dimension, seen)
    lower.suptitle("Figure 2: the divergence ε(n). The paper's text does not give its h and p")
    panels = lower.subplots(1, 3, sharey=True)
    for dimension, axes in zip(DIMENSIONS, panels, strict=True):
        _divergence(axes, dimension)
    panels[0].set_ylabel("divergence ε")
    lower.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    save_figure(figure, path)


def separations(points: list[Point]) -> dict[frozenset[int], tuple[Point, float]]:
    """For each way to split the points, named by the side without point 0, the widest line found.

    A line is its unit normal and its offset.
    """
    widest: dict[frozenset[int], tuple[float, Point, float]] = {}
    for degrees in range(180):
        normal = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        heights = [x * normal[0] + y * normal[1] for x, y in points]
        for low, high in combinations(sorted(heights), 2):
            if high - low < 1e-9 or any(low < height < high for height in heights):
                continue
            offset = (low + high) / 2
            first = heights[0] > offset
            side = frozenset(i for i, height in enumerate(heights) if (height > offset) != first)
            line = high - low, normal, offset
            widest[side] = max(widest.get(side, line), line)
    return {side: (normal, offset) for side, (_, normal, offset) in widest.items()}


def _construction(axes: "Axes", dimension: int, seen: set[frozenset[int]]) -> None:
    """Draws the splits that this dimension adds, and those of the lower ones faintly."""
    points = _SPACES[dimension]
    lines = {frozenset[int](): ((1.0, 0.0), 2.1), **separations(points)}
    before = len(seen)
    for side, ((x, y), offset) in lines.items():
        color = "lightgray" if side in seen else "C3"
        axes.axline((x * offset, y * offset), (x * offset - y, y * offset + x), color=color)
    seen.update(lines)
    if dimension == 1:
        axes.axhline(0, color="black", linewidth=0.5)
    axes.plot(*zip(*points, strict=True), "o", color="black")
    for point in dict.fromkeys(points):
        names = ", ".join("abcd"[i] for i, other in enumerate(points) if other == point)
        axes.annotate(names, point, xytext=(0, 7), textcoords="offset points", ha="center")
    added = 2 * (len(lines) - before)
    axes.set_title(f"h = {dimension}: {added} new (red), {2 * len(lines)} in all", size="medium")
    axes.set(xlim=(-2.4, 2.4), ylim=(-2, 2), xticks=[], yticks=[])
    axes.set_xlabel(("a point", "a line", "the plane")[dimension])


def _divergence(axes: "Axes", dimension: int) -> None:
    sizes = spread(10, 10**7)
    for index, count in enumerate(COUNTS):
        printed = [de_mello.divergence(n, dimension, count, as_published=True) for n in sizes]
        corrected = [de_mello.divergence(n, dimension, count, DELTA) for n in sizes]
        axes.loglog(sizes, printed, "--", color=f"C{index}", label=f"p = {count}, as published")
        label = f"p = {count}, corrected, δ = {DELTA}"
        axes.loglog(sizes, corrected, color=f"C{index}", linewidth=1, label=label)
    axes.axhspan(1, 20, color="gray", alpha=0.18, linewidth=0, label="vacuous: ε ≥ 1")
    axes.set(xlabel="samples n", ylim=(0.003, 20))
    axes.set_title(f"h = {dimension}", size="medium")
    axes.grid(alpha=0.3)
