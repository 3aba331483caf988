"""Numbers, their units, and dates, as words write them."""

from wenheng.text.language.script import word_list

# These count nearly wherever they stand, unlike the 一 of 一些 and the 万 of 万科.
PLAIN_NUMERALS = "二两三四五六七八九十"
LARGE_NUMERALS = "万亿"
NUMERALS = f"〇零一{PLAIN_NUMERALS}百千{LARGE_NUMERALS}"
# These open a number as a numeral does: 第三, 几十.
NUMBER_PREFIXES = "第几"
UNIT_CHARACTERS = "年月日号时点分秒天周岁元块角个位名人次条件台家种倍成余多届期章节批度米斤吨里"
# A word that ends in one of these is a unit after an amount, and a subject anywhere else: 美元.
CURRENCY_CHARACTERS = "元镑币"
# jieba's word classes for numerals and measure words, and for times.
AMOUNT_CLASSES = word_list("m mg mq q")
TIME_CLASSES = word_list("t tg")

CHINESE_AMOUNTS = word_list("""
    年 月 日 时 元 个 万 亿 分钟 小时 半小时 半天 半年 多家 多名 万人次 人次 百分点 年代 世纪
    月份 年度 财年 周年 季度 点半 两大 三大 四大 五大 六大 七大 八大 九大 十大 点钟 工作日内
""")
# How long something took is worth a mention, unlike other amounts.
DURATIONS = word_list("小时 半小时 分钟 钟头 hour hours minutes")
CHINESE_DATES = word_list("""
    今天 昨天 明天 前天 后天 今日 昨日 明日 当天 当日 近日 日前 连日 近期 最近 目前 当前 现在 如今
    当时 过去 今年 去年 明年 前年 当年 往年 近年 近年来 年初 年底 年末 月初 月底 全年 上半年 下半年
    本月 上月 本周 上周 下周 上午 中午 下午 晚上 今晚 昨晚 当晚 凌晨 早上 同期 同比 环比 每次 下次
    一季度 二季度 三季度 四季度 第一季度 第二季度 第三季度 第四季度
""") | {
    week + day for week in word_list("周 上周 本周 下周 星期 礼拜") for day in "一二三四五六日天"
}

ENGLISH_AMOUNTS = word_list("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred hundreds thousand thousands million millions billion billions trillion dozen percent
    half twice once first second third fourth fifth years year months month weeks week days hours
    minutes seconds
""")
ENGLISH_MONTHS = word_list("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
ENGLISH_WEEKDAYS = word_list("monday tuesday wednesday thursday friday saturday sunday")
ENGLISH_RELATIVE_DATES = word_list("today yesterday tomorrow tonight")
