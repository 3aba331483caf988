"""The training labels: examples and seeds, overridden by the reviewer's judgements."""

import threading
import time
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

from wenheng.core.errors import InputError, NotFoundError
from wenheng.core.messages import LANGUAGES, speaking, tr
from wenheng.service.database import Database, Parameters, Transaction, insert_new

# None is "none of my topics".
Label = str | None
Example = tuple[str, Label]
# Runs in a judgement's transaction, with its text, its item, and the label that now holds.
Consequence = Callable[[Transaction, str, int | None, Label], None]
# How None is written in a training file.
NONE_IN_FILES = "none"


def as_label(name: str) -> Label:
    """None for what files call it, and for the name of the page's button in any language."""
    return None if _plain(name) in _names_of_none() else name


def check_name(name: str) -> None:
    if as_label(name) is None:
        raise InputError("“{name}” stands for none of the topics. Choose another name.", name=name)


class Labels:
    """Judgements are a log, and the latest on a text holds. So undoing one is deleting it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.changing = threading.Lock()
        rows = database.rows("SELECT text, label FROM judgements ORDER BY id")
        self.judged: dict[str, Label] = dict(map(tuple, rows))

    def topics(self) -> list[str]:
        """In the order in which they were made, so that each keeps its key on the page."""
        return [label for (label,) in self._database.rows("SELECT * FROM topics ORDER BY rowid")]

    def add_topic(self, label: str) -> None:
        check_name(label)
        self._database.execute("INSERT OR IGNORE INTO topics VALUES (?)", [label])

    def check_topics(self, labels: Iterable[str]) -> None:
        topics = self.topics()
        for label in labels:
            if label not in topics:
                raise InputError(
                    "There is no topic “{name}”. The topics are: {topics}",
                    name=label[:60],
                    topics=", ".join(topics)[:300],
                )

    @contextmanager
    def replacing(self, old: str, new: Label) -> Iterator[Transaction]:
        """Rename a topic, merge it into another, or with None make it none of the topics.

        The block joins the transaction, for all else that names the topic.
        """
        with self.changing:
            self.check_topics([old])
            if new is not None and new not in self.topics():
                check_name(new)
            before = self.judged
            try:
                with self._database.write() as transaction:
                    # A renamed topic keeps its row, and so its key on the page.
                    renaming = "UPDATE OR IGNORE topics SET label = ? WHERE label = ?"
                    if new is None:
                        transaction.execute("DELETE FROM seeds WHERE label = ?", [old])
                    else:
                        transaction.execute(renaming, (new, old))
                    transaction.execute("DELETE FROM topics WHERE label = ?", [old])
                    for table in ("examples", "seeds", "judgements"):
                        update = f"UPDATE {table} SET label = ? WHERE label = ?"
                        transaction.execute(update, (new, old))
                    self.judged = {text: new if was == old else was for text, was in before.items()}
                    yield transaction
            except BaseException:
                self.judged = before
                raise

    def examples(self) -> list[Example]:
        return list(map(tuple, self._database.rows("SELECT text, label FROM examples")))

    def replace_examples(self, transaction: Transaction, examples: Sequence[Example]) -> None:
        """A row with no text only names a topic.

        The same command often starts the service again, and must undo no change of topics.
        """
        given = [(text.strip(), label) for text, label in examples if text.strip()]
        before = transaction.execute("SELECT text, file_label, label FROM examples").fetchall()
        names = {written: now for _, written, now in before}
        if given != [row[:2] for row in before]:
            # Another file may use today's names, as an export does, or bring a deleted topic back.
            taken = self.topics()
            names = {written: now for written, now in names.items() if now and written not in taken}
        transaction.execute("DELETE FROM examples")
        rows = [(text, names.get(label, label), label) for text, label in given]
        insert_new(transaction, "examples", rows)
        topics = dict.fromkeys(names.get(label, label) for _, label in examples)
        insert_new(transaction, "topics", [(label,) for label in topics if label is not None])

    def seeds(self) -> dict[str, str]:
        """The examples that the program chose."""
        return dict(map(tuple, self._database.rows("SELECT text, label FROM seeds ORDER BY rowid")))

    def add_seeds(self, seeds: Mapping[str, str]) -> None:
        """Make the topics of these texts, unless they exist."""
        with self.changing:
            new = [label for label in dict.fromkeys(seeds.values()) if label not in self.topics()]
            for label in new:
                check_name(label)
            with self._database.write() as transaction:
                insert_new(transaction, "topics", [(label,) for label in new])
                transaction.executemany("REPLACE INTO seeds VALUES (?, ?)", seeds.items())

    def given(self) -> list[Example]:
        """The labels that people gave. A judgement takes the place of examples with its text."""
        judged = self.judged
        replaced = set(map(_as_exported, judged))
        kept = [row for row in self.examples() if _as_exported(row[0]) not in replaced]
        return [*kept, *judged.items()]

    def training_set(self) -> list[Example]:
        given = self.given()
        taken = dict(given)
        return [*given, *(row for row in self.seeds().items() if row[0] not in taken)]

    def judge(self, text: str, label: Label, item: int | None, then: Consequence) -> int:
        """Gives the judgement's id."""
        insert = "INSERT INTO judgements (text, label, item, created) VALUES (?, ?, ?, ?)"
        return self._change(text, item, insert, (text, label, item, time.time()), then)

    def undo(self, number: int, then: Consequence) -> None:
        """Take a judgement back, so that the one before it on the same text holds again."""
        rows = self._database.rows("SELECT text, item FROM judgements WHERE id = ?", [number])
        if not rows:
            raise NotFoundError("There is no judgement {number}.", number=number)
        text, item = rows[0]
        self._change(text, item, "DELETE FROM judgements WHERE id = ?", [number], then)

    def forget(self, texts: Collection[str]) -> None:
        """Drop every judgement of these texts, and the seeds among them."""
        with self.changing:
            with self._database.write() as transaction:
                for table in ("judgements", "seeds"):
                    transaction.executemany(f"DELETE FROM {table} WHERE text = ?", zip(texts))
            self.judged = {text: label for text, label in self.judged.items() if text not in texts}

    def _change(
        self, text: str, item: int | None, statement: str, values: Parameters, then: Consequence
    ) -> int:
        query = "SELECT text, label FROM judgements WHERE text = ? ORDER BY id DESC LIMIT 1"
        with self.changing:
            with self._database.write() as transaction:
                number = transaction.execute(statement, values).lastrowid
                latest = dict(map(tuple, transaction.execute(query, [text])))
                if label := latest.get(text):
                    insert_new(transaction, "topics", [(label,)])
                then(transaction, text, item, label)
            # Replaced whole, so that no reader needs a lock.
            judged = self.judged | latest
            if not latest:
                judged.pop(text, None)
            self.judged = judged
        return number or 0


def _as_exported(text: str) -> str:
    """What survives a table, which changes line ends and puts a quote before a leading = or -."""
    return " ".join(text.lstrip("'").split())


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


@cache
def _names_of_none() -> frozenset[str]:
    names = {NONE_IN_FILES}
    for language in LANGUAGES:
        with speaking(language):
            names.add(_plain(tr("Off topic")))
    return frozenset(names)
