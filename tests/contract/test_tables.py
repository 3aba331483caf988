"""Every result has a table that pandas, Polars and Arrow take, and that the command writes."""

import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.contract.jobs import LABELS, pickled, texts_with
from wenheng import (
    Analyzer,
    Classifier,
    Comparison,
    Index,
    KeywordExtractor,
    check_copies,
    evaluate,
    extract_keywords,
    find_copies,
    find_duplicates,
    find_topics,
)
from wenheng.cli import main

# The first gives no keyword and no label, so nothing can be inferred from the first row.
TEXTS = ["！！！", *texts_with("固态电池", "固态电池")]
GROUPS = ["体育", *LABELS]


def classifier():
    return Classifier().fit(TEXTS, GROUPS)


def index():
    made = Index("index", create=True)
    made.add(list("abcdefg"), TEXTS)
    return made


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


RESULTS = {
    "segment_many": (Analyzer().segment_many, "words"),
    "extract_keywords": (lambda texts: extract_keywords("".join(texts)), "text score"),
    "extract": (KeywordExtractor().extract, "keywords"),
    "explain keywords": (KeywordExtractor().explain, "keywords"),
    "by_group": (lambda _: KeywordExtractor().by_group(TEXTS, GROUPS), "group texts keywords"),
    "Comparison": (Comparison, "a b score"),
    "terms": (lambda texts: Comparison(["".join(texts), "芯片"]).terms(0, 1), "text score"),
    "duplicates": (find_duplicates, "id duplicate_of group_size"),
    "topics": (find_topics, "topic size share keywords examples found_as"),
    "find_copies": (
        lambda texts: find_copies(texts, texts),
        "text source coverage passages among_texts",
    ),
    "check_copies": (
        lambda texts: check_copies(texts, texts),
        "id band coverage in_sources in_texts in_common copies",
    ),
    "search": (lambda texts: index().search("".join(texts)), "id score snippet text"),
    "search_many": (
        lambda texts: index().search_many(texts),
        "query_id query id score snippet text",
    ),
    "classify": (lambda texts: classifier().classify(texts), "label confidence"),
    "decide": (lambda texts: classifier().decide(texts), "label confidence"),
    "top_labels": (lambda texts: classifier().top_labels(texts), "top"),
    "top_terms": (lambda _: classifier().top_terms(), "label terms"),
    "explain label": (lambda texts: classifier().explain("".join(texts)), "text start end weight"),
    "evaluate": (
        lambda _: evaluate(classifier(), TEXTS, GROUPS),
        "label rows precision recall f1 variance push_precision push_recall accuracy "
        "train_seconds classify_seconds",
    ),
}


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("texts", [TEXTS, []], ids=["texts", "nothing"])
@pytest.mark.parametrize(("job", "columns"), RESULTS.values(), ids=RESULTS)
def test_pandas_polars_and_arrow_take_every_table(job, columns, texts):
    result = job(texts)
    table = result.to_table()
    assert list(table) == columns.split()
    assert pa.table(table).to_pydict() == as_json(table)
    assert pl.DataFrame(table).to_dict(as_series=False) == as_json(table)
    assert pd.DataFrame(table).shape == (len(table[columns.split()[0]]), len(table))
    assert pickled(result).to_table() == table


def test_ids_and_groups_of_several_types_become_text():
    names = [1, *"bcdefg"]
    marks = find_duplicates(TEXTS).to_table(ids=names)
    groups = KeywordExtractor().by_group(TEXTS, names).to_table()
    assert pl.DataFrame(groups)["group"].to_list() == list("1bcdefg")
    assert pa.table(marks).num_rows == len(TEXTS)


COMMANDS = {
    "segment in.jsonl": lambda: Analyzer().segment_many(TEXTS).to_table(),
    "keywords in.jsonl --background": lambda: KeywordExtractor().extract(TEXTS).to_table(),
    "keywords in.jsonl --explain": lambda: KeywordExtractor().fit(TEXTS).explain(TEXTS).to_table(),
    "keywords in.jsonl --by label": lambda: KeywordExtractor().by_group(TEXTS, GROUPS).to_table(),
    "compare in.jsonl --terms 2": lambda: Comparison(TEXTS).to_table(ids=list("abcdefg"), terms=2),
    "duplicates in.jsonl --pairs --threshold 0.1": lambda: find_duplicates(TEXTS, 0.1).to_table(
        "pairs", ids=list("abcdefg")
    ),
    "topics in.jsonl": lambda: find_topics(TEXTS).to_table("texts", ids=list("abcdefg")),
    "topics in.jsonl --summary --count 2": lambda: find_topics(TEXTS, 2).to_table(),
    "copies in.jsonl": lambda: check_copies(TEXTS).to_table(ids=list("abcdefg")),
    "search index 芯片": lambda: index().search("芯片").to_table(),
    "classify model in.jsonl": lambda: classifier().classify(TEXTS).to_table(),
    "classify model in.jsonl --push": lambda: classifier().decide(TEXTS).to_table(push=True),
    "classify model in.jsonl --top 2": lambda: classifier().top_labels(TEXTS, 2).to_table(),
}


@pytest.fixture
def run(tmp_path):
    """Runs a command on TEXTS, and returns the rows that it wrote."""
    rows = pd.DataFrame({"id": list("abcdefg"), "text": TEXTS, "label": GROUPS})
    rows.to_json("in.jsonl", orient="records", lines=True)
    classifier().save("model")
    index().close()

    def run(command):
        assert main([*command.split(), "-o", "out.json"]) == 0
        return json.loads((tmp_path / "out.json").read_bytes())

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_the_command_writes_the_same_table(run, command):
    table, rows = COMMANDS[command](), run(command)
    assert {name: [row[name] for row in rows] for name in table} == as_json(table)
