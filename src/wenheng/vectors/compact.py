"""Counting with each feature listed once for a whole chunk, for rows that keep every entry.

Short texts share most of their features, so the one thread that fills the vocabulary has far less
to look up than with a `Bag`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, narrowed
from wenheng.core.threads import map_threads
from wenheng.text.lexicon import Lexicon
from wenheng.text.tokens import Tokens
from wenheng.vectors.bag import Features, typed_at
from wenheng.vectors.bag_kernels import FEATURE, SPAN, count_compactly
from wenheng.vectors.vocabulary import Tally, Vocabulary
from wenheng.vectors.weighting import Rows


class CompactBag(NamedTuple):
    tally: Tally
    counts: Rows  # Its columns are places in the tally.

    @classmethod
    def of(cls, features: Features, tokens: Tokens) -> CompactBag:
        offsets, places, counts, rows = count_compactly(
            tokens.pieces, features.wanted, features.characters
        )
        keys, spellings = rows[:, FEATURE].copy(), typed_at(tokens, rows[:, SPAN])
        tally = Tally(keys, tokens.extras, spellings, rows[:, :FEATURE], len(offsets) - 1)
        # The copies let go of the spare room behind them.
        return cls(tally, Rows(offsets, places.copy(), narrowed(counts)))


class CompactChunk(NamedTuple):
    """One chunk's counts, and the room for its entries in the weighed rows."""

    texts: slice
    counts: Rows
    column_of_place: Array
    columns: Array
    values: Array


class CompactCorpus:
    """Holds every text's counts until the idf is known."""

    def __init__(self, lexicon: Lexicon, bags: Iterable[CompactBag]) -> None:
        self.vocabulary = Vocabulary(lexicon)
        self._chunks = deque((counts, self.vocabulary.add_tally(tally)) for tally, counts in bags)

    def weigh(self, fill: Callable[[CompactChunk], None]) -> Rows:
        """The rows that `fill` makes, on every core. This uses up the counts."""
        entries = sum(len(counts.columns) for counts, _ in self._chunks)
        offsets = np.zeros(self.vocabulary.text_count + 1, np.int64)
        rows = Rows(offsets, np.empty(entries, np.int32), np.empty(entries))
        deque(map_threads(fill, self._parts(rows)), 0)
        return rows

    def _parts(self, rows: Rows) -> Iterator[CompactChunk]:
        first = 0
        while self._chunks:
            counts, column_of_place = self._chunks.popleft()
            last = first + len(counts.offsets) - 1
            rows.offsets[first : last + 1] = rows.offsets[first] + counts.offsets
            own = slice(rows.offsets[first], rows.offsets[last])
            yield CompactChunk(
                slice(first, last), counts, column_of_place, rows.columns[own], rows.values[own]
            )
            first = last
