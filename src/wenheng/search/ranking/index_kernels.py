"""Searching all of an index's segments in one call.

To hand a kernel an array costs as much as to score fifty postings, and a segment has twenty. So
the segments go into a typed list once, and a search passes only that.
"""

from typing import NamedTuple

import numpy as np
from numba.typed import List

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel
from wenheng.core.simd import prefetch
from wenheng.search.ranking.clause_kernels import Matcher, QueryClauses, count_rows
from wenheng.search.ranking.max_score_kernels import (
    ROW_BITS,
    ScoringTables,
    id_follows,
    rank_segment,
)
from wenheng.search.ranking.posting_kernels import LIST_COLUMNS, InvertedIndex, find_lists
from wenheng.vectors.weighting_kernels import bm25_idf_ratio

# The size of the pool of a segment that has none, so that any row may be a hit.
NO_POOL = -1
# What follows an id in a `Ranking`: the first code past Unicode, or for a number the next.
END_OF_TEXT = 0x110000


class SegmentTables(NamedTuple):
    inverted: InvertedIndex
    scoring: ScoringTables


Segments = list[SegmentTables]
"""A typed list. Only kernels may touch it, since its methods would compile in every process."""


class QueryTerms(NamedTuple):
    """Query q has the entries `offsets[q]:offsets[q + 1]`. Word symbols refer to the words."""

    offsets: Array
    keys: Array
    weights: Array
    word_codes: Array
    word_offsets: Array


class Ranking(NamedTuple):
    """Query q has the hits `offsets[q]:offsets[q + 1]`, best first."""

    offsets: Array
    addresses: Array
    scores: Array
    id_codes: Array
    id_starts: Array


@kernel
def start_segments(first: SegmentTables) -> Segments:
    segments: Segments = List()
    segments.append(first)
    return segments


@kernel
def append_segment(segments: Segments, segment: SegmentTables) -> None:
    segments.append(segment)


@kernel
def find_terms(segments: Segments, terms: QueryTerms, rows: int) -> tuple[Array, Array]:
    """Each segment's lists, and each entry's weight times its idf, which is 0 if it is absent."""
    lists = np.empty((len(segments), len(terms.keys), LIST_COLUMNS), np.int64)
    df = np.zeros(len(terms.keys), np.int64)
    for number in range(len(segments)):
        inverted = segments[number].inverted
        find_lists(inverted, terms.keys, terms.word_codes, terms.word_offsets, lists[number], df)
    weights = np.zeros(len(df))
    for entry in range(len(df)):
        if df[entry]:
            weights[entry] = terms.weights[entry] * np.log(bm25_idf_ratio(df[entry], rows))
    return lists, weights


@kernel
def merge_rankings(
    best: Ranking,
    found: tuple[Array, Array, Array],
    segment: int,
    tables: ScoringTables,
    top: int,
    floors: Array,
) -> Ranking:
    """`best` merged with what `rank_segment` found. Raises the queries' `floors`."""
    old_offsets, old_addresses, old_scores, old_codes, old_starts = best
    new_offsets, new_rows, new_scores = found
    id_codes, id_offsets, new_count = tables.id_codes, tables.id_offsets, new_offsets[len(floors)]
    room = len(old_codes)
    for new in range(new_count):
        room += id_offsets[new_rows[new] + 1] - id_offsets[new_rows[new]] + 1
        prefetch(id_codes, id_offsets[new_rows[new]])
        prefetch(tables.id_is_number, new_rows[new])
    offsets = np.zeros(len(new_offsets), np.int64)
    addresses = np.empty(len(old_addresses) + new_count, np.int64)
    scores = np.empty(len(addresses), np.float64)
    codes = np.empty(room, np.uint32)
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
            codes[starts[count + 1] - 1] = (
                old_codes[stop] if take_old else END_OF_TEXT + tables.id_is_number[new_rows[new]]
            )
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
    return Ranking(
        offsets, addresses[:count], scores[:count], codes[: starts[count]], starts[: count + 1]
    )


@kernel
def rank_segments(
    segments: Segments,
    pool_sizes: Array,
    pools: Array,
    terms: tuple[Array, ...],
    clauses: tuple[Array, ...],
    rows: int,
    top: int,
    scratch: Array,
) -> tuple[Array, Array, Array, Array]:
    """The queries' `Ranking` without its `id_starts`, among the rows of the pools, end to end.

    `terms` and `clauses` come as plain tuples, which pass in half the time of named ones.
    """
    queries = QueryTerms(*terms)
    lists, weights = find_terms(segments, queries, rows)
    floors, nothing = np.zeros(len(queries.offsets) - 1), np.zeros(0, np.int64)
    offsets = np.zeros(len(queries.offsets), np.int64)
    best = Ranking(offsets, nothing, floors[:0], np.zeros(0, np.uint32), nothing)
    for number, size in enumerate(pool_sizes):
        if size:
            own = segments[number].scoring
            pool, pools = pools[: max(size, 0)], pools[max(size, 0) :]
            matcher = Matcher(
                QueryClauses(*clauses), weights, lists[number], own.postings, own.lengths, own.texts
            )
            found = rank_segment(own, matcher, queries.offsets, pool, floors, top, scratch)
            best = merge_rankings(best, found, number, own, top, floors)
    return best.offsets, best.addresses, best.scores, best.id_codes


@kernel
def count_hits(
    segments: Segments,
    pool_sizes: Array,
    pools: Array,
    clauses: QueryClauses,
    found: tuple[Array, Array],
    query: int,
    scratch: Array,
) -> int:
    """The number of one query's hits, given what `find_terms` found."""
    (lists, weights), total = found, 0
    for number, size in enumerate(pool_sizes):
        if size:
            own = segments[number].scoring
            pool, pools = pools[: max(size, 0)], pools[max(size, 0) :]
            matcher = Matcher(clauses, weights, lists[number], own.postings, own.lengths, own.texts)
            total += count_rows(matcher, query, pool, scratch)
    return total
