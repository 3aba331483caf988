"""Twenty labels a class, with the rest of the training file as unlabelled text."""

from collections.abc import Iterator

import numpy as np

from benchmarks.classify_setups import FEW, PEER, SETS, draw_few, linear_svc, load_set
from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng import Classifier

DRAWS = 5
EVEN_SETS = ("THUCNews", "NLPCC")


def run(corpora: Corpora) -> Iterator[Line]:
    for name in SETS:
        training, test = load_set(corpora, name)
        accuracies = []
        for seed in range(DRAWS):
            few, unlabelled = draw_few(training, seed)
            models = (
                Classifier().fit(*few, unlabelled),
                Classifier().fit(*few),
                linear_svc().fit(*few),
            )
            accuracies.append([test.accuracy(model.predict(test.texts)) for model in models])
        ours, alone, svm = np.mean(accuracies, axis=0)
        # Where classes are skewed, the question is whether the unlabelled text does harm.
        gain = (
            f"{ours - svm:+.1f} on the peer"
            if name in EVEN_SETS
            else f"{ours - alone:+.1f} on ours"
        )
        yield Line(
            f"accuracy, {FEW} labels a class and unlabelled text, {name}, mean of {DRAWS} draws",
            f"{ours:.1f}%",
            f"{PEER}: {svm:.1f}%; ours without it: {alone:.1f}%",
            gain,
        )
