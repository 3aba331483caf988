"""Reposts that differ from a text only in layout and credits, and copies with one word changed.

The credits are model-written, after the forms that outlets use.
"""

import random
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence

from opencc import OpenCC

from wenheng import find_duplicates, segment

Layout = Callable[[str, random.Random], str]

CREDITS = (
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
    "{}_新浪新闻",
    "{} - 澎湃新闻",
    "新华社广州6月12日电（记者陈思远、林晓）{}",
    "人民网杭州8月9日电 （记者孙博洋）{}",
    "央广网成都3月21日消息（记者韩民权）{}",
    "钱江晚报讯（通讯员 周敏 记者 吴朝香）{}",
    "IT之家 7 月 18 日消息，{}",
    "新浪财经讯 {}",
    "【环球网报道 记者 徐璐明】{}",
    "来源：齐鲁晚报\n{}",
    "【快讯】{}",
    "{}（责编：赵欣悦、袁勃）",
    "{}\n（来源：央视新闻客户端）",
    "{}\n编辑 | 杨海 校对 | 柳宝庆",
    "{}\n责任编辑：何松琳 SN234",
    "{}\n本文来源：每日经济新闻",
    "{}\n（总台记者 朱江）",
    "{}\n版权归原作者所有，如有侵权请联系删除",
    "{}_腾讯新闻",
    "{}_网易财经",
    "{}--社会--人民网",
    "{} | 界面新闻",
    "{}-中国新闻网",
    "{}（组图）",
    "{}\n文章来源：中国证券报·中证网",
)
ENGLISH_CREDITS = (
    "BREAKING: {}",
    "RT @citydesk: {}",
    "LONDON, May 4 (Reuters) - {}",
    "PARIS (AP) — {}",
    "{} - BBC News",
    "{} (Reporting by Mary Jones; Editing by Tom Lee)",
    "{}\nSource: Harbour Gazette",
    "{}\n© 2023 Harbour Gazette. All rights reserved.",
    "NEW DELHI, Sept 9 (Reuters) - {}",
    "WASHINGTON (AP) — {}",
    "BEIJING, March 3 (Xinhua) -- {}",
    "(Bloomberg) -- {}",
    "EXCLUSIVE: {}",
    "{} | The Guardian",
    "{} - The New York Times",
    "{} | Financial Post",
    "{}\n(Reporting by Anil Kumar in Mumbai; Editing by Sara Holt)",
    "{}\nSource: AFP",
    "{}\nCopyright 2024 The Associated Press. All rights reserved.",
    "{}\nThis article originally appeared on The Conversation.",
    "{}\n© 2025 Bloomberg L.P.",
)

# These and UNSEEN_LAYOUTS were never used to change the rule. Any that is must move out of here.
UNSEEN_CREDITS = (
    "中新社香港11月2日电 (记者 韩星童){}",
    "新华网长沙4月18日电（记者刘良恒）{}",
    "中国经济网北京2月6日讯 {}",
    "华龙网讯（记者 冯珊）{}",
    "本报杭州9月1日电 （记者窦瀚洋）{}",
    "封面新闻记者 戴竺芯\n{}",
    "财联社10月9日电，{}",
    "楚天都市报讯（记者陈凌燕 通讯员高翔）{}",
    "（来源：北京青年报）{}",
    "【独家】{}",
    "2024年03月15日 08:12 来源：经济参考报\n{}",
    "证券时报e公司讯，{}",
    "{}（记者 丁怡婷）",
    "{}\n【责任编辑：邱丽芳】",
    "{}\n责编：秦雅楠",
    "{}\n来源 | 新华社\n编辑 | 周婷",
    "{}（据新华社）",
    "{}\n（本文转自：上观新闻）",
    "{}\n新京报记者 吴为\n编辑 白爽 校对 刘军",
    "{}\n转载请注明出处",
    "{}_凤凰网",
    "{}_新闻频道_中华网",
    "{} - 今日头条",
    "{}-新华网",
    "{}丨第一财经",
    "新华社布鲁塞尔3月6日电（记者康逸）{}",
    "中新网乌鲁木齐7月2日电 (记者 苟继鹏){}",
    "中国江苏网8月5日讯（记者 华诚）{}",
    "大皖新闻讯 {}",
    "北京日报客户端 | 记者 孙杰\n{}",
    "本报记者 张驰 杭州报道\n{}",
    "快科技4月9日消息，{}",
    "智通财经APP获悉，{}",
    "{}\n（审核：周明 编辑：林静）",
    "{}\n（大众日报记者 赵琳 报道）",
    "{}\n采写：南都记者 吴斌",
    "{}\n来源：人民日报微信公众号",
    "{}\n海报设计：潘红宇",
    "{}_中国政府网",
    "{}_北京日报网",
)
UNSEEN_ENGLISH_CREDITS = (
    "TOKYO, Jan 15 (Reuters) - {}",
    "LOS ANGELES (AP) — {}",
    "(CNN) — {}",
    "SHANGHAI, Nov. 5 (Xinhua) -- {}",
    "JUST IN: {}",
    "{} | Reuters",
    "{} - The Washington Post",
    "{} - ABC News",
    "{} (AFP)",
    "{}\nReporting by Lena Ortiz and Sam Cho; Editing by Paul Grant",
    "{}\nOriginally published in The Atlantic.",
    "PRAGUE, Feb 2 (Reuters) - {}",
    "DENVER (AP) — {}",
    "PORTLAND, Ore. (AP) — {}",
    "Hong Kong (CNN) — {}",
    "{}\n(Reporting by Noor Haddad; Editing by Bernadette Baum)",
    "{}\nSource: Agence France-Presse",
    "{}\nCopyright © 2024 Dow Jones & Company, Inc.",
    "{} | NBC News",
    "{} - The Japan Times",
)

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_CREDIT = re.compile("记者|[电讯][(（]|日电|报讯|网讯|报道|消息")
_DATELINE = re.compile(r"^\w{2,20}日[电讯]\s*(?:[(（][^)）]*[)）])?", re.MULTILINE)
_HALF_WIDTH = {wide: code for code, wide in _FULL_WIDTH.items()}
_TRADITIONAL, _TAIWANESE, _HONG_KONG = map(OpenCC, ("s2t", "s2tw", "s2hk"))


def _cut_lines(text: str, width: int) -> str:
    lines = text.split("\n")
    return "\n".join(line[at : at + width] for line in lines for at in range(0, len(line), width))


def _with_zero_width(text: str, rng: random.Random) -> str:
    return "".join(character + "\u200b" * (rng.random() < 0.1) for character in text)


LAYOUTS: dict[str, Layout] = {
    "CRLF": lambda text, _: text.replace("\n", "\r\n") + "\r\n",
    "indented": lambda text, _: textwrap.indent(text, "\u3000\u3000").replace("\n", "\n\n"),
    "full width": lambda text, _: text.translate(_FULL_WIDTH),
    "half width": lambda text, _: text.translate(_HALF_WIDTH),
    "zero width": _with_zero_width,
    "no final stop": lambda text, _: text.rstrip("。."),
    "one line": lambda text, _: text.replace("\n", " "),
    "narrow CRLF lines": lambda text, _: "\r\n".join(textwrap.wrap(text, 25)),
    "padded": lambda text, _: "\n\n  " + text.replace("\n", "  \n\n\n  ") + "  ",
    "double spaces": lambda text, _: text.replace(" ", "  "),
    "spaces after marks": lambda text, _: re.sub("([，。；：、])", r"\1 ", text),
    "wide brackets": lambda text, _: text.translate(str.maketrans("()%:", "（）％：")),
    "wide spaces": lambda text, _: text.replace(" ", "\u3000"),
    "a closing exclamation": lambda text, _: text.rstrip("。.") + "！",
    "filled": lambda text, rng: textwrap.fill(text, rng.randint(20, 100)),
    "filled and indented": lambda text, _: textwrap.indent(textwrap.fill(text, 36), "    "),
    "tabs": lambda text, _: "\t" + text.replace("\n", " \n\t"),
    "byte order mark": lambda text, _: f"\ufeff{text}\n\n",
    "no-break spaces": lambda text, _: text.replace(" ", "\xa0"),
    "spaced numbers": lambda text, _: re.sub(r"(?<=[一-龥])(?=\d)|(?<=\d)(?=[一-龥])", " ", text),
    "ASCII marks": lambda text, _: text.translate(str.maketrans("，。；：“”", ',.;:""')),
    "a sentence a line": lambda text, _: re.sub(r"(。|\. )", "\\1\n", text),
    "Taiwan's script": lambda text, _: _TAIWANESE.convert(text),
}
CHINESE_LAYOUTS: dict[str, Layout] = LAYOUTS | {
    "hard wraps": lambda text, rng: _cut_lines(text, rng.randint(10, 80)),
    "cut anywhere": lambda text, rng: _cut_lines(text.replace("\n", ""), rng.randint(15, 120)),
    "no line breaks": lambda text, _: text.replace("\n", ""),
    "traditional": lambda text, _: _TRADITIONAL.convert(text),
    "corner quotes": lambda text, _: text.translate(str.maketrans("“”‘’", "「」『』")),
    "spaces for commas": lambda text, _: text.replace("，", " "),
}
ENGLISH_LAYOUTS: dict[str, Layout] = LAYOUTS | {
    "hard wraps": lambda text, rng: textwrap.fill(text, rng.randint(30, 80)),
    "curly quotes": lambda text, _: re.sub('"([^"]*)"', r"“\1”", text).replace("'", "’"),
}
UNSEEN_LAYOUTS: dict[str, Layout] = {
    "wrapped paragraphs": lambda text, rng: "\n\n".join(
        textwrap.fill(line, 42, initial_indent="  ") for line in text.split("\n")
    ),
    "cut with CRLF": lambda text, _: _cut_lines(text, 64).replace("\n", "\r\n"),
    "old Mac lines": lambda text, _: text.replace("\n", "\r"),
    "single quotes": lambda text, _: text.translate(str.maketrans("“”", "‘’")),
    "Hong Kong's script": lambda text, _: _HONG_KONG.convert(text),
    "wide digits": lambda text, _: re.sub(r"\d", lambda d: d[0].translate(_FULL_WIDTH), text),
    "spaces before marks": lambda text, _: re.sub("([，。！？]|[,?] )", r" \1", text),
    "word joiners": lambda text, _: "\u2060".join(text),
}


def reposts(
    texts: Sequence[str], credits: Sequence[str], layouts: dict[str, Layout], rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Each text, and the same in one of the layouts and with one of the credits."""
    for text in texts:
        yield text, rng.choice(credits).format(rng.choice(list(layouts.values()))(text, rng))


def _without(credits: Sequence[str], text: str) -> str:
    """A real headline may open with 快讯： itself, and to remove that changes no word of it."""
    for credit in credits:
        opening, _, closing = credit.partition("{}")
        text = text.removeprefix(opening).removesuffix(closing)
    return text


def changed_copies(
    texts: Sequence[str], credits: Sequence[str], rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Each text, and the same with a word swapped, added or removed. Half have a credit.

    The new word is from the texts. Half of the changes are at an end, and so beside the credit.
    """
    texts = [_without(credits, text) for text in texts]
    cut = list(map(segment, texts))
    vocabulary = [piece for pieces in cut for piece in pieces if piece.isalnum()]
    for text, pieces in zip(texts, cut, strict=True):
        places = [place for place, piece in enumerate(pieces) if piece.isalnum()]
        if not places:
            continue
        place = rng.choice(rng.choice((places, (places[0], places[-1]))))
        credit, word = rng.choice(("{}", rng.choice(credits))), rng.choice(vocabulary)
        if word.lower() == pieces[place].lower():
            continue
        gap = rng.choice((" ", "\n") if word.isascii() else ("", " ", "\n"))
        new = (word, "", f"{word}{gap}{pieces[place]}", f"{pieces[place]}{gap}{word}")
        copies = [credit.format("".join([*pieces[:place], n, *pieces[place + 1 :]])) for n in new]
        dressed = credit.format(text)
        # Glued to a closing credit, a word may only make another outlet's name.
        copies += [f"{word}{gap}{dressed}", f"{dressed}{gap or ' '}{word}"]
        yield dressed, rng.choice(copies)


def prose(article: str) -> str:
    """An article's paragraphs that hold no credit of its own, by a test of the benchmark's own."""
    lines = article.split("\n")
    return "\n".join(line for line in lines if line.endswith("。") and not _CREDIT.search(line))


def without_dateline(article: str) -> str:
    """So that a repost can be given one: a text with another place or day is meant to stay."""
    return _DATELINE.sub("", article)


def dropped(pairs: Sequence[tuple[str, str]]) -> list[bool]:
    """For each pair, whether its texts end in one group when all are searched together."""
    originals = find_duplicates([text for pair in pairs for text in pair]).duplicate_of
    firsts = [own if first is None else first for own, first in enumerate(originals)]
    return [left == right for left, right in zip(firsts[::2], firsts[1::2], strict=True)]
