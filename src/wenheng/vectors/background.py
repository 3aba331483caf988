"""The built-in idf of any feature: what a text is weighed by when there is no corpus."""

from collections.abc import Sequence

import numpy as np

from wenheng.arrays import Array
from wenheng.text.function_words import ENGLISH_FUNCTION_WORDS, ENGLISH_NEGATIONS
from wenheng.text.lexicon import lexicon
from wenheng.text.jieba_data import UNLISTED_IDF
from wenheng.vectors.background_kernels import background_of_keys

# jieba's table has no word in letters. These stated values are on its scale, where 的 has 0.9,
# 中国 3.0 and the median word 11.95. Among English words, longer ones are rarer.
FUNCTION_WORD_IDF = 1.5
NEGATION_IDF = 4.0
_SHORT_WORD_IDF = {1: 4.0, 2: 6.5, 3: 7.0, 4: 7.5, 5: 8.0, 6: 8.5, 7: 9.0}
LONG_WORD_IDF = 9.5
_SHORT_NUMBER_IDF = {1: 4.0, 2: 5.0, 3: 7.0, 4: 7.0}

_STATED = dict.fromkeys(ENGLISH_FUNCTION_WORDS, FUNCTION_WORD_IDF)
_STATED |= dict.fromkeys(ENGLISH_NEGATIONS, NEGATION_IDF)


def background_idf(keys: Array, extras: Sequence[str]) -> Array:
    """The float64 natural-log idf of each key of a `Bag` or a `Vocabulary`, given its extras."""
    built_in = lexicon()
    return background_of_keys(
        keys, built_in.idf, extras_idf(extras), built_in.alphabet, built_in.character_idf
    )


def extras_idf(extras: Sequence[str]) -> Array:
    """The float32 idf of terms that the lexicon lacks."""
    return np.fromiter(map(_unlisted_idf, extras), np.float32, len(extras))


def _unlisted_idf(term: str) -> float:
    if not term.isascii():
        return UNLISTED_IDF
    if term[:1].isdigit():
        return _SHORT_NUMBER_IDF.get(len(term), LONG_WORD_IDF)
    return _STATED.get(term) or _SHORT_WORD_IDF.get(len(term), LONG_WORD_IDF)
