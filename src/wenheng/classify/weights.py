"""Weights by feature and class: an array for a few classes, and a sparse array for many.

With a few, one instruction adds a feature to eight classes. With many, nearly every weight is
negligible.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from wenheng.classify.table_kernels import IS_TERM, SQUARED_WEIGHT
from wenheng.core.arrays import Array
from wenheng.core.simd import new_table
from wenheng.vectors.weighting import Rows

Weights = Any
"""A NumPy array or a SciPy sparse array, used through the operators that both have."""

MOST_DENSE_CLASSES = 128
# More classes than that are trained so many at a time.
BLOCK_CLASSES = 32
# The most scores, by text and class, that are held at a time.
MOST_SCORES = 2_000_000
_EXTRA_LANES = 2


def rows_at_once(column_count: int) -> int:
    return MOST_SCORES // column_count + 1


def dense(weights: Weights) -> Array:
    array: Array = weights if isinstance(weights, np.ndarray) else weights.toarray()
    return array


def sparse(rows: Rows, width: int) -> Weights:
    from scipy.sparse import csr_array

    return csr_array(rows.to_csr(width))


class Cells(NamedTuple):
    """Weights as the scoring kernel reads them: a row for each feature, and one for unknown ones.

    A row of `lanes` starts with the feature's weights, unless those are in `entries`.
    """

    lanes: Array
    entries: Rows | None

    @classmethod
    def of(cls, weights: Weights, is_term: Array, squared_weights: Array | float = 0.0) -> Cells:
        """`squared_weights` make up a text's norm. Their last entry is for unknown features."""
        width, count = weights.shape
        if isinstance(weights, np.ndarray) or count <= MOST_DENSE_CLASSES:
            lanes, entries = new_table(width + 1, count + _EXTRA_LANES), None
            lanes[:-1, :count] = dense(weights)
        else:
            lanes, rows = new_table(width + 1, _EXTRA_LANES), weights.tocsr()
            rows.check_format()  # The kernel trusts it, and it may come from a file.
            offsets = np.append(rows.indptr, rows.nnz).astype(np.int64)
            entries = Rows(offsets, rows.indices.astype(np.int32), rows.data.astype(np.float32))
        lanes[:-1, IS_TERM] = is_term
        lanes[:, SQUARED_WEIGHT] = squared_weights
        return cls(lanes, entries)

    def weights(self, count: int) -> Weights:
        return self.lanes[:, :count] if self.entries is None else sparse(self.entries, count)

    def to_arrays(self, count: int) -> dict[str, Array]:
        arrays = {
            "is_term": self.lanes[:-1, IS_TERM] > 0,
            "squared_weights": self.lanes[:, SQUARED_WEIGHT],
        }
        if self.entries is None:
            return arrays | {"weights": self.lanes[:-1, :count]}
        offsets, columns, values = self.entries
        columns = columns.astype(np.min_scalar_type(count))
        return arrays | {
            "weights": values,
            "weight_offsets": offsets[:-1],
            "weight_columns": columns,
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array], width: int, count: int) -> Cells:
        weights: Weights = arrays["weights"]
        if "weight_offsets" in arrays:
            rows = Rows(arrays["weight_offsets"], arrays["weight_columns"], weights)
            weights = sparse(rows, count)
        if weights.shape != (width, count):
            raise ValueError("the weights do not match the vocabulary and the classes")
        return cls.of(weights, arrays["is_term"], arrays["squared_weights"])
