"""Trees, hyperplanes, networks, squares and ellipses against their definitions, on tied points."""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from scipy.optimize import linprog

import vcdim
from vcdim.checking.reference_shapes import Shapes
from vcdim.core.bits import as_signs, labeling_of
from vcdim.core.stopping import Budget
from vcdim.families.registry import by_name
from vcdim.plots.labelings import _view
from vcdim.readers.options import NO_OPTIONS
from vcdim.shapes.labelings import unions


def grid_points(features, seed, count=6):
    """On the smaller grids points repeat, and lie on common lines."""
    rng, side = random.Random(seed), (2 + seed % 4) ** (2 if features == 1 else 1)
    return tuple(tuple(rng.randrange(side) for _ in range(features)) for _ in range(count))


def is_feasible(rows, at_least_zero=()):
    """Whether some vector is positive on all the rows."""
    matrix = -np.array([*rows, *at_least_zero], float)
    limits = [-1] * len(rows) + [0] * len(at_least_zero)
    return linprog([0] * matrix.shape[1], matrix, limits, bounds=(None, None)).success


def signed(rows, labeling):
    return [[x if labeling >> at & 1 else -x for x in row] for at, row in enumerate(rows)]


@cache
def halfspaces(points):
    rows = [(1, *point) for point in points]
    return [one for one in range(1 << len(points)) if is_feasible(signed(rows, one))]


def trees(points, leaves):
    found = {0, (1 << len(points)) - 1}
    for fewer, axis in product(range(1, leaves), range(len(points[0]))):
        cuts = {labeling_of(x[axis] <= at[axis] for x in points) for at in points}
        sides = trees(points, fewer), trees(points, leaves - fewer)
        found |= {cut & left | ~cut & right for cut, left, right in product(cuts, *sides)}
    return found


def hyperplanes(points, count, rule):
    cube = list(product((0, 1), repeat=count))
    tables = range(1 << len(cube)) if rule == "any" else halfspaces(tuple(cube))
    found = set()
    for chosen in combinations_with_replacement([x for x in halfspaces(points) if x & 1], count):
        cells = [cube.index(tuple(x >> at & 1 for x in chosen)) for at in range(len(points))]
        found.update(sum((table >> c & 1) << at for at, c in enumerate(cells)) for table in tables)
    return found


def relu_gives(points, units, labeling):
    """One linear program for each choice of where each unit is on, and of its sign."""
    forms = np.array([(1, *point) for point in points])
    choices = list(product(halfspaces(points), (1, -1)))
    for chosen in combinations_with_replacement(choices, units):
        on = np.array([[one >> at & 1 for at in range(len(points))] for one, _ in chosen])
        outputs = np.hstack(
            [forms[:, :1], *(s * o[:, None] * forms for o, (_, s) in zip(on, chosen, strict=True))]
        )
        sides = np.zeros((units * len(points), outputs.shape[1]))
        for j, own in enumerate(on):
            block = slice(1 + j * forms.shape[1], 1 + (j + 1) * forms.shape[1])
            sides[j * len(points) : (j + 1) * len(points), block] = (2 * own[:, None] - 1) * forms
        if is_feasible(signed(outputs, labeling), sides):
            return True
    return False


def squares(points):
    steps = [Fraction(k, 2) for k in range(-12, 12)]
    return {
        labeling_of(u <= x <= u + side and v <= y <= v + side for x, y in points)
        for side, u, v in product(range(6), steps, steps)
    }


def ellipse_gives(points, labeling):
    """Cutting planes: the form must be positive in ever more directions."""
    rows = signed([(-x * x, -x * y, -y * y, x, y, 1) for x, y in points], labeling)
    rows += [(u * u, u * v, v * v, 0, 0, 0) for u, v in product(range(-4, 5), range(5)) if u or v]
    return is_feasible(rows)


def counted(name, points):
    result = vcdim.count_labelings(name, list(points), missing=True, list=True)
    assert result.value == len(set(result.labelings))
    assert result.missing not in result.labelings
    assert (result.missing is None) == result.shattered
    assert result.value <= vcdim.growth(name, len(set(points))).upper
    assert vcdim.verify(result)
    return {labeling_of(sign == "+" for sign in one) for one in result.labelings}


@pytest.mark.parametrize(("features", "leaves"), [(1, 3), (2, 1), (2, 3), (2, 4), (3, 3)])
def test_trees(features, leaves):
    for seed in range(6):
        points = grid_points(features, seed, 7)
        assert counted(f"trees:{features},leaves={leaves}", points) == trees(points, leaves)


@pytest.mark.parametrize("rule", ["threshold", "any"])
@pytest.mark.parametrize(
    ("features", "count", "size"), [(1, 2, 6), (2, 1, 5), (2, 2, 7), (3, 2, 6)]
)
def test_hyperplanes(features, count, size, rule):
    for seed in range(1, 4):
        points = grid_points(features, seed, size)
        expected = hyperplanes(points, count, rule)
        assert counted(f"hyperplanes:{features},count={count},rule={rule}", points) == expected
        if rule == "threshold":
            assert counted(f"network:{features}-{count}-1,activation=threshold", points) == expected


@pytest.mark.parametrize("rule", ["threshold", "any"])
def test_three_lines_on_points_that_they_do_not_shatter(rule):
    points = (*((x, 0) for x in range(5)), (0, 1), (2, 2), (1, -1))
    found = counted(f"hyperplanes:2,count=3,rule={rule}", points)
    assert found == hyperplanes(points, 3, rule)
    assert len(counted(f"hyperplanes:2,count=2,rule={rule}", points)) < len(found) < 256


def test_more_points_than_a_float_has_bits():
    diagonal = [(x, x) for x in range(54)]
    for rule in "threshold", "any":
        count = vcdim.count_labelings(f"hyperplanes:2,count=3,rule={rule}", diagonal)
        assert count.value == vcdim.growth("hyperplanes:1,count=3", 54).value


@pytest.mark.parametrize(
    ("units", "points"),
    [
        (2, ((0,), (1,), (3,), (4,))),
        (2, ((0, 0), (1, 1), (2, 2), (4, 4), (0, 1))),
    ],
)
def test_relu_networks_miss_what_linear_programs_miss(units, points):
    """That each labeling found has a network is checked with the plain shapes below."""
    found = counted(f"network:{len(points[0])}-{units}-1", points)
    missing = [one for one in range(1 << len(points) - 1) if one not in found]
    assert missing
    assert not any(relu_gives(points, units, one) for one in missing)


@pytest.mark.parametrize("name", ["network:1-3-1", "network:2-2-1", "network:3-2-1"])
def test_random_relu_networks_give_no_other_labeling(name):
    (features, units, _), rng = by_name(name).layers, np.random.default_rng(0)
    points = grid_points(features, 1, 7)
    forms = np.array([(1, *point) for point in points])
    hidden = np.maximum(rng.integers(-9, 10, (20000, units, features + 1)) @ forms.T, 0)
    outputs = (hidden * rng.integers(-5, 6, (20000, units, 1))).sum(1) + rng.integers(
        -9, 10, (20000, 1)
    )
    drawn, found = set((outputs > 0) @ (1 << np.arange(7))), counted(name, points)
    assert drawn <= found
    assert len(drawn) > 0.8 * len(found)


def test_one_relu_unit_is_a_halfspace():
    points = grid_points(2, 2)
    assert counted("network:2-1-1", points) == set(halfspaces(points))


@pytest.mark.parametrize("seed", range(4))
def test_squares_and_ellipses(seed):
    points = grid_points(2, seed)
    assert counted("squares", points) == squares(points)
    assert counted("ellipses", points) == {x for x in range(64) if ellipse_gives(points, x)}


def test_points_near_a_circle_attain_the_growth_of_ellipses():
    rng = random.Random(0)
    angles = [rng.uniform(0, 6.28) for _ in range(9)]
    points = [(round(1e7 * np.cos(a)), round(1e7 * np.sin(a))) for a in angles]
    assert vcdim.count_labelings("ellipses", points).value == vcdim.growth("ellipses", 9).value


@pytest.mark.parametrize("values", [3, 9, 1000])
def test_rectangles_count_as_boxes_do_on_a_flat(values):
    points = np.random.default_rng(values).integers(values, size=(50, 2))
    in_space = vcdim.count_labelings("boxes:3", np.c_[np.zeros(50, int), points])
    assert vcdim.count_labelings("rectangles", points).value == in_space.value


def test_squares_see_distances():
    flat = [(0, 0), (10, 0), (5, 1), (5, -1)]
    assert vcdim.count_labelings("rectangles", flat).shattered
    assert vcdim.count_labelings("squares", flat, missing=True).missing == "++--"


PLANE = [
    *("trees:2,leaves=3", "trees:2", "hyperplanes:2,count=2", "hyperplanes:2,count=3,rule=any"),
    *("network:2-2-1", "squares", "ellipses", "union(ellipses,trees:2,leaves=2)"),
]
OTHERS = [
    *("hyperplanes:2,count=3", "hyperplanes:2,count=4", "hyperplanes:3,count=2", "stumps:3"),
    *("trees:3,leaves=4", "network:3-2-1", "network:2-2-1,activation=threshold", "network:2-1"),
    *("boxes:3", "balls:3", "discs", "triangles", "convex-sets", "polynomial:2,degree=2"),
    *("halfspaces:3,bias=false", "intersection(discs,complement(rectangles))", "intervals:2"),
    *("either(squares,complement(discs))", "union(rays,network:1-2-1)", "union(polygons:2,discs)"),
]


@pytest.mark.parametrize("name", [*PLANE, *OTHERS])
def test_verify_counts_the_same_in_its_own_way(name):
    family = by_name(name)
    for seed in range(1, 4):
        points = list({tuple(x + 1 for x in p) for p in grid_points(family.features, seed, 9)})
        own = Shapes(points, Budget()).labelings(family.name)
        assert own == sum(1 << one for one in family.labelings(points, Budget()))


@pytest.mark.parametrize("name", [*PLANE, "network:1-2-1", "trees:1,leaves=3"])
def test_each_drawn_shape_gives_its_labeling(name):
    family = by_name(name)
    for seed in range(1, 3):
        sample = family.read_points(list(grid_points(family.features, seed, 5)), NO_OPTIONS)
        view = _view(family, sample)
        region_for = family.regions(view, Budget())
        for labeling in family.labelings(sample.points, Budget()):
            inside = region_for(labeling)(*view.spots.T) > 0
            assert as_signs(labeling_of(inside), 5) == as_signs(labeling, 5)


def test_unions_of_many_labelings():
    rng = random.Random(0)
    first, second = ({rng.getrandbits(10) & rng.getrandbits(10) for _ in range(150)} for _ in "ab")
    assert unions(first, second, 10, Budget()) == {a | b for a in first for b in second}


@pytest.mark.parametrize("name", ["trees:2,leaves=8", "hyperplanes:2,count=7", "network:2-9-1"])
def test_a_count_that_is_too_large_stops_with_an_interval(name):
    rng = random.Random(0)
    points = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(60)]
    result = vcdim.count_labelings(name, points, time_limit=0.3)
    assert 1 <= result.lower < result.upper
    assert result.stats["seconds"] < 5


@pytest.mark.parametrize(
    "name", ["network:2-2-2-1", "hyperplanes:2,count=2,rule=fixed", "trees:2,leaves=3,classes=3"]
)
def test_other_models_say_that_they_cannot_count(name):
    with pytest.raises(vcdim.InputError, match="count does not take"):
        vcdim.count_labelings(name, [(0, 0)])
