"""The ways in which a document may hold a query's word that is not Han."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from wenheng.search.ranking.clause_kernels import ANY, FRONT, TERMS_ONLY, UNUSED, WHOLE
from wenheng.search.ranking.spellings import forms_of
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.negations import ENGLISH_NEGATIONS
from wenheng.text.terms import TERM_TABLES

WORD_WEIGHT = 2.0  # It has one term, where a Han word has several.
PART_WEIGHT = 1.0  # "iphone" and "15" of "iphone15"; "configur" for "config".
HALF_WEIGHT = 0.2  # "wi" and "fi" of "wifi". Most such halves are chance, as "car" in "carpet" is.
FUNCTION_FACTOR = 0.3
SHORTEST_FRONT = 3
MOST_COMPLETIONS = 256
_LONGEST_HALVED = 24
_LONGEST_SPACED = 32
_MOST_SPACINGS = 4
_REMEMBERED = 1 << 14
_GRAMMAR = ENGLISH_FUNCTION_WORDS | ENGLISH_NEGATIONS
_WORD = re.compile(r"\S+")
_RUN = re.compile(r"\d+|\D+")


class SegmentWords(Protocol):
    """The words that are not Han in the live rows of one segment."""

    def has_word(self, word: str) -> bool: ...

    def words_from(self, front: str) -> Iterator[str]: ...


class Way(NamedTuple):
    """A clause: terms that a document must all have, and what its text must then show."""

    terms: tuple[str, ...]
    weight: float
    check: int = TERMS_ONLY
    role: int = ANY


class SpellingReading(NamedTuple):
    """One spelling's share of `Readings`. The first `in_phrase` of its words are for a phrase."""

    words: Sequence[str]
    weights: Sequence[float]
    in_phrase: int
    clauses: Sequence[int]


class SpellingReader:
    """Reads spellings against the words of one state of an index."""

    def __init__(self, analyzer: Analyzer, segments: Sequence[SegmentWords]) -> None:
        self._analyzer, self._segments = analyzer, segments
        self._ways: dict[str, list[Way]] = {}
        self._readings: dict[str, SpellingReading] = {}

    def read(self, spelling: str) -> SpellingReading:
        """A spelling may be several words with spaces between them."""
        if (known := self._readings.get(spelling)) is None:
            if len(self._readings) >= _REMEMBERED:
                self._readings, self._ways = {}, {}
            known = self._readings[spelling] = self._read(spelling)
        return known

    def _has_word(self, word: str) -> bool:
        return any(segment.has_word(word) for segment in self._segments)

    def _read(self, spelling: str) -> SpellingReading:
        found = list(_WORD.finditer(spelling))
        forms = [forms_of(word[0], self._analyzer) for word in found]
        words = [term for form in forms for term in form.needed]
        in_phrase = len(words)
        weights = [WORD_WEIGHT if in_phrase == 1 else PART_WEIGHT] * in_phrase
        clauses: list[int] = []
        for place, word in enumerate(found):
            if (ways := self._ways.get(word[0])) is None:
                ways = self._ways[word[0]] = list(self._ways_of(word[0]))
            if place:
                ways = [*ways, *self._joined(forms[place - 1].plain, forms[place].plain)]
            for terms, weight, check, role in ways:
                first = len(words) - in_phrase
                clauses += role, first, first + len(terms), check, *word.span(), -1
                words += terms
                weights += [
                    weight * (FUNCTION_FACTOR if _is_minor(t, word[0]) else 1) for t in terms
                ]
        return SpellingReading(words, weights, in_phrase, clauses)

    def _ways_of(self, word: str) -> Iterator[Way]:
        plain, runs, terms, _ = forms_of(word, self._analyzer)
        if not terms:
            return
        if terms[0] in _GRAMMAR and len(runs) == 1 and not _is_acronym(word):
            yield Way(terms[:1], WORD_WEIGHT, role=UNUSED)
            return
        yield Way(terms[:1], WORD_WEIGHT)
        if len(runs) > 1:
            yield Way(runs, PART_WEIGHT, WHOLE)
        if humps := tuple(term for term in terms[1:] if term not in runs):
            yield Way(humps, HALF_WEIGHT, WHOLE)
        elif len(runs) == 1:
            yield from self._halves(plain)
        is_unknown = not self._has_word(terms[0])
        if is_unknown or len(runs) > 1:
            yield from self._spaced(plain)
        if is_unknown:
            yield from self._completions(plain)

    def _halves(self, plain: str) -> Iterator[Way]:
        """For "typec" to find "Type C"."""
        term_of, has_word = TERM_TABLES[self._analyzer.stem].__getitem__, self._has_word
        for cut in range(1, len(plain) if plain.isalpha() and len(plain) <= _LONGEST_HALVED else 0):
            if has_word(front := term_of(plain[:cut])):
                halves = front, term_of(plain[cut:])
                if has_word(halves[1]) and _GRAMMAR.isdisjoint(halves) and halves[1] != "s":
                    yield Way(halves, HALF_WEIGHT, WHOLE)

    def _spaced(self, plain: str) -> Iterator[Way]:
        """For "iphone15promax" to find "iPhone 15 Pro Max". Two words are `_halves` or runs."""
        if not (plain.isalnum() and len(plain) <= _LONGEST_SPACED):
            return
        term_of = TERM_TABLES[self._analyzer.stem].__getitem__
        # By position, the fewest known words that lead up to it.
        cuts: dict[int, list[tuple[str, ...]]] = {0: [()]}
        for start in range(len(plain)):
            if not (start in cuts and (run := _RUN.match(plain, start))):
                continue
            fronts = sorted(cuts[start], key=len)[:_MOST_SPACINGS]
            for end in range(run.end() if run[0].isdigit() else start + 1, run.end() + 1):
                if self._has_word(term := term_of(plain[start:end])):
                    cuts.setdefault(end, []).extend((*front, term) for front in fronts)
        for terms in sorted(cuts.get(len(plain), ()), key=len)[:_MOST_SPACINGS]:
            if len(terms) > 2 and len(terms) > len(_RUN.findall(plain)):
                yield Way(terms, HALF_WEIGHT, WHOLE)

    def _joined(self, first: str, second: str) -> Iterator[Way]:
        """For "type c" to find "TypeC". Two numbers side by side are not one."""
        if not (first[-1:].isdigit() and second[:1].isdigit()) and first not in _GRAMMAR:
            joined = TERM_TABLES[self._analyzer.stem][first + second]
            if second not in _GRAMMAR and self._has_word(joined):
                yield Way((joined,), WORD_WEIGHT)

    def _completions(self, plain: str) -> Iterator[Way]:
        """The words that start with one that the index lacks. "v2" starts only "v2.1"."""
        front = plain if len(plain) >= SHORTEST_FRONT else f"{plain}."
        found = (islice(segment.words_from(front), MOST_COMPLETIONS) for segment in self._segments)
        for word in sorted(set().union(*found))[:MOST_COMPLETIONS]:
            yield Way((word,), PART_WEIGHT)
        # "configurat" goes on past the stem of "configuration".
        if self._analyzer.stem and plain.isalpha() and len(plain) <= _LONGEST_HALVED:
            stems = (plain[:size] for size in range(len(plain) - 1, SHORTEST_FRONT - 1, -1))
            known = (stem for stem in stems if stem not in _GRAMMAR and self._has_word(stem))
            for stem in islice(known, 1):
                yield Way((stem,), HALF_WEIGHT, FRONT)


def _is_acronym(word: str) -> bool:
    """WHO and IT are no function words."""
    return len(word) > 1 and word.isupper()


def _is_minor(term: str, word: str) -> bool:
    return term in ENGLISH_FUNCTION_WORDS and not (_is_acronym(word) and len(term) == len(word))
