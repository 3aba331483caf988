"""The review queue: the least certain items, with random spot checks mixed in.

Uncertain items teach the most, but say nothing of the stream. Only spot checks measure it.
"""

import random
import threading
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from wenheng.classify import Decisions
from wenheng.core.arrays import Array
from wenheng.service.database import Database, insert_new
from wenheng.service.items import Item, Items
from wenheng.service.learning.labels import Label
from wenheng.service.learning.model import Model

POOL_ROWS = 10_000
POOL_CHARACTERS = 1_000_000
SPOT_CHECK_EVERY = 3
# Most of a stream is far from every topic, and tells little. It gets this share of the checks.
FAR_SHARE = 0.4
# Well below a label, since the next model's wrong pushes are among the near misses of this one.
NEAR_CONFIDENCE = 0.05
_LEAST_CHANCE = 0.02


class QueuedItem(NamedTuple):
    item: Item
    spot_check: bool


class _Pool(NamedTuple):
    model: Model
    items_seen: int
    texts: list[str]
    seqs: list[int]
    near: Array
    least_certain_first: list[int]


class ReviewQueue:
    def __init__(self, database: Database, seed: int | None = None) -> None:
        self._database = database
        self._items = Items(database)
        self._random = random.Random(seed)
        self._lock = threading.Lock()
        self._pool: _Pool | None = None

    def next(self, count: int, model: Model, judged: Mapping[str, Label]) -> list[QueuedItem]:
        with self._lock:
            pool = self._pool_for(model)
            checks = self._spot_checks(-(-count // SPOT_CHECK_EVERY), pool, judged)
        uncertain = (
            pool.seqs[row]
            for row in pool.least_certain_first
            if pool.texts[row] not in judged and pool.texts[row] not in checks
        )
        sampled = iter(checks.values())
        chosen = []
        # Counted from the first judgement ever, so that asking for one at a time gets the same mix.
        for place in range(len(judged) + 1, len(judged) + 1 + count):
            sources = (uncertain, sampled) if place % SPOT_CHECK_EVERY else (sampled, uncertain)
            if seq := next(chain(*sources), None):
                chosen.append(seq)
        items = {item.seq: item for item in self._items.at(chosen)}
        return [QueuedItem(items[seq], seq in checks.values()) for seq in chosen if seq in items]

    def _pool_for(self, model: Model) -> _Pool:
        count = self._items.count()
        if not self._pool or self._pool.model is not model or self._pool.items_seen != count:
            recent = self._items.recent(POOL_ROWS, POOL_CHARACTERS)
            texts = list(recent)
            decisions = model.classifier.decide(texts)
            order = np.argsort(_margins(decisions), kind="stable").tolist()
            near = decisions.confidence >= NEAR_CONFIDENCE
            self._pool = _Pool(model, count, texts, [*recent.values()], near, order)
        return self._pool

    def _spot_checks(self, count: int, pool: _Pool, judged: Mapping[str, Label]) -> dict[str, int]:
        """At least `count` that await judgement, if the pool has them. Each stays until then.

        Items are drawn uniformly, each at most once, and an off-topic one is kept with a known
        probability, whose inverse is its weight. A drawn item that is already judged counts as it
        is, or the sample would lack the hard cases.
        """
        drawn = self._database.rows("SELECT text, item, weight FROM spot_checks ORDER BY rowid")
        waiting = {text: seq for text, seq, weight in drawn if weight and text not in judged}
        if len(waiting) >= count:
            return waiting
        taken = {text for text, _, _ in drawn}
        rows = [row for row, text in enumerate(pool.texts) if text not in taken]
        self._random.shuffle(rows)
        near = int(pool.near.sum())
        odds = near / max(1, len(pool.texts) - near)
        chance = min(1, max(_LEAST_CHANCE, odds * FAR_SHARE / (1 - FAR_SHARE)))
        new = []
        while rows and len(waiting) < count:
            row = rows.pop()
            kept = 1 if pool.near[row] else chance
            weight = 1 / kept if self._random.random() < kept else 0
            new.append((pool.texts[row], pool.seqs[row], weight))
            if weight and pool.texts[row] not in judged:
                waiting[pool.texts[row]] = pool.seqs[row]
        with self._database.write() as transaction:
            insert_new(transaction, "spot_checks", new)
        return waiting


def _margins(decisions: Decisions) -> Array:
    """The lead of the likeliest answer over the next, where "none" is an answer too.

    A text with no known term has no confidence at all, and nothing to teach: it goes last.
    """
    classes = decisions.probabilities
    answers = np.sort(np.column_stack([classes, 1 - classes.sum(axis=1)]), axis=1)
    return np.where(decisions.confidence > 0, answers[:, -1] - answers[:, -2], np.inf)
