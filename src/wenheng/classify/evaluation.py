"""How well a classifier does on texts that it has not learnt from."""

from __future__ import annotations

import time
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wenheng.classify.labels import (
    NEVER_HELD_OUT,
    NONE,
    Labels,
    assign_folds,
    encode,
    encode_lists,
    labelled_texts,
    rarest_labels,
)
from wenheng.classify.results import LabelSetDecisions
from wenheng.classify.weights import Weights
from wenheng.core.arrays import Array, rows_of
from wenheng.core.errors import InputError, check_count
from wenheng.core.tables import Table
from wenheng.text.batch import Texts, as_list
from wenheng.vectors.foreground import heaviest

if TYPE_CHECKING:
    from wenheng.classify.base import BaseClassifier

_CALIBRATION_BINS = 15
_NEARLY_ALL = 0.95


class Figures(NamedTuple):
    """One class's figures, or their plain means over the classes."""

    label: Any
    rows: int
    precision: float
    recall: float
    f1: float
    variance: float
    """Of the scores of the texts that were given this label. It grows with the weights' scale."""
    push_precision: float
    push_recall: float


class Coverage(NamedTuple):
    """A minimum confidence, the share of texts that it labels, and the share of those right."""

    confidence: float
    coverage: float
    precision: float


class Suspect(NamedTuple):
    """A row whose label the classifier doubts."""

    position: int
    label: Any
    suggested: Any
    confidence: float


@dataclass(frozen=True)
class Evaluation:
    """The arrays have an item for each row that was scored. A class of -1 is no label.

    Where texts have several labels, there is an item for each label that a text has or was given.
    """

    model: BaseClassifier
    """The one that was scored, or after cross-validation, one fitted on all rows."""
    classes: list[Any]
    positions: Array
    truth: Array
    given: Array
    confidence: Array
    score: Array
    pushed: Array
    training_seconds: float
    classifying_seconds: float

    @property
    def text_count(self) -> int:
        return len(np.unique(self.positions))

    @property
    def accuracy(self) -> float:
        """The share of texts that got exactly their own labels, or none if they have none."""
        return 1 - len(np.unique(self.positions[self.given != self.truth])) / self.text_count

    @property
    def micro_f1(self) -> float:
        """F1 over all the labels that texts have or were given."""
        return self.weighted_micro_f1(None)

    def weighted_micro_f1(self, text_weights: Any) -> float:
        weights = 1 if text_weights is None else np.asarray(text_weights)[self.positions]
        has, got = (self.truth != NONE) * weights, (self.given != NONE) * weights
        total = has.sum() + got.sum()
        return float(2 * has[self.given == self.truth].sum() / total) if total else 1.0

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy over the labelled texts, in 15 bins."""
        labelled = self.given != NONE
        confidence, right = self.confidence[labelled], (self.given == self.truth)[labelled]
        bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, right - confidence)).sum() / max(len(bins), 1))

    @cached_property
    def by_class(self) -> list[Figures]:
        """The classes that any row has or was given."""
        from sklearn.metrics import precision_recall_fscore_support

        present = np.setdiff1d(np.union1d(self.truth, self.given), [NONE])
        labelled, pushed = (
            precision_recall_fscore_support(
                self.truth, given, labels=present, average=None, zero_division=0
            )
            for given in (self.given, np.where(self.pushed, self.given, NONE))
        )
        scores = (self.score[self.given == code] for code in present)
        variances = [float(each.var()) if len(each) else 0.0 for each in scores]
        columns = (labelled[3].astype(int), *labelled[:3], np.array(variances), *pushed[:2])
        labels = [self.classes[code] for code in present]
        return list(map(Figures, labels, *(column.tolist() for column in columns)))

    @property
    def mean(self) -> Figures:
        means = np.mean([figures[2:] for figures in self.by_class] or np.zeros((1, 6)), axis=0)
        return Figures(None, self.text_count, *means.tolist())

    def to_table(self) -> Table:
        """A row of `Figures` for each class. The row "(all)" adds the accuracy and the times."""
        overall = self.mean._asdict() | {
            "label": "(all)",
            "accuracy": self.accuracy,
            **({"micro_f1": self.micro_f1} if self.model.multi_label else {}),
            "train_seconds": self.training_seconds,
            "classify_seconds": self.classifying_seconds,
        }
        rows = [*(row._replace(label=str(row.label))._asdict() for row in self.by_class), overall]
        return {column: [_rounded(row.get(column)) for row in rows] for column in overall}

    def confusion(self) -> Array:
        """Counts by true and given class. The last row and column are for no label."""
        counts = np.zeros((len(self.classes) + 1,) * 2, np.int64)
        np.add.at(counts, (self.truth, self.given), 1)
        return counts

    def coverage(self, points: int = 50) -> list[Coverage]:
        """What raising the minimum confidence gains and loses, from the highest down."""
        labelled = np.flatnonzero(self.given != NONE)
        order = labelled[np.argsort(-self.confidence[labelled], kind="stable")]
        right = np.cumsum(self.given[order] == self.truth[order])
        doubts = -self.confidence[order]
        steps = np.linspace(0, len(order) - 1, points + 1)[1:].astype(int)[: points * len(order)]
        return [
            Coverage(float(-doubts[n - 1]), n / len(self.truth), float(right[n - 1] / n))
            # A threshold takes in every text of equal confidence.
            for n in np.unique(doubts.searchsorted(doubts[steps], "right")).tolist()
        ]

    def suspects(self, top: int = 30) -> list[Suspect]:
        """The rows that were given another label than their own, most confidently first."""
        wrong = (self.given != self.truth) & (self.given != NONE)
        labels = [*self.classes, None]
        return [
            Suspect(
                int(self.positions[row]),
                labels[self.truth[row]],
                labels[self.given[row]],
                float(self.confidence[row]),
            )
            for row in heaviest(self.confidence * wrong, top)
        ]


def evaluate(model: BaseClassifier, texts: Texts, labels: Labels) -> Evaluation:
    """Score a fitted model on a test set. The label None marks a text of no class."""
    texts, labels = labelled_texts(texts, labels, model.multi_label)
    if not texts:
        raise InputError("there are no labelled texts to score the model on")
    own = model.classes_.tolist()
    classes, truth = encode_lists([*labels, own]) if model.multi_label else encode(labels + own)
    model.decide(texts[:2])  # Loading the compiled code is no part of the time.
    *arrays, seconds = _scored(model, texts, np.arange(len(texts)), truth, classes.tolist())
    fields: list[Any] = [*arrays, 0.0, seconds]
    return Evaluation(model, classes.tolist(), *fields)


def cross_validate(
    classifier: BaseClassifier,
    texts: Texts,
    labels: Labels,
    unlabeled: Texts | None = None,
    *,
    folds: int = 5,
    enough: int | None = None,
) -> Evaluation:
    """Score each fold with a copy of `classifier` that was fitted on the others.

    Folds are stratified, and identical texts share one. A test text is left out of `unlabeled`
    too. A class's only text is never scored. Both times are sums over the folds. Once `enough`
    texts have been scored the other folds are skipped, unless many texts are copies.
    """
    check_count("folds", folds, least=2)
    if enough is not None:
        check_count("enough", enough)
    texts, labels = labelled_texts(texts, labels, classifier.multi_label)
    unlabelled = [] if unlabeled is None else as_list(unlabeled)
    classes, truth = (encode_lists if classifier.multi_label else encode)(labels)
    whole = type(classifier)(**classifier.get_params())
    # Coming first, this fit refuses what cannot be learnt, and loads the compiled code untimed.
    whole.fit(texts, labels, unlabelled).decide(texts[:2])
    model = type(whole)(**whole.fitted_arguments)
    assigned = assign_folds(texts, rarest_labels(truth) if whole.multi_label else truth, folds)
    # Copies share a fold, so with many of them no fold stands for the rest.
    may_stop = len(set(map(str.strip, texts))) >= _NEARLY_ALL * len(texts)
    parts, training_seconds, scored = [], 0.0, 0
    for fold in np.setdiff1d(assigned, [NEVER_HELD_OUT]):
        tested, rest = np.flatnonzero(assigned == fold), np.flatnonzero(assigned != fold).tolist()
        test_texts = [texts[row] for row in tested.tolist()]
        hidden = set(map(str.strip, test_texts))
        fold_unlabelled = [text for text in unlabelled if text.strip() not in hidden]
        started = time.perf_counter()
        model.fit([texts[row] for row in rest], [labels[row] for row in rest], fold_unlabelled)
        training_seconds += time.perf_counter() - started
        parts.append(_scored(model, test_texts, tested, truth, classes.tolist()))
        scored += len(tested)
        if enough and may_stop and scored >= enough:
            break
    if not parts:
        raise InputError("cross-validation needs a class with two or more different texts")
    *arrays, seconds = zip(*parts, strict=True)
    order = np.argsort(np.concatenate(arrays[0]), kind="stable")
    fields: list[Any] = [np.concatenate(each)[order] for each in arrays]
    fields += training_seconds, sum(seconds)
    return Evaluation(whole, classes.tolist(), *fields)


def _rounded(value: Any) -> Any:
    return float(f"{value:.4g}") if isinstance(value, float) else value


def _scored(
    model: BaseClassifier, texts: list[str], positions: Array, truth: Weights, classes: list[Any]
) -> tuple[Any, ...]:
    """The arrays of an `Evaluation` for the texts at these positions, and then the time."""
    started = time.perf_counter()
    found = model.decide(texts)
    seconds = time.perf_counter() - started
    numbers = {label: number for number, label in enumerate(classes)}
    codes = np.array([numbers[label] for label in model.classes_.tolist()])
    if not isinstance(found, LabelSetDecisions):
        given = np.where(found.labelled, codes[found.best], NONE)
        return (
            positions,
            truth[positions],
            given,
            found.confidence,
            found.score,
            found.pushed,
            seconds,
        )
    # A row and a label make one key. A text that rightly has no label is an item too.
    own, width = truth[positions], len(classes)
    has = rows_of(own.indptr).astype(np.int64) * width + own.indices
    got = rows_of(found.given.offsets).astype(np.int64) * width + codes[found.given.columns]
    bare = np.flatnonzero((np.diff(own.indptr) == 0) & ~found.labelled) * width
    keys = np.unique(np.r_[has, got, bare])
    rows, labels = np.divmod(keys, width)
    chances = np.zeros(len(keys))
    chances[keys.searchsorted(got)] = found.given.values
    wanted, given = (np.where(np.isin(keys, each), labels, NONE) for each in (has, got))
    return positions[rows], wanted, given, chances, chances, given != NONE, seconds
