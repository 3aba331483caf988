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
from wenheng.vectors.vocabulary_kernels import COLUMN, KEY, OCCURRENCES, TEXTS, find_slot, rehash

# About how many distinct features a chunk has: one for so many occurrences, and no more than this.
USUAL_REPEATS, USUAL_FEATURES = 32, 1 << 15
# The columns of a feature's row, after those of a vocabulary's tallies.
FEATURE, SPAN, LATEST, FEATURE_COLUMNS = range(2, 6)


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


@step
def most_occurrences(pieces: Pieces, wanted: int) -> tuple[int, int]:
    """At most how many the chunk has, and how many one text has."""
    by_piece = (wanted >> WORD & 1) + (wanted >> WORD_PAIR & 1)
    by_character = (wanted >> CHAR & 1) + (wanted >> CHAR_PAIR & 1) + (wanted >> LETTER_TRIPLE & 1)
    total = longest = 0
    for text in range(len(pieces.offsets) - 1):
        first, last = pieces.offsets[text], pieces.offsets[text + 1]
        most = by_piece * (last - first)
        most += by_character * (pieces.bounds[last] - pieces.bounds[first])
        total, longest = total + most, max(longest, most)
    return total, longest


@step
def list_features(
    pieces: Pieces, text: int, wanted: int, mask: int, found: Occurrences, count: int
) -> int:
    """`wanted` has a bit for each kind of feature, and `mask` for each class of character."""
    first, last = pieces.offsets[text], pieces.offsets[text + 1]
    start, end = int64(pieces.bounds[first]), int64(pieces.bounds[last])
    if wanted >> WORD & 1:
        count = list_words(pieces, first, last, found, count)
    if wanted >> CHAR & 1 and classes_in(pieces.classes, start, end) & mask:
        count = list_characters(pieces, mask, start, end, found, count)
    if wanted >> CHAR_PAIR & 1:
        count = list_character_pairs(pieces, mask, start, end, found, count)
    if wanted >> WORD_PAIR & 1:
        count = list_word_pairs(pieces, first, last, found, count)
    for piece in range(first, last if wanted >> LETTER_TRIPLE & 1 else first):
        if pieces.kinds[uintp(piece)] == LETTER_WORD and pieces.ids[uintp(piece)] >= 0:
            start, end = int64(pieces.bounds[uintp(piece)]), int64(pieces.bounds[uintp(piece + 1)])
            count = list_letter_triples(pieces.folded, start, end, found, count)
    return count


@kernel
def count_features(
    folded: Array,
    classes: Array,
    piece_offsets: Array,
    bounds: Array,
    ids: Array,
    kinds: Array,
    wanted: int,
    mask: int,
) -> tuple[Array, Array, Array, Array]:
    """The arrays of a `Bag`."""
    # Made here, since a tuple from Python would add a twentieth to the time of one short text.
    pieces = Pieces(folded, classes, piece_offsets, bounds, ids, kinds)
    room, longest = most_occurrences(pieces, wanted)
    offsets = np.empty(len(piece_offsets), np.int64)
    keys = np.empty(room + 1, np.int64)
    spans = np.empty(room + 1, np.int64)
    counts = np.empty(room + 1, np.int32)
    found = Occurrences(keys, spans)
    # Collisions cost more than space does, until the table outgrows the cache.
    table = np.empty(table_size(max(longest, min(4 * longest, 1 << 15))), np.int32)
    for slot in range(len(table)):
        table[slot] = -1
    offsets[0] = 0
    for text in range(len(piece_offsets) - 1):
        count = list_features(pieces, text, wanted, mask, found, offsets[text])
        offsets[text + 1] = merge_repeats(keys, spans, counts, offsets[text], count, table)
    total = offsets[len(offsets) - 1]
    return offsets, keys[:total], counts[:total], spans[:total]


@kernel
def count_compactly(pieces: Pieces, wanted: int, mask: int) -> tuple[Array, Array, Array, Array]:
    """The offsets, places and counts of each text's entries, and a row for each place's feature.

    A feature's latest entry tells whether this text has had it.
    """
    room, longest = most_occurrences(pieces, wanted)
    found = Occurrences(np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64))
    offsets = np.empty(len(pieces.offsets), np.int64)
    places, counts = np.empty(room + 1, np.int32), np.empty(room + 1, np.int32)
    usual = min(room // USUAL_REPEATS + longest, USUAL_FEATURES)
    slots = np.zeros((table_size(usual), 2), np.int64)
    features = np.empty((len(slots) // 2, FEATURE_COLUMNS), np.int64)
    offsets[0] = size = total = int64(0)
    for text in range(len(offsets) - 1):
        first, count = total, list_features(pieces, text, wanted, mask, found, int64(0))
        if size + count > len(features):
            slots = rehash(slots, table_size(2 * size + count))
            known, features = features, np.empty((len(slots) // 2, FEATURE_COLUMNS), np.int64)
            for place in range(size):
                for column in range(FEATURE_COLUMNS):
                    features[place, column] = known[place, column]
        for occurrence in range(uintp(count)):
            key = found.keys[occurrence]
            slot = uintp(find_slot(slots, key))
            if slots[slot, COLUMN] == 0:
                features[size, FEATURE], features[size, SPAN] = key, found.spans[occurrence]
                features[size, TEXTS] = features[size, OCCURRENCES] = 0
                features[size, LATEST] = -1
                size += 1
                slots[slot, KEY], slots[slot, COLUMN] = key, size
            row = uintp(slots[slot, COLUMN] - 1)
            is_new = features[row, LATEST] < first
            entry = uintp(pick(is_new, total, features[row, LATEST]))
            places[uintp(total)], counts[uintp(total)], features[row, LATEST] = row, 0, entry
            counts[entry] += 1
            features[row, TEXTS] += is_new
            features[row, OCCURRENCES] += 1
            total += is_new
        offsets[text + 1] = total
    return offsets, places[:total], counts[:total], features[:size]
