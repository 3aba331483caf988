"""How much each kind of term counts in a short text and in a long one.

Two short texts seldom share enough whole words, so their characters carry the score. Two long
texts share most common characters whatever they are about, so their words carry it.
"""

import numpy as np

from wenheng.arrays import Array
from wenheng.text.characters import CLASS_SHIFT, DIGIT, HAN
from wenheng.text.lexicon import lexicon
from wenheng.vectors import keys as layout
from wenheng.vectors.vocabulary import Vocabulary

HAN_WORD, FRAGMENT, OTHER_WORD, NUMBER, CHARACTER, LETTER_TRIPLE = range(6)

# Factors on the idf: in a long text, and in a short one.
SCALES = np.array(
    [
        (1.0, 0.4),  # HAN_WORD
        (0.35, 0.4),  # FRAGMENT: a lone character or a guessed word, which is what a typo leaves.
        (1.0, 1.0),  # OTHER_WORD
        (1.0, 2.0),  # NUMBER
        (0.0, 1.0),  # CHARACTER
        (0.0, 0.4),  # LETTER_TRIPLE
    ]
)


def weight_table(vocabulary: Vocabulary, idf: Array, user_columns: Array) -> Array:
    """Each column's weight in a long text and in a short one."""
    kinds = vocabulary.kinds
    sorts = np.where(kinds == layout.CHAR, CHARACTER, LETTER_TRIPLE)
    words = np.flatnonzero(kinds == layout.WORD)
    sorts[words] = _sorts_of_words(vocabulary, vocabulary.keys[words])
    sorts[user_columns[sorts[user_columns] == FRAGMENT]] = HAN_WORD
    table: Array = SCALES.take(sorts, axis=0) * idf[:, None]
    return table


def _sorts_of_words(vocabulary: Vocabulary, ids: Array) -> Array:
    built_in, extras = lexicon(), vocabulary.extras
    is_listed = ids < built_in.size
    listed, unlisted = ids[is_listed], ids[~is_listed] - built_in.size
    lengths = built_in.words.offsets[listed + 1] - built_in.words.offsets[listed]
    initials = built_in.table[extras.codes[extras.offsets[unlisted]]] >> CLASS_SHIFT
    sorts = np.empty(len(ids), np.int64)
    sorts[is_listed] = np.where(lengths > 1, HAN_WORD, FRAGMENT)
    sorts[~is_listed] = np.where(
        initials == HAN, FRAGMENT, np.where(initials == DIGIT, NUMBER, OTHER_WORD)
    )
    return sorts
