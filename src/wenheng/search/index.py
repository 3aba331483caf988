"""`Index`: a collection on disk, and the calls that change and search it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError
from wenheng.core.messages import tr_later
from wenheng.core.tables import Table
from wenheng.search.documents import Document, Id, as_id, as_ids, batches
from wenheng.search.hits import HitLists, Hits, find_hits, find_many
from wenheng.search.passages import as_size
from wenheng.search.request import Phrases, SearchRequest
from wenheng.search.storage.store import Store
from wenheng.text.analyzer import Analyzer, resolve_analyzer
from wenheng.text.batch import Texts, as_text, chunks
from wenheng.text.strings import Strings
from wenheng.text.synonyms import SynonymList


class IndexInfo(NamedTuple):
    """`removed` counts the documents whose space is not yet reclaimed."""

    documents: int
    removed: int
    segments: int
    bytes: int
    user_words: int

    def to_table(self) -> Table:
        return {name: [value] for name, value in self._asdict().items()}


class Index:
    """A collection in a folder, searched by BM25.

    Args:
        path: The index's folder.
        create: Make an index there if the folder is absent or empty.
        analyzer: For a new index. An existing one keeps its own, and refuses another.
        passages: Likewise. Documents are cut into passages of at most so many characters, and a
            hit is a passage. 0 keeps them whole, as a new index does by default.
        timeout: Seconds that a change waits for another writer to finish.

    An id is a string or a whole number, and 7 and "7" are the same id. A change is durable when
    its call returns, and happens whole or not at all. Every call sees the last change of any
    process, and any number of threads may share an `Index`.
    """

    def __init__(
        self,
        path: StrPath,
        create: bool = False,
        *,
        analyzer: Analyzer | None = None,
        passages: int | None = None,
        timeout: float = 60.0,
    ) -> None:
        if not isinstance(path, str | PathLike) or path == "":
            raise InputError("an index needs the path of a folder, not {path!r:.40}", path=path)
        if not (isinstance(timeout, int | float) and timeout >= 0):
            raise InputError(
                "is {value!r}; it must be a number of seconds from 0 up",
                value=timeout,
                about="timeout",
            )
        wanted, size = resolve_analyzer(analyzer), 0 if passages is None else as_size(passages)
        self.path = Path(path).expanduser().absolute()
        self._store = Store(self.path, timeout)
        if create:
            self._store.create(wanted, size)
        if self.analyzer != wanted.keeping_lexicon_of(self.analyzer) and analyzer is not None:
            raise InputError(
                "the index {path} was made with other user words, stemming or lexicon, "
                "or other learned words",
                path=self.path,
                advice="leave out {analyzer} to use its own, or change them with {rebuild:()}",
            )
        if passages is not None and size != self.passages:
            raise InputError(
                tr_later("the index {path} was made with passages of {size:,} characters")
                if self.passages
                else tr_later("the index {path} was made with whole documents"),
                path=self.path,
                size=self.passages,
                advice="leave out {passages}, or change it with {rebuild:()}",
            )

    @property
    def passages(self) -> int:
        """The most characters in a passage, or 0 if documents are searched whole."""
        return self._store.latest().passage_size

    @property
    def analyzer(self) -> Analyzer:
        return self._store.latest().analyzer

    def add(
        self,
        ids: Iterable[Id],
        texts: Texts,
        *,
        fields: Iterable[Mapping[str, Any] | None] | None = None,
    ) -> int:
        """Add documents, each in place of any that has its id. Returns how many were replaced.

        `fields` gives each a dict of other columns to store. All three may be iterators of any
        length: they are read as the work goes on.
        """
        with self._store.changing() as change:
            return change.add(batches(ids, texts, fields))

    def remove(self, ids: Iterable[Id]) -> int:
        """Remove the documents that have these ids. Returns how many there were."""
        spelled = Strings.of(list(map(str, as_ids(ids))))
        with self._store.changing() as change:
            return change.remove(spelled)

    def rebuild(self, *, analyzer: Analyzer | None = None, passages: int | None = None) -> None:
        """Index the stored texts again, with a new `analyzer` or size of `passages` if given."""
        with self._store.changing() as change:
            change.rebuild(
                self.analyzer if analyzer is None else resolve_analyzer(analyzer),
                self.passages if passages is None else as_size(passages),
            )

    def search(
        self,
        query: str,
        top: int = 10,
        *,
        where: Mapping[str, Any] | None = None,
        phrase: Phrases | None = None,
        exclude: Phrases | None = None,
        offset: int = 0,
        synonyms: SynonymList | None = None,
    ) -> Hits:
        """The `top` documents that hold a word of the query: best first, and then by id.

        Args:
            query: Plain text. It has no syntax. An empty one finds all that `where` keeps.
            top: The most hits to return. `.total` of the result counts them all.
            where: For each field, a value, a list of values, or a range such as `{">=": 2020}`.
            phrase: Text that a hit must hold, or a list of such texts.
            exclude: Words that a hit may not hold, with spaces between them; or a list of phrases.
            offset: How many of the best hits to skip.
            synonyms: Groups of words, any of which will do for another in the query.
        """
        request = SearchRequest(
            self._store.searchable(), top, where, phrase, exclude, offset, synonyms
        )
        return find_hits(request, [as_text(query)])[0]

    def search_many(
        self,
        queries: Texts,
        top: int = 10,
        *,
        where: Mapping[str, Any] | None = None,
        phrase: Phrases | None = None,
        exclude: Phrases | None = None,
        offset: int = 0,
        synonyms: SynonymList | None = None,
    ) -> HitLists:
        """`search` for each query, on every core. All of them see the same state of the index."""
        request = SearchRequest(
            self._store.searchable(), top, where, phrase, exclude, offset, synonyms
        )
        found = HitLists()
        found.queries = []
        for chunk in chunks(queries):
            found += find_many(request, chunk)
            found.queries += chunk
        return found

    def search_like(
        self,
        id: Id,
        top: int = 10,
        *,
        where: Mapping[str, Any] | None = None,
        phrase: Phrases | None = None,
        exclude: Phrases | None = None,
        offset: int = 0,
        synonyms: SynonymList | None = None,
    ) -> Hits:
        """`search` for the text of a stored document, which is no hit itself."""
        snapshot = self._store.searchable()
        request = SearchRequest(snapshot, top, where, phrase, exclude, offset, synonyms)
        if (place := snapshot.locate(as_id(id))) is None:
            raise InputError(
                "the index {path} has no document with the id {id!r:.60}", path=self.path, id=id
            )
        request.selection = snapshot.leave_out(request.selection, *place)
        request.lists_all = False
        return find_hits(request, [place[0].document(place[1]).text])[0]

    def get(self, id: Id) -> Document | None:
        """The stored document with this id, if there is one."""
        place = self._store.latest().locate(as_id(id))
        return place[0].document(place[1]) if place else None

    def info(self) -> IndexInfo:
        snapshot = self._store.latest()
        return IndexInfo(
            documents=snapshot.size,
            removed=sum(segment.size for segment in snapshot.segments) - snapshot.size,
            segments=len(snapshot.segments),
            bytes=sum(segment.file.size for segment in snapshot.segments),
            user_words=len(snapshot.analyzer.words),
        )

    def close(self) -> None:
        """Close the files, as Windows needs before deleting them. Any use reopens them."""
        self._store.close()

    def __len__(self) -> int:
        return self._store.latest().size

    def __contains__(self, id: Id) -> bool:
        return self._store.latest().locate(as_id(id)) is not None

    def __iter__(self) -> Iterator[Id]:
        """The ids, in no set order."""
        segments = self._store.latest().segments
        return (id for segment in segments for id in segment.live_ids())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Index, timeout=self._store.timeout), (self.path,)

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r})"
