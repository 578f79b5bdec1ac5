"""Rechecks the guarantee and the gates of an assessment or a certification from its counts."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from vcdim.arguments import probability
from vcdim.bounds import verdicts
from vcdim.bounds.gates import Limits
from vcdim.bounds.prevalence import MOST_SHARES
from vcdim.bounds.proportions import at_most
from vcdim.bounds.rates import proportion_of
from vcdim.bounds.tallies import Event, Mean, Standard, Tally
from vcdim.checking import evaluations
from vcdim.checking.claims import compare
from vcdim.checking.evaluations import entries, size
from vcdim.checking.guarantees import exact_input
from vcdim.checking.saved import Refuted, Saved
from vcdim.results.evaluation import as_saved, passes
from vcdim.results.evidence import Evidence
from vcdim.results.rates import Rate

_ALWAYS = "guarantee", "max_error", "passed", "delta", "given", "rates"


class Verdict(NamedTuple):
    guarantee: float
    error: Rate
    checked: tuple[str, ...]


def has_evidence(saved: Saved) -> bool:
    """Release 0.2 saved none. Its guarantee was from the error rate alone, and its one gate too."""
    return "evidence" in saved.keys


def check(saved: Saved, rows: int, groups: int | None, delta: Fraction) -> Verdict:
    """For so many counted rows that have a label, in so many groups or blocks."""
    error = evaluations.check_rates(saved, rows, groups, delta)
    limited = saved.part("given").has("max_error")
    limit = exact_input(saved, "max_error", zero=True) if limited else None
    if saved.has("max_error") and not limited:
        raise Refuted("'max_error' has no exact value in 'given'")
    if not has_evidence(saved):
        guarantee = at_most(proportion_of(error), delta)
        passed = None if limit is None else passes(guarantee, limit)
        compare(saved, {"guarantee": guarantee, "passed": passed}, ("guarantee", "passed"))
        return Verdict(guarantee, error, _ALWAYS)

    labels, parts = evaluations.label_counts(saved), saved.list_of("parts", str)
    tally = Tally(
        evaluations.confusion(saved, labels, parts, rows),
        counted_unlabelled(saved),
        None if groups is None else _SavedMeans(saved, groups),
    )
    limits = Limits(limit, _by_label(saved, "min_recall"))
    found = verdicts.figures(tally, standard(saved, delta), limits, list(labels), parts)
    found["passed"] = all(gate.passed for gate in found["gates"]) if found["gates"] else None
    expected = {key: as_saved(value) for key, value in found.items()}
    compare(saved, expected, expected)
    _check_means(tally, error, groups)
    return Verdict(found["guarantee"], error, (*_ALWAYS, *expected, "min_recall", "prevalence"))


def standard(saved: Saved, delta: Fraction) -> Standard:
    shares = _by_label(saved, "prevalence")
    total, is_all = sum(shares.values()), len(shares) == len(saved.part("labels").keys)
    if total > 1 or (total == 1) != is_all or len(shares) > MOST_SHARES:
        raise Refuted("the shares in 'prevalence' do not add up")
    return Standard(delta, evaluations.unique_share(saved), shares)


def unlabelled(saved: Saved) -> int:
    return size(saved, "unlabelled", 0) if has_evidence(saved) else 0


def counted_unlabelled(saved: Saved) -> dict[str | None, int]:
    if not has_evidence(saved):
        return {}
    parts, stated = saved.list_of("parts", str), entries(saved, "counted_unlabelled")
    rows = {one.get("part", str) if parts else None: size(one, "rows") for one in stated}
    if (
        len(rows) < len(stated)
        or rows.keys() - {None, *parts}
        or sum(rows.values()) > unlabelled(saved)
    ):
        raise Refuted("'counted_unlabelled' does not agree with the parts and the unlabelled rows")
    return rows


def read_evidence(saved: Saved, groups: int | None) -> Evidence:
    """With at most so many groups."""
    label = saved.get("label", str) if saved.has("label") else None
    count, rows = size(saved, "count", 0), size(saved, "rows", 0)
    if count > rows or (groups is None and (saved.has("mean") or saved.has("groups"))):
        raise Refuted("a count does not agree with its rows")
    return Evidence(label, count, rows, *(None, None) if groups is None else _mean(saved, groups))


def _mean(saved: Saved, most: int) -> Mean:
    if (groups := size(saved, "groups", 0)) > most:
        raise Refuted("a mean is over more groups than there are")
    return evaluations.mean(saved, "mean") if groups else None, groups


def _by_label(saved: Saved, key: str) -> dict[str, Fraction]:
    numbers = saved.part(key)
    if numbers.keys.keys() - saved.part("labels").keys.keys():
        raise Refuted(f"'{key}' has a label that no row has")
    return {label: probability(numbers.get(label, str), numbers.name) for label in numbers.keys}


class _SavedMeans:
    def __init__(self, saved: Saved, groups: int) -> None:
        self._groups = groups
        self._stated = {self._key(one.keys): one for one in entries(saved, "means")}

    def __call__(self, event: Event) -> Mean:
        if (stated := self._stated.get(self._key(event._asdict()))) is None:
            raise Refuted("'means' lacks one that a bound rests on")
        return _mean(stated, self._groups)

    @staticmethod
    def _key(keys: Mapping[str, Any]) -> str:
        return repr([as_saved(keys.get(name)) for name in Event._fields])


def _check_means(tally: Tally, error: Rate, groups: int | None) -> None:
    """They cannot be recomputed, but must agree with the counts and with 'rates'."""
    for event, (mean, among) in list(tally.means.items()):
        seen = tally.evidence(event)
        if not bool(seen.rows) <= among <= seen.rows or bool(mean) != bool(seen.count):
            raise Refuted("one of the 'means' does not agree with its rows")
    if whole := tally.means.get(Event()):
        same = tally.unlabelled or whole[0] == error.estimate
        if whole[1] != groups or not same:
            raise Refuted("the mean in 'evidence' is not that of all the counted groups")
