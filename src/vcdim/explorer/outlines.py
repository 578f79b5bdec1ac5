"""Turns the region of a member into an SVG path.

A picture shows the window and a margin around it. Its coordinates run from 0 to `SIZE` on both
axes, downward as in SVG. For a class on the line, a region is a band from top to bottom.
"""

from typing import Any

import numpy as np
from contourpy import FillType, contour_generator

from vcdim.core.stopping import Budget
from vcdim.explorer.menu import Explored
from vcdim.explorer.scene import Scene
from vcdim.families.sample import Sample
from vcdim.shapes.regions import View

SIZE = 1000
MARGIN = 0.07  # as a share of the window's width
LARGE, SMALL = 221, 45  # grid lines across a picture
_OVERHANG = 30  # so that the edge of the grid is not seen as an edge of the member
_LEAST_REACH = 0.42  # of the window, so that a member keeps clear of the dots of close points


class Outliner:
    """Draws the members of a class at the points of a scene."""

    def __init__(self, chosen: Explored, scene: Scene, sample: Sample, budget: Budget) -> None:
        points = np.array(scene.coordinates(), float)
        low, high = np.array(scene.window).T
        width = high - low
        # The regions are made for points that are centered, and that reach about 1.
        center = (points.min(0) + points.max(0)) / 2
        scale = width * max(_LEAST_REACH, (np.ptp(points, axis=0) / width).max() / 2)
        if chosen.shapes.needs_distances:
            scale[:] = scale.max()
        if chosen.shapes.has_formula and not np.ptp(points, axis=0).any():
            scale[:] = 1  # a formula takes its unit from the distances, and a lone point has none
        self._is_flat = chosen.shapes.features == 1
        self._corner = (low - MARGIN * width - center) / scale
        self._extent = (1 + 2 * MARGIN) * width / scale
        self._spots, origin = (
            np.pad(at / scale, [(0, 0), (0, self._is_flat)])
            for at in (points - center, -center[None])
        )
        self._regions = chosen.shapes.regions(View(sample.points, self._spots, origin[0]), budget)

    def path(self, labeling: int, lines: int) -> str | None:
        """Outlines a member for a labeling that occurs. None if floats cannot draw it truly."""
        steps = np.linspace(-_OVERHANG, SIZE + _OVERHANG, lines * (20 if self._is_flat else 1))
        # A line through each point keeps it on its own side, however thin the member is there.
        own = (self._spots[:, : len(self._corner)] - self._corner) / self._extent * SIZE
        across = np.union1d(steps, own[:, 0])
        up = steps[[0, -1]] if self._is_flat else np.union1d(steps, own[:, 1])
        with np.errstate(all="ignore"):
            region = self._regions(labeling)
            labels = [labeling >> at & 1 for at in range(len(self._spots))]
            if not np.array_equal(region(*self._spots.T) > 0, labels):
                return None
            heights = region(*np.meshgrid(self._spot(across, 0), self._spot(up, 1)))
        if not np.isfinite(heights).all():
            heights = np.nan_to_num(heights, nan=-1, posinf=1, neginf=-1)
        contours = contour_generator(across, SIZE - up, heights, fill_type=FillType.OuterOffset)
        shapes, offsets = contours.filled(0, np.inf)[:2]
        if len(shapes) > lines // 3:  # the grid would only alias so fine a pattern
            return None
        return "".join(
            _ring(ring)
            for shape, starts in zip(shapes, offsets, strict=True)
            for ring in np.split(shape, starts[1:-1])  # type: ignore[arg-type, index]
        )

    def _spot(self, position: Any, axis: int) -> Any:
        if axis and self._is_flat:
            return 0 * position
        return self._corner[axis] + position / SIZE * self._extent[axis]


def _ring(corners: Any) -> str:
    """Writes a closed path, without the corners at which it runs straight on."""
    corners = corners[1:][np.diff(corners, axis=0).any(1)]
    before, after = (np.roll(corners, turn, 0) - corners for turn in (1, -1))
    turns = abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
    kept = corners[turns > 1e-7 * np.hypot(*before.T) * np.hypot(*after.T)]
    return f"M{' '.join(map(str, kept.round(1).ravel().tolist()))}Z" if len(kept) else ""
