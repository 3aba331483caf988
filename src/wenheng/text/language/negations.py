"""The words that deny, and how they reach what they deny."""

from wenheng.text.language.script import word_list

# These deny nearly wherever they stand. The others are also parts of words: 非洲, 特别.
PLAIN_NEGATING_CHARACTERS = "不没无未"
NEGATING_CHARACTERS = PLAIN_NEGATING_CHARACTERS + "非别莫勿否"

CHINESE_NEGATIONS = word_list("""
    不 没 无 未 非 别 勿 没有 不是 不能 不会 不要 不敢 不可 不再 不得 不想 不必 不用 不许 不够
    不让 不太 不大 不算 不该 不肯 不愿 不宜 不易 不准 不曾 不怎么 不很 不予 无法 无需 无须 没法
    没什么 没能 未能 未曾 未必 未经 未见 尚未 并未 从未 并非 绝非 并不 从不 绝不 决不 毫不 毫无
    从没 从来不 从来没 算不上 不如 不咋 谈不上 说不上 难以 比不上 不像 永不 互不
""")
ENGLISH_NEGATIONS = word_list("""
    no not never none nor neither nobody nothing nowhere without cannot can't don't doesn't didn't
    isn't aren't wasn't weren't won't wouldn't shouldn't couldn't hasn't haven't hadn't mustn't
""")
# Function words that hold a negating character but deny nothing.
NOT_NEGATIONS = word_list("不仅 不但 不过 不论 不管 不光 不然 无论 否则 除非 别人 别的 分别 非常")

# These may stand between a negation and what it denies: 不[太]好吃, not [very] good.
CHINESE_LINKS = word_list("""
    太 很 是 会 能 要 有 再 够 算 给 被 怎么 那么 这么 特别 非常 十分 任何 什么 可以 觉得 感觉
    认为 进行 出现 具有 具备 得到 应该 可能 一定 一点 咋 多么 真的 算是
    以前 之前 上次 原来
""")
ENGLISH_LINKS = word_list(
    "a an the any as very too so that at all be been being even quite really much have"
)
# After these, a word that comes again with a negation is no question: 不好吃不好吃, 该退不退.
INSISTING_CHARACTERS = "不没该要"
# After a verb and 不, these say that it cannot be done: 上不了, 收不到.
COMPLEMENTS = "了到上起动开下出见掉进着"
# A negation opens a comparison if it starts with the first (没有), or ends with one of the others
# (不如, 不是, 不像, 比不上).
COMPARING_START, COMPARING_ENDS = "没", "如是像上"
