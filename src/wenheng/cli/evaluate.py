"""`wenheng evaluate`."""

from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wenheng.cli import console
from wenheng.cli.options import Inputs, Output
from wenheng.cli.reporting import Reports
from wenheng.cli.scoring import Scoring
from wenheng.cli.training import METHOD_HELP, METHODS, Labelled, Training
from wenheng.core.errors import InputError
from wenheng.core.messages import tr, tr_plural

if TYPE_CHECKING:
    from wenheng.classify import BaseClassifier

_FOLDS = 5


def command(
    inputs: Inputs,
    output: Output,
    training: Training,
    scoring: Scoring,
    reports: Reports,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help=f"{METHOD_HELP} Repeat for more; by default the first two."
        ),
    ] = None,
    model: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Score this trained model instead. Repeat for more."),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="How many folds.")] = _FOLDS,
) -> None:
    """Cross-validate methods on labelled texts, or score trained models on them.

    The row (all) has the means over the classes, the accuracy and the time.

    Example: wenheng evaluate labelled.csv --report evaluation.html
    """
    from wenheng.classify import load_classifier
    from wenheng.classify.evaluation import cross_validate, evaluate

    if model:
        given = set(training.given) - {"--none-label", "--open-set", "--multi-label"}
        if given or method or scoring.given or folds != _FOLDS:
            raise InputError("--model is trained already; leave out the options for training")
        models = {str(path): load_classifier(path) for path in model}
        is_open = training.open_set or any(each.open_set for each in models.values())
        kinds = {each.multi_label for each in models.values()}
        if len(kinds) > 1 or (training.multi_label and not any(kinds)):
            raise InputError("a model that gives one label cannot be scored on several")
        known = [str(label) for each in models.values() for label in each.classes_]
        records = inputs.read(labelled=True)
        data = training.labelled(
            inputs,
            records,
            open_set=is_open,
            multi_label=any(kinds) or training.multi_label,
            known=known,
        )
        results = {
            name: evaluate(each, data.texts, _labels_for(each, data))
            for name, each in models.items()
        }
    else:
        models = training.classifiers(
            method or METHODS[: 1 if training.multi_label else 2], scoring.options()
        )
        records = inputs.read(labelled=True)
        data = training.labelled(
            inputs, records, open_set=training.open_set, multi_label=training.multi_label
        )
        with console.progress(tr("Cross-validating")):
            results = {
                name: cross_validate(each, data.texts, data.labels, data.unlabelled, folds=folds)
                for name, each in models.items()
            }
    if reports:
        from wenheng.reports.evaluation import EvaluationReport

        report = partial(EvaluationReport, results, None if model else folds, data.rows)
        reports.write(report, inputs, records)
    tables = {name: result.to_table() for name, result in results.items()}
    output.write_parts({"method": [name] * len(t["label"])} | t for name, t in tables.items())
    if unscored := len(data.texts) - next(iter(results.values())).text_count:
        console.say(
            tr_plural(
                "{count:,} row was not scored: its class has no other text to learn.",
                "{count:,} rows were not scored: their class has no other text to learn.",
                unscored,
            )
        )


def _labels_for(model: "BaseClassifier", data: Labelled) -> list[Any]:
    """A file's labels are strings, and a model from the library may have numbers."""
    from wenheng.classify.labels import labelled_texts

    own = {str(label): label for label in model.classes_.tolist()}
    rows = labelled_texts(data.texts, data.labels, model.multi_label)[1]
    used = set(chain.from_iterable(rows) if model.multi_label else rows) - {None}
    if used and used.isdisjoint(own):
        raise InputError(
            "none of these labels is one of the model's: {labels:.200}", labels=", ".join(own)
        )
    if not isinstance(model.classes_[0], str) and (others := used - own.keys()):
        raise InputError(
            "the model's labels are numbers, and it lacks {label!r}", label=min(map(str, others))
        )
    if model.multi_label:
        return [[own.get(label, label) for label in row] for row in rows]
    return [label and own.get(label, label) for label in rows]
