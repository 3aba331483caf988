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
# Rare enough to be taken for a surname only where a name is expected, as in a byline.
RARE_SURNAMES = (
    "易乔伍庞颜庄章鲁岳翟殷申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉"
    "骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫"
    "费卜冷晏席卫米柏宗瞿桂全应臧闵苟邬边卞姬师和仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑"
    "迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻位厉伊仝区郜海阚花权强帅屠"
    "豆朴盖练廉禹井祖漆巴丰支卿国狄平计索宣晋相初门云容敬来扈晁芮都普阙浦戈伏鹿薄邸雍辜羊乌母裘"
    "亓修邰赫杭况那宿鲜印逯隆茹诸战慕危玉银亢嵇公哈湛宾戎勾茅利呼居揭干但尉冶斯元束檀衣信展阴昝"
    "智幸奉植衡富尧闭由洪贺武阎欧钮郇宦蒯濮訾綦逄芈"
)
COMPOUND_SURNAMES = ("欧阳", "司马", "上官", "诸葛", "皇甫", "司徒", "东方", "夏侯", "慕容", "令狐")
