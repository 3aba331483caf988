"""Whether a new model is clearly worse at a topic than an older one.

Labelled rows show each model's recall, but are no fair sample of what else the stream holds. False
labels show instead in how much of the stream's sample a model labels. With recall r, labelled share
s and the topic's true share p, F1 is 2pr / (p + s).
"""

from collections.abc import Container, Sequence

import numpy as np

from wenheng.core.arrays import Array
from wenheng.service.learning.held_out import Scored
from wenheng.service.learning.model import Model

# A new model is clearly worse if it is this certain to lose this much F1.
CERTAINTY = 0.975
CLEAR_LOSS = 0.08
# On the old model's own rows, a smaller loss is the usual price of learning what is not wanted.
CLEAR_LOSS_ON_OLD_ROWS = 0.15
# A model's precision is taken to be this, with the weight of so many spot checks.
USUAL_PRECISION, USUAL_CHECKS = 0.85, 3
# Short of such a sample, the labelled rows stand in for the stream.
MIN_SAMPLE = 30
_DRAWS = 2000

_Pairs = Sequence[tuple[Scored, Scored]]


def gain(old: Model, new: Model, topic: str) -> float:
    """The likeliest change in F1. Both models were `tested` on the same lesson."""
    return float(np.median(_gains(old, new, topic)))


def clearly_worse(old: Model, new: Model, topic: str) -> bool:
    """Wrong judgements agree with each other, so the rows from before them also count apart."""
    return any(
        np.mean(_gains(old, new, topic, among) < -loss) >= CERTAINTY
        for among, loss in ((None, CLEAR_LOSS), (old.fitted, CLEAR_LOSS_ON_OLD_ROWS))
    )


def _gains(old: Model, new: Model, topic: str, among: Container[str] | None = None) -> Array:
    """Draws of the change in F1."""

    def comparable(olds: Sequence[Scored], news: Sequence[Scored]) -> _Pairs:
        """Less the rows that go to a topic that the old model could not know."""
        pairs = zip(olds, news, strict=True)
        return [(a, b) for a, b in pairs if b.label is None or b.label in old.topics]

    rows = comparable(old.held_out, new.held_out)
    if among is not None:
        rows = [pair for pair in rows if pair[0].text in among]
    own = [pair for pair in rows if pair[0].truth == topic]
    if not own:
        return np.zeros(1)
    sample = comparable(old.sample, new.sample)
    random = np.random.default_rng(0)
    recalls = _shares(own, topic, random)
    labelled = _shares(sample if len(sample) >= MIN_SAMPLE else rows, topic, random)
    precisions = [_precision(side, topic) for side in zip(*rows, strict=True)]
    # Each model implies a true share. One that labels far too much implies too high a one.
    true_share = min(precisions * labelled.mean(axis=1) / recalls.mean(axis=1))
    before, after = 2 * np.minimum(true_share * recalls, labelled) / (true_share + labelled)
    gains: Array = after - before
    return gains


def _precision(rows: Sequence[Scored], topic: str) -> float:
    hits = [row.truth == topic for row in rows if row.weight and row.label == topic]
    return (sum(hits) + USUAL_PRECISION * USUAL_CHECKS) / (len(hits) + USUAL_CHECKS)


def _shares(pairs: _Pairs, topic: str, random: np.random.Generator) -> Array:
    """Draws of the share of these rows to which the old and the new model give the topic."""
    cells = [2 * (old.label == topic) + (new.label == topic) for old, new in pairs]
    _, new_alone, old_alone, both = random.dirichlet(
        np.bincount(cells, minlength=4) + 0.5, _DRAWS
    ).T
    return np.array([both + old_alone, both + new_alone])
