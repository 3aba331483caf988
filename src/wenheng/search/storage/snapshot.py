"""`Snapshot`: an index as it was at one commit, and searching it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from wenheng.core.arrays import Array
from wenheng.search.documents import Id
from wenheng.search.ranking.max_score_kernels import (
    ROW_BITS,
    ROW_MASK,
    Ranking,
    ScoringTables,
    merge_rankings,
    rank_segment,
)
from wenheng.search.ranking.posting_kernels import find_lists, idf_ratios
from wenheng.search.ranking.terms import TERMS_VERSION, Queries
from wenheng.search.storage.catalog import Contents
from wenheng.search.storage.segment import Segment, SegmentFile
from wenheng.text.analyzer import Analyzer
from wenheng.text.strings import Strings, text_of

_NO_INTEGERS, _NO_SCORES, _NO_CODES = np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.uint32)


def settings_of(analyzer: Analyzer) -> str:
    return json.dumps({"analyzer": analyzer.to_settings(), "terms": TERMS_VERSION})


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
                file = segment.file if segment else SegmentFile(folder / entry.name, entry.checksum)
                segment = Segment(file, entry.checksum, entry.removed)
            self.segments.append(segment)
        # Largest first: its top k gives the highest threshold for pruning the rest.
        self.segments.sort(key=lambda segment: -segment.rows)
        self.size = sum(segment.live_rows for segment in self.segments)
        self._spare_scratch: list[Array] = []
        if previous and previous.contents.settings == contents.settings:
            self.analyzer: Analyzer = previous.analyzer
            self._versions: tuple[str, int] = previous._versions
        else:
            settings = json.loads(contents.settings)
            stored = settings["analyzer"]
            self.analyzer = Analyzer.restored(stored)
            self._versions = stored["version"], settings["terms"]

    @property
    def is_outdated(self) -> bool:
        """Whether today's rules might give the stored texts other terms."""
        return self._versions != (self.analyzer.version, TERMS_VERSION)

    def locate(self, id: Id) -> tuple[Segment, int] | None:
        wanted = Strings.of([str(id)])
        for segment in self.segments:
            if (row := int(segment.find(wanted)[0])) >= 0:
                return segment, row
        return None

    def at(self, address: int) -> tuple[Segment, int]:
        return self.segments[address >> ROW_BITS], address & ROW_MASK

    def rank(self, queries: Queries, top: int) -> tuple[Ranking, Array]:
        """The best documents of each query, and each query term's weight times its idf."""
        offsets, keys, weights, words = queries
        df = np.zeros(len(keys), np.int64)
        found = [
            find_lists(segment.inverted_index, keys, words.codes, words.offsets, df)
            for segment in self.segments
        ]
        weights = weights * np.log(idf_ratios(df, self.size))

        floors = np.zeros(len(offsets) - 1)
        best = Ranking(
            np.zeros(len(offsets), np.int64), _NO_INTEGERS, _NO_SCORES, _NO_CODES, _NO_INTEGERS
        )
        scratch = self._take_scratch()
        for number, tables in enumerate(self._scoring_tables):
            rows = rank_segment(tables, offsets, weights, found[number], floors, top, scratch)
            if rows[0][-1]:
                codes, starts = tables.id_codes, tables.id_offsets
                best = Ranking._make(merge_rankings(best, rows, number, codes, starts, top, floors))
        self._spare_scratch.append(scratch)
        return best, weights

    def ids_of(self, ranking: Ranking) -> Sequence[Id]:
        spelled = text_of(ranking.id_codes).split("\0")
        spelled.pop()
        if True not in self._kinds_of_id:
            return spelled
        if False not in self._kinds_of_id:
            return list(map(int, spelled))
        return [segment.id_at(row) for segment, row in map(self.at, ranking.addresses.tolist())]

    @cached_property
    def _kinds_of_id(self) -> set[bool]:
        flags = [segment.file["id_is_number"] for segment in self.segments]
        return {bool(kind) for is_number in flags for kind in (is_number.any(), is_number.all())}

    @cached_property
    def _scoring_tables(self) -> list[ScoringTables]:
        mean = max(sum(segment.live_length for segment in self.segments), 1) / max(self.size, 1)
        return [
            ScoringTables(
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

    def _take_scratch(self) -> Array:
        """Scratch space is kept between calls: clearing it would cost more than a query does."""
        try:
            return self._spare_scratch.pop()
        except IndexError:
            rows = self.segments[0].rows if self.segments else 0
            return np.zeros((2, rows + 1), np.int32)
