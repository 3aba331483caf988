"""Synonym groups as columns of a vocabulary."""

from itertools import chain

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of, span_indices
from wenheng.text.analyzer import Analyzer
from wenheng.text.synonyms import Groups
from wenheng.vectors.vocabulary import Vocabulary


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
