"""Checks a witness, by counting its labelings in the way that suits the kind of its class."""

from collections.abc import Sequence
from math import inf
from random import getrandbits

from vcdim.checking import classes
from vcdim.checking.claims import CheckReport, Recount, VerifyOptions, interval, refuse_file
from vcdim.checking.classes import points_named
from vcdim.checking.refutation import check_refutation, is_proved
from vcdim.checking.saved import Refuted
from vcdim.core.bits import as_signs, labeling_of
from vcdim.core.errors import InputError, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import MOST_STEPS, Budget, spend
from vcdim.families.base import HypothesisClass, TestsLabels
from vcdim.families.structured import Construction, SmallerCase, StructuredClass
from vcdim.families.tabulated import TabulatedClass
from vcdim.results.capacity import SavedDimension, SavedWitnessed, as_text
from vcdim.results.schema import Saved

with lazy_imports():
    from vcdim.checking.ising.labelings import count_labelings as count_ising_labelings
    from vcdim.families.named.ising import IsingClass
    from vcdim.families.restricted import Restricted


LOWER_ONLY = (
    "This proves the lower bound only. The upper bound rests on the search of the 'class' named."
)
ON_TRUST = "The test of the 'class' is taken on trust."
_MOST_LABELS = 2**20
_MOST_POINTS_FOR_EVERY_LABELING = 14
_MOST_TRIED_LABELS = 2**19


def distinct_points(stated: Sequence[str] | None) -> list[str]:
    """Returns the points of a witness, of which none may repeat."""
    witness = list(stated or ())
    if len(set(witness)) < len(witness):
        raise Refuted("the witness repeats a point")
    return witness


def recount(
    saved: SavedWitnessed, given: VerifyOptions, witness: list[str], needed: int, too_many: int
) -> Recount:
    """Counts as far as `needed`, and where that is affordable as far as `too_many`."""
    ways = {"table": _of_table, "own": _of_table, "ising": _of_perceptron, "realizable": _of_test}
    way = ways.get(saved.class_kind, _of_named)
    return way(saved, given, witness, needed, too_many)


def _of_table(
    saved: SavedWitnessed, given: VerifyOptions, witness: list[str], needed: int, too_many: int
) -> Recount:
    return recount_rows(saved, given, witness)


def _of_perceptron(
    saved: SavedWitnessed, given: VerifyOptions, witness: list[str], needed: int, too_many: int
) -> Recount:
    perceptron = classes.built_in(saved, IsingClass)
    refuse_file(saved, given)
    possible = too_many <= min(1 << len(witness), perceptron.size)
    aim = too_many if possible else needed
    count = count_ising_labelings(witness, perceptron.inputs, needed, given.progress, aim)
    return Recount(count, perceptron.name)


def _of_named(
    saved: SavedWitnessed, given: VerifyOptions, witness: list[str], needed: int, too_many: int
) -> Recount:
    family = classes.built_in(saved, TabulatedClass).definition
    refuse_file(saved, given)
    points = points_named(family, witness)
    if not is_quick_to_label(family, points):
        for construction in family.constructions():
            if set(points) <= set(construction.points):
                return _by_construction(family, construction, points)
        if any(_shows_shattered(family, case, points) for case in family.smaller_cases()):
            return Recount(1 << len(points), family.name)
    return Recount(count_labelings(family, points), family.name)


def given_tester(saved: Saved, given: VerifyOptions) -> tuple[HypothesisClass, TestsLabels]:
    family = given.source
    if not (isinstance(family, HypothesisClass) and (tester := family.tester)):
        raise InputError(
            f"{saved.name} rests on its user's test; in Python, give verify that class"
        )
    return family, tester


def _of_test(
    saved: SavedWitnessed, given: VerifyOptions, witness: list[str], needed: int, too_many: int
) -> Recount:
    family, tester = given_tester(saved, given)
    stated = saved.needs(saved.evidence.get("coordinates"), "coordinates")
    points = [tuple(one) if isinstance(one, list) else one for one in stated]
    if list(map(as_text, points)) != witness:
        raise Refuted("the 'coordinates' are not those of the witness")
    return Recount(
        len(tester.labelings(points, Budget(steps=inf))),
        family.name,
        ("class_kind", "witness", "coordinates"),
        (ON_TRUST,),
    )


def _shows_shattered(family: StructuredClass, case: SmallerCase, points: list[int]) -> bool:
    """Whether the smaller case's member for each labeling gives it by the definition too."""
    if max(points) >= case.family.point_count:
        return False
    members = case.family.members_by_labeling(points, Budget())
    return len(members) == 1 << len(points) and all(
        labeling_of(family.contains(case.member(member), point) for point in points) == labeling
        for labeling, member in members.items()
    )


def is_quick_to_label(family: StructuredClass, points: list[int]) -> bool:
    return family.is_written_out or family.member_count * max(len(points), 1) <= _MOST_LABELS


def count_labelings(family: StructuredClass, points: list[int]) -> int:
    """Counts from the definition where that is affordable, or else by the class's shortcuts."""
    if isinstance(family, Restricted) and not family.is_listed:
        return family.count_of(points, Budget(steps=10 * MOST_STEPS))
    if is_quick_to_label(family, points):
        return len(set(family.label(points)))
    return len(family.members_by_labeling(points, Budget(steps=10 * MOST_STEPS)))


def _by_construction(
    family: StructuredClass, construction: Construction, points: list[int]
) -> Recount:
    """Checks the construction's member for each labeling against the class's definition."""
    places = {point: place for place, point in enumerate(construction.points)}
    size, drawn = len(points), max(16, _MOST_TRIED_LABELS // max(len(points), 1) ** 2)
    every = size <= _MOST_POINTS_FOR_EVERY_LABELING
    for labeling in range(1 << size) if every else (getrandbits(size) for _ in range(drawn)):
        spend(20 * size)
        labels = {point: bool(labeling >> at & 1) for at, point in enumerate(points)}
        member = construction.member(sum(on << places[x] for x, on in labels.items()))
        if not 0 <= member < family.member_count or any(
            family.contains(member, point) != label for point, label in labels.items()
        ):
            raise Refuted(f"no member was found for {quoted(as_signs(labeling, size))}")
    caveat = (
        f"Only {drawn:,} labelings of the witness were tried, at random, "
        "so 'lower' and 'witness' rest on the construction for this 'class'."
    )
    return Recount(1 << size, family.name, caveats=() if every else (caveat,))


def recount_rows(saved: SavedWitnessed, given: VerifyOptions, witness: list[str]) -> Recount:
    """Counts the embedded rows. If the class's file is given, each must be one of its rows."""
    classes.require_own_name(saved)
    stated = saved.evidence.get("rows")
    rows = [(row["name"], frozenset(saved.needs(row.get("ones"), "ones"))) for row in stated or ()]
    if strays := set().union(*(ones for _, ones in rows)).difference(witness):
        raise Refuted(f"a row holds {quoted(min(strays))}, which is not in the witness")

    if given.source is None:
        if stated is None:
            raise InputError(f"{saved.name} embeds no rows; give the class's file too")
        caveat = "The embedded rows were not compared with the class's file."
        subject = saved.class_name
        return Recount(len({ones for _, ones in rows}), subject, ("class_kind",), (caveat,))

    family = classes.given_table(saved, given)
    table = family.definition
    points, same_size = points_named(table, witness), ("read",) * (saved.read == family.read)
    checked = "class_kind", "witness", "rows", *same_size
    if isinstance(table, Restricted) and not any(name.strip("+-") for name, _ in rows):
        return Recount(_recount_unlisted(table, points, rows), family.name, checked)
    labelings = list(table.label(points))
    names = {name for name, _ in rows}
    actual = {
        (name, frozenset(map(table.point_name, ones)))
        for member, ones in enumerate(labelings)
        if (name := table.member_name(member)) in names
    }
    for row_name, ones in rows:
        if (row_name, ones) not in actual:
            raise Refuted(f"{family.name} has no row {quoted(row_name)} with the embedded labels")
    return Recount(len(set(labelings)), family.name, checked)


def _recount_unlisted(
    family: "Restricted", points: list[int], rows: Sequence[tuple[str, frozenset[str]]]
) -> int:
    """Asks the class itself, for a result that needed no table. Its labels name each row."""
    budget = Budget(steps=10 * MOST_STEPS)
    if not rows:
        return family.count_of(points, budget)
    actual = {as_signs(one, len(points)) for one in family.labelings_of(points, budget)}
    for name, ones in rows:
        signs = as_signs(labeling_of(family.point_name(at) in ones for at in points), len(points))
        if name != signs or name not in actual:
            raise Refuted(f"{family.name} has no row {quoted(name)} with the embedded labels")
    return len(actual)


def check_shattered_set(saved: SavedDimension, given: VerifyOptions) -> CheckReport:
    """Checks a dimension: its shattered set from below, and any refutation from above."""
    (lower, upper), witness = interval(saved), distinct_points(saved.witness)
    if saved.infinite:
        raise Refuted("a finite class has no infinite dimension")
    if classes.is_transposed(saved) and saved.kind != "dual":
        raise Refuted("the witness is for the transposed table")
    if len(witness) < lower:
        raise Refuted(
            f"the witness has {len(witness)} points, but the lower bound is {quoted(lower)}"
        )
    if witness and upper is not None and len(witness) > upper:
        raise Refuted(f"the witness has {len(witness)} points, but the upper bound is {upper}")

    needed = 2 ** len(witness) if witness or lower >= 0 else 0
    found = recount(saved, given, witness, needed, needed)
    if found.labelings < needed:
        raise Refuted(f"the witness gets {found.labelings:,} labelings, and needs {quoted(needed)}")
    if found.labelings and upper == -1:
        raise Refuted("the class has a member, so its dimension is not -1")
    finding = "the result claims no shattered set"
    if lower >= 0:
        shown = f"{found.subject} shatters the {len(witness)} points of the witness"
        finding = f"{shown}, so its VC dimension is at least {lower}"
    checked, caveats = ("lower", *found.checked), (LOWER_ONLY, *found.caveats)
    if saved.refutation is None:
        return CheckReport(finding, checked, caveats)

    covered, stats = check_refutation(saved, saved.refutation, given)
    if not is_proved(stats):
        return CheckReport(finding, checked, (*caveats, covered), stats)
    counts = "The counts of nodes in 'refutation' are those of the first search."
    return CheckReport(
        finding, (*checked, "upper", "exact", "refutation"), (covered, counts), stats
    )
