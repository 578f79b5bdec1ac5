"""A class's shattered sets, its Rademacher complexity, and all its measures at once."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from vcdim.api.counting import counting_class
from vcdim.core.arguments import whole_number
from vcdim.core.errors import InputError, NotALabel, option
from vcdim.core.lazy import lazy_imports
from vcdim.families import registry
from vcdim.families.tabulated import TabulatedClass
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.search.reporter import Progress
from vcdim.search.runner import Runner
from vcdim.search.settings import Settings

with lazy_imports():
    from vcdim.core.figures import check_plot_path
    from vcdim.families.theorem import TheoremClass
    from vcdim.measures.point_search.shattered import measure as measure_types
    from vcdim.measures.profile import measure as measure_profile
    from vcdim.measures.rademacher import measure as measure_rademacher
    from vcdim.measures.shattered import measure as measure_shattered
    from vcdim.plots.choosing import TypesOfClass
    from vcdim.plots.labelings import require_flat

if TYPE_CHECKING:
    from vcdim.results.profile import Profile
    from vcdim.results.rademacher import Rademacher
    from vcdim.results.shattered import ShatteredSets


def shattered_sets(
    hypothesis_class: object,
    size: int | None = None,
    *,
    list: bool = False,
    orbits: bool = False,
    plot: str | os.PathLike[str] | None = None,
    points: Iterable[object] | None = None,
    symmetry: object = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    method: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> "ShatteredSets":
    """How many sets of one size a finite class shatters, or how many order types a continuous one.

    Args:
        hypothesis_class: A finite class, in any form that `dimension` takes, or the name of a
            class that is built from cuts, lines, planes or discs.
        size: The number of points in a set; by default the VC dimension.
        list: Whether to list them. For a finite class, the result's `sets` finds them as it is gone
            through. For a continuous class it has points for each type.
        orbits: Whether to list one from each orbit of the symmetries, with `orbit_sizes`.
        plot: For a class in the plane, a PNG, SVG or PDF file to draw up to 60 of the types to.
        points: The points to apply a list of classifiers to, as for `finite_class`.
        symmetry: "auto", "none", or permutations of the points, as for `dimension`.
        time_limit: Seconds, after which the result is the interval proven so far.
        threads: How many to use; by default one for each core.
        method: For a continuous class, "scratch" counts even a size that is known to be too large.
        checkpoint: For a continuous class, as for `dimension`.
        scheduler: For a continuous class, as for `dimension`.
        executor: For a continuous class, as for `dimension`.
        progress: Called several times a second, with an object that prints as a status line.
        **reading: How to read a file or table; `finite_class` lists these keywords.

    Examples:
        >>> result = shattered_sets("residues:13", orbits=True)
        >>> result.size, result.value, sorted(result.orbit_sizes)
        (3, 182, [26, 78, 78])
    """
    settings = Settings.checked(
        time_limit=time_limit,
        threads=threads,
        symmetry=symmetry,
        method=method,
        checkpoint=checkpoint,
        scheduler=scheduler,
        executor=executor,
    )
    runner = Runner(settings, progress)
    size = None if size is None else whole_number(size, "the size")
    if plot is not None:
        check_plot_path(plot)
    with runner.building():
        family = registry.resolve(hypothesis_class, points, ReadOptions.checked(reading))
    if isinstance(family, TabulatedClass):
        if plot is not None:
            raise InputError(
                f"{option('plot')} draws the order types of a continuous class, "
                f"and {family.name} is finite"
            )
        settings.method_among(("search",))
        if settings.is_spread:
            raise InputError(
                "the shattered sets of a finite class are counted in one run, on one machine"
            )
        if size is None or size <= family.definition.dimension_at_most:
            family.list_members(runner)
        return measure_shattered(family, size, runner, list, orbits)
    if not isinstance(family, TheoremClass):
        raise InputError(f"shattered sets are counted for a finite class, not for {family.name}")
    if orbits:
        raise InputError(f"an order type is an orbit already; use {option('list', True)}")
    if plot is not None:
        require_flat(family)
    with runner.spread(
        lambda: family.fingerprint, f"shattered types of {size or 'the most'} points"
    ):
        result = measure_types(family, size, runner, list or plot is not None)
    figure = TypesOfClass(family)
    result = result._with_figure(figure)
    if plot is None:
        return result
    try:
        result = result._with_figure(figure.numbers(result))
    except InputError as why:  # the count is still an answer
        result = replace(result, notes=(*result.notes, str(why)))
    else:
        result.plot(plot)
    return result if list else replace(result, sets=None)


def rademacher(
    hypothesis_class: object,
    points: object = None,
    *,
    time_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> "Rademacher":
    """The empirical Rademacher complexity, with labels ±1.

    It is exact for up to 34 points, and past that an estimate with its `confidence`.

    Args:
        hypothesis_class: Anything that `count_labelings` takes.
        points: As for `count_labelings`; by default all of a finite class's.
        time_limit: Seconds, after which the result is the interval proven so far.
        threads: How many to use; by default one for each core.
        seed: For the signs that an estimate draws.
        progress: Called several times a second, with an object that prints as a status line.
        **reading: How to read a file or table; `finite_class` lists these keywords.

    Examples:
        >>> rademacher("rays", [1, 2, 3, 4, 5, 6, 7]).fraction
        '27/56'
    """
    runner = Runner(Settings.checked(time_limit=time_limit, threads=threads, seed=seed), progress)
    options = ReadOptions.checked(reading)
    with runner.building():
        family, counter, options = counting_class("rademacher", hypothesis_class, options)
    return measure_rademacher(
        family, None if points is None else counter.read_points(points, options), runner
    )


def profile(
    hypothesis_class: object,
    points: Iterable[object] | None = None,
    *,
    symmetry: str = "auto",
    time_limit: float | None = 60,
    threads: int | None = None,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> "Profile":
    """All the measures of a class, and whether it is maximum or ample.

    Args:
        hypothesis_class: Anything that `finite_class` takes, or a name. A table of more than two
            labels gets its Natarajan dimension and pseudo-dimension.
        points: The points to apply a list of classifiers to, as for `finite_class`.
        symmetry: "auto" or "none".
        time_limit: Seconds for all the measures together.
        threads: How many to use; by default one for each core.
        seed: For the methods that draw at random.
        progress: Called several times a second, with an object that prints as a status line.
        **reading: How to read a file or table; `finite_class` lists these keywords.

    Examples:
        >>> result = profile("parities:3")
        >>> result.measures["littlestone"].value, result.ample
        (3, False)
    """
    settings = Settings.checked(
        time_limit=time_limit, threads=threads, seed=seed, symmetry=symmetry
    )
    runner = Runner(settings, progress)
    options = ReadOptions.checked(reading)
    try:
        with runner.building():
            family = registry.resolve(hypothesis_class, points, options)
    except NotALabel as why:
        family = registry.resolve_labelled(hypothesis_class, points, options)
        family.notes += (f"the table was read as one of many labels, since {why}",)
    return measure_profile(family, runner)
