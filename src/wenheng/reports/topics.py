"""The topics report: a brief with sizes, trends, each group's mix, and the texts behind them."""

from dataclasses import dataclass
from typing import Any

from wenheng.core.marks import MarkedText, excerpt, marked_runs
from wenheng.core.messages import tr, tr_later, tr_plural
from wenheng.core.tables import Table
from wenheng.reports.groups import group_heading, ordered_groups, without_group
from wenheng.reports.report import NamedTexts, Report, ShareColumn, at, listing, side_by_side
from wenheng.topics.naming import pattern_of
from wenheng.topics.results import EXAMPLES, Topic, Topics
from wenheng.topics.splits import Grouping
from wenheng.topics.trends import Timeline, Trend

# A page past these would be too long to read.
MAX_TEXTS = 20
MAX_CHARACTERS = 200
MAX_GROUPS = 12

# The sheet that a person edits, and the two columns that are read back from it.
EDITED_SHEET, EDITED_NAME, EDITED_ORIGIN = (
    tr_later("Topics"),
    tr_later("Topic"),
    tr_later("Found as"),
)
DIRECTIONS = {
    "rising": tr_later("↑ rising"),
    "falling": tr_later("↓ falling"),
    "steady": tr_later("steady"),
}
_BY_PERIOD = {
    "hour": tr_later("Texts by hour"),
    "day": tr_later("Texts by day"),
    "week": tr_later("Texts by week"),
    "month": tr_later("Texts by month"),
    "quarter": tr_later("Texts by quarter"),
    "year": tr_later("Texts by year"),
}


@dataclass
class TopicsReport(Report):
    template = "topics.html"

    found: Topics
    rows: NamedTexts
    group_column: str = ""

    def title(self) -> str:
        return tr("Topics")

    def answer(self) -> list[str]:
        found, topics = self.found, self.found.topics
        if not topics:
            return [tr("No text got a topic: the texts are too few, or share too few words.")]
        largest = tr(
            "The largest topic is “{name}”, with {share:.1%} of the {count:,} texts.",
            name=topics[0].name,
            share=topics[0].share,
            count=found.text_count,
        )
        risen = [
            tr("“{name}” has recently risen the most.", name=topics[number].name)
            for number, trend in self._changes()
            if trend.direction == "rising"
        ]
        ungrouped = found.text_count - int(found.grouping.sizes.sum()) if found.grouping else 0
        return [largest, *risen[:1], *self.rows.blank_note(), *without_group(ungrouped)]

    def figures(self) -> dict[str, int | str]:
        return {
            tr("Texts"): self.found.text_count,
            tr("Topics"): len(self.found.topics),
            tr("With no topic"): self.found.labels.count(None),
        }

    def page(self) -> dict[str, Any]:
        found, topics, names = self.found, self.found.topics, self.rows.names
        return {
            "found": found,
            "topics": topics,
            "sizes": [
                (topic.name, topic.size, _amount(topic.size, topic.share)) for topic in topics
            ],
            "changes": self._changes(),
            "directions": {name: tr(message) for name, message in DIRECTIONS.items()},
            "over_time": found.timeline and _over_time(found, found.timeline),
            "mixes": found.grouping and _mixes(found, found.grouping, self.group_column),
            "texts": [
                [(names[row], _marked(text, topic)) for row, text in found.typical(n, MAX_TEXTS)]
                for n, topic in enumerate(topics)
            ],
            "examples": EXAMPLES,
        }

    def sheets(self) -> dict[str, Table]:
        found, topic = self.found, tr(EDITED_NAME)
        texts = found.to_table("texts")
        results = {topic: texts["topic"]}
        if found.by_clause:
            results[tr("All its topics")] = list(map(listing, texts["topics"]))
        sheets = {
            tr(EDITED_SHEET): self._topics_sheet(),
            tr("Each text"): side_by_side(self.rows.own(), results),
        }
        if found.by_clause:
            pairs = [(row, name) for row, own in enumerate(texts["topics"]) for name in own]
            sheets[tr("One topic a row")] = side_by_side(
                self.rows.own([row for row, _ in pairs], texts=False),
                {topic: [name for _, name in pairs]},
            )
            clauses = found.to_table("clauses")
            sheets[tr("Clauses")] = {
                tr("Row or file"): at(self.rows.names, clauses["id"]),
                tr("Clause"): clauses["clause"],
                topic: clauses["topic"],
            }
        if found.timeline:
            sheets[tr("Trends")] = self._split_sheet("trends", tr("Period"))
        if found.grouping:
            sheet, names = self._split_sheet("groups", tr("Group")), found.grouping.names
            place = {name: number for number, name in enumerate(names)}
            order = ordered_groups(dict(zip(names, found.grouping.sizes.tolist(), strict=True)))
            rows = [n * len(names) + place[g] for n in range(len(found.topics)) for g in order]
            sheets[tr("By group")] = {
                heading: type(cells)(at(cells, rows)) for heading, cells in sheet.items()
            }
        return sheets

    def _topics_sheet(self) -> Table:
        topics = self.found.topics
        table: Table = {
            tr(EDITED_NAME): [topic.name for topic in topics],
            tr("Texts with it"): [topic.size for topic in topics],
            tr("Share of texts"): ShareColumn(topic.share for topic in topics),
            tr("Keywords"): [listing(topic.keywords) for topic in topics],
            tr("Example"): [excerpt(topic.examples[0], MAX_CHARACTERS) for topic in topics],
        }
        if trends := [topic.trend for topic in topics if topic.trend]:
            table[tr("Trend")] = [tr(DIRECTIONS[trend.direction]) for trend in trends]
            table[tr("Before")] = ShareColumn(trend.earlier for trend in trends)
            table[tr("Recently")] = ShareColumn(trend.recent for trend in trends)
        return table | {tr(EDITED_ORIGIN): ["; ".join(topic.found_as) for topic in topics]}

    def _split_sheet(self, view: str, heading: str) -> Table:
        topics, splits, sizes, shares = self.found.to_table(view).values()
        return {
            tr(EDITED_NAME): topics,
            heading: splits,
            tr("Texts with it"): sizes,
            tr("Share of texts"): ShareColumn(shares),
        }

    def _changes(self) -> list[tuple[int, Trend]]:
        """The topics that rose or fell, the largest change first."""
        trends = enumerate(topic.trend for topic in self.found.topics)
        changes = [(n, trend) for n, trend in trends if trend and trend.direction != "steady"]
        return sorted(changes, key=lambda change: -abs(change[1].recent - change[1].earlier))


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
        "title": tr(_BY_PERIOD[timeline.period]),
        "all": chart(timeline.sizes.tolist(), shares=False),
        "topics": [chart(counts, shares=True) for counts in found.counts(timeline).tolist()],
        "undated": found.text_count - int(timeline.sizes.sum()),
    }


def _mixes(found: Topics, grouping: Grouping, column: str) -> dict[str, Any] | None:
    sizes = dict(zip(grouping.names, grouping.sizes.tolist(), strict=True))
    shown = ordered_groups(sizes, MAX_GROUPS)
    shares = (found.counts(grouping) / grouping.sizes)[:, list(map(grouping.names.index, shown))]
    heads = [
        (group_heading(name, column), tr_plural("{count:,} text", "{count:,} texts", sizes[name]))
        for name in shown
    ]
    rows = [(topic.name, row) for topic, row in zip(found.topics, shares.tolist(), strict=True)]
    return {"heads": heads, "rows": rows} if heads else None
