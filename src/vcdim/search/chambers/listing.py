"""The chambers of hyperplanes through the origin, listed natively in + and -."""

from array import array
from functools import partial

from vcdim import _core
from vcdim.search.chambers import normals
from vcdim.search.chambers.normals import Vector
from vcdim.search.runner import Runner


def chamber_signs(forms: list[Vector], runner: Runner) -> list[str]:
    """Lists the signs of nonzero forms in each chamber. The caller must know that they fit."""
    forms = normals.essential(forms, normals.span(forms))
    rank = len(forms[0])
    limbs = (2 * normals.minor_bound(forms, max(1, rank - 1)).bit_length() + 2) // 64 + 1
    shifts = range(0, 64 * limbs, 64)
    words = array("Q", ((x >> shift) % 2**64 for form in forms for x in form for shift in shifts))
    return runner.call(partial(_core.chamber_signs, words, rank, limbs))
