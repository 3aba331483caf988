"""One fit of the default model: an SVM and two kinds of naive Bayes, over one set of vectors."""

from collections.abc import Iterator

import numpy as np

from wenheng.classify import bayes
from wenheng.classify.examples import Targets
from wenheng.classify.training_kernels import INTERCEPT_VALUE, descend, divergences
from wenheng.core.arrays import Array
from wenheng.core.simd import new_table
from wenheng.vectors.mixture import scores_of, unit_vectors
from wenheng.vectors.weighting import Rows

COST = 0.5
# A large set has converged after the fewest passes. A small one can afford many.
MIN_PASSES, MAX_PASSES = 3, 12
ROW_VISITS = 60_000
COMPLEMENT_SMOOTHING = 0.1
MULTINOMIAL_SMOOTHING = 0.005
# Rows at the overall class shares that each feature is given, before its own are believed.
DIVERGENCE_SMOOTHING = 2.0
# What a feature that says nothing of the class keeps, where the mean feature has 1.
DIVERGENCE_FLOOR = 0.05

# The parts are the SVM, complement naive Bayes, multinomial naive Bayes, and the log class shares.
USUAL_BLEND = np.array([2.5, 0.4, 0.15, 0.2])
# Guessed rows suit naive Bayes, which averages their errors away.
SEMI_SUPERVISED_BLEND = np.array([1.0, 1.0, 0.2, 0.2])
BLEND_FIRMNESS = np.array([2.0, 30.0, 60.0, 20.0])


class LinearFit:
    """Features are weighed by how unevenly they fall over the classes, and then by each part."""

    def __init__(self, counts: Rows, base_weights: Array, targets: Targets) -> None:
        self.column_count, width = targets.column_count, len(base_weights)
        self.targets, self.shares = targets, targets.shares()
        telling = divergences(
            _text_counts(counts, targets, width), self.shares, DIVERGENCE_SMOOTHING
        )
        typical = telling.sum() / max(np.count_nonzero(telling > 1e-9), 1) or 1.0
        self.term_weights = base_weights * np.sqrt(telling / typical + DIVERGENCE_FLOOR)
        self.vectors = unit_vectors(counts, self.term_weights)
        self.sums = targets.sums(self.vectors, width)
        self.margins = solve_svm(self.vectors, targets, width)

    @property
    def seen(self) -> Array:
        """Whether each feature was in any row that was learnt from."""
        seen: Array = np.einsum("fc->f", self.sums) > 0
        return seen

    def part_scores(self, rows: Array) -> Array:
        """The scores of these rows by part, row and column."""
        scores = [scores_of(self.vectors, rows, table) for table in self._tables()]
        parts = np.stack([*scores, np.zeros_like(scores[0])])[:, :, : self.column_count]
        biased: Array = parts + self._biases()[:, None, :]
        return biased

    def blended(self, blend: Array) -> tuple[Array, Array]:
        """The weights and the bias that give the blended scores of a text's unit vector."""
        tables = self._tables()
        weights = next(tables) * float(blend[0])
        for share, table in zip(blend[1:].tolist(), tables, strict=False):
            table *= share
            weights += table
        return weights[:, : self.column_count], np.einsum("p,pc->c", blend, self._biases())

    def _tables(self) -> Iterator[Array]:
        yield self.margins[:-1]
        yield bayes.complement(self.sums, self.column_count, COMPLEMENT_SMOOTHING)
        yield bayes.multinomial(self.sums, self.column_count, MULTINOMIAL_SMOOTHING)

    def _biases(self) -> Array:
        intercept = INTERCEPT_VALUE * self.margins[-1, : self.column_count]
        return np.stack([intercept, 0 * intercept, 0 * intercept, np.log(self.shares)])


def _text_counts(counts: Rows, targets: Targets, width: int) -> Array:
    """In how many of each column's texts every feature occurs."""
    return targets.sums(counts._replace(values=np.ones(len(counts.columns), np.float32)), width)


def solve_svm(vectors: Rows, targets: Targets, width: int) -> Array:
    row_count = len(targets.rows)
    table = new_table(width + 1, targets.column_count)
    duals = np.zeros((row_count, targets.column_count), np.float32)
    costs, random = COST * targets.trust, np.random.default_rng(0)
    for _ in range(np.clip(ROW_VISITS // row_count, MIN_PASSES, MAX_PASSES)):
        order = random.permutation(row_count)
        descend(*vectors, targets.rows, targets.columns, costs, order, duals, table)
    return table
