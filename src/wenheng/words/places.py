"""Where counted words occur, for showing them in their sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenheng.text.batch import chunks
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.words.counts import Frequencies

# Two places with the same characters this far on either side are one passage, reposted.
_SURROUNDINGS = 10


class Place(NamedTuple):
    text: int
    start: int
    end: int


def find_places(
    found: Frequencies, words: Sequence[str], texts: Sequence[str], most: int
) -> list[list[Place]]:
    """Each word's first places in the texts that were counted, at most one in a text."""
    wanted = Vocabulary(found.analyzer.built_in)
    columns = wanted.add_words(list(map(found.analyzer.term_of, words)))
    places: list[dict[str, Place]] = [{} for _ in range(len(wanted))]
    first_row = 0
    for chunk in map(found.boilerplate.blank, chunks(texts)):
        # The last serves the column -1.
        is_open = np.array([*(len(each) < most for each in places), False])
        if not is_open.any():
            break
        # Synonyms are counted in another spelling, which moves their characters but not pieces.
        typed, counted = found.analyzer.tokenize(chunk), found.features.tokenize(chunk)
        pieces = np.flatnonzero(counted.ids >= 0)
        met = wanted.find_keys(counted.ids[pieces].astype(np.int64), counted.extras)
        pieces, met = pieces[is_open[met]], met[is_open[met]]
        rows = typed.piece_offsets.searchsorted(pieces, "right") - 1
        for first in np.unique(rows * len(wanted) + met, return_index=True)[1].tolist():
            row, piece, held = int(rows[first]), pieces[first], places[met[first]]
            if len(held) < most:
                # A denied word ends after the pieces that it has emptied.
                after = counted.bounds.searchsorted(counted.bounds[piece + 1], "right") - 1
                start, end = (typed.bounds[[piece, after]] - typed.text_offsets[row]).tolist()
                around = chunk[row][max(start - _SURROUNDINGS, 0) : end + _SURROUNDINGS]
                held.setdefault(around, Place(first_row + row, start, end))
        first_row += len(chunk)
    return [list(places[column].values()) for column in columns]
