"""Finding topics to watch among the stored items, and changing those that are watched."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wenheng.core.errors import InputError
from wenheng.service.database import Database
from wenheng.service.items import Item, Items
from wenheng.service.learning.labels import Label, Labels
from wenheng.service.learning.lesson import STREAM_CHARACTERS, STREAM_ROWS
from wenheng.service.learning.trainer import Trainer
from wenheng.service.push.subscriptions import replace_topic
from wenheng.text.fixed_wording import without_fixed_wording
from wenheng.topics.finding import find_topics

# Fewer different texts than this show no topics worth the name.
MIN_TEXTS = 20
# A topic starts from this share of its items, and at most this many: more would drown judgements.
SEED_SHARE, MOST_SEEDS = 0.5, 20
# They are spread over this share of it, from the most typical on. Its centre is too narrow a start.
SEED_REACH = 0.8


class Suggestion(NamedTuple):
    name: str
    keywords: list[str]
    share: float
    seeds: list[Item]


class TopicEditor:
    def __init__(self, database: Database, labels: Labels, trainer: Trainer) -> None:
        self._database, self._labels, self._trainer = database, labels, trainer
        self._items = Items(database)

    def suggest(self, count: int | None = None) -> list[Suggestion]:
        """The topics of the latest items that have none yet, largest first."""
        recent = self._items.recent(STREAM_ROWS, STREAM_CHARACTERS)
        labels = self._trainer.model.verdicts(list(recent), self._labels.judged).labels
        texts = [text for text, label in zip(recent, labels, strict=True) if not label]
        if len(texts) < MIN_TEXTS:
            return []
        found = find_topics(
            without_fixed_wording(texts), count, analyzer=self._trainer.recipe.analyzer()
        )
        suggestions = []
        for number, topic in enumerate(found.topics):
            wanted = min(MOST_SEEDS, max(len(topic.examples), round(SEED_SHARE * topic.size), 1))
            ranked = found.typical(number, max(wanted, round(SEED_REACH * topic.size)))
            spread = dict.fromkeys(ranked[n * len(ranked) // wanted] for n in range(wanted))
            seqs = [recent[texts[row]] for row, _ in spread]
            seeds = sorted(self._items.at(seqs), key=lambda item: seqs.index(item.seq))
            share = topic.size / len(recent)
            suggestions.append(Suggestion(topic.name, topic.keywords, share, seeds))
        return suggestions

    def watch(self, seeds: Mapping[str, Iterable[str]]) -> None:
        """Start each topic from the items with these ids, train, and give the latest items theirs.

        That pushes nothing.
        """
        texts: dict[str, str] = {}
        for topic, ids in seeds.items():
            found = [item.content for item in self._items.with_ids(ids) if item.content]
            if not found:
                raise InputError(
                    "The items of “{name}” are gone. Look for topics again.", name=topic
                )
            texts |= dict.fromkeys(found, topic)
        self._labels.add_seeds(texts)
        self._trainer.retrain(force=True)
        latest = self._items.before(self._items.last() + 1, STREAM_ROWS)
        unfiled = [item for item in latest if not item.first_label]
        with self._labels.changing:  # So that no topic is renamed meanwhile.
            labels = self._trainer.model.verdicts([item.content for item in unfiled], {}).labels
            rows = zip(labels.tolist(), (item.seq for item in unfiled), strict=True)
            with self._database.write() as transaction:
                transaction.executemany(
                    "UPDATE items SET label = ? WHERE seq = ? AND label = ''",
                    [row for row in rows if row[0] in seeds],
                )

    def replace(self, old: str, new: Label) -> None:
        """Rename a topic, merge it into another, or with None delete it, all in one transaction."""
        if old == new:
            return
        with self._trainer.replacing(old, new) as transaction:
            replace_topic(transaction, old, new)
            transaction.execute("UPDATE items SET label = ? WHERE label = ?", (new or "", old))
