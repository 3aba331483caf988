"""The report of `evaluate`: methods side by side, and then each one's mistakes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wenheng.classify.evaluation import Evaluation, Suspect
from wenheng.core.messages import tr
from wenheng.core.tables import Table
from wenheng.reports.labels import deciding_words
from wenheng.reports.report import NamedTexts, Report, side_by_side, table_of

MAX_MATRIX_CLASSES = 20
MAX_CONFUSIONS = 20
MAX_SUSPECTS = 30
# The chart's precision axis starts at a multiple of this.
_AXIS_STEP = 0.2


@dataclass
class EvaluationReport(Report):
    """`folds` is None where trained models were scored. Scored text i is row `places[i]`."""

    template = "evaluation.html"

    results: Mapping[str, Evaluation]
    folds: int | None
    places: Sequence[int]
    rows: NamedTexts

    def title(self) -> str:
        return tr("Classification report")

    def answer(self) -> list[str]:
        name, best = max(self.results.items(), key=lambda item: item[1].accuracy)
        scope = (
            tr(
                "{count:,} texts in {folds} folds: each was labelled by a model that had not "
                "learnt from it.",
                count=best.text_count,
                folds=self.folds,
            )
            if self.folds
            else tr("{count:,} test texts.", count=best.text_count)
        )
        return [scope, tr("{method} got {share:.1%} right.", method=name, share=best.accuracy)]

    def figures(self) -> dict[str, int | str]:
        result = next(iter(self.results.values()))
        return {tr("Texts"): result.text_count, tr("Classes"): len(result.classes)}

    def page(self) -> dict[str, Any]:
        methods = [self._details(name, result) for name, result in self.results.items()]
        lowest = min((point.precision for each in methods for point in each["curve"]), default=0)
        return {
            "methods": methods,
            "folds": self.folds,
            "axis_start": min(lowest // _AXIS_STEP * _AXIS_STEP, 1 - _AXIS_STEP),
            "most_confusions": MAX_CONFUSIONS,
        }

    def sheets(self) -> dict[str, Table]:
        results, none = self.results.items(), tr("(none)")
        method, label, given = tr("Method"), tr("Label"), tr("Model says")
        classes = [
            (name, row.label, row.rows, *np.round(row[2:5], 4).tolist())
            for name, result in results
            for row in result.by_class
        ]
        confusions = [
            (name, *([*result.classes, none][code] for code in codes), count)
            for name, result in results
            for *codes, count in _confusions(result)
        ]
        suspects = [(name, each) for name, result in results for each in _suspects(result)]
        doubts = [(name, s.suggested, round(s.confidence, 4)) for name, s in suspects]
        return {
            tr("By label"): table_of(
                classes, method, label, tr("Rows"), tr("Precision"), tr("Recall"), "F1"
            ),
            tr("Most confused"): table_of(confusions, method, label, given, tr("Rows")),
            tr("Rows to check"): side_by_side(
                self.rows.own([self.places[each.position] for _, each in suspects]),
                table_of(doubts, method, given, tr("Confidence")),
            ),
        }

    def _details(self, name: str, result: Evaluation) -> dict[str, Any]:
        """What the page shows of one method."""
        counts, labels = result.confusion(), [*result.classes, None]
        confusions, suspects = _confusions(result), _suspects(result)
        involved = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
        worst_first = dict.fromkeys(
            [*(code for pair in confusions for code in pair[:2]), *involved]
        )
        shown = sorted(list(worst_first)[:MAX_MATRIX_CLASSES])

        def doubted(suspect: Suspect) -> tuple[object, ...]:
            row = self.places[suspect.position]
            runs = deciding_words(result.model, self.rows.texts[row], suspect.suggested)
            return suspect, self.rows.names[row], runs

        return {
            "name": name,
            "result": result,
            "curve": result.coverage(),
            "terms": result.model.top_terms(8),
            "confusions": [(labels[own], labels[given], n) for own, given, n in confusions],
            "matrix_labels": [labels[code] for code in shown],
            "matrix": counts[np.ix_(shown, shown)].tolist(),
            "matrix_totals": counts.sum(axis=1)[shown].tolist(),
            "class_count": len(involved),
            "suspects": list(map(doubted, suspects[:MAX_SUSPECTS])),
            "suspect_count": len(suspects),
        }


def _confusions(result: Evaluation) -> list[tuple[int, int, int]]:
    """A class, another that its texts were given, and how often; the commonest first."""
    counts = result.confusion()
    np.fill_diagonal(counts, 0)
    pairs = [(own, given, int(counts[own, given])) for own, given in np.argwhere(counts).tolist()]
    return sorted(pairs, key=lambda pair: -pair[2])


def _suspects(result: Evaluation) -> list[Suspect]:
    return result.suspects(len(result.truth))
