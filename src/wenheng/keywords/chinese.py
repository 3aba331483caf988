"""The role of each Chinese word: by its word class, and by lists where that misleads."""

from functools import cache

import numpy as np

from wenheng.arrays import Array
from wenheng.keywords import roles
from wenheng.text.lexicon import lexicon
from wenheng.text.string_table import StringTable
from wenheng.text.strings import Strings
from wenheng.text.word_classes import WORD_CLASSES

# A word that starts with a numeral, and holds only numerals and units, is an amount: 三百万元.
NUMERALS = "〇零一二两三四五六七八九十百千万亿第几"
UNITS = "年月日号时点分秒天周岁元块角个位名人次条件台家种倍成余多届期章节批度米斤吨里"
# A word that ends in one of these is a unit after an amount, and a subject anywhere else: 美元.
CURRENCY = "元镑币"
# An unlisted word that holds one of these is most likely two words.
GRAMMAR = "的了是我你他她它就也都要去得很太还又在和把被给让吗呢吧啊这那有才却再已将以与及而于"

_CLASSES = {
    roles.WALL: "c e o p r rg rr rz u ud ug uj ul uv uz y",
    roles.AMOUNT: "m mg mq q",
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

_WEEKS, _DAYS = "周 上周 本周 下周 星期 礼拜", "一二三四五六日天"
_LISTS = {
    roles.WALL: """
        进行 表示 认为 指出 表明 说明 显示 强调 介绍 告诉 称 说 据悉 据称 获悉 透露 坦言 提到 说道
        具有 具备 拥有 存在 成为 变成 变得 称为 分为 属于 位于 处于 用于 包括 涉及 涵盖 得到 得出
        取得 获得 受到 达到 采用 采取 利用 运用 使用 提出 给出 作出 做出 做到 做好 开展 予以 给予
        提供 导致 造成 引起 带来 出现 发生 探讨 阐述 论述 浅谈 浅析 浅议 浅论 试论 试析 初探 探析
        刍议 简述 旨在 结合 围绕 需要 应该 应当 必须 能够 可能 希望 知道 看到 看见 来到 起来 出来
        下来 过来 下去 上去 看看 想要 只能 继续 开始 进一步 不断 一直 一定 一起 更加 越来越 十分
        相当 终于 到底 究竟 竟然 居然 其实 确实 真的 真是 实在 简直 依然 仍然 曾经 刚刚 即将 将会
        尤其 几乎 是否 是不是 有没有 能不能 会不会 要不要 该不该 怎么办 不得不 不少 不久 不禁 不妨
        不仅仅 无不 无疑 不知 没想到 本文 文中 笔者 记者 本报 本报讯 日电 中新网 中新社 新华社
        新华网 人民网 央视网 通讯员 责任编辑 摘要 完 讯 图 组图 快讯 详见 之间 之后 之前 之中 之下
        之外 以后 以前 以下 以内 期间 当中 左右 最后 最终 先后 此前 此后 今天 昨天 明天 前天 后天
        今日 昨日 明日 当天 当日 近日 日前 连日 近期 最近 目前 当前 现在 如今 当时 过去 今年 去年
        明年 前年 当年 往年 近年 近年来 年初 年底 年末 月初 月底 全年 上半年 下半年 本月 上月 本周
        上周 下周 上午 中午 下午 晚上 今晚 昨晚 当晚 凌晨 早上 同期 同比 环比 每次 下次 一季度
        二季度 三季度 四季度 第一季度 第二季度 第三季度 第四季度 有点 有点儿 就是 总是 还好
    """,
    roles.AMOUNT: """
        年 月 日 时 元 个 万 亿 分钟 小时 半小时 半天 半年 多家 多名 万人次 人次 百分点 年代 世纪
        月份 年度 财年 周年 季度 点半 两大 三大 四大 五大 六大 七大 八大 九大 十大 点钟
    """,
    roles.NEGATION: """
        不 没 无 未 非 别 勿 没有 不是 不能 不会 不要 不敢 不可 不再 不得 不想 不必 不用 不许 不够
        不让 不太 不大 不算 不该 不肯 不愿 不宜 不易 不准 不曾 不怎么 不很 不予 无法 无需 无须 没法
        没什么 没能 未能 未曾 未必 未经 未见 尚未 并未 从未 并非 绝非 并不 从不 绝不 决不 毫不 毫无
        从没 从来不 从来没 算不上 不如 不咋 谈不上 说不上 难以 比不上 不像 永不 互不
    """,
    roles.LINK: """
        太 很 是 会 能 要 有 再 够 算 给 被 怎么 那么 这么 特别 非常 十分 任何 什么 可以 觉得 感觉
        认为 进行 存在 出现 发生 具有 具备 提供 使用 得到 需要 应该 可能 一定 一点 咋 多么 真的 算是
        以前 之前 上次 原来
    """,
    roles.GENERAL: """
        研究 分析 方法 问题 影响 应用 作用 结果 结论 目的 意义 情况 方面 过程 特点 因素 条件 内容
        方式 基础 水平 效果 关系 现状 进展 探索 思考 对策 建议 措施 途径 工作 发展 活动 部分 时间
        地方 事情 东西 原因 程度 范围 领域 阶段 人员 人士 负责人 网友 报道 消息 编辑 来源 图片 资料
        现场 相关 主要 重要 不同 一般 基本 有效 明显 显著 具体 实际 比较 提高 提升 增加 加强 加快
        推动 推进 促进 实现 形成 建立 构建 发现 完成 保持 持续 发挥 举行 举办 召开 参加 了解 要求
        解决 进入 我国 人 部门 单位 国家 媒体 文章 专家 时期 机会 契机 助力 见证 符合 参与 力争 面对
        迎来 关注 全部 全面 完全
    """,
    # Words that the lexicon takes for names, amounts or adverbs.
    roles.NOUN: """
        美元 英镑 三维 二维 少年 青年 首都 文明 太阳 海洋 英雄 哥哥 小姐 智慧 阳光 黄金 高峰 高中
        春节 中秋 中秋节 端午 端午节 清明节 元宵节 国庆节 圣诞节 母亲节 父亲节 情人节 元旦 除夕 唐代
        宋代 明代 清代 汉代 唐朝 宋朝 明朝 清朝 分量 份量 第三方 一体化 老年 自然 高速 深度
    """,
    roles.SURNAME: """
        李 王 张 刘 陈 杨 赵 吴 徐 孙 胡 朱 郭 罗 郑 梁 谢 宋 唐 韩 冯 邓 曹 彭 肖 董 袁 潘 蒋 蔡 杜
        苏 魏 吕 沈 姚 卢 姜 崔 谭 廖 贾 韦 邹 孟 邱 尹 薛 闫 侯 郝 邵 龚 赖 佟 聂 倪 詹
    """,
    roles.ADJECTIVE: "新鲜",
    roles.VERB: "明白 令人 谢谢 感谢",
    # Function words and amounts that are also parts of terms: 多目标, 自适应, 消费者, 内循环.
    roles.PARTICLE: "多 双 半 自 可 者 内 外 主",
}


@cache
def lexicon_roles() -> Array:
    """The uint8 role of each word id."""
    built_in = lexicon()
    role_of = {name: role for role, names in _CLASSES.items() for name in names.split()}
    by_class = np.array([role_of[name] for name in WORD_CLASSES], np.uint8)
    by_id: Array = by_class[built_in.word_class]
    # Away from a number, a measure word is part of a term: 卷饼, 磁场.
    is_measure = built_in.word_class == WORD_CLASSES.index("q")
    single = np.flatnonzero((built_in.words.lengths == 1) & ((by_id >= roles.NOUN) | is_measure))
    stands_alone = np.isin(by_id[single], (roles.NOUN, roles.ADJECTIVE))
    by_id[single] = np.where(stands_alone, roles.CHARACTER, roles.PARTICLE)
    by_id[built_in.is_function_word] = roles.WALL
    words, listed_roles = _listed()
    ids = built_in.find(words.strings)
    by_id[ids[ids >= 0]] = listed_roles[:-1][ids >= 0]
    return by_id


def unlisted_roles(extras: Strings) -> Array:
    """The uint8 role of each term that the lexicon lacks."""
    words, listed_roles = _listed()
    return listed_roles.take(words.find(extras))


@cache
def _listed() -> tuple[StringTable, Array]:
    """The words of the lists and their roles; then, for the number -1, that of any other word."""
    role_of = {word: role for role, words in _LISTS.items() for word in words.split()}
    role_of |= {week + day: roles.WALL for week in _WEEKS.split() for day in _DAYS}
    words = StringTable()
    words.add(Strings.of(list(role_of)))
    return words, np.array([*role_of.values(), roles.NEW_WORD], np.uint8)
