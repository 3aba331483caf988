"""How often each topic's 90% ranges hold the truth, as a simulated reviewer works."""

from collections.abc import Iterator, Sequence
from statistics import mean

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.replay import Outcome, Stop, draw, replay

# The priors were chosen on other draws of THUCNews alone.
CORPORA = {"THUCNews": "thucnews-titles/train", "NLPCC": "nlpcc2017-headlines/all"}
SEEDS = range(301, 307)
STAGES = {"6 to 45": (6, 20, 45), "100 to 400": (100, 200, 400)}
STOPS = (0, *(stop for stops in STAGES.values() for stop in stops))
SHORT_STREAM = 1500


def run(corpora: Corpora) -> Iterator[Line]:
    every: list[dict[int, Stop]] = []
    pooled: list[Outcome] = []
    for corpus, file in CORPORA.items():
        rows = corpora.rows(file)
        plain = [dict(replay(draw(rows, seed), STOPS)) for seed in SEEDS]
        rare = [dict(replay(draw(rows, 10 + seed, rare=True), STOPS)) for seed in SEEDS]
        short = [draw(rows, 20 + seed, stream_rows=SHORT_STREAM) for seed in SEEDS]
        picked = [dict(replay(each, STOPS, from_nothing=True)) for each in short]
        every += plain + rare + picked
        for name, runs, topics in (
            ("common topics", plain, slice(None)),
            ("a topic of 1%", rare, slice(1)),
            (f"topics picked from {SHORT_STREAM:,} items", picked, slice(None)),
        ):
            for stage, stops in STAGES.items():
                outcomes = [
                    outcome
                    for run in runs
                    for stop in stops
                    for outcome in list(run[stop].by_topic.values())[topics]
                ]
                pooled += outcomes
                yield Line(f"{corpus}, {name}, after {stage} judgements", _coverage(outcomes))
    yield Line("all of these", _coverage(pooled))
    arrows = [agrees for run in every for agrees in _arrows(run)]
    yield Line("arrows that point the way the truth moved", f"{mean(arrows):.0%} of {len(arrows)}")
    refused = [stop.refused for run in every for stop in run.values()]
    yield Line("trainings that were refused as worse", f"{sum(refused)} of {len(refused)}")


def _coverage(outcomes: Sequence[Outcome]) -> str:
    parts = []
    for name in ("precision", "recall"):
        pairs = [(getattr(each.stated, name), getattr(each, name)) for each in outcomes]
        pairs = [(stated, truth) for stated, truth in pairs if stated.value is not None]
        held = mean(stated.low <= truth <= stated.high for stated, truth in pairs)
        width = mean(stated.high - stated.low for stated, _ in pairs)
        parts.append(f"{name} held {held:.0%} of {len(pairs)} times, {width:.2f} wide")
    return "; ".join(parts)


def _arrows(run: dict[int, Stop]) -> Iterator[bool]:
    for stop in run.values():
        for topic, moved in stop.moved.items():
            for name, movement in zip(("precision", "recall"), moved, strict=True):
                if movement and movement.direction != "steady":
                    before = getattr(run[movement.judgements].by_topic[topic], name)
                    rose = getattr(stop.by_topic[topic], name) > before
                    yield rose == (movement.direction == "rising")
