"""The text of Word, PDF, HTML and Markdown documents, with a line for each paragraph."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from typing import Any

from wenheng.files import limits
from wenheng.files.read.source import Source
from wenheng.text.language.script import HAN_CLASS

_CHINESE = f"{HAN_CLASS}\u3000-\u303f\uf900-\ufaff\uff00-\uffef"  # With its punctuation.
_WRAP_IN_CHINESE = f"(?<=[{_CHINESE}])[ \t]*+\n[ \t]*+|\n[ \t]*+(?=[{_CHINESE}])"

_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Formatting, deleted and moved-away text, pinyin guides, and the second copy of each text box.
_WORD_HIDDEN = {"pPr", "del", "moveFrom", "rt", "Fallback"}

_HTML_HIDDEN = "script, style, noscript, template, svg, nav, rt, rp, select, [hidden]"
_HTML_BLOCKS = (
    "address, article, aside, blockquote, br, caption, dd, div, dt, figcaption, footer, h1, h2, "
    "h3, h4, h5, h6, header, hr, li, main, p, pre, section, td, th, title"
)
_PARAGRAPH = "\u2029"
_FRONT_MATTER = re.compile(r"---\n(\w+:.*?\n)---\n", re.DOTALL)

# PDFs draw some ideographs with the radical that looks the same, and join letters in ligatures.
_PDF_LOOKALIKES = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))
} | str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⺟",
    "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟母",
    "\x02\ufffe\r",  # PDFium's marks for a hyphen at the end of a line.
)
_PDF_PARAGRAPH_END = (*"。！？：.!?:", "。”", "！”", "？”")
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe.


def word_text(source: Source) -> str:
    """The body in reading order, with its tables and text boxes, and tracked changes accepted."""
    from docx.oxml import parse_xml

    members = source.archive.infolist()
    with source.parsing("Word"):
        # Only this part is opened, so that a broken link to a picture costs nothing.
        main = next(member for member in members if _WORD_BODY.fullmatch(member.filename))
        limits.check_size(source.name, "the unpacked text", main.file_size, source.document_limit)
        body = parse_xml(source.archive.read(main))
        if body.find(".//{*}altChunk") is not None:
            raise source.error("its text is in an embedded page; open it in Word and save it again")
        text = _paragraphs("".join(_word_pieces(body)).split("\n"))
    if not text and any("/media/" in member.filename for member in members):
        raise source.error("it holds only pictures; run OCR on them first")
    return text


def _word_pieces(element: Any) -> Iterator[str]:
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name == "t":
            yield child.text or ""
        elif name in _WORD_MARKS:
            yield _WORD_MARKS[name]
        elif name not in _WORD_HIDDEN:
            edge = "\n" if name == "p" else ""
            yield edge
            yield from _word_pieces(child)
            yield edge


def pdf_text(source: Source) -> str:
    import pypdfium2

    pages, size = [], 0
    with source.parsing("PDF"), _pdfium_lock, pypdfium2.PdfDocument(source.whole) as document:
        for page in document:
            pages.append(page.get_textpage().get_text_range().translate(_PDF_LOOKALIKES))
            page.close()
            size += len(pages[-1])
            limits.check_size(source.name, "its text", size, source.document_limit)
    lines = _paragraphs("\n".join(pages).split("\n"))
    if not lines:
        raise source.error("it has no text layer, as with a scan; run OCR on it first")
    return unwrap(lines.split("\n"))


def unwrap(lines: list[str]) -> str:
    """Join the soft-wrapped lines, so that no word is cut in two."""
    # GB 18030 gives an ideograph two bytes and a Latin letter one: near enough to their widths.
    widths = [len(line.encode("gb18030", "replace")) for line in lines]
    full = 0.8 * sorted(widths)[len(widths) * 9 // 10]
    wrapped = [
        line
        + ("\n" if width >= max(full, 30) and not line.endswith(_PDF_PARAGRAPH_END) else _PARAGRAPH)
        for line, width in zip(lines, widths, strict=True)
    ]
    return _flowed("".join(wrapped))


def html_text(markup: str) -> str:
    """The page's title, then what a reader sees."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    for node in reversed(page.css(_HTML_HIDDEN)):
        node.decompose()
    for node in page.css(_HTML_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    text = _flowed(page.root.text() if page.root else "")
    title, _, body = text.partition("\n")
    return body if body.partition("\n")[0] == title else text


def html_rows(source: Source) -> list[list[str]]:
    """Many systems export "Excel" files that are a web page with one table."""
    from selectolax.lexbor import LexborHTMLParser

    page, size = LexborHTMLParser(source.text()), 0
    for node in page.css("br, p, div"):
        node.insert_before("\n")
    rows: list[list[str]] = []
    # By column: the text of a cell that is merged downwards, and the row that it ends before.
    merged: dict[int, tuple[str, int]] = {}
    for number, line in enumerate(page.css("tr")):
        cells = {place: text for place, (text, end) in merged.items() if number < end}
        place = 0
        for cell in (cell for cell in line.iter() if cell.tag in ("td", "th")):
            while place in cells:
                place += 1
            for text in [cell.text().strip()] + [""] * (_span(cell, "colspan") - 1):
                cells[place], merged[place] = text, (text, number + _span(cell, "rowspan"))
                place += 1
        rows.append([cells.get(place, "") for place in range(max(cells, default=-1) + 1)])
        size += len(rows[-1]) * limits.SHEET_CELL_BYTES + sum(map(len, rows[-1]))
        limits.check_size(source.name, "its table", size, source.whole_limit)
    return rows


def _span(cell: Any, attribute: str) -> int:
    typed = (cell.attributes.get(attribute) or "").strip()[:4]
    return int(typed) if typed.isdecimal() else 1


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    if front := _FRONT_MATTER.match(markdown):
        title = re.search(r"^title:(.*)", front[1], re.MULTILINE)
        heading = title[1].strip(" \"'") if title else ""
        markdown = f"{heading}\n\n{markdown[front.end() :]}"
    return html_text(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))


def _flowed(text: str) -> str:
    """Only `_PARAGRAPH` ends a line. Any other break is a space, or nothing beside Chinese."""
    paragraphs = re.sub(_WRAP_IN_CHINESE, "", text).split(_PARAGRAPH)
    return _paragraphs([" ".join(paragraph.split()) for paragraph in paragraphs])


def _paragraphs(lines: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, lines)))
