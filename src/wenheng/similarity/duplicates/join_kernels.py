"""The exact cosine join: bound every pair from its rarest terms, and score the few that remain.

All rows put their terms in one order, rarest first. A row's head is its first terms, and its tail
is the rest, whose norm is below the threshold. Two rows whose heads share no term cannot reach the
threshold, since all that they share lies in the tail of one. So only heads are indexed.

After a term that both heads hold, the cosine is at most

    the products so far + max(tail of x * rest of y, rest of x * tail of y),

where "rest" is the norm of a row after that term, provided that the heads share no later term.
A pair is scored in full as soon as this reaches the threshold at any term, so at the last one at
the latest, and if it also passes a second bound: a row's sketch holds the norms of its terms in
64 buckets, and the product of two sketches is at least the cosine.

The bounds are small integers that are always rounded up: they can let too much through, but never
too little.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, pick, step
from wenheng.similarity.vector_kernels import cosine_with, spread
from wenheng.vectors.weighting import Rows

# A posting is one int64: the row, above three fields that hold its weight, rest and tail.
FIELD_BITS = 11
FIELD_MASK = (1 << FIELD_BITS) - 1
UNIT = FIELD_MASK - 1
REST_SHIFT = FIELD_BITS
WEIGHT_SHIFT = 2 * FIELD_BITS
ROW_SHIFT = 3 * FIELD_BITS
# A row's tally is one int64: the number of the query above the products so far. So an earlier
# query's tally is smaller than any of this one's, and tallies never need clearing.
QUERY_SHIFT = 40
SCORED = 1 << (QUERY_SHIFT - 1)
# A sketch fills one cache line.
BUCKETS = 64
SKETCH_UNIT = 254


class PostingLists(NamedTuple):
    """List i is `postings[offsets[i]:offsets[i + 1]]`."""

    offsets: Array
    postings: Array


class JoinIndex(NamedTuple):
    rows: Rows
    heads: Rows  # Each row's head, with postings for values.
    by_column: PostingLists  # The same postings, of the indexed rows only.
    sketches: Array


class Search(NamedTuple):
    """The state of one row's search."""

    tallies: Array  # By row.
    stop: int  # Postings from this one up are of rows that are not wanted.
    blank: int  # The tally of a row that shares no term yet.
    goal: int  # The threshold, as a tally.


@step
def round_up(norm: float) -> int:
    return int64(norm * UNIT) + 1


@kernel
def cut_heads(
    offsets: Array, columns: Array, values: Array, order: Array, first_row: int, tail_norm: float
) -> tuple[Array, Array, Array]:
    """The length of each row's head, and the heads' columns and postings.

    `offsets` are those of a block of rows, and `order` lists its entries rarest first in each.
    """
    lengths = np.empty(len(offsets) - 1, np.int64)
    head_columns = np.empty(len(order), np.int32)
    postings = np.empty(len(order), np.int64)
    size = 0
    for row in range(len(lengths)):
        first = size
        place, end = offsets[row] - offsets[0], offsets[row + 1] - offsets[0]
        left, rest = 1.0, 1.0
        while place < end and rest > tail_norm:
            entry = offsets[0] + order[place]
            left -= values[entry] * values[entry]
            rest = math.sqrt(max(left, 0.0))
            head_columns[size] = columns[entry]
            postings[size] = round_up(values[entry]) << WEIGHT_SHIFT | round_up(rest) << REST_SHIFT
            size += 1
            place += 1
        for posting in range(first, size):
            postings[posting] |= (first_row + row) << ROW_SHIFT | round_up(rest)
        lengths[row] = size - first
    return lengths, head_columns[:size], postings[:size]


@kernel
def sketch_rows(offsets: Array, columns: Array, values: Array, sketches: Array) -> None:
    squares = np.zeros(BUCKETS, np.float64)
    for row in range(len(sketches)):
        for entry in range(uintp(offsets[row]), uintp(offsets[row + 1])):
            squares[uintp(columns[entry] & (BUCKETS - 1))] += values[entry] * values[entry]
        for bucket in range(BUCKETS):
            sketches[row, bucket] = math.ceil(math.sqrt(squares[bucket]) * SKETCH_UNIT)
            squares[bucket] = 0.0


@step
def sketch_product(sketches: Array, one: int, other: int) -> int:
    total = 0
    for bucket in range(BUCKETS):
        total += int64(sketches[uintp(one), bucket]) * int64(sketches[uintp(other), bucket])
    return total


@kernel
def sort_postings(head_columns: Array, heads: Array, cursors: Array, postings: Array) -> None:
    """Sort the heads' postings by column, given where each column starts. Rows stay in order."""
    for entry in range(len(head_columns)):
        column = uintp(head_columns[entry])
        postings[uintp(cursors[column])] = heads[entry]
        cursors[column] += 1


@step
def next_candidate(postings: Array, place: int, end: int, search: Search, own: int) -> int:
    """Tally postings until one's bound reaches the goal, and return its place; or else `end`.

    `own` is the query's posting for this term.
    """
    tallies, stop, blank, goal = search
    weight, rest = own >> WEIGHT_SHIFT & FIELD_MASK, own >> REST_SHIFT & FIELD_MASK
    tail = own & FIELD_MASK
    while place < end:
        posting = postings[uintp(place)]
        if posting >= stop:
            return end
        row = uintp(posting >> ROW_SHIFT)
        tally = pick(tallies[row] > blank, tallies[row], blank)
        tally += weight * (posting >> WEIGHT_SHIFT & FIELD_MASK)
        tallies[row] = tally
        one, other = tail * (posting >> REST_SHIFT & FIELD_MASK), rest * (posting & FIELD_MASK)
        if goal <= tally + pick(one > other, one, other) < blank + SCORED:
            return place
        place += 1
    return end


@kernel
def probe(
    index: JoinIndex, queries: Array, below: Array, threshold: float, limit: int, most_reads: int
) -> tuple[Array, Array, Array]:
    """For each query, the rows under its `below` that reach the threshold: at most `limit`.

    Returns how many each query found, and their rows and scores. Those that share a query's
    rarest terms are found first. After `most_reads` postings and entries, it starts no new query.
    """
    offsets, columns, values = index.rows
    head_offsets, head_columns, heads = index.heads
    posting_offsets, postings = index.by_column
    counts = np.zeros(len(queries), np.int64)
    rows = np.empty(len(queries) * limit, np.int64)
    scores = np.empty(len(queries) * limit, np.float64)
    tallies = np.zeros(len(offsets) - 1, np.int64)
    dense = np.zeros(len(posting_offsets) - 1, np.float64)
    sketch_goal = int64(threshold * SKETCH_UNIT * SKETCH_UNIT)
    found = reads = 0
    for number in range(len(queries)):
        query = queries[number]
        blank = (number + 1) << QUERY_SHIFT
        goal = blank + int64(threshold * UNIT * UNIT)
        search = Search(tallies, below[number] << ROW_SHIFT, blank, goal)
        is_spread = False
        for head in range(head_offsets[query], head_offsets[query + 1]):
            column = head_columns[head]
            place, end = posting_offsets[column], posting_offsets[column + 1]
            while counts[number] < limit:
                candidate = next_candidate(postings, place, end, search, heads[head])
                reads, place = reads + candidate - place + 1, candidate
                if place == end:
                    break
                row = postings[place] >> ROW_SHIFT
                place += 1
                tallies[row] += SCORED
                if sketch_product(index.sketches, query, row) < sketch_goal:
                    continue
                if not is_spread:
                    spread(offsets, columns, values, query, 1.0, dense)
                    is_spread = True
                score = cosine_with(offsets, columns, values, row, dense)
                reads += offsets[row + 1] - offsets[row]
                if score >= threshold:
                    rows[found], scores[found] = row, score
                    found += 1
                    counts[number] += 1
        if is_spread:
            spread(offsets, columns, values, query, 0.0, dense)
        if reads >= most_reads:
            return counts[: number + 1], rows[:found], scores[:found]
    return counts, rows[:found], scores[:found]
