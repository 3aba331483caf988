"""What makes a hit, held to an oracle that reads the texts."""

import pickle
import random
from datetime import UTC, date, datetime

import pytest

from wenheng import InputError

# No word is part of another, but texts made of them share characters and pairs by chance.
WORDS = ["新能源", "创新能力", "长安", "长城", "安全", "泽连斯基", "咖啡", "gpu", "kettle"]
NOISE = ["能源", "长", "的", "，", "斯基", "安"]


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize("seed", range(3))
def test_hits_totals_and_pages_equal_brute_force(build, seed):
    generator, index, model = random.Random(seed), build(), {}
    parts = [f" {word} " if word.isascii() else word for word in WORDS + NOISE]
    for chosen in (range(2500), range(2400, 2700)):
        weights = [generator.random() ** 4 for _ in parts]
        texts = [
            "".join(generator.choices(parts, weights, k=generator.randint(0, 9))) for _ in chosen
        ]
        index.add(chosen, texts, fields=({"n": id % 100, "note": "新能源长安"} for id in chosen))
        model.update(zip(chosen, texts, strict=True))
    index.remove(range(0, 2700, 11))
    model = {id: text for id, text in model.items() if id % 11}
    filters = [(None, range(100)), (7, [7]), ([1, 50], [1, 50]), ({">": 39}, range(40, 100))]
    for _ in range(60):
        words = generator.sample(WORDS, generator.randint(1, 3))
        query = " ".join(words)
        everything = index.search(query, 10**6)
        assert set(ids(everything)) == {id for id in model if any(w in model[id] for w in words)}

        wanted, kept = generator.choice(filters)
        phrase = generator.choice([None, None, "新能源", "安全长", "的长安", "gpu"])
        exclude = generator.choice([[], [], ["新能源"], ["kettle", "长安"]])
        expected = [
            hit
            for hit in everything
            if hit.id % 100 in kept
            and (phrase or "") in hit.text
            and not any(word in hit.text for word in exclude)
        ]
        top, offset = generator.choice([1, 3, 10, 500]), generator.choice([0, 0, 2, 40])
        where = None if wanted is None else {"n": wanted}
        asked = {"where": where, "phrase": phrase, "exclude": exclude, "offset": offset}
        for hits in (
            index.search(query, top, **asked),
            index.search_many(["咖啡", query], top, **asked)[1],
        ):
            assert hits == expected[offset : offset + top]
            assert hits.total == pickle.loads(pickle.dumps(hits)).total == len(expected)


@pytest.mark.parametrize(
    ("query", "text", "other"),
    [
        ("长安", "长安新车上市", "长途安全"),
        ("北京大学", "考上北京大学", "北京的大学"),
        ("北京大学", "考上大学", "北方的学问"),
        ("华为的车", "华为发布会", "我的书"),
        ("price of oil", "oil", "end of it"),
        ("WHO report", "The WHO said", "he said"),
        ("wifi", "酒店Wi-Fi很慢", "fi"),
        ("wi fi", "WIFI", "wide"),
        ("typec", "Type C", "C type"),
        ("qpflt208", "QP-FLT208-BLU", "ZM-208"),
        ("QP-FLT208", "QP-FLT208-BLU", "QP-FLT310 208"),
        ("C929", "C929研制", "C919 LDL-C"),
        ("cafe", "Café", "coffee"),
        ("café", "CAFE", "coffee"),
        ("username", "getUserName", "name user"),
        ("http", "XMLHttpRequest", "html"),
        ("config", "configuration", "con"),
        ("configurat", "configuration", "configure"),
        ("cat", "cat", "category"),
        ("2.10", "v2.10.3", "v2.1"),
        ("138001", "138-0013-8000", "138"),
        ("1250", "1,250元", "250"),
        ("ATT", "AT&T宣布裁员", "at T恤"),
        ("AT&T", "ATT财报", "T恤 at home"),
        ("Lodz", "Łódź", "Lot"),
        ("οδος", "Οδός", "όρος"),
        ("11局", "中铁十一局", "中铁十二局"),
        ("十一局", "中铁11局", "中铁111局"),
        ("中铁十一局", "中铁11局", "中建1局"),
        ("二十一中", "市21中", "市11中"),
        ("三星", "三星手机", "3星酒店"),
        ("iPhone15Pro", "iPhone 15 Pro", "iPhone 14 Pro 15"),
        ("iphone15promax", "iPhone 15 Pro Max", "iPhone 15 Pro, not Max"),
        ("nintendoswitchlite", "Nintendo Switch Lite", "Nintendo Switch"),
        ("delonghi", "De'Longhi", "de luxe"),
        ("L’Oréal", "loreal", "L size"),
        ("reilly", "O'Reilly's books", "O size"),
        ("well", "well", "we'll"),
    ],
)
def test_a_word_is_found_as_people_type_it_and_nothing_else_is(build, query, text, other):
    assert ids(build({1: text, 2: other}).search(query)) == [1]


def test_a_name_without_spaces_finds_every_way_that_it_was_spaced(build):
    names = ["iPhone 15 Pro Max", "iphone15 promax", "iphone15promax", "iPhone15Pro Max"]
    index = build(dict(enumerate([*names, "iPhone15Pro case", "not able"])))
    assert sorted(ids(index.search("iphone15promax"))) == [0, 1, 2, 3]
    assert index.search("notable") == []


@pytest.mark.parametrize(("digits", "han"), [("11", "十一"), ("4", "四"), ("20", "二十")])
def test_a_name_ranks_first_with_its_number_written_either_way(build, digits, han):
    for typed, written in ((digits, han), (han, digits)):
        index = build({1: "中铁12局中标", 2: "中铁五局中标", 3: f"中铁{written}局集团中标"})
        assert ids(index.search(f"中铁{typed}局"))[0] == 3


def test_an_empty_query_lists_what_a_filter_keeps(build):
    index = build()
    assert index.search("", where={"n": 1}).total == 0
    for chosen in (range(3000, 0, -1), range(3001, 3050)):
        texts = ["绿茶" if id % 3 else "咖啡" if id % 2 else "" for id in chosen]
        index.add(chosen, texts, fields=({"n": id % 100} for id in chosen))
    index.remove([7, 107])
    assert index.info().segments == 2
    for where, kept in (({"n": [7, 7]}, [7]), ({"n": {"<": 50}}, range(50)), ({}, range(100))):
        expected = [id for id in range(1, 3050) if id % 100 in kept and id not in (7, 107)]
        hits = index.search(" ", 5, where=where, offset=2)
        assert (ids(hits), hits.total) == (expected[2:7], len(expected))
        assert all(hit.score == 0 and hit.snippet.marked() == hit.text for hit in hits)
        hits = index.search("", 10**6, where=where, exclude="绿茶")
        assert ids(hits) == [id for id in expected if id % 3 == 0] and hits.total == len(hits)
        hits = index.search("", where=where, phrase="咖啡")
        assert ids(hits) == ids(index.search("咖啡", where=where)) != []
        assert index.search("？", where=where) == index.search_like(6, where=where) == []
    assert index.search("") == []


def test_a_hyphen_in_a_phrase_matches_any_spelling(build):
    texts = [
        "free wifi",
        "Free WiFi",
        "free Wi-Fi",
        "free wi fi",
        "wifi free",
        "fi free wi",
        "free",
    ]
    index = build(dict(enumerate(texts)))
    for query in ("", "free"):
        for phrase, held in (("free Wi-Fi", [0, 1, 2, 3]), ("wi-fi", [0, 1, 2, 3, 4])):
            hits = index.search(query, phrase=[phrase, "free"])
            assert (sorted(ids(hits)), hits.total) == (held, len(held))
    assert "«wifi»" in index.search("free", phrase="Wi-Fi", where={"id": 0})[0].snippet.marked()


def test_a_range_is_not_the_number_of_its_digits(build):
    index = build({1: "发货3-5天", 2: "发货35天"})
    assert ids(index.search("发货", exclude="3-5天")) == [2]
    assert ids(index.search("发货", phrase="3-5天")) == [1]


def test_a_removed_word_no_longer_keeps_its_front_from_matching(build):
    index = build(dict.fromkeys(range(9), "茶") | {"a": "config", "b": "configuration"})
    assert ids(index.search("config")) == ["a"]
    index.remove(["a"])
    assert ids(index.search("config")) == ["b"]


def test_a_phrase_keeps_its_order_and_whole_words(build):
    texts = [
        "New  York",
        "york new",
        "renew york new",
        "ＮＥＷ-york's",
        "固态電池",
        "固态，电池 态电",
    ]
    index = build(dict(enumerate(texts)))
    assert sorted(ids(index.search("", phrase="new york"))) == [0, 3]
    assert ids(index.search("电池", phrase="固态电池")) == [4]
    assert sorted(ids(index.search("york", exclude=["new york"]))) == [1, 2]


def test_synonyms_need_no_rebuild(build):
    index = build({1: "计算机很慢", 2: "电脑很慢", 3: "Laptops", 4: "计算成本"})
    groups = [["电脑", "计算机", "laptop"]]
    assert sorted(ids(index.search("電腦", synonyms=groups))) == [1, 2, 3]
    assert ids(index.search("laptops", synonyms=groups))[0] == 3
    assert ids(index.search("电脑")) == [2]


def test_a_function_word_still_finds_itself_beside_its_synonyms(build):
    index = build({1: "因为下雨", 2: "由于下雨", 3: "下雨"})
    assert ids(index.search("因为", synonyms=[["因为", "由于"]])) == [1, 2]


FIELDS = [
    {"year": 2023, "day": date(2024, 5, 1), "tags": ["a", "b"], "code": "007", "ok": True},
    {"year": "2024", "day": "2024/5/31 9:30", "tags": [], "code": "7", "ok": "FALSE"},
    {"year": 2024.0, "day": "2024-06-01T02:00:00+08:00", "tags": "b", "code": 7},
]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"year": 2024}, [1, 2]),
        ({"year": "2024", "tags": "b"}, [2]),
        ({"year": range(2000, 2024)}, [0]),
        ({"year": {">": 2023, "<=": None}}, [1, 2]),
        ({"year": []}, []),
        ({"day": "2024-05"}, [0, 1]),
        ({"day": {">": date(2024, 5, 1), "<=": "2024-05-31"}}, [1]),
        ({"day": {"<": datetime(2024, 5, 31, 20, tzinfo=UTC)}}, [0, 1, 2]),
        ({"tags": ["a", None]}, [0, 1]),
        ({"code": "007"}, [0, 2]),
        ({"ok": False}, [1]),
        ({"id": [0, "2"]}, [0, 2]),
    ],
)
def test_where(build, where, expected):
    index = build()
    index.add(range(3), ["绿茶"] * 3, fields=FIELDS)
    assert ids(index.search("绿茶", where=where)) == expected


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"where": "year=1"}, "give a dict"),
        ({"where": {"year": 1}}, "no document has"),
        ({"where": {"id": (1, 2)}}, "a list of values, or a range"),
        ({"where": {"id": {"gte": 1}}}, "a range has"),
        ({"where": {"id": {">": "2024-13-01"}}}, "real dates"),
        ({"where": {"id": {">": "5/1/2024"}}}, "real dates"),
        ({"phrase": 5}, "give a text"),
        ({"offset": -1}, "from 0 up"),
    ],
)
def test_bad_arguments_are_refused(build, asked, message):
    with pytest.raises(InputError, match=message):
        build({1: "绿茶"}).search("绿茶", **asked)
