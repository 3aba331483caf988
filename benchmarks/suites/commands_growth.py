"""Each task as a whole command, with its reports, at a usual size and at ten times that."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.growth import growth, usual_and_large
from benchmarks.measure import Line, Run
from benchmarks.processes import COMMAND, run_python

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
    with usual_and_large(corpora) as (usual, large):
        for command in COMMANDS:
            _, small, big = (_run(command, folder) for folder in (usual, usual, large))
            name = f"`{command.replace('@', '')}`"
            yield growth(name, small.seconds, big.seconds, f", {big.megabytes:.0f} MB")


def _run(command: str, folder: Path) -> Run:
    for output in folder.glob("out.*"):
        output.unlink()
    return run_python(COMMAND, *(word.replace("@", f"{folder}/") for word in command.split()))
