"""The built-in idf of any feature: what a text is weighed by when there is no corpus."""

from functools import cache

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.negations import ENGLISH_NEGATIONS
from wenheng.text.lexicon import Lexicon
from wenheng.text.strings import Strings, StringTable
from wenheng.vectors.background_kernels import background_of_extras, background_of_keys

# jieba's table has no word in letters. The values stated here and in `background_kernels` are on
# its scale, where 的 has 0.9, 中国 3.0 and the median word 11.95.
FUNCTION_WORD_IDF = 1.5
NEGATION_IDF = 4.0


def background_idf(built_in: Lexicon, keys: Array, extras: Strings) -> Array:
    """The float64 natural-log idf of each key of a `Bag` or a `Vocabulary`, given its extras."""
    return background_of_keys(
        keys, built_in.idf, extras_idf(extras), built_in.alphabet, built_in.character_idf
    )


def extras_idf(extras: Strings) -> Array:
    """The float32 idf of terms that the lexicon lacks."""
    words, values = _stated()
    return background_of_extras(extras.codes, extras.offsets, words.find(extras), values)


@cache
def _stated() -> tuple[StringTable, Array]:
    stated = dict.fromkeys(ENGLISH_FUNCTION_WORDS, FUNCTION_WORD_IDF)
    stated |= dict.fromkeys(ENGLISH_NEGATIONS, NEGATION_IDF)
    return StringTable.of(Strings.of(list(stated))), np.array(list(stated.values()), np.float32)
