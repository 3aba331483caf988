"""Watched topics picked out of a stream, over a grid of set-ups, and while labels are added."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.classify_setups import Labelled, load_set
from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng import Classifier, WeightSumClassifier

DRAWS = 3
ADDED_BATCHES, BATCH = 4, 35


class Cell(NamedTuple):
    corpus: str = "THUCNews"
    topics: int = 3
    labels: int = 20
    unlabelled: int = 30_000
    share: float | None = None  # Of the stream, for all the topics together. None is as they come.
    overlap: bool = False
    method: type = Classifier

    def __str__(self) -> str:
        return (
            f"{self.corpus}, {self.topics} x {self.labels} labels, {self.unlabelled:,} unlabelled"
            + (f", {self.share:.0%} on topic" if self.share else "")
            + (", labelled rows among them" if self.overlap else "")
            + (", by weight sum" if self.method is WeightSumClassifier else "")
        )


GRID = [
    *(Cell(labels=labels, unlabelled=size) for labels in (20, 500) for size in (1000, 30_000)),
    *(Cell(unlabelled=5000, overlap=overlap) for overlap in (False, True)),
    Cell(labels=150, unlabelled=1300),
    *(Cell(topics=1, unlabelled=5000, share=share) for share in (0.01, 0.25, 0.5)),
    Cell("NLPCC", unlabelled=5000),
    Cell("CSL", unlabelled=5000),
    Cell("banking77", unlabelled=5000),
    Cell("banking77", topics=19, unlabelled=5000),
]


def run(corpora: Corpora) -> Iterator[Line]:
    sets = {name: load_set(corpora, name) for name in {cell.corpus for cell in GRID}}
    results = {}
    for cell in [*GRID, Cell(unlabelled=5000, method=WeightSumClassifier)]:
        figures = []
        for seed in range(DRAWS):
            few, stream, test = _draw(cell, *sets[cell.corpus], seed)
            model = cell.method(open_set=True).fit(*few, few.texts * cell.overlap + stream.texts)
            f1, kept_out = _figures(model, test)
            figures.append((f1.mean(), kept_out))
        f1, kept_out = results[cell] = np.mean(figures, axis=0)[0], np.min(figures, axis=0)[1]
        yield Line(str(cell), f"mean F1 {f1:.3f}; off-topic text kept out, worst {kept_out:.1%}")
    for place, name in enumerate((f"F1, mean of {DRAWS} draws", "off-topic text kept out")):
        worst, cell = min((results[cell][place], str(cell)) for cell in GRID)
        yield Line(f"worst cell: {name}", f"{worst:.3f} ({cell})")
    draws = (_draw(Cell(unlabelled=5000), *sets["THUCNews"], seed) for seed in range(DRAWS))
    yield Line(
        f"worst fall in a topic's F1 over {ADDED_BATCHES * BATCH} labels, least certain first",
        f"{max(_worst_fall(*draw) for draw in draws):.3f}",
    )


def _draw(cell: Cell, training: Labelled, test: Labelled, seed: int) -> tuple[Labelled, ...]:
    """The labelled rows, the stream and the test rows. Off-topic rows have the label None."""
    classes = np.random.default_rng(0).permutation(sorted(set(training.labels)))
    topics = np.roll(classes, -seed * cell.topics)[: cell.topics].tolist()
    order = np.random.default_rng(seed).permutation(len(training.texts))
    labels = np.array(training.labels)[order]
    few = np.concatenate([order[labels == topic][: cell.labels] for topic in topics])

    def as_stream(rows: Labelled, size: int) -> Labelled:
        rows = rows._replace(labels=[each if each in topics else None for each in rows.labels])
        if cell.share is None:
            return rows.take(range(min(size, len(rows.texts))))
        on, off = (np.flatnonzero(np.equal(rows.labels, None) == side) for side in (False, True))
        size = min(size, len(on) / cell.share, len(off) / (1 - cell.share))
        return rows.take(np.r_[on[: int(size * cell.share)], off[: int(size * (1 - cell.share))]])

    stream = as_stream(training.take(order[~np.isin(order, few)]), cell.unlabelled)
    test = test.take(np.random.default_rng(0).permutation(len(test.texts)))
    return training.take(few), stream, as_stream(test, len(test.texts))


def _figures(model, test: Labelled) -> tuple[np.ndarray, float]:
    """Each topic's F1, and the share of off-topic text that got no label."""
    given, truth = (
        np.array(model.decide(test.texts).labels(), object),
        np.array(test.labels, object),
    )
    found, wanted = (each[:, None] == model.classes_ for each in (given, truth))
    f1 = 2 * (found & wanted).sum(axis=0) / (found.sum(axis=0) + wanted.sum(axis=0))
    return f1, 1 - found[~wanted.any(axis=1)].any(axis=1).mean()


def _worst_fall(few: Labelled, stream: Labelled, test: Labelled) -> float:
    history = []
    for _ in range(ADDED_BATCHES + 1):
        model = Classifier(open_set=True).fit(*few, stream.texts)
        history.append(_figures(model, test)[0])
        chances = model.decide(stream.texts).probabilities
        order = np.argsort(np.maximum(chances.max(axis=1), 1 - chances.sum(axis=1)))
        added, stream = stream.take(order[:BATCH]), stream.take(np.sort(order[BATCH:]))
        few = Labelled(few.texts + added.texts, few.labels + added.labels)
    return float((np.maximum.accumulate(history) - history).max())
