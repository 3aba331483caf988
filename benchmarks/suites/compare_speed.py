"""`compare_pairs`, from two lists of strings to their scores."""

from collections.abc import Iterator
from functools import partial

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, race
from benchmarks.similarity_peers import pair_scores, word_vectorizer
from wenheng import Comparison, compare, compare_pairs
from wenheng.similarity.overlap import WordedText, worded
from wenheng.vectors.options import Options

PEER = "rjieba + TfidfVectorizer"


def run(corpora: Corpora) -> Iterator[Line]:
    def sides(file: str) -> tuple[list[str], list[str]]:
        return corpora.column(file, "a"), corpora.column(file, "b")

    def halves(texts: list[str]) -> tuple[list[str], list[str]]:
        return texts[:-1:2], texts[1::2]

    english = halves(corpora.column("banking77/train"))
    for name, (left, right), peer_name, vectorizer in (
        ("LCQMC", sides("lcqmc/dev"), PEER, word_vectorizer()),
        ("Chinese STS-B", sides("stsb-zh/train"), PEER, word_vectorizer()),
        ("headlines", halves(corpora.headlines()), PEER, word_vectorizer()),
        ("articles", halves(corpora.articles()[:4000]), PEER, word_vectorizer()),
        ("English", english, PEER, word_vectorizer()),
        ("English", english, "TfidfVectorizer alone", TfidfVectorizer()),
    ):
        yield race(
            f"compare_pairs, {len(left):,} pairs, {name}",
            partial(compare_pairs, left, right),
            peer_name,
            partial(pair_scores, vectorizer, left, right),
        )

    texts = ["\n".join(corpora.articles()[:30]), *corpora.headlines(1000)]
    (explained,) = best_runs(lambda: Comparison(texts).to_table(0, range(1, 1001), terms=5))
    yield Line(
        f"terms of 1,000 rows against a text of {len(texts[0]):,} characters", str(explained)
    )

    book = "\n".join(corpora.articles())[:3_000_000]
    books = [book, book.replace("的", "地")]
    (explained,) = best_runs(lambda: Comparison(books).to_table(terms=5))
    yield Line(f"terms of two near-identical books of {len(book):,} characters", str(explained))

    (marked,) = best_runs(lambda: WordedText.missing_from(*worded(books, Options())))
    yield Line("the words that one of those books lacks, for marking", str(marked))

    pairs = list(zip(*sides("lcqmc/dev"), strict=True))[:500]
    yield race(
        f"compare, {len(pairs)} pairs, one a call",
        lambda: [compare(a, b) for a, b in pairs],
        PEER,
        lambda: [pair_scores(word_vectorizer(), [a], [b]) for a, b in pairs],
    )
