import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from wenheng import WenhengError
from wenheng.text import batch

ROWS = ["电池", None, "car"]


@pytest.mark.parametrize(
    "column",
    [
        list,
        tuple,
        iter,
        lambda rows: np.array(rows, object),
        lambda rows: pd.Series(rows, index=[9, 4, 7]),
        lambda rows: pd.Series(rows, dtype="string"),
        lambda rows: pd.Series(rows, dtype="category"),
        pd.Index,
        pl.Series,
        pa.array,
        lambda rows: pa.chunked_array([rows[:1], rows[1:]]),
    ],
)
def test_any_column_will_do(column):
    assert batch.as_list(column(ROWS)) == ["电池", "", "car"]


@pytest.mark.parametrize(
    ("texts", "hint"),
    [
        ("电池", r"pass \[text\]"),
        ([b"bytes"], "decode"),
        ([7], "convert"),
        (pd.DataFrame({"text": ["电池"]}), "one column"),
        ({"a": "电池"}, "one column"),
        (None, "list of texts"),
    ],
)
def test_mistakes_get_a_hint(texts, hint):
    with pytest.raises(WenhengError, match=hint):
        batch.as_list(texts)


def test_chunks_are_bounded_and_the_same_for_a_list_and_a_stream(monkeypatch):
    monkeypatch.setattr(batch, "CHUNK_CHARACTERS", 50)
    monkeypatch.setattr(batch, "CHUNK_ROWS", 9)
    rows = ["字" * (n * n % 31) for n in range(300)] + [""] * 30
    chunks = list(batch.chunks(rows))
    assert chunks == list(batch.chunks(iter(rows)))
    assert sum(chunks, []) == rows  # noqa: RUF017
    assert all(len(chunk) <= 9 and len("".join(chunk[:-1])) < 50 for chunk in chunks)
