"""The words report: a bar chart, a word cloud, and the sentences behind each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wenheng.core.messages import tr, tr_as
from wenheng.core.tables import Table
from wenheng.reports import word_cloud
from wenheng.reports.groups import group_heading, group_sizes, ordered_groups, ungrouped_note
from wenheng.reports.report import NamedTexts, Report, ShareColumn, listing
from wenheng.reports.sentences import SENTENCES, sentence_around
from wenheng.words import Frequencies, WordCount
from wenheng.words.places import find_places

MAX_WORDS = 100
MAX_GROUPS = 60
BARS, GROUP_BARS = 25, 10


@dataclass
class WordsReport(Report):
    """`groups` has each text's group, if the words were counted by group."""

    template = "words.html"

    found: Frequencies
    groups: Sequence[str] | None
    rows: NamedTexts
    group_column: str = ""

    def title(self) -> str:
        return tr("Word counts")

    def answer(self) -> list[str]:
        if not self.found:
            return [tr("There are no words to count.")]
        words = listing(word.word for word in self._commonest()[:5])
        return [
            tr("The commonest words are {words}.", words=words),
            *self.rows.blank_note(),
            *ungrouped_note(self.groups),
        ]

    def figures(self) -> dict[str, int | str]:
        figures: dict[str, int | str] = {
            tr("Texts"): self.found.text_count,
            tr("Distinct words"): self.found.word_count,
        }
        if learned := self.found.analyzer.learned:
            figures[tr("Words learned from the texts")] = len(learned)
        if len(self.found) < self.found.word_count:
            figures[tr("Words asked for")] = len(self.found)
        return figures

    def page(self) -> dict[str, Any]:
        words, texts = self._commonest(), self.rows.texts
        places = find_places(self.found, [word.word for word in words], texts, SENTENCES)
        by_group, sizes = self.found.groups or {}, group_sizes(self.groups)
        return {
            "word_count": len(self.found),
            "bars": _bars(words[:BARS]),
            "cloud": list(word_cloud.place_words({word.word: word.count for word in words})),
            "cloud_size": (word_cloud.WIDTH, word_cloud.HEIGHT),
            "groups": [
                (
                    group_heading(name, self.group_column),
                    sizes[name],
                    _bars(by_group[name][:GROUP_BARS]),
                )
                for name in ordered_groups(sizes, MAX_GROUPS)
            ],
            "group_count": len(sizes),
            "words": [
                (
                    word.word,
                    tr(
                        "{count:,} times, in {texts:,} of the texts",
                        count=word[1],
                        texts=word.texts,
                    ),
                    [
                        (self.rows.names[row], sentence_around(texts[row], *span))
                        for row, *span in own
                    ],
                )
                for word, own in zip(words, places, strict=True)
            ],
        }

    def sheets(self) -> dict[str, Table]:
        sheets = {tr("Word counts"): _table(self.found)}
        if by_group := self.found.groups:
            names = ordered_groups(group_sizes(self.groups))
            groups = {tr("Group"): [name for name in names for _ in by_group[name]]}
            words = [word for name in names for word in by_group[name]]
            sheets[tr("By group")] = groups | _table(words)
        return sheets

    def _commonest(self) -> list[WordCount]:
        return sorted(self.found[:MAX_WORDS], key=lambda word: -word.count)


def _bars(words: Sequence[WordCount]) -> list[tuple[str, int, str]]:
    return [(word.word, word.count, f"{word.count:,} ({word.share:.1%})") for word in words]


def _table(words: Sequence[WordCount]) -> Table:
    # By the first letter of jieba's tag.
    classes = {
        "n": tr("noun"),
        "v": tr("verb"),
        "a": tr("adjective"),
        "d": tr("adverb"),
    }
    other = tr_as("word class", "other")
    return {
        tr("Word"): [word.word for word in words],
        tr("Occurrences"): [word.count for word in words],
        tr("Texts with it"): [word.texts for word in words],
        tr("Share of texts"): ShareColumn(word.share for word in words),
        tr("Word class"): [classes.get(word.word_class[:1], other) for word in words],
    }
