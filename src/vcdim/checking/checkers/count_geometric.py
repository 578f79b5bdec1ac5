"""The labelings of points with coordinates, counted again."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from operator import mul
from typing import TypedDict

from vcdim.checking import classes, reference_count
from vcdim.checking.claims import COUNTED, CheckReport, VerifyOptions, compare, count_interval
from vcdim.checking.given_labels import (
    MOST_RECOUNTED_ASIDE,
    STEPS_TO_RECOUNT,
    LabelsReport,
    Reference,
    check_labels,
)
from vcdim.checking.listed_labelings import check_list, check_missing
from vcdim.checking.reference_shapes import Shapes, Stated
from vcdim.checking.saved import Refuted
from vcdim.core.errors import InputError, OutOfReach, quoted
from vcdim.core.stopping import Budget, spend
from vcdim.families.geometric import GeometricClass
from vcdim.families.sample import Sample
from vcdim.families.theorem import MOST_SEARCHED_POINTS
from vcdim.readers.points import Point, exact_points
from vcdim.readers.sources import read_table
from vcdim.results.count import SavedGeometricCount
from vcdim.results.evidence import SavedWithEvidence
from vcdim.results.schema import Integer, validated
from vcdim.shapes.examples import Examples

_ALWAYS_RECOUNTED = 1_000_000  # labelings; past that, an interval is followed to its lower end only
NO_FILE = "The points were not compared with their file."


class _Points(TypedDict):
    coordinates: list[tuple[Integer, ...]]


def check(saved: SavedGeometricCount, given: VerifyOptions) -> CheckReport:
    size, lower, upper = count_interval(saved)
    family = classes.built_in(saved, GeometricClass)
    rows = saved_points(saved, given, family, size)
    plain = {"distinct_points": len(set(rows)), "cover_bound": family.cover_bound(size)}
    compare(saved, plain, (key for key in plain if getattr(saved, key) is not None))
    most = family.cover_bound(len(set(rows)))
    if most is not None and lower > most:
        raise Refuted("the count is above Cover's bound")
    labels = labels_report(saved, given, family, rows)
    compared = ["coordinates", "units"] * (given.source is not None)
    if labels.finding and lower > MOST_RECOUNTED_ASIDE:
        check_missing(saved, family, rows)
        checked = ["class", "class_kind", "points", "missing", *plain, *compared]
        return labels.alone(checked, [NO_FILE] * (not compared))

    totals, counted = reference_count.totals(family, rows, lower), 0
    if saved.rank is not None:
        compare(saved, {"rank": reference_count.rank(family, rows)}, ["rank"])
    whole = lower == upper or (upper is not None and upper <= _ALWAYS_RECOUNTED)
    for counted in totals:
        given.progress(min(1.0, counted / max(lower, 1)))
        if upper is not None and counted > upper:
            raise Refuted(f"the points get more than {upper:,} labelings")
        if not whole and counted >= lower:
            break
    if counted < lower:
        raise Refuted(f"the points get {counted:,} labelings, not {quoted(lower)}")

    checked = ["class", "class_kind", "rank", *plain, *(COUNTED if whole else ("lower", "points"))]
    check_missing(saved, family, rows)
    check_list(saved, family, rows)
    checked += ["missing", "labelings"]
    if (polynomial := saved.characteristic_polynomial) is not None:
        if lower != upper or list(polynomial) != reference_count.polynomial(family, rows):
            raise Refuted("that is not the characteristic polynomial of the points")
        checked.append("characteristic_polynomial")
    caveats = ["The count describes these points only."]
    if not whole:
        caveats.append("The upper bound rests on a count for the 'class' named.")
    if given.source is None:
        caveats.append(NO_FILE)
    elif whole or labels.finding:
        checked += compared
    amount = f"exactly {counted:,}" if lower == upper else f"at least {lower:,}"
    finding = f"{family.name} gives the {size:,} points {amount} labelings"
    return labels.added_to(CheckReport(finding, tuple(checked), tuple(caveats)))


def labels_report(
    saved: SavedGeometricCount, given: VerifyOptions, family: GeometricClass, rows: list[Point]
) -> LabelsReport:
    is_in_units = saved.labeling is None or family.has_formula  # whose rows are the numbers given
    units = [Fraction(1)] * family.features if is_in_units else _units(saved, given, family)

    def labels_of_member() -> Iterator[bool]:
        label_of = Stated(saved.member, family.features).classifier(family.name)
        for row in rows:
            spend(50 * len(row))
            yield label_of(list(map(mul, row, units)))

    def occurring(examples: Examples) -> Callable[[int], bool]:
        points, budget = examples.points, Budget(STEPS_TO_RECOUNT)
        if not points:
            return lambda labeling: True
        if family.has_formula:
            return family.labelings(points, budget).__contains__
        if by_dependency := reference_count.occurring_by_dependency(family, list(points)):
            return by_dependency
        if len(points) > MOST_SEARCHED_POINTS:
            raise OutOfReach(f"it has more than {MOST_SEARCHED_POINTS} points")
        found = Shapes(points, budget).labelings(family.name)
        return lambda labeling: bool(found >> labeling & 1)

    sample = Sample(rows, {}, units=units)
    return check_labels(saved, family, sample, Reference(labels_of_member, occurring))


def _units(
    saved: SavedWithEvidence, given: VerifyOptions, family: GeometricClass
) -> list[Fraction]:
    stated = Stated(saved.needs(saved.evidence.get("units"), "units"), family.features, "'units'")
    stated.require(min(units := stated.numbers()) > 0, "positive")
    stated.require(not family.needs_distances or len(set(units)) == 1, "all the same")
    if given.source is not None:
        options = given.options(saved)
        table = read_table(given.source, options)
        points = exact_points(table, options.columns, family.features, "the class")
        if units != points.units_of(family.needs_distances):
            raise Refuted(f"the saved points are not in the units of {table.name}")
    return units


def saved_points(
    saved: SavedWithEvidence, given: VerifyOptions, family: GeometricClass, size: int
) -> list[Point]:
    if not family.can_count:
        raise Refuted(f"{family.name} gives no result of this kind")
    rows, features = None, family.features
    if saved.evidence.get("coordinates") is not None:
        rows = validated(saved.name, saved.keys, _Points)["coordinates"]
    if given.source is not None:
        options = given.options(saved)
        table = read_table(given.source, options)
        actual = family.coordinates(exact_points(table, options.columns, features, "the class"))
        if rows is not None and sorted(rows) != sorted(actual):
            raise Refuted(f"the saved points are not those of {table.name}")
        rows = rows or actual  # a labeling follows their order
    if rows is None:
        raise InputError(f"{saved.name} has too many points to hold them; give their file too")
    if not rows or len(rows) != size or any(len(row) != features for row in rows):
        raise Refuted(f"these are not {size:,} points with {features:,} coordinates")
    if family.has_formula:
        rows = family.in_own_units(Sample(rows, {}, units=_units(saved, given, family))).points
    if fault := family.unlabelled(rows):
        raise Refuted(f"point {fault[0] + 1}: {fault[1]}")
    return rows
