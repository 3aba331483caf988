"""The default classifier's quality on generated texts, so that no corpus is needed to see it break.

The texts are made-up Latin words, which no change to the Chinese lexicon can affect.
"""

import numpy as np
import pytest

from wenheng import Classifier

SHARES = [0.35, 0.25, 0.2, 0.12, 0.08]
WORD_COUNT = 1500


def generate(count, seed):
    """Short texts of Zipfian words. Each class favours some words, and all share the rest."""
    language = np.random.RandomState(0)  # Unlike a Generator's, its stream never changes.
    syllables = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
    words = np.array(["".join(language.choice(syllables, 3)) for _ in range(WORD_COUNT)])
    favoured = language.rand(len(SHARES), WORD_COUNT) < 0.1
    favoured[:, :30] = False
    rates = (1 + 9 * favoured) / np.arange(3, WORD_COUNT + 3)
    rates /= rates.sum(axis=1, keepdims=True)

    chance = np.random.RandomState(seed)
    labels = chance.choice(len(SHARES), count, p=SHARES)
    texts = [" ".join(chance.choice(words, chance.randint(4, 16), p=rates[n])) for n in labels]
    return texts, labels


@pytest.mark.parametrize(
    ("labelled", "unlabelled", "accuracy", "log_loss"),
    [(100, 0, 0.557, 1.202), (1500, 0, 0.823, 0.518), (100, 3000, 0.806, 0.541)],
)
def test_accuracy_and_log_loss_on_unseen_texts(labelled, unlabelled, accuracy, log_loss):
    """Calibration makes up for much of a broken part, so the figures are pinned closely.

    A change that is meant to alter the model updates them, and should not make them worse.
    """
    extra = generate(unlabelled, seed=3)[0] or None
    classifier = Classifier().fit(*generate(labelled, seed=2), unlabeled=extra)
    texts, labels = generate(3000, seed=1)
    probabilities = classifier.predict_proba(texts)
    right = probabilities.argmax(axis=1) == labels
    losses = -np.log(probabilities[np.arange(len(labels)), labels])
    assert (right.mean(), losses.mean()) == pytest.approx((accuracy, log_loss), abs=0.004)
