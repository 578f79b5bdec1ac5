"""Binomial and hypergeometric tails, and the inequalities that invert them numerically."""

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb, exp, expm1, floor, log1p, sqrt

from vcdim.bounds.inequality import (
    MOST_SAMPLES,
    ONE_SIDED,
    Capacity,
    Goal,
    Inequality,
    Needs,
    register,
)
from vcdim.bounds.interval_arithmetic import (
    ACCURACY,
    Ball,
    ball,
    is_negative,
    log,
    log_binomial,
    log_falling_fractions,
    log_one_minus,
    whole_below,
    working,
)
from vcdim.bounds.monotone_search import bisect, gallop
from vcdim.core.caching import cached_property
from vcdim.core.lazy import lazy_imports

with lazy_imports():
    from statistics import NormalDist

_MOST_GUESSED_ERRORS = 10**7  # past that, tails are not summed to the end
_FEWEST_FOR_NORMAL = 1000  # errors, for each nat of the tail
_RISK_BITS = 56  # a little more than a float holds
_MOST_EXACT_DRAWS = 300
_WIDEST_SAWTOOTH = 1000


@dataclass(frozen=True)
class Binomial:
    """The errors in `draws` trials that each fail with a `chance` strictly between 0 and 1."""

    draws: int
    chance: Fraction

    def support(self) -> tuple[int, int]:
        return 0, self.draws

    def mirrored(self) -> "Binomial":
        return Binomial(self.draws, 1 - self.chance)

    def ratio(self, errors: int) -> tuple[int, int]:
        """The ratio P(errors - 1) / P(errors), as numerator and denominator."""
        wrong, right = self._odds
        return errors * right, (self.draws - errors + 1) * wrong

    @cached_property
    def _odds(self) -> tuple[int, int]:
        return self.chance.numerator, self.chance.denominator - self.chance.numerator

    def log_mass(self, errors: int) -> Ball:
        one_way = errors * log(self.chance) + (self.draws - errors) * log(1 - self.chance)
        return log_binomial(self.draws, errors) + one_way

    def mass(self, errors: int) -> Fraction:
        one_way = self.chance**errors * (1 - self.chance) ** (self.draws - errors)
        return comb(self.draws, errors) * one_way


@dataclass(frozen=True)
class Hypergeometric:
    """The errors among `draws` taken without replacement from `wrong` errors and `right` others."""

    draws: int
    wrong: int
    right: int

    def support(self) -> tuple[int, int]:
        return max(0, self.draws - self.right), min(self.draws, self.wrong)

    def mirrored(self) -> "Hypergeometric":
        return Hypergeometric(self.draws, self.right, self.wrong)

    def ratio(self, errors: int) -> tuple[int, int]:
        return (
            errors * (self.right - self.draws + errors),
            (self.wrong - errors + 1) * (self.draws - errors + 1),
        )

    def log_mass(self, errors: int) -> Ball:
        ways = log_binomial(self.wrong, errors) + log_binomial(self.right, self.draws - errors)
        return ways - log_binomial(self.wrong + self.right, self.draws)

    def mass(self, errors: int) -> Fraction:
        ways = comb(self.wrong, errors) * comb(self.right, self.draws - errors)
        return Fraction(ways, comb(self.wrong + self.right, self.draws))


Distribution = Binomial | Hypergeometric


def log_tail(distribution: Distribution, errors: int) -> Ball:
    """The logarithm of P(at most `errors`), which must be positive."""
    least, most = distribution.support()
    if errors >= most:
        return ball(0)
    below, here = distribution.ratio(errors)
    if below < here:
        return _log_tail_below_peak(distribution, errors)
    beyond = _log_tail_below_peak(distribution.mirrored(), distribution.draws - errors - 1)
    rest = log_one_minus(beyond)
    # The peak is among the terms, and is at least the average term.
    return ball(0).union(-log(most - least + 1)) if rest is None else rest


def _log_tail_below_peak(distribution: Distribution, errors: int) -> Ball:
    terms = log_falling_fractions(distribution.ratio, errors, distribution.support()[0])
    return distribution.log_mass(errors) + terms


def exact_tail(distribution: Distribution, errors: int) -> Fraction:
    """The exact value of P(at most `errors`), which is affordable only for few draws."""
    least, most = distribution.support()
    return sum(map(distribution.mass, range(least, min(errors, most) + 1)), Fraction(0))


def guess_chance(draws: int, errors: int, tail: Fraction) -> tuple[float, ...]:
    """Two chances close to the one at which P(at most `errors`) is `tail`. Nothing is proven.

    The guess is by Newton's method in ln(1 - chance), in which the tail's logarithm is concave.
    """
    if draws > 2**50 or errors > _MOST_GUESSED_ERRORS or 2 * tail > 1:
        return ()
    right = draws - errors
    with working(draws):
        nats = -float(log(tail))
        chernoff = (errors + sqrt(2 * errors * nats) + 2 * nats) / draws
        union = -(nats + float(log_binomial(draws, errors))) / right
        log_right = max(union, log1p(-chernoff)) if chernoff < 1 else union
        if min(errors, right) > _FEWEST_FOR_NORMAL * max(1, nats) and nats < 700:
            log_right = log1p(-_nearly_normal_chance(draws, errors, exp(-nats)))
        for _ in range(20):
            if not 0 < (chance := -expm1(log_right)) < 1:
                break
            distribution = Binomial(draws, Fraction(chance))
            found = log_tail(distribution, errors)
            slope = right * float((distribution.log_mass(errors) - found).mid().exp())
            doubt = max(2 * float(found.rad()) / slope, -log_right * 2**-46)
            step = (float(found) + nats) / slope
            log_right -= step
            if abs(step) < doubt:
                return -expm1(log_right + doubt), -expm1(log_right - doubt)
    return ()


def _nearly_normal_chance(draws: int, errors: int, tail: float) -> float:
    """A start for `guess_chance`, from the normal tail with its correction for skew."""
    z, chance = -NormalDist().inv_cdf(tail), errors / draws
    for _ in range(8):
        skew = (z * z - 1) * (1 - 2 * chance) / 6
        chance = (errors + 0.5 + z * sqrt(draws * chance * (1 - chance)) - skew) / draws
    return chance


class _Inversion(Inequality):
    """An inequality with δ = multiplier · P(so few errors), at the risk that is to be ruled out."""

    question = ONE_SIDED
    factor = 1

    @abstractmethod
    def _distribution(self, samples: int, errors: int, risk: Fraction) -> Distribution: ...

    @abstractmethod
    def _steps(self, samples: int) -> int:
        """The resolution of the search: the risk is found as a multiple of 1 / steps."""

    def _log_multiplier(self, capacity: Capacity | None, samples: int) -> Ball:
        return log(self.factor) + self.log_capacity(capacity, samples)

    def _rules_out(
        self,
        capacity: Capacity | None,
        samples: int,
        errors: int,
        risk: Fraction,
        delta: Fraction,
        accuracy: int = ACCURACY,
    ) -> bool | None:
        distribution = self._distribution(samples, errors, risk)

        def log_multiplier() -> Ball:
            return self._log_multiplier(capacity, samples)

        verdict = is_negative(
            lambda: log_multiplier() + log_tail(distribution, errors) - log(delta),
            samples,
            accuracy,
        )
        if verdict is None and samples <= _MOST_EXACT_DRAWS and risk.denominator < 2**128:
            # Both sides are rational, so they can be equal.
            multiplier = whole_below(log_multiplier, most_bits=10_000)
            return multiplier is not None and multiplier * exact_tail(distribution, errors) <= delta
        return verdict

    def _guesses(self, samples: int, errors: int, delta: Fraction) -> tuple[float, ...]:
        """Risks close to the answer. Testing them first saves steps, and changes no result."""
        return ()

    def risk(
        self,
        capacity: Capacity | None,
        samples: int,
        errors: int,
        delta: Fraction,
        bits: int = _RISK_BITS,
    ) -> Fraction:
        """The least risk that is ruled out, rounded up to so many significant bits."""
        if errors == samples:
            return Fraction(1)
        steps = self._steps(samples)
        fails_at, holds_at = 0, steps

        def holds(step: int) -> bool:
            nonlocal fails_at, holds_at
            if fails_at < step < holds_at:
                if self._rules_out(capacity, samples, errors, Fraction(step, steps), delta):
                    holds_at = step
                else:
                    fails_at = step
            return step >= holds_at

        for guess in self._guesses(samples, errors, delta):
            holds(floor(Fraction(guess) * steps))
        return Fraction(bisect(holds, 0, steps, bits), steps)

    def gap(
        self, capacity: Capacity | None, samples: int, errors: int, delta: Fraction
    ) -> Fraction:
        return self.risk(capacity, samples, errors, delta) - Fraction(errors, samples)

    def _log_delta(self, capacity: Capacity | None, samples: int, goal: Goal) -> Ball:
        errors = floor(goal.rate * samples)
        distribution = self._distribution(samples, errors, goal.rate + goal.epsilon)
        return self._log_multiplier(capacity, samples) + log_tail(distribution, errors)

    def suffices(
        self, capacity: Capacity | None, samples: int, goal: Goal, delta: Fraction
    ) -> bool | None:
        if samples < self.fewest(goal):
            return False
        errors, risk = floor(goal.rate * samples), goal.rate + goal.epsilon
        return self._rules_out(capacity, samples, errors, risk, delta, goal.accuracy)

    def samples(self, capacity: Capacity | None, goal: Goal, delta: Fraction) -> int | None:
        best = gallop(lambda n: self.suffices(capacity, n, goal, delta), 0, MOST_SAMPLES)
        # Errors come in whole numbers, so the bound falls in a sawtooth, and crosses δ several
        # times within about 2/ε samples. Walk down to the first crossing.
        width = ceil(4 / goal.epsilon)
        if best is None or width > _WIDEST_SAWTOOTH:
            return best
        samples = best - 2
        while samples >= max(1, best - width):
            if self.suffices(capacity, samples, goal, delta):
                best = samples
            samples -= 1
        return best


@register
class Holdout(_Inversion):
    name, source = "holdout", "the binomial tail, for one classifier on fresh samples"
    needs = Needs.NOTHING

    def _distribution(self, samples: int, errors: int, risk: Fraction) -> Binomial:
        return Binomial(samples, risk)

    def _steps(self, samples: int) -> int:
        return 1 << samples.bit_length() + 80

    def _guesses(self, samples: int, errors: int, delta: Fraction) -> tuple[float, ...]:
        return guess_chance(samples, errors, delta)


@register
class BinomialTail(Holdout):
    name, source = "binomial", "the binomial tail, for each member"
    needs = Needs.SIZE

    def _guesses(self, samples: int, errors: int, delta: Fraction) -> tuple[float, ...]:
        return ()


@register
class HypergeometricTail(_Inversion):
    """The bound of Leboeuf, LeBlanc and Marchand, arXiv:2111.00062.

    The ghost sample has 4m points unless its size is given.
    """

    name, source = "hypergeometric", "Leboeuf, LeBlanc and Marchand"
    factor = 4

    def __init__(self, ghost_size: int | None = None) -> None:
        self.ghost_size = ghost_size

    def with_ghost_size(self, size: int) -> "HypergeometricTail":
        return HypergeometricTail(size)

    def _steps(self, samples: int) -> int:
        return self.ghost_size or 4 * samples

    def points(self, samples: int) -> int:
        return samples + self._steps(samples)

    def fewest(self, goal: Goal) -> int:
        # The theorem certifies no risk below one error in the ghost sample.
        risk = goal.rate + goal.epsilon
        if self.ghost_size is None:
            return ceil(1 / (4 * risk))
        return 1 if risk * self.ghost_size >= 1 else MOST_SAMPLES + 1

    def _distribution(self, samples: int, errors: int, risk: Fraction) -> Hypergeometric:
        wrong = errors + floor(risk * self._steps(samples)) + 1
        return Hypergeometric(samples, wrong, self.points(samples) - wrong)
