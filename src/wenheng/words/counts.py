"""`count_words`: the frequency table."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import check_ordered
from wenheng.core.errors import check_count, check_length
from wenheng.core.tables import Table, of_one_type
from wenheng.keywords.groups import number_groups
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts
from wenheng.text.boilerplate import Boilerplate
from wenheng.text.language.negations import CHINESE_NEGATIONS, ENGLISH_NEGATIONS
from wenheng.text.lexicon.word_classes import CLASS_NAMES
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.bag import Features
from wenheng.vectors.foreground import Foreground, foregrounds
from wenheng.vectors.options import Options
from wenheng.vectors.weighting import Rows
from wenheng.words.collection import Collection

SHARE_DECIMALS = 6
_NEGATIONS = CHINESE_NEGATIONS | ENGLISH_NEGATIONS


class WordCount(NamedTuple):
    """A word's occurrences, the number and the share of texts that have it, and its class."""

    word: str
    count: int  # type: ignore[assignment]
    texts: int
    share: float
    word_class: str


class Frequencies(list[WordCount]):
    """The words of all the texts, commonest first."""

    text_count: int
    word_count: int
    """How many words there are, whatever `top` was."""
    features: Features
    boilerplate: Boilerplate
    groups: dict[Any, list[WordCount]] | None = None
    """The same for each group, if groups were given. A share is then of the group's texts."""

    @property
    def analyzer(self) -> Analyzer:
        """It cut the texts, and knows the words that were learned from them."""
        return self.features.analyzer

    def to_table(self) -> Table:
        """A row for each word; or, with groups, for each word of each `group`."""
        rows: list[WordCount] = self
        table: Table = {}
        if self.groups is not None:
            rows = [row for words in self.groups.values() for row in words]
            names = zip(of_one_type(list(self.groups)), self.groups.values(), strict=True)
            table["group"] = [name for name, words in names for _ in words]
        return table | {name: [row[n] for row in rows] for n, name in enumerate(WordCount._fields)}


def count_words(
    texts: Texts,
    groups: Iterable[Any] | None = None,
    *,
    top: int | None = None,
    word_classes: Iterable[str] | None = None,
    every_word: bool = False,
    only_new: bool = False,
    learn: bool = True,
    analyzer: Analyzer | None = None,
    stop_words: StopList | None = None,
    synonyms: SynonymList | None = None,
) -> Frequencies:
    """How often each word occurs, and in how many texts. Boilerplate is not counted.

    A denied word is a word of its own, such as 不好吃.

    Args:
        groups: A value for each text, to count by. A missing or empty one is no group.
        top: Keep only so many words, in all and in each group.
        word_classes: Keep the words with one of these jieba tags, or a tag that starts with one.
        every_word: Count each word alone, with function words, numbers and addresses.
        only_new: Keep only the learned words, the surest first.
        learn: Whether to learn the texts' own words first; see `Analyzer.learn`.
        analyzer, stop_words, synonyms: As in every job; see `Options`.
    """
    if top is not None:
        check_count("top", top)
    if groups is not None:
        check_ordered(texts, "texts")
    options = Options(analyzer, stop_words, synonyms)
    collection = Collection(
        texts, options, word_classes, every_word, learn, join_negations=not every_word
    )
    # Only groups need each text's counts.
    parts = [
        Rows(bag.offsets, columns, bag.counts.copy())
        for bag, columns in collection.bags()
        if groups is not None
    ]
    vocabulary = collection.vocabulary
    names, classes = collection.names(), collection.classes()
    ranks = _ranks_among_learned(collection) if only_new else np.zeros(len(vocabulary))
    chosen = collection.chosen(classes) & np.isfinite(ranks)
    if word_classes is None and not every_word:  # Apart from what it denies, 不 says nothing.
        chosen &= np.array([term not in _NEGATIONS for term in vocabulary.terms()], bool)

    def rows_of(group: Foreground) -> Iterator[WordCount]:
        columns, totals, df, text_count = group
        order = np.lexsort((-df, -totals, ranks[columns]))
        order = order[chosen[columns[order]]][:top]
        return map(
            WordCount,
            names[columns[order]].tolist(),
            totals[order].astype(np.int64).tolist(),
            df[order].tolist(),
            (df[order] / text_count).round(SHARE_DECIMALS).tolist(),
            np.take(CLASS_NAMES, classes[columns[order]]).tolist(),
        )

    count = vocabulary.text_count
    whole = Foreground(np.arange(len(vocabulary)), vocabulary.totals, vocabulary.df, count)
    found = Frequencies(rows_of(whole))
    found.text_count, found.word_count = count, int(chosen.sum())
    found.features, found.boilerplate = collection.features, collection.boilerplate
    if groups is not None:
        group_names, numbers = number_groups(groups)
        check_length("groups", len(numbers), count)
        each = foregrounds(Rows.stack(parts, dtype="int32"), numbers, len(group_names))
        found.groups = {name: list(rows_of(g)) for name, g in zip(group_names, each, strict=True)}
    return found


def _ranks_among_learned(collection: Collection) -> Array:
    """Each column's place among the analyzer's learned words; infinite for any other word."""
    analyzer = collection.features.analyzer
    places = {analyzer.term_of(word): place for place, word in enumerate(analyzer.learned)}
    return np.array([places.get(term, np.inf) for term in collection.vocabulary.terms()])
