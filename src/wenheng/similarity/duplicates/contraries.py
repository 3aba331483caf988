"""The words whose change turns a statement into its contrary: negations and opposites."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import product

from wenheng.text.language.negations import ENGLISH_NEGATIONS, NEGATING_CHARACTERS, NOT_NEGATIONS

# Words that take back what a text says, wherever they stand.
_RETRACTION = re.compile(
    r"更正|辟谣|不实|不属实|谣言|作废|撤回|撤销|取消|correction|retract|cancel"
)
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")
_ALSO_NO_DENIAL = (
    "不错 不断 不少 不同 未来 非洲 南非 特别 别墅 级别 类别 性别 区别 无人机 无线 是否"
)
_ENGLISH_DENIALS = ENGLISH_NEGATIONS | {"non", "rarely", "seldom", "hardly", "barely", "scarcely"}
_NO_DENIAL = NOT_NEGATIONS.union(_ALSO_NO_DENIAL.split())

# Each side of a slash holds Han characters or words, or the beginnings of English words.
_OPPOSITES = r"""
    涨,升,增,加,提高,扩,高,多,强/跌,降,减,落,滑,缩,低,少,弱  上/下  大/小  前/后  内/外
    左/右  男/女    买,购/卖,售  胜,赢,成功/负,败,输  盈,赚,利/亏,损,赔
    开,启,恢复/关,闭,停  进,入/出,退  早,提前/晚,迟,延
    好,优/坏,差,劣,难  真/假  阳/阴  正/负  东/西  南/北  生,活/死,亡  任/免  收/付,支  原告/被告
    同意,批准,通过,支持,允许,准予,接受,录取,维持/反对,驳回,拒,禁,撤销,淘汰
    ris,rose,increas,gain,grew,grow,up,high,more,rais,above,strong,max/fall,fell,decreas,drop,declin,down,low,less,fewer,cut,below,weak,min
    win,won,profit,succe,pass/los,fail  buy,bought/sell,sold  open,start,resum/clos,stop,suspend
    approv,accept,allow,grant,support,confirm,uph/reject,den,ban,refus,oppos,declin,forbid,overturn
    before,earl/after,late  good,best,better/bad,wors  positive/negative  true/false  import/export
    includ/exclud  enabl/disabl  guilty,convict/innocent,acquit
    all\b,every,always,must/some,may  全部,所有/部分
"""


def denials(words: Iterable[str]) -> int:
    return sum(
        word in _ENGLISH_DENIALS or sum(map(word.count, NEGATING_CHARACTERS))
        for word in words
        if word not in _NO_DENIAL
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
    """Whether each run of words holds one side of a pair of opposites, and not the other."""
    for one, other in _opposite_patterns():
        was = bool(one.search(old))
        if was != bool(other.search(old)) and was != bool(one.search(new)) != bool(
            other.search(new)
        ):
            return True
    return False


@cache
def _opposite_patterns() -> list[list[re.Pattern[str]]]:
    def pattern(stems: list[str]) -> re.Pattern[str]:
        return re.compile("|".join(rf"\b{stem}" if stem.isascii() else stem for stem in stems))

    return [[pattern(side.split(",")) for side in pair.split("/")] for pair in _OPPOSITES.split()]
