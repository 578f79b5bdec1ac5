"""What a count says of one labeling: the member that gives it, or the obstacle to it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from vcdim.checking.claims import CheckReport
from vcdim.checking.listed_labelings import require_signs
from vcdim.checking.saved import Refuted
from vcdim.core.bits import labeling_of
from vcdim.core.errors import OutOfReach, counted, quoted
from vcdim.core.stopping import MOST_STEPS, Budget, spend
from vcdim.families.base import CountsLabelings
from vcdim.families.sample import Sample
from vcdim.families.structured import StructuredClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.results.count import SavedCount
from vcdim.shapes.examples import Conflict, Examples

MOST_RECOUNTED_ASIDE = 1_000_000  # labelings
STEPS_TO_RECOUNT = MOST_STEPS // 4


class Reference(NamedTuple):
    """The ways to check a class without its own search."""

    labels_of_member: Callable[[], Iterable[bool]]
    """Gives the labels of the result's member at all the points."""
    occurring: Callable[[Examples], Callable[[int], bool]]
    """Gives a test of whether some distinct points get a labeling, or raises OutOfReach."""


class LabelsReport(NamedTuple):
    """What was found about the labels. It is empty if the result says nothing of any."""

    finding: str = ""
    caveats: tuple[str, ...] = ()
    checked: tuple[str, ...] = ("labeling", "reached", "member", "obstacle", "minimal")

    def added_to(self, count: CheckReport) -> CheckReport:
        finding = "; ".join(filter(None, [count.finding, self.finding]))
        return CheckReport(
            finding, (*count.checked, *self.checked), (*count.caveats, *self.caveats)
        )

    def alone(self, checked: Sequence[str], caveats: Sequence[str] = ()) -> CheckReport:
        """The report where the count, which was only an aside, is not redone."""
        why = "Beside given labels, a large or unfinished count is not redone."
        return self.added_to(CheckReport("", tuple(checked), (why, *caveats)))


def check_labels(
    saved: SavedCount, counter: CountsLabelings, sample: Sample, reference: Reference
) -> LabelsReport:
    has_member, has_obstacle = saved.member is not None, saved.obstacle is not None
    if (has_member, has_obstacle) != (saved.reached is True, saved.reached is False):
        raise Refuted("'reached' does not agree with 'member' and 'obstacle'")
    if saved.minimal is not None and not has_obstacle:
        raise Refuted("only an obstacle can be 'minimal'")
    if saved.reached is None:
        is_open = saved.labeling is not None
        return (
            LabelsReport("the result leaves the labels open", checked=())
            if is_open
            else LabelsReport()
        )
    text = require_signs(saved.needs(saved.labeling, "labeling"), "labeling", len(sample.points))
    examples = Examples(sample.points, [sign == "+" for sign in text], sample.units)
    if saved.obstacle is None:
        for row, label in enumerate(reference.labels_of_member()):
            if label != examples.labels[row]:
                raise Refuted(f"the member does not give row {row} its label {text[row]}")
        report = LabelsReport("the member gives the labels")
        is_numbered = isinstance(counter, TabulatedClass)
        return report._replace(checked=(*report.checked, *["member_number"] * is_numbered))
    rows = list(saved.obstacle)
    if len(set(rows)) < len(rows) or max(rows, default=-1) >= len(text):
        raise Refuted("the obstacle is not a list of different rows")
    if saved.lower.bit_length() > len(text):
        raise Refuted("points that are shattered have no obstacle")
    occurs, caveats = _test_of_subsets(examples.only(rows), counter, reference)
    if occurs(None):
        raise Refuted("some member does give the obstacle's rows their labels")
    for at, row in enumerate(rows if saved.minimal else ()):
        if not occurs(at):
            raise Refuted(f"the obstacle is not minimal, since row {row} can be dropped")
    finding = f"no member gives the labels of the obstacle's {counted(len(rows), 'row')}"
    return LabelsReport(finding, caveats)


def _test_of_subsets(
    examples: Examples, counter: CountsLabelings, reference: Reference
) -> tuple[Callable[[int | None], bool], tuple[str, ...]]:
    """Returns a test of whether some member gives the labels of all examples, or of all but one."""
    places = range(len(examples.points))

    def without(dropped: int | None) -> Examples:
        return examples.only(at for at in places if at != dropped)

    def by_reference(dropped: int | None) -> bool:
        some = without(dropped)
        labels = dict(zip(some.points, some.labels, strict=True))
        if any(labels[point] != label for point, label in zip(*some[:2], strict=True)):
            return False
        distinct = Examples(list(labels), list(labels.values()), some.units)
        return not labels or reference.occurring(distinct)(labeling_of(distinct.labels))

    def by_the_class(dropped: int | None) -> bool:
        return not isinstance(counter.fit(without(dropped), Budget(10 * MOST_STEPS)), Conflict)

    if len(set(examples.points)) < len(places):
        return by_reference, ()
    with suppress(OutOfReach):
        # Without a row, the others' labels occur just if they do beside its opposite label.
        occurs, wanted = reference.occurring(examples), labeling_of(examples.labels)
        return lambda at: occurs(wanted if at is None else wanted ^ 1 << at), ()
    return by_the_class, ("The obstacle is too large to recount, so the class's own search did.",)


def labels_of_numbered(
    saved: SavedCount, family: StructuredClass, points: Sequence[int]
) -> list[bool]:
    """Finds a finite class's member by its number, and applies its definition to the points."""
    text, number = saved.needs(saved.member_number, "member_number"), -1
    with suppress(ValueError):
        number = int(text, 16)
    if not 0 <= number < family.member_count or family.distinct_member_name(number) != saved.member:
        raise Refuted(f"{quoted(saved.member)} is not the member with the number {quoted(text)}")
    spend(10 * len(points))
    return [bool(family.contains(number, point)) for point in points]
