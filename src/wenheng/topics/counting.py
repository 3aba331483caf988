"""What topics are formed on: the features of some texts, and their weights."""

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.characters import HAN
from wenheng.text.language.script import is_chinese
from wenheng.vectors.corpus import Corpus, idf_of
from wenheng.vectors.options import Options
from wenheng.vectors.weighting import Rows

# What is counted, and how much each kind weighs. They are in the order of `keys.KIND_NAMES`.
KIND_WEIGHTS = {"words": 1, "chars": 1, "char_pairs": 0.7, "word_pairs": 0.5, "letter_triples": 0.3}


class Counted:
    """Texts counted over their commonest `room` features that `least_df` of them have.

    A text's `coverage` is the part of its features that those are.
    """

    def __init__(
        self, texts: list[str], options: Options, least_df: int = 1, room: int | None = None
    ) -> None:
        kinds = [kind for kind in KIND_WEIGHTS if kind != "word_pairs" or not is_chinese(texts)]
        self._features = options.features(kinds, HAN)
        corpus = Corpus(options.analyzer.built_in, self._features.bags(texts))
        self._vocabulary = vocabulary = corpus.vocabulary
        commonest = np.argsort(-vocabulary.df, kind="stable")[:room]
        self._kept = kept = commonest[vocabulary.df[commonest] >= least_df]
        by_kind = np.array([*KIND_WEIGHTS.values()])[vocabulary.kinds]
        self.term_weights = (idf_of(vocabulary, options.idf) * by_kind)[kept]
        self.df = vocabulary.df[kept]
        self.counts, self.coverage = self._narrowed(corpus.counts())
        self.rows = np.flatnonzero(self.coverage)

    def count(self, chunk: list[str]) -> tuple[Rows, Array]:
        """The `counts` and `coverage` of other texts."""
        bag = self._features.bag(chunk)
        return self._narrowed(Rows(bag.offsets, self._vocabulary.find(bag), bag.counts))

    def _narrowed(self, counts: Rows) -> tuple[Rows, Array]:
        kept = counts.select(self._kept, len(self._vocabulary))
        return kept, np.diff(kept.offsets) / np.maximum(np.diff(counts.offsets), 1)
