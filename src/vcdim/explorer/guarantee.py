"""The second view: the growth function, and the number of samples that it calls for."""

import shlex
from functools import lru_cache
from math import ceil, log, log10
from typing import Any

from vcdim.api.capacity import dimension
from vcdim.api.guarantees import growth_class, risk_bound, sample_size
from vcdim.bounds.interval_arithmetic import upper_end, working
from vcdim.core.stopping import check
from vcdim.explorer.menu import explored
from vcdim.explorer.scene import Scene
from vcdim.explorer.shattering import dimension_bounds, growth_bounds
from vcdim.plots.scales import spread

_FEWEST_DRAWN, _MOST_DRAWN = 14, 70  # points on the growth function's axis
_LEAST_DECADES = 7  # of samples; the axis then stays still while a slider moves
_EVERY_LABELING = growth_class(lambda m: m * log(2), name="every labeling", log=True)


def answer(scene: Scene) -> dict[str, Any]:
    family, epsilon, delta = explored(scene.class_text).family, scene.epsilon, scene.delta
    best = sample_size(family, epsilon, delta)
    ways: dict[str, dict[str, Any]] = {}
    if best.samples:
        ways = {"best": {"bound": best.bound}, "paper": {"bound": "de-mello"}}
        if family.as_published():
            ways["published"] = {"as_published": True}
    sizes = {key: sample_size(family, epsilon, delta, **how).samples for key, how in ways.items()}
    decades = max([_LEAST_DECADES, *(ceil(log10(3 * n)) for n in sizes.values() if n)])

    def curve(subject: object, samples: int | None, **how: Any) -> list[tuple[float, float]]:
        """The bound on the chance of a larger gap against the samples, both as logarithms."""
        # The curve plunges just where it passes δ, so that part gets points of its own.
        near = spread(samples // 2 + 1, 3 * samples, 14) if samples else []
        rising = spread(1, samples // 2 + 1 if samples else 10**decades, 32)
        corners = []
        for n in sorted({*rising, *near, samples or 1}):
            check()
            height = risk_bound(subject, n, epsilon=epsilon, **how).log10_delta
            corners += [] if height is None else [(log10(n), height)]
        return corners

    name = shlex.quote(scene.class_text)
    return {
        **_growth(scene.class_text),
        "sizes": {
            key: {"samples": f"{n:,}", "at": log10(n), "curve": curve(family, n, **ways[key])}
            for key, n in sizes.items()
            if n
        },
        "unbounded": curve(_EVERY_LABELING, None, bound="de-mello"),
        "decades": decades,
        "inequality": best.method,
        "reason": best.reason,
        "command": f"vcdim sample-size {name} --epsilon {epsilon} --delta {delta}",
    }


@lru_cache(maxsize=16)
def _growth(class_text: str) -> dict[str, Any]:
    """The dimension, and rows of m with the bounds on G(m) and the paper's count, all as log10."""
    family = explored(class_text).family
    known, paper = dimension(family), family.as_published()
    # Far enough to see the bound leave 2^m, if it does.
    last = 0 if known.upper is None else max(3 * known.lower, 3 * known.upper // 2)
    last = min(max(_FEWEST_DRAWN, last), _MOST_DRAWN)
    rows = []
    for points in range(1, last + 1):
        check()
        lower, upper = growth_bounds(class_text, points)
        lower = max(lower, 1 << min(points, known.lower))
        counts = {"lower": lower, "upper": upper, "all": 1 << points}
        row: dict[str, Any] = {"m": points, "texts": {key: f"{n:,}" for key, n in counts.items()}}
        row |= {key: log10(n) for key, n in counts.items()}
        if paper:
            with working(points):  # the paper puts its count for m points in the place of G(2m)
                row["published"] = float(upper_end(paper.log_growth(2 * points))) / log(10)
        rows.append(row)
    return {"dimension": dimension_bounds(known), "rows": rows}
