"""`wenheng copies`."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import wenheng
from wenheng.cli import console
from wenheng.cli.options import Inputs, Language, Output, Report
from wenheng.cli.wording import in_options
from wenheng.core.errors import InputError
from wenheng.files import UnreadableFileWarning

if TYPE_CHECKING:
    from wenheng.similarity.copies import CopyCheck


def command(
    inputs: Inputs,
    output: Output,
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
    report: Report = None,
    language: Language = None,
) -> None:
    """Show the passages that essays share with each other and with sources.

    Example: wenheng copies essays/ --sources readings/ --template prompt.txt --report copies.html
    """
    if sources_only and not sources:
        raise InputError("--sources-only needs --sources")
    _refuse_overlap(inputs.paths or [], sources or [])
    with _noting_skipped_files() as skipped:
        essays = inputs.read()
        readings = inputs.read_option("--sources", sources)
        given = inputs.read_option("--template", template)
    if len(essays) < (1 if sources else 2):
        raise InputError("there is nothing to compare: give two essays, or one and --sources")

    with console.progress("Checking"):
        check = wenheng.check_copies(
            essays.texts,
            readings.texts,
            given.texts,
            each_other=not sources_only,
            min_length=min_length,
        )
    if report:
        from wenheng.reports.copies import Searched, copies_report
        from wenheng.reports.page import write_page

        searched = Searched(
            essays.ids,
            essays.texts,
            readings.ids,
            readings.texts,
            not sources_only,
            min_length,
            skipped,
        )
        write_page(report, copies_report(check, searched, language))
    output.write(check.to_table(ids=essays.ids, source_ids=readings.ids, passages=output.nests))
    console.say(_summary(check))


def _refuse_overlap(essays: Sequence[Path], sources: Sequence[Path]) -> None:
    for essay, source in product(essays, sources):
        first, second = essay.resolve(), source.resolve()
        if first.is_relative_to(second) or second.is_relative_to(first):
            raise InputError(
                f"the essays in {essay} and the sources in {source} overlap, so a file would "
                "match itself; keep them in separate folders"
            )


@contextmanager
def _noting_skipped_files() -> Iterator[list[str]]:
    """Also keep the reader's warnings, since a report outlives the terminal that showed them."""
    skipped: list[str] = []
    show = warnings.showwarning

    def note(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if isinstance(message, UnreadableFileWarning):
            skipped.append(in_options(message.error))
        show(message, category, *place, **more)

    with warnings.catch_warnings():
        warnings.showwarning = note
        yield skipped


def _summary(check: "CopyCheck") -> str:
    bands = Counter(finding.band for finding in check.findings)
    counts = ", ".join(f"{bands[band]} {band}" for band in ("high", "review", "low", "none"))
    empty = f", {bands['empty']} with no text to check" if bands["empty"] else ""
    common = f" Common passages, not counted: {len(check.common)}." if check.common else ""
    return f"Essays by band: {counts}{empty}.{common} A match is not proof of copying."
