"""Each group's distinctive terms: the group is the foreground, and the rest the background."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import in_order, is_missing
from wenheng.core.errors import InputError
from wenheng.core.threads import map_threads
from wenheng.keywords.candidates.roles import ALONE, DURATION, FIRST, FITNESS, LAST, VERDICT
from wenheng.keywords.candidates.units import WordFilter, find_units
from wenheng.keywords.results import GroupTerm
from wenheng.text.pieces import BREAK, SKIPPED
from wenheng.text.strings import NO_STRINGS, Strings
from wenheng.vectors.bag import Bag, Features
from wenheng.vectors.corpus import Corpus
from wenheng.vectors.foreground import Foreground, foregrounds, heaviest
from wenheng.vectors.keys import KIND_SHIFT, SPAN_MASK, SPAN_SHIFT, WORD, WORD_BITS, WORD_MASK

# Two words are one term where they make up this share of either's uses, in this many texts.
PAIR_SHARE = 0.6
PAIR_TEXTS = 2
# A verdict is shown with each subject that has this share of its uses.
SUBJECT_SHARE = 0.05


class GroupedTerms:
    """The counts of a collection's units and pairs of units."""

    def __init__(self, chunks: Iterable[list[str]], words: WordFilter) -> None:
        analyzer = words.options.analyzer
        self._features, self._words = Features(analyzer, ("words", "word_pairs")), words
        fitness, verdicts = [np.zeros(0, np.float32)], [np.zeros(0, np.bool_)]
        wordings = [NO_STRINGS]

        def bags() -> Iterator[Bag]:
            for bag, entry_fitness, ends_in_verdict in map_threads(self._count, chunks):
                fitness.append(entry_fitness)
                verdicts.append(ends_in_verdict)
                wordings.append(bag.spellings(np.flatnonzero(ends_in_verdict)))
                yield bag

        corpus = Corpus(analyzer.built_in, bags())
        self.vocabulary, self._counts = corpus.vocabulary, corpus.counts()
        columns, df = self._counts.columns, self.vocabulary.df
        self._fitness = np.bincount(columns, np.concatenate(fitness)) / df
        self._judged, self._wordings = columns[np.concatenate(verdicts)], Strings.join(wordings)
        self._is_verdict = 2 * np.bincount(self._judged, None, len(df)) > df

    def distinctive(
        self, groups: Array, group_count: int, top: int
    ) -> Iterator[tuple[int, list[GroupTerm]]]:
        """The size and terms of each group from 0 up. A text of group -1 is only background."""
        df, text_count = self.vocabulary.df, self.vocabulary.text_count
        # The log keeps one text that repeats a word from speaking for its whole group.
        damped = self._counts._replace(values=1 + np.log(self._counts.values))
        found = []
        is_chosen = np.zeros(len(df), np.bool_)
        for group in foregrounds(damped, groups, group_count):
            elsewhere = (df[group.columns] - group.df) / (text_count - group.text_count)
            excess = np.maximum(1 - elsewhere / (group.df / group.text_count), 0)
            boost = np.sqrt(self._fitness[group.columns])
            weights = group.weights(group.idf_of_rest(df, text_count), boost) * excess
            weights = self._as_terms(group, weights)
            best = heaviest(weights, top)
            found.append((group.columns[best], weights[best] / weights[best[:1]]))
            is_chosen[group.columns[best]] = True

        wordings = self._usual_wordings(is_chosen)
        every = self._counts.columns
        chosen = self._counts._replace(columns=np.where(is_chosen[every], every, -1))
        for group, (columns, scores) in zip(
            foregrounds(chosen, groups, group_count), found, strict=True
        ):
            at = np.searchsorted(group.columns, columns)
            figures = scores, group.totals[at].astype(int), group.df[at] / group.text_count
            spellings = map(
                wordings.get, columns.tolist(), self.vocabulary.spellings.tolist(columns)
            )
            yield group.text_count, list(map(GroupTerm, spellings, *(f.tolist() for f in figures)))

    def _usual_wordings(self, is_chosen: Array) -> dict[int, str]:
        """By column, how most texts word each chosen verdict: 服务差, not one's 服务有些差."""
        entries = np.flatnonzero((is_chosen & self._is_verdict)[self._judged])
        uses = Counter(
            zip(self._judged[entries].tolist(), self._wordings.tolist(entries), strict=True)
        )
        return dict(sorted(uses, key=lambda use: (uses[use], -len(use[1]))))

    def _count(self, chunk: list[str]) -> tuple[Bag, Array, Array]:
        """A bag in which each unit is a word; each entry's fitness; and which end in a verdict."""
        tokens = self._features.analyzer.tokenize(chunk)
        offsets, units, compounds = find_units(tokens, self._words.read(tokens), None)
        # Waits of any length are one term: 小时.
        waits = np.flatnonzero(units["role"] == DURATION)
        units["start"][waits] = tokens.bounds[units["last_piece"][waits]]
        units["word"][waits] = tokens.ids[units["last_piece"][waits]]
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
        fitness *= self._words.in_classes(tokens, units["last_piece"][last])
        return bag, fitness, units["role"][last] == VERDICT

    def _as_terms(self, group: Foreground, weights: Array) -> Array:
        """The weights, without those of chance pairs and of words that are mostly half of one.

        A verdict hands its weight on to its commonest subjects: 差 to 隔音差.
        """
        keys = self.vocabulary.keys[group.columns]
        whole: Array = keys >> KIND_SHIFT == WORD
        words = np.flatnonzero(whole)
        words = words[np.argsort(keys[words])]
        pairs = np.flatnonzero(~whole & (group.df >= PAIR_TEXTS) & (weights > 0))
        for shift in (WORD_BITS, 0):
            halves = words[np.searchsorted(keys[words], keys[pairs] >> shift & WORD_MASK)]
            bound = group.totals[pairs] >= PAIR_SHARE * group.totals[halves]
            whole[pairs[bound]], whole[halves[bound]] = True, False
        judged = self._is_verdict[group.columns[pairs]]
        whole[pairs[judged]] = True
        shares = group.totals[pairs] / group.totals[halves]
        judged &= shares >= SUBJECT_SHARE
        pairs, verdicts = pairs[judged], halves[judged]
        handed = weights[verdicts] * shares[judged]
        result: Array = weights - np.bincount(verdicts, handed, len(weights))
        result[pairs] += handed
        result[~whole] = 0
        return result


def number_groups(groups: Iterable[Any]) -> tuple[list[Any], Array]:
    """The distinct groups in order of appearance, and each text's number among them, or -1."""
    names: dict[Any, int] = {}
    numbers = []
    for name in in_order(groups, "groups"):
        if not isinstance(name, Hashable):
            raise InputError(
                "a group is one value, not {kind} {name!r:.40}", kind=type(name).__name__, name=name
            )
        numbers.append(-1 if is_missing(name) or name == "" else names.setdefault(name, len(names)))
    return list(names), np.array(numbers, np.int64)
