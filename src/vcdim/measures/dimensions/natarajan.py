"""The Natarajan dimension: ask for a set of one size after another that pairs of labels shatter."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, combinations
from math import comb

from vcdim import _core
from vcdim.core.errors import OutOfReach
from vcdim.core.proven import ProvenBounds
from vcdim.families.labelled import LabelledClass
from vcdim.families.relatives import by_size
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures.dimensions import pseudo, vc
from vcdim.measures.reduced import MOST_LABELS
from vcdim.results.capacity import Dimension
from vcdim.results.relatives import Relative
from vcdim.search.runner import Runner

STARTS_UNLISTED = True
MOST_PAIRS = 2**20

Pair = tuple[int, int, int]
"""A point, and the ranks of two of its labels."""


class NatarajanDimension(Relative):
    def _described(self, witness: Sequence[str]) -> tuple[str, Iterable[str]]:
        pairs = zip(witness, self.label_pairs or (), strict=True)
        return "a set shattered by two labels each", (f"{x}: {a} or {b}" for x, (a, b) in pairs)


def measure(family: TabulatedClass, runner: Runner) -> Dimension:
    return vc.as_kind("natarajan", vc.measure(family, runner))


def measure_labels(family: LabelledClass, runner: Runner) -> Dimension:
    if family.labels == 2:
        found, chosen = pseudo.shattered_thresholds(family, runner)
        pairs = [(point, 0, 1) for point, _ in chosen]
    else:
        found, pairs = _search(family, runner)
    sides = [[range(rank, rank + 1) for rank in ranks] for _, *ranks in pairs]
    return vc.as_kind(
        "natarajan",
        found,
        NatarajanDimension,
        label_pairs=tuple(tuple(str(family.ranked[at][one]) for one in two) for at, *two in pairs),
        **family.report_sides([point for point, _, _ in pairs], sides),
    )


def _search(family: LabelledClass, runner: Runner) -> tuple[Dimension, list[Pair]]:
    runner.settings.refuse_given_symmetry("the table has labels of its own")
    method, points = runner.settings.method_among(("search",)), len(family.ranked)
    best = [(next(at for at, own in enumerate(family.ranked) if len(own) > 1), 0, 1)]
    bounds = ProvenBounds(1, by_size("natarajan", len(family.rows), family.orders))
    runner.reporter.watch(bounds)
    with runner.stoppable():
        ranks = array("I", chain.from_iterable(family.rows))
        uses = [Counter(ranks[at::points]) for at in range(points)]
        try:
            while bounds.open:
                size = bounds.lower + 1
                runner.reporter.doing = f"looking for a shattered set of {size}"
                pairs = _pairs(family, uses, size)
                of_labels = partial(_core.ShatteredSets.of_labels, ranks, points, pairs, size)
                sets = runner.call(of_labels)
                runner.call_together(partial(sets.count, 0))
                if sets.example:
                    best = sorted(pairs[item] for item in sets.example)
                    bounds.at_least(size)
                else:
                    bounds.close()
        except OutOfReach as why:
            runner.reporter.give_up("memory", str(why))
    report, ending = family.report(), runner.reporter.ending()
    found = Dimension(lower=bounds.lower, upper=bounds.upper, method=method, **report, **ending)
    return found, best


def _pairs(family: LabelledClass, uses: list[Counter[int]], size: int) -> list[Pair]:
    """Lists the pairs of labels worth trying: in a shattered set, each has 2^(size-1) members."""
    common = [[rank for rank, count in own.most_common() if count >> size - 1] for own in uses]
    count = sum(comb(len(ranks), 2) for ranks in common)
    if count > min(MOST_PAIRS, MOST_LABELS // len(family.rows)):
        raise OutOfReach(
            f"{family.name} has {count:,} pairs of labels to try; the limits are {MOST_PAIRS:,}, "
            f"and {MOST_LABELS:,} for their product with the rows"
        )
    return [(at, *two) for at, ranks in enumerate(common) for two in combinations(sorted(ranks), 2)]
