"""`Snapshot`: an index as it was at one commit, and searching it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.search.documents import Id
from wenheng.search.ranking.max_score_kernels import (
    ROW_BITS,
    ROW_MASK,
    merge_rankings,
    rank_segment,
)
from wenheng.search.ranking.posting_kernels import find_lists
from wenheng.search.ranking.terms import TERMS_VERSION, Queries
from wenheng.search.storage.catalog import Contents
from wenheng.search.storage.segment import Segment
from wenheng.search.storage.segment_file import ArrayFile
from wenheng.text.analyzer import Analyzer, analysis_version
from wenheng.text.strings import Strings, text_of
from wenheng.vectors.weighting import Weighting

_BM25 = Weighting(tf="bm25", idf="bm25", norm="none")


def settings_of(analyzer: Analyzer) -> str:
    return json.dumps({"analyzer": analyzer.to_settings(), "terms": TERMS_VERSION})


class Ranking(NamedTuple):
    """Query q has the hits `offsets[q]:offsets[q + 1]`, best first. A NUL ends each hit's id."""

    offsets: Array
    places: Array
    scores: Array
    id_codes: Array
    id_starts: Array


_NO_HITS = (np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.uint32), np.zeros(0, np.int64))


class Snapshot:
    """Never changes, and any number of threads may search it."""

    def __init__(self, folder: Path, contents: Contents, previous: Snapshot | None) -> None:
        """Takes over from `previous` whatever is already mapped, verified or worked out."""
        self.contents = contents
        known = {old.entry.name: old for old in previous.segments} if previous else {}
        self.segments: list[Segment] = []
        for entry in contents.entries:
            segment = known.get(entry.name)
            if segment is None or segment.entry != entry:
                file = segment.file if segment else ArrayFile(folder / entry.name, entry.checksum)
                segment = Segment(file, entry.checksum, entry.removed)
            self.segments.append(segment)
        # The largest sets the highest bar for the rest.
        self.segments.sort(key=lambda segment: -segment.rows)
        self.size = sum(segment.live_rows for segment in self.segments)
        self._spare_scratch: list[tuple[Array, Array]] = []
        if previous and previous.contents.settings == contents.settings:
            self.analyzer: Analyzer = previous.analyzer
            self._versions: tuple[str, int] = previous._versions
        else:
            settings = json.loads(contents.settings)
            stored = settings["analyzer"]
            self.analyzer = Analyzer(stored["words"], stem=stored["stem"])
            self._versions = stored["version"], settings["terms"]

    @property
    def is_outdated(self) -> bool:
        """Whether today's rules might give the stored texts other terms."""
        return self._versions != (analysis_version(), TERMS_VERSION)

    def locate(self, id: Id) -> tuple[Segment, int] | None:
        wanted = Strings.of([str(id)])
        for segment in self.segments:
            if (row := int(segment.find(wanted)[0])) >= 0:
                return segment, row
        return None

    def at(self, place: int) -> tuple[Segment, int]:
        return self.segments[place >> ROW_BITS], place & ROW_MASK

    def rank(self, queries: Queries, top: int) -> tuple[Ranking, Array]:
        """The best documents of each query, and each query term's weight times its idf."""
        offsets, keys, weights, words = queries
        df = np.zeros(len(keys), np.int64)
        found = [
            find_lists(keys, words.codes, words.offsets, df, *segment.term_tables)
            for segment in self.segments
        ]
        weights = weights * _BM25.idf_of(df, self.size) * (df > 0)

        floors = np.zeros(len(offsets) - 1)
        best = (np.zeros(len(offsets), np.int64), *_NO_HITS)
        scratch = self._take_scratch()
        for number, (segment, lists) in enumerate(zip(self.segments, found, strict=True)):
            tables = self._ranking_tables[number]
            rows = rank_segment(offsets, weights, lists, floors, top, *tables, *scratch)
            if rows[0][-1]:
                ids = (segment.ids.codes, segment.ids.offsets)
                best = merge_rankings(*best, *rows, number, *ids, top, floors)
        self._spare_scratch.append(scratch)
        return Ranking(*best), weights

    def ids_of(self, ranking: Ranking) -> Sequence[Id]:
        spelled = text_of(ranking.id_codes).split("\0")
        spelled.pop()
        if True not in self._kinds_of_id:
            return spelled
        if False not in self._kinds_of_id:
            return list(map(int, spelled))
        return [segment.id_at(row) for segment, row in map(self.at, ranking.places.tolist())]

    @cached_property
    def _kinds_of_id(self) -> set[bool]:
        flags = [segment.file["id_is_number"] for segment in self.segments]
        return {bool(kind) for is_number in flags for kind in (is_number.any(), is_number.all())}

    @cached_property
    def _ranking_tables(self) -> list[tuple[Array, Array, float, float, Array, Array]]:
        """Each segment's arguments to `rank_segment`."""
        mean = max(sum(segment.live_length for segment in self.segments), 1) / self.size
        return [
            (
                segment.file["postings"],
                segment.lengths,
                1 / mean,
                # Peaks are found at the segment's own mean, and tf grows no faster than the mean.
                max(1.0, mean / segment.mean_length),
                segment.ids.codes,
                segment.ids.offsets,
            )
            for segment in self.segments
        ]

    def _take_scratch(self) -> tuple[Array, Array]:
        """Scratch space is kept between calls: clearing it would cost more than a query does."""
        try:
            return self._spare_scratch.pop()
        except IndexError:
            rows = self.segments[0].rows if self.segments else 0
            return np.zeros(rows, np.int32), np.empty(rows + 1, np.int32)
