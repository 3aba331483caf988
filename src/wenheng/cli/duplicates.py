"""`wenheng duplicates`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Output
from wenheng.cli.scoring import Scoring
from wenheng.core.errors import InputError


def _view(name: str, help: str) -> object:
    return typer.Option(name, help=help, rich_help_panel="What to write")


def command(
    inputs: Inputs,
    output: Output,
    scoring: Scoring,
    threshold: Annotated[float, typer.Option(help="The least cosine of a pair, up to 1.")] = 0.8,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Match the inputs against these, not one another."),
    ] = None,
    ignore_differences: Annotated[
        bool,
        typer.Option(
            "--ignore-differences",
            help="Group by the cosine alone, even texts that say something else.",
        ),
    ] = False,
    similar_to: Annotated[
        bool,
        typer.Option(
            "--similar-to",
            help="Count reworded reposts: add similar_to and similar_count, or show the groups.",
        ),
    ] = False,
    groups: Annotated[bool, _view("--groups", "Each group. The default on screen.")] = False,
    mark: Annotated[
        bool, _view("--mark", "Every row, with duplicate_of and group_size. The default in files.")
    ] = False,
    drop: Annotated[bool, _view("--drop", "The rows that stay, with group_size.")] = False,
    pairs: Annotated[bool, _view("--pairs", "Every pair, and what keeps it apart.")] = False,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="K", help="Each text's K best matches.", rich_help_panel="What to write"
        ),
    ] = None,
) -> None:
    """Find the texts that are the same, and mark or drop them safely.

    A duplicate differs only in layout and credits. One changed word keeps both; --pairs shows it.

    Example: wenheng duplicates news.jsonl --drop -o unique.jsonl
    """
    from wenheng.similarity.duplicates import find_duplicates

    if groups + mark + drop + (pairs or bool(top)) > 1:
        raise InputError("choose one of --groups, --mark, --drop, --pairs and --top")
    if similar_to and (pairs or top):
        raise InputError("--similar-to counts rows and groups; leave out --pairs and --top")
    records = inputs.read()
    others = inputs.read_option("--against", against)
    if not against and len(records) == 1:
        raise InputError("there is only one text; if each of its lines is a text, add --lines")

    ids: dict[str, Any] = {"ids": records.ids, "against_ids": others.ids if against else None}
    shows_pairs = pairs or bool(top)
    with console.progress("Matching"):
        found = find_duplicates(
            records.texts,
            threshold,
            against=others.texts if against else None,
            safe=not ignore_differences,
            **scoring.options(),
        )
        kept, similar = found.kept, found.kept_apart
    if shows_pairs:
        output.write_parts(found.pair_tables(top=top, **ids))
    elif groups or (output.kind == "table" and not (mark or drop)):
        output.write(found.to_table("groups", similar=similar_to, **ids))
    elif drop and output.kind == "text":  # Plain lines have no room for a column.
        output.write_rows(records.take(kept))
    else:
        marks = found.to_table("marks", similar=similar_to, **ids)
        del marks["id"]  # The rows bring their own.
        if drop:
            del marks["duplicate_of"]
            marks = {name: [column[row] for row in kept] for name, column in marks.items()}
        output.write(marks, beside=records.take(kept) if drop else records)

    summary = f"Texts: {len(records):,}. Duplicates: {len(records) - len(kept):,}."
    summary += f" Groups: {len(found.groups):,}."
    if similar and not shows_pairs:
        summary += f" Similar but kept: {len(similar):,}; --pairs shows why."
    console.say(summary)
