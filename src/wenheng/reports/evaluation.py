"""The report of `evaluate`: methods side by side, and then each one's mistakes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wenheng.classify.evaluation import Evaluation, Suspect
from wenheng.core.marks import MarkedText, excerpt, marked_runs
from wenheng.reports.page import Label, language_of, render

MAX_MATRIX_CLASSES = 20
_SUSPECTS = 30
_EXCERPT = 200
# The chart's precision axis starts at a multiple of this.
_AXIS_STEP = 0.2

LABELS = {
    "title": Label("分类效果评估", "Classification report"),
    "crossed": Label(
        "{rows} 条文本，{folds} 折交叉验证：每条文本都由没有学过它的模型判断。",
        "{rows} texts in {folds} folds: each was labelled by a model that had not learnt from it.",
    ),
    "tested": Label("{rows} 条测试文本。", "{rows} test texts."),
    "methods": Label("方法对比", "Methods side by side"),
    "methods_note": Label(
        "精确率、召回率和 F1 是各类别的平均值。得分高于所属类别平均分的文本会被推送。",
        "Precision, recall and F1 are means over the classes. "
        "A text is pushed when its score is above the mean of its class.",
    ),
    "method": Label("方法", "Method"),
    "accuracy": Label("准确率", "Accuracy"),
    "micro_f1": Label("微平均 F1", "Micro F1"),
    "precision": Label("精确率", "Precision"),
    "recall": Label("召回率", "Recall"),
    "variance": Label("得分方差", "Score variance"),
    "push_precision": Label("推送精确率", "Push precision"),
    "push_recall": Label("推送召回率", "Push recall"),
    "calibration": Label("校准误差", "Calibration error"),
    "training": Label("训练用时", "Training"),
    "classifying": Label("分类用时", "Classifying"),
    "curve": Label("精确率与覆盖率", "Precision against coverage"),
    "curve_note": Label(
        "提高最低置信度，得到标签的文本更少，但更可靠。指向圆点可看到对应的置信度。",
        "A higher minimum confidence labels fewer texts, more reliably. "
        "Point at a dot for its confidence.",
    ),
    "coverage": Label("得到标签的文本", "Texts labelled"),
    "confidence": Label("置信度", "Confidence"),
    "label": Label("类别", "Label"),
    "rows": Label("条数", "Rows"),
    "terms": Label("代表词", "Top terms"),
    "confusion": Label("混淆矩阵", "Confusion matrix"),
    "confusion_note": Label(
        "行是标注的类别，列是模型给出的类别。",
        "Rows are the labels in the file, and columns those that the model gave.",
    ),
    "some_classes": Label(
        "只显示混淆最多的 {shown} 个类别。", "Only the {shown} most confused classes are shown."
    ),
    "none": Label("（无）", "(none)"),
    "suspects": Label("可能标错的行", "Rows most likely to be mislabelled"),
    "suspects_note": Label(
        "模型很有把握地给出了另一个类别。请人工核对：错的也可能是模型。",
        "The model gave these another label with confidence. Check them: the fault may be its own.",
    ),
    "no_suspects": Label("没有。", "There are none."),
    "text": Label("文本", "Text"),
    "suggested": Label("模型给出", "Model says"),
}


def evaluation_report(
    results: Mapping[str, Evaluation],
    ids: Sequence[str],
    texts: Sequence[str],
    folds: int | None,
    language: str | None = None,
) -> str:
    """A self-contained page. `folds` is None where trained models were scored on a test set."""
    methods = [_details(name, result, ids, texts) for name, result in results.items()]
    lowest = min((point.precision for each in methods for point in each["curve"]), default=0)
    return render(
        "evaluation.html",
        LABELS,
        language or language_of(texts),
        methods=methods,
        folds=folds,
        axis_start=min(lowest // _AXIS_STEP * _AXIS_STEP, 1 - _AXIS_STEP),
        most_classes=MAX_MATRIX_CLASSES,
    )


def _details(
    name: str, result: Evaluation, ids: Sequence[str], texts: Sequence[str]
) -> dict[str, Any]:
    """What the page shows of one method."""
    counts, labels = result.confusion(), [*result.classes, None]
    involved = counts.sum(axis=0) + counts.sum(axis=1)
    by_mistakes = np.argsort(2 * counts.diagonal() - involved, kind="stable")
    shown = np.sort(by_mistakes[involved[by_mistakes] > 0][:MAX_MATRIX_CLASSES])

    def marked(suspect: Suspect) -> list[MarkedText]:
        text = excerpt(texts[suspect.position], _EXCERPT)
        words = result.model.explain(text, label=suspect.suggested, top=3)
        return marked_runs(text, [(word.start, word.end, 0) for word in words])

    return {
        "name": name,
        "result": result,
        "curve": result.coverage(),
        "terms": result.model.top_terms(8),
        "matrix_labels": [labels[code] for code in shown],
        "matrix": counts[np.ix_(shown, shown)].tolist(),
        "matrix_totals": counts.sum(axis=1)[shown].tolist(),
        "suspects": [(row, ids[row.position], marked(row)) for row in result.suspects(_SUSPECTS)],
    }
