import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wenheng import Analyzer
from wenheng.text import boilerplate
from wenheng.text import boilerplate_kernels as kernels
from wenheng.text.boilerplate import BLANK, Boilerplate, without_boilerplate
from wenheng.text.pieces import BREAK
from wenheng.text.strings import Strings

FOOTER = "关注星河财讯，每天三分钟读懂天下大事"


def left(text):
    """What is left of a text, without its white space."""
    (blanked,) = without_boilerplate([text])
    assert len(blanked) == len(text)
    return "".join(blanked.replace(BLANK, "").split())


def stories(count, sentences=4):
    """Texts that share no sentence."""
    choices = random.Random(0).choices
    return [
        "".join("".join(choices("山水田林路桥车船米面油盐", k=20)) + "。" for _ in range(sentences))
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "油价上涨。【编辑:某某】",
        "油价上涨。(完)【编辑:买买提·艾力】",
        "油价上涨。（責任編輯：陳曉）",
        "油价上涨。责任编辑：小鱼儿",
        "油价上涨。（完）责任编辑：张三",
        "油价上涨。\n来源：星河财讯\n监制丨申勇\n摄像丨李铮程铖郭鸿",
        "油价上涨。\n江城商报记者方彬楠程靓【编辑:张燕玲】",
        "油价上涨。\r\n文/青禾 编辑/阿树\r\n",
        "油价上涨。(江城晚报)",
        "油价上涨。_财经频道_星河网",
        "油价上涨。 - 澎湃新闻",
        "中新社北京11月29日电(记者张素)油价上涨。",
        "星河网澄迈12月8日电 油价上涨。",
        "本报讯（全媒体记者 王纳 通讯员 郝黎）油价上涨。",
        "LONDON, March 3 (Reuters) - 油价上涨。",
        "油价上涨。\n(Reporting by Jane Doe; Editing by Tom Roe)",
        "回复@爱吃橘子的阿狸:油价上涨。[笑cry][doge]",
        "@gas_watch 油价上涨。[tv_微笑][没见过][没见过] @数码小站长",
        "@今天吃了吗 油价上涨。",
        "油价上涨。 @追风少年-阿杰",
        "油价上涨。@追风少年-阿杰",
        "＠小红薯 油价上涨。",
        "回复 @゚小满★ :回复 @20784 :油价上涨。[tv_doge]",
        "油价上涨。[猫猫_Love] [Big Cat_愉快] [山海·冬日_好冷！]",
        '<p class="a">油价&nbsp;上涨。<br/></P><!-- x --><script>if (a<b) go()</script>&#160;',
    ],
)
def test_credits_and_markup_are_blanked(text):
    assert left(text) == "油价上涨。"


@pytest.mark.parametrize(
    "text",
    [
        "[公告]关于[固态电池]的说明[1][1]",
        "请写信到 li.ming@example.com 或 张三@example.cn",
        "if a < b and c<d or e>f, use List<String> at AT&T; R&D",
        "@客服怎么还不给我发货，都三天了",
        "已经@客服了三次都没人回复",
        "请@所有人带上电脑和预算表",
        "已经@客服了三次都没人回复 太失望了",
        "@客服快退款！",
        "电池不行 @客服怎么还不退款",
        "国家电网3月5日电力负荷创新高",
        "腾讯(0700)发布财报",
        "记者调查发现油价上涨\n记者：你怎么看这件事？\n资金来源：财政拨款",
        "被约谈平台(新浪网)已整改(记者调查)",
        "作者：鲁迅",
        "他每天转发微博",
        "买了3斤@5元的苹果",
        "Lunch @1pm tomorrow",
        "见[年报_终稿.pdf]、[附件_1]和 row[user_id]",
        "请看...全文如下",
    ],
)
def test_content_stays(text):
    assert without_boilerplate([text]) == [text]


def test_the_button_after_a_shortened_post_is_blanked():
    assert left("油价上涨 ...全文") == "油价上涨..."
    assert left("油价上涨…阅读全文") == "油价上涨…"


def test_no_pair_of_words_runs_across_a_blank():
    ids = Analyzer().tokenize(without_boilerplate(["solid<br>state"])).ids
    assert BREAK in ids[1:-1]


@pytest.mark.parametrize("joint", ["\n", "", "\r\n\r\n"])
def test_a_footer_is_blanked(joint):
    bodies = stories(40)
    texts = [body + joint + FOOTER for body in bodies[:8]] + bodies[8:]
    assert [text.rstrip(f" {BLANK}\r\n") for text in without_boilerplate(texts)] == bodies


def test_a_footers_short_sentence_goes_with_it():
    texts = [f"{body}\n星河财讯！{FOOTER}" for body in stories(9)]
    assert Boilerplate.learn(texts).lines == {"星河财讯！", FOOTER}


def test_a_long_list_of_names_is_not_parted_in_every_way():
    assert left("油价上涨。\n" + "记者王李张王李张王李张王李张 " * 9 + "！").startswith(
        "油价上涨。"
    )


def test_a_footer_alone_stays():
    texts = [f"{body}\n{FOOTER}" for body in stories(9)]
    assert without_boilerplate([*texts, FOOTER])[-1] == FOOTER


@pytest.mark.parametrize("joint", ["\n", ""])
def test_reposts_of_a_story_stay(joint):
    story, leads = joint.join(stories(6, 1)), stories(60, 1)[10:]
    texts = [story] * 20 + [lead + joint + story for lead in leads]
    assert without_boilerplate(texts) == texts


def test_what_many_people_type_stays():
    texts = ["好吃"] * 50 + [f"{body}味道很不错。\n好吃" for body in stories(50, 1)]
    texts += [f"星河牌无线降噪耳机第二代\n{body}" for body in stories(100, 1)[50:]]
    assert without_boilerplate(texts) == texts


def test_learns_from_a_stream_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(boilerplate, "_MOST_LINES", 64)
    counter = boilerplate._LineCounter()
    texts = [f"{body}\n{FOOTER}" for body in stories(300)]
    for text in texts:
        counter.add(text, text.split())
        assert len(counter._counts) <= 64
    assert pickle.loads(pickle.dumps(Boilerplate.learn(iter(texts)))).lines == {FOOTER}


CREDIT_BITS = [
    *"\n\n。。 :：/|丨_-()（）【】，",
    *[
        "记者",
        "記者",
        "通讯员",
        "王明",
        "编辑",
        "校对",
        "文",
        "来源",
        "新华网",
        "江城晚报",
        "3月5日",
        "电",
        "訊",
        "消息",
        "完",
        "油价",
    ],
    *[
        "本文转载自",
        "首发于",
        "原载",
        "文章来自",
        "本文摘自",
        "版权所有",
        "未经许可",
        "不得转载",
        "如有侵权请联系删除",
    ],
    *("返回搜狐，查看更多", "(2023-05-06 01版)", "By John Smith", "PARIS ", "(AP) - ", "© 2024 "),
]


def test_the_scan_finds_every_place_at_which_a_pattern_matches():
    choices = random.Random(0).choices
    texts = ["".join(choices(CREDIT_BITS, k=3)) for _ in range(20_000)]
    places = boilerplate._scan(kernels.credit_places, Strings.of(texts)).tolist()
    scanned = {(row, kind) for row, start, kind in places if start == 0}
    for kind, pattern in boilerplate._CREDITS.items():
        match = boilerplate._pattern(pattern).match
        matched = [row for row, text in enumerate(texts) if match(text)]
        assert matched
        assert [texts[row] for row in matched if (row, kind) not in scanned] == []


def test_a_text_may_be_nothing_but_places_to_look():
    assert left("油价上涨。" + "((((" * 50 + "(完)") == "油价上涨。" + "(" * 200


BITS = [*"\n。 @[]()<>:", "记者", "王明", "编辑", "<p>", "[doge]", "&nbsp;", "3月5日电", FOOTER]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(BITS)).map("".join))
def test_every_character_keeps_its_place_or_is_blanked(text):
    (blanked,) = Boilerplate(frozenset([FOOTER])).blank([text])
    assert all(new in (old, BLANK, " ") for old, new in zip(text, blanked, strict=True))
