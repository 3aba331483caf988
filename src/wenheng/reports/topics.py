"""The topics report: a brief with sizes, trends, each group's mix, and the texts behind them."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

import numpy as np

from wenheng.core.marks import MarkedText, excerpt, marked_runs
from wenheng.reports.charts import render_charted
from wenheng.reports.page import language_of
from wenheng.reports.topics_labels import LABELS
from wenheng.topics.naming import pattern_of
from wenheng.topics.results import EXAMPLES, Grouping, Topic, Topics
from wenheng.topics.trends import Timeline

# A page past these would be too long to read.
MAX_TEXTS = 20
MAX_CHARACTERS = 200
MAX_GROUPS = 12


def topics_report(found: Topics, ids: Sequence[str], language: str | None) -> str:
    """The page for the result of `find_topics`."""
    topics = found.topics
    folder = _shared_folder(ids)
    texts = [
        [
            (ids[row].removeprefix(folder), _marked(text, topic))
            for row, text in found.typical(number, MAX_TEXTS)
        ]
        for number, topic in enumerate(topics)
    ]
    changes = [(number, topic.trend) for number, topic in enumerate(topics) if topic.trend]
    changes.sort(key=lambda change: -abs(change[1].recent - change[1].earlier))
    return render_charted(
        "topics.html",
        LABELS,
        language or language_of(found.passages.typed),
        found=found,
        topics=topics,
        unplaced=found.labels.count(None),
        sizes=[(topic.name, topic.size, _amount(topic.size, topic.share)) for topic in topics],
        changes=[change for change in changes if change[1].direction != "steady"],
        over_time=found.timeline and _over_time(found, found.timeline),
        mixes=found.grouping and _mixes(found, found.grouping),
        texts=texts,
        examples=EXAMPLES,
    )


def _shared_folder(ids: Sequence[str]) -> str:
    """A brief is handed on, and its reader has no use for the folder that the files were in."""
    start = commonprefix(ids)  # noqa: RUF071 (ids need not be paths)
    return "" if "://" in start else start[: max(start.rfind("/"), start.rfind("\\")) + 1]


def _amount(size: int, share: float) -> str:
    return f"{size:,} ({share:.1%})"


def _marked(text: str, topic: Topic) -> list[MarkedText]:
    shown = excerpt(text.strip(), MAX_CHARACTERS)
    lowered = "".join(character.lower()[0] for character in shown)  # İ would become two.
    places = (place for word in topic.keywords for place in pattern_of(word).finditer(lowered))
    return marked_runs(shown, ((*place.span(), 0) for place in places))


def _over_time(found: Topics, timeline: Timeline) -> dict[str, Any]:
    """Charts of counts. Shares would make a spike of every quiet day."""

    def chart(counts: list[int], *, shares: bool) -> list[tuple[str, int, str]]:
        return [
            (name, count, _amount(count, count / total) if shares and total else f"{count:,}")
            for name, count, total in zip(timeline.names, counts, timeline.sizes, strict=True)
        ]

    return {
        "all": chart(timeline.sizes.tolist(), shares=False),
        "topics": [chart(counts, shares=True) for counts in found.counts(timeline).tolist()],
        "undated": found.text_count - int(timeline.sizes.sum()),
    }


def _mixes(found: Topics, grouping: Grouping) -> dict[str, Any] | None:
    """The largest groups, in the order in which they first appear."""
    shown = np.sort(np.argsort(-grouping.sizes, kind="stable")[:MAX_GROUPS])
    shares = (found.counts(grouping) / grouping.sizes)[:, shown].tolist()
    heads = [(grouping.names[group], f"n = {grouping.sizes[group]:,}") for group in shown]
    rows = [(topic.name, row) for topic, row in zip(found.topics, shares, strict=True)]
    return {"heads": heads, "rows": rows} if heads else None
