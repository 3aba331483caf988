"""The service's peers: FastAPI handlers that do the least that they can.

Run as `python -m benchmarks.bare_service FOLDER`. `/items` only stores, durably. The other routes
do the stateless jobs as they are usually done, with jieba and scikit-learn.
"""

import csv
import sqlite3
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from wenheng.service.database import CACHE_KILOBYTES, CHECKPOINT_PAGES
from wenheng.web.server import bind, url_of


class Item(BaseModel):
    id: str
    text: str


class Texts(BaseModel):
    texts: list[str]


class Pair(BaseModel):
    a: str
    b: str


def create_app(folder: Path) -> FastAPI:
    app, lock = FastAPI(), threading.Lock()
    database = sqlite3.connect(folder / "bare.db", check_same_thread=False)
    database.executescript(  # The same settings as the service's.
        f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        f"PRAGMA cache_size = -{CACHE_KILOBYTES}; PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES};"
        "CREATE TABLE items (id TEXT PRIMARY KEY, text TEXT NOT NULL)"
    )

    @app.post("/api/items")
    def add(items: list[Item]) -> dict[str, int]:
        rows = [(item.id, item.text) for item in items]
        with lock, database:
            database.executemany("INSERT OR IGNORE INTO items VALUES (?, ?)", rows)
        return {"received": len(rows)}

    @app.post("/api/keywords")
    def keywords(asked: Texts) -> list[list[tuple[str, float]]]:
        from jieba_fast_dat.analyse import extract_tags

        return [extract_tags(text, 10, withWeight=True) for text in asked.texts]

    @app.post("/api/compare")
    def compare(pair: Pair) -> dict[str, float]:
        vectors = _pipeline(folder)[0].transform([pair.a, pair.b])
        return {"score": float(vectors[0].multiply(vectors[1]).sum())}

    @app.post("/api/classify")
    def classify(asked: Texts) -> list[str]:
        return list(_pipeline(folder).predict(asked.texts))

    return app


@cache
def _pipeline(folder: Path) -> Any:
    import rjieba
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    with (folder / "labelled.csv").open(encoding="utf-8", newline="") as file:
        texts, labels = zip(*list(csv.reader(file))[1:], strict=True)
    words = TfidfVectorizer(analyzer=rjieba.cut, sublinear_tf=True)
    return make_pipeline(words, LinearSVC(C=0.5)).fit(texts, labels)


if __name__ == "__main__":
    listener = bind("127.0.0.1", 0)
    print(f"Serving on {url_of(listener)}", flush=True)
    uvicorn.Server(uvicorn.Config(create_app(Path(sys.argv[1])), access_log=False)).run([listener])
