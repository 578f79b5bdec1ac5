"""The class of a PyTorch module: by theorem if one covers it, or by its bits if that is smaller."""

from collections.abc import Iterable
from functools import partial
from math import comb
from typing import Any

from vcdim.arguments import whole_number
from vcdim.assessment.forward_pass import ForwardPass, SignTests, follow
from vcdim.bounds.balls import Ball, ball
from vcdim.bounds.growth import log_sign_patterns
from vcdim.errors import InputError, counted, option
from vcdim.families.custom import GrowthClass
from vcdim.families.given_model import GivenModel
from vcdim.families.named.finite import OfSize
from vcdim.families.named.halfspaces import Halfspaces
from vcdim.families.named.network import Network
from vcdim.families.theorem import TheoremClass

_SHARED = (
    "the architecture was chosen without looking at the samples, and all that was learned is in "
    "the module's tensors",
    "it labels each input by itself, in evaluation mode",
)
_REAL = "rounding in the module's arithmetic changes no prediction"


def class_of(module: Any, input_shape: object) -> GivenModel:
    name = type(module).__name__
    if input_shape is None:
        raise InputError(
            f"a module needs {option('input_shape')}, the shape of one input, such as (3, 32, 32)"
        )
    sizes = input_shape if isinstance(input_shape, Iterable) else [input_shape]
    run = follow(module, tuple(whole_number(size, "a size in input_shape", 1) for size in sizes))
    labels = max(2, run.outputs)
    rule = (
        "the largest output gives the label"
        if run.outputs > 1
        else "a fixed threshold on the output gives the label"
    )
    stored, why = OfSize(2, run.bits, labels), run.no_theorem
    if why is None:
        family, how = _by_theorem(run, labels)
        if (family.known.most_shattered() or 0) <= run.bits:
            read = f"{name} as {family.name} in real arithmetic, since {how}"
            return GivenModel(family, read, (*_SHARED, rule, _REAL), run.has_every_bias)
        why = "the theorem for its layers gives more"
    read = (
        f"{name}, as a computer runs it, as {stored.name}, since its tensors have "
        f"{run.bits:,} bits, and {why}"
    )
    return GivenModel(stored, read, (*_SHARED, rule))


def _by_theorem(run: ForwardPass, labels: int) -> tuple[TheoremClass, str]:
    if run.widths:
        *layers, outputs = run.widths
        how = "its forward pass is dense layers with ReLU between them"
        if len(layers) == 1 and labels == 2:
            return Halfspaces(layers[0]), "its forward pass is one dense layer"
        return Network((*layers, outputs if labels > 2 else 1)), how
    tests = [*run.tests, run.output._replace(count=comb(labels, 2))]
    name = f"a piecewise polynomial network of {counted(run.output.parameters, 'parameter')}"
    how = (
        f"its forward pass is a polynomial in them once {sum(one.count for one in run.tests):,} "
        f"signs are fixed, in {counted(len(run.tests), 'stage')}"
    )
    return GrowthClass(name, partial(_log_growth, tests), labels), how


def _log_growth(tests: list[SignTests], points: int) -> Ball:
    """A test on no parameter has the same outcome for every member."""
    return sum(
        (
            log_sign_patterns(points * one.count, one.degree, one.parameters)
            for one in tests
            if one.degree
        ),
        ball(0),
    )
