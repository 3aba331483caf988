"""Several labels for a text, beside one balanced LinearSVC for each label."""

import random
from collections import Counter
from collections.abc import Iterator

from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks.classify_setups import PEER, linear_svc
from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from wenheng import Classifier

Rows = list[tuple[str, list[str]]]


def run(corpora: Corpora) -> Iterator[Line]:
    reviews = [(row["text"], row["labels"]) for row in corpora.rows("asap-aspects/all")]
    yield _line("ASAP aspects, 200 reviews, which settings were chosen on", reviews, 200)
    news = corpora.rows("tnews/dev")
    tags = dict(Counter(tag for row in news for tag in set(row["keywords"])).most_common(20))
    tagged = [(row["text"], [tag for tag in tags if tag in row["keywords"]]) for row in news]
    yield _line("TNEWS, its 20 commonest tags", tagged, len(tagged) * 2 // 3)
    for name, file, size in (
        ("NLPCC", "nlpcc2017-headlines/all", 300),
        ("NLPCC", "nlpcc2017-headlines/all", 10_000),
        ("CSL", "csl-category/train", 2000),
        ("banking77", "banking77/test", 1000),
    ):
        joined = _joined(corpora.rows(file))[: size + 3000]
        yield _line(f"{name}, {size:,} texts of one to three joined", joined, size)


def _joined(rows: list[dict[str, str]]) -> Rows:
    """Two of the classes are no label, so that some texts have none."""
    rng, joined = random.Random(0), []
    kept = set(sorted({row["label"] for row in rows})[2:])
    rows = rng.sample(rows, len(rows))
    while len(rows) > 3:
        parts = [rows.pop() for _ in range(rng.choice((1, 1, 2, 3)))]
        labels = sorted({part["label"] for part in parts} & kept)
        joined.append((" ".join(part["text"] for part in parts), labels))
    return joined


def _line(name: str, rows: Rows, size: int) -> Line:
    texts, labels = map(list, zip(*rows, strict=True))
    binarizer = MultiLabelBinarizer().fit(labels)
    marks = binarizer.transform(labels)
    given = Classifier(multi_label=True).fit(texts[:size], labels[:size]).predict(texts[size:])
    ours = f1_score(marks[size:], binarizer.transform(given), average="micro")
    peer = linear_svc()
    step, svm = peer.steps[-1]
    peer.steps[-1] = step, OneVsRestClassifier(svm.set_params(class_weight="balanced"))
    given = peer.fit(texts[:size], marks[:size]).predict(texts[size:])
    theirs = f1_score(marks[size:], given, average="micro")
    gain = f"{100 * (ours - theirs):+.1f} points"
    return Line(f"micro F1, {name}", f"{ours:.3f}", f"{PEER}: {theirs:.3f}", gain)
