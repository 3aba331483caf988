"""Looking up the built-in idf of feature keys."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel, step
from wenheng.text.lexicon.sources import UNLISTED_IDF
from wenheng.text.lexicon.trie_kernels import code_of
from wenheng.vectors.keys import (
    CHAR,
    CHAR_BITS,
    CHAR_MASK,
    CHAR_PAIR,
    KIND_SHIFT,
    WORD,
    WORD_BITS,
    WORD_MASK,
    WORD_PAIR,
)

ZERO, NINE = b"09"
# By length, from 0: among English stems and among numbers, longer ones are rarer.
WORD_IDF = (4.0, 4.0, 6.5, 7.0, 7.5, 8.0, 8.5, 9.0, 9.5)
NUMBER_IDF = (4.0, 4.0, 5.0, 7.0, 7.0, 9.5)
# An alphabet has few letters, so each says little.
ASCII_CHARACTER_IDF = 2.0
LETTER_TRIPLE_IDF = 4.0
# Two independent parts would add their idf in full, but neighbours are far from independent.
PAIR_SHARE = 0.5


@step
def word_idf(word: int, listed: Array, extras: Array) -> float:
    return float(listed[word] if word < len(listed) else extras[word - len(listed)])


@step
def character_idf(character: int, alphabet: Array, by_code: Array) -> float:
    return ASCII_CHARACTER_IDF if character < 128 else float(by_code[code_of(alphabet, character)])


@step
def pair_idf(left: float, right: float) -> float:
    return min(max(left, right) + PAIR_SHARE * min(left, right), UNLISTED_IDF)


@kernel
def background_of_extras(codes: Array, offsets: Array, stated: Array, values: Array) -> Array:
    """`stated` gives an extra's position in `values`, or -1."""
    idf = np.empty(len(stated), np.float32)
    for extra in range(len(stated)):
        length = offsets[extra + 1] - offsets[extra]
        first = codes[offsets[extra]] if length else 0
        if stated[extra] >= 0:
            idf[extra] = values[stated[extra]]
        elif first > 127:
            idf[extra] = UNLISTED_IDF
        elif ZERO <= first <= NINE:
            idf[extra] = NUMBER_IDF[min(length, len(NUMBER_IDF) - 1)]
        else:
            idf[extra] = WORD_IDF[min(length, len(WORD_IDF) - 1)]
    return idf


@kernel
def background_of_keys(
    keys: Array, listed: Array, extras: Array, alphabet: Array, by_code: Array
) -> Array:
    idf = np.empty(len(keys), np.float64)
    for entry in range(len(keys)):
        key = keys[entry]
        kind = key >> KIND_SHIFT
        if kind == WORD:
            idf[entry] = word_idf(key, listed, extras)
        elif kind == CHAR:
            idf[entry] = character_idf(key & CHAR_MASK, alphabet, by_code)
        elif kind == CHAR_PAIR:
            idf[entry] = pair_idf(
                character_idf(key >> CHAR_BITS & CHAR_MASK, alphabet, by_code),
                character_idf(key & CHAR_MASK, alphabet, by_code),
            )
        elif kind == WORD_PAIR:
            idf[entry] = pair_idf(
                word_idf(key >> WORD_BITS & WORD_MASK, listed, extras),
                word_idf(key & WORD_MASK, listed, extras),
            )
        else:
            idf[entry] = LETTER_TRIPLE_IDF
    return idf
