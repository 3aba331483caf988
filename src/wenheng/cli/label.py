"""`wenheng label`."""

from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Output
from wenheng.cli.reporting import Reports
from wenheng.cli.scoring import Scoring
from wenheng.cli.training import LINEAR, METHOD_HELP, Labelled, Training
from wenheng.core.errors import InputError
from wenheng.core.messages import tr

# So many examples give the accuracy to within three points, and each fold costs a whole fit.
_TESTED = 1000


def command(
    inputs: Inputs,
    output: Output,
    training: Training,
    scoring: Scoring,
    reports: Reports,
    examples: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Learn from these labelled texts, and label every input."
        ),
    ] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help=METHOD_HELP)] = LINEAR,
) -> None:
    """Label the rest of a sheet from the rows that have a label: train and classify in one step.

    Example: wenheng label tickets.xlsx --report labelled.xlsx
    """
    from wenheng.classify.evaluation import cross_validate

    classifier = training.classifiers([method], scoring.options())[method]
    if examples:
        records = replace(inputs, label_column=None).read()
        taught, given = inputs.read_other(examples, labelled=True), []
    else:
        records = inputs.read(labelled=True)
        given = [row for row, cell in enumerate(records.label_cells) if cell]
        taught = records.take(given)
        if not 0 < len(given) < len(records):
            raise InputError(
                "some rows must have a label to learn from, and others an empty one to fill; "
                "or give the examples in another file, with --examples"
            )
    data = training.labelled(
        inputs, taught, open_set=training.open_set, multi_label=training.multi_label
    )
    known = set(given)
    rest = [text for row, text in enumerate(records.texts) if row not in known]
    unlabelled = data.unlabelled + ([] if training.multi_label else rest)
    with console.progress(tr("Training the model")):
        tested = None
        if reports and _can_be_tested(data, several=classifier.multi_label):
            tested = cross_validate(classifier, data.texts, data.labels, unlabelled, enough=_TESTED)
        model = tested.model if tested else classifier.fit(data.texts, data.labels, unlabelled)
        decisions = model.decide(records.texts)

    results: dict[str, list[Any]] = decisions.to_table()
    labels, chances = results.values()
    confidence: list[float | None] = decisions.confidence.round(4).tolist()
    own = dict(zip(data.texts, data.labels, strict=True))
    by_row = dict(zip(data.rows, data.labels, strict=True))
    for place, row in enumerate(given):  # Rows that were joined are found by their text.
        labels[row] = by_row.get(place, own[records.texts[row]])
        chances[row], confidence[row] = [] if model.multi_label else None, None
    if reports:
        from wenheng.reports.labels import LabelsReport

        report = partial(LabelsReport, model, labels, confidence, tested)
        reports.write(report, inputs, records, also_read=[taught] if examples else [])
    output.write(results, beside=records)
    console.say(
        tr(
            "Learnt from {examples:,} examples, and went through {count:,} other texts.",
            examples=len(data.texts),
            count=len(rest),
        )
    )


def _can_be_tested(data: Labelled, *, several: bool) -> bool:
    """With more texts than classes, some class has one to spare."""
    classes = set(chain.from_iterable(data.labels) if several else data.labels)
    return len(set(map(str.strip, data.texts))) > len(classes) + several
