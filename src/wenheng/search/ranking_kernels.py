"""The exact top k of each query, a list at a time with MaxScore pruning.

Scores are summed as integers, in a unit that depends on the query alone. So a sum is the same in
any order and however the documents are spread over segments, and every bound holds exactly.
"""

import math

import numpy as np
from numpy import uintp

from wenheng.arrays import Array
from wenheng.jit import int64, kernel, pick, step
from wenheng.search.posting_kernels import COUNT_BITS, END, K1, PEAK, PEAK_SCALE, START, tf_of

# The most that a query can score, in its units. It leaves an int32 room for rounding up.
FULL_SCORE = 1 << 30
# A ranked row is one int64, a score above a row; a place is a segment's number above a row.
ROW_BITS = 32
ROW_MASK = (1 << ROW_BITS) - 1
# Rows of the int32 scratch array. SCORES is all zeros between queries.
SCORES = 0
CANDIDATES = 1
LEADERS = 2
# Looking one row up in a list costs as much as reading this many postings.
PROBE_COST = 16
SIZE_CLASSES = 20


@step
def units_of(posting: int, weight: float, lengths: Array, inverse_mean: float) -> int:
    """Rounded up, so that only a removed row gets nothing."""
    return math.ceil(weight * tf_of(posting, lengths, inverse_mean))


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
def is_worse(one: int, other: int, by_id: bool, codes: Array, offsets: Array) -> bool:
    if by_id and one >> ROW_BITS == other >> ROW_BITS:
        row, rival = one & ROW_MASK, other & ROW_MASK
        return id_follows(
            codes, offsets[row], offsets[row + 1], codes, offsets[rival], offsets[rival + 1]
        )
    return one < other


@step
def sink(
    heap: Array, size: int, place: int, item: int, by_id: bool, codes: Array, offsets: Array
) -> None:
    """Put `item` at or below `place` in a heap whose root is its worst."""
    while 2 * place + 1 < size:
        child = 2 * place + 1
        sibling = min(child + 1, size - 1)
        child += is_worse(heap[uintp(sibling)], heap[uintp(child)], by_id, codes, offsets)
        if not is_worse(heap[uintp(child)], item, by_id, codes, offsets):
            break
        heap[uintp(place)] = heap[uintp(child)]
        place = child
    heap[uintp(place)] = item


@step
def heap_leaders(
    scratch: Array, count: int, heap: Array, by_id: bool, codes: Array, offsets: Array
) -> int:
    """Fill the heap with the best of `count` leaders. Returns its size."""
    size = min(count, len(heap))
    for place in range(size - 1, -1, -1):
        row = uintp(scratch[LEADERS, uintp(place)])
        item = int64(scratch[SCORES, row]) << ROW_BITS | int64(row)
        sink(heap, size, place, item, by_id, codes, offsets)
    for index in range(size, count):
        row = uintp(scratch[LEADERS, uintp(index)])
        item = int64(scratch[SCORES, row]) << ROW_BITS | int64(row)
        if is_worse(heap[0], item, by_id, codes, offsets):
            sink(heap, size, int64(0), item, by_id, codes, offsets)
    return size


@step
def keep_from(scratch: Array, which: int, count: int, least: int, clear: bool) -> int:
    """Keep those of `count` candidates or leaders that have `least`; perhaps `clear` the rest."""
    kept = 0
    for index in range(count):
        row = scratch[uintp(which), uintp(index)]
        score = scratch[SCORES, uintp(row)]
        scratch[uintp(which), uintp(kept)] = row
        kept += score >= least
        if clear:
            scratch[SCORES, uintp(row)] = pick(score >= least, score, 0)
    return kept


@step
def credit(scratch: Array, row: int, units: int, threshold: int, leaders: int) -> int:
    """Add to a row's score. Returns the number of leaders: the rows that have `threshold`."""
    old = scratch[SCORES, uintp(row)]
    scratch[SCORES, uintp(row)] = old + units
    scratch[LEADERS, uintp(leaders)] = row
    return leaders + int((old < threshold) & (old + units >= threshold))


@step
def probe(postings: Array, start: int, end: int, row: int) -> int:
    """The row's posting if the list has one, and otherwise another row's."""
    span, beyond = end - start, (row + 1) << COUNT_BITS
    while span > 1:
        half = span >> 1
        start = pick(postings[uintp(start + half)] < beyond, start + half, start)
        span -= half
    return int64(postings[uintp(start)])


@step
def size_class(size: int) -> int:
    return math.frexp(float(size))[1]


@step
def order_by_size(lists: Array, first: int, last: int, classes: Array, order: Array) -> int:
    """Put the entries with a list into `order`, roughly shortest first. Returns their number."""
    for size in range(len(classes)):
        classes[size] = 0
    for entry in range(first, last):
        classes[size_class(lists[entry, END] - lists[entry, START])] += 1
    classes[0] = 0
    for size in range(1, len(classes)):
        classes[size] += classes[size - 1]
    for entry in range(first, last):
        size = size_class(lists[entry, END] - lists[entry, START])
        if size:
            order[classes[size - 1]] = entry
            classes[size - 1] += 1
    return int64(classes[len(classes) - 1])


@kernel
def rank_segment(
    query_offsets: Array,
    weights: Array,
    lists: Array,
    floors: Array,
    top: int,
    postings: Array,
    lengths: Array,
    inverse_mean: float,
    peak_factor: float,
    id_codes: Array,
    id_offsets: Array,
    scratch: Array,
) -> tuple[Array, Array, Array]:
    """Each query's `top` rows among those that score its floor: offsets, rows and scores.

    Short lists are read first. `threshold` is a score that `top` rows already have, and
    `remaining` the most that the unread lists could add to a row. Once that is the smaller, no new
    row can win: the long lists then only add to candidates, and those out of reach are dropped.
    """
    offsets = np.zeros(len(query_offsets), np.int64)
    heap = np.empty(min(top, len(lengths)), np.int64)
    rows = np.empty(len(floors) * len(heap), np.int64)
    scores = np.empty(len(rows), np.float64)
    order = np.empty(len(weights), np.int64)
    bounds = np.empty(len(weights), np.int64)
    classes = np.empty(SIZE_CLASSES, np.int64)
    for query in range(len(floors)):
        first, last = query_offsets[query], query_offsets[query + 1]
        most = 0.0
        for entry in range(first, last):
            most += weights[entry] * (K1 + 1)
        # A power of two, so that scores turn into units and back exactly.
        scale = math.ldexp(float(FULL_SCORE), -math.frexp(most)[1])
        list_count = order_by_size(lists, first, last, classes, order)
        remaining = 0
        for turn in range(list_count):
            peak = lists[order[turn], PEAK] * peak_factor / PEAK_SCALE
            bounds[turn] = math.ceil(weights[order[turn]] * scale * peak)
            remaining += bounds[turn]

        threshold = max(int(floors[query] * scale), 1)
        candidates = leaders = int64(0)
        for turn in range(list_count):
            entry = order[turn]
            start, end, weight = lists[entry, START], lists[entry, END], weights[entry] * scale
            if leaders >= len(heap) and end - start > 8 * leaders + 64:
                heap_leaders(scratch, leaders, heap, False, id_codes, id_offsets)
                threshold = heap[0] >> ROW_BITS
                leaders = keep_from(scratch, LEADERS, leaders, threshold, False)
            if remaining >= threshold:
                for index in range(start, end):
                    posting = int64(postings[uintp(index)])
                    row = posting >> COUNT_BITS
                    units = units_of(posting, weight, lengths, inverse_mean)
                    scratch[CANDIDATES, uintp(candidates)] = row
                    candidates += (scratch[SCORES, uintp(row)] == 0) & (units > 0)
                    leaders = credit(scratch, row, units, threshold, leaders)
            else:
                if 2 * (end - start) > candidates:
                    least = threshold - remaining
                    candidates = keep_from(scratch, CANDIDATES, candidates, least, True)
                probing = candidates * PROBE_COST < end - start
                for index in range(candidates if probing else 0):
                    row = int64(scratch[CANDIDATES, uintp(index)])
                    posting = probe(postings, start, end, row)
                    units = units_of(posting, weight, lengths, inverse_mean)
                    units = pick(posting >> COUNT_BITS == row, units, 0)
                    leaders = credit(scratch, row, units, threshold, leaders)
                for index in range(start, start if probing else end):
                    posting = int64(postings[uintp(index)])
                    if scratch[SCORES, uintp(posting >> COUNT_BITS)]:
                        units = units_of(posting, weight, lengths, inverse_mean)
                        leaders = credit(scratch, posting >> COUNT_BITS, units, threshold, leaders)
            remaining -= bounds[turn]

        size = heap_leaders(scratch, leaders, heap, True, id_codes, id_offsets)
        offsets[query + 1] = offsets[query] + size
        for place in range(size - 1, -1, -1):
            rows[offsets[query] + place] = heap[0] & ROW_MASK
            scores[offsets[query] + place] = (heap[0] >> ROW_BITS) / scale
            sink(heap, place, int64(0), heap[place], True, id_codes, id_offsets)
        for index in range(candidates):
            scratch[SCORES, uintp(scratch[CANDIDATES, index])] = 0
    return offsets, rows, scores


@kernel
def merge_rankings(
    old_offsets: Array,
    old_places: Array,
    old_scores: Array,
    old_codes: Array,
    old_starts: Array,
    new_offsets: Array,
    new_rows: Array,
    new_scores: Array,
    segment: int,
    id_codes: Array,
    id_offsets: Array,
    top: int,
    floors: Array,
) -> tuple[Array, Array, Array, Array, Array]:
    """Merge a segment's rows into the arrays of a `Ranking`, and raise the queries' `floors`."""
    new_count = new_offsets[len(floors)]
    room = len(old_codes)
    for new in range(new_count):
        room += id_offsets[new_rows[new] + 1] - id_offsets[new_rows[new]] + 1
    offsets = np.zeros(len(new_offsets), np.int64)
    places = np.empty(len(old_places) + new_count, np.int64)
    scores = np.empty(len(places), np.float64)
    codes = np.zeros(room, np.uint32)
    starts = np.zeros(len(places) + 1, np.int64)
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
            places[count] = old_places[old] if take_old else segment << ROW_BITS | new_rows[new]
            scores[count] = old_scores[old] if take_old else new_scores[new]
            old += take_old
            new += not take_old
            count += 1
        offsets[query + 1] = count
        if count - offsets[query] == top:
            floors[query] = scores[count - 1]
    return offsets, places[:count], scores[:count], codes[: starts[count]], starts[: count + 1]
