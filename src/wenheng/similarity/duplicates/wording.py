"""`Wording`: what a text says, apart from its credits, punctuation, spacing, case and script."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from wenheng.similarity.duplicates.figures import figures_at
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.credits import blank_credits, blanks
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.lexicon import lexicon
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.pieces import ADDRESS, HAN_WORD, LETTER_WORD, NUMBER, USER_WORD
from wenheng.text.tokens import Tokens

_HAN = r"\u3007\u3400-\u9fff\U00020000-\U0003ffff"
_LETTER = rf"[^\W\d_{_HAN}]"
_PARTICLES = "的了啊呀哦噢啦嘛哟呢吧"
_SILENT = (
    r"\s\x00-\x1f!\"#&'()*,\-./:;?@\[\\\]^_`{|}~¡«·»¿\xad\u200b-\u202f\u2060•・"
    r"\u3001-\u3003\u3008-\u3011\u3014-\u301f\ufe0f\ufeff"
)
_UNIT = re.compile(
    rf"""(
    [{_HAN}](?<![不没{_PARTICLES}])
    # "不,好吃" is not "不好吃".
    | [不没](?:[,。!](?=\s*\w))?
    # A number with its sign and its point.
    | (?:(?<![0-9a-z%-])-|(?<![\w.])\.)?\d+(?:[.,]\d+)*
    | {_LETTER}+(?:'{_LETTER}+)?\#?
    # The stroke of a fraction, though not those of a date.
    | /(?<=\d/)(?<!/\d/)(?<!/\d\d/)(?=\d+(?![\d/]))
    # Symbols such as % $ + < and emoji.
    | [^{_SILENT}{_PARTICLES}]
    )""",
    re.VERBOSE,
)
# Inside a sentence, a capital A names something, as in "vitamin A".
_ARTICLE = re.compile(rf"(?<![\w'-])(?:an?|An|[Tt]he|THE|(?<![\w,] )A)(?=\s+{_LETTER})")
# Traditional script writes these in some words only (跡像, 傢俱), so folding leaves them alone.
_VARIANTS = dict(zip("像炼俱座伕", "象链具坐夫", strict=True))
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")
_LINE_BREAK = re.compile(r"(?:(?<=[a-z])-)?[\r\n]+")
_REPORTING_VERB = re.compile("said|says|told|stated|added|noted|reported|announced|explained")
# "j" is the class of abbreviations.
_NAME_CLASSES = frozenset(map(WORD_CLASSES.index, ("nr", "nrfg", "nrt", "ns", "nt", "nz", "j")))
_NOUN = WORD_CLASSES.index("n")
# Editors swap commoner words for one another freely; from this idf a word says what happened.
_TELLING_IDF = 7.0
# A name as common as 中国 comes and goes with the readership.
_NAME_IDF = 3.5


class _Folding(dict[int, int]):
    """A table for `str.translate` that folds all but ASCII, whose capitals mark names."""

    def __missing__(self, code: int) -> int:
        self[code] = code if chr(code).isascii() else ord(lexicon().fold(chr(code)))
        return self[code]


_FOLDING = _Folding()


def _simplified(variant: re.Match[str]) -> str:
    return _VARIANTS[variant[0]]


class Word(NamedTuple):
    text: str  # Folded.
    is_name: bool
    # A name, a noun or a rare word, which the text would not be the same without.
    is_telling: bool
    # Guessed by the segmenter: a name, or what a typo left.
    is_guess: bool = False


class Wording:
    """A text as units: Han characters, words in letters, numbers and symbols.

    Particles and articles are left out. Units do not depend on the segmenter, so a line break or
    a comma in another place changes none of them.
    """

    def __init__(self, text: str, analyzer: Analyzer) -> None:
        body = blank_credits(text.translate(_FOLDING))
        if " " in text:
            body = _ARTICLE.sub(blanks, body)
        self.typed, self.folded = text, body.lower()
        # A gap, a unit, a gap and so on.
        self._parts: list[str] = _UNIT.split(_VARIANT.sub(_simplified, self.folded))
        self.units = self._parts[1::2]
        self._analyzer = analyzer

    @cached_property
    def figures(self) -> set[tuple[str, str]]:
        return {figure.mention for figure in figures_at(self.units, range(len(self.units)))}

    def text_at(self, units: range) -> str:
        """These units as typed, widened to whole words."""
        pieces = self._pieces_at(units)
        return self.typed[self._bounds[pieces.start] : self._bounds[pieces.stop]]

    def unwrapped(self, units: range) -> str:
        """These units and the gaps on both sides as typed, but for case and line breaks."""
        before = units.start - 1
        start = self._starts[before] + len(self.units[before]) if units.start else 0
        end = self._starts[units.stop] if units.stop < len(self.units) else None
        return _LINE_BREAK.sub("", self.typed[start:end]).lower()

    def words_at(self, units: range) -> list[Word]:
        """The words that hold any of these units."""
        return [
            self._word(piece) for piece in self._pieces_at(units) if self._tokens.ids[piece] >= 0
        ]

    @property
    def ends_in_full_stop(self) -> bool:
        return "。" in self._parts[-1] or "." in self._parts[-1]

    def gap_before(self, unit: int) -> str:
        """The punctuation and spaces between a unit and the one before it."""
        return self._parts[2 * unit]

    def widen(self, units: range) -> range:
        """The units of the whole words that these units are in."""
        pieces = self._pieces_at(units)
        if not pieces:
            return units
        start, end = self._bounds[pieces.start], self._bounds[pieces.stop]
        first, last = (bisect_left(self._starts, place) for place in (start, end))
        return range(min(first, units.start), max(last, units.stop))

    def _word(self, piece: int) -> Word:
        tokens, place = self._tokens, slice(self._bounds[piece], self._bounds[piece + 1])
        text, number, kind = self.folded[place], int(tokens.ids[piece]), int(tokens.kinds[piece])
        if kind == LETTER_WORD:
            is_telling = len(text) == 1 or not (
                text in ENGLISH_FUNCTION_WORDS or _REPORTING_VERB.fullmatch(text)
            )
            # A name has its capital wherever it stands.
            is_capital = is_telling and not self.typed[place].islower()
            is_name = is_capital and not re.search(rf"\b{re.escape(text)}\b", self.typed)
            return Word(text, is_name, is_telling)
        if kind != HAN_WORD:
            return Word(text, kind in (USER_WORD, ADDRESS), kind != NUMBER)
        built_in = tokens.lexicon
        if number >= built_in.size:
            return Word(text, len(text) > 1, True, is_guess=True)
        word_class = int(built_in.word_class[number])
        is_name = len(text) > 1 and word_class in _NAME_CLASSES
        is_telling = is_name or word_class == _NOUN or built_in.idf[number] >= _TELLING_IDF
        return Word(text, bool(is_name and built_in.idf[number] >= _NAME_IDF), bool(is_telling))

    def _pieces_at(self, units: range) -> range:
        if not units:
            return range(0)
        start, end = self._starts[units[0]], self._starts[units[-1]] + len(self.units[units[-1]])
        return range(bisect_right(self._bounds, start) - 1, bisect_left(self._bounds, end))

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(map(len, self._parts)))[:-1:2]

    @cached_property
    def _tokens(self) -> Tokens:
        return self._analyzer.tokenize([self.folded])

    @cached_property
    def _bounds(self) -> list[int]:
        bounds: list[int] = self._tokens.bounds.tolist()
        return bounds
