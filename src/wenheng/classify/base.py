"""What both classifiers share: the checks at the door, the calls and the file."""

from __future__ import annotations

import operator
import warnings
from abc import ABC, abstractmethod
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np

from wenheng.classify import explanation
from wenheng.classify.evaluation import evaluate
from wenheng.classify.examples import HeldOut, TrainingSet
from wenheng.classify.labels import (
    NONE,
    Labels,
    class_array,
    encode,
    encode_lists,
    joined_labels,
    labelled_texts,
    rarest_labels,
)
from wenheng.classify.model import FittedModel, OneLabelModel
from wenheng.classify.multi_label.model import LabelSetModel
from wenheng.classify.results import (
    DecidingWords,
    Decisions,
    Explanations,
    Prediction,
    TopLabels,
    TopTerms,
)
from wenheng.classify.table import Judged, WeightTable
from wenheng.classify.weights import MOST_DENSE_CLASSES, Weights
from wenheng.core import model_file
from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath
from wenheng.core.columns import check_ordered, in_order
from wenheng.core.errors import (
    DamagedFileError,
    InputError,
    StoredFileError,
    check_count,
    check_length,
)
from wenheng.core.estimator import Estimator, not_fitted
from wenheng.core.messages import tr
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, as_list, as_text
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.options import Idf, Options, restore_arguments, store_arguments

_FILE_KIND = "classifier"
# More texts than this add time and no accuracy. Many classes lower it, to bound memory.
MAX_UNLABELLED = 100_000
MAX_UNLABELLED_CELLS = 10_000_000


class BaseClassifier(Estimator, ABC):
    """A fitted classifier never changes until the next `fit`, and threads may share it."""

    METHOD: ClassVar[str]
    _TABLE: ClassVar[type[WeightTable]]

    open_set: bool
    multi_label: bool = False
    analyzer: Analyzer | None
    stop_words: StopList | None
    synonyms: SynonymList | None
    idf: Idf | None
    _model: FittedModel | None = None
    _arguments: dict[str, Any]

    @abstractmethod
    def _train(self, training: TrainingSet) -> tuple[WeightTable, HeldOut]:
        """The table, and the scores that labelled rows got while they were held out."""

    def _train_label_sets(
        self, training: TrainingSet, classes: Array, marks: Weights
    ) -> tuple[LabelSetModel, HeldOut]:
        """`_train` for a method that takes `multi_label`."""
        raise NotImplementedError

    def fit(self, texts: Texts, labels: Labels, unlabeled: Texts | None = None) -> Self:
        """Learn from labelled texts, and from `unlabeled` ones like those to come.

        In an open set, the label None marks a text that is none of the classes. With
        `multi_label`, each text has a list of labels.
        """
        self._fit(texts, labels, unlabeled, hold_out_all=False)
        return self

    def fit_held_out(
        self, texts: Texts, labels: Labels, unlabeled: Texts | None = None
    ) -> tuple[Array, Decisions]:
        """`fit`, and return the positions of rows with what fits without them decided.

        That is every row but a class's only text. Confidence was calibrated on these same rows, so
        use `evaluation.cross_validate` for figures to report.
        """
        held_out = self._fit(texts, labels, unlabeled, hold_out_all=True)
        return held_out.rows, self._fitted().decide_held_out(held_out)

    @property
    def classes_(self) -> Array:
        """The labels, sorted."""
        return self._fitted().classes

    @property
    def thresholds_(self) -> Array:
        """By class, the score that a text needs to be pushed, or with `multi_label` labelled."""
        return self._fitted().thresholds

    @property
    def mean_scores_(self) -> Array:
        """By class, the mean score that its own texts got while held out: the push threshold."""
        if isinstance(self._fitted(), LabelSetModel):
            raise AttributeError(tr("a model of several labels has thresholds_, not mean_scores_"))
        return self.thresholds_

    @property
    def fitted_arguments(self) -> dict[str, Any]:
        """The arguments of the fit, with its files and iterators already read."""
        self._fitted()
        return self._arguments

    def classify(self, texts: Texts, *, min_confidence: float = 0.0) -> Any:
        """Each text's label and confidence.

        The label is None for a text with no known term, for one that is none of an open set's
        classes, and below `min_confidence`. With `multi_label`, each text has a list of them.
        """
        return self._fitted().classify(texts, _checked_confidence(min_confidence))

    def decide(self, texts: Texts, *, min_confidence: float = 0.0) -> Decisions:
        """All that is known of each text, as arrays."""
        return self._fitted().decide(texts, _checked_confidence(min_confidence))

    def predict(self, texts: Texts) -> Any:
        """An array of the best labels, as scikit-learn expects. `classify` can answer None.

        With `multi_label`, it is a list of each text's labels.
        """
        return self._fitted().predict(texts)

    def predict_proba(self, texts: Texts) -> Array:
        """Each class's probability. An open set's rows lack the probability of none."""
        return np.concatenate([*self._fitted().map(lambda judged: judged.probabilities, texts)])

    def top_labels(self, texts: Texts, top: int = 3) -> TopLabels:
        """Each text's likeliest labels, best first; none where `classify` gives no label."""
        check_count("top", top)
        labels = self._fitted().classes

        def ranked(judged: Judged) -> list[list[Prediction]]:
            order = np.argsort(-judged.probabilities, axis=1, kind="stable")[:, :top]
            chances = np.take_along_axis(judged.probabilities, order, axis=1).tolist()
            rows = zip(labels[order].tolist(), chances, judged.labelled.tolist(), strict=True)
            return [list(map(Prediction, *row)) if labelled else [] for *row, labelled in rows]

        return TopLabels(chain.from_iterable(self._fitted().map(ranked, texts)))

    def score(self, texts: Texts, labels: Labels, sample_weight: Any = None) -> float:
        """Accuracy: of `predict`, or in an open set of `classify`, where None can be right.

        With `multi_label`, it is the micro F1.
        """
        if isinstance(self._fitted(), LabelSetModel):
            return evaluate(self, texts, labels).weighted_micro_f1(sample_weight)
        texts, wanted = labelled_texts(texts, labels)
        if not wanted:
            raise InputError("there are no labelled texts to score the model on")
        found = self.decide(texts).labels() if self.open_set else self.predict(texts).tolist()
        return float(np.average(list(map(operator.eq, found, wanted)), weights=sample_weight))

    def explain(self, text: str, *, label: Any = None, top: int = 5) -> DecidingWords:
        """The words that speak for `label`, or else for the best class, heaviest first."""
        return self._fitted().explain([as_text(text)], [label], top)[0]

    def explain_many(
        self, texts: Texts, *, labels: Labels | None = None, top: int = 5
    ) -> Explanations:
        """`explain` for each text and its item of `labels`. A list gives each label's in turn."""
        if labels is not None:
            check_ordered(texts, "texts")
        texts = as_list(texts)
        given = [None] * len(texts) if labels is None else list(in_order(labels, "labels"))
        check_length("labels", len(given), len(texts))
        lists = [each if isinstance(each, list) else [each] for each in given]
        rows = [row for row, own in enumerate(lists) for _ in own]
        found = self._fitted().explain([texts[row] for row in rows], [*chain(*lists)], top)
        explained = Explanations(DecidingWords() for _ in texts)
        for row, words in zip(rows, found, strict=True):
            explained[row] += words
        return explained

    def top_terms(self, top: int = 10) -> TopTerms:
        """For each label, the words that speak for it most."""
        model = self._fitted()
        check_count("top", top)
        terms = explanation.top_terms(model.table, len(model.classes), top)
        return TopTerms(zip(model.classes.tolist(), terms, strict=True))

    def save(self, path: StrPath) -> None:
        """Write a file that needs no other: it holds the user's words, lists and table too."""
        model_file.save(path, _FILE_KIND, self._to_stored())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a file of this class's method. `load_classifier` opens one of either."""
        stored = model_file.load(path, _FILE_KIND)
        methods = {kind.METHOD: kind for kind in BaseClassifier.__subclasses__()}
        try:
            method = stored.settings["method"]
            kind: Any = methods.get(method) if cls is BaseClassifier else cls
            if kind is None or method != kind.METHOD:
                raise StoredFileError(
                    "{path} holds another kind of classifier, {method}; "
                    "open it with wenheng.classify.load_classifier",
                    path=path,
                    method=method,
                )
            loaded: Self = kind()
            vars(loaded).update(loaded._restore(stored))
        except (KeyError, TypeError, ValueError) as error:
            raise DamagedFileError(
                "{path} is damaged; restore it or train it again", path=path
            ) from error
        return loaded

    def get_metadata_routing(self) -> Any:
        """For scikit-learn, whose pipelines always pass `score` a `sample_weight`."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=True)
        request.fit.add_request(param="unlabeled", alias=True)
        return request

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        tags.target_tags.required = True
        return tags

    def _fit(
        self, texts: Texts, labels: Labels, unlabeled: Texts | None, *, hold_out_all: bool
    ) -> HeldOut:
        options = Options(self.analyzer, self.stop_words, self.synonyms, self.idf)
        texts, labels = labelled_texts(texts, labels, self.multi_label)
        unlabelled = [] if unlabeled is None else as_list(unlabeled)
        if self.multi_label:
            classes, marks = encode_lists(labels)
            self._check_label_sets(marks, unlabelled)
            training = TrainingSet(texts, rarest_labels(marks), [], options, hold_out_all)
            self._model, held_out = self._train_label_sets(training, classes, marks)
        else:
            classes, codes = encode(labels)
            if joined := joined_labels(classes.tolist()):
                warning = tr("{label!r:.60} is one class here, not several labels", label=joined)
                warnings.warn(warning, stacklevel=3)
            unlabelled = _sample(unlabelled, texts, len(classes), open_set=self.open_set)
            self._check_classes(classes, codes, unlabelled)
            training = TrainingSet(texts, codes, unlabelled, options, hold_out_all)
            table, held_out = self._train(training)
            self._model = OneLabelModel.of(table, classes, held_out, codes)
        self._arguments = self.get_params() | options.arguments
        return held_out

    def _fitted(self) -> FittedModel:
        if self._model is None:
            raise not_fitted(tr("this {kind} is not fitted yet", kind=type(self).__name__))
        return self._model

    def _check_label_sets(self, marks: Weights, unlabelled: list[str]) -> None:
        if self.open_set or unlabelled:
            raise InputError(
                "learns from labelled texts alone, where an empty list means none",
                about="multi_label",
                advice="leave out {open_set} and {unlabeled}",
            )
        if marks.nnz == np.prod(marks.shape):
            raise InputError("to learn a label, some texts must have it and some must lack it")

    def _check_classes(self, classes: Array, codes: Array, unlabelled: list[str]) -> None:
        marked_none = int(np.count_nonzero(codes == NONE))
        if not len(classes):
            raise InputError("there are no labelled texts to learn from")
        if self.open_set and not (marked_none or unlabelled):
            raise InputError(
                "an open set must learn what else there is",
                advice="give it unlabelled texts with {unlabeled}, or rows marked as none",
            )
        if not self.open_set and marked_none:
            raise InputError(
                "{count:,} of the labels are missing, first in row {row}",
                count=marked_none,
                row=codes.argmin(),
                advice="pass those texts as {unlabeled}, or use {open_set:=True} if they are none "
                "of the classes",
            )
        if not self.open_set and len(classes) == 1:
            raise InputError(
                "every text has the label {label!r}",
                label=classes.tolist()[0],
                advice="a classifier needs two classes, or {open_set:=True} to tell it from others",
            )

    def _to_stored(self) -> model_file.Stored:
        model = self._fitted()
        table = model.table.to_stored()
        parameters, arrays = store_arguments(self._arguments)
        settings = {
            "method": self.METHOD,
            "parameters": parameters,
            "classes": model.classes.tolist(),
            "table": table.settings,
        }
        return model_file.Stored(
            settings, arrays | table.arrays | {model.THRESHOLDS_ENTRY: model.thresholds}
        )

    def _restore(self, stored: model_file.Stored) -> dict[str, Any]:
        settings, arrays = stored
        kind = LabelSetModel if settings["parameters"].get("multi_label") else OneLabelModel
        table = self._TABLE.from_stored(model_file.Stored(settings["table"], arrays))
        classes, thresholds = class_array(settings["classes"]), arrays[kind.THRESHOLDS_ENTRY]
        if not 0 < len(classes) == len(thresholds) <= len(table.bias):
            raise ValueError("the classes do not match the table")
        parameters = model_file.Stored(settings["parameters"], arrays)
        self._arguments = restore_arguments(parameters, table.features.analyzer)
        self._model = kind(table, classes, thresholds)
        return self._arguments


def _checked_confidence(value: float) -> float:
    if not isinstance(value, (float, int, np.floating, np.integer)) or not 0 <= value <= 1:
        raise InputError(
            "is {value!r}; it must be a number from 0 to 1", value=value, about="min_confidence"
        )
    return value


def _sample(
    unlabelled: list[str], labelled: list[str], class_count: int, *, open_set: bool
) -> list[str]:
    """Distinct texts with no label, since repeats would pass for a topic, and not too many."""
    most = min(MAX_UNLABELLED, MAX_UNLABELLED_CELLS // max(class_count, 1))
    # Guessing holds each labelled row's share in each class, and so few guesses would add little.
    outnumbered = class_count > MOST_DENSE_CLASSES and len(labelled) > most
    if not unlabelled or (outnumbered and not open_set):
        return []
    known = set(map(str.strip, labelled))
    texts = [
        text
        for text in dict.fromkeys(map(str.strip, unlabelled))
        if text not in known and any(map(str.isalnum, text))
    ]
    if len(texts) <= most:
        return texts
    return [texts[row] for row in np.random.default_rng(0).choice(len(texts), most, replace=False)]
