"""Pieces laid out with spaces between them."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.jit import kernel
from wenheng.text.pieces import SPACE_PIECE

_SPACE = ord(" ")
_LINE_FEED = ord("\n")


@kernel
def space_out(
    typed: Array, piece_offsets: Array, bounds: Array, kinds: Array
) -> tuple[Array, Array]:
    """The spaced texts end to end, and their int32 offsets. Of white space only line feeds stay."""
    spaced = np.empty(len(typed) + len(kinds), np.uint32)
    offsets = np.zeros(len(piece_offsets), np.int32)
    written = 0
    for text in range(len(piece_offsets) - 1):
        line_start = written
        for piece in range(piece_offsets[text], piece_offsets[text + 1]):
            is_word = kinds[piece] != SPACE_PIECE
            if is_word and written > line_start:
                spaced[written] = _SPACE
                written += 1
            for position in range(bounds[piece], bounds[piece + 1]):
                if is_word or typed[position] == _LINE_FEED:
                    spaced[written] = typed[position]
                    written += 1
                    line_start = line_start if is_word else written
        offsets[text + 1] = written
    return spaced, offsets
