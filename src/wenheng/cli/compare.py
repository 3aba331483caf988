"""`wenheng compare`."""

import os
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Output
from wenheng.cli.reporting import Reports
from wenheng.cli.scoring import Scoring
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files import Records
from wenheng.files.column_choice import Roles
from wenheng.files.records import Part
from wenheng.reports.report import InputsRead, Report

if TYPE_CHECKING:
    from wenheng.core.arrays import Array
    from wenheng.reports.compare import Scores
    from wenheng.similarity.compare import Comparison

# Every pair is a row of the result, and a spreadsheet holds about this many.
MAX_PAIRS = 1_000_000


class _Task(NamedTuple):
    """The pairs to score, as positions among `texts`: those of `given`, and then of `records`."""

    texts: list[str]
    names: list[str]
    lefts: "Array"
    rights: "Array"
    records: Records
    given: Records
    by_row: bool = False  # Whether there is a pair for each of `records`.


class _Reports(Reports):
    EXTENSIONS = (*Reports.EXTENSIONS, ".txt")

    def _write(self, path: Path, report: Report, inputs: InputsRead) -> None:
        from wenheng.reports.compare import PairsReport
        from wenheng.reports.page import write_page

        if path.suffix.lower() == ".txt" and isinstance(report, PairsReport):
            write_page(path, "\n".join([report.plain_text(), *inputs.unread]))
        else:
            super()._write(path, report, inputs)


def command(
    inputs: Inputs,
    output: Output,
    scoring: Scoring,
    reports: _Reports,
    text: Annotated[
        list[str] | None,
        typer.Option(help="A text, typed out. Give two, or score the inputs against one."),
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Score each input against this, such as a model answer."),
    ] = None,
    whole_against: Annotated[
        bool,
        typer.Option("--whole-against", help="With --lines, keep --against as one text."),
    ] = False,
    question: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="The question that was set. Its words earn no score."),
    ] = None,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Each row of the input table holds two texts.")
    ] = False,
    terms: Annotated[
        int, typer.Option(min=0, metavar="N", help="Show the N terms that carry each score.")
    ] = 0,
    counts: Annotated[
        bool, typer.Option("--counts", help="Also give the cosine of the raw word counts.")
    ] = False,
    method: Annotated[
        Literal["default", "paper"],
        typer.Option(help="paper: words alone, weighed by tf times ln(N / df) of these texts."),
    ] = "default",
    max_terms: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="For --method paper: keep a text's heaviest terms."),
    ] = None,
) -> None:
    """Score how alike texts are, from 0 to 1: each with each, against one, or in pairs.

    A report that ends in .txt is plain text, with both methods' scores for every pair.

    Example: wenheng compare answers.csv --against model.txt --terms 5 --report marks.html
    """
    from wenheng.similarity.compare import SCORE_DECIMALS, Comparison
    from wenheng.similarity.overlap import without_words_of
    from wenheng.vectors.options import Options
    from wenheng.vectors.weighting import Weighting

    if method != "paper" and max_terms:
        raise InputError("--max-terms needs --method paper")
    reading = replace(inputs, lines=False) if whole_against else inputs
    task = _task(inputs, text or [], reading.read_option("--against", against), paired=pairs)
    shared = options = scoring.options()
    asked, typed = inputs.read_option("--question", question), task.texts
    if question:
        task = task._replace(
            texts=without_words_of("\n".join(asked.texts), typed, Options(**shared))
        )
        if task.given and not any(map(str.isalnum, "".join(task.texts[: len(task.given)]))):
            raise InputError(
                "every word of the model answer is in the question; leave out --question"
            )
    if method == "paper":
        options = shared | {"weighting": Weighting("relative", "plain"), "max_terms": max_terms}

    with console.progress(tr("Comparing")):
        raw = None
        if counts or reports:
            comparison, tfidf = _timed(task, options)
            raw = _timed(task, shared | {"weighting": Weighting("raw", "none")})[1]
        else:
            comparison = Comparison(task.texts, **options)
        rank = task.by_row and not pairs
        table = comparison.to_table(task.lefts, task.rights, ids=task.names, rank=rank, terms=terms)
    if counts and raw:
        leading = {name: table[name] for name in ("a", "b", "score")}
        table = leading | {"counts_score": raw.values.round(SCORE_DECIMALS).tolist()} | table
    if task.by_row:  # The input's own rows say which texts these are.
        del table["a"], table["b"]

    if reports and raw:
        from wenheng.reports.compare import AnswersReport, Compared, PairsReport

        compared = Compared(
            comparison,
            Options(**shared),
            task.names,
            typed,
            task.texts,
            task.lefts,
            task.rights,
            tfidf,
            raw,
        )
        report = partial(AnswersReport if rank else PairsReport, compared, pairs)
        reports.write(report, inputs, task.records, task.given, also_read=[asked])
    output.write(table, beside=task.records if task.by_row else None)
    if counts and raw:
        console.say(
            tr(
                "Time taken: TF-IDF {tfidf:.4f} s, raw counts {raw:.4f} s.",
                tfidf=tfidf.seconds,
                raw=raw.seconds,
            )
        )


def _task(inputs: Inputs, typed: list[str], against: Records, *, paired: bool) -> _Task:
    import numpy as np

    _refuse_typed_texts(inputs.paths or [])
    if paired:
        if typed or against:
            raise InputError("with --pairs, both texts are in the table; leave out the others")
        records = inputs.read(paired=True)
        names = [f"{name} {side}" for side in "ab" for name in records.ids]
        rows = np.arange(len(records))
        texts = records.texts + records.second_texts
        return _Task(texts, names, rows, rows + len(rows), records, Records(), by_row=True)

    parts = [
        Part(f"text {number}", {"id": [f"text {number}"], "text": [text]}, Roles(("text",), "id"))
        for number, text in enumerate(typed, 1)
    ]
    given = Records(parts + against.parts)
    texts, names = given.texts, given.ids
    if not inputs.paths and typed and len(texts) > 1:
        records, first = Records(), len(typed) if against else 0
    else:
        records, first = inputs.read(), len(texts)
    texts, names = texts + records.texts, names + records.ids
    if len(texts) < 2:
        raise InputError(
            "there is nothing to compare with: give a second input, --against or --text; "
            "or --lines, if each line is a text; or --pairs, if each row holds two"
        )
    others = len(texts) - first
    count = first * others if first else others * (others - 1) // 2
    if count > max(MAX_PAIRS, len(texts)):
        raise InputError(
            "that makes {count:,} pairs, and the limit is {limit:,}; `wenheng duplicates` "
            "finds the similar ones, and --pairs reads two texts from each row",
            count=count,
            limit=MAX_PAIRS,
        )
    if not first:
        lefts, rights = np.triu_indices(len(texts), 1)
        return _Task(texts, names, lefts, rights, records, given)
    lefts, rights = np.divmod(np.arange(count), others)
    return _Task(texts, names, lefts, rights + first, records, given, first == 1 and bool(records))


def _refuse_typed_texts(paths: list[Path]) -> None:
    # Path.exists would raise on a text that is too long for a file name.
    if len(paths) == 2 and not any(str(path) == "-" or os.access(path, os.F_OK) for path in paths):
        raise InputError(
            "there is no file {path!r:.40}; put --text before a typed text", path=str(paths[0])
        )


def _timed(task: _Task, options: dict[str, Any]) -> tuple["Comparison", "Scores"]:
    from wenheng.reports.compare import Scores
    from wenheng.similarity.compare import Comparison

    # Loading the lexicon and the compiled code is no part of either method's time.
    Comparison(["文衡 texts"], **options).scores(0, 0)
    started = time.perf_counter()
    comparison = Comparison(task.texts, **options)
    scores = comparison.scores(task.lefts, task.rights)
    return comparison, Scores(scores, time.perf_counter() - started)
