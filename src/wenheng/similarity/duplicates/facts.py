"""The words whose change turns a statement into another: figures, negations and opposites."""

import re
from collections.abc import Iterable
from itertools import product

from wenheng.text.function_words import ENGLISH_NEGATIONS, NEGATING_CHARACTERS, NOT_NEGATIONS

_ENGLISH_FIGURES = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion dozen half twice double triple first second third
    fourth fifth sixth seventh eighth ninth tenth january february march april may june july
    august september october november december jan feb apr jun jul aug sep sept oct nov dec monday
    tuesday wednesday thursday friday saturday sunday today tomorrow yesterday tonight pm
"""
_NUMERALS = "零〇一二三四五六七八九十百千万亿两半壹贰叁肆伍陆柒捌玖拾佰仟"
_FIGURE_UNITS = frozenset((*_ENGLISH_FIGURES.split(), *_NUMERALS))
# These are more often plain words than figures.
_VAGUE = frozenset(("一", "陆", "one", "may", "first"))
_MEASURE_UNITS = """
    % ‰ 元 美 欧 港 角 年 月 日 天 周 时 小 分 秒 岁 米 厘 毫 公 里 克 斤 吨 升 倍 折 成
    percent dollars euros pounds cents years months weeks days hours minutes seconds
    mg g kg ml l mm cm m km miles kb mb gb tb am
"""
_MEASURES = frozenset(_MEASURE_UNITS.split())
_TIME_WORD = re.compile(
    r"[今明昨前后去][天日年晚早]|[上中下]午|[上本下][周月]|凌晨|(?:周|星期)[日天]"
)

# Words that take back what a text says, wherever they stand.
_RETRACTION = re.compile(
    r"更正|辟谣|不实|不属实|谣言|作废|撤回|撤销|取消|correction|retract|cancel"
)
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")
_NO_DENIAL = NOT_NEGATIONS | {
    "未来",
    "非洲",
    "南非",
    "特别",
    "别墅",
    "级别",
    "类别",
    "性别",
    "区别",
}

# Each side of a slash holds Han characters or words, or the beginnings of English words.
_OPPOSITES = """
    涨,升,增,加,提高,扩,高,多,强/跌,降,减,落,滑,缩,低,少,弱  上/下  大/小  前/后  内/外  左/右  男/女
    买,购/卖,售  胜,赢,成功/负,败,输  盈,赚,利/亏,损,赔  开,启,恢复/关,闭,停  进,入/出,退  早,提前/晚,迟,延
    好,优/坏,差,劣,难  真/假  阳/阴  正/负  东/西  南/北  生,活/死,亡  任/免  收/付,支  原告/被告
    同意,批准,通过,支持,允许,准予,接受,录取,维持/反对,驳回,拒,禁,撤销,淘汰
    ris,rose,increas,gain,grew,grow,up,high,more,rais,above,strong,max/fall,fell,decreas,drop,declin,down,low,less,fewer,cut,below,weak,min
    win,won,profit,succe,pass/los,fail  buy,bought/sell,sold  open,start,resum/clos,stop,suspend
    approv,accept,allow,grant,support,confirm,uph/reject,den,ban,refus,oppos,declin,forbid,overturn
    before,earl/after,late  good,best,better/bad,wors  positive/negative  true/false  import/export
    includ/exclud  enabl/disabl  guilty,convict/innocent,acquit  always,must/sometimes,may
"""
_OPPOSITE_PATTERNS = [
    [
        re.compile("|".join(rf"\b{stem}" if stem.isascii() else stem for stem in side.split(",")))
        for side in pair.split("/")
    ]
    for pair in _OPPOSITES.split()
]


def is_figure(unit: str) -> bool:
    """Whether a unit is a number, in digits or in words, or names a month or a day."""
    return unit in _FIGURE_UNITS or unit[-1].isnumeric()


def is_clear_figure(unit: str) -> bool:
    return unit not in _VAGUE and is_figure(unit)


def is_measure(units: list[str]) -> bool:
    return not _MEASURES.isdisjoint(units)


def figures_differ(old: list[str], new: list[str]) -> bool:
    """Whether units that stand in the same place give other figures."""
    olds, news = (
        [unit.replace(",", "") for unit in side if is_figure(unit)] for side in (old, new)
    )
    return olds != news and (bool(olds and news) or not _VAGUE.issuperset(olds + news))


def times_differ(old: str, new: str) -> bool:
    """Whether two runs of words name other days or hours, as 昨天 and 明天 do."""
    olds, news = (_TIME_WORD.findall(side.replace("日", "天")) for side in (old, new))
    return bool(olds and news) and olds != news


def denials(words: Iterable[str]) -> int:
    return sum(
        word in ENGLISH_NEGATIONS
        or word == "non"
        or (word not in _NO_DENIAL and not set(word).isdisjoint(NEGATING_CHARACTERS))
        for word in words
    )


def negations_differ(old: list[str], new: list[str]) -> bool:
    """Whether one run of words denies what the other, in the same place, does not."""
    return denials(old) != denials(new) or any(
        prefix + one == other or prefix + other == one
        for one, other, prefix in product(old, new, _NEGATING_PREFIXES)
    )


def retracts(text: str) -> bool:
    return bool(_RETRACTION.search(text))


def are_opposites(old: str, new: str) -> bool:
    return any(
        [bool(side.search(text)) for text in (old, new) for side in sides]
        in ([True, False, False, True], [False, True, True, False])
        for sides in _OPPOSITE_PATTERNS
    )
