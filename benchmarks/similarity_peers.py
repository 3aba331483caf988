"""Similarity as users glue it together today."""

from collections.abc import Callable

import numpy as np
import rjieba
from rensa import RMinHash, RMinHashLSH
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

SPARSE_DOT = "rjieba + TfidfVectorizer + sparse_dot_topn"
_PERMUTATIONS, _BANDS = 128, 32


def word_vectorizer(cut: Callable[[str], list[str]] = rjieba.cut, **options) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer=cut, **options)


def pair_scores(vectorizer: TfidfVectorizer, left: list[str], right: list[str]) -> np.ndarray:
    matrix = vectorizer.fit_transform(left + right)
    return np.asarray(matrix[: len(left)].multiply(matrix[len(left) :]).sum(axis=1)).ravel()


def sparse_dot_pairs(texts: list[str], threshold: float) -> object:
    """Only each row's best 100, so less than every pair."""
    matrix = word_vectorizer(sublinear_tf=True, dtype=np.float32).fit_transform(texts)
    return sp_matmul_topn(matrix, matrix.T.tocsr(), top_n=100, threshold=threshold, n_threads=2)


def minhash_flags(texts: list[str]) -> list[bool]:
    """Which texts have a near duplicate, by rensa's fastest bulk calls. It names no group."""
    digests = RMinHash.digest_matrix_from_token_sets_rho(map(rjieba.cut, texts), _PERMUTATIONS, 0)
    return RMinHashLSH(0.8, _PERMUTATIONS, 8).query_duplicate_flags_matrix_one_shot(digests)


def minhash_pairs(texts: list[str], jaccard: float) -> set[tuple[int, int]]:
    """The pairs whose sets of words have about this Jaccard index or more."""
    index = RMinHashLSH(jaccard, _PERMUTATIONS, _BANDS)
    hashes, pairs = [], set()
    for row, text in enumerate(texts):
        hashes.append(ours := RMinHash(_PERMUTATIONS, 0))
        ours.update(rjieba.cut(text))
        candidates = index.query(ours)
        pairs.update((other, row) for other in candidates if ours.jaccard(hashes[other]) >= jaccard)
        index.insert(row, ours)
    return pairs
