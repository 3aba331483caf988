"""Ingest against a bare FastAPI handler that only stores, and the stateless endpoints."""

import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from benchmarks.corpora import Corpora
from benchmarks.load import (
    BATCH_ITEMS,
    TOPICS,
    Load,
    Timing,
    both_servers,
    compared,
    encoded,
    latencies,
)
from benchmarks.measure import Line

BATCHES = 300
CALLS = 500


def run(corpora: Corpora) -> Iterator[Line]:
    with both_servers(corpora) as load:
        yield load.race_ingest("ingest, batches of 500", BATCHES)
        yield from _stateless(load, corpora)
        yield _during_retraining(load)
        yield _with_subscription(load)


def _stateless(load: Load, corpora: Corpora) -> Iterator[Line]:
    headlines, articles = corpora.headlines(CALLS + 1), corpora.articles()[:CALLS]
    usual = "rjieba + scikit-learn"
    for measure, peer, bodies in (
        ("keywords of an article", "jieba-fast-dat", [{"texts": [text]} for text in articles]),
        ("compare two headlines", usual, [{"a": a, "b": b} for a, b in pairwise(headlines)]),
        ("classify a headline", usual, [{"texts": [text]} for text in headlines]),
    ):
        path, requests = measure.split()[0], list(map(encoded, bodies))
        for client in (load.ours, load.bare):
            latencies(client, path, requests[:5])
        yield load.race(f"{measure}, one a request", path, requests, f"FastAPI + {peer}", 1)


def _during_retraining(load: Load) -> Line:
    bodies, seconds = load.batches(BATCHES), []
    with ThreadPoolExecutor(1) as pool:
        retraining = pool.submit(load.ours.post, "/api/retrain")
        for body in bodies:
            seconds += latencies(load.ours, "items", [body])
            if retraining.done():
                break
        retraining.result().raise_for_status()
    bare = Timing(latencies(load.bare, "items", bodies[: len(seconds)]), BATCH_ITEMS)
    return compared("ingest during retraining", Timing(seconds, BATCH_ITEMS), "bare handler", bare)


def _with_subscription(load: Load) -> Line:
    """Every due push is written to the outbox. The webhook is a port that refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        terms = {"labels": TOPICS, "url": url, "secret": "benchmark"}
        load.ours.post("/api/subscriptions", json=terms).raise_for_status()
        while not load.ours.get("/api/status").json()["failing_pushes"]:  # Warms the courier.
            latencies(load.ours, "items", load.batches(1, 20))
        return load.race_ingest("ingest, with all three topics subscribed", BATCHES)
