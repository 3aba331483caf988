"""`wenheng classify`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from wenheng.cli.options import Inputs, Output
from wenheng.files import Records
from wenheng.files.columns import Table

_DECIMALS = 4


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `wenheng train`.")],
    inputs: Inputs,
    output: Output,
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

    classifier = load_classifier(model)

    def deciding_words(text: str) -> list[dict[str, object]]:
        return [
            (word._asdict() if output.nests else {"text": word.text})
            | {"weight": round(word.weight, _DECIMALS)}
            for word in classifier.explain(text)
        ]

    def label(batch: Records) -> Table:
        decisions = classifier.decide(batch.texts, min_confidence=min_confidence)
        labels = decisions.labels()
        results: dict[str, Any] = {
            "label": labels,
            "confidence": decisions.confidence.round(_DECIMALS),
        }
        if push:
            results |= {"score": decisions.score.round(_DECIMALS), "push": decisions.pushed}
        if top:
            results["top"] = [
                [each._replace(confidence=round(each.confidence, _DECIMALS)) for each in row]
                for row in classifier.top_labels(batch.texts, top)
            ]
        if explain:
            results["words"] = [
                [] if label is None else deciding_words(text)
                for text, label in zip(batch.texts, labels, strict=True)
            ]
        return results

    output.stream(inputs.batches(), label)
