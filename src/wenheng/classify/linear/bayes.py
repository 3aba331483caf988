"""What each class's summed vectors say of the features. The sums are sparse, and so is the result.

Only the differences between classes matter, so a class that lacks a feature can have 0 for it.
"""

import numpy as np

from wenheng.classify.weights import Weights, sparse
from wenheng.core.arrays import Array, rows_of
from wenheng.vectors.weighting import Rows


def multinomial(sums: Weights, smoothing: float) -> Weights:
    """The log of a feature's rate in each class.

    Classes are brought to one size before they are smoothed, or rare features would all speak for
    the small ones.
    """
    sizes = sums.sum(axis=1) + 1e-6
    scales = np.repeat(sizes.mean() / sizes / smoothing, np.diff(sums.indptr))
    return _by_feature(sums, np.log1p(sums.data * scales))


def complement(sums: Weights, smoothing: float) -> tuple[Weights, Array]:
    """Minus the log of a feature's rate in all the other classes (Rennie and others, 2003).

    The second result is what each class adds to that for every feature that any class has.
    """
    totals, sizes = np.bincount(sums.indices, sums.data), sums.sum(axis=1)
    others = sizes.sum() - sizes + smoothing * np.count_nonzero(totals) + 1e-6
    own_shares = sums.data / (totals + smoothing)[sums.indices]
    return _by_feature(sums, -np.log1p(-own_shares)), np.log(others / others.mean())


def divergences(counts: Weights, shares: Array, smoothing: float) -> Array:
    """How far each feature's classes are from the `shares` of all rows, as a KL divergence.

    Each feature is given `smoothing` more rows at those shares. The classes without it then have
    one ratio, which the others are measured from.
    """
    features, width = counts.indices, counts.shape[1]
    given = (smoothing * shares)[rows_of(counts.indptr)]
    summed = np.bincount(features, (counts.data + given) * np.log1p(counts.data / given), width)
    totals = np.bincount(features, counts.data, width) + smoothing
    found: Array = np.maximum(summed / totals - np.log(totals / smoothing), 0)
    return found


def _by_feature(sums: Weights, values: Array) -> Weights:
    return sparse(Rows(sums.indptr, sums.indices, values.astype(np.float32)), sums.shape[1]).T
