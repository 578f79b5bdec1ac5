"""Classes that fitted models build from other classes. docs/model-bounds.md derives each bound."""

from math import comb

from vcdim.bounds.balls import Ball
from vcdim.bounds.growth import log_argmax, log_sauer, log_vote
from vcdim.families.linear import LinearClass
from vcdim.families.theorem import TheoremClass


class Vote(TheoremClass):
    """A weighted vote of two-label classifiers."""

    def __init__(self, voter: TheoremClass, voters: int) -> None:
        self.name = f"a vote of {voters:,} from {voter.name}"
        self.voter, self.voters = voter, voters

    def _log_growth(self, points: int) -> Ball:
        return log_vote(points, self.voter.log_growth(points), self.voters)


class OneVersusOne(TheoremClass):
    """A two-label classifier for each pair of labels, and a fixed rule that counts their votes."""

    def __init__(self, binary: TheoremClass, labels: int) -> None:
        self.name = f"{binary.name} for each pair of {labels:,} labels"
        self.binary, self.labels = binary, labels

    def _log_growth(self, points: int) -> Ball:
        return comb(self.labels, 2) * self.binary.log_growth(points)


class Argmax(TheoremClass):
    """A linear function for each label, of which the largest wins."""

    def __init__(self, linear: LinearClass, labels: int) -> None:
        self.name = f"{linear.name} for each of {labels:,} labels"
        self.linear, self.labels = linear, labels

    def _log_growth(self, points: int) -> Ball:
        return log_argmax(points, self.linear.terms - 1, self.labels)


class LearnedCategories(TheoremClass):
    """A class with `indicators` features that each mark one category of `sources` columns."""

    def __init__(self, inner: TheoremClass, sources: int, indicators: int) -> None:
        self.name = f"{inner.name} (learned categories: {indicators:,})"
        self.inner, self.sources, self.indicators = inner, sources, indicators
        self.labels = inner.labels

    def _log_growth(self, points: int) -> Ball:
        return self.inner.log_growth(points) + log_sauer(self.sources * points, self.indicators)
