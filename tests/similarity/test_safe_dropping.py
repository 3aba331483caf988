"""Which texts are duplicates, and which both stay. The texts are model-written."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import reposts
from wenheng import InputError, find_duplicates
from wenheng.similarity.duplicates.differences import Wording, find_difference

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

CITIES = "海口 合肥 银川 首尔 联合国 金边 酒泉 怀化 昭通 大同 开封 日照 义乌 包头 马尼拉 嘉兴"
ARTICLE_CREDITS = (
    "{}\n作者：王小明",
    "南都讯 记者黄莉玲 {}",
    "央视网消息（新闻联播）：{}",
    "红网时刻新闻5月6日讯（通讯员 周敏）{}",
    "每经记者 王晶 每经编辑 杨夏\n{}",
    "文/羊城晚报全媒体记者 李钢\n{}",
    "新浪科技讯 北京时间5月3日消息，{}",
    "东方网记者刘轶琳5月8日报道：{}",
    "{}\n一审：李娜 二审：王强 三审：赵磊",
    "{}\n值班主任：田艳敏",
    "{}\n监制丨唐怡\n主编丨马文佳",
    "{}\n图片来源：视觉中国",
    "{}（本报记者 李明 文/图）",
    "{}（新华网）",
    "{}\n海量资讯、精准解读，尽在新浪财经APP",
    "{}(记者高志苗)(记者王在御)【编辑:李太源】",
    "{}_澎湃号·媒体_澎湃新闻-The Paper",
    "{} | 每经网",
    *(f"中新网{city}11月16日电 {{}}" for city in CITIES.split()),
)
ENGLISH_ARTICLE_CREDITS = (
    "By Mary Jones, Staff Writer | May 4, 2023\n{}",
    "WASHINGTON — {}",
    "SAN FRANCISCO, May 3, 2023 /PRNewswire/ -- {}",
    "BOSTON--(BUSINESS WIRE)--{}",
    "CHENGDU, July 28 (Xinhua) -- {}",
    "By MATTHEW LEE, AP Diplomatic Writer\n{}",
    "By Zhang Wei | China Daily | Updated: 2023-05-03 09:12\n{}",
    "By Sarah O'Connor\nBBC News\n{}",
    "{} (C) 2002 Elsevier Science B.V. All rights reserved.",
    "{}\nThe Associated Press contributed to this report.",
    "{} Enditem",
    "{}\n(Web editor: Zhang Kaiwei, Liang Jun)",
    "{} : NPR",
    "{} - Chinadaily.com.cn",
)


def stay(a, b):
    found = find_duplicates([a, b])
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
        ("不，好吃得很", "不好吃得很", "negation"),
        ("不可以，退款", "不可以退款", "negation"),
        ("禁止，停车", "禁止停车", None),
        ("味道很好。送得也快", "味道很好送得也快", None),
        ("不需要 加辣", "不需要加辣", "negation"),
        ("我觉得这样不行，退款", "我觉得这样不行退款", "negation"),
        ("我同意，他不同意", "我同意他，不同意", "word"),
        ("取消，订单继续", "取消订单 继续", "word"),
        ("The answer is 5!", "The answer is 5", "number"),
        ("答案是5！", "答案是5", "number"),
        ("浙江高考录取查询系统开通", "重庆高考录取查询系统开通", "name"),
        ("中国队击败日本队", "日本队击败中国队", None),
        ("Dog bites man", "Man bites dog", None),
        ("Learn C++ in a week", "Learn C# in a week", None),
        ("Foods rich in vitamin A and iron", "Foods rich in vitamin and iron", None),
        ("发货很快包装完好👍", "发货很快包装完好👎", None),
        ("苹果将收购汽车公司", "传苹果将收购汽车公司", None),
        ("男子在机场被捕", "男子母亲在机场被捕", "addition"),
        ("这家店的酒真不错", "这家店的酒吧真不错", "word"),
        ("送餐时间太长了", "送餐时间太长", None),
        ("No, refund please", "No refund please", "word"),
        ("The plant makes 10 MW", "The plant makes 10 mW", "number"),
        ("They told US", "They told us", "word"),
        ("It is a part", "It is apart", "word"),
        ("同意。", "同意？", "word"),
        ("他是“好人”", "他是好人", "word"),
        ("请选1 2号", "请选12号", "number"),
        ("请选三、四号", "请选三四号", None),
        ("得了3。5个人都得了", "得了3.5个人都得了", "number"),
        ("价格\n12\n34\n56", "价格\n1234\n56", "number"),
        ("Add 1-2 cups", "Add 1/2 cups", "number"),
        ("Add .5 cups", "Add 5 cups", "number"),
        ("Take 5 -3", "Take 5-3", "number"),
        ("It is 5' long", 'It is 5" long', None),
        ("x is in [0, 1)", "x is in (0, 1)", None),
        ("5!等于多少", "5等于多少", None),
        # These only look like credits.
        ("《呐喊》初版 作者：鲁迅", "《呐喊》初版 作者：老舍", None),
        ("Pride and Prejudice\nBy Jane Austen", "Pride and Prejudice\nBy Mary Shelley", "name"),
        ("年度最佳雇主 - 腾讯", "年度最佳雇主 - 网易", None),
        ("请看数据(销售日报)", "请看数据(库存日报)", "word"),
        ("行业动态|新款手机发布", "行业动态|央行新规发布", None),
        ("据通报5月3日电力中断", "据通报5月4日电力中断", "number"),
        ("本报记者 王明 昨晚被捕", "本报记者 李华 昨晚被捕", None),
        ("更新：航班已经取消", "航班已经取消", "addition"),
        ("Update: the flight is off", "The flight is off", None),
        ("中新网北京5月3日电 今天全市停课", "中新网北京5月4日电 今天全市停课", "number"),
        ("中新网北京5月3日电 今天全市停课", "中新网上海5月3日电 今天全市停课", "name"),
        ("PARIS (AP) — Schools shut today", "ROME (AP) — Schools shut today", None),
        (
            "中新网北京5月3日电 全市中小学今起停课",
            "中新网上海6月9日电 全市中小学今起停课",
            "number",
        ),
        ("LONDON (Reuters) - The bank raised rates", "MOSCOW (AP) - The bank raised rates", "name"),
        ("WITHDRAWN (AP) - The firm is bankrupt", "The firm is bankrupt", None),
        ("CORRECTED, May 3 (Reuters) - The firm is bankrupt", "The firm is bankrupt", None),
        ("中新网辟谣5月3日电 公司破产", "公司破产", None),
        ("新华社撤稿5月3日电 公司破产", "公司破产", None),
        ("本次被开除的人员如下：\n编辑：王明", "本次被开除的人员如下：\n编辑：李强", "name"),
        ("开除名单：\n编辑：王明\n以上即日生效", "开除名单：\n编辑：李强\n以上即日生效", "name"),
        ("被约谈平台（新浪网）", "被约谈平台（搜狐网）", None),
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


def test_an_editors_name_may_start_with_a_run_that_the_lexicon_barely_knows():
    assert not stay(NOTICE, f"{NOTICE}【编辑：陈文远】")


def test_a_difference_is_shown_as_typed_in_whole_words():
    assert stay("每10份派3.5元", "每10份派０.４元")[1:] == ("3.5", "０.４")
    assert str(stay("東南大學招生簡章", "山东大学招生简章")) == "name: 東南大學 ≠ 山东大学"


@pytest.mark.parametrize(
    ("text", "credits"),
    [
        (HEADLINE, reposts.CREDITS),
        (NOTICE, (*reposts.CREDITS, *ARTICLE_CREDITS)),
        (ENGLISH_HEADLINE, reposts.ENGLISH_CREDITS),
        (
            ENGLISH_NOTICE,
            (*reposts.ENGLISH_CREDITS, *ENGLISH_ARTICLE_CREDITS),
        ),
    ],
    ids=["headline", "notice", "English headline", "English notice"],
)
def test_a_repost_is_dropped_whichever_has_the_credit(text, credits):
    versions = [credit.format(text) for credit in credits]
    assert [version for version in versions if stay(text, version)] == []
    assert [version for version in versions if stay(version, text)] == []


def test_two_datelines_keep_even_a_long_text_and_each_its_own_reposts():
    datelines = [
        "中新网北京5月3日电 ",
        "中新网臺北5月3日电 ",
        "新华社台北5月3日电",
        "中新网5月3日电 ",
        "",
    ]
    found = find_duplicates([dateline + NOTICE * 2 for dateline in datelines])
    assert found.duplicate_of == [None, None, 1, 0, 0]
    assert found.difference(0, 1) == ("name", "北京", "臺北")


@pytest.mark.parametrize(
    "texts",
    [
        [dateline + NOTICE for dateline in ("", "中新网北京5月3日电 ", "中新网上海6月9日电 ")],
        ["取消订单继续发货", "取消 订单继续发货", "取消订单 继续发货"],
    ],
)
def test_a_bare_text_does_not_stand_for_two_that_differ(texts):
    assert find_duplicates(texts * 2).duplicate_of == [None, 0, None, 0, 0, 2]


@pytest.mark.parametrize("positions", [(-1, 0), (0, -1), (0, 2), (0.0, 1), ("a", 0)])
def test_a_difference_needs_two_positions(positions):
    with pytest.raises(InputError, match="no pair of positions"):
        find_duplicates(["甲", "乙"]).difference(*positions)


def test_a_set_has_no_positions():
    with pytest.raises(InputError, match="no order"):
        find_duplicates({"甲", "乙"})


@pytest.mark.parametrize(
    ("text", "layouts"),
    [(NOTICE, reposts.CHINESE_LAYOUTS), (ENGLISH_NOTICE, reposts.ENGLISH_LAYOUTS)],
    ids=["Chinese", "English"],
)
def test_layout_is_no_difference(text, layouts):
    rng = random.Random(0)
    assert [name for name, layout in layouts.items() if stay(text, layout(text, rng))] == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("ＧＰＵ價格上漲３０％！", "GPU价格 上涨30%"),
        ("专家反复提醒：了解经济复苏不能靠想象", "專家反覆提醒：瞭解經濟復甦不能靠想像"),
        ("不可以，退款", "不可以 退款"),
        ("不可以，退款", "不可以\n退款"),
        ("味道很好，送得也快", "味道很好 送得也快"),
        ("味道很好 送得也快", "味道很好送得也快"),
        (f"{HEADLINE}\n{NOTICE}", f"{HEADLINE}_新浪新闻\n本报讯 {NOTICE}"),
        ("How are 'exchange rates' set?", "how are “exchange rates” set??"),
        ("中新网北京5月3日电 今天全市停课", "新华社北京5月3日电（记者李华）今天全市停课"),
        (f"{HEADLINE}\n{NOTICE}", f"{HEADLINE}(图)\n来源：新华网\n本报讯 {NOTICE}"),
    ],
)
def test_the_same_text_in_another_dress_is_dropped(a, b):
    assert stay(a, b) is None


def test_a_space_does_not_stand_for_both_a_comma_and_none():
    assert find_duplicates(["禁止 停车", "禁止，停车", "禁止停车"]).kept == [0, 2]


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
        ("饮食安全。", "饮食安全。该公司已宣布破产。", "addition"),
        ("青岛市市场", "上海市\n青岛市市场", "addition"),
        ("检验合格", "检验不合格", "negation"),
        ("已经批准", "尚未批准", "negation"),
        ("饮食安全。", "饮食安全。\n更正：上述通告作废", "addition"),
        ("青岛市", "烟台市", "name"),
        ("张建国", "李建国", "name"),
        ("酱油", "食醋", "word"),
        ("下降", "上升", "word"),
        ("批准", "驳回", "word"),
        ("设备检修", "台风导致通信线路大面积受损需要抢修", "word"),
        ("5月3日", "2023年5月3日", "number"),
        ("三批次", "3批次", "number"),
        ("表示", "指出", "word"),
        ("继续提升", "继续增强", "word"),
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
        ("Engineers said", "Engineers stated", "word"),
        ("receive", "recieve", "word"),
        ("will begin", "might begin", "word"),
    ],
)
def test_one_changed_word_keeps_a_long_text(old, new, kind):
    text = NOTICE if old in NOTICE else ENGLISH_NOTICE
    assert old in text
    difference = stay(text, text.replace(old, new, 1))
    assert difference.kind == kind


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("审核：通过", "审核：不通过"),
        ("审核：严重", "审核：安全"),
        ("Credit: $500", "Credit: $9000"),
        ("来源：巴西", "来源：美国"),
        ("来源：群众举报", "来源：上级通报"),
        ("责任编辑：刘洋", "责任编辑：刘洋\n好"),
    ],
)
def test_a_last_line_that_is_no_credit_counts(old, new):
    assert stay(f"{NOTICE}\n{old}", f"{NOTICE}\n{new}")


@pytest.mark.parametrize(
    "line",
    [
        "Editor: Major Revision",
        "Editor: Mary Jones, Desk Rejected",
        "By Air Freight",
        "By Credit Card",
        "By Prescription Only",
        "BY COURT ORDER",
        "Reporting by Unreliable Sources",
        "一审：张三胜 二审：李四胜",
        "审核：高仿",
    ],
)
def test_words_that_are_shaped_like_a_name_count(line):
    assert stay(ENGLISH_NOTICE, f"{ENGLISH_NOTICE}\n{line}")
    assert stay(ENGLISH_NOTICE, f"{line}\n{ENGLISH_NOTICE}")


def test_one_word_is_found_in_two_books():
    book = f"{NOTICE}\n{ENGLISH_NOTICE}\n" * 100
    assert stay(f"{book}政府鼓励生产。{book}", f"{book}政府禁止生产。{book}") == (
        "word",
        "鼓励",
        "禁止",
    )


def changed_and_dropped(texts, credits):
    pairs = list(reposts.changed_copies(texts, credits, random.Random(0)))
    assert len(pairs) > 0.9 * len(texts)
    return [pair for pair, dropped in zip(pairs, reposts.dropped(pairs), strict=True) if dropped]


def test_no_text_with_a_random_word_changed_is_dropped():
    chinese = [HEADLINE, NOTICE, NOTICE * 3, *NOTICE.split("\n")]
    english = [ENGLISH_HEADLINE, ENGLISH_NOTICE, *ENGLISH_NOTICE.split(". ")]
    assert changed_and_dropped(chinese * 200, reposts.CREDITS) == []
    assert changed_and_dropped(english * 150, reposts.ENGLISH_CREDITS) == []


def test_no_real_text_with_a_random_word_changed_is_dropped(corpora):
    chinese = list(map(reposts.prose, corpora.articles()[:500]))
    chinese += corpora.column("thucnews-titles/dev")[::5] + corpora.column("waimai10k/all")[::6]
    assert changed_and_dropped(chinese, reposts.CREDITS) == []
    assert changed_and_dropped(corpora.column("banking77/test"), reposts.ENGLISH_CREDITS) == []


def test_real_reposts_are_dropped_exactly_when_they_have_no_difference(corpora):
    texts, rng = list(map(reposts.without_dateline, corpora.articles()[:1000])), random.Random(0)
    pairs = list(reposts.reposts(texts, reposts.CREDITS, reposts.CHINESE_LAYOUTS, rng))
    dropped = reposts.dropped(pairs)
    assert dropped == [not find_difference(Wording(a), Wording(b)) for a, b in pairs]
    assert sum(dropped) >= 0.97 * len(pairs)


pieces = st.sampled_from(
    [*"不好的，(图)\n 3-.月İßΣ👍\ud800", "记者 王明", "The ", "by A B", NOTICE]
)


@given(st.lists(st.lists(pieces, max_size=8).map("".join), min_size=2, max_size=2))
def test_any_two_texts_can_be_told_apart_in_their_own_words(texts):
    difference = find_duplicates(texts).difference(0, 1)
    if any(map(str.isalnum, texts[0])):
        assert (difference is None) == (find_duplicates(texts).kept == [0])
    assert difference is None or (difference.left in texts[0] and difference.right in texts[1])


SURVEY = (
    "研究人员在2019年用Landsat影像测量了1525.7平方公里的湿地，发现芦苇的面积比十年前明显扩大，"
    "候鸟停留的时间也随之延长，当地已经决定继续开展监测。"
)


@pytest.mark.parametrize("width", range(5, 70))
def test_a_hard_wrap_inside_a_word_or_a_number_is_no_difference(width):
    def wrapped(text):
        return "\r\n".join(text[start : start + width] for start in range(0, len(text), width))

    texts = [SURVEY, wrapped(SURVEY), wrapped(SURVEY.replace("1525.7", "152.57"))]
    assert find_duplicates(texts, 0.4).groups == [[0, 1]]
