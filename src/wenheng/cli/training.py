"""The options that `train` and `evaluate` share."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from wenheng.cli import console
from wenheng.cli.options import Inputs, OptionGroup, panel_option
from wenheng.cli.wording import flag
from wenheng.core.errors import InputError, check_choice
from wenheng.core.messages import tr, tr_plural
from wenheng.files import Records

if TYPE_CHECKING:
    from wenheng.classify import BaseClassifier

LINEAR = "linear"
METHODS = (LINEAR, "weight-sum", "plain-sum", "expand-text")
METHOD_HELP = (
    "linear, the most accurate; weight-sum, the paper's; or the two that it compares itself with: "
    "plain-sum, with no length weight or synonyms, and expand-text."
)
_LEARNING, _WEIGHT_SUM = "Learning", "Weight sum"
_WEIGHT_SUM_OPTIONS = ("terms", "no_length_weight")


class Labelled(NamedTuple):
    """The rows that have a label, which is None for those marked as none; and all other texts."""

    rows: Sequence[int]
    texts: list[str]
    labels: list[Any]
    unlabelled: list[str]


@dataclass(frozen=True, kw_only=True)
class Training(OptionGroup):
    """What a classifier learns from, and how."""

    unlabeled: Annotated[
        list[Path] | None,
        panel_option(
            _LEARNING, "--unlabeled", "PATH", "Unlabelled text to learn from. Repeat for more."
        ),
    ] = None
    open_set: Annotated[
        bool, panel_option(_LEARNING, "--open-set", None, "Give no label to text of other topics.")
    ] = False
    multi_label: Annotated[
        bool | None,
        panel_option(
            _LEARNING,
            "--multi-label/--single-label",
            None,
            "Whether a cell such as 价格,服务 holds several labels, and an empty one none.",
        ),
    ] = None
    none_label: Annotated[
        str,
        panel_option(_LEARNING, "--none-label", "LABEL", "In an open set, marks such text: none."),
    ] = "none"
    terms: Annotated[
        int | None,
        panel_option(
            _WEIGHT_SUM, "--terms", "N", "Words that each class keeps: 100, or 0 for all."
        ),
    ] = None
    no_length_weight: Annotated[
        bool, panel_option(_WEIGHT_SUM, "--no-length-weight", None, "Do not favour longer words.")
    ] = False

    def labelled(
        self,
        inputs: Inputs,
        records: Records,
        *,
        open_set: bool,
        multi_label: bool | None,
        known: Sequence[str] = (),
    ) -> Labelled:
        """With one label each, a row with an empty one joins the unlabelled text.

        `known` are a trained model's labels, which help to tell where a cell has several.
        """
        if multi_label:
            others = inputs.read_option("--unlabeled", self.unlabeled).texts
            lists = _label_lists(records.label_cells, known)
            return _one_row_each(Labelled(range(len(records)), records.texts, lists, others))
        if multi_label is None:
            _ask_about_several(records.label_cells)
        rows = [row for row, label in enumerate(records.labels) if label]
        unlabelled = [
            text for text, label in zip(records.texts, records.labels, strict=True) if not label
        ]
        if unlabelled:
            console.say(
                tr_plural(
                    "{count:,} row has no label, and counts as unlabelled text.",
                    "{count:,} rows have no label, and count as unlabelled text.",
                    len(unlabelled),
                )
            )
        unlabelled += inputs.read_option("--unlabeled", self.unlabeled).texts
        none = self.none_label.strip().casefold() if open_set else None
        labels = [records.labels[row] for row in rows]
        return Labelled(
            rows,
            [records.texts[row] for row in rows],
            [None if label.casefold() == none else label for label in labels],
            unlabelled,
        )

    def classifiers(
        self, methods: Sequence[str], options: dict[str, Any]
    ) -> dict[str, "BaseClassifier"]:
        """An unfitted classifier for each method, with the `options` that every job shares."""
        from wenheng.classify import Classifier, WeightSumClassifier

        self._check(methods, bool(options["synonyms"]))
        shared: dict[str, Any] = options | {"open_set": self.open_set}
        summing: dict[str, Any] = shared | {"length_weight": not self.no_length_weight}
        if self.terms is not None:
            summing["terms"] = self.terms or None
        plain: dict[str, Any] = summing | {"length_weight": False, "synonyms": None}
        every = (
            Classifier(multi_label=bool(self.multi_label), **shared),
            WeightSumClassifier(**summing),
            WeightSumClassifier(**plain),
            WeightSumClassifier(expand="text", **summing),
        )
        return {method: every[METHODS.index(method)] for method in methods}

    def _check(self, methods: Sequence[str], has_synonyms: bool) -> None:
        """An option that would be ignored in silence is a mistake."""
        for method in methods:
            check_choice("method", method, METHODS)
        unused = [each for each in map(flag, _WEIGHT_SUM_OPTIONS) if each in self.given]
        if unused and set(methods) == {LINEAR}:
            raise InputError(
                "{option} is for the weight sum; add --method weight-sum", option=unused[0]
            )
        if self.multi_label and set(methods) != {LINEAR}:
            raise InputError("--multi-label needs --method linear")
        if has_synonyms and set(methods) == {"plain-sum"}:
            raise InputError("plain-sum takes no --synonyms; use --method weight-sum")
        if "expand-text" in methods and not has_synonyms:
            raise InputError("--method expand-text needs --synonyms")
        if "--none-label" in self.given and not self.open_set:
            raise InputError("--none-label needs --open-set")


def _label_lists(cells: list[str | list[str]], known: Sequence[str]) -> list[list[str]]:
    from wenheng.classify.labels import other_separator, split_at, split_labels

    lists = [split_labels(cell) if isinstance(cell, str) else cell for cell in cells]
    written = (row for row, cell in zip(lists, cells, strict=True) if isinstance(cell, str))
    mark = other_separator(chain(known, *written))
    if not mark or any(mark in label for label in known):
        return lists
    console.say(tr("Labels were split at {mark!r}.", mark=mark))
    return [[part for label in row for part in split_at(label, mark)] for row in lists]


def _one_row_each(data: Labelled) -> Labelled:
    """A table may have a row for each of a text's labels. Apart, each would deny the others."""
    if any(row[1:] for row in data.labels):
        return data
    rows: dict[str, list[int]] = {}
    for row, text in enumerate(data.texts):
        rows.setdefault(text, []).append(row)
    lists = [sorted({x for row in own for x in data.labels[row]}) for own in rows.values()]
    if not any(labels[1:] for labels in lists):
        return data
    console.say(
        tr(
            "Rows with the same text were joined: {before:,} into {after:,}.",
            before=len(data.texts),
            after=len(rows),
        )
    )
    return Labelled(
        [data.rows[own[0]] for own in rows.values()], list(rows), lists, data.unlabelled
    )


def _ask_about_several(cells: list[str | list[str]]) -> None:
    """Labels that may be several never become one class in silence."""
    from wenheng.classify.labels import joined_labels, split_labels

    lists = [cell for cell in cells if isinstance(cell, list)]
    labels = dict.fromkeys(cell for cell in cells if isinstance(cell, str))
    if several := lists[0] if lists else joined_labels(labels):
        if lists:
            raise InputError(
                "a text has the labels {labels!r:.60}; add --multi-label", labels=several
            )
        raise InputError(
            "a text has the labels {labels!r:.60}; add --multi-label, or --single-label if it "
            "is the name of one class",
            labels=several,
        )
    if doubtful := [label for label in labels if split_labels(label)[1:]]:
        console.say(
            tr(
                "{label!r:.60} is one class; if it is several labels, add --multi-label.",
                label=doubtful[0],
            )
        )
