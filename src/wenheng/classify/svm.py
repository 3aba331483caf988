"""An SVM for each class against the rest, solved for a block of classes at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from wenheng.classify import weights
from wenheng.classify.svm_kernels import INTERCEPT_VALUE
from wenheng.classify.weights import Weights
from wenheng.core.arrays import Array
from wenheng.vectors.foreground import heaviest
from wenheng.vectors.weighting import Rows

COST = 0.5
# A large set has converged after the fewest passes. A small one can afford many.
MIN_PASSES, MAX_PASSES = 3, 12
ROW_VISITS = 60_000
# A sparse model drops a smaller weight, unless the class's own rows have the feature.
NEGLIGIBLE = 0.05
# Every block of classes sees so many of the commonest features, which may speak against them.
COMMON_FEATURES = 4000


def passes(row_count: int) -> Iterator[Array]:
    """The order of the rows in each pass."""
    random = np.random.default_rng(0)
    for _ in range(np.clip(ROW_VISITS // row_count, MIN_PASSES, MAX_PASSES)):
        yield random.permutation(row_count)


def solve_in_blocks(
    solve: Callable[[Rows, int, range], Array], vectors: Rows, sums: Weights
) -> tuple[Weights, Array]:
    """The weights and the intercepts. `sums` says, by class, which features its rows have.

    `solve` takes vectors, their width and some classes, and fills a table as the kernels do. A few
    classes are one block. Each block of many sees its own rows' features, and the commonest.
    """
    count, width = sums.shape
    if count <= weights.MOST_DENSE_CLASSES:
        table = solve(vectors, width, range(count))[:, :count]
        return table[:-1], table[-1] * INTERCEPT_VALUE
    from scipy.sparse import csr_array, vstack

    common = heaviest(np.bincount(sums.indices, sums.data), COMMON_FEATURES)
    blocks, intercepts = [], []
    for start in range(0, count, weights.BLOCK_CLASSES):
        classes = range(count)[start : start + weights.BLOCK_CLASSES]
        own = sums[start : classes.stop]
        features = np.union1d(own.indices, common)
        table = solve(vectors.select(features, width), len(features), classes)[:, : len(classes)]
        found = table[:-1].T
        kept = csr_array(found * ((own[:, features].toarray() > 0) | (abs(found) > NEGLIGIBLE)))
        blocks.append(csr_array((kept.data, features[kept.indices], kept.indptr), own.shape))
        intercepts.append(table[-1] * INTERCEPT_VALUE)
    return vstack(blocks).T.tocsr(), np.concatenate(intercepts)
