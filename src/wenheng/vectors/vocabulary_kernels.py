"""The hash table from feature keys to columns.

A slot is a key and its column plus one, so a table of zeros is empty. The caller keeps it from
filling up.
"""

import numpy as np

from wenheng.arrays import Array
from wenheng.jit import kernel, step
from wenheng.text.string_kernels import home_slot
from wenheng.vectors.keys import KIND_SHIFT, WORD_BITS, WORD_MASK, WORD_PAIR

KEY = 0
COLUMN = 1
# Columns of a vocabulary's `tallies`.
TEXTS = 0
OCCURRENCES = 1
UNKNOWN = -1


@step
def translate_key(key: int, extra_ids: Array, first_extra: int) -> int:
    """Replace each word id from `first_extra` up by its entry in `extra_ids`.

    An UNKNOWN entry makes the key negative, and no table holds such a key.
    """
    kind = key >> KIND_SHIFT
    if kind == WORD_PAIR:
        left, right = key >> WORD_BITS & WORD_MASK, key & WORD_MASK
        left = left if left < first_extra else extra_ids[left - first_extra]
        right = right if right < first_extra else extra_ids[right - first_extra]
        return WORD_PAIR << KIND_SHIFT | left << WORD_BITS | right
    return int(extra_ids[key - first_extra]) if first_extra <= key <= WORD_MASK else key


@step
def find_slot(slots: Array, key: int) -> int:
    """The slot that holds `key`, or the free one where it belongs."""
    mask = len(slots) - 1
    slot = home_slot(key, mask)
    while slots[slot, KEY] != key and slots[slot, COLUMN] != 0:
        slot = (slot + 1) & mask
    return slot


@kernel
def find_columns(slots: Array, keys: Array, extra_ids: Array, first_extra: int) -> Array:
    """Each key's column, or UNKNOWN."""
    columns = np.empty(len(keys), np.int32)
    for entry in range(len(keys)):
        slot = find_slot(slots, translate_key(keys[entry], extra_ids, first_extra))
        columns[entry] = slots[slot, COLUMN] - 1
    return columns


@kernel
def add_keys(
    slots: Array,
    column_keys: Array,
    size: int,
    keys: Array,
    columns: Array,
    extra_ids: Array,
    first_extra: int,
) -> Array:
    """Fill in the UNKNOWN `columns`, giving new keys the columns from `size` up.

    Returns the entry that introduced each new column.
    """
    introduced = np.empty(len(keys), np.int64)
    added = 0
    for entry in range(len(keys)):
        if columns[entry] == UNKNOWN:
            key = translate_key(keys[entry], extra_ids, first_extra)
            slot = find_slot(slots, key)
            if slots[slot, COLUMN] == 0:
                column_keys[size + added] = slots[slot, KEY] = key
                introduced[added] = entry
                added += 1
                slots[slot, COLUMN] = size + added
            columns[entry] = slots[slot, COLUMN] - 1
    return introduced[:added]


@kernel
def tally(tallies: Array, columns: Array, counts: Array) -> None:
    for entry in range(len(columns)):
        tallies[columns[entry], TEXTS] += 1
        tallies[columns[entry], OCCURRENCES] += counts[entry]
