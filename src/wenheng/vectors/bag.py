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
from wenheng.text.stop_words import StopWords
from wenheng.text.strings import Strings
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
        spans = self.spans[entries]
        starts, ends = (spans >> SPAN_SHIFT).astype(np.int32), (spans & SPAN_MASK).astype(np.int32)
        return Strings.at(self.tokens.typed, starts, ends)


class Features:
    """Says what to count, and counts it.

    Args:
        analyzer: Cuts the texts.
        kinds: Any of `KIND_NAMES`.
        characters: The mask of the character classes that "chars" and "char_pairs" take in.
        stop_words: Left out of words, word pairs and letter triples. A pair spans them.
    """

    def __init__(
        self,
        analyzer: Analyzer,
        kinds: Iterable[str] = ("words",),
        *,
        characters: int = TERM_CHARACTERS,
        stop_words: StopWords | None = None,
    ) -> None:
        self.analyzer = analyzer
        self.kinds = (kinds,) if isinstance(kinds, str) else tuple(dict.fromkeys(kinds))
        for kind in self.kinds or ((),):
            check_choice("features", kind, KIND_NAMES)
        self.characters = characters
        self.stop_words = stop_words
        self._wanted = sum(1 << KIND_NAMES.index(kind) for kind in self.kinds)

    def bags(self, texts: Texts, *, allow_tokens: bool = False) -> Iterator[Bag]:
        """The texts' bags in order, counted on every core."""
        return map_threads(self.bag, chunks(texts, allow_tokens=allow_tokens))

    def bag(self, chunk: list[Any]) -> Bag:
        """Count one list from `batch.chunks`, on the caller's thread."""
        if list not in map(type, chunk):
            return self.count(self.analyzer.tokenize(chunk))
        if any(isinstance(row, str) and row for row in chunk):
            raise InputError("texts and lists of ready tokens are mixed; pass one or the other")
        return self.count(Tokens.from_lists(chunk))

    def count(self, tokens: Tokens) -> Bag:
        """Count a chunk that is already analysed. Its stop words are dropped in place."""
        if self.stop_words:
            self.stop_words.drop(tokens)
        arrays = count_features(
            tokens.folded,
            tokens.classes,
            tokens.piece_offsets,
            tokens.bounds,
            tokens.ids,
            tokens.kinds,
            self._wanted,
            self.characters,
        )
        return Bag(*arrays, tokens)
