"""The pseudo-dimension: the VC dimension of whether a member reaches a threshold at a point.

The thresholds of one point are nested, so no shattered set has two of them. Nor has it two points
that put the members in the same order, or in opposite orders.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vcdim.core.errors import OutOfReach
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.families.labelled import LabelledClass
from vcdim.families.relatives import by_size
from vcdim.families.tabulated import TabulatedClass
from vcdim.measures.dimensions import vc
from vcdim.results.capacity import Dimension
from vcdim.results.relatives import Relative
from vcdim.search.runner import Runner

with lazy_imports():
    from vcdim.measures.dimensions._moving_thresholds import larger_sets

HAS_UNITS = STARTS_UNLISTED = True
MOST_LABELS_WITHOUT_GUESS = 2**14  # in the table of thresholds, whose search is then over at once


class PseudoDimension(Relative):
    def _described(self, witness: Sequence[str]) -> tuple[str, Iterable[str]]:
        levels = zip(witness, self.thresholds or (), strict=True)
        return "a set shattered by thresholds", (f"{x}: at least {t}" for x, t in levels)


def measure(family: TabulatedClass, runner: Runner) -> Dimension:
    return vc.as_kind("pseudo", vc.measure(family, runner))


def measure_labels(family: LabelledClass, runner: Runner) -> Dimension:
    if family.table.first_text:
        raise family.table.first_text
    found, chosen = shattered_thresholds(family, runner)
    sides = [(range(rank), range(rank, family.labels)) for _, rank in chosen]
    return vc.as_kind(
        "pseudo",
        found,
        PseudoDimension,
        thresholds=tuple(str(family.ranked[point][rank]) for point, rank in chosen),
        **family.report_sides([point for point, _ in chosen], sides),
    )


def shattered_thresholds(
    family: LabelledClass, runner: Runner
) -> tuple[Dimension, list[tuple[int, int]]]:
    """The search's result, and its witness as points with ranks."""
    runner.settings.refuse_given_symmetry("the table has labels of its own")
    method = runner.settings.method_among(("search",))
    known = ProvenBounds(0, by_size("pseudo", len(family.rows), family.orders))
    if family.threshold_labels > MOST_LABELS_WITHOUT_GUESS and family.labels > 2:
        _guess(family, runner, known)
    is_wanted = known.open or runner.settings.estimating or family.labels == 2
    if is_wanted and not runner.reporter.stopped:
        try:
            found = replace(vc.measure(family.by_thresholds, runner, known), refutation=None)
            return found, [family.thresholds[int(name)] for name in found.witness or ()]
        except OutOfReach as why:
            if runner.settings.estimating or family.labels == 2:
                raise
            runner.reporter.give_up("memory", str(why))
    report, ending = family.report(), runner.reporter.ending(known.open)
    found = Dimension(lower=known.lower, upper=known.upper, method=method, **report, **ending)
    return found, [family.thresholds[column] for column in sorted(known.witness)]


def _guess(family: LabelledClass, runner: Runner, known: ProvenBounds) -> None:
    runner.reporter.watch(known)
    runner.reporter.doing = "moving thresholds"
    with runner.stoppable():
        for chosen in larger_sets(family, known.upper, runner.settings.seed):
            known.offer([bisect_left(family.thresholds, one) for one in chosen])
