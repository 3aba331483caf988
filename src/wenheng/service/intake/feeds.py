"""The feeds that are watched, and their polling."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from wenheng.core.errors import InputError, NotFoundError
from wenheng.core.messages import tr, tr_later
from wenheng.service.database import Database
from wenheng.service.errors import Reason, RemoteError
from wenheng.service.intake.feed_entries import sight
from wenheng.service.intake.feed_reading import Entry, FeedContents, fetch_feed
from wenheng.service.intake.ingest import Ingest
from wenheng.service.outbound import host_of
from wenheng.service.worker import PAUSE_AFTER_FAULT, Worker, log

DAY = 24 * 3600
# Polls wait on the network, not the processor, so this does not follow the number of cores.
POLLS_AT_ONCE = 8
# A feed that failed is tried again no later than this, whatever its interval.
RETRY_MINUTES = 10
# Allows for entries that appear some time after their date, or in the wrong time zone.
BACKDATING_SECONDS = 2 * DAY
# A feed that is added again within this time goes on from where it was.
RESUMING_SECONDS = 2 * DAY
# A feed is silent after twice its longest pause, but never over a mere weekend.
LEAST_SILENCE_SECONDS = 3 * DAY
UNDATED_SILENCE_SECONDS = 7 * DAY
SHOWN_CHARACTERS = 200

FeedState = Literal["working", "failing", "silent"]


class Feed(NamedTuple):
    """A row of `feeds`, whose columns the schema explains."""

    id: int
    url: str
    minutes: int
    name: str
    title: str
    etag: str
    since: float
    first_read: float | None
    polled: float
    last_read: float | None
    entries: int | None
    latest_title: str | None
    last_entry: float | None
    longest_gap: float | None
    items: int
    error: str | None

    @property
    def state(self) -> FeedState:
        if self.error:
            return "failing"
        gap = self.longest_gap
        allowed = max(LEAST_SILENCE_SECONDS, 2 * gap) if gap else UNDATED_SILENCE_SECONDS
        quiet = self.last_read - self.last_entry if self.last_read and self.last_entry else 0
        return "silent" if quiet > allowed else "working"

    @property
    def next_poll(self) -> float:
        return self.polled + 60 * (min(self.minutes, RETRY_MINUTES) if self.error else self.minutes)

    def is_news(self, entry: Entry, continues: bool) -> bool:
        """`continues` says that what the feed held before is known, so that all else is later."""
        if entry.published is None:
            return continues
        return entry.published > self.since - (BACKDATING_SECONDS if continues else 0)


class Feeds:
    def __init__(self, database: Database, ingest: Ingest) -> None:
        self.worker = Worker("polling feeds", self._step)
        self._database, self._ingest = database, ingest
        self._turns = threading.Semaphore(POLLS_AT_ONCE)
        self._changing = threading.Lock()  # Never held while waiting for a site.
        self._under_way: set[int] = set()

    def all(self) -> list[Feed]:
        query = f"SELECT {', '.join(Feed._fields)} FROM feeds WHERE deleted IS NULL"
        return list(map(Feed._make, self._database.rows(query)))

    def get(self, number: int) -> Feed:
        if feed := self._find(number):
            return feed
        raise NotFoundError("There is no feed {number}.", number=number)

    def names(self) -> dict[int, str]:
        """Also of deleted feeds, whose items stay."""
        rows = self._database.rows("SELECT id, name, title, url, deleted FROM feeds")
        return {
            number: name or title or (url.partition(" ")[0] if deleted else host_of(url))
            for number, name, title, url, deleted in rows
        }

    def add(self, url: str, minutes: int, name: str = "") -> Feed:
        """Watch a feed, and read it now. One that cannot be read is kept, with its error."""
        now = time.time()
        with self._changing, self._database.write() as transaction:
            self._check_unwatched(url)
            transaction.execute(
                "INSERT OR IGNORE INTO feeds (url, minutes) VALUES (?, ?)", (_masked(url), minutes)
            )
            query = "SELECT id, deleted FROM feeds WHERE url = ?"
            number, deleted = transaction.execute(query, [_masked(url)]).fetchone()
            transaction.execute(
                "UPDATE feeds SET url = ?, minutes = ?, name = ?, polled = ?, deleted = NULL "
                "WHERE id = ?",
                (url, minutes, name, now, number),
            )
            if fresh := not deleted or deleted < now - RESUMING_SECONDS:
                query = "UPDATE feeds SET since = ?, first_read = NULL, etag = '' WHERE id = ?"
                transaction.execute(query, (now, number))
        self.poll(self.get(number), push=not fresh)
        return self.get(number)

    def change(self, number: int, url: str | None, minutes: int | None, name: str | None) -> Feed:
        """What is None stays. A new address is read now, and goes on from the last good poll."""
        with self._changing, self._database.write() as transaction:
            moved = url not in (None, self.get(number).url)
            if url and moved:
                self._check_unwatched(url)
                transaction.execute(
                    "UPDATE feeds SET url = ?, etag = '', first_read = NULL, last_entry = NULL, "
                    "since = coalesce(last_read, since) WHERE id = ?",
                    (url, number),
                )
            transaction.execute(
                "UPDATE feeds SET minutes = coalesce(?, minutes), name = coalesce(?, name) "
                "WHERE id = ?",
                (minutes, name, number),
            )
        if moved:
            self.poll(self.get(number))
        self.worker.wake()
        return self.get(number)

    def remove(self, number: int) -> None:
        with self._changing, self._database.write() as transaction:
            masked = _masked(self.get(number).url)
            # A feed that was deleted earlier may have had the address that this one was given.
            transaction.execute("UPDATE feeds SET url = url || id WHERE url = ?", [masked])
            query = "UPDATE feeds SET url = ?, deleted = ? WHERE id = ?"
            transaction.execute(query, (masked, time.time(), number))

    def poll(self, feed: Feed, *, push: bool = True) -> None:
        problem = None
        try:
            if reading := fetch_feed(feed.url, feed.etag):
                with self._changing:
                    if (current := self._find(feed.id)) and current.url == feed.url:
                        self._store(current, reading, push)
        except RemoteError as error:
            problem = error.reason
        except Exception as error:
            # The parser meets any bytes at all, and one bad feed must not stop the others.
            unreadable = tr_later("The feed could not be read ({kind}).")
            problem = Reason(unreadable, {"kind": type(error).__name__})
        if problem:
            log.warning(tr("feed {number}: {reason}", number=feed.id, reason=problem))
        now = time.time()
        self._database.execute(
            "UPDATE feeds SET polled = ?, error = ?, last_read = coalesce(?, last_read) "
            "WHERE id = ? AND url = ?",
            (now, problem and problem.stored(), None if problem else now, feed.id, feed.url),
        )
        self.worker.wake()  # Its next poll has moved.

    def _store(self, feed: Feed, reading: FeedContents, push: bool) -> None:
        """What a feed held before it was watched is learned from, and never pushed."""
        now, entries = time.time(), reading.entries
        sighting = sight(self._database, feed.id, feed.url, entries)
        continues = bool(feed.first_read) or sighting.any_known
        added = 0
        for pushed in (False, True):
            items = [
                entry.item(item_id)
                for item_id, entry in sighting.new.items()
                if pushed == (push and feed.is_news(entry, continues))
            ]
            if items:
                added += self._ingest.add(items, push=pushed, source=f"feed:{feed.id}")
        dates = sorted(min(each.published, now) for each in entries if each.published)
        if feed.last_entry:
            last_entry = now if sighting.new else feed.last_entry
        else:
            last_entry = max(dates, default=now)
        # Only now: after a crash before this, the same items come again, under the same ids.
        with self._database.write() as transaction:
            sighting.record(transaction)
            transaction.execute(
                "UPDATE feeds SET title = ?, etag = ?, first_read = ?, items = items + ?, "
                "entries = ?, latest_title = ?, last_entry = ?, longest_gap = ? WHERE id = ?",
                (
                    reading.title,
                    reading.etag,
                    feed.first_read or now,
                    added,
                    len(entries),
                    _latest_title(entries),
                    last_entry,
                    max((later - earlier for earlier, later in pairwise(dates)), default=None),
                    feed.id,
                ),
            )

    def _find(self, number: int) -> Feed | None:
        return next((feed for feed in self.all() if feed.id == number), None)

    def _check_unwatched(self, url: str) -> None:
        if any(feed.url == url for feed in self.all()):
            raise InputError("This feed is already watched.")

    def _step(self) -> float | None:
        """Each poll has its own thread, so that a site that never finishes stalls no other."""
        now, under_way = time.time(), self._under_way.copy()
        waits = []
        for feed in self.all():
            if feed.id in under_way:
                continue
            if feed.next_poll > now:
                waits.append(feed.next_poll - now)
            else:
                self._under_way.add(feed.id)
                threading.Thread(target=self._poll_in_turn, args=[feed], daemon=True).start()
        return min(waits, default=None)

    def _poll_in_turn(self, feed: Feed) -> None:
        try:
            with self._turns:
                self.poll(feed)
        except sqlite3.Error as error:
            log.error(tr("feed {number}: {reason}", number=feed.id, reason=error))
            time.sleep(PAUSE_AFTER_FAULT)
        self._under_way.remove(feed.id)
        self.worker.wake()


def _latest_title(entries: Sequence[Entry]) -> str | None:
    latest = max(reversed(entries), key=lambda each: each.published or 0, default=None)
    return latest and (latest.title or latest.body[:SHOWN_CHARACTERS])


def _masked(url: str) -> str:
    """Enough to know an address again, without any key that it holds."""
    return f"{host_of(url)} {hashlib.sha256(url.encode()).hexdigest()}"
