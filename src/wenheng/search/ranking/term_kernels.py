"""From pieces to the terms of documents.

A symbol is a Han character's code point, or `FIRST_WORD` plus the number of any other word. A
term's key is a symbol, or for two adjacent Han characters, `first << PAIR_SHIFT | second`.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import int64, kernel, step
from wenheng.text.characters import HAN
from wenheng.text.pieces import ADDRESS, HAN_WORD, SPACE_PIECE, USER_WORD, Pieces
from wenheng.text.strings.span_kernels import table_size
from wenheng.text.strings.table_kernels import intern

FIRST_WORD = 0x40000  # Unicode has no ideograph from here up.
PAIR_SHIFT = 32
SYMBOL_MASK = (1 << PAIR_SHIFT) - 1
# In a document's symbols, the sign bit marks a Han character typed right after the last one.
JOINED = -(1 << 31)
HYPHEN, BLANK = b"- "


class Expansions(NamedTuple):
    """Spelling s stands for the words `words[offsets[s]:offsets[s + 1]]`."""

    offsets: Array
    words: Array


@step
def is_linkable(kind: int) -> bool:
    return HAN_WORD < kind < ADDRESS


@kernel
def number_spellings(pieces: Pieces, typed: Array, link_spaces: bool) -> tuple[Array, Array, Array]:
    """The distinct spellings as typed, and by piece, the number of the one it starts, or -1.

    A spelling is a term that is no Han word, with any more that single hyphens link to it.
    """
    folded, _, piece_offsets, bounds, _, kinds = pieces
    total = 0
    for piece in range(len(kinds)):
        total += HAN_WORD < kinds[piece] < SPACE_PIECE
    slots = np.zeros(table_size(total), np.int32)
    codes = np.empty(len(typed), np.uint32)
    offsets = np.empty(total + 1, np.int64)
    numbers = np.full(len(kinds), -1, np.int32)
    offsets[0] = size = int64(0)
    for text in range(len(piece_offsets) - 1):
        last, limit = piece_offsets[text] - 1, piece_offsets[text + 1]
        for piece in range(piece_offsets[text], limit):
            if piece <= last or not HAN_WORD < kinds[piece] < SPACE_PIECE:
                continue
            last = piece
            while last + 2 < limit and is_linkable(kinds[last]) and is_linkable(kinds[last + 2]):
                link = folded[bounds[last + 1]]
                if not (link == HYPHEN or (link_spaces and link == BLANK)):
                    break
                last += 2
            start, end = int64(bounds[piece]), int64(bounds[last + 1])
            numbers[piece] = intern(slots, codes, offsets, size, typed, start, end)
            size += numbers[piece] == size
    return codes[: offsets[size]], offsets[: size + 1], numbers


@kernel
def list_symbols(pieces: Pieces, spelled: Array, expansions: Expansions) -> tuple[Array, Array]:
    """The int32 symbols of documents in order, and how many each document has."""
    folded, classes, piece_offsets, bounds, _, kinds = pieces
    member_offsets, members = expansions
    room = len(folded)
    for spelling in spelled:
        if spelling >= 0:
            room += member_offsets[spelling + 1] - member_offsets[spelling]
    symbols = np.empty(room, np.int32)
    lengths = np.empty(len(piece_offsets) - 1, np.int32)
    count = 0
    for text in range(len(lengths)):
        first = count
        han_end = -1
        for piece in range(piece_offsets[text], piece_offsets[text + 1]):
            if kinds[piece] == HAN_WORD or kinds[piece] == USER_WORD:
                for position in range(bounds[piece], bounds[piece + 1]):
                    if classes[uintp(position)] == HAN:
                        joined = JOINED * (position == han_end)
                        symbols[uintp(count)] = joined | folded[uintp(position)]
                        count += 1
                        han_end = position + 1
            spelling = spelled[piece]
            if spelling >= 0:
                for member in range(member_offsets[spelling], member_offsets[spelling + 1]):
                    symbols[count] = FIRST_WORD + members[member]
                    count += 1
        lengths[text] = count - first
    return symbols[:count], lengths
