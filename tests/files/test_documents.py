import gzip

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.files.samples import pdf, saved, word, zipped
from wenheng.core.errors import InputError
from wenheng.files import Reader, limits


def text(data, name, **options):
    data = data.encode() if isinstance(data, str) else data
    (only,) = Reader(**options).read_bytes(data, name).texts
    return only


def test_plain_text_is_as_typed():
    assert text("标题, 内容\r\n  第二行\0\r\n", "a.txt") == "标题, 内容\n  第二行\0\n"
    for typed in ("", '["Hello"] he said.'):
        assert text(typed, "a.txt") == typed


def test_lines_keep_their_numbers():
    records = Reader(lines=True).read_bytes("甲\n\n \n乙\u2028丙".encode(), "a.txt")
    assert (records.ids, records.texts) == (["a.txt:1", "a.txt:4"], ["甲", "乙\u2028丙"])
    assert Reader(lines=True).read_bytes(word("甲", "乙"), "a.docx").texts == ["甲", "乙"]


def test_word_gives_tables_in_place_and_accepts_tracked_changes():
    document = docx.Document()
    paragraph = document.add_paragraph("固态")
    for change in (
        "<w:ins {}><w:r><w:t>电池</w:t></w:r></w:ins>",
        "<w:del {}><w:r><w:delText>硬盘</w:delText></w:r></w:del>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "合并"
    table.cell(1, 1).text = "表格"
    document.add_paragraph("结尾")
    assert text(saved(document), "a.docx") == "固态电池\n合并\n表格\n结尾"
    assert text(word("改了扩展名"), "a.doc") == "改了扩展名"


def test_a_pdf_has_its_wrapped_lines_joined():
    lines = [
        "电池的新进展",
        "多家车企都在加快布局，预计明年就能量产的固态电",
        "池能量密度更高。",
        "第二段。",
    ]
    assert text(pdf(*lines), "a.pdf") == f"{lines[0]}\n{lines[1]}{lines[2]}\n{lines[3]}"


def test_html_gives_what_a_reader_sees():
    page = """<html><head><title>电池</title><style>p {}</style></head><body>
        <nav><script>x()</script>首页</nav><h1>电池</h1><!-- note -->
        <p>固态<b>电池</b>量
           产 &amp; solid
           state<br>下一行</p><table><tr><td>甲</td><td>乙</td></tr></table>"""
    assert text(page.encode("gbk"), "a.html") == "电池\n固态电池量产 & solid state\n下一行\n甲\n乙"


def test_markdown_loses_its_marks():
    page = "--- \ntitle: 电池\ndate: 2024\n--- \n"
    page += "## 进展\n\n固态**电池**，[详情](http://a.example)\n\n- 甲\n"
    assert text(page, "a.md") == "电池\n进展\n固态电池，详情\n甲"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", pdf(), "no text layer"),
        ("cut.pdf", b"%PDF-1.4\n1 0 obj", "damaged"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .docx"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("cut.docx", word("电池")[:500], "damaged"),
        ("empty.docx", b"", "damaged"),
        ("text.xlsx", b"hello", "damaged"),
        ("all.zip", zipped({"a.txt": "a"}), "unpack it"),
        ("cut.txt.gz", gzip.compress(b"hello" * 99)[:-9], "damaged"),
        ("photo.jpg", b"\xff\xd8\xff", "OCR"),
        ("program", b"\x7fELF" + bytes(99), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_its_cause(name, data, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        text(data, name)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", b"word\n" * 500_000),
        ("a.jsonl", b'{"text": "a"}\n' * 2 + b'"%s"' % (b"a" * 2_500_000)),
        ("a.csv", b'text\n"' + b"open\n" * 500_000),
        ("a.csv.gz", gzip.compress(b"text\n" + b"\n" * 2_500_000)),
        ("a.docx", zipped({"word/document.xml": " " * 2_500_000})),
    ],
    ids=["document", "line", "open quote", "gzip", "word"],
)
def test_limits(name, data, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "MARKUP_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="limit"):
        text(data, name)


@pytest.mark.parametrize(
    "data",
    [gzip.compress(b"a\n" * 10**6), zipped({"xl/a.xml": "a" * 2 * 10**6})],
    ids=["gzip", "zip"],
)
def test_a_caller_can_lower_the_unpacked_limit(data):
    with pytest.raises(InputError, match="limit of 1 MB"):
        text(data, "upload", lines=True, max_unpacked=limits.MEGABYTE)


def test_only_the_body_of_a_word_file_needs_to_be_sound():
    def read_body(body):
        data = zipped({"word/document.xml": f"<document><body>{body}</body></document>"})
        return Reader().read_bytes(data, "a.docx").texts

    assert read_body("<p><r><t>电池</t><br/><t>续航</t></r></p>") == ["电池\n续航"]
    with pytest.raises(InputError, match="embedded page"):
        read_body("<altChunk/>")


def word_body(body):
    styles = """<styles><style styleId="Child"><basedOn val="Secret"/></style>
        <style styleId="Secret"><rPr><vanish/></rPr></style></styles>"""
    parts = {"word/document.xml": f"<document>{body}</document>", "word/styles.xml": styles}
    return text(zipped(parts), "a.docx")


@pytest.mark.parametrize(
    ("properties", "shown"),
    [
        ("<vanish/>", False),
        ('<rStyle val="Child"/>', False),
        ('<color val="FFFFFF"/>', False),
        ('<color val="fefdfe"/>', False),
        ('<sz val="2"/>', False),
        ('<vanish val="0"/>', True),
        ('<rStyle val="Secret"/><vanish val="false"/>', True),
        ('<color val="FFFFFF"/><shd val="clear" fill="000080"/>', True),
        ("<rPrChange><rPr><vanish/></rPr></rPrChange>", True),
    ],
)
def test_word_gives_only_what_can_be_seen(properties, shown):
    body = f"<p><r><t>电</t></r><r><rPr>{properties}</rPr><t>动</t></r><r><t>车</t></r></p>"
    assert word_body(body) == ("电动车" if shown else "电车")


def test_white_text_in_a_word_table_may_have_a_dark_cell_behind_it():
    run = '<r><rPr><color val="FFFFFF"/></rPr><t>表头</t></r>'
    assert word_body(f"<tbl><tr><tc><p>{run}</p></tc></tr></tbl>") == "表头"


@pytest.mark.parametrize("mark", ["<del/>", "<moveFrom/>", "<vanish/>"])
def test_a_word_paragraph_without_its_mark_runs_on(mark):
    body = f"<p><pPr><rPr>{mark}</rPr></pPr><r><t>电</t></r></p><p><r><t>池</t></r></p>"
    assert word_body(body) == "电池"


def test_a_document_that_takes_too_much_memory_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_PARSER_BYTES", 150 * limits.MEGABYTE)
    with pytest.raises(InputError, match=r"a\.docx: reading it takes over 150 MB of memory"):
        word_body("<p/>" * 4_000_000)
    assert text(word("电池"), "a.docx") == "电池"


def test_a_small_file_cannot_hold_an_endless_text():
    with pytest.raises(InputError, match=r"a\.docx: its text is over the limit of 5,000,000"):
        word_body(f"<p><r><t>{'a' * 999}</t></r></p>" * 10_001)


@pytest.mark.parametrize(("last", "expected"), [("", "电动"), ("<rPr><vanish/></rPr>", "电")])
def test_word_styles_may_come_in_any_order_and_even_in_a_circle(last, expected):
    styles = "".join(f'<style styleId="{n}"><basedOn val="{n + 1}"/></style>' for n in range(4))
    styles += f'<style styleId="4"><basedOn val="0"/>{last}</style>'
    body = '<p><r><t>电</t></r><r><rPr><rStyle val="0"/></rPr><t>动</t></r></p>'
    parts = {
        "word/document.xml": f"<document>{body}</document>",
        "word/styles.xml": f"<styles>{styles}</styles>",
    }
    assert text(zipped(parts), "a.docx") == expected


@pytest.mark.parametrize("tag", ["script", "template", "title", "select"])
def test_markdown_may_mention_a_tag_that_hides_its_contents(tag):
    assert (
        text(f"先写 <{tag}> 标签。\n\n再保存。".encode(), "a.md")
        == f"先写 <{tag}> 标签。\n再保存。"
    )
