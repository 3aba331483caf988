"""What a search returns: hits that read their documents on demand, and lists of them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain, groupby, pairwise
from operator import attrgetter
from typing import Any, Self

from wenheng.core.arrays import Array
from wenheng.core.tables import Table, of_one_type, row_names
from wenheng.core.threads import collector_paused, map_threads, thread_count
from wenheng.search.documents import Id
from wenheng.search.hit_kernels import SLOTS, append_hits
from wenheng.search.passages import PassageSpan
from wenheng.search.ranking.queries import Queries
from wenheng.search.request import SearchRequest
from wenheng.search.snippets import Snippet, SnippetTerms, make_snippets
from wenheng.search.storage.selection import Selection
from wenheng.search.storage.snapshot import Snapshot

# The size of a thread's task in `search_many`, in queries and in hits. Each task waits for the
# GIL several times, so they are as few as will keep the threads busy.
_LEAST_QUERIES, _MOST_QUERIES = 64, 1024
_MOST_HITS = 1 << 16
_OWN_COLUMNS = ("query_id", "query", "id", "score", "snippet", "text")
_PLACE_COLUMNS = ("start", "end", "page")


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

    def __getattr__(self, name: str) -> Any:
        """Python calls this only while a slot is empty."""
        if name == "snippet":
            self._search.give_snippets([self])
        elif name in ("text", "fields"):
            self.text, self.fields = self._search.contents_of(self._number)
        return object.__getattribute__(self, name)

    def to_dict(self) -> dict[str, Any]:
        """Every attribute as plain JSON values. A stored NaN or infinity becomes None."""
        plain: dict[str, Any] = json.loads(json.dumps(asdict(self)), parse_constant=lambda _: None)
        return plain

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.4f})"

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {name: getattr(self, name) for name in self.__match_args__}


@dataclass(slots=True, init=False, unsafe_hash=True, repr=False)
class PassageHit(Hit):
    """A hit in an index of passages. `text` is `[start:end]` of the text of the document `id`.

    `page` counts from 1, and is one more than the form feeds before `start`.
    """

    start: int
    end: int
    page: int

    def __repr__(self) -> str:
        place = f"start={self.start}, end={self.end}, page={self.page}"
        return f"PassageHit(id={self.id!r}, score={self.score:.4f}, {place})"


class Hits(list[Hit]):
    """One query's hits, best first."""

    __slots__ = ("_query", "_search", "_total")
    _query: int
    _search: _Search
    _total: int

    @classmethod
    def _none(cls) -> Self:
        hits = cls()
        hits._total = 0
        return hits

    @property
    def total(self) -> int:
        """How many hits there are, whatever `top` and `offset` were. Counted when first asked."""
        if not hasattr(self, "_total"):
            self._total = self._search.total_of(self._query)
        return self._total

    def to_dict(self) -> dict[str, Any]:
        """The total and the hits, as plain JSON values."""
        _give_snippets(self)
        return {"total": self.total, "hits": [hit.to_dict() for hit in self]}

    def to_table(self, *, mixed: bool = False) -> Table:
        """A row for each hit. A column of several types becomes text, unless `mixed`."""
        return _table(self, {}, mixed)

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {"_total": self.total}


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
    _give_snippets(hits)
    places = _PLACE_COLUMNS if hits and isinstance(hits[0], PassageHit) else ()
    stored = [
        {f"stored_{k}" if k in _OWN_COLUMNS or k in places else k: v for k, v in hit.fields.items()}
        | {"text": hit.text}
        for hit in hits
    ]
    names = dict.fromkeys(name for row in stored or [{"text": ""}] for name in row)
    table: Table = {
        **queries,
        **{name: [getattr(hit, name) for hit in hits] for name in ("id", "score", *places)},
        "snippet": [" ".join(hit.snippet.marked().split()) for hit in hits],
        **{name: [row.get(name) for row in stored] for name in names},
    }
    return table if mixed else {name: of_one_type(cells) for name, cells in table.items()}


def _give_snippets(hits: Iterable[Hit]) -> None:
    """Made together, they take a fraction of the time."""
    searches = groupby(filter(_lacks_snippet, hits), attrgetter("_search"))
    tasks = [(search, list(own)) for search, own in searches]
    with collector_paused():
        list(map_threads(lambda task: task[0].give_snippets(task[1]), tasks))


def _lacks_snippet(hit: Hit) -> bool:
    try:
        object.__getattribute__(hit, "snippet")
    except AttributeError:
        return True
    return False


def find_hits(request: SearchRequest, texts: Sequence[str]) -> list[Hits]:
    """Search one chunk of queries, on the caller's thread."""
    snapshot = request.snapshot
    if not snapshot.segments:
        return [Hits._none() for _ in texts]
    queries = request.queries(texts)
    offsets, addresses, scores, ids = snapshot.rank(queries, request.selection, request.depth)
    search = _Search(snapshot, request.selection, queries, offsets, addresses)
    every: list[Any] = []
    kind = PassageHit if snapshot.passage_size else Hit
    append_hits(id(every), id(kind), id(SLOTS), id(search), scores, ids)
    if snapshot.passage_size:
        for number, hit in enumerate(every):
            hit.start, hit.end, hit.page = search.passage_of(number)
    found = []
    for query, (start, end) in enumerate(pairwise(offsets.tolist())):
        hits = Hits(every[start + request.offset : end])
        hits._search, hits._query = search, query
        found.append(hits)
    return found


def find_many(request: SearchRequest, texts: Sequence[str]) -> list[Hits]:
    """`find_hits` on every core."""
    share = max(len(texts) // (2 * thread_count()) + 1, _LEAST_QUERIES)
    size = max(1, min(share, _MOST_QUERIES, _MOST_HITS // request.depth))
    tasks = (texts[start : start + size] for start in range(0, len(texts), size))
    with collector_paused():
        found = map_threads(lambda task: find_hits(request, task), tasks)
        return [hits for task in found for hits in task]


@dataclass(slots=True, eq=False)
class _Search:
    """What the hits of a chunk of queries share. `offsets` part the `addresses` by query."""

    snapshot: Snapshot
    selection: Selection
    queries: Queries
    offsets: Array
    addresses: Array
    _found: tuple[Array, Array] | None = None
    _terms: SnippetTerms | None = None

    def found(self) -> tuple[Array, Array]:
        self._found = self._found or self.snapshot.find(self.queries)
        return self._found

    def total_of(self, query: int) -> int:
        return self.snapshot.count(self.queries, self.found(), self.selection, query)

    def contents_of(self, number: int) -> tuple[str, dict[str, Any]]:
        segment, row = self.snapshot.at(int(self.addresses[number]))
        return segment.row_contents(row)

    def passage_of(self, number: int) -> PassageSpan:
        segment, row = self.snapshot.at(int(self.addresses[number]))
        return segment.passage(row)

    def give_snippets(self, hits: list[Hit]) -> None:
        self._terms = self._terms or SnippetTerms.of(self.queries, self.found()[1])
        queries = self.offsets.searchsorted([hit._number for hit in hits], "right") - 1
        made = make_snippets([h.text for h in hits], queries, self._terms, self.snapshot.analyzer)
        for hit, snippet in zip(hits, made, strict=True):
            hit.snippet = snippet
