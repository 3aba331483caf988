"""What sites and apps write into a text: HTML, @names, emoticon codes and the labels of buttons."""

from html.entities import name2codepoint

from wenheng.text.language.script import HAN_CLASS, any_of, any_word

_ELEMENT = any_word("""
    a abbr article aside audio b big blockquote body br button caption center cite code col dd del
    div dl dt em embed figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hr html i
    iframe img input ins label li link main mark meta nav o:p ol option p path pre s section select
    small source span strike strong sub sup svg table tbody td tfoot th thead title tr u ul video
""")
_ATTRIBUTE = r"""\s++[\w:-]++\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)"""
# Only a known name or an attribute makes a tag: a<b and c>d is none, and nor is List<String>.
_HTML = any_of(
    r"<(?i:script|style)\b[^<>]*+>(?>(?:[^<]++|<(?!/?(?i:script|style)))*)"
    r"</(?i:script|style)>",
    r"<!--(?>(?:[^<-]++|<(?!!--)|-(?!->))*)-->|<!(?i:doctype)[^<>]*+>",
    rf"</?(?i:{_ELEMENT}) ?/?>",
    rf"<[A-Za-z][\w:-]*+{_ATTRIBUTE}(?>(?:{_ATTRIBUTE}|\s++[\w-]++)*)\s*/?>",
    rf"&(?:amp;)*(?:nbsp;?|(?:{any_of(*name2codepoint)}|apos|#\d{{2,7}}|#[xX][\da-fA-F]{{2,6}});)",
)

_AT = "[@＠]"
# Chinese has no spaces, so only a short name may end at any mark: @客服怎么还不发货，is a sentence.
# So is what holds a mark of a clause, unless it is set off on both sides, as an app types a name.
_NO_CLAUSE = r"(?![\w·-]{0,29}[了么没不吗呢吧请快])"
_HANDLE = any_of(
    rf"(?:(?<![{HAN_CLASS}]{_AT})|{_NO_CLAUSE})[\w·-]{{2,30}}(?=[\s@＠)）\[]|//)",
    r"[\w·-]{2,30}(?=[:：])",
    r"[A-Za-z_][A-Za-z\d_-]{1,29}+",
    rf"{_NO_CLAUSE}(?:(?<=\s{_AT})[\w·-]{{2,20}}\Z|[\w·-]{{2,6}}(?:[·-]\w{{1,6}})?(?!\w))",
)
# Between 回复@ and a colon, anything is a name. Elsewhere @ may give a price or a time: @5元, @3pm.
_MENTION = any_of(
    rf"回[复覆] ?{_AT}[^\s:：@＠，。,]{{1,30}} ?[:：]",
    rf"(?:回[复覆] ?|RT )?(?:(?<![A-Za-z\d._%+-]){_AT}|{_AT}(?=[{HAN_CLASS}]))"
    rf"(?![\w-]++\.[A-Za-z]|[\d.]++(?:[元块折点%]|[ap]m\b|(?!\w))){_HANDLE}[:：]?",
)

# The codes of Weibo, WeChat, Bilibili and Douyin.
_CODE = any_word("""
    doge 二哈 喵喵 笑cry 允悲 摊手 跪了 吃瓜 哆啦A梦吃惊 微笑 可爱 太开心 鼓掌 嘻嘻 哈哈 挤眼 馋嘴
    黑线 汗 挖鼻 哼 怒 委屈 可怜 失望 悲伤 泪 害羞 污 爱你 亲亲 色 憧憬 舔屏 坏笑 阴险 笑而不语 偷笑
    酷 并不简单 思考 疑问 费解 晕 衰 骷髅 嘘 闭嘴 傻眼 吃惊 吐 感冒 生病 拜拜 鄙视 白眼 左哼哼
    右哼哼 抓狂 怒骂 打脸 顶 钱 哈欠 困 睡 心 伤心 猪头 熊猫 兔子 握手 作揖 赞 耶 good 弱 NO ok OK
    来 拳头 加油 haha 威武 鲜花 钟 浮云 飞机 月亮 太阳 微风 下雨 给力 神马 围观 话筒 奥特曼 萌 囧
    礼物 蛋糕 蜡烛 干杯 抱抱 抱一抱 酸 裂开 苦涩 哇 打call 求饶 开学季 送花花 彩虹屁 单身狗 赢牛奶
    老师好 春游家族 努力 举手 收到 哪吒开心 羞嗒嗒 好喜欢 好爱哦 赞啊 笑哈哈 悲催 泪流满面 求关注
    互粉 偷乐 中国赞 锦鲤 烟花 给你小心心 心碎 爱心 玫瑰 凋谢 捂脸 呲牙 流泪 大哭 发呆 得意 撇嘴
    尴尬 发怒 调皮 惊讶 难过 愉快 傲慢 惊恐 憨笑 悠闲 咒骂 敲打 再见 擦汗 抠鼻 快哭了 笑脸 破涕为笑
    恐惧 无语 嘿哈 奸笑 机智 皱眉 天啊 Emm 社会社会 旺柴 好的 翻白眼 666 让我看看 叹气 嘴唇 拥抱 强
    胜利 抱拳 勾引 合十 啤酒 咖啡 炸弹 便便 庆祝 红包 發 福 爆竹 跳跳 发抖 转圈 流汗 奋斗 冷汗 脸红
    笑哭 妙啊 滑稽 辣眼睛 星星眼 脱单doge 藏狐 喜极而泣 嗑瓜子 歪嘴 嫌弃 喜欢 酸了 捂眼 疑惑 呆
    大笑 惊喜 点赞 生气 墨镜 支持 保佑 口罩 冷 疼 嘘声 给心心 响指 灵魂出窍 傲娇 比心 泣不成声 看
    我想静静 尬笑 黑脸 舔 送心 感谢 飞吻 互相关注 鼓掌鼓掌 大金牙 不看 暗中观察 笑 哭 狗头 图片 表情
    动画表情 语音 Facepalm Smile Grin Sob ThumbsUp Rose Joyful Lol 哦呼 怪我咯 热 汤圆 嘟嘟
""")
# A set's name and then the picture's: [山海·冬日_好冷]. Not code or a file: [user_id], [附件_1].
_OF_A_SET = any_of(
    r"tv_\w{1,12}",
    rf"(?=[^\[\]]{{0,32}}[{HAN_CLASS}])[^\[\]_\n]{{2,24}}_(?!\d)[^\[\]_\s.]{{1,12}}",
)
_BRACKETED = r"\[(?=\w*[^\W\d])\w{1,10}\]"
# Brackets also hold words, as in [公告]. So an unlisted code is one only if it names its set
# ([tv_微笑]), is typed twice, or follows another.
_EMOTICONS = (
    rf"(?:\[(?:{_CODE}|{_OF_A_SET})\]|(?P<code>{_BRACKETED})(?P=code))"
    rf"(?>(?:{_BRACKETED})*)"
)
_BUTTON = any_of(
    rf"(?<![{HAN_CLASS}])(?:转发微博|轉發微博|O?网页链接|展开全文c?|阅读全文|收起全文d?)(?!\w)",
    r"(?<=\.\.\.)全文(?=\s*\Z)",
)

MARKUP = rf"(?=[<&@＠\[回R转轉O网展阅收全]){any_of(_HTML, _MENTION, _EMOTICONS, _BUTTON)}"
MARKUP_CHARACTERS, BUTTON_CUES = "<&@＠[", ("微博", "页链接", "全文")
"""Every match of `MARKUP` holds one of these."""
