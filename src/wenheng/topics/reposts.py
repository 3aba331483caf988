"""Finding near-equal texts, which weigh once when topics are formed.

This is rough and quick, by MinHash. A false match only makes two similar texts share a topic.
"""

from collections.abc import Sequence

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.characters import HAN
from wenheng.vectors.corpus import Corpus
from wenheng.vectors.options import Options

# The Jaccard similarity from which a text is a repost.
LEAST_OVERLAP = 0.7
# Two texts at that similarity meet in some band 97 times in 100.
BANDS, HASHES_IN_A_BAND = 8, 3
# What nearly every text has is a form that they fill in, and does not make them alike.
TEMPLATE_SHARE = 0.9


def originals(texts: Sequence[str], options: Options) -> Array:
    """For each text, the earliest one that it repeats, or itself."""
    features = options.features(("words", "char_pairs", "word_pairs"), HAN)
    corpus = Corpus(options.analyzer.built_in, features.bags(texts))
    width = len(corpus.vocabulary)
    telling = np.flatnonzero(corpus.vocabulary.df <= TEMPLATE_SHARE * len(texts))
    counts = corpus.counts().select(telling, width)
    sets = counts._replace(values=np.ones(len(counts.columns), np.bool_)).to_csr(width)
    sizes, earliest = np.diff(counts.offsets), np.arange(len(texts))
    filled, random = np.flatnonzero(sizes), np.random.default_rng(0)
    for _ in range(BANDS if len(filled) else 0):
        keys = np.zeros(len(filled), np.int64)
        for hashes in random.integers(1 << 31, size=(HASHES_IN_A_BAND, width), dtype=np.int32):
            keys = keys << 16 ^ np.minimum.reduceat(hashes[counts.columns], counts.offsets[filled])
        _, firsts, buckets = np.unique(keys, return_index=True, return_inverse=True)
        candidates = filled[firsts[buckets]]
        is_earlier = candidates < earliest[filled]
        later, earlier = filled[is_earlier], candidates[is_earlier]
        shared = sets[later].multiply(sets[earlier]).getnnz(axis=1)
        is_repost = shared >= LEAST_OVERLAP * (sizes[later] + sizes[earlier] - shared)
        earliest[later[is_repost]] = earlier[is_repost]
    while (earliest != earliest[earliest]).any():
        earliest = earliest[earliest]
    return earliest
