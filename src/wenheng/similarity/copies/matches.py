"""Every stretch that a text shares with a source, before any judgement of what it means."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.similarity.copies import align_kernels as align
from wenheng.similarity.copies.align_kernels import COLUMNS, NO_ROOM, SOURCE, TEXT, find_matches
from wenheng.similarity.copies.letters import Letters
from wenheng.similarity.copies.seed_kernels import join_seeds
from wenheng.text.batch import CHUNK_CHARACTERS

NO_MATCHES = np.empty((0, COLUMNS), np.int32)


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
    same_texts = sources is texts
    list_starts, postings = join_seeds(
        texts.seeds, len(texts.codes), sources.seeds, sources.owners, 1 + same_texts
    )
    seeding = align.Seeding(list_starts, postings, same_texts)
    ours, theirs = (align.Side(s.codes, s.places, s.owners, len(s)) for s in (texts, sources))

    def match_chunk(span: tuple[int, int]) -> Array:
        first, last = span
        room, count = last - first, NO_ROOM
        while count == NO_ROOM:
            rows = np.empty((room, COLUMNS), np.int32)
            count = find_matches(ours, first, last, theirs, seeding, least_score, reach, rows)
            room *= 4
        order = np.lexsort((rows[:count, SOURCE], rows[:count, TEXT]))
        return keep(rows[order]) if count else NO_MATCHES

    # Chunks are small because the work in them is uneven.
    marks = np.arange(0, texts.offsets[-1], CHUNK_CHARACTERS // 4)
    cuts = np.union1d(texts.offsets[np.searchsorted(texts.offsets, marks)], texts.offsets[-1:])
    return np.concatenate([NO_MATCHES, *map_threads(match_chunk, pairwise(cuts.tolist()))])


def run_starts(*columns: Array) -> Array:
    """A mask of the rows that differ from the row before in any of the columns."""
    differs = np.zeros(len(columns[0]), np.bool_)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs
