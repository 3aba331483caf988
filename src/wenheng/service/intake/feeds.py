"""The feeds that are watched, and their polling."""

import sqlite3
import threading
import time

from wenheng.core.errors import InputError, NotFoundError
from wenheng.service.database import Database
from wenheng.service.errors import RemoteError
from wenheng.service.intake.feed_reading import Feed, fetch_feed
from wenheng.service.intake.ingest import Ingest
from wenheng.service.outbound import new_client
from wenheng.service.worker import PAUSE_AFTER_FAULT, Worker, log

# Polls wait on the network, not the processor, so this does not follow the number of cores.
POLLS_AT_ONCE = 8
# Allows for feeds that give only a date, or the wrong time zone.
BACKDATING_SECONDS = 2 * 24 * 3600


class Feeds:
    def __init__(self, database: Database, ingest: Ingest) -> None:
        self.worker = Worker("polling feeds", self._step)
        self._database, self._ingest = database, ingest
        self._turns = threading.Semaphore(POLLS_AT_ONCE)
        self._under_way: set[int] = set()

    def all(self) -> list[sqlite3.Row]:
        return self._database.rows("SELECT * FROM feeds")

    def get(self, number: int) -> sqlite3.Row:
        if rows := self._database.rows("SELECT * FROM feeds WHERE id = ?", [number]):
            return rows[0]
        raise NotFoundError(f"there is no feed {number}")

    def add(self, url: str, minutes: int) -> sqlite3.Row:
        """Watch a feed, and read it now. One that cannot be read is kept, with its error."""
        insert = "INSERT OR IGNORE INTO feeds (url, minutes, polled) VALUES (?, ?, ?)"
        if not self._database.execute(insert, (url, minutes, time.time())):
            raise InputError("this feed is already watched")
        number = self._database.value("SELECT id FROM feeds WHERE url = ?", [url])
        self.poll(self.get(number))
        self.worker.wake()
        return self.get(number)

    def remove(self, number: int) -> None:
        self._database.execute("DELETE FROM feeds WHERE id = ?", [self.get(number)["id"]])

    def poll(self, feed: sqlite3.Row) -> None:
        problem = None
        try:
            with new_client() as client:
                if fetched := fetch_feed(client, feed["url"], feed["etag"]):
                    self._store(feed, fetched)
        except RemoteError as error:
            problem = str(error)
        except Exception as error:
            # The parser meets any bytes at all, and one bad feed must not stop the others.
            problem = f"the feed could not be read ({type(error).__name__})"
        if problem:
            log.warning("feed %d: %s", feed["id"], problem)
        self._database.execute(
            "UPDATE feeds SET polled = ?, error = ? WHERE id = ?",
            (time.time(), problem, feed["id"]),
        )

    def _store(self, feed: sqlite3.Row, fetched: Feed) -> None:
        """What a feed held before it was watched is learned from, and never pushed."""
        first_read = feed["first_read"]
        old, news = [], []
        for item, published in fetched.entries:
            if first_read and (not published or published > first_read - BACKDATING_SECONDS):
                news.append(item)
            else:
                old.append(item)
        added = self._ingest.add(old, push=False) + self._ingest.add(news)
        self._database.execute(
            "UPDATE feeds SET title = ?, etag = ?, first_read = ?, items = items + ? WHERE id = ?",
            (fetched.title, fetched.etag, first_read or time.time(), added, feed["id"]),
        )

    def _step(self) -> float | None:
        """Each poll has its own thread, so that a site that never finishes stalls no other."""
        now, under_way = time.time(), self._under_way.copy()
        waits = []
        for feed in self.all():
            if feed["id"] in under_way:
                continue
            if (wait := feed["polled"] + 60 * feed["minutes"] - now) > 0:
                waits.append(wait)
            else:
                self._under_way.add(feed["id"])
                threading.Thread(target=self._poll_in_turn, args=[feed], daemon=True).start()
        return min(waits, default=None)

    def _poll_in_turn(self, feed: sqlite3.Row) -> None:
        try:
            with self._turns:
                self.poll(feed)
        except sqlite3.Error as error:
            log.error("feed %d: the database failed: %s", feed["id"], error)
            time.sleep(PAUSE_AFTER_FAULT)
        self._under_way.remove(feed["id"])
        self.worker.wake()
