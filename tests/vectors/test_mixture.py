"""The mixture's compiled sweep against its formula, and the grouping of several starts."""

import numpy as np
import pytest
from numba.extending import is_jitted
from scipy.sparse import csr_matrix

from wenheng.vectors import mixture_kernels
from wenheng.vectors.mixture import SHARPNESS, Anchors, Mixture, unit_vectors
from wenheng.vectors.mixture_starts import group_components, run_starts, summed
from wenheng.vectors.weighting import Rows

WIDTH = 120


def planted(sizes, seed=0):
    """Counts in which each class favours its own twenty features, and each row's class."""
    random = np.random.default_rng(seed)
    classes = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    counts = csr_matrix(random.poisson(0.02 + 0.4 * (np.arange(WIDTH) // 20 == classes[:, None])))
    return Rows(
        counts.indptr.astype(np.int64), counts.indices, counts.data.astype(np.int32)
    ), classes


def random_mixture(count, anchors=None):
    vectors = unit_vectors(planted([50, 50, 50])[0], np.ones(WIDTH))
    memberships = np.random.default_rng(0).dirichlet(np.full(count, 0.3), 150)
    mixture = Mixture(vectors, WIDTH, np.arange(150), memberships, anchors)
    return mixture, vectors.to_csr(WIDTH).toarray()


@pytest.mark.parametrize("count", [2, 8, 11])
def test_a_row_is_scored_against_the_other_rows(count):
    mixture, dense = random_mixture(count)
    sums = dense.T @ mixture.memberships
    scales = sums.sum(axis=0).mean() / sums.sum(axis=0) / mixture_kernels.SMOOTHING
    others = sums - dense[:, :, None] * mixture.memberships[:, None, :]
    scores = np.einsum("rf,rfc->rc", dense, np.log2(1 + others * scales))
    scores -= scores.mean(axis=1, keepdims=True)
    assert mixture.logits == pytest.approx(scores * SHARPNESS / scores.std(), abs=0.15)


def test_the_sums_follow_the_members_and_anchors_stay_where_they_are_allowed():
    allowed = np.array([[True, False, False], [False, True, True]])
    mixture, dense = random_mixture(3, Anchors(allowed, np.array([5.0, 2.0])))
    memberships = mixture.settle(10).memberships
    trust = np.r_[5, 2, np.ones(148)][:, None]
    assert mixture.sums == pytest.approx(dense.T @ (memberships * trust), abs=1e-3)
    assert memberships.sum(axis=1) == pytest.approx(1)
    assert not memberships[:2][~allowed].any()


def test_components_can_be_held_at_unequal_sizes():
    shares = np.array([0.6, 0.3, 0.1])
    memberships = random_mixture(3)[0].hold(shares, 15).memberships
    assert memberships.mean(axis=0) == pytest.approx(shares, abs=0.02)


def test_scoring_other_texts_changes_nothing():
    mixture = random_mixture(3)[0].settle(5)
    before = mixture.sums.copy()
    mixture.logits_of(unit_vectors(planted([9, 9], seed=1)[0], np.ones(WIDTH)))
    assert (mixture.sums == before).all()


@pytest.mark.parametrize("count", [None, 4])
def test_groups_of_components_recover_classes_of_unequal_size(count):
    counts, classes = planted([500, 200, 80, 50])
    starts = run_starts(counts, np.ones(WIDTH), np.arange(len(classes)), [16] * 4)
    found = summed(starts.memberships, group_components(starts.memberships, count, 0.08))
    table = np.eye(4)[classes].T @ np.eye(found.shape[1])[found.argmax(axis=1)]
    assert table.max(axis=0).sum() > 0.95 * len(classes)
    assert (table.max(axis=1) > 0.9 * table.sum(axis=1)).all()


def test_each_kernel_compiles_once():
    random_mixture(2, Anchors(np.eye(2, dtype=bool), np.ones(2)))[0].settle(1).hold(np.ones(2) / 2)
    kernels = [each for each in vars(mixture_kernels).values() if is_jitted(each)]
    compiled = [each for each in kernels if not each.targetoptions.get("forceinline")]
    assert [each.__name__ for each in compiled if len(each.signatures) > 1] == []
