"""The exact top k of each query, a list at a time with MaxScore pruning.

Scores are summed as integers, in a unit that depends on the query alone. So a sum is the same in
any order and however the documents are spread over segments, and every bound holds exactly.
The bits of a sum below that unit are the row's marks, which the lists of a query's words set as
they are read. So most rows are known to be hits, or not to be, by the time that they have a score.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.core.simd import prefetch
from wenheng.search.ranking.clause_kernels import (
    HAS_WORD,
    IN_EVERY_ROW,
    IN_WORDS,
    LIKELY,
    MARK_BITS,
    Matcher,
    StoredTexts,
    is_hit,
    is_one_term,
    is_word,
    list_rows,
    plan,
    rarest_entry,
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

# The most that a query can score, in its units. It leaves an int32 room for marks and rounding up.
FULL_SCORE = 1 << (30 - MARK_BITS)
# A heap item is `score << ROW_BITS | row`, and a hit's address is `segment << ROW_BITS | row`.
ROW_BITS = 32
ROW_MASK = (1 << ROW_BITS) - 1
# Scores are counted in bins, to find a threshold with no sorting.
BIN_BITS = 21
BINS = 2 * FULL_SCORE << MARK_BITS >> BIN_BITS
# Looking one row up in a list costs as much as reading this many postings.
PROBE_COST = 24
# Lists are ordered by a counting sort on log2(1 + (length / weight) ** 2).
COST_CLASSES = 48
BLOCK = 256
# Postings in a cache line, and how many of each list are fetched ahead.
POSTINGS_PER_LINE = 16
PREFETCHED = 128
# The first steps of all binary searches in a list read about so many places, which are fetched.
FIRST_PROBES = 32


class ScoringTables(NamedTuple):
    """What scoring reads of one segment. `inverse_mean` is of the whole index's lengths.

    The `lengths` of removed rows are infinite, as are those of rows that a wide filter drops.
    """

    postings: Array
    lengths: Array
    inverse_mean: float
    peak_factor: float
    id_codes: Array
    id_offsets: Array
    id_is_number: Array
    texts: StoredTexts


class Workspace(NamedTuple):
    """`sums` has one for each row, all zeros between queries. `candidates` lists those in use.

    `marks` has what each entry's list tells of its rows. The last four have one for each
    posting of a block.
    """

    sums: Array
    candidates: Array
    order: Array
    bounds: Array
    marks: Array
    bins: Array
    classes: Array
    shared: Array
    lengths: Array
    olds: Array
    news: Array


@step
def score_block(
    segment: ScoringTables, block: Array, weight: float, mark: int, work: Workspace
) -> None:
    """Put in `work.olds` and `work.news` each row's sum before and after its posting is added.

    A score is rounded up, so that only a removed row stays as it was. What the rows have is
    gathered first, which lets the compiler vectorise the divisions.
    """
    for index in range(len(block)):
        row = uintp(block[index] >> COUNT_BITS)
        work.lengths[index], work.olds[index] = segment.lengths[row], work.sums[row]
    for index in range(len(block)):
        tf = tf_of(int64(block[index]), work.lengths[index], segment.inverse_mean)
        units = np.int32(np.ceil(weight * tf))
        work.news[index] = work.olds[index] + (units << MARK_BITS) | mark * (units != 0)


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
def best_hits(
    segment: ScoringTables,
    matcher: Matcher,
    query: int,
    sure: int,
    work: Workspace,
    count: int,
    heap: Array,
) -> int:
    """Fill `heap` with the best hits among `count` candidates, best first, and clear their sums.

    A row is checked only if it would enter the heap and lacks the mark `sure`.
    """
    codes, offsets = segment.id_codes, segment.id_offsets
    size = free = min(count, len(heap))
    # Ties read ids, and checks read texts. Fetched together, they take one wait.
    for row in work.candidates[: min(count, 2 * size)]:
        prefetch(offsets, row)
        prefetch(segment.texts.starts, row)
    for row in work.candidates[: min(count, 2 * size)]:
        prefetch(codes, offsets[row])
        if not work.sums[row] & sure:
            prefetch(segment.texts.records, segment.texts.starts[row])
    for index in range(count):
        row = int64(work.candidates[index])
        total, work.sums[row] = int64(work.sums[row]), 0
        item = total >> MARK_BITS << ROW_BITS | row
        if (free or is_worse(heap[0], item, codes, offsets)) and (
            total & sure or is_hit(matcher, query, row, total & HAS_WORD != 0)
        ):
            free = max(free - 1, 0)
            sift_down(heap, size, free, item, codes, offsets)
    # Places that no hit took get items that sort last.
    for place in range(free - 1, -1, -1):
        sift_down(heap, size, place, (-1 - place) << ROW_BITS, codes, offsets)
    for place in range(size - 1, 0, -1):
        item, heap[place] = heap[place], heap[0]
        sift_down(heap, place, int64(0), item, codes, offsets)
    return size - free


@step
def drop_below(sums: Array, rows: Array, count: int, least: int, mark: int) -> int:
    """Keep those of `count` rows that reach `least` and have `mark`, and clear the others' sums."""
    kept = 0
    for index in range(count):
        row = rows[uintp(index)]
        total = sums[uintp(row)]
        stays = (total >= least) & (total & mark == mark)
        rows[uintp(kept)], sums[uintp(row)] = row, pick(stays, total, 0)
        kept += stays
    return kept


@step
def count_leader(bins: Array, old: int, new: int, threshold: int, trusted: int) -> int:
    """`bins` counts the leaders: rows at `threshold` with the `trusted` mark. 1 for a new one."""
    if new < threshold:
        return 0
    is_leader, was_leader = new & trusted != 0, (old >= threshold) & (old & trusted != 0)
    bins[uintp(new >> BIN_BITS)] += is_leader
    bins[uintp(old >> BIN_BITS)] -= was_leader
    return int64(is_leader) - int64(was_leader)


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
    for part in range(1, FIRST_PROBES):
        prefetch(postings, start + span * part // FIRST_PROBES)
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
    return min(math.frexp(1 + (length / weights[entry]) ** 2)[1], COST_CLASSES - 1)


@step
def order_by_cost(lists: Array, weights: Array, first: int, last: int, work: Workspace) -> int:
    """Put the entries with a list into `order`, roughly cheapest first. Returns their number."""
    classes, order, costs = work.classes, work.order, work.bounds  # No bound is set yet.
    for cost in range(COST_CLASSES):
        classes[cost] = 0
    for entry in range(first, last):
        costs[entry] = cost_class(lists, weights, entry)
        classes[int64(costs[entry])] += 1
    classes[0] = 0
    count = sizes_to_starts(classes)
    for entry in range(first, last):
        cost = costs[entry]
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
    list_count = order_by_cost(lists, weights, first, last, work)
    for turn in range(list_count):
        entry = work.order[turn]
        peak = lists[entry, PEAK] * segment.peak_factor / PEAK_SCALE
        work.bounds[turn] = math.ceil(weights[entry] * scale * peak) << MARK_BITS
        start = lists[entry, START]
        for index in range(start, min(start + PREFETCHED, lists[entry, END]), POSTINGS_PER_LINE):
            prefetch(segment.postings, index)
    return list_count


@step
def mark_lists(matcher: Matcher, query: int, marks: Array) -> None:
    for number in range(matcher.clauses.offsets[query], matcher.clauses.offsets[query + 1]):
        if is_word(matcher, number):
            marks[rarest_entry(matcher, number)] |= LIKELY | HAS_WORD * is_one_term(matcher, number)


@step
def max_score(
    segment: ScoringTables,
    matcher: Matcher,
    work: Workspace,
    list_count: int,
    scale: float,
    threshold: int,
    top: int,
    trusted: int,
    listed: int,
) -> tuple[int, int]:
    """Leave as candidates the likely hits that reach a threshold. Returns their number, and it.

    Short, heavy lists are read first. `threshold` is a score that `top` rows with the `trusted`
    mark already have, and `remaining` the most that the unread lists could add to a row. Once that
    is the smaller, no new row can win, and after the last list of a word none can be a hit. The
    long lists then only add to candidates, and those out of reach are dropped.

    Unless `listed` is negative, so many candidates are given, and no new row is ever taken.
    """
    sums, candidates, order, bounds, marks, bins, _, shared, _, olds, news = work
    postings, lists, weights = segment.postings, matcher.lists, matcher.weights
    count, leaders, remaining, last_word = max(listed, 0), int64(0), 0, -1
    for turn in range(list_count):
        remaining += bounds[turn]
        last_word = pick((marks[order[turn]] != 0) & (listed < 0), turn, last_word)
    for bin in range(BINS):
        bins[bin] = 0
    for turn in range(list_count):
        entry = order[turn]
        start, end, weight = lists[entry, START], lists[entry, END], weights[entry] * scale
        least, remaining, mark = threshold - remaining, remaining - bounds[turn], marks[entry]
        if turn <= last_word and least <= 0:
            for first in range(start, end, BLOCK):
                block = postings[first : min(first + BLOCK, end)]
                score_block(segment, block, weight, mark, work)
                for index in range(len(block)):
                    row, old, new = (
                        block[index] >> COUNT_BITS,
                        int64(olds[index]),
                        int64(news[index]),
                    )
                    sums[uintp(row)], candidates[uintp(count)] = new, row
                    count += (old == 0) & (new != 0)
                    leaders += count_leader(bins, old, new, threshold, trusted)
        else:
            if (least > 0 or (listed < 0 and turn == last_word + 1)) and end - start > count:
                count = drop_below(sums, candidates, count, least, LIKELY * (turn > last_word))
            probing = count * PROBE_COST < end - start
            for first in range(0, count if probing else end - start, BLOCK):
                if probing:
                    found = look_up(postings, start, end, candidates[first:count], shared)
                else:
                    found = intersect(postings, start + first, end, sums, shared)
                score_block(segment, shared[:found], weight, mark, work)
                for index in range(found):
                    old, new = int64(olds[index]), int64(news[index])
                    sums[uintp(shared[index] >> COUNT_BITS)] = new
                    leaders += count_leader(bins, old, new, threshold, trusted)
        threshold, leaders = raise_threshold(bins, threshold, leaders, top)
    return drop_below(sums, candidates, count, threshold, int64(LIKELY)), threshold


@kernel
def rank_segment(
    segment: ScoringTables,
    matcher: Matcher,
    query_offsets: Array,
    pool: Array,
    floors: Array,
    top: int,
    scratch: Array,
) -> tuple[Array, Array, Array]:
    """Each query's `top` hits among those that score at least its floor: offsets, rows and scores.

    The first attempt trusts that likely rows are hits. If too few of those above its threshold
    are, the second lets only rows that surely are raise the threshold.
    """
    weights = matcher.weights
    offsets = np.zeros(len(query_offsets), np.int64)
    heap = np.empty(min(top, len(segment.lengths)), np.int64)
    rows = np.empty(len(floors) * len(heap), np.int64)
    scores = np.empty(len(rows), np.float64)
    work = Workspace(
        scratch[0],
        scratch[1],
        np.empty(len(weights), np.int64),
        np.empty(len(weights), np.int64),
        np.zeros(len(weights), np.int64),
        np.empty(BINS, np.int32),
        np.empty(COST_CLASSES, np.int64),
        np.empty(BLOCK, np.uint32),
        np.empty(BLOCK, np.float32),
        np.empty(BLOCK, np.int32),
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
        mark_lists(matcher, query, work.marks)
        source, has_conditions = plan(matcher, query)
        sure = int64(0 if has_conditions else HAS_WORD)
        floor = max(int(floors[query] * scale), int64(source != IN_EVERY_ROW)) << MARK_BITS
        size = int64(0)
        for trusted in (int64(LIKELY), sure):
            listed = int64(-1)
            if len(pool) or source != IN_WORDS:
                listed = list_rows(matcher, query, source, pool, scratch)
            count, threshold = max_score(
                segment, matcher, work, list_count, scale, floor, top, trusted, listed
            )
            size = best_hits(segment, matcher, query, sure, work, count, heap)
            if size == top or threshold == floor:
                break
        offsets[query + 1] = offsets[query] + size
        for place in range(size):
            rows[offsets[query] + place] = heap[place] & ROW_MASK
            scores[offsets[query] + place] = (heap[place] >> ROW_BITS) / scale
    return offsets, rows, scores
