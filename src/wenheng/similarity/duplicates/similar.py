"""`SimilarTexts`: what the join found, by the texts' positions instead of by distinct rows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wenheng.core.arrays import Array, offsets_of, span_indices
from wenheng.similarity.duplicates.join import Join, Matches
from wenheng.similarity.vectors import TextVectors

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class Pair(NamedTuple):
    """Two positions and their score. With `against`, `right` is a position in it."""

    left: int
    right: int
    score: float


class _Positions:
    """Where each distinct row stands in one collection."""

    def __init__(self, rows: Array, row_count: int) -> None:
        self.rows = rows
        self._order = np.argsort(rows, kind="stable")
        self._offsets = offsets_of(np.bincount(rows, minlength=row_count))

    def of(self, row: int) -> list[int]:
        positions: list[int] = self._order[self._offsets[row] : self._offsets[row + 1]].tolist()
        return positions

    def first(self, rows: Array) -> Array:
        positions: Array = self._order[self._offsets[rows]]
        return positions

    def best(self, rows: Array, scores: Array, most: int) -> list[tuple[int, float]]:
        """The `most` positions with the highest scores; among equals, the first."""
        starts = self._offsets[rows]
        places, offsets = span_indices(starts, np.minimum(self._offsets[rows + 1], starts + most))
        positions, scores = self._order[places], scores.repeat(np.diff(offsets))
        best = np.lexsort((positions, -scores))[:most]
        return list(zip(positions[best].tolist(), scores[best].tolist(), strict=True))


class SimilarTexts:
    def __init__(self, vectors: TextVectors, against_count: int | None, threshold: float) -> None:
        """`vectors` holds the texts of `against` first, if there are any."""
        self._vectors = vectors
        self._is_within = against_count is None
        self._texts = _Positions(vectors.row_of[against_count:], len(vectors))
        self._others = self._texts
        if not self._is_within:
            self._others = _Positions(vectors.row_of[:against_count], len(vectors))
        self._indexed = int(self._others.rows.max(initial=-1)) + 1
        self._join = Join(vectors, threshold, self._indexed)
        self._queries = np.flatnonzero(np.bincount(self._texts.rows))
        self._everything = np.full(len(self._queries), self._indexed)
        self._below = self._queries if self._is_within else self._everything

    def matched(self) -> list[int]:
        """The texts that pair with an earlier one, or with one of `against`."""
        rows = self._texts.rows
        has_match = np.isin(rows, self._queries[np.diff(self._matches.offsets) > 0])
        if self._is_within:
            has_match |= self._has_terms[rows] & (self._texts.first(rows) < np.arange(len(rows)))
        positions: list[int] = np.flatnonzero(has_match).tolist()
        return positions

    def leaders(self, duplicate_of: list[int | None]) -> list[int | None]:
        """For each text, the first text of its group; or None if it is the first.

        Texts are taken in order. A duplicate follows its original, and any other text joins the
        group whose first text it is most like. So a chain of small changes makes no one group.
        """
        rows, matches = self._texts.rows.tolist(), self._all_matches()
        if not self._is_within:
            nearest = {
                row: self._others.best(others, scores, 1)[0][0] for row, others, scores in matches
            }
            pairs = zip(rows, duplicate_of, strict=True)
            return [nearest.get(row) if original is None else original for row, original in pairs]

        firsts = self._texts.first(np.arange(len(self._vectors))).tolist()
        is_first = np.array([duplicate_of[first] is None for first in firsts], bool)
        leaders = list(duplicate_of)
        for row, others, scores in matches:
            ranked = others[np.lexsort((others, -scores))]
            if is_first[row] and len(open_rows := ranked[is_first[ranked]]):
                leaders[firsts[row]], is_first[row] = firsts[open_rows[0]], False
        for position, (row, original) in enumerate(zip(rows, duplicate_of, strict=True)):
            if original is None and firsts[row] < position and self._has_terms[row]:
                original = firsts[row]
            if original is not None:
                leaders[position] = original if leaders[original] is None else leaders[original]
        return leaders

    def pairs(self) -> Iterator[Pair]:
        texts, others = self._texts, self._others
        if self._is_within:
            for row in np.flatnonzero(self._has_terms & (np.bincount(texts.rows) > 1)).tolist():
                yield from (Pair(*pair, 1.0) for pair in combinations(texts.of(row), 2))
        for row, matched, scores in self._all_matches():
            ours = texts.of(row)
            for other, score in sorted(zip(matched.tolist(), scores.tolist(), strict=True)):
                for left, right in product(ours, others.of(other)):
                    if self._is_within and right < left:
                        left, right = right, left
                    yield Pair(left, right, score)

    def best(self, top: int) -> list[list[Pair]]:
        """Within one collection."""
        queries = self._queries
        first = self._join.first_matches(queries, self._everything)
        best: list[list[Pair]] = [[] for _ in range(len(self._texts.rows))]
        for number, rows, scores in self._join.all_matches(queries, self._everything, first):
            # One more, since a text finds itself.
            found = self._others.best(rows, scores, top + 1)
            for left in self._texts.of(queries[number]):
                best[left] = [Pair(left, *match) for match in found if match[0] != left][:top]
        return best

    def vectors(self) -> csr_matrix:
        rows = self._texts.rows
        if not self._is_within:
            rows = np.concatenate([rows, self._others.rows])
        return self._vectors.rows.to_csr(self._vectors.width)[rows]

    def _all_matches(self) -> Iterator[tuple[int, Array, Array]]:
        found = self._join.all_matches(self._queries, self._below, self._matches)
        return ((int(self._queries[number]), rows, scores) for number, rows, scores in found)

    @cached_property
    def _matches(self) -> Matches:
        return self._join.first_matches(self._queries, self._below)

    @cached_property
    def _has_terms(self) -> Array:
        return np.diff(self._vectors.rows.offsets) > 0
