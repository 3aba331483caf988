"""What a repost adds around a text without changing it: bylines, datelines, tags and credits.

The patterns read folded text: lower case, simplified, and with half-width punctuation.
"""

import re

# How far a credit reaches into a text.
_REACH = 160
# What is left must still be a text.
_LEAST_LEFT = 4

_OPEN, _CLOSE, _INSIDE = r"[(\[【〔]", r"[)\]】〕]", r"[^()\[\]【】〔〕\n]"
_GAP = r"[^\S\n]"
# Within one sentence and one line.
_RUN = r"[^。!?\n]"

_AGENCY = (
    r"(?:新华|中新|路透|美联|法新|共同|韩联|塔斯|中央|彭博|财联|通讯)社|(?:新华|中新|人民|央视|央广)网"
    r"|\w{1,6}(?:[日晚时晨早商]报|青年报|都市报|证券报|新闻网?|电视台|卫视|周刊|客户端)|[本我]报|新京报"
)
# Not the power grid, the internet or a tennis open.
_OUTLET = (
    rf"(?:{_AGENCY}|\w{{1,7}}[^\W电联官内外管路落上入断法温美澳]网|\w{{2,4}}(?:财经|在线)"
    r"|(?:新浪|网易|搜狐|腾讯|凤凰)\w{0,4}|央视)"
)
_ENGLISH_OUTLET = (
    r"(?:reuters|ap|afp|upi|cnn|bbc|npr|cnbc|xinhua|bloomberg|(?:the )?associated press"
    r"|the guardian|(?:[a-z]+ ){1,3}(?:news|times|post|journal|herald|tribune|daily|wire))"
)
_TAG = (
    r"(?:[组多附配]?图|图文|图集|高清(?:组?图)?|视频|快讯|简讯|独家|突发|最新|重磅|转载?|转发|原创|完"
    r"|breaking(?: news)?|exclusive|just in|video|photos?|watch|repost|fwd?|update(?: \d)?)"
)
_ROLE = (
    r"(?:记者|通讯员|作者|编辑|责编|来源|出处|转自|摘自|原标题|撰文|撰稿|供稿|编译|校对|审核|摄影"
    r"|source|credit|author|editor|reporter)"
)
_ROLE_PREFIX = rf"(?:{_OUTLET}|本文|文章|稿件|图片|新闻|本台|总台|责任|值班|实习|见习|特约|首席)"
_PHRASE = (
    r"(?:转载自|转载请|转自|首发于|原载|版权所有|版权归|[不得禁止谢绝]{2}转载|本文来[自源]|©|copyright\b"
    r"|all rights reserved|(?:reporting|writing|editing|written|edited|posted) by\b"
    r"|(?:originally|first) (?:published|appeared)|re(?:published|printed|posted) (?:from|with)"
    r"|contributed (?:to this|reporting)|sent from my\b)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"(?:\d{4}年)?[\d一二三四五六七八九十]{1,2}月[\d一二三四五六七八九十]{1,3}日"
_TIMESTAMP = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?(?: ?\d\d?:\d\d(?::\d\d)?)?"

_BRACKETED = (
    rf"{_OPEN}(?:{_TAG}|据?{_OUTLET}(?:{_DAY})?(?:[电讯]|报道|消息)?|{_ENGLISH_OUTLET}"
    rf"|(?:{_ROLE_PREFIX}{{0,2}} ?{_ROLE}|[文图][/:|]|via |by |{_INSIDE}{{0,20}}{_PHRASE})"
    rf"{_INSIDE}{{0,90}}){_CLOSE}"
)
# "来源:新华社", "本报记者 张三", "文/李四"
_SIGNED = (
    rf"(?:{_ROLE_PREFIX}{{0,2}}{_ROLE}{_GAP}*[:/|]|{_ROLE_PREFIX}{{0,2}}(?:记者|通讯员)|[文图][/|])"
)
_CREDIT_LINE = (
    rf"(?:{_TIMESTAMP}{_GAP}*)?(?:{_SIGNED}[^。!?,\n]{{2,40}}|{_RUN}{{0,30}}{_PHRASE}{_RUN}{{0,60}}"
    rf"|by(?: [\w.'-]+,?){{2,7}}|{_OUTLET}(?:{_GAP}*{_TIMESTAMP})?)[。.]?{_GAP}*"
)

_LEADING = re.compile(
    "|".join(
        (
            _BRACKETED,
            rf"{_CREDIT_LINE}\r?\n",
            # "中新网北京5月3日电", "本报讯", "据新华社报道,"
            rf"据?{_OUTLET}(?:[^\W\d]{{0,8}}{_DAY} ?(?:[电讯]|消息|报道)|讯|(?:电|消息|报道)\b)",
            rf"[^\W\d]{{0,12}}{_DAY}(?:[电讯]|消息)\b",
            rf"{_SIGNED} ?\w{{2,8}}(?: ?报道)?(?=[\s:,|])",
            rf"(?:{_TAG}|{_AGENCY}|{_ENGLISH_OUTLET}|rt @\w+) ?(?:[:|丨]|[-–—]+(?!\d))",
            # "london, jan 5 (reuters) -", "paris, march 3 —"
            rf"[a-z .,/]{{0,40}}(?:\d\d?,? ?)?(?:\d{{4}} ?)?\({_ENGLISH_OUTLET}\) ?[-–—:]+",
            rf"[a-z .]{{3,24}}, {_MONTH} \d\d?(?:, \d{{4}})? ?(?:[–—]|-+ )",
            r"by(?: [\w.'-]+){2,3} ?(?:[|–—]|-+ )",
        )
    )
)
_TRAILING = re.compile(
    "(?:{})$".format(
        "|".join(
            (
                _BRACKETED,
                rf"(?<=\n){_CREDIT_LINE}",
                rf"(?<=[\s。!?\"”)】])(?:{_SIGNED}[^。!?,.\n]{{2,30}}|via @?\w+"
                rf"|(?:本文|未经\w{{2,6}},?)?{_PHRASE}{_RUN}{{0,60}})[。.]?",
                rf"[-_|丨–—]+ ?(?:{_OUTLET}|{_ENGLISH_OUTLET})",
            )
        )
    )
)
_BLANKS = " \t\r\n\xa0\u3000\u200b\ufeff"


def without_credits(folded: str) -> tuple[int, int]:
    """Where the text itself starts and ends."""
    start, end = len(folded) - len(folded.lstrip(_BLANKS)), len(folded.rstrip(_BLANKS))
    while (credit := _LEADING.match(folded, start, end)) and end - credit.end() >= _LEAST_LEFT:
        start = end - len(folded[credit.end() : end].lstrip(_BLANKS + ",:"))
    while credit := _TRAILING.search(folded, max(start + _LEAST_LEFT, end - _REACH), end):
        end = len(folded[: credit.start()].rstrip(_BLANKS))
    return start, max(start, end)
