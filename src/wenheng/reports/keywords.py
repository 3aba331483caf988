"""The keywords report: a chart for the corpus or for each group, and texts with keywords marked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from wenheng.core.marks import marked_runs
from wenheng.keywords import ExplainedKeyword, Keyword, KeywordExtractor
from wenheng.keywords.results import GroupKeywords
from wenheng.reports.page import Label, language_of, render

# A page past these would be too long to read.
MAX_DOCUMENTS = 60
MAX_CHARACTERS = 4000
MAX_CHARTS = 60
CORPUS_BARS = 25

_LABELS = {
    "title": Label("关键词报告", "Keywords"),
    "documents": Label("文档", "Documents"),
    "groups": Label("分组", "Groups"),
    "distinct": Label("不同的关键词", "Distinct keywords"),
    "corpus": Label("主要关键词", "Leading keywords"),
    "corpus_note": Label(
        "按各文档中的得分之和排序，括号内是以它为关键词的文档数。",
        "Ranked by the sum of their scores. In brackets: how many documents have the keyword.",
    ),
    "by_group": Label("各组的特征词", "What sets each group apart"),
    "group_note": Label(
        "在本组常见、在其余文档中少见的词。条形表示得分，数字是出现次数和本组含有该词的文档比例。",
        "Terms that are common in a group and rare outside it. A bar shows the score; the figures "
        "are the count, and the share of the group's documents that have the term.",
    ),
    "largest": Label("仅显示最大的 {shown} 组。", "Only the {shown} largest groups are shown."),
    "size": Label("{count} 篇", "n = {count}"),
    "marked": Label("文档中的关键词", "Keywords in place"),
    "sample": Label(
        "从 {count} 篇中等距抽取 {shown} 篇。", "{shown} of {count} documents, evenly spaced."
    ),
    "cut": Label("（其余 {count} 字未显示）", "({count} more characters are not shown)"),
    "none": Label("没有找到关键词。", "No keywords were found."),
}


class ReportedTexts(NamedTuple):
    """What a report is on, and how to find the keywords that it marks."""

    ids: Sequence[str]
    texts: Sequence[str]
    extractor: KeywordExtractor
    top: int


def corpus_report(
    corpus: ReportedTexts,
    keywords: Sequence[Sequence[Keyword | ExplainedKeyword]],
    language: str | None,
) -> str:
    """The page for every text's keywords."""
    scores: defaultdict[str, float] = defaultdict(float)
    documents: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    terms: dict[str, str] = {}
    for keyword in (keyword for found in keywords for keyword in found):
        if keyword.text not in terms:
            terms[keyword.text] = corpus.extractor.analyzer.term_of(keyword.text)
        name = spellings.setdefault(terms[keyword.text], keyword.text)
        scores[name] += keyword.score
        documents[name] += 1
    leading = sorted(scores, key=scores.__getitem__, reverse=True)[:CORPUS_BARS]
    bars = [(name, scores[name], f"{scores[name]:,.2f} ({documents[name]:,})") for name in leading]
    return _page(corpus, [""] * len(corpus.ids), language, bars=bars, distinct=len(scores))


def groups_report(
    corpus: ReportedTexts,
    groups: Sequence[str],
    terms: GroupKeywords,
    language: str | None,
) -> str:
    """The page for the result of `KeywordExtractor.by_group`."""
    sizes = Counter(group for group in groups if group in terms)
    charts = [
        (name, size, [(t.text, t.score, f"{t.count:,} · {t.share:.1%}") for t in terms.terms[name]])
        for name, size in sizes.most_common(MAX_CHARTS)
    ]
    return _page(corpus, groups, language, charts=charts, group_count=len(sizes))


def _page(
    corpus: ReportedTexts, groups: Sequence[str], language: str | None, **summary: Any
) -> str:
    count = len(corpus.ids)
    shown = min(count, MAX_DOCUMENTS)
    rows = [place * count // shown for place in range(shown)]
    texts = [corpus.texts[row] for row in rows]
    explained = corpus.extractor.explain(texts, corpus.top)
    documents = []
    for row, text, found in zip(rows, texts, explained, strict=True):
        spans = (
            (start, min(end, MAX_CHARACTERS), rank)
            for rank, keyword in enumerate(found)
            for start, end in keyword.spans
        )
        runs = marked_runs(text[:MAX_CHARACTERS], spans)
        cut = max(len(text) - MAX_CHARACTERS, 0)
        documents.append((corpus.ids[row], groups[row], found, runs, cut))
    language = language or language_of(texts)
    return render("keywords.html", _LABELS, language, count=count, documents=documents, **summary)
