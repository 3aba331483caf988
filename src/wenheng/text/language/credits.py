"""What a repost adds around a text without changing it: bylines, datelines, tags and credits.

The patterns read folded text that has kept its ASCII capitals. Whatever they match is left out of
the comparison, so each must be something that plain prose would not say.
"""

import re
from functools import cache
from typing import NamedTuple

from wenheng.text.language.script import word_list
from wenheng.text.language.surnames import SURNAMES

# The most characters that a credit has.
_REACH = 100
# What is left must still be a text.
_LEAST_LEFT = 4

_OPEN, _CLOSE, _INSIDE = r"[(\[【〔]", r"[)\]】〕]", r"[^()\[\]【】〔〕\n]"
_IN_SENTENCE = r"[^。!?\n]"
_LETTER = r"[^\W\d]"

# The words of credits, which say nothing of a text's subject wherever they stand.
CREDIT_WORDS = word_list("""
    记者 本报 本报讯 日电 中新网 中新社 新华社 新华网 人民网 央视网 通讯员 责任编辑 完 讯 图 组图
    快讯
""")

_PEOPLE = (
    rf"(?:[\s、]*(?:记者|通讯员|实习生)?\s*[{SURNAMES}]{_LETTER}{{1,2}}){{1,4}}(?: ?报道| ?摄)?"
)
_ENGLISH_PEOPLE = r"(?-i:[A-Z][\w.'-]*(?:,? (?:and )?[A-Z][\w.'-]*){1,6})"

_PAPER = r"(?:[日晚时晨早商]报|青年报|都市报|证券报|(?<!假)新闻(?:网|客户端)?|电视台|卫视|周刊)"
_AGENCY = (
    r"(?:(?:新华|中新|路透|美联|法新|共同|韩联|塔斯|中央|彭博|财联)社|(?:新华|中新|人民|央视|央广)网"
    rf"|{_LETTER}{{2,3}}{_PAPER}|本报|新京报)"
)
# A 网 is no outlet if it is the power grid, the internet or a tennis open.
_OUTLET = (
    rf"(?:{_AGENCY}|{_LETTER}{{4,6}}{_PAPER}|\w{{1,7}}[^\W电联域内外管路落上入断法温美澳]网"
    rf"|{_LETTER}{{2,10}}(?:网站|公众号)|(?:新浪|网易|搜狐|腾讯|凤凰){_LETTER}{{0,2}}|第一财经|央视)"
)
_ENGLISH_OUTLET = (
    r"(?:reuters|(?-i:AP|AFP|UPI|CNN|BBC|NPR|CNBC)|xinhua|bloomberg|(?:the )?associated press"
    r"|the guardian|(?!good|bad|fake|three|four)(?-i:(?:[A-Z]\w+ ){1,3}"
    r"(?:News|Times|Post|Journal|Herald|Tribune|Wire)))"
)
_TAG = (
    r"(?:[组多附配]?图|图文|图集|高清组?图|视频|快讯|简讯|独家|突发|最新|重磅|转载?|转发|原创|完"
    r"|breaking(?: news)?|exclusive|just in|video|photos?|watch|repost|fwd?|update)"
)

_WHOSE = rf"(?:{_OUTLET}?[·/ ]?(?:本文|文章|稿件|图片|本台|总台|责任|值班|实习|见习|特约|首席|总)?)"
_JOB = r"(?:记者|通讯员|作者|编辑|责编|撰文|撰稿|编译|校对|审核|摄影|策划|监制|统筹)"
_ORIGIN = r"(?:来源|出处|转自|原标题|供稿|source|(?:photo |image )?credit|author|editor|reporter)"
# "本报记者 张三", "文/李四"
_BYLINE = rf"(?:{_WHOSE}{_JOB}[:/|]?|[文图][/|]){_PEOPLE}"
_SIGNATURE = rf"{_BYLINE}|{_WHOSE}{_ORIGIN} ?:[^。!?,\n]{{2,40}}"
_NOTICE = (
    r"(?:(?:本文|此文|该文|文章|稿件)?(?:转载[自于请]|首发于|原载)"
    r"|(?:本文|此文|文章)(?:来[自源]|[转摘]自)"
    r"|[\w,]{0,12}(?:版权所有|版权归|(?:不得|禁止|谢绝|请勿)转载)"
    r"|未经\w{0,6}(?:授权|许可),?(?:不得|禁止|请勿)(?:使用|复制)|©|copyright (?:©|\(c\)|\d{4})"
    rf"|all rights reserved|(?:additional )?(?:reporting|writing|editing) by {_ENGLISH_PEOPLE}"
    r"|(?:this (?:article|story|post) (?:was )?)?(?:(?:originally|first) (?:published|appeared)"
    rf"|re(?:published|printed|posted) (?:from|with))|sent from my ){_IN_SENTENCE}{{0,60}}"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ENGLISH_DATE = rf"(?:[ ,|·]+{_MONTH} \d\d?, \d{{4}})"
_DAY = r"(?:\d{4}年)?[\d一二三四五六七八九十]{1,2}月[\d一二三四五六七八九十]{1,3}日"
_TIMESTAMP = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?(?: ?\d\d?:\d\d(?::\d\d)?)?"
_DASH = r"(?:[–—]+|-+(?=\s))"

_BRACKETED = (
    _TAG,
    rf"据?{_OUTLET}(?:{_DAY})?(?:[电讯]|报道|消息)?",
    rf"(?:via )?{_ENGLISH_OUTLET}|by {_ENGLISH_PEOPLE}",
    rf"(?:{_SIGNATURE}|{_WHOSE}{_JOB}[:/|\s]|{_INSIDE}{{0,12}}记者(?![问会])){_INSIDE}{{0,60}}",
    _NOTICE,
    rf"{_TIMESTAMP}\s*第?\s*\w{{1,3}}\s*版",
)
_WHOLE_LINE = (
    rf"(?:{_TIMESTAMP}\s*)?(?:{_SIGNATURE}|{_WHOSE}{_JOB}[:/|][^。!?,]{{2,40}})",
    _NOTICE,
    rf"(?:(?:written|posted|edited) )?by {_ENGLISH_PEOPLE}{_ENGLISH_DATE}?",
    rf"《?{_OUTLET}》?(?:\s*{_TIMESTAMP})?",
)
_LEADING = (
    # "中新网北京5月3日电", "本报讯", "据新华社报道,"
    rf"据?{_OUTLET}(?:{_LETTER}{{0,8}}{_DAY} ?(?:[电讯]|消息|报道)|讯|(?:电|消息|报道)\b)",
    rf"{_LETTER}{{0,12}}{_DAY}[电讯]\b",
    rf"{_BYLINE}(?=[\s|])",
    rf"(?:{_TAG}|{_AGENCY}|{_ENGLISH_OUTLET}|rt @\w+) ?(?:[:|丨]|{_DASH})",
    # "LONDON, Jan 5 (Reuters) -", "PARIS, March 3 —"
    rf"[a-z .,/]{{0,40}}(?:\d\d?,? ?)?(?:\d{{4}} ?)?\({_ENGLISH_OUTLET}\) ?[-–—:]+",
    rf"(?-i:[A-Z][A-Z .]{{3,24}})(?:, {_MONTH} \d\d?(?:, \d{{4}})? ?{_DASH}| ?—)",
    rf"by {_ENGLISH_PEOPLE}(?:{_ENGLISH_DATE}| ?\|| ?{_DASH})",
)
_TRAILING = (
    rf"[\s。!?\"”](?:{_SIGNATURE}|{_NOTICE}|via (?:@\w+|{_ENGLISH_OUTLET}))[。.]?",
    rf"[-_|丨–—]+ ?(?:{_OUTLET}|{_ENGLISH_OUTLET})",
)


class _Patterns(NamedTuple):
    bracketed: re.Pattern[str]
    whole_line: re.Pattern[str]
    leading: re.Pattern[str]
    trailing: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    def any_of(choices: tuple[str, ...], before: str = "", after: str = "") -> re.Pattern[str]:
        return re.compile(f"{before}(?i:{'|'.join(choices)}){after}")

    return _Patterns(
        any_of(_BRACKETED, _OPEN, _CLOSE),
        any_of(_WHOLE_LINE, after="[。.]?"),
        any_of(_LEADING),
        any_of(_TRAILING, after="$"),
    )


def blank_credits(folded: str) -> str:
    """The text with spaces in place of its credits, so that positions stay as they are.

    All lines are read alike, so that a line more at one end changes nothing about the others.
    """
    lines = folded.split("\n")
    has_lines = "\n" in folded.strip()
    text = "\n".join([_blank_line(line, may_be_credit=has_lines) for line in lines])
    return text if len(text.strip()) >= _LEAST_LEFT else folded


def _blank_line(line: str, *, may_be_credit: bool) -> str:
    patterns = _patterns()
    rest = line.lstrip()
    while credit := patterns.bracketed.match(rest) or patterns.leading.match(rest):
        rest = rest[credit.end() :].lstrip().lstrip(",:")
    start = len(line) - len(rest)
    rest = patterns.bracketed.sub(blanks, rest).rstrip()
    if may_be_credit and len(rest) < _REACH and patterns.whole_line.fullmatch(rest):
        rest = ""
    elif credit := patterns.trailing.search(rest, max(1, len(rest) - _REACH)):
        rest = rest[: credit.start()]
    return (" " * start + rest).ljust(len(line))


def blanks(match: re.Match[str]) -> str:
    return " " * len(match[0])
