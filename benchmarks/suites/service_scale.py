"""Ingest with a million items already stored, in the service and in the bare handler alike."""

import time
from collections.abc import Iterator

from benchmarks.corpora import Corpora
from benchmarks.load import WARM_ITEMS, both_servers
from benchmarks.measure import Line

STORED_ITEMS = 1_000_000
BATCHES = 300


def run(corpora: Corpora) -> Iterator[Line]:
    with both_servers(corpora) as load:
        load.fill(STORED_ITEMS - WARM_ITEMS)
        yield load.race_ingest(f"ingest, batches of 500, {STORED_ITEMS:,} stored", BATCHES)
        for path in ("review", "topics"):
            started = time.perf_counter()
            load.ours.get(f"/api/{path}").raise_for_status()
            yield Line(f"then GET /api/{path}", f"{1000 * (time.perf_counter() - started):.0f} ms")
