"""A set of strings, numbered in order of arrival.

String i is `codes[offsets[i]:offsets[i + 1]]`. An int32 slot holds a string's number plus one, so
a table of zeros is empty. The caller provides the room.
"""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, step
from wenheng.text.strings.span_kernels import hash_span, home_slot, same_span


@step
def find_string_slot(
    slots: Array, codes: Array, offsets: Array, source: Array, start: int, end: int
) -> int:
    """The slot that holds `source[start:end]`, or the free one where it belongs."""
    mask = len(slots) - 1
    slot = home_slot(hash_span(source, start, end), mask)
    while slots[slot] != 0:
        held_start, held_end = offsets[slots[slot] - 1], offsets[slots[slot]]
        if held_end - held_start == end - start and same_span(
            codes, held_start, source, start, end - start
        ):
            break
        slot = (slot + 1) & mask
    return slot


@step
def intern(
    slots: Array, codes: Array, offsets: Array, size: int, source: Array, start: int, end: int
) -> int:
    """The number of `source[start:end]`. It is `size` if the string was new and has been added."""
    slot = find_string_slot(slots, codes, offsets, source, start, end)
    if slots[slot] == 0:
        slots[slot] = size + 1
        offsets[size + 1] = offsets[size] + end - start
        for position in range(end - start):
            codes[offsets[size] + position] = source[start + position]
    return int(slots[slot] - 1)


@kernel
def number_strings(
    slots: Array,
    codes: Array,
    offsets: Array,
    size: int,
    source: Array,
    source_offsets: Array,
    add: bool,
) -> tuple[Array, int]:
    """Each source string's number, and the table's new size. Without `add`, a new one is -1."""
    numbers = np.empty(len(source_offsets) - 1, np.int32)
    for row in range(len(numbers)):
        start, end = source_offsets[row], source_offsets[row + 1]
        if add:
            numbers[row] = intern(slots, codes, offsets, size, source, start, end)
            size += numbers[row] == size
        else:
            numbers[row] = slots[find_string_slot(slots, codes, offsets, source, start, end)] - 1
    return numbers, size
