"""Planted passages, and Clough and Stevenson's answers at four levels of copying.

The matching was tuned on articles from 6,000 on, abstracts from 250 on and other seeds, so the
texts planted here are held out. The bands were first chosen on tasks a and b. That choice flagged 6
original answers of tasks c to e, so it was made again on a to c. Of d and e, only the totals of
that first run had been seen.

"Original" means not taken from the source. Several such answers share whole sentences with one
another, and a check against each other flags them.
"""

import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.planting import plant, precision_and_recall
from wenheng.similarity.copies import check_copies, find_copies

SEED = 1
SHARED_RUN = 15


def run(corpora: Corpora) -> Iterator[Line]:
    articles = corpora.articles()[:6000]
    abstracts = corpora.column("inspec/dev")[:250]
    collections = (
        ("unrelated articles", _unrelated(articles), 200, False),
        ("articles as they come, whose own reused passages count as errors", articles, 200, False),
        # A match never holds part of a word, so those parts count as missed.
        ("English abstracts, cut inside words", abstracts, 70, False),
        ("English abstracts, cut between words", abstracts, 70, True),
    )
    for name, texts, count, whole_words in collections:
        for one_in in (20, 10):
            planted = plant(texts, count, 1 / one_in, SEED, whole_words=whole_words)
            copies = find_copies(planted.texts, planted.sources)
            yield Line(
                f"passages planted in {name}, 1 character in {one_in} edited",
                "precision {:.3f}, recall {:.3f}".format(*precision_and_recall(planted, copies)),
            )
    yield from _clough_and_stevenson(corpora)


def _unrelated(articles: list[str]) -> list[str]:
    """Articles that share no run of 15 letters, so that whatever else is found is an error."""
    seen: set[str] = set()
    kept = []
    for article in articles:
        letters = re.sub(r"\W", "", article)
        runs = {letters[i : i + SHARED_RUN] for i in range(len(letters) - SHARED_RUN + 1)}
        if seen.isdisjoint(runs):
            seen |= runs
            kept.append(article)
    return kept


def _clough_and_stevenson(corpora: Corpora) -> Iterator[Line]:
    rows = corpora.rows("clough-stevenson/docs")
    sources = [row["text"] for row in rows if row["id"].startswith("orig")]
    answers = [row for row in rows if not row["id"].startswith("orig")]
    for each_other, scope in ((False, "the sources"), (True, "the sources and each other")):
        check = check_copies([row["text"] for row in answers], sources, each_other=each_other)
        for tasks, part in (("abcde", "all tasks"), ("de", "tasks d and e")):
            total, flagged = Counter(), Counter()
            for row, finding in zip(answers, check.findings, strict=True):
                if row["task"] in tasks:
                    total[row["label"] != "non"] += 1
                    flagged[row["label"] != "non"] += finding.band in ("review", "high")
            yield Line(
                f"Clough and Stevenson against {scope}, {part}: flagged",
                f"{flagged[True]} of {total[True]} copied, "
                f"{flagged[False]} of {total[False]} original",
            )
