"""Guessing the classes of unlabelled texts, by expectation-maximisation over naive Bayes.

Left alone, that makes all classes about one size. So each round estimates how large they really
are, from how the labelled rows fare under weights that were not fitted on them.
"""

from copy import copy

import numpy as np

from wenheng.classify import bayes, class_priors
from wenheng.classify.calibration import right_columns
from wenheng.classify.examples import Examples, Targets
from wenheng.classify.labels import NONE
from wenheng.core.arrays import Array
from wenheng.core.simd import as_table, new_table
from wenheng.vectors.corpus import idf_of
from wenheng.vectors.keys import WORD_PAIR
from wenheng.vectors.mixture import scores_of, softmax, unit_vectors
from wenheng.vectors.mixture_kernels import accumulate
from wenheng.vectors.weighting import Weighting

MIN_UNLABELLED = 1000
"""With fewer unlabelled texts than this, an open set has too little to tell what else there is."""

# A fit that holds labelled rows out serves only to calibrate, and needs no more rows than this.
MAX_TRIAL_ROWS = 10_000
# A closed set starts again with better sizes, twice: a class that grew too large has drifted.
ATTEMPTS = (3, 3, 11)
OPEN_ROUNDS = 18
SMOOTHING = 0.2
# Naive Bayes is far too sure of itself, so its scores are scaled to this standard deviation.
SHARPNESS = 2.5
# While the unlabelled text is sorted, a labelled row counts as this many unlabelled ones.
LABEL_WEIGHT = 4.0
# And as this many where a topic is measured, so that a rare one is not lost in its neighbours.
ANCHOR_WEIGHT = 60.0
# In the final fit, a labelled row counts as this many guesses that are certain.
LABEL_TRUST = 4.0
# The kinds of other text that an open set looks for, and the rows that each of them needs.
OTHER_KINDS = 9
ROWS_FOR_A_KIND = 30
# A topic starts with this much of an even share of the unlabelled text.
FIRST_SIZE = 0.2
# Rounds in which an open set's columns keep their first sizes, while the random ones take shape.
SETTLING_ROUNDS = 2
# Before this round every topic looks stunted, since it has hardly learnt.
GROWING_FROM_ROUND = 6
# A column is a piece of a topic if its texts are this much as like the labelled ones as the
# topic's are. Neighbouring topics reach about 0.5.
SAME_TOPIC = 0.6
# With it, the topic may pass its measured size by this factor.
ROOM = 1.2


class SelfLabeller:
    """The examples as vectors over the features that two texts share. Others link nothing."""

    def __init__(self, examples: Examples, *, open_set: bool) -> None:
        vocabulary = examples.vocabulary
        shared = np.flatnonzero(vocabulary.df > 1)
        idf = idf_of(vocabulary, None, Weighting(idf="smooth"))[shared]
        idf[vocabulary.kinds[shared] == WORD_PAIR] /= 2
        self.vectors = unit_vectors(examples.counts.select(shared, len(vocabulary)), idf)
        self.width = len(shared)
        self.rows = examples.unlabelled
        self.codes, self.class_count = examples.codes, examples.class_count
        others = np.clip(len(self.rows) // ROWS_FOR_A_KIND, 1, OTHER_KINDS) if open_set else 0
        self.column_count = self.class_count + int(others)

    def sort(self, labelled: Array) -> Targets:
        """These labelled rows, followed by the unlabelled text with its guessed columns."""
        trial = copy(self)
        if len(labelled) < len(self.codes) and len(self.rows) > MAX_TRIAL_ROWS:
            trial.rows = self.rows[np.linspace(0, len(self.rows) - 1, MAX_TRIAL_ROWS).astype(int)]
        return trial._sort(labelled)

    def _sort(self, labelled: Array) -> Targets:
        allowed = right_columns(self.codes[labelled], self.class_count, self.column_count)
        known = (allowed / allowed.sum(axis=1, keepdims=True)).astype(np.float32)
        is_open = self.column_count > self.class_count
        guessed = (self._sort_open if is_open else self._sort_closed)(labelled, known)
        # Many labels need no more weight than they have without them.
        weight = np.clip(len(self.rows) / len(labelled) / LABEL_TRUST, 1, LABEL_TRUST)
        trust = weight * np.r_[np.ones(len(labelled)), guessed.max(axis=1) ** 2 / LABEL_TRUST]
        columns = np.r_[known.argmax(axis=1), guessed.argmax(axis=1)].astype(np.int32)
        rows = np.r_[labelled, self.rows]
        return Targets(rows, columns, trust.astype(np.float32), self.column_count)

    def _sort_closed(self, labelled: Array, known: Array) -> Array:
        label_sums = self._sums(labelled, known, LABEL_WEIGHT)
        shares = label_shares = known.mean(axis=0)
        for rounds in ATTEMPTS:
            unlabelled_sums = np.zeros_like(label_sums)
            for _ in range(rounds):
                logits, scale = self._unlabelled_logits(self._weights(label_sums + unlabelled_sums))
                guessed, bias = class_priors.share_out(logits, shares)
                unlabelled_sums = self._sums(self.rows, guessed)
                # These weights have seen no labelled row, and so judge each almost as a new one.
                judged = softmax(
                    self._scores(labelled, self._weights(unlabelled_sums)) * scale + bias
                )
                confusion = np.zeros((self.class_count, self.class_count), np.float32)
                np.add.at(confusion, self.codes[labelled], judged)
                confusion /= confusion.sum(axis=1, keepdims=True)
                shares = (shares + class_priors.unmix(shares, confusion, label_shares)) / 2
        return guessed

    def _sort_open(self, labelled: Array, known: Array) -> Array:
        """The other columns start at random, and compete with the classes for the unlabelled text.

        Rows marked as none move between the other columns too, in `known`.
        """
        guessed, topics = (
            self._first_guess(labelled, known),
            class_priors.TopicSizes(self.class_count),
        )
        shares, is_none = guessed.mean(axis=0) + 1e-6, self.codes[labelled] == NONE
        by_class = np.argsort(self.codes[labelled], kind="stable")
        unlabelled_halves = [self.rows[half::2].copy() for half in (0, 1)]
        label_halves = [by_class[half::2] for half in (0, 1)]
        for number in range(OPEN_ROUNDS):
            unlabelled_sums = [
                self._sums(unlabelled_halves[half], guessed[half::2]) for half in (0, 1)
            ]
            label_sums = [self._sums(labelled[half], known[half]) for half in label_halves]
            weights = self._weights(np.add(*unlabelled_sums) + LABEL_WEIGHT * np.add(*label_sums))
            logits, scale = self._unlabelled_logits(weights)
            if number >= SETTLING_ROUNDS:
                bias = np.log(shares)
                ranks = np.empty((len(labelled), self.class_count))
                for half, other in ((0, 1), (1, 0)):
                    judge = self._weights(
                        unlabelled_sums[other] + ANCHOR_WEIGHT * label_sums[other]
                    )
                    ranks[label_halves[half]] = class_priors.ranks(
                        self._scores(labelled[label_halves[half]], judge) * scale + bias,
                        self._scores(unlabelled_halves[half], judge) * scale + bias,
                        self.class_count,
                    )
                found = softmax(logits + bias).mean(axis=0)
                may_grow = number >= GROWING_FROM_ROUND
                shares = topics.corrected(found, shares, ranks, self.codes[labelled], may_grow)
            guessed = class_priors.share_out(logits, shares)[0]
            others = self._scores(labelled[is_none], weights)[:, self.class_count :]
            known[is_none, self.class_count :] = softmax(others * scale)
        self._reclaim(labelled, known, guessed, topics.measured)
        return guessed

    def _reclaim(self, labelled: Array, known: Array, guessed: Array, measured: Array) -> None:
        """Give a topic any other column that is only a piece of it, if it has room for that."""
        likeness = self._scores(self.rows, self._sums(labelled, known))[:, : self.class_count]
        likeness = likeness - likeness.mean(axis=0)
        means = np.einsum("rc,rk->ck", guessed / (guessed.sum(axis=0) + 1e-6), likeness)
        own = means.diagonal()
        ratios = means / np.where(own > 0, own, np.inf)
        marked_none = set(known.argmax(axis=1).tolist())
        for column in set(range(self.class_count, self.column_count)) - marked_none:
            topic = ratios[column].argmax()
            joined = guessed[:, topic] + guessed[:, column]
            if ratios[column, topic] > SAME_TOPIC and joined.mean() < ROOM * measured[topic]:
                guessed[:, topic] = joined
                guessed[:, column] = 0

    def _first_guess(self, labelled: Array, known: Array) -> Array:
        """Each class takes the few texts that are most like its own; the rest fall at random."""
        random = np.random.default_rng(0)
        columns = random.integers(self.class_count, self.column_count, len(self.rows))
        guessed = np.eye(self.column_count, dtype=np.float32)[columns]
        own = self._sums(labelled, known)
        everywhere = self._sums(self.rows, guessed).sum(axis=1, keepdims=True) + 1
        lift = own / (own.sum(axis=0) + 1e-6) / (everywhere / everywhere.sum())
        likeness = self._scores(self.rows, np.log1p(lift / 10))
        for column in range(self.class_count):
            order = np.argsort(-likeness[:, column], kind="stable")
            nearest = order[: int(len(order) * FIRST_SIZE / self.column_count)]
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
        """Laid out by column, since NumPy is slow to reduce over short rows."""
        return np.asfortranarray(scores_of(self.vectors, rows, weights)[:, : self.column_count])

    def _unlabelled_logits(self, weights: Array) -> tuple[Array, float]:
        scores = self._scores(self.rows, weights)
        scores -= scores.mean(axis=1, keepdims=True)
        scale = SHARPNESS / (float(scores.std()) + 1e-6)
        return scores * scale, scale
