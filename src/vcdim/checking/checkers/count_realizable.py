"""The labelings that a user's test accepts for given points, put to that test again."""

from functools import partial
from math import inf

from vcdim.checking.claims import COUNTED, CheckReport, VerifyOptions, count_interval
from vcdim.checking.given_labels import Reference, check_labels
from vcdim.checking.listed_labelings import check_list, check_missing
from vcdim.checking.saved import Refuted
from vcdim.checking.witness import ON_TRUST, given_tester
from vcdim.core.errors import quoted
from vcdim.core.stopping import Budget
from vcdim.families.sample import prefix_sizes
from vcdim.results.count import SavedCount
from vcdim.shapes.examples import Conflict, Examples


def check(saved: SavedCount, given: VerifyOptions) -> CheckReport:
    size, lower, upper = count_interval(saved)
    family, tester = given_tester(saved, given)
    counter, budget = family.counter, Budget(inf)
    assert counter
    sample = tester.read_points(saved.needs(saved.evidence.get("coordinates"), "coordinates"))
    if len(points := sample.points) != size or saved.class_kind != family.kind:
        raise Refuted(f"the result is not for {quoted(size)} points of a class with a test")

    def labels_of_member() -> list[bool]:
        labels = [sign == "+" for sign in saved.labeling or ""]
        fit = counter.fit(examples := Examples(points, labels), budget)
        if isinstance(fit, Conflict) or fit.parameters(examples) != saved.member:
            raise Refuted("the test does not vouch for this member")
        return labels

    reference = Reference(
        labels_of_member, lambda some: partial(tester.accepts, some.points, budget=budget)
    )
    labels, distinct = check_labels(saved, counter, sample, reference), list(dict.fromkeys(points))
    for part in prefix_sizes(len(distinct)):
        if (count := len(counter.labelings(distinct[:part], budget))) >= lower and lower != upper:
            break
    if count < lower or (upper is not None and count > upper):
        claimed = quoted(lower if count < lower else upper)
        raise Refuted(f"the points get {count:,} labelings, not {claimed}")
    check_list(saved, counter, points)
    check_missing(saved, counter, points)
    counted = COUNTED if lower == upper else ("lower", "points")
    amount = f"{'exactly' if lower == upper else 'at least'} {count:,}"
    finding = f"the test accepts {amount} labelings of the {size:,} points"
    checked = ("class_kind", "missing", "labelings", *counted)
    return labels.added_to(CheckReport(finding, checked, (ON_TRUST,)))
