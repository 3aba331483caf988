"""Segmentation and vectors, from a list of strings."""

import logging
import random
from collections.abc import Callable, Iterator

import jieba
import rjieba
from opencc import OpenCC
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs, race
from benchmarks.processes import run_python
from wenheng import Analyzer, Vectorizer, segment
from wenheng.core.threads import thread_limit

PEER = "rjieba + TfidfVectorizer"
_LOAD_ARTICLES = """
import json
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
"""


def run(corpora: Corpora) -> Iterator[Line]:
    articles, headlines = corpora.articles(), corpora.headlines()
    jieba.setLogLevel(logging.ERROR)
    for name, texts in (("articles", articles), ("100,000 headlines", headlines)):
        yield from _matrix(name, texts)
        yield _segment_many(name, texts)

    some = headlines[:20_000]
    for name, cut in (("jieba", jieba.lcut), ("rjieba", rjieba.cut)):
        yield race(
            "segment, 20,000 headlines, one a call", _each(segment, some), name, _each(cut, some)
        )

    traditional = list(map(OpenCC("s2t").convert, articles[:3000]))
    yield from _matrix("3,000 articles in traditional script", traditional)
    english = corpora.column("inspec/dev") + corpora.column("banking77/train")
    yield race(
        "matrix, English, two threads",
        lambda: Vectorizer().fit_transform(english * 20),
        "TfidfVectorizer",
        lambda: TfidfVectorizer().fit_transform(english * 20),
    )
    yield _many_user_words(articles[:3000])
    yield from _linear_time(articles)
    yield _memory(corpora)


def _each(cut: Callable[[str], list[str]], texts: list[str]) -> Callable[[], None]:
    def work() -> None:
        for text in texts:
            cut(text)

    return work


def _matrix(name: str, texts: list[str]) -> Iterator[Line]:
    def on_one_thread() -> object:
        with thread_limit(1):
            return Vectorizer().fit_transform(texts)

    *ours, peer = best_runs(
        on_one_thread,
        lambda: Vectorizer().fit_transform(texts),
        lambda: TfidfVectorizer(analyzer=rjieba.cut).fit_transform(texts),
    )
    for threads, our_run in zip(("one thread", "two threads"), ours, strict=True):
        ratio = f"{peer.seconds / our_run.seconds:.1f}x"
        yield Line(f"matrix, {name}, {threads}", str(our_run), f"{PEER}: {peer}", ratio)


def _segment_many(name: str, texts: list[str]) -> Line:
    return race(
        f"segment_many, {name}",
        lambda: Analyzer().segment_many(texts),
        "rjieba",
        lambda: [rjieba.cut(text) for text in texts],
    )


def _many_user_words(texts: list[str]) -> Line:
    joined, chance = "".join(texts), random.Random(0)
    starts = (chance.randrange(len(joined)) for _ in range(200_000))
    words = [word for start in starts if (word := joined[start : start + 4]).isalpha()][:100_000]
    analyzer = Analyzer(words)
    return race(
        f"matrix, 3,000 articles, {len(analyzer.words):,} user words",
        lambda: Vectorizer(analyzer=analyzer).fit_transform(texts),
        f"{PEER} with none",
        lambda: TfidfVectorizer(analyzer=rjieba.cut).fit_transform(texts),
    )


def _linear_time(articles: list[str]) -> Iterator[Line]:
    whole = "".join(articles)
    unbroken = "".join(filter(str.isalpha, whole[:2_000_000]))[:1_000_000]
    for name, text in (
        ("all articles as one text", whole),
        ("a million unbroken characters", unbroken),
    ):
        full, tenth = best_runs(
            lambda text=text: Vectorizer().fit_transform([text]),
            lambda text=text: Vectorizer().fit_transform([text[: len(text) // 10]]),
        )
        growth = f"{full.seconds / tenth.seconds:.1f} times the time"
        yield Line(f"matrix, {name}", str(full), f"a tenth of it: {tenth}", growth)


def _memory(corpora: Corpora) -> Line:
    path = (corpora.folder / "news-articles/2023.jsonl").resolve()
    ours = run_python(
        _LOAD_ARTICLES + "import wenheng; wenheng.Vectorizer().fit_transform(texts)", path
    )
    peer = run_python(
        _LOAD_ARTICLES + "import rjieba, sklearn.feature_extraction.text as text\n"
        "text.TfidfVectorizer(analyzer=rjieba.cut).fit_transform(texts)",
        path,
    )
    return Line(
        "matrix, articles, peak memory of the whole process",
        f"{ours.megabytes:.0f} MB",
        f"{PEER}: {peer.megabytes:.0f} MB",
        f"{ours.megabytes / peer.megabytes:.2f} of it",
    )
