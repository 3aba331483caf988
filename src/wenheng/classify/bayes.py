"""Naive Bayes weights, from a table of each column's summed vectors.

Only the differences within a row matter, so a row of a feature that no text has is all zeros.
"""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.simd import new_table


def multinomial(sums: Array, column_count: int, smoothing: float) -> Array:
    """The log of a feature's rate in each column.

    Columns are brought to one size before they are smoothed, or rare features would all speak for
    the small ones.
    """
    sizes = np.einsum("fc->c", sums)[:column_count] + 1e-6
    scales = np.zeros(sums.shape[1], np.float32)
    scales[:column_count] = sizes.mean() / sizes / smoothing
    weights = np.multiply(sums, scales, out=new_table(*sums.shape))
    weights += 1
    np.log(weights, out=weights)
    return weights


def complement(sums: Array, column_count: int, smoothing: float) -> Array:
    """Minus the log of a feature's rate in all the other columns (Rennie and others, 2003)."""
    totals = np.einsum("fc->f", sums)
    seen = totals > 0
    sizes = np.einsum("fc->c", sums)
    others = sizes.sum() - sizes + smoothing * np.count_nonzero(seen)
    totals += smoothing
    weights: Array = np.subtract(totals[:, None], sums, out=new_table(*sums.shape))
    np.maximum(weights, smoothing, out=weights)  # Against rounding in the subtraction.
    np.divide(others / others[:column_count].mean(), weights, out=weights)
    weights *= totals[:, None]
    np.log(weights, out=weights)
    weights[~seen] = 0
    return weights
