"""The training labels: the initial examples, overridden by the reviewer's judgements."""

import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence

from wenheng.core.errors import InputError, NotFoundError
from wenheng.service.database import Database, Parameters, Transaction, insert_new

# None is "none of my topics".
Label = str | None
Example = tuple[str, Label]
# Runs in a judgement's transaction, with its text, its item, and the label that now holds.
Consequence = Callable[[Transaction, str, int | None, Label], None]
# How None is written in a training file.
NONE_IN_FILES = "none"


def as_label(name: str) -> Label:
    return None if name.casefold() == NONE_IN_FILES else name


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
        if as_label(label) is None:
            raise InputError(f"{label!r} stands for none of the topics; choose another name")
        self._database.execute("INSERT OR IGNORE INTO topics VALUES (?)", [label])

    def remove_topic(self, label: str) -> None:
        with self.changing:
            self.check_topics([label])
            if any(label == used for _, used in self.training_set()):
                raise InputError("this label still has examples; judge them as something else")
            self._database.execute("DELETE FROM topics WHERE label = ?", [label])

    def check_topics(self, labels: Iterable[str]) -> None:
        topics = self.topics()
        for label in labels:
            if label not in topics:
                known = ", ".join(topics)
                raise InputError(f"there is no label {label!r:.60}; the labels are {known:.300}")

    def examples(self) -> list[Example]:
        return [(text, label) for text, label in self._database.rows("SELECT * FROM examples")]

    def replace_examples(self, transaction: Transaction, examples: Sequence[Example]) -> None:
        transaction.execute("DELETE FROM examples")
        insert_new(transaction, "examples", [(text.strip(), label) for text, label in examples])
        topics = dict.fromkeys(label for _, label in examples if label is not None)
        insert_new(transaction, "topics", [(label,) for label in topics])

    def training_set(self) -> list[Example]:
        """A judgement takes the place of every example with its text."""
        judged = self.judged
        replaced = set(map(_as_exported, judged))
        kept = [row for row in self.examples() if _as_exported(row[0]) not in replaced]
        return [*kept, *judged.items()]

    def judge(self, text: str, label: Label, item: int | None, then: Consequence) -> int:
        """Gives the judgement's id."""
        insert = "INSERT INTO judgements (text, label, item, created) VALUES (?, ?, ?, ?)"
        return self._change(text, item, insert, (text, label, item, time.time()), then)

    def undo(self, number: int, then: Consequence) -> None:
        """Take a judgement back, so that the one before it on the same text holds again."""
        rows = self._database.rows("SELECT text, item FROM judgements WHERE id = ?", [number])
        if not rows:
            raise NotFoundError(f"there is no judgement {number}")
        text, item = rows[0]
        self._change(text, item, "DELETE FROM judgements WHERE id = ?", [number], then)

    def forget(self, texts: Collection[str]) -> None:
        """Drop every judgement of these texts."""
        with self.changing:
            with self._database.write() as transaction:
                transaction.executemany("DELETE FROM judgements WHERE text = ?", zip(texts))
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
