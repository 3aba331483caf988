"""`KeywordExtractor` and `extract_keywords`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from inspect import signature
from itertools import chain
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from wenheng.core.columns import check_ordered
from wenheng.core.errors import InputError, check_count, check_length, check_names, check_type
from wenheng.core.threads import collector_paused, map_threads
from wenheng.keywords.candidates.units import WordFilter
from wenheng.keywords.groups import GroupedTerms, number_groups
from wenheng.keywords.phrases import find_phrases
from wenheng.keywords.plain import PlainMethod
from wenheng.keywords.results import (
    ChunkKeywords,
    ExplainedLists,
    GroupKeywords,
    KeywordLists,
    Keywords,
)
from wenheng.text.analyzer import Analyzer, learn_words_and_lines
from wenheng.text.batch import Texts, as_text, chunks
from wenheng.text.boilerplate import Boilerplate
from wenheng.text.learning.sample import sampled_chunks
from wenheng.text.stop_words import StopList
from wenheng.text.strings import MAX_CHARACTERS
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.bag import Features
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.options import Idf, Options
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Weighting

Result = TypeVar("Result")

# Each phrase is compared with all those chosen before it.
MAX_PHRASES = 5000


class _Reading(NamedTuple):
    """How texts are cut, and what is left out of them."""

    words: WordFilter
    boilerplate: Boilerplate | None

    def blank(self, chunk: list[Any]) -> list[Any]:
        """Ready tokens stay as they are."""
        if self.boilerplate is None or list in map(type, chunk):
            return chunk
        return self.boilerplate.blank(chunk)

    def taught_by(self, sample: list[str]) -> _Reading:
        known = self.boilerplate or Boilerplate()
        analyzer, found = learn_words_and_lines(self.words.options.analyzer, sample)
        return _Reading(self.words.with_analyzer(analyzer), Boilerplate(known.lines | found.lines))


class KeywordExtractor:
    """Finds the keywords of many texts, on every core. Any number of threads may share one.

    Args:
        analyzer, stop_words, synonyms, idf: As in every job; see `Options`. User words make likely
            keywords. Without `idf`, the built-in background gives it, blended with that of `fit`.
        word_classes: Keep keywords whose last word has one of these jieba tags, or a tag that
            starts with one: "n" takes in "nr" and "ns". A Latin word is "eng".
        plain: Rank single words by tf times idf alone, where tf is a word's share of its text.
            Texts may then be lists of ready tokens.
        weighting: The formulas for `plain`, which it implies. Their df and N are those of `fit`,
            or of `idf`. The texts are then counted as they are, with their boilerplate.
        learn: Whether `fit` and `by_group` learn the texts' new words and repeated lines. With
            `idf` or `weighting`, nothing is learned.
    """

    def __init__(
        self,
        *,
        analyzer: Analyzer | None = None,
        stop_words: StopList | None = None,
        synonyms: SynonymList | None = None,
        idf: Idf | None = None,
        word_classes: Iterable[str] | None = None,
        plain: bool = False,
        weighting: Weighting | None = None,
        learn: bool = True,
    ) -> None:
        check_type("weighting", weighting, Weighting)
        options = Options(analyzer, stop_words, synonyms, idf)
        self.idf = options.idf
        self.plain = bool(plain or weighting)
        self.weighting = weighting
        self.learn = bool(learn and not weighting)
        words = WordFilter(options, word_classes)
        self._unfitted = self._reading = _Reading(words, None if weighting else Boilerplate())
        self._table = self.idf

    @property
    def analyzer(self) -> Analyzer:
        """What cuts the texts. After `fit`, it has the words that were learned."""
        return self._reading.words.options.analyzer

    def fit(self, texts: Texts) -> Self:
        """Learn these texts' new words, repeated lines and idf, forgetting any earlier fit.

        Their idf is blended with the background's, by their number. Of an iterator, only the first
        part is learned from, and all of it is counted. With an `idf` table this does nothing.
        """
        if self.idf is None:
            reading, parts = self._read(self._unfitted, texts)
            options = reading.words.options
            # A phrase may hold a negation that is a stop word, and then needs its idf.
            stop_words = options.stop_words if self.plain else None
            features = Features(options.analyzer, stop_words=stop_words, synonyms=options.synonyms)
            bags = map_threads(lambda chunk: features.bag(reading.blank(chunk)), parts)
            counts = Vocabulary.of(features.lexicon, bags)
            self._reading, self._table = reading, IdfTable(analyzer=options.analyzer).merge(counts)
        return self

    def extract(self, texts: Texts, top: int = 10) -> KeywordLists:
        """Up to `top` keywords for each text, best first. They do not depend on the other texts."""
        return KeywordLists(self._each(texts, top, ChunkKeywords.keywords))

    def explain(self, texts: Texts, top: int = 10) -> ExplainedLists:
        """The same keywords as `extract`, each with its tf, its idf and where it occurs."""
        return ExplainedLists(self._each(texts, top, ChunkKeywords.explained))

    def by_group(self, texts: Texts, groups: Iterable[Any], top: int = 10) -> GroupKeywords:
        """The terms that set each group's texts apart from all the others.

        `groups` has a value for each text. A text whose value is missing or "" is in no group, and
        counts among the others. The idf comes from those others alone. What is learned from
        these texts is used for this call only.
        """
        check_count("top", top)
        check_ordered(texts, "texts")
        names, numbers = number_groups(groups)
        if self.plain or self.idf:
            raise InputError("groups are weighed against each other, by no other weighting or idf")
        if len(np.unique(numbers)) < 2:
            raise InputError("there is nothing to set a group against: give two groups or more")
        reading, parts = self._read(self._reading, texts)
        terms = GroupedTerms(map(reading.blank, parts), reading.words)
        check_length("groups", len(numbers), terms.vocabulary.text_count)
        return GroupKeywords.of(names, terms.distinctive(numbers, len(names), top))

    def _read(self, reading: _Reading, texts: Texts) -> tuple[_Reading, Iterator[list[Any]]]:
        """`reading` with what these texts teach, and their chunks."""
        if not self.learn:
            return reading, chunks(texts, allow_tokens=self.plain)
        sample, parts = sampled_chunks(texts, allow_tokens=self.plain)
        return reading.taught_by(sample), parts

    def _each(
        self, texts: Texts, top: int, present: Callable[[ChunkKeywords], list[Result]]
    ) -> list[Result]:
        find = self._finder(top)
        parts = map_threads(
            lambda chunk: present(find(chunk)), chunks(texts, allow_tokens=self.plain)
        )
        with collector_paused():
            return list(chain.from_iterable(parts))

    def _finder(self, top: int) -> Callable[[list[Any]], ChunkKeywords]:
        check_count("top", top)
        top = min(int(top), MAX_CHARACTERS)
        reading, table, analyzer = self._reading, self._table, self.analyzer
        words = reading.words
        if self.plain:
            method = PlainMethod(words, table, self.weighting)
            return lambda chunk: method.find(reading.blank(chunk), top)
        if top > MAX_PHRASES:
            raise InputError(
                "may be at most {most:,}, except with plain TF-IDF", most=MAX_PHRASES, about="top"
            )
        return lambda chunk: find_phrases(
            analyzer.tokenize(reading.blank(chunk)), words, table, top
        )


def extract_keywords(text: str, top: int = 10, **options: Any) -> Keywords:
    """Up to `top` keywords of one text, best first. It takes the options of `KeywordExtractor`.

    No corpus is needed. A short first line or sentence counts as the title.
    """
    if options:
        check_names("extract_keywords", options, signature(KeywordExtractor).parameters)
    find = (
        _default_finder(top)
        if type(top) is int and not options
        else KeywordExtractor(**options)._finder(top)
    )
    return Keywords(find([as_text(text)]).every_keyword())


@lru_cache
def _default_finder(top: int) -> Callable[[list[Any]], ChunkKeywords]:
    return KeywordExtractor()._finder(top)
