"""Finds and counts stored items. Lists and counts are the same queries, so they always agree."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from wenheng.service.archive.index import EVERY, JUDGED, PUSHED, ItemIndex
from wenheng.service.archive.terms import content_term, facet, phrases
from wenheng.service.items import Items
from wenheng.service.learning.labels import Labels, as_label


class ItemFilter(NamedTuple):
    """None stands for any. An item's label is that of its judgement, or else its first."""

    words: str = ""
    label: str | None = None
    source: str | None = None
    since: date | None = None
    until: date | None = None
    judged: bool | None = None
    pushed: bool | None = None
    newest: int | None = None


class Finder:
    def __init__(self, index: ItemIndex, items: Items, labels: Labels) -> None:
        self._index, self._items, self._labels = index, items, labels

    def find(self, wanted: ItemFilter, count: int = -1, offset: int = 0) -> list[int]:
        """The `seq` of each, newest first; by default of all."""
        return self._index.matching(self._query(wanted), self._span(wanted), count, offset)

    def count(self, wanted: ItemFilter) -> int:
        return self._index.count(self._query(wanted), self._span(wanted))

    def volumes(self, span: int) -> tuple[list[str], Mapping[str, list[int]]]:
        """The last `span` days, and each label's count on each. Those with none are under ""."""
        last = self._index.catch_up()
        days = [date.today() - timedelta(ago) for ago in reversed(range(span))]
        starts = [self._first_from(day.toordinal(), last) for day in days]
        seqs = [range(*bounds) for bounds in pairwise([*starts, last + 1])]
        counts: dict[str, list[int]] = defaultdict(lambda: [0] * span)
        for label in ("", *self._labels.topics()):
            term = facet("label", label)
            counts[label] = [self._index.count(term, day) if day else 0 for day in seqs]
        return list(map(date.isoformat, days)), counts

    def still_stored(self, contents: Iterable[str], without: set[int]) -> set[str]:
        """Those of `contents` that some item has, apart from these."""
        every = range(self._index.catch_up() + 1)
        return {
            content
            for content in contents
            for seq in self._index.matching(content_term(content), every, -1)
            if seq not in without and any(i.content == content for i in self._items.at([seq]))
        }

    def _query(self, wanted: ItemFilter) -> str:
        required: list[str] = []
        excluded: list[str] = []
        if wanted.words.strip():
            required += phrases(wanted.words, self._index.analyzer) or [facet("no item")]
        if wanted.label is not None:
            required.append(facet("label", as_label(wanted.label) or ""))
        if wanted.source is not None:
            required.append(facet("source", wanted.source))
        for term, choice in ((JUDGED, wanted.judged), (PUSHED, wanted.pushed)):
            if choice is not None:
                (required if choice else excluded).append(term)
        return " NOT ".join([f"({' AND '.join(required) or EVERY})", *excluded])

    def _span(self, wanted: ItemFilter) -> range:
        """Items are numbered as they arrive, so days are runs of numbers."""
        last = self._index.catch_up()
        if wanted.newest is not None:
            last = min(last, wanted.newest)
        start = self._first_from(wanted.since.toordinal(), last) if wanted.since else 1
        stop = self._first_from(wanted.until.toordinal() + 1, last) if wanted.until else last + 1
        return range(start, stop)

    def _first_from(self, ordinal: int, last: int) -> int:
        return bisect_left(
            range(last + 1), ordinal, 1, key=lambda seq: self._items.day_of(seq).toordinal()
        )
