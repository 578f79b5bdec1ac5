"""The labelings that a finite class gives to points with names, counted again."""

from collections.abc import Callable
from functools import partial

from vcdim.checking import classes
from vcdim.checking.claims import COUNTED, CheckReport, VerifyOptions, count_interval
from vcdim.checking.classes import points_named
from vcdim.checking.given_labels import (
    MOST_RECOUNTED_ASIDE,
    STEPS_TO_RECOUNT,
    Reference,
    check_labels,
    labels_of_numbered,
)
from vcdim.checking.listed_labelings import check_list, check_missing
from vcdim.checking.saved import Refuted
from vcdim.checking.witness import count_labelings, is_quick_to_label
from vcdim.core.errors import InputError, quoted
from vcdim.core.stopping import Budget
from vcdim.families.sample import Sample, prefix_sizes
from vcdim.families.tabulated import TabulatedClass
from vcdim.results.count import SavedCount
from vcdim.shapes.examples import Examples


def check(saved: SavedCount, given: VerifyOptions) -> CheckReport:
    size, lower, upper = count_interval(saved)
    names = saved.needs(saved.evidence.get("names"), "names")
    if len(names) != size:
        raise Refuted(f"the result is for {quoted(size)} points, but names {len(names):,}")
    checked: tuple[str, ...] = ("names", "class_kind")
    family: TabulatedClass
    if not classes.is_named(saved):
        classes.require_own_name(saved)
        if given.source is None:
            raise InputError(f"{saved.name}: give the class's file too, to recount from it")
        family = classes.given_table(saved, given)
    else:
        family = classes.built_in(saved, TabulatedClass)
        checked = (*checked, "class")
        if given.source is not None:
            actual = family.read_points(given.source, given.options(saved)).points
            if actual != points_named(family.definition, names):
                raise Refuted("the result's points are not those of the file")
    points = points_named(family.definition, names)
    labels = check_labels(saved, family, Sample(points, {}), _reference(saved, family, points))
    if (
        labels.finding
        and saved.missing is None
        and (lower != upper or lower > MOST_RECOUNTED_ASIDE)
    ):
        return labels.alone(checked)
    distinct = list(dict.fromkeys(points))
    # An interval comes from the first points only, and so may its recount.
    whole = lower == upper or is_quick_to_label(family.definition, distinct)
    for part in [len(distinct)] if whole else prefix_sizes(len(distinct)):
        if (count := count_labelings(family.definition, distinct[:part])) >= lower and not whole:
            break
    if count < lower or (upper is not None and count > upper):
        raise Refuted(
            f"the points get {count:,} labelings, not {quoted(lower if count < lower else upper)}"
        )
    check_missing(saved, family, points)
    check_list(saved, family, points)
    checked += ("missing", "labelings", *(COUNTED if whole else ("lower", "points")))
    report = CheckReport(
        f"{family.name} gives the {size:,} points "
        f"{'exactly' if whole else 'at least'} {count:,} labelings",
        checked,
        ("The count describes these points only.",),
    )
    return labels.added_to(report)


def _reference(saved: SavedCount, family: TabulatedClass, points: list[int]) -> Reference:
    definition = family.definition

    def occurring(examples: Examples) -> Callable[[int], bool]:
        if not is_quick_to_label(definition, some := list(examples.points)):
            return definition.members_by_labeling(some, Budget(STEPS_TO_RECOUNT)).__contains__
        bits = {point: 1 << at for at, point in enumerate(some)}
        return {sum(map(bits.__getitem__, ones)) for ones in definition.label(some)}.__contains__

    return Reference(partial(labels_of_numbered, saved, definition, points), occurring)
