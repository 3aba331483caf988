"""`wenheng train`."""

from pathlib import Path
from typing import Annotated

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, output_path
from wenheng.cli.scoring import Scoring
from wenheng.cli.training import LINEAR, METHOD_HELP, Training
from wenheng.core.messages import tr


def command(
    inputs: Inputs,
    model: Annotated[Path, output_path("--output", "-o", metavar="FILE", help="The model file.")],
    training: Training,
    scoring: Scoring,
    method: Annotated[str, typer.Option(metavar="NAME", help=METHOD_HELP)] = LINEAR,
) -> None:
    """Train a classifier on labelled texts.

    Labels come from a column, or from a folder for each class. Rows with an empty label are used
    as unlabelled text.

    Example: wenheng train labelled.csv --unlabeled news.jsonl -o topics.model
    """
    classifier = training.classifiers([method], scoring.options())[method]
    records = inputs.read(labelled=True)
    data = training.labelled(
        inputs, records, open_set=training.open_set, multi_label=training.multi_label
    )
    with console.progress(tr("Training the model")):
        classifier.fit(data.texts, data.labels, data.unlabelled).save(model)
    console.say(
        tr(
            "Trained on {labelled:,} labelled texts and {unlabelled:,} unlabelled; "
            "classes: {classes:,}.",
            labelled=len(data.texts),
            unlabelled=len(data.unlabelled),
            classes=len(classifier.classes_),
        )
    )
    from wenheng.classify import MIN_UNLABELLED

    if training.open_set and len(data.unlabelled) + data.labels.count(None) < MIN_UNLABELLED:
        console.say(
            tr(
                "An open set needs about {count:,} unlabelled texts to know what else "
                "there is; with fewer, expect labels on other topics too.",
                count=MIN_UNLABELLED,
            )
        )
