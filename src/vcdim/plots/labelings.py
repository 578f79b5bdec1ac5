"""A small panel for each labeling of some points, with a member that gives it, or for each type."""

from ast import literal_eval
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import ceil, log2, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from vcdim.core.bits import as_signs, from_signs
from vcdim.core.errors import InputError, counted
from vcdim.core.figures import new_figure
from vcdim.core.stopping import Budget
from vcdim.families.base import DrawsMembers, HypothesisClass
from vcdim.families.geometric import GeometricClass
from vcdim.families.sample import Sample, as_labeling
from vcdim.families.theorem import point_of
from vcdim.measures.point_search.realization import spread
from vcdim.plots.scales import plain
from vcdim.results.capacity import Dimension
from vcdim.results.drawable import FigureData
from vcdim.results.shattered import ShatteredTypes
from vcdim.shapes import Point
from vcdim.shapes.regions import PAD, Region, View, clearances

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_POINTS = 100
_MOST_PANELS, _SAMPLED_PANELS = 256, 60
_REACH = 1.5  # from a panel's center to its edge; the points reach 1
_TYPE_REACH = 1.2  # the same without a member
_STRIP = 0.45  # upward, for points on a line
_GAP = 0.16
_LEAST_DOT = 3.5  # typographic points across
_PLUS, _SHAPE, _INK, _FRAME = "#1f6fb2", "#cfe3f5", "#222222", "#bbbbbb"
_IMPOSSIBLE, _IMPOSSIBLE_FILL = "#c0392b", "#fdecea"
_UNKNOWN_FILL = "#eeeeee"


def require_flat(family: HypothesisClass) -> None:
    if family.features and family.features > 2:
        raise InputError(
            f"only points on a line or in the plane are drawn, not in R^{family.features}"
        )


def require_drawable(family: HypothesisClass, sample: Sample) -> None:
    require_flat(family)
    if not 0 < len(sample.points) <= MOST_POINTS:
        raise InputError(f"a figure takes 1 to {MOST_POINTS} points, not {len(sample.points):,}")


@dataclass(frozen=True)
class Panels(FigureData):
    """The labelings that are drawn. Points without coordinates stand in a row, in their order."""

    class_name: str
    features: int | None
    drawer: DrawsMembers | None
    sample: Sample
    shown: dict[int, bool | None]
    """The labeling of each panel, with whether some member gives it. None if that is not known."""
    count: int
    """How many labelings are known to occur, drawn or not."""
    is_complete: bool
    """Whether it is known that no other occurs."""
    remark: str

    def draw(self, result: object) -> "Figure":
        return _draw(self)


def witness_panels(family: HypothesisClass, result: Dimension) -> Panels:
    points = list(map(point_of, result.witness or ()))
    value = result.lower if result.exact else f"at least {result.lower}"
    return panels(family, Sample(points, {}, true_to_scale=points), f"VC dimension {value}")


def panels(family: HypothesisClass, sample: Sample, remark: str = "") -> Panels:
    """Chooses the labelings to draw: all if they are few, or else some and an impossible one."""
    require_drawable(family, sample)
    size, budget, counter = len(sample.points), Budget(), family.counter
    assert counter
    if isinstance(family, GeometricClass):
        occurring, possible = family.known_labelings(sample.points, budget)
    else:
        occurring = possible = counter.labelings(sample.points, budget)
    is_complete = len(occurring) == (1 << size if possible is None else len(possible))
    chosen = _chosen(occurring, size)
    if is_complete and len(chosen) < 1 << size:
        missing = as_labeling(counter.obstacle(sample.points, budget), size)
        chosen += [from_signs(missing)] if missing else []

    def occurs(labeling: int) -> bool | None:
        is_open = labeling not in occurring and (possible is None or labeling in possible)
        return None if is_open else labeling in occurring

    shown, drawer = {one: occurs(one) for one in chosen}, family.drawer
    return Panels(
        family.name, family.features, drawer, sample, shown, len(occurring), is_complete, remark
    )


@dataclass(frozen=True)
class TypePanels(FigureData):
    """Points for some of the shattered order types, with the lines that their type is made of."""

    sets: Sequence[Sequence[Point]]
    geometry: str
    found: int
    """How many types have points, drawn or not."""

    def draw(self, result: ShatteredTypes) -> "Figure":
        return _draw_types(self, result)


def type_panels(result: ShatteredTypes, geometry: str) -> TypePanels:
    """Chooses the types to draw: all if they are few, or else some from all over the list."""
    sets = result.sets or ()
    shown = min(len(sets), _SAMPLED_PANELS)
    chosen = (sets[at * len(sets) // shown] for at in range(shown))
    points = [[point_of(literal_eval(text)) for text in one] for one in chosen]
    if geometry != "orders" and result.size > 3:
        points = [spread(one, geometry) or one for one in points]
    return TypePanels(points, geometry, len(sets))


def _draw_types(panels: TypePanels, result: ShatteredTypes) -> "Figure":
    from matplotlib.collections import LineCollection

    shown, half = len(panels.sets), np.array([_TYPE_REACH] * 2)
    columns = min(shown, 10, ceil(sqrt(1.8 * shown)))
    pitch = 2 * half + _GAP
    extent = pitch * [columns, ceil(shown / columns)]
    inch = min(0.8, 13 / extent[0])
    figure = new_figure(max(6.4, inch * extent[0] + 0.2), inch * extent[1] + 0.9)
    axes = figure.subplots()
    for at, points in enumerate(panels.sets):
        center = pitch * [at % columns + 0.5, -(at // columns) - 0.5]
        _frame(axes, center, half, True)
        spots = np.array([(*point, 0)[:2] for point in points], float)
        spots -= (spots.min(0) + spots.max(0)) / 2
        spots /= abs(spots).max() or 1
        if panels.geometry == "orders":
            guides = [[(x, -1), (x, 1)] for x in spots[:, 0]]
            guides += [[(-1, y), (1, y)] for y in spots[:, 1]]
        else:
            guides = list(map(list, combinations(spots, 2)))
        lines = list(np.reshape(guides, (-1, 2, 2)) + center)
        axes.add_collection(LineCollection(lines, colors=_FRAME, linewidths=0.5))
        axes.scatter(
            spots[:, 0] + center[0], spots[:, 1] + center[1], (9 * inch) ** 2, color=_PLUS, zorder=3
        )
    axes.set(xlim=(0, extent[0]), ylim=(-extent[1], 0), aspect="equal")
    axes.set_axis_off()
    title = f"{plain(result.class_name)} shatters {'' if result.exact else 'at least '}"
    title += f"{counted(panels.found, 'order type')} of {counted(result.size, 'point')}"
    if shown < panels.found:
        title += f" ({shown} are shown, and {panels.found - shown:,} left out)"
    figure.suptitle(title, fontsize=13, wrap=True)
    return figure


def _draw(panels: Panels) -> "Figure":
    drawer, shown, size = panels.drawer, panels.shown, len(panels.sample.points)
    view = _view(drawer, panels.sample)
    flat = panels.features != 2
    regions = drawer.regions(view, Budget()) if drawer else None

    half = np.array([_REACH, _STRIP if flat else _REACH])
    columns = _columns(len(shown), half[1] / half[0])
    pitch = 2 * half + _GAP
    extent = pitch * [columns, ceil(len(shown) / columns)]
    inch = min(0.6, 13 / extent[0])  # of one unit
    figure = new_figure(max(6.4, inch * extent[0] + 0.2), inch * extent[1] + 1.25)
    axes = figure.subplots()
    centers = [pitch * [at % columns + 0.5, -(at // columns) - 0.5] for at in range(len(shown))]
    labels = np.array([[one >> at & 1 for at in range(size)] for one in shown], bool)
    margins = []
    for labeling, plus, center in zip(shown, labels, centers, strict=True):
        _frame(axes, center, half, shown[labeling])
        if regions and shown[labeling]:
            with np.errstate(all="ignore"):
                _shape(axes, region := regions(labeling), view.spots, plus, center, half)
                margins.append(abs(clearances(view, region)).min())
    spots = np.array(centers)[:, None] + view.spots
    # Dots shrink to keep clear of the members' edges, as long as they can still be seen.
    clear = max(1.6 * min(margins, default=PAD), _LEAST_DOT / (72 * inch))
    area = (72 * inch * min(0.27, 0.8 / size**0.5, 1.2 / size if flat else 1, clear)) ** 2
    for (x, y), fill, edge in (spots[~labels].T, "white", _INK), (spots[labels].T, _PLUS, _PLUS):
        axes.scatter(x, y, area, color=fill, edgecolors=edge, linewidths=0.8, zorder=3)
    axes.set(xlim=(0, extent[0]), ylim=(-extent[1], 0), aspect="equal")
    axes.set_axis_off()
    _caption(figure, panels)
    return figure


def _chosen(occurring: Collection[int], size: int) -> list[int]:
    """Picks the labelings for the panels, with those that have fewer + first."""
    every = range(1 << size) if 1 << size <= _MOST_PANELS else occurring
    ordered = sorted(every, key=lambda one: (one.bit_count(), as_signs(one, size)))
    if len(ordered) <= _MOST_PANELS:
        return ordered
    count = _SAMPLED_PANELS - (len(ordered) < 1 << size)
    return [ordered[at * (len(ordered) - 1) // (count - 1)] for at in range(count)]


def _columns(panels: int, tallness: float) -> int:
    """The number of columns that makes the figure about as wide as a slide."""
    if panels == _SAMPLED_PANELS:
        return 10 if tallness == 1 else 5
    if panels > _SAMPLED_PANELS and tallness == 1:
        return ceil(sqrt(1.8 * panels))
    return min(panels, 1 << max(0, round(log2(2.4 * panels * tallness) / 2)))


def _view(drawer: DrawsMembers | None, sample: Sample) -> View:
    """Centers and scales the points exactly, since a coordinate need not fit in a float."""
    points: Sequence[tuple[int, ...]] = sample.true_to_scale or [
        (at,) for at in range(len(sample.points))
    ]
    origin = (0,) * len(points[0])
    framed = [*points, origin] if drawer and drawer.unlabelled([origin]) else points
    ends = [(min(column), max(column)) for column in zip(*framed, strict=True)]
    spans = [high - low for low, high in ends]
    if (drawer and drawer.needs_distances) or max(spans) <= 2 * min(spans):
        spans = [max(spans)] * len(spans)

    def spot(point: tuple[int, ...]) -> list[float]:
        along = zip(point, ends, spans, strict=True)
        scaled = [float(Fraction(2 * x - sum(end), span or 1)) for x, end, span in along]
        return [*scaled, 0.0][:2]

    at_origin = spot(origin) if framed is not points else [0.0, 0.0]
    return View(sample.points, np.array(list(map(spot, points))), np.array(at_origin))


def _frame(axes: "Axes", center: Any, half: Any, occurs: bool | None) -> None:
    from matplotlib.patches import Rectangle

    edge, fill = (_FRAME, "white") if occurs else (_IMPOSSIBLE, _IMPOSSIBLE_FILL)
    if occurs is None:
        edge, fill = _FRAME, _UNKNOWN_FILL
    box = Rectangle(center - half, *2 * half, edgecolor=edge, facecolor=fill, zorder=0)
    box.set_linewidth(1.6 if occurs is False else 0.6)
    axes.add_artist(box)
    if half[1] < half[0]:
        axes.plot(center[0] + half[0] * np.array([-1, 1]), [center[1]] * 2, c=_FRAME, lw=0.8)
    corner = center + half - 0.2  # for a mark that needs no color
    if occurs is None:
        axes.plot(*corner, marker="$?$", color=_INK)
    elif not occurs:
        for slant in (1, -1):
            ends = corner + 0.1 * np.array([[-1, -slant], [1, slant]])
            axes.plot(*ends.T, color=_IMPOSSIBLE, linewidth=1.6)


def _shape(axes: "Axes", region: Region, spots: Any, plus: Any, center: Any, half: Any) -> None:
    """Draws a member's region, unless floats cannot tell the points apart and it would mislead."""
    if not np.array_equal(region(*spots.T) > 0, plus):
        return
    steps = (np.linspace(-1, 1, 161) * reach for reach in half)
    x, y = np.meshgrid(*map(np.union1d, steps, spots.T))
    height = region(x, y if half[1] == half[0] else 0 * y)
    if not np.isfinite(height).all() or height.max() <= 0:
        return
    x, y = x + center[0], y + center[1]
    axes.contourf(x, y, height, [0, 2 * height.max()], colors=_SHAPE, zorder=1)
    if height.min() < 0:
        axes.contour(x, y, height, [0], colors=_PLUS, linewidths=1.1, zorder=2)


def _caption(figure: "Figure", panels: Panels) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    size, count, shown = len(panels.sample.points), panels.count, len(panels.shown)
    total = f"{1 << size:,}" if size <= 20 else f"$2^{{{size}}}$"
    share = f"all {total}" if count == 1 << size else f"{count:,} of the {total}"
    share = share if panels.is_complete else f"at least {share}"
    details = [panels.remark] * bool(panels.remark) + [f"{shown} are shown"] * (shown < 1 << size)
    title = f"{plain(panels.class_name)}: {share} labelings of {counted(size, 'point')}"
    figure.suptitle(title + f" ({'; '.join(details)})" * bool(details), fontsize=13, wrap=True)
    dot: dict[str, Any] = {"marker": "o", "linestyle": "", "markersize": 8}
    keys = [
        Line2D([], [], color=_PLUS, label="labelled +", **dot),
        Line2D([], [], color=_INK, markerfacecolor="white", label="labelled −", **dot),
        Patch(facecolor=_SHAPE, edgecolor=_PLUS, label="a member that does it"),
        Line2D([], [], color=_IMPOSSIBLE, label="impossible", marker="x", mew=2, linestyle=""),
        Line2D([], [], color=_INK, label="not found", marker="$?$", linestyle=""),
    ]
    marks = set(panels.shown.values())
    wanted = True, True, panels.features is not None, False in marks, None in marks
    handles = [key for key, is_wanted in zip(keys, wanted, strict=True) if is_wanted]
    figure.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False)
