"""The textbook's method: the single words with the highest tf times idf."""

from dataclasses import replace
from typing import Any

import numpy as np

from wenheng.core.arrays import Array, rows_of, span_indices
from wenheng.core.estimator import not_fitted
from wenheng.core.top_k_kernels import best_of_rows
from wenheng.keywords.candidates.roles import STANDS_ALONE
from wenheng.keywords.candidates.units import WordFilter
from wenheng.keywords.results import ChunkKeywords, KeywordFigures
from wenheng.vectors.background import background_idf
from wenheng.vectors.bag import Bag, Features
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.keys import SPAN_MASK, SPAN_SHIFT, WORD_BITS
from wenheng.vectors.weighting import Rows, Weighting

# As in jieba. The idf is not this weighting's: see `PlainMethod._idf`.
_DEFAULT_WEIGHTING = Weighting(tf="relative", norm=None)


class PlainMethod:
    """Every term counts towards a text's length and norm, but only content words are returned."""

    def __init__(
        self,
        words: WordFilter,
        table: IdfTable | None,
        formula: Weighting | None,
    ) -> None:
        options = words.options
        self._features = Features(options.analyzer, stop_words=options.stop_words)
        self._words, self._table = words, table
        self._formula, self._weighting = formula, formula or _DEFAULT_WEIGHTING
        if formula and not table and (formula.tf == "bm25" or formula.idf not in (None, "none")):
            raise not_fitted("this weighting needs the counts of a corpus")
        self._mean_length = table.mean_length if table and formula else 1.0

    def find(self, chunk: list[Any], top: int) -> ChunkKeywords:
        tokens = self._features.tokenize(chunk)
        roles = self._words.read(tokens)  # This merges the synonyms, and keeps their spelling.
        bag = self._features.count(tokens)
        idf = self._idf(bag)
        offsets, entries, weights = self._weigh(bag, self._weighting, idf)
        weights *= self._may_be_keyword(bag, roles)[entries]
        offsets, best = best_of_rows(offsets, weights, top)
        chosen = entries[best]

        def evidence() -> KeywordFigures:
            tf = self._weigh(bag, replace(self._weighting, norm=None), np.ones(len(idf))).values
            return KeywordFigures(tf[chosen], idf[chosen], *_occurrences(bag, offsets, chosen))

        spans = bag.spans[chosen]
        starts, ends = (spans >> SPAN_SHIFT).astype(np.int32), (spans & SPAN_MASK).astype(np.int32)
        return ChunkKeywords(bag.tokens, offsets, starts, ends, weights[best], evidence)

    def _idf(self, bag: Bag) -> Array:
        """By the user's formula, or else by the rule that every job shares."""
        keys, extras = bag.keys, bag.tokens.extras
        if self._table:
            return self._table.idf_of_keys(keys, extras, self._formula)
        if self._formula:
            return np.ones(len(keys))
        return background_idf(bag.tokens.lexicon, keys, extras)

    def _weigh(self, bag: Bag, weighting: Weighting, idf: Array) -> Rows:
        """Each entry is its own column, so that no vocabulary is needed."""
        counts = Rows(bag.offsets, np.arange(len(idf), dtype=np.int32), bag.counts)
        return weighting.weigh(counts, idf, self._mean_length)

    def _may_be_keyword(self, bag: Bag, roles: Array) -> Array:
        """For each entry, going by its first occurrence."""
        tokens = bag.tokens
        piece_at = np.empty(len(tokens.typed), np.int32)
        piece_at[tokens.bounds[:-1]] = np.arange(len(tokens.ids), dtype=np.int32)
        pieces = piece_at.take(bag.spans >> SPAN_SHIFT)
        fit: Array = STANDS_ALONE.take(roles.take(pieces))
        return fit & self._words.in_classes(tokens, pieces)


def _occurrences(bag: Bag, offsets: Array, chosen: Array) -> tuple[Array, Array, Array]:
    tokens = bag.tokens
    by_piece = rows_of(tokens.piece_offsets).astype(np.int64) << WORD_BITS | tokens.ids
    wanted = rows_of(offsets).astype(np.int64) << WORD_BITS | bag.keys[chosen]
    order = np.argsort(by_piece, kind="stable")
    firsts = np.searchsorted(by_piece[order], wanted)
    found, found_offsets = span_indices(firsts, firsts + bag.counts[chosen])
    return found_offsets, tokens.bounds[order[found]], tokens.bounds[order[found] + 1]
