"""From feature keys to columns: `by_word` for a word's id, and a hash table for other keys.

Both hold the column plus one, so that zeros are empty. The caller provides the room.
"""

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, pick, step
from wenheng.core.simd import prefetch
from wenheng.text.strings.span_kernels import home_slot
from wenheng.vectors.keys import KIND_SHIFT, WORD_BITS, WORD_MASK, WORD_PAIR

KEY = 0
COLUMN = 1
# Columns of a vocabulary's `tallies`.
TEXTS = 0
OCCURRENCES = 1
UNKNOWN = -1
# This many keys' slots are asked for at once, so that their cache misses overlap.
PREFETCHED = 64


@step
def translate_word(word: int, numbers: Array, first_extra: int) -> int:
    """A chunk's word id as the vocabulary's, given its `numbers` for the extras; or UNKNOWN."""
    if word < first_extra:
        return word
    return UNKNOWN if numbers[word - first_extra] < 0 else first_extra + numbers[word - first_extra]


@step
def translate_key(key: int, numbers: Array, first_extra: int) -> int:
    """The same for a key. An UNKNOWN word makes the whole key negative."""
    if key <= WORD_MASK:
        return translate_word(key, numbers, first_extra)
    if key >> KIND_SHIFT != WORD_PAIR:
        return key
    left = translate_word(key >> WORD_BITS & WORD_MASK, numbers, first_extra)
    right = translate_word(key & WORD_MASK, numbers, first_extra)
    return WORD_PAIR << KIND_SHIFT | left << WORD_BITS | right


@step
def find_slot(slots: Array, key: int) -> int:
    """The slot that holds `key`, or the free one where it belongs."""
    mask = len(slots) - 1
    slot = home_slot(key, mask)
    while pick(slots[uintp(slot), COLUMN] == 0, key, slots[uintp(slot), KEY]) != key:
        slot = (slot + 1) & mask
    return slot


@step
def column_of(by_word: Array, slots: Array, key: int) -> int:
    """The column of a translated key, or UNKNOWN."""
    if key < 0:
        return UNKNOWN
    if key <= WORD_MASK:
        return int(by_word[uintp(key)] - 1)
    return int(slots[uintp(find_slot(slots, key)), COLUMN] - 1)


@step
def prefetch_columns(by_word: Array, slots: Array, keys: Array, start: int) -> int:
    """Ask for the places of the next few keys. Returns where those end."""
    end = min(start + PREFETCHED, len(keys))
    for entry in range(start, end):
        key = keys[uintp(entry)]
        prefetch(by_word, pick(key <= WORD_MASK, key, 0))
        prefetch(slots, pick(key <= WORD_MASK, 0, home_slot(key, len(slots) - 1)))
    return end


@kernel
def find_columns(
    by_word: Array, slots: Array, keys: Array, numbers: Array, first_extra: int
) -> Array:
    """Each key's column, or UNKNOWN."""
    columns = np.empty(len(keys), np.int32)
    for start in range(0, len(keys), PREFETCHED):
        for entry in range(start, prefetch_columns(by_word, slots, keys, start)):
            key = translate_key(keys[uintp(entry)], numbers, first_extra)
            columns[uintp(entry)] = column_of(by_word, slots, key)
    return columns


@kernel
def add_keys(
    by_word: Array,
    slots: Array,
    keys: Array,
    numbers: Array,
    first_extra: int,
    columns: Array,
    new_keys: Array,
    size: int,
) -> tuple[Array, int]:
    """Fill in `columns`, giving new keys the columns from `size` up, while `new_keys` has room.

    Returns the entry that introduced each new column, and the number of entries done.
    """
    introduced = np.empty(len(new_keys), np.int64)
    added = 0
    for start in range(0, len(keys), PREFETCHED):
        for entry in range(start, prefetch_columns(by_word, slots, keys, start)):
            key = translate_key(keys[uintp(entry)], numbers, first_extra)
            column = column_of(by_word, slots, key)
            if column == UNKNOWN:
                if added == len(new_keys):
                    return introduced, entry
                new_keys[added], introduced[added], column = key, entry, size + added
                added += 1
                if key <= WORD_MASK:
                    by_word[key] = column + 1
                else:
                    slot = find_slot(slots, key)
                    slots[slot, KEY], slots[slot, COLUMN] = key, column + 1
            columns[uintp(entry)] = column
    return introduced[:added], len(keys)


@kernel
def rehash(old: Array, size: int) -> Array:
    slots = np.zeros((size, 2), np.int64)
    for held in range(len(old)):
        if old[held, COLUMN] != 0:
            slot = find_slot(slots, old[held, KEY])
            slots[slot, KEY], slots[slot, COLUMN] = old[held, KEY], old[held, COLUMN]
    return slots


@kernel
def tally(tallies: Array, columns: Array, counts: Array) -> int:
    """Returns the sum of the counts."""
    total = 0
    for entry in range(len(columns)):
        tallies[uintp(columns[entry]), TEXTS] += 1
        tallies[uintp(columns[entry]), OCCURRENCES] += counts[entry]
        total += counts[entry]
    return total
