import pickle
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from wenheng import Hit
from wenheng.search.storage.segment import Segment


@pytest.fixture
def index(build):
    index = build()
    index.add([1, "b"], ["绿茶\n一杯", "红茶"], fields=[{"year": 2024, "score": 5}, None])
    return index


def assert_frames_keep(table):
    assert pa.table(table).to_pydict() == table
    assert pl.DataFrame(table).to_dict(as_series=False) == table
    assert pd.DataFrame(table).shape == (len(next(iter(table.values()))), len(table))


def test_a_table_has_a_row_for_each_hit(index):
    hits = index.search("绿茶 茶")
    assert hits.to_table() == {
        "id": ["1", "b"],
        "score": [hit.score for hit in hits],
        "snippet": ["«绿茶» 一杯", "红«茶»"],
        "year": [2024, None],
        "stored_score": [5, None],
        "text": ["绿茶\n一杯", "红茶"],
    }
    assert hits.to_table(mixed=True)["id"] == [1, "b"]
    found = index.search_many(iter(["咖啡", "红", "绿"]))
    assert found.to_table()["query_id"] == [1, 2]
    table = found.to_table(ids=["x", "y", 3])
    assert (table["query_id"], table["query"]) == (["y", "3"], ["红", "绿"])


def test_every_result_pickles_and_makes_a_frame(index):
    for result in (
        index.search("绿茶 茶"),
        index.search("咖啡"),
        index.search_like(1),
        index.search_many(["茶", "咖啡"]),
        index.search_many([]),
        index.info(),
    ):
        assert_frames_keep(result.to_table())
        copy = pickle.loads(pickle.dumps(result))
        assert copy == result and copy.to_table() == result.to_table()


@pytest.mark.parametrize(
    ("stored", "column"),
    [
        ([1, 2.5], [1.0, 2.5]),
        ([1, "一"], ["1", "一"]),
        ([True, 1], ["true", "1"]),
        ([1 << 70, None], [str(1 << 70), None]),
        ([[], ["a"]], [[], ["a"]]),
        ([[1], ["一"]], ["[1]", '["一"]']),
        ([{"a": None}, {"a": [1]}], [{"a": None}, {"a": [1]}]),
        ([{"a": 1}, {"b": 1}], ['{"a": 1}', '{"b": 1}']),
    ],
)
def test_a_stored_column_has_one_type(build, stored, column):
    index = build()
    index.add([1, 2], ["茶"] * 2, fields=[{"value": value} for value in stored])
    table = index.search("茶").to_table()
    assert table["value"] == column
    assert_frames_keep(table)


def test_hits_read_their_documents_only_on_demand(index, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(Segment, "document")
        hits = index.search("绿茶 茶")
        assert len(set(hits)) == 2 and repr(hits[0]).startswith("Hit(id=1, score=")
        assert not hasattr(hits[0], "title")
    assert list(pd.DataFrame(hits)) == ["id", "score", "text", "fields", "snippet"]


def test_a_fastapi_route_can_return_hits(index):
    app = FastAPI()

    @app.get("/one")
    def one() -> Hit:
        return index.search("红")[0]

    @app.get("/list")
    def many() -> list[Hit]:
        return index.search("红")

    app.get("/bare-one")(lambda: index.search("红")[0])
    app.get("/bare-list")(lambda: index.search("红"))
    client = TestClient(app)
    snippet = {"text": "红茶", "marks": [[0, 1]]}
    hit = {"id": "b", "score": one().score, "text": "红茶", "fields": {}, "snippet": snippet}
    for prefix in ("/", "/bare-"):
        assert client.get(f"{prefix}one").json() == hit
        assert client.get(f"{prefix}list").json() == [hit]
    assert "Hit" in app.openapi()["components"]["schemas"]


@pytest.mark.parametrize("passages", [0, 50])
def test_ids_come_back_as_they_were_given(build, passages):
    given = [0, -5, "007", 10**18 - 1, 2**63, 10**25, "𠮷\U0010ffff"]
    index = build(dict.fromkeys(given, "绿茶"), passages=passages)
    assert sorted(repr(hit.id) for hit in index.search("绿茶")) == sorted(map(repr, given))


def test_a_hit_leaks_no_reference(build):
    [hit] = build({"a long id": "绿茶"}).search("绿茶")
    parts = [hit.id, hit.score, hit._search, object()]
    del hit
    assert len(set(map(sys.getrefcount, parts))) == 1
