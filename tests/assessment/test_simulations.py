"""Each guarantee fails no more often than δ allows, where the true risk is known.

Every test also breaks its guarantee on purpose, and must notice that.
"""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import stats

from vcdim import assess, certify
from vcdim.bounds.proportions import Counted, at_most, between

DELTA = Fraction(1, 5)


def too_often(failures):
    """Whether a chance of δ would give so many less than once in a hundred runs."""
    return stats.binom.sf(sum(failures) - 1, len(failures), float(DELTA)) < 0.01


def check(trials):
    honest, broken = zip(*trials, strict=True)
    assert not too_often(honest)
    assert too_often(broken)


def true_rate(chances, rate):
    """`chances` are by part, truth and prediction."""
    joint = chances.sum(axis=0) if rate.part is None else chances[int(rate.part)]
    if rate.name == "error":
        return 1 - joint.trace() / joint.sum()
    label = int(rate.label)
    hits, having, given = joint[label, label], joint[label].sum(), joint[:, label].sum()
    if rate.name == "false-positive-rate":
        return (given - hits) / (joint.sum() - having)
    return hits / (having if rate.name == "recall" else given)


def test_rates_hold_together():
    confusions = np.array([[[30, 5, 5], [4, 8, 3], [3, 1, 2]], [[9, 6, 1], [2, 14, 2], [1, 1, 3]]])
    chances = confusions / confusions.sum()

    def trial(seed):
        cells = np.random.default_rng(seed).choice(chances.size, 200, p=chances.ravel())
        part, truth, predicted = np.unravel_index(cells, chances.shape)
        rates = certify(truth, predicted, by=part, delta=DELTA).rates
        unshared = (between(Counted(rate.count, rate.rows), DELTA) for rate in rates)
        return (
            any(not rate.lower <= true_rate(chances, rate) <= rate.upper for rate in rates),
            any(
                not lower <= true_rate(chances, rate) <= upper
                for rate, (lower, upper) in zip(rates, unshared, strict=True)
            ),
        )

    check(map(trial, range(100)))


def test_the_best_of_several_models():
    def trial(seed):
        draw = np.random.default_rng(seed)
        truth = draw.integers(2, size=200)
        models = {name: truth ^ (draw.random(200) < 0.3) for name in range(20)}
        result = certify(truth, models, delta=DELTA)
        unshared = at_most(Counted(result.rates[0].count, 200), DELTA)
        return result.guarantee < 0.3, result.rates[0].upper < 0.3, unshared < 0.3

    guarantees, rates, broken = zip(*map(trial, range(150)), strict=True)
    check(zip(guarantees, broken, strict=True))
    assert not too_often(rates)


def test_groups_whose_rows_are_right_or_wrong_together():
    """Three groups in ten are wrong throughout, and those are the smaller ones."""

    def trial(seed):
        draw = np.random.default_rng(seed)
        wrong = draw.random(40) < 0.3
        groups = np.repeat(np.arange(40), np.where(wrong, 18, 20))
        truth = np.arange(len(groups)) % 2
        result = certify(truth, truth ^ wrong[groups], group=groups, delta=DELTA)
        true = {"recall": 0.7, "precision": 0.7, "error": 0.3, "false-positive-rate": 0.3}
        missed = any(not rate.lower <= true[rate.name] <= rate.upper for rate in result.rates)
        by_rows = at_most(Counted(result.rates[0].count, len(groups)), DELTA)
        return result.guarantee < 0.3, missed, by_rows < 0.3

    guarantees, rates, broken = zip(*map(trial, range(80)), strict=True)
    check(zip(guarantees, broken, strict=True))
    assert not too_often(rates)


def test_assess_holds_out_whole_groups():
    """A group's label is a coin flip that its features give away, so a new group is a guess."""

    def trial(seed):
        draw = np.random.default_rng(seed)
        groups = np.repeat(np.arange(40), 5)
        X, y = draw.normal(size=(40, 2))[groups], draw.integers(2, size=40)[groups]
        results = (assess("knn", X, y, group=one, delta=DELTA, seed=seed) for one in (groups, None))
        return [result.guarantee < 0.5 for result in results]

    check(map(trial, range(25)))


@pytest.mark.parametrize("model", ["ising", "integer", "short-tree"])
def test_short_rules(model):
    """The rows are corners of a cube, so a rule's true risk is a sum over them."""
    corners = np.array(list(product((0.0, 1.0), repeat=12)))
    chances = np.where(corners[:, 0], 0.6, 0.4) if model == "ising" else np.full(len(corners), 0.5)
    if model != "ising":
        chances += 0.1 * np.sign(corners[:, :11].sum(axis=1) - 5.5)

    def trial(seed):
        draw = np.random.default_rng(seed)
        rows = draw.integers(len(corners), size=160)
        y = draw.random(160) < chances[rows]
        result = assess(model, corners[rows], y, holdout=0, delta=DELTA, seed=seed)
        risk = np.where(result.model.predict(corners), 1 - chances, chances).mean()
        error = result.rates[0]
        without_prior = at_most(Counted(error.count, error.rows), DELTA)
        return (
            result.guarantee < risk or not error.lower <= risk <= error.upper,
            without_prior < risk,
        )

    check(map(trial, range(30)))
