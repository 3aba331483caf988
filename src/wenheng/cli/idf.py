"""`wenheng idf`."""

from pathlib import Path
from typing import Annotated

import typer

from wenheng.cli import console
from wenheng.cli.options import Analysis, Inputs, output_path
from wenheng.core.errors import InputError
from wenheng.core.messages import tr

_JIEBA_SUFFIX = ".txt"


def command(
    inputs: Inputs,
    analysis: Analysis,
    output: Annotated[
        Path,
        output_path(
            "--output", "-o", metavar="FILE", help="The table. A .txt file is in jieba's format."
        ),
    ],
    update: Annotated[
        bool, typer.Option("--update", help="Add the inputs to the table that -o names.")
    ] = False,
    start: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FILE",
            help="Start from this table or jieba file. With no inputs, just convert it.",
        ),
    ] = None,
) -> None:
    """Build or update a domain's IDF table, for the --idf option of other commands.

    Example: wenheng idf news.jsonl -o news.idf
    """
    from wenheng.vectors.idf_table import IdfTable

    for_jieba = output.suffix.lower() == _JIEBA_SUFFIX
    if update and start:
        raise InputError("--update starts from the table that -o names; leave out --from")
    if update and for_jieba:
        raise InputError("a jieba file keeps no counts to update; keep a table, such as news.idf")
    analyzer = analysis.analyzer()
    if update:  # Not `open`: a jieba file by another name would be replaced by a table.
        table = IdfTable.load(output)
    else:
        table = IdfTable.open(start, analyzer=analyzer) if start else IdfTable(analyzer=analyzer)
    if table.analyzer_with(analyzer) != table.analyzer:
        raise InputError("the table was counted with other user words; build a new one for these")

    before = table.text_count
    if inputs.paths or not start:
        table.update(inputs.texts())
    if not table.word_count:
        raise InputError("the inputs hold no words to count")
    (table.write_jieba if for_jieba else table.save)(output)
    counts = {
        "words": table.word_count,
        "texts": table.text_count,
        "new": table.text_count - before,
    }
    console.say(
        tr(
            "{path}: {words:,} words from {texts:,} texts, {new:,} of them new.",
            path=output,
            **counts,
        )
        if 0 < before < table.text_count
        else tr("{path}: {words:,} words from {texts:,} texts.", path=output, **counts)
    )
