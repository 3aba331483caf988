"""`find_duplicates` at 0.8, from a list of strings to every pair and the safe groups."""

from collections.abc import Iterator
from functools import partial

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs
from benchmarks.similarity_peers import SPARSE_DOT, minhash_pairs, sparse_dot_pairs
from wenheng import find_duplicates

THRESHOLD = 0.8
# Two sets of one size and equal weights have a cosine of 0.8 at a Jaccard index of 0.67. A lower
# one is kinder to MinHash's recall.
JACCARD = 0.6


def pairs_alone(texts: list[str], threshold: float = THRESHOLD) -> set[tuple[int, int]]:
    return {pair[:2] for pair in find_duplicates(texts, threshold).pairs()}


def pairs_and_groups(texts: list[str], threshold: float = THRESHOLD) -> tuple[int, int]:
    found = find_duplicates(texts, threshold)
    return sum(1 for _ in found.pairs()), len(found.groups)


def safe_groups(texts: list[str]) -> list[list[int]]:
    return find_duplicates(texts).groups


def run(corpora: Corpora) -> Iterator[Line]:
    for name, texts in (("articles", corpora.articles()), ("headlines", corpora.headlines())):
        pairs, groups, sparse_dot, minhash = best_runs(
            partial(pairs_alone, texts),
            partial(pairs_and_groups, texts),
            partial(sparse_dot_pairs, texts, THRESHOLD),
            partial(minhash_pairs, texts, JACCARD),
        )
        exact = pairs_alone(texts)
        recall = len(exact & minhash_pairs(texts, JACCARD)) / len(exact)
        for what, ours, peer_name, peer in (
            ("pairs", pairs, SPARSE_DOT, sparse_dot),
            ("pairs and safe groups", groups, SPARSE_DOT, sparse_dot),
            ("pairs", pairs, f"rjieba + rensa MinHash, finding {recall:.0%} of ours", minhash),
        ):
            measure = f"{what}, {len(texts):,} {name}"
            ratio = f"{peer.seconds / ours.seconds:.1f}x"
            yield Line(measure, str(ours), f"{peer_name}: {peer}", ratio)
