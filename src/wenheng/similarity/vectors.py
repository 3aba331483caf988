"""`TextVectors`: the unit vectors that `compare` and `find_duplicates` both score."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TypedDict

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of, span_indices
from wenheng.core.errors import InputError, check_count, check_type
from wenheng.core.threads import map_threads
from wenheng.similarity.blocks import MOST_READS, steps
from wenheng.similarity.distinct import collapse
from wenheng.similarity.spelling import Respeller
from wenheng.similarity.term_weights import LONG_WORDS, reweighed, shortness_of, weight_table
from wenheng.similarity.vector_kernels import count_words, pair_cosines, weigh_by_length
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import CHUNK_ROWS, regrouped
from wenheng.text.characters import HAN
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.stop_words import StopList
from wenheng.text.strings import Strings, StringTable, text_of
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.background import background_idf
from wenheng.vectors.compact import CompactBag, CompactChunk, CompactCorpus
from wenheng.vectors.corpus import Corpus, idf_of
from wenheng.vectors.idf import blend
from wenheng.vectors.keys import WORD
from wenheng.vectors.options import Idf, Options
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Rows, Weighting

_PAIRS_AT_A_TIME = 1 << 16
_EXPLAINED_AT_A_TIME = 512
_WANTED_CHUNKS = 4
_LEAST_CHUNK_ROWS = 768


class ScoringOptions(TypedDict, total=False):
    """The keyword arguments of `compare`."""

    analyzer: Analyzer | None
    stop_words: StopList | None
    synonyms: SynonymList | None
    idf: Idf | None
    weighting: Weighting | None
    max_terms: int | None


class TextVectors:
    """A unit vector for each distinct text. `compare` describes the options.

    A term's weight is (1 + ln count) times its idf times a factor from `term_weights`.
    """

    def __init__(
        self,
        texts: list[str],
        options: Options,
        weighting: Weighting | None = None,
        max_terms: int | None = None,
    ) -> None:
        check_type("weighting", weighting, Weighting)
        if max_terms is not None:
            check_count("max_terms", max_terms)
            if weighting is None:
                raise InputError(
                    "belongs to the textbook's method",
                    about="max_terms",
                    advice="give {weighting} too",
                )
        self.options = options
        self._respeller = None if weighting else Respeller(options)
        if weighting:  # The textbook counts a text as often as it is given.
            self.texts, self.row_of = texts, np.arange(len(texts))
        else:
            self.texts, _, self.row_of = collapse(texts)
        """The distinct texts in order of first appearance, and each given text's row."""
        weighed = self._weigh_words(weighting, max_terms) if weighting else self._weigh_by_length()
        self.vocabulary, self.rows, self._words, self.weights = weighed
        """`_words` is each text's number of words, and `weights` comes from `weight_table`."""
        self._shortness = shortness_of(self._words)
        longest = int((self.rows.offsets[1:] - self.rows.offsets[:-1]).max(initial=0))
        self._pairs_at_a_time = min(_PAIRS_AT_A_TIME, MOST_READS // (longest + 1) + 1)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def width(self) -> int:
        return len(self.vocabulary)

    def as_counted(self, row: int) -> str:
        """A text with its names and synonyms respelled."""
        texts, options = self._respelled([self.texts[row]]), self.options
        return text_of(options.features().tokenize(texts).typed) if options.synonyms else texts[0]

    def scores(self, lefts: Array, rights: Array) -> Array:
        """The score of each pair of int64 rows: their cosine, with the shorter one `reweighed`."""

        def score(part: slice) -> Array:
            pairs = lefts[part], rights[part]
            wanted = reweighed(self._words, self._shortness, *pairs)
            return pair_cosines(*self.rows, self._shortness, self.weights, *pairs, wanted)

        return np.concatenate(list(map_threads(score, steps(len(lefts), self._pairs_at_a_time))))

    def shares(self, lefts: Array, rights: Array) -> Iterator[Rows]:
        """The columns that each pair of rows shares, and the part of its score that each carries.

        They come for a block of pairs at a time.
        """
        for part in steps(len(lefts), min(self._pairs_at_a_time, _EXPLAINED_AT_A_TIME)):
            both = lefts[part], rights[part]
            pairs, columns, products = _common_entries(self.rows, *both)
            own = np.maximum(*(self._shortness[side] for side in both))
            used = reweighed(self._words, self._shortness, *both)
            as_long, as_short = self.weights[columns].T
            had, wanted = (as_long * (1 - s[pairs]) + as_short * s[pairs] for s in (own, used))
            kept = wanted > 0
            pairs, products = pairs[kept], (products * wanted)[kept] / had[kept]
            totals = np.bincount(pairs, products, len(own))
            factors = self.scores(*both) / np.where(totals, totals, 1)
            offsets = pairs.searchsorted(np.arange(len(own) + 1))
            yield Rows(offsets, columns[kept], products * factors[pairs])

    def _respelled(self, texts: list[str]) -> list[str]:
        return self._respeller.respelled(texts) if self._respeller else texts

    def _weigh_by_length(self) -> tuple[Vocabulary, Rows, Array, Array]:
        features = self.options.features(("words", "chars", "letter_triples"), HAN)
        lengths = [np.zeros(0, np.int64)]

        def count_chunk(chunk: list[str]) -> tuple[CompactBag, Array]:
            tokens = features.tokenize(self._respelled(chunk))
            function_words = _function_words().find(tokens.extras)
            words = count_words(tokens.pieces, features.lexicon.size, function_words)
            return CompactBag.of(features, tokens), words

        def bags() -> Iterator[CompactBag]:
            for bag, words in map_threads(count_chunk, _many_chunks(self.texts)):
                lengths.append(words)
                yield bag

        corpus = CompactCorpus(features.lexicon, bags())
        vocabulary, words = corpus.vocabulary, np.concatenate(lengths)
        idf = idf_of(vocabulary, self.options.idf)
        short_count = int(np.count_nonzero(words < LONG_WORDS))
        if short_count < len(self) and not self.options.idf:  # Only they had characters counted.
            parts = np.flatnonzero(vocabulary.kinds != WORD)
            background = background_idf(features.lexicon, vocabulary.keys[parts], vocabulary.extras)
            idf[parts] = blend(background, vocabulary.df[parts], short_count)
        weights = weight_table(vocabulary, idf, self.options.analyzer)

        def fill(part: CompactChunk) -> None:
            texts, (offsets, places, counts), *rest = part
            shortness = shortness_of(words[texts])
            weigh_by_length(weights, shortness, offsets, places, counts.astype(np.int32), *rest)

        return vocabulary, corpus.weigh(fill), words, weights

    def _weigh_words(
        self, weighting: Weighting, max_terms: int | None
    ) -> tuple[Vocabulary, Rows, Array, Array]:
        features, table = self.options.features(), self.options.idf
        corpus = Corpus(features.lexicon, features.bags(self.texts))
        idf, unit = idf_of(corpus.vocabulary, table, weighting), replace(weighting, norm="l2")
        mean_length = (table or corpus.vocabulary).mean_length
        rows = corpus.weigh(lambda counts: unit.weigh(counts, idf, mean_length))
        rows = rows if max_terms is None else _heaviest(rows, max_terms)
        return corpus.vocabulary, rows, np.zeros(len(self), np.int64), np.column_stack((idf, idf))


@cache
def _function_words() -> StringTable:
    return StringTable.of(Strings.of(list(ENGLISH_FUNCTION_WORDS)))


def _many_chunks(texts: list[str]) -> Iterator[list[str]]:
    """A few thousand short texts would fit in one chunk, and leave the other cores idle."""
    rows = min(max(len(texts) // _WANTED_CHUNKS + 1, _LEAST_CHUNK_ROWS), CHUNK_ROWS)
    for start in range(0, len(texts), rows):
        yield from regrouped([texts[start : start + rows]])


def _common_entries(rows: Rows, lefts: Array, rights: Array) -> tuple[Array, Array, Array]:
    """In order, each pair's number, a column of both its rows, and the product of their values.

    A long row is read once, however many short ones it is paired with.
    """
    offsets, columns, values = rows
    is_short = offsets[lefts + 1] - offsets[lefts] < offsets[rights + 1] - offsets[rights]
    shorter = np.where(is_short, lefts, rights)
    longer, places = np.unique(np.where(is_short, rights, lefts), return_inverse=True)
    ours, our_ends = span_indices(offsets[shorter], offsets[shorter + 1])
    theirs, their_ends = span_indices(offsets[longer], offsets[longer + 1])
    is_wanted = np.isin(columns[theirs], columns[ours], kind="table")
    theirs, pairs = theirs[is_wanted], rows_of(our_ends)
    keys = rows_of(their_ends)[is_wanted].astype(np.int64) << 32 | columns[theirs]
    order, sought = keys.argsort(), places[pairs] << 32 | columns[ours]
    keys = np.append(keys[order], -1)
    at = keys[:-1].searchsorted(sought)
    found = np.flatnonzero(keys[at] == sought)
    found = found[np.lexsort((sought[found], pairs[found]))]
    ours, theirs = ours[found], theirs[order[at[found]]]
    return pairs[found], columns[ours], values[ours] * values[theirs]


def _heaviest(weighed: Rows, most: int) -> Rows:
    """Each row cut to its `most` heaviest entries, and of unit length again."""
    rows = rows_of(weighed.offsets)
    order = np.lexsort((weighed.columns, -weighed.values, rows))
    kept = order[np.arange(len(order)) - weighed.offsets[rows] < most]
    values = weighed.values[kept]
    values /= np.sqrt(np.bincount(rows[kept], values**2))[rows[kept]]
    offsets = offsets_of(np.minimum(np.diff(weighed.offsets), most))
    return Rows(offsets, weighed.columns[kept], values)
