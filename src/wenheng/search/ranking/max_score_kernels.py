"""The exact top k of each query, a list at a time with MaxScore pruning.

Scores are summed as integers, in a unit that depends on the query alone. So a sum is the same in
any order and however the documents are spread over segments, and every bound holds exactly.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.core.simd import prefetch
from wenheng.search.ranking.clause_kernels import (
    Matcher,
    QueryClauses,
    StoredTexts,
    is_hit,
    list_hits,
    needs_texts,
    plan,
)
from wenheng.search.ranking.posting_kernels import (
    COUNT_BITS,
    END,
    K1,
    PEAK,
    PEAK_SCALE,
    START,
    halve,
    sizes_to_starts,
    tf_of,
)

# The most that a query can score, in its units. It leaves an int32 room for rounding up.
FULL_SCORE = 1 << 30
# A heap item is `score << ROW_BITS | row`, and a hit's address is `segment << ROW_BITS | row`.
ROW_BITS = 32
ROW_MASK = (1 << ROW_BITS) - 1
# Scores are counted in bins, to find a threshold with no sorting.
BIN_BITS = 21
BINS = 2 * FULL_SCORE >> BIN_BITS
# Looking one row up in a list costs as much as reading this many postings.
PROBE_COST = 16
# Lists are ordered by a counting sort on log2(1 + COST_RESOLUTION * length / weight).
COST_CLASSES, COST_RESOLUTION = 32, 8
BLOCK = 256
# Postings in a cache line, and how many of each list are fetched ahead.
POSTINGS_PER_LINE = 16
PREFETCHED = 128
# A query's hits are listed before they are ranked if that reads at most this many postings a hit.
LISTING_SHARE = 192
# The sets of rows that `rank_segment` tries.
EVERY_ROW, BY_TERMS, BY_TEXTS = range(3)


class ScoringTables(NamedTuple):
    """What scoring reads of one segment. `inverse_mean` is of the whole index's lengths.

    A filter either makes the `lengths` of the rows that it drops infinite, or, if it keeps few,
    lists them in `pool`.
    """

    postings: Array
    lengths: Array
    inverse_mean: float
    peak_factor: float
    id_codes: Array
    id_offsets: Array
    pool: Array
    texts: StoredTexts


class Workspace(NamedTuple):
    """`sums` has one for each row, all zeros between queries. `candidates` lists those in use.

    `shared`, `lengths` and `units` have one for each posting of a block.
    """

    sums: Array
    candidates: Array
    order: Array
    bounds: Array
    bins: Array
    classes: Array
    shared: Array
    lengths: Array
    units: Array


class Ranking(NamedTuple):
    """Query q has the hits `offsets[q]:offsets[q + 1]`, best first. A NUL ends each hit's id."""

    offsets: Array
    addresses: Array
    scores: Array
    id_codes: Array
    id_starts: Array


@step
def score_block(segment: ScoringTables, block: Array, weight: float, work: Workspace) -> None:
    """Put each posting's score in `work.units`, rounded up so that only a removed row gets 0.

    The lengths are gathered first, which lets the compiler vectorise the divisions.
    """
    for index in range(len(block)):
        work.lengths[index] = segment.lengths[uintp(block[index] >> COUNT_BITS)]
    for index in range(len(block)):
        tf = tf_of(int64(block[index]), work.lengths[index], segment.inverse_mean)
        work.units[index] = math.ceil(weight * tf)


@step
def id_follows(
    codes: Array, start: int, end: int, other_codes: Array, other_start: int, other_end: int
) -> bool:
    """The order of equal scores: shorter ids first, so that 2 precedes 10, then by code point."""
    if end - start != other_end - other_start:
        return end - start > other_end - other_start
    while start < end - 1 and codes[start] == other_codes[other_start]:
        start += 1
        other_start += 1
    return bool(codes[start] > other_codes[other_start])


@step
def is_worse(one: int, other: int, codes: Array, offsets: Array) -> bool:
    if one >> ROW_BITS == other >> ROW_BITS:
        row, rival = one & ROW_MASK, other & ROW_MASK
        start, end, rival_start, rival_end = (
            offsets[row],
            offsets[row + 1],
            offsets[rival],
            offsets[rival + 1],
        )
        # Passages of one document have one id, and keep their order.
        if row > rival:
            return not id_follows(codes, rival_start, rival_end, codes, start, end)
        return id_follows(codes, start, end, codes, rival_start, rival_end)
    return one < other


@step
def sift_down(heap: Array, size: int, place: int, item: int, codes: Array, offsets: Array) -> None:
    """Put `item` at or below `place` in a heap whose root is its worst."""
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size:
            child += is_worse(heap[uintp(child + 1)], heap[uintp(child)], codes, offsets)
        if not is_worse(heap[uintp(child)], item, codes, offsets):
            break
        heap[uintp(place)] = heap[uintp(child)]
        place = child
    heap[uintp(place)] = item


@step
def sort_best(
    sums: Array, rows: Array, count: int, heap: Array, codes: Array, offsets: Array
) -> int:
    """Fill `heap` with the best of `count` rows, best first, and clear their sums."""
    size = min(count, len(heap))
    for index in range(count):
        row = int64(rows[index])
        item = int64(sums[row]) << ROW_BITS | row
        sums[row] = 0
        if index < size or is_worse(heap[0], item, codes, offsets):
            sift_down(heap, size, max(size - 1 - index, 0), item, codes, offsets)
    for place in range(size - 1, 0, -1):
        item, heap[place] = heap[place], heap[0]
        sift_down(heap, place, int64(0), item, codes, offsets)
    return size


@step
def drop_below(sums: Array, rows: Array, count: int, least: int) -> int:
    """Keep those of `count` rows whose sum reaches `least`, and clear the sums of the others."""
    kept = 0
    for index in range(count):
        row = rows[uintp(index)]
        total = sums[uintp(row)]
        rows[uintp(kept)], sums[uintp(row)] = row, pick(total >= least, total, 0)
        kept += total >= least
    return kept


@step
def add_score(sums: Array, row: int, units: int, threshold: int, bins: Array) -> int:
    """Add to a row's sum. `bins` counts the leaders: rows at `threshold`. 1 for a new leader."""
    old = int64(sums[uintp(row)])
    sums[uintp(row)] = old + units
    if old + units < threshold:
        return 0
    bins[uintp((old + units) >> BIN_BITS)] += 1
    bins[uintp(old >> BIN_BITS)] -= old >= threshold
    return int(old < threshold)


@step
def raise_threshold(bins: Array, threshold: int, leaders: int, top: int) -> tuple[int, int]:
    """The highest threshold between two bins that leaves `top` leaders, and their number."""
    lowest = threshold >> BIN_BITS
    while leaders - bins[uintp(lowest)] >= top:
        leaders -= bins[uintp(lowest)]
        lowest += 1
    return max(threshold, lowest << BIN_BITS), leaders


@step
def intersect(postings: Array, start: int, end: int, sums: Array, shared: Array) -> int:
    """Copy those of the next `len(shared)` postings whose rows are candidates, and count them."""
    count = 0
    for index in range(start, min(start + len(shared), end)):
        posting = int64(postings[uintp(index)])
        shared[uintp(count)] = posting
        count += sums[uintp(posting >> COUNT_BITS)] != 0
    return count


@step
def look_up(postings: Array, start: int, end: int, rows: Array, shared: Array) -> int:
    """Copy the postings that a list has for the first `len(shared)` rows, and count them.

    The binary searches advance in step, so that they wait for memory together.
    """
    size, span, count = min(len(rows), len(shared)), end - start, 0
    for index in range(size):
        shared[uintp(index)] = start
    while span > 1:
        half = span >> 1
        for index in range(size):
            shared[index] = halve(postings, int64(shared[index]), half, int64(rows[index]))
        span -= half
    for index in range(size):
        posting = int64(postings[uintp(shared[uintp(index)])])
        shared[uintp(count)] = posting
        count += posting >> COUNT_BITS == rows[uintp(index)]
    return count


@step
def cost_class(lists: Array, weights: Array, entry: int) -> int:
    """From 1 up, the logarithm of a list's length for its weight; 0 for a list of no use."""
    length = lists[entry, END] - lists[entry, START]
    if length == 0 or weights[entry] == 0:
        return 0
    return min(math.frexp(1 + COST_RESOLUTION * length / weights[entry])[1], COST_CLASSES - 1)


@step
def order_by_cost(
    lists: Array, weights: Array, first: int, last: int, classes: Array, order: Array
) -> int:
    """Put the entries with a list into `order`, roughly cheapest first. Returns their number."""
    for cost in range(COST_CLASSES):
        classes[cost] = 0
    for entry in range(first, last):
        classes[cost_class(lists, weights, entry)] += 1
    classes[0] = 0
    count = sizes_to_starts(classes)
    for entry in range(first, last):
        cost = cost_class(lists, weights, entry)
        if cost:
            order[classes[cost]] = entry
            classes[cost] += 1
    return count


@step
def order_lists(
    segment: ScoringTables, matcher: Matcher, first: int, last: int, scale: float, work: Workspace
) -> int:
    """Order a query's lists, bound what each can add to a row, and start fetching them."""
    lists, weights = matcher.lists, matcher.weights
    list_count = order_by_cost(lists, weights, first, last, work.classes, work.order)
    for turn in range(list_count):
        entry = work.order[turn]
        peak = lists[entry, PEAK] * segment.peak_factor / PEAK_SCALE
        work.bounds[turn] = math.ceil(weights[entry] * scale * peak)
        start = lists[entry, START]
        for index in range(start, min(start + PREFETCHED, lists[entry, END]), POSTINGS_PER_LINE):
            prefetch(segment.postings, index)
    return list_count


@step
def max_score(
    segment: ScoringTables,
    matcher: Matcher,
    work: Workspace,
    list_count: int,
    scale: float,
    threshold: int,
    top: int,
    listed: int,
) -> int:
    """Leave as candidates the rows that may be among the `top`, and return their number.

    Short, heavy lists are read first. `threshold` is a score that `top` rows already have, and
    `remaining` the most that the unread lists could add to a row. Once that is the smaller, no new
    row can win: the long lists then only add to candidates, and those out of reach are dropped.
    A row that is out of reach when first met never becomes a candidate.

    Unless `listed` is negative, so many candidates are given, and no new row is ever taken.
    """
    sums, candidates, order, bounds, bins, _, shared, _, units = work
    postings, lists, weights = segment.postings, matcher.lists, matcher.weights
    count, leaders, remaining = max(listed, 0), int64(0), 0
    for turn in range(list_count):
        remaining += bounds[turn]
    for bin in range(BINS):
        bins[bin] = 0
    for turn in range(list_count):
        entry = order[turn]
        start, end, weight = lists[entry, START], lists[entry, END], weights[entry] * scale
        least, remaining = threshold - remaining, remaining - bounds[turn]
        if listed < 0 and least <= 0:
            needed = max(threshold - remaining, 1)
            for first in range(start, end, BLOCK):
                block = postings[first : min(first + BLOCK, end)]
                score_block(segment, block, weight, work)
                for index in range(len(block)):
                    row = int64(block[index]) >> COUNT_BITS
                    gain = pick(sums[uintp(row)] + units[index] >= needed, units[index], 0)
                    candidates[uintp(count)] = row
                    count += (sums[uintp(row)] == 0) & (gain != 0)
                    leaders += add_score(sums, row, gain, threshold, bins)
        else:
            if least > 1 and end - start > count:
                count = drop_below(sums, candidates, count, least)
            probing = count * PROBE_COST < end - start
            for first in range(0, count if probing else end - start, BLOCK):
                if probing:
                    found = look_up(postings, start, end, candidates[first:count], shared)
                else:
                    found = intersect(postings, start + first, end, sums, shared)
                score_block(segment, shared[:found], weight, work)
                for index in range(found):
                    row = int64(shared[index]) >> COUNT_BITS
                    leaders += add_score(sums, row, int64(units[index]), threshold, bins)
        threshold, leaders = raise_threshold(bins, threshold, leaders, top)
    return drop_below(sums, candidates, count, threshold)


@kernel
def rank_segment(
    segment: ScoringTables,
    clauses: QueryClauses,
    query_offsets: Array,
    weights: Array,
    lists: Array,
    floors: Array,
    top: int,
    scratch: Array,
) -> tuple[Array, Array, Array]:
    """Each query's `top` hits among those that score at least its floor: offsets, rows and scores.

    The best rows of any set that holds every hit are the best hits, if they all turn out to be
    hits. So the sets are tried from the cheapest: every row; the rows that have the right terms;
    and those whose texts bear the terms out.
    """
    matcher = Matcher(clauses, weights, lists, segment.postings, segment.lengths, segment.texts)
    offsets = np.zeros(len(query_offsets), np.int64)
    heap = np.empty(min(top, len(segment.lengths)), np.int64)
    rows = np.empty(len(floors) * len(heap), np.int64)
    scores = np.empty(len(rows), np.float64)
    work = Workspace(
        scratch[0],
        scratch[1],
        np.empty(len(weights), np.int64),
        np.empty(len(weights), np.int64),
        np.empty(BINS, np.int32),
        np.empty(COST_CLASSES, np.int64),
        np.empty(BLOCK, np.uint32),
        np.empty(BLOCK, np.float32),
        np.empty(BLOCK, np.int32),
    )
    for query in range(len(floors)):
        first, last = query_offsets[query], query_offsets[query + 1]
        most = 0.0
        for entry in range(first, last):
            most += weights[entry] * (K1 + 1)
        # A power of two, so that scores turn into units and back exactly.
        scale = math.ldexp(float(FULL_SCORE), -math.frexp(most)[1])
        list_count = order_lists(segment, matcher, first, last, scale, work)
        required, reach = plan(matcher, query)
        is_narrow = len(segment.pool) > 0 or required >= 0 or reach <= LISTING_SHARE * top
        size = mark = 0
        for attempt in range(BY_TERMS if is_narrow else EVERY_ROW, BY_TEXTS + 1):
            listed, mark = -1, int64(attempt != EVERY_ROW)  # A listed row's sum starts at 1.
            if attempt != EVERY_ROW:
                listed = list_hits(matcher, query, segment.pool, attempt == BY_TEXTS, scratch)
            threshold = max(int(floors[query] * scale), 1) + mark
            count = max_score(segment, matcher, work, list_count, scale, threshold, top, listed)
            size = sort_best(
                work.sums, work.candidates, count, heap, segment.id_codes, segment.id_offsets
            )
            is_exact = attempt == BY_TEXTS or (
                attempt == BY_TERMS and not needs_texts(matcher, query)
            )
            proven = size if is_exact else 0
            while proven < size and is_hit(matcher, query, heap[proven] & ROW_MASK, False, True):
                proven += 1
            if proven == size:
                break
        offsets[query + 1] = offsets[query] + size
        for place in range(size):
            rows[offsets[query] + place] = heap[place] & ROW_MASK
            scores[offsets[query] + place] = ((heap[place] >> ROW_BITS) - mark) / scale
    return offsets, rows, scores


@kernel
def merge_rankings(
    best: Ranking,
    found: tuple[Array, Array, Array],
    segment: int,
    id_codes: Array,
    id_offsets: Array,
    top: int,
    floors: Array,
) -> tuple[Array, Array, Array, Array, Array]:
    """The arrays of `best` merged with what `rank_segment` found. Raises the queries' `floors`."""
    old_offsets, old_addresses, old_scores, old_codes, old_starts = best
    new_offsets, new_rows, new_scores = found
    new_count = new_offsets[len(floors)]
    room = len(old_codes)
    for new in range(new_count):
        room += id_offsets[new_rows[new] + 1] - id_offsets[new_rows[new]] + 1
    offsets = np.zeros(len(new_offsets), np.int64)
    addresses = np.empty(len(old_addresses) + new_count, np.int64)
    scores = np.empty(len(addresses), np.float64)
    codes = np.zeros(room, np.uint32)
    starts = np.zeros(len(addresses) + 1, np.int64)
    count = 0
    for query in range(len(floors)):
        old, old_end = old_offsets[query], old_offsets[query + 1]
        new, new_end = new_offsets[query], new_offsets[query + 1]
        for _ in range(min(top, old_end - old + new_end - new)):
            old_start = old_stop = new_start = new_stop = int64(0)
            if old < old_end:
                old_start, old_stop = old_starts[old], old_starts[old + 1] - 1
            if new < new_end:
                new_start, new_stop = id_offsets[new_rows[new]], id_offsets[new_rows[new] + 1]
            if old == old_end or new == new_end:
                take_old = new == new_end
            elif old_scores[old] != new_scores[new]:
                take_old = old_scores[old] > new_scores[new]
            else:
                take_old = id_follows(id_codes, new_start, new_stop, old_codes, old_start, old_stop)
            start, stop = (old_start, old_stop) if take_old else (new_start, new_stop)
            for index in range(start, stop):
                code = old_codes[index] if take_old else id_codes[index]
                codes[starts[count] + index - start] = code
            starts[count + 1] = starts[count] + stop - start + 1
            addresses[count] = (
                old_addresses[old] if take_old else segment << ROW_BITS | new_rows[new]
            )
            scores[count] = old_scores[old] if take_old else new_scores[new]
            old += take_old
            new += not take_old
            count += 1
        offsets[query + 1] = count
        if count - offsets[query] == top:
            floors[query] = scores[count - 1]
    return offsets, addresses[:count], scores[:count], codes[: starts[count]], starts[: count + 1]
