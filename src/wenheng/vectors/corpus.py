"""`Corpus`: texts counted into one vocabulary, and weighed. Every job that fits starts here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wenheng.core.arrays import Array, narrowed
from wenheng.core.threads import map_threads
from wenheng.text.lexicon import Lexicon
from wenheng.vectors.bag import Bag
from wenheng.vectors.idf import blended_idf
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Rows, Weighting


class Corpus:
    """Holds every text's counts until the idf is known. `Vocabulary.of` keeps only their sums."""

    def __init__(self, lexicon: Lexicon, bags: Iterable[Bag]) -> None:
        self.vocabulary = Vocabulary(lexicon)
        self._chunks = [
            Rows(bag.offsets, self.vocabulary.add(bag), narrowed(bag.counts)) for bag in bags
        ]
        self._entries = sum(len(rows.columns) for rows in self._chunks)

    def counts(self) -> Rows:
        """The int32 counts. This and `weigh` each use them up."""
        return Rows.stack(self._drain(), self._entries, "int32")

    def weigh(self, weigh_chunk: Callable[[Rows], Rows]) -> Rows:
        """The rows that `weigh_chunk` makes of each chunk's counts, on every core."""
        weighed = map_threads(lambda rows: weigh_chunk(_widened(rows)), self._drain())
        return Rows.stack(weighed, self._entries)

    def _drain(self) -> Iterator[Rows]:
        self._chunks.reverse()
        while self._chunks:
            yield self._chunks.pop()


def idf_of(
    vocabulary: Vocabulary, table: IdfTable | None, formula: Weighting | None = None
) -> Array:
    """Each column's idf, from `table` if there is one, and otherwise from the vocabulary's texts.

    Their counts go through `formula`. With none, they are blended with the built-in background.
    """
    if table:
        return table.idf_of_keys(vocabulary.keys, vocabulary.extras, formula)
    if formula:
        return formula.idf_of(vocabulary.df, vocabulary.text_count)
    return blended_idf(vocabulary)


def _widened(counts: Rows) -> Rows:
    return counts._replace(values=counts.values.astype(np.int32))
