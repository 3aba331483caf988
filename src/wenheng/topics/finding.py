"""`find_topics`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wenheng.core.columns import check_ordered
from wenheng.core.errors import check_count
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, as_list
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.topics.clustering import Clustering
from wenheng.topics.passages import passages_of, without_empty_answers
from wenheng.topics.results import Topics, by_size
from wenheng.topics.splits import by_group, by_period
from wenheng.vectors.options import Idf, Options


def find_topics(
    texts: Texts,
    count: int | None = None,
    *,
    clauses: bool = False,
    dates: Iterable[Any] | None = None,
    period: str | None = None,
    groups: Iterable[Any] | None = None,
    analyzer: Analyzer | None = None,
    stop_words: StopList | None = None,
    synonyms: SynonymList | None = None,
    idf: Idf | None = None,
) -> Topics:
    """What these texts are about, and how many are about each thing. Every run gives the same.

    Args:
        count: How many topics to look for. By default, the texts decide.
        clauses: Give each clause a topic, so that one review can count under several.
        dates: A date for each text, in any usual form, for the topics' trends.
        period: "hour", "day", "week", "month", "quarter" or "year". By default, the dates decide.
        groups: A value for each text, such as its shop, for each group's mix of topics.
        analyzer, stop_words, synonyms, idf: As in every job; see `Options`.
    """
    if count is not None:
        check_count("count", count)
    check_ordered(texts, "texts")
    options = Options(analyzer, stop_words, synonyms, idf)
    texts = as_list(texts)
    timeline, grouping = by_period(dates, period, len(texts)), by_group(groups, len(texts))
    passages = passages_of(texts, clauses=clauses)
    clustering = Clustering(without_empty_answers(passages.clean, options.analyzer), count, options)
    found = clustering.found
    # Of two topics with as many texts, the one with more clauses comes first.
    by_passages, _ = by_size(found.labels, np.arange(len(found.labels)))
    assigned, _ = by_size(by_passages, passages.rows)
    return Topics(
        passages, len(texts), clauses, timeline, grouping, options, clustering, found, assigned
    )
