"""Labelings of given points."""

import os
from collections.abc import Callable
from typing import Unpack

from vcdim.core.errors import InputError, option
from vcdim.core.lazy import lazy_imports
from vcdim.families import registry
from vcdim.families.base import CountsLabelings, HypothesisClass
from vcdim.measures import labelings
from vcdim.plots.choosing import LabelingsOfSample
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.results.count import Count
from vcdim.search.reporter import Progress
from vcdim.search.runner import Runner
from vcdim.search.settings import Settings

with lazy_imports():
    from vcdim.core.figures import check_plot_path
    from vcdim.plots.labelings import require_drawable
    from vcdim.readers.patterns import read_labeling


def count_labelings(
    hypothesis_class: object,
    points: object,
    *,
    missing: bool = False,
    list: bool = False,
    labels: object = None,
    plot: str | os.PathLike[str] | None = None,
    weights_for: str | None = None,
    polynomial: bool = False,
    symmetry: object = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Count:
    """How many labelings a class gives to these very points.

    Args:
        hypothesis_class: A finite class, a class of shapes, or a small model.
        points: A path, an array or a list. For shapes and models they are the rows of a table, read
            as exact numbers. For a finite class they are names.
        missing: Whether to find a labeling that no classifier gives.
        list: Whether to list all that occur, in + and -.
        labels: A label for each point: text in + and -, or booleans, 0 and 1, or ±1. The result
            then has a `member` that gives them, or an `obstacle`: rows whose labels none gives.
            The count then gets one second, unless another option is about the count.
        plot: A PNG, SVG or PDF file to draw them to.
        weights_for: For an Ising perceptron, a labeling whose weights are wanted. It is `labels`
            with a full count.
        polynomial: For halfspaces and polynomials, whether to give the characteristic polynomial of
            the points' hyperplanes.
        symmetry: For the same classes: "auto", "none", or permutations of the rows.
        time_limit: Seconds, after which the result is the interval proven so far.
        threads: How many to use; by default one for each core.
        progress: Called several times a second, with an object that prints as a status line.
        **reading: The keywords of `finite_class`. They are for the class if that is read from a
            source, and otherwise for the points.

    Examples:
        >>> count_labelings("halfspaces:2", [(0, 0), (0, 1), (1, 0), (1, 1)]).value
        14
        >>> count_labelings("halfspaces:2", [(0.1, 0.1), (0.2, 0.4), (0.3, 0.7), (0.4, 1.0)]).value
        8
        >>> count_labelings("intervals", [1, 2, 3], missing=True).missing
        '+-+'
        >>> count_labelings("intervals", [1, 2, 3], labels="-++").member
        {'intervals': [['1.5', '3.5']]}
        >>> count_labelings("intervals", [1, 2, 3, 4], labels=[1, 0, 0, 1]).obstacle
        (0, 1, 3)
    """
    if plot is not None:
        check_plot_path(plot)
    settings = Settings.checked(time_limit=time_limit, threads=threads, symmetry=symmetry)
    runner = Runner(settings, progress)
    with runner.building():
        family, counter, for_points = counting_class(
            "count", hypothesis_class, ReadOptions.checked(reading)
        )
    asked = {
        "weights_for": weights_for,
        "polynomial": polynomial or None,
        "symmetry": settings.has_given_symmetry or None,
    }
    given = {key: value for key, value in asked.items() if value is not None}
    if unfit := given.keys() - set(counter.count_options):
        raise InputError(f"{option(min(unfit))} does not apply to {family.name}")
    if weights_for is not None:
        if labels is not None:
            raise InputError(f"give {option('labels')} or {option('weights_for')}, not both")
        labels = weights_for
    sample = counter.read_points(points, for_points)
    if plot is not None:
        require_drawable(family, sample)
    if labels is None:
        result = labelings.measure(counter, sample, runner, missing, list, given)
    else:
        labeling = read_labeling(labels, len(sample.points), sample.notes)
        result = labelings.with_labels(counter, sample, runner, labeling, missing, list, given)
    result = result._with_figure(LabelingsOfSample(family, sample))
    if plot is not None:
        result.plot(plot)
    return result


def counting_class(
    command: str, source: object, options: ReadOptions
) -> tuple[HypothesisClass, CountsLabelings, ReadOptions]:
    """A class that lists its labelings, and the options that are left for its points."""
    if registry.needs_no_reading(source):
        family = registry.resolve(source)
    else:
        family = registry.resolve(source, None, options)
        options = ReadOptions(encoding=options.encoding)
    if not (counter := family.counter):
        raise InputError(
            f"{command} does not take {family.name}; it takes the finite classes (ising:N up to "
            "N = 10,000), the shapes from rays to convex sets, halfspaces, polynomial, stumps, "
            "two-label trees, hyperplanes under a learned rule, networks with one hidden layer and "
            "one output, and combinators of them"
        )
    return family, counter, options
