"""The words report: a bar chart, a word cloud, and the sentences behind each word."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wenheng.core.marks import MarkedText, marked_runs
from wenheng.reports import word_cloud
from wenheng.reports.charts import render_charted
from wenheng.reports.page import Label, language_of
from wenheng.words import Frequencies, WordCount
from wenheng.words.places import find_places

MAX_WORDS = 100
MAX_GROUPS = 60
BARS, GROUP_BARS = 25, 10
SENTENCES = 5
# Characters shown on either side of a word, if its sentence is longer.
_CONTEXT = 70
_SENTENCE_END = re.compile(r"[。！？!?\n\r\f]+[”’」\"]?|\.\s")

_LABELS = {
    "title": Label("词频报告", "Word counts"),
    "texts": Label("文本", "Texts"),
    "words": Label("不同的词", "Distinct words"),
    "learned": Label("从文本中学到的词", "Words learned from the texts"),
    "commonest": Label("高频词", "The commonest words"),
    "bars_note": Label(
        "出现次数，括号内是含有该词的文本所占的比例。",
        "Occurrences. In brackets: the share of texts that have the word.",
    ),
    "cloud": Label("词云", "Word cloud"),
    "cloud_note": Label("字越大，出现得越多。", "The larger a word, the more often it occurs."),
    "by_group": Label("各组的高频词", "Each group's commonest words"),
    "first_groups": Label(
        "共 {count} 组，这里只显示前 {shown} 组；导出的表格包含全部。",
        "The first {shown} of {count} groups. The table has them all.",
    ),
    "sentences": Label("这些词出现在哪里", "The sentences behind each word"),
    "sentences_note": Label(
        "共 {count} 个词，这里列出前 {shown} 个，每个词最多 {each} 句；导出的表格包含全部的词。",
        "The first {shown} of {count} words, with up to {each} sentences each. The table has all.",
    ),
    "uses": Label("{count} 次，见于 {texts} 篇", "{count} times, in {texts} of the texts"),
    "none": Label("没有可统计的词。", "There are no words to count."),
}


class _Sentence(NamedTuple):
    source: str
    runs: list[MarkedText]


def words_report(
    found: Frequencies, ids: Sequence[str], texts: Sequence[str], language: str | None
) -> str:
    """The page for the result of `count_words` on these texts."""
    words = sorted(found[:MAX_WORDS], key=lambda word: -word.count)
    places = find_places(found, [word.word for word in words], texts, SENTENCES)
    sentences = [
        [_Sentence(ids[row], _sentence(texts[row], start, end)) for row, start, end in each]
        for each in places
    ]
    groups = list((found.groups or {}).items())
    return render_charted(
        "words.html",
        _LABELS,
        language or language_of(texts),
        found=found,
        bars=_bars(words[:BARS]),
        cloud=list(word_cloud.place_words({word.word: word.count for word in words})),
        cloud_size=(word_cloud.WIDTH, word_cloud.HEIGHT),
        groups=[(name, _bars(each[:GROUP_BARS])) for name, each in groups[:MAX_GROUPS]],
        group_count=len(groups),
        words=list(zip(words, sentences, strict=True)),
        sentence_count=SENTENCES,
    )


def _bars(words: Sequence[WordCount]) -> list[tuple[str, int, str]]:
    return [(word.word, word.count, f"{word.count:,} ({word.share:.1%})") for word in words]


def _sentence(text: str, start: int, end: int) -> list[MarkedText]:
    earliest, latest = max(start - _CONTEXT, 0), end + _CONTEXT
    ends_before = [mark.end() for mark in _SENTENCE_END.finditer(text, earliest, start)]
    end_after = _SENTENCE_END.search(text, end, latest)
    before = text[ends_before[-1] : start] if ends_before else text[earliest:start]
    after = text[end : end_after.end() if end_after else latest].rstrip()
    before = f"…{before}" if earliest and not ends_before else before.lstrip()
    after = f"{after}…" if latest < len(text) and not end_after else after
    word = text[start:end]
    return marked_runs(before + word + after, [(len(before), len(before + word), 0)])
