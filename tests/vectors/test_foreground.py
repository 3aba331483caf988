import numpy as np
import pytest

from wenheng.vectors.foreground import foregrounds, heaviest
from wenheng.vectors.weighting import Rows

COUNTS = Rows(np.array([0, 2, 4, 6, 7]), np.array([2, 0, 0, 1, 2, -1, 0]), np.arange(1, 8))


def test_sums_each_groups_rows():
    first, second, empty = foregrounds(COUNTS, np.array([0, 1, 0, -1]), 3)
    assert [each.tolist() for each in first[:3]] == [[0, 2], [2, 6], [1, 2]]
    assert (first.text_count, second.columns.tolist(), len(empty.columns)) == (2, [0, 1], 0)
    assert first.weights(np.array([1, 2]), np.array([3, 1])).tolist() == [0.5, 1.0]
    # Both other texts have column 0, and neither has column 2.
    assert first.idf_of_rest(np.array([3, 1, 2]), 4) == pytest.approx(np.log([1.2, 6]))


def test_heaviest_keeps_the_order_of_ties_and_drops_zeros():
    weights = np.array([1, 0, 3, 1, -2.0])
    assert (heaviest(weights, None).tolist(), heaviest(weights, 2).tolist()) == ([2, 0, 3], [2, 0])
