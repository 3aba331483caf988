"""Ingest and search with a million items stored, in the service and in the bare handler alike."""

import time
from collections.abc import Iterator
from datetime import date
from statistics import median

import httpx

from benchmarks.corpora import Corpora
from benchmarks.load import TOPICS, WARM_ITEMS, both_servers
from benchmarks.measure import Line

STORED_ITEMS = 1_000_000
BATCHES = 300
REPEATS = 9
SEARCHES = {
    "no filter": {},
    "a common word": {"q": "的"},
    "two common words": {"q": "中国 图"},
    "a rare word": {"q": "马拉松"},
    "an English word": {"q": "iphone"},
    "no match": {"q": "量子纠缠"},
    "common characters in an order that none has": {"q": '"大图大图"'},
    "a topic": {"label": TOPICS[0]},
    "a word, a topic and a day": {"q": "北京", "label": TOPICS[1], "since": f"{date.today()}"},
    "filters that none passes": {"label": "none", "source": "api", "pushed": "true"},
    "not judged, page 200": {"judged": "false", "offset": "10000"},
}


def run(corpora: Corpora) -> Iterator[Line]:
    with both_servers(corpora) as load:
        load.fill(STORED_ITEMS - WARM_ITEMS)
        yield load.race_ingest(f"ingest, batches of 500, {STORED_ITEMS:,} stored", BATCHES)
        yield Line("then the first search, which waits for the index", _ms(load.ours, "items", 1))
        yield Line("then the first GET /api/review", _ms(load.ours, "review", 1))
        yield Line("GET /api/topics", _ms(load.ours, "topics"))
        for name, filters in SEARCHES.items():
            query = httpx.QueryParams(filters)
            search, review = (_seconds(load.ours, path) for path in (f"items?{query}", "review"))
            yield Line(
                f"search: {name}",
                f"{1000 * search:.1f} ms; counting all {_ms(load.ours, f'matches/count?{query}')}",
                f"GET /api/review again: {1000 * review:.1f} ms",
                f"{review / search:.2f}x",
            )


def _seconds(client: httpx.Client, path: str, repeats: int = REPEATS) -> float:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        client.get(f"/api/{path}").raise_for_status()
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def _ms(client: httpx.Client, path: str, repeats: int = REPEATS) -> str:
    return f"{1000 * _seconds(client, path, repeats):,.1f} ms"
