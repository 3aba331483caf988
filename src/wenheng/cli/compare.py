"""`wenheng compare`."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Language, Output, output_path
from wenheng.cli.scoring import Scoring
from wenheng.core.errors import InputError
from wenheng.files import Records

if TYPE_CHECKING:
    from wenheng.core.arrays import Array
    from wenheng.reports.compare import Scores
    from wenheng.similarity.compare import Comparison

# Every pair is a row of the result, and a spreadsheet holds about this many.
MAX_PAIRS = 1_000_000


class _Task(NamedTuple):
    """The pairs to score, as positions among `texts`. With `records`, there is a pair for each."""

    texts: list[str]
    names: list[str]
    lefts: "Array"
    rights: "Array"
    records: Records | None = None


def command(
    inputs: Inputs,
    output: Output,
    scoring: Scoring,
    text: Annotated[
        list[str] | None,
        typer.Option(help="A text, typed out. Give two, or score the inputs against one."),
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Score each input against this, such as a model answer."),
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
    report: Annotated[
        Path | None,
        output_path("--report", metavar="FILE", help="Also write a report: .html, or plain .txt."),
    ] = None,
    language: Language = None,
) -> None:
    """Score how alike texts are, from 0 to 1: each with each, against one, or in pairs.

    Example: wenheng compare answers.csv --against model.txt --terms 5 --report marks.html
    """
    from wenheng.similarity.compare import SCORE_DECIMALS, Comparison
    from wenheng.vectors.weighting import Weighting

    if method != "paper" and max_terms:
        raise InputError("--max-terms needs --method paper")
    task = _task(inputs, text or [], against or [], paired=pairs)
    shared = options = scoring.options()
    if method == "paper":
        options = shared | {"weighting": Weighting("relative", "plain"), "max_terms": max_terms}

    with console.progress("Comparing"):
        raw = None
        if counts or report:
            comparison, tfidf = _timed(task, options)
            raw = _timed(task, shared | {"weighting": Weighting("raw", "none")})[1]
        else:
            comparison = Comparison(task.texts, **options)
        rank = task.records is not None and not pairs
        table = comparison.to_table(task.lefts, task.rights, ids=task.names, rank=rank, terms=terms)
    if counts and raw:
        leading = {name: table[name] for name in ("a", "b", "score")}
        table = leading | {"counts_score": raw.values.round(SCORE_DECIMALS).tolist()} | table
    if task.records is not None:  # The input's own rows say which texts these are.
        del table["a"], table["b"]

    if report and raw:
        from wenheng.reports.compare import Compared, write_compare_report

        compared = Compared(comparison, task.texts, task.names, task.lefts, task.rights, tfidf, raw)
        write_compare_report(report, compared, language)
    output.write(table, beside=task.records)
    if counts and raw:
        console.say(f"Time taken: TF-IDF {tfidf.seconds:.4f} s, raw counts {raw.seconds:.4f} s.")


def _task(inputs: Inputs, typed: list[str], against: list[Path], *, paired: bool) -> _Task:
    import numpy as np

    _refuse_typed_texts(inputs.paths or [])
    if paired:
        if typed or against:
            raise InputError("with --pairs, both texts are in the table; leave out the others")
        records = inputs.read(paired=True)
        names = [f"{name} {side}" for side in "ab" for name in records.ids]
        rows = np.arange(len(records))
        return _Task(records.texts + records.second_texts, names, rows, rows + len(rows), records)

    given = inputs.read_option("--against", against)
    texts = typed + given.texts
    names = [f"text {number}" for number in range(1, len(typed) + 1)] + given.ids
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
            f"that makes {count:,} pairs, and the limit is {MAX_PAIRS:,}; `wenheng duplicates` "
            "finds the similar ones, and --pairs reads two texts from each row"
        )
    if not first:
        return _Task(texts, names, *np.triu_indices(len(texts), 1))
    lefts, rights = np.divmod(np.arange(count), others)
    return _Task(texts, names, lefts, rights + first, records if first == 1 and records else None)


def _refuse_typed_texts(paths: list[Path]) -> None:
    # Path.exists would raise on a text that is too long for a file name.
    if len(paths) == 2 and not any(str(path) == "-" or os.access(path, os.F_OK) for path in paths):
        raise InputError(f"there is no file {str(paths[0])!r:.40}; put --text before a typed text")


def _timed(task: _Task, options: dict[str, Any]) -> tuple["Comparison", "Scores"]:
    from wenheng.reports.compare import Scores
    from wenheng.similarity.compare import Comparison

    # Loading the lexicon and the compiled code is no part of either method's time.
    Comparison(["文衡 texts"], **options).scores(0, 0)
    started = time.perf_counter()
    comparison = Comparison(task.texts, **options)
    scores = comparison.scores(task.lefts, task.rights)
    return comparison, Scores(scores, time.perf_counter() - started)
