"""Whether `find_duplicates` finds all pairs, and whether what it drops is safe to drop."""

import random
import re
from collections.abc import Iterator

import numpy as np

from benchmarks import reposts
from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.planting import edited
from wenheng import find_duplicates

_PLANTED = 500
_SAMPLE = 2000
_CHANGES_EACH = 5
_BRUTE_FORCE_ROWS = 4000
_FIRST_LINE = "每日观察 第218期 2023年5月9日 星期二\n"
_OWN_CREDITS = re.compile(
    r"^\w{2,14}\d日[电讯]\s*(\([^)]{2,40}\))?|(\(完\)|\(\w{0,12}记者[^()。，]+\))?\s*【编辑:\w+】$"
)
_PLAIN = "the cosine alone"


def run(corpora: Corpora) -> Iterator[Line]:
    articles, headlines = corpora.articles(), corpora.headlines()
    for name, texts in (("articles", articles), ("reviews", corpora.column("waimai10k/all"))):
        for threshold in (0.5, 0.8):
            yield _brute_force(name, texts[:_BRUTE_FORCE_ROWS], threshold)
    yield from _planted(articles)
    yield from _dropping(corpora)
    for measure, texts, is_wrong in (
        ("dropped articles that share under 30% of their 5-character runs", articles, _unrelated),
        ("dropped headlines whose digits differ from the kept one's", headlines, _other_digits),
    ):
        shares = []
        for safe in (True, False):
            keepers = find_duplicates(texts, safe=safe).duplicate_of
            drops = [(texts[k], t) for k, t in zip(keepers, texts, strict=True) if k is not None]
            shares.append(f"{sum(is_wrong(*drop) for drop in drops)} of {len(drops)}")
        yield Line(measure, shares[0], f"{_PLAIN}: {shares[1]}")


def _brute_force(name: str, texts: list[str], threshold: float) -> Line:
    found = find_duplicates(texts, threshold)
    vectors = found.vectors()
    reached = np.triu((vectors @ vectors.T).toarray().round(10) >= threshold, 1)
    ours, expected = sorted(list(pair[:2]) for pair in found.pairs()), np.argwhere(reached).tolist()
    return Line(
        f"pairs at {threshold}, {len(texts):,} {name}",
        f"{len(ours):,}",
        f"brute force: {len(expected):,}",
        "equal" if ours == expected else "NOT EQUAL",
    )


def _planted(articles: list[str]) -> Iterator[Line]:
    rng = random.Random(1)
    # The weights were chosen on the first half.
    rows = rng.sample(range(len(articles) // 2, len(articles)), _PLANTED)

    def with_any_han(text: str) -> str:
        return "".join(chr(rng.randint(0x4E00, 0x9FA5)) if rng.random() < 0.05 else c for c in text)

    planted = list(zip(rows, range(len(articles), len(articles) + _PLANTED), strict=True))
    for how, edit in (
        ("replaced, dropped or added", lambda text: edited(text, 0.05, rng)),
        ("replaced by any Han character", with_any_han),
    ):
        copies = [_FIRST_LINE + edit(articles[row]) for row in rows]
        pairs = {pair[:2] for pair in find_duplicates(articles + copies).pairs()}
        measure = f"articles with a new first line and one character in 20 {how}, found as pairs"
        yield Line(measure, f"{len(pairs.intersection(planted))} of {_PLANTED}")


def _dropping(corpora: Corpora) -> Iterator[Line]:
    rng = random.Random(2)
    # The patterns were written beside the first half of the articles, and the training sets.
    articles = corpora.articles()
    articles = rng.sample(articles[len(articles) // 2 :], _SAMPLE)
    own = [(text, _OWN_CREDITS.sub("", text)) for text in articles]
    yield _share("articles without their own credits", [pair for pair in own if len(set(pair)) > 1])
    articles = list(map(reposts.without_dateline, articles))
    chinese = reposts.CREDITS, reposts.CHINESE_LAYOUTS, reposts.UNSEEN_CREDITS
    english = reposts.ENGLISH_CREDITS, reposts.ENGLISH_LAYOUTS, reposts.UNSEEN_ENGLISH_CREDITS
    headlines = rng.sample(corpora.column("nlpcc2017-headlines/all"), _SAMPLE)
    sentences = corpora.column("stsb-en/dev", "a") + corpora.column("clough-stevenson/docs")
    for name, texts, own_words, (credits, layouts, unseen) in (
        ("articles", articles, list(map(reposts.prose, articles)), chinese),
        ("headlines", headlines, headlines, chinese),
        ("English texts", sentences, sentences, english),
    ):
        for what, pairs in (
            ("one word changed", reposts.changed_copies(own_words * _CHANGES_EACH, credits, rng)),
            ("another layout and a credit", reposts.reposts(texts, credits, layouts, rng)),
            ("an unseen layout", reposts.reposts(texts, ["{}"], reposts.UNSEEN_LAYOUTS, rng)),
            ("an unseen credit", reposts.reposts(texts, unseen, layouts, rng)),
        ):
            yield _share(f"{name} with {what}", list(pairs))


def _share(what: str, pairs: list[tuple[str, str]]) -> Line:
    dropped = reposts.dropped(pairs)
    return Line(
        f"{what}, dropped", f"{sum(dropped):,} of {len(dropped):,} ({np.mean(dropped):.1%})"
    )


def _unrelated(kept: str, dropped: str) -> bool:
    runs = {dropped[start : start + 5] for start in range(len(dropped) - 4)}
    return sum(run in kept for run in runs) < 0.3 * len(runs)


def _other_digits(kept: str, dropped: str) -> bool:
    return re.findall(r"\d+", kept) != re.findall(r"\d+", dropped)
