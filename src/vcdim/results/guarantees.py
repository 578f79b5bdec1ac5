"""Sample sizes, guaranteed errors and failure probabilities."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from vcdim.results.base import rounded_up
from vcdim.results.drawable import Drawable


class Solution(NamedTuple):
    """The sample size that one inequality calls for."""

    bound: str
    samples: int | None


class Necessary(NamedTuple):
    """With fewer samples, every learner fails on some distribution."""

    samples: int
    dimension: int
    """The lower bound on the dimension that it rests on."""
    setting: str
    """It is "realizable" if some member makes no error, and otherwise "agnostic"."""


@dataclass(frozen=True, kw_only=True, repr=False)
class _Guarantee(Drawable):
    bound: str
    """The inequality's name."""
    question: str
    """What it bounds: a two-sided gap, a one-sided risk, or the risk at zero training error."""
    guaranteed: bool
    """Whether the statement is proven. A vacuous statement can be."""
    as_published: bool
    """Whether it follows de Mello et al. to the letter."""
    reason: str | None
    """Why there is no guarantee."""
    given: Mapping[str, str] = field(hash=False)
    """The inputs, exactly."""
    recorded: Mapping[str, Any] | None = field(hash=False)
    """What was known of a class that its name does not describe."""
    table_points: int | None = None
    """For a table, which guarantees nothing on other points: how many it has."""
    advice: str | None = None
    """For a model: what else it would take."""

    def _answer(self) -> dict[str, Any]:
        keys = "bound", "guaranteed", "question", "as_published", "reason", "given", "recorded"
        table = {} if self.table_points is None else {"table_points": self.table_points}
        advice = {"advice": self.advice} if self.advice else {}
        return {key: getattr(self, key) for key in keys} | table | advice

    def _scope(self) -> Iterator[str]:
        if (count := self.table_points) is not None:
            points = f"the table's {count:,} point{'s' * (count != 1)}"
            yield (
                f"It holds only for data drawn from {points}, and says nothing of any other point."
            )
        if share := self.given.get("delta_share"):
            yield f"The data chose the model's size, so this size gets only {share} of δ."
        if self.advice:
            yield self.advice

    @property
    def _subject(self) -> str:
        return self.class_name or "one classifier on a test set"

    @property
    def _status(self) -> str:
        return "upper bound" if self.guaranteed else "as published, NOT guaranteed"

    def _no_guarantee(self) -> list[str]:
        return [f"No guarantee for {self._subject}: {self.reason}."]

    def _source(self) -> str:
        return f"Inequality: {self.bound} ({self.method}); {self.question}."

    def _deviation(self, amount: str) -> str:
        sample = "test" if self.class_name is None else "training"
        relation = "differs from" if self.question == "two-sided gap" else "exceeds"
        return f"the risk {relation} the {sample} error rate by {amount}"


@dataclass(frozen=True, kw_only=True, repr=False)
class SampleSize(_Guarantee):
    """A number of samples that is sufficient. Fewer may well do in practice.

    Examples:
        >>> import vcdim
        >>> result = vcdim.sample_size("vc:10", epsilon=0.05, delta=0.05)
        >>> result.samples, result.bound
        (40316, 'devroye')
    """

    quantity: ClassVar[str] = "sample-size"
    kind: str = "sufficient"

    samples: int | None
    """None if there is no guarantee."""
    epsilon: float
    """The accuracy that was asked for."""
    delta: float
    """The probability of failure that was allowed."""
    error_rate: float
    """The error rate that a one-sided bound starts from."""
    one_fewer_fails: bool
    """Whether the inequality is certified to fail with one sample fewer."""
    alternatives: tuple[Solution, ...]
    """The other inequalities that were tried, best first."""
    published: int | None = None
    """For hyperplanes, what the formulas of de Mello et al. give as printed. It is no guarantee."""
    necessary: Necessary | None = None
    """None outside the conditions of its theorem."""

    def _answer(self) -> dict[str, Any]:
        keys = "samples", "epsilon", "delta", "error_rate", "one_fewer_fails", "published"
        return {
            **{key: getattr(self, key) for key in keys},
            "necessary": self.necessary and self.necessary._asdict(),
            "alternatives": [solution._asdict() for solution in self.alternatives],
            **super()._answer(),
        }

    def _lines(self) -> list[str]:
        if self.samples is None:
            return [*self._no_guarantee(), *filter(None, [self.advice])]
        status = "sufficient, not necessary" if self.guaranteed else self._status
        claim = self._deviation(f"at most {self.given['epsilon']}")
        if self.question != "two-sided gap":
            rate, epsilon = self.given["error_rate"], self.given["epsilon"]
            claim = (
                f"an error rate of at most {rate} means a risk of at most {rate} + {epsilon}"
                if self.error_rate
                else f"a classifier that makes no error has a risk of at most {epsilon}"
            )
        return [
            f"Samples for {self._subject}: {self.samples:,} ({status})",
            f"Except with probability {self.given['delta']}, {claim}.",
            *self._scope(),
            *self._necessity(),
            self._source(),
            *self._comparison(),
        ]

    def _necessity(self) -> list[str]:
        if not self.necessary:
            return []
        samples, dimension, setting = self.necessary
        aim = f"come within {self.given['epsilon']} of the best member"
        if setting == "realizable":
            aim = "reach that risk, even if some member is perfect"
        return [
            f"Necessary: {samples:,} (lower bound, from a dimension of at least {dimension:,}). "
            f"With fewer, on its worst distribution, no learner can {aim}."
        ]

    def _comparison(self) -> list[str]:
        rows = [(name, f"{n:,}" if n else "none", "") for name, n in self.alternatives]
        if self.published:
            rows.append(("de-mello", f"{self.published:,}", "  as published, not guaranteed"))
        if not rows:
            return []
        width = max(len(number) for _, number, _ in rows)
        table = (f"  {name:10}{number:>{width}}{remark}" for name, number, remark in rows)
        return ["The other inequalities call for:", *table]


@dataclass(frozen=True, kw_only=True, repr=False)
class PoweredSampleSize(SampleSize):
    """A size from which a test set is likely to certify the risk that is aimed at.

    Examples:
        >>> import vcdim
        >>> result = vcdim.sample_size(None, "2.7%", "5%", bound="holdout", error_rate="2.3%")
        >>> result.samples, result.most_errors
        (361, 11)
    """

    kind: str = "power"

    power: float
    """The probability with which it does."""
    most_errors: int
    """The most errors with which a test set of `samples` rows still does."""

    def _answer(self) -> dict[str, Any]:
        return {**super()._answer(), "power": self.power, "most_errors": self.most_errors}

    def _lines(self) -> list[str]:
        rate, epsilon = self.given["error_rate"], self.given["epsilon"]
        fewer = "One fewer falls short" if self.one_fewer_fails else "Fewer may do"
        return [
            f"Samples for {self._subject}: {self.samples:,} (sufficient, as is any larger number)",
            f"If its risk is at most {rate}, then with probability at least {self.given['power']} "
            f"the test certifies a risk of at most {rate} + {epsilon}, at δ = "
            f"{self.given['delta']}. {fewer}.",
            f"At this size, that takes at most {self.most_errors:,} "
            f"error{'s' * (self.most_errors != 1)}.",
            self._source(),
        ]


@dataclass(frozen=True, kw_only=True, repr=False)
class RiskBound(_Guarantee):
    """Upper bounds on the `risk` and `gap` for a given δ, or on `delta` for a given ε.

    None stands for a number that was not asked for, has no guarantee, or is too large for a float.

    Examples:
        >>> import vcdim
        >>> result = vcdim.risk_bound("vc:10", samples=1000, errors=100, delta=0.05)
        >>> result.risk < 0.27, result.vacuous
        (True, False)
    """

    quantity: ClassVar[str] = "bound"
    kind: str = "inequality"

    samples: int
    """How many were trained on."""
    errors: int | None
    """How many of them are wrong."""
    vacuous: bool
    """Whether the bound is 1 or more, and so says nothing."""
    risk: float | None = None
    """An upper bound on the error rate on new points."""
    gap: float | None = None
    """An upper bound on the risk less the training error rate."""
    epsilon: float | None = None
    """The gap that was asked about."""
    delta: float | None = None
    """The probability of failure: as given, or an upper bound."""
    log10_delta: float | None = None
    """Its logarithm, which a float can always hold."""
    _gap: Fraction | None = field(default=None, compare=False)
    """Before it became a float, which would print an exact 0.26675 as 0.266751."""

    def _answer(self) -> dict[str, Any]:
        asked = ("epsilon", "log10_delta") if "epsilon" in self.given else ("risk", "gap")
        keys = *asked, "delta", "vacuous", "samples", "errors"
        return {**{key: getattr(self, key) for key in keys}, **super()._answer()}

    def _lines(self) -> list[str]:
        if self.reason:
            return [*self._no_guarantee(), *filter(None, [self.advice])]
        data = f"{self.samples:,} sample{'s' * (self.samples != 1)}"
        if self.errors is not None:
            data = f"{self.errors:,} error{'s' * (self.errors != 1)} in {data}"
        if "epsilon" in self.given:
            what, value = "Failure probability", self._delta_text()
            deviation = self._deviation(f"more than {self.given['epsilon']}")
            if self.question != "two-sided gap":
                deviation = f"a classifier has so few errors, yet {deviation}"
            claim = f"It bounds the chance that {deviation}."
        else:
            what = "Gap" if self.errors is None else "Risk"
            assert self._gap is not None
            value = rounded_up(Fraction(self.errors or 0, self.samples) + self._gap)
            deviation = self._deviation(f"at most {rounded_up(self._gap)}")
            claim = f"Except with probability {self.given['delta']}, {deviation}."
        if self.vacuous:
            claim = "Vacuous: a bound of 1 or more promises nothing."
        answer = f"{what} for {self._subject}, with {data}: {value} ({self._status})"
        return [answer, claim, *self._scope(), self._source()]

    def _delta_text(self) -> str:
        if self.log10_delta is not None and abs(self.log10_delta) > 300:
            return f"10^{rounded_up(self.log10_delta, 9)}"
        return "too large to write" if self.delta is None else rounded_up(self.delta)
