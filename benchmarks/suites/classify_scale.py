"""Training on up to a million headlines in 20 classes, each run in a process of its own."""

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
_TRAIN = """
import json, wenheng
with open(sys.argv[1]) as file:
    wenheng.Classifier().fit(*json.load(file))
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


def _spliced(texts: list[str], first: int, second: int) -> str:
    head, tail = texts[first % len(texts)], texts[second % len(texts)]
    return head[: len(head) // 2] + tail[len(tail) // 2 :]
