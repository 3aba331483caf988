"""Large input files, and the streaming commands that are run on them."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.measure import Run
from benchmarks.processes import COMMAND, run_python
from wenheng import Classifier

JOBS = ("segment", "keywords", "idf", "classify")
MEGABYTE = 1_000_000


def mixed_texts(corpora: Corpora, megabytes: float) -> Iterator[str]:
    """Half of the bytes are articles and half are headlines. Both repeat, so few words are new."""
    for texts in (corpora.articles(), corpora.headlines()):
        left = megabytes * MEGABYTE / 2
        for text in cycle(texts):
            if left <= 0:
                break
            left -= len(text.encode())
            yield text


def write_table(path: Path, texts: Iterable[str]) -> Path:
    """CSV or JSON Lines, by the extension, with an id and a text."""
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.writer(file)
            writer.writerow(["id", "text"])
            writer.writerows(enumerate(texts))
        else:
            rows = ({"id": number, "text": text} for number, text in enumerate(texts))
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def train_model(corpora: Corpora, folder: Path) -> Path:
    texts, labels = (corpora.column("thucnews-titles/dev", field) for field in ("text", "label"))
    Classifier().fit(texts, labels).save(path := folder / "topics.model")
    return path


def run_job(job: str, table: Path, model: Path) -> Run:
    """The whole command, writing the format that it reads."""
    output = table.with_name("out.idf" if job == "idf" else f"out{table.suffix}")
    inputs = [model, table] if job == "classify" else [table]
    run = run_python(COMMAND, job, *inputs, "-o", output)
    output.unlink()  # Which also fails if the command did.
    return run
