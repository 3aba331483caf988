"""Reading a chunk for keywords: the role of each piece, and the units that phrases are made of."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from functools import cache
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.keywords.candidates import chinese, role_kernels, roles, unit_kernels
from wenheng.keywords.candidates.english import spelled_role
from wenheng.text.analyzer import Analyzer
from wenheng.text.language import numbers
from wenheng.text.language.function_words import FUNCTION_CHARACTERS
from wenheng.text.language.negations import INSISTING_CHARACTERS
from wenheng.text.lexicon.word_classes import CLASS_NAMES, LATIN_CLASS, UNLISTED_CLASS, class_mask
from wenheng.text.pieces import LETTER_WORD
from wenheng.text.strings import NO_STRINGS, Strings, code_points
from wenheng.text.terms import Memo
from wenheng.text.tokens import Tokens
from wenheng.vectors.background import extras_idf
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.options import Options

_NO_ROLES = np.empty(0, np.uint8)
_spelled_role = Memo(spelled_role).__getitem__


class Units(NamedTuple):
    """Text t has the `unit_kernels.UNIT` records `records[offsets[t]:offsets[t + 1]]`."""

    offsets: Array
    records: Array
    # The terms of units of several pieces. Their word ids follow those of the chunk's extras.
    compounds: Strings


class WordFilter:
    """Decides which words may be in a keyword, and which may be one or end one."""

    def __init__(self, options: Options, classes: Iterable[str] | None = None) -> None:
        self.options = options
        self.classes = None if classes is None else class_mask(classes)

    def with_analyzer(self, analyzer: Analyzer) -> WordFilter:
        """This filter, for texts that are cut another way."""
        changed = copy(self)
        changed.options = self.options.with_analyzer(analyzer)
        return changed

    def read(self, tokens: Tokens) -> Array:
        """The uint8 role of each piece. Synonyms then get one id, and stay as they were typed."""
        listed, unlisted = (
            chinese.lexicon_roles(tokens.lexicon),
            chinese.unlisted_roles(tokens.extras),
        )
        pieces = tokens.folded, tokens.piece_offsets, tokens.bounds, tokens.ids, tokens.kinds
        by_piece = role_kernels.assign_roles(
            pieces, listed, unlisted, _spelled_roles(tokens), _character_flags()
        )
        if stop_words := self.options.stop_words:
            # Stop lists hold 不 and 很. To obey them would turn 不好吃 into 好吃.
            by_piece[stop_words.pieces(tokens) & (by_piece >= roles.NOUN)] = roles.STOPPED
        if synonyms := self.options.synonyms:
            respelled = synonyms.respell(tokens)
            tokens.ids, tokens.extras = respelled.ids, respelled.extras
        return by_piece

    def in_classes(self, tokens: Tokens, pieces: Array) -> Array:
        """Whether each of these pieces is of a wanted word class."""
        if self.classes is None:
            return np.ones(len(pieces), np.bool_)
        ids, listed = tokens.ids[pieces], tokens.lexicon.word_class
        classes = listed.take(ids, mode="clip")
        classes[ids >= len(listed)] = CLASS_NAMES.index(UNLISTED_CLASS)
        classes[tokens.kinds[pieces] == LETTER_WORD] = CLASS_NAMES.index(LATIN_CLASS)
        wanted: Array = self.classes[classes]
        return wanted


def find_units(tokens: Tokens, piece_roles: Array, table: IdfTable | None) -> Units:
    """The chunk's units, each with its idf from `table` or else from the background."""
    pieces = tokens.folded, tokens.bounds, tokens.kinds, piece_roles
    listed, unlisted = _word_idf(tokens, table)
    offsets, records, count = unit_kernels.join_units(
        pieces, tokens.typed, tokens.piece_offsets, tokens.ids, roles.FITNESS, listed, unlisted
    )
    if not count:
        return Units(offsets, records, NO_STRINGS)
    first_id = len(listed) + len(unlisted)
    compounds = unit_kernels.number_compounds(records, tokens.folded, count, first_id)
    return Units(offsets, records, Strings(*compounds))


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


def _spelled_roles(tokens: Tokens) -> Array:
    """The roles of the Latin words and the user words, asked once for each spelling."""
    numbers, *spellings = role_kernels.number_spellings(tokens.typed, tokens.bounds, tokens.kinds)
    if not len(numbers):
        return _NO_ROLES
    by_number = np.frombuffer(bytes(map(_spelled_role, Strings(*spellings).tolist())), np.uint8)
    by_piece: Array = by_number.take(numbers)
    return by_piece


@cache
def _character_flags() -> Array:
    table = np.zeros(0x10000, np.uint8)
    table[code_points(numbers.NUMERALS + numbers.NUMBER_PREFIXES)] |= role_kernels.NUMERAL_FLAG
    table[code_points(numbers.UNIT_CHARACTERS)] |= role_kernels.UNIT_FLAG
    table[code_points(FUNCTION_CHARACTERS)] |= role_kernels.GRAMMAR_FLAG
    table[code_points(numbers.CURRENCY_CHARACTERS)] |= role_kernels.CURRENCY_FLAG
    table[code_points(INSISTING_CHARACTERS)] |= role_kernels.INSISTING_FLAG
    return table
