"""Posting lists: making them from documents' symbols, and finding those of a query's terms.

Term t has the key `keys[t]`, and the postings `starts[t]:starts[t + 1]`, both sorted. A posting is
a uint32: `row << COUNT_BITS | count`, where count is the term's frequency in that row.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.search.ranking.term_kernels import FIRST_WORD, JOINED, PAIR_SHIFT, SYMBOL_MASK
from wenheng.text.strings.table_kernels import find_string_slot
from wenheng.vectors.weighting_kernels import bm25_tf

K1 = 1.2
B = 0.75

COUNT_BITS = 14
MAX_COUNT = (1 << COUNT_BITS) - 1  # BM25's tf saturates far below this.
MAX_ROWS = 1 << (32 - COUNT_BITS)

# Columns of the lists that `find_lists` fills. PEAK bounds the list's tf, in 1 / PEAK_SCALE.
LIST_COLUMNS = 3
START, END, PEAK = range(LIST_COLUMNS)
PEAK_SCALE = 1 << 12
# A list shorter than this is read whatever its peak, so its peak is not worth finding.
LONG_LIST = 64


class InvertedIndex(NamedTuple):
    """One segment's posting lists, its hash table of words, and its rows' lengths."""

    keys: Array
    starts: Array
    postings: Array
    word_slots: Array
    word_codes: Array
    word_offsets: Array
    lengths: Array
    inverse_mean: float  # Of the segment's own live lengths.
    has_removed: bool
    stats: Array  # Caches `list_stats` by term. Threads that race to fill one write the same value.


@step
def sizes_to_starts(sizes: Array) -> int:
    total = 0
    for bucket in range(len(sizes)):
        size = sizes[bucket]
        sizes[bucket] = total
        total += size
    return total


@step
def write_lists(
    occurrences: Array,
    ends: Array,
    as_pairs: bool,
    keys: Array,
    starts: Array,
    postings: Array,
    terms: int,
) -> int:
    """Append a list for each run of equal keys in the buckets. Returns the number of terms.

    An occurrence is `neighbour << PAIR_SHIFT | row`. Its key is its bucket's symbol, or with
    `as_pairs`, that symbol and the neighbour. Each slot is written first and kept only if new.
    """
    written = int64(starts[terms])
    start = last_key = last_row = count = 0
    for symbol in range(len(ends)):
        for index in range(start, ends[symbol]):
            occurrence = occurrences[uintp(index)]
            key = symbol << PAIR_SHIFT | occurrence >> PAIR_SHIFT if as_pairs else symbol
            row = occurrence & SYMBOL_MASK
            keys[uintp(terms)], starts[uintp(terms)] = key, written
            terms += key != last_key
            is_new = (key != last_key) | (row != last_row)
            written += is_new
            count = pick(is_new, 1, count + 1)
            postings[uintp(written - 1)] = row << COUNT_BITS | min(count, MAX_COUNT)
            last_key, last_row = key, row
        start = ends[symbol]
    starts[terms] = written
    return terms


@kernel
def invert(symbols: Array, lengths: Array, word_count: int) -> tuple[Array, Array, Array]:
    """The keys, starts and postings of documents, by two counting sorts and no hashing.

    The first sorts occurrences by symbol, which gives the lists of single symbols. The second
    moves them on by the character before, which leaves pairs sorted by key and then by row.
    """
    single_ends = np.zeros(FIRST_WORD + word_count, np.int64)
    pair_ends = np.zeros(FIRST_WORD, np.int64)
    previous = 0
    for index in range(len(symbols)):
        symbol = symbols[index] & ~JOINED
        single_ends[uintp(symbol)] += 1
        pair_ends[uintp(previous)] += symbols[index] < 0
        previous = pick(symbol < FIRST_WORD, symbol, previous)
    sizes_to_starts(single_ends)
    pair_count = sizes_to_starts(pair_ends)

    singles = np.empty(len(symbols), np.int64)
    start = 0
    for row in range(len(lengths)):
        for index in range(start, start + lengths[row]):
            marked = symbols[uintp(index)]
            symbol = marked & ~JOINED
            before = pick(marked < 0, previous, 0)
            singles[uintp(single_ends[uintp(symbol)])] = before << PAIR_SHIFT | row
            single_ends[uintp(symbol)] += 1
            previous = pick(symbol < FIRST_WORD, symbol, previous)
        start += lengths[row]

    # Occurrences with no character before all go to one spare slot.
    pairs = np.empty(pair_count + 1, np.int64)
    start = 0
    for symbol in range(FIRST_WORD):
        for index in range(start, single_ends[symbol]):
            before, row = singles[uintp(index)] >> PAIR_SHIFT, singles[uintp(index)] & SYMBOL_MASK
            place = pick(before != 0, pair_ends[uintp(before)], pair_count)
            pairs[uintp(place)] = symbol << PAIR_SHIFT | row
            pair_ends[uintp(before)] += before != 0
        start = single_ends[symbol]

    # Room for the worst case. Pages that are never written take no memory.
    keys = np.empty(len(symbols) + pair_count + 1, np.int64)
    starts = np.empty(len(keys), np.uint32)
    postings = np.empty(len(keys), np.uint32)
    terms = starts[0] = int64(0)
    terms = write_lists(singles, single_ends, False, keys, starts, postings, terms)
    terms = write_lists(pairs, pair_ends, True, keys, starts, postings, terms)
    return keys[:terms], starts[: terms + 1], postings[: starts[terms]]


@step
def halve(postings: Array, low: int, half: int, row: int) -> int:
    """One step of a binary search for the last posting up to the row's."""
    return pick(postings[uintp(low + half)] < (row + 1) << COUNT_BITS, low + half, low)


@step
def probe(postings: Array, start: int, end: int, row: int) -> int:
    """The row's posting if the list has one, and otherwise another row's."""
    span = end - start
    while span > 1:
        half = span >> 1
        start = halve(postings, start, half, row)
        span -= half
    return int64(postings[uintp(start)])


@step
def tf_of(posting: int, length: float, inverse_mean: float) -> float:
    """A removed row's length is infinite, so its tf is 0."""
    return bm25_tf(float(posting & MAX_COUNT), length * inverse_mean, K1, B)


@step
def list_stats(postings: Array, start: int, end: int, lengths: Array, inverse_mean: float) -> int:
    """A list's number of live rows and its peak tf, as `live << 32 | peak`. Never 0."""
    live, peak = 0, 0.0
    for index in range(start, end):
        posting = int64(postings[uintp(index)])
        tf = tf_of(posting, lengths[uintp(posting >> COUNT_BITS)], inverse_mean)
        live += tf > 0
        peak = max(peak, tf)
    return live << 32 | int(peak * PEAK_SCALE) + 1


@step
def find_lists(
    index: InvertedIndex,
    wanted: Array,
    wanted_codes: Array,
    wanted_offsets: Array,
    lists: Array,
    df: Array,
) -> None:
    """A segment's list for each `wanted` key, empty where it has none. Adds live rows to `df`."""
    keys, starts, stats = index.keys, index.starts, index.stats
    word_slots, word_codes, word_offsets = index.word_slots, index.word_codes, index.word_offsets
    # Until the lists are known, their columns hold each search's key and place.
    targets, terms = lists[:, END], lists[:, PEAK]
    for entry in range(len(wanted)):
        lists[entry, START], targets[entry], terms[entry] = 0, wanted[entry] * (len(keys) > 0), 0
        if FIRST_WORD <= wanted[entry] <= SYMBOL_MASK:
            word = wanted[entry] - FIRST_WORD
            start, end = wanted_offsets[word], wanted_offsets[word + 1]
            slot = find_string_slot(word_slots, word_codes, word_offsets, wanted_codes, start, end)
            targets[entry] = FIRST_WORD + word_slots[slot] - 1 if word_slots[slot] else 0

    # The binary searches advance in step, so that they wait for memory together.
    span = len(keys)
    while span > 1:
        half = span // 2
        for entry in range(len(wanted)):
            middle = terms[entry] + half
            terms[entry] = pick(keys[uintp(middle)] <= targets[entry], middle, terms[entry])
        span -= half

    for entry in range(len(wanted) if len(keys) else 0):
        term = uintp(terms[entry])
        lists[entry, START] = starts[term]
        lists[entry, END] = starts[uintp(terms[entry] + (keys[term] == targets[entry]))]
    for entry in range(len(wanted)):
        start, end, term = lists[entry, START], lists[entry, END], uintp(terms[entry])
        live, peak = end - start, int((K1 + 1) * PEAK_SCALE) + 1
        if live >= (1 if index.has_removed else LONG_LIST):
            if stats[term] == 0:
                stats[term] = list_stats(
                    index.postings, start, end, index.lengths, index.inverse_mean
                )
            live, peak = stats[term] >> 32, stats[term] & 0xFFFFFFFF
        df[entry] += live
        lists[entry, PEAK] = peak
