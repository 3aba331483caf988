import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenheng.core.errors import InputError
from wenheng.files import Reader
from wenheng.files.read import source

CLEAN = "id,text,label\n007,電池續航很長,科技\n008,球隊贏得比賽,體育\n"
EXPECTED = [("007", "電池續航很長", "科技"), ("008", "球隊贏得比賽", "體育")]


def read(data, name="a.csv", **options):
    return Reader(**options).read_bytes(data.encode() if isinstance(data, str) else data, name)


def triples(records):
    return list(zip(records.ids, records.texts, records.labels, strict=True))


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Makes a small file take the path of a large one."""
    monkeypatch.setattr(source, "FIRST_BLOCK_BYTES", 64)
    monkeypatch.setattr(source, "BLOCK_BYTES", 48)


SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "gbk", "big5", "utf-16")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line feed": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "chinese commas": CLEAN.replace(",", "，"),
    "declared delimiter": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "2024 年新闻汇总\n\n" + CLEAN,
    "padded title": "2024 年新闻汇总,,\n制表,办公室,\n,,\n" + CLEAN,
    "note that looks like a name": "主题,新闻,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", ", ").replace("\n", " \n"),
    "quotes amid spaces": "".join(
        '"' + line.replace(",", '" , "') + '"\n' for line in CLEAN.splitlines()
    ),
    "letter case": CLEAN.replace("id,text,label", "ID,Text,LABEL"),
    "chinese names": CLEAN.replace("id,text,label", "编号,内 容,类别"),
    "header again": CLEAN.replace("008", "id,text,label\n008"),
    "header again, after a BOM": "\ufeff" + CLEAN.replace("008", "\ufeffid,text,label\n008"),
    "numbers above the header": "0,1,2\n" + CLEAN,
    "totals": CLEAN + "合计,,2\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "gzip": gzip.compress(CLEAN.encode("gbk")),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(way):
    records = read(SAVED[way], labelled=True)
    assert triples(records) == EXPECTED
    assert len(records.names) == 3


@pytest.mark.parametrize("name", ["a.txt", "stdin", "a.xls", "a.tsv.gz"])
def test_a_table_is_known_under_another_extension(name):
    data = CLEAN.replace(",", "\t").encode("utf-16")
    assert triples(read(data, name, labelled=True)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\nhello, world\n"a, b"\nc;d\n', ["hello, world", "a, b", "c;d"]),
        ("text,\nhello, world,\nbye,\n", ["hello, world", "bye"]),
        ("id,text\n1,hello, big, world\n2\n", ["hello, big, world", ""]),
        ("id,text\n1,(空)\n2,(跳过)\n3,座位(空)\n", ["", "", "座位(空)"]),
        ('id,text\n1,"two\r\nlines ""quoted"""\n', ['two\nlines "quoted"']),
        ('text\tn\n"新政"解读\t1\n"open\t2\n5" disk\t3\n', ['"新政"解读', '"open', '5" disk']),
        (
            "今天天气很好\n明天有雨,记得带伞\n后天转晴\n",
            ["今天天气很好", "明天有雨,记得带伞", "后天转晴"],
        ),
        ("Well, that was good\nNo, it was not\n", ["Well, that was good", "No, it was not"]),
        ("标题,正文\n电池,续航很长\n,没有标题\n", ["电池\n续航很长", "没有标题"]),
        ("标题,帖子内容,作者\n电池,续航很长,甲\n", ["电池\n续航很长"]),
        ("得分,感想\n5,很好\n4,一般\n", ["很好", "一般"]),
        ("汇总\n1,电池续航很长\n2,球队赢得比赛\n3,好\n", ["电池续航很长", "球队赢得比赛", "好"]),
        ("没有标签\t\n电池续航\t甲\n球队获胜\t甲\n", ["没有标签", "电池续航", "球队获胜"]),
        ("id,text\n1,total\ntotal,a word\n", ["total", "a word"]),
        ('id,text\n"甲"班,"两\n行"\n', ["两\n行"]),
        ('id\ttext\n1\t"open\n2\tplain\n3\ta 5"\n', ['"open', "plain", 'a 5"']),
        ('id\ttext\n1\t"two\nlines"\n2\t"a\tb"\n', ["two\nlines", "a\tb"]),
        ("Title-题名,Author-作者,Summary-摘要\n茶园,甲某,清明前后最忙\n", ["茶园\n清明前后最忙"]),
        ("稿件标题,简介\n茶园管理,无\n大桥养护,无\n", ["茶园管理\n无", "大桥养护\n无"]),
        ("视频标题,评论内容\n茶园管理,好看\n茶园管理,不错\n", ["好看", "不错"]),
        ("短评\n山里的茶园最忙\n大桥每年都要检查\n", ["山里的茶园最忙", "大桥每年都要检查"]),
        (
            "好吃\n山里的茶园最忙\n一般\n大桥每年都要检查\n",
            ["好吃", "山里的茶园最忙", "一般", "大桥每年都要检查"],
        ),
        ("商品名称\n绿茶\n红茶\n", ["绿茶", "红茶"]),
        ("Company Name\nAcme\nInitech\n", ["Acme", "Initech"]),
        ("更改名称\n查询名称\n", ["更改名称", "查询名称"]),
        ("标题,时间\n茶园,2024年5月1日 12:00\n", ["茶园"]),
        ("姓名,部门,您的意见\n张三,财务,很好\n", ["很好"]),
        ("序号,投诉人,,投诉内容\n,姓名,电话,\n1,张三,110,太吵\n", ["太吵"]),
        ("id,text\n编号,评论内容\n1,很好\n", ["很好"]),
        (",text,label\na,电池,\nb,比赛,体育\n", ["电池", "比赛"]),
        ("id,text\n", []),
        ("", []),
    ],
)
def test_texts(content, texts):
    assert read(content).texts == texts


@pytest.mark.parametrize(
    "content",
    [
        "这个软件非常好用\t反馈\n登录总是失败\t故障\n希望增加夜间模式\t反馈\n",
        "五月汇总\n\n这个软件非常好用\t反馈\n登录总是失败\t故障\n希望增加夜间模式\t反馈\n",
        "反馈\t这个软件非常好用\n故障\t登录总是失败\n反馈\t希望增加夜间模式\n",
        "1\t反馈\t这个软件非常好用\n2\t故障\t登录总是失败\n3\t反馈\t希望增加夜间模式\n",
        "__label__反馈 这个软件非常好用\n登录总是失败 __label__故障\n\n__label__反馈 , "
        "希望增加夜间模式",
    ],
)
def test_training_files_without_a_header(content):
    records = read(content, "train.txt", labelled=True)
    assert records.texts == ["这个软件非常好用", "登录总是失败", "希望增加夜间模式"]
    assert records.labels == ["反馈", "故障", "反馈"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text,content\na,b\n", {}, "text or content.*text_columns="),
        ("编号,姓名,感想\n1,张三,很好\n", {}, "编号, 姓名, 感想.*text_columns="),
        ("title,memo\n电池," + "续航很长" * 30, {}, "title, memo or both"),
        ("摘要,详情\n电池," + "续航很长" * 30, {}, "摘要, 详情 or both"),
        ("标题,情况\n电池,续航很长充电也快\n", {}, "标题, 情况 or both"),
        ("标题,情况\n" + "电池,\n" * 300 + "比赛," + "球队获胜" * 10, {}, "标题, 情况 or both"),
        (
            "名称,正文\n山区茶园的管理,\n大桥主缆的养护,\n路面的翻修,见附件\n",
            {},
            "正文, 名称 or both",
        ),
        ("好,甲\n电池续航很长,乙\n球队赢得比赛,丙\n", {"text_columns": ["1"]}, "header=False"),
        ("text,text\na,b\n", {}, "text or text_2"),
        ("编号,日期\n1,2024-05-01\n", {}, "cannot tell which column holds the text"),
        ("text,n\na,1\n", {"labelled": True}, "label_column="),
        ("text,n\na,1\n", {"text_columns": ["body"]}, "no column 'body'.*text, n"),
        ('text,label\n"a\nb",x\nc, d,y\n', {}, "line 4 has 3 cells"),
        ("text\na\n", {"paired": True}, "two columns"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_fasttext_may_open_with_a_line_that_has_no_label():
    records = read("还没有标\n__label__甲 电池\n__label__乙 比赛\n", "train.txt", labelled=True)
    assert (records.texts, records.labels) == (["还没有标", "电池", "比赛"], ["", "甲", "乙"])


def test_several_labels_are_never_read_as_one():
    records = read("__label__a,__label__b c\n__label__a d\n", labelled=True, format="fasttext")
    assert records.label_cells == [["a", "b"], "a"]
    with pytest.raises(InputError, match="several labels"):
        list(records.labels)


@pytest.mark.parametrize(
    "rows",
    [
        [("很好吃", "positive"), ("不好吃", "negative"), ("太棒了", "positive")],
        [("中国队赢得比赛", "sports"), ("电影明天上映", "entertainment")],
        [("电" * 30_000, "甲"), ("池" * 30_000, "乙")],
    ],
    ids=["short texts", "long labels", "a line to a block"],
)
def test_text_and_label_are_told_apart_in_either_order(rows):
    for step in (1, -1):
        content = "".join("\t".join(row[::step]) + "\n" for row in rows)
        records = read(content, "train.txt", labelled=True)
        assert list(zip(records.texts, records.labels, strict=True)) == rows


@pytest.mark.parametrize("title", ["新闻汇总\n", "新闻汇总\t\t\n\t\t\n"])
def test_unicode_text_with_a_title_is_a_table(title):
    assert read((title + CLEAN.replace(",", "\t")).encode("utf-16"), "a.txt").ids == ["007", "008"]


@pytest.mark.parametrize(
    "text",
    [
        "会议纪要\n序号\t内容\n1\t讨论\n2\t表决\n3\t休息\n散会\n",
        "Title, and more\nFirst line, yes\nSecond, no\n",
        "标题\t我的故乡\n作者\t张三\n正文\t故乡有一条路\n",
        "\t摘要\n\t故乡有一条路\n\t路很长\n",
    ],
)
def test_a_document_that_starts_with_a_usual_name_is_no_table(text):
    assert read(text, "a.txt").texts == [text]


def test_options_settle_it():
    content = "姓名,感想\n张三,很好\n"
    named = read(content, text_columns=["感想"], id_column="姓名")
    assert (named.ids, named.texts) == (["张三"], ["很好"])
    assert read(content, text_columns=["2"], header=True).texts == ["很好"]
    assert read("text\nb\n", header=False).texts == ["text", "b"]
    assert read("text\nb\n", text_columns=["感想"], names_optional=True).texts == ["b"]


@pytest.mark.parametrize("header", ["a,b,score\n", "Sentence 1,Sentence 2,score\n", ""])
def test_pairs(header):
    records = read(f"{header}电池很好,电池不错,4\n今天有雨,明天转晴,1\n", paired=True)
    assert records.texts == ["电池很好", "今天有雨"]
    assert records.second_texts == ["电池不错", "明天转晴"]


CELLS = st.text(st.sampled_from('a电𠮷 ,"\n;\t'), max_size=30)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=30), st.sampled_from(["\n", "\r\n"]))
def test_blocks_of_any_size_give_what_the_csv_module_wrote(rows, line_end):
    rows = [(f"{number:03}", text, note) for number, (text, note) in enumerate(rows)]
    file = io.StringIO()
    csv.writer(file, lineterminator=line_end).writerows([("id", "text", "note"), *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "FIRST_BLOCK_BYTES", 16)
        patch.setattr(source, "BLOCK_BYTES", 40)
        records = read(file.getvalue(), encoding="utf-8")
    assert (
        list(zip(*(list(map(str, c)) for c in records.own_columns().values()), strict=True)) == rows
    )


def test_irregular_rows_deep_in_a_file_read_as_they_do_at_its_start(tiny_blocks):
    regular = "1,平常的一行\n" * 20
    odd = [",\n", "id,text\n", "2\n", "3,甲,乙\n", '4,"新政"解读\n', '5,"open\n']
    records = read("id,text\n" + "".join(regular + row for row in odd) + regular)
    assert [t for t in records.texts if t != "平常的一行"] == ["", "甲,乙", '"新政"解读', '"open']
    assert len(records) == 7 * 20 + 4


def test_stray_quotes_deep_in_a_tsv_join_no_rows(tiny_blocks):
    for before in range(20, 26):
        rows = ["平常"] * before + ['"a', "b", '5"'] + ["平常"] * 20
        assert read("id\ttext\n" + "".join(f"1\t{row}\n" for row in rows), "a.tsv").texts == rows


@pytest.mark.parametrize("first", ["", "sep=,\n"])
def test_a_rows_number_is_the_one_that_excel_shows(first, tiny_blocks):
    rows = ["汇总", "", "text,n"] + ["电池,1", "", '"两\n行",2', ",", "text,n"] * 30
    numbers = [number for number, row in enumerate(rows, 1) if row[-1:].isdigit()]
    assert read(first + "\n".join(rows)).ids == [f"a.csv:{number}" for number in numbers]


@pytest.mark.parametrize("header", [None, False])
@pytest.mark.parametrize("first", ["好", "好,", "1,2"])
def test_a_short_first_row_is_kept_where_columns_are_given_by_number(first, header):
    rows = "电池续航很长,1\n球队赢得比赛,2\n" * 2
    options = {"text_columns": ["1"], "header": header}
    assert read(f"{first}\n{rows}", **options).texts == [
        first[0],
        *["电池续航很长", "球队赢得比赛"] * 2,
    ]


@pytest.mark.parametrize(
    ("content", "options", "note"),
    [
        ("id,text,label,url,n\n1,电池,科技,http://a.example/1,5\n", {}, None),
        ("标题,正文,作者\n电池,续航很长,甲某\n", {}, "标题, 正文; columns left out: 作者"),
        ("标题,正文,作者\n电池,续航很长,甲某\n", {"text_columns": ["正文"]}, None),
        ("标题,正文,作者\n电池,续航很长,甲某\n", {"other_columns": ["作者"]}, None),
        ("序号,来源,您有何感想\n1,微信,窗口排队太久了\n", {}, "您有何感想; columns left out: 来源"),
        ("主题,正文\n电池鼓包要求退货,见图\n", {}, "正文; columns left out: 主题"),
        ("1,电池续航很长\n2,球队赢得比赛\n", {}, "2; the table starts at row 1, with no header"),
        ("汇总\n\nid,text\n1,电池\n", {}, "text; the records start at row 4, below a title"),
        ("短评\n电池续航很长\n", {}, "短评; the records start at row 2, below what seems a header"),
    ],
)
def test_a_choice_is_noted(content, options, note):
    assert read(content, **options).notes == [f"a.csv: columns read as text: {note}"] * bool(note)


def test_a_line_number_is_right_deep_in_a_file(tiny_blocks):
    with pytest.raises(InputError, match="line 102 has 3"):
        read("text,label\n" + '"a\nb",x\n' * 50 + "c,d,y\n")


def test_a_bad_byte_deep_in_a_file_names_the_option():
    with pytest.raises(InputError, match="encoding="):
        read(("text\n" + "电池续航很长\n" * 20_000).encode() + b"\xb5\xe7\n")


@pytest.mark.parametrize("content", ["0\n{}\n{}\n", ",0\n0,{}\n1,{}\n", "0,1\n{},5\n{},1\n"])
def test_the_column_numbers_that_pandas_writes_are_no_record(content):
    texts = ["物流很快包装也好", "屏幕有坏点"]
    assert read(content.format(*texts)).texts == texts


def test_unicode_text_is_a_table_under_any_names():
    data = "得分\t感想\n5\t很好\n4\t一般\n".encode("utf-16")
    assert read(data, "a.txt").texts == ["很好", "一般"]
