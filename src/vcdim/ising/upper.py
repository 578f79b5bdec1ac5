"""Proves d(N) < N from the cells of a few patterns. docs/ising-limit.md has the argument.

N shattered patterns leave one weight vector to each labeling, so any of them cut the weights into
equal cells, and the product of their labels sums to 0 over all weights.
"""

from math import comb
from typing import TYPE_CHECKING

from vcdim.core.stopping import check

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_QUAD_INPUTS = 99
BELOW_INPUTS = "N shattered patterns would cut the weights into equal cells, and no N patterns do"
_PRIME = 1_048_573  # sums of products of residues stay exact in doubles


def is_below_inputs(inputs: int) -> bool:
    """True only if no N patterns are shattered. N is odd."""
    # Negating patterns makes all distances even. The pair sum falls as the distance grows, and
    # changes sign at N / 2, so its zeros lie side by side around the middle. At the distance
    # h = (N - 1) / 2 it is 2·C(h, h / 2)² if h is even, and 0 if h is odd.
    if inputs < 5 or inputs % 4 == 1:
        return inputs >= 5
    if inputs > MOST_QUAD_INPUTS or not pair_sum(inputs, inputs // 2 - 1):
        return False
    # So all overlaps are -1. If the product of any four patterns sums to -1 too, then with one more
    # entry of +1 the products of two are orthogonal. There are more of those than N + 1.
    for shared in range((inputs + 1) // 4):
        check()
        if 8 * shared != inputs + 1 and not quad_sum(inputs, shared):
            return False
    return True


def pair_sum(inputs: int, distance: int) -> int:
    """The sum over all weights of the product of the labels of two patterns at this distance.

    Their fields are A + B and A - B, from the columns where they agree and differ.
    """
    agreeing, differing = _by_size(inputs - distance), _by_size(distance)
    total = smaller = 0
    for size in range(inputs + 1):
        total += agreeing.get(size, 0) * (2 * smaller - (1 << distance))
        smaller += differing.get(size, 0)
    return total


def _by_size(columns: int) -> dict[int, int]:
    """How many weights give each absolute value of a sum over so many columns."""
    counts, ways = {}, 1
    for minuses in range(columns // 2 + 1):
        counts[columns - 2 * minuses] = ways * (1 + (2 * minuses < columns))
        ways = ways * (columns - minuses) // (minuses + 1)
    return counts


def quad_sum(inputs: int, shared: int) -> int:
    """The sum over all weights, modulo a prime, of the product of four patterns' labels.

    The patterns' overlaps are all -1.

    The other three differ from the first in `shared` columns all together, which settles the rest.
    The entrywise product of the four sums to N - 8 · shared.
    """
    import numpy as np

    rest = (inputs + 1) // 4 - shared
    # Patterns 1 and 2 have the fields A ± B, and 3 and 4 have C ± D. Each column adds to one of A
    # and B, and to one of C and D with the same or the opposite sign.
    ac, bd = _joint(rest - 1, rest), _joint(rest, rest)
    ad = bc = _joint(shared, shared)
    first, second = (
        _label_products(len(ac), len(ad), len(bc), len(bd)),
        _label_products(len(ac), len(bc), len(ad), len(bd)),
    )
    sums = second.transpose(0, 2, 1, 3)
    for joint in ac, ad, bc, bd:
        sums = np.tensordot(sums, joint, (0, 1)) % _PRIME
    return int((first * sums).sum()) % _PRIME


def _joint(same: int, opposite: int) -> "NDArray[np.float64]":
    """Counts the weights that give x + y to one sum and x - y to another, by their pluses."""
    import numpy as np

    counts = np.zeros((same + opposite + 1,) * 2)
    for x in range(same + 1):
        for y in range(opposite + 1):
            counts[x + y, x + opposite - y] = comb(same, x) * comb(opposite, y) % _PRIME
    return counts


def _label_products(*sizes: int) -> "NDArray[np.float64]":
    """A table with +1 where the first two partial sums outweigh the last two, and -1 elsewhere."""
    import numpy as np

    a, b, c, d = np.ix_(*(2.0 * np.arange(size) - (size - 1) for size in sizes))
    return np.asarray(np.sign(abs(a + b) - abs(c + d)))
