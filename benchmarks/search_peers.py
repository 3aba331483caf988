"""bm25s and tantivy, fed by rjieba, which releases the GIL and so gets every core too."""

import re
from collections.abc import Iterator
from pathlib import Path

import bm25s
import rjieba
import tantivy

from wenheng.core.threads import map_threads, thread_count

_PUNCTUATION = re.compile(r"\W+")
_TEXTS_A_TURN = 128


def words(text: str) -> list[str]:
    """Without punctuation, whose long posting lists would slow the peers down."""
    return [word for word in rjieba.cut(_PUNCTUATION.sub(" ", text.lower())) if word != " "]


class Bm25s:
    def __init__(self, texts: list[str]) -> None:
        self._index = bm25s.BM25(backend="numba")
        self._index.index(list(map(words, texts)), show_progress=False)

    def search_many(self, queries: list[str]) -> list[list[int]]:
        found = self._index.retrieve(
            list(map(words, queries)), k=10, n_threads=thread_count(), show_progress=False
        )
        return found.documents


class Tantivy:
    """Stores the texts, as we do. It keeps positions and a field only if it is to use them."""

    def __init__(self, folder: Path, texts: list[str], groups: list[int] | None = None) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("id", indexed=True, fast=True)
        builder.add_text_field("words", index_option="position" if groups else "freq")
        builder.add_bytes_field("text", stored=True)
        if groups:
            builder.add_integer_field("group", indexed=True)
        self._schema = builder.build()
        index = tantivy.Index(self._schema, str(folder))
        writer = index.writer(heap_size=256_000_000, num_threads=thread_count())
        for row, spaced in enumerate(_spaced(texts)):
            document = tantivy.Document(id=row, words=spaced, text=texts[row].encode())
            if groups:
                document.add_integer("group", groups[row])
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, query: str) -> list[int]:
        return self._best(self._any_word(query))

    def search_group(self, query: str, group: int) -> list[int]:
        return self._within(query, tantivy.Query.term_query(self._schema, "group", group, "basic"))

    def search_phrase(self, query: str, phrase: str) -> list[int]:
        if len(cut := words(phrase)) == 1:
            return self._within(query, self._any_word(phrase))
        return self._within(query, tantivy.Query.phrase_query(self._schema, "words", cut))

    def _any_word(self, query: str) -> tantivy.Query:
        terms = [
            (tantivy.Occur.Should, tantivy.Query.term_query(self._schema, "words", word, "freq"))
            for word in words(query)
        ]
        return tantivy.Query.boolean_query(terms)

    def _within(self, query: str, condition: tantivy.Query) -> list[int]:
        both = (self._any_word(query), tantivy.Query.const_score_query(condition, 0.0))
        return self._best(tantivy.Query.boolean_query([(tantivy.Occur.Must, q) for q in both]))

    def _best(self, query: tantivy.Query) -> list[int]:
        hits = self._searcher.search(query, 10, count=False).hits
        return self._searcher.fast_field_values("id", [address for _, address in hits])


def _spaced(texts: list[str]) -> Iterator[str]:
    turns = (texts[start : start + _TEXTS_A_TURN] for start in range(0, len(texts), _TEXTS_A_TURN))
    for turn in map_threads(lambda turn: [" ".join(rjieba.cut(text)) for text in turn], turns):
        yield from turn
