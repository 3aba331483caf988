"""`find_copies` beside jieba's segmentation alone, and on inputs that tempt quadratic work."""

from collections.abc import Iterator

import jieba

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, race
from wenheng.similarity.copies import find_copies


def run(corpora: Corpora) -> Iterator[Line]:
    articles = corpora.articles()
    essays = articles[:2000]
    jieba.initialize()
    yield race(
        f"`find_copies` among {len(essays):,} articles",
        lambda: find_copies(essays),
        "jieba, segmenting only",
        lambda: [jieba.lcut(essay) for essay in essays],
    )

    longest = "\n".join(articles)
    essay = next(article for article in articles if len(article) > 1000)[:1000]
    book = longest[:3_000_000]
    books = [book, book.replace("的", "地")]
    hard = {
        f"two near-identical books of {len(book):,} characters": lambda: find_copies(books),
        f"among all {len(articles):,} articles": lambda: find_copies(articles),
        "among 500 identical essays": lambda: find_copies([essay] * 500),
        "among 2,000 identical essays": lambda: find_copies([essay] * 2000),
        "two texts of one sentence 20,000 times": lambda: find_copies([essay[:50] * 20_000] * 2),
        f"100 articles against one source of {len(longest):,} characters": lambda: find_copies(
            essays[:100], [longest]
        ),
    }
    for name, work in hard.items():
        yield Line(f"`find_copies`, {name}", str(best_runs(work)[0]))
