"""The role of each Chinese word: by its word class, and by lists where that misleads."""

from functools import cache

import numpy as np

from wenheng.core.arrays import Array
from wenheng.keywords.candidates import roles
from wenheng.text.language import function_words, negations, numbers
from wenheng.text.language.credits import CREDIT_WORDS
from wenheng.text.language.surnames import PLAIN_SURNAMES
from wenheng.text.lexicon import Lexicon
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.strings import Strings, StringTable, code_points

_CLASSES = {
    roles.WALL: "c e o p r rg rr rz u ud ug uj ul uv uz y",
    roles.AMOUNT: " ".join(numbers.AMOUNT_CLASSES),
    roles.NOUN: "n ng j l g",
    roles.ACTION: "vn an",
    roles.VERB: "v vd vg vi vq",
    roles.ADJECTIVE: "a ag b z",
    roles.ADVERB: "ad d df dg f h k s t tg zg",
    roles.NAME: "nr nrfg nrt nt nz",
    roles.PLACE: "ns",
    roles.IDIOM: "i",
    roles.NEW_WORD: "x",
}

_LISTS = {
    roles.WALL: """
        进行 表示 认为 指出 表明 强调 告诉 称 说 据悉 据称 获悉 透露 坦言 提到 说道
        具有 具备 拥有 成为 变成 变得 称为 分为 属于 位于 处于 用于 包括 涉及 涵盖 得到 得出
        取得 获得 受到 达到 采用 采取 提出 给出 作出 做出 做到 做好 开展 予以 给予
        导致 造成 引起 带来 出现 探讨 阐述 论述 浅谈 浅析 浅议 浅论 试论 试析 初探 探析
        刍议 简述 旨在 围绕 应该 应当 必须 能够 可能 知道 看到 看见 来到 起来 出来
        下来 过来 下去 上去 看看 想要 只能 继续 开始 进一步 不断 一直 一定 一起 更加 越来越 十分
        相当 终于 到底 究竟 竟然 居然 其实 确实 真的 真是 实在 简直 依然 仍然 曾经 刚刚 即将 将会
        尤其 几乎 是否 是不是 有没有 能不能 会不会 要不要 该不该 怎么办 不得不 不少 不久 不禁 不妨
        不仅仅 无不 无疑 不知 没想到 本文 文中 笔者 详见 之间 之后 之前 之中 之下 之外 以后
        以前 以下 以内 期间 当中 左右 最后 最终 先后 此前 此后 有点 有点儿 就是 总是 还好
    """,
    roles.LIGHT_VERB: "说明 显示 介绍 存在 利用 运用 使用 提供 发生 结合 需要 希望 摘要",
    roles.GENERAL: """
        研究 分析 方法 问题 影响 应用 作用 结果 结论 目的 意义 情况 方面 过程 特点 因素 条件 内容
        方式 基础 水平 效果 关系 现状 进展 探索 思考 对策 建议 措施 途径 工作 发展 活动 部分 时间
        地方 事情 东西 原因 程度 范围 领域 阶段 人员 人士 负责人 网友 报道 消息 编辑 来源 图片 资料
        现场 相关 主要 重要 不同 一般 基本 有效 明显 显著 具体 实际 提高 提升 增加 加强 加快
        推动 推进 促进 实现 形成 建立 构建 发现 完成 保持 持续 发挥 举行 举办 召开 参加 了解 要求
        解决 进入 我国 人 部门 单位 国家 媒体 文章 专家 时期 机会 契机 助力 见证 符合 参与 力争 面对
        迎来 关注 全部 全面
    """,
    # Words that the lexicon takes for names, amounts or adverbs.
    roles.NOUN: """
        美元 英镑 三维 二维 少年 青年 首都 文明 太阳 海洋 英雄 哥哥 小姐 智慧 阳光 黄金 高峰 高中
        春节 中秋 中秋节 端午 端午节 清明节 元宵节 国庆节 圣诞节 母亲节 父亲节 情人节 元旦 除夕 唐代
        宋代 明代 清代 汉代 唐朝 宋朝 明朝 清朝 分量 份量 第三方 一体化 老年 自然 高速 深度
        续航
    """,
    roles.ADJECTIVE: "新鲜",
    roles.VERB: "明白 令人 谢谢 感谢",
    # Function words and amounts that are also parts of terms: 多目标, 自适应, 消费者, 内循环.
    roles.PARTICLE: "多 双 半 自 可 者 内 外 主",
}

# A verb of one character with less idf than this fits any subject: 看, 做, 送.
_COMMON_IDF = 6.2


@cache
def lexicon_roles(built_in: Lexicon) -> Array:
    """The uint8 role of each word id."""
    role_of = {name: role for role, names in _CLASSES.items() for name in names.split()}
    by_class = np.array([role_of[name] for name in WORD_CLASSES], np.uint8)
    by_id: Array = by_class[built_in.word_class]
    # Away from a number, a measure word is part of a term: 卷饼, 磁场.
    is_measure = built_in.word_class == WORD_CLASSES.index("q")
    single = np.flatnonzero((built_in.words.lengths == 1) & ((by_id >= roles.NOUN) | is_measure))
    own, is_uncommon = by_id[single], built_in.idf[single] > _COMMON_IDF
    is_state = (own == roles.ADJECTIVE) | (np.isin(own, (roles.VERB, roles.PLACE)) & is_uncommon)
    by_id[_derived_adjectives(built_in, by_id)] = roles.ADJECTIVE
    by_id[_inabilities(built_in.words)] = roles.NEGATED
    by_id[single] = np.select(
        [own == roles.NOUN, is_state], [roles.CHARACTER, roles.STATE], roles.PARTICLE
    )
    by_id[built_in.is_function_word] = roles.WALL
    words, listed_roles = _listed()
    ids = built_in.find(words.strings)
    by_id[ids[ids >= 0]] = listed_roles[:-1][ids >= 0]
    return by_id


def _derived_adjectives(built_in: Lexicon, by_id: Array) -> Array:
    """The lexicon has 太差 as a noun, 不好 as an adverb and 好吃 as a verb."""
    words = built_in.words
    pairs = np.flatnonzero((words.lengths == 2) & ~np.isin(by_id, (roles.NAME, roles.PLACE)))
    found = []
    for openings, role in (
        (function_words.BEFORE_ADJECTIVE, roles.ADJECTIVE),
        (function_words.BEFORE_VERB, roles.VERB),
    ):
        opened = pairs[np.isin(words.codes[words.offsets[pairs]], code_points(openings))]
        starts = words.offsets[opened].astype(np.int32)
        heads = built_in.find(Strings.at(words.codes, starts + 1, starts + 2))
        found.append(opened[by_id[heads] == role])
    return np.concatenate(found)


def _inabilities(words: Strings) -> Array:
    """Such as 连不上 and 打不开."""
    triples = np.flatnonzero(words.lengths == 3)
    middles, ends = (words.codes[words.offsets[triples] + place] for place in (1, 2))
    found: Array = triples[
        (middles == ord("不")) & np.isin(ends, code_points(negations.COMPLEMENTS))
    ]
    return found


def unlisted_roles(extras: Strings) -> Array:
    """The uint8 role of each term that the lexicon lacks."""
    words, listed_roles = _listed()
    return listed_roles.take(words.find(extras))


@cache
def _listed() -> tuple[StringTable, Array]:
    """The words of the lists and their roles; then, for the number -1, that of any other word."""
    role_of = {word: role for role, words in _LISTS.items() for word in words.split()}
    for role, shared in (
        (roles.WALL, numbers.CHINESE_DATES | CREDIT_WORDS),
        (roles.AMOUNT, numbers.CHINESE_AMOUNTS),
        (roles.DURATION, numbers.DURATIONS),
        (roles.DEGREE, function_words.DEGREE_WORDS),
        (roles.NEGATION, negations.CHINESE_NEGATIONS),
        (roles.LINK, negations.CHINESE_LINKS),
        (roles.SURNAME, PLAIN_SURNAMES),
    ):
        role_of |= dict.fromkeys(shared, role)
    words = StringTable.of(Strings.of(list(role_of)))
    return words, np.array([*role_of.values(), roles.NEW_WORD], np.uint8)
