"""`wenheng copies`."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import wenheng
from wenheng.cli import console
from wenheng.cli.options import Inputs, Output
from wenheng.cli.reporting import Reports
from wenheng.core.errors import InputError
from wenheng.core.messages import tr

if TYPE_CHECKING:
    from wenheng.similarity.copies import CopyCheck


def command(
    inputs: Inputs,
    output: Output,
    reports: Reports,
    sources: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="What the essays may have drawn on. Repeat for more."),
    ] = None,
    template: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="What everyone was given, such as the prompt."),
    ] = None,
    sources_only: Annotated[
        bool, typer.Option("--sources-only", help="Do not check the essays against each other.")
    ] = False,
    min_length: Annotated[
        int,
        typer.Option(help="The shortest lone passage, in Chinese characters; a letter is half."),
    ] = 24,
) -> None:
    """Show the passages that essays share with each other and with sources.

    Example: wenheng copies essays/ --sources readings/ --template prompt.txt --report copies.html
    """
    if sources_only and not sources:
        raise InputError("--sources-only needs --sources")
    _refuse_overlap(inputs.paths or [], sources or [])
    essays = inputs.read()
    readings = inputs.read_option("--sources", sources)
    given = inputs.read_option("--template", template)
    if len(essays) < (1 if sources else 2):
        raise InputError("there is nothing to compare: give two essays, or one and --sources")

    with console.progress(tr("Checking")):
        check = wenheng.check_copies(
            essays.texts,
            readings.texts,
            given.texts,
            each_other=not sources_only,
            min_length=min_length,
        )
    if reports:
        from wenheng.reports.copies import CopiesReport

        report = partial(CopiesReport, check, not sources_only, min_length)
        reports.write(report, inputs, essays, readings, also_read=[given])
    output.write(check.to_table(ids=essays.ids, source_ids=readings.ids, passages=output.nests))
    console.say(_summary(check))


def _refuse_overlap(essays: Sequence[Path], sources: Sequence[Path]) -> None:
    for essay, source in product(essays, sources):
        first, second = essay.resolve(), source.resolve()
        if first.is_relative_to(second) or second.is_relative_to(first):
            raise InputError(
                "the essays in {essays} and the sources in {sources} overlap, so a file would "
                "match itself; keep them in separate folders",
                essays=essay,
                sources=source,
            )


def _summary(check: "CopyCheck") -> str:
    bands = Counter(finding.band for finding in check.findings)
    sentences = [
        tr(
            "Essays by band: {high} high, {review} review, {low} low, {none} none.",
            **{band: bands[band] for band in ("high", "review", "low", "none")},
        )
    ]
    if bands["empty"]:
        sentences.append(tr("With no text to check: {count:,}.", count=bands["empty"]))
    if check.common:
        sentences.append(tr("Common passages, not counted: {count:,}.", count=len(check.common)))
    return " ".join([*sentences, tr("A match is not proof of copying.")])
