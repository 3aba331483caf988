"""Accuracy and calibration with all labels, beside a linear SVM and fastText."""

from collections.abc import Iterator

import numpy as np

from benchmarks.classify_setups import PEER, SETS, FastText, linear_svc, load_set
from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng import Classifier
from wenheng.classify.evaluation import evaluate


def run(corpora: Corpora) -> Iterator[Line]:
    accuracies = []
    for name in SETS:
        training, test = load_set(corpora, name)
        models = [model.fit(*training) for model in (Classifier(), linear_svc(), FastText())]
        accuracies.append([test.accuracy(model.predict(test.texts)) for model in models])
        yield _line(f"accuracy, {name}", *accuracies[-1])
        error = evaluate(models[0], *test).calibration_error
        yield Line(f"calibration error, {name}, {len(test.texts):,} rows", f"{error:.3f}")
    yield _line("accuracy, mean of the six", *np.mean(accuracies, axis=0))


def _line(measure: str, ours: float, svm: float, fasttext: float) -> Line:
    peers = f"{PEER}: {svm:.1f}%; fastText: {fasttext:.1f}%"
    return Line(measure, f"{ours:.1f}%", peers, f"{ours - svm:+.1f} points")
