"""`where` on cells as spreadsheets hold them."""

import pytest

from wenheng import Index

CELLS = {
    "a": {"price": "¥6,999.00", "day": "20240601", "kind": "手机 ", "stock": "TRUE"},
    "b": {"price": "19.9元", "day": 20231231, "kind": "配件", "stock": False},
    "c": {"price": "$12.50", "day": "2024-02-01", "kind": "手机", "stock": True},
    "d": {"views": 20231231, "size": "399.00", "version": "3.10"},
    "e": {"views": 4000, "size": "0399", "version": "3.1"},
}


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"price": {">": 1000}}, "a"),
        ({"price": {"<": 50}}, "bc"),
        ({"day": {">=": "2024-01-01"}}, "ac"),
        ({"day": {"<": "2024-01-01"}}, "b"),
        ({"day": {">=": 2024}}, "ac"),
        ({"day": {"<": "2024"}}, "b"),
        ({"views": {"<": 5000}}, "e"),
        ({"views": {">": 5000}}, "d"),
        ({"price": ["6999", "12.5"]}, "ac"),
        ({"size": "399"}, "d"),
        ({"size": "0399"}, "e"),
        ({"version": "3.1"}, "e"),
        ({"version": "3.10"}, "d"),
        ({"kind": "手机"}, "ac"),
        ({"stock": "true"}, "ac"),
        ({"stock": False}, "b"),
    ],
)
def test_a_cell_is_compared_by_what_it_means(tmp_path, where, ids):
    with Index(tmp_path / "index", create=True) as index:
        index.add(list(CELLS), ["商品"] * len(CELLS), fields=CELLS.values())
        assert sorted(hit.id for hit in index.search("商品", where=where)) == list(ids)
