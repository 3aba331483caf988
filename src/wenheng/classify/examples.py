"""`Examples`: the training texts, counted once for every fit that training makes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wenheng.classify import weights
from wenheng.classify.labels import NONE, assign_folds
from wenheng.classify.weights import Weights, rows_at_once, sparse
from wenheng.core.arrays import Array
from wenheng.core.errors import InputError
from wenheng.core.simd import new_table
from wenheng.core.threads import map_threads
from wenheng.text.batch import chunks
from wenheng.text.fixed_wording import without_fixed_wording
from wenheng.vectors.bag import Bag
from wenheng.vectors.corpus import Corpus
from wenheng.vectors.keys import WORD
from wenheng.vectors.options import Options
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.weighting import Rows

FOLDS = 5
# Enough held-out rows to fit a few numbers on. More would only cost time.
ENOUGH_HELD_OUT = 1500
MOST_HELD_OUT = 5000
# The rarest features are dropped where a dense table would have more cells than this.
MAX_TABLE_CELLS = 40_000_000


class TrainingSet(NamedTuple):
    """What `fit` was given, checked."""

    texts: list[str]
    codes: Array
    unlabelled: list[str]
    options: Options
    hold_out_all: bool

    def plain(self) -> TrainingSet:
        """Without the wording of the texts' sources, by which a mixture would sort them."""
        whole = self.texts + self.unlabelled
        if (texts := without_fixed_wording(whole)) == whole:
            return self
        return self._replace(texts=texts[: len(self.texts)], unlabelled=texts[len(self.texts) :])


class HeldOut(NamedTuple):
    """Labelled rows, each with its scores from a fit without it, and whether it had a term."""

    rows: Array
    scores: Array
    known: Array


class Targets(NamedTuple):
    """What one fit learns: rows of the examples, each with its column and how far it is trusted.

    The columns after the classes' stand for kinds of text that are none of them.
    """

    rows: Array  # int64
    columns: Array  # int32
    trust: Array  # float32
    column_count: int

    def sums(self, vectors: Rows, width: int) -> Weights:
        """Each column's summed vectors, as a sparse array by column and feature."""
        trust = Rows(np.arange(len(self.rows) + 1), self.columns, self.trust)
        members = trust.to_csr(self.column_count).T.tocsr()
        members = Rows(members.indptr, self.rows[members.indices], members.data)
        return sparse(members, len(vectors.offsets) - 1) @ sparse(vectors, width)

    def shares(self) -> Array:
        """Each column's share of the trust. None is quite zero."""
        totals = np.bincount(self.columns, self.trust, self.column_count) + 0.01
        shares: Array = totals / totals.sum()
        return shares


class Split(NamedTuple):
    """Labelled rows to fit on, and others to score that fit on."""

    training: Array
    held_out: Array


@dataclass(frozen=True)
class Examples:
    """The rows of `counts` are the labelled texts, and then the unlabelled ones."""

    vocabulary: Vocabulary
    counts: Rows
    codes: Array  # By labelled row: its class, or NONE.
    splits: list[Split]
    class_count: int

    @classmethod
    def count(
        cls, bag: Callable[[list[str]], Bag], training: TrainingSet, class_count: int = 0
    ) -> Examples:
        texts, codes, unlabelled = training.texts, training.codes, training.unlabelled
        corpus = Corpus(
            training.options.analyzer.built_in, map_threads(bag, chunks(texts + unlabelled))
        )
        vocabulary, counts = corpus.vocabulary, corpus.counts()
        # Columns go by first appearance, so those of the labelled texts come first.
        labelled_width = counts.columns[: counts.offsets[len(texts)]].max(initial=-1) + 1
        if WORD not in vocabulary.kinds[:labelled_width]:
            raise InputError("the labelled texts hold no terms to learn from")
        class_count = class_count or int(codes.max()) + 1
        is_dense = class_count <= weights.MOST_DENSE_CLASSES
        kept = commonest(vocabulary, class_count if is_dense else weights.BLOCK_CLASSES)
        if len(kept) < len(vocabulary):
            counts, vocabulary = counts.select(kept, len(vocabulary)), vocabulary.select(kept)
        return cls(vocabulary, counts, codes, list(_splits(training, class_count)), class_count)

    @property
    def labelled(self) -> Array:
        return np.arange(len(self.codes))

    @property
    def unlabelled(self) -> Array:
        """The unlabelled rows that hold any term."""
        lengths = np.diff(self.counts.offsets[len(self.codes) :])
        return len(self.codes) + np.flatnonzero(lengths)

    @property
    def held_out(self) -> Array:
        """The held-out rows of all the splits in turn."""
        return np.concatenate([self.labelled[:0], *(split.held_out for split in self.splits)])

    def targets(self, rows: Array) -> Targets:
        """Labelled rows as they are. Those marked as none share one more column."""
        columns = np.where(self.codes[rows] == NONE, self.class_count, self.codes[rows])
        column_count = self.class_count + int(self.codes.min() == NONE)
        return Targets(rows, columns.astype(np.int32), np.ones(len(rows), np.float32), column_count)


def commonest(vocabulary: Vocabulary, class_count: int) -> Array:
    """The features that a dense table of so many classes has room for, in their order."""
    room = MAX_TABLE_CELLS // new_table(0, class_count).shape[1]
    if len(vocabulary) <= room:
        return np.arange(len(vocabulary))
    return np.sort(np.argsort(-vocabulary.df, kind="stable")[:room])


def _splits(training: TrainingSet, class_count: int) -> Iterator[Split]:
    """Folds, until enough rows have been held out: one of a large set, all of a small one."""
    folds, taken = assign_folds(training.texts, training.codes, FOLDS), 0
    most = min(MOST_HELD_OUT, rows_at_once(class_count))
    for fold in range(FOLDS):
        rows = np.flatnonzero(folds == fold)
        if len(rows) and (training.hold_out_all or taken < min(ENOUGH_HELD_OUT, most)):
            taken += len(rows)
            stride = 1 if training.hold_out_all else -(-len(rows) // most)
            yield Split(np.flatnonzero(folds != fold), rows[::stride].copy())
