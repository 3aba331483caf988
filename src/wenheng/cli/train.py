"""`wenheng train`."""

from pathlib import Path
from typing import Annotated

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, output_path
from wenheng.cli.scoring import Scoring
from wenheng.cli.training import LINEAR, METHOD_HELP, Training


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
    data = training.read(inputs, open_set=training.open_set, multi_label=training.multi_label)
    with console.progress("Training"):
        classifier.fit(data.texts, data.labels, data.unlabelled).save(model)
    unlabelled = f" and {len(data.unlabelled):,} unlabelled" if data.unlabelled else ""
    console.say(
        f"Trained on {len(data.texts):,} labelled texts{unlabelled}; "
        f"classes: {len(classifier.classes_):,}. Wrote {model}."
    )
    from wenheng.classify import MIN_UNLABELLED

    if training.open_set and len(data.unlabelled) + data.labels.count(None) < MIN_UNLABELLED:
        console.say(
            f"An open set needs about {MIN_UNLABELLED:,} unlabelled texts to know what else "
            "there is; with fewer, expect labels on other topics too."
        )
