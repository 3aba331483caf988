"""Guessing the classes of unlabelled texts, by expectation-maximisation over naive Bayes."""

import numpy as np

from wenheng.arrays import Array
from wenheng.classify import bayes
from wenheng.classify.calibration import right_columns, softmax
from wenheng.classify.examples import Examples, Targets, keep_columns, scores_of, unit_vectors
from wenheng.classify.labels import NONE
from wenheng.classify.lanes import as_table, new_table
from wenheng.classify.training_kernels import accumulate
from wenheng.vectors.keys import WORD_PAIR

MIN_HEAP = 1000
"""With fewer unlabelled texts than this, an open set has too little to tell what else there is."""

ROUNDS = 14
SMOOTHING = 0.15
# Naive Bayes is far too sure of itself, so its scores are scaled to this standard deviation.
SHARPNESS = 3.0
# While sorting the heap, a labelled row counts as this many unlabelled ones.
LABEL_WEIGHT = 3.0
# In the final fit, a guess that is certain counts as this much of a labelled row.
GUESS_TRUST = 0.3
# The kinds of other text that an open set looks for, and the rows that each of them needs.
OTHER_KINDS = 12
ROWS_FOR_A_KIND = 30
# Rounds in which an open set's columns are held to one size, so that none starves at the start.
EVEN_ROUNDS = 4


class Heap:
    """The examples as vectors over the features that two texts share. Others link nothing."""

    def __init__(self, examples: Examples, *, open_set: bool) -> None:
        vocabulary = examples.vocabulary
        shared = np.flatnonzero(vocabulary.df > 1)
        idf = 1 + np.log((1 + vocabulary.text_count) / (1 + vocabulary.df[shared]))
        idf[vocabulary.kinds[shared] == WORD_PAIR] /= 2
        self.vectors = unit_vectors(keep_columns(examples.counts, shared, len(vocabulary)), idf)
        self.width = len(shared)
        self.rows = examples.heap
        self.codes, self.class_count = examples.codes, examples.class_count
        others = np.clip(len(self.rows) // ROWS_FOR_A_KIND, 1, OTHER_KINDS) if open_set else 0
        self.column_count = self.class_count + int(others)

    def sort(self, labelled: Array) -> Targets:
        """These labelled rows, followed by the heap with its guessed columns."""
        allowed = right_columns(self.codes[labelled], self.class_count, self.column_count)
        known = (allowed / allowed.sum(axis=1, keepdims=True)).astype(np.float32)
        if self.column_count > self.class_count:
            known, guessed = self._sort_open(labelled, known)
        else:
            guessed = self._sort_closed(labelled, known)
        trust = np.r_[np.ones(len(labelled)), GUESS_TRUST * guessed.max(axis=1) ** 2]
        columns = np.r_[known.argmax(axis=1), guessed.argmax(axis=1)].astype(np.int32)
        rows = np.r_[labelled, self.rows]
        return Targets(rows, columns, trust.astype(np.float32), self.column_count)

    def _sort_closed(self, labelled: Array, known: Array) -> Array:
        """Each round shares the heap out at the estimated class sizes, and estimates them anew."""
        label_sums = self._sums(labelled, known, LABEL_WEIGHT)
        heap_sums = np.zeros_like(label_sums)
        shares = label_shares = known.mean(axis=0)
        for _ in range(ROUNDS):
            logits, scale = self._heap_logits(self._weights(label_sums + heap_sums))
            guessed, bias = _share_out(logits, shares)
            heap_sums = self._sums(self.rows, guessed)
            # Weights from the heap alone judge the labelled rows almost as they would new ones.
            weights = self._weights(heap_sums)
            judged = softmax(self._scores(labelled, weights) * scale + bias)
            confusion = np.einsum("rk,rc->kc", known / known.sum(axis=0), judged)
            found = softmax(self._scores(self.rows, weights) * scale + bias).mean(axis=0)
            shares = (shares + _unmix(found, confusion, label_shares)) / 2
        return guessed

    def _sort_open(self, labelled: Array, known: Array) -> tuple[Array, Array]:
        """The other columns start at random, and compete with the classes for the heap."""
        guessed = self._first_guess(labelled, known)
        even = np.full(self.column_count, 1 / self.column_count, np.float32)
        is_none = self.codes[labelled] == NONE
        for number in range(ROUNDS + EVEN_ROUNDS):
            sums = self._sums(labelled, known, LABEL_WEIGHT) + self._sums(self.rows, guessed)
            weights = self._weights(sums)
            logits, scale = self._heap_logits(weights)
            if number < EVEN_ROUNDS:
                guessed = _share_out(logits, even)[0]
            else:
                guessed = softmax(logits + np.log(guessed.mean(axis=0) + 1e-6))
            others = self._scores(labelled[is_none], weights)[:, self.class_count :]
            known[is_none, self.class_count :] = softmax(others * scale)
        return known, guessed

    def _first_guess(self, labelled: Array, known: Array) -> Array:
        """Each class takes the few texts that are most like its own; the rest fall at random."""
        columns = np.random.default_rng(0).integers(
            self.class_count, self.column_count, len(self.rows)
        )
        guessed = np.eye(self.column_count, dtype=np.float32)[columns]
        own = self._sums(labelled, known)
        everywhere = self._sums(self.rows, guessed).sum(axis=1, keepdims=True) + 1
        lift = own / (own.sum(axis=0) + 1e-6) / (everywhere / everywhere.sum())
        likeness = self._scores(self.rows, np.log1p(lift / 10))
        for column in range(self.class_count):
            order = np.argsort(-likeness[:, column], kind="stable")
            nearest = order[: len(order) // self.column_count // 2]
            guessed[nearest] = np.arange(self.column_count) == column
        return guessed

    def _sums(self, rows: Array, shares: Array, weight: float = 1.0) -> Array:
        table = new_table(self.width, self.column_count)
        places, trust = np.arange(len(rows), dtype=np.int32), np.full(len(rows), weight, np.float32)
        accumulate(*self.vectors, rows, as_table(shares), places, trust, table)
        return table

    def _weights(self, sums: Array) -> Array:
        return bayes.multinomial(sums, self.column_count, SMOOTHING)

    def _scores(self, rows: Array, weights: Array) -> Array:
        return scores_of(self.vectors, rows, weights)[:, : self.column_count]

    def _heap_logits(self, weights: Array) -> tuple[Array, float]:
        scores = self._scores(self.rows, weights)
        scores = scores - scores.mean(axis=1, keepdims=True)
        scale = SHARPNESS / (float(scores.std()) + 1e-6)
        return scores * scale, scale


def _share_out(logits: Array, shares: Array) -> tuple[Array, Array]:
    """Probabilities whose columns come near these shares, and the bias that takes them there."""
    probabilities = softmax(logits) + 1e-12
    factors = np.ones_like(shares)
    for _ in range(8):  # Sinkhorn's scaling.
        totals = np.einsum("rc,c->r", probabilities, factors)
        factors = shares * len(logits) / np.einsum("rc,r->c", probabilities, 1 / totals)
    probabilities *= factors
    return probabilities / probabilities.sum(axis=1, keepdims=True), np.log(factors)


def _unmix(found: Array, confusion: Array, prior: Array) -> Array:
    """The class shares that, confused as the labelled rows are, give the shares that were found."""
    shares = prior
    for _ in range(60):
        expected = np.einsum("k,kc->c", shares, confusion) + 1e-9
        shares = 0.99 * shares * np.einsum("kc,c->k", confusion, found / expected) + 0.01 * prior
    return shares
