"""Which similar texts go, and which both stay. The texts are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng import find_duplicates

# Low, so that it is the rule and never the cosine that keeps a pair apart.
THRESHOLD = 0.2

HEADLINE = "多家车企加快布局固态电池，量产在即"
ENGLISH_HEADLINE = "Carmakers race to build solid-state batteries"
NOTICE = """\
青岛市市场监管部门5月3日发布通告，在近期组织的食品安全监督抽检中，共抽取样品320批次，其中三批次酱油检验合格。
通告显示，抽检范围覆盖超市、农贸市场和网络平台，重点检查食品添加剂和微生物指标。负责人张建国表示，今年以来投诉数量明显下降。
监管部门已经批准相关企业的整改方案，要求企业在15天内完成自查，并向社会公开结果。因设备检修，热线服务暂时改由值班人员接听。
下一步，监管部门将继续提升抽检工作的针对性，加强对小作坊的日常巡查，切实保障群众的饮食安全。"""
ENGLISH_NOTICE = """\
The city council of Bristol approved a plan on Tuesday to rebuild the old harbour bridge, which has
carried traffic for more than 90 years. Engineers said that the steel frame is safe for pedestrians,
but that heavy lorries will have to take another route while the work goes on. The project is
expected to cost $12 million and to take three years. Residents who spoke at the meeting welcomed
the decision, although several shop owners worried that the number of visitors would fall during the
summer season. Councillor Jane Miller promised that a free ferry would run every day between the two
banks, and that the council would publish a report on progress at the end of each quarter. The plan
also includes wider paths for cyclists, better lighting and a small garden at the northern end.
Work on the foundations will begin once the contracts have been signed and the river authority has
finished its survey of the bed, which officials hope to receive before the winter storms arrive."""


def stay(a, b):
    found = find_duplicates([a, b], THRESHOLD)
    assert [pair[:2] for pair in found.pairs()] == [(0, 1)]
    assert (found.groups == []) == (found.difference(0, 1) is not None)
    return found.difference(0, 1)


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        ("每10份派3.5元", "每10份派0.4元", "number"),
        ("每10份派3.5元", "每10份派35元", "number"),
        ("今天最低气温5度", "今天最低气温-5度", "number"),
        ("主队3:1战胜客队", "主队1:3战胜客队", "number"),
        ("第三届城市峰会开幕", "第四届城市峰会开幕", "number"),
        ("公司获得5万元补贴", "公司获得5亿元补贴", "number"),
        ("全市中小学今天停课", "全市中小学明天停课", "number"),
        ("5月3日电价上调方案公布", "5月4日电价上调方案公布", "number"),
        ("考试试题及答案解析", "考试试题及答案解析(2)", "number"),
        ("The fee is $5 a month", "The fee is €5 a month", "number"),
        ("The shop opens on Monday", "The shop opens on Friday", "number"),
        ("鱼香肉丝好吃", "鱼香肉丝不好吃", "negation"),
        ("The payment was received", "The payment was not received", "negation"),
        ("I am able to log in", "I am unable to log in", "negation"),
        ("卷饼太好吃了", "卷饼太难吃了", "word"),
        ("不，好吃得很", "不好吃得很", "word"),
        ("浙江高考录取查询系统开通", "重庆高考录取查询系统开通", "name"),
        ("中国队击败日本队", "日本队击败中国队", None),
        ("Dog bites man", "Man bites dog", None),
        ("Learn C++ in a week", "Learn C# in a week", None),
        ("Foods rich in vitamin A and iron", "Foods rich in vitamin and iron", None),
        ("发货很快包装完好👍", "发货很快包装完好👎", None),
        ("苹果将收购汽车公司", "传苹果将收购汽车公司", None),
        ("男子在机场被捕", "男子母亲在机场被捕", "addition"),
        # These only look like credits.
        ("国家电网：全力保障供电", "南方电网：全力保障供电", None),
        ("商户聚众闹事 记者被打", "商户聚众闹事 记者被捕", None),
        ("公司发布业绩公告(年报)", "公司发布业绩公告(季报)", None),
        ("居民的主要收入来源：工资", "居民的主要收入来源：股票", None),
        ("【招商银行】您的账单已出", "【工商银行】您的账单已出", None),
        ("Send the form (by email)", "Send the form (by post)", None),
        ("Take one tablet - two times", "Take one tablet - four times", None),
        ("Good News: the results are in", "Bad News: the results are in", None),
    ],
)
def test_short_texts_that_say_something_else_both_stay(a, b, kind):
    for difference in (stay(a, b), stay(b, a)):
        assert difference
        assert kind in (None, difference.kind)


def test_a_difference_is_shown_as_typed_in_whole_words():
    assert stay("每10份派3.5元", "每10份派０.４元")[1:] == ("3.5", "０.４")
    assert str(stay("東南大學招生簡章", "山东大学招生简章")) == "name: 東南大學 ≠ 山东大学"


CREDITS = [
    "{}(图)",
    "【转载】{}",
    "快讯：{}",
    "本报讯 {}",
    "本报讯（记者 王小明）{}",
    "中新网北京5月4日电 (记者 李华) {}",
    "新华社上海2023年5月4日电（记者李华、王芳）{}",
    "据新华社报道，{}",
    "记者 李华\n{}",
    "2023-05-04 10:30 来源：海滨晚报\n{}",
    "本文转载自海滨观察，有删节\n{}",
    "{}（完）【编辑:刘洋】",
    "{} 来源：海滨晚报",
    "{}\r\n责任编辑：刘洋\r\n",
    "{}\n未经授权，不得转载",
    "{}_新浪网",
]
ENGLISH_CREDITS = [
    "BREAKING: {}",
    "RT @citydesk: {}",
    "LONDON, May 4 (Reuters) - {}",
    "PARIS (AP) — {}",
    "By Mary Jones\n{}",
    "By Mary Jones, Staff Writer | May 4, 2023\n{}",
    "{} - BBC News",
    "{} (Reporting by Mary Jones; Editing by Tom Lee)",
    "{}\nSource: Harbour Gazette",
    "{}\n© 2023 Harbour Gazette. All rights reserved.",
]


@pytest.mark.parametrize(
    ("text", "credits"),
    [
        (HEADLINE, CREDITS),
        (NOTICE, CREDITS),
        (ENGLISH_HEADLINE, ENGLISH_CREDITS),
        (ENGLISH_NOTICE, ENGLISH_CREDITS),
    ],
    ids=["headline", "notice", "English headline", "English notice"],
)
def test_a_repost_goes_whatever_credit_either_has(text, credits):
    versions = [text, *(credit.format(text) for credit in credits)]
    for ordered in (versions, versions[::-1], versions[6:] + versions[:6]):
        found = find_duplicates(ordered, THRESHOLD)
        assert [ordered[position] for position in found.kept] == ordered[:1]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("ＧＰＵ價格上漲３０％！", "gpu价格 上涨30%"),
        ("送餐时间太长了啊", "送餐时间太长。"),
        ("How are exchange rates set?", "how are the exchange-rates set"),
        (NOTICE, "\n".join(NOTICE.replace("\n", "")[at : at + 23] for at in range(0, 230, 23))),
        (NOTICE, f"每日观察 第218期 2023年5月9日\n{NOTICE}"),
        (NOTICE, f"青岛观察 第218期\n{NOTICE}\n每天8点，关注安全"),
        (f"标题\n副标题\n本报讯 {NOTICE}", f"每日观察\n标题\n副标题\n本报讯 {NOTICE}"),
        (NOTICE, f"{NOTICE}\n欢迎关注我们，每天早上8点更新"),
        (NOTICE, "\n".join(NOTICE.split("\n")[place] for place in (0, 2, 1, 3))),
        (NOTICE, NOTICE.rpartition("\n")[0]),
        (ENGLISH_NOTICE, f"From our archive of 12 May\n{ENGLISH_NOTICE}"),
    ],
)
def test_the_same_text_in_another_dress_goes(a, b):
    assert stay(a, b) is None


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("320", "230", "number"),
        ("5月3日", "5月4日", "number"),
        ("三批次", "五批次", "number"),
        ("15天", "15周", "number"),
        ("今年", "去年", "number"),
        ("公开结果。", "公开结果。另有两家企业被处以罚款共计80万元。", "number"),
        ("饮食安全。", "饮食安全。\n截至发稿，已有3人入院。", "number"),
        ("饮食安全。", "饮食安全。涉事企业没有回应。", "negation"),
        ("饮食安全。", "饮食安全。\n更多内容请关注后续报道。", None),
        ("检验合格", "检验不合格", "negation"),
        ("已经批准", "尚未批准", "negation"),
        ("饮食安全。", "饮食安全。\n更正：上述通告作废", "negation"),
        ("青岛市", "烟台市", "name"),
        ("张建国", "李建国", "name"),
        ("酱油", "食醋", "word"),
        ("下降", "上升", "word"),
        ("批准", "驳回", "word"),
        ("设备检修", "台风导致通信线路大面积受损需要抢修", "word"),
        ("5月3日", "2023年5月3日", None),
        ("三批次", "3批次", None),
        ("表示", "指出", None),
        ("继续提升", "继续增强", None),
        ("张建国", "白建国", "name"),
        ("小作坊", "小超市", "word"),
        ("$12", "$21", "number"),
        ("three years", "four years", "number"),
        ("Tuesday", "Thursday", "number"),
        ("is safe", "is unsafe", "negation"),
        ("will begin", "won't begin", "negation"),
        ("Bristol", "Cardiff", "name"),
        ("approved", "rejected", "word"),
        ("ferry", "shuttle", "word"),
        ("Engineers said", "Engineers stated", None),
        ("receive", "recieve", None),
        ("although", "though", None),
    ],
)
def test_a_long_text_may_be_reworded_but_no_fact_may_change(old, new, kind):
    text = NOTICE if old in NOTICE else ENGLISH_NOTICE
    assert old in text
    difference = stay(text, text.replace(old, new, 1))
    assert (difference and difference.kind) == kind


def test_one_character_is_a_typo_in_an_article_and_a_fact_in_a_notice():
    article = f"{NOTICE}\n{ENGLISH_NOTICE}\n{HEADLINE * 6}"
    assert stay(article, article.replace("针对性", "针队性")) is None
    assert stay(f"{article}，明天停电", f"{article}，明天停水")
    assert stay(f"{NOTICE}明天停电", f"{NOTICE}明天停气")


def test_a_paragraph_may_gain_a_first_line_but_no_afterthought():
    paragraph = NOTICE.split("\n")[0]
    assert stay(paragraph, f"每日观察 第218期\n{paragraph}") is None
    assert stay(paragraph, f"{paragraph}\n其余全部超标").kind == "addition"


def test_books_that_are_too_far_apart_to_align_are_still_judged():
    first, second = f"{NOTICE}\n" * 60, f"{ENGLISH_NOTICE}\n" * 90
    assert stay(first + second, second + first) is None
    assert stay(first + second, second + first.replace("320", "230", 1)).kind == "number"


def test_a_text_that_says_much_more_stays():
    more = "记者走访发现，许多消费者购买调味品时更看重品牌和价格，很少留意标签上的配料表。" * 3
    assert stay(NOTICE, f"{NOTICE}\n{more}").kind == "addition"
    assert stay(f"{NOTICE}\n{more}", NOTICE) is None


pieces = st.sampled_from(
    [*"不好的，(图)\n 3-.月İßΣ👍\ud800", "记者 王明", "The ", "by A B", NOTICE]
)


@given(st.lists(st.lists(pieces, max_size=8).map("".join), min_size=2, max_size=2))
def test_any_two_texts_can_be_told_apart_in_their_own_words(texts):
    difference = find_duplicates(texts, THRESHOLD).difference(0, 1)
    assert difference is None or (difference.left in texts[0] and difference.right in texts[1])


SURVEY = (
    "研究人员在2019年用Landsat影像测量了1525.7平方公里的湿地，发现芦苇的面积比十年前明显扩大，"
    "候鸟停留的时间也随之延长，当地已经决定继续开展监测。"
)


@pytest.mark.parametrize("width", [7, 14, 15, 26, 28])
def test_a_hard_wrap_inside_a_word_or_a_number_is_no_difference(width):
    def wrapped(text):
        return "\r\n".join(text[start : start + width] for start in range(0, len(text), width))

    texts = [SURVEY, wrapped(SURVEY), wrapped(SURVEY.replace("1525.7", "152.57"))]
    assert find_duplicates(texts, 0.4).groups == [[0, 1]]


@pytest.mark.parametrize(
    "texts",
    [
        ["专家反复提醒：了解经济复苏不能靠想象", "專家反覆提醒：瞭解經濟復甦不能靠想像"],
        ["How to bake a cake in a pan", "How To Bake A Cake In A Pan"],
        ["The sale ends on 2023/5/9 at noon", "The sale ends on 2023-5-9 at noon"],
    ],
)
def test_other_spellings_are_no_difference(texts):
    found = find_duplicates(texts, 0.4)
    assert (found.groups, found.difference(0, 1)) == ([[0, 1]], None)


@pytest.mark.parametrize(
    ("before", "old", "new"),
    [
        ("", "1-2 cups", "1/2 cups"),
        ("The cook stirs the pot slowly. " * 40, "all cups", "some cups"),
        ("The cook stirs the pot slowly. " * 40, "cups", "hardly cups"),
    ],
    ids=["fraction", "quantity", "near negation"],
)
def test_a_small_word_or_mark_can_change_an_amount(before, old, new):
    found = find_duplicates([f"{before}Add {x} of milk to the warm dough." for x in (old, new)])
    assert (len(list(found.pairs())), found.groups) == (1, [])
