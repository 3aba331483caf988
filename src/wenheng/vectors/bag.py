"""What is counted, and the counts of a chunk before any vocabulary has seen them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError, check_choice
from wenheng.core.threads import map_threads
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, chunks
from wenheng.text.characters import TERM_CHARACTERS
from wenheng.text.lexicon import Lexicon
from wenheng.text.respelling import Synonyms
from wenheng.text.stop_words import StopWords
from wenheng.text.strings import Strings
from wenheng.text.synonyms import read_synonyms
from wenheng.text.tokens import Tokens
from wenheng.vectors.bag_kernels import count_features
from wenheng.vectors.keys import KIND_NAMES, SPAN_MASK, SPAN_SHIFT


@dataclass(slots=True)
class Bag:
    """Each text's distinct features: text t has the entries `offsets[t]:offsets[t + 1]`.

    A text's entries go by kind and then by first occurrence, whatever chunk it is in. Word ids in
    the keys are those of `tokens`.
    """

    offsets: Array  # int64
    keys: Array  # int64; see `keys`
    counts: Array  # int32
    spans: Array  # int64; see `keys`
    tokens: Tokens

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def spellings(self, entries: Array) -> Strings:
        """These entries as they were typed at their first occurrence."""
        return typed_at(self.tokens, self.spans[entries])


def typed_at(tokens: Tokens, spans: Array) -> Strings:
    starts, ends = (spans >> SPAN_SHIFT).astype(np.int32), (spans & SPAN_MASK).astype(np.int32)
    return Strings.at(tokens.typed, starts, ends)


class Features:
    """Says what to count, and counts it.

    Args:
        analyzer: Cuts the texts.
        kinds: Any of `KIND_NAMES`.
        characters: The mask of the character classes that "chars" and "char_pairs" take in.
        stop_words: Left out of every kind. A pair of words spans them.
        synonyms: Each is counted as the first word of its group.
    """

    def __init__(
        self,
        analyzer: Analyzer,
        kinds: Iterable[str] = ("words",),
        characters: int = TERM_CHARACTERS,
        stop_words: StopWords | None = None,
        synonyms: Synonyms | None = None,
    ) -> None:
        self.analyzer = analyzer
        self.kinds = (kinds,) if isinstance(kinds, str) else tuple(dict.fromkeys(kinds))
        for kind in self.kinds or ((),):
            check_choice("features", kind, KIND_NAMES)
        self.characters = characters
        self.stop_words = stop_words
        self.synonyms = synonyms
        self.wanted = sum(1 << KIND_NAMES.index(kind) for kind in self.kinds)

    @property
    def lexicon(self) -> Lexicon:
        return self.analyzer.built_in

    def bags(self, texts: Texts, *, allow_tokens: bool = False) -> Iterator[Bag]:
        """The texts' bags in order, counted on every core."""
        return map_threads(self.bag, chunks(texts, allow_tokens=allow_tokens))

    def bag(self, chunk: list[Any]) -> Bag:
        """Count one list from `batch.chunks`, on the caller's thread."""
        return self.count(self.tokenize(chunk))

    def tokenize(self, chunk: list[Any]) -> Tokens:
        """The chunk as it is counted: without its stop words, and with its synonyms respelled."""
        if list not in map(type, chunk):
            tokens = self.analyzer.tokenize(chunk)
        elif any(isinstance(row, str) and row for row in chunk):
            raise InputError("texts and lists of ready tokens are mixed; pass one or the other")
        else:
            tokens = Tokens.from_lists(chunk, self.analyzer.built_in)
        if self.stop_words:
            self.stop_words.drop(tokens, characters=bool({"chars", "char_pairs"} & {*self.kinds}))
        return self.synonyms.respell(tokens) if self.synonyms else tokens

    def count(self, tokens: Tokens) -> Bag:
        arrays = count_features(
            tokens.folded,
            tokens.classes,
            tokens.piece_offsets,
            tokens.bounds,
            tokens.ids,
            tokens.kinds,
            self.wanted,
            self.characters,
        )
        return Bag(*arrays, tokens)

    def to_settings(self) -> dict[str, Any]:
        return {
            "analyzer": self.analyzer.to_settings(),
            "kinds": self.kinds,
            "characters": self.characters,
            "stop_words": self.stop_words and (self.stop_words.entries, self.stop_words.words_only),
            "synonyms": self.synonyms and self.synonyms.groups,
        }

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Features:
        """Undo `to_settings`. Format 1 has neither stop words nor synonyms here."""
        analyzer = Analyzer.from_settings(settings["analyzer"])
        stop_words, groups = settings.get("stop_words"), read_synonyms(settings.get("synonyms"))
        return cls(
            analyzer,
            settings["kinds"],
            settings["characters"],
            StopWords(analyzer, *stop_words) if stop_words else None,
            Synonyms(analyzer, groups) if groups else None,
        )
