"""Cutting work into blocks. Ctrl-C is seen only between compiled calls, so each must be short."""

from itertools import pairwise

import numpy as np

from wenheng.core.arrays import Array

# So many reads of memory take under a second even if most of them miss the processor's cache.
MOST_READS = 1 << 26
_ITEMS_AT_A_TIME = 1 << 22


def blocks(offsets: Array, size: int) -> list[slice]:
    """Runs of items that cost about `size` each, where item i costs from `offsets[i]` to the next.

    There is always one, even if it is empty.
    """
    count = len(offsets) - 1
    if offsets[-1] <= size:
        return [slice(0, count)]
    cuts = np.union1d(np.searchsorted(offsets, np.arange(0, offsets[-1], size)), [count])
    return [slice(start, stop) for start, stop in pairwise(cuts.tolist())]


def steps(count: int, size: int = _ITEMS_AT_A_TIME) -> list[slice]:
    """`blocks` for `count` items that all cost the same."""
    return [slice(start, min(start + size, count)) for start in range(0, count or 1, size)]


def sort_in_steps(values: Array) -> Array:
    """Sort in place. A partition takes a small part of the time of a sort."""
    if len(values) <= _ITEMS_AT_A_TIME:
        values.sort()
    else:
        half = len(values) // 2
        values.partition(half)
        sort_in_steps(values[:half])
        sort_in_steps(values[half:])
    return values
