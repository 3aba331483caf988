"""Making synonyms count as one word, by writing each as the first word of its group.

Sharing an id alone would leave their characters apart, and those carry a short text.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of, span_indices
from wenheng.text.analyzer import Analyzer
from wenheng.text.pieces import HAN_WORD
from wenheng.text.strings import StringTable
from wenheng.text.synonyms import Groups
from wenheng.text.tokens import Tokens

# A list up to this long is the user's own. A general thesaurus has many rare words, which would
# cut ordinary text wrongly if each always won.
MAX_OWN_WORDS = 10_000


@lru_cache(maxsize=4)
def keeping_whole(analyzer: Analyzer, groups: Groups) -> Analyzer:
    """An analyzer that leaves each of the user's synonyms in one piece, so that it can be found."""
    words = list(dict.fromkeys(chain.from_iterable(groups)))
    if len(words) > MAX_OWN_WORDS:
        return analyzer
    tokens = analyzer.tokenize(words)
    firsts = tokens.piece_offsets[:-1]
    is_guessed = (tokens.kinds[firsts] == HAN_WORD) & (tokens.ids[firsts] >= tokens.lexicon.size)
    is_guessed &= np.array([word not in analyzer.learned for word in words], np.bool_)
    unsure = np.flatnonzero((np.diff(tokens.piece_offsets) > 1) | is_guessed)
    return analyzer.with_words(words[row] for row in unsure)


class Synonyms:
    """Groups of words, ready to be found in any chunk. A word in several belongs to the first."""

    def __init__(self, analyzer: Analyzer, groups: Groups) -> None:
        self.groups, self._analyzer = groups, analyzer
        self._words = words = analyzer.tokenize(list(chain.from_iterable(groups)))
        firsts = words.piece_offsets[:-1]
        whole = np.flatnonzero((np.diff(words.piece_offsets) == 1) & (words.ids[firsts] >= 0))
        members = np.sort(whole[np.unique(words.ids[firsts[whole]], return_index=True)[1]])
        group_of = rows_of(offsets_of(np.fromiter(map(len, groups), np.int64)))[members]
        # By word id: the piece of `words` that it is written as, or -1. The last serves any other.
        self._spelling = np.full(words.lexicon.size + len(words.extras) + 1, -1, np.int32)
        self._spelling[words.ids[firsts[members]]] = firsts[
            members[group_of.searchsorted(group_of)]
        ]
        self._extras = StringTable()
        self._extras.add(words.extras)

    def __reduce__(self) -> tuple[Any, ...]:
        return Synonyms, (self._analyzer, self.groups)

    def respell(self, tokens: Tokens) -> Tokens:
        """The chunk as if it had been typed that way. Each piece keeps its number."""
        words, size, count = self._words, tokens.lexicon.size, len(tokens.ids)
        known = np.maximum(tokens.ids, -1)
        numbers = self._extras.find(tokens.extras)
        known[known >= size] = np.where(numbers < 0, -1, size + numbers)[
            known[known >= size] - size
        ]
        spelling = self._spelling[known]

        extras, ids = StringTable(), words.ids.copy()
        extras.add(tokens.extras)
        ids[ids >= size] = size + extras.add(words.extras)[ids[ids >= size] - size]

        # Every piece is taken from the chunk and the groups' words, laid end to end.
        pieces = np.where(spelling < 0, np.arange(count), count + spelling)
        old_bounds = np.concatenate([tokens.bounds[:-1], words.bounds + len(tokens.typed)])
        characters, bounds = span_indices(old_bounds[pieces], old_bounds[pieces + 1])

        def taken(name: str, places: Array) -> Array:
            return np.concatenate([getattr(tokens, name), getattr(words, name)]).take(places)

        return replace(
            tokens,
            typed=taken("typed", characters),
            text_offsets=bounds[tokens.piece_offsets],
            folded=taken("folded", characters),
            classes=taken("classes", characters),
            bounds=bounds.astype(np.int32),
            ids=np.concatenate([tokens.ids, ids]).take(pieces),
            kinds=taken("kinds", pieces),
            extras=extras.strings,
        )


prepared_synonyms = lru_cache(maxsize=4)(Synonyms)
