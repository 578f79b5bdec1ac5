"""Recounts the labelings of saved points, in Python's own integers."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from math import gcd

from vcdim.core.bits import labeling_of
from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import MOST_STEPS, Budget, spend
from vcdim.families.geometric import GeometricClass
from vcdim.families.sample import prefix_sizes
from vcdim.shapes import Point

MOST_RECOUNTED = 50_000_000  # labelings; each takes a step


def totals(family: GeometricClass, rows: list[Point], claimed: int) -> Iterator[int]:
    """Counts for ever more of the points, ending with them all."""
    distinct = list(dict.fromkeys(rows))
    if not (arrangement := family.arrangement(distinct)):
        sizes, budget = prefix_sizes(len(distinct)), Budget(steps=10 * MOST_STEPS)
        return (family.count_plainly(distinct[:size], budget) for size in sizes)
    if claimed > MOST_RECOUNTED:
        raise OutOfReach(
            f"verify cannot recount {family.name} here; the limit is {MOST_RECOUNTED:,} labelings"
        )
    chambers = _running_totals(_lines(arrangement.normals))
    return (count // arrangement.chambers_per_labeling for count in chambers)


def _running_totals(normals: list[Point]) -> Iterator[int]:
    added = (_chambers(_within(normal, normals[:at])) for at, normal in enumerate(normals))
    return accumulate(added, initial=1)


def rank(family: GeometricClass, rows: list[Point]) -> int | None:
    """The most of the points that a linear class shatters."""
    from flint import fmpz_mat

    if (normals := _normals(family, rows)) is None:
        return None
    return int(fmpz_mat(list(map(list, normals))).rank())


def occurring_by_dependency(
    family: GeometricClass, rows: list[Point]
) -> Callable[[int], bool] | None:
    """Tells which labelings distinct points get, if their hyperplanes have a single dependency.

    By Gordan's alternative, they get all but those with the signs of the dependency. A ball's
    hyperplanes start with one more, whose sign is always +.
    """
    from flint import fmpz_mat

    found = None
    with suppress(OutOfReach):
        found = family.arrangement(rows)
    if not found:
        return None
    basis, nullity = fmpz_mat(list(map(list, found.normals))).transpose().nullspace()
    places, more = range(len(found.normals)), len(found.normals) - len(rows)
    plus, minus = (labeling_of(sign * basis[at, 0] > 0 for at in places) for sign in (1, -1))

    def occurs(labeling: int) -> bool:
        return ((labeling << more | more) & (plus | minus)) not in (plus, minus)

    return occurs if nullity == 1 else None


def polynomial(family: GeometricClass, rows: list[Point]) -> list[int] | None:
    """The characteristic polynomial, from the highest power to the last that it has."""
    if (normals := _normals(family, rows)) is None:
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

    add(normals, 0)
    return [(-1) ** depth * size for depth, size in sorted(sizes.items()) if size]


def _normals(family: GeometricClass, rows: list[Point]) -> list[Point] | None:
    """The normals of the hyperplanes whose chambers are a linear class's labelings, one for one."""
    found = family.arrangement(rows)
    return _lines(found.normals) if found and found.chambers_per_labeling == 1 else None


def _chambers(normals: list[Point]) -> int:
    """Counts the chambers. Each hyperplane adds as many as the earlier ones cut it into."""
    if len(normals) <= 2 or len(normals[0]) == 2:
        return 2 * len(normals) or 1
    if len(normals[0]) == 3:
        return 2 + sum(2 * _crossings(normals[at], normals[:at]) for at in range(1, len(normals)))
    return 1 + sum(_chambers(_within(normal, normals[:at])) for at, normal in enumerate(normals))


def _within(normal: Point, others: list[Point]) -> list[Point]:
    spend(10 * len(others) * len(normal))
    lead = next(k for k, value in enumerate(normal) if value)
    rest = [k for k in range(len(normal)) if k != lead]
    return _lines(
        [tuple(other[k] * normal[lead] - other[lead] * normal[k] for k in rest) for other in others]
    )


def _crossings(normal: Point, others: list[Point]) -> int:
    """Computes `len(_within(...))` quickly in three dimensions, where nearly all the time goes."""
    u, v, w = normal
    if not u:
        return len(_within(normal, others))
    spend(5 * len(others))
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
