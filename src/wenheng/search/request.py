"""What a search asks for besides its query, checked once for any number of queries."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wenheng.core.errors import InputError, check_count
from wenheng.search.filters import read_conditions
from wenheng.search.ranking.queries import Queries
from wenheng.search.ranking.query_kernels import EXCLUDED, PHRASE, QUERY, SYNONYM
from wenheng.search.storage.snapshot import Snapshot
from wenheng.search.synonyms import query_synonyms
from wenheng.text.synonyms import SynonymList

Phrases = str | Iterable[str]


class SearchRequest:
    """`depth` is how many hits of each query must be ranked: those skipped and those returned."""

    __slots__ = ("_purposes", "_synonyms", "_texts", "depth", "offset", "selection", "snapshot")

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
        self.selection = snapshot.select(() if where is None else read_conditions(where))
        self._synonyms = None if synonyms is None else query_synonyms(snapshot.analyzer, synonyms)
        self._texts = [] if phrase is None else _strings("phrase", phrase)
        self._purposes = [PHRASE] * len(self._texts)
        if exclude is not None:
            words = exclude.split() if isinstance(exclude, str) else _strings("exclude", exclude)
            excluded = _also_joined(words)
            self._texts += excluded
            self._purposes += [EXCLUDED] * len(excluded)

    def queries(self, texts: Sequence[str]) -> Queries:
        analyzer, reader = self.snapshot.analyzer, self.snapshot.reader
        if not (self._texts or self._synonyms):
            return Queries.of(texts, analyzer, reader)
        parts: list[str] = []
        purposes: list[int] = []
        for text in texts:
            others = _also_joined(self._synonyms.of(text)) if self._synonyms else []
            parts += text, *others, *self._texts
            purposes += QUERY, *[SYNONYM] * len(others), *self._purposes
        return Queries.of(parts, analyzer, reader, purposes)


def _strings(name: str, given: Any) -> list[str]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    texts = list(given) if is_many else [given]
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"is {given!r:.40}; give a text or a list of texts", about=name)
    return texts


def _also_joined(words: list[str]) -> list[str]:
    """So that "Wi-Fi" also stands for "wifi"."""
    joined = (word.replace("-", "") for word in words if not word.replace("-", "").isdigit())
    return list(dict.fromkeys([*words, *joined]))
