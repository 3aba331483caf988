"""Reading a chunk for keywords: the role of each piece, and the units that phrases are made of."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError, check_choice
from wenheng.keywords.candidates import chinese, role_kernels, roles, unit_kernels
from wenheng.keywords.candidates.english import spelled_role
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import as_list
from wenheng.text.language import numbers
from wenheng.text.language.function_words import FUNCTION_CHARACTERS
from wenheng.text.lexicon import lexicon
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.pieces import LETTER_WORD, USER_WORD
from wenheng.text.stop_words import StopWords
from wenheng.text.strings import Strings, StringTable, code_points
from wenheng.text.tokens import Tokens
from wenheng.vectors.background import extras_idf
from wenheng.vectors.idf_table import IdfTable

_LETTER_CLASS = "eng"
_UNLISTED_CLASS = "nz"
_CLASS_NAMES = (*WORD_CLASSES, _LETTER_CLASS)


class Units(NamedTuple):
    """Text t has the `unit_kernels.UNIT` records `records[offsets[t]:offsets[t + 1]]`."""

    offsets: Array
    records: Array
    # The terms of units of several pieces. Their word ids follow those of the chunk's extras.
    compounds: Strings


class WordFilter:
    """Decides which words may be in a keyword, and which may be one or end one."""

    def __init__(
        self, analyzer: Analyzer, stop_words: Iterable[str], classes: Iterable[str] | None
    ) -> None:
        if isinstance(stop_words, str):
            raise InputError(f"stop_words takes a list of words, not the string {stop_words!r}")
        words = [word for word in map(str.strip, as_list(stop_words)) if word]
        if classes is not None:
            is_many = isinstance(classes, Iterable) and not isinstance(classes, str)
            classes = tuple(classes) if is_many else (str(classes),)
        self._arguments = (analyzer, words, classes)
        self._stop_words = StopWords(analyzer, words) if words else None
        self._phrases = _StopPhrases(analyzer, words) if words else None
        self._classes = None if classes is None else _class_mask(classes)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordFilter, self._arguments  # Its tables go by lexicon ids, which are never stored.

    def roles(self, tokens: Tokens) -> Array:
        """The uint8 role of each piece."""
        by_piece = role_kernels.assign_roles(
            tokens.folded,
            tokens.piece_offsets,
            tokens.bounds,
            tokens.ids,
            tokens.kinds,
            chinese.lexicon_roles(),
            chinese.unlisted_roles(tokens.extras),
            _spelled_roles(tokens),
            _character_flags(),
        )
        if self._stop_words and self._phrases:
            stopped = self._stop_words.by_id(tokens.extras)[tokens.ids] & (tokens.ids >= 0)
            stopped[self._phrases.pieces(tokens)] = True
            # Stop lists hold 不 and 很. To obey them would turn 不好吃 into 好吃.
            by_piece[stopped & (by_piece >= roles.NOUN)] = roles.STOPPED
        return by_piece

    def in_classes(self, tokens: Tokens, pieces: Array) -> Array:
        """Whether each of these pieces is of a wanted word class."""
        if self._classes is None:
            return np.ones(len(pieces), np.bool_)
        ids, listed = tokens.ids[pieces], tokens.lexicon.word_class
        classes = listed.take(ids, mode="clip")
        classes[ids >= len(listed)] = _CLASS_NAMES.index(_UNLISTED_CLASS)
        classes[tokens.kinds[pieces] == LETTER_WORD] = _CLASS_NAMES.index(_LETTER_CLASS)
        wanted: Array = self._classes[classes]
        return wanted


def find_units(tokens: Tokens, words: WordFilter, table: IdfTable | None) -> Units:
    """The chunk's units, each with its idf from `table` or else from the background."""
    listed_idf, unlisted_idf = _word_idf(tokens, table)
    offsets, records = unit_kernels.join_units(
        tokens.typed,
        tokens.folded,
        tokens.piece_offsets,
        tokens.bounds,
        tokens.ids,
        tokens.kinds,
        words.roles(tokens),
        roles.FITNESS,
        listed_idf,
        unlisted_idf,
    )
    several = np.flatnonzero(records["word"] == unit_kernels.COMPOUND)
    compounds = StringTable()
    if len(several):
        terms = Strings.at(tokens.folded, records["start"][several], records["end"][several])
        records["word"][several] = len(listed_idf) + len(unlisted_idf) + compounds.add(terms)
    return Units(offsets, records, compounds.strings)


def _word_idf(tokens: Tokens, table: IdfTable | None) -> tuple[Array, Array]:
    """The float32 idf by word id: of the lexicon's words that the chunk has, and of its extras."""
    if table is None:
        return tokens.lexicon.idf, extras_idf(tokens.extras)
    size = tokens.lexicon.size
    used = np.zeros(size + len(tokens.extras), np.bool_)
    used[tokens.ids[tokens.ids >= 0]] = True
    words = np.flatnonzero(used)
    idf = np.empty(len(used), np.float32)
    idf[words] = table.idf_of_keys(words, tokens.extras)
    return idf[:size], idf[size:]


class _StopPhrases:
    """Stop words that the analyzer cuts into several pieces. They match only whole pieces."""

    def __init__(self, analyzer: Analyzer, words: list[str]) -> None:
        phrases = [pieces for pieces in analyzer.segment_many(words) if len(pieces) > 1]
        self._lengths = sorted(set(map(len, phrases)))
        self._openers = StopWords(analyzer, [pieces[0] for pieces in phrases])
        self._folded = StringTable()
        self._folded.add(Strings.of([lexicon().fold("".join(pieces)) for pieces in phrases]))

    def pieces(self, tokens: Tokens) -> Array:
        """The pieces that the phrases cover."""
        openers = np.flatnonzero(self._openers.by_id(tokens.extras)[tokens.ids])
        text_ends = tokens.piece_offsets[np.searchsorted(tokens.piece_offsets, openers, "right")]
        covered = [np.zeros(0, np.int64)]
        for length in self._lengths:
            starts = openers[openers + length <= text_ends]
            spans = Strings.at(tokens.folded, tokens.bounds[starts], tokens.bounds[starts + length])
            covered.append(
                (starts[self._folded.find(spans) >= 0, None] + np.arange(length)).ravel()
            )
        return np.concatenate(covered)


def _spelled_roles(tokens: Tokens) -> Array:
    """The roles of the words in letters and the user words, asked once for each spelling."""
    pieces = np.flatnonzero((tokens.kinds == LETTER_WORD) | (tokens.kinds == USER_WORD))
    if not len(pieces):
        return np.zeros(0, np.uint8)
    spellings = StringTable()
    typed = Strings.at(tokens.typed, tokens.bounds[pieces], tokens.bounds[pieces + 1])
    numbers = spellings.add(typed)
    by_number = np.fromiter(map(spelled_role, spellings.strings.tolist()), np.uint8)
    by_piece: Array = by_number[numbers]
    return by_piece


@cache
def _character_flags() -> Array:
    table = np.zeros(0x10000, np.uint8)
    table[code_points(numbers.NUMERALS + numbers.NUMBER_PREFIXES)] |= role_kernels.NUMERAL_FLAG
    table[code_points(numbers.UNIT_CHARACTERS)] |= role_kernels.UNIT_FLAG
    table[code_points(FUNCTION_CHARACTERS)] |= role_kernels.GRAMMAR_FLAG
    table[code_points(numbers.CURRENCY_CHARACTERS)] |= role_kernels.CURRENCY_FLAG
    return table


def _class_mask(wanted: tuple[str, ...]) -> Array:
    for name in wanted or (None,):
        check_choice("word_classes", name, _CLASS_NAMES)
    mask = np.array([name.startswith(wanted) for name in _CLASS_NAMES])
    mask[-1] = _LETTER_CLASS in wanted  # "eng" is no kind of "e", the interjections.
    return mask
