"""What a reader should know before trusting a guarantee."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from vcdim.assessment.examples import Examples
from vcdim.assessment.labels import look_alikes
from vcdim.errors import quoted
from vcdim.readers.numerals import MISSING
from vcdim.readers.table import listed
from vcdim.results.evaluation import guessing_error

_INDEPENDENCE = (
    "everything here assumes independent rows; time series, or several rows for one person or "
    "thing, are not independent, and then no guarantee holds"
)
_INDEPENDENT_GROUPS = (
    "everything here assumes independent groups; each counts once, however many rows it has"
)


def about_rows(cells: Any, examples: Examples) -> Iterator[str]:
    keys = list(map(hash, _row_keys(cells)))
    labelled = list(zip(keys, examples.truth.codes.tolist(), strict=True))
    pairs = Counter(labelled)
    if examples.groups:  # copies within a group do no harm
        repeats = len(set(zip(labelled, examples.groups.codes.tolist(), strict=True))) - len(pairs)
    else:
        repeats = len(keys) - len(pairs)
    if repeats:
        yield (
            f"duplicate rows: {repeats:,} {'repeats' if repeats == 1 else 'repeat'} an earlier row"
            f"{' of another group' * bool(examples.groups)}; copies, unlike chance matches, break "
            "independence and flatter the guarantees"
        )
    commonest: dict[int, int] = {}
    for (key, _), rows in pairs.items():
        commonest[key] = max(rows, commonest.get(key, 0))
    if unavoidable := len(keys) - sum(commonest.values()):
        yield (
            f"conflicting labels: {unavoidable:,} error{'s' * (unavoidable > 1)} in the "
            f"{len(keys):,} rows cannot be avoided, since rows with the same features have "
            "different labels"
        )


def _row_keys(cells: Any) -> Iterator[object]:
    if hasattr(cells, "nnz"):
        for start, end in pairwise(cells.indptr):
            yield cells.indices[start:end].tobytes(), cells.data[start:end].tobytes()
        return
    if cells.dtype.kind == "f":
        cells = cells + 0.0  # so that -0 is 0
    for row in cells:
        yield str(row.tolist()) if cells.dtype == object else row.tobytes()


def about_labels(labels: Mapping[str, int]) -> Iterator[str]:
    if single := [quoted(name) for name, rows in labels.items() if rows == 1]:
        yield f"some labels occur only once, so others may be missing altogether: {listed(single)}"
    if alike := list(map(quoted, look_alikes(list(labels)))):
        yield f"these labels look alike, but count as different: {listed(alike)}"


def about_guarantees(labels: Mapping[str, int], risks: Mapping[str, float | None]) -> Iterator[str]:
    commonest, guessing = max(labels, key=labels.__getitem__), guessing_error(labels)
    for name, risk in risks.items():
        if risk is not None and risk >= guessing:
            yield (
                f"the {name} is no better than always guessing the commonest label, "
                f"{quoted(commonest)}, which is wrong on {guessing:.1%} of the rows"
            )


def about_independence(examples: Examples) -> Iterator[str]:
    if (groups := examples.groups) is None:
        yield _INDEPENDENCE
        return
    if len(groups.values) == len(examples):
        yield (
            f"every group of {quoted(groups.title)} has one row; if it names the rows rather than "
            "their people or things, those are not kept together"
        )
    if alike := list(map(quoted, look_alikes(groups.values))):
        yield f"these groups look alike, but count as independent: {listed(alike)}"
    if unknown := [quoted(name) for name in groups.values if name.lower() in MISSING]:
        yield f"{listed(unknown)} counts as a group; if its rows belong to others, nothing holds"
    yield _INDEPENDENT_GROUPS
