"""The report of `compare`: TF-IDF beside raw counts, as a page or as plain text."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath
from wenheng.core.marks import excerpt
from wenheng.reports.page import Label, language_of, render, wording, write_page
from wenheng.similarity.compare import Comparison

MAX_CHARTED = 30
MAX_LISTED = 200
MAX_MAPPED = 30
_TERMS = 8
_EXCERPT = 120

LABELS = {
    "title": Label("文本相似度", "Text similarity"),
    "lead": Label(
        "分数是两个向量夹角的余弦：0 表示没有共同的词，1 表示用词完全相同。"
        "它衡量用词，不衡量对错。",
        "A score is the cosine of two vectors: 0 for no term in common, 1 for the same terms. "
        "It measures wording, not whether a text is right.",
    ),
    "texts": Label("文本", "Texts"),
    "pairs": Label("文本对", "Pairs"),
    "tfidf": Label("TF-IDF", "TF-IDF"),
    "counts": Label("原始词频", "Raw counts"),
    "time": Label("用时（{method}）", "Time ({method})"),
    "chart": Label("两种权重的对比", "The two weightings side by side"),
    "chart_note": Label(
        "原始词频让每个词同样重要；TF-IDF 让少见的词更重要。",
        "Raw counts weigh all words alike; TF-IDF gives rare ones more weight.",
    ),
    "against": Label("每个文本都与 {name} 比较。", "Each text is scored against {name}."),
    "heat_map": Label("热力图", "Heat map"),
    "heat_note": Label("每两个文本的 TF-IDF 分数。", "The TF-IDF score of every two texts."),
    "some_texts": Label(
        "只显示得分最高的文本对中的 {shown} 个文本。",
        "Only the {shown} texts of the highest pairs are shown.",
    ),
    "ranking": Label("排名与共同的词", "Ranking and shared terms"),
    "some_pairs": Label(
        "只显示得分最高的 {shown} 对，共 {total} 对。",
        "Only the highest {shown} of {total} pairs are shown.",
    ),
    "terms": Label("贡献最大的词", "Terms that carry the score"),
}


class Scores(NamedTuple):
    """One method's score for each pair, and the time that it took."""

    values: Array
    seconds: float


class Compared(NamedTuple):
    """Pair i is the texts at `lefts[i]` and `rights[i]`."""

    comparison: Comparison
    texts: list[str]
    names: list[str]
    lefts: Array
    rights: Array
    tfidf: Scores
    counts: Scores


def write_compare_report(path: StrPath, compared: Compared, language: str | None = None) -> None:
    """Write plain text to a .txt file, and a self-contained page to any other."""
    build = _plain_text if Path(path).suffix.lower() == ".txt" else _page
    write_page(path, build(compared, language or language_of(compared.texts)))


def _page(compared: Compared, language: str) -> str:
    comparison = compared.comparison
    rows = _ranked(compared, MAX_LISTED)
    listed = list(dict.fromkeys(position for row in rows for position in row[:2]))
    mapped = sorted(listed[:MAX_MAPPED])
    is_against_one = len(compared.lefts) > 1 and len(np.unique(compared.lefts)) == 1
    return render(
        "compare.html",
        LABELS,
        language,
        compared=compared,
        names=compared.names,
        excerpts={position: excerpt(compared.texts[position], _EXCERPT) for position in listed},
        reference=rows[0][0] if is_against_one else None,
        rows=rows,
        terms=[comparison.terms(left, right, top=_TERMS) for left, right, _, _ in rows],
        charted=rows[:MAX_CHARTED],
        heat=[(position, comparison.scores(position, mapped).tolist()) for position in mapped],
    )


def _plain_text(compared: Compared, language: str) -> str:
    label = wording(LABELS, language)
    names = [" ".join(name.split()) for name in compared.names]
    pairs = (
        f"{tfidf:.6f}\t{counts:.6f}\t{names[left]}\t{names[right]}"
        for left, right, tfidf, counts in _ranked(compared)
    )
    times = (
        f"{label['time'].format(method=label[method])}\t{scores.seconds:.4f} s"
        for method, scores in (("tfidf", compared.tfidf), ("counts", compared.counts))
    )
    header = f"{label['tfidf']}\t{label['counts']}\ta\tb"
    return "\n".join([label["title"], "", header, *pairs, "", *times, ""])


def _ranked(compared: Compared, most: int | None = None) -> list[tuple[int, int, float, float]]:
    order = np.argsort(-compared.tfidf.values, kind="stable")[:most]
    columns = (compared.lefts, compared.rights, compared.tfidf.values, compared.counts.values)
    return list(zip(*(column[order].tolist() for column in columns), strict=True))
