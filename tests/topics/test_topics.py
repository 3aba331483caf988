import pickle

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.topics.samples import BREAKFAST, COOLING, DAYS, PARKING, SHOPS, SUBJECTS, TEXTS
from wenheng import InputError, find_topics, segment
from wenheng.topics.naming import names_of
from wenheng.topics.passages import Passages, clauses_of
from wenheng.topics.results import VIEWS


@pytest.fixture(scope="module")
def found():
    return find_topics([*TEXTS, None], 3, dates=[*DAYS, None], groups=[*SHOPS, None])


def passages(*texts):
    return Passages(list(texts), list(texts), range(len(texts)))


def test_topics_have_names_sizes_and_their_own_texts(found):
    assert found.labels == [0] * 20 + [1] * 16 + [2] * 12 + [None]
    for topic, subject, texts in zip(
        found.topics, SUBJECTS, (BREAKFAST, PARKING, COOLING), strict=True
    ):
        assert topic.name.startswith(subject) and topic.keywords[0] == subject
        assert (topic.size, topic.share) == (len(texts), len(texts) / 49)
        assert len(topic.examples) == 3 and set(topic.examples) < set(texts)
    scores = [found.typicality[row] for row, _ in found.typical(1)]
    assert scores == sorted(scores, reverse=True) and found.typicality[-1] == 0


def test_trends_and_groups_count_the_texts(found):
    assert found.topics[2].trend == ("rising", 0, 1)
    rows = pd.DataFrame({"topic": found.to_table("texts")["topic"][:-1], "trends": DAYS})
    rows["groups"] = SHOPS
    for view in ("trends", "groups"):
        table, names = found.to_table(view), [topic.name for topic in found.topics]
        counts = pd.crosstab(rows["topic"], rows[view]).loc[names, rows[view].unique()]
        assert table["size"] == counts.to_numpy().ravel().tolist()
        assert table["share"] == pytest.approx((counts / counts.sum()).to_numpy().ravel())


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_is_a_table_and_survives_a_pickle(found, view):
    for each in (found, found.delete(0, 1, 2)):
        table = each.to_table(view)
        assert pa.table(table).to_pydict() == pl.DataFrame(table).to_dict(as_series=False) == table
        assert pickle.loads(pickle.dumps(each)).to_table(view) == table


def test_by_clause_a_review_counts_once_under_each_of_its_topics():
    review = f"{PARKING[0]}，{COOLING[0]}。{COOLING[1]}！"
    found = find_topics([review, "……", *TEXTS], 3, clauses=True)
    assert found.all_labels[:3] == [[2, 1], [], [0]] and found.labels[:3] == [2, None, 0]
    assert [topic.size for topic in found.topics] == [20, 17, 13]
    assert found.to_table("clauses")["clause"][:3] == [PARKING[0], *COOLING[:2]]
    assert found.merge(1, 2).topics[0].size == 29


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("隔音差 早餐好,花了1,200.5元...等了3~5天", "隔音差|早餐好|花了1,200.5元|等了3~5天"),
        ("“双11”很划算\\n用 iPhone 下单。😀", "“双11”很划算|用 iPhone 下单"),
        ("Nice room but v2.0 of the app fails. Why?", "Nice room|but v2.0 of the app fails|Why"),
    ],
)
def test_where_clauses_end(text, clauses):
    assert clauses_of(passages(text)).typed == clauses.split("|")


def test_examples_are_neither_crowded_out_by_a_repost_nor_bare_keywords():
    topic = find_topics([*["早餐"] * 3000, *TEXTS], 3, clauses=True).topics[0]
    assert topic.size == 3020 and len(topic.examples) == 3 and set(topic.examples) < set(BREAKFAST)


def test_credits_and_mentions_are_no_keywords_but_stay_in_the_examples():
    texts = [*(f"@小满同学 {text}（责任编辑：林小满）" for text in BREAKFAST), *PARKING, *COOLING]
    topic = find_topics(texts, 3).topics[0]
    assert set(topic.keywords) <= {"早餐", *SUBJECTS["早餐"]} and topic.examples[0] in texts[:20]


def test_a_word_that_the_lexicon_lacks_stays_whole():
    frames = [
        "{}很好用",
        "我的{}坏了",
        "买了{}以后",
        "给{}充电",
        "新款{}上市",
        "把{}退了",
        "用{}扫地",
    ]
    own = [frame.format("澜帕狄") + end for frame in frames for end in ("", "，真的")]
    assert "澜帕狄" not in segment(own[0])
    assert find_topics([*own, *BREAKFAST], 2).topics[1].keywords[0] == "澜帕狄"


def test_examples_are_not_reposts_of_each_other():
    texts = passages(
        "多家车企加快布局固态电池，量产在即",
        "快讯：多家车企加快布局固态电池 量产在即(图)",
        "固态电池的成本仍然很高",
        "Card payment was declined today",
        "RT: card payment was DECLINED today!",
        "My card payment is pending",
    )
    assert list(texts.distinct(range(6))) == [0, 2, 3, 5]


@pytest.mark.parametrize(
    ("scores", "sample", "name"),
    [
        ({"速度": 1, "送餐": 0.9}, ["送餐速度快", "送餐速度慢", "送餐员"], "送餐速度"),
        ({"好吃": 1, "不好吃": 0.9}, ["好吃", "不好吃"], "好吃 · 不好吃"),
        ({"早餐": 1, "面条": 0.3}, ["早餐"] * 20 + ["面条"], "早餐"),
        ({"card": 1, "cards": 1, "car": 1}, ["card, cards, car"], "card · car"),
    ],
)
def test_what_a_name_is_made_of(scores, sample, name):
    assert names_of([scores], [sample]) == [name]


@given(st.lists(st.dictionaries(st.sampled_from(["甲", "乙", "甲乙", "a", "A"]), st.just(1.0))))
def test_no_two_names_are_the_same(keywords):
    names = names_of(keywords, [["甲乙 a", "甲乙"]] * len(keywords))
    assert len({name.lower() for name in names if name}) == len(keywords)


def test_edits_give_new_topics_and_remember_the_old(found):
    first, second, third = (topic.name for topic in found.topics)
    edited = found.merge(second, 2, name=" 设施 ").rename({first: "餐饮"})
    assert [(t.name, t.size, t.found_as) for t in edited.topics] == [
        ("设施", 28, (second, third)),
        ("餐饮", 20, (first,)),
    ]
    assert {"停车场", "空调"} <= set(edited.topics[0].keywords)
    assert edited.delete("设施").to_table("training")["label"] == ["餐饮"] * 20 + [None] * 29
    assert found.rename({0: second, 1: first}).topics[0].name == second
    assert len(found.topics) == 3


@pytest.mark.parametrize("texts", [[], [""], ["猫"], ["猫吃鱼"] * 5, ["！", "？"]])
@pytest.mark.parametrize("clauses", [False, True])
def test_next_to_nothing_is_no_error(texts, clauses):
    found = find_topics(texts, clauses=clauses, groups=[1] * len(texts))
    assert len(found.labels) == len(texts) and len(found.topics) <= 1
    assert len(found.to_table("groups")["size"]) == len(found.topics)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: find_topics(TEXTS, 0), "^count is 0"),
        (lambda _: find_topics(TEXTS, dates=DAYS[1:]), "^dates has 47 values for 48 texts"),
        (lambda _: find_topics(TEXTS, groups=[1]), "^groups has 1 values"),
        (lambda _: find_topics(TEXTS, period="day"), "^period needs dates"),
        (lambda _: find_topics(TEXTS).to_table("trends"), "find topics with dates="),
        (lambda found: found.delete(3), "no topic 3; there are 3"),
        (lambda found: found.delete(found.topics[1].name + "们"), "did you mean '停车场"),
        (lambda found: found.rename({0: " "}), "name is some text"),
        (lambda found: found.merge([0, 1]), r"as in merge\(0, 3\)"),
    ],
)
def test_mistakes_are_named(found, call, message):
    with pytest.raises(InputError, match=message):
        call(found)


def test_reposts_do_not_name_their_topic():
    story = "早餐、面条、豆浆、包子：熊猫基地的饲养员带着竹笋和苹果来到成都餐厅，熊猫吃完竹笋就睡觉"
    reposts = [f"{story}（转{number}）" for number in range(30)]
    found = find_topics([*TEXTS, *reposts], 3)
    assert found.labels[-1] == found.labels[0] == 0 and found.topics[0].size == 50
    assert found.topics[0].keywords[0] == "早餐" and "熊猫" not in found.topics[0].name


def test_a_keyword_has_the_form_that_its_topic_uses_most():
    votes = [f"election {word}" for word in ("ballot", "poll", "debate", "campaign", "turnout")]
    games = [f"football {word}" for word in ("goal", "coach", "league", "striker", "stadium")]
    for stray in ("elected", "elect elected electing", "Elections"):
        found = find_topics([*votes, *games, f"{stray} {votes[0]} poll debate election"], 2)
        assert [topic.keywords[0] for topic in found.topics] == ["election", "football"]


@pytest.mark.parametrize("answer", ["没有", "无。", "都没有了", "no"])
def test_an_answer_that_says_nothing_has_no_topic(answer):
    missing = [f"{answer}，{text}" for text in PARKING]
    found = find_topics([*BREAKFAST, *missing, *[answer] * 5], 2)
    assert found.labels == [0] * 20 + [1] * 16 + [None] * 5
