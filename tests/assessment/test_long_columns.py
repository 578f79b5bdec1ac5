"""The array routines that are tuned for millions of rows, against their plain definitions."""

import numpy as np
import pytest

from vcdim.assessment.data import variables
from vcdim.assessment.dependence import neighbours
from vcdim.readers.table import Column


@pytest.mark.parametrize("bits", [1, 12, 64])
def test_ranks_of_keys_whose_high_bits_agree(bits):
    rng = np.random.default_rng(bits)
    for size in 1, 2, 1024, 5000:
        keys = rng.choice(rng.integers(2**bits, size=700, dtype=np.uint64), size)
        assert (variables.ranks_of_keys(keys) == np.unique(keys, return_inverse=True)[1]).all()


@pytest.mark.parametrize(("columns", "rows"), [(1, 2), (3, 20), (1, 9000), (5, 9000)])
def test_the_nearest_rows_are_the_nearest(columns, rows):
    points = np.random.default_rng(rows).normal(size=(columns, rows)).round(2)
    for some, near in neighbours.nearest(points, np.arange(rows)[:: 1 + rows // 20], 24):
        for probe, found in zip(some, near, strict=True):
            distances = np.linalg.norm(points - points[:, [probe]], axis=0)
            assert len({probe, *found}) == min(rows, 25)
            assert np.allclose(distances[found], np.sort(distances)[1:25])


def test_numbers_are_read_alike_whatever_else_their_block_holds():
    column, bare = Column("score"), [repr(at / 7) for at in range(30)] + ["1e-320", "9" * 30]
    for cells in bare, [*bare, ""], ["007", ".5", "1e999"], ["NA"]:
        column.extend(cells)
    found = variables.of_column(column, np.arange(69)).values
    expected = [float(cell) if cell not in ("", "NA") else np.nan for cell in column.cells()]
    assert np.array_equal(found, expected, equal_nan=True)
