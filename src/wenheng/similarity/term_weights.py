"""How much each sort of term counts in a short text and in a long one.

Two short texts seldom share enough whole words, so their characters carry the score. Two long
texts share most common characters whatever they are about, so their words carry it.
"""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.analyzer import Analyzer
from wenheng.text.characters import CLASS_SHIFT, DIGIT, HAN
from wenheng.text.language.negations import PLAIN_NEGATING_CHARACTERS
from wenheng.text.language.numbers import PLAIN_NUMERALS
from wenheng.text.lexicon import Lexicon
from wenheng.text.strings import NO_STRINGS, Strings
from wenheng.vectors import keys as layout
from wenheng.vectors.vocabulary import Vocabulary

# A text is wholly short up to the first number of words, and wholly long from the second.
SHORT_WORDS, LONG_WORDS = 40, 200
# Lengths are alike up to the first ratio, and far apart from the second.
ALIKE, FAR_APART = 2, 3

HAN_WORD, LONE_HAN, GUESSED_HAN, OTHER_WORD, NUMBER, CHARACTER, DECISIVE, LETTER_TRIPLE = range(8)

# Factors on the idf: in a long text, and in a short one. A typo breaks a word into lone characters
# and guesses, whose high idf would set a long text apart from its own copy.
SCALES = np.array(
    [
        (1.0, 0.3),  # HAN_WORD
        (0.35, 0.7),  # LONE_HAN: a word of one character.
        (0.35, 0.3),  # GUESSED_HAN: a word that no dictionary lists.
        (1.0, 1.0),  # OTHER_WORD
        (1.0, 2.0),  # NUMBER
        (0.0, 1.0),  # CHARACTER
        (0.0, 1.75),  # DECISIVE: one of the characters below.
        (0.0, 0.4),  # LETTER_TRIPLE
    ]
)
# Numerals and negations are common, and yet they decide what a sentence says.
_DECISIVE_KEYS = layout.CHAR << layout.KIND_SHIFT | np.array(
    list(map(ord, PLAIN_NUMERALS + PLAIN_NEGATING_CHARACTERS))
)


def shortness_of(words: Array) -> Array:
    """From 1 for a short text to 0 for a long one."""
    within = np.minimum(np.maximum(words, SHORT_WORDS), LONG_WORDS)
    shortness: Array = np.log(LONG_WORDS / within) / np.log(LONG_WORDS / SHORT_WORDS)
    return shortness


def reweighed(words: Array, shortness: Array, lefts: Array, rights: Array) -> Array:
    """The shortness at which to weigh the shorter text of each pair.

    That is its own where the lengths are alike, as those of duplicates are, so that the join and
    `compare` agree. Where they are far apart it is the longer one's, or a short text would be more
    like any other short text than like a long one on its subject.
    """
    ours, theirs = words[lefts], words[rights]
    ratios = np.maximum(ours, theirs) / np.maximum(np.minimum(ours, theirs), 1)
    apart = np.interp(ratios, (ALIKE, FAR_APART), (0, 1))
    ours, theirs = shortness[lefts], shortness[rights]
    wanted: Array = np.maximum(ours, theirs) - apart * np.abs(ours - theirs)
    return wanted


def weight_table(vocabulary: Vocabulary, idf: Array, analyzer: Analyzer) -> Array:
    """Each column's weight in a long text and in a short one."""
    kinds = vocabulary.kinds
    sorts = np.where(kinds == layout.CHAR, CHARACTER, LETTER_TRIPLE)
    words = np.flatnonzero(kinds == layout.WORD)
    sorts[words] = _sorts_of_words(vocabulary.lexicon, vocabulary.keys[words], vocabulary.extras)
    if analyzer.words:
        own = vocabulary.find_keys(
            *vocabulary.lexicon.word_ids(Strings.of([*map(analyzer.term_of, analyzer.words)]))
        )
        sorts[own[(own >= 0) & (sorts[own] == GUESSED_HAN)]] = HAN_WORD
    decisive = vocabulary.find_keys(_DECISIVE_KEYS, NO_STRINGS)
    sorts[decisive[decisive >= 0]] = DECISIVE
    table: Array = SCALES.take(sorts, axis=0) * idf[:, None]
    return table


def _sorts_of_words(built_in: Lexicon, ids: Array, extras: Strings) -> Array:
    is_listed = ids < built_in.size
    listed, unlisted = ids[is_listed], ids[~is_listed] - built_in.size
    lengths = built_in.words.offsets[listed + 1] - built_in.words.offsets[listed]
    initials = built_in.table[extras.codes[extras.offsets[unlisted]]] >> CLASS_SHIFT
    sorts = np.empty(len(ids), np.int64)
    sorts[is_listed] = np.where(lengths > 1, HAN_WORD, LONE_HAN)
    sorts[~is_listed] = np.where(
        initials == HAN, GUESSED_HAN, np.where(initials == DIGIT, NUMBER, OTHER_WORD)
    )
    return sorts
