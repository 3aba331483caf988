"""From raw text to lists of keywords, beside `jieba.analyse` and its fastest drop-in."""

from collections.abc import Iterator

import jieba.analyse
from jieba_fast_dat.analyse import extract_tags

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, Work, best_runs, race
from wenheng import IdfTable, KeywordExtractor, extract_keywords

PEER = "jieba-fast-dat"


def run(corpora: Corpora) -> Iterator[Line]:
    articles, headlines = corpora.articles()[:5000], corpora.headlines(50_000)
    size = (
        f"{len(articles):,} articles, {sum(len(text.encode()) for text in articles) / 1e6:.0f} MB"
    )

    def peer(texts: list[str]) -> Work:
        return lambda: [extract_tags(text, 10, withWeight=True) for text in texts]

    default, plain = KeywordExtractor(), KeywordExtractor(plain=True)
    yield race(f"default, {size}", lambda: default.extract(articles), PEER, peer(articles))
    yield race(f"plain TF-IDF, {size}", lambda: plain.extract(articles), PEER, peer(articles))
    yield race(
        f"default, {len(headlines):,} headlines",
        lambda: default.extract(headlines),
        PEER,
        peer(headlines),
    )
    for name, texts in (("articles", articles[:1000]), ("headlines", headlines[:5000])):
        yield race(
            f"`extract_keywords`, {len(texts):,} {name} one at a time",
            lambda texts=texts: [extract_keywords(text) for text in texts],
            PEER,
            peer(texts),
        )
    yield race(
        "`extract_keywords`, 5,000 headlines one at a time, against jieba itself",
        lambda: [extract_keywords(text) for text in headlines[:5000]],
        "jieba",
        lambda: [jieba.analyse.extract_tags(t, 10, withWeight=True) for t in headlines[:5000]],
    )
    alone = {
        "`fit` and `extract`": lambda: KeywordExtractor().fit(articles).extract(articles),
        "`by_group`": lambda: default.by_group(
            articles, [row % 10 for row in range(len(articles))]
        ),
        "`IdfTable.update`": lambda: IdfTable().update(articles),
    }
    for name, work in alone.items():
        yield Line(f"{name}, {size}", str(best_runs(work)[0]))
