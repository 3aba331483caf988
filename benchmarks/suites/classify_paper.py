"""The classification paper's experiment: five folds over five classes of 2,000 headlines."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.classify_setups import load_set
from benchmarks.corpora import Corpora
from benchmarks.measure import Line, race
from wenheng import Classifier, WeightSumClassifier
from wenheng.classify.evaluation import cross_validate

# The paper has sports, entertainment, housing, health and cars. THUCNews has the first three.
CLASSES = ("sports", "entertainment", "realty", "education", "science")
ROWS = 2000


def run(corpora: Corpora) -> Iterator[Line]:
    training, _ = load_set(corpora, "THUCNews")
    labels = np.array(training.labels)
    rows = training.take([row for c in CLASSES for row in np.flatnonzero(labels == c)[:ROWS]])
    methods = {
        "plain sum": WeightSumClassifier(length_weight=False),
        "length weight": WeightSumClassifier(),
        "improved sum (length weight, Cilin)": WeightSumClassifier(synonyms="cilin"),
        "expanded text": WeightSumClassifier(synonyms="cilin", expand="text"),
        "improved sum, all terms": WeightSumClassifier(synonyms="cilin", terms=None),
        "Classifier": Classifier(),
    }
    results = {name: cross_validate(method, *rows) for name, method in methods.items()}
    for name, result in results.items():
        mean = result.mean
        yield Line(
            f"{name}, 5 folds of {len(rows.texts):,} headlines",
            f"precision {mean.precision:.3f}, recall {mean.recall:.3f}, F1 {mean.f1:.3f}; "
            f"score variance {mean.variance:.3g}; "
            f"pushed: precision {mean.push_precision:.3f}, recall {mean.push_recall:.3f}",
            result=f"F1 {mean.f1 - results['plain sum'].mean.f1:+.3f}",
        )
    improved, expanding = (
        partial(results[name].model.predict, rows.texts)
        for name in ("improved sum (length weight, Cilin)", "expanded text")
    )
    yield race(
        f"improved sum on {len(rows.texts):,} headlines", improved, "expanded text", expanding
    )
