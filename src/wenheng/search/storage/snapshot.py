"""`Snapshot`: an index as it was at one commit, and searching it."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.lazy import lazy
from wenheng.search.documents import Id
from wenheng.search.filters import Conditions
from wenheng.search.ranking.clause_kernels import QueryClauses
from wenheng.search.ranking.index_kernels import (
    QueryTerms,
    SegmentTables,
    count_hits,
    find_terms,
    rank_segments,
)
from wenheng.search.ranking.max_score_kernels import ROW_BITS, ROW_MASK, ScoringTables
from wenheng.search.ranking.queries import Queries
from wenheng.search.ranking.readings import SpellingReader
from wenheng.search.ranking.terms import TERMS_VERSION
from wenheng.search.storage.catalog import Contents
from wenheng.search.storage.segment import Segment, SegmentFile
from wenheng.search.storage.selection import Selection
from wenheng.text.analyzer import Analyzer
from wenheng.text.strings import Strings

# A filter that keeps many rows takes four bytes for each row of the index.
_REMEMBERED_FILTERS = 16


def settings_of(analyzer: Analyzer, passage_size: int) -> str:
    settings = {"analyzer": analyzer.to_settings(), "passages": passage_size}
    return json.dumps(settings | {"terms": TERMS_VERSION})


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
        self.size = sum(segment.live_size for segment in self.segments)
        self._spare_scratch: list[Array] = []
        self._selections: dict[Conditions, Selection] = {}
        if previous and previous.contents.settings == contents.settings:
            self.analyzer: Analyzer = previous.analyzer
            self._versions: tuple[str, int] = previous._versions
            self.passage_size: int = previous.passage_size
        else:
            settings = json.loads(contents.settings)
            stored = settings["analyzer"]
            self.analyzer = Analyzer.restored(stored)
            self._versions = stored["version"], settings["terms"]
            self.passage_size = settings.get("passages", 0)  # Format 1 had none.
        self.reader = SpellingReader(self.analyzer, self.segments)

    @lazy
    def is_outdated(self) -> bool:
        """Whether today's rules might give the stored texts other terms."""
        return self._versions != (self.analyzer.version, TERMS_VERSION)

    @lazy
    def rows(self) -> int:
        """The live documents or, if they are cut, their passages."""
        return sum(segment.live_rows for segment in self.segments)

    def locate(self, id: Id) -> tuple[Segment, int] | None:
        wanted = Strings.of([str(id)])
        for segment in self.segments:
            if (number := int(segment.find(wanted)[0])) >= 0:
                return segment, number
        return None

    def at(self, address: int) -> tuple[Segment, int]:
        return self.segments[address >> ROW_BITS], address & ROW_MASK

    def select(self, conditions: Conditions) -> Selection:
        """This and the other ways to search need an index that is not empty."""
        if not conditions:
            return self._everything
        if (known := self._selections.get(conditions)) is None:
            if len(self._selections) >= _REMEMBERED_FILTERS:
                self._selections = {}
            known = self._everything.where(self.segments, conditions)
            self._selections[conditions] = known
        return known

    def leave_out(self, selection: Selection, segment: Segment, number: int) -> Selection:
        rows = segment.rows_of(np.array([number], np.int32))
        return selection.without(self.segments.index(segment), rows)

    def rank(
        self, queries: Queries, selection: Selection, top: int
    ) -> tuple[Array, Array, Array, Array]:
        """The best hits of each query, end to end: their offsets, addresses, scores and ids."""
        scratch = self._take_scratch()
        ranking = rank_segments(*selection[1:], *queries, self.rows, top, scratch)
        self._spare_scratch.append(scratch)
        return ranking

    def find(self, queries: Queries) -> tuple[Array, Array]:
        """Each segment's lists for the queries' terms, and each term's weight times its idf."""
        return find_terms(self._everything.typed, QueryTerms(*queries.terms), self.rows)

    def count(
        self, queries: Queries, found: tuple[Array, Array], selection: Selection, query: int
    ) -> int:
        """The number of one query's hits, given what `find` returned."""
        scratch = self._take_scratch()
        total = count_hits(*selection[1:], QueryClauses(*queries.clauses), found, query, scratch)
        self._spare_scratch.append(scratch)
        return total

    @lazy
    def _everything(self) -> Selection:
        mean = max(sum(segment.live_length for segment in self.segments), 1) / max(self.rows, 1)
        return Selection.of(
            [
                SegmentTables(
                    segment.inverted_index,
                    ScoringTables(
                        segment.file["postings"],
                        segment.lengths,
                        1 / mean,
                        # Peaks are of the segment's own mean; tf grows no faster than the mean.
                        max(1.0, mean / segment.mean_length),
                        *segment.row_ids,
                        segment.stored_texts(self.analyzer.built_in.table),
                    ),
                )
                for segment in self.segments
            ]
        )

    def _take_scratch(self) -> Array:
        """Scratch space is kept between calls: clearing it would cost more than a query does."""
        try:
            return self._spare_scratch.pop()
        except IndexError:
            return np.zeros((2, self.segments[0].rows + 1), np.int32)
