"""How well `compare_pairs` agrees with people's scores.

The weights were chosen on stsb-zh/train and on the even rows of the other two sets. These figures
are from the rest.
"""

from collections.abc import Iterator

import rjieba
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.similarity_peers import pair_scores, word_vectorizer
from wenheng import compare_pairs

_SETS = {
    "Chinese STS-B": ("stsb-zh/dev", slice(None)),
    "English STS-B": ("stsb-en/dev", slice(1, None, 2)),
    "LCQMC": ("lcqmc/dev", slice(1, None, 2)),
}


def run(corpora: Corpora) -> Iterator[Line]:
    for name, (file, held_out) in _SETS.items():
        left, right, truth = (corpora.column(file, key)[held_out] for key in ("a", "b", "score"))
        peers = {
            "words": TfidfVectorizer() if "English" in name else word_vectorizer(_words),
            "characters": TfidfVectorizer(analyzer="char"),
            "1-2 characters": TfidfVectorizer(analyzer="char", ngram_range=(1, 2)),
            "2-4 characters in words": TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4)),
        }
        theirs = {
            kind: spearmanr(pair_scores(vectorizer, left, right), truth).statistic
            for kind, vectorizer in peers.items()
        }
        ours = spearmanr(compare_pairs(left, right), truth).statistic
        plain = max("words", "characters", key=theirs.__getitem__)
        for kind in dict.fromkeys((plain, max(theirs, key=theirs.__getitem__))):
            peer = f"TfidfVectorizer, {kind}: {theirs[kind]:.3f}"
            yield Line(f"Spearman, {name}", f"{ours:.3f}", peer, f"{ours - theirs[kind]:+.3f}")


def _words(text: str) -> list[str]:
    return [word for word in rjieba.cut(text.lower()) if any(map(str.isalnum, word))]
