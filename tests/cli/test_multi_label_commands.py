import json
from pathlib import Path

import pandas as pd
import pytest

from tests.classify.test_multi_label import reviews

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
