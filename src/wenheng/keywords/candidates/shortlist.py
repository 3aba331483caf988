"""`Shortlist`: each text's likeliest keywords, with the evidence that the ranker reads."""

from __future__ import annotations

from typing import NamedTuple

from wenheng.core.arrays import Array
from wenheng.keywords.candidates import salience_kernels
from wenheng.keywords.candidates.roles import FITNESS
from wenheng.keywords.candidates.salience_kernels import ShortlistArrays
from wenheng.keywords.candidates.units import Units, WordFilter, find_units
from wenheng.keywords.ranking import choice_kernels
from wenheng.text.tokens import Tokens
from wenheng.vectors.idf_table import IdfTable

# Up to a top of 12 the shortlist has one size, so that a shorter top is the start of a longer.
_LEAST_SIZE = 72
_SIZE_PER_KEYWORD = 6


class Shortlist(NamedTuple):
    """Text t has `candidates[offsets[t]:offsets[t + 1]]`, the most salient first.

    Candidate c starts at the units `places[place_offsets[c]:place_offsets[c + 1]]` of its text.
    """

    tokens: Tokens
    units: Units
    offsets: Array
    candidates: Array  # `salience_kernels.CANDIDATE` records
    place_offsets: Array
    places: Array

    @classmethod
    def of(cls, tokens: Tokens, words: WordFilter, table: IdfTable | None, top: int) -> Shortlist:
        """Enough candidates to choose `top` from."""
        units = find_units(tokens, words, table)
        may_end = words.in_classes(tokens, units.records["last_piece"])
        size = max(_LEAST_SIZE, _SIZE_PER_KEYWORD * top)
        offsets, candidates, place_offsets, places = salience_kernels.shortlist(
            units.offsets, units.records, may_end, FITNESS, size
        )
        return cls(tokens, units, offsets, candidates, place_offsets, places)

    @property
    def arrays(self) -> ShortlistArrays:
        tokens, units, offsets, candidates, place_offsets, places = self
        return ShortlistArrays(
            tokens.folded, units.offsets, offsets, candidates, place_offsets, places
        )

    def spans(self, chosen: Array) -> tuple[Array, Array]:
        """The int32 starts and ends at which these candidates first occur."""
        return self.candidates["start"][chosen], self.candidates["end"][chosen]

    def choose(self, scores: Array, top: int) -> tuple[Array, Array, Array]:
        """The texts' offsets, their chosen candidates, and each one's share of the best score."""
        return choice_kernels.choose(self.arrays, scores, top)
