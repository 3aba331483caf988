"""`wenheng duplicates`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wenheng.cli import console
from wenheng.cli.options import Analysis, Inputs, Output
from wenheng.cli.scoring import Scoring
from wenheng.core.errors import InputError
from wenheng.files import Records
from wenheng.files.columns import Table

if TYPE_CHECKING:
    from wenheng.similarity.duplicates import Duplicates, Pair

_PAIRS_AT_A_TIME = 10_000
_EXCERPT = 80


def _view(name: str, help: str) -> object:
    return typer.Option(name, help=help, rich_help_panel="What to write")


def command(
    inputs: Inputs,
    output: Output,
    analysis: Analysis,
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
            help="Group by the cosine alone, even where numbers, negations or names differ.",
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

    Similar texts that differ in a number, a negation or a name both stay; --pairs shows why.

    Example: wenheng duplicates news.jsonl --drop -o unique.jsonl
    """
    from wenheng.similarity.duplicates import find_duplicates

    if groups + mark + drop + (pairs or bool(top)) > 1:
        raise InputError("choose one of --groups, --mark, --drop, --pairs and --top")
    records = inputs.read()
    others = inputs.read_other(against) if against else records
    if against and not len(others):
        raise InputError(f"--against holds no text: {', '.join(map(str, against))}")
    if not against and len(records) == 1:
        raise InputError("there is only one text; if each of its lines is a text, add --lines")

    with console.progress("Matching"):
        found = find_duplicates(
            records.texts,
            threshold,
            against=others.texts if against else None,
            safe=not ignore_differences,
            **scoring.options(analysis),
        )
        kept = found.kept
    if pairs or top:
        chosen = chain.from_iterable(found.best(top)) if top else found.pairs()
        output.write_parts(_pair_tables(found, chosen, records, others))
    elif groups or (output.kind == "table" and not (mark or drop)):
        output.write(_group_table(found, records, others))
    elif drop and output.kind == "text":  # Plain lines have no room for a column.
        output.write_rows(records.take(kept))
    else:
        sizes = _group_sizes(found, within=not against)
        if drop:
            output.write({"group_size": [sizes[row] for row in kept]}, beside=records.take(kept))
        else:
            keepers = [None if row is None else others.ids[row] for row in found.duplicate_of]
            output.write({"duplicate_of": keepers, "group_size": sizes}, beside=records)
    console.say(_summary(found, len(records), len(kept), shows_pairs=pairs or bool(top)))


def _group_sizes(found: "Duplicates", *, within: bool) -> list[int]:
    """The size of each text's group, the kept text included."""
    dropped = Counter(keeper for keeper in found.duplicate_of if keeper is not None)
    return [
        1 + (dropped[keeper] if keeper is not None else dropped[row] * within)
        for row, keeper in enumerate(found.duplicate_of)
    ]


def _group_table(found: "Duplicates", records: Records, others: Records) -> Table:
    return {
        "id": [others.ids[group[0]] for group in found.groups],
        "group_size": list(map(len, found.groups)),
        "duplicates": [[records.ids[row] for row in group[1:]] for group in found.groups],
        "text": [_excerpt(others.texts[group[0]]) for group in found.groups],
    }


def _pair_tables(
    found: "Duplicates", pairs: Iterable["Pair"], records: Records, others: Records
) -> Iterator[Table]:
    """At least one table, so that a search with no pairs still writes its header."""
    remaining = iter(pairs)
    while True:
        some = list(islice(remaining, _PAIRS_AT_A_TIME))
        differences = (found.difference(pair.left, pair.right) for pair in some)
        yield {
            "a": [records.ids[pair.left] for pair in some],
            "b": [others.ids[pair.right] for pair in some],
            "score": [round(pair.score, 6) for pair in some],
            "difference": [_excerpt(str(difference or "")) for difference in differences],
            "text_a": [_excerpt(records.texts[pair.left]) for pair in some],
            "text_b": [_excerpt(others.texts[pair.right]) for pair in some],
        }
        if len(some) < _PAIRS_AT_A_TIME:
            return


def _excerpt(text: str) -> str:
    line = " ".join(text[:_EXCERPT].split())
    return f"{line}…" if len(text) > _EXCERPT else line


def _summary(found: "Duplicates", total: int, kept: int, *, shows_pairs: bool) -> str:
    counts = f"Texts: {total:,}. Duplicates: {total - kept:,}. Groups: {len(found.groups):,}."
    if shows_pairs or not (similar := len(found.kept_apart)):
        return counts
    return f"{counts} Similar but kept: {similar:,}; --pairs shows why."
