"""Explaining a score by the words that carry it."""

import re
from collections import defaultdict
from typing import NamedTuple

from wenheng.core.tables import RecordList
from wenheng.similarity.spelling import accented_words
from wenheng.similarity.vectors import TextVectors
from wenheng.text.language.script import HAN_CLASS
from wenheng.vectors.keys import CHAR, KIND_SHIFT, WORD

_FEW_PIECES = 100


class SharedTerm(NamedTuple):
    """A term that two texts share, as the first types it, and its part of their score."""

    text: str
    score: float


class SharedTerms(RecordList[SharedTerm]):
    FIELDS = SharedTerm._fields


class _Spelled(NamedTuple):
    text: str  # As it was counted.
    pieces: list[str]  # Each once, in order.
    typed: dict[str, str]  # Each term's first spelling.
    accented: dict[str, str]


class Explainer:
    """Explains pairs of rows. A long text is cut into words once, however many pairs it is in."""

    def __init__(self, vectors: TextVectors) -> None:
        self._vectors = vectors
        self._long_texts: dict[int, _Spelled] = {}

    def shared_terms(self, left: int, right: int) -> list[SharedTerm]:
        """All of them, heaviest first. Characters and letter triples count towards their words."""
        return _shared_terms(self._vectors, left, right, self._spelled(left))

    def _spelled(self, row: int) -> _Spelled:
        if row in self._long_texts:
            return self._long_texts[row]
        text, analyzer = self._vectors.as_counted(row), self._vectors.options.analyzer
        pieces = list(dict.fromkeys(analyzer.segment(text)))
        typed = {analyzer.term_of(piece): piece for piece in reversed(pieces)}
        spelled = _Spelled(text, pieces, typed, accented_words(self._vectors.texts[row]))
        if len(pieces) > _FEW_PIECES:
            self._long_texts[row] = spelled
        return spelled


def _shared_terms(
    vectors: TextVectors, left: int, right: int, spelled: _Spelled
) -> list[SharedTerm]:
    columns, shares = vectors.shares(left, right)
    terms = vectors.vocabulary.terms(columns)
    kinds = (vectors.vocabulary.keys[columns] >> KIND_SHIFT).tolist()
    analyzer, fold = vectors.options.analyzer, vectors.vocabulary.lexicon.fold
    text, pieces, typed, accented = spelled
    words = [typed.get(term, term) for term, kind in zip(terms, kinds, strict=True) if kind == WORD]

    owners: list[tuple[str, str]] = []
    if len(words) < len(terms):
        ours, theirs = fold(text), fold(vectors.as_counted(right))
        # A word of one text may lie inside a longer word of the other, as 植物 does in 绿色植物.
        inside = [
            text[ours.index(word) :][: len(word)]
            for word in map(fold, (*pieces, *analyzer.segment(theirs)))
            if not word.isascii() and word in ours and word in theirs
        ]
        latin = [piece for piece in pieces if not re.match(f"[{HAN_CLASS}]", fold(piece))]
        # The spaces stand for the edges of a word, as they do in a letter triple.
        owners = [(f" {fold(word)} ", word) for word in (*words, *inside, *latin)]

    totals: dict[str, float] = defaultdict(float)
    for term, kind, share in zip(terms, kinds, shares.tolist(), strict=True):
        if kind == WORD:
            name = typed.get(term, term)
        else:
            alone = text[ours.index(term)] if kind == CHAR else term.strip()
            name = next((word for padded, word in owners if term in padded), alone)
        totals[accented.get(name, name)] += share
    return [SharedTerm(*total) for total in sorted(totals.items(), key=lambda total: -total[1])]
