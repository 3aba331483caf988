"""The classification sets, the peers, and the draws of a few labels."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import Corpora

PEER = "rjieba + LinearSVC"
# Each set's training and test file. A set in one file gives every fifth row to the test.
SETS = {
    "THUCNews": ("thucnews-titles/train", "thucnews-titles/dev"),
    "NLPCC": ("nlpcc2017-headlines/all", None),
    "TNEWS": ("tnews/train", "tnews/dev"),
    "CSL": ("csl-category/train", "csl-category/dev"),
    "waimai": ("waimai10k/all", None),
    "banking77": ("banking77/train", "banking77/test"),
}
FEW = 20


class Labelled(NamedTuple):
    texts: list[str]
    labels: list[str]

    def take(self, rows) -> "Labelled":
        return Labelled([self.texts[row] for row in rows], [self.labels[row] for row in rows])

    def accuracy(self, predicted) -> float:
        return 100 * float(np.mean(np.array(predicted, object) == np.array(self.labels, object)))


def load_set(corpora: Corpora, name: str) -> tuple[Labelled, Labelled]:
    """The training rows and the test rows."""
    first, *test = (
        Labelled(corpora.column(file), corpora.column(file, "label")) for file in SETS[name] if file
    )
    if test:
        return first, test[0]
    rows = np.arange(len(first.texts))
    return first.take(rows[rows % 5 > 0]), first.take(rows[::5])


def draw_few(rows: Labelled, seed: int, classes=None) -> tuple[Labelled, list[str]]:
    """Twenty rows of each class, and all the other texts as the unlabelled text."""
    random, labels = np.random.default_rng(seed), np.array(rows.labels)
    drawn = [
        row
        for label in (np.unique(labels) if classes is None else classes)
        for row in random.permutation(np.flatnonzero(labels == label))[:FEW]
    ]
    return rows.take(drawn), rows.take(np.setdiff1d(np.arange(len(labels)), drawn)).texts


def _words(text: str) -> list[str]:
    import rjieba

    return [word for word in rjieba.cut(text.lower()) if not word.isspace()]


def _features(text: str) -> list[str]:
    """A mark keeps the words apart from the characters and pairs that are spelled alike."""
    folded = text.lower()
    return [*map("\0".__add__, _words(text)), *folded, *map(str.__add__, folded, folded[1:])]


def linear_svc():
    """Words, characters and character pairs in one pass, sublinear TF-IDF, and a linear SVM."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    return make_pipeline(TfidfVectorizer(analyzer=_features, sublinear_tf=True), LinearSVC(C=0.5))


class FastText:
    """On words and characters with their pairs, for as long as short texts need."""

    def fit(self, texts: list[str], labels: list[str]) -> "FastText":
        import fasttext

        self.classes = sorted(set(labels))
        numbers = {label: number for number, label in enumerate(self.classes)}
        # It reads the file in order, and some sets are sorted by label.
        order = np.random.default_rng(0).permutation(len(texts))
        lines = (f"__label__{numbers[labels[row]]} {self._line(texts[row])}\n" for row in order)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            path.write_text("".join(lines), encoding="utf-8")
            self.model = fasttext.train_supervised(
                str(path),
                epoch=25,
                lr=0.5,
                wordNgrams=2,
                dim=50,
                bucket=500_000,
                thread=2,
                verbose=0,
            )
        return self

    def predict(self, texts: list[str]) -> list[str]:
        found, _ = self.model.predict(list(map(self._line, texts)))
        return [self.classes[int(labels[0].removeprefix("__label__"))] for labels in found]

    @staticmethod
    def _line(text: str) -> str:
        ideographs = [character for character in text if "\u4e00" <= character <= "\u9fff"]
        return " ".join(" ".join(_words(text) + ideographs).split())
