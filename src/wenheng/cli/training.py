"""The options that `train` and `evaluate` share."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from wenheng.cli import console
from wenheng.cli.options import Analysis, Inputs, OptionGroup, panel_option
from wenheng.cli.wording import flag
from wenheng.core.errors import InputError, check_choice

if TYPE_CHECKING:
    from wenheng.classify import BaseClassifier

LINEAR = "linear"
METHODS = (LINEAR, "weight-sum", "plain-sum", "expand-text")
METHOD_HELP = (
    "linear, the most accurate; weight-sum, the paper's; or the two that it compares itself with: "
    "plain-sum, with no length weight or synonyms, and expand-text."
)
_LEARNING, _WEIGHT_SUM = "Learning", "Weight sum"
_WEIGHT_SUM_OPTIONS = ("terms", "no_length_weight", "idf")


class Labelled(NamedTuple):
    """The rows that have a label, which is None for those marked as none; and all other texts."""

    ids: list[str]
    texts: list[str]
    labels: list[str | None]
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
    none_label: Annotated[
        str,
        panel_option(_LEARNING, "--none-label", "LABEL", "In an open set, marks such text: none."),
    ] = "none"
    synonyms: Annotated[
        Path | None,
        panel_option(
            _LEARNING, "--synonyms", "FILE", "A Cilin file, a group on each line, or `cilin`."
        ),
    ] = None
    terms: Annotated[
        int | None,
        panel_option(
            _WEIGHT_SUM, "--terms", "N", "Words that each class keeps: 100, or 0 for all."
        ),
    ] = None
    no_length_weight: Annotated[
        bool, panel_option(_WEIGHT_SUM, "--no-length-weight", None, "Do not favour longer words.")
    ] = False
    idf: Annotated[
        Path | None, panel_option(_WEIGHT_SUM, "--idf", "FILE", "A general corpus's IDF table.")
    ] = None

    @property
    def given(self) -> list[str]:
        """The options that the user set, as typed."""
        changed = (f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return [flag(name) for name in changed]

    def read(self, inputs: Inputs, *, open_set: bool) -> Labelled:
        """A row with an empty label has not been labelled yet, and so joins the unlabelled text."""
        records = inputs.read(labelled=True)
        rows = [row for row, label in enumerate(records.labels) if label]
        unlabelled = [
            text for text, label in zip(records.texts, records.labels, strict=True) if not label
        ]
        if unlabelled:
            console.say(f"{len(unlabelled):,} rows have no label, and count as unlabelled text.")
        if self.unlabeled:
            more = inputs.read_other(self.unlabeled).texts
            if not any(map(str.strip, more)):
                raise InputError(
                    f"--unlabeled holds no text: {', '.join(map(str, self.unlabeled))}"
                )
            unlabelled += more
        none = self.none_label.strip().casefold() if open_set else None
        labels = [records.labels[row] for row in rows]
        return Labelled(
            [records.ids[row] for row in rows],
            [records.texts[row] for row in rows],
            [None if label.casefold() == none else label for label in labels],
            unlabelled,
        )

    def classifiers(
        self, methods: Sequence[str], analysis: Analysis
    ) -> dict[str, "BaseClassifier"]:
        """An unfitted classifier for each method, with every file already read."""
        from wenheng.classify import Classifier, WeightSumClassifier
        from wenheng.text.synonyms import CILIN, read_synonyms
        from wenheng.vectors.idf_table import IdfTable

        self._check(methods)
        analyzer = analysis.analyzer()
        source = self.synonyms and str(self.synonyms)
        synonyms = source if source in (None, CILIN) else read_synonyms(str(source))
        shared: dict[str, Any] = {"open_set": self.open_set, "analyzer": analyzer}
        summing: dict[str, Any] = shared | {
            "idf": self.idf and IdfTable.open(self.idf, analyzer=analyzer)
        }
        if self.terms is not None:
            summing["terms"] = self.terms or None
        improved: dict[str, Any] = summing | {
            "synonyms": synonyms,
            "length_weight": not self.no_length_weight,
        }
        every = (
            Classifier(synonyms=synonyms, **shared),
            WeightSumClassifier(**improved),
            WeightSumClassifier(length_weight=False, **summing),
            WeightSumClassifier(expand="text", **improved),
        )
        return {method: every[METHODS.index(method)] for method in methods}

    def _check(self, methods: Sequence[str]) -> None:
        """An option that would be passed over in silence is a mistake."""
        for method in methods:
            check_choice("method", method, METHODS)
        unused = [each for each in map(flag, _WEIGHT_SUM_OPTIONS) if each in self.given]
        if unused and set(methods) == {LINEAR}:
            raise InputError(f"{unused[0]} is for the weight sum; add --method weight-sum")
        if self.synonyms and set(methods) == {"plain-sum"}:
            raise InputError("plain-sum takes no --synonyms; use --method weight-sum")
        if "expand-text" in methods and not self.synonyms:
            raise InputError("--method expand-text needs --synonyms")
        if "--none-label" in self.given and not self.open_set:
            raise InputError("--none-label needs --open-set")
