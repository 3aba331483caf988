"""Model files of format 2 open, and give the results that were stored with them."""

import json
from pathlib import Path

import numpy as np
import pytest

from wenheng import IdfTable, Vectorizer, load_classifier

pytestmark = pytest.mark.filterwarnings("ignore::wenheng.core.errors.AnalysisVersionWarning")

FOLDER = Path(__file__).parent / "fixtures" / "format-2"
STORED = json.loads((FOLDER / "model-results.json").read_text(encoding="utf-8"))
TEXTS, LEARNED_WORD = STORED["texts"], "星澜云盘"


@pytest.mark.parametrize("name", ["linear", "multi-label", "weight-sum", "many-classes"])
def test_classifiers(name):
    model, stored = load_classifier(FOLDER / f"classifier-{name}.model"), STORED[name]
    decisions = model.decide(TEXTS)
    assert decisions.labels() == stored["labels"]
    np.testing.assert_allclose(decisions.probabilities[:, :3], stored["probabilities"], atol=1e-5)
    np.testing.assert_allclose(model.thresholds_[:3], stored["thresholds"], atol=1e-5)
    assert LEARNED_WORD in model.analyzer.learned


def test_vectorizer():
    vectorizer = Vectorizer.load(FOLDER / "vectorizer.model")
    [row] = vectorizer.transform(TEXTS[:1]).toarray()
    found = {term: row[column] for term, column in vectorizer.vocabulary_.items() if row[column]}
    assert found == pytest.approx(STORED["vectorizer"], abs=1e-5)
    assert LEARNED_WORD in found


def test_idf_table():
    table = IdfTable.load(FOLDER / "news.idf")
    assert {word: table.idf(word) for word in STORED["idf"]} == pytest.approx(
        STORED["idf"], abs=1e-5
    )
    assert LEARNED_WORD in table.analyzer.learned
