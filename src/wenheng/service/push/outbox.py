"""The transactional outbox: each push, and its state.

A push is written as `new` in its item's transaction. The check for duplicates makes it `waiting` or
`withheld`; from `waiting` it becomes `sent`, `failed`, or `cancelled` once it is unwanted.
"""

import json
import math
import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from wenheng.core.errors import NotFoundError
from wenheng.service.database import AMONG, Database, Transaction, insert_new
from wenheng.service.errors import Reason
from wenheng.service.items import COLUMNS, Item

State = Literal["new", "waiting", "sent", "failed", "withheld", "cancelled"]

# A push that a judgement cancelled longer ago than this is too old to bring back.
REVIVAL_SECONDS = 24 * 3600

_SELECT = (
    f"SELECT {COLUMNS}, outbox.id, subscription, outbox.label, state, time, attempts, error, "
    "duplicate_of, by_judgement, digest FROM outbox JOIN items ON seq = item"
)
# Lets a query on states alone use the index.
_ANY_SUBSCRIPTION = "subscription IN (SELECT id FROM subscriptions)"
_FAILING = "state IN ('failed', 'waiting') AND error IS NOT NULL"
_UNSENT = "state IN ('new', 'waiting', 'withheld', 'failed')"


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
    by_judgement: bool = False
    digest: int | None = None

    @classmethod
    def of(cls, row: sqlite3.Row) -> "Push":
        split = len(Item._fields)
        return cls(Item(*row[:split]), *row[split:])


def enqueue(
    transaction: Transaction,
    subscription: int,
    due: Iterable[tuple[int, str]],
    when: float,
    *,
    by_judgement: bool = False,
) -> None:
    """Queue a push for each item and label, unless the item has one for this subscription."""
    rows = [(subscription, seq, label, when, by_judgement) for seq, label in due]
    insert_new(transaction, "outbox (subscription, item, label, time, by_judgement)", rows)
    if by_judgement:
        transaction.executemany(
            "UPDATE outbox SET state = 'new', label = ?, time = ?, error = NULL, attempts = 0 "
            "WHERE subscription = ? AND item = ? AND state = 'cancelled'",
            [(label, when, subscription, seq) for _, seq, label, _, _ in rows],
        )


def reconsider(transaction: Transaction, text: str, item: int | None) -> None:
    """The judgement of a text changes: void what the last one did to its pushes.

    Those that it called for are recalled. The others are screened again, against the new one.
    """
    now = time.time()
    transaction.execute(
        "UPDATE outbox SET state = 'cancelled', time = ?, duplicate_of = NULL "
        f"WHERE item = ? AND by_judgement AND {_UNSENT}",
        (now, item),
    )
    transaction.execute(
        "UPDATE outbox SET state = 'new', time = ? WHERE item = ? AND state = 'waiting'",
        (now, item),
    )
    cancelled = transaction.execute(
        f"{_SELECT} WHERE {_ANY_SUBSCRIPTION} AND state = 'cancelled' AND time > ? "
        "AND NOT by_judgement AND instr(title || char(10) || text, ?)",
        (now - REVIVAL_SECONDS, text),
    )
    pushes = [push for push in map(Push.of, cancelled) if push.item.content == text]
    transaction.execute(f"UPDATE outbox SET state = 'new' WHERE id {AMONG}", [_ids(pushes)])


def cancel_others(transaction: Transaction, subscription: int, labels: Sequence[str]) -> None:
    """Cancel what is unsent, and has none of these labels."""
    transaction.execute(
        "UPDATE outbox SET state = 'cancelled', time = ? "
        f"WHERE subscription = ? AND {_UNSENT} AND label NOT {AMONG}",
        (time.time(), subscription, json.dumps(labels)),
    )


def hasten(transaction: Transaction, subscription: int) -> None:
    """Make every waiting push due now."""
    transaction.execute(
        "UPDATE outbox SET time = :now "
        "WHERE subscription = :subscription AND state = 'waiting' AND time > :now",
        {"now": time.time(), "subscription": subscription},
    )


def forget_fingerprints(transaction: Transaction, subscription: int) -> None:
    query = "UPDATE outbox SET fingerprint = NULL WHERE subscription = ?"
    transaction.execute(query, [subscription])


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ready(self, subscription: int, state: State, count: int) -> list[Push]:
        """Those that are due, oldest first."""
        return self._select(
            "subscription = ? AND state = ? AND time <= ? ORDER BY time, outbox.id LIMIT ?",
            (subscription, state, time.time(), count),
        )

    def digest(self, subscription: int, count: int) -> list[Push]:
        """The next push that is due, with those that may share its message."""
        due = self.ready(subscription, "waiting", count)
        return [push for push in due if push.digest == due[0].digest]

    def next_time(self, subscription: int, state: State) -> float:
        """When the next is due. Infinite if there is none."""
        query = "SELECT min(time) FROM outbox WHERE subscription = ? AND state = ?"
        when = self._database.value(query, (subscription, state))
        return math.inf if when is None else float(when)

    def latest(self, subscription: int, state: State, count: int, offset: int = 0) -> list[Push]:
        """Those that are `new` also count as `waiting`."""
        order = "ORDER BY time DESC, outbox.id DESC"
        match = "state IN (?, 'new')" if state == "waiting" else "state = ?"
        return self._select(
            f"outbox.id IN (SELECT id FROM outbox WHERE subscription = ? AND {match} {order} "
            f"LIMIT ? OFFSET ?) {order}",
            (subscription, state, count, offset),
        )

    def alike(
        self, subscription: int, fingerprints: Sequence[int] | None, since: float
    ) -> list[Push]:
        """The sent and waiting pushes with one of these fingerprints, or with none yet."""
        match = "IS NULL" if fingerprints is None else AMONG
        query = (
            "outbox.id IN (SELECT id FROM outbox INDEXED BY outbox_by_fingerprint "
            "WHERE state IN ('sent', 'waiting') AND subscription = ? AND time >= ? "
            f"AND fingerprint {match}) ORDER BY outbox.id"
        )
        among = [] if fingerprints is None else [json.dumps(fingerprints)]
        return self._select(query, (subscription, since, *among))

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
        query = f"SELECT error FROM outbox WHERE subscription = ? AND {_FAILING} ORDER BY time DESC"
        return Reason.shown(self._database.value(f"{query} LIMIT 1", [subscription]))

    def set_fingerprints(self, pushes: Sequence[Push], fingerprints: Sequence[int]) -> None:
        rows = [(push.id, each) for push, each in zip(pushes, fingerprints, strict=True)]
        self._database.execute(
            "UPDATE outbox SET fingerprint = json_extract(value, '$[1]') "
            "FROM json_each(?) WHERE outbox.id = json_extract(value, '$[0]')",
            [json.dumps(rows)],
        )

    def admit(
        self, pushes: Sequence[Push], fingerprints: Sequence[int], originals: Mapping[int, int]
    ) -> None:
        """End the check for duplicates. `originals` maps a push to the item that it repeats."""
        rows = [
            {
                "id": push.id,
                "state": "withheld" if push.id in originals else "waiting",
                "original": originals.get(push.id, push.duplicate_of),
                "fingerprint": fingerprint,
            }
            for push, fingerprint in zip(pushes, fingerprints, strict=True)
        ]
        # One statement, for the reason that `insert_new` gives.
        self._database.execute(
            "UPDATE outbox SET state = json_extract(value, '$.state'), "
            "duplicate_of = json_extract(value, '$.original'), "
            "fingerprint = json_extract(value, '$.fingerprint') "
            "FROM json_each(?) WHERE outbox.id = json_extract(value, '$.id') AND state = 'new' "
            "AND time <= ?",
            (json.dumps(rows), time.time()),
        )

    def record_sent(self, pushes: Sequence[Push]) -> None:
        """Also of one that was recalled on its way: it has gone all the same."""
        self._database.execute(
            "UPDATE outbox SET state = 'sent', error = NULL, time = ?, attempts = attempts + 1, "
            "label = value FROM json_each(?) WHERE outbox.id = CAST(key AS INTEGER)",
            (time.time(), json.dumps({push.id: push.label for push in pushes})),
        )

    def record_failure(
        self, pushes: Sequence[Push], reason: Reason, delay: float | None, *, bind: bool = False
    ) -> None:
        """With no `delay` they fail for good. With `bind`, they get a message to themselves."""
        digest = pushes[0].id if bind else pushes[0].digest
        self._database.execute(
            "UPDATE outbox SET state = ?, error = ?, time = ?, digest = ?, attempts = attempts + 1 "
            f"WHERE state = 'waiting' AND id {AMONG}",
            (
                "failed" if delay is None else "waiting",
                reason.stored(),
                time.time() + (delay or 0),
                digest,
                _ids(pushes),
            ),
        )

    def cancel(self, pushes: Sequence[Push]) -> None:
        query = f"UPDATE outbox SET state = 'cancelled', time = ? WHERE id {AMONG}"
        self._database.execute(query, (time.time(), _ids(pushes)))

    def hasten(self, subscription: int) -> None:
        with self._database.write() as transaction:
            hasten(transaction, subscription)

    def send_now(self, number: int) -> int:
        """Retry or release one push. Gives its subscription."""
        if not self._revive(
            "id = ? AND state IN ('failed', 'withheld', 'waiting')", number, "waiting"
        ):
            raise NotFoundError(
                "There is no push {number} that is failed, withheld or waiting.", number=number
            )
        return int(self._database.value("SELECT subscription FROM outbox WHERE id = ?", [number]))

    def retry_all(self, subscription: int) -> None:
        """Failed pushes are checked for duplicates again: each stopped counting as it failed."""
        unreleased = "state = 'failed' AND duplicate_of IS NULL"
        self._revive(f"subscription = ? AND {unreleased}", subscription, "new")
        self._revive(f"subscription = ? AND {_FAILING}", subscription, "waiting")

    def _revive(self, condition: str, value: int, state: State) -> int:
        return self._database.execute(
            f"UPDATE outbox SET state = ?, error = NULL, attempts = 0, time = ?, digest = NULL "
            f"WHERE {condition}",
            (state, time.time(), value),
        )

    def _select(self, condition: str, parameters: Sequence[Any]) -> list[Push]:
        return list(map(Push.of, self._database.rows(f"{_SELECT} WHERE {condition}", parameters)))


def _ids(pushes: Sequence[Push]) -> str:
    return json.dumps([push.id for push in pushes])
