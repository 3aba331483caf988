"""One fit of the default model: an SVM and two kinds of naive Bayes, over one set of vectors."""

from functools import partial

import numpy as np

from wenheng.classify import svm
from wenheng.classify.examples import Targets
from wenheng.classify.linear import bayes
from wenheng.classify.svm_kernels import descend
from wenheng.classify.weights import Weights, dense, sparse
from wenheng.core.arrays import Array
from wenheng.core.simd import new_table
from wenheng.vectors.mixture import unit_vectors
from wenheng.vectors.weighting import Rows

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
        telling = bayes.divergences(
            _text_counts(counts, targets, width), self.shares, DIVERGENCE_SMOOTHING
        )
        typical = telling.sum() / max(np.count_nonzero(telling > 1e-9), 1) or 1.0
        self.term_weights = base_weights * np.sqrt(telling / typical + DIVERGENCE_FLOOR)
        self.vectors = unit_vectors(counts, self.term_weights)
        sums = targets.sums(self.vectors, width)
        # Whether each feature was in any row that was learnt from.
        self.seen = np.bincount(sums.indices, minlength=width) > 0
        self.mean_mass = sums.data.sum() / targets.trust.sum()
        self.complement, self.for_any_feature = bayes.complement(sums, COMPLEMENT_SMOOTHING)
        self.multinomial = bayes.multinomial(sums, MULTINOMIAL_SMOOTHING)
        self.margins, intercepts = svm.solve_in_blocks(
            partial(solve_svm, targets), self.vectors, sums
        )
        self.biases = np.stack([intercepts, 0 * intercepts, 0 * intercepts, np.log(self.shares)])

    def part_scores(self, rows: Array) -> Array:
        """The scores of these rows by part, row and column."""
        vectors = sparse(self.vectors, len(self.seen))[rows]
        parts = np.repeat(self.biases[:, None].astype(np.float32), len(rows), axis=1)
        for part, weights in enumerate((self.margins, self.complement, self.multinomial)):
            parts[part] += dense(vectors @ weights)
        parts[1] += np.outer(vectors @ self.seen, self.for_any_feature)
        return parts

    def blended(self, blend: Array) -> tuple[Weights, Array]:
        """The weights and the bias that give the blended scores of a text's unit vector.

        They are written over the SVM's, so this is the fit's last use.
        """
        of_svm, of_complement, of_multinomial, _ = blend.tolist()
        weights = self.complement * of_complement + self.multinomial * of_multinomial
        bias, common = blend @ self.biases, self.for_any_feature * of_complement
        if not isinstance(self.margins, np.ndarray):
            # The common part would fill a sparse array, so every text gets a mean text's share.
            return (weights + self.margins * of_svm).tocsr(), bias + common * self.mean_mass
        added, weights = weights.tocoo(), self.margins
        weights *= of_svm
        weights += common.astype(np.float32)
        weights[added.row, added.col] += added.data
        return weights, bias


def _text_counts(counts: Rows, targets: Targets, width: int) -> Weights:
    """In how many of each column's texts every feature occurs."""
    return targets.sums(counts._replace(values=np.ones(len(counts.columns), np.float32)), width)


def solve_svm(targets: Targets, vectors: Rows, width: int, columns: range) -> Array:
    table = new_table(width + 1, len(columns))
    duals = np.zeros((len(targets.rows), len(columns)), np.float32)
    places, costs = targets.columns - columns.start, svm.COST * targets.trust
    for order in svm.passes(len(targets.rows)):
        descend(*vectors, targets.rows, places, costs, order, duals, table)
    return table
