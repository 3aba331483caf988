"""Every stretch that a text shares with a source, before any judgement of what it means."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.similarity.copies import align_kernels as align
from wenheng.similarity.copies.align_kernels import (
    COLUMNS,
    MEMORY,
    NO_ROOM,
    SOURCE,
    TEXT,
    find_matches,
)
from wenheng.similarity.copies.letters import Letters
from wenheng.similarity.copies.seed_kernels import (
    END_OF_LIST,
    HOLDER,
    POSITION_MASK,
    Seeding,
    join_seeds,
)
from wenheng.text.batch import CHUNK_CHARACTERS

NO_MATCHES = np.empty((0, COLUMNS), np.int32)

_LETTERS_AT_A_TIME = 1 << 21


def match_texts(
    texts: Letters,
    sources: Letters,
    least_score: int,
    reach: int,
    keep: Callable[[Array], Array] = lambda matches: matches,
) -> Array:
    """Rows with the columns of `align_kernels`, by text, then source, then start.

    Where `sources` is `texts`, no text is matched with itself. `reach` is the heaviest gap that a
    match crosses. `keep` filters the rows of a few whole texts at a time, on their own thread.
    """
    seeding = _seeding(texts, sources)
    ours, theirs = (align.Side(s.codes, s.places, s.owners) for s in (texts, sources))

    def match_chunk(span: tuple[int, int]) -> Array:
        first, last = span
        room, count = last - first, NO_ROOM
        while count == NO_ROOM:
            rows, count = np.empty((room, COLUMNS), np.int32), 0
            progress = align.Progress(first, last, np.zeros((len(sources), MEMORY), np.int64), rows)
            for start in range(first, last, _LETTERS_AT_A_TIME):
                part = start, min(start + _LETTERS_AT_A_TIME, last)
                count = find_matches(
                    ours, theirs, seeding, least_score, reach, progress, part, count
                )
                if count == NO_ROOM:
                    break
            room *= 4
        order = np.lexsort((rows[:count, SOURCE], rows[:count, TEXT]))
        return keep(rows[order]) if count else NO_MATCHES

    # Chunks are small because the work in them is uneven.
    marks = np.arange(0, texts.offsets[-1], CHUNK_CHARACTERS // 4)
    cuts = np.union1d(texts.offsets[np.searchsorted(texts.offsets, marks)], texts.offsets[-1:])
    # Only the caller's thread sees Ctrl-C, so a text that takes many calls is matched there.
    each = map if np.diff(cuts).max(initial=0) > _LETTERS_AT_A_TIME else map_threads
    return np.concatenate([NO_MATCHES, *each(match_chunk, pairwise(cuts.tolist()))])


def _seeding(texts: Letters, sources: Letters) -> Seeding:
    postings = np.empty((2 * len(sources.seeds) + 1, 2), np.int32)
    postings[0, HOLDER], count = END_OF_LIST, 1
    seeding = Seeding(np.zeros(len(texts.codes), np.int32), postings, sources is texts)
    both = texts.seeds, sources.seeds
    hashes = np.union1d(*(seeds[::_LETTERS_AT_A_TIME] & ~POSITION_MASK for seeds in both))
    parts = (np.split(seeds, seeds.searchsorted(hashes[1:])) for seeds in both)
    for ours, theirs in zip(*parts, strict=True):
        count = join_seeds(ours, theirs, sources.owners, seeding, count)
    return seeding


def run_starts(*columns: Array) -> Array:
    """A mask of the rows that differ from the row before in any of the columns."""
    differs = np.zeros(len(columns[0]), np.bool_)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs
