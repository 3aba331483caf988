"""What is pushed, as a simulated reviewer works: 3 topics of 20 labels in a stream of 10."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.replay import Outcome, draw, replay

# Each draws its own topics, labels and stream. None of these was used to tune the service.
SEEDS = range(201, 211)
JUDGEMENTS = (0, 100, 200, 350, 500)
# Verifying a precision takes longer, so the queue alone goes on to these.
MORE_JUDGEMENTS = (750, 1000)
WANTED = (0.9, 0.95)
THRESHOLDS = {"all": "the default, all that is labelled", "mean": "the class mean"}


def run(corpora: Corpora) -> Iterator[Line]:
    rows = corpora.rows("thucnews-titles/train")
    draws = [draw(rows, seed) for seed in SEEDS]
    thresholds = [*THRESHOLDS, *WANTED]
    queued = [dict(replay(each, JUDGEMENTS + MORE_JUDGEMENTS, thresholds)) for each in draws]
    shuffled = [dict(replay(each, JUDGEMENTS, thresholds, "random")) for each in draws]
    for threshold, name in THRESHOLDS.items():
        for done in JUDGEMENTS:
            ours, peer = (
                [run[done].by_threshold[threshold] for run in runs] for runs in (queued, shuffled)
            )
            yield Line(
                f"F1 of pushes after {done} judgements, at {name}",
                _summary(ours),
                f"random order: {_summary(peer)}",
                f"{mean(o.f1 for o in ours) - mean(o.f1 for o in peer):+.3f}",
            )
    picked = [dict(replay(each, JUDGEMENTS[:3], ["all"], from_nothing=True)) for each in draws]
    for done in JUDGEMENTS[:3]:
        yield Line(
            f"F1 of pushes after {done} judgements, from picked topics and no training file",
            _summary([run[done].by_threshold["all"] for run in picked]),
        )
    for wanted in WANTED:
        for done in (JUDGEMENTS[-1], MORE_JUDGEMENTS[-1]):
            outcomes = [run[done].by_threshold[wanted] for run in queued]
            shown = (f"{o.precision:.3f}{'' if o.verified else ' (unverified)'}" for o in outcomes)
            yield Line(f"precision after {done} judgements, {wanted} wanted", ", ".join(shown))


def _summary(outcomes: list[Outcome]) -> str:
    scores = [outcome.f1 for outcome in outcomes]
    return (
        f"{mean(scores):.3f} ({min(scores):.2f} to {max(scores):.2f}; "
        f"precision {mean(o.precision for o in outcomes):.2f}, "
        f"recall {mean(o.recall for o in outcomes):.2f})"
    )
