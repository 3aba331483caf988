"""The report on labelled texts: how many got each label, how far to trust it, and what to check."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wenheng.classify import BaseClassifier
from wenheng.classify.evaluation import Evaluation
from wenheng.core.marks import MarkedText, excerpt, marked_runs
from wenheng.core.messages import tr
from wenheng.core.tables import Table
from wenheng.reports.report import NamedTexts, Report, ShareColumn, listing, side_by_side

MAX_LABELS = 100
MAX_DOUBTFUL = 30
MAX_CHARACTERS = 200
_TERMS = 8


@dataclass
class LabelsReport(Report):
    """`decided` has each text's label or labels. The user's own have no `confidence`."""

    template = "labels.html"

    model: BaseClassifier
    decided: list[Any]
    confidence: list[float | None]
    tested: Evaluation | None
    rows: NamedTexts

    def title(self) -> str:
        return tr("Labelled texts")

    def answer(self) -> list[str]:
        sentences = [
            tr(
                "The commonest label is “{label}”, with {share:.1%} of the {count:,} texts.",
                label=label,
                share=size / len(self.rows),
                count=len(self.rows),
            )
            for label, size in self._sizes.most_common(1)
        ] or [tr("No text got a label.")]
        if self.tested:
            sentences.append(
                tr(
                    "Tested on {count:,} of your examples, each hidden from it in turn, the model "
                    "got {share:.0%} right. Texts unlike the examples will fare worse.",
                    count=self.tested.text_count,
                    share=self.tested.accuracy,
                )
            )
        return sentences

    def figures(self) -> dict[str, int | str]:
        given = self.confidence.count(None)
        decided = zip(self.labels, self.confidence, strict=True)
        unlabelled = sum(not labels and sure is not None for labels, sure in decided)
        return {
            tr("Texts"): len(self.rows),
            **({tr("Labelled by you"): given} if given else {}),
            tr("Labelled by the model"): len(self.rows) - given - unlabelled,
            tr("With no label"): unlabelled,
        }

    def page(self) -> dict[str, Any]:
        doubts = sorted(
            (confidence, row)
            for row, confidence in enumerate(self.confidence)
            if confidence is not None and self.labels[row]
        )
        sizes, count = self._sizes.most_common(MAX_LABELS), len(self.rows)
        return {
            "bars": [(label, size, f"{size:,} ({size / count:.1%})") for label, size in sizes],
            "label_count": len(self._sizes),
            "terms": self.model.top_terms(_TERMS),
            "doubtful": [
                (
                    self.rows.names[row],
                    deciding_words(self.model, self.rows.texts[row], self.labels[row][0]),
                    listing(self.labels[row]),
                    confidence,
                )
                for confidence, row in doubts[:MAX_DOUBTFUL]
            ],
            "doubt_count": len(doubts),
        }

    def sheets(self) -> dict[str, Table]:
        sizes, terms = dict(self._sizes.most_common()), self.model.top_terms(_TERMS)
        totals: Table = {
            tr("Label"): list(sizes),
            tr("Texts with it"): list(sizes.values()),
            tr("Share of texts"): ShareColumn(size / len(self.rows) for size in sizes.values()),
            tr("Top terms"): [listing(terms.get(label, ())) for label in sizes],
        }
        origins = tr("Labelled by you"), tr("Labelled by the model")
        label = tr("Resulting label")
        results: Table = {
            label: list(map(listing, self.labels)),
            tr("Confidence"): ShareColumn(self.confidence),
            tr("Origin"): [
                origins[confidence is not None] if labels or confidence is None else None
                for labels, confidence in zip(self.labels, self.confidence, strict=True)
            ],
        }
        sheets = {tr("Each text"): side_by_side(self.rows.own(), results), tr("By label"): totals}
        if self.model.multi_label:
            each = [(row, one) for row, labels in enumerate(self.labels) for one in labels]
            sheets[tr("One label a row")] = side_by_side(
                self.rows.own([row for row, _ in each], texts=False),
                {label: [one for _, one in each]},
            )
        return sheets

    @cached_property
    def labels(self) -> list[list[Any]]:
        if self.model.multi_label:
            return self.decided
        return [[] if label is None else [label] for label in self.decided]

    @cached_property
    def _sizes(self) -> Counter[Any]:
        return Counter(label for labels in self.labels for label in labels)


def deciding_words(model: BaseClassifier, text: str, label: object) -> list[MarkedText]:
    """The start of a text, with the words marked that speak for this label."""
    shown = excerpt(text.strip(), MAX_CHARACTERS)
    words = model.explain(shown, label=label, top=3)
    return marked_runs(shown, [(word.start, word.end, 0) for word in words])
