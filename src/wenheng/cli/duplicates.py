"""`wenheng duplicates`."""

from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Output, panel_option
from wenheng.cli.reporting import Reports
from wenheng.cli.scoring import Scoring
from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.files import Records
from wenheng.files.columns import free_name, values
from wenheng.reports.report import at


def _view(name: str, help: str) -> object:
    return typer.Option(name, help=help, rich_help_panel="What to write")


def command(
    inputs: Inputs,
    output: Output,
    scoring: Scoring,
    reports: Reports,
    threshold: Annotated[
        float | None,
        typer.Option(help="The least score of a pair, up to 1: 0.8, or 0.64 for --against --top."),
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Match the inputs against these, not one another."),
    ] = None,
    against_column: Annotated[
        list[str] | None,
        panel_option("Input", "--against-column", "NAME", "The text's column in --against."),
    ] = None,
    against_sheet: Annotated[
        str | None, panel_option("Input", "--against-sheet", "NAME", "The sheet of --against.")
    ] = None,
    against_lines: Annotated[
        bool, panel_option("Input", "--against-lines", None, "Each line of --against is a text.")
    ] = False,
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
            min=1,
            metavar="K",
            help="Each text's K best matches. With --against, a left join.",
            rich_help_panel="What to write",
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
    others = inputs.read_second("against", against, against_column, against_sheet, against_lines)
    if not against and len(records) == 1:
        raise InputError("there is only one text; if each of its lines is a text, add --lines")

    ids: dict[str, Any] = {"ids": records.ids, "against_ids": others.ids if against else None}
    found = find_duplicates(
        records.texts,
        threshold,
        against=others.texts if against else None,
        safe=not ignore_differences,
        **scoring.options(),
    )
    if against and top:
        with console.progress(tr("Matching")):
            joined = found.to_table("pairs", top=top)
        if reports:
            from wenheng.reports.duplicates import MatchesReport

            reports.write(partial(MatchesReport, found, joined), inputs, records, others)
        output.write(_left_join(joined, records, others, wide=output.kind not in ("table", "text")))
        unmatched = joined["b"].count(None)
        console.say(
            tr(
                "Texts: {texts:,}. Matched: {matched:,}. Unmatched: {unmatched:,}.",
                texts=len(records),
                matched=len(records) - unmatched,
                unmatched=unmatched,
            )
        )
        return

    shows_pairs = pairs or bool(top)
    # Only the cosine takes more than linear time, so it is left alone unless it is asked for.
    counts_similar = not shows_pairs and (similar_to or ignore_differences or bool(threshold))
    with console.progress(tr("Matching")):
        kept, similar = found.kept, found.kept_apart if counts_similar else []
        tables = found.pair_tables(top=top, **ids)
        first_pairs = [next(tables)] if shows_pairs else []  # The join runs behind the bar.
    if reports:
        from wenheng.reports.duplicates import DuplicatesReport

        report = partial(
            DuplicatesReport, found, shows_pairs or counts_similar, not ignore_differences
        )
        reports.write(report, inputs, records, *([others] if against else []))
    if shows_pairs:
        output.write_parts(chain(first_pairs, tables))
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

    summary = [
        tr(
            "Texts: {texts:,}. Duplicates: {duplicates:,}. Groups: {groups:,}.",
            texts=len(records),
            duplicates=len(records) - len(kept),
            groups=len(found.groups),
        )
    ]
    if similar:
        summary.append(tr("Similar but kept: {count:,}; --pairs shows why.", count=len(similar)))
    console.say(" ".join(summary))
    if not (shows_pairs or counts_similar):
        console.say(tr("Texts that differ in any word both stay; --pairs finds the similar ones."))


def _left_join(
    pairs: dict[str, list[Any]], records: Records, others: Records, *, wide: bool
) -> dict[str, list[Any]]:
    """`pairs` by id instead of position. If `wide`, each table's columns replace its excerpts."""
    table = {name: pairs[name] for name in ("a", "b", "score", "difference")}
    sides: dict[str, dict[str, list[Any]]] = {}
    for side, rows in (("a", records), ("b", others)):
        table[side] = at(rows.ids, pairs[side])
        sides[side] = {"text": pairs[f"text_{side}"]}
        if wide and any(part.numbers is not None for part in rows.parts):
            own = rows.own_columns().items()
            sides[side] = {name: at(values(cells), pairs[side]) for name, cells in own}
    clashing = {*table, *(sides["a"].keys() & sides["b"].keys())}
    for side, columns in sides.items():
        for name, cells in columns.items():
            table[free_name(f"{name}_{side}" if name in clashing else name, table)] = cells
    return table
