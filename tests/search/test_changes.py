import datetime
import os
import pickle
import random
import sqlite3

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from wenheng import Analyzer, Index
from wenheng.core.errors import InputError
from wenheng.search.storage import change, segment_build
from wenheng.text import batch


def files_of(index):
    return {path.name: path.stat().st_size for path in index.path.glob("*.segment")}


def test_add_add_remove_equals_a_fresh_index(build):
    index = build({"tea": "绿茶"})
    index.add(["coffee"], ["咖啡"])
    assert index.remove(["tea", "tea", "absent"]) == 1
    assert index.search("绿茶") == []
    assert index.search("咖啡") == build({"coffee": "咖啡"}).search("咖啡") != []


@pytest.mark.parametrize("seed", range(4))
def test_any_changes_equal_a_fresh_build(build, made_up, monkeypatch, seed):
    if seed % 2:  # Many segments, both full and merging.
        monkeypatch.setattr(batch, "CHUNK_ROWS", 16)
        monkeypatch.setattr(segment_build, "MAX_CHARACTERS", 300)
        monkeypatch.setattr(change, "FULL_BYTES", 1500)
    monkeypatch.setattr(change, "TINY_BYTES", 0)
    generator, index, model = random.Random(seed), build(), {}
    reader = Index(index.path)
    universe = [*range(150), *(f"文{number}" for number in range(50))]
    for _ in range(25):
        chosen = generator.sample(universe, generator.choice((1, 2, 10, 120)))
        present = sum(id in model for id in chosen)
        if generator.random() < 0.4:
            assert index.remove(chosen) == present
            model = {id: text for id, text in model.items() if id not in chosen}
        else:
            texts = made_up(len(chosen), generator.choice((3, 30)))
            assert index.add(chosen, texts) == present
            model.update(zip(chosen, texts, strict=True))
        fresh = build(dict(generator.sample(list(model.items()), len(model))))
        queries, top = made_up(8), generator.choice((1, 5, 500))
        assert reader.search_many(queries, top) == fresh.search_many(queries, top)
        assert len(reader) == len(model)
        assert {id: reader.get(id).text for id in reader} == model


def test_single_adds_leave_few_segments(build, made_up, monkeypatch):
    monkeypatch.setattr(change, "TINY_BYTES", 0)
    index = build()
    for id, text in enumerate(made_up(150)):
        index.add([id], [text])
        assert len(files_of(index)) == index.info().segments <= 6


def test_a_small_change_writes_little(build, made_up):
    index = build(dict(enumerate(made_up(5000))))
    before = files_of(index)
    index.add([3, "new"], ["绿茶", "咖啡"])
    index.remove([4])
    after = files_of(index)
    assert before.items() <= after.items()
    assert sum(after.values()) - sum(before.values()) < 3000


def test_space_is_reclaimed(build, made_up):
    documents = dict(enumerate(made_up(2000))) | {"book": "很长的书。" * 20_000}
    index = build(documents)
    full = index.info().bytes
    index.remove(["book"])
    assert index.info().bytes < full - 300_000
    for start in range(0, 1900, 100):
        index.remove(range(start, start + 100))
        assert index.info().removed <= len(index) / 3
    index.remove(list(index))
    assert files_of(index) == {}


def test_texts_and_fields_come_back_exactly(build):
    text = "\n乾隆\0著名\ud83d\ude00 \r\n𠮷"
    fields = {"year": np.int64(2024), "day": datetime.date(2024, 5, 1), "tags": ["甲\n", None]}
    index = build()
    index.add(["a", "b"], [text, "咖啡"], fields=[fields, None])
    index.rebuild()
    stored = {"year": 2024, "day": "2024-05-01", "tags": ["甲\n", None]}
    [hit] = Index(index.path).search("乾隆")
    assert (hit.id, hit.text, hit.fields) == index.get("a") == ("a", text, stored)
    assert index.get("b").fields == {} and index.get("c") is None


def test_a_hit_outlives_its_document_and_its_process(build):
    index = build({1: "绿茶"})
    [hit] = pickle.loads(pickle.dumps(index)).search("绿茶")
    index.add([1], ["咖啡"])
    index.close()
    for kept in (hit, pickle.loads(pickle.dumps(hit))):
        assert (kept, kept.text, kept.snippet.marked()) == (hit, "绿茶", "«绿茶»")


@pytest.mark.parametrize("column", [list, tuple, iter, np.array, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("ids", [[7, 8], ["007", "8"]])
def test_any_column_will_do(build, column, ids):
    index = build()
    index.add(column(ids), column(["绿茶", "咖啡"]))
    found = [hits[0].id for hits in index.search_many(column(["绿茶", "咖啡"]))]
    assert found == ids and type(found[0]) is type(ids[0])
    assert index.remove(column(ids)) == 2


def test_a_number_and_its_spelling_are_one_id(build):
    index = build({7: "绿茶"})
    assert "7" in index and "07" not in index
    assert index.add(["7"], ["咖啡"]) == 1
    assert list(index) == ["7"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.add("ab", ["绿茶", "咖啡"]), "list of ids"),
        (lambda index: index.add(["a"], "绿茶"), "many texts"),
        (lambda index: index.add(["a", "b"], {"绿茶", "咖啡"}), "a set has no order"),
        (lambda index: index.add(["a"], ["绿茶", "咖啡"]), "fewer ids"),
        (lambda index: index.add(["a", "b"], ["绿茶"]), "more ids"),
        (lambda index: index.add(["a"], ["绿茶"], fields=[]), "fewer fields"),
        (lambda index: index.add(["a"], ["绿茶"], fields={"year": [1]}), "list of fields"),
        (lambda index: index.add(["a"], ["绿茶"], fields=["x"]), "must be a dict"),
        (lambda index: index.add(["a"], ["绿茶"], fields=[{(1, 2): 3}]), "cannot be stored"),
        (lambda index: index.add([1, "1"], ["绿茶", "咖啡"]), "given twice"),
        (lambda index: index.add([None], ["绿茶"]), "string or a whole number"),
        (lambda index: index.add([1.0], ["绿茶"]), "string or a whole number"),
        (lambda index: index.add([""], ["绿茶"]), "an id needs"),
        (lambda index: index.add(["a\0"], ["绿茶"]), "an id needs"),
        (lambda index: index.add([1, 2], ["绿茶", 5]), "must be a string"),
        (lambda index: index.remove("12"), "list of ids"),
        (lambda index: index.remove(1), "list of ids"),
        (lambda index: index.search(["绿茶"]), "search_many"),
        (lambda index: index.search("绿茶", top=0), "from 1 up"),
        (lambda index: index.search("绿茶", top=1.5), "from 1 up"),
        (lambda index: index.search_many("绿茶"), "many texts"),
        (lambda index: index.search_like(9), "no document with the id 9"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(build, call, message):
    index = build({1: "红茶", 2: "奶茶"})
    before = files_of(index)
    with pytest.raises(InputError, match=message):
        call(index)
    assert files_of(index) == before and index.get(1).text == "红茶" and len(index) == 2


def test_an_id_repeated_in_a_later_segment_is_refused(build, monkeypatch):
    monkeypatch.setattr(batch, "CHUNK_ROWS", 2)
    monkeypatch.setattr(segment_build, "MAX_CHARACTERS", 1)
    index = build()
    with pytest.raises(InputError, match="id 1 is given twice"):
        index.add([1, 2, 3, 1, *range(4, 20)], ["绿茶"] * 20)
    if os.name != "posix":  # The error's traceback kept the segments mapped until now.
        index.close()
    assert len(index) == 0 and files_of(index) == {}


def test_the_index_keeps_its_analyzer_until_it_is_rebuilt(build):
    plain = Analyzer(["星澜云盘"], stem=False)
    path = build({1: "batteries"}, analyzer=plain).path
    index = Index(path)
    assert index.analyzer == Index(path, analyzer=plain).analyzer == plain
    assert index.search("battery") == []
    with pytest.raises(InputError, match="other user words, stemming or lexicon"):
        Index(path, create=True, analyzer=Analyzer())
    Index(path).rebuild(analyzer=Analyzer())
    assert index.search("battery") == build({1: "batteries"}).search("battery") != []


@pytest.mark.parametrize("error", [FileNotFoundError("mine"), sqlite3.OperationalError("mine")])
def test_an_error_of_the_callers_source_is_not_blamed_on_the_index(build, error):
    def texts():
        yield "绿茶"
        raise error

    index = build()
    with pytest.raises(type(error), match="mine"):
        index.add([1, 2], texts())
    assert len(index) == 0
