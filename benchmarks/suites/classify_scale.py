"""Training on up to a million headlines, and on 5,000 classes, each in its own process."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.classify_setups import load_set
from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from benchmarks.processes import run_python

SIZES = (100_000, 300_000, 1_000_000)
CLASSES = 20
MANY_CLASSES, ROWS_OF_EACH = 5000, 10
_TRAIN = """
import json, wenheng
with open(sys.argv[1]) as file:
    wenheng.Classifier().fit(*json.load(file))
"""
_TRAIN_AND_SCORE = """
import json, pathlib, wenheng
path = pathlib.Path(sys.argv[1])
training, test = json.loads(path.read_text())
wenheng.Classifier().fit(*training).save(path.with_suffix(".model"))
result = wenheng.evaluate(wenheng.load_classifier(path.with_suffix(".model")), *test)
path.with_suffix(".accuracy").write_text(str(result.accuracy))
"""


def run(corpora: Corpora) -> Iterator[Line]:
    by_class: dict[str, list[str]] = {}
    for name in ("THUCNews", "NLPCC"):
        for text, label in zip(*load_set(corpora, name)[0], strict=True):
            by_class.setdefault(f"{name} {label}", []).append(text)
    classes = sorted(by_class, reverse=True)[:CLASSES]
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.json")
        for size in SIZES:
            labels = [classes[row % len(classes)] for row in range(size)]
            picks = random.integers(1 << 30, size=(size, 2)).tolist()
            texts = [_spliced(by_class[c], *pair) for c, pair in zip(labels, picks, strict=True)]
            path.write_text(json.dumps([texts, labels]))
            seconds, megabytes = run_python(_TRAIN, path)
            yield Line(
                f"train on {size:,} spliced headlines in {len(classes)} classes, whole process",
                f"{seconds:.3g} s, {megabytes:.0f} MB",
            )
        path.write_text(json.dumps(many_classes(load_set(corpora, "THUCNews")[0].texts)))
        seconds, megabytes = run_python(_TRAIN_AND_SCORE, path)
        yield Line(
            f"train on {MANY_CLASSES:,} made-up classes of {ROWS_OF_EACH} headlines, save, load "
            f"and evaluate on {MANY_CLASSES:,} more, whole process",
            f"{seconds:.3g} s, {megabytes:.0f} MB; "
            f"a model of {path.with_suffix('.model').stat().st_size / 1e6:.0f} MB, "
            f"{float(path.with_suffix('.accuracy').read_text()):.1%} right",
        )


def many_classes(headlines: list[str], count: int = MANY_CLASSES) -> list[tuple[list, list]]:
    """Training and test rows. Each has six characters of its class's headline, and half another."""
    random = np.random.default_rng(0)
    shuffled = random.permutation(headlines).tolist()
    own, others = shuffled[:count], shuffled[count:]

    def row(label: int) -> str:
        start, other = (
            random.integers(max(len(own[label]) - 5, 1)),
            others[random.integers(len(others))],
        )
        return own[label][start : start + 6] + other[len(other) // 2 :]

    return [
        (list(map(row, labels)), labels)
        for labels in (list(range(count)) * ROWS_OF_EACH, list(range(count)))
    ]


def _spliced(texts: list[str], first: int, second: int) -> str:
    head, tail = texts[first % len(texts)], texts[second % len(texts)]
    return head[: len(head) // 2] + tail[len(tail) // 2 :]
