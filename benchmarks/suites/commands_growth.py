"""Each task as a whole command, with its reports, at a usual size and at ten times that."""

import html
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import docx

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, Run
from benchmarks.processes import COMMAND, run_python
from wenheng.files import Writer

ROWS, ARTICLES, FILES = 10_000, 1000, 100
# In order, since later ones read what earlier ones wrote. `@` stands for the folder.
COMMANDS = (
    "words @rows.csv --by label -o @out.xlsx --report @out.html",
    "words @articles.csv --new -o @out.csv",
    "keywords @rows.xlsx -o @out.xlsx",
    "keywords @rows.csv --by label --report @out.html",
    "keywords @articles.csv -o @out.csv --report @out.html",
    "keywords @pages -o @out.csv",
    "keywords @word -o @out.csv",
    "topics @rows.csv --date-column date -o @topics.xlsx --report @out.html",
    "topics @rows.csv --edits @topics.xlsx --apply @rows.csv -o @out.csv",
    "topics @reviews.csv --clauses -o @out.csv --report @out.html",
    "topics @articles.csv -o @out.csv --report @out.html",
    "compare @reviews.csv --against @word/0.docx --terms 3 -o @out.csv --report @out.html",
    "compare @word -o @out.csv --report @out.html",
    "duplicates @rows.xlsx --drop -o @out.xlsx",
    "duplicates @rows.csv --similar-to -o @out.csv --report @out.html",
    "duplicates @articles.csv --pairs -o @out.csv --report @out.html",
    "duplicates @reviews.csv --against @rows.csv --top 1 -o @out.csv",
    "copies @articles.csv -o @out.csv --report @out.html",
    "label @part.csv --report @out.xlsx --report @out.html",
    "train @few.csv --unlabeled @rows.csv --open-set -o @open.model",
    "train @rows.csv --label-column tags --multi-label -o @multi.model",
    "classify @multi.model @rows.csv --explain -o @out.csv --report @out.html",
    "evaluate @rows.csv --report @out.html",
    "index add @index @articles.csv --passages 500 --replace",
    "search @index --queries @rows.csv --top 3 -o @out.csv",
)


def run(corpora: Corpora) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        write_inputs(corpora, Path(usual), 1)
        write_inputs(corpora, Path(large), 10)
        for command in COMMANDS:
            _, small, big = (_run(command, folder) for folder in (usual, usual, large))
            yield Line(
                f"`{command.replace('@', '')}`",
                f"{small.seconds:.1f} s, {small.megabytes:.0f} MB",
                f"ten times the input: {big.seconds:.1f} s, {big.megabytes:.0f} MB",
                f"{big.seconds / small.seconds:.1f}x the time",
            )


def _run(command: str, folder: str) -> Run:
    for output in Path(folder).glob("out.*"):
        output.unlink()
    return run_python(COMMAND, *(word.replace("@", f"{folder}/") for word in command.split()))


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
