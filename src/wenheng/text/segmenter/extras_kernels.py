"""Giving ids to the terms of a chunk that the lexicon lacks: its extras."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel
from wenheng.text.pieces import EMOJI_PIECE, LETTER_WORD, UNLISTED, USER_WORD
from wenheng.text.strings.span_kernels import table_size
from wenheng.text.strings.table_kernels import intern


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
    codes = np.empty(len(folded), np.uint32)
    offsets = np.empty(total + 1, np.int64)
    unsettled = np.empty(total, np.int32)
    offsets[0] = size = unsettled_count = int64(0)
    for index in range(total):
        piece = unlisted[index]
        start, end = int64(bounds[piece]), int64(bounds[piece + 1])
        number = intern(slots, codes, offsets, size, folded, start, end)
        ids[piece] = first_id + number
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
            ids[piece] = first_id + numbers[ids[piece] - first_id]
    return codes[: offsets[size]], offsets[: size + 1]
