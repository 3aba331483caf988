"""`Ranker`: the fitted part of a keyword's score, from `scripts/fit_keyword_ranker.py`."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from wenheng.core import model_file
from wenheng.core.arrays import Array
from wenheng.keywords.candidates.shortlist import Shortlist
from wenheng.keywords.ranking import ranker_kernels as kernels
from wenheng.text.lexicon import Lexicon
from wenheng.text.strings import Strings

FILE_KIND = "keyword ranker"
SHIPPED_FILE = Path(__file__).with_name("ranker.model")


class WordTable:
    """What paper titles show of each word: row i + 1 of `statistics` is that of `words[i]`."""

    def __init__(self, lexicon: Lexicon, words: Strings, statistics: Array) -> None:
        self.words = words
        self.statistics = statistics.astype(np.float32)
        ids = lexicon.find(words)
        self.rows = np.zeros(lexicon.size, np.int32)
        self.rows[ids[ids >= 0]] = 1 + np.flatnonzero(ids >= 0)

    def describe(self, shortlist: Shortlist) -> tuple[Array, Array, Array]:
        """The candidates' features, labels and trust; see `ranker_kernels`."""
        text_offsets, units = shortlist.tokens.text_offsets, shortlist.units.records
        return kernels.describe(
            shortlist.arrays[:], text_offsets, units, self.rows, self.statistics
        )


class Ranker:
    """A network of one hidden layer, with a weight for the words and characters at either end."""

    def __init__(self, lexicon: Lexicon, arrays: dict[str, Array]) -> None:
        self._words = WordTable(lexicon, Strings.unpack(arrays, "words"), arrays["word_statistics"])
        by_character = np.zeros((kernels.CHARACTER_LABELS, kernels.CHARACTER_ROWS), np.float32)
        by_character[:, arrays["characters"]] = arrays["character_weights"]
        stored = arrays | {"character_weights": by_character}
        self._network = tuple(stored[name].astype(np.float32) for name in kernels.Network._fields)

    def scores(self, shortlist: Shortlist) -> Array:
        """The float64 score of each candidate."""
        (tokens, units, arrays), words = shortlist, self._words
        return kernels.blend_scores(
            self._network,
            arrays[:],
            tokens.text_offsets,
            units.records,
            words.rows,
            words.statistics,
        )


@cache
def shipped_ranker(lexicon: Lexicon) -> Ranker:
    return Ranker(lexicon, model_file.load(SHIPPED_FILE, FILE_KIND).arrays)
