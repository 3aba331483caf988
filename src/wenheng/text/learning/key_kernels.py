"""Telling strings apart by 64-bit keys, so that millions can be counted as integers.

A key is a polynomial in the characters. So a string has one key however it was cut, and the key of
two strings joined is `first * RADIX ** len(second) + second`.
"""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, step

RADIX = 0x5851F42D4C957F2D
_SCATTER = 0x2545F4914F6CDD1D
# Columns of `found`.
KEY, FIRST, COUNT = range(3)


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


@step
def _slot_of(key: int, slots: Array, found: Array) -> int:
    slot = (key * _SCATTER >> 32) & (len(slots) - 1)
    while slots[slot] != 0 and found[slots[slot], KEY] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def number_keys(keys: Array, numbers: Array, slots: Array, found: Array, start: int) -> int:
    """Number the keys from `start` on, in order of appearance. Returns where it stopped.

    Row n + 1 of `found` describes number n, and `found[0, COUNT]` says how many there are. It stops
    when the slots are half full: a table that starts small stays in the processor's cache. Given
    new, zeroed slots, a power of two of them, it goes on.
    """
    mask, size = len(slots) - 1, found[0, COUNT]
    for row in range(1, size + 1):
        slots[_slot_of(found[row, KEY], slots, found)] = row
    position = start
    while position < len(keys) and 2 * size < mask:
        slot = _slot_of(keys[position], slots, found)
        if slots[slot] == 0:
            slots[slot] = size = size + 1
            found[size, KEY], found[size, FIRST], found[size, COUNT] = keys[position], position, 0
        found[slots[slot], COUNT] += 1
        numbers[position] = slots[slot] - 1
        position += 1
    found[0, COUNT] = size
    return position
