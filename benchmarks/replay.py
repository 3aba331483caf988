"""Replays real headlines through the service, with a reviewer simulated from their true labels."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from wenheng.service.core import Service
from wenheng.service.learning.figures import Estimates
from wenheng.service.learning.model import Verdicts
from wenheng.service.learning.readings import Movement, movements
from wenheng.service.learning.review import ReviewQueue
from wenheng.service.push.subscriptions import PublicTerms

TOPIC_COUNT = 3
EXAMPLES_PER_TOPIC = 20
STREAM_ROWS = 6000
# Headlines that come after the reviewer's last judgement. All figures are taken on these alone.
LATER_ROWS = 10_000
RARE_SHARE = 0.01


class Draw(NamedTuple):
    topics: list[str]
    truths: dict[str, str | None]
    examples: list[tuple[str, str]]
    stream: list[str]
    later: list[str]


class Outcome(NamedTuple):
    """What is true of some pushes, beside what the service says of them."""

    precision: float
    recall: float
    stated: Estimates
    # For a wanted precision: whether the service calls it verified.
    verified: bool

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


class Stop(NamedTuple):
    by_threshold: dict[Any, Outcome]
    by_topic: dict[str, Outcome]
    moved: dict[str, tuple[Movement | None, Movement | None]]
    refused: bool


def draw(
    rows: Sequence[dict[str, Any]], seed: int, *, rare: bool = False, stream_rows: int = STREAM_ROWS
) -> Draw:
    """With `rare`, the first topic is thinned to a hundredth of the stream."""
    chance = random.Random(seed)
    truths = {row["text"].strip(): row["label"] for row in rows}
    topics = chance.sample(sorted(set(truths.values())), TOPIC_COUNT)
    truths = {text: label if label in topics else None for text, label in truths.items()}
    texts = chance.sample(list(truths), len(truths))
    texts, rest = texts[: STREAM_ROWS + LATER_ROWS], texts[STREAM_ROWS + LATER_ROWS :]
    examples = [
        (text, topic)
        for topic in topics
        for text in [text for text in rest if truths[text] == topic][:EXAMPLES_PER_TOPIC]
    ]
    if rare:
        kept = RARE_SHARE * len(texts) / sum(truths[text] == topics[0] for text in texts)
        texts = [text for text in texts if truths[text] != topics[0] or chance.random() < kept]
    return Draw(topics, truths, examples, texts[:stream_rows], texts[STREAM_ROWS:])


def replay(
    drawn: Draw,
    stops: Sequence[int],
    thresholds: Sequence[Any] = (),
    order: Literal["queue", "random"] = "queue",
    *,
    from_nothing: bool = False,
) -> Iterator[tuple[int, Stop]]:
    """At each count of judgements in `stops`, retrain and give what would be pushed."""
    examples = None if from_nothing else drawn.examples
    with TemporaryDirectory() as folder, Service(Path(folder), examples) as service:
        queue = ReviewQueue(service.database, 0)
        service.ingest.add([{"id": str(n), "text": text} for n, text in enumerate(drawn.stream)])
        if from_nothing:
            _pick_topics(service, drawn)
        for done, stop in pairwise([0, *stops]):
            if order == "queue":
                entries = queue.next(stop - done, service.trainer.model, service.labels.judged)
                items = [entry.item for entry in entries]
            else:  # The stream is shuffled.
                items = service.items.at(range(done + 1, stop + 1))
            for item in items:
                service.feedback.judge(item, drawn.truths[item.content])
            service.trainer.retrain()
            yield stop, _stop(service, drawn, thresholds)


def _pick_topics(service: Service, drawn: Draw) -> None:
    """Tick each suggestion whose typical items are mostly of a wanted topic, and name it so."""
    seeds: dict[str, list[str]] = {}
    for suggestion in service.topics.suggest():
        counts = Counter(drawn.truths[item.content] for item in suggestion.seeds)
        if topic := counts.most_common(1)[0][0]:
            seeds.setdefault(topic, []).extend(item.id for item in suggestion.seeds)
    service.topics.watch(seeds)


def _stop(service: Service, drawn: Draw, thresholds: Sequence[Any]) -> Stop:
    model, judged = service.trainer.model, service.labels.judged
    verdicts = model.verdicts(drawn.later, judged)

    def outcome(labels: list[str], threshold: Any) -> Outcome:
        terms = PublicTerms(labels=labels, threshold=threshold)
        least, cutoff = model.least_scores(terms), model.cutoff(terms)
        verified = bool(cutoff and cutoff.verified)
        return Outcome(*_true_figures(verdicts, least, drawn), model.figures(least), verified)

    by_topic = {topic: outcome([topic], "all") for topic in drawn.topics}
    return Stop(
        {threshold: outcome(drawn.topics, threshold) for threshold in thresholds},
        by_topic,
        {
            topic: movements(service.database, topic, each.stated, len(judged))
            for topic, each in by_topic.items()
        },
        service.trainer.problem is not None,
    )


def _true_figures(
    verdicts: Verdicts, least_scores: Mapping[str, float], drawn: Draw
) -> tuple[float, float]:
    """A push is right only under the item's true label."""
    pushed = verdicts.passing(least_scores)
    right = sum(verdicts.labels[row] == drawn.truths[drawn.later[row]] for row in pushed)
    wanted = sum(drawn.truths[text] in least_scores for text in drawn.later)
    return right / max(1, len(pushed)), right / wanted
