"""Each group's distinctive terms: the group is the foreground, and the rest the background."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import in_order, is_missing
from wenheng.core.errors import InputError
from wenheng.core.threads import map_threads
from wenheng.keywords.candidates.roles import ALONE, FIRST, FITNESS, LAST
from wenheng.keywords.candidates.units import WordFilter, find_units
from wenheng.keywords.results import Keyword
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, chunks
from wenheng.text.pieces import BREAK, SKIPPED
from wenheng.text.strings import Strings
from wenheng.vectors.bag import Bag, Features
from wenheng.vectors.corpus import Corpus
from wenheng.vectors.foreground import Foreground, foregrounds, heaviest
from wenheng.vectors.keys import KIND_SHIFT, SPAN_MASK, SPAN_SHIFT, WORD, WORD_BITS, WORD_MASK

# Two words are one term where they make up this share of either's uses, in this many texts.
PAIR_SHARE = 0.6
PAIR_TEXTS = 2


class GroupedTerms:
    """The counts of a collection's units and pairs of units."""

    def __init__(self, texts: Texts, analyzer: Analyzer, words: WordFilter) -> None:
        self._features, self._words = Features(analyzer, ("words", "word_pairs")), words
        by_entry = [np.zeros(0, np.float32)]

        def bags() -> Iterator[Bag]:
            for bag, fitness in map_threads(self._count, chunks(texts)):
                by_entry.append(fitness)
                yield bag

        corpus = Corpus(analyzer.built_in, bags())
        self.vocabulary, counts = corpus.vocabulary, corpus.counts()
        # The log keeps one text that repeats a word from speaking for its whole group.
        self._counts = counts._replace(values=1 + np.log(counts.values))
        self._fitness = np.bincount(counts.columns, np.concatenate(by_entry)) / self.vocabulary.df

    def distinctive(self, groups: Array, group_count: int, top: int) -> Iterator[list[Keyword]]:
        """The terms of each group from 0 up. A text of group -1 is only ever background."""
        df, text_count = self.vocabulary.df, self.vocabulary.text_count
        for group in foregrounds(self._counts, groups, group_count):
            elsewhere = (df[group.columns] - group.df) / (text_count - group.text_count)
            excess = np.maximum(1 - elsewhere / (group.df / group.text_count), 0)
            boost = np.sqrt(self._fitness[group.columns])
            weights = group.weights(group.idf_of_rest(df, text_count), boost) * excess
            best = heaviest(weights * self._is_whole(group, weights), top)
            spellings = self.vocabulary.spellings.tolist(group.columns[best])
            yield list(map(Keyword, spellings, (weights[best] / weights[best[:1]]).tolist()))

    def _count(self, chunk: list[str]) -> tuple[Bag, Array]:
        """A bag in which each unit is a word, and how fit each entry is to be a keyword."""
        tokens = self._features.analyzer.tokenize(chunk)
        offsets, units, compounds = find_units(tokens, self._words, None)
        ids, extras = tokens.lexicon.word_ids(Strings.join([tokens.extras, compounds]))
        words, unlisted = units["word"].copy(), units["word"] >= tokens.lexicon.size
        words[unlisted] = ids[words[unlisted] - tokens.lexicon.size]
        gaps = np.where(np.roll(units["joined"], -1), SKIPPED, BREAK).astype(np.int32)
        bounds = np.column_stack([units["start"], units["end"]])
        bag = self._features.count(
            replace(
                tokens,
                piece_offsets=2 * offsets,
                bounds=np.append(bounds, np.int32(len(tokens.typed))),
                ids=np.column_stack([words, gaps]).ravel(),
                kinds=np.zeros(2 * len(units), np.uint8),
                extras=extras,
            )
        )
        first = np.searchsorted(units["start"], bag.spans >> SPAN_SHIFT)
        last = np.searchsorted(units["end"], bag.spans & SPAN_MASK)
        opening, closing = FITNESS[units["role"][first]], FITNESS[units["role"][last]]
        fitness = np.where(first == last, opening[:, ALONE], opening[:, FIRST] * closing[:, LAST])
        return bag, fitness * self._words.in_classes(tokens, units["last_piece"][last])

    def _is_whole(self, group: Foreground, weights: Array) -> Array:
        """Leaves out chance pairs, and words that are mostly halves of a pair."""
        keys = self.vocabulary.keys[group.columns]
        whole: Array = keys >> KIND_SHIFT == WORD
        words = np.flatnonzero(whole)
        words = words[np.argsort(keys[words])]
        pairs = np.flatnonzero(~whole & (group.df >= PAIR_TEXTS) & (weights > 0))
        for shift in (WORD_BITS, 0):
            halves = words[np.searchsorted(keys[words], keys[pairs] >> shift & WORD_MASK)]
            bound = group.totals[pairs] >= PAIR_SHARE * group.totals[halves]
            whole[pairs[bound]], whole[halves[bound]] = True, False
        return whole


def number_groups(groups: Iterable[Any]) -> tuple[list[Any], Array]:
    """The distinct groups in order of appearance, and each text's number among them, or -1."""
    names: dict[Any, int] = {}
    numbers = []
    for name in in_order(groups, "groups"):
        if not isinstance(name, Hashable):
            raise InputError(f"a group is one value, not {type(name).__name__} {name!r:.40}")
        numbers.append(-1 if is_missing(name) or name == "" else names.setdefault(name, len(names)))
    return list(names), np.array(numbers, np.int64)
