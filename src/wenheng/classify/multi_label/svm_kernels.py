"""An SVM for every label at once, each over its own scaling of the features."""

import numpy as np
from numpy import float32

from wenheng.classify.svm_kernels import INTERCEPT_VALUE
from wenheng.core.arrays import Array
from wenheng.core.jit import kernel
from wenheng.core.simd import add_row
from wenheng.vectors.weighting import Rows


@kernel
def descend_scaled(
    vectors: Rows,
    order: Array,
    signs: Array,
    squared_scales: Array,
    cost: float,
    duals: Array,
    table: Array,
) -> None:
    """A pass as in `svm_kernels.descend`, over the rows in `order`.

    `table` holds each weight times its feature's scale, and so applies to unscaled vectors.
    """
    offsets, columns, values = vectors
    intercept, softness = len(table) - 1, float32(0.5 / cost)
    change = np.zeros((1, table.shape[1]), np.float32)
    norms = np.zeros((1, table.shape[1]), np.float32)
    for row in order:
        for label in range(table.shape[1]):
            change[0, label] = table[intercept, label] * float32(INTERCEPT_VALUE)
            norms[0, label] = float32(INTERCEPT_VALUE**2) + softness
        for entry in range(offsets[row], offsets[row + 1]):
            add_row(change, 0, table, columns[entry], values[entry])
            add_row(norms, 0, squared_scales, columns[entry], values[entry] * values[entry])
        for label in range(signs.shape[1]):
            sign, dual = signs[row, label], duals[row, label]
            slope = sign * change[0, label] - float32(1) + softness * dual
            duals[row, label] = max(dual - slope / norms[0, label], float32(0))
            change[0, label] = sign * (duals[row, label] - dual)
        add_row(table, intercept, change, 0, float32(INTERCEPT_VALUE))
        for entry in range(offsets[row], offsets[row + 1]):
            weights, scales = table[columns[entry]], squared_scales[columns[entry]]
            for label in range(len(weights)):
                weights[label] += values[entry] * scales[label] * change[0, label]
