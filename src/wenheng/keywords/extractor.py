"""`KeywordExtractor` and `extract_keywords`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from typing import Any, Self, TypeVar

import numpy as np

from wenheng.core.errors import InputError, check_count
from wenheng.core.threads import collector_paused, map_threads
from wenheng.keywords.candidates.units import WordFilter
from wenheng.keywords.groups import GroupedTerms, number_groups
from wenheng.keywords.phrases import find_phrases
from wenheng.keywords.plain import PlainMethod
from wenheng.keywords.results import ChunkKeywords, ExplainedKeyword, Keyword
from wenheng.text.analyzer import Analyzer, resolve_analyzer
from wenheng.text.batch import Texts, as_text, chunks
from wenheng.text.strings import MAX_CHARACTERS
from wenheng.vectors.bag import Features
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Weighting

Result = TypeVar("Result")

# Each phrase is compared with all those chosen before it.
MAX_PHRASES = 5000


class KeywordExtractor:
    """Finds the keywords of many texts, on every core. Any number of threads may share one.

    Args:
        analyzer: Cuts and folds the texts. Its user words make likely keywords.
        idf: An `IdfTable` that fixes the idf. Without one, the built-in background gives it,
            blended with the texts of `fit`.
        stop_words: Words and phrases that are never a keyword or part of one.
        word_classes: Keep keywords whose last word has one of these jieba tags, or a tag that
            starts with one: "n" takes in "nr" and "ns". A word in letters is "eng".
        plain: Rank single words by tf times idf alone, where tf is a word's share of its text.
            Texts may then be lists of ready tokens.
        weighting: The formulas for `plain`, which it implies. Their df and N are those of `fit`,
            or of `idf`.
    """

    def __init__(
        self,
        *,
        analyzer: Analyzer | None = None,
        idf: IdfTable | None = None,
        stop_words: Iterable[str] = (),
        word_classes: Iterable[str] | None = None,
        plain: bool = False,
        weighting: Weighting | None = None,
    ) -> None:
        if not isinstance(idf, IdfTable | None):
            raise InputError(f"idf must be a wenheng.IdfTable, not {idf!r:.40}; see IdfTable.open")
        if not isinstance(weighting, Weighting | None):
            raise InputError(f"weighting must be a wenheng.Weighting, not {weighting!r:.40}")
        self.analyzer = idf.analyzer_with(analyzer) if idf else resolve_analyzer(analyzer)
        self.idf = idf
        self.plain = bool(plain or weighting)
        self.weighting = weighting
        self._words = WordFilter(self.analyzer, stop_words, word_classes)
        self._table = idf

    def fit(self, texts: Texts) -> Self:
        """Blend these texts' idf with the background's, by their number, forgetting any earlier
        fit. With an `idf` table there is nothing to learn.
        """
        if self.idf is None:
            counts = Vocabulary()
            for bag in Features(self.analyzer).bags(texts, allow_tokens=self.plain):
                counts.add(bag)
            self._table = IdfTable(analyzer=self.analyzer).merge(counts)
        return self

    def extract(self, texts: Texts, top: int = 10) -> list[list[Keyword]]:
        """Up to `top` keywords for each text, best first. They do not depend on the other texts."""
        return self._each(texts, top, ChunkKeywords.keywords)

    def explain(self, texts: Texts, top: int = 10) -> list[list[ExplainedKeyword]]:
        """The same keywords as `extract`, each with its tf, its idf and where it occurs."""
        return self._each(texts, top, ChunkKeywords.explained)

    def by_group(
        self, texts: Texts, groups: Iterable[Any], top: int = 10
    ) -> dict[Any, list[Keyword]]:
        """The terms that set each group's texts apart from all the others.

        `groups` has a value for each text. A text whose value is missing or "" is in no group, and
        counts among the others. The idf comes from those others alone.
        """
        check_count("top", top)
        names, numbers = number_groups(groups)
        if self.plain or self.idf:
            raise InputError("groups are weighed against each other, by no other weighting or idf")
        if len(np.unique(numbers)) < 2:
            raise InputError("there is nothing to set a group against: give two groups or more")
        terms = GroupedTerms(texts, self.analyzer, self._words)
        if (count := terms.vocabulary.text_count) != len(numbers):
            raise InputError(f"there are {count:,} texts, but groups has {len(numbers):,} values")
        return dict(zip(names, terms.distinctive(numbers, len(names), top), strict=True))

    def _each(
        self, texts: Texts, top: int, present: Callable[[ChunkKeywords], list[Result]]
    ) -> list[Result]:
        check_count("top", top)
        find = self._finder(min(int(top), MAX_CHARACTERS))
        parts = map_threads(
            lambda chunk: present(find(chunk)), chunks(texts, allow_tokens=self.plain)
        )
        with collector_paused():
            return list(chain.from_iterable(parts))

    def _finder(self, top: int) -> Callable[[list[Any]], ChunkKeywords]:
        analyzer, words, table = self.analyzer, self._words, self._table
        if self.plain:
            method, features = PlainMethod(words, table, self.weighting), Features(analyzer)
            return lambda chunk: method.find(features.bag(chunk), top)
        if top > MAX_PHRASES:
            raise InputError(f"top may be at most {MAX_PHRASES:,}, except with plain TF-IDF")
        return lambda chunk: find_phrases(analyzer.tokenize(chunk), words, table, top)


def extract_keywords(text: str, top: int = 10, **options: Any) -> list[Keyword]:
    """Up to `top` keywords of one text, best first. It takes the options of `KeywordExtractor`.

    No corpus is needed. A short first line or sentence counts as the title.
    """
    if isinstance(text, list | tuple):
        raise InputError(
            "extract_keywords takes one text; for many, use KeywordExtractor().extract"
        )
    extractor = KeywordExtractor(**options) if options else _default_extractor()
    return extractor.extract([as_text(text)], top)[0]


_default_extractor = cache(KeywordExtractor)
