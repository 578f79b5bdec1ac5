"""How much a class can express."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

from vcdim.api.figures import with_figure
from vcdim.api.models import as_class
from vcdim.arguments import choice, whole_number, whole_numbers
from vcdim.errors import InputError, NotALabel, option
from vcdim.families import registry
from vcdim.families.base import HypothesisClass
from vcdim.lazy import lazy_imports
from vcdim.measures import dimension as any_dimension
from vcdim.readers.options import ReadKeywords, ReadOptions
from vcdim.results.capacity import Dimension, Growth
from vcdim.search.reporter import Progress
from vcdim.search.runner import Runner
from vcdim.search.settings import Settings

with lazy_imports():
    from vcdim.families.realizable import RealizableClass
    from vcdim.measures.growth import measure, measure_each
    from vcdim.results import listing
    from vcdim.results.growth_table import GrowthTable

if TYPE_CHECKING:
    from vcdim.families.realizable import Sampler, Test

MOST_ROWS = 1000  # of a table of the growth function

R = TypeVar("R", Dimension, Growth)


def vc_dimension(
    hypothesis_class: object,
    points: Iterable[object] | None = None,
    *,
    kind: str = "vc",
    method: str | None = None,
    symmetry: object = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    estimate: bool | int = False,
    proof: str | os.PathLike[str] | None = None,
    input_shape: int | Iterable[int] | None = None,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Dimension:
    """The VC dimension of a class, with a shattered set as its witness.

    The class is a name such as "ising:13", or anything that `finite_class` takes, with the same
    `points` and options for reading. The search uses all cores unless `threads` says
    otherwise, and calls `progress` several times a second. At `time_limit` seconds or on Ctrl-C
    it returns the interval proven so far, and `stopped` says why.

    `kind` may instead be "dual", "littlestone", "star", "teaching", "recursive-teaching",
    "best-teaching", "no-clash" or "positive-no-clash". For "natarajan" a table may hold any
    labels, and for "pseudo" numbers.

    A finite class's symmetries are found and used. `symmetry` may instead be "none", a file, or a
    list of permutations of the points, each as a list of images, a dict or cycles in a string.

    A continuous class, such as "trees:3,leaves=4", answers at once from theorems and stored
    records. With a `time_limit` it is searched; `method="scratch"` starts that from nothing.
    `proof` is a folder for the refutation of the next size, as DIMACS and DRUP.

    A fitted scikit-learn, XGBoost or LightGBM classifier stands for a class that contains it. So
    does a PyTorch module, given the `input_shape` of one example. `read` says which class.

    With a `checkpoint` file the same call goes on where the last one stopped. The work runs on
    the Dask `scheduler` at an address, or on any `executor`, if one is given. With `estimate`,
    the next refutation (or that of the size given) is sampled rather than run, and the result's
    `estimate` has its cost.

    >>> vc_dimension("ising:7").value
    7
    >>> vc_dimension([{"a"}, {"b"}, {"a", "b"}, set()]).witness
    ('a', 'b')
    >>> vc_dimension("discs").witness
    ((0, 10), (9, -5), (-9, -5))
    """
    settings = Settings.checked(
        time_limit=time_limit,
        threads=threads,
        seed=seed,
        method=method,
        estimate=estimate,
        proof=proof,
        checkpoint=checkpoint,
        scheduler=scheduler,
        executor=executor,
        symmetry=symmetry,
    )
    runner = Runner(settings, progress)
    kind = choice(kind, "kind of dimension", any_dimension.kinds())
    if not any_dimension.has_units(kind):
        settings.refuse_long_search(f"the kind {kind}")
    options = ReadOptions.checked(reading)
    with runner.building():
        family = _class_for(kind, as_class(hypothesis_class, input_shape), points, options)
    with runner.spread(
        lambda: family.fingerprint, "dimension" if kind == "vc" else f"{kind} dimension"
    ):
        result = any_dimension.measure(family, kind, runner)
    return with_figure(_with_warning(result, runner), family)


dimension = vc_dimension


@overload
def growth(hypothesis_class: object, points: int, **options: Any) -> Growth: ...
@overload
def growth(hypothesis_class: object, points: Iterable[int], **options: Any) -> "GrowthTable": ...
@overload
def growth(hypothesis_class: object, points: str, **options: Any) -> "Growth | GrowthTable": ...
def growth(  # type: ignore[misc]
    hypothesis_class: object,
    points: int | str | Iterable[int],
    *,
    method: str | None = None,
    symmetry: object = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    input_shape: int | Iterable[int] | None = None,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> "Growth | GrowthTable":
    """The most labelings that a class gives to any `points` points.

    A range, a list or a text such as "1..20" gives a table, all under one time limit.
    The other arguments are those of `vc_dimension`. A search that is stopped gives the interval
    from the best set found to Sauer's lemma.

    >>> growth("ising:5", points=5).value
    22
    >>> [row.value for row in growth("intervals", range(1, 6))]
    [2, 4, 7, 11, 16]
    """
    settings = Settings.checked(
        time_limit=time_limit,
        threads=threads,
        seed=seed,
        method=method,
        checkpoint=checkpoint,
        scheduler=scheduler,
        executor=executor,
        symmetry=symmetry,
    )
    runner = Runner(settings, progress)
    sizes = whole_numbers(points, "the number of points", MOST_ROWS)
    count = sizes[-1] if sizes else whole_number(points, "the number of points")
    if sizes and checkpoint is not None:
        raise InputError("a checkpoint is for one number of points, not for a table of them")
    with runner.building():
        source = as_class(hypothesis_class, input_shape)
        family = registry.resolve(source, None, ReadOptions.checked(reading))
    with runner.spread(lambda: family.fingerprint, f"growth at {count} points"):
        if sizes:
            return with_figure(_growth_table(family, sizes, runner), family)
        result = measure(family, count, runner)
    return with_figure(_with_warning(result, runner), family)


def _class_for(kind: str, source: object, points: object, options: ReadOptions) -> HypothesisClass:
    if any_dimension.takes_labels(kind):
        return registry.resolve_labelled(source, points, options)
    try:
        return registry.resolve(source, points, options)
    except NotALabel as error:
        kinds = f"{option('kind', 'natarajan')} and {option('kind', 'pseudo')}"
        raise InputError(f"{error}; {kinds} take more labels") from None


def _growth_table(family: HypothesisClass, sizes: list[int], runner: Runner) -> "GrowthTable":
    rows = tuple(with_figure(row, family) for row in measure_each(family, sizes, runner))
    return GrowthTable(
        rows=rows,
        method=rows[0].method,
        stopped=next((row.stopped for row in reversed(rows) if row.stopped), None),
        stats={"seconds": round(runner.reporter.elapsed, 3)},
        **family.report(),
    )


def finite_class(
    source: object,
    points: Iterable[object] | None = None,
    **reading: Unpack[ReadKeywords],
) -> HypothesisClass:
    """A finite class, read once, to pass to any other function.

    `source` is a path, a NumPy array, a SciPy sparse matrix, a DataFrame, a list of rows, a list
    of sets, a networkx graph, or a list of classifiers to apply to `points`. A classifier is a
    function of one point, or has a `predict` method. With `points`, it may also be any class that
    `count_labelings` takes, which is then restricted to them.

    These keywords say how to read it, here and in every other function that reads a source:

    format: "matrix", "sets" or "graph", or a file format's own name, such as "metis".
    encoding: of a file that is neither Unicode nor Windows-1252.
    skip_rows: how many lines to pass over at the top.
    separator: the character between cells.
    quotes, comments: whether " can enclose a cell, and whether # or % starts a comment.
    header, row_names: whether the first row, and the first column, hold names.
    columns: those to use, by name or place; for an edge list, the two ends.
    decimal: "point" or "comma".
    sheet: of a workbook.
    graph: which of a file's graphs, counting from 1.
    directed: whether to take a graph's out-neighborhoods.
    neighborhoods: "closed" or "open".

    >>> thresholds = [lambda x, t=t: x >= t for t in range(6)]
    >>> growth(finite_class(thresholds, points=range(5)), points=3).value
    4
    """
    return registry.resolve(source, points, ReadOptions.checked(reading))


def realizable_class(test: "Test", sample: "Sampler", name: str | None = None) -> HypothesisClass:
    """Your own class, for `dimension` to search. That gives a lower bound, which rests on `test`.

    `test(points, labels)` says whether some member gives an array of points these True and False
    labels. `sample(rng, m)` draws an array of m points with a NumPy generator.

    >>> def interval(points, labels):
    ...     inside = points[labels]
    ...     return not any(inside.min() < x < inside.max() for x in points[~labels] if len(inside))
    >>> dimension(realizable_class(interval, lambda rng, m: rng.random(m))).lower
    2
    """
    return RealizableClass(test, sample, name)


def classes() -> "tuple[listing.Listing, ...]":
    """The ways to name a class, each with `name`, `example` and `meaning`."""
    named = registry.named_classes().items()
    return (
        *(listing.Listing(keyword, one.example, one.meaning) for keyword, one in named),
        *listing.FILES,
    )


def _with_warning(result: R, runner: Runner) -> R:
    warning = runner.reporter.warning
    return replace(result, notes=(*result.notes, warning)) if warning else result
