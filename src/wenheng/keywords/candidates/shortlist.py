"""`Shortlist`: each text's likeliest keywords, with the evidence that the ranker reads."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.keywords.candidates import salience_kernels
from wenheng.keywords.candidates.roles import FITNESS
from wenheng.keywords.candidates.salience_kernels import ShortlistArrays
from wenheng.keywords.candidates.units import Units, WordFilter, find_units
from wenheng.text.tokens import Tokens
from wenheng.vectors.idf_table import IdfTable

# Up to a top of 12 the shortlist has one size, so that a shorter top is the start of a longer.
_LEAST_SIZE = 72
_SIZE_PER_KEYWORD = 6
_ANY = np.empty(0, np.bool_)


class Shortlist(NamedTuple):
    """A chunk's candidates, with the pieces and units that they are made of."""

    tokens: Tokens
    units: Units
    arrays: ShortlistArrays

    @classmethod
    def of(cls, tokens: Tokens, words: WordFilter, table: IdfTable | None, top: int) -> Shortlist:
        """Enough candidates to choose `top` from."""
        units = find_units(tokens, words.read(tokens), table)
        may_end = _ANY
        if words.classes is not None:
            may_end = words.in_classes(tokens, units.records["last_piece"])
        size = max(_LEAST_SIZE, _SIZE_PER_KEYWORD * top)
        found = salience_kernels.shortlist(units.offsets, units.records, may_end, FITNESS, size)
        return cls(tokens, units, ShortlistArrays(tokens.folded, units.offsets, *found))

    def spans(self, chosen: Array) -> tuple[Array, Array]:
        """The int32 starts and ends at which these candidates first occur."""
        return self.arrays.candidates["start"][chosen], self.arrays.candidates["end"][chosen]
