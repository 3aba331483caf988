"""Three THUCNews topics of twenty labels each, picked out of the whole stream."""

from collections.abc import Iterator

import numpy as np

from benchmarks.classify_setups import FEW, Labelled, draw_few, load_set
from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng import Classifier, WeightSumClassifier

TOPICS = 3
TOPIC_SETS = 10


def run(corpora: Corpora) -> Iterator[Line]:
    training, test = load_set(corpora, "THUCNews")
    classes = np.random.default_rng(0).permutation(sorted(set(training.labels)))
    results: dict[str, list[tuple[float, ...]]] = {}
    for seed in range(TOPIC_SETS):
        # Each class is in the same number of sets.
        topics = np.roll(classes, -seed)[:TOPICS].tolist()
        few, unlabelled = draw_few(training, seed, topics)
        for name, model, least in (
            ("open set", Classifier(open_set=True).fit(*few, unlabelled), 0),
            ("open set by weight sum", WeightSumClassifier(open_set=True).fit(*few, unlabelled), 0),
            ("closed set at confidence 0.9", Classifier().fit(*few), 0.9),
        ):
            given = model.decide(test.texts, min_confidence=least).labels()
            results.setdefault(name, []).append(_figures(given, test, topics))
    for name, rows in results.items():
        f1, precision, recall, leak = np.mean(rows, axis=0)
        yield Line(
            f"{name}: {TOPICS} topics, {FEW} labels each, mean of {TOPIC_SETS} topic sets",
            f"F1 {f1:.3f} (precision {precision:.2f}, recall {recall:.2f}); "
            f"{leak:.1%} of off-topic text labelled",
        )


def _figures(given: list[str | None], test: Labelled, topics: list[str]) -> tuple[float, ...]:
    wanted, labelled = np.isin(test.labels, topics), np.array([one is not None for one in given])
    right = sum(one == other for one, other in zip(given, test.labels, strict=True))
    f1 = 2 * right / (wanted.sum() + labelled.sum())
    return f1, right / max(labelled.sum(), 1), right / wanted.sum(), labelled[~wanted].mean()
