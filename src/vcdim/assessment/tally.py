"""Counts what a model got right and wrong: by label, by part and by group."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.coded import Coded
from vcdim.assessment.dependence import spells
from vcdim.assessment.examples import Examples
from vcdim.bounds import differences, rates, verdicts
from vcdim.bounds.gates import Limits
from vcdim.bounds.tallies import Event, Mean, Standard, Tally
from vcdim.caching import cached_property
from vcdim.results.evidence import GROUPS, Difference, Evidence
from vcdim.results.rates import ERROR, OF_A_LABEL, Cell

Marks = NDArray[np.bool_]
Codes = NDArray[np.integer[Any]]

_BLOCK = 1 << 20
_SPELLS_IN_A_BLOCK = 2
_ENOUGH_SPELLS, _ENOUGH_ERRORS = 20, 20


def errors(examples: Examples, predicted: Coded) -> tuple[int, float]:
    """The errors and their rate. With groups, that is the mean of their own rates.

    `predicted` numbers the labels as `examples` does, and any others after them.
    """
    wrong = predicted.codes != examples.truth.codes
    count = int(np.count_nonzero(wrong))
    if examples.groups is None:
        return count, count / len(wrong)
    return count, _group_mean(examples.groups.codes, wrong)[0] or 0.0


def in_blocks(counted: Examples, answers: Sequence[Coded], whole: Examples) -> Examples:
    """If errors come in spells, the `counted` rows get groups: blocks in time that outlast those.

    A short test may hold too few of the labels' spells to show what they do to the errors, so
    then the spells of the `whole` table's labels count too.
    """
    if not (counted.times and whole.times) or counted.groups:
        return counted
    order = spells.in_order(counted.with_unlabelled("times"))
    missing = np.ones(len(counted.unlabelled or ()), bool)
    series = [np.append(one.codes != counted.truth.codes, missing)[order] for one in answers]
    length = max(map(spells.spell_length, series))
    of_labels = spells.spell_length(whole.truth.codes[spells.in_order(whole.times.codes)])
    if len(order) < _ENOUGH_SPELLS * of_labels or min(map(np.sum, series)) < _ENOUGH_ERRORS:
        length = max(length, of_labels)
    if length == 1:
        return counted
    blocks = max(1, math.floor(len(order) / (_SPELLS_IN_A_BLOCK * length)))
    codes = np.empty(len(order), np.int32)
    codes[order] = np.arange(len(order)) * blocks // len(order)
    own, others = Coded(counted.times.title, list(range(blocks)), codes).split(len(counted))
    unlabelled = counted.unlabelled and replace(counted.unlabelled, groups=others)
    return replace(counted, groups=own, unlabelled=unlabelled)


@dataclass
class Outcomes:
    """One model's predictions for the counted rows."""

    examples: Examples
    predicted: Coded

    @cached_property
    def tally(self) -> Tally:
        unlabelled, parts = self.examples.unlabelled, self.examples.parts
        missing: dict[Any, int] = {}
        if unlabelled:
            missing = unlabelled.parts.counts() if unlabelled.parts else {None: len(unlabelled)}
        return Tally(
            tuple(_confusion(self.examples.truth, parts, self.predicted)),
            {part: rows for part, rows in missing.items() if rows},
            self._mean if self.examples.groups else None,
        )

    def fields(self, standard: Standard, limits: Limits) -> dict[str, Any]:
        """Those of a result that follow from the counts."""
        tally, labels = self.tally, self.examples.truth.names
        parts = self.examples.parts.names if self.examples.parts else []
        means = dict(self._rate_means()) if self.examples.groups else None
        return {
            **verdicts.figures(tally, standard, limits, labels, parts),
            "confusion": tally.confusion,
            "rates": rates.rates(
                tally.confusion, labels, parts, standard.delta, means, standard.unique_share
            ),
            "counted_unlabelled": tuple(
                {"part": part, "rows": rows} for part, rows in tally.unlabelled.items()
            ),
            "means": tuple(
                {**event._asdict(), "mean": mean, "groups": groups}
                for event, (mean, groups) in tally.means.items()
            ),
        }

    def difference(self, baseline: Coded, standard: Standard) -> Difference:
        examples, missing = self.examples, len(self.examples.unlabelled or ())
        own, other = (one.codes != examples.truth.codes for one in (self.predicted, baseline))

        def evidence(labelled: Marks, unlabelled: bool = False) -> Evidence:
            marks = np.append(labelled, np.full(missing, unlabelled))
            groups = examples.groups and _group_mean(examples.with_unlabelled("groups"), marks)
            return Evidence(None, int(marks.sum()), len(marks), *groups or (None, None))

        found = evidence(own & ~other), evidence(other & ~own), evidence(np.zeros_like(own), True)
        return Difference(baseline.title, *differences.interval(*found, standard), *found)

    @cached_property
    def _scopes(self) -> dict[str | None, Any]:
        return {None: slice(None)} | _rows_by_part(self.examples)

    @cached_property
    def _unlabelled_scopes(self) -> dict[str | None, Any]:
        assert self.examples.unlabelled
        return {None: slice(None)} | _rows_by_part(self.examples.unlabelled)

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.examples.truth.names)}

    def _mean(self, event: Event) -> Mean:
        examples, rows = self.examples, self._scopes[event.part]
        assert examples.groups
        groups, truth = examples.groups.codes[rows], examples.truth.codes[rows]
        got = self.predicted.codes[rows]
        marks = got != truth if event.predicted is None else got == self._codes[event.predicted]
        if event.truths is not None:
            among = np.isin(truth, [self._codes[name] for name in event.truths])
            groups, marks = groups[among], marks[among]
        if event.unlabelled and examples.unlabelled and examples.unlabelled.groups:
            others = examples.unlabelled.groups.codes[self._unlabelled_scopes[event.part]]
            groups, marks = np.append(groups, others), np.append(marks, np.ones(len(others), bool))
        return _group_mean(groups, marks)

    def _rate_means(self) -> Iterator[tuple[rates.Key, Mean]]:
        examples = self.examples
        assert examples.groups
        for part, rows in self._scopes.items():
            groups, truth = examples.groups.codes[rows], examples.truth.codes[rows]
            given = self.predicted.codes[rows]
            if part is not None:
                groups = np.unique(groups, return_inverse=True)[1]
            yield (ERROR, None, part), _group_mean(groups, given != truth)
            for code, label in enumerate(examples.truth.names):
                has, got = truth == code, given == code
                for name, among, event in zip(
                    OF_A_LABEL, (has, got, ~has), (got, has, got), strict=True
                ):
                    yield (name, label, part), _group_mean(groups[among], event[among])


def guessing(examples: Examples, standard: Standard, basis: str) -> tuple[str, float]:
    """The label that is best to guess always, and its error rate, measured as the guarantee is."""
    truth, weights = examples.truth, None
    if basis == GROUPS and examples.groups:
        weights = 1 / np.bincount(examples.groups.codes)[examples.groups.codes]
    shares = np.bincount(truth.codes, weights).astype(float)
    named = np.array([float(standard.prevalence.get(name, 0)) for name in truth.names])
    shares[named > 0] = 0
    shares = named + shares * float(standard.share(None)) / (shares.sum() or 1)
    labelled = len(examples) / (len(examples) + len(examples.unlabelled or ()))
    return truth.names[shares.argmax()], float(1 - shares.max() * labelled)


def _rows_by_part(examples: Examples) -> dict[str, NDArray[np.intp]]:
    if not (parts := examples.parts):
        return {}
    ends = np.cumsum(list(parts.counts().values()))[:-1]
    return dict(zip(parts.names, np.split(np.argsort(parts.codes), ends), strict=True))


def _confusion(truth: Coded, parts: Coded | None, predicted: Coded) -> Iterator[Cell]:
    names = predicted.names
    found: dict[int, int] = {}
    for start in range(0, len(truth.codes), _BLOCK):
        block = slice(start, start + _BLOCK)
        part = parts.codes[block].astype(np.int64) if parts else np.int64(0)
        cells = (part * len(names) + truth.codes[block]) * len(names)
        distinct, counts = np.unique(cells + predicted.codes[block], return_counts=True)
        for cell, rows in zip(distinct.tolist(), counts.tolist(), strict=True):
            found[cell] = found.get(cell, 0) + rows
    for cell, rows in sorted(found.items()):
        place, pair = divmod(cell, len(names) ** 2)
        label, prediction = divmod(pair, len(names))
        yield Cell(parts.values[place] if parts else None, names[label], names[prediction], rows)


def _group_mean(groups: Codes, event: Marks) -> Mean:
    """The float nearest to the mean of the groups' own rates, and the number of groups."""
    sizes = np.bincount(groups)
    if not (present := int(np.count_nonzero(sizes))):
        return None, 0
    by_size = np.bincount(sizes, np.bincount(groups[event], minlength=len(sizes)))
    total = sum(Fraction(int(by_size[size]), size) for size in np.flatnonzero(by_size).tolist())
    return float(Fraction(total) / present), present
