"""What is searched for: Han characters, pairs of them, and every other word.

Documents are not segmented into Han words, so no way of cutting a document can hide a word from a
query. Only the query is, and its words decide what each of its terms weighs.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.search.ranking.term_kernels import (
    FIRST_WORD,
    PAIR_SHIFT,
    SYMBOL_MASK,
    Expansions,
    list_query_terms,
    list_symbols,
)
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.strings import NO_STRINGS, Strings, text_of
from wenheng.text.terms import TERM_TABLES
from wenheng.text.tokens import Tokens

# Raise this with any change here that gives some document other terms.
TERMS_VERSION = 1

_ALL_HAN = re.compile(f"[{HAN_CLASS}]+")
# A number, or a run of anything but Han and ASCII's digits, spaces and punctuation.
_PART = re.compile(f"[0-9]+(?:[.,][0-9]+)*|[^\\x00-&(-`{{-\\x7f{HAN_CLASS}]+")


@lru_cache(1 << 16)
def words_in(term: str, stem: bool) -> tuple[str, ...]:
    """A term and its parts, so that "iphone" finds "iphone15". Han needs neither: it has pairs."""
    if _ALL_HAN.fullmatch(term):
        return ()
    parts = [TERM_TABLES[stem][part] for part in _PART.findall(term) if part != term]
    return term, *parts


class Words(NamedTuple):
    """A chunk's distinct words, and for each of its extras, the numbers of those it stands for."""

    terms: list[str]
    strings: Strings
    expansions: Expansions

    @classmethod
    def of(cls, tokens: Tokens, stem: bool) -> "Words":
        if len(tokens.extras) == 0:
            return _NO_WORDS
        groups = [words_in(term, stem) for term in tokens.extras.tolist()]
        numbers: dict[str, int] = {}
        members = [numbers.setdefault(word, len(numbers)) for group in groups for word in group]
        offsets = np.array([0, *accumulate(map(len, groups))], np.int64)
        expansions = Expansions(offsets, np.array(members, np.int64), max(map(len, groups)))
        terms = list(numbers)
        return cls(terms, Strings.of(terms), expansions)


_NO_WORDS = Words([], NO_STRINGS, Expansions(np.zeros(1, np.int64), np.zeros(0, np.int64), 0))


class Symbols(NamedTuple):
    """A chunk of documents as they are indexed; see `term_kernels`."""

    symbols: Array
    lengths: Array
    words: Strings

    @classmethod
    def of(cls, texts: Sequence[str], analyzer: Analyzer) -> "Symbols":
        tokens = analyzer.tokenize(texts, han_words=False)
        words = Words.of(tokens, analyzer.stem)
        symbols, lengths = list_symbols(tokens.pieces, tokens.lexicon.size, words.expansions)
        return cls(symbols, lengths, words.strings)


class Queries(NamedTuple):
    """Query q has the terms `offsets[q]:offsets[q + 1]`. Word symbols refer to `words`."""

    offsets: Array
    keys: Array
    weights: Array
    words: Strings

    @classmethod
    def of(cls, texts: Sequence[str], analyzer: Analyzer) -> "Queries":
        tokens = analyzer.tokenize(texts)
        words, lexicon = Words.of(tokens, analyzer.stem), tokens.lexicon
        is_function = np.array([term in ENGLISH_FUNCTION_WORDS for term in words.terms], np.bool_)
        offsets, keys, weights = list_query_terms(
            tokens.pieces,
            words.expansions,
            is_function,
            lexicon.is_function_word,
            lexicon.alphabet,
            lexicon.character_idf,
        )
        return cls(offsets, keys, weights, words.strings)

    def term(self, entry: int) -> tuple[str, bool]:
        """An entry's folded text, and whether it is Han."""
        key = int(self.keys[entry])
        first, last = key >> PAIR_SHIFT, key & SYMBOL_MASK
        if last < FIRST_WORD:
            return (chr(first) if first else "") + chr(last), True
        start, end = self.words.offsets[last - FIRST_WORD :][:2]
        return text_of(self.words.codes[start:end]), False
