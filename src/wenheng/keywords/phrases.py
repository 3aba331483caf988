"""The default method: shortlist words and phrases, rank them, and choose those that differ."""

import numpy as np

from wenheng.core.arrays import Array, rows_of, span_indices
from wenheng.keywords.candidates.shortlist import Shortlist
from wenheng.keywords.candidates.units import WordFilter
from wenheng.keywords.ranking.choice_kernels import choose
from wenheng.keywords.ranking.ranker import shipped_ranker
from wenheng.keywords.results import ChunkKeywords, KeywordFigures
from wenheng.text.tokens import Tokens
from wenheng.vectors.idf_table import IdfTable


def find_phrases(
    tokens: Tokens, words: WordFilter, table: IdfTable | None, top: int
) -> ChunkKeywords:
    shortlist = Shortlist.of(tokens, words, table, top)
    offsets, chosen, starts, ends, scores = choose(
        shortlist.arrays[:], shipped_ranker(tokens.lexicon).scores(shortlist), top
    )
    return ChunkKeywords(
        tokens, offsets, starts, ends, scores, lambda: _evidence(shortlist, offsets, chosen)
    )


def _evidence(shortlist: Shortlist, offsets: Array, chosen: Array) -> KeywordFigures:
    """tf is the number of occurrences. A phrase has the idf of its rarest word."""
    candidates, units = shortlist.arrays.candidates[chosen], shortlist.units.records
    base, lengths = shortlist.units.offsets[rows_of(offsets)], candidates["length"]
    words, word_offsets = span_indices(
        base + candidates["first"], base + candidates["first"] + lengths
    )
    idf = np.maximum.reduceat(units["idf"][words], word_offsets[:-1])
    bounds = shortlist.arrays.place_offsets
    places, place_offsets = span_indices(bounds[chosen], bounds[chosen + 1])
    owners = rows_of(place_offsets)
    firsts = base[owners] + shortlist.arrays.places[places]
    lasts = firsts + lengths[owners] - 1
    return KeywordFigures(
        candidates["count"], idf, place_offsets, units["start"][firsts], units["end"][lasts]
    )
