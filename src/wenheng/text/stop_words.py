"""Which terms a job leaves out."""

from collections.abc import Iterable

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.lexicon import lexicon
from wenheng.text.pieces import SKIPPED
from wenheng.text.strings import Strings, StringTable
from wenheng.text.tokens import Tokens, word_ids


class StopWords:
    """A set of terms: `words` as the analyzer counts them, and perhaps the function words."""

    def __init__(
        self, analyzer: Analyzer, words: Iterable[str] = (), *, function_words: bool = False
    ) -> None:
        if isinstance(words, str):
            raise InputError(f"stop words must be a list of words, not the one string {words!r}")
        given = list(words)
        # The words as given are for ready tokens, which are not folded.
        terms = {*given, *map(analyzer.term_of, given)}
        ids, extras = word_ids(Strings.of(list(terms)))
        self._listed = lexicon().is_function_word & function_words
        self._listed[ids[ids < len(self._listed)]] = True
        self._unlisted = StringTable()
        self._unlisted.add(extras)
        if function_words:
            self._unlisted.add(Strings.of(list(ENGLISH_FUNCTION_WORDS)))

    def by_id(self, extras: Strings) -> Array:
        """For each word id of a chunk with these extras, whether it is a stop word."""
        return np.concatenate([self._listed, self._unlisted.find(extras) >= 0])

    def drop(self, tokens: Tokens) -> None:
        """Mark the chunk's stop words as SKIPPED, in place."""
        stopped = self.by_id(tokens.extras)[tokens.ids] & (tokens.ids >= 0)
        tokens.ids[stopped] = SKIPPED
