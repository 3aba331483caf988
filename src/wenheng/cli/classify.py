"""`wenheng classify`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from wenheng.cli.options import Inputs, Output
from wenheng.cli.reporting import Reports
from wenheng.files import Records
from wenheng.files.columns import Table


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `wenheng train`.")],
    inputs: Inputs,
    output: Output,
    reports: Reports,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Give no label below this confidence.")
    ] = 0.0,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Also list the K likeliest labels.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also list the words that decided each label.")
    ] = False,
    push: Annotated[
        bool, typer.Option("--push", help="Also say whether the score is above its class's mean.")
    ] = False,
) -> None:
    """Label texts with a trained model.

    A text with no known term, or of none of an open set's classes, gets no label.

    Example: wenheng classify topics.model new.csv --explain -o labelled.xlsx
    """
    from wenheng.classify import load_classifier
    from wenheng.classify.results import DECIMALS, DecidingWords

    classifier = load_classifier(model)

    nests = output.nests

    def cell(words: DecidingWords) -> list[dict[str, object]]:
        return [
            (word._asdict() if nests else {"text": word.text})
            | {"weight": round(word.weight, DECIMALS)}
            for word in words
        ]

    def label(batch: Records) -> Table:
        decisions = classifier.decide(batch.texts, min_confidence=min_confidence)
        results = decisions.to_table(push=push)
        if top:
            results |= classifier.top_labels(batch.texts, top).to_table()
        if explain:
            given = results.get("labels") or [
                [] if each is None else [each] for each in results.get("label", ())
            ]
            results["words"] = list(map(cell, classifier.explain_many(batch.texts, labels=given)))
        return results

    if not reports:
        output.stream(inputs.batches(), label)
        return
    from wenheng.reports.labels import LabelsReport

    records = inputs.read()
    decided = classifier.decide(records.texts, min_confidence=min_confidence)
    labels, confidence = decided.labels(), decided.confidence.round(DECIMALS).tolist()
    reports.write(partial(LabelsReport, classifier, labels, confidence, None), inputs, records)
    output.stream([records], label)
