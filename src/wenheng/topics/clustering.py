"""Sorting texts into topics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.language.script import is_chinese
from wenheng.vectors.corpus import Corpus, idf_of
from wenheng.vectors.mixture import fit_mixture, unit_vectors
from wenheng.vectors.options import Options
from wenheng.vectors.weighting import Weighting

NO_TOPIC = -1
ROUNDS = 50


class Clusters(NamedTuple):
    """For each text, its topic and how typical of that topic it is."""

    labels: Array  # From 0, largest first, or NO_TOPIC.
    typicality: Array


def cluster(texts: Sequence[str], count: int | None, options: Options) -> Clusters:
    """Sort texts into at most `count` topics. With no count, it is chosen."""
    kinds = ("words", "chars", "char_pairs") if is_chinese(texts) else ("words",)
    corpus = Corpus(options.analyzer.built_in, options.features(kinds).bags(texts))
    vocabulary = corpus.vocabulary
    shared = np.flatnonzero(vocabulary.df > 1)
    if not len(shared):
        return Clusters(np.full(len(texts), NO_TOPIC), np.zeros(len(texts)))
    idf = idf_of(vocabulary, options.idf, Weighting())[shared]
    vectors = unit_vectors(corpus.counts().select(shared, len(vocabulary)), idf)
    count = count or int(np.clip(len(texts) ** (1 / 3), 2, 20))
    memberships = fit_mixture(vectors, len(shared), count, ROUNDS)
    placed, best = np.diff(vectors.offsets) > 0, memberships.argmax(axis=1)
    ranks = np.argsort(np.argsort(-np.bincount(best[placed], minlength=count), kind="stable"))
    return Clusters(np.where(placed, ranks[best], NO_TOPIC), memberships.max(axis=1) * placed)
