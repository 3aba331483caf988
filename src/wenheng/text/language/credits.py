"""What a repost adds around a text without changing it: bylines, datelines, tags and credits.

The strict patterns read text that is folded in width and script, but keeps its capitals. What they
match is ignored when texts are compared, so none of them takes free text: each slot holds a date,
an outlet, or a name that the caller checks. A credit that is missing there only keeps a repost.

The loose ones, at the end, read text as typed. What they match is only left out of keywords and
counts, so a label or a pair of brackets is enough to vouch for any name.
"""

import re
from itertools import product
from string import ascii_uppercase

from wenheng.text.language import surnames
from wenheng.text.language.function_words import FUNCTION_CHARACTERS
from wenheng.text.language.negations import NEGATING_CHARACTERS
from wenheng.text.language.numbers import ENGLISH_MONTHS, NUMERALS
from wenheng.text.language.script import HAN_CLASS, any_of, any_word, word_list

# The words of credits, which say nothing of a text's subject wherever they stand.
CREDIT_WORDS = word_list("""
    记者 本报 本报讯 日电 中新网 中新社 新华社 新华网 人民网 央视网 通讯员 责任编辑 完 讯 图 组图
    快讯
""")

_HAN = rf"[^\W\x00-\u3006{NEGATING_CHARACTERS}]"

# Dates.
_DAY = rf"(?:\d{{4}} ?年 ?)?[\d{NUMERALS}]{{1,2}} ?月 ?[\d{NUMERALS}]{{1,3}} ?日"
_TIMESTAMP = r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?: ?日)?(?: ?\d\d?:\d\d(?::\d\d)?)?"
_MONTH = rf"(?i:{any_of(*sorted(ENGLISH_MONTHS))})\b\.?"
_ENGLISH_DAY = rf"(?:{_MONTH}\s\d\d?|\d\d?\s{_MONTH})(?:,?\s\d{{4}})?"

# People.
_GIVEN = rf"[^\W\x00-\u3006{NEGATING_CHARACTERS}{FUNCTION_CHARACTERS}]"
_SURNAME = any_of(
    *surnames.COMPOUND_SURNAMES, f"[{surnames.SURNAMES}{surnames.RARE_SURNAMES}小阿某]"
)
PERSON = rf"{_SURNAME}(?:{_GIVEN}|[太在又才以与而于和])?{_GIVEN}"
_PEOPLE = rf"{PERSON}(?:[ 、,]{{0,2}}{PERSON}){{0,7}}"
_NAME_PART = r"(?:Mc|Mac|O')?[A-Z][a-z]+(?:-[A-Za-z][a-z]+)?"
_FULL_NAME = rf"(?:{_NAME_PART} (?:[A-Z]\. |de |van |von )?{_NAME_PART}|[A-Z]{{2,}} [A-Z]{{2,}})"
_FULL_NAMES = rf"{_FULL_NAME}(?:(?:,|,? and) {_FULL_NAME}){{0,5}}"
# Capitals alone make no name ("By Air Freight"): it takes a known first word, or a job beside it.
_FIRST_NAME = any_word("""
    adam alan alex alice amanda amy andrew anna anne ben brian carol catherine charles chris
    christopher dan daniel david edward elizabeth emily emma eric george hannah helen jack james
    jane jason jeff jennifer jessica jim joe john jonathan joseph julia julie karen kate kevin laura
    lauren linda lisa maria mark martin mary matt matthew michael michelle mike nick patrick paul
    peter rachel rebecca richard robert ryan sam sara sarah scott simon stephen steve steven susan
    thomas tim tom william cao chen cheng deng feng gao guo han hu huang jiang li liang lin liu lu
    luo ma peng tang wang wu xie xu yang yu yuan zhang zhao zheng zhou zhu
""")
_ENGLISH_PERSON = rf"(?={_FULL_NAME})(?=(?i:{_FIRST_NAME}) ){_FULL_NAME}"  # The quick test first.
_ENGLISH_PEOPLE = rf"(?:(?:, )?{_ENGLISH_PERSON}){{1,5}}(?:,? and {_FULL_NAME})?"

# Outlets.
_PORTAL = any_word("新浪 网易 搜狐 腾讯 凤凰 央视 中新 澎湃 界面 新华")
_CHANNEL = any_word("""
    新闻 资讯 财经 体育 娱乐 科技 教育 汽车 房产 军事 游戏 时尚 健康 旅游 文化 社会 国内 国际 时政
    经济 数码 手机 股票 证券 视频 订阅 滚动 要闻 地方
""")
_AGENCY = any_of(
    "红网时刻(?:新闻)?",
    any_word("新华 中新 路透 美联 法新 共同 韩联 塔斯 俄新 中央 彭博 财联 中国新闻") + "社",
    any_word("""
        新华 中新 人民 央视 央广 环球 光明 海外 中国 中青 中工 凤凰 新浪 搜狐 腾讯 网易 东方 南方
        北青 千龙 大众 华龙 红 和讯 观察者 东方财富 中国新闻 中国经济 中国青年 中国日报 中国政府
    """)
    + "网",
    f"(?:手机)?{_PORTAL}(?:网?{_CHANNEL}|网)",
    any_word("人民 光明 经济 工人 农民 科技 法治 证券 解放 南方 大众 新华 检察") + "日报",
    any_word("""
        本报 本网 本台 本刊 总台 央视 总台央视 中央广电总台 中国之声 新京报 文汇报 中青报 解放军报
        大河报 经济观察报 21世纪经济报道 每日经济新闻 新华每日电讯 参考消息 第一财经 财新 财新网
        证券之星 国际在线 中新经纬 今日头条 百家号 知乎 虎嗅 虎嗅网 36氪 钛媒体 IT之家 半月谈
        南方周末 联合早报 中国新闻周刊 人民日报海外版 深圳特区报 现代快报 百度百科 每经 每经网
        视觉中国 格隆汇 参考消息网 上证报 南方\\+ 澎湃号·媒体 澎湃号·政务 澎湃号·湃客
    """),
)
_PAPER = rf"(?:[日晚时晨早商快]报|{any_word('青年 都市 证券 经济 教育 体育 消费者')}报)"
_EDITION = "(?:客户端|(?:官方)?网站|微信公众号|公众号|官方微博|网)?"
# Two characters are too few to hide another word beside a name.
_OUTLET = any_of(
    _AGENCY,
    any_of(any_word("黑龙江 内蒙古 哈尔滨 石家庄"), f"{_HAN}{{2}}") + _PAPER,
    rf"{_HAN}{{2}}(?:新闻网|电视台|卫视|周刊)",
    any_word("红星 封面 极目 上游 上观 紫牛 九派 潮 大象 齐鲁 南方 海报 顶端 川观") + "新闻",
)
_OUTLET = rf"《?{_OUTLET}》?{_EDITION}"
BARE_PAPER = rf"\W+(?!{_AGENCY})(\w\w)[日早快]报\W*"
"""With nothing to vouch for it, this is a newspaper only after a name: 销售日报 is a report."""
# Many a 网 is a grid or a net, and many a 报 is a report.
_SHORT_NAME = rf"(?!.{_AGENCY}){_HAN}{{2}}"
_NET = "(?<![电联域内外管路渔官假])网"
_WEBSITE = rf"(?:中国)?{_HAN}{{2,4}}{_NET}"
# After a label, a name's last word is enough.
_SITE = any_of(
    _OUTLET,
    _WEBSITE,
    _PORTAL,
    rf"(?:中国)?{_HAN}{{2,4}}(?:{_PAPER}|(?<![假面])新闻|财经|在线|发布|观察|周刊|杂志|电视台|通讯社"
    rf"|(?<![举情汇通预警申上播电海财年季月周公简谎虚回填])报|(?:微信)?公众号){_EDITION}",
)
_ENGLISH_OUTLET = any_of(
    r"Reuters|REUTERS|AP|AFP|UPI|CNN(?: Business| Politics)?|NPR|CNBC|(?:BUSINESS |GLOBE NEWS)WIRE",
    r"Xinhua|Bloomberg|Forbes|Axios|(?i:Politico)|TechCrunch|Chinadaily\.com\.cn",
    r"MarketWatch|Newsweek|Business Insider|HuffPost|Daily Mail|CGTN|Kyodo|Yonhap|dpa|WSJ|NYT",
    r"(?:BBC|ABC|CBS|NBC|Fox|Sky|AP|Yahoo) (?:News|Sports?|Finance)|BBC|Al Jazeera|China Daily",
    r"(?:[Tt]he )?(?:Associated Press|Guardian|Independent|Telegraph|Economist|Verge|USA Today)",
    r"(?:[Tt]he )?(?:New York|Los Angeles|Financial|Global|Washington) (?:Times|Post)",
    r"(?:[Tt]he )?(?:Wall Street Journal|South China Morning Post)|Getty Images|PR ?Newswire",
    r"(?:The )?[A-Z][a-z]+ (?:Gazette|Herald|Tribune|Chronicle)|The [A-Z][a-z]+ (?:Times|Post)",
).replace(" ", r"\s")

# Bylines and source lines.
_LABEL_END = r" ?[:/|丨] ?"
_REPORTER = (
    rf"(?:{any_word('全媒体 融媒体 见习 实习 特约 首席 特派 摄影 文字')}?记者|通讯员|实习生)"
)
_EDITOR_WORDS = "编辑 责编 校对"
_EDITOR = (
    any_word("责任 值班 实习 见习 本文 本期 网站 执行 视频 流程") + "?" + any_word(_EDITOR_WORDS)
)
# Who made a work may be the very thing that a short text tells.
_MAKER_WORDS = "作者 本文作者 文字 撰文 撰稿 编译 审核 摄影 摄像 策划 统筹 主编 监制 编审 值班主任"
_MAKER = any_word(f"{_MAKER_WORDS} 文 图 文/图 图/文")
NEEDS_LONG_TEXT = any_of(
    rf"(?<![组多附配]){_MAKER}[ :/|丨]",
    r"^\W*(?:(?i:(?:written |posted )?by|author)\b|实习生)",
    r"记者.* \Z",
)
"""Finds the credits that could be the point of a short text, or the subject of its sentence."""
_REPORTED = any_word("报道 摄影报道 整理 采访整理 摄 文/图")
_STAFF_NUMBER = r"(?:[_ ][A-Z]{2}\d{3,})?"
# 审核 may give a verdict, and so may 一审 and 二审, but no court has a 三审.
_STAFF = any_of(
    rf"(?!审核\W+[^\W{surnames.PLAIN_SURNAMES}])(?:{_EDITOR}|{_MAKER})(?:{_LABEL_END}| )"
    rf"{PERSON}(?:、{PERSON}){{0,5}}{_STAFF_NUMBER}",
    r"\s*".join(f"[{turn}]审{_LABEL_END}{PERSON}" for turn in ("一初", "二复", "三终")),
)
_SOURCE = (
    rf"{any_word('本文 文章 稿件 图片 新闻 信息 内容 资料')}?(?:来源|出处|转自|供稿){_LABEL_END}"
    rf"{_SITE}(?:[、/·-]{_SITE}){{0,3}}"
)


def _signature(reporter: str) -> str:
    part = any_of(
        rf"(?:[文图]/)?{reporter}(?:{_LABEL_END}|\s)?{_PEOPLE}(?: ?(?:{_DAY})?{_REPORTED})?",
        rf"(?:{_TIMESTAMP} *)?{_SOURCE}(?: *{_TIMESTAMP})?",
        f"(?:每经|本报)?{_STAFF}",
    )
    return rf"{part}(?:[ ,;、|]{{0,3}}{part}){{0,3}}"


_EMPLOYED = rf"{_OUTLET}(?:[/· ]?{_OUTLET})?(?:驻{_HAN}{{2,4}})? ?"
_BULLET = "[◎□■●]? ?"
_MARKED = r"(?=[ :/|丨]|\w{2,14}报道)"
# Outside brackets, a bare 记者王明 could be prose, and so could 本报记者王明 before more text.
_OPENING_SIGNATURE = _BULLET + _signature(rf"(?:{_EMPLOYED})?{_REPORTER}{_MARKED}")
_CLOSING_SIGNATURE = _BULLET + _signature(
    rf"(?:{_EMPLOYED}{_REPORTER}|{_REPORTER}{_MARKED}|通讯员)"
)
_ENGLISH_JOB = r"(?:AP|BBC|CNN|Staff|Senior) (?:[A-Z][a-z]+ )?(?i:writer|reporter|correspondent)"
_EMPLOYER = rf"(?:,? ?\n|, | \| )(?:{_ENGLISH_JOB}|{_ENGLISH_OUTLET})"
_WHERE = rf"(?: in {_NAME_PART}(?: {_NAME_PART})?)?"
_WORK = r"(?i:(?:additional )?reporting|writing|editing|edited) by"
_ENGLISH_SIGNATURE = "(?=[A-Za-z])" + any_of(
    rf"(?:By|BY|(?:Written|Posted) by|Author:) (?:{_FULL_NAMES}{_WHERE}(?:{_EMPLOYER}){{1,2}}"
    rf"|{_ENGLISH_PEOPLE})(?:(?:,| \|) (?:Updated:? )?(?:{_ENGLISH_DAY}|{_TIMESTAMP}))?",
    rf"(?:Editor|Web editor|Reporter): {_ENGLISH_PEOPLE}",
    rf"(?:(?:Source|SOURCE|(?:Photo |Image )?[Cc]redit|Photo):|[Vv]ia) {_ENGLISH_OUTLET}",
    rf"(?:{_WORK} {_FULL_NAMES}{_WHERE}(?:[;,] )?){{2,4}}".replace(" ", r"\s"),
    rf"{_WORK} {_ENGLISH_PEOPLE}{_WHERE}".replace(" ", r"\s"),
    rf"(?:{_ENGLISH_OUTLET}(?: writers? {_FULL_NAMES})?|{_ENGLISH_PEOPLE}){_WHERE}"
    r" contributed (?:to this (?:report|story)|reporting)",
)
_CHINESE_NOTICE = any_of(
    rf"(?:本文|文章)?(?:转载自|首发于|原载于?){_SITE}|(?:本文|文章)(?:来源于|来自|[转摘]自){_SITE}",
    r"未经(?:书面)?(?:授权|许可|允许)[, ]?(?:不得|禁止|请勿|严禁)转载|转载请注明(?:出处|来源)",
    r"版权所有|版权归原作者所有|如有侵权[, ]?请联系删除|返回搜狐[, ]?查看更多",
    r"海量资讯、精准解读,尽在新浪财经APP",
    rf"(?:© ?\d{{4}} ?)?(?:{_OUTLET} ?版权所有|版权所有[ :]{_OUTLET})",
)
_PUBLISHER = any_of(_ENGLISH_OUTLET, r"[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,3}(?=\.| [A-Z]\.)")
_PUBLISHER += r"(?: L\.P| B\.V)?"
_CHINESE_NOTICE = (
    rf"{_CHINESE_NOTICE}(?:[, ]?(?:{_CHINESE_NOTICE}|有删[节改]|侵权必究|翻版必究)){{0,3}}"
)
_ENGLISH_NOTICE = any_of(
    rf"(?:Copyright(?: ©| \(c\))?|©|\([Cc]\)) ?\d{{4}},? {_PUBLISHER}",
    r"(?i:all\srights\sreserved)",
    r"(?:This (?:article|story) (?:was )?)?(?i:(?:originally|first) (?:published|appeared))"
    rf" (?:in|on|by|at) {_PUBLISHER}".replace(" ", r"\s"),
    r"Sent\sfrom\smy\s(?:iPhone|iPad)|Enditem",
)
_NOTICE = any_of(_CHINESE_NOTICE, _ENGLISH_NOTICE)

# Tags. One such as 更新, 辟谣 or "Update" tells the reader something, and is left out.
_TAG_WORDS = "快讯 简讯 组图 图文 图集 高清图 高清组图 独家 独家视频 突发 重磅 转载 原创"
_TAG = any_of(
    any_word(_TAG_WORDS), "BREAKING(?: NEWS)?", "Breaking(?: [Nn]ews)?|EXCLUSIVE|Exclusive|JUST IN"
)
_BRACKETED = any_of(
    rf"{_TAG}|[多附配]?图|视频|转|转发|完|全文完|(?i:video|photos?|repost)",
    rf"据?{_OUTLET}(?:{_DAY})?(?:[电讯]|(?:综合)?报道|消息)",
    rf"(?:据|综合){_OUTLET}(?:、{_OUTLET}){{0,3}}",
    f"(?:{_OUTLET}(?:综合)?报道 )?" + _signature(rf"(?:{_EMPLOYED})?{_REPORTER}"),
    _ENGLISH_SIGNATURE,
    _NOTICE,
)
# Inside a sentence, an outlet's bare name may be its subject: 被约谈平台(新浪网).
_BARE_OUTLET = rf"(?<!\w.)(?<!\w .) ?(?:{_OUTLET}|{_ENGLISH_OUTLET})"
_BRACKETED = rf"[(\[](?: ?{_BRACKETED}|{_BARE_OUTLET}) ?[)\]]"

# Datelines. Only a known place will do, since "WITHDRAWN" or 辟谣 may stand in the same spot.
UNTAGGED_PLACES = word_list("首尔 金边 河内 万象 仰光 开罗 迪拜 雄安")
_DATELINE = (
    rf"(?:据?(?:{_OUTLET}|{_SHORT_NAME}{_NET})|(?<=讯 )北京时间) ?(?!记者)"
    rf"(?P<place>[{HAN_CLASS}]{{2,8}}?)?? ?(?P<day>{_DAY}) ?(?:[电讯丨]|消息|报道(?=[\s:,]))"
)
_CITY = any_word("""
    AMSTERDAM ANKARA ATHENS ATLANTA BAGHDAD BANGKOK BEIJING BEIRUT BENGALURU BERLIN BOSTON BRUSSELS
    BUENOS_AIRES CAIRO CHICAGO DALLAS DETROIT DUBAI DUBLIN FRANKFURT GENEVA GUANGZHOU HANOI HOUSTON
    HONG_KONG ISLAMABAD ISTANBUL JAKARTA JERUSALEM JOHANNESBURG KABUL KYIV LONDON LOS_ANGELES MADRID
    MANILA MEXICO_CITY MIAMI MILAN MOSCOW MUMBAI NAIROBI NEW_DELHI NEW_YORK OTTAWA PARIS ROME SEOUL
    SAN_FRANCISCO SAO_PAULO SEATTLE SHANGHAI SHENZHEN SINGAPORE STOCKHOLM SYDNEY TAIPEI TEHRAN TOKYO
    TORONTO UNITED_NATIONS VIENNA WARSAW WASHINGTON ZURICH
""").replace("_", " ")
# An unlisted town is vouched for by its region, or by a day unless it ends as a status word does.
_TOWN = any_of(
    rf"(?i:{_CITY})(?:/{_CITY})?",
    rf"[A-Z]{{2,}}(?: [A-Z]+)?(?<!ED|WN)(?<!ION|ATE)(?:(?=, {_MONTH})|, [A-Z][a-z]+\.?)",
)
_ENGLISH_DATELINE = (
    rf"(?=[A-Z(])(?P<english_place>{_TOWN})?(?:,\s(?P<english_day>{_ENGLISH_DAY}))?"
    rf"(?:(?: |--)?[(/]{_ENGLISH_OUTLET}[)/]\s?(?:—+|-+(?!\d)|:)|(?<=[A-Z]) (?:—|--))"
)
DATELINE_PARTS = ("place", "day", "english_place", "english_day")

_LEADING = any_of(
    _DATELINE,
    rf"(?:(?<=电)|(?<=电 ))\((?P<names>{_PEOPLE})\)",
    _ENGLISH_DATELINE,
    _BRACKETED,
    rf"{_SHORT_NAME}[报网]?(?<![通资腾快简喜审])讯(?= ?\(?{_REPORTER})",
    rf"(?:(?<=讯)|(?<=讯 )){_REPORTER} ?{_PEOPLE} ",
    r"央视网消息 ?\((?:新闻联播|焦点访谈|朝闻天下|新闻直播间)\):",
    rf"{_OUTLET}(?:讯(?![问息号])|(?:电|消息)(?=[\s(:,]))|据{_OUTLET}(?:报道|消息)[,:\s]",
    rf"(?:{_TAG}|RT @\w+) ?(?:[:|丨]|—+|- )",
    rf"(?:{_OPENING_SIGNATURE}|{_ENGLISH_SIGNATURE}|{_NOTICE})"
    r"(?:[.。]? *\n|(?<=报道)[ :,]| ?[|—])",
    rf"{_EMPLOYED}{_REPORTER} {_PEOPLE} ",
)
LEADING = f"{_LEADING}(?:(?<![\\n)\\]]) ?[,:])?"
"""A credit that opens a text, or the text under a title."""

AFTER_TITLE = rf"(?<=\n) *+(?!据)|(?={_AGENCY}(?:讯|[{HAN_CLASS} ]{{0,9}}\d\d? ?月)|[(\[])"
"""Where a title may end, even if its line break is lost."""

_SITE_TAG = "(?=[-—_|丨:])" + any_of(
    rf"(?:(?:_|--){_CHANNEL}{{1,2}}(?:频道|中心)?){{0,2}}"
    rf"(?:_{_WEBSITE}|(?<!—)(?:--|[-—_|丨])\s?{_OUTLET})(?:\([a-z]+\.com\)|-The Paper)?",
    rf"(?<=\s)(?:[-|—]\s{_ENGLISH_OUTLET}|: NPR)",
)
TITLE_TAG = rf"(?:{_SITE_TAG} ?){{1,3}}\Z"
TRAILING = any_of(
    _BRACKETED,
    rf"(?<=[\s。.!?\"')\]…])(?:{_CLOSING_SIGNATURE}|{_ENGLISH_SIGNATURE}|{_NOTICE})",
    _SITE_TAG,
    rf"{_OUTLET}\( ?{_TIMESTAMP} ?第? ?\d\d? ?版\)",
)
"""A credit that closes a text."""

JOB = rf"{_REPORTER}|{_EDITOR}|[一二三初复终]审|{_MAKER}(?=[ :/|丨])"
NOT_A_NAME = rf"{_SOURCE}|丨|(?:{_DAY})?{_REPORTED}\b|(?:{_EMPLOYED})?(?:{JOB})"
"""From a credit's first `JOB` on, what is not this is people's names."""

CUES = frozenset().union(
    "-([—_|丨©\n讯",
    (word + mark for word in "电文图" for mark in " :/,"),
    word_list(f"""
        {_EDITOR_WORDS} {_MAKER_WORDS} {_TAG_WORDS} 记者 通讯员 实习生 日电 消息 报道
        来源 出处 转自 供稿 首发于 原载 本文 文章 版权 侵权 返回搜狐 三审 终审 海量资讯
        BREAKING Breaking EXCLUSIVE Exclusive JUST SOURCE Source Photo Author Editor editor: Enditem
        Reporter Credit credit: Copyright reserved Reserved published appeared Sent contributed NPR
    """),
    ("By ", "BY ", "ed by", "ng by", "en by", "via ", "Via ", "RT @"),
)
"""Every credit holds one of these, and few other short texts do."""

# Loose patterns.
_TRADITIONAL = dict(
    zip("记讯员实习编辑责对摄划统筹监制审译来转处电报网闻图视频户财经线刊题录导",
        "記訊員實習編輯責對攝劃統籌監製審譯來轉處電報網聞圖視頻戶財經線刊題錄導", strict=True)
)  # fmt: skip


def _either_script(words: str) -> str:
    return any_word(words).translate({ord(a): f"[{a}{b}]" for a, b in _TRADITIONAL.items()})


BRACKETS, TITLE_JOINTS, CAPITALS = "(（[【〔", "_|丨-", f"{ascii_uppercase}(©"
"""What `BRACKETED_CREDIT`, `SITE_TAG` and `ENGLISH_OPENING` start with."""
_OPEN, _CLOSE = re.escape(BRACKETS), r")）\]】〕"
_INSIDE = rf"[^\n。{_OPEN}{_CLOSE}]"
_REPORTER_WORDS, _LABEL_ENDS = "记者 通讯员 实习生", ":：/／|｜丨"
_ANY_REPORTER = _either_script(_REPORTER_WORDS)
_ANY_JOB = _either_script(f"""
    {_EDITOR_WORDS} {_MAKER_WORDS} {_REPORTER_WORDS} 审校 审稿 审签 终审 复审 初审 一审 二审 三审
    录音 剪辑 配音 编导 制片人 制作 制图 出品人 执笔 主笔 美编 排版 供图 文案 视觉
""")
_ANY_LABEL_END = rf"\s?[{_LABEL_ENDS}]\s?"
_ANY_NAME = (
    rf"(?:{_GIVEN}{{2,4}}|{_GIVEN}{{1,6}}(?:·{_GIVEN}{{1,6}})+|[A-Za-z][A-Za-z\d_]{{1,19}}+)"
)
# Names can be parted in so many ways that only the first few are checked.
_KNOWN_NAME = rf"(?:{PERSON}[ 、\u3000]?)"
_KNOWN_NAMES = rf"(?:{_KNOWN_NAME}{{3}}[\w 、\u3000]{{0,80}}+|{_KNOWN_NAME}{{1,2}})"
_ANY_NAMES = rf"(?:{_KNOWN_NAMES}|{_ANY_NAME}(?:[ 、,，\u3000]{_ANY_NAME}){{0,11}})"
_ANY_SOURCE = (
    rf"{_either_script('本文 文章 稿件 图片 新闻 信息 内容 资料 视频')}?"
    rf"{_either_script('来源 出处 转自 供稿')}{_ANY_LABEL_END}"
)
_ANY_PAPER = _either_script("日报 晚报 时报 晨报 早报 商报 快报 青年报 都市报 新闻网 电视台 客户端")
_ANY_OUTLET = rf"(?:{_OUTLET}|《?\w{{2,8}}{_ANY_PAPER}》?)"
_ANY_SIGNATURE = any_of(
    rf"[\w/·]{{0,14}} ?{_ANY_REPORTER}(?:{_KNOWN_NAMES}|\s{_ANY_NAMES})"
    rf"(?: ?(?:{_DAY})?(?:文/图|{_either_script('报道 摄影报道 整理 摄')}))?",
    rf"(?:(?:\w{{0,4}}{_ANY_JOB}|\w{{0,14}}{_ANY_REPORTER}|[文图圖]){_ANY_LABEL_END}"
    rf"|{_EDITOR}\s){_ANY_NAMES}{_STAFF_NUMBER}",
    rf"(?:{_TIMESTAMP} *)?{_ANY_SOURCE}[\w、·/@.《》-]{{2,30}}+(?: *{_TIMESTAMP})?",
)
_ANY_SIGNATURE = rf"(?>{_ANY_SIGNATURE}(?![\w·:：/、]))"
_ENDS_LINE = rf"(?=[.。]?[^\S\n]*+(?:$|[{_OPEN}|¦]))"
_ANY_CREDIT_LINE = any_of(
    rf"{_BULLET}{_ANY_SIGNATURE}(?:[ ,，;；|\u3000]{{1,3}}{_ANY_SIGNATURE}){{0,5}}",
    rf"{_ANY_OUTLET}\( ?{_TIMESTAMP} ?第? ?\d\d? ?版\)",
    _CHINESE_NOTICE.replace("[, ]", "[,， ]"),
)
_WIRED = _either_script("电 讯")
# 国家电网3月5日电力负荷 is no dateline, and nor is 腾讯 (0700).
_ANY_DATELINE = any_of(
    rf"据?(?:{_AGENCY}|\w{{1,7}}?(?:[社报報網]|{_NET}|新闻|财经))\w{{0,8}}? ?{_DAY} ?"
    rf"(?:{_WIRED}(?![话話])|消息)(?: ?[题題][:：])?",
    rf"\w{{2,14}} ?{_DAY} ?{_WIRED}(?=[\s{_OPEN}])",
    rf"(?:{_OUTLET}|\w{{1,7}}(?:[报報網]|{_NET}))(?:[讯訊](?![问息号])|消息(?=[\s{_OPEN}:：]))",
    rf"\w{{2,8}}[讯訊](?= ?[{_OPEN}]\w{{0,4}}{_ANY_REPORTER})",
)
_CHINESE_IN_BRACKETS = any_of(
    rf"(?:\w{{0,4}}{_ANY_JOB}|[文图圖]){_ANY_LABEL_END}{_INSIDE}{{1,60}}+",
    rf"{_ANY_SOURCE}{_INSIDE}{{1,60}}+",
    rf"{_INSIDE}{{0,24}}?{_ANY_REPORTER}(?:[\s:：/]|{PERSON}(?=\W|{_SURNAME}|[通实报摄]))"
    rf"{_INSIDE}{{0,60}}+",
    rf"{_TAG}|[多附配]?图|完|全文完",
    rf"(?<!\w.)(?:据|综合)?{_ANY_OUTLET}(?:{_WIRED}|(?:综合)?[报報][道導]|消息)?",
    rf"(?:(?<=电.)|(?<=电 .)){_KNOWN_NAMES}",
)
_IN_BRACKETS = any_of(
    rf"(?![ -(*-~]*\)){_CHINESE_IN_BRACKETS}",  # The first test only saves time.
    rf"(?<!\w.)(?<!\w .){_ENGLISH_OUTLET}",
    _ENGLISH_SIGNATURE,
)
_OPENING_WORDS = word_list(f"""
    {_REPORTER_WORDS} {_EDITOR_WORDS} 讯 日电 消息 版) 转载 首发于 原载 来源于 来自 转自 摘自
    未经 版权 有侵 搜狐
""") | {" 电", *_LABEL_ENDS}
OPENING_CUES = {
    "".join(spelling)
    for word in _OPENING_WORDS
    for spelling in product(*({c, _TRADITIONAL.get(c, c)} for c in word[-2:]))
}
"""`CHINESE_OPENING` has one of these before its first comma or full stop."""
LOOSE_CUES = rf"[\n{_OPEN}—讯訊{TITLE_JOINTS}]|消息|日 ?[电電]|。.|\. [A-Z]"
"""Every credit that is less than its whole text has one of these, in it or before it."""

# Compile these four with `re.MULTILINE`. An opening starts a line, or follows a sentence.
_PROSE = r"[A-Z][a-z]* [a-z]+ [a-z]+ [a-z]"
_INDENT = r"[^\S\n]*(?!\s)"
# These three tests only save time. A credit line has no sentence after it.
_MAY_BE_DATELINE = r"(?=[^\n，。]*?[电電讯訊息])"
_MAY_BE_ENGLISH_DATELINE = r"(?![^(/—-]{70})"
_MAY_BE_LINE = rf"(?![^\n。{_OPEN}|¦]*。\w)"
CHINESE_OPENING = _INDENT + any_of(
    _MAY_BE_DATELINE + _ANY_DATELINE, _MAY_BE_LINE + _ANY_CREDIT_LINE + _ENDS_LINE
)
ENGLISH_OPENING = rf"{_INDENT}(?!{_PROSE})" + any_of(
    _MAY_BE_ENGLISH_DATELINE + _ENGLISH_DATELINE,
    rf"(?:{_ENGLISH_SIGNATURE}|{_ENGLISH_NOTICE}){_ENDS_LINE}",
)
BRACKETED_CREDIT = rf"[{_OPEN}] ?{_IN_BRACKETS} ?[{_CLOSE}]"
SITE_TAG = (
    rf"[{TITLE_JOINTS}](?![a-z\d]) ?(?:{_CHANNEL}{{1,2}}(?:频道|中心)?_)*"
    rf"(?:{_OUTLET}|(?<=_){_WEBSITE}) *$"
)
