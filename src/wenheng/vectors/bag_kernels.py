"""Counting each text's features."""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.text.pieces import BREAK, LETTER_WORD, Pieces
from wenheng.text.strings.span_kernels import home_slot, table_size
from wenheng.vectors.keys import (
    CHAR,
    CHAR_BITS,
    CHAR_PAIR,
    KIND_SHIFT,
    LETTER_TRIPLE,
    SPAN_SHIFT,
    TRIPLE_BITS,
    WORD,
    WORD_BITS,
    WORD_EDGE,
    WORD_PAIR,
)


class Occurrences(NamedTuple):
    """The `list_` steps append to these from position `count`, and return the new count.

    Most write first and advance only if the entry is wanted, which avoids a branch.
    """

    keys: Array
    spans: Array


@step
def list_words(pieces: Pieces, first: int, last: int, found: Occurrences, count: int) -> int:
    for piece in range(first, last):
        word, start = pieces.ids[uintp(piece)], pieces.bounds[uintp(piece)]
        found.keys[uintp(count)] = word
        found.spans[uintp(count)] = start << SPAN_SHIFT | pieces.bounds[uintp(piece + 1)]
        count += word >= 0
    return count


@step
def list_word_pairs(pieces: Pieces, first: int, last: int, found: Occurrences, count: int) -> int:
    (keys, spans), ids, bounds = found, pieces.ids, pieces.bounds
    previous = -1
    for piece in range(first, last):
        if ids[piece] >= 0:
            if previous >= 0:
                keys[count] = WORD_PAIR << KIND_SHIFT | ids[previous] << WORD_BITS | ids[piece]
                spans[count] = bounds[previous] << SPAN_SHIFT | bounds[piece + 1]
                count += 1
            previous = piece
        elif ids[piece] == BREAK:
            previous = -1
    return count


@step
def classes_in(classes: Array, start: int, end: int) -> int:
    met = 0
    for position in range(uintp(start), uintp(end)):
        met |= int64(classes[position])
    return met


@step
def list_characters(
    pieces: Pieces, mask: int, start: int, end: int, found: Occurrences, count: int
) -> int:
    for position in range(start, end):
        found.keys[uintp(count)] = CHAR << KIND_SHIFT | pieces.folded[uintp(position)]
        found.spans[uintp(count)] = position << SPAN_SHIFT | position + 1
        count += pieces.classes[uintp(position)] & mask != 0
    return count


@step
def list_character_pairs(
    pieces: Pieces, mask: int, start: int, end: int, found: Occurrences, count: int
) -> int:
    for position in range(start, end - 1):
        pair = int64(pieces.folded[position]) << CHAR_BITS | pieces.folded[position + 1]
        found.keys[count] = CHAR_PAIR << KIND_SHIFT | pair
        found.spans[count] = position << SPAN_SHIFT | position + 2
        count += (pieces.classes[position] & mask != 0) & (pieces.classes[position + 1] & mask != 0)
    return count


@step
def list_letter_triples(folded: Array, start: int, end: int, found: Occurrences, count: int) -> int:
    """One triple around each letter of a word."""
    triple = WORD_EDGE << TRIPLE_BITS | folded[start]
    for position in range(start, end):
        following = pick(position + 1 < end, folded[uintp(min(position + 1, end - 1))], WORD_EDGE)
        triple = (triple & ((1 << 2 * TRIPLE_BITS) - 1)) << TRIPLE_BITS | following
        found.keys[uintp(count)] = LETTER_TRIPLE << KIND_SHIFT | triple
        found.spans[uintp(count)] = max(position - 1, start) << SPAN_SHIFT | min(position + 2, end)
        count += 1
    return count


@step
def merge_repeats(
    keys: Array, spans: Array, counts: Array, first: int, last: int, table: Array
) -> int:
    """Fold the occurrences `first:last` into distinct entries, in place; return where they end.

    `table` holds entry numbers. Any below `first` is an earlier text's and so counts as a free
    slot: the table never needs clearing, and a short text touches only the start of it.
    """
    mask = min(table_size(4 * (last - first)), len(table)) - 1
    distinct = first
    for occurrence in range(first, last):
        key, span = keys[uintp(occurrence)], spans[uintp(occurrence)]
        slot = home_slot(key, mask)
        entry = table[uintp(slot)]
        while keys[uintp(pick(entry >= first, entry, occurrence))] != key:
            slot = (slot + 1) & mask
            entry = table[uintp(slot)]
        place = pick(entry >= first, entry, distinct)
        keys[uintp(distinct)], spans[uintp(distinct)], counts[uintp(distinct)] = key, span, 0
        counts[uintp(place)] += 1
        table[uintp(slot)] = place
        distinct += entry < first
    return distinct


@kernel
def count_features(
    folded: Array,
    classes: Array,
    piece_offsets: Array,
    bounds: Array,
    ids: Array,
    kinds: Array,
    wanted: int,
    character_mask: int,
) -> tuple[Array, Array, Array, Array]:
    """The arrays of a `Bag`. `wanted` has a bit for each kind of feature."""
    words, word_pairs = wanted >> WORD & 1, wanted >> WORD_PAIR & 1
    chars, char_pairs = wanted >> CHAR & 1, wanted >> CHAR_PAIR & 1
    triples = wanted >> LETTER_TRIPLE & 1
    room = longest = 0
    for text in range(len(piece_offsets) - 1):
        first, last = piece_offsets[text], piece_offsets[text + 1]
        at_most = (words + word_pairs) * (last - first)
        at_most += (chars + char_pairs + triples) * (bounds[last] - bounds[first])
        room += at_most
        longest = max(longest, at_most)

    offsets = np.empty(len(piece_offsets), np.int64)
    keys = np.empty(room + 1, np.int64)
    spans = np.empty(room + 1, np.int64)
    counts = np.empty(room + 1, np.int32)
    # Made here, since a tuple from Python would add a twentieth to the time of one short text.
    pieces = Pieces(folded, classes, piece_offsets, bounds, ids, kinds)
    found = Occurrences(keys, spans)
    # Collisions cost more than space does, until the table outgrows the cache.
    table = np.empty(table_size(max(longest, min(4 * longest, 1 << 15))), np.int32)
    for slot in range(len(table)):
        table[slot] = -1
    offsets[0] = 0
    for text in range(len(piece_offsets) - 1):
        first, last = piece_offsets[text], piece_offsets[text + 1]
        start, end = int64(bounds[first]), int64(bounds[last])
        count = offsets[text]
        if words:
            count = list_words(pieces, first, last, found, count)
        if chars and classes_in(classes, start, end) & character_mask:
            count = list_characters(pieces, character_mask, start, end, found, count)
        if char_pairs:
            count = list_character_pairs(pieces, character_mask, start, end, found, count)
        if word_pairs:
            count = list_word_pairs(pieces, first, last, found, count)
        for piece in range(first, last if triples else first):
            if kinds[piece] == LETTER_WORD and ids[piece] >= 0:
                start, end = int64(bounds[piece]), int64(bounds[piece + 1])
                count = list_letter_triples(folded, start, end, found, count)
        offsets[text + 1] = merge_repeats(keys, spans, counts, offsets[text], count, table)
    total = offsets[len(offsets) - 1]
    return offsets, keys[:total], counts[:total], spans[:total]
