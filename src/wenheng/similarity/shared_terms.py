"""Explaining a score by the words that carry it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from wenheng.core.arrays import Array
from wenheng.core.lazy import lazy
from wenheng.core.tables import RecordList
from wenheng.similarity.spelling import accented_words
from wenheng.similarity.vectors import TextVectors
from wenheng.text.language.script import HAN_CLASS
from wenheng.vectors.keys import CHAR, KIND_SHIFT, WORD

_FEW_CHARACTERS = 200
_HAN = re.compile(f"[{HAN_CLASS}]")


class SharedTerm(NamedTuple):
    """A term that two texts share, as the first types it, and its part of their score."""

    text: str
    score: float


class SharedTerms(RecordList[SharedTerm]):
    FIELDS = SharedTerm._fields


class _Spelled:
    """A text as it was counted. A long one is in many pairs, so nothing is worked out twice."""

    def __init__(self, vectors: TextVectors, row: int) -> None:
        self._analyzer, self._given = vectors.options.analyzer, vectors.texts[row]
        self.text = vectors.as_counted(row)
        self.folded = self._analyzer.built_in.fold(self.text)

    @lazy
    def pieces(self) -> dict[str, str]:
        """The folded form of each distinct piece, in order."""
        pieces = self._analyzer.segment(self.text)
        spans = pairwise(accumulate(map(len, pieces), initial=0))
        return {p: self.folded[start:end] for p, (start, end) in zip(pieces, spans, strict=True)}

    @lazy
    def typed(self) -> dict[str, str]:
        """Each term's first spelling."""
        return {self._analyzer.term_of(piece): piece for piece in reversed(self.pieces)}

    @lazy
    def wide(self) -> list[str]:
        return [folded for folded in self.pieces.values() if not folded.isascii()]

    @lazy
    def latin(self) -> list[tuple[str, str]]:
        return [(f" {plain} ", own) for own, plain in self.pieces.items() if not _HAN.match(plain)]

    @lazy
    def accented(self) -> dict[str, str]:
        return accented_words(self._given)


class Explainer:
    """Explains pairs of rows."""

    def __init__(self, vectors: TextVectors) -> None:
        self._vectors = vectors
        self._long_texts: dict[int, _Spelled] = {}

    def shared_terms(self, lefts: Array, rights: Array) -> Iterator[list[SharedTerm]]:
        """All those of each pair, heaviest first."""
        vocabulary = self._vectors.vocabulary
        pairs = zip(lefts.tolist(), rights.tolist(), strict=True)
        for offsets, columns, shares in self._vectors.shares(lefts, rights):
            kinds = (vocabulary.keys[columns] >> KIND_SHIFT).tolist()
            entries = list(zip(vocabulary.terms(columns), kinds, shares.tolist(), strict=True))
            for start, end in pairwise(offsets.tolist()):
                left, right = next(pairs)
                yield self._by_word(entries[start:end], left, right) if start < end else []

    def _by_word(
        self, entries: list[tuple[str, int, float]], left: int, right: int
    ) -> list[SharedTerm]:
        """Each is a term, its kind and its share. Characters and triples count for their words."""
        ours = self._spelled(left)
        words = [ours.typed.get(term, term) for term, kind, _ in entries if kind == WORD]
        has_parts = len(words) < len(entries)
        owners = self._owners(words, ours, self._spelled(right)) if has_parts else []
        totals: dict[str, float] = defaultdict(float)
        for term, kind, share in entries:
            if kind == WORD:
                name = ours.typed.get(term, term)
            else:
                alone = ours.text[ours.folded.index(term)] if kind == CHAR else term.strip()
                name = next((word for padded, word in owners if term in padded), alone)
            totals[ours.accented.get(name, name)] += share
        return [SharedTerm(*total) for total in sorted(totals.items(), key=lambda total: -total[1])]

    def _owners(self, words: list[str], ours: _Spelled, theirs: _Spelled) -> list[tuple[str, str]]:
        """The words that a character or triple may be part of: folded, and as we typed them.

        The spaces stand for the edges of a word, as they do in a letter triple.
        """
        fold = self._vectors.vocabulary.lexicon.fold
        # A word of one text may lie inside a longer word of the other, as 植物 does in 绿色植物.
        inside = [
            (f" {word} ", ours.text[ours.folded.index(word) :][: len(word)])
            for one, other in ((ours, theirs), (theirs, ours))
            for word in filter(other.folded.__contains__, one.wide)
        ]
        return [*((f" {fold(word)} ", word) for word in words), *inside, *ours.latin]

    def _spelled(self, row: int) -> _Spelled:
        spelled = self._long_texts.get(row) or _Spelled(self._vectors, row)
        if len(spelled.text) > _FEW_CHARACTERS:
            self._long_texts[row] = spelled
        return spelled
