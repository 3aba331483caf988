"""`WeightSumClassifier`: the method of Yang Bin and others (2016)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from wenheng.classify.base import BaseClassifier
from wenheng.classify.calibration import calibrate, right_columns
from wenheng.classify.examples import Examples, HeldOut, Split, Targets, TrainingSet
from wenheng.classify.linear.classifier import linear_features
from wenheng.classify.semi_supervised import OpenLabeller
from wenheng.classify.table import bag_of
from wenheng.classify.weight_sum.table import WeightSumTable, expanded, with_synonyms
from wenheng.classify.weight_sum.thesaurus import synonym_pairs
from wenheng.classify.weights import Cells, Weights, sparse
from wenheng.core.arrays import Array, span_indices
from wenheng.core.errors import check_choice, check_count
from wenheng.core.threads import map_threads
from wenheng.text import pieces
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.numbers import AMOUNT_CLASSES, TIME_CLASSES
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.stop_words import StopList, StopWords
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.bag import Bag, Features
from wenheng.vectors.corpus import idf_of
from wenheng.vectors.foreground import foregrounds, heaviest
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.options import Idf
from wenheng.vectors.weighting import Rows, Weighting

EXPANSIONS = ("classes", "text")
_IS_QUANTITY = np.isin(WORD_CLASSES, list(AMOUNT_CLASSES | TIME_CLASSES))
_USUAL_POWER = np.array([2.0])
_POWER_FIRMNESS = np.array([2.0])
# Four characters make a phrase in Chinese. In English, more letters say no more.
MAX_LENGTH_WEIGHT = 4


class WeightSumClassifier(BaseClassifier):
    """Each class keeps its heaviest words, and a text goes to the class where its words weigh most.

    A word of l characters that occurs c times in a class weighs idf c lw / norm, where
    lw = min(l, 4) and norm is the Euclidean norm of c lw over the words that the class keeps.
    The paper's formulas are lost, and these are ours.

    Args:
        terms: How many words each class keeps, or None for all.
        length_weight: Whether longer words weigh more. Without it, lw is 1.
        expand: "classes" adds synonyms to each class in training. "text" adds them to each text
            as it is classified, the slower way that the paper compares itself with.
        open_set: Whether a text may be none of the classes; see `Classifier`.
        analyzer, stop_words, synonyms, idf: As in every job; see `Options`. Function words,
            numbers, dates and measures are always left out. By default, idf comes from all the
            texts, the unlabelled too.
    """

    METHOD = "weight-sum"
    _TABLE = WeightSumTable

    def __init__(
        self,
        *,
        terms: int | None = 100,
        length_weight: bool = True,
        synonyms: SynonymList | None = None,
        expand: str = "classes",
        idf: Idf | None = None,
        stop_words: StopList | None = None,
        open_set: bool = False,
        analyzer: Analyzer | None = None,
    ) -> None:
        self.terms = terms
        self.length_weight = length_weight
        self.synonyms = synonyms
        self.expand = expand
        self.idf = idf
        self.stop_words = stop_words
        self.open_set = open_set
        self.analyzer = analyzer

    def _train(self, training: TrainingSet) -> tuple[WeightSumTable, HeldOut]:
        check_choice("expand", self.expand, EXPANSIONS)
        if self.terms is not None:
            check_count("terms", self.terms)
        options = training.options
        # The paper brings synonyms in by their weights, so they are not respelled.
        features = Features(options.analyzer, stop_words=options.stop_words)
        groups = options.synonyms.groups if options.synonyms else ()
        function_words = StopWords(options.analyzer, [True])
        examples = Examples.count(partial(_content_words, features, function_words), training)
        pairs = synonym_pairs(groups, features.analyzer, examples.vocabulary)
        targets_of = self._targets_of(examples, training)
        weigh = self._weigher(examples, pairs, options.idf)
        # A text's word brings in its synonyms, so the pairs are looked up from the other side.
        expansions = pairs[::-1, np.argsort(pairs[1], kind="stable")]
        expansions = expansions if self.expand == "text" else pairs[:, :0]

        entries, class_count = expanded(examples.counts, expansions), examples.class_count

        def fit(rows: Array) -> WeightSumTable:
            weights = weigh(targets_of(rows))
            cells, bias = Cells.of(weights, weights.sum(axis=1) > 0), np.zeros(weights.shape[1])
            floor = float(weights.data.min(initial=1))
            return WeightSumTable(
                features, examples.vocabulary, cells, bias, floor=floor, expansions=expansions
            )

        def held_out(split: Split) -> Array:
            rows = split.held_out
            places, offsets = span_indices(entries.offsets[rows], entries.offsets[rows + 1])
            held = Rows(offsets, entries.columns[places], entries.values[places])
            return fit(split.training).scores(held)[0]

        table, splits, rows = fit(examples.labelled), examples.splits, examples.held_out
        scores = np.concatenate([np.zeros((0, len(table.bias))), *map_threads(held_out, splits)])
        codes, logits = examples.codes[rows], table.logits(scores, class_count)
        right = right_columns(codes, class_count, logits.shape[1])
        (power,), tail = calibrate(
            logits[None], right, np.ones(len(codes)), _USUAL_POWER, _POWER_FIRMNESS
        )
        table = _pruned(replace(table, power=float(power), tail=tail))
        return table, HeldOut(rows, scores, scores.sum(axis=1) > 0)

    def _targets_of(self, examples: Examples, training: TrainingSet) -> Callable[[Array], Targets]:
        """An open set guesses labels as the default model does: words alone are too sparse."""
        if not (self.open_set and training.unlabelled):
            return examples.targets
        features = linear_features(training.options, training.texts)
        detailed = Examples.count(partial(bag_of, features), training.plain())
        return OpenLabeller(detailed).sort

    def _weigher(
        self, examples: Examples, pairs: Array, table: IdfTable | None
    ) -> Callable[[Targets], Weights]:
        vocabulary = examples.vocabulary
        idf = idf_of(vocabulary, table, None if table else Weighting(idf="smooth"))
        longest = MAX_LENGTH_WEIGHT if self.length_weight else 1
        boost = np.minimum(vocabulary.spellings.lengths, longest)
        added = pairs if self.expand == "classes" else pairs[:, :0]

        def weigh(targets: Targets) -> Weights:
            groups = np.full(len(examples.counts.offsets) - 1, -1)
            groups[targets.rows] = targets.columns
            by_column = []
            totals = np.zeros((2, len(vocabulary)))  # In the classes, and in other text.
            for column, terms in enumerate(
                foregrounds(examples.counts, groups, targets.column_count)
            ):
                totals[int(column >= examples.class_count), terms.columns] += terms.totals
                found = terms.weights(idf[terms.columns], boost[terms.columns])
                kept = heaviest(found, self.terms)
                words, found = terms.columns[kept], found[kept]
                by_column.append((words, found / np.linalg.norm(found / idf[words])))
            # A sum knows nothing of sizes: a few stray texts could speak for a topic's own words.
            outside = np.minimum(totals[1] / np.maximum(totals[0], 1), 1)
            rows = []
            for column, (words, found) in enumerate(by_column):
                scaled = found * outside[words] if column >= examples.class_count else found
                rows.append(_class_row(words, scaled, added))
            return sparse(Rows.stack(rows, dtype="float32"), len(vocabulary)).T

        return weigh


def _class_row(words: Array, weights: Array, pairs: Array) -> Rows:
    """A class's words and their synonyms, each at the highest weight that it is given."""
    words, weights = with_synonyms(words, weights, pairs)
    order = heaviest(weights, None)
    words, firsts = np.unique(words[order], return_index=True)
    return Rows(np.array([0, len(words)]), words, weights[order][firsts])


def _content_words(features: Features, function_words: StopWords, chunk: list[str]) -> Bag:
    """Only training drops these: they then have no weight to look up."""
    tokens = features.tokenize(chunk)
    function_words.drop(tokens)
    listed = (tokens.kinds == pieces.HAN_WORD) & (tokens.ids < tokens.lexicon.size)
    dropped = np.isin(tokens.kinds, (pieces.NUMBER, pieces.ADDRESS, pieces.EMOJI_PIECE))
    dropped[listed] = _IS_QUANTITY[tokens.lexicon.word_class[tokens.ids[listed]]]
    tokens.ids[dropped] = pieces.SKIPPED
    return features.count(tokens)


def _pruned(table: WeightSumTable) -> WeightSumTable:
    """Without the words that can add to no score."""
    has_weight = table.weights.sum(axis=1) > 0
    expansions = table.expansions[:, has_weight[table.expansions[1]]]
    kept = np.union1d(np.flatnonzero(has_weight), expansions[0])
    return replace(
        table,
        vocabulary=table.vocabulary.select(kept),
        cells=Cells.of(table.weights[kept], has_weight[kept]),
        expansions=np.searchsorted(kept, expansions),
    )
