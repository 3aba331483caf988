"""What is pushed, as a simulated reviewer works: 3 topics of 20 labels in a stream of 10."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.replay import Outcome, replay

TOPIC_COUNT = 3
# Each draws its own topics, labels and stream. None of these was used to tune the service.
SEEDS = range(201, 207)
JUDGEMENTS = (0, 100, 200, 350, 500)
# Verifying a precision takes longer, so the queue alone goes on to these.
MORE_JUDGEMENTS = (750, 1000)
WANTED = (0.9, 0.95)
THRESHOLDS = {"mean": "the class mean", "all": "all that is labelled"}


def run(corpora: Corpora) -> Iterator[Line]:
    rows = corpora.rows("thucnews-titles/train")
    thresholds = [*THRESHOLDS, *WANTED]
    queued, shuffled = (
        [dict(replay(rows, TOPIC_COUNT, seed, stops, thresholds, order)) for seed in SEEDS]
        for stops, order in ((JUDGEMENTS + MORE_JUDGEMENTS, "queue"), (JUDGEMENTS, "random"))
    )
    for threshold, name in THRESHOLDS.items():
        for done in JUDGEMENTS:
            ours, peer = ([run[done][threshold] for run in runs] for runs in (queued, shuffled))
            yield Line(
                f"F1 of pushes after {done} judgements, at {name}",
                _summary(ours),
                f"random order: {_summary(peer)}",
                f"{mean(o.f1 for o in ours) - mean(o.f1 for o in peer):+.3f}",
            )
    for wanted in WANTED:
        for done in (JUDGEMENTS[-1], MORE_JUDGEMENTS[-1]):
            outcomes = [run[done][wanted] for run in queued]
            shown = (f"{o.precision:.3f}{'' if o.verified else ' (unverified)'}" for o in outcomes)
            yield Line(f"precision after {done} judgements, {wanted} wanted", ", ".join(shown))


def _summary(outcomes: list[Outcome]) -> str:
    scores = [outcome.f1 for outcome in outcomes]
    return (
        f"{mean(scores):.3f} ({min(scores):.2f} to {max(scores):.2f}; "
        f"precision {mean(o.precision for o in outcomes):.2f}, "
        f"recall {mean(o.recall for o in outcomes):.2f})"
    )
