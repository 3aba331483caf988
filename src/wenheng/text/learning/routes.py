"""Letting learned words compete with the lexicon's in the segmenter's route."""

import math
from functools import lru_cache

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.lexicon import Lexicon
from wenheng.text.lexicon.trie import Trie, with_routes
from wenheng.text.segmenter.han_kernels import COST_SCALE
from wenheng.text.strings import Strings

Learned = tuple[tuple[str, int], ...]
"""Words as typed, with their counts."""

# A count is taken as one among this many words, about a full sample. Its share of a few texts would
# dwarf the lexicon's shares, and 大模型 would break 扩大模型.
_AMONG_WORDS = 4_000_000


@lru_cache(maxsize=4)
def learned_nodes(learned: Learned, built_in: Lexicon) -> Array:
    """A copy of the lexicon's trie, with those of the words that its alphabet can spell."""
    typed = Strings.of([word for word, _ in learned])
    words = Strings(built_in.fold_codes(typed.codes), typed.offsets)
    codes = built_in.alphabet.take(words.codes, mode="clip")
    spelled = np.flatnonzero(np.minimum.reduceat(codes, words.offsets[:-1]))
    if not len(spelled):
        return built_in.nodes
    costs = math.log(_AMONG_WORDS) - np.log([count for _, count in learned])
    trie = Trie(built_in.alphabet, built_in.nodes)
    return with_routes(trie, words.take(spelled), costs[spelled] * COST_SCALE).nodes
