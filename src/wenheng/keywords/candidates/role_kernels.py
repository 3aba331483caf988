"""Giving each piece its role."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.keywords.candidates.roles import (
    AMOUNT,
    CHARACTER,
    GAP,
    IDIOM,
    NAME,
    NEGATION,
    NEW_WORD,
    NOUN,
    PARTICLE,
    STATE,
    USER_TERM,
    WALL,
)
from wenheng.text.pieces import HAN_WORD, LETTER_WORD, NUMBER, SPACE_PIECE, USER_WORD
from wenheng.text.segmenter.latin_kernels import is_among
from wenheng.text.strings.span_kernels import same_span, table_size
from wenheng.text.strings.table_kernels import intern

# The bits of `character_flags`; see `text.language`.
NUMERAL_FLAG = 1
UNIT_FLAG = 2
GRAMMAR_FLAG = 4
CURRENCY_FLAG = 8
INSISTING_FLAG = 16

ROUND_NUMBERS = tuple(map(ord, "百千万"))


@step
def flagged(folded: Array, start: int, end: int, character_flags: Array, mask: int) -> int:
    """How many of these characters have a flag in `mask`."""
    count = 0
    for position in range(start, end):
        count += character_flags[min(folded[position], len(character_flags) - 1)] & mask != 0
    return count


@step
def han_role(folded: Array, start: int, end: int, flags: Array, role: int, after: int) -> int:
    """A Han word's role where it stands, given its own and that of the piece before it."""
    if after == AMOUNT and role >= NOUN:  # 两点半, 20万欧元, 2日电, 3成
        if role in (PARTICLE, STATE) or flagged(folded, end - 1, end, flags, CURRENCY_FLAG):
            return AMOUNT
        if role in (NEW_WORD, CHARACTER) and flagged(folded, start, start + 1, flags, UNIT_FLAG):
            return AMOUNT
    if flagged(folded, start, start + 1, flags, NUMERAL_FLAG):
        # With no digit before it, the lexicon's class decides: 百度, but not 三百度.
        is_uncounted = after != AMOUNT and is_among(int64(folded[start]), ROUND_NUMBERS)
        if is_uncounted and role in (NOUN, NAME):
            return role
        is_amount = flagged(folded, start, end, flags, NUMERAL_FLAG | UNIT_FLAG) == end - start
        return AMOUNT if is_amount else role
    if role == NEW_WORD and flagged(folded, start, end, flags, GRAMMAR_FLAG):
        return AMOUNT if flagged(folded, start, end, flags, NUMERAL_FLAG) > 1 else IDIOM  # 于二〇
    return role


@step
def asks(folded: Array, flags: Array, before: int, start: int, text: tuple[int, int]) -> bool:
    """Whether a negation repeats the word before it, and denies nothing: 会[不会], 新[不]新鲜."""
    length = start - before
    if start + length >= text[1] or not same_span(folded, before, folded, start + 1, length):
        return False
    return not flagged(folded, max(before - 1, text[0]), before, flags, INSISTING_FLAG)


@kernel
def number_spellings(typed: Array, bounds: Array, kinds: Array) -> tuple[Array, Array, Array]:
    """For each Latin word and user word, the number of its spelling; and those, as `Strings`."""
    total = 0
    for piece in range(len(kinds)):
        total += (kinds[piece] == LETTER_WORD) | (kinds[piece] == USER_WORD)
    numbers, slots = np.empty(total, np.int32), np.zeros(table_size(total), np.int32)
    codes, offsets = np.empty(len(typed), np.uint32), np.zeros(total + 1, np.int64)
    size = taken = int64(0)
    for piece in range(len(kinds) if total else 0):
        if (kinds[piece] == LETTER_WORD) | (kinds[piece] == USER_WORD):
            start, end = int64(bounds[piece]), int64(bounds[piece + 1])
            numbers[taken] = intern(slots, codes, offsets, size, typed, start, end)
            size += numbers[taken] == size
            taken += 1
    return numbers, codes[: offsets[size]], offsets[: size + 1]


@kernel
def assign_roles(
    pieces: tuple[Array, ...],
    listed: Array,
    unlisted: Array,
    spelled: Array,
    character_flags: Array,
) -> Array:
    """Each piece's role, from those of the lexicon's words and of the chunk's extras.

    `spelled` has a role for each Latin word and user word, in turn.
    """
    folded, piece_offsets, bounds, ids, kinds = pieces
    roles = np.empty(len(ids), np.uint8)
    taken = text = 0
    for piece in range(len(ids)):
        while piece_offsets[text + 1] <= piece:
            text += 1
        previous = int64(roles[piece - 1] if piece > piece_offsets[text] else WALL)
        kind, word = kinds[piece], ids[piece]
        role = int64(WALL)
        if word >= 0:
            role = int64(listed[word] if word < len(listed) else unlisted[word - len(listed)])
        if kind == HAN_WORD:
            start, end = int64(bounds[piece]), int64(bounds[piece + 1])
            role = han_role(folded, start, end, character_flags, role, previous)
            if role == NEGATION and piece > piece_offsets[text] and kinds[piece - 1] == HAN_WORD:
                span = int64(bounds[piece_offsets[text]]), int64(bounds[piece_offsets[text + 1]])
                if asks(folded, character_flags, int64(bounds[piece - 1]), start, span):
                    role = WALL
        elif kind in (LETTER_WORD, USER_WORD):
            role = spelled[taken] if role == NEW_WORD else role
            role = USER_TERM if kind == USER_WORD and role >= NOUN else role
            taken += 1
        else:
            role = AMOUNT if kind == NUMBER else GAP if kind == SPACE_PIECE else WALL
        roles[piece] = role
    return roles
