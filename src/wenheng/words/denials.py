"""Counting a denied word apart from the plain one: 不好吃 is no case of 好吃."""

from dataclasses import replace
from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text import pieces
from wenheng.text.language.negations import (
    CHINESE_LINKS,
    CHINESE_NEGATIONS,
    COMPARING_ENDS,
    ENGLISH_LINKS,
    ENGLISH_NEGATIONS,
)
from wenheng.text.lexicon.word_classes import class_mask
from wenheng.text.stop_words import StopWords
from wenheng.text.strings import Strings, StringTable
from wenheng.text.tokens import Tokens
from wenheng.vectors.bag import Features
from wenheng.vectors.options import Options

# These deny whatever word follows. English has "no", "without" and its articles before nouns.
_OF_ANY_WORD = {
    *(word for word in CHINESE_NEGATIONS if "不" in word and word[-1] not in COMPARING_ENDS),
    *(word for word in ENGLISH_NEGATIONS if word.endswith(("not", "n't", "never"))),
}
# After the others, a noun stays itself: what is lacking, or compared with, is still spoken of.
_DENIABLE = class_mask(["a", "v"])
_LINKS = CHINESE_LINKS | ENGLISH_LINKS - {"a", "an", "the", "any"}
# Two links, each with its spaces.
_MOST_BETWEEN = 5


class DenyingFeatures(Features):
    """Words, of which a negation makes one with the adjective or verb that it denies.

    Its first piece takes all of its characters, and the other pieces stay, empty.
    """

    def __init__(self, options: Options) -> None:
        analyzer = options.analyzer
        super().__init__(analyzer, stop_words=options.stop_words, synonyms=options.synonyms)
        lists = _OF_ANY_WORD | CHINESE_NEGATIONS, _OF_ANY_WORD, _LINKS, [True]
        self._lists = [StopWords(analyzer, [*words]) for words in lists]
        self.classes: dict[str, int] = {}
        """For each such Chinese term that was met, the class of its denied word."""

    def tokenize(self, chunk: list[Any]) -> Tokens:
        tokens = super().tokenize(chunk)
        # Many lists of stop words hold 不.
        firsts, lasts = self._spans(self.analyzer.tokenize(chunk) if self.stop_words else tokens)
        is_counted = tokens.ids[lasts] >= 0
        firsts, lasts, lexicon = firsts[is_counted], lasts[is_counted], tokens.lexicon
        if not len(firsts):
            return tokens
        spelled = Strings.at(tokens.typed, tokens.bounds[firsts], tokens.bounds[lasts + 1]).tolist()
        term_of = {each: self.analyzer.term_of(each) for each in set(spelled)}
        terms = list(map(term_of.__getitem__, spelled))
        for term, denied in dict(zip(terms, tokens.ids[lasts].tolist(), strict=True)).items():
            if denied < lexicon.size:
                self.classes[term] = int(lexicon.word_class[denied])
        ids, unlisted = lexicon.word_ids(Strings.of(terms))
        extras = StringTable.of(tokens.extras)
        ids[ids >= lexicon.size] = lexicon.size + extras.add(unlisted)
        for step in range(1, _MOST_BETWEEN + 2):
            emptied = np.minimum(firsts + step, lasts)
            tokens.ids[emptied], tokens.bounds[emptied] = pieces.SKIPPED, tokens.bounds[lasts + 1]
        tokens.ids[firsts] = ids
        return replace(tokens, extras=extras.strings)

    def _spans(self, tokens: Tokens) -> tuple[Array, Array]:
        """The piece of each negation, and that of the word which it denies."""
        ids, size, starts = tokens.ids, tokens.lexicon.size, tokens.bounds[:-1]
        is_negation, denies_any, is_link, is_grammar = (
            each.by_id(tokens.extras)[ids] & (ids >= 0) for each in self._lists
        )
        firsts = np.flatnonzero(is_negation)
        is_link |= (tokens.folded[starts] == ord(" ")) & (np.diff(tokens.bounds) == 1)
        ends = tokens.piece_offsets[tokens.piece_offsets.searchsorted(firsts, "right")] - 1
        lasts = np.minimum(firsts + 1, ends)
        for _ in range(_MOST_BETWEEN):
            lasts = np.minimum(lasts + is_link[lasts], ends)
        listed = (ids[lasts] >= 0) & (ids[lasts] < size)
        is_deniable = denies_any[firsts] & (tokens.kinds[lasts] <= pieces.USER_WORD)
        is_deniable[listed] |= _DENIABLE[tokens.lexicon.word_class[ids[lasts[listed]]]]
        # 好不好吃 asks, and denies nothing.
        is_question = tokens.folded[starts[firsts] - 1] == tokens.folded[starts[lasts]]
        is_question &= listed & ~np.isin(firsts, tokens.piece_offsets)
        kept = is_deniable & ~((is_negation | is_grammar)[lasts] | is_question)
        return firsts[kept], lasts[kept]
