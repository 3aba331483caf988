"""Guessing the classes of unlabelled texts, with the mixture of `vectors.mixture`.

Left alone, a mixture makes all classes about one size. So a closed set estimates the sizes from
how its labelled rows are confused, and an open set adds up the small components that they claim.
"""

from functools import partial

import numpy as np

from wenheng.classify import class_priors
from wenheng.classify.calibration import right_columns
from wenheng.classify.examples import FOLDS, Examples, Targets, commonest
from wenheng.classify.labels import NONE
from wenheng.core.arrays import Array
from wenheng.text.language.script import FIRST_WIDE
from wenheng.vectors.corpus import idf_of
from wenheng.vectors.keys import CHAR, CHAR_BITS, CHAR_MASK, CHAR_PAIR, KIND_SHIFT, WORD_PAIR
from wenheng.vectors.mixture import Anchors, Mixture, softmax, unit_vectors
from wenheng.vectors.mixture_starts import (
    COMPARED_ROWS,
    STARTS,
    component_count,
    group_components,
    run_starts,
    summed,
)
from wenheng.vectors.weighting import Weighting

MIN_UNLABELLED = 1000
"""With fewer unlabelled texts than this, an open set has too little to tell what else there is."""

# A fit that holds labelled rows out serves only to calibrate, and needs no more rows than this.
MAX_TRIAL_ROWS = 10_000
# Nor do an open set's starts need more unlabelled rows than this.
MAX_START_ROWS = 20_000
# A closed set starts again with better sizes, twice: a class that grew too large has drifted.
ATTEMPTS = (3, 3, 4)
OPEN_ROUNDS = 6
# Many topics are narrow ones, and need finer components than the number of texts alone calls for.
COMPONENTS_FOR_A_TOPIC, MOST_COMPONENTS = 5, 120
# While the unlabelled text is sorted, a labelled row counts as this many unlabelled ones.
LABEL_WEIGHT = 4.0
# In the final fit, a labelled row counts as this many guesses that are certain.
LABEL_TRUST = 4.0
# The kinds of other text that an open set looks for, and the rows that each of them needs.
OTHER_KINDS = 9
ROWS_FOR_A_KIND = 30
# An open set holds a fold of its unlabelled rows out too, within these bounds.
MIN_PROBES, MAX_PROBES = 40, 2000
# In an open set, a topic's labelled rows together weigh at most this part of the unlabelled ones.
MAX_LABEL_SHARE = 0.05
# Twenty labels are few for so many components, so each lends this much to its neighbours.
LENT = 0.5
# A labelled row adds this much to its component's size, which is then never zero.
LABEL_SIZE = 0.1
NARROW_WEIGHT, WORD_PAIR_WEIGHT = 0.3, 0.5


class _SelfLabeller:
    """The examples over the features that two texts share. Others link nothing."""

    def __init__(self, examples: Examples) -> None:
        vocabulary = examples.vocabulary
        kept = commonest(vocabulary, examples.class_count)
        shared = kept[vocabulary.df[kept] > 1]
        idf = idf_of(vocabulary, None, Weighting(idf="smooth"))
        self.term_weights = (idf * _kind_weights(vocabulary.keys))[shared]
        self.counts = examples.counts.select(shared, len(vocabulary))
        self.unlabelled = np.random.default_rng(0).permutation(examples.unlabelled)
        self.codes, self.class_count = examples.codes, examples.class_count
        self.column_count = self.class_count
        self.probes = self.unlabelled[:0]
        """Unlabelled rows that fits which hold labelled rows out do not learn from either."""

    def sort(self, labelled: Array) -> Targets:
        """These labelled rows, followed by the unlabelled text with its guessed columns."""
        is_trial = len(labelled) < len(self.codes)
        unlabelled = self.unlabelled[: MAX_TRIAL_ROWS if is_trial else None]
        memberships = self._fit(labelled, unlabelled).memberships
        # Many labels need no more weight than they have without the guesses.
        weight = np.clip(len(unlabelled) / len(labelled) / LABEL_TRUST, 1, LABEL_TRUST)
        trust = weight * memberships.max(axis=1) ** 2 / LABEL_TRUST
        trust[: len(labelled)] = weight
        columns = memberships.argmax(axis=1).astype(np.int32)
        rows = np.r_[labelled, unlabelled]
        kept = ~np.isin(rows, self.probes) if is_trial else slice(None)
        return Targets(rows[kept], columns[kept], trust[kept].astype(np.float32), self.column_count)

    def _fit(self, labelled: Array, unlabelled: Array) -> Mixture:
        raise NotImplementedError


class ClosedLabeller(_SelfLabeller):
    """One component for each class."""

    def __init__(self, examples: Examples) -> None:
        super().__init__(examples)
        self.vectors = unit_vectors(self.counts, self.term_weights)

    def _fit(self, labelled: Array, unlabelled: Array) -> Mixture:
        codes, rows = self.codes[labelled], np.r_[labelled, unlabelled]
        known = right_columns(codes, self.class_count, self.class_count)
        anchors = Anchors(known, np.full(len(labelled), LABEL_WEIGHT))
        shares = label_shares = known.mean(axis=0)
        mixture_of = partial(Mixture, self.vectors, len(self.term_weights), rows, anchors=anchors)
        first = mixture_of(np.pad(known, ((0, len(unlabelled)), (0, 0))))
        for rounds in ATTEMPTS:
            first.aim_at(shares)
            mixture = mixture_of(np.r_[known, softmax(first.logits[len(labelled) :])])
            for _ in range(rounds):
                judged = softmax(mixture.hold(shares).logits[: len(labelled)])
                confusion = np.zeros((self.class_count, self.class_count))
                np.add.at(confusion, codes, judged)
                confusion /= confusion.sum(axis=1, keepdims=True) + 1e-9
                shares = (shares + class_priors.unmix(shares, confusion, label_shares)) / 2
        return mixture


class OpenLabeller(_SelfLabeller):
    """The texts are first sorted into small components, with no regard to their labels.

    Each topic then claims some of those, and the rest are grouped into kinds of other text. The
    mixture is refined at the sizes that this gives.
    """

    def __init__(self, examples: Examples) -> None:
        super().__init__(examples)
        self.column_count += int(np.clip(len(self.unlabelled) // ROWS_FOR_A_KIND, 1, OTHER_KINDS))
        if len(self.unlabelled) >= FOLDS * MIN_PROBES:
            self.probes = self.unlabelled[: min(len(self.unlabelled) // FOLDS, MAX_PROBES)]
        rows = np.r_[examples.labelled, self.unlabelled[:MAX_START_ROWS]]
        order = np.random.default_rng(0).permutation(len(rows))
        wanted = min(COMPONENTS_FOR_A_TOPIC * self.class_count, MOST_COMPONENTS, len(rows) // 2)
        size = max(component_count(len(rows)), wanted, self.class_count + 1)
        starts = run_starts(self.counts, self.term_weights, rows[order], [size] * STARTS)
        self.vectors = starts.vectors
        # By labelled row, and then by place among the unlabelled ones.
        self.memberships = starts.memberships[np.argsort(order)]
        self.sample = starts.memberships[:COMPARED_ROWS]
        overlaps = np.einsum("ra,rb->ab", self.sample, self.sample) + 1e-9
        self.neighbours = overlaps / overlaps.sum(axis=1, keepdims=True)

    def _fit(self, labelled: Array, unlabelled: Array) -> Mixture:
        codes, rows = self.codes[labelled], np.r_[labelled, unlabelled]
        stream = self.memberships[len(self.codes) :][: len(unlabelled)]
        start = self._divided(np.r_[self.memberships[labelled], stream], self._claims(labelled))
        allowed = right_columns(codes, self.class_count, start.shape[1])
        start[: len(labelled)] = (start[: len(labelled)] + 1e-6) * allowed
        start /= start.sum(axis=1, keepdims=True)
        shares = start[len(labelled) :].mean(axis=0)
        start = np.pad(start, ((0, len(rows) - len(start)), (0, 0)))
        trust = MAX_LABEL_SHARE * len(unlabelled) / np.bincount(codes - NONE)[codes - NONE]
        anchors = Anchors(allowed, np.minimum(trust, LABEL_WEIGHT))
        mixture = Mixture(self.vectors, len(self.term_weights), rows, start, anchors)
        return mixture.hold(shares, OPEN_ROUNDS)

    def _claims(self, labelled: Array) -> Array:
        counts = np.zeros((self.class_count + 1, self.memberships.shape[1]))
        np.add.at(counts, self.codes[labelled], self.memberships[labelled])  # NONE is the last.
        counts = (1 - LENT) * counts + LENT * np.einsum("ta,ab->tb", counts, self.neighbours)
        sizes = self.memberships[len(self.codes) :].sum(axis=0) + LABEL_SIZE * counts.sum(axis=0)
        return class_priors.claims(counts, sizes)

    def _divided(self, memberships: Array, claims: Array) -> Array:
        """Memberships of the components, as memberships of the topics and the other kinds."""
        topics = np.einsum("rc,tc->rt", memberships, claims.astype(np.float32))
        claimed = claims.sum(axis=0)
        free = np.flatnonzero(claimed <= max(0.5, claimed.min()))
        kinds = group_components(self.sample[:, free], self.column_count - self.class_count)
        others = summed(memberships[:, free], kinds) + 1e-9
        rest = (1 - topics.sum(axis=1)).clip(0) / others.sum(axis=1)
        return np.hstack([topics, others * rest[:, None]])


def _kind_weights(keys: Array) -> Array:
    """Letters, punctuation and their pairs show a text's genre more than its subject."""
    kinds = keys >> KIND_SHIFT
    last = keys & CHAR_MASK
    first = np.where(kinds == CHAR_PAIR, keys >> CHAR_BITS & CHAR_MASK, last)
    is_narrow = np.isin(kinds, (CHAR, CHAR_PAIR)) & (np.minimum(first, last) < FIRST_WIDE)
    return np.select([is_narrow, kinds == WORD_PAIR], [NARROW_WEIGHT, WORD_PAIR_WEIGHT], 1.0)
