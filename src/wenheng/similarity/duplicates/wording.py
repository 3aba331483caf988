"""`Wording`: what a text says, apart from its credits, punctuation, spacing, case and script."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from wenheng.similarity.duplicates.credits import without_credits
from wenheng.text.analyzer import Analyzer
from wenheng.text.lexicon import lexicon
from wenheng.text.pieces import ADDRESS, HAN_WORD, LETTER_WORD, USER_WORD
from wenheng.text.tokens import Tokens
from wenheng.text.word_classes import WORD_CLASSES

_HAN = r"\u3007\u3400-\u9fff\U00020000-\U0003ffff"
_LETTER = rf"[^\W\d_{_HAN}]"
_PARTICLES = "的了啊呀哦噢啦嘛哟呢吧"
_SILENT = (
    r"\s\x00-\x1f!\"#&'()*,\-./:;?@\[\\\]^_`{|}~¡«·»¿\xad\u200b-\u202f\u2060•・"
    r"\u3001-\u3003\u3008-\u3011\u3014-\u301f\ufe0f\ufeff"
)
_UNIT = re.compile(
    rf"""
    [不没](?=[,。!])[,。!]                         # "不,好吃" is not "不好吃".
    | (?![{_PARTICLES}])[{_HAN}]
    | (?:(?<![0-9a-z%-])-|(?<![\w.])\.)?\d+(?:[.,]\d+)*    # The sign and the point are the number's.
    | (?<!{_LETTER})(?!(?:an?|the)\ +{_LETTER}){_LETTER}+(?:'{_LETTER}+)?\#?
    | (?!{_LETTER})[^{_SILENT}{_PARTICLES}]          # Symbols such as % $ + < and emoji.
    """,
    re.VERBOSE,
)
_NAME_CLASSES = frozenset(
    map(WORD_CLASSES.index, ("nr", "nrfg", "nrt", "ns", "nt", "nz", "j"))  # "j": abbreviations.
)


class Word(NamedTuple):
    text: str  # Folded.
    is_name: bool


class Wording:
    """A text as units: Han characters, words in letters, numbers and symbols.

    Particles and articles are left out. Units do not depend on the segmenter, so a line break or
    a comma in another place changes none of them.
    """

    def __init__(self, text: str, analyzer: Analyzer) -> None:
        folded = lexicon().fold(text)
        start, end = without_credits(folded)
        self.typed, self.folded = text[start:end], folded[start:end]
        self.units: list[str] = _UNIT.findall(self.folded)
        self._analyzer = analyzer

    def text_at(self, units: range) -> str:
        """These units as typed, widened to whole words."""
        pieces = self._pieces_at(units)
        return self.typed[self._bounds[pieces.start] : self._bounds[pieces.stop]]

    def words_at(self, units: range) -> list[Word]:
        """The words that hold any of these units."""
        return [
            self._word(piece) for piece in self._pieces_at(units) if self._tokens.ids[piece] >= 0
        ]

    def gap_before(self, unit: int) -> str:
        """The punctuation and spaces between a unit and the one before it."""
        return self.folded[self._spans[unit - 1][1] : self._spans[unit][0]]

    def _word(self, piece: int) -> Word:
        tokens, place = self._tokens, slice(self._bounds[piece], self._bounds[piece + 1])
        text, number, kind = self.folded[place], tokens.ids[piece], tokens.kinds[piece]
        if kind == LETTER_WORD:  # A name has a capital wherever it stands.
            is_name = text != self.typed[place] and not re.search(
                rf"\b{re.escape(text)}\b", self.typed
            )
        elif kind == HAN_WORD:
            is_name = len(text) > 1 and (
                number >= tokens.lexicon.size or tokens.lexicon.word_class[number] in _NAME_CLASSES
            )
        else:
            is_name = kind in (USER_WORD, ADDRESS)
        return Word(text, bool(is_name))

    def _pieces_at(self, units: range) -> range:
        if not units:
            return range(0)
        start, end = self._spans[units[0]][0], self._spans[units[-1]][1]
        return range(bisect_right(self._bounds, start) - 1, bisect_left(self._bounds, end))

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return list(map(re.Match.span, _UNIT.finditer(self.folded)))

    @cached_property
    def _tokens(self) -> Tokens:
        return self._analyzer.tokenize([self.typed])

    @cached_property
    def _bounds(self) -> list[int]:
        bounds: list[int] = self._tokens.bounds.tolist()
        return bounds
