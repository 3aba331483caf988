"""A chunk of queries, as kernels take them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.search.ranking.clause_kernels import (
    ALL,
    CLAUSE_COLUMNS,
    FIRST,
    INSTEAD,
    LAST,
    ROLE,
)
from wenheng.search.ranking.query_kernels import Readings, WordTables, list_query_terms
from wenheng.search.ranking.readings import SpellingReader, SpellingReading
from wenheng.search.ranking.terms import spellings_in
from wenheng.text.analyzer import Analyzer
from wenheng.text.lexicon import Lexicon
from wenheng.text.pieces import HAN_WORD, PUNCTUATION_PIECE, SPACE_PIECE
from wenheng.text.strings import Strings

_UNSPELLED_KINDS = bytes((HAN_WORD, SPACE_PIECE, PUNCTUATION_PIECE))
_NONE = np.zeros(0, np.int32)


class Queries(NamedTuple):
    """The arrays of `QueryTerms` and of `QueryClauses`."""

    terms: tuple[Array, ...]
    clauses: tuple[Array, ...]

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        analyzer: Analyzer,
        reader: SpellingReader,
        purposes: Sequence[int] = (),
    ) -> Queries:
        """With `purposes`, a query is several texts; see `query_kernels`."""
        typed = Strings.of(texts)
        pieces = analyzer.cut(typed)
        spelled, (readings, words) = _NONE, _NO_READINGS
        if pieces.kinds.tobytes().translate(None, _UNSPELLED_KINDS):
            spellings, spelled = spellings_in(pieces, typed.codes, link_spaces=True)
            readings, words = _lay_out(list(map(reader.read, spellings)))
        offsets, keys, weights, clause_offsets, table, entries = list_query_terms(
            tuple(pieces),
            np.array(purposes, np.int32) if purposes else _NONE,
            spelled,
            readings,
            _word_tables(analyzer.built_in),
        )
        terms = offsets, keys, weights, words.codes, words.offsets
        return cls(terms, (clause_offsets, table, entries, pieces.folded))

    def required(self) -> list[int]:
        """The entries of the queries' phrases."""
        offsets, table, entries, _ = self.clauses
        own = table[: offsets[-1]].tolist()
        spans = (slice(row[FIRST], row[LAST]) for row in own if row[ROLE] in (ALL, INSTEAD))
        return [entry for span in spans for entry in entries[span].tolist()]


@cache
def _word_tables(lexicon: Lexicon) -> tuple[Array, ...]:
    return tuple(
        WordTables(lexicon.is_function_word, lexicon.alphabet, lexicon.nodes, lexicon.character_idf)
    )


def _lay_out(readings: Sequence[SpellingReading]) -> tuple[tuple[Array, ...], Strings]:
    """The readings end to end, and the distinct words that they refer to."""
    offsets: list[int] = []
    words: list[str] = []
    weights: list[float] = []
    clauses: list[int] = []
    for reading in readings:
        offsets += len(words), len(words) + reading.in_phrase, len(clauses) // CLAUSE_COLUMNS
        words += reading.words
        weights += reading.weights
        clauses += reading.clauses
    offsets += len(words), len(words), len(clauses) // CLAUSE_COLUMNS
    numbers: dict[str, int] = {}
    members = [numbers.setdefault(word, len(numbers)) for word in words]
    arrays = Readings(
        np.array(offsets, np.int64).reshape(-1, 3),
        np.array(members, np.int64),
        np.array(weights, np.float64),
        np.array(clauses, np.int64).reshape(-1, CLAUSE_COLUMNS),
    )
    return tuple(arrays), Strings.of(list(numbers))


_NO_READINGS = _lay_out([])
