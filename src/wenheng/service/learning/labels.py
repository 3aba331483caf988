"""What is known to be true: the starting examples, and the reviewer's judgements over them."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from wenheng.errors import InputError
from wenheng.service.database import Database, Transaction, insert_new
from wenheng.service.errors import NotFoundError

# None is "none of my topics".
Label = str | None
Example = tuple[str, Label]
# How None is written in a file, as for `wenheng train --open-set`.
NONE_IN_FILES = "none"


def as_label(name: str) -> Label:
    return None if name.casefold() == NONE_IN_FILES else name


class Labels:
    """Judgements are a log, and the latest on a text holds. So undoing one is deleting it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._changing = threading.Lock()
        rows = database.rows("SELECT text, label FROM judgements ORDER BY id")
        self.judged: dict[str, Label] = dict(map(tuple, rows))

    def topics(self) -> list[str]:
        """In the order in which they were made, so that each keeps its key on the page."""
        return [label for (label,) in self._database.rows("SELECT * FROM topics ORDER BY rowid")]

    def add_topic(self, label: str) -> None:
        if as_label(label) is None:
            raise InputError(f"{label!r} stands for none of the topics; choose another name")
        self._database.execute("INSERT OR IGNORE INTO topics VALUES (?)", [label])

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
        return [*(row for row in self.examples() if row[0] not in judged), *judged.items()]

    @contextmanager
    def judging(
        self, text: str, label: Label, item: int | None
    ) -> Iterator[tuple[Transaction, int]]:
        """Record a judgement. Yields its transaction, for what follows from it, and its id."""
        with self._changing_text(text) as transaction:
            if label is not None:
                insert_new(transaction, "topics", [(label,)])
            cursor = transaction.execute(
                "INSERT INTO judgements (text, label, item, created) VALUES (?, ?, ?, ?)",
                (text, label, item, time.time()),
            )
            yield transaction, cursor.lastrowid or 0

    @contextmanager
    def undoing(self, number: int) -> Iterator[tuple[Transaction, str, int | None]]:
        """Take a judgement back. Yields the transaction, and the text and item that it was on."""
        rows = self._database.rows("SELECT text, item FROM judgements WHERE id = ?", [number])
        if not rows:
            raise NotFoundError(f"there is no judgement {number}")
        text, item = rows[0]
        with self._changing_text(text) as transaction:
            transaction.execute("DELETE FROM judgements WHERE id = ?", [number])
            yield transaction, text, item

    @contextmanager
    def _changing_text(self, text: str) -> Iterator[Transaction]:
        with self._changing:
            with self._database.write() as transaction:
                yield transaction
            latest = "SELECT label FROM judgements WHERE text = ? ORDER BY id DESC LIMIT 1"
            rows = self._database.rows(latest, [text])
            # Replaced whole, so that no reader needs a lock.
            judged = self.judged.copy()
            if rows:
                judged[text] = rows[0][0]
            else:
                judged.pop(text, None)
            self.judged = judged
