"""Telling strings apart by 64-bit keys, so that millions can be counted as integers.

A key is a polynomial in the characters. So a string has one key however it was cut, and the key of
two strings joined is `first * RADIX ** len(second) + second`.
"""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel

RADIX = 0x5851F42D4C957F2D
_SCATTER = 0x2545F4914F6CDD1D


@kernel
def span_keys(codes: Array, starts: Array, ends: Array) -> Array:
    """The int64 key of each int32 span of `codes`."""
    keys = np.empty(len(starts), np.int64)
    for span in range(len(starts)):
        key = 0
        for position in range(starts[span], ends[span]):
            key = key * RADIX + codes[np.uintp(position)]
        keys[span] = key
    return keys


@kernel
def number_keys(keys: Array, slots: Array, numbers: Array, firsts: Array, counts: Array) -> int:
    """Number the distinct keys in order of appearance, and return how many there are.

    Fills in each key's number, and each number's first position and count. `slots` is zeroed, and
    its length is a power of two above that of `keys`.
    """
    mask, size = len(slots) - 1, 0
    for position in range(len(keys)):
        key = keys[position]
        slot = (key * _SCATTER >> 32) & mask
        while slots[slot] != 0 and keys[firsts[slots[slot] - 1]] != key:
            slot = (slot + 1) & mask
        if slots[slot] == 0:
            firsts[size], counts[size] = position, 0
            size += 1
            slots[slot] = size
        numbers[position] = slots[slot] - 1
        counts[slots[slot] - 1] += 1
    return size
