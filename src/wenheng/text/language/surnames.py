"""The common Chinese surnames of one character."""

# Standing alone, these are most likely a surname.
PLAIN_SURNAMES = (
    "李王张刘陈杨赵吴徐孙胡朱郭罗郑梁谢宋唐韩冯邓曹彭肖董袁潘蒋蔡"
    "杜苏魏吕沈姚卢姜崔谭廖贾韦邹孟邱尹薛闫侯郝邵龚赖佟聂倪詹"
)
# The others are everyday words too.
SURNAMES = PLAIN_SURNAMES + (
    "黄周马何林高许曾田余于叶程丁任钟陆范汪石金夏付傅方熊白秦江段"
    "雷龙黎史陶贺毛顾万钱严戴莫孔向常汤温康施文牛樊葛邢安齐"
)
