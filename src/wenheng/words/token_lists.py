"""`tokenize`: each text as a list of clean words, for libraries that start from tokens."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.tables import Table
from wenheng.core.threads import collector_paused
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts
from wenheng.text.lexicon.word_classes import CLASS_NAMES
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.options import Options
from wenheng.words.collection import Collection


class TokenLists(list[list[str]]):
    """Each text's words, in order."""

    word_classes: list[list[str]]
    """The class of each of them."""

    def to_table(self) -> Table:
        """A row for each text, with its `words` and their `word_classes`."""
        return {"words": list(self), "word_classes": self.word_classes}


def tokenize(
    texts: Texts,
    *,
    word_classes: Iterable[str] | None = None,
    every_word: bool = False,
    learn: bool = True,
    analyzer: Analyzer | None = None,
    stop_words: StopList | None = None,
    synonyms: SynonymList | None = None,
) -> TokenLists:
    """The words of `count_words`, text by text, in one spelling each. A negation is a token."""
    options = Options(analyzer, stop_words, synonyms)
    collection = Collection(texts, options, word_classes, every_word, learn)
    parts = []
    for bag, _ in collection.bags():
        tokens = bag.tokens
        terms = np.flatnonzero(tokens.ids >= 0)
        columns = collection.vocabulary.find_keys(tokens.ids[terms].astype(np.int64), tokens.extras)
        parts.append((terms.searchsorted(tokens.piece_offsets), columns))
    classes = collection.classes()
    chosen = collection.chosen(classes)

    def lists_of(by_column: Array) -> Iterable[list[str]]:
        for offsets, columns in parts:
            kept = np.flatnonzero(chosen[columns])
            cells = by_column[columns[kept]].tolist()
            yield from (cells[a:b] for a, b in pairwise(kept.searchsorted(offsets).tolist()))

    with collector_paused():
        found = TokenLists(lists_of(collection.names()))
        found.word_classes = list(lists_of(np.array(CLASS_NAMES, object)[classes]))
    return found
