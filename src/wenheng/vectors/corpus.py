"""`Corpus`: texts counted into one vocabulary, and weighed. Every job that fits starts here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np

from wenheng.core.arrays import Array, offsets_of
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
            Rows(bag.offsets, self.vocabulary.add(bag), _narrowed(bag.counts)) for bag in bags
        ]
        self._ends = offsets_of(np.array([len(rows.columns) for rows in self._chunks], np.int64))

    def counts(self) -> Rows:
        """The int32 counts. This, `weigh` and `weigh_in_place` each use them up."""
        return Rows.stack(self._drain(), self._ends[-1], "int32")

    def weigh(self, weigh_chunk: Callable[[Rows], Rows]) -> Rows:
        """The rows that `weigh_chunk` makes of each chunk's counts, on every core."""
        weighed = map_threads(lambda rows: weigh_chunk(_widened(rows)), self._drain())
        return Rows.stack(weighed, self._ends[-1])

    def weigh_in_place(self, fill: Callable[[Rows, slice, Array], None]) -> Rows:
        """`weigh` with no copying, where every entry stays.

        `fill` gets a chunk's counts, the positions of its texts, and the weights to fill in.
        """
        columns, weights = np.empty(self._ends[-1], np.int32), np.empty(self._ends[-1])
        sizes = np.array([len(rows.offsets) - 1 for rows in self._chunks], np.int64)

        def work(chunk: tuple[Rows, tuple[int, int], tuple[int, int]]) -> Array:
            counts, texts, (start, end) = chunk
            columns[start:end] = counts.columns
            fill(_widened(counts), slice(*texts), weights[start:end])
            offsets: Array = counts.offsets[1:] + start
            return offsets

        chunks = zip(self._drain(), pairwise(offsets_of(sizes)), pairwise(self._ends), strict=True)
        return Rows(np.concatenate([self._ends[:1], *map_threads(work, chunks)]), columns, weights)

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


def _narrowed(counts: Array) -> Array:
    """Most counts fit in a byte. The copy also lets go of the spare room behind them."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def _widened(counts: Rows) -> Rows:
    return counts._replace(values=counts.values.astype(np.int32))
