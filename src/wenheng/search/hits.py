"""`Hit`: a document that a search found."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import Any, NamedTuple

from wenheng.core.threads import collector_paused, map_threads, thread_count
from wenheng.search.documents import Document, Id
from wenheng.search.ranking.terms import Queries
from wenheng.search.snippets import Snippet, make_snippet
from wenheng.search.storage.snapshot import Snapshot

# A thread's share of `search_many` at a time, in queries and in hits. Each turn waits for the
# GIL several times, so they are as few as will keep the threads busy.
_LEAST_TURN, _MOST_TURN = 64, 1024
_HITS_A_TURN = 1 << 16


class Hit:
    """Hits are equal when their `id` and BM25 `score` are.

    `text`, `fields` and `snippet` are read when asked for. They show the document as it was at the
    time of the search, whatever has happened to the index since.
    """

    __slots__ = ("_number", "_source", "id", "score")

    def __init__(self, id: Id, score: float, source: _Search | _Copy, number: int) -> None:
        self.id = id
        self.score = score
        self._source = source
        self._number = number

    @property
    def text(self) -> str:
        return self._source.document_of(self._number).text

    @property
    def fields(self) -> dict[str, Any]:
        return self._source.document_of(self._number).fields

    @property
    def snippet(self) -> Snippet:
        return self._source.snippet_of(self._number)

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.4f})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and (self.id, self.score) == (other.id, other.score)

    def __hash__(self) -> int:
        return hash((self.id, self.score))

    def __reduce__(self) -> tuple[Any, ...]:
        copy = _Copy(self._source.document_of(self._number), self.snippet)
        return Hit, (self.id, self.score, copy, 0)


def find_hits(snapshot: Snapshot, texts: Sequence[str], top: int) -> list[list[Hit]]:
    """Search one chunk of queries, on the caller's thread."""
    search = _Search(snapshot, Queries.of(texts, snapshot.analyzer), top)
    ranking = search.ranking
    ids = snapshot.ids_of(ranking)
    hits = list(map(Hit, ids, ranking.scores.tolist(), repeat(search), range(len(ids))))
    return [hits[start:end] for start, end in pairwise(ranking.offsets.tolist())]


def find_many(snapshot: Snapshot, texts: Sequence[str], top: int) -> list[list[Hit]]:
    """`find_hits` on every core."""
    share = max(len(texts) // (2 * thread_count()) + 1, _LEAST_TURN)
    size = max(1, min(share, _MOST_TURN, _HITS_A_TURN // top))
    turns = (texts[start : start + size] for start in range(0, len(texts), size))
    with collector_paused():
        found = map_threads(lambda turn: find_hits(snapshot, turn, top), turns)
        return [hits for turn in found for hits in turn]


class _Search:
    """What the hits of a chunk of queries share."""

    def __init__(self, snapshot: Snapshot, queries: Queries, top: int) -> None:
        self._snapshot, self._queries = snapshot, queries
        self.ranking, self._weights = snapshot.rank(queries, top)

    def document_of(self, number: int) -> Document:
        segment, row = self._snapshot.at(int(self.ranking.places[number]))
        return segment.document(row)

    def snippet_of(self, number: int) -> Snippet:
        query = self.ranking.offsets.searchsorted(number, "right") - 1
        entries = range(*self._queries.offsets[query : query + 2])
        terms = {self._queries.term(entry): float(self._weights[entry]) for entry in entries}
        return make_snippet(self.document_of(number).text, terms, self._snapshot.analyzer)


class _Copy(NamedTuple):
    """What a pickled hit takes along."""

    document: Document
    snippet: Snippet

    def document_of(self, number: int) -> Document:
        return self.document

    def snippet_of(self, number: int) -> Snippet:
        return self.snippet
