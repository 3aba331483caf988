"""`where` on cells as spreadsheets hold them."""

import pytest

from wenheng import Index

CELLS = {
    "a": {"price": "¥6,999.00", "day": "20240601", "kind": "手机 ", "stock": "TRUE"},
    "b": {"price": "19.9元", "day": 20231231, "kind": "配件", "stock": False},
    "c": {"price": "$12.50", "day": "2024-02-01", "kind": "手机", "stock": True},
}


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"price": {">": 1000}}, "a"),
        ({"price": {"<": 50}}, "bc"),
        ({"day": {">=": "2024-01-01"}}, "ac"),
        ({"day": {"<": "2024-01-01"}}, "b"),
        ({"kind": "手机"}, "ac"),
        ({"stock": "true"}, "ac"),
        ({"stock": False}, "b"),
    ],
)
def test_a_cell_is_compared_by_what_it_means(tmp_path, where, ids):
    with Index(tmp_path / "index", create=True) as index:
        index.add(list(CELLS), ["商品"] * 3, fields=CELLS.values())
        assert sorted(hit.id for hit in index.search("商品", where=where)) == list(ids)
