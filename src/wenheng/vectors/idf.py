"""The one idf rule for keywords and similarity: the background is a prior that texts outweigh."""

from __future__ import annotations

from wenheng.core.arrays import Array
from wenheng.vectors.background import background_idf
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Weighting

# This many texts weigh as much as the built-in background.
PRIOR_TEXTS = 2000

_CORPUS_WEIGHTING = Weighting(idf="smooth")


def blend(background: Array, df: Array, text_count: int) -> Array:
    """(1 - s) background + s (1 + ln((1 + N) / (1 + df))), where s = N / (N + PRIOR_TEXTS)."""
    share = text_count / (text_count + PRIOR_TEXTS)
    idf: Array = (1 - share) * background + share * _CORPUS_WEIGHTING.idf_of(df, text_count)
    return idf


def blended_idf(vocabulary: Vocabulary) -> Array:
    """The float64 idf of each column, from the background and the texts that it has counted."""
    background = background_idf(vocabulary.lexicon, vocabulary.keys, vocabulary.extras)
    return blend(background, vocabulary.df, vocabulary.text_count)
