"""Small helpers for the flat arrays that every layer passes around."""

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def offsets_of(lengths: Array) -> Array:
    """Turn n lengths into the n + 1 int64 offsets at which the items start and end."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def rows_of(offsets: Array) -> Array:
    """Give each item of a ragged array the number of its row."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def span_indices(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every index of each span in turn, and the offsets of the spans among them."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths), offsets


def narrowed(counts: Array) -> Array:
    """A copy in the smallest unsigned type that holds them."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def with_room(array: Array, rows: int) -> Array:
    """`array` itself, or a zero-padded copy with at least `rows` rows and room to spare."""
    if rows <= len(array):
        return array
    grown = np.zeros((max(rows, 2 * len(array)), *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
