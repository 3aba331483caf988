"""Each streaming command against its library call, and the reading of Excel and Word files."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import docx
import pandas as pd

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, race, run_once
from benchmarks.table_files import JOBS, mixed_texts, run_job, train_model, write_table
from wenheng import Analyzer, Classifier, IdfTable, KeywordExtractor
from wenheng.files import Reader, Writer

MEGABYTES = 200
# Enough for a command to load all that it loads for a large file.
START_UP_MEGABYTES = 0.3
ROUNDS = 2
SHEET_ROWS = 50_000
WORD_FILES = 200


def run(corpora: Corpora) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _commands(corpora, Path(folder))
        yield from _office_files(corpora, Path(folder))


def _commands(corpora: Corpora, folder: Path) -> Iterator[Line]:
    model = train_model(corpora, folder)
    calls = {
        "segment": Analyzer().segment_many,
        "keywords": lambda texts: KeywordExtractor().fit(texts).extract(texts),
        "idf": lambda texts: IdfTable().update(texts),
        "classify": Classifier.load(model).classify,
    }
    few, texts = (list(mixed_texts(corpora, size)) for size in (START_UP_MEGABYTES, MEGABYTES))
    tables = {
        name: (write_table(folder / f"few.{end}", few), write_table(folder / f"all.{end}", texts))
        for name, end in (("CSV", "csv"), ("JSON Lines", "jsonl"))
    }
    for job in JOBS:
        calls[job](few)
        library = min(run_once(partial(calls[job], texts)) for _ in range(ROUNDS))
        for name, (small, large) in tables.items():
            start_up = min(run_job(job, small, model).seconds for _ in range(2))
            seconds = min(run_job(job, large, model) for _ in range(ROUNDS)).seconds - start_up
            yield Line(
                f"`{job}`, {MEGABYTES} MB of {name} in and out, less {start_up:.2g} s of start-up",
                f"{seconds:.3g} s",
                f"the library call: {library.seconds:.3g} s",
                f"{seconds / library.seconds:.2f}x its time",
            )


def _office_files(corpora: Corpora, folder: Path) -> Iterator[Line]:
    sheet = folder / "headlines.xlsx"
    Writer(sheet).write({"id": range(SHEET_ROWS), "text": corpora.headlines(SHEET_ROWS)})
    yield race(
        f"read an xlsx of {SHEET_ROWS:,} headlines",
        lambda: Reader().read(sheet).texts,
        "pandas with calamine",
        lambda: pd.read_excel(sheet, engine="calamine", dtype=str)["text"].tolist(),
    )

    (essays := folder / "essays").mkdir()
    for number, article in enumerate(corpora.articles()[:WORD_FILES]):
        document = docx.Document()
        for sentence in article.split("。"):
            document.add_paragraph(sentence)
        document.save(essays / f"{number}.docx")
    yield race(
        f"read a folder of {WORD_FILES} Word files",
        lambda: Reader().read(essays).texts,
        "python-docx, paragraphs only",
        lambda: [[p.text for p in docx.Document(path).paragraphs] for path in essays.iterdir()],
    )
