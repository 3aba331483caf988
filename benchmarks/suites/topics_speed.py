"""From raw headlines to a topic for each."""

from collections.abc import Iterator

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, race, run_once
from benchmarks.topic_peers import k_means, tf_idf
from wenheng import find_topics

COUNT = 20


def run(corpora: Corpora) -> Iterator[Line]:
    texts = corpora.headlines(100_000)
    yield race(
        f"{COUNT} topics in 100,000 headlines, ours with names and keywords",
        lambda: find_topics(texts, COUNT),
        "rjieba + TfidfVectorizer + KMeans",
        lambda: k_means(tf_idf(texts), COUNT),
    )
    texts = corpora.headlines(1_000_000)
    yield Line("topics in 1,000,000 headlines", str(run_once(lambda: find_topics(texts))))
