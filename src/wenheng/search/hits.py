"""What a search returns: hits that read their documents on demand, and lists of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, repeat
from typing import Any

from wenheng.core.tables import Table, of_one_type, row_names
from wenheng.core.threads import collector_paused, map_threads, thread_count
from wenheng.search.documents import Document, Id
from wenheng.search.ranking.terms import Queries
from wenheng.search.snippets import Snippet, make_snippet
from wenheng.search.storage.snapshot import Snapshot

# The size of a thread's task in `search_many`, in queries and in hits. Each task waits for the
# GIL several times, so they are as few as will keep the threads busy.
_LEAST_QUERIES, _MOST_QUERIES = 64, 1024
_MOST_HITS = 1 << 16
_OWN_COLUMNS = ("query_id", "query", "id", "score", "snippet", "text")


class _Found:
    """Where a hit came from. It is no field of the dataclass, so that serializers never see it."""

    __slots__ = ("_number", "_search")
    _number: int
    _search: _Search


@dataclass(slots=True, init=False, unsafe_hash=True)
class Hit(_Found):
    """Hits are equal when their `id` and BM25 `score` are.

    `text`, `fields` and `snippet` are read when first asked for. They show the document as it was
    at the time of the search, whatever has happened to the index since.
    """

    id: Id
    score: float
    text: str = field(compare=False)
    fields: dict[str, Any] = field(compare=False)
    snippet: Snippet = field(compare=False)

    def __init__(self, id: Id, score: float, search: _Search, number: int) -> None:
        self.id = id
        self.score = score
        self._search = search  # type: ignore[misc]
        self._number = number  # type: ignore[misc]

    def __getattr__(self, name: str) -> Any:
        """Python calls this only while a slot is empty."""
        if name == "snippet":
            self.snippet = self._search.snippet_of(self._number, self.text)
        elif name in ("text", "fields"):
            _, self.text, self.fields = self._search.document_of(self._number)
        return object.__getattribute__(self, name)

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.4f})"

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {name: getattr(self, name) for name in self.__match_args__}


class Hits(list[Hit]):
    """One query's hits, best first."""

    __slots__ = ()

    def to_table(self, *, mixed: bool = False) -> Table:
        """A row for each hit. A column of several types becomes text, unless `mixed`."""
        return _table(self, {}, mixed)


class HitLists(list[Hits]):
    """The hits of each of `queries`."""

    queries: list[str]

    def to_table(self, *, ids: Iterable[Any] | None = None, mixed: bool = False) -> Table:
        """As `Hits.to_table`, after each row's query and its id in `ids`, or else its position."""
        names = row_names(ids, len(self))
        asked = [number for number, hits in enumerate(self) for _ in hits]
        queries = {"query_id": [names[n] for n in asked], "query": [self.queries[n] for n in asked]}
        return _table(list(chain.from_iterable(self)), queries, mixed)


def _table(hits: Sequence[Hit], queries: Table, mixed: bool) -> Table:
    stored = [
        {f"stored_{k}" if k in _OWN_COLUMNS else k: v for k, v in hit.fields.items()}
        | {"text": hit.text}
        for hit in hits
    ]
    names = dict.fromkeys(name for row in stored or [{"text": ""}] for name in row)
    table: Table = {
        **queries,
        "id": [hit.id for hit in hits],
        "score": [hit.score for hit in hits],
        "snippet": [" ".join(hit.snippet.marked().split()) for hit in hits],
        **{name: [row.get(name) for row in stored] for name in names},
    }
    return table if mixed else {name: of_one_type(cells) for name, cells in table.items()}


def find_hits(snapshot: Snapshot, texts: Sequence[str], top: int) -> list[Hits]:
    """Search one chunk of queries, on the caller's thread."""
    search = _Search(snapshot, Queries.of(texts, snapshot.analyzer), top)
    ranking = search.ranking
    ids = snapshot.ids_of(ranking)
    hits = map(Hit, ids, ranking.scores.tolist(), repeat(search), range(len(ids)))
    return [Hits(islice(hits, end - start)) for start, end in pairwise(ranking.offsets.tolist())]


def find_many(snapshot: Snapshot, texts: Sequence[str], top: int) -> list[Hits]:
    """`find_hits` on every core."""
    share = max(len(texts) // (2 * thread_count()) + 1, _LEAST_QUERIES)
    size = max(1, min(share, _MOST_QUERIES, _MOST_HITS // top))
    tasks = (texts[start : start + size] for start in range(0, len(texts), size))
    with collector_paused():
        found = map_threads(lambda task: find_hits(snapshot, task, top), tasks)
        return [hits for task in found for hits in task]


class _Search:
    """What the hits of a chunk of queries share."""

    def __init__(self, snapshot: Snapshot, queries: Queries, top: int) -> None:
        self._snapshot, self._queries = snapshot, queries
        self.ranking, self._weights = snapshot.rank(queries, top)

    def document_of(self, number: int) -> Document:
        segment, row = self._snapshot.at(int(self.ranking.addresses[number]))
        return segment.document(row)

    def snippet_of(self, number: int, text: str) -> Snippet:
        query = self.ranking.offsets.searchsorted(number, "right") - 1
        entries = range(*self._queries.offsets[query : query + 2])
        terms = {self._queries.term(entry): float(self._weights[entry]) for entry in entries}
        return make_snippet(text, terms, self._snapshot.analyzer)
