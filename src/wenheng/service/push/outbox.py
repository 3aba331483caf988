"""The transactional outbox: each push, and its state.

A push is written as `new` in its item's transaction. The check for duplicates makes it `waiting` or
`withheld`; from `waiting` it becomes `sent`, `failed`, or `cancelled` by a judgement.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from wenheng.core.errors import NotFoundError
from wenheng.service.database import AMONG, Database, Transaction, insert_new
from wenheng.service.items import COLUMNS, Item

State = Literal["new", "waiting", "sent", "failed", "withheld", "cancelled"]

_SELECT = (
    f"SELECT {COLUMNS}, outbox.id, subscription, outbox.label, state, time, attempts, error, "
    "duplicate_of FROM outbox JOIN items ON seq = item"
)
# Lets a query on states alone use the index.
_ANY_SUBSCRIPTION = "subscription IN (SELECT id FROM subscriptions)"
_FAILING = "state IN ('failed', 'waiting') AND error IS NOT NULL"


class Push(NamedTuple):
    item: Item
    id: int
    subscription: int
    label: str
    state: State = "new"
    time: float = 0
    attempts: int = 0
    error: str | None = None
    duplicate_of: int | None = None

    @classmethod
    def of(cls, row: sqlite3.Row) -> "Push":
        split = len(Item._fields)
        return cls(Item(*row[:split]), *row[split:])


def enqueue(
    transaction: Transaction, subscription: int, due: Iterable[tuple[int, str]], when: float
) -> None:
    """Queue a push for each item and label, unless the item has one for this subscription."""
    rows = [(subscription, seq, label, when) for seq, label in due]
    insert_new(transaction, "outbox (subscription, item, label, time)", rows)


def reconsider(transaction: Transaction, text: str, item: int | None) -> None:
    """The judgement of a text changes: void what the last one did to its pushes."""
    now = time.time()
    transaction.execute(
        "DELETE FROM outbox WHERE item = ? AND state = 'new' AND time > ?", (item, now)
    )
    cancelled = transaction.execute(f"{_SELECT} WHERE {_ANY_SUBSCRIPTION} AND state = 'cancelled'")
    pushes = [push for push in map(Push.of, cancelled) if push.item.content == text]
    transaction.execute(f"UPDATE outbox SET state = 'new' WHERE id {AMONG}", [_ids(pushes)])


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ready(self, subscription: int, state: State, count: int) -> list[Push]:
        """Those that are due, oldest first."""
        return self._select(
            "subscription = ? AND state = ? AND time <= ? ORDER BY time, outbox.id LIMIT ?",
            (subscription, state, time.time(), count),
        )

    def next_time(self, subscription: int) -> float | None:
        query = "SELECT min(time) FROM outbox WHERE subscription = ? AND state = ?"
        times = [self._database.value(query, (subscription, state)) for state in ("new", "waiting")]
        return min((when for when in times if when is not None), default=None)

    def latest(self, subscription: int, state: State, count: int, since: float = 0) -> list[Push]:
        return self._select(
            "subscription = ? AND state = ? AND time >= ? "
            "ORDER BY time DESC, outbox.id DESC LIMIT ?",
            (subscription, state, since, count),
        )

    def of_items(self, seqs: Sequence[int]) -> list[Push]:
        return self._select(f"item {AMONG}", [json.dumps(seqs)])

    def counts(self, subscription: int) -> dict[str, int]:
        query = "SELECT state, count(*) FROM outbox WHERE subscription = ? GROUP BY state"
        return dict(map(tuple, self._database.rows(query, [subscription])))

    def failing(self) -> int:
        """How many pushes of any subscription have failed, transiently or permanently."""
        query = f"SELECT count(*) FROM outbox WHERE {_ANY_SUBSCRIPTION} AND {_FAILING}"
        return int(self._database.value(query))

    def current_error(self, subscription: int) -> str | None:
        error: str | None = self._database.value(
            f"SELECT error FROM outbox WHERE subscription = ? AND {_FAILING} ORDER BY time DESC "
            "LIMIT 1",
            [subscription],
        )
        return error

    def admit(self, pushes: Sequence[Push], originals: Mapping[int, int]) -> None:
        """End the check for duplicates. `originals` maps a push to the item that it repeats."""
        with self._database.write() as transaction:
            transaction.execute(
                f"UPDATE outbox SET state = 'waiting' WHERE state = 'new' AND id {AMONG}",
                [_ids(pushes)],
            )
            transaction.executemany(
                "UPDATE outbox SET state = 'withheld', duplicate_of = ? WHERE id = ?",
                [(original, number) for number, original in originals.items()],
            )

    def record(
        self, pushes: Sequence[Push], state: State, error: str | None = None, delay: float = 0
    ) -> None:
        """The outcome of one attempt."""
        self._database.execute(
            "UPDATE outbox SET state = ?, error = ?, time = ?, attempts = attempts + 1 "
            f"WHERE id {AMONG}",
            (state, error, time.time() + delay, _ids(pushes)),
        )

    def cancel(self, pushes: Sequence[Push]) -> None:
        query = f"UPDATE outbox SET state = 'cancelled' WHERE id {AMONG}"
        self._database.execute(query, [_ids(pushes)])

    def hasten(self, subscription: int) -> None:
        """Make every waiting push due now."""
        self._database.execute(
            "UPDATE outbox SET time = :now "
            "WHERE subscription = :subscription AND state = 'waiting' AND time > :now",
            {"now": time.time(), "subscription": subscription},
        )

    def send_now(self, number: int) -> int:
        """Retry or release one push. Gives its subscription."""
        if not self._revive(
            "id = ? AND state IN ('failed', 'withheld', 'waiting')", number, "waiting"
        ):
            raise NotFoundError(f"there is no push {number} that is failed, withheld or waiting")
        return int(self._database.value("SELECT subscription FROM outbox WHERE id = ?", [number]))

    def retry_all(self, subscription: int) -> None:
        """Failed pushes are checked for duplicates again: each stopped counting as it failed."""
        unreleased = "state = 'failed' AND duplicate_of IS NULL"
        self._revive(f"subscription = ? AND {unreleased}", subscription, "new")
        self._revive(f"subscription = ? AND {_FAILING}", subscription, "waiting")

    def _revive(self, condition: str, value: int, state: State) -> int:
        return self._database.execute(
            f"UPDATE outbox SET state = ?, error = NULL, attempts = 0, time = ? WHERE {condition}",
            (state, time.time(), value),
        )

    def _select(self, condition: str, parameters: Sequence[Any]) -> list[Push]:
        return list(map(Push.of, self._database.rows(f"{_SELECT} WHERE {condition}", parameters)))


def _ids(pushes: Sequence[Push]) -> str:
    return json.dumps([push.id for push in pushes])
