"""Choosing the stretch of each hit to show, and what to mark in it."""

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.search.ranking.term_kernels import PAIR_SHIFT
from wenheng.text.characters import HAN
from wenheng.text.pieces import Pieces

# A lone character or a function word is marked only if it weighs this share of the best match.
LEAST_SHARE = 0.4
# Columns of a match. A minor one is of a lone character or a function word.
START, END, TERM, IS_MINOR = range(4)


class WeighedTerms(NamedTuple):
    """Query q has the terms `offsets[q]:offsets[q + 1]`, in order of key; see `term_kernels`."""

    offsets: Array
    keys: Array
    weights: Array


class SpelledTerms(NamedTuple):
    """Spelling s has `lengths[s]` characters, and the terms `offsets[s]:offsets[s + 1]`."""

    by_piece: Array  # The spelling that it starts, or -1.
    lengths: Array
    offsets: Array
    keys: Array
    is_minor: Array


@step
def last_up_to(values: Array, first: int, last: int, wanted: int) -> int:
    """The place of the last of the sorted `values[first:last]` not above `wanted`, or `first`."""
    size = last - first
    while size > 1:
        half = size >> 1
        first = pick(values[first + half] <= wanted, first + half, first)
        size -= half
    return first


@step
def note_match(
    matches: Array, count: int, start: int, end: int, keys: Array, key: int, is_minor: bool
) -> int:
    """Add a match if `key` is among `keys`, and give the new count."""
    term = last_up_to(keys, 0, len(keys), key)
    matches[count, START], matches[count, END] = start, end
    matches[count, TERM], matches[count, IS_MINOR] = term, is_minor
    return count + int64(keys[term] == key)


@step
def list_matches(
    pieces: Pieces, text: int, spelled: SpelledTerms, keys: Array, matches: Array
) -> int:
    """Where a text has any of these terms, in order of start."""
    folded, classes, piece_offsets, bounds, _, _ = pieces
    count, limit = int64(0), bounds[piece_offsets[text + 1]]
    for piece in range(piece_offsets[text], piece_offsets[text + 1]):
        start, spelling = int64(bounds[piece]), spelled.by_piece[piece]
        if spelling >= 0:
            end = start + spelled.lengths[spelling]
            for word in range(spelled.offsets[spelling], spelled.offsets[spelling + 1]):
                key, is_minor = spelled.keys[word], spelled.is_minor[word]
                count = note_match(matches, count, start, end, keys, key, is_minor)
        for at in range(start, bounds[piece + 1]):
            if classes[at] == HAN:
                key = int64(folded[at])
                count = note_match(matches, count, at, at + 1, keys, key, True)
                if at + 1 < limit:
                    key = key << PAIR_SHIFT | folded[at + 1]
                    count = note_match(matches, count, at, at + 2, keys, key, False)
    return count


@step
def drop_light_matches(matches: Array, count: int, weights: Array) -> int:
    least, kept = 0.0, int64(0)
    for match in range(count):
        least = max(least, LEAST_SHARE * weights[matches[match, TERM]])
    for match in range(count):
        if not matches[match, IS_MINOR] or weights[matches[match, TERM]] >= least:
            for column in range(IS_MINOR):
                matches[kept, column] = matches[match, column]
            kept += 1
    return kept


@step
def best_window(matches: Array, weights: Array, width: int, inside: Array) -> tuple[int, int]:
    """The first run of matches within `width`, or lone match, whose distinct terms weigh the most.

    It is the places of its first match and its last. `inside` is zeros, by term, before and after.
    """
    best, best_weight = (int64(0), int64(0)), 0.0
    first, weight = int64(0), 0.0
    for last in range(len(matches)):
        inside[matches[last, TERM]] += 1
        if inside[matches[last, TERM]] == 1:
            weight += weights[matches[last, TERM]]
        while first < last and matches[last, END] - matches[first, START] > width:
            inside[matches[first, TERM]] -= 1
            if not inside[matches[first, TERM]]:
                weight -= weights[matches[first, TERM]]
            first += 1
        if weight > best_weight * (1 + 1e-9):  # Rounding must not move the window.
            best, best_weight = (first, last), weight
    for match in range(first, len(matches)):
        inside[matches[match, TERM]] = 0
    return best


@step
def widened(bounds: Array, first: int, last: int, width: int) -> tuple[int, int]:
    """About `width` characters around `first:last`, of whole pieces. `bounds` are one text's."""
    low, high, count = int64(bounds[0]), int64(bounds[-1]), len(bounds)
    start = max(low, min((first + last - width) >> 1, first, high - width))
    end = min(high, max(start + width, last))
    opening, closing = last_up_to(bounds, 0, count, start), last_up_to(bounds, 0, count, end)
    opening += bounds[opening] < start and bounds[opening + 1] <= first
    closing += bounds[closing] < last
    return int64(bounds[opening]), int64(bounds[closing])


@kernel
def choose_snippets(
    pieces: Pieces, spelled: SpelledTerms, terms: WeighedTerms, queries: Array, widths: Array
) -> tuple[Array, Array]:
    """For each text, its snippet's start and end and its number of marks; and all marks in turn.

    A mark is a start and an end within its snippet. `queries` and `widths` are by text.
    """
    room = 2 * len(pieces.folded) + 1
    for spelling in spelled.by_piece:
        if spelling >= 0:
            room += spelled.offsets[spelling + 1] - spelled.offsets[spelling]
    matches = np.empty((room, IS_MINOR + 1), np.int32)
    inside = np.zeros(len(terms.keys), np.int32)
    snippets = np.empty((len(queries), 3), np.int64)
    marks, marked = np.empty((len(pieces.folded), 2), np.int64), 0
    for text in range(len(queries)):
        low, high = terms.offsets[queries[text]], terms.offsets[queries[text] + 1]
        keys, weights = terms.keys[low:high], terms.weights[low:high]
        bounds = pieces.bounds[pieces.offsets[text] : pieces.offsets[text + 1] + 1]
        count = list_matches(pieces, text, spelled, keys, matches) if len(keys) else 0
        count = drop_light_matches(matches, count, weights)
        first = last = int64(bounds[0])
        if count:
            opening, closing = best_window(matches[:count], weights, widths[text], inside)
            first, last = int64(matches[opening, START]), int64(matches[closing, END])
        start, end = widened(bounds, first, last, widths[text])
        before = marked
        for match in range(count):
            left = max(matches[match, START], start) - start
            right = min(matches[match, END], end) - start
            if left < right:
                if marked == before or left > marks[marked - 1, END]:
                    marks[marked, START], marks[marked, END] = left, right
                    marked += 1
                marks[marked - 1, END] = max(marks[marked - 1, END], right)
        snippets[text, START], snippets[text, END] = start - bounds[0], end - bounds[0]
        snippets[text, END + 1] = marked - before
    return snippets, marks[:marked]
