"""Where texts have the same words, and which words of one another lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from wenheng.text.batch import chunks
from wenheng.text.language.script import FIRST_WIDE
from wenheng.vectors.options import Options

Span = tuple[int, int]


@dataclass
class WordedText:
    """A text, folded, and the places of each of its terms. Synonyms are one term."""

    folded: str
    places: dict[str, list[Span]]

    def shared_with(self, other: "WordedText") -> list[Span]:
        """Its words that the other has, and the other's words that lie inside its own."""
        inside = [span for word in other.spellings for span in self._find(word)]
        return self.words_in(other) + inside

    def words_in(self, other: "WordedText") -> list[Span]:
        """Its whole words that the other has, if only as 植物 is in 绿色植物."""
        return [
            span for term in self.places if self._is_in(term, other) for span in self.places[term]
        ]

    def missing_from(self, other: "WordedText") -> list[list[Span]]:
        """The places of each word that the other lacks, in whole or in part."""
        covered = bytearray(len(self.folded))
        for start, end in self.shared_with(other):
            covered[start:end] = b"\1" * (end - start)
        return [spans for spans in self.places.values() if 0 in covered[slice(*spans[0])]]

    @cached_property
    def spellings(self) -> set[str]:
        return {self.folded[slice(*spans[0])] for spans in self.places.values()}

    def _is_in(self, term: str, other: "WordedText") -> bool:
        word = self.folded[slice(*self.places[term][0])]
        return term in other.places or any(other._find(word))

    def _find(self, word: str) -> Iterator[Span]:
        """One character is inside too many words, and "art" is no part of "start"."""
        for start in self._wide_pairs.get(word[:2], ()):
            if self.folded.startswith(word, start):
                yield start, start + len(word)

    @cached_property
    def _wide_pairs(self) -> dict[str, list[int]]:
        """Where each two characters stand. A scan for each word would be quadratic in a book."""
        starts = defaultdict(list)
        for start, (first, second) in enumerate(pairwise(self.folded)):
            if ord(first) >= FIRST_WIDE:
                starts[first + second].append(start)
        return starts


def worded(texts: Sequence[str], options: Options) -> Iterator[WordedText]:
    """Each text with its words, but for the stop words of `options`."""
    features, fold = options.features(), options.analyzer.built_in.fold
    for chunk in chunks(texts):
        # Synonyms are counted in another spelling, which moves their characters but not pieces.
        typed, counted = options.analyzer.tokenize(chunk), features.tokenize(chunk)
        pieces = np.flatnonzero(counted.ids >= 0)
        terms = counted.terms(counted.ids[pieces])
        starts, ends = typed.bounds[pieces].tolist(), typed.bounds[pieces + 1].tolist()
        ranges = pairwise(pieces.searchsorted(typed.piece_offsets).tolist())
        for text, base, own in zip(chunk, typed.text_offsets.tolist(), ranges, strict=False):
            places: dict[str, list[Span]] = {}
            for word in range(*own):
                places.setdefault(terms[word], []).append((starts[word] - base, ends[word] - base))
            yield WordedText(fold(text), places)


def without_words_of(question: str, texts: Sequence[str], options: Options) -> list[str]:
    """The texts with spaces in place of the question's words, so that every offset still holds."""
    asked, *others = worded([question, *texts], options)
    blanked = []
    for text, words in zip(texts, others, strict=True):
        characters = list(text)
        for start, end in words.words_in(asked):
            characters[start:end] = " " * (end - start)
        blanked.append("".join(characters))
    return blanked
