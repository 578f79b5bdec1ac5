"""The numbers and figures of de Mello, Ponti and Ferreira, beside the corrected ones."""

import math
from typing import TYPE_CHECKING

from vcdim.api.guarantees import sample_size
from vcdim.bounds import de_mello
from vcdim.combinatorics import sauer_sum
from vcdim.families.named.hyperplanes import RULES
from vcdim.reproduce.de_mello.figure import COUNTS, DELTA, DIMENSIONS, draw_figures
from vcdim.reproduce.de_mello.result import DeMelloReproduction, Row

if TYPE_CHECKING:
    from vcdim.search.runner import Runner

H, P, EPSILON = 3, 16, 0.05  # the paper's worked example, with δ = DELTA


def reproduce(plot: str, runner: "Runner") -> DeMelloReproduction:
    """Nothing here is searched for, so the search's limits do not matter."""
    rows = (*_counts(), *_example())
    draw_figures(plot)
    return DeMelloReproduction(
        class_name=None,
        method="the paper's formulas, in interval arithmetic",
        rows=rows,
        plot=plot,
        assumptions=(
            f"the example has h = {H}, p = {P}, ε = {EPSILON} and δ = {DELTA}",
            "the paper's text does not give Figure 2's parameters, so it is drawn for "
            f"h = {', '.join(map(str, DIMENSIONS))} and p = {', '.join(map(str, COUNTS))}",
        ),
    )


def _counts() -> list[Row]:
    rows = [
        Row(
            f"Figure 1: labelings of 4 points, h = {h}",
            de_mello.cover_count(4, h),
            de_mello.cover_count(4, h),
        )
        for h in range(3)
    ]
    cells = sauer_sum(11, 3)  # one point in each is shattered, if the rule is learned
    printed = de_mello.hyperplane_count(cells, 3, 11, as_published=True)
    return [
        *rows,
        Row(
            "labelings of 3 points, h = 1, p = 2",
            de_mello.hyperplane_count(3, 1, 2, as_published=True),
            de_mello.hyperplane_count(3, 1, 2),
        ),
        Row(
            f"log2 labelings of {cells} points, h = 3, p = 11, any rule", math.log2(printed), cells
        ),
    ]


def _example() -> list[Row]:
    name = f"hyperplanes:{H},count={P}"
    published = de_mello.smallest_sample(H, P, EPSILON, DELTA, as_published=True)
    assert published
    rows = []
    for rule in RULES:
        corrected = sample_size(f"{name},rule={rule}", EPSILON, DELTA, bound="de-mello")
        rows.append(Row(f"example: samples by Eq. 1, rule={rule}", published, corrected.samples))
    for rule in RULES:
        best = sample_size(f"{name},rule={rule}", EPSILON, DELTA)
        rows.append(Row(f"example: samples by {best.bound}, rule={rule}", None, best.samples))
    return [
        *rows,
        Row(
            f"example: δ at n = {published:,}, rule=fixed",
            de_mello.failure_probability(published, H, P, EPSILON, as_published=True),
            de_mello.failure_probability(published, H, P, EPSILON),
        ),
        Row("example: γ", de_mello.gamma(H, P), de_mello.gamma(H, P)),
        Row(
            f"example: Figure 2's ε at n = {published:,}, rule=fixed",
            de_mello.divergence(published, H, P, as_published=True),
            de_mello.divergence(published, H, P, DELTA),
        ),
    ]
