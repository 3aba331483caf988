"""Each class's share of the unlabelled texts. The numbers of labels say nothing of that."""

import numpy as np

from wenheng.core.arrays import Array

UNMIXING_ROUNDS = 60
# How much of the estimate stays with the labels' own shares, so that no class vanishes.
PRIOR_PULL = 0.01

# A component is half a topic's where the topic's labels have this much of their density at its
# centre, plus this much of their mean density. The second stops a vague topic from taking all.
OF_CENTRAL, OF_MEAN = 0.3, 0.5
STEEPNESS = 4


def unmix(found: Array, confusion: Array, prior: Array) -> Array:
    """The class shares that, confused as the labelled rows are, give the shares that were found."""
    shares = prior
    for _ in range(UNMIXING_ROUNDS):
        expected = np.einsum("k,kc->c", shares, confusion) + 1e-9
        shares = shares * np.einsum("kc,c->k", confusion, found / expected)
        shares = (1 - PRIOR_PULL) * shares + PRIOR_PULL * prior
    return shares


def claims(label_counts: Array, sizes: Array) -> Array:
    """How much of each component is each topic's, by topic and component.

    `label_counts` has a row for each topic, and a last one for the rows marked as none. A topic
    takes the components where its labels lie about as densely as they do at its centre, however
    many those are. Other labels in the same component contest that.
    """
    counts = label_counts[:-1]
    density = counts / sizes
    emphasis = counts * density**2
    central = (emphasis * density).sum(axis=1) / (emphasis.sum(axis=1) + 1e-30)
    border = OF_CENTRAL * central + OF_MEAN * counts.sum(axis=1) / sizes.sum()
    odds = (density / (border[:, None] + 1e-30)) ** STEEPNESS
    claimed: Array = odds / (1 + odds) * np.sqrt(counts / (label_counts.sum(axis=0) + 1e-9))
    claimed /= np.maximum(claimed.sum(axis=0), 1)
    return claimed
