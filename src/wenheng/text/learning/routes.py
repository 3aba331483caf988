"""Letting learned words compete with the lexicon's in the segmenter's route."""

import math
from functools import lru_cache

import numpy as np

from wenheng.core.arrays import Array, rows_of, span_indices
from wenheng.text.lexicon import Lexicon
from wenheng.text.lexicon.trie import Trie, with_routes
from wenheng.text.segmenter.han_kernels import COST_SCALE
from wenheng.text.strings import Strings, StringTable

# A count is taken as one among this many words, about a full sample. Its share of a few texts would
# dwarf the lexicon's shares.
_AMONG_WORDS = 4_000_000
# The log of how much likelier a word is than its two sides. It is at least the first, so that it
# wins by itself. One whose sides are listed words or common characters has at most the second,
# which is less than holds listed words together: 大图谱 must not take the 大 of 加大.
_LEAST_BOND, _MOST_BOND = 0.5, 1.5
# The cost of a character that is common: five in a million.
_COMMON = 12.2

Learned = tuple[tuple[str, int], ...]
"""Words as typed, with their counts."""


def can_spell(built_in: Lexicon, words: Strings) -> Array:
    """Whether the lexicon has every character of each folded word. No other can be in a route."""
    codes = built_in.alphabet.take(words.codes, mode="clip")
    spelled: Array = np.minimum.reduceat(codes, words.offsets[:-1]) > 0
    return spelled


def sides_of(words: Strings) -> tuple[Array, Array, Array]:
    """Every split of every word: the spans of all left sides and then all right ones.

    The third array has the offsets of each word's splits.
    """
    edges = words.offsets
    splits, offsets = span_indices(edges[:-1] + 1, edges[1:])
    rows = rows_of(offsets)
    starts = np.concatenate([edges[rows], splits], dtype=np.int32)
    return starts, np.concatenate([splits, edges[rows + 1]], dtype=np.int32), offsets


@lru_cache(maxsize=4)
def learned_nodes(learned: Learned, built_in: Lexicon) -> Array:
    """A copy of the lexicon's trie, with those of the words that its alphabet can spell."""
    typed = Strings.of([word for word, _ in learned])
    words = Strings(built_in.fold_codes(typed.codes), typed.offsets)
    spelled = np.flatnonzero(can_spell(built_in, words))
    if not len(spelled):
        return built_in.nodes
    words = words.take(spelled)
    costs = _costs(words, np.array([count for _, count in learned])[spelled], built_in)
    return with_routes(Trie(built_in.alphabet, built_in.nodes), words, costs * COST_SCALE).nodes


def _costs(words: Strings, counts: Array, built_in: Lexicon) -> Array:
    starts, ends, offsets = sides_of(words)
    sides, table = Strings.at(words.codes, starts, ends), StringTable.of(words)
    ids, shorter = built_in.find(sides), table.find(sides)
    with np.errstate(divide="ignore"):
        listed = -np.log(np.where(ids >= 0, built_in.probability[ids], 0))

    def apart(side_costs: Array) -> Array:
        return np.minimum.reduceat(side_costs.reshape(2, -1).sum(axis=0), offsets[:-1])

    costs: Array = math.log(_AMONG_WORDS) - np.log(counts)
    common = apart(np.where((listed < _COMMON) | (sides.lengths > 1), listed, np.inf))
    is_limited = np.isfinite(common) & (words.lengths > 2)
    costs = np.maximum(costs, np.where(is_limited, common - _MOST_BOND, 0))
    # A side may be a learned word too, whose cost the round before has settled.
    for _ in range(1, int(words.lengths.max())):
        costs = np.minimum(
            costs, apart(np.where(shorter >= 0, costs[shorter], listed)) - _LEAST_BOND
        )
    return costs
