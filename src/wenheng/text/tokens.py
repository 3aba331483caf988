"""A chunk of analysed texts: the flat arrays that every job starts from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wenheng.core.arrays import Array, offsets_of
from wenheng.core.errors import InputError
from wenheng.text.characters import CLASS_SHIFT
from wenheng.text.lexicon import Lexicon
from wenheng.text.pieces import SKIPPED, SPACE_PIECE, USER_WORD, Pieces
from wenheng.text.strings import Strings, code_points


@dataclass(slots=True)
class Tokens:
    """Texts laid end to end, cut into pieces that cover them exactly.

    Text t is characters `text_offsets[t]:text_offsets[t + 1]` and pieces
    `piece_offsets[t]:piece_offsets[t + 1]`. Piece p is characters `bounds[p]:bounds[p + 1]`.

    An id below `lexicon.size` is a lexicon word. The others are this chunk's own: id
    `lexicon.size + i` is string i of `extras`. So within a chunk, one term has exactly one id.
    A piece that is no term has a negative id; see `pieces`.
    """

    typed: Array  # uint32 by character
    text_offsets: Array  # int64
    folded: Array  # uint32 by character
    classes: Array  # uint8 by character; see `characters`
    piece_offsets: Array  # int64
    bounds: Array  # int32
    ids: Array  # int32 by piece
    kinds: Array  # uint8 by piece; see `pieces`
    extras: Strings
    lexicon: Lexicon

    def __len__(self) -> int:
        return len(self.text_offsets) - 1

    @property
    def pieces(self) -> Pieces:
        return Pieces(
            self.folded, self.classes, self.piece_offsets, self.bounds, self.ids, self.kinds
        )

    def terms(self, ids: Array) -> list[str]:
        """The term that each non-negative id stands for."""
        return self.lexicon.word_terms(ids, self.extras).tolist()

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[str]], built_in: Lexicon) -> Tokens:
        """Take ready tokens exactly as they are, as if typed with a space after each."""
        words = list(chain.from_iterable(rows))
        try:
            typed = code_points(" ".join([*words, ""]))
        except TypeError as error:
            raise InputError("ready tokens must all be strings") from error
        distinct = list(dict.fromkeys(words))
        found, extras = built_in.word_ids(Strings.of(distinct))
        id_of = dict(zip(distinct, found.tolist(), strict=True))

        ids = np.full(2 * len(words), SKIPPED, np.int32)
        ids[::2] = np.fromiter(map(id_of.__getitem__, words), np.int32, len(words))
        lengths = np.ones(len(ids), np.int64)
        lengths[::2] = np.fromiter(map(len, words), np.int64, len(words))
        bounds = offsets_of(lengths)
        piece_offsets = 2 * offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))
        return cls(
            typed=typed,
            text_offsets=bounds[piece_offsets],
            folded=typed,
            classes=(built_in.table[typed] >> CLASS_SHIFT).astype(np.uint8),
            piece_offsets=piece_offsets,
            bounds=bounds.astype(np.int32),
            ids=ids,
            kinds=np.where(ids >= 0, USER_WORD, SPACE_PIECE).astype(np.uint8),
            extras=extras,
            lexicon=built_in,
        )
