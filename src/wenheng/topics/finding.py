"""`find_topics`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wenheng.core.columns import check_ordered
from wenheng.core.errors import InputError, check_choice, check_count, check_length
from wenheng.keywords.groups import number_groups
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, as_list
from wenheng.text.boilerplate import without_boilerplate
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.topics.clustering import cluster
from wenheng.topics.dates import read_dates
from wenheng.topics.passages import Passages, clauses_of, without_empty_answers
from wenheng.topics.results import Grouping, Topics, by_size
from wenheng.topics.trends import PERIODS, Timeline, timeline_of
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
    timeline, grouping = _timeline(dates, period, len(texts)), _grouping(groups, len(texts))
    passages = Passages(texts, without_boilerplate(texts), np.arange(len(texts)))
    if clauses:
        passages = clauses_of(passages)
    found = cluster(without_empty_answers(passages.clean, options.analyzer), count, options)
    assigned, _ = by_size(found.labels, passages.rows)
    return Topics(
        passages, len(texts), clauses, timeline, grouping, options, assigned, found.typicality
    )


def _timeline(dates: Iterable[Any] | None, period: str | None, text_count: int) -> Timeline | None:
    if period is not None:
        check_choice("period", period, PERIODS)
        if dates is None:
            raise InputError("needs dates", about="period", advice="give them with {dates}")
    if dates is None:
        return None
    moments = read_dates(dates)
    check_length("dates", len(moments), text_count)
    return timeline_of(moments, period)


def _grouping(groups: Iterable[Any] | None, text_count: int) -> Grouping | None:
    if groups is None:
        return None
    names, numbers = number_groups(groups)
    check_length("groups", len(numbers), text_count)
    return Grouping(names, numbers, np.bincount(numbers[numbers >= 0]))
