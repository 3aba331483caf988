"""`Topics`: what `find_topics` returns, its tables, and the edits that a user can make."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from numbers import Integral
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import check_ordered
from wenheng.core.errors import InputError, check_choice, check_count
from wenheng.core.tables import Table, of_one_type, row_names
from wenheng.text.batch import Texts, as_list
from wenheng.topics.clustering import Clustering, Clusters
from wenheng.topics.naming import keywords_of, names_of, samples_of
from wenheng.topics.passages import Passages, passages_of, without_empty_answers
from wenheng.topics.splits import Grouping, by_group, by_period
from wenheng.topics.trends import Timeline, Trend
from wenheng.vectors.options import Options

EXAMPLES = 3
VIEWS = ("topics", "texts", "clauses", "training", "trends", "groups")
_SEARCHED_FOR_EXAMPLES = 2000

TopicKey = int | str
"""A topic's number or its name."""


class Topic(NamedTuple):
    """One topic. `size` counts texts, reposts too, and `share` is their part of all the texts."""

    name: str
    keywords: list[str]
    size: int
    share: float
    examples: list[str]
    trend: Trend | None
    found_as: tuple[str, ...]  # Its name before any edit; after a merge, several.


@dataclass(frozen=True, repr=False, eq=False)
class Topics:
    """The topics of some texts, largest first. An edit returns new `Topics`, numbered afresh."""

    passages: Passages
    text_count: int
    by_clause: bool
    timeline: Timeline | None
    grouping: Grouping | None
    _options: Options
    _clustering: Clustering
    _found: Clusters
    _assigned: Array  # Each passage's topic after any edits, or -1.
    _names: Mapping[str, tuple[str, ...]] | None = None  # Once edited, with what each was found as.

    def __repr__(self) -> str:
        return f"<{len(self.topics)} topics in {self.text_count:,} texts>"

    @cached_property
    def topics(self) -> list[Topic]:
        """A topic's number is its position here."""
        samples = samples_of(self.passages.clean, self._members, self._options)
        keywords = keywords_of(samples, self._options)
        names = self._names or {name: (name,) for name in names_of(keywords, samples)}
        over_time: Any = self.timeline and self.counts(self.timeline)
        topics = []
        for number, (name, found_as) in enumerate(names.items()):
            size = len(self._rows[number])
            examples = [self.passages.typed[at] for at in self._typical(number, EXAMPLES)]
            trend = self.timeline and self.timeline.trend(over_time[number], len(names))
            words, share = list(keywords[number]), size / self.text_count
            topics.append(Topic(name, words, size, share, examples, trend, found_as))
        return topics

    @cached_property
    def labels(self) -> list[int | None]:
        """Each text's topic, or None. By clause, it is the one that most of its clauses have."""
        main = np.full(self.text_count, -1)
        rows, topics = self._pairs
        first = np.flatnonzero(np.diff(rows, prepend=-1))
        main[rows[first]] = topics[first]
        return [None if number < 0 else number for number in main.tolist()]

    @cached_property
    def all_labels(self) -> list[list[int]]:
        """All of each text's topics, the main one first. Only by clause can there be several."""
        found: list[list[int]] = [[] for _ in range(self.text_count)]
        for row, topic in zip(*(part.tolist() for part in self._pairs), strict=True):
            found[row].append(topic)
        return found

    @cached_property
    def typicality(self) -> list[float]:
        """How typical each text, or its best clause, is of its topic; 0 where it has none."""
        placed, best = self._assigned >= 0, np.full(self.text_count, -np.inf)
        np.maximum.at(best, self.passages.rows[placed], self._found.typicality[placed])
        scores: list[float] = np.nan_to_num(best, neginf=0).tolist()
        return scores

    def typical(self, topic: TopicKey, top: int = 10) -> list[tuple[int, str]]:
        """The most typical texts or clauses, without reposts, each after its text's position."""
        check_count("top", top)
        chosen = self._typical(self._number(topic), top)
        return [(int(self.passages.rows[at]), self.passages.typed[at]) for at in chosen]

    def counts(self, split: Timeline | Grouping) -> Array:
        """The number of texts of each topic, in each period or group."""
        width = len(split.names)
        counts = [np.bincount(split.numbers[r] + 1, minlength=width + 1)[1:] for r in self._rows]
        return np.array(counts, np.int64).reshape(len(counts), width)

    def rename(self, names: Mapping[TopicKey, str | None]) -> Topics:
        """Give topics new names. Those that then share a name merge, and None deletes one."""
        if not isinstance(names, Mapping):
            raise InputError(
                "must map topics to new names, and is {names!r:.40}", names=names, about="names"
            )
        new: list[str | None] = [topic.name for topic in self.topics]
        for topic, name in names.items():
            if name is not None and not (isinstance(name, str) and name.strip()):
                raise InputError("a topic's name is some text, not {name!r:.40}", name=name)
            new[self._number(topic)] = name and name.strip()
        kept = list(dict.fromkeys(filter(None, new)))
        joined = np.array([*(kept.index(name) if name else -1 for name in new), -1])
        assigned, order = by_size(joined[self._assigned], self.passages.rows)
        found_as: dict[str, tuple[str, ...]] = {kept[number]: () for number in order}
        for name, old in zip(new, self.topics, strict=True):
            if name:
                found_as[name] += old.found_as
        return replace(self, _assigned=assigned, _names=found_as)

    def merge(self, *topics: TopicKey, name: str | None = None) -> Topics:
        """Make one topic of these. It keeps the name of the first, unless it is given one."""
        if len(topics) < 2:
            raise InputError("name two topics or more to merge, as in merge(0, 3)")
        first = self.topics[self._number(topics[0])]
        return self.rename(dict.fromkeys(map(self._number, topics), name or first.name))

    def delete(self, *topics: TopicKey) -> Topics:
        """Leave these topics' texts with no topic."""
        return self.rename(dict.fromkeys(map(self._number, topics)))

    def apply(
        self,
        texts: Texts,
        *,
        dates: Iterable[Any] | None = None,
        period: str | None = None,
        groups: Iterable[Any] | None = None,
    ) -> Topics:
        """Sort other texts into these topics, as they are now named and merged.

        The result is about those texts alone, and lacks any topic that none of them has. A text
        that was among the first ones keeps its topic.
        """
        check_ordered(texts, "texts")
        texts = as_list(texts)
        timeline, grouping = by_period(dates, period, len(texts)), by_group(groups, len(texts))
        passages = passages_of(texts, clauses=self.by_clause)
        found = self._clustering.place(
            without_empty_answers(passages.clean, self._options.analyzer)
        )
        known = {passage: place for place, passage in enumerate(self.passages.clean)}
        places = np.array([known.get(passage, -1) for passage in passages.clean], np.int64)
        for new, old in zip(found, self._found, strict=True):
            new[places >= 0] = old[places[places >= 0]]
        edited = dict(zip(self._found.labels.tolist(), self._assigned.tolist(), strict=True))
        labels = np.array([edited.get(label, -1) for label in found.labels.tolist()], np.int64)
        assigned, order = by_size(labels, passages.rows)
        return replace(
            self,
            passages=passages,
            text_count=len(texts),
            timeline=timeline,
            grouping=grouping,
            _found=found,
            _assigned=assigned,
            _names={self.topics[number].name: self.topics[number].found_as for number in order},
        )

    def to_table(self, view: str = "topics", *, ids: Iterable[Any] | None = None) -> Table:
        """Columns for pandas, Polars or Arrow. `ids` name the texts, in place of their positions.

        Args:
            view: What a row is. "topics", "texts" and "clauses" are plain; "training" has a `text`
                and a `label`; "trends" and "groups" have each topic in each period or group.
        """
        check_choice("view", view, VIEWS)
        names = [topic.name for topic in self.topics]
        if view == "topics":
            return self._summary()
        if view == "trends":
            if self.timeline is None:
                raise InputError("there are no dates", advice="find topics with {dates}")
            return self._split_table("period", self.timeline)
        if view == "groups":
            if self.grouping is None:
                raise InputError("there are no groups", advice="find topics with {groups}")
            return self._split_table("group", self.grouping)
        ids = row_names(ids, self.text_count)
        if view == "texts":
            table: Table = {"id": list(ids)}
            table["topic"] = [None if n is None else names[n] for n in self.labels]
            if self.by_clause:
                table["topics"] = [[names[n] for n in own] for own in self.all_labels]
            return table
        labels = [None if n < 0 else names[n] for n in self._assigned.tolist()]
        if view == "training":
            return {"text": list(self.passages.typed), "label": labels}
        owners = [ids[row] for row in self.passages.rows.tolist()]
        return {"id": owners, "clause": list(self.passages.typed), "topic": labels}

    def _summary(self) -> Table:
        fields = ("size", "share", "keywords", "examples")
        table: Table = {"topic": [topic.name for topic in self.topics]}
        table |= {field: [getattr(topic, field) for topic in self.topics] for field in fields}
        if self.timeline:
            trends = [topic.trend or (None, None, None) for topic in self.topics]
            for place, name in enumerate(("trend", "earlier_share", "recent_share")):
                table[name] = [trend[place] for trend in trends]
        return table | {"found_as": [list(topic.found_as) for topic in self.topics]}

    def _split_table(self, column: str, split: Timeline | Grouping) -> Table:
        counts = self.counts(split)
        return {
            "topic": [topic.name for topic in self.topics for _ in split.names],
            column: of_one_type(split.names) * len(counts),
            "size": counts.ravel().tolist(),
            "share": (counts / np.maximum(split.sizes, 1)).ravel().tolist(),
        }

    def _number(self, topic: TopicKey) -> int:
        names = [each.name for each in self.topics]
        if isinstance(topic, Integral) and 0 <= int(topic) < len(names):
            return int(topic)
        if isinstance(topic, str) and topic in names:
            return names.index(topic)
        if likely := get_close_matches(str(topic), names, 1, 0.3):
            raise InputError(
                "there is no topic {topic!r:.60}; did you mean {likely!r}?",
                topic=topic,
                likely=likely[0],
            )
        raise InputError(
            "there is no topic {topic!r:.60}; there are {count}, from 0",
            topic=topic,
            count=len(names),
        )

    def _typical(self, number: int, top: int) -> list[int]:
        clean = self.passages.clean
        firsts: dict[str, int] = {}
        for member in map(int, self._members[number]):
            firsts.setdefault(clean[member], member)
            if len(firsts) == _SEARCHED_FOR_EXAMPLES:
                break
        ranked = list(firsts.values())
        if self.by_clause:  # The most typical of all is a bare keyword, which shows nothing.
            usual = median_low(map(len, firsts))
            ranked.sort(key=lambda member: len(clean[member]) < usual)
        return list(islice(self.passages.distinct(ranked), top))

    @cached_property
    def _members(self) -> list[Array]:
        """Each topic's passages, the most typical first."""
        order = np.lexsort((-self._found.typicality, self._assigned))
        return np.split(order, np.cumsum(np.bincount(self._assigned + 1)))[1:-1]

    @cached_property
    def _rows(self) -> list[Array]:
        return [np.unique(self.passages.rows[members]) for members in self._members]

    @cached_property
    def _pairs(self) -> tuple[Array, Array]:
        """Each text with each of its topics: by text, and then by how many clauses have it."""
        placed, width = self._assigned >= 0, max(len(self._members), 1)
        keys = self.passages.rows[placed] * width + self._assigned[placed]
        keys, first, counts = np.unique(keys, return_index=True, return_counts=True)
        return np.divmod(keys[np.lexsort((first, -counts, keys // width))], width)


def by_size(assigned: Array, rows: Array) -> tuple[Array, list[int]]:
    """Topics numbered by how many texts have them, and the number that each had before."""
    width, placed = int(assigned.max(initial=0)) + 1, assigned >= 0
    sizes = np.bincount(np.unique(rows[placed] * width + assigned[placed]) % width, minlength=width)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.full(width + 1, -1)
    numbers[order] = np.arange(len(order))
    return numbers[assigned], order.tolist()
