"""`wenheng topics`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Output, output_path, panel_option
from wenheng.cli.report_inputs import column_heading
from wenheng.cli.reporting import Reports
from wenheng.cli.scoring import Scoring
from wenheng.core.errors import InputError
from wenheng.core.marks import excerpt
from wenheng.core.messages import LANGUAGES, speaking, tr
from wenheng.core.tables import Table
from wenheng.files import Reader, Records, Writer
from wenheng.files.write import joining, terminal
from wenheng.files.write.cells import flat
from wenheng.files.write.destination import destination

if TYPE_CHECKING:
    from wenheng.topics.results import Topics

_SHARES = ("share", "earlier_share", "recent_share")
_TRAINING_FORMATS = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet")
_EXAMPLE_CHARACTERS = 120
_GROUPS_ON_SCREEN = 20
_TOPICS_OF_A_GROUP = 3


def command(
    inputs: Inputs,
    output: Output,
    scoring: Scoring,
    reports: Reports,
    count: Annotated[
        int | None, typer.Option(min=1, help="How many topics. By default, the texts decide.")
    ] = None,
    clauses: Annotated[
        bool,
        typer.Option("--clauses", help="Sort clauses, so that a review counts under several."),
    ] = False,
    date_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show trends by this column's dates.")
    ] = None,
    period: Annotated[
        Literal["hour", "day", "week", "month", "quarter", "year"] | None,
        typer.Option(help="The step of the trends. By default, the dates decide."),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Show each group's mix of topics.")
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Write a row for each topic, not for each text.")
    ] = False,
    edits: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="An earlier summary, with topics renamed, merged or deleted."
        ),
    ] = None,
    training: Annotated[
        Path | None,
        output_path("--training", metavar="FILE", help="Also write a file for `wenheng train`."),
    ] = None,
    apply: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Sort these texts into the inputs' topics, and report on them."
        ),
    ] = None,
    apply_column: Annotated[
        list[str] | None,
        panel_option("Input", "--apply-column", "NAME", "The text's column in --apply."),
    ] = None,
    apply_sheet: Annotated[
        str | None, panel_option("Input", "--apply-sheet", "NAME", "The sheet of --apply.")
    ] = None,
    apply_lines: Annotated[
        bool, panel_option("Input", "--apply-lines", None, "Each line of --apply is a text.")
    ] = False,
) -> None:
    """Say what the texts are about, and how many are about each thing. No labels are needed.

    A workbook gets a summary sheet, and every row with its topic. Change the names there, give two
    topics one name, or delete a row; then run the same command with --edits.

    Example: wenheng topics reviews.xlsx --clauses -o topics.xlsx --report topics.html
    """
    from wenheng.topics.finding import find_topics

    if training and training.suffix.lower() not in _TRAINING_FORMATS:
        raise InputError(
            "--training needs a table: end it in {extensions}",
            extensions=", ".join(_TRAINING_FORMATS),
        )
    new_names = edits and _read_edits(edits)
    learnt = inputs.read(by, date_column)
    if len(learnt) == 1 and not clauses:
        raise InputError("there is only one text; if each of its lines is a text, add --lines")
    records = inputs.read_second("apply", apply, apply_column, apply_sheet, apply_lines) or learnt
    splits: dict[str, Any] = {
        "dates": records.column(date_column) if date_column else None,
        "period": period,
        "groups": records.column(by) if by else None,
    }
    with console.progress(tr("Finding topics")):
        options = scoring.options() | ({} if apply else splits)
        found = find_topics(learnt.texts, count, clauses=clauses, **options)
        if new_names:
            found = _edited(found, new_names)
        if apply:
            found = found.apply(records.texts, **splits)
        overview = _overview(found)
    if reports:
        from wenheng.reports.topics import TopicsReport

        report = partial(TopicsReport, found, group_column=column_heading(records, by))
        reports.write(report, inputs, records, also_read=[learnt])
    if training:
        Writer(training).write(found.to_table("training"))
    if output.kind != "table":
        _write(found, records, output, summary=summary)
    if output.kind == "table" or output.path:
        screen = output if output.kind == "table" else Writer()
        screen.write(overview)
        if found.grouping and not screen.path:
            print()
            screen.write(_mixes(found))
    console.say(_totals(found))
    if not found.topics:
        console.say(tr("No text got a topic: the texts are too few, or share too few words."))
    elif output.kind == "xlsx" and not edits:
        console.say(
            tr(
                "To rename, merge or delete topics, edit the sheet `topics`. Then run this again "
                "with --edits and that workbook, and with --training FILE for a classifier."
            )
        )


def _write(found: "Topics", records: Records, output: Output, *, summary: bool) -> None:
    rows = found.to_table("texts")
    del rows["id"]  # The rows bring their own.
    if output.kind != "xlsx":
        output.write(_summary(found) if summary else rows, beside=None if summary else records)
        return
    from wenheng.files.write.xlsx import Worksheet, write_sheets

    def sheet(view: str, table: Table) -> Worksheet:
        return Worksheet(view, [{name: flat(cells) for name, cells in table.items()}], _SHARES)

    sheets = [sheet("topics", _summary(found))]
    if not summary:
        results = {name: flat(cells) for name, cells in rows.items()}
        sheets.append(Worksheet("texts", [joining.for_sheet(records, results)]))
    views = {
        "clauses": found.by_clause and not summary,
        "trends": found.timeline,
        "groups": found.grouping,
    }
    sheets += [sheet(view, found.to_table(view, ids=records.ids)) for view in views if views[view]]
    with destination(output.path, seekable=True) as out:
        write_sheets(sheets, out)


def _summary(found: "Topics") -> Table:
    examples = [
        [excerpt(" ".join(text.split()), _EXAMPLE_CHARACTERS) for text in topic.examples]
        for topic in found.topics
    ]
    return found.to_table() | {"examples": examples}


def _overview(found: "Topics") -> Table:
    topics = found.topics
    table: Table = {
        "topic": [topic.name for topic in topics],
        "texts": [topic.size for topic in topics],
        "share": [f"{topic.share:6.1%}" for topic in topics],
    }
    if found.timeline:
        table["trend"] = [
            f"{trend.direction} {trend.earlier:.0%} → {trend.recent:.0%}"
            if (trend := topic.trend) and trend.direction != "steady"
            else ""
            for topic in topics
        ]
    return table | {"example": [terminal.excerpt(topic.examples[0]) for topic in topics]}


def _mixes(found: "Topics") -> Table:
    """The largest groups, each with its largest topics."""
    assert found.grouping
    names, _, sizes = found.grouping
    shown = (-sizes).argsort(kind="stable")[:_GROUPS_ON_SCREEN].tolist()
    shares = found.counts(found.grouping).T / sizes[:, None]
    return {
        "group": [names[group] for group in shown],
        "texts": sizes[shown].tolist(),
        "largest topics": [
            [
                f"{found.topics[topic].name} ({shares[group, topic]:.0%})"
                for topic in (-shares[group]).argsort(kind="stable")[:_TOPICS_OF_A_GROUP]
                if shares[group, topic]
            ]
            for group in shown
        ],
    }


def _totals(found: "Topics") -> str:
    sentences = [
        tr(
            "Texts: {texts:,}. Topics: {topics:,}. With no topic: {unplaced:,}.",
            texts=found.text_count,
            topics=len(found.topics),
            unplaced=found.labels.count(None),
        )
    ]
    if timeline := found.timeline:
        start = timeline.names[timeline.recent]
        sentences.append(
            tr("Trends compare the texts from {start} on with those before.", start=start)
            if timeline.recent
            else tr("All dates are in one period, so there are no trends.")
        )
        if undated := found.text_count - timeline.sizes.sum():
            sentences.append(tr("With no usable date: {count:,}.", count=undated))
    if found.grouping and (count := len(found.grouping.names)) > _GROUPS_ON_SCREEN:
        sentences.append(tr("Groups: {count:,}; a workbook has them all.", count=count))
    return " ".join(sentences)


def _read_edits(path: Path) -> dict[str, str | None]:
    """The name that a summary gives each topic that was found. An emptied name deletes it."""
    from wenheng.reports.topics import EDITED_NAME, EDITED_ORIGIN, EDITED_SHEET

    problems = []
    for language in LANGUAGES:  # The English headings match those for programs too.
        with speaking(language):
            sheet, name, origin = map(tr, (EDITED_SHEET, EDITED_NAME, EDITED_ORIGIN))
        try:
            rows = Reader(text_columns=name, sheet=sheet, header=True, names_optional=True).read(
                path
            )
            names, origins = rows.column(name), rows.column(origin)
            break
        except InputError as error:
            problems.append(error.problem)
    else:
        raise InputError(
            "--edits takes the workbook or the --summary that this command wrote: {problem}",
            problem=problems[-1],
        )
    edits = {
        origin.strip(): name or None
        for name, several in zip(names, origins, strict=True)
        for origin in several.replace("\n", ";").split(";")
        if origin.strip()
    }
    if not any(edits.values()):
        raise InputError("--edits leaves no topic: {path}", path=path)
    return edits


def _edited(found: "Topics", edits: dict[str, str | None]) -> "Topics":
    names = [topic.name for topic in found.topics]
    if unknown := [name for name in edits if name not in names]:
        raise InputError(
            "--edits has the topic {name!r}, which was not found this time; give the same "
            "inputs and options as when it was written, and leave its last column as it was",
            name=unknown[0],
        )
    if deleted := [name for name in names if not edits.get(name)]:
        console.say(tr("Deleted: {names}.", names="; ".join(deleted)))
    return found.rename({name: edits.get(name) for name in names})
