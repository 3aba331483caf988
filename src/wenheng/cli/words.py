"""`wenheng words`."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Output
from wenheng.cli.report_inputs import column_heading
from wenheng.cli.reporting import Reports
from wenheng.cli.scoring import Scoring, WordClasses, class_names
from wenheng.core.errors import InputError
from wenheng.core.messages import tr

# A terminal shows about this many rows before the commonest words have scrolled away.
_ON_SCREEN, _ON_SCREEN_BY_GROUP = 40, 10


def command(
    inputs: Inputs,
    output: Output,
    scoring: Scoring,
    reports: Reports,
    top: Annotated[
        int | None,
        typer.Option(min=1, help="Words in all, or for each group. Files get all by default."),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Count each group's words apart.")
    ] = None,
    word_class: WordClasses = None,
    every_word: Annotated[
        bool, typer.Option("--every-word", help="Count function words and numbers too.")
    ] = False,
    new: Annotated[
        bool, typer.Option("--new", help="List the learned words, to edit for --dictionary.")
    ] = False,
    no_learn: Annotated[
        bool, typer.Option("--no-learn", help="Learn no words from the texts.")
    ] = False,
) -> None:
    """Count the words: how often each occurs, and in how many of the texts.

    Example: wenheng words news.jsonl --word-class n --report words.html
    """
    from wenheng.words import count_words

    if new and (no_learn or by):
        raise InputError("--new lists the words that are learned; leave out --no-learn and --by")
    if scoring.idf:
        raise InputError("counts have no use for --idf; leave it out")
    records = inputs.read(by) if by or reports else None
    groups = records.column(by) if records is not None and by else None
    with console.progress(tr("Counting")):
        found = count_words(
            inputs.texts() if records is None else records.texts,
            groups,
            top=top,
            word_classes=class_names(word_class),
            every_word=every_word,
            only_new=new,
            learn=not no_learn,
            **scoring.options(),
        )
    if reports and records is not None:
        from wenheng.reports.words import WordsReport

        report = partial(WordsReport, found, groups, group_column=column_heading(records, by))
        reports.write(report, inputs, records)

    summary = [
        tr("Texts: {texts:,}. Words: {words:,}.", texts=found.text_count, words=found.word_count)
    ]
    is_shown = not (output.path or output.format)
    if is_shown and not (top or new) and len(found) > _ON_SCREEN:
        summary.append(tr("These are the commonest; --top shows more, and -o writes all."))
        del found[_ON_SCREEN:]
        for words in (found.groups or {}).values():
            del words[_ON_SCREEN_BY_GROUP:]
    table = found.to_table()
    if new and (is_shown or output.kind == "text"):  # As the lines of a jieba dictionary.
        replace(output, format="text").write({name: table[name] for name in ("word", "count")})
    else:
        output.write(table)
    console.say(" ".join(summary))
