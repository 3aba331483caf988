"""Giving ids to the terms of a chunk that the lexicon lacks: its extras."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.text.pieces import EMOJI_PIECE, LETTER_WORD, UNLISTED, USER_WORD
from wenheng.text.strings.span_kernels import home_slot, table_size
from wenheng.text.strings.table_kernels import intern

SHORT_WORD, ASCII_BITS = 8, 7
MOST_REMEMBERED = 1 << 12


@step
def short_key(codes: Array, start: int, end: int) -> int:
    """A short ASCII word as one integer, or 0. A loop of fixed length costs no wrong guess."""
    if end - start > SHORT_WORD or start + SHORT_WORD > len(codes):
        return 0
    key = met = int64(0)
    for place in range(SHORT_WORD):
        code = int64(codes[np.uintp(start + place)])
        key, met = key | code << ASCII_BITS * place, met | code
    end_bit = 1 << ASCII_BITS * (end - start)
    return 0 if met >> ASCII_BITS else key & (end_bit - 1) | end_bit


@kernel
def number_unlisted(
    folded: Array, bounds: Array, ids: Array, kinds: Array, first_id: int
) -> tuple[Array, Array, Array]:
    """Give each distinct UNLISTED string an id from `first_id` up, in order of appearance.

    Returns their codes and offsets, and which of them may still need stemming or normalising.
    """
    unlisted = np.empty(len(ids) + 1, np.int32)
    total = 0
    for piece in range(len(ids)):
        unlisted[np.uintp(total)] = piece
        total += ids[piece] == UNLISTED

    slots = np.zeros(table_size(total), np.int32)
    # The latest `short_key` at each slot, and its id. Most English words are found here.
    recent = np.zeros((table_size(min(total, MOST_REMEMBERED)), 2), np.int64)
    codes = np.empty(len(folded), np.uint32)
    offsets = np.empty(total + 1, np.int64)
    unsettled = np.empty(total, np.int32)
    offsets[0] = size = unsettled_count = int64(0)
    for index in range(total):
        piece = unlisted[index]
        start, end = int64(bounds[np.uintp(piece)]), int64(bounds[np.uintp(piece + 1)])
        key = short_key(folded, start, end)
        slot = np.uintp(home_slot(key, len(recent) - 1))
        if key and recent[slot, 0] == key:
            ids[np.uintp(piece)] = recent[slot, 1]
            continue
        number = intern(slots, codes, offsets, size, folded, start, end)
        ids[piece] = first_id + number
        recent[slot, 0], recent[slot, 1] = key, first_id + number
        if number == size:
            kind = kinds[piece]
            unsettled[unsettled_count] = size
            unsettled_count += (kind == LETTER_WORD) | (kind == USER_WORD) | (kind == EMOJI_PIECE)
            size += 1
    return codes[: offsets[size]], offsets[: size + 1], unsettled[:unsettled_count]


@kernel
def replace_extras(
    old_codes: Array,
    old_offsets: Array,
    replaced: Array,
    term_codes: Array,
    term_offsets: Array,
    ids: Array,
    first_id: int,
) -> tuple[Array, Array]:
    """Put terms in place of the `replaced` extras. Words that meet in one term get one id."""
    old_size = len(old_offsets) - 1
    slots = np.zeros(table_size(old_size), np.int32)
    codes = np.empty(len(old_codes) + len(term_codes), np.uint32)
    offsets = np.empty(old_size + 1, np.int64)
    numbers = np.empty(old_size, np.int32)
    offsets[0] = size = term = int64(0)
    for old in range(old_size):
        if term < len(replaced) and replaced[term] == old:
            start, end = term_offsets[term], term_offsets[term + 1]
            numbers[old] = intern(slots, codes, offsets, size, term_codes, start, end)
            term += 1
        else:
            start, end = old_offsets[old], old_offsets[old + 1]
            numbers[old] = intern(slots, codes, offsets, size, old_codes, start, end)
        size += numbers[old] == size
    for piece in range(len(ids) if size < old_size else 0):
        if ids[piece] >= first_id:
            ids[piece] = first_id + numbers[np.uintp(ids[piece] - first_id)]
    return codes[: offsets[size]], offsets[: size + 1]
