"""`Classifier`: the default model."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from wenheng.classify.base import BaseClassifier
from wenheng.classify.calibration import Calibration, calibrate, right_columns
from wenheng.classify.examples import Examples, HeldOut, Split, Targets, TrainingSet
from wenheng.classify.linear.fit import (
    BLEND_FIRMNESS,
    DIVERGENCE_FLOOR,
    SEMI_SUPERVISED_BLEND,
    USUAL_BLEND,
    LinearFit,
)
from wenheng.classify.multi_label.fit import fit_label_sets
from wenheng.classify.multi_label.model import LabelSetModel
from wenheng.classify.semi_supervised import ClosedLabeller, OpenLabeller
from wenheng.classify.table import WeightTable, bag_of, term_columns
from wenheng.classify.weights import Cells, Weights
from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.text import characters
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.script import is_chinese
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.bag import Features
from wenheng.vectors.corpus import idf_of
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.options import Idf, Options
from wenheng.vectors.vocabulary import Vocabulary

# What is counted, and how much each kind weighs. They are in the order of `keys.KIND_NAMES`.
KIND_WEIGHTS = {"words": 1.0, "chars": 1.0, "char_pairs": 0.8, "word_pairs": 0.5}
# Punctuation shows a text's genre, and a pair with a space shows how a word starts or ends.
CHARACTERS = characters.TERM_CHARACTERS | characters.PUNCTUATION | characters.SPACE
# Unknown features count in a text's norm, as held-out ones do: rare, and saying nothing.
UNKNOWN_SQUARE = 8 * DIVERGENCE_FLOOR
# Unlabelled text goes unused if it costs the held-out rows this many standard errors of accuracy.
CLEARLY_WORSE = 1.0
# At least this is added to the logits of an open set's other columns. Near the border F1 hardly
# changes, and a wrong label costs its reader more than a missing one.
CAUTION = 0.5

_NO_ROWS = np.zeros(0, np.int64)


class Classifier(BaseClassifier):
    """A calibrated linear model over words, characters and their pairs, with nothing to tune.

    Args:
        open_set: Whether a text may be none of the classes. It learns what else there is from
            unlabelled texts, and from rows whose label is None.
        multi_label: Whether a text has a list of labels, of any length, in place of one.
        analyzer, stop_words, synonyms, idf: As in every job; see `Options`.
    """

    METHOD = "linear"
    _TABLE = WeightTable

    def __init__(
        self,
        open_set: bool = False,
        *,
        multi_label: bool = False,
        analyzer: Analyzer | None = None,
        stop_words: StopList | None = None,
        synonyms: SynonymList | None = None,
        idf: Idf | None = None,
    ) -> None:
        self.open_set = open_set
        self.multi_label = multi_label
        self.analyzer = analyzer
        self.stop_words = stop_words
        self.synonyms = synonyms
        self.idf = idf

    def _train_label_sets(
        self, training: TrainingSet, classes: Array, marks: Weights
    ) -> tuple[LabelSetModel, HeldOut]:
        features = linear_features(training.options, training.texts)
        return fit_label_sets(features, training, classes, marks)

    def _train(self, training: TrainingSet) -> tuple[WeightTable, HeldOut]:
        features = linear_features(training.options, training.texts)
        count = partial(bag_of, features)
        examples = Examples.count(count, training)
        trainer = _Trainer(examples, training.options.idf)
        if not len(examples.unlabelled):
            trial = trainer.run(examples.targets, USUAL_BLEND)
        else:
            kind = OpenLabeller if self.open_set else ClosedLabeller
            plain = training.plain()
            labeller = kind(examples if plain is training else Examples.count(count, plain))
            trial = trainer.run(labeller.sort, SEMI_SUPERVISED_BLEND, labeller.probes)
            if not self.open_set:
                trial = trainer.safer(trial, trainer.run(examples.targets, USUAL_BLEND))
        table = _make_table(features, examples.vocabulary, trial)
        for logits in (table.bias, trial.held_out):
            logits[..., examples.class_count :] += trial.caution
        rows = examples.held_out
        return table, HeldOut(rows, trial.held_out, np.diff(examples.counts.offsets)[rows] > 0)


def linear_features(options: Options, texts: list[str]) -> Features:
    """In Chinese, word pairs would double the table and add nothing to the character pairs."""
    kinds = [kind for kind in KIND_WEIGHTS if kind != "word_pairs" or not is_chinese(texts)]
    return options.features(kinds, CHARACTERS)


class _Trial(NamedTuple):
    """A fit on all rows, with what the fits that held some out showed."""

    fit: LinearFit
    calibration: Calibration
    held_out: Array
    # By held-out row, how much more common its class is in unlabelled text than among the labels.
    importance: Array
    caution: float


class _Trainer:
    def __init__(self, examples: Examples, table: IdfTable | None) -> None:
        self.examples = examples
        self.held_codes = examples.codes[examples.held_out]
        vocabulary = examples.vocabulary
        kind_weights = np.array(list(KIND_WEIGHTS.values()))[vocabulary.kinds]
        self.base_weights = kind_weights * np.sqrt(idf_of(vocabulary, table))

    def run(
        self, targets_of: Callable[[Array], Targets], usual: Array, probes: Array = _NO_ROWS
    ) -> _Trial:
        """Fit on all labelled rows and on each split's, side by side, and blend the parts."""
        examples = self.examples

        def work(split: Split | None) -> LinearFit | Array:
            targets = targets_of(split.training if split else examples.labelled)
            fit = LinearFit(examples.counts, self.base_weights, targets)
            return fit.part_scores(np.r_[probes, split.held_out]) if split else fit

        fit, *results = map_threads(work, [None, *examples.splits])
        assert isinstance(fit, LinearFit)
        scored = cast(list[Array], results)
        nothing = np.zeros((len(USUAL_BLEND), 0, fit.column_count))
        parts = np.concatenate([nothing, *(each[:, len(probes) :] for each in scored)], axis=1)
        importance = self._importance(fit)
        right = right_columns(self.held_codes, examples.class_count, fit.column_count)
        calibration = calibrate(parts, right, importance, usual, BLEND_FIRMNESS)
        held_out = np.einsum("p,prc->rc", calibration.blend, parts, order="C")
        probed = [
            np.einsum("p,prc->rc", calibration.blend, each[:, : len(probes)]) for each in scored
        ]
        caution = self._caution(fit.targets, probes, np.concatenate([nothing[0], *probed]))
        return _Trial(fit, calibration, held_out, importance, caution)

    def _caution(self, targets: Targets, probes: Array, logits: Array) -> float:
        """Enough that no more of the held-out unlabelled text gets a topic than the guesses gave.

        Topics with many labels know more words than the other text does, and would draw new texts.
        """
        if not len(logits):
            return CAUTION
        count = self.examples.class_count
        share = np.mean(targets.columns[np.isin(targets.rows, probes)] < count)
        leads = logits[:, :count].max(axis=1) - logits[:, count:].max(axis=1)
        return max(CAUTION, float(np.quantile(leads, 1 - share)))

    def safer(self, with_unlabelled: _Trial, without: _Trial) -> _Trial:
        """The trial with the unlabelled text, unless the held-out rows show that it did harm."""
        hits = [
            trial.held_out.argmax(axis=1) == self.held_codes for trial in (with_unlabelled, without)
        ]
        gains = (hits[0].astype(int) - hits[1]) * with_unlabelled.importance
        return (
            without if gains.sum() < -CLEARLY_WORSE * np.sqrt((gains**2).sum()) else with_unlabelled
        )

    def _importance(self, fit: LinearFit) -> Array:
        """Twenty rows of each class stand for a stream in which some classes are far larger."""
        if fit.column_count > self.examples.class_count or not len(self.held_codes):
            return np.ones(len(self.held_codes))
        ratios = (fit.shares / np.bincount(self.examples.codes))[self.held_codes]
        importance: Array = ratios / ratios.mean()
        return importance


def _make_table(features: Features, vocabulary: Vocabulary, trial: _Trial) -> WeightTable:
    weights, bias = trial.fit.blended(trial.calibration.blend)
    term_weights, seen = trial.fit.term_weights, trial.fit.seen
    if not seen.all():
        kept = np.flatnonzero(seen)
        vocabulary, weights, term_weights = (
            vocabulary.select(kept),
            weights[kept],
            term_weights[kept],
        )
    # The table holds each weight times the term's, so that predicting needs one look-up.
    weights *= term_weights[:, None].astype(np.float32)
    squares = term_weights**2
    cells = Cells.of(weights, term_columns(vocabulary), np.r_[squares, UNKNOWN_SQUARE])
    return WeightTable(features, vocabulary, cells, bias, trial.calibration.tail)
