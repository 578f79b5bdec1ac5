"""Which rows are trained on, and which are held out."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcdim.assessment.examples import Examples
from vcdim.errors import InputError

Places = NDArray[np.intp]


class Split(NamedTuple):
    training: Places
    held_out: Places
    unlabelled: Places
    """Those of the rows without a label that are counted: the held-out ones, or else all."""


def split(rows: int, holdout: Fraction, seed: int) -> tuple[Places, Places]:
    """At random, and never by label: stratified rows would not be independent."""
    order = np.random.default_rng(seed).permutation(rows)
    held = math.ceil(rows * holdout)
    return order[held:], order[:held]


def split_examples(examples: Examples, holdout: Fraction, seed: int) -> Split:
    """A group stays whole, and so does a moment. With times, the latest are held out."""
    labelled = len(examples)
    training, held_out = split(labelled + len(examples.unlabelled or ()), holdout, seed)
    if examples.groups or examples.times:
        order = np.concatenate([held_out, training])
        held = _held(examples, holdout, seed)[order]
        training, held_out = order[~held], order[held]
    counted = held_out if holdout else training
    found = Split(
        training[training < labelled],
        held_out[held_out < labelled],
        counted[counted >= labelled] - labelled,
    )
    more = f"more {'groups' if examples.groups else 'rows'} are needed"
    if len(np.unique(examples.truth.codes[found.training])) < 2:
        raise InputError(
            f"{examples.name}: the {len(found.training):,} training rows hold fewer than two "
            f"labels; {more}"
        )
    if holdout and not len(found.held_out):
        raise InputError(f"{examples.name}: no held-out row has a label; {more}")
    return found


def _held(examples: Examples, holdout: Fraction, seed: int) -> NDArray[np.bool_]:
    if examples.groups is None:
        moments = examples.with_unlabelled("times")
        first = np.sort(moments)[-math.ceil(len(moments) * holdout)]
        return np.asarray(moments >= max(first, 1))
    groups, count = examples.with_unlabelled("groups"), len(examples.groups.values)
    kept, chosen = split(count, holdout, seed)
    if examples.times:
        starts, order = np.full(count, len(groups)), np.concatenate([kept, chosen])
        np.minimum.at(starts, groups, examples.with_unlabelled("times"))
        chosen = order[np.argsort(starts[order], kind="stable")][len(kept) :]
    return np.isin(groups, chosen)
