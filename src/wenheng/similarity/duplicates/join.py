"""`Join`: every pair of rows at or above a threshold. `join_kernels` explains how."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of
from wenheng.core.threads import map_threads, thread_count
from wenheng.similarity.blocks import MOST_READS, blocks, steps
from wenheng.similarity.duplicates.join_kernels import (
    BUCKETS,
    JoinIndex,
    PostingLists,
    cut_heads,
    probe,
    sketch_rows,
    sort_postings,
)
from wenheng.similarity.vectors import TextVectors
from wenheng.vectors.weighting import Rows

# How far a tail's norm stays below the threshold. Any margin is exact; a wider one means more
# postings to read and fewer pairs to score.
TAIL_MARGIN = 0.04
# A row with this many matches is crowded: the rest of them are looked for only on demand.
CROWD = 32

_BLOCK_ENTRIES = 1 << 16
# Each call of the kernel clears scratch space for all rows, so a large join makes few calls.
_CALLS = 32
_LEAST_QUERIES = 256
_MOST_MATCHES = 1 << 22


class Matches(NamedTuple):
    """Query i matches `rows[offsets[i]:offsets[i + 1]]`."""

    offsets: Array
    rows: Array
    scores: Array

    def of(self, number: int) -> tuple[Array, Array]:
        part = slice(self.offsets[number], self.offsets[number + 1])
        return self.rows[part], self.scores[part]


class Join:
    """An index of the first `indexed` rows, which any row can be looked up in."""

    def __init__(self, vectors: TextVectors, threshold: float, indexed: int) -> None:
        self._rows, self._threshold, self._indexed = vectors.rows, threshold, indexed
        self._ranks = _ranks(vectors)
        self._sketches = np.empty((len(vectors), BUCKETS), np.uint8)
        prepared = map_threads(self._prepare, blocks(self._rows.offsets, _BLOCK_ENTRIES))
        lengths, head_columns, head_postings = map(np.concatenate, zip(*prepared, strict=True))
        heads = Rows(offsets_of(lengths), head_columns, head_postings)

        columns = head_columns[: heads.offsets[indexed]]
        parts = steps(len(columns))
        sizes = np.zeros(vectors.width, np.int64)
        for part in parts:
            sizes += np.bincount(columns[part], minlength=vectors.width)
        offsets = offsets_of(sizes)
        postings, cursors = np.empty(len(columns), np.int64), offsets.copy()
        for part in parts:
            sort_postings(columns[part], head_postings[part], cursors, postings)
        self._index = JoinIndex(self._rows, heads, PostingLists(offsets, postings), self._sketches)

    def first_matches(self, queries: Array, below: Array) -> Matches:
        """Each query's matches among the rows under its `below`, up to CROWD of them."""
        block = min(max(len(queries) // _CALLS, _LEAST_QUERIES), _MOST_MATCHES // CROWD)
        return self._probe(queries, below, CROWD, block)

    def all_matches(
        self, queries: Array, below: Array, first: Matches
    ) -> Iterator[tuple[int, Array, Array]]:
        """Complete `first`: the number, rows and scores of each query that has a match.

        Only a few crowded queries' matches are held at a time.
        """
        counts = np.diff(first.offsets)
        crowded = counts == CROWD
        block = max(1, _MOST_MATCHES // max(self._indexed, 1))
        crowd, bounds = queries[crowded], below[crowded]
        completed = (
            self._probe(crowd[part], bounds[part], self._indexed, block)
            for part in steps(len(crowd), 2 * thread_count() * block)
        )
        each = (part.of(number) for part in completed for number in range(len(part.offsets) - 1))
        for number in np.flatnonzero(counts).tolist():
            yield number, *(next(each) if crowded[number] else first.of(number))

    def _probe(self, queries: Array, below: Array, limit: int, block: int) -> Matches:
        """What a query costs is not known beforehand, so a block may take several rounds."""

        def work(part: range) -> tuple[Array, Array, Array]:
            own = slice(part.start, part.stop)
            counts, rows, scores = probe(
                self._index, queries[own], below[own], self._threshold, limit, MOST_READS
            )
            return counts, rows.copy(), scores.copy()  # Copying frees the unused capacity.

        found: dict[int, tuple[Array, Array, Array]] = {}
        left = [range(len(queries))[part] for part in steps(len(queries), block)]
        while left:
            found.update(zip((part.start for part in left), map_threads(work, left), strict=True))
            left = [rest for part in left if (rest := part[len(found[part.start][0]) :])]
        ordered = [found[start] for start in sorted(found)]
        counts, rows, scores = map(np.concatenate, zip(*ordered, strict=True))
        return Matches(offsets_of(counts), rows, scores)

    def _prepare(self, block: slice) -> tuple[Array, ...]:
        """Sketch a block of rows, and cut their heads."""
        first, last = block.start, block.stop
        offsets, columns, values = self._rows
        offsets = offsets[first : last + 1]
        sketch_rows(offsets, columns, values, self._sketches[first:last])
        ranks = self._ranks.take(columns[offsets[0] : offsets[-1]])
        # Sorting one integer made of row, rank and place is several times faster than an argsort.
        place_bits = len(ranks).bit_length()
        order = rows_of(offsets).astype(np.int64)
        order *= len(self._ranks)
        order += ranks
        order <<= place_bits
        order |= np.arange(len(ranks))
        order.sort()
        order &= (1 << place_bits) - 1
        tail_norm = max(self._threshold - TAIL_MARGIN, self._threshold / 2)
        heads = cut_heads(offsets, columns, values, order, first, tail_norm)
        return tuple(part.copy() for part in heads)


def _ranks(vectors: TextVectors) -> Array:
    """Each column's place in the order of heads: rare and heavy terms come first."""
    order = np.argsort(vectors.vocabulary.df / (np.maximum(*vectors.weights.T) ** 2 + 1e-9))
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks
