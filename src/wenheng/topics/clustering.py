"""Sorting texts into topics, with the mixture of `vectors.mixture`."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.simd import as_table
from wenheng.core.threads import map_threads
from wenheng.text.batch import chunks
from wenheng.topics.counting import Counted
from wenheng.topics.linking import LinkedTopics
from wenheng.topics.reposts import originals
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
# With its reposts, a canned text is this share of all, and this many. It can be a topic by itself.
CANNED_SHARE, LEAST_CANNED = 0.01, 5
# It brings many texts along. So with no count given, it must be this much more typical to join one.
CANNED_STRICTNESS = 2
# Fewer free texts than this are linked and not mixed.
LEAST_MIXED_TEXTS = 16
MOST_LINKED_TEXTS = 200
# With no count given, components whose members correlate this much are one topic.
# Articles share much wording whatever their subjects, so the figure rises with a text's features.
FEATURES_IN_A_TEXT, SAME_TOPIC = (100, 500), (0.08, 0.3)
FINAL_ROUNDS = 6
# A text fits no topic if its typicality is below this part of the usual one.
LEAST_TYPICALITY = 0.35


class Clusters(NamedTuple):
    """For each text, its topic and how typical of that topic it is."""

    labels: Array  # From 0, or NO_TOPIC.
    typicality: Array  # From 0 to 1: about its cosine with the topic's other texts.

    def only(self, fits: Array) -> Clusters:
        return Clusters(np.where(fits, self.labels, NO_TOPIC), self.typicality * fits)


class Clustering:
    """Sorts texts into at most `count` topics, as `found`. With no count, it is chosen.

    Equal and near-equal texts weigh once. The order of the texts makes no difference.
    """

    _model: _TopicModel | None
    _linked: LinkedTopics | None

    def __init__(self, texts: Sequence[str], count: int | None, options: Options) -> None:
        self._longest = max(SAMPLE_CHARACTERS // max(len(set(texts)), 1), OPENING_CHARACTERS)
        least = max(CANNED_SHARE * len(texts), LEAST_CANNED)
        distinct, places = _shuffled([text[: self._longest] for text in texts], least)
        ends = np.cumsum([len(text) for text in distinct[:SAMPLE_TEXTS]])
        size = int(np.searchsorted(ends, SAMPLE_CHARACTERS, "right"))
        kept, repeated = np.unique(originals(distinct[:size], options), return_inverse=True)
        copies = np.bincount(repeated[places[places < size]])
        stories = [distinct[row] for row in kept]
        fitted = self._fit(stories, copies, least, count, options)
        if count and self._model and self._linked:  # Linked topics may take half of the count.
            fewer = count - min(self._linked.count, count // 2)
            fitted = self._fit(stories, copies, least, fewer, options)
        sizes = np.bincount(fitted.labels + 1, copies)[1:]
        self._largest = np.argsort(-sizes, kind="stable")[:count]
        fitted = self._within_count(fitted)
        both = zip(fitted, self.place(distinct[size:]), strict=True)
        self.found = Clusters(*(np.r_[inner[repeated], outer][places] for inner, outer in both))

    def place(self, texts: Sequence[str]) -> Clusters:
        """The topics of other texts."""
        if not texts:
            return _unplaced(0)
        parts = map_threads(self._place, chunks([text[: self._longest] for text in texts]))
        return self._within_count(Clusters(*map(np.concatenate, zip(*parts, strict=True))))

    def _fit(
        self, texts: list[str], copies: Array, least: float, count: int | None, options: Options
    ) -> Clusters:
        """A mixture for the free texts. Canned ones that fit none of its topics are linked."""
        self._model = self._linked = None
        found = _unplaced(len(texts))
        free, canned = np.flatnonzero(copies < least), np.flatnonzero(copies >= least)
        if len(free) >= LEAST_MIXED_TEXTS:
            room = MAX_TABLE_CELLS // max(count or 0, MAX_COMPONENTS)
            # A feature that no two texts share links nothing.
            sample = Counted([texts[row] for row in free], options, 2, room)
            if len(sample.rows):
                self._model = model = _TopicModel(sample, count)
                found.labels[free], found.typicality[free] = model.fitted
                if len(canned):
                    strictness = 1 if count else CANNED_STRICTNESS
                    placed = model.place([texts[row] for row in canned], strictness)
                    found.labels[canned], found.typicality[canned] = placed
        left = np.flatnonzero(found.labels == NO_TOPIC)
        left = left[np.argsort(-copies[left], kind="stable")[:MOST_LINKED_TEXTS]]
        if len(left) and (self._model is None or copies[left[0]] >= least):
            size, asked = (least, None) if self._model else (2, count)
            linked = LinkedTopics([texts[row] for row in left], copies[left], size, asked, options)
            self._linked = linked
            found.labels[left], found.typicality[left] = self._or_linked(
                _unplaced(len(left)), *linked.fitted
            )
        return found

    def _place(self, chunk: list[str]) -> Clusters:
        found = self._model.place(chunk) if self._model else _unplaced(len(chunk))
        return self._or_linked(found, *self._linked.place(chunk)) if self._linked else found

    def _or_linked(self, found: Clusters, labels: Array, typicality: Array) -> Clusters:
        """Whichever topic each text is more typical of. Linked topics are numbered last."""
        labels = labels + (self._model.count if self._model else 0)
        return Clusters(
            np.where(typicality > found.typicality, labels, found.labels),
            np.maximum(typicality, found.typicality),
        )

    def _within_count(self, found: Clusters) -> Clusters:
        return found.only(np.isin(found.labels, self._largest))


def _unplaced(count: int) -> Clusters:
    return Clusters(np.full(count, NO_TOPIC), np.zeros(count))


def _shuffled(texts: list[str], least: float) -> tuple[list[str], Array]:
    """The distinct texts, in a random order that only they decide, and each text's place in it.

    Those with `least` copies come first, so that no sample misses them.
    """
    copies = Counter(texts)
    distinct = sorted(copies)
    distinct.sort(key=lambda text: zlib.crc32(text.encode(errors="surrogatepass")))
    if max(copies.values(), default=0) >= least:
        distinct.sort(key=lambda text: copies[text] < least)
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))


class _TopicModel:
    """Groups the components of several starts, and refines the groups at their own sizes."""

    def __init__(self, sample: Counted, count: int | None) -> None:
        rows, self._sample = sample.rows, sample
        sizes = _start_sizes(len(rows), count)
        starts = run_starts(sample.counts, sample.term_weights, rows, sizes)
        self._term_weights = starts.term_weights
        same = np.interp(np.median(np.diff(sample.counts.offsets)), FEATURES_IN_A_TEXT, SAME_TOPIC)
        groups = group_components(starts.memberships, count and min(count, max(sizes)), float(same))
        memberships = summed(starts.memberships, groups)
        self._mixture = Mixture(starts.vectors, len(starts.term_weights), rows, memberships)
        self.count = self._mixture.count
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
        self.fitted = Clusters(labels, typicality).only(typicality > self._floors[labels])

    def place(self, chunk: list[str], strictness: float = 1) -> Clusters:
        """The topics of texts outside the sample."""
        counts, coverage = self._sample.count(chunk)
        vectors = unit_vectors(counts, self._term_weights)
        labels = self._mixture.logits_of(vectors).argmax(axis=1)
        typicality = self._typicality(vectors, coverage, labels, 0.0)
        return Clusters(labels, typicality).only(typicality > strictness * self._floors[labels])

    def _typicality(
        self, vectors: Rows, coverage: Array, labels: Array, own_share: Array | float
    ) -> Array:
        rows = np.arange(len(labels))
        products = scores_of(vectors, rows, self._sums)[rows, labels] - own_share
        typicality: Array = (products / self._lengths[labels]).clip(0, 1) * np.sqrt(coverage)
        return typicality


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
