"""Each class's share of the unlabelled texts. The numbers of labels say nothing of that."""

import numpy as np

from wenheng.classify.labels import NONE
from wenheng.core.arrays import Array
from wenheng.vectors.mixture import softmax

SCALING_ROUNDS = 8
UNMIXING_ROUNDS = 60
# How much of the estimate stays with the labels' own shares, so that no class vanishes.
PRIOR_PULL = 0.01

# A topic is measured on these quantiles of its labelled rows. The first are too few to trust, and
# the last may be mislabelled.
FIRST_QUANTILE, LAST_QUANTILE = 0.25, 0.75
MIN_ROWS_TO_MEASURE = 8
# A topic is made to grow once it has less than this part of its measured size.
STUNTED = 0.52
# The measure errs upwards, since no ranking is perfect. A topic may have this much of it.
CAP = 0.95
MAX_TOPIC_SHARE = 0.97


def share_out(logits: Array, shares: Array) -> tuple[Array, Array]:
    """Probabilities whose columns come near these shares, and the bias that takes them there."""
    probabilities = softmax(logits) + 1e-12
    factors = np.ones_like(shares)
    for _ in range(SCALING_ROUNDS):  # Sinkhorn's scaling.
        totals = np.einsum("rc,c->r", probabilities, factors)
        factors = shares * len(logits) / np.einsum("rc,r->c", probabilities, 1 / totals)
    probabilities *= factors
    return probabilities / probabilities.sum(axis=1, keepdims=True), np.log(factors)


def unmix(found: Array, confusion: Array, prior: Array) -> Array:
    """The class shares that, confused as the labelled rows are, give the shares that were found."""
    shares = prior
    for _ in range(UNMIXING_ROUNDS):
        expected = np.einsum("k,kc->c", shares, confusion) + 1e-9
        shares = shares * np.einsum("kc,c->k", confusion, found / expected)
        shares = (1 - PRIOR_PULL) * shares + PRIOR_PULL * prior
    return shares


def ranks(labelled_logits: Array, unlabelled_logits: Array, class_count: int) -> Array:
    """For each labelled row and class, the share of unlabelled rows likelier to be that class."""
    labelled, unlabelled = (
        softmax(each.astype(np.float64)).T for each in (labelled_logits, unlabelled_logits)
    )
    behind = [np.sort(unlabelled[c]).searchsorted(labelled[c]) for c in range(class_count)]
    ahead: Array = 1 - np.array(behind).T / max(len(unlabelled_logits), 1)
    return ahead


class TopicSizes:
    """Keeps the sizes of an open set's classes in line with what the labelled rows show.

    If half of a topic's labelled rows rank within the top 2% of the unlabelled ones, the topic is
    at most 4% of those. That measure is rough, so it only caps a topic, and lets one grow that is
    clearly too small because other columns have taken its texts.
    """

    def __init__(self, class_count: int) -> None:
        self._growing = np.zeros(class_count, np.bool_)
        self.measured = np.zeros(class_count)
        """Each topic's latest measure, or 0 where it has too few labelled rows."""

    def corrected(
        self, found: Array, previous: Array, ranks: Array, codes: Array, may_grow: bool
    ) -> Array:
        """Every column's share for the next round, given those that the last one `found`."""
        shares, class_count = found + 1e-6, len(self._growing)
        for topic in range(class_count):
            own = codes == topic
            if np.count_nonzero(own) < MIN_ROWS_TO_MEASURE:
                continue
            size = self.measured[topic] = _measure(np.sort(ranks[own, topic]))
            # Labels chosen for being doubtful rank low too, but among rows that are not the topic.
            gained = codes[
                (ranks[:, topic] > min(STUNTED * size, shares[topic])) & (ranks[:, topic] < size)
            ]
            self._growing[topic] |= may_grow and shares[topic] < STUNTED * size
            if self._growing[topic] and np.sum(gained == topic) >= 3 * np.sum(gained == NONE):
                shares[topic] = np.sqrt(previous[topic] * CAP * size)
            else:
                shares[topic] = min(shares[topic], CAP * size)
        topics, others = shares[:class_count], shares[class_count:]
        topics *= min(1, MAX_TOPIC_SHARE / topics.sum())
        others *= (1 - topics.sum()) / others.sum()
        return shares


def _measure(sorted_ranks: Array) -> float:
    count = len(sorted_ranks)
    places = np.arange(int(FIRST_QUANTILE * count), int(LAST_QUANTILE * count))
    return float(sorted_ranks[places].sum() / ((places + 1) / (count + 1)).sum()) + 1e-3
