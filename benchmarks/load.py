"""Puts the service and its bare peer under the same load."""

import json
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import numpy as np

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.serving import running, write_examples

BATCH_ITEMS = 500
TOPICS = ("sports", "realty", "education")
EXAMPLES_PER_TOPIC = 20
WARM_ITEMS = 40_000
TURNS = 5
_JSON = {"Content-Type": "application/json"}


class Load:
    """Both servers, with a stream of real headlines under random ids."""

    def __init__(self, ours: httpx.Client, bare: httpx.Client, headlines: Sequence[str]) -> None:
        self.ours, self.bare = ours, bare
        self._headlines = cycle(headlines)

    def batches(self, count: int, size: int = BATCH_ITEMS) -> list[bytes]:
        def batch() -> list[dict[str, str]]:
            return [{"id": uuid.uuid4().hex, "text": t} for t in islice(self._headlines, size)]

        return [encoded(batch()) for _ in range(count)]

    def fill(self, items: int) -> None:
        """Store the same items in both, and let the retraining that they start come to rest."""
        for _ in range(items // 10_000):
            body = self.batches(1, 10_000)
            for client in (self.ours, self.bare):
                latencies(client, "items", body)
        self.ours.post("/api/retrain").raise_for_status()

    def race(self, measure: str, path: str, bodies: Sequence[bytes], peer: str, size: int) -> Line:
        """Each body goes once to each server. They take turns, so that noise hits both alike."""
        ours, bare = [], []
        for turn in range(TURNS):
            ours += latencies(self.ours, path, bodies[turn::TURNS])
            bare += latencies(self.bare, path, bodies[turn::TURNS])
        return compared(measure, Timing(ours, size), peer, Timing(bare, size))

    def race_ingest(self, measure: str, batches: int) -> Line:
        return self.race(measure, "items", self.batches(batches), "bare handler", BATCH_ITEMS)


class Timing(NamedTuple):
    """Each request's seconds, and the texts in a request."""

    seconds: list[float]
    size: int

    @property
    def rate(self) -> float:
        return self.size * len(self.seconds) / sum(self.seconds)

    def __str__(self) -> str:
        median, slow = 1000 * np.percentile(self.seconds, [50, 99])
        return f"{self.rate:,.0f} a second; median {median:.1f} ms, 99th percentile {slow:.1f} ms"


def compared(measure: str, ours: Timing, peer_name: str, peer: Timing) -> Line:
    return Line(measure, str(ours), f"{peer_name}: {peer}", f"{ours.rate / peer.rate:.2f}x")


def encoded(body: object) -> bytes:
    return json.dumps(body, ensure_ascii=False).encode()


def latencies(client: httpx.Client, path: str, bodies: Sequence[bytes]) -> list[float]:
    seconds = []
    for body in bodies:
        started = time.perf_counter()
        client.post(f"/api/{path}", content=body, headers=_JSON).raise_for_status()
        seconds.append(time.perf_counter() - started)
    return seconds


@contextmanager
def both_servers(corpora: Corpora) -> Iterator[Load]:
    """The service has its defaults, an open set that is ready, and a warm start."""
    rows = corpora.rows("thucnews-titles/train")
    examples = [
        (text, topic)
        for topic in TOPICS
        for text in [row["text"] for row in rows if row["label"] == topic][:EXAMPLES_PER_TOPIC]
    ]
    with TemporaryDirectory() as folder:
        labelled = write_examples(Path(folder, "labelled.csv"), examples)
        with (
            running("wenheng", "serve", folder, "--train", labelled, "--port", 0) as ours,
            running("benchmarks.bare_service", folder) as bare,
        ):
            load = Load(ours.client, bare.client, [row["text"] for row in rows])
            load.fill(WARM_ITEMS)
            yield load
