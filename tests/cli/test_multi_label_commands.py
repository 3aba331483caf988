import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.classify.test_multi_label import reviews
from wenheng import Classifier

TEXTS, LABELS = reviews(120, 0)
ROWS = list(zip(TEXTS, LABELS, strict=True))


@pytest.fixture(params=["in.csv", "in.jsonl", "in.txt"])
def labelled(request, wenheng):
    pd.DataFrame({"text": TEXTS, "label": map("，".join, LABELS)}).to_csv("in.csv", index=False)
    lines = (json.dumps({"text": text, "labels": labels}) for text, labels in ROWS)
    Path("in.jsonl").write_text("\n".join(lines), "utf-8")
    lines = (",".join(f"__label__{x}" for x in labels) + f" {t}" for t, labels in ROWS if labels)
    Path("in.txt").write_text("\n".join(lines), "utf-8")
    return request.param


def test_train_classify_and_evaluate(wenheng, labelled):
    assert "add --multi-label" in wenheng("train", labelled, "-o", "m", status=1).stderr
    wenheng("train", labelled, "--multi-label", "-o", "m")
    options = ("--lines", "--explain", "--format", "jsonl")
    first, second = wenheng("classify", "m", *options, stdin="太吵了，价格太贵\n下雨天").rows
    assert (sorted(first["labels"]), second["labels"]) == (["价格", "环境"], [])
    assert {"吵", "价格"} <= {word["text"] for word in first["words"]}
    for how in (("--model", "m"), ("--multi-label", "--report", "r.html")):
        overall = wenheng("evaluate", labelled, *how, "--format", "jsonl").rows[-1]
        assert overall["micro_f1"] > 0.95


def test_a_class_may_have_a_comma_in_its_name(wenheng):
    Path("a.csv").write_text("text,label\n种田,农、林、牧\n开矿,采矿\n", "utf-8")
    assert "'农、林、牧' is one class" in wenheng("train", "a.csv", "-o", "m").stderr
    Path("b.csv").write_text("text,label\n种田,农、林\n种树,林\n", "utf-8")
    assert "--single-label" in wenheng("train", "b.csv", "-o", "m", status=1).stderr
    assert "classes: 2" in wenheng("train", "b.csv", "--single-label", "-o", "m").stderr


@pytest.mark.parametrize(
    "written",
    [repr, json.dumps, lambda x: str(np.array(x)), "/".join, " / ".join, " ".join, "┋".join],
)
def test_however_a_cell_holds_its_labels_they_are_several(wenheng, written):
    table = pd.DataFrame({"text": TEXTS, "label": map(written, LABELS)})
    table.to_csv("in.csv", index=False)
    assert "add --multi-label" in wenheng("train", "in.csv", "-o", "m", status=1).stderr
    wenheng("train", "in.csv", "--multi-label", "-o", "m")
    assert set(Classifier.load("m").classes_) == {x for labels in LABELS for x in labels}
    table[[len(labels) > 1 for labels in LABELS]][:1].to_csv("one.csv", index=False)
    overall = wenheng("evaluate", "one.csv", "--model", "m", "--format", "jsonl").rows[-1]
    assert overall["micro_f1"] == 1


@pytest.mark.parametrize(
    "labels",
    [
        ["very good", "good", "very bad", "bad", "neutral"],
        ["价格/好", "价格/差", "服务/好", "服务/差", "环境/好", "环境/差"],
        ["体育", "体育/足球", "体育/篮球", "[公告]"],
    ],
)
def test_names_with_levels_or_several_words_stay_whole(wenheng, labels):
    pd.DataFrame({"text": TEXTS[: len(labels)], "label": labels}).to_csv("in.csv", index=False)
    for options in ((), ("--multi-label",)):
        wenheng("train", "in.csv", *options, "-o", "m")
        assert set(Classifier.load("m").classes_) == set(labels)


def test_a_row_for_each_label_gives_the_same_model(wenheng):
    table = pd.DataFrame({"text": TEXTS, "label": LABELS}).drop_duplicates("text")
    table.explode("label").to_csv("in.csv", index=False)
    assert "were joined" in wenheng("train", "in.csv", "--multi-label", "-o", "m").stderr
    expected = Classifier(multi_label=True).fit(table["text"], table["label"])
    assert Classifier.load("m").predict_proba(TEXTS) == pytest.approx(expected.predict_proba(TEXTS))
