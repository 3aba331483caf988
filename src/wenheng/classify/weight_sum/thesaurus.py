"""Synonym groups as columns of a vocabulary."""

from itertools import chain

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of, span_indices
from wenheng.text.analyzer import Analyzer
from wenheng.text.synonyms import Groups
from wenheng.vectors.vocabulary import Vocabulary

# A list up to this long is the user's own. A general thesaurus has many rare words, which would
# cut ordinary text wrongly if each always won.
MAX_OWN_WORDS = 10_000


def keeping_whole(analyzer: Analyzer, groups: Groups) -> Analyzer:
    """An analyzer that leaves each of the user's synonyms in one piece, so that it can be found."""
    words = list(dict.fromkeys(chain.from_iterable(groups)))
    if not 0 < len(words) <= MAX_OWN_WORDS:
        return analyzer
    pieces = analyzer.segment_many(words)
    split = [word for word, parts in zip(words, pieces, strict=True) if len(parts) > 1]
    return Analyzer([*analyzer.words, *split], stem=analyzer.stem) if split else analyzer


def synonym_pairs(groups: Groups, analyzer: Analyzer, vocabulary: Vocabulary) -> Array:
    """Two rows of columns: a counted word above each of its synonyms, sorted and distinct.

    Synonyms that the vocabulary lacks are added to it.
    """
    words = list(chain.from_iterable(groups))
    if not words:
        return np.zeros((2, 0), np.int64)
    columns = vocabulary.add_words(list(map(analyzer.term_of, words)), words).astype(np.int64)
    offsets = offsets_of(np.fromiter(map(len, groups), np.int64))
    counted = np.flatnonzero(vocabulary.df[columns] > 0)
    their_groups = rows_of(offsets)[counted]
    members, ends = span_indices(offsets[their_groups], offsets[their_groups + 1])
    keys = np.unique(np.repeat(columns[counted], np.diff(ends)) << 32 | columns[members])
    pairs = np.stack([keys >> 32, keys & 0xFFFFFFFF])
    return pairs[:, pairs[0] != pairs[1]]
