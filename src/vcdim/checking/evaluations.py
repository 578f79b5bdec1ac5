"""What the checkers of assessments and certifications read alike: counts and rates."""

from collections import Counter
from dataclasses import asdict
from fractions import Fraction

from vcdim.arguments import whole_number
from vcdim.bounds import rates
from vcdim.checking.saved import Refuted, Saved
from vcdim.results.rates import ERROR, OF_A_LABEL, Cell, Rate

MOST = 10**12


def size(saved: Saved, key: str, least: int = 1) -> int:
    return whole_number(saved.integer(key), f"{saved.name}: '{key}'", least, MOST)


def entries(saved: Saved, key: str) -> list[Saved]:
    return [Saved(f"{saved.name}, in '{key}'", keys) for keys in saved.list_of(key, dict)]


def label_counts(saved: Saved) -> dict[str, int]:
    labels = saved.part("labels")
    counts = {name: size(labels, name) for name in labels.keys}
    if sum(counts.values()) != size(saved, "rows"):
        raise Refuted("the labels do not add up to the rows")
    return counts


def number(saved: Saved, key: str) -> float:
    """Some JSON writers turn 1.0 into 1."""
    is_whole = type(value := saved.keys.get(key)) is int and abs(value) <= 2**53
    return float(saved.get(key, int)) if is_whole else saved.get(key, float)


def mean(saved: Saved, key: str = "estimate") -> float:
    if not 0 <= (estimate := number(saved, key)) <= 1:
        raise Refuted("an estimate is not between 0 and 1")
    return estimate


def check_rates(saved: Saved, rows: int, groups: int | None, delta: Fraction) -> Rate:
    """Recomputes the rates of so many counted rows and groups, and returns their error rate."""
    labels, parts = label_counts(saved), saved.list_of("parts", str)
    stated = entries(saved, "rates")
    if len(stated) != (1 + len(parts)) * (1 + len(OF_A_LABEL) * len(labels)):
        raise Refuted("'rates' does not have one rate for each name, label and part")
    found = rates.rates(
        confusion(saved, labels, parts, rows),
        list(labels),
        parts,
        delta,
        None if groups is None else _group_means(stated, list(labels), parts, groups),
        unique_share(saved),
    )
    for one, rate in zip(stated, found, strict=True):
        if any(one.keys.get(key) != value for key, value in asdict(rate).items()):
            label = f" of {rate.label!r}" * (rate.label is not None)
            raise Refuted(f"in 'rates', the {rate.name}{label} does not follow from the counts")
    if groups is not None and found[0].groups != groups and not saved.keys.get("unlabelled"):
        raise Refuted("the error rate is not over all the counted groups")
    return found[0]


def unique_share(saved: Saved) -> Fraction:
    if not saved.has("copies"):
        return Fraction(1)
    copies = saved.part("copies")
    share = number(copies, "unique_share")
    if not 0.5 <= share <= 1 - size(copies, "rows") / size(saved, "rows") + 1e-12:
        raise Refuted("in 'copies', the unique share does not agree with the rows")
    return Fraction(repr(share))


def trusted_means(saved: Saved) -> tuple[str, ...]:
    grouped = saved.has("groups") or saved.has("blocks")
    return ("The means over groups in 'rates' are taken on trust.",) * grouped


def confusion(saved: Saved, labels: dict[str, int], parts: list[str], rows: int) -> list[Cell]:
    cells = [
        Cell(
            one.get("part", str) if parts else None,
            one.get("truth", str),
            one.get("predicted", str),
            size(one, "rows"),
        )
        for one in entries(saved, "confusion")
    ]
    having = Counter[str]()
    for cell in cells:
        having[cell.truth] += cell.rows
    known_parts = len(set(parts)) == len(parts) and {cell.part for cell in cells} <= {None, *parts}
    if having.total() != rows or not having <= Counter(labels) or not known_parts:
        raise Refuted("'confusion' does not agree with the rows, labels and parts")
    return cells


def _group_means(
    stated: list[Saved], labels: list[str], parts: list[str], groups: int
) -> rates.GroupMeans:
    names = [(ERROR, None), *((name, label) for label in labels for name in OF_A_LABEL)]
    keys = [(name, label, part) for part in (None, *parts) for name, label in names]
    means: dict[rates.Key, tuple[float | None, int]] = {}
    for key, one in zip(keys, stated, strict=True):
        among, rows = size(one, "groups", 0), size(one, "rows", 0)
        if not bool(rows) <= among <= min(groups, rows):
            raise Refuted("a rate has more groups than there are, or none for its rows")
        means[key] = mean(one) if among else None, among
    return means
