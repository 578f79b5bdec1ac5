"""How much a class can express."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

from vcdim.api.models import as_class
from vcdim.core.arguments import choice, whole_number, whole_numbers
from vcdim.core.errors import InputError, NotALabel, option
from vcdim.core.lazy import lazy_imports
from vcdim.families import registry
from vcdim.families.base import HypothesisClass
from vcdim.measures import dimension as any_dimension
from vcdim.plots.choosing import with_figure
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
    witness: object = None,
    input_shape: int | Iterable[int] | None = None,
    pretrained: str | Iterable[str] | None = None,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Dimension:
    """The VC dimension of a class, or one of its relatives, with a witness.

    `dimension` is the same function. On Ctrl-C it returns the interval proven so far.

    Args:
        hypothesis_class: A name such as "ising:13"; anything that `finite_class` takes or gives; a
            fitted classifier of scikit-learn, XGBoost or LightGBM; or a PyTorch module. A model
            stands for a class that contains it, and the result's `read` says which.
        points: The points to apply a list of classifiers to, as for `finite_class`.
        kind: "vc", or another of the kinds on the manual's page of measures, such as "dual",
            "littlestone", "star" or "teaching". For "natarajan" a table may hold any labels, and
            for "pseudo" numbers.
        method: "search" by default. For a continuous class, "theorem" never searches, and "scratch"
            searches without the stored records. The Ising perceptron has more.
        symmetry: "auto" finds and uses the symmetries of a finite class. Or "none", a file, or a
            list of permutations, each as a list of images, a dict or cycles in a string.
        time_limit: Seconds, after which the result is the interval proven so far. A continuous
            class, such as "trees:3,leaves=4", is searched only if there is a limit.
        threads: How many to use; by default one for each core.
        seed: For the methods that draw at random.
        checkpoint: A file in which the search is kept, so that the same call goes on from there.
        scheduler: The address of a Dask scheduler to run the search on.
        executor: Any `concurrent.futures.Executor` to run the search on.
        estimate: True samples the next refutation instead of running it, and a number that of this
            size. The result's `estimate` then has the cost.
        proof: For a continuous class, a folder for the refutation of the next size, as DIMACS and
            DRUP.
        witness: For a `realizable_class`, points that you believe to be shattered. They are tested,
            and the search goes on from them.
        input_shape: For a PyTorch module, the shape of one input without the batch.
        pretrained: The names of submodules that never saw the samples. Only the rest then counts.
        progress: Called several times a second, with an object that prints as a status line.
        **reading: How to read a file or table; `finite_class` lists these keywords.

    Examples:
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
        source = as_class(hypothesis_class, input_shape, pretrained)
        family = _class_for(kind, source, points, options)
    with runner.spread(
        lambda: family.fingerprint, "dimension" if kind == "vc" else f"{kind} dimension"
    ):
        result = any_dimension.measure(family, kind, runner, witness)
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
    pretrained: str | Iterable[str] | None = None,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadKeywords],
) -> "Growth | GrowthTable":
    """The growth function: the most labelings that a class gives to any `points` points.

    A search that is stopped gives the interval from the best set found to Sauer's lemma.

    Args:
        hypothesis_class: Anything that `dimension` takes.
        points: How many. A range, a list or a text such as "1..20" gives a table.
        method: As for `dimension`.
        symmetry: "auto", "none", or permutations of the points, as for `dimension`.
        time_limit: Seconds for the whole table, after which each row is the interval proven so far.
        threads: How many to use; by default one for each core.
        seed: For the methods that draw at random.
        checkpoint: A file in which the search is kept, so that the same call goes on from there.
        scheduler: The address of a Dask scheduler to run the search on.
        executor: Any `concurrent.futures.Executor` to run the search on.
        input_shape: For a PyTorch module, the shape of one input without the batch.
        pretrained: The names of submodules that never saw the samples. Only the rest then counts.
        progress: Called several times a second, with an object that prints as a status line.
        **reading: How to read a file or table; `finite_class` lists these keywords.

    Examples:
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
        source = as_class(hypothesis_class, input_shape, pretrained)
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

    Args:
        source: A path, a NumPy array, a SciPy sparse matrix, a DataFrame, a list of rows, a list of
            sets, a networkx graph, or a list of classifiers. A classifier is a function of one
            point, or has a `predict` method.
        points: The points to apply the classifiers to. Given these, `source` may also be any class
            that `count_labelings` takes, which is then restricted to them.
        **reading: The keywords below. Every function that reads a source takes them.

    Keyword Args:
        format (str): "matrix", "sets" or "graph", or a file format's own name, such as "metis".
        encoding (str): Of a file that is neither Unicode nor Windows-1252.
        skip_rows (int): How many lines to pass over at the top.
        separator (str): The character between cells.
        quotes (bool): Whether " can enclose a cell.
        comments (bool): Whether # or % starts a comment.
        header (bool): Whether the first row holds names.
        row_names (bool): Whether the first column holds names.
        columns (list): Those to use, by name or place; for an edge list, the two ends.
        by_column (bool): Whether each list, or each line of edges or sets, is a column.
        padding (bool): Whether a word such as NA only fills up the rows of a list of sets.
        decimal (str): "point" or "comma".
        sheet (str): Of a workbook.
        graph (int): Which of a file's graphs, counting from 1.
        directed (bool): Whether to take a graph's out-neighborhoods.
        neighborhoods (str): "closed" or "open".

    Examples:
        >>> thresholds = [lambda x, t=t: x >= t for t in range(6)]
        >>> growth(finite_class(thresholds, points=range(5)), points=3).value
        4
    """
    return registry.resolve(source, points, ReadOptions.checked(reading))


def realizable_class(
    test: "Test", sample: "Sampler | None" = None, name: str | None = None
) -> HypothesisClass:
    """Your own class, known by a test. Every result rests on that test.

    `dimension` gives a lower bound. `count_labelings` and `finite_class` take it with given points.

    Args:
        test: `test(points, labels)` says whether some classifier gives an array of points these
            True and False labels.
        sample: `sample(rng, m)` draws an array of m points with a NumPy generator. Only a search
            needs it.
        name: What results call the class.

    Examples:
        >>> def interval(points, labels):
        ...     inside = points[labels]
        ...     return not any((inside < x).any() and (inside > x).any() for x in points[~labels])
        >>> dimension(realizable_class(interval, lambda rng, m: rng.random(m))).lower
        2
    """
    return RealizableClass(test, sample, name)


def classes() -> "tuple[listing.Listing, ...]":
    """The ways to name a class, each with `name`, `example` and `meaning`.

    Examples:
        >>> "halfspaces" in [one.name for one in classes()]
        True
    """
    named = registry.named_classes().items()
    return (
        *(listing.Listing(keyword, one.example, one.meaning) for keyword, one in named),
        *listing.WITHOUT_KEYWORD,
    )


def _with_warning(result: R, runner: Runner) -> R:
    warning = runner.reporter.warning
    return replace(result, notes=(*result.notes, warning)) if warning else result
