"""Rechecking saved results."""

from collections.abc import Callable
from math import inf
from typing import Unpack

from vcdim.arguments import whole_number
from vcdim.budget import Budget
from vcdim.checking import check
from vcdim.checking.claims import Given
from vcdim.checking.saved import load
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.results.verification import Verification


def verify(
    result: object,
    source: object = None,
    *,
    points: object = None,
    recheck: int = 0,
    seed: int | None = None,
    progress: Callable[[float], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Verification:
    """Rechecks a result without the native core. For a search that proves the lower bound only.

    `result` is a result, its dictionary, or the path of its JSON. For a finite class, give its
    `source` (and `points`) again to check the embedded rows against it. It is read as it was
    for the result, but for the keywords of `finite_class` that are given here. `progress` is
    called many times a second with the share done, which stays 0 where that cannot be told.

    For a continuous class, `source` is the folder that holds its `proof`, which is then checked.

    A saved refutation must account for every unit of its search. `recheck` of them, drawn at
    random or by `seed`, are refuted again by a separately written search.

    >>> from vcdim import vc_dimension
    >>> verify(vc_dimension("ising:7")).verified
    True
    """
    saved = load(result)
    recheck = whole_number(recheck, "the number of units to recheck")
    seed = None if seed is None else whole_number(seed, "the seed")
    options, done = ReadOptions.checked(reading), 0.0

    def show(share: float = 0.0) -> None:
        nonlocal done
        done = max(done, share)
        if progress:
            progress(done)

    with Budget(steps=inf).current(show):
        return check(saved, Given(source, points, options, recheck, seed, show))
