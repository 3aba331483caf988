"""Counting a denied word apart from the plain one: 不好吃 is no case of 好吃."""

from dataclasses import replace
from typing import Any

import numpy as np

from wenheng.core.arrays import Array, span_indices
from wenheng.keywords.candidates import roles
from wenheng.keywords.candidates.units import WordFilter, find_units
from wenheng.text import pieces
from wenheng.text.stop_words import StopWords
from wenheng.text.strings import Strings, StringTable
from wenheng.text.tokens import Tokens
from wenheng.vectors.bag import Features
from wenheng.vectors.options import Options


class DenyingFeatures(Features):
    """Words, of which a negation makes one with what it denies, as it does in a keyword.

    Its first piece takes all of its characters, and the other pieces stay, empty.
    """

    def __init__(self, options: Options) -> None:
        analyzer = options.analyzer
        super().__init__(analyzer, stop_words=options.stop_words, synonyms=options.synonyms)
        self._words = WordFilter(Options(analyzer))
        self._grammar = StopWords(analyzer, [True])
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
        emptied, _ = span_indices(firsts + 1, lasts + 1)
        tokens.bounds[emptied] = np.repeat(tokens.bounds[lasts + 1], lasts - firsts)
        tokens.ids[emptied], tokens.ids[firsts] = pieces.SKIPPED, ids
        return replace(tokens, extras=extras.strings)

    def _spans(self, tokens: Tokens) -> tuple[Array, Array]:
        """The piece of each negation, and the last one of what it denies."""
        by_piece = self._words.read(tokens)
        # A word that is never a keyword is still counted, and may be denied: 不知道.
        is_counted = ~self._grammar.by_id(tokens.extras)[tokens.ids] & (tokens.ids >= 0)
        by_piece[is_counted & (by_piece == roles.WALL)] = roles.NOUN
        units = find_units(tokens, by_piece, None).records
        firsts, lasts = units["first_piece"], units["last_piece"]
        denies = (by_piece[firsts] == roles.NEGATION) & (units["role"] != roles.QUOTED)
        return firsts[denies], lasts[denies]
