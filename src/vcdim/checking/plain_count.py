"""Recounts the labelings of saved points, in Python's own integers."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, combinations_with_replacement
from math import gcd, prod

from vcdim.budget import MOST_STEPS, Budget
from vcdim.errors import InputError
from vcdim.families.geometric import GeometricClass
from vcdim.families.linear import LinearClass
from vcdim.families.named.balls import Balls
from vcdim.families.named.stumps import Stumps
from vcdim.families.sample import prefix_sizes
from vcdim.shapes import Point

MOST_RECOUNTED = 50_000_000  # labelings; each takes a step
_MOST_MONOMIALS = 200
_MOST_STUMP_BITS = 2**33


def totals(family: GeometricClass, rows: list[Point], claimed: int) -> Iterator[int]:
    """Counts for ever more of the points, ending with them all. Refuses at once past the limits."""
    if isinstance(family, Stumps) and family.features * len(rows) ** 2 <= _MOST_STUMP_BITS:
        return iter([_count_stumps(rows)])
    distinct = list(dict.fromkeys(rows))
    if isinstance(family, Balls) and claimed <= MOST_RECOUNTED:
        return (chambers // 2 for chambers in _running_totals(_lines(family.forms(distinct))))
    if not isinstance(family, LinearClass | Stumps | Balls):
        budget = Budget(steps=10 * MOST_STEPS)
        return (
            family.count_plainly(distinct[:size], budget) for size in prefix_sizes(len(distinct))
        )
    if (
        not isinstance(family, LinearClass)
        or claimed > MOST_RECOUNTED
        or (family.degree > 1 and family.terms > _MOST_MONOMIALS)
    ):
        raise InputError(
            f"verify cannot recount {family.name} here; the limits are {MOST_RECOUNTED:,} "
            f"labelings, {_MOST_MONOMIALS} monomials, and for stumps some tens of thousands "
            "of points"
        )
    return _running_totals(_normals(family, rows))


def _running_totals(normals: list[Point]) -> Iterator[int]:
    added = (_chambers(_within(normal, normals[:at])) for at, normal in enumerate(normals))
    return accumulate(added, initial=1)


def rank(family: GeometricClass, rows: list[Point]) -> int | None:
    """The most of the points that a linear class shatters."""
    from flint import fmpz_mat

    if not isinstance(family, LinearClass):
        return None
    return int(fmpz_mat(list(map(list, _normals(family, rows)))).rank())


def polynomial(family: GeometricClass, rows: list[Point]) -> list[int] | None:
    """The characteristic polynomial, from the highest power to the last that it has."""
    if not isinstance(family, LinearClass):
        return None
    sizes = Counter[int]()

    def add(normals: list[Point], depth: int) -> None:
        sizes[depth] += 1
        for at, normal in enumerate(normals):
            if len(normal) == 3 and at:
                lines = _crossings(normal, normals[:at])
                sizes.update({depth + 1: 1, depth + 2: lines, depth + 3: lines - 1})
            else:
                add(_within(normal, normals[:at]), depth + 1)

    add(_normals(family, rows), 0)
    return [(-1) ** depth * size for depth, size in sorted(sizes.items()) if size]


def _normals(family: LinearClass, rows: list[Point]) -> list[Point]:
    if family.bias:
        monomials = (combinations_with_replacement((1, *row), family.degree) for row in rows)
        rows = [tuple(map(prod, factors)) for factors in monomials]
    return _lines(rows)


def _count_stumps(rows: list[Point]) -> int:
    everything = (1 << len(rows)) - 1
    sides = {0}
    for column in zip(*rows, strict=True):
        members: dict[int, int] = {}
        for row, value in enumerate(column):
            members[value] = members.get(value, 0) | 1 << row
        side = 0
        for value in sorted(members):
            side |= members[value]
            sides.add(min(side, everything ^ side))
    return 2 * len(sides)


def _chambers(normals: list[Point]) -> int:
    """Each hyperplane adds as many chambers as the earlier ones cut it into."""
    if len(normals) <= 2 or len(normals[0]) == 2:
        return 2 * len(normals) or 1
    if len(normals[0]) == 3:
        return 2 + sum(2 * _crossings(normals[at], normals[:at]) for at in range(1, len(normals)))
    return 1 + sum(_chambers(_within(normal, normals[:at])) for at, normal in enumerate(normals))


def _within(normal: Point, others: list[Point]) -> list[Point]:
    lead = next(k for k, value in enumerate(normal) if value)
    rest = [k for k in range(len(normal)) if k != lead]
    return _lines(
        [tuple(other[k] * normal[lead] - other[lead] * normal[k] for k in rest) for other in others]
    )


def _crossings(normal: Point, others: list[Point]) -> int:
    """`len(_within(...))` in three dimensions, where nearly all the time goes."""
    u, v, w = normal
    if not u:
        return len(_within(normal, others))
    slopes = set()
    for a, b, c in others:
        x, y = b * u - a * v, c * u - a * w
        common = gcd(x, y) if (x or y) > 0 else -gcd(x, y)
        slopes.add((x // common, y // common))
    return len(slopes)


def _lines(vectors: list[Point]) -> list[Point]:
    shortest = []
    for vector in vectors:
        common = gcd(*vector) if vector > (0,) * len(vector) else -gcd(*vector)
        shortest.append(tuple(value // common for value in vector))
    return list(dict.fromkeys(shortest))
