"""Topics among a few texts, by average linkage on their cosines. A mixture needs more to go on."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wenheng.core.arrays import Array, rows_of
from wenheng.text.language.function_words import FUNCTION_CHARACTERS
from wenheng.text.stop_words import read_stop_words
from wenheng.topics.counting import Counted
from wenheng.topics.reposts import TEMPLATE_SHARE
from wenheng.vectors.mixture import unit_vectors
from wenheng.vectors.options import Options
from wenheng.vectors.weighting import Rows

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Short texts that share one word of substance reach this.
LEAST_COSINE = 0.08


class LinkedTopics:
    """Groups texts that each stand for some `copies`. A group of `least` copies is a topic.

    `fitted` and `place` give each text's topic and typicality, which is 0 if it fits none.
    """

    def __init__(
        self, texts: list[str], copies: Array, least: float, count: int | None, options: Options
    ) -> None:
        # Among so few texts, one shared function word would be enough to link two.
        stop_words = [True, *FUNCTION_CHARACTERS, *read_stop_words(options.arguments["stop_words"])]
        options = Options(options.analyzer, stop_words, options.arguments["synonyms"], options.idf)
        self._counted = counted = Counted(texts, options)
        uses = np.bincount(counted.counts.columns, copies[rows_of(counted.counts.offsets)])
        is_form = (uses > TEMPLATE_SHARE * copies.sum()) & (counted.df > 1)
        # What nearly all texts share is a form; or their subject, if nothing else makes a topic.
        for form_weight in (1e-3, 1):
            self._weights = counted.term_weights * np.where(is_form, form_weight, 1)
            vectors = self._vectors(counted.counts)
            groups = _groups((vectors @ vectors.T).toarray(), copies, least, count)
            if groups.any():
                break
        self.count = groups.shape[1]
        sums = vectors.T @ (groups * copies[:, None])
        self._centres = sums / np.linalg.norm(sums, axis=0)
        self.fitted = _best(vectors @ self._centres * groups)

    def place(self, chunk: list[str]) -> tuple[Array, Array]:
        counts, coverage = self._counted.count(chunk)
        cosines = self._vectors(counts) @ self._centres * np.sqrt(coverage)[:, None]
        return _best(cosines * (cosines >= LEAST_COSINE))

    def _vectors(self, counts: Rows) -> csr_matrix:
        return unit_vectors(counts, self._weights).to_csr(len(self._weights))


def _groups(cosines: Array, copies: Array, least: float, count: int | None) -> Array:
    """Whether each text is in each topic. A `count` takes the cut that comes nearest to it."""
    from scipy.cluster.hierarchy import fcluster, linkage

    def topics_at(distance: float) -> Array:
        labels = fcluster(tree, distance, "distance") if len(tree) else np.ones(len(copies))
        groups = (labels[:, None] == np.unique(labels)) & (cosines.diagonal() > 0)[:, None]
        topics: Array = groups[:, copies @ groups >= least]
        return topics

    distances = (1 - cosines[np.triu_indices(len(cosines), 1)]).clip(0)
    tree = linkage(distances, "average") if len(distances) else np.empty((0, 4))
    usual = 1 - LEAST_COSINE
    others = sorted((0, *tree[tree[:, 2] < 1, 2]), key=lambda distance: abs(distance - usual))
    cuts = map(topics_at, [usual, *others] if count else [usual])
    return min(cuts, key=lambda topics: abs(topics.shape[1] - (count or 0)))


def _best(cosines: Array) -> tuple[Array, Array]:
    padded = np.c_[cosines, np.zeros(len(cosines))]
    return padded.argmax(axis=1), padded.max(axis=1).clip(0, 1)
