"""Counts to weights. `Weighting` gives the formulas."""

import math
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, step

RAW, RELATIVE, LOG, BINARY, AUGMENTED, BM25 = range(6)
NO_NORM, L1, L2 = range(3)


class Formula(NamedTuple):
    tf: int
    norm: int
    log_base: float
    k1: float
    b: float


@step
def bm25_tf(count: float, length_ratio: float, k1: float, b: float) -> float:
    """`length_ratio` is the text's length over the mean length."""
    return count * (k1 + 1.0) / (count + k1 * (1.0 - b + b * length_ratio))


@step
def bm25_idf_ratio(df: float, text_count: int) -> float:
    """BM25's idf is the logarithm of this."""
    return 1 + (text_count - df + 0.5) / (df + 0.5)


@step
def log_tf(count: int, log_base: float) -> float:
    """Most counts are 1, and need no logarithm."""
    return 1.0 if count == 1 else 1.0 + math.log(count) / log_base


@kernel
def weigh_rows(
    offsets: Array, columns: Array, counts: Array, idf: Array, formula: Formula, mean_length: float
) -> tuple[Array, Array, Array]:
    """CSR arrays of the weights, without negative columns and weights of zero."""
    tf, norm, log_base, k1, b = formula
    kept_offsets = np.empty(len(offsets), np.int64)
    kept_columns = np.empty(len(columns), np.int32)
    weights = np.empty(len(columns), np.float64)
    kept = 0
    kept_offsets[0] = 0
    for row in range(len(offsets) - 1):
        length = largest = 0
        for entry in range(offsets[row], offsets[row + 1]):
            length += counts[entry]
            largest = max(largest, counts[entry] * (columns[entry] >= 0))

        total = 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            if columns[entry] < 0:
                continue
            count = counts[entry]
            if tf == RAW:
                weight = float(count)
            elif tf == RELATIVE:
                weight = count / length
            elif tf == LOG:
                weight = log_tf(count, log_base)
            elif tf == BINARY:
                weight = 1.0
            elif tf == AUGMENTED:
                weight = 0.5 + 0.5 * count / largest
            else:
                weight = bm25_tf(float(count), length / mean_length, k1, b)
            weight *= idf[columns[entry]]
            kept_columns[kept], weights[kept] = columns[entry], weight
            kept += weight != 0.0
            total += weight * weight if norm == L2 else abs(weight)

        if norm != NO_NORM:
            scale = 1.0 / (math.sqrt(total) if norm == L2 else total)
            for entry in range(kept_offsets[row], kept):
                weights[entry] *= scale
        kept_offsets[row + 1] = kept
    return kept_offsets, kept_columns[:kept], weights[:kept]
