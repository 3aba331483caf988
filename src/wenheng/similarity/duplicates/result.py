"""`Duplicates`: the pairs, groups and differences of one search."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of, span_indices
from wenheng.core.errors import InputError, check_count
from wenheng.similarity.duplicates.differences import Difference, find_difference
from wenheng.similarity.duplicates.join import Join
from wenheng.similarity.duplicates.keepers import KEPT, Links, nearest_keepers, safe_keepers
from wenheng.similarity.duplicates.wording import Wording
from wenheng.similarity.vectors import TextVectors

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_REMEMBERED_WORDINGS = 1024


class Pair(NamedTuple):
    """Two positions and their cosine. With `against`, `right` is a position in it."""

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


class Duplicates:
    """What `find_duplicates` found. Each part is worked out when it is first asked for."""

    def __init__(
        self, vectors: TextVectors, against_count: int | None, threshold: float, safe: bool
    ) -> None:
        """`vectors` holds the texts of `against` first, if there are any."""
        self.threshold = threshold
        self._vectors, self._safe = vectors, safe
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
        self._matches = self._join.first_matches(self._queries, self._below)
        self._wording = lru_cache(_REMEMBERED_WORDINGS)(
            lambda row: Wording(vectors.texts[row], vectors.options.analyzer)
        )

    def __repr__(self) -> str:
        return f"Duplicates(<{len(self._texts.rows):,} texts>, threshold={self.threshold})"

    @cached_property
    def duplicate_of(self) -> list[int | None]:
        """For each text, the position of the kept one that it is safe to drop for; or None.

        That is an earlier text or, with `against`, a position in `against`.
        """
        positions: list[int | None] = [None] * len(self._texts.rows)
        for dropped, keeper in self._drops:
            positions[dropped] = keeper
        return positions

    @cached_property
    def groups(self) -> list[list[int]]:
        """Lists of positions: the row to keep, and then the rows that are safe to drop for it.

        With `against`, the first of each is a position in `against`.
        """
        groups: dict[int, list[int]] = {}
        for dropped, keeper in self._drops:
            groups.setdefault(keeper, [keeper]).append(dropped)
        return [groups[keeper] for keeper in sorted(groups)]

    @property
    def kept(self) -> list[int]:
        """The positions of the texts that stay."""
        return [position for position, keeper in enumerate(self.duplicate_of) if keeper is None]

    @property
    def kept_apart(self) -> list[int]:
        """The texts that stay although they pair with an earlier one, or one of `against`."""
        matched = self._queries[np.diff(self._matches.offsets) > 0]
        return sorted(set(self._texts.first(matched).tolist()).intersection(self.kept))

    def pairs(self) -> Iterator[Pair]:
        """Every pair at or above the threshold, once, without ever holding them all.

        Within one collection, `left` is the earlier text.
        """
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

    def best(self, top: int = 1) -> list[list[Pair]]:
        """For each text, its `top` best matches at or above the threshold, the best first."""
        check_count("top", top)
        queries, first = self._queries, self._matches
        if self._is_within:
            first = self._join.first_matches(queries, self._everything)
        best: list[list[Pair]] = [[] for _ in range(len(self._texts.rows))]
        for number, rows, scores in self._join.all_matches(queries, self._everything, first):
            # One more, since a text finds itself.
            found = self._others.best(rows, scores, top + 1)
            for left in self._texts.of(queries[number]):
                own = left if self._is_within else None
                best[left] = [Pair(left, *match) for match in found if match[0] != own][:top]
        return best

    def difference(self, left: int, right: int) -> Difference | None:
        """What keeps the two texts of a pair apart, or None if one is safe to drop for the other.

        The one to drop would be the later text, and never one of `against`.
        """
        try:
            ours = self._wording(int(self._texts.rows[left]))
            theirs = self._wording(int(self._others.rows[right]))
        except IndexError as error:
            raise InputError(f"there is no pair of positions {left!r} and {right!r}") from error
        if self._is_within and left < right:
            return find_difference(ours, theirs)
        found = find_difference(theirs, ours)
        return found and Difference(found.kind, found.right, found.left)

    def vectors(self) -> csr_matrix:
        """The unit vectors that were joined: a row for each text, then for each of `against`."""
        rows = self._texts.rows
        if not self._is_within:
            rows = np.concatenate([rows, self._others.rows])
        return self._vectors.rows.to_csr(self._vectors.width)[rows]

    def _all_matches(self) -> Iterator[tuple[int, Array, Array]]:
        found = self._join.all_matches(self._queries, self._below, self._matches)
        return ((int(self._queries[number]), rows, scores) for number, rows, scores in found)

    @cached_property
    def _has_terms(self) -> Array:
        return np.diff(self._vectors.rows.offsets) > 0

    @cached_property
    def _drops(self) -> list[tuple[int, int]]:
        """The position of each text that goes, and that of the one it goes for."""
        rows = self._texts.rows
        keepers = self._keepers()[rows]
        # The other copies of a kept row go for its first.
        is_copy = (keepers == KEPT) & (rows < self._indexed) & self._has_terms[rows]
        keepers[is_copy] = rows[is_copy]
        dropped = np.flatnonzero(keepers != KEPT)
        targets = self._others.first(keepers[dropped])
        if self._is_within:
            dropped, targets = dropped[dropped != targets], targets[dropped != targets]
        return list(zip(dropped.tolist(), targets.tolist(), strict=True))

    def _keepers(self) -> Array:
        """For each distinct row, the kept row that it goes for, or KEPT."""
        # No row of `against` goes, though a text may be a copy of it.
        first_free = 0 if self._is_within else self._indexed
        if not self._safe:
            matches = (match for match in self._all_matches() if match[0] >= first_free)
            return nearest_keepers(len(self._vectors), matches)
        askers = self._queries[rows_of(self._matches.offsets)]
        free = askers >= first_free
        links = Links(askers[free], self._matches.rows[free], self._matches.scores[free])
        return safe_keepers(self._vectors, self.threshold, links, self._indexed, self._wording)
