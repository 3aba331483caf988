"""What a fit leaves: a table, its classes, and how scores become decisions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, ClassVar, Self, TypeGuard, TypeVar

import numpy as np

from wenheng.classify.examples import HeldOut
from wenheng.classify.explanation import BEST, deciding_words
from wenheng.classify.labels import NONE
from wenheng.classify.results import DecidingWords, Decisions, Matrices, Prediction, Predictions
from wenheng.classify.table import Judged, WeightTable
from wenheng.classify.weights import MOST_DENSE_CLASSES, rows_at_once
from wenheng.core.arrays import Array
from wenheng.core.errors import check_choice, check_count
from wenheng.core.threads import collector_paused, map_threads
from wenheng.text.batch import Texts, as_list, chunks

Result = TypeVar("Result")

# A named tuple's own constructor is Python code, and three times as slow.
_prediction = partial(tuple.__new__, Prediction)


def _is_one_text(texts: Texts) -> TypeGuard[list[str]]:
    return type(texts) is list and len(texts) == 1 and type(texts[0]) is str


@dataclass(frozen=True)
class FittedModel(ABC):
    THRESHOLDS_ENTRY: ClassVar[str]  # Their name in the file.

    table: WeightTable
    classes: Array
    thresholds: Array  # By class, the score that a text needs to be pushed.

    @abstractmethod
    def judge(self, scores: Array, known: Array) -> Judged: ...

    @abstractmethod
    def classify(self, texts: Texts, least: float) -> Any: ...

    @abstractmethod
    def predict(self, texts: Texts) -> Any: ...

    @abstractmethod
    def _by_text(self, judged: Judged, least: float) -> tuple[Array, ...]:
        """What decisions need of one chunk. None of it has a column for each class."""

    @abstractmethod
    def _decisions(self, matrices: Callable[[], Matrices], *by_text: Array) -> Decisions: ...

    def decide(self, texts: Texts, least: float) -> Decisions:
        """Many classes make the matrices large, so those wait until they are read."""
        if len(self.classes) <= MOST_DENSE_CLASSES:
            return self._decided(self._judge_all(texts), least)
        texts = list(as_list(texts))
        parts = zip(*self.map(partial(self._by_text, least=least), texts), strict=True)
        return self._decisions(
            lambda: self._matrices(self._judge_all(texts)), *map(np.concatenate, parts)
        )

    def decide_held_out(self, held_out: HeldOut) -> Decisions:
        return self._decided(self.judge(held_out.scores, held_out.known), 0.0)

    def explain(self, texts: list[str], labels: list[Any], top: int) -> list[DecidingWords]:
        """The label None stands for a text's best class."""
        check_count("top", top)
        classes = self.classes.tolist()
        numbers = {None: BEST} | {label: column for column, label in enumerate(classes)}
        for label in labels:
            if not (isinstance(label, Hashable) and label in numbers):
                check_choice("label", label, classes)
        columns = map(numbers.__getitem__, labels)
        tasks = ((each, np.array([*islice(columns, len(each))])) for each in self._chunks(texts))

        def work(task: tuple[list[str], Array]) -> list[DecidingWords]:
            return deciding_words(self.table, *task, len(classes), top)

        with collector_paused():
            return list(chain.from_iterable(map_threads(work, tasks)))

    def map(self, convert: Callable[[Judged], Result], texts: Texts) -> Iterable[Result]:
        """Judge and convert each chunk. There is always at least one, though it may be empty."""
        return self._map_scores(lambda scores, known: convert(self.judge(scores, known)), texts)

    def _map_scores(
        self, convert: Callable[[Array, Array], Result], texts: Texts
    ) -> Iterable[Result]:
        if _is_one_text(texts):
            return (convert(*self.table.score_chunk(texts)),)  # Threads would double its time.

        def work(chunk: list[str]) -> Result:
            return convert(*self.table.score_chunk(chunk))

        with collector_paused():
            return list(map_threads(work, self._chunks(texts))) or (work([]),)

    def _chunks(self, texts: Texts) -> Iterator[list[str]]:
        most = rows_at_once(len(self.table.bias))
        return (each[at : at + most] for each in chunks(texts) for at in range(0, len(each), most))

    def _judge_all(self, texts: Texts) -> Judged:
        parts = zip(*self._map_scores(self.judge, texts), strict=True)
        return Judged(*map(np.concatenate, parts))

    def _decided(self, judged: Judged, least: float) -> Decisions:
        matrices = partial(Matrices, *self._matrices(judged))
        return self._decisions(matrices, *self._by_text(judged, least))

    def _matrices(self, judged: Judged) -> Matrices:
        return Matrices(judged.scores[:, : len(self.classes)], judged.probabilities)


@dataclass(frozen=True)
class OneLabelModel(FittedModel):
    """The classes compete. Each one's threshold is the mean score of its own held-out rows."""

    THRESHOLDS_ENTRY = "mean_scores"

    @classmethod
    def of(cls, table: WeightTable, classes: Array, held_out: HeldOut, codes: Array) -> Self:
        """A class with no held-out row takes the mean of all, or 0."""
        count, codes = len(classes), codes[held_out.rows]
        judged = table.judge(held_out.scores, held_out.known, count)
        rows = np.flatnonzero(codes != NONE)
        own = table.push_scores(judged)[rows, codes[rows]]
        sizes = np.bincount(codes[rows], minlength=count)
        means = np.bincount(codes[rows], own, count) / np.maximum(sizes, 1)
        return cls(table, classes, np.where(sizes > 0, means, own.mean() if len(own) else 0.0))

    def judge(self, scores: Array, known: Array) -> Judged:
        return self.table.judge(scores, known, len(self.classes))

    def classify(self, texts: Texts, least: float) -> Predictions:
        table, classes = self.table, self.classes
        if _is_one_text(texts):  # Lists of one item would add a fifth to its time.
            _, _, best, confidence, labelled = table.judge(*table.score_chunk(texts), len(classes))
            chance = confidence.item()
            label = classes.item(best.item()) if labelled.item() and chance >= least else None
            return Predictions((_prediction((label, chance)),))

        def predictions(judged: Judged) -> list[Prediction]:
            given = judged.labelled & (judged.confidence >= least)
            labels = np.where(given, classes.astype(object)[judged.best], np.array(None))
            return list(
                map(_prediction, zip(labels.tolist(), judged.confidence.tolist(), strict=True))
            )

        return Predictions(chain.from_iterable(self.map(predictions, texts)))

    def predict(self, texts: Texts) -> Array:
        count = len(self.classes)
        best = self._map_scores(lambda scores, _: scores[:, :count].argmax(axis=1), texts)
        labels: Array = self.classes.take(np.concatenate([*best]))
        return labels

    def _by_text(self, judged: Judged, least: float) -> tuple[Array, ...]:
        best, confidence = judged.best, judged.confidence
        labelled = judged.labelled & (confidence >= least)
        score = self.table.push_scores(judged)[np.arange(len(best)), best]
        score = np.where(confidence > 0, score, 0)  # No known term: the class sizes alone spoke.
        return best, labelled, confidence, score, labelled & (score > self.thresholds[best])

    def _decisions(self, matrices: Callable[[], Matrices], *by_text: Array) -> Decisions:
        return Decisions(self.classes, matrices, *by_text)
