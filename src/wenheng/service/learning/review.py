"""The review queue: the least certain items, with random spot checks mixed in.

Uncertain items teach the most, but say nothing of the stream. Only spot checks measure it.
"""

import random
import threading
from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.service.database import Database, insert_new
from wenheng.service.items import Item, Items
from wenheng.service.learning.labels import Label
from wenheng.service.learning.model import Model

POOL_ROWS = 10_000
POOL_CHARACTERS = 1_000_000
SPOT_CHECK_EVERY = 3
# Most of a stream is far from every topic, and tells little. It gets this share of the checks.
FAR_SHARE = 0.3
# Well below a label, since the next model's wrong pushes are among the near misses of this one.
NEAR_CONFIDENCE = 0.1
# A draw that is not kept is used up, so these bound how soon the pool runs out of spot checks.
_LEAST_NEAR_CHANCE, _LEAST_FAR_CHANCE = 0.25, 0.02
# A topic's first few checks tell the most, so they are served first. To have them at hand, up to
# this many are drawn ahead, or this share of the pool.
FIRST_CHECKS = 3
DRAWN_AHEAD, SHARE_DRAWN_AHEAD = 30, 0.02


class QueuedItem(NamedTuple):
    item: Item
    spot_check: bool


class _Pool(NamedTuple):
    model: Model
    items_seen: int
    texts: list[str]
    seqs: list[int]
    labels: dict[str, str]
    chances: Array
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
            probabilities = model.probabilities(texts)
            order = np.argsort(_margins(probabilities), kind="stable").tolist()
            chances = _chances(probabilities)
            sure = (indexes.tolist() for indexes in np.nonzero(probabilities > 0.5))
            labels = {texts[row]: model.topics[topic] for row, topic in zip(*sure, strict=True)}
            self._pool = _Pool(model, count, texts, [*recent.values()], labels, chances, order)
        return self._pool

    def _spot_checks(self, count: int, pool: _Pool, judged: Mapping[str, Label]) -> dict[str, int]:
        """At least `count` that await judgement, if the pool has them. Each stays until then."""
        drawn = self._database.rows(
            "SELECT spot_checks.text, item, weight FROM spot_checks "
            "JOIN items ON seq = item AND NOT deleted ORDER BY spot_checks.rowid"
        )
        waiting = {text: seq for text, seq, weight in drawn if weight and text not in judged}
        if len(waiting) < count:
            ahead = min(DRAWN_AHEAD, int(SHARE_DRAWN_AHEAD * len(pool.texts)))
            taken = {text for text, _, _ in drawn}
            waiting |= self._draw(count + ahead - len(waiting), pool, taken, judged)
        turns = Counter(
            pool.labels.get(text) for text, _, weight in drawn if weight and text in judged
        )

        def turn(text: str) -> int:
            label = pool.labels.get(text)
            turns[label] += 1
            return min(turns[label], FIRST_CHECKS + 1) if label else FIRST_CHECKS + 1

        return {text: waiting[text] for text in sorted(waiting, key=turn)}

    def _draw(
        self, count: int, pool: _Pool, taken: set[str], judged: Mapping[str, Label]
    ) -> dict[str, int]:
        """Items are drawn uniformly, each at most once, and kept with a known probability.

        Its inverse is their weight. A drawn item that is already judged counts as it is, or the
        sample would lack the hard cases.
        """
        waiting: dict[str, int] = {}
        rows = [row for row, text in enumerate(pool.texts) if text not in taken]
        self._random.shuffle(rows)
        new = []
        while rows and len(waiting) < count:
            row = rows.pop()
            kept = float(pool.chances[row])
            weight = 1 / kept if self._random.random() < kept else 0
            new.append((pool.texts[row], pool.seqs[row], weight))
            if weight and pool.texts[row] not in judged:
                waiting[pool.texts[row]] = pool.seqs[row]
        with self._database.write() as transaction:
            insert_new(transaction, "spot_checks", new)
        return waiting


def _margins(probabilities: Array) -> Array:
    """The lead of the likeliest answer over the next, where "none" is an answer too.

    A text with no known term is surely none, and has nothing to teach: it goes last.
    """
    none = 1 - probabilities.sum(axis=1)
    answers = np.sort(np.column_stack([probabilities, none, np.zeros_like(none)]), axis=1)
    margins: Array = answers[:, -1] - answers[:, -2]
    return margins


def _chances(probabilities: Array) -> Array:
    """Each text's chance to be kept once drawn, such that a rare topic gets its spot checks too."""
    # Stratum 0 is far from every topic, and each topic has one for the texts nearest to it.
    strata = np.column_stack([np.full(len(probabilities), NEAR_CONFIDENCE), probabilities])
    strata = strata.argmax(axis=1)
    sizes = np.bincount(strata)
    if not sizes[1:].any():
        return np.ones(len(strata))
    chances = sizes[1:][sizes[1:] > 0].min() / sizes.clip(1)
    chances = chances.clip(_LEAST_NEAR_CHANCE, 1)
    far = chances[1:] @ sizes[1:] * FAR_SHARE / (1 - FAR_SHARE)
    chances[0] = np.clip(far / max(1, sizes[0]), _LEAST_FAR_CHANCE, 1)
    by_text: Array = chances[strata]
    return by_text
