"""Sorting texts into topics, with the mixture of `vectors.mixture`."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.simd import as_table
from wenheng.core.threads import map_threads
from wenheng.text.batch import chunks
from wenheng.text.characters import HAN
from wenheng.text.language.script import is_chinese
from wenheng.topics.reposts import originals
from wenheng.vectors.corpus import Corpus, idf_of
from wenheng.vectors.mixture import Mixture, scores_of, unit_vectors
from wenheng.vectors.mixture_starts import (
    MAX_COMPONENTS,
    STARTS,
    component_count,
    group_components,
    run_starts,
    summed,
)
from wenheng.vectors.options import Options
from wenheng.vectors.weighting import Rows

NO_TOPIC = -1

# Topics are formed on a sample of at most this size, and the other texts are then placed in them.
SAMPLE_TEXTS = 30_000
SAMPLE_CHARACTERS = 4_000_000
# Where the texts do not all fit in the sample, long ones are cut, but not below this.
OPENING_CHARACTERS = 2000
# The rarest features are dropped where a mixture's table would have more cells than this.
MAX_TABLE_CELLS = 8_000_000
# What is counted, and how much each kind weighs. They are in the order of `keys.KIND_NAMES`.
KIND_WEIGHTS = {"words": 1, "chars": 1, "char_pairs": 0.7, "word_pairs": 0.5, "letter_triples": 0.3}
# With no count given, components whose members correlate this much are one topic.
SAME_TOPIC = 0.08
FINAL_ROUNDS = 6
# A text fits no topic if its typicality is below this part of the usual one.
LEAST_TYPICALITY = 0.35


class Clusters(NamedTuple):
    """For each text, its topic and how typical of that topic it is."""

    labels: Array  # From 0, or NO_TOPIC.
    typicality: Array  # From 0 to 1: about its cosine with the topic's other texts.


class Clustering:
    """Sorts texts into at most `count` topics, as `found`. With no count, it is chosen.

    Equal and near-equal texts weigh once. The order of the texts makes no difference.
    """

    def __init__(self, texts: Sequence[str], count: int | None, options: Options) -> None:
        self._longest = max(SAMPLE_CHARACTERS // max(len(set(texts)), 1), OPENING_CHARACTERS)
        distinct, places = _shuffled([text[: self._longest] for text in texts])
        ends = np.cumsum([len(text) for text in distinct[:SAMPLE_TEXTS]])
        size = int(np.searchsorted(ends, SAMPLE_CHARACTERS, "right"))
        kept, repeated = np.unique(originals(distinct[:size], options), return_inverse=True)
        sample = _Sample([distinct[row] for row in kept], count, options)
        self._model = _TopicModel(sample, count) if len(sample.rows) else None
        if self._model is None:
            self.found = self.place(texts)
            return
        fitted = Clusters(*(column[repeated] for column in self._model.fitted))
        both = zip(fitted, self.place(distinct[size:]), strict=True)
        self.found = Clusters(*(np.concatenate(columns)[places] for columns in both))

    def place(self, texts: Sequence[str]) -> Clusters:
        """The topics of other texts."""
        if self._model is None or not texts:
            return Clusters(np.full(len(texts), NO_TOPIC), np.zeros(len(texts)))
        parts = map_threads(self._model.place, chunks([text[: self._longest] for text in texts]))
        return Clusters(*map(np.concatenate, zip(*parts, strict=True)))


def _shuffled(texts: list[str]) -> tuple[list[str], Array]:
    """The distinct texts, in a random order that only they decide, and each text's place in it."""
    distinct = sorted(set(texts))
    distinct.sort(key=lambda text: zlib.crc32(text.encode(errors="surrogatepass")))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))


class _Sample:
    """Texts counted over the features that two of them share. Others link nothing."""

    def __init__(self, texts: list[str], count: int | None, options: Options) -> None:
        kinds = [kind for kind in KIND_WEIGHTS if kind != "word_pairs" or not is_chinese(texts)]
        self._features = options.features(kinds, HAN)
        corpus = Corpus(options.analyzer.built_in, self._features.bags(texts))
        self._vocabulary = vocabulary = corpus.vocabulary
        room = MAX_TABLE_CELLS // max(count or 0, MAX_COMPONENTS)
        commonest = np.argsort(-vocabulary.df, kind="stable")[:room]
        self._shared = shared = commonest[vocabulary.df[commonest] > 1]
        weights = idf_of(vocabulary, options.idf)
        self.term_weights = (weights * np.array([*KIND_WEIGHTS.values()])[vocabulary.kinds])[shared]
        self.counts, self.coverage = self._narrowed(corpus.counts())
        self.rows = np.flatnonzero(self.coverage)

    def count(self, chunk: list[str]) -> tuple[Rows, Array]:
        """The `counts` and `coverage` of other texts."""
        bag = self._features.bag(chunk)
        return self._narrowed(Rows(bag.offsets, self._vocabulary.find(bag), bag.counts))

    def _narrowed(self, counts: Rows) -> tuple[Rows, Array]:
        """With the shared features alone, and the part of each text's features that those are."""
        shared = counts.select(self._shared, len(self._vocabulary))
        return shared, np.diff(shared.offsets) / np.maximum(np.diff(counts.offsets), 1)


class _TopicModel:
    """Groups the components of several starts, and refines the groups at their own sizes."""

    def __init__(self, sample: _Sample, count: int | None) -> None:
        rows, self._sample = sample.rows, sample
        sizes = _start_sizes(len(rows), count)
        starts = run_starts(sample.counts, sample.term_weights, rows, sizes)
        self._term_weights = starts.term_weights
        groups = group_components(starts.memberships, count and min(count, max(sizes)), SAME_TOPIC)
        memberships = summed(starts.memberships, groups)
        self._mixture = Mixture(starts.vectors, len(starts.term_weights), rows, memberships)
        self._mixture.hold(memberships.mean(axis=0), FINAL_ROUNDS)

        self._sums = as_table(self._mixture.sums)
        self._lengths = np.sqrt(np.einsum("fc,fc->c", self._sums, self._sums)) + 1e-6
        memberships = np.zeros((len(sample.coverage), self._mixture.count))
        memberships[rows] = self._mixture.memberships
        labels = memberships.argmax(axis=1)
        typicality = self._typicality(
            starts.vectors, sample.coverage, labels, memberships.max(axis=1)
        )
        self._floors = _floors(labels[rows], typicality[rows], self._mixture.count)
        self.fitted = self._judged(labels, typicality)

    def place(self, chunk: list[str]) -> Clusters:
        """The topics of texts outside the sample."""
        counts, coverage = self._sample.count(chunk)
        vectors = unit_vectors(counts, self._term_weights)
        labels = self._mixture.logits_of(vectors).argmax(axis=1)
        return self._judged(labels, self._typicality(vectors, coverage, labels, 0.0))

    def _typicality(
        self, vectors: Rows, coverage: Array, labels: Array, own_share: Array | float
    ) -> Array:
        rows = np.arange(len(labels))
        products = scores_of(vectors, rows, self._sums)[rows, labels] - own_share
        typicality: Array = (products / self._lengths[labels]).clip(0, 1) * np.sqrt(coverage)
        return typicality

    def _judged(self, labels: Array, typicality: Array) -> Clusters:
        fits = typicality > self._floors[labels]
        return Clusters(np.where(fits, labels, NO_TOPIC), typicality * fits)


def _start_sizes(row_count: int, count: int | None) -> list[int]:
    """A given count wants starts near it as well, which see the broad divisions better."""
    finest = component_count(row_count)
    if count is None:
        return [finest] * STARTS
    finest = min(max(finest, count + count // 4), max(row_count // 2, 1))
    return [*(min(count * multiple, finest) for multiple in range(1, STARTS)), finest]


def _floors(labels: Array, typicality: Array, count: int) -> Array:
    """Each topic's least typicality. A loose topic asks less, but even one of strays asks some."""
    floors, usual = np.full(count, np.inf), np.median(typicality)
    for topic in np.flatnonzero(np.bincount(labels) > 1):
        floors[topic] = LEAST_TYPICALITY * np.sqrt(np.median(typicality[labels == topic]) * usual)
    return floors.clip(1e-3)
