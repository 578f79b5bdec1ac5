import random
from itertools import product

import pytest

import vcdim
from vcdim.core.bits import as_signs
from vcdim.core.stopping import Budget
from vcdim.families import registry
from vcdim.search.chambers.listing import chamber_signs
from vcdim.search.runner import Runner
from vcdim.search.settings import Settings
from vcdim.shapes.halfspaces import sign_patterns


def assert_like_the_plain_list(forms):
    plain = [as_signs(one, len(forms)) for one in sign_patterns(forms, Budget())]
    assert sorted(chamber_signs(forms, Runner(Settings.checked(threads=1)))) == sorted(plain)


@pytest.mark.parametrize("most", [1, 3, 10**4, 2**31, 2**64, 10**200])
def test_the_native_list_is_the_plain_one(most):
    rng = random.Random(most)
    for width in [1, 2, 3, 4, 5] * 4:
        forms = [tuple(rng.randint(-most, most) for _ in range(width)) for _ in range(8)]
        first, second = forms[:2]
        forms += [tuple(-2 * x for x in first), tuple(map(sum, zip(first, second, strict=True)))]
        rng.shuffle(forms)
        assert_like_the_plain_list([form for form in forms if any(form)])


@pytest.mark.parametrize(
    "forms",
    [
        [(1, *corner) for corner in product((0, 1), repeat=4)],
        [(1, x, y) for x in range(9) for y in range(9)],  # more than a word of signs
        [(1, x, 2 * x, x * x) for x in range(9)],  # a rank below the width
        [(2**70, x * 2**130, y * 2**64) for x in range(3) for y in range(3)],  # even pivots
        [(10**30 + x, 10**30 + x * x, 1) for x in range(9)],  # slopes that doubles confuse
        [(10**400 + x, 10**400 - x * x) for x in range(5)] + [(0, 1), (1, 0), (1, 10**400)],
    ],
)
def test_the_native_list_in_special_position(forms):
    assert_like_the_plain_list(forms)


@pytest.mark.parametrize("name", ["halfspaces:2", "discs", "polynomial:2,degree=2"])
def test_a_long_list_has_each_labeling_in_order(name):
    rng = random.Random(0)
    points = [(rng.randrange(90, 99), rng.randrange(9)) for _ in range(22)]
    plain = registry.resolve(name).labelings(points, Budget())
    result = vcdim.count_labelings(name, points, list=True)
    assert result.value > 200
    assert result.labelings == tuple(sorted(as_signs(one, 22) for one in plain))
