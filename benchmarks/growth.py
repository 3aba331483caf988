"""Inputs of a usual size and of ten times that, for timing whole tasks."""

import html
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import docx

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng.files import Writer

ROWS, ARTICLES, FILES = 10_000, 1000, 100


@contextmanager
def usual_and_large(corpora: Corpora) -> Iterator[tuple[Path, Path]]:
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        write_inputs(corpora, Path(usual), 1)
        write_inputs(corpora, Path(large), 10)
        yield Path(usual), Path(large)


def growth(work: str, usual: float, large: float, more: str = "") -> Line:
    times = f"{large / usual:.1f}x the time"
    return Line(work, f"{usual:.2g} s", f"ten times the input: {large:.3g} s{more}", times)


def write_inputs(corpora: Corpora, folder: Path, times: int) -> None:
    """Labelled headlines, reviews, articles, and folders of web pages and Word files."""
    sets = ("thucnews-titles/train", "thucnews-titles/dev", "nlpcc2017-headlines/all")
    sets += ("tnews/train", "tnews/dev", "csl-category/train")
    rows = [row for name in sets for row in corpora.rows(name)][: 10 * ROWS][:: 10 // times]
    texts, labels = [row["text"] for row in rows], [str(row["label"]) for row in rows]
    dates = [str(date(2024, 1, 1) + timedelta(at % 365)) for at in range(len(rows))]
    lengths = ["long" if len(text) > 20 else "short" for text in texts]
    table = {"text": texts, "label": labels, "date": dates}
    table["tags"] = list(map(";".join, zip(labels, lengths, strict=True)))
    articles = corpora.articles()[-ARTICLES * times :]
    tables = {
        "rows.csv": table,
        "rows.xlsx": table,
        "part.csv": {"text": texts, "label": [x * (at % 9 == 0) for at, x in enumerate(labels)]},
        "few.csv": {"text": texts[:100], "label": labels[:100]},
        "reviews.csv": {"text": corpora.column("waimai10k/all")[:: 10 // times]},
        "articles.csv": {"text": articles},
    }
    for name, columns in tables.items():
        Writer(folder / name).write(columns)
    for name in ("pages", "word"):
        (folder / name).mkdir()
    for number, article in enumerate(articles[: FILES * times]):
        document, page = docx.Document(), "<meta charset=utf-8><nav><a href=/>首页</a></nav>"
        for sentence in article.split("。"):
            document.add_paragraph(f"{sentence}。")
            page += f"<p>{html.escape(sentence)}。</p>"
        document.save(folder / "word" / f"{number}.docx")
        (folder / "pages" / f"{number}.html").write_text(page, encoding="utf-8")
