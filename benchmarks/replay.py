"""Replays real headlines through the service, with a reviewer simulated from their true labels."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from wenheng.service.core import Service
from wenheng.service.learning.review import ReviewQueue
from wenheng.service.push.subscriptions import PublicTerms

EXAMPLES_PER_TOPIC = 20
STREAM_ROWS = 6000
# Headlines that come after the reviewer's last judgement. All figures are taken on these alone.
LATER_ROWS = 10_000


class Outcome(NamedTuple):
    precision: float
    recall: float
    # For a wanted precision: whether the service calls it verified.
    verified: bool

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def replay(
    rows: Sequence[dict[str, Any]],
    topic_count: int,
    seed: int,
    stops: Sequence[int],
    thresholds: Sequence[Any],
    order: Literal["queue", "random"],
) -> Iterator[tuple[int, dict[Any, Outcome]]]:
    """At each count of judgements in `stops`, retrain and give what each threshold would push."""
    chance = random.Random(seed)
    truths = {row["text"].strip(): row["label"] for row in rows}
    topics = chance.sample(sorted(set(truths.values())), topic_count)
    truths = {text: label if label in topics else None for text, label in truths.items()}
    texts = chance.sample(list(truths), len(truths))
    stream, later = texts[:STREAM_ROWS], texts[STREAM_ROWS : STREAM_ROWS + LATER_ROWS]
    rest = texts[STREAM_ROWS + LATER_ROWS :]
    examples = [
        (text, topic)
        for topic in topics
        for text in [text for text in rest if truths[text] == topic][:EXAMPLES_PER_TOPIC]
    ]
    asked = [PublicTerms(labels=topics, threshold=threshold) for threshold in thresholds]
    with TemporaryDirectory() as folder, Service(Path(folder), examples) as service:
        queue = ReviewQueue(service.database, seed)
        service.ingest.add([{"id": str(row), "text": text} for row, text in enumerate(stream)])
        for done, stop in pairwise([0, *stops]):
            if order == "queue":
                entries = queue.next(stop - done, service.trainer.model, service.labels.judged)
                items = [entry.item for entry in entries]
            else:  # The stream is shuffled.
                items = service.items.at(range(done + 1, stop + 1))
            for item in items:
                service.feedback.judge(item, truths[item.content])
            service.trainer.retrain()
            yield stop, {each.threshold: _outcome(service, each, later, truths) for each in asked}


def _outcome(
    service: Service, terms: PublicTerms, texts: list[str], truths: dict[str, str | None]
) -> Outcome:
    """A push is right only under the item's true label."""
    model = service.trainer.model
    verdicts = model.verdicts(texts, service.labels.judged)
    pushed = verdicts.passing(model.least_scores(terms))
    right = sum(verdicts.labels[row] == truths[texts[row]] for row in pushed)
    wanted = sum(truths[text] is not None for text in texts)
    cutoff = model.cutoff(terms)
    return Outcome(right / max(1, len(pushed)), right / wanted, bool(cutoff and cutoff.verified))
