"""What a search asks for besides its query, checked once for any number of queries."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wenheng.core.errors import InputError, check_count
from wenheng.search.filters import read_conditions
from wenheng.search.ranking.queries import Queries
from wenheng.search.ranking.query_kernels import (
    EVERYTHING,
    EXCLUDED,
    PHRASE,
    QUERY,
    RESPELLED,
    SYNONYM,
)
from wenheng.search.storage.snapshot import Snapshot
from wenheng.search.synonyms import query_synonyms, renumbered
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.synonyms import SynonymList

Phrases = str | Iterable[str]

_LETTER = rf"[^\W\d_{HAN_CLASS}]"
_JOINER = re.compile(f"[-&](?<={_LETTER}.)(?={_LETTER})")


class SearchRequest:
    """`depth` is how many hits of each query must be ranked: those skipped and those returned.

    With `lists_all`, an empty query finds whatever the filter keeps.
    """

    __slots__ = (
        "_purposes",
        "_synonyms",
        "_texts",
        "depth",
        "lists_all",
        "offset",
        "selection",
        "snapshot",
    )

    def __init__(
        self,
        snapshot: Snapshot,
        top: int,
        where: Mapping[str, Any] | None,
        phrase: Phrases | None,
        exclude: Phrases | None,
        offset: int,
        synonyms: SynonymList | None,
    ) -> None:
        check_count("top", top)
        check_count("offset", offset, 0)
        self.snapshot, self.offset = snapshot, operator.index(offset)
        self.depth = min(operator.index(top) + self.offset, snapshot.rows or 1)
        self.lists_all = where is not None
        conditions = () if where is None else read_conditions(where)
        if snapshot.segments:
            self.selection = snapshot.select(conditions)
        self._synonyms = None if synonyms is None else query_synonyms(snapshot.analyzer, synonyms)
        self._texts: list[str] = []
        self._purposes: list[int] = []
        for text in () if phrase is None else _strings("phrase", phrase):
            spellings = _also_joined([text])
            self._texts += spellings
            self._purposes += (PHRASE, RESPELLED)[: len(spellings)]
        if exclude is not None:
            words = exclude.split() if isinstance(exclude, str) else _strings("exclude", exclude)
            excluded = _also_joined(words)
            self._texts += excluded
            self._purposes += [EXCLUDED] * len(excluded)

    def queries(self, texts: Sequence[str]) -> Queries:
        parts: list[str] = []
        purposes: list[int] = []
        for text in texts:
            others = renumbered(text)
            if self._synonyms:
                others += _also_joined(self._synonyms.of(text))
            parts.append(text)
            purposes.append(QUERY)
            if others or self._texts:
                parts += *others, *self._texts
                purposes += *[SYNONYM] * len(others), *self._purposes
            if self.lists_all and not text.strip():
                parts.append("")
                purposes.append(EVERYTHING)
        analyzer, reader = self.snapshot.analyzer, self.snapshot.reader
        return Queries.of(parts, analyzer, reader, purposes if len(parts) > len(texts) else ())


def _strings(name: str, given: Any) -> list[str]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    texts = list(given) if is_many else [given]
    for text in texts:
        if not isinstance(text, str):
            raise InputError(
                "is {value!r:.40}; give a text or a list of texts", value=given, about=name
            )
    return texts


def _also_joined(words: list[str]) -> list[str]:
    """So that "Wi-Fi" also stands for "wifi"."""
    return list(dict.fromkeys(words + [_JOINER.sub("", word) for word in words]))
