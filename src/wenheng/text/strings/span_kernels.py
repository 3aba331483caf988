"""Kernels over spans of code points."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, step

# 2**64 over the golden ratio, as an int64: multiplying by it spreads any key over the high bits.
GOLDEN = -0x61C8864680B583EB


@step
def home_slot(key: int, mask: int) -> int:
    """Where an int64 key starts probing in a hash table of `mask + 1` slots, at most 2**31."""
    return (((key ^ (key >> 29)) * GOLDEN) >> 33) & mask


@step
def table_size(entries: int) -> int:
    """The least power of two that leaves a hash table at most half full."""
    size = 16
    while size < 2 * entries:
        size *= 2
    return size


@step
def hash_span(codes: Array, start: int, end: int) -> int:
    value = 0
    for position in range(np.uintp(start), np.uintp(end)):
        value = (value + int(codes[position]) + 1) * GOLDEN
        value ^= value >> 32
    return value


@step
def same_span(left: Array, left_start: int, right: Array, right_start: int, length: int) -> bool:
    for offset in range(length):
        if left[np.uintp(left_start + offset)] != right[np.uintp(right_start + offset)]:
            return False
    return True


@kernel
def copy_spans(codes: Array, starts: Array, ends: Array) -> Array:
    """The spans one after another."""
    total = 0
    for span in range(len(starts)):
        total += ends[span] - starts[span]
    copied = np.empty(total, np.uint32)
    written = 0
    for span in range(len(starts)):
        position = starts[span]
        while position < ends[span]:
            copied[written] = codes[position]
            written += 1
            position += 1
    return copied
