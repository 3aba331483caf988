"""Choosing which rows stay, and for each other row the kept one that it goes for.

Rows are taken in order, and one goes only for a row that has already been kept. So a chain of
small changes never carries a text away from everything that stays.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.similarity.duplicates.differences import is_safe
from wenheng.similarity.duplicates.wording import Wording
from wenheng.similarity.vectors import TextVectors

KEPT = -1
# A row is read beside only this many of the kept rows that it is most like, so that ten thousand
# notices from one template take linear time. A row that is passed over stays, which is safe.
TRIES = 4


class Links(NamedTuple):
    """Each of `rows` is at or above the threshold with the earlier row at its place in `others`."""

    rows: Array
    others: Array
    scores: Array


def nearest_keepers(row_count: int, matches: Iterable[tuple[int, Array, Array]]) -> Array:
    """For each row, the most similar kept row among its matches, or KEPT."""
    keepers = np.full(row_count, KEPT)
    for row, others, scores in matches:
        ranked = others[np.lexsort((others, -scores))]
        kept = ranked[keepers[ranked] == KEPT]
        if len(kept):
            keepers[row] = kept[0]
    return keepers


def safe_keepers(
    vectors: TextVectors,
    threshold: float,
    links: Links,
    indexed: int,
    wording: Callable[[int], Wording],
) -> Array:
    """For each row, a kept row under `indexed` that it is safe to drop for, or KEPT.

    A crowded row has only some of its links, so kept rows are also looked up by their wording.
    """
    order = np.lexsort((links.others, -links.scores, links.rows))
    rows, ranked = links.rows[order], links.others[order]
    involved = np.union1d(rows, ranked)
    starts, ends = rows.searchsorted(involved, "left"), rows.searchsorted(involved, "right")

    keepers: dict[int, int] = {}
    by_wording: dict[int, int] = {}
    for row, start, end in zip(involved.tolist(), starts.tolist(), ends.tolist(), strict=True):
        ours = wording(row)
        key = hash(tuple(ours.units))
        similar = [other for other in ranked[start:end].tolist() if other not in keepers]
        tries = similar[:TRIES]
        twin = by_wording.get(key)
        if (
            end > start
            and twin is not None
            and (twin in similar or vectors.cosine(twin, row) >= threshold)
        ):
            tries.insert(0, twin)
        keeper = next((other for other in tries if is_safe(wording(other), ours)), KEPT)
        if keeper != KEPT:
            keepers[row] = keeper
        elif row < indexed:
            by_wording.setdefault(key, row)
    result = np.full(len(vectors), KEPT)
    result[list(keepers)] = list(keepers.values())
    return result
